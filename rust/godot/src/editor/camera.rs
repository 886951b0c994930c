//! Moves the camera of the editor's 3D view.

use super::state::EditorState;
use crate::convert::{transform, vector3};
use embrace_sim::core::math::Pose;
use godot::classes::{Camera3D, Control, EditorInterface, InputEventMagnifyGesture};
use godot::prelude::*;

/// What is framed takes up this share of the view's height, which leaves room for its handles.
const FRAMED_SHARE: f32 = 0.45;

/// The editor orbits at no less than this many of the camera's near distances, or this many metres.
const LEAST_ORBIT: [f32; 2] = [4.0, 0.01];

pub fn first_camera() -> Option<Gd<Camera3D>> {
    EditorInterface::singleton().get_editor_viewport_3d()?.get_camera_3d()
}

impl EditorState {
    /// Has a camera look at the selected part, or else the whole body, and orbit round it.
    pub fn frame_selection(&self, camera: &Gd<Camera3D>) -> Option<()> {
        let (centre, radius) = self.shown()?.bounding_ball(self.framed_part());
        let distance = radius / (FRAMED_SHARE * (camera.get_fov().to_radians() / 2.0).tan());
        let basis = camera.get_global_basis();
        set_orbit_distance(camera, distance);
        let place = Transform3D::new(basis, vector3(centre) + basis.col_c() * distance);
        camera.clone().call_deferred("set_global_transform", vslice![place]);
        Some(())
    }
}

/// Godot has no call for this. So it zooms all the way in, as a pinch on a touchpad would, and then out by a known factor.
fn set_orbit_distance(camera: &Gd<Camera3D>, distance: f32) -> Option<()> {
    let view = camera.get_viewport()?.get_parent()?.get_parent()?;
    let mut surface =
        view.get_children().iter_shared().find(|child| child.get_class() == "Control")?.cast::<Control>();
    let least = (LEAST_ORBIT[0] * camera.get_near()).max(LEAST_ORBIT[1]);
    for factor in [f32::MAX, least / distance] {
        let mut pinch = InputEventMagnifyGesture::new_gd();
        pinch.set_factor(factor);
        // The view passes its input on to the plugin, which is busy now.
        surface.call_deferred("emit_signal", vslice!["gui_input", pinch]);
    }
    Some(())
}

/// Puts the camera at a player's eyes, and afterwards back where it was.
#[derive(Default)]
pub struct FirstPersonView {
    before: Option<Transform3D>,
}

impl FirstPersonView {
    pub fn follow(&mut self, eyes: Option<Pose>) -> Option<()> {
        let mut camera = first_camera()?;
        let place = match eyes {
            Some(eyes) => {
                self.before.get_or_insert(camera.get_global_transform());
                transform(eyes)
            }
            None => self.before.take()?,
        };
        camera.set_global_transform(place);
        Some(())
    }
}
