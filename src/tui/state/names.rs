//! Short names for a list of paths.

use itertools::Itertools;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// Each name without the folders at its start, and the parts at its end, that all of them share.
pub fn distinguishing<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut names = Vec::from_iter(names);
    while let Some(rests) = without_shared(&names, |name| name.split_once(SEPARATORS)) {
        names = rests;
    }
    let split_last = |name: &'a str| {
        name.rsplit_once(SEPARATORS)
            .map(|(rest, last)| (last, rest))
    };
    while let Some(rests) = without_shared(&names, split_last) {
        names = rests;
    }
    names.into_iter().map(String::from).collect()
}

/// `split` gives a part of a name and the rest. None unless the parts are all the same.
fn without_shared<'a>(
    names: &[&'a str],
    split: impl Fn(&'a str) -> Option<(&'a str, &'a str)>,
) -> Option<Vec<&'a str>> {
    let halves = names.iter().copied().map(split);
    let (parts, rests): (Vec<_>, Vec<_>) = halves.collect::<Option<_>>()?;
    (parts.len() > 1 && parts.iter().all_equal()).then_some(rests)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_all_names_share_is_dropped() {
        let names = ["saved/17/result.json", "saved/18/result.json"];
        assert_eq!(distinguishing(names), ["17", "18"]);
        assert_eq!(distinguishing(["a/p", "b/p", "c"]), ["a/p", "b/p", "c"]);
        assert_eq!(distinguishing(["only/one"]), ["only/one"]);
    }
}
