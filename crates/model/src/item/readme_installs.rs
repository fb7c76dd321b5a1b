//! The plugins that a repository's README has its users install from that repository.

use std::cell::OnceCell;

use skillsift_syntax::prose::{Keyword, words};

use crate::{Tree, path};

/// `/plugin install tides@sea`.
pub struct PluginInstall {
    pub plugin: String,
    pub marketplace: String,
    /// From 1.
    pub line: usize,
}

/// Those that follow a `marketplace add` of the repository in `folder`, known by that folder's name
/// or by its Git remotes.
pub fn readme_installs(tree: &Tree, folder: &str, boundary: &str) -> Vec<PluginInstall> {
    let readme = tree.read_text(&path::join(folder, "README.md"), boundary).unwrap_or_default();
    let own = path::name(folder).to_lowercase();
    let remotes = OnceCell::new();
    let is_remote = |source: &str| {
        let read =
            || tree.read_text(&path::join(folder, ".git/config"), boundary).unwrap_or_default();
        let mut urls =
            remotes.get_or_init(read).lines().filter_map(|it| it.trim().strip_prefix("url = "));
        urls.any(|url| repository_name(url).eq_ignore_ascii_case(source))
    };
    let (mut installs, mut is_own) = (Vec::new(), false);
    let mut above = "";
    for (index, line) in readme.lines().enumerate() {
        // `# Incorrect` above a command.
        let label = std::mem::replace(&mut above, line).strip_prefix("# ").map(words);
        if label.is_some_and(|it| it.first().is_some_and(|word| word.is(Keyword::ForbidLabel))) {
            continue;
        }
        if let Some(source) = word_after(line, "marketplace add ") {
            let name = repository_name(source);
            let lead = own.strip_suffix(&name.to_lowercase());
            is_own = lead
                .is_some_and(|it| !it.ends_with(|c: char| c.is_alphanumeric() || c == '-'))
                || is_remote(name);
        }
        let named = word_after(line, "plugin install ").and_then(|it| it.split_once('@'));
        installs.extend(named.filter(|_| is_own).map(|(plugin, marketplace)| PluginInstall {
            plugin: plugin.into(),
            marketplace: marketplace.trim_end_matches(['.', ',']).into(),
            line: index + 1,
        }));
    }
    installs
}

fn repository_name(source: &str) -> &str {
    path::name(source.trim_end_matches('/')).trim_end_matches(".git")
}

fn word_after<'t>(line: &'t str, lead: &str) -> Option<&'t str> {
    line.split_once(lead)?.1.split([' ', '`', '"', '\'', ')', '|']).next()
}
