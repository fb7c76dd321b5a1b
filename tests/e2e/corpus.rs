//! The example projects in `corpus/` give the findings that are written down beside them.

use std::fs;

use crate::generated::{assert_fresh, in_repository};
use crate::sandbox::Sandbox;

/// `corpus/HOST.txt` starts with a command, and goes on with what that prints.
#[test]
fn each_example_gives_its_findings() {
    let folders = fs::read_dir(in_repository("corpus")).unwrap().map(Result::unwrap);
    assert_fresh(folders.filter(|entry| entry.path().is_dir()).map(|folder| {
        let host = folder.file_name().into_string().unwrap();
        let path = format!("corpus/{host}.txt");
        let written = fs::read_to_string(in_repository(&path)).unwrap_or_default();
        let usual = format!("$ skillsift check corpus/{host} --format concise");
        let command = written.lines().next().unwrap_or(&usual);
        let arguments: Vec<_> = command.split(' ').skip(2).collect();
        let sandbox = Sandbox::new();
        let output = sandbox.command(&arguments).current_dir(in_repository("")).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{command}: {output:?}");
        (path, format!("{command}\n{}", String::from_utf8(output.stdout).unwrap()))
    }));
}
