//! Reads Python source without running it.

pub mod highlight;
pub mod imports;
pub mod survey;

use tree_sitter::{Node, Parser, Tree};

use crate::source::{Place, Span};

/// A parsed file. Code with syntax errors parses too, as far as it makes sense.
pub struct Module {
    code: Place,
    tree: Tree,
}

impl Module {
    pub fn parse(code: &Place) -> Option<Self> {
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_python::LANGUAGE.into())
            .ok()?;
        let tree = parser.parse(code.text(), None)?;
        Some(Self {
            code: code.clone(),
            tree,
        })
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        descendants(self.tree.root_node())
    }

    pub fn place(&self, node: Node<'_>) -> Place {
        self.code
            .part(Span::new(node.start_byte(), node.end_byte()))
    }

    pub fn text(&self, node: Node<'_>) -> &str {
        self.code.text().get(node.byte_range()).unwrap_or_default()
    }
}

/// The node and all below it. There is no recursion, since code may nest without limit.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
            }
        }
        Some(cursor.node())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn nodes_come_in_the_order_of_the_text() {
        let module = Module::parse(&Source::unnamed("if a:\n    b(c)\nd = (").whole()).unwrap();
        let names = module.nodes().filter(|node| node.kind() == "identifier");
        assert_eq!(
            names.map(|name| module.text(name)).collect::<String>(),
            "abcd"
        );
    }
}
