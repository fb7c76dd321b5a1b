//! What one host's files mean, where its data cannot say.

mod a13n;
pub mod agentty;
mod codex;
mod installed;
mod shapes;
pub mod twisp;
mod values;

pub use a13n::add_explicit_roots;
pub(crate) use codex::declared_agents as search_roots;
pub use installed::{Installed, installed};
pub(crate) use shapes::{by_shape, is_likely, may_fit, take_any_json};
