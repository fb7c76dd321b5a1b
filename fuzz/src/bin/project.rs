//! A whole check and the fixer, on a project written as in `tests/cases`: `=== PATH` starts a file,
//! `=== PATH -> TARGET` is a link, and a first line `host: NAMES` chooses the hosts.

#![no_main]

use libfuzzer_sys::fuzz_target;
use skillsift_fuzz::Project;
use skillsift_model::HostChoice;

fuzz_target!(|text: &str| {
    let mut parts = text.split("=== ");
    let hosts = parts.next().and_then(|head| head.lines().next()?.strip_prefix("host: "));
    let mut project = Project::default();
    for (header, content) in parts.filter_map(|part| part.split_once('\n')) {
        match header.split_once(" -> ") {
            Some((path, target)) => project.add_link(path, target),
            None => project.add_file(header.trim_end_matches(" executable"), content),
        }
    }
    project.exercise(match hosts {
        Some(names) => HostChoice::of_names(names.split(", ")),
        None => HostChoice::default(),
    });
});
