//! What a package's code does with the fields of its cases, as far as reading it tells.
//!
//! Only whole names and keys count. A comment, or a part of a longer name, says nothing.

use std::sync::OnceLock;

use foldhash::HashSet;
use itertools::Itertools;
use tree_sitter::Node;

use crate::python::{Module, descendants};
use crate::source::Place;

/// The code is parsed only when something is in doubt.
pub struct Usage {
    evaluator: Vec<Place>,
    template: Option<Place>,
    names: OnceLock<Names>,
}

/// All in lower case.
#[derive(Default)]
struct Names {
    passed: HashSet<String>,
    compared: HashSet<String>,
    /// Keys and attributes.
    read: HashSet<String>,
}

impl Usage {
    pub(super) fn new(evaluator: &[Place], template: Option<&Place>) -> Self {
        Self {
            evaluator: evaluator.to_vec(),
            template: template.cloned(),
            names: OnceLock::new(),
        }
    }

    /// Whether the field goes into a call to the solution, or the template has it as a parameter.
    pub fn passes(&self, field: &str) -> bool {
        self.names().passed.contains(&field.to_lowercase())
    }

    /// Whether the field is tested for being equal to something that is no constant.
    pub(super) fn compares(&self, field: &str) -> bool {
        self.names().compared.contains(&field.to_lowercase())
    }

    pub fn reads(&self, field: &str) -> bool {
        self.names().read.contains(&field.to_lowercase())
    }

    /// Whether the evaluator puts something in a random order.
    pub fn shuffles(&self) -> bool {
        self.calls("shuffle")
    }

    pub fn has_tools(&self) -> bool {
        self.calls("register_capability")
    }

    fn calls(&self, name: &str) -> bool {
        let mut modules = self.modules_with(name);
        modules.any(|module| calls(&module).any(|(function, _)| function == name))
    }

    fn modules_with(&self, text: &str) -> impl Iterator<Item = Module> {
        let code = self
            .evaluator
            .iter()
            .filter(move |code| code.text().contains(text));
        code.filter_map(Module::parse)
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            for module in self.modules_with("") {
                names.passed.extend(traced(&module, passed(&module)));
                names.compared.extend(traced(&module, compared(&module)));
                names.read.extend(read(&module).map(str::to_lowercase));
            }
            if let Some(module) = self.template.as_ref().and_then(Module::parse) {
                let lists = module.nodes().filter(|node| node.kind() == "parameters");
                let parameters = lists.flat_map(|list| words(&module, list));
                names.passed.extend(parameters.map(str::to_lowercase));
            }
            names
        })
    }
}

/// The arguments of `runner.call`, and those that a function which wraps it hands on.
fn passed(module: &Module) -> Vec<Node<'_>> {
    let mut passed = Vec::new();
    for (_, arguments) in calls(module).filter(|(function, _)| *function == "call") {
        // The first is the name of the solution's function.
        let own: Vec<_> = children(arguments).skip(1).collect();
        let names: HashSet<_> = own.iter().flat_map(|it| words(module, *it)).collect();
        passed.extend(own);
        let mut outer = std::iter::successors(Some(arguments), Node::parent);
        if let Some((wrapper, parameters)) =
            outer.find_map(|it| definition(module, it, "parameters"))
        {
            let is_handed_on = |it: &Node<'_>| words(module, *it).any(|word| names.contains(word));
            let parameters: Vec<_> = children(parameters)
                .filter(|it| module.text(*it) != "self")
                .collect();
            let rest = parameters
                .iter()
                .position(|it| it.kind() == "list_splat_pattern");
            for (_, arguments) in calls(module).filter(|(function, _)| *function == wrapper) {
                let bound = children(arguments)
                    .enumerate()
                    .filter(|(position, argument)| {
                        let parameter =
                            parameters.get(rest.map_or(*position, |rest| rest.min(*position)));
                        argument.kind() != "keyword_argument" && parameter.is_some_and(is_handed_on)
                    });
                passed.extend(bound.map(|(_, argument)| argument));
            }
        }
    }
    passed
}

fn compared(module: &Module) -> Vec<Node<'_>> {
    let is_equality = |node: &Node<'_>| {
        let operator = node.child_by_field_name("operators");
        operator.is_some_and(|operator| matches!(operator.kind(), "==" | "!="))
    };
    let is_constant = |it: Node<'_>| {
        matches!(
            it.kind(),
            "string" | "integer" | "float" | "true" | "false" | "none"
        )
    };
    let comparisons = module.nodes().filter(is_equality);
    // A field that is compared with itself in another case only groups the cases.
    let is_grouping = |node: Node<'_>| {
        let fields = children(node).map(|operand| words(module, operand).last());
        fields.tuple_windows().all(|(one, other)| one == other)
    };
    let is_marking = |node: &Node<'_>| !children(*node).any(is_constant) && !is_grouping(*node);
    comparisons.filter(is_marking).collect()
}

