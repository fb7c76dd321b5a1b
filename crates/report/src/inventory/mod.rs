//! The output of `skillsift list`.

mod explain;
mod grid;
mod json;
mod matrix;
mod setup;
mod tables;

pub use tables::Strays;

use anstyle::{AnsiColor, Style};
use skillsift_hosts::Severity;
use skillsift_inventory::{Inventory, RowScope, State};
use skillsift_model::path;
use skillsift_rules::Finding;

use crate::style::{DIM, of_severity};

pub struct InventoryReport<'a> {
    pub inventory: &'a Inventory,
    /// About the paths that could not be looked into.
    pub unread: &'a [Finding],
    pub working_directory: &'a str,
    pub home: Option<&'a str>,
}

impl InventoryReport<'_> {
    /// From the working directory if it is below that, else from `~` if it is below that.
    fn shown(&self, file: &str) -> String {
        let here = self.working_directory;
        let is_here = path::is_within(file, here) && self.home != Some(here);
        let is_personal = |below: &&str| {
            below.starts_with('.') || !path::is_within(here, self.home.unwrap_or(""))
        };
        let in_home = self.home.and_then(|home| path::below(file, home)).filter(is_personal);
        match in_home.filter(|_| !is_here) {
            Some(below) => format!("~/{below}"),
            None => path::relative(file, here),
        }
    }
}

fn scope_in_words(scope: Option<&RowScope>) -> String {
    match scope {
        Some(RowScope::Package(noun, name) | RowScope::Installed(noun, name)) => {
            format!("{noun} {name}")
        }
        scope => scope.map_or("", RowScope::as_str).to_owned(),
    }
}

const fn style_of(state: State) -> Style {
    match state {
        State::Skipped | State::Dropped | State::Misread => of_severity(Severity::Error),
        State::Shadowed | State::Clashes | State::Pending => of_severity(Severity::Warning),
        State::Unseen | State::Off => DIM,
        State::Loads | State::OnDemand | State::Manual => AnsiColor::Green.on_default(),
    }
}
