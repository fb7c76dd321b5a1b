//! How one host finds and reads items, where its data cannot say.

mod a13n;
mod codex;
mod shapes;
mod values;

pub use a13n::add_explicit_roots;
pub(super) use codex::declared_agents as search_roots;
pub(super) use shapes::{by_shape, is_likely, may_fit, take_any_json};
