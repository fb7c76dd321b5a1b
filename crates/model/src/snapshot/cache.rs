//! Values that higher layers work out once, and keep beside the files that they come from.

use std::any::{Any, TypeId};
use std::sync::OnceLock;

/// Holds at most one value of each type.
#[derive(Debug, Default)]
pub struct Cache(OnceLock<Box<Slot>>);

#[derive(Debug)]
struct Slot {
    of_type: TypeId,
    value: OnceLock<Box<dyn Any + Send + Sync>>,
    rest: Cache,
}

impl Cache {
    /// The value of type `T`, from `make` on first use. `make` may ask for values of other types.
    pub fn get<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        let of_type = TypeId::of::<T>();
        let new = || Box::new(Slot { of_type, value: OnceLock::new(), rest: Self::default() });
        let mut slot = self.0.get_or_init(new);
        while slot.of_type != of_type {
            slot = slot.rest.0.get_or_init(new);
        }
        let value = slot.value.get_or_init(|| Box::new(make()));
        value.downcast_ref().expect("a slot holds the type that it was made for")
    }
}
