//! What a host does with a `!` command.

use skillsift_hosts::ContextLines;
use skillsift_syntax::{ContextCommand, ContextForm};

use crate::Target;

/// Whether the target runs the command before the model sees the text; `None` where its makers do
/// not say, as for a portable skill.
pub fn runs_context_command(target: &Target, command: &ContextCommand) -> Option<bool> {
    match target.profile.body.context {
        ContextLines::Undocumented => None,
        ContextLines::Inert | ContextLines::RunBraced => Some(false),
        ContextLines::Run => Some(command.form != ContextForm::Glued),
        ContextLines::RunAnywhere => Some(command.form != ContextForm::Block),
    }
}
