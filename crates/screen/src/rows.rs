//! How the tables that the build script writes refer to each other.

/// From one row of a table up to another.
#[derive(Clone, Copy)]
pub(crate) struct Rows(pub u16, pub u16);

impl Rows {
    pub fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.0.into()..self.1.into()]
    }
}
