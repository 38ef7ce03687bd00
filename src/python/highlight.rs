//! Tells the parts of Python code apart, for colouring.

use tree_sitter::Node;

use super::Module;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Keyword,
    /// The name of a function or class, where it is defined or called.
    Function,
    String,
    Number,
    Comment,
}

impl Module {
    /// In order, and apart. The code inside an f-string's braces is not part of its string.
    pub fn tokens(&self) -> Vec<(Span, Token)> {
        let mut tokens: Vec<_> = self
            .nodes()
            .filter_map(token)
            .map(|(node, token)| (self.place(node).span, token))
            .collect();
        // A call is met before what its name follows.
        tokens.sort_by_key(|(span, _)| *span);
        tokens.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
        tokens
    }

    /// If not, text that was meant as a string may have been taken for names.
    pub fn is_well_formed(&self) -> bool {
        !self.tree.root_node().has_error()
    }
}

/// What a node says of itself, or of the name in it.
fn token(node: Node<'_>) -> Option<(Node<'_>, Token)> {
    let token = match node.kind() {
        "comment" => Token::Comment,
        "string_start" | "string_content" | "string_end" => Token::String,
        "integer" | "float" => Token::Number,
        "true" | "false" | "none" => Token::Keyword,
        "function_definition" | "class_definition" => {
            return Some((node.child_by_field_name("name")?, Token::Function));
        }
        "call" => return Some((callee(node)?, Token::Function)),
        word if !node.is_named() && word.starts_with(char::is_alphabetic) => Token::Keyword,
        _ => return None,
    };
    Some((node, token))
}

fn callee(call: Node<'_>) -> Option<Node<'_>> {
    let function = call.child_by_field_name("function")?;
    let name = function
        .child_by_field_name("attribute")
        .unwrap_or(function);
    (name.kind() == "identifier").then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn each_part_of_a_line_has_its_token() {
        let source = Source::unnamed("if a[2].get(f'x{b}'): pass  # why");
        let tokens = Module::parse(&source.whole()).unwrap().tokens();
        let words = |wanted| {
            let of_kind = tokens.iter().filter(|(_, token)| *token == wanted);
            Vec::from_iter(of_kind.map(|(span, _)| source.slice(*span)))
        };
        assert_eq!(words(Token::Keyword), ["if", "pass"]);
        assert_eq!(words(Token::Function), ["get"]);
        assert_eq!(words(Token::String), ["f'", "x", "'"]);
        assert_eq!(words(Token::Number), ["2"]);
        assert_eq!(words(Token::Comment), ["# why"]);
    }
}
