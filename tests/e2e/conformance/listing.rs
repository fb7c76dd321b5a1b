//! `list` says that a budget is exceeded where the host cuts its listing.

use super::{Case, compare, same};

#[test]
fn budgets_agree_with_the_hosts() {
    compare("listing", |project| {
        let judge = |case: &Case| {
            let mut list =
                project.sandbox.command(&["list", "--format", "json", "--host", project.host]);
            if let Some(window) = case.options["window"].as_u64() {
                list.arg(format!("--context-window={window}"));
            }
            let host = crate::sandbox::Sandbox::ran(&mut list).json()["hosts"][0].take();
            let first = &host["items"][0];
            let is_described =
                first["length"].as_u64() > first["description"].as_str().map(|it| it.len() as u64);
            same(case.seen["described"] != 0, is_described)?;
            let shown = &case.seen[if is_described { "described" } else { "listed" }];
            same(*shown == case.files.len(), host["listings"][0]["consequence"].is_null())
        };
        project.cases.iter().map(judge).collect()
    });
}
