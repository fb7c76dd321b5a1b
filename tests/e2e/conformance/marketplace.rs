//! A marketplace gets an error exactly where Claude Code refuses to add it.

use super::{compare, same};

#[test]
fn an_error_means_that_the_marketplace_is_refused() {
    compare("marketplace", |project| {
        let errors = &project.sandbox.check(&[]).json()["summary"]["errors"];
        vec![same(project.cases[0].seen["added"] == true, *errors == 0)]
    });
}
