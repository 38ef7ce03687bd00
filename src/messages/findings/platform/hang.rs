//! The words for an evaluator that would wait until its time limit.

use crate::messages::Lang;
use crate::outcome::run::Hang;

impl Lang {
    pub fn hang(self, hang: Hang) -> String {
        let mistake = match hang {
            Hang::SecondRunner => self.pick(
                "a second SolutionRunner is made while the first is open, and they take each other's replies",
                "第一个 SolutionRunner 还未关闭就创建了第二个，它们会互相抢走返回值",
            ),
            Hang::RedirectedCall => self.pick(
                "the solution is called while sys.stdout is redirected, so the judge never sees the call",
                "调用解法时 sys.stdout 已被重定向，评测机收不到这次调用",
            ),
            Hang::CallInHandler => self.pick(
                "a capability's handler calls the solution, on the thread that would have to read the reply",
                "能力的处理函数调用了解法，而返回值正要由它所在的线程来读取",
            ),
            Hang::CallInChild => self.pick(
                "a child process calls the solution, and the reply goes to its parent",
                "子进程调用了解法，而返回值会被父进程读走",
            ),
        };
        say!(
            self,
            "{mistake}; on the platform it would wait until its time limit",
            "{mistake}；在平台上会一直等到超时"
        )
    }

    pub fn hang_help(self, hang: Hang) -> String {
        let help = match hang {
            Hang::SecondRunner => self.pick(
                "make one SolutionRunner, and use it for every case",
                "只创建一个 SolutionRunner，所有用例都用它",
            ),
            Hang::RedirectedCall => self.pick(
                "call it outside the redirection; its prints are in runner.last_call_logs",
                "请在重定向之外调用；解法打印的内容在 runner.last_call_logs 中",
            ),
            Hang::CallInHandler => self.pick(
                "return from the handler first, and make the call afterwards",
                "请先从处理函数返回，再发起调用",
            ),
            Hang::CallInChild => self.pick(
                "make every call in the process that made the runner; threads may share it",
                "请在创建 runner 的进程中发起所有调用；多个线程可以共用它",
            ),
        };
        help.to_owned()
    }
}
