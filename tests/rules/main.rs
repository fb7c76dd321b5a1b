//! The rules, tried on projects held in memory: the cases in `tests/cases`, and the examples on each
//! rule's page.

mod case;
mod edits;
mod manifest_limits;
mod pages;
mod paths;
mod platforms;
mod project;
mod prose;
mod root;

/// Set `CASE` to part of a file's path or of a case's name to run only those.
#[test]
fn every_case_gives_the_findings_that_it_marks() {
    let only = std::env::var("CASE").unwrap_or_default();
    let (mut tried, mut faults) = (0, Vec::new());
    for (title, case) in case::all().iter().filter(|(title, _)| title.contains(&only)) {
        tried += 1;
        let found = case.faults(title.split('/').next().unwrap());
        faults.extend(found.into_iter().map(|fault| format!("{title}\n    {fault}")));
    }
    assert!(tried > 0, "no case matches");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
