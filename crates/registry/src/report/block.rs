//! Some records as the page holds them, for `page/blocks.js` to unpack.
//!
//! Text that search sees is cut into words at spaces. The block lists each distinct word once, and
//! has the text as `codes` for those words. So search reads a short list and not all the text, and
//! needs no copy of it. The `frames` are the records' JSON, with a mark where each text stood.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use skillsift_secrets::mask_json;

use super::entry::RecordEntry;

const END_OF_TEXT: u32 = 0;
const END_OF_RECORD: u32 = 1;
/// The next word of the list, which compresses better than its own code. Those start after this.
const NEW_WORD: u32 = 2;
/// JSON has no bare control character.
const TEXT_MARK: &[u8] = b"\x01";

#[derive(Default)]
pub struct Block {
    /// With JSON's escapes, which hold no space.
    words: IndexSet<Box<[u8]>, FxBuildHasher>,
    codes: Vec<u32>,
    frames: Vec<u8>,
}

impl Block {
    pub fn add(&mut self, line: &[u8], entry: &RecordEntry) {
        // Release 0.1.0 masked less, and the writer that guards other output cannot see in here.
        let old = (!entry.has_own_pin).then(|| mask_json(&String::from_utf8_lossy(line)).into());
        let mut is_escaped = false;
        let mut pieces = old.as_ref().map_or(line, String::as_bytes).split(|&byte| {
            let is_quote = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            is_quote
        });
        self.frames.extend(pieces.next().unwrap_or_default());
        let (mut key, mut whole_lines) = (&b""[..], Vec::new());
        while let Some((string, after)) = pieces.next().zip(pieces.next()) {
            let kept = match key {
                _ if after.trim_ascii_start().starts_with(b":") => {
                    key = string;
                    whole_lines.extend((key == b"parts").then_some(b' '));
                    string
                }
                // The page shows none of these, and finds such a digest in the row.
                b"category" | b"help" | b"package" | b"pin" | b"plugin" | b"title" => b"",
                b"digest" if string == entry.pin.as_bytes() => b"",
                b"action" | b"contacts" | b"description" | b"digest" | b"excerpt" | b"message"
                | b"name" | b"path" | b"payload" | b"publisher" | b"reason" | b"rule" | b"text" => {
                    whole_lines.extend(if key == b"text" { string } else { b"" });
                    self.add_words(string, END_OF_TEXT);
                    TEXT_MARK
                }
                _ => string,
            };
            [b"\"", kept, b"\"", after].iter().for_each(|part| self.frames.extend(*part));
        }
        self.frames.push(b'\n');
        // A passage's line is cut where it is marked, and search must find a word across the cut.
        self.add_words(&whole_lines, END_OF_RECORD);
    }

    fn add_words(&mut self, text: &[u8], end: u32) {
        for word in text.split(|&byte| byte == b' ') {
            let known = self.words.get_index_of(word);
            self.codes.push(known.map_or(NEW_WORD, |place| NEW_WORD + 1 + place as u32));
            if known.is_none() {
                self.words.insert(word.into());
            }
        }
        self.codes.push(end);
    }

    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let width = if NEW_WORD as usize + self.words.len() < 1 << 16 { 2 } else { 4 };
        let codes = self.codes.into_iter().flat_map(|it| it.to_le_bytes().into_iter().take(width));
        let words = Vec::from_iter(self.words).join(&b'\n');
        for (class, part) in [("words", words), ("codes", codes.collect()), ("frames", self.frames)]
        {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
            encoder.write_all(&part)?;
            let packed = BASE64_STANDARD.encode(encoder.finish()?);
            writeln!(out, "<template class=\"{class}\">{packed}</template>")?;
        }
        Ok(())
    }
}
