//! The values that the code looks for in what it is given.

use foldhash::HashMap;
use itertools::Itertools;
use tree_sitter::Node;

use super::{Call, Line, children, line_of};
use crate::python::{Module, descendants};
use crate::source::json::unescape;

const TEXT_TESTS: [&str; 4] = ["startswith", "endswith", "find", "count"];
const PATTERN_USERS: [&str; 6] = [
    "compile",
    "search",
    "match",
    "fullmatch",
    "findall",
    "finditer",
];

#[derive(Default)]
pub struct Constants {
    /// What is compared with, or caught, in the order of the code.
    pub compared: Vec<Constant>,
    /// Regular expressions, and one for each label that a text is split at.
    pub patterns: Vec<String>,
    /// The keys that are looked up, each with the name of what they are looked up in.
    pub keys: Vec<(String, String)>,
}

pub struct Constant {
    pub value: Value,
    /// The first line of each branch that hangs on the comparison. Empty inside an expression.
    pub branches: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    Number(f64),
    Exception(String),
}

impl Constants {
    pub fn of(modules: &[Module]) -> Self {
        let mut constants = Self::default();
        for module in modules {
            let reader = Reader::new(module);
            reader.read_branches(&mut constants);
            for node in module.nodes() {
                reader.read_lookup(node, &mut constants);
            }
        }
        constants
    }

    fn add(&mut self, value: Value, branches: &[Line]) {
        match self.compared.iter_mut().find(|known| known.value == value) {
            Some(known) => known.branches.extend_from_slice(branches),
            None => self.compared.push(Constant {
                value,
                branches: branches.to_vec(),
            }),
        }
    }
}

struct Reader<'a> {
    module: &'a Module,
    /// What is assigned to each name in capitals.
    named: HashMap<&'a str, Node<'a>>,
}

impl<'a> Reader<'a> {
    fn new(module: &'a Module) -> Self {
        let assignments = module.nodes().filter(|node| node.kind() == "assignment");
        let pairs = assignments.filter_map(|node| {
            let left = node.child_by_field_name("left")?;
            let right = node.child_by_field_name("right")?;
            Some(match left.kind() {
                "pattern_list" => children(left).into_iter().zip(children(right)).collect(),
                _ => vec![(left, right)],
            })
        });
        let named = pairs
            .flatten()
            .map(|(name, value)| (module.text(name), value))
            .filter(|(name, _)| !name.contains(char::is_lowercase));
        Self {
            module,
            named: named.collect(),
        }
    }

    fn read_branches(&self, constants: &mut Constants) {
        // Inside the test of a branch: where the test ends, and the branch's first line.
        let mut test: Option<(usize, Line)> = None;
        for node in self.module.nodes() {
            if let Some((end, body)) = test_and_body(node) {
                test = Some((end, line_of(self.module, body)));
            }
            test.take_if(|(end, _)| *end <= node.start_byte());
            let branch = test.iter().map(|(_, line)| line.clone()).collect_vec();
            for value in self.sought_by(node) {
                constants.add(value, &branch);
            }
        }
    }

    fn sought_by(&self, node: Node<'a>) -> Vec<Value> {
        let operands = match (node.kind(), Call::at(self.module, node)) {
            ("comparison_operator" | "case_pattern", _) => children(node),
            ("except_clause", _) => return self.caught_by(node),
            (_, Some(call)) if TEXT_TESTS.contains(&call.name) => call.arguments,
            // Looking a value up in a table compares it with the keys.
            (_, Some(call)) if call.name == "get" => Vec::from_iter(call.receiver),
            ("subscript", _) => Vec::from_iter(node.child_by_field_name("value")),
            _ => Vec::new(),
        };
        let operands = operands.into_iter();
        operands.flat_map(|node| self.literals(node)).collect()
    }

    fn caught_by(&self, clause: Node<'a>) -> Vec<Value> {
        let head = children(clause).into_iter();
        let head = head.take_while(|child| child.kind() != "block");
        head.flat_map(descendants)
            .filter(|node| node.kind() == "identifier")
            .map(|name| self.module.text(name))
            .filter(|name| name.ends_with("Error"))
            .map(|name| Value::Exception(name.into()))
            .collect()
    }

    /// The literal that a node is or names, or those in the collection that it is or names.
    fn literals(&self, node: Node<'a>) -> Vec<Value> {
        let node = self.resolved(node);
        let items = match node.kind() {
            "tuple" | "list" | "set" => children(node),
            "dictionary" => {
                let pairs = children(node).into_iter();
                let keys = pairs.filter_map(|pair| pair.child_by_field_name("key"));
                keys.collect()
            }
            _ => vec![node],
        };
        let items = items.into_iter();
        items.filter_map(|item| self.literal(item)).collect()
    }

