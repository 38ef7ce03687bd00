//! The imports that a module can't do without.

use std::sync::LazyLock;

use foldhash::HashSet;
use tree_sitter::Node;

use super::Module;
use crate::source::Place;

/// Python 3.12's `sys.stdlib_module_names`, and `__main__`.
static STANDARD_LIBRARY: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    include_str!("standard_library.txt")
        .split_whitespace()
        .collect()
});

/// The exceptions that catch a failed import.
const IMPORT_ERRORS: [&str; 4] = [
    "ImportError",
    "ModuleNotFoundError",
    "Exception",
    "BaseException",
];

/// A condition with one of these in it picks imports to suit the machine.
const MACHINE_CHECKS: [&str; 5] = [
    "version_info",
    "find_spec",
    "sys.platform",
    "os.name",
    "platform.system",
];

/// One module of an `import` or a `from … import` statement.
pub struct Import {
    /// As written: dotted, and with leading dots if it is relative.
    pub module: Place,
    /// The names after `from … import`. Each may be a module too.
    pub members: Vec<String>,
}

/// How a module comes to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    AsScript,
    Imported,
}

pub fn is_standard(top_level_name: &str) -> bool {
    STANDARD_LIBRARY.contains(top_level_name)
}

/// Whether a glance shows that the code imports only these top-level names. Most code does, and
/// needn't be parsed, which costs more than the rest of a small package's check.
pub fn plainly_only(code: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    let has_wanted_top = |module: &str| {
        let top = module.trim_start().split(['.', ' ']).next();
        top.is_some_and(&is_wanted)
    };
    let is_plain = |line: &str| match line.trim().split_once(' ') {
        _ if line.contains([';', '\\']) => false,
        Some(("from", rest)) => has_wanted_top(rest),
        Some(("import", rest)) => rest.split(',').all(has_wanted_top),
        _ => false,
    };
    let lines = code.split(['\n', '\r']);
    lines.filter(|line| line.contains("import")).all(is_plain)
}

/// The imports that raise if their module is missing, in the order of the text.
pub fn required(module: &Module, start: Start) -> Vec<Import> {
    let mut imports = Vec::new();
    let mut optional_until = 0;
    for node in module.nodes() {
        if node.start_byte() < optional_until {
            continue;
        }
        match optional_part(module, node, start) {
            Some(part) => optional_until = part.end_byte(),
            None => imports.extend(imports_of(module, node)),
        }
    }
    imports
}

/// A `from __future__` import, which compiles only at the top of a file.
pub fn future(module: &Module) -> Option<Place> {
    let mut nodes = module.nodes();
    let statement = nodes.find(|node| node.kind() == "future_import_statement")?;
    Some(module.place(statement))
}

fn imports_of(module: &Module, statement: Node<'_>) -> Vec<Import> {
    match statement.kind() {
        "import_statement" => names(statement)
            .into_iter()
            .map(|name| Import {
                module: module.place(name),
                members: Vec::new(),
            })
            .collect(),
        "import_from_statement" => {
            let members = names(statement).into_iter();
            let members = members.map(|name| module.text(name).to_owned()).collect();
            let source = statement.child_by_field_name("module_name");
            Vec::from_iter(source.map(|source| Import {
                module: module.place(source),
                members,
            }))
        }
        _ => Vec::new(),
    }
}

/// What a statement imports, less any `as`.
fn names(statement: Node<'_>) -> Vec<Node<'_>> {
    statement
        .children_by_field_name("name", &mut statement.walk())
        .map(|name| name.child_by_field_name("name").unwrap_or(name))
        .collect()
}

/// The start of this statement, or all of it, if imports there may fail or never run.
fn optional_part<'a>(module: &Module, node: Node<'a>, start: Start) -> Option<Node<'a>> {
    match node.kind() {
        "try_statement" => catches_import_error(module, node).then_some(node),
        "with_statement" => suppresses_import_error(module, node).then_some(node),
        "if_statement" => optional_branches(module, node, start),
        _ => None,
    }
}

