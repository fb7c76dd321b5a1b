//! What the client has been told, so that it is not told again.

use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::Uri;

/// VS Code forgets a closed file's result id, and drops reports that arrive while it closes, yet notes their
/// ids. So this many workspace pulls after a document's last one report it in full, even if it is clean.
const RESENDS: u8 = 3;

/// What the client was last told of each file: the document's version, and a digest of the findings.
#[derive(Default)]
pub struct Published {
    pub files: FxHashMap<Uri, (Option<i32>, u64)>,
    /// How many more workspace pulls must report each in full.
    pub resends: FxHashMap<Uri, u8>,
    pub lenses_outdated: bool,
}

impl Published {
    pub fn resend(&mut self, uri: &Uri) {
        self.resends.insert(uri.clone(), RESENDS);
    }
}
