//! Keys and tokens written out in a file: finding them, and keeping them out of all output.
//!
//! Whatever the program prints, stores in a report or sends to an editor is masked on its way out.
//! Code that cuts a piece out of a file also calls [`mask_secrets`] before it cuts, since the piece
//! may lack what shows it to be a secret.

mod find;
mod json;
mod mask;

pub use find::{Secret, mask_found, secret_at};
pub use json::mask_json;
pub use mask::{Secrets, mask_secrets};
