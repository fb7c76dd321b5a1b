//! Matters of taste. Only `bare-topic` runs by default.

mod body;
mod description;

pub(crate) use description::check_description;

use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] =
    &[description::BARE_TOPIC, description::NO_TRIGGER, body::LONG_BODY, body::SALES_COPY];

pub(super) fn check(cx: &mut Context<'_>) {
    description::check(cx);
    body::check(cx);
}
