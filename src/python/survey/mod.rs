//! What the code of an evaluator says about how to probe it.

mod hashes;
mod keys;
mod writes;

use tree_sitter::Node;

pub use hashes::uses_hashes;
pub use keys::keys_looked_up;
pub use writes::writing_lines;

use super::Module;
use crate::source::{FileName, Place};

/// A line of the package's code, counted from 1.
#[derive(Clone)]
pub struct Line {
    pub number: usize,
    /// The statement that starts on it.
    pub statement: Place,
    /// It writes to the output itself, and more than fixed text.
    pub prints_values: bool,
    /// The first line of the outermost `if` that it is under, or else its own.
    pub branch_start: usize,
}

impl Line {
    pub fn file(&self) -> &FileName {
        &self.statement.source.file
    }
}

fn line_of(module: &Module, node: Node<'_>) -> Line {
    let around = std::iter::successors(node.parent(), Node::parent);
    let around = around.take_while(|it| it.kind() != "function_definition");
    let outermost = around.filter(|it| it.kind() == "if_statement").last();
    Line {
        prints_values: false,
        branch_start: outermost.unwrap_or(node).start_position().row + 1,
        statement: module.place(node),
        number: node.start_position().row + 1,
    }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let named = node.named_children(&mut cursor);
    named.filter(|child| child.kind() != "comment").collect()
}

/// A call, such as `log.info(x)`, in its parts.
struct Call<'a> {
    /// `log`, or nothing for a plain function.
    receiver: Option<Node<'a>>,
    /// `info`.
    name: &'a str,
    arguments: Vec<Node<'a>>,
}

impl<'a> Call<'a> {
    fn at(module: &'a Module, node: Node<'a>) -> Option<Self> {
        if node.kind() != "call" {
            return None;
        }
        let function = node.child_by_field_name("function")?;
        let name = function.child_by_field_name("attribute");
        Some(Self {
            receiver: function.child_by_field_name("object"),
            name: module.text(name.unwrap_or(function)),
            arguments: children(node.child_by_field_name("arguments")?),
        })
    }

    fn keyword(&self, module: &Module, wanted: &str) -> Option<Node<'a>> {
        let is_wanted = |argument: &&Node<'_>| {
            let name = argument.child_by_field_name("name");
            name.is_some_and(|name| module.text(name) == wanted)
        };
        let argument = self.arguments.iter().find(is_wanted)?;
        argument.child_by_field_name("value")
    }
}
