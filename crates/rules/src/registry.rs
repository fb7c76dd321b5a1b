//! The list of all rules, and finding one by its name.

use std::str::FromStr;

use skillsift_model::suggest;

use crate::{
    Category, Rule, Selector, advice, collision, configuration, context, frontmatter, hosts, load,
    manifest, package, paths, screening, setup, tools,
};

/// Every rule.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    let lists = [
        load::RULES,
        load::caps::RULES,
        package::RULES,
        configuration::RULES,
        frontmatter::RULES,
        crate::template::RULES,
        manifest::RULES,
        tools::RULES,
        &[collision::UNRESOLVED_REFERENCE],
        setup::RULES,
        paths::RULES,
        crate::instructions::RULES,
        context::RULES,
        collision::RULES,
        screening::RULES,
        advice::RULES,
    ];
    lists.into_iter().flatten().copied().chain(hosts::rules())
}

pub fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

impl Selector {
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|(known, _)| *known == name).map(|(_, selector)| selector)
    }

    /// Every selector with its name.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let categories =
            Category::ALL.map(|category| (category.as_str(), Self::Category(category)));
        let rules = all().map(|rule| (rule.name, Self::Rule(rule)));
        [("all", Self::All), ("default", Self::Default)].into_iter().chain(categories).chain(rules)
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::named(text).ok_or_else(|| {
            let help = match suggest::nearest(text, Self::all().map(|(name, _)| name)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`skillsift explain` lists them".to_owned(),
            };
            format!("there is no rule or category `{text}`; {help}")
        })
    }
}
