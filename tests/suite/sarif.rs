//! What GitHub's code scanning needs of SARIF.

use serde_json::Value;

use crate::support::*;

fn run_of(folder: &Folder, arguments: &[&str]) -> Value {
    let finished = folder.run(&[&["check", "--format", "sarif"], arguments].concat());
    serde_json::from_str::<Value>(&finished.stdout).unwrap()["runs"][0].take()
}

#[test]
fn every_result_is_at_a_line_of_a_file_and_has_a_fingerprint_and_help() {
    let folder = Folder::new();
    folder.write_package("loose/");
    folder.remove("loose/statement.md");
    folder.zip("packed.zip", [("problem.json", &b"\n\n{"[..])]);
    let absolute = folder.path().canonicalize().unwrap();
    for place in [".", absolute.to_str().unwrap()] {
        let run = run_of(&folder, &[place]);
        let results = run["results"].as_array().unwrap();
        let places = results.iter().map(|result| {
            assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
            let place = &result["locations"][0]["physicalLocation"];
            assert_eq!(place["region"]["startLine"], 1, "{result}");
            place["artifactLocation"]["uri"].as_str().unwrap()
        });
        let files = std::collections::BTreeSet::from_iter(places);
        assert!(files.contains("loose/problem.json") && files.contains("packed.zip"));
        assert!(files.iter().all(|file| folder.join(file).is_file()));
        let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
        assert!(rules.iter().all(|rule| rule["help"]["text"].is_string()));
    }
}

#[test]
fn an_accepted_cause_is_no_alert() {
    let folder = Folder::package();
    folder.write("result.txt", output(SECRET_INPUT, &clean_result()));
    let has_leak = || {
        run_of(&folder, &[])["results"]
            .to_string()
            .contains("leak/")
    };
    assert!(has_leak());
    let exception = "version = 1\n[[accept]]\nrule = 'leak/hidden-value'\nreason = 'agreed'";
    folder.write("caselens.toml", exception);
    assert!(!has_leak());
}
