//! Text to spanned trees.