fn read(module: &Module) -> impl Iterator<Item = &str> {
    module.nodes().filter_map(|node| match node.kind() {
        "string_content" => Some(module.text(node)),
        "attribute" => Some(module.text(node.child_by_field_name("attribute")?)),
        _ => None,
    })
}

/// The words in some expressions, in what their variables were given, and in what their functions
/// return.
fn traced<'m>(module: &'m Module, roots: Vec<Node<'m>>) -> impl Iterator<Item = String> {
    let direct: HashSet<_> = roots.iter().flat_map(|root| words(module, *root)).collect();
    let mut sources = Vec::new();
    for node in module.nodes() {
        if let Some((function, body)) = definition(module, node, "body") {
            let returns = descendants(body).filter(|it| it.kind() == "return_statement");
            sources.extend(returns.filter(|_| direct.contains(function)));
        } else if node.kind() == "assignment"
            && let Some(left) = node.child_by_field_name("left")
            && let Some(right) = node.child_by_field_name("right")
        {
            let is_wanted =
                |left: &Node<'_>| words(module, *left).any(|word| direct.contains(word));
            // In `x, y = row["x"], row["y"]`, each name has its own value.
            if right.kind() == "expression_list" && left.kind() == "pattern_list" {
                let pairs = children(left).zip(children(right));
                sources.extend(
                    pairs
                        .filter(|(left, _)| is_wanted(left))
                        .map(|(_, right)| right),
                );
            } else if is_wanted(&left) {
                sources.push(right);
            }
        }
    }
    let indirect = sources.into_iter().flat_map(|source| words(module, source));
    direct.into_iter().chain(indirect).map(str::to_lowercase)
}

/// The last name of what each call calls, and its arguments.
fn calls(module: &Module) -> impl Iterator<Item = (&str, Node<'_>)> {
    module.nodes().filter_map(|node| {
        let function = node.child_by_field_name("function")?;
        let name = function
            .child_by_field_name("attribute")
            .unwrap_or(function);
        Some((module.text(name), node.child_by_field_name("arguments")?))
    })
}

/// A function's name, and one of its parts.
fn definition<'m>(module: &'m Module, node: Node<'m>, part: &str) -> Option<(&'m str, Node<'m>)> {
    let name =
        (node.kind() == "function_definition").then(|| node.child_by_field_name("name"))??;
    Some((module.text(name), node.child_by_field_name(part)?))
}

fn children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let all = std::iter::successors(node.named_child(0), Node::next_named_sibling);
    all.filter(|child| child.kind() != "comment")
}

/// Variables and keys. In `row["text"]` that is `text` alone, since the rest of `row` stays behind.
fn words<'m>(module: &'m Module, root: Node<'m>) -> impl Iterator<Item = &'m str> {
    let mut container_at = None;
    descendants(root).filter_map(move |node| {
        if matches!(node.kind(), "subscript" | "attribute") {
            container_at = Some(node.start_byte());
        }
        let is_word = matches!(node.kind(), "identifier" | "string_content")
            && container_at != Some(node.start_byte());
        is_word.then(|| module.text(node))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn usage(evaluator: &str) -> Usage {
        let template = Source::unnamed("def area(unit): return volume").whole();
        Usage::new(&[Source::unnamed(evaluator).whole()], Some(&template))
    }

    #[test]
    fn keys_count_if_they_reach_a_call_or_a_parameter() {
        let usage = usage(
            "row = dict(area=r['area'])\nn = int(row['Sides'])\n\
             ok = runner.call('area', n, row.get('edge')) == row['area']",
        );
        let found = ["sides", "edge", "unit", "area", "volume"].map(|name| usage.passes(name));
        assert_eq!(found, [true, true, true, false, false]);
    }

    #[test]
    fn a_key_is_followed_through_a_wrapper_and_a_helper() {
        let usage = usage(
            "def prompt(row): return row['topic']\n\
             def ask(want, *args): return runner.call('f', *args) == want\n\
             a, b = row['text'], row['gold']\nask(b, a, prompt(row))",
        );
        let found = ["text", "topic", "gold"].map(|name| usage.passes(name));
        assert_eq!(found, [true, true, false]);
    }

    #[test]
    fn a_field_that_is_compared_with_itself_is_not_marked_by() {
        assert!(!usage("sum(other.group == case.group for other in cases)").compares("group"));
    }

    #[test]
    fn a_comment_or_a_longer_name_says_nothing() {
        assert!(usage("rng.shuffle(rows)").shuffles());
        assert!(!usage("# no shuffle(rows)\nunshuffle(rows)").shuffles());
        let usage = usage("row['code_length'] == 3  # row['code']\nreply != row.text");
        assert!(!usage.reads("code") && !usage.compares("code_length") && usage.compares("text"));
    }
}
