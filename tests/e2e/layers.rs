//! The rules of the source's layout that the compiler cannot hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The code of a crate's files by their paths below `src`, without comments and unit tests.
struct Sources(BTreeMap<String, String>);

impl Sources {
    fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let code = |text: &str| {
            let lines = text.split("#[cfg(test)]\nmod").next().unwrap().lines();
            lines.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n")
        };
        Self(files.into_iter().map(|(path, text)| (path.to_owned(), code(text))).collect())
    }

    fn read(root: &Path) -> Self {
        let (mut files, mut waiting) = (Vec::new(), vec![root.to_owned()]);
        while let Some(path) = waiting.pop() {
            if path.is_dir() {
                waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let below = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
                files.push((below, fs::read_to_string(path).unwrap().replace("\r\n", "\n")));
            }
        }
        Self::new(files.iter().map(|(path, text)| (&**path, &**text)))
    }

    /// The top-level module that each name at the crate's root belongs to.
    fn owners(&self) -> BTreeMap<&str, &str> {
        let mut owners: BTreeMap<_, _> =
            self.0.keys().map(|path| (module_of(path), module_of(path))).collect();
        let root = self.0.get("lib.rs").or(self.0.get("main.rs")).unwrap();
        for used in root.split("use ").skip(1).map(|rest| rest.split(';').next().unwrap()) {
            let mut names = words(used).filter(|word| !["self", "crate"].contains(word));
            if let Some(&module) = names.next().and_then(|first| owners.get(first)) {
                for name in names.chain(used.ends_with('*').then_some("*")) {
                    owners.entry(name).or_insert(module);
                }
            }
        }
        owners
    }

    /// What each top-level module takes from the others.
    fn imports(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let owners = self.owners();
        let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
        for (path, code) in self.0.iter().filter(|(it, _)| !["lib.rs", "main.rs"].contains(&&***it))
        {
            let module = module_of(path);
            let depth = path.trim_end_matches("/mod.rs").split('/').count();
            let upwards = "super::".repeat(depth);
            let paths = code.split("crate::").skip(1).chain(code.split(&upwards).skip(1));
            let used = paths.flat_map(first_names);
            let used = used.filter_map(|name| owners.get(name).or(owners.get("*")).copied());
            imports.entry(module).or_default().extend(used.filter(|used| *used != module));
        }
        imports
    }

    /// The imports to or from a folder that are part of a circle.
    fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let leads_to = |from: &str, goal: &str| {
            let (mut seen, mut waiting) = (BTreeSet::new(), vec![from]);
            while let Some(module) = waiting.pop() {
                let used = imports.get(module).into_iter().flatten().copied();
                waiting.extend(used.filter(|used| seen.insert(*used)));
            }
            seen.contains(goal)
        };
        let is_folder = |name: &str| self.0.keys().any(|it| it.starts_with(&format!("{name}/")));
        let edges = imports.iter().flat_map(|(from, used)| used.iter().map(move |to| (*from, *to)));
        edges
            .filter(|(from, to)| (is_folder(from) || is_folder(to)) && leads_to(to, from))
            .map(|(from, to)| format!("{from} -> {to}"))
            .collect()
    }

    /// The files outside a `hosts` folder that name one host.
    fn naming_a_host(&self) -> Vec<&str> {
        let is_variant = |rest: &str| {
            let is_camel_case = |name: &str| {
                name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
            };
            rest.starts_with('*') || first_names(rest).into_iter().any(is_camel_case)
        };
        let outside = self.0.iter().filter(|(path, _)| !path.split('/').any(|it| it == "hosts"));
        let naming = outside.filter(|(_, code)| code.split("HostId::").skip(1).any(is_variant));
        naming.map(|(path, _)| &**path).collect()
    }
}

fn module_of(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// `a` for `a::b`, and `a` and `d` for `{a::{b, c}, d}`.
fn first_names(path: &str) -> Vec<&str> {
    if !path.starts_with('{') {
        return words(path).take(1).collect();
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, mark) in path.match_indices(['{', ',', '}']) {
        depth += i32::from(mark == "{") - i32::from(mark == "}");
        match depth {
            0 => break,
            1 if mark != "}" => names.extend(words(path[at..].split('}').next().unwrap()).next()),
            _ => {}
        }
    }
    names
}

fn crates() -> impl Iterator<Item = (String, Sources)> {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/crates")).unwrap();
    folders.map(Result::unwrap).filter(|entry| entry.path().is_dir()).map(|entry| {
        let src = entry.path().join("src");
        let sources = Sources::read(&if src.is_dir() { src } else { entry.path() });
        (entry.file_name().into_string().unwrap(), sources)
    })
}

#[test]
fn no_folders_import_each_other_in_a_circle() {
    let circles = crates().map(|(name, sources)| (name, sources.circles()));
    let circles: Vec<_> = circles.filter(|(_, edges)| !edges.is_empty()).collect();
    assert!(circles.is_empty(), "move what both sides need below them: {circles:#?}");
}

#[test]
fn only_the_modules_of_hosts_name_a_host() {
    for (name, sources) in crates().filter(|(name, _)| name != "hosts") {
        let files = sources.naming_a_host();
        assert!(files.is_empty(), "ask the host's data or its module instead: {name} {files:?}");
    }
}

#[test]
fn no_rule_reads_a_file() {
    const READS: [&str; 5] = [".source()", "tree.read(", "read_text(", "with_manifest(", "std::fs"];
    let (_, rules) = crates().find(|(name, _)| name == "rules").unwrap();
    let reading = rules.0.iter().filter(|(_, code)| READS.iter().any(|read| code.contains(read)));
    let files: Vec<_> = reading.map(|it| it.0).collect();
    assert!(files.is_empty(), "ask the model instead: {files:?}");
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let circles = |back: &str| {
        let root = "mod a;\nmod b;\nmod c;\npub use a::{First, other};";
        let (a, b) = ("use crate::{b::{One, Two}, x};", "use super::c;");
        Sources::new([("lib.rs", root), ("a/deep.rs", a), ("b.rs", b), ("c/mod.rs", back)])
            .circles()
    };
    for back in ["use crate::a::First;", "use crate::{\n b::{x, y},\n First,\n};", "super::other()"]
    {
        assert!(circles(back).contains(&"c -> a".to_owned()), "{back}");
    }
    for harmless in ["", "// crate::a", "#[cfg(test)]\nmod tests { use crate::a; }"] {
        assert_eq!(circles(harmless), [""; 0], "{harmless}");
    }
}

#[test]
fn a_named_host_is_found() {
    let sources = Sources::new([
        ("hosts/codex.rs", "HostId::Codex"),
        ("paths/all.rs", "HostId::ALL.map(HostId::data)"),
        ("paths/one.rs", "id == HostId::Codex"),
        ("paths/used.rs", "use skillsift_hosts::HostId::{self, Codex};"),
    ]);
    assert_eq!(sources.naming_a_host(), ["paths/one.rs", "paths/used.rs"]);
}
