//! Writes Unicode's table of confusable characters as text. The library's own table is made of
//! pointers, which the loader would have to adjust at the start of every command.

use std::{env, fs, iter, path::Path};

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

fn main() {
    let mut table = String::new();
    for character in ('\0'..=char::MAX).filter(|it| iter::once(*it).nfd().eq([*it])) {
        let mut bytes = [0; 4];
        let own = &*character.encode_utf8(&mut bytes);
        if !skeleton(own).eq([character]) {
            table.extend(own.chars().chain(skeleton(own)).chain(['\0']));
        }
    }
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("confusables"), table).expect("the folder is writable");
    println!("cargo::rerun-if-changed=build.rs");
}
