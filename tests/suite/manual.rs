//! What the manual says of itself and of the code.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Lowest first.
const LAYERS: &str = "idx location error source text python package outcome platform audit config run \
                      load tally target messages watch report tui cli";

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all = WalkDir::new(Path::new(ROOT).join(folder)).into_iter();
    let all = all.map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect()
}

/// As GitHub makes them of headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let is_dropped = |it: char| !it.is_alphanumeric() && !" -_".contains(it);
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words.replace(is_dropped, "").replace(' ', "-")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let patterns = [r"\]\(([^) ]+)\)", r"(?s)```.*?```|`[^`\n]*`"];
    let [link, code] = patterns.map(|pattern| Regex::new(pattern).unwrap());
    let mut pages = [files("assets/docs", "md"), files("tests/fuzz", "md")].concat();
    pages.push(Path::new(ROOT).join("README.md"));
    let (mut followed, mut broken) = (0, Vec::new());
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let prose = code.replace_all(&text, "");
        let targets = link.captures_iter(&prose).map(|it| it[1].to_owned());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((&target, ""));
            let path = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            let has_anchor =
                || anchors(&fs::read_to_string(&path).unwrap()).contains(&anchor.into());
            if !path.exists() || (!anchor.is_empty() && !has_anchor()) {
                broken.push(format!("{}: {target}", page.display()));
            }
            followed += 1;
        }
    }
    assert!(followed > 0 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn no_layer_imports_a_higher_one() {
    let rank = |name: &str| LAYERS.split_whitespace().position(|layer| layer == name);
    let import = Regex::new(r"crate::(\{[^;]*\}|[a-z_]+)").unwrap();
    let mut upward = Vec::new();
    for file in files("src", "rs") {
        let inside = file.strip_prefix(ROOT).unwrap().with_extension("");
        let layer = inside.iter().nth(1).unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&layer) {
            continue;
        }
        let own = rank(layer).expect(layer);
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = code.lines().filter(|it| !it.trim_start().starts_with("//"));
        for path in lines.flat_map(|line| import.captures_iter(line)) {
            let names = path[1].split(|it: char| !it.is_alphanumeric());
            let higher = names.filter(|name| rank(name) > Some(own));
            upward.extend(higher.map(|name| format!("{} imports {name}", inside.display())));
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
