//! Paths inside a snapshot: absolute text with `/` between names and none at the end.
//!
//! The root of a Unix file system is therefore the empty string, and that of a drive is `C:`.

pub fn join(folder: &str, name: &str) -> String {
    if name.is_empty() { folder.to_owned() } else { [folder, name].join("/") }
}

/// Names are short, so a plain loop finds the last `/` sooner than `rsplit_once` does.
#[inline]
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

pub fn parent(path: &str) -> Option<&str> {
    last_slash(path).map(|at| &path[..at])
}

/// The folder that holds `path`; a root stands for itself.
pub fn folder(path: &str) -> &str {
    parent(path).unwrap_or(path)
}

pub fn name(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

/// What precedes the first `/`.
#[inline]
pub fn first_name(path: &str) -> &str {
    &path[..path.bytes().position(|byte| byte == b'/').unwrap_or(path.len())]
}

/// What follows the last dot of the name, if that dot is not its first character.
#[inline]
pub fn extension(path: &str) -> Option<&str> {
    let at = path.bytes().rposition(|byte| byte == b'.' || byte == b'/')?;
    matches!(path.as_bytes()[..=at], [.., before, b'.'] if before != b'/').then(|| &path[at + 1..])
}

pub fn stem(path: &str) -> &str {
    split_name(name(path)).0
}

/// A name's stem and its extension.
#[inline]
pub fn split_name(name: &str) -> (&str, Option<&str>) {
    let ending = extension(name);
    (&name[..name.len() - ending.map_or(0, |ending| ending.len() + 1)], ending)
}

/// `path` and each folder above it, nearest first.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| parent(path))
}

/// The same, as far up as `top`.
pub fn ancestors_within<'a>(path: &'a str, top: &str) -> impl Iterator<Item = &'a str> {
    ancestors(path).take_while(move |above| is_within(above, top))
}

/// The part of `path` below `folder`, which is empty where they are the same.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// Where `written` leads from `folder`, with `.` and `..` worked out but no link followed.
pub fn resolve(folder: &str, written: &str) -> String {
    let (start, rest) = match first_name(written) {
        root if root != written && (root.is_empty() || is_drive(root)) => {
            (root, &written[root.len()..])
        }
        _ => (folder, written),
    };
    let mut path = String::with_capacity(start.len() + rest.len() + 1);
    path.push_str(start);
    for name in rest.split('/') {
        match name {
            "" | "." => {}
            ".." => path.truncate(self::folder(&path).len()),
            _ => path.extend(["/", name]),
        }
    }
    path
}

fn is_drive(name: &str) -> bool {
    cfg!(windows) && name.len() == 2 && name.ends_with(':')
}

/// How to write `path` from `folder`.
pub fn relative(path: &str, folder: &str) -> String {
    for (steps, ancestor) in ancestors(folder).enumerate() {
        if let Some(rest) = below(path, ancestor) {
            let written = "../".repeat(steps) + rest;
            return if written.is_empty() {
                ".".into()
            } else {
                written.trim_end_matches('/').into()
            };
        }
    }
    path.to_owned()
}

/// Whether the ending is that of a file of prose.
pub fn is_page(path: &str) -> bool {
    matches!(extension(path), Some("md" | "mdc" | "txt"))
}

/// The `/Users/pat` of `/Users/pat/a.md`, also after a drive. `None` for a variable, or an account
/// that every container or runner of its kind has.
pub fn personal_home(path: &str) -> Option<&str> {
    const COMMON: [&str; 9] =
        ["node", "runner", "vscode", "linuxbrew", "codespace", "ubuntu", "app", "claude", "Shared"];
    let after_drive = || path.get(1..)?.strip_prefix(':');
    let below = path.strip_prefix("/mnt/c").or_else(after_drive).unwrap_or(path);
    let rest = below.strip_prefix("/Users/").or(below.strip_prefix("/home/"))?;
    let (user, inside) = rest.split_once('/')?;
    let is_anybody = COMMON.contains(&user) || user.contains(['$', '%', '*', '[', '{', '<']);
    (!is_anybody).then(|| &path[..path.len() - inside.len() - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolves_and_relates() {
        assert_eq!(resolve("/a/b", "../c/./d/"), "/a/c/d");
        assert_eq!(resolve("/a", "../../x"), "/x");
        assert_eq!(resolve("/a", "/x"), "/x");
        assert_eq!(relative("/a/c/d", "/a/b"), "../c/d");
        assert_eq!(relative("/a", "/a"), ".");
        assert_eq!(below("/a/bc", "/a/b"), None);
        assert_eq!(
            (extension("/a.b/c"), extension(".env"), extension("a.")),
            (None, None, Some(""))
        );
        assert_eq!((stem("/a/x.agent.md"), extension("/a/.env")), ("x.agent", None));
    }
}
