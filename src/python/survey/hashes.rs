//! Whether the code could behave otherwise under another hash seed.

use crate::python::Module;

/// Whether it makes a set, which the keys of a dict are one operator away from, or takes a hash.
pub fn uses_hashes(module: &Module) -> bool {
    module.nodes().any(|node| match node.kind() {
        "set" | "set_comprehension" => true,
        "identifier" => matches!(module.text(node), "set" | "frozenset" | "keys" | "hash"),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn sets_count_and_dicts_and_comments_do_not() {
        let uses = |code| uses_hashes(&Module::parse(&Source::unnamed(code).whole()).unwrap());
        let codes = ["{a, b}", "{it for it in a}", "map(set, a)", "a.keys() & b"];
        assert!(codes.into_iter().all(uses));
        assert!(!uses("{a: b}  # set"));
    }
}
