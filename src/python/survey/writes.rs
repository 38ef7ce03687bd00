//! The lines that write to the output, or add to what is written.
//!
//! Values are followed by name alone, back from the prints and the result to what they are made of.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::{Call, Line, children, line_of};
use crate::python::{Module, descendants};

const LOG_LEVELS: [&str; 7] = [
    "debug",
    "info",
    "warning",
    "warn",
    "error",
    "exception",
    "critical",
];
const ADDERS: [&str; 6] = ["append", "extend", "insert", "add", "update", "setdefault"];

/// A statement that gives a value to a variable or an attribute, or returns it from a function.
struct Store<'a> {
    line: Line,
    /// The names that the value is made of.
    sources: Vec<&'a str>,
    /// It adds to a collection or builds a text, where a plain assignment only names a value.
    is_writing: bool,
}

/// In the order of the files, and of the lines in each.
pub fn writing_lines(modules: &[Module]) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut pending = Vec::new();
    let mut stores = HashMap::<&str, Vec<Store<'_>>>::default();
    for module in modules {
        for node in module.nodes() {
            if let Some(written) = output_of(module, node) {
                let values = written.iter().filter(|it| it.kind() != "keyword_argument");
                let has_values = values
                    .flat_map(|part| names(module, *part))
                    .next()
                    .is_some();
                lines.push(Line {
                    prints_values: has_values && node.kind() == "call",
                    ..line_of(module, node)
                });
                pending.extend(written.into_iter().flat_map(|part| names(module, part)));
            }
            for (name, store) in stores_of(module, node) {
                stores.entry(name).or_default().push(store);
            }
        }
    }
    while let Some(name) = pending.pop() {
        for store in stores.remove(name).unwrap_or_default() {
            pending.extend(store.sources);
            if store.is_writing {
                lines.push(store.line);
            }
        }
    }
    let mut seen = HashSet::default();
    lines.retain(|line| seen.insert((line.file().clone(), line.number)));
    lines.sort_by_cached_key(|line| (line.file().to_string(), line.number));
    lines
}

/// What a node writes out, if it does.
fn output_of<'a>(module: &'a Module, node: Node<'a>) -> Option<Vec<Node<'a>>> {
    if node.kind() == "raise_statement" {
        return builds_text(module, node).then(|| vec![node]);
    }
    let call = Call::at(module, node)?;
    let receiver = call.receiver.map_or("", |receiver| module.text(receiver));
    let is_stream = |name: &str| name.contains("stdout") || name.contains("stderr");
    let writes = match call.name {
        "print" | "pprint" => call
            .keyword(module, "file")
            .is_none_or(|file| is_stream(module.text(file))),
        "write" | "writelines" => is_stream(receiver),
        "print_exc" | "print_exception" | "emit_case_scores" => true,
        "warn" if receiver == "warnings" => true,
        name if matches!(name, "accept" | "wrong_answer")
            || call.keyword(module, "details").is_some() =>
        {
            let shown = ["details", "message"].map(|name| call.keyword(module, name));
            return Some(shown.into_iter().flatten().collect());
        }
        name => LOG_LEVELS.contains(&name) && receiver.to_lowercase().contains("log"),
    };
    writes.then_some(call.arguments)
}

fn stores_of<'a>(module: &'a Module, node: Node<'a>) -> Vec<(&'a str, Store<'a>)> {
    let store = |statement, value, adds: bool| Store {
        line: line_of(module, statement),
        sources: names(module, value).collect(),
        is_writing: adds || builds_text(module, value),
    };
    let field = |name| node.child_by_field_name(name);
    if let Some(call) = Call::at(module, node).filter(|call| ADDERS.contains(&call.name)) {
        let target = call.receiver.map(|receiver| variable(module, receiver));
        return Vec::from_iter(target.map(|name| (name, store(node, node, true))));
    }
    if let ("function_definition", Some(name)) = (node.kind(), field("name")) {
        let exits = descendants(node).filter(|n| matches!(n.kind(), "return_statement" | "yield"));
        let name = module.text(name);
        return exits.map(|exit| (name, store(exit, exit, false))).collect();
    }
    let is_assignment = matches!(node.kind(), "assignment" | "augmented_assignment");
    let (true, Some(left), Some(right)) = (is_assignment, field("left"), field("right")) else {
        return Vec::new();
    };
    let is_count = node.kind() == "augmented_assignment" && right.kind() == "integer";
    let adds = (left.kind() == "subscript" || node.kind() != "assignment") && !is_count;
    let targets = match left.kind() {
        "pattern_list" | "tuple_pattern" => children(left),
        _ => vec![left],
    };
    let stored = |target| (variable(module, target), store(node, right, adds));
    targets.into_iter().map(stored).collect()
}

/// `tips` for `self.tips[key]`.
fn variable<'a>(module: &'a Module, mut target: Node<'a>) -> &'a str {
    while let Some(holder) = target.child_by_field_name("value") {
        target = holder;
    }
    module.text(target.child_by_field_name("attribute").unwrap_or(target))
}

fn names<'a>(module: &'a Module, node: Node<'a>) -> impl Iterator<Item = &'a str> {
    let identifiers = descendants(node).filter(|node| node.kind() == "identifier");
    identifiers.map(|name| module.text(name))
}

/// Whether values are filled into a text, with an f-string, `%` or `format`.
fn builds_text(module: &Module, value: Node<'_>) -> bool {
    descendants(value).any(|node| {
        let left = node.child_by_field_name("left");
        node.kind() == "interpolation"
            || (node.kind() == "binary_operator" && left.is_some_and(|l| l.kind() == "string"))
            || Call::at(module, node).is_some_and(|call| call.name == "format")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn a_line_writes_if_what_it_adds_ends_up_in_the_output() {
        let code = "\
def advice(case):
    return f'try {case}'  # writes
def grade(case):
    cache[case] = 1
    seen.append(case)
    passed += 1
    self.tips.append(advice(case))  # writes
    row['hint'] = case  # writes
    status = 'Accepted'
    logger.info('done')  # writes
    print(case, file=notes)
    print(case, file=sys.stderr)  # writes
    raise ValueError('plain')
    raise ValueError('bad %s' % case)  # writes
summary = [self.tips, row, passed, status]
result.accept(len(seen), details=summary)  # writes
";
        let module = Module::parse(&Source::unnamed(code).whole()).unwrap();
        let found = writing_lines(&[module]).into_iter().map(|line| line.number);
        let marked = (1..).zip(code.lines());
        let marked = marked.filter_map(|(number, line)| line.ends_with("writes").then_some(number));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(marked));
    }
}
