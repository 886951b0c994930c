//! Closes the eyes of a character that has no `EmbraceFace` to do that.

use crate::bridge::face_shapes::FaceShapes;
use crate::convert::strings;
use embrace_sim::core::math::move_toward;
use embrace_sim::interact::face::FaceChannel;
use godot::classes::MeshInstance3D;
use godot::prelude::*;

/// In seconds.
const CLOSING_TIME: f32 = 0.2;

#[derive(Default)]
pub struct Eyelids {
    shapes: FaceShapes,
    closure: f32,
}

impl Eyelids {
    pub fn follow(
        &mut self,
        meshes: impl FnOnce() -> Vec<Gd<MeshInstance3D>>,
        listed: &PackedStringArray,
        are_closed: bool,
        dt: f32,
    ) {
        if are_closed && self.are_open() {
            self.shapes = FaceShapes::find(&meshes(), |channel| {
                (channel == FaceChannel::Blink).then(|| strings(listed))
            });
        }
        self.closure = move_toward(self.closure, f32::from(are_closed), dt / CLOSING_TIME);
        self.shapes.show(&FaceChannel::ALL.map(|_| self.closure));
    }

    pub fn are_open(&self) -> bool {
        self.closure == 0.0
    }

    pub fn open(&mut self) {
        *self = Self::default();
    }
}
