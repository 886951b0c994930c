//! A property that counts its edits, so that nobody has to read a resource to learn that it is unchanged.

use godot::meta::GodotConvert;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

/// Resources may be set on any thread.
static EDITS: AtomicU64 = AtomicU64::new(0);

/// Changes whenever Godot sets any watched property.
pub fn edit_count() -> u64 {
    EDITS.load(Ordering::Relaxed)
}

#[derive(Default)]
pub struct Watched<T>(pub T);

impl<T> Deref for Watched<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: GodotConvert> GodotConvert for Watched<T> {
    type Via = T::Via;

    fn godot_shape() -> GodotShape {
        T::godot_shape()
    }
}

impl<T: Var> Var for Watched<T> {
    type PubType = T::PubType;

    fn var_get(field: &Self) -> Self::Via {
        T::var_get(&field.0)
    }

    fn var_set(field: &mut Self, value: Self::Via) {
        T::var_set(&mut field.0, value);
        EDITS.fetch_add(1, Ordering::Relaxed);
    }

    fn var_pub_get(field: &Self) -> Self::PubType {
        T::var_pub_get(&field.0)
    }

    fn var_pub_set(field: &mut Self, value: Self::PubType) {
        T::var_pub_set(&mut field.0, value);
        EDITS.fetch_add(1, Ordering::Relaxed);
    }
}

impl<T: Export> Export for Watched<T> {}
