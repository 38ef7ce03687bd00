//! The names that a package's code passes to the solution.

use std::sync::OnceLock;

use foldhash::HashSet;
use tree_sitter::Node;

use crate::python::{Module, descendants};
use crate::source::Place;

/// The code is parsed only when a column's role is in doubt.
pub struct Passed<'a> {
    evaluator: &'a [Place],
    template: Option<&'a Place>,
    names: OnceLock<HashSet<String>>,
}

impl<'a> Passed<'a> {
    pub fn new(evaluator: &'a [Place], template: Option<&'a Place>) -> Self {
        Self {
            evaluator,
            template,
            names: OnceLock::new(),
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        let names = self.names.get_or_init(|| self.find());
        names.contains(&name.to_lowercase())
    }

    fn find(&self) -> HashSet<String> {
        let mut names = HashSet::default();
        let callers = (self.evaluator.iter()).filter(|code| code.text().contains(".call("));
        for module in callers.filter_map(Module::parse) {
            names.extend(arguments(&module).map(str::to_lowercase));
        }
        if let Some(module) = self.template.and_then(Module::parse) {
            names.extend(parameters(&module).map(str::to_lowercase));
        }
        names
    }
}

/// The words in the arguments of `runner.call`, and in what was assigned to those that are variables.
fn arguments(module: &Module) -> impl Iterator<Item = &str> {
    let direct: HashSet<_> = module
        .nodes()
        .filter_map(|node| arguments_of_call(module, node))
        .flat_map(|argument| words(module, argument))
        .collect();
    let mut indirect = Vec::new();
    for (left, right) in module.nodes().filter_map(assignment) {
        if words(module, left).any(|word| direct.contains(word)) {
            indirect.extend(words(module, right));
        }
    }
    direct.into_iter().chain(indirect)
}

fn arguments_of_call<'t>(module: &Module, node: Node<'t>) -> Option<Node<'t>> {
    let method = node
        .child_by_field_name("function")?
        .child_by_field_name("attribute")?;
    if module.text(method) != "call" {
        return None;
    }
    node.child_by_field_name("arguments")
}

fn assignment(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if node.kind() != "assignment" {
        return None;
    }
    let left = node.child_by_field_name("left")?;
    Some((left, node.child_by_field_name("right")?))
}

fn parameters(module: &Module) -> impl Iterator<Item = &str> {
    module
        .nodes()
        .filter(|node| node.kind() == "parameters")
        .flat_map(|list| words(module, list))
}

/// Variables and keys. In `row["text"]` that is `text` alone, since the rest of `row` stays behind.
/// The function that a call names first is neither.
fn words<'m>(module: &'m Module, root: Node<'m>) -> impl Iterator<Item = &'m str> {
    let function = (root.kind() == "argument_list").then(|| root.named_child(0));
    let start = function.flatten().map_or(0, |name| name.end_byte());
    let mut container_at = None;
    descendants(root).filter_map(move |node| {
        if matches!(node.kind(), "subscript" | "attribute") {
            container_at = Some(node.start_byte());
        }
        let is_word = matches!(node.kind(), "identifier" | "string_content")
            && node.start_byte() >= start
            && container_at != Some(node.start_byte());
        is_word.then(|| module.text(node))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn keys_count_if_they_reach_a_call_or_a_parameter() {
        let evaluator = [Source::unnamed(
            "row = dict(area=r['area'])\nn = int(row['Sides'])\n\
             ok = runner.call('area', n, row.get('edge')) == row['area']",
        )
        .whole()];
        let template = Source::unnamed("def area(unit): return volume").whole();
        let passed = Passed::new(&evaluator, Some(&template));
        let found = ["sides", "edge", "unit", "area", "volume"].map(|name| passed.contains(name));
        assert_eq!(found, [true, true, true, false, false]);
    }
}
