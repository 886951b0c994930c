//! Moves the camera of the editor's 3D view.

use super::state::{EditorState, Page};
use crate::convert::{transform, vec3, vector3};
use embrace_sim::Part;
use embrace_sim::core::math::{Pose, Vec3, yaw_of};
use godot::classes::{Camera3D, Control, EditorInterface, InputEventMagnifyGesture};
use godot::prelude::*;

/// What is framed takes up this share of the view's height, which leaves room for its handles.
const FRAMED_SHARE: f32 = 0.45;

/// A face is framed as a ball of this share of the head's radius, and two bodies as one of this share of their distance.
const FACE_SHARE: f32 = 0.6;
const PAIR_SHARE: f32 = 0.2;

/// The editor orbits at no less than this many of the camera's near distances, or this many metres.
const LEAST_ORBIT: [f32; 2] = [4.0, 0.01];

pub fn first_camera() -> Option<Gd<Camera3D>> {
    EditorInterface::singleton().get_editor_viewport_3d()?.get_camera_3d()
}

impl EditorState {
    /// The middle and the radius of what the page is about, and the way from there to where it is best seen from.
    fn subject_in_view(&self, toward_camera: Vec3) -> Option<(Vec3, f32, Vec3)> {
        let piece = self.shown()?;
        let body = piece.snapshot();
        if let Some(head) =
            body.as_ref().filter(|_| self.page == Page::Face).map(|body| body.frame(Part::Head))
        {
            let (centre, radius) = piece.bounding_ball(Some(Part::Head));
            return Some((centre, FACE_SHARE * radius, head.rotation * Vec3::Z));
        }
        let (centre, radius) = piece.bounding_ball(self.part.filter(|_| self.page.shows_parts()));
        let Some(other) = self.playback.other_body() else { return Some((centre, radius, toward_camera)) };
        let aside = Vec3::Y.cross(other - centre).normalize_or(toward_camera);
        Some((
            centre.midpoint(other),
            radius.max(PAIR_SHARE * centre.distance(other)),
            aside * aside.dot(toward_camera).signum(),
        ))
    }

    /// Has a camera look at the selected part, or else at the page's subject, and orbit round it.
    pub fn frame_selection(&self, camera: &Gd<Camera3D>) -> Option<()> {
        let toward_camera = vec3(camera.get_global_basis().col_c());
        let (centre, radius, way) = self.subject_in_view(toward_camera)?;
        let distance = radius / (FRAMED_SHARE * (camera.get_fov().to_radians() / 2.0).tan());
        let basis = if way == toward_camera {
            camera.get_global_basis()
        } else {
            Basis::from_euler(EulerOrder::YXZ, Vector3::UP * yaw_of(way))
        };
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
