//! The keys that the code looks up.

use tree_sitter::Node;

use super::{Call, children};
use crate::python::Module;
use crate::source::json::unescape;

/// Each with the text of what it is looked up in.
pub fn keys_looked_up(module: &Module) -> Vec<(String, String)> {
    let lookup = |node: Node<'_>| {
        let (holder, key) = match Call::at(module, node) {
            Some(call) if call.name == "get" => (call.receiver?, *call.arguments.first()?),
            _ => (
                node.child_by_field_name("value")?,
                node.child_by_field_name("subscript")?,
            ),
        };
        let [_, content, _] = children(key)[..] else {
            return None;
        };
        // Python's common escapes are JSON's too.
        let key = (content.kind() == "string_content").then(|| unescape(module.text(content)))?;
        Some((module.text(holder).into(), key.into()))
    };
    module.nodes().filter_map(lookup).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn subscripts_and_gets_are_listed() {
        let code = Source::unnamed("v['mark'] + PARAMS.get('k', 3) + v[0] + v[name]").whole();
        let keys = [("v", "mark"), ("PARAMS", "k")].map(|(a, b)| (a.into(), b.into()));
        assert_eq!(keys_looked_up(&Module::parse(&code).unwrap()), keys);
    }
}
