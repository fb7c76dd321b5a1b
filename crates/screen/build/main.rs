//! Compiles the phrases and the literals into tables, so that a mistake in them fails the build and
//! the program sets nothing up when it starts.

// The modules that are shared with the crate have parts that only the crate uses.
#![allow(dead_code)]

mod counts;
#[path = "../src/triggers/hashes.rs"]
mod hashes;
#[path = "../src/known.rs"]
mod known;
#[path = "../src/prose/letters.rs"]
mod letters;
mod literals;
mod phrases;
mod sieve;
#[path = "../src/triggers/table.rs"]
mod triggers;

mod words {
    #[derive(Clone, Copy)]
    pub struct Words(pub &'static str);
}

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build");
    let phrases = phrases::Phrases::parse(include_str!("../src/prose/phrases.txt"));
    let (tables, numbers) = phrases.tables();
    write("phrases.rs", tables);
    let counts = counts::Counts::read();
    let (literals, tests) = literals::generate(&phrases, &numbers, &counts);
    write("literals.rs", sieve::tables(&literals, &counts) + &tests);
}

fn write(name: &str, content: impl AsRef<[u8]>) {
    let folder = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join(name), content).expect("OUT_DIR is writable");
}

/// Adds rows to a table, and returns where they are.
fn append(table: &mut Vec<String>, rows: Vec<String>) -> String {
    let start = table.len();
    table.extend(rows);
    format!("Rows({start}, {})", table.len())
}

fn table(name: &str, sort: &str, rows: &[String]) -> String {
    format!("static {name}: [{sort}; {}] = [\n{}];\n", rows.len(), rows.join(",\n"))
}