    fn resolved(&self, node: Node<'a>) -> Node<'a> {
        let value = self.named.get(self.module.text(node));
        value.copied().unwrap_or(node)
    }

    fn literal(&self, node: Node<'a>) -> Option<Value> {
        if let Some(text) = self.string(node) {
            let is_class = text.ends_with("Error") && text.chars().all(char::is_alphanumeric);
            return Some(if is_class {
                Value::Exception(text)
            } else {
                Value::Text(text)
            });
        }
        let is_numeric = matches!(node.kind(), "integer" | "float" | "unary_operator");
        let number: f64 = self.module.text(node).replace('_', "").parse().ok()?;
        (is_numeric && number.is_finite()).then_some(Value::Number(number))
    }

    /// Python's common escapes are JSON's too.
    fn string(&self, node: Node<'a>) -> Option<String> {
        let [start, content, _] = children(node)[..] else {
            return None;
        };
        if content.kind() != "string_content" {
            return None;
        }
        let content = self.module.text(content);
        if self.module.text(start).contains(['r', 'R']) {
            return Some(content.into());
        }
        Some(unescape(content).into())
    }

    fn read_lookup(&self, node: Node<'a>, constants: &mut Constants) {
        let call = Call::at(self.module, node);
        let (holder, key) = match &call {
            Some(call) => (call.receiver, call.arguments.first().copied()),
            None => (
                node.child_by_field_name("value"),
                node.child_by_field_name("subscript"),
            ),
        };
        let key = key.and_then(|key| self.string(self.resolved(key)));
        let (Some(holder), Some(key)) = (holder, key) else {
            return;
        };
        let holder = self.module.text(holder);
        match call.map(|call| call.name) {
            None | Some("get") => constants.keys.push((holder.into(), key)),
            Some(name) if holder == "re" && PATTERN_USERS.contains(&name) => {
                constants.patterns.push(key);
            }
            Some("split" | "rsplit" | "partition" | "rpartition")
                if key.contains(char::is_alphabetic) =>
            {
                constants
                    .patterns
                    .push(format!(r"{}(\d)", regex::escape(&key)));
            }
            Some(_) => {}
        }
    }
}

/// For a statement that branches: where its test ends, and the first statement under it.
fn test_and_body(node: Node<'_>) -> Option<(usize, Node<'_>)> {
    const BRANCHING: [&str; 4] = [
        "if_statement",
        "elif_clause",
        "except_clause",
        "case_clause",
    ];
    if !BRANCHING.contains(&node.kind()) {
        return None;
    }
    let mut parts = children(node).into_iter();
    let block = parts.find(|child| child.kind() == "block")?;
    Some((block.start_byte(), *children(block).first()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn constants(code: &str) -> Constants {
        Constants::of(&[Module::parse(&Source::unnamed(code).whole()).unwrap()])
    }

    #[test]
    fn a_constant_knows_the_branch_that_it_opens() {
        let code = "\
SKIP, LIMIT = ('pass', '不会'), 1e-2
try:
    if reply in SKIP:
        skipped()
    elif abs(reply) < LIMIT:
        close()
except (errors.RejectedError, Exception):
    note = 'deep' if 'RecursionError' in trace else reply.startswith('\\n')
";
        let found = constants(code).compared.into_iter().map(|constant| {
            let lines = constant.branches.iter().map(|line| line.number);
            (constant.value, lines.collect_vec())
        });
        let wanted = [
            (Value::Text("pass".into()), vec![4]),
            (Value::Text("不会".into()), vec![4]),
            (Value::Number(0.01), vec![6]),
            (Value::Exception("RejectedError".into()), vec![8]),
            (Value::Exception("RecursionError".into()), vec![]),
            (Value::Text("\n".into()), vec![]),
        ];
        assert_eq!(found.collect_vec(), wanted);
    }

    #[test]
    fn patterns_and_keys_are_listed() {
        let found = constants("re.search(r'(\\d)', v['mark'])\nPARAMS.get('k', 3)");
        assert_eq!(found.patterns, [r"(\d)"]);
        let keys = [("v", "mark"), ("PARAMS", "k")];
        assert_eq!(found.keys, keys.map(|(a, b)| (a.into(), b.into())));
    }
}