fn catches_import_error(module: &Module, statement: Node<'_>) -> bool {
    statement
        .children(&mut statement.walk())
        .filter(|clause| clause.kind() == "except_clause")
        .map(|clause| clause.child_by_field_name("value"))
        .any(|caught| caught.is_none_or(|caught| names_import_error(module.text(caught))))
}

fn suppresses_import_error(module: &Module, statement: Node<'_>) -> bool {
    let managers = statement.named_child(0).map(|clause| module.text(clause));
    managers.is_some_and(|text| text.contains("suppress(") && names_import_error(text))
}

fn names_import_error(code: &str) -> bool {
    code.split(|letter: char| !letter.is_alphanumeric())
        .any(|word| IMPORT_ERRORS.contains(&word))
}

fn optional_branches<'a>(module: &Module, statement: Node<'a>, start: Start) -> Option<Node<'a>> {
    let condition = module.text(statement.child_by_field_name("condition")?);
    if MACHINE_CHECKS.iter().any(|check| condition.contains(check)) {
        return Some(statement);
    }
    let is_for_types = condition.rsplit('.').next() == Some("TYPE_CHECKING");
    let is_for_scripts = condition.contains("__main__") && condition.contains("==");
    if is_for_types || (is_for_scripts && start == Start::Imported) {
        return statement.child_by_field_name("consequence");
    }
    None
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::source::Source;

    fn modules(code: &str, start: Start) -> String {
        let module = Module::parse(&Source::unnamed(code).whole()).unwrap();
        let imports = required(&module, start);
        imports.iter().map(|import| import.module.text()).join(" ")
    }

    #[test]
    fn every_form_of_import_names_its_module() {
        let code = "import a, b.c as d\nfrom ..e import (f as g)\ndef h():\n    from i import *\n";
        assert_eq!(modules(code, Start::AsScript), "a b.c ..e i");
    }

    #[test]
    fn strings_and_comments_import_nothing() {
        let code = "'''\nimport a\n'''\n# import b\n";
        assert_eq!(modules(code, Start::AsScript), "");
    }

    #[test]
    fn an_import_that_may_fail_is_not_required() {
        let guards = [
            "try:\n    import a\nexcept ImportError:\n    import b",
            "try:\n    import a\nexcept (OSError, ModuleNotFoundError) as error:\n    pass",
            "try:\n    import a\nexcept:\n    pass",
            "with contextlib.suppress(ImportError):\n    import a",
            "if typing.TYPE_CHECKING:\n    import a",
            "if sys.version_info >= (3, 11):\n    import a\nelse:\n    import b",
        ];
        for guard in guards {
            let code = format!("{guard}\nimport after");
            assert_eq!(modules(&code, Start::AsScript), "after", "{guard}");
        }
    }

    #[test]
    fn other_guards_do_not_help() {
        let guards = [
            "try:\n    import a\nexcept ValueError:\n    pass",
            "try:\n    import a\nfinally:\n    pass",
            "with open('f') as file:\n    import a",
            "if not TYPE_CHECKING:\n    import a",
            "if TYPE_CHECKING:\n    import b\nelse:\n    import a",
        ];
        for guard in guards {
            assert_eq!(modules(guard, Start::AsScript), "a", "{guard}");
        }
    }

    #[test]
    fn only_a_script_runs_its_main_block() {
        let code = "if __name__ == '__main__':\n    import a";
        assert_eq!(modules(code, Start::AsScript), "a");
        assert_eq!(modules(code, Start::Imported), "");
    }

    #[test]
    fn a_glance_vouches_only_for_plain_lines() {
        let plain = "import os.path, re as r\r\ndef f():\n    from json import (a,\n        b)\n";
        assert!(plainly_only(plain, is_standard));
        let others = [
            "import os, numpy",
            "import os; import numpy",
            "import os \\\n, numpy",
            "from . import os",
            "if True: import numpy",
        ];
        for code in others {
            assert!(!plainly_only(code, is_standard), "{code}");
        }
    }

    #[test]
    fn the_standard_library_is_that_of_python_3_12() {
        assert!(is_standard("tomllib") && is_standard("cgi"));
        assert!(!is_standard("distutils") && !is_standard("imp"));
    }
}
