//! What the mouse and the keys do in the 3D viewport, apart from dragging a gizmo's handle.

use super::state::{EditorState, Page};
use super::widgets::scaled;
use crate::convert::{vec3, vector3};
use embrace_sim::Part;
use embrace_sim::authoring::{EditedRagdoll, Ray};
use embrace_sim::core::math::Vec3;
use godot::classes::{
    Camera3D, Input, InputEvent, InputEventKey, InputEventMouseButton, InputEventMouseMotion,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;
use std::f32::consts::TAU;

/// In pixels at the editor's normal scale: how near a click must be to a zone, how near to a handle or a part it still
/// counts as meant for that, and how far the mouse must go before a click is a drag.
const REACH: f32 = 12.0;
const NEAR_MISS: f32 = 24.0;
const SLACK: f32 = 4.0;

/// Godot takes hold of a handle within this many pixels, at any scale.
const HANDLE_RADIUS: f32 = 9.4;

/// What a press of the left button has begun.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Press {
    #[default]
    None,
    /// It has done its work, and its release is not the editor's either.
    Spent,
    OnZone(Vector2),
    MovingZone,
    Pulling,
}

pub fn ray(camera: &Gd<Camera3D>, point: Vector2) -> Ray {
    Ray::new(vec3(camera.project_ray_origin(point)), vec3(camera.project_ray_normal(point)))
}

impl Press {
    /// Returns whether the event is used up.
    pub fn handle(
        &mut self,
        editor_state: &mut EditorState,
        camera: &Gd<Camera3D>,
        event: Gd<InputEvent>,
    ) -> bool {
        if let Ok(key) = event.clone().try_cast::<InputEventKey>() {
            let is_focus = key.is_pressed() && key.get_keycode_with_modifiers() == Key::F;
            // While the right button is down, the keys fly the camera.
            let is_flying = Input::singleton().is_mouse_button_pressed(MouseButton::RIGHT);
            return is_focus
                && !is_flying
                && editor_state.is_selected
                && editor_state.frame_selection(camera).is_some();
        }
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>() {
            self.drag(editor_state, camera, motion.get_position());
            return *self != Self::None;
        }
        let button = event.try_cast::<InputEventMouseButton>().ok();
        let Some(button) = button.filter(|button| button.get_button_index() == MouseButton::LEFT) else {
            return false;
        };
        if !button.is_pressed() {
            if *self == Self::MovingZone {
                editor_state.end_drag(Some("Move touch zone"));
            }
            editor_state.trying.trial.iter_mut().for_each(|trial| trial.release());
            return std::mem::take(self) != Self::None;
        }
        // With Alt, the left button moves the camera.
        let is_ours =
            (editor_state.is_selected || editor_state.trying.is_running()) && !button.is_alt_pressed();
        *self =
            is_ours.then(|| begin(editor_state, camera, button.get_position())).flatten().unwrap_or_default();
        editor_state.invalidate();
        *self != Self::None
    }

    fn drag(&mut self, editor_state: &mut EditorState, camera: &Gd<Camera3D>, point: Vector2) {
        if matches!(*self, Self::OnZone(start) if start.distance_to(point) > scaled(SLACK)) {
            *self = Self::MovingZone;
        }
        match self {
            Self::MovingZone => _ = editor_state.drag_zone(&ray(camera, point)),
            Self::Pulling => {
                editor_state.trying.trial.iter_mut().for_each(|trial| trial.drag_to(&ray(camera, point)))
            }
            _ => {}
        }
    }
}

/// The part under a point of the view, or else the nearest that is narrowly missed.
fn part_near(piece: &EditedRagdoll, camera: &Gd<Camera3D>, point: Vector2) -> Option<(Part, Vec3)> {
    const RINGS: usize = 4;
    const SPOKES: usize = 16;
    let around = |(ring, spoke): (usize, usize)| {
        point
            + Vector2::from_angle(TAU * spoke as f32 / SPOKES as f32) * scaled(NEAR_MISS) * ring as f32
                / RINGS as f32
    };
    let rings = (1..=RINGS).flat_map(|ring| (0..SPOKES).map(move |spoke| (ring, spoke))).map(around);
    [point].into_iter().chain(rings).find_map(|point| piece.part_under(&ray(camera, point)))
}

fn begin(editor_state: &mut EditorState, camera: &Gd<Camera3D>, point: Vector2) -> Option<Press> {
    let ray = ray(camera, point);
    let miss = |at: Vec3| {
        Some(vector3(at))
            .filter(|at| !camera.is_position_behind(*at))
            .map(|at| camera.unproject_position(at).distance_to(point))
    };
    let to_handle =
        editor_state.view.handles.iter().filter_map(|handle| miss(handle.1)).fold(f32::MAX, f32::min);
    if to_handle < HANDLE_RADIUS {
        return None;
    }
    if to_handle < scaled(NEAR_MISS) && !editor_state.trying.is_running() {
        return Some(Press::Spent);
    }
    let (hit, middle) =
        editor_state.shown().map(|piece| (part_near(piece, camera, point), piece.middle()))?;
    if !editor_state.page.shows_parts() && !editor_state.trying.is_running() {
        if editor_state.page == Page::Zones && editor_state.zones.is_placing {
            return Some(editor_state.place_zone(&ray).map_or(Press::Spent, |()| Press::OnZone(point)));
        }
        let facing = editor_state.view.zones.iter().filter(|zone| zone.1.normal.dot(ray.dir) < 0.2);
        let near = facing
            .filter_map(|zone| Some((miss(zone.1.point).filter(|miss| *miss < scaled(REACH))?, &zone.0)));
        let Some(name) = near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|zone| zone.1.clone()) else {
            // A click on the body would otherwise select the model, and put the tools away.
            return hit.map(|_| Press::Spent);
        };
        if editor_state.page == Page::Reactions {
            editor_state.zones.selected = Some(name);
            return Some(Press::Spent);
        }
        editor_state.select_zone(name);
        return Some(Press::OnZone(point));
    }
    if let Some(trial) = editor_state.trying.trial.as_mut().filter(|_| editor_state.trying.throws) {
        trial.throw(&ray, hit.map_or(middle, |hit| hit.1));
        return Some(Press::Spent);
    }
    let (part, at) = hit?;
    // The selection decides what is pinned, so pulling at the free limb must not change it.
    if !(editor_state.trying.is_running() && editor_state.trying.pins && editor_state.part.is_some()) {
        editor_state.select_part(part);
    }
    let Some(trial) = &mut editor_state.trying.trial else { return Some(Press::Spent) };
    trial.grab(part, at);
    Some(Press::Pulling)
}
