//! Committed files that a test writes.

use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Fails unless each committed file holds its text. With `UPDATE` set, writes them instead.
pub fn assert_fresh(files: impl IntoIterator<Item = (String, String)>) {
    let mut stale = Vec::new();
    for (path, text) in files {
        let file = in_repository(&path);
        let committed = fs::read_to_string(&file).unwrap_or_default().replace("\r\n", "\n");
        if committed == text {
            continue;
        }
        if env::var_os("UPDATE").is_some() {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
            continue;
        }
        let same = committed.lines().zip(text.lines()).take_while(|(old, new)| old == new).count();
        let [old, new] = [&committed, &text].map(|all| all.lines().nth(same).unwrap_or_default());
        stale.push(format!("{path}:{}\n  - {old}\n  + {new}\n", same + 1));
    }
    assert!(
        stale.is_empty(),
        "\n{}To refresh, run `UPDATE=1 cargo test --test e2e` and read the diff.",
        stale.concat()
    );
}
