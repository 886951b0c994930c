//! What `EmbraceCloth` and `EmbraceRope` both do with their settings.

use crate::convert::vec3;
use crate::report::ValueChecker;
use embrace_sim::core::math::Vec3;
use embrace_sim::physics::{Bounds, BoundsExt};
use embrace_sim::soft::SoftSettings;
use godot::prelude::*;

/// What is costly to look up is looked up once in this many ticks.
const SURVEY_TICKS: u32 = 15;

/// The fastest wind, in m/s.
const MOST_WIND: f32 = 60.0;

/// Brings the settings that a node's properties give into their ranges.
pub fn sane(checker: &mut ValueChecker, wind: Vector3, given: SoftSettings) -> SoftSettings {
    let usual = SoftSettings::default();
    SoftSettings {
        damping: checker.number("damping", given.damping, usual.damping, [0.0, 100.0]),
        gravity_scale: checker.number("gravity_scale", given.gravity_scale, 1.0, [-10.0, 10.0]),
        wind: Vec3::from_array(
            vec3(wind).to_array().map(|speed| checker.number("wind", speed, 0.0, [-MOST_WIND, MOST_WIND])),
        ),
        gusts: checker.number("gusts", given.gusts, usual.gusts, [0.0, 1.0]),
        air_drag: checker.number("air_drag", given.air_drag, usual.air_drag, [0.0, 100.0]),
        friction: checker.number("friction", given.friction, usual.friction, [0.0, 2.0]),
        ..given
    }
}

/// Paces a node's surveys, and knows from the last whether anyone can see it.
#[derive(Default)]
pub struct RefreshTimer {
    ticks: u32,
    pub is_unseen: bool,
}

impl RefreshTimer {
    /// Has the next tick be a survey.
    pub fn hurry(&mut self) {
        self.ticks = 0;
    }

    /// Whether this tick is a survey.
    pub fn advance(&mut self, node: &Node3D, bounds: Option<Bounds>, sleep_distance: f32) -> bool {
        let is_due = self.ticks == 0;
        self.ticks = (self.ticks + 1) % SURVEY_TICKS;
        if is_due {
            let camera = node.get_viewport().and_then(|viewport| viewport.get_camera_3d());
            let Bounds { mins: min, maxs: max } =
                bounds.unwrap_or_else(|| Bounds::around(vec3(node.get_global_position()), 0.0));
            let eye = camera.map(|camera| vec3(camera.get_global_position()));
            let is_far = eye.is_some_and(|eye| eye.distance(eye.max(min).min(max)) > sleep_distance);
            self.is_unseen = (sleep_distance > 0.0 && is_far) || !node.is_visible_in_tree();
        }
        is_due
    }
}
