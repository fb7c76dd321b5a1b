//! `skillsift explain`.

use std::io::{self, Write};

use anyhow::Result;
use skillsift_rules as rules;
use skillsift_rules::{Category, Selector};

use crate::Status;
use crate::output::to_stdout;

#[derive(clap::Args)]
pub struct Arguments {
    /// A rule, or a category to list
    #[arg(value_name = "RULE", default_value = "all", hide_default_value = true)]
    selector: Selector,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    to_stdout(|out| match arguments.selector {
        Selector::Rule(rule) => {
            write!(
                out,
                "# {}\n\nCategory: {}\n\n{}",
                rule.name,
                rule.category.as_str(),
                rule.page()
            )
        }
        selector => list(out, selector),
    })?;
    Ok(Status::Clean)
}

fn list(out: &mut dyn Write, selector: Selector) -> io::Result<()> {
    let width = rules::all().map(|rule| rule.name.len()).max().unwrap_or(0);
    for category in Category::ALL {
        let chosen =
            rules::all().filter(|rule| rule.category == category && selector.matches(rule));
        for (index, rule) in chosen.enumerate() {
            if index == 0 {
                writeln!(out, "{}", category.as_str())?;
            }
            let opt_in = if rule.opt_in { " Off unless selected." } else { "" };
            writeln!(out, "  {:width$}  {}{opt_in}", rule.name, rule.summary())?;
        }
    }
    Ok(())
}
