//! Any text through the screening, as each language.

#![no_main]

use libfuzzer_sys::fuzz_target;
use skillsift_fuzz::assert_within;
use skillsift_screen::{Effects, Source, combine, screen};
use skillsift_secrets::mask_secrets;

const NAMES: [&str; 6] = ["SKILL.md", "a.sh", "a.ps1", "a.py", "a.js", "a.json"];

fuzz_target!(|text: &str| {
    for name in NAMES {
        let source =
            Source { effects: Effects::Inferred { known: &[] }, ..Source::new(name, text) };
        let mut screened = screen(&source);
        combine(&mut [(name, &mut screened)]);
        screened.behaviours.iter().for_each(|behaviour| assert_within(text, behaviour.span));
    }
    mask_secrets(text);
});
