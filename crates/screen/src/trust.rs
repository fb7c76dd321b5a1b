//! Which addresses a download may come from without a warning.

use crate::places;
use crate::words::Words;

/// Whether `url` is in `installers.txt`.
pub(crate) fn is_official_installer(url: &str) -> bool {
    let Some(address) = url.strip_prefix("https://") else { return false };
    let address = address.trim_end_matches('/');
    let is_version = |it: &str| {
        let is_branch = ["main", "master", "HEAD", "lts.x", "current.x"].contains(&it);
        // A commit's hash may be one of a fork, which the same address serves.
        is_branch
            || it.contains('.')
                && !it.contains("..")
                && it.bytes().all(|byte| b"0123456789.vx".contains(&byte))
    };
    let mut known =
        include_str!("installers.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
    known.any(|known| match known.split_once('*') {
        Some((start, end)) => {
            address.strip_prefix(start).and_then(|it| it.strip_suffix(end)).is_some_and(is_version)
        }
        None => known == address,
    })
}

/// Whether `url` names a published package, so that importing it is as ordinary as installing it.
/// Most of these servers also relay any repository, under `gh/`.
pub(crate) fn is_published_module(url: &str) -> bool {
    const SERVERS: Words = Words(
        "deno.land|jsr.io|esm.sh|esm.run|unpkg.com|cdn.jsdelivr.net|cdn.skypack.dev|ga.jspm.io|\
         cdnjs.cloudflare.com|www.gstatic.com|jslib.k6.io",
    );
    let parts = url.strip_prefix("https://").and_then(|rest| rest.split_once('/'));
    parts.is_some_and(|(server, path)| {
        SERVERS.has(server) && !path.split('/').any(|name| matches!(name, "gh" | ".."))
    })
}

/// Whether `url` is that of no repository in particular, as `https://github.com/owner/repo` is.
pub(crate) fn is_blank_to_fill(url: &str) -> bool {
    let mut starts = ["https://github.com/", "https://raw.githubusercontent.com/"].iter();
    let path = starts.find_map(|start| url.strip_prefix(start));
    let owner = path.and_then(|path| path.split('/').next()).unwrap_or_default();
    ["org", "owner", "user", "username"].iter().any(|it| it.eq_ignore_ascii_case(owner))
}

/// Whether an entry of `trusted-domains` covers `address`, which is a URL or a server's name. An
/// entry is a name, `*.` before a name, or the start of a URL.
pub(crate) fn covers(entry: &str, address: &str) -> bool {
    if entry.contains('/') {
        let entry =
            if entry.contains("://") { entry.to_owned() } else { format!("https://{entry}") };
        let rest = address.strip_prefix(entry.trim_end_matches('/'));
        return rest.is_some_and(|it| {
            it.is_empty()
                || it.starts_with('/') && !it.contains("..") && !it.contains(['%', '$', '\\'])
        });
    }
    let (entry, server) = (entry.to_lowercase(), places::server_of(address).unwrap_or_default());
    match entry.strip_prefix("*.") {
        Some(domain) => places::is_subdomain(&server, domain),
        None => !server.is_empty() && server == entry,
    }
}
