//! The rules, tried on projects held in memory: the cases in `tests/cases`, and the examples on each
//! rule's page.

mod case;
mod manifest_limits;
mod pages;
mod project;

use std::fs;
use std::path::Path;

/// Set `CASE` to part of a file's path or of a case's name to run only those.
#[test]
fn every_case_gives_the_findings_that_it_marks() {
    let only = std::env::var("CASE").unwrap_or_default();
    let (mut tried, mut faults) = (0, Vec::new());
    for category in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap()
    {
        let category = category.unwrap();
        for file in fs::read_dir(category.path()).unwrap() {
            let file = file.unwrap().path();
            for case in case::parse(&fs::read_to_string(&file).unwrap()) {
                let title = format!("{}: {}", file.display(), case.name);
                if title.contains(&only) {
                    tried += 1;
                    let found = case.faults(category.file_name().to_str().unwrap());
                    faults.extend(found.into_iter().map(|fault| format!("{title}\n    {fault}")));
                }
            }
        }
    }
    assert!(tried > 0, "no case matches");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
