//! Keeps the lips on a zone, by swaying, rising and sinking.

use super::TouchContext;
use super::motion::gesture;
use super::plan::{MAX_SWAY, ZoneAim};
use crate::Part;
use crate::animation::Frames;
use crate::body::BodySnapshot;
use crate::body::surface::{SkinAnchor, SurfacePoint};
use crate::content::ContactDef;
use crate::control::posing::{PlanningBody, Trunk};
use crate::core::math::{Pose, Quat, Vec3, flat};

/// How fast errors are made good, per second, and by how much at most, in metres.
const CORRECTION_RATE: f32 = 2.2;
const MAX_CORRECTION: f32 = 0.1;

/// The trunk also aims this many times the present error past the zone, which damps its sway.
const PULL: f32 = 1.5;

/// How fast the neck follows, per second, and by how many radians at most.
const NOD_RATE: f32 = 14.0;
const MAX_NOD: f32 = 0.25;

/// Until it presses with this force, in newtons, it aims this far under the skin, in metres.
const FORCE: f32 = 12.0;
const PRESS: f32 = 0.008;

/// The lips have landed within this distance, in metres.
const LANDED: f32 = 0.007;

pub(super) struct Mouth {
    def: ContactDef,
    /// In the place's space.
    head: Quat,
    lips: SkinAnchor,
    zone: SkinAnchor,
    pub goal: SurfacePoint,
    correction: Vec3,
    /// The neck is quicker than the trunk, and makes good what lies across the lips.
    nod: Vec3,
}

impl Mouth {
    pub fn new(def: &ContactDef, head: Quat, lips: ZoneAim, zone: ZoneAim, partner: &BodySnapshot) -> Self {
        Self {
            def: def.clone(),
            head,
            lips: lips.spot,
            zone: zone.spot,
            goal: partner.surface_point(&zone.spot),
            correction: Vec3::ZERO,
            nod: Vec3::ZERO,
        }
    }

    pub fn error(&self, own: &BodySnapshot) -> Vec3 {
        self.goal.point - own.surface_point(&self.lips).point
    }

    pub fn has_landed(&self, own: &BodySnapshot) -> bool {
        let error = self.error(own);
        error.length() < LANDED
    }

    /// The head's pose once the lips are there.
    pub fn lying(&self, own: &BodySnapshot) -> Pose {
        own.frame(Part::Head).append_translation(self.error(own))
    }

    /// Adjusts the fully leant `trunk`, so that it brings the lips to the zone.
    pub fn aim(
        &mut self,
        context: &TouchContext,
        body: &PlanningBody,
        trunk: Option<&mut Trunk>,
        held_for: f32,
        has_arrived: bool,
    ) {
        /// Lips that press too hard aim off the skin by at most this multiple of `PRESS`.
        const MAX_RETREAT: f32 = 2.0;
        /// At most this many metres of error count toward `PULL`.
        const MAX_PULL_ERROR: f32 = 0.02;
        /// The trunk takes up the miss at this rate per second, and by at most this share in a tick.
        const TRUNK_RATE: f32 = 20.0;
        const MAX_SHARE_PER_TICK: f32 = 0.5;
        /// The back's lever to the lips is this share of the body's height.
        const BACK_LENGTH: f32 = 0.3;
        /// The back and the hips take these shares of a horizontal miss.
        const BACK_SHARE: f32 = 0.5;
        const HIP_SHARE: f32 = 0.4;
        /// The trunk's bend and sideways lean stay within these angles, in radians.
        const MIN_BEND: f32 = -0.1;
        const MAX_BEND: f32 = 0.8;
        const MAX_SIDE_LEAN: f32 = 0.2;
        /// The hips shift by at most this many metres.
        const MAX_SHIFT: f32 = 0.7 * MAX_SWAY;
        /// The hips drop by at most this share of the leg's length.
        const MAX_DROP: f32 = 0.5;
        let (Some(partner), own) = (context.partner, context.own) else { return };
        self.goal = partner.surface_point(&self.zone);
        self.goal.point += self.goal.normal * (self.def.gap + gesture(&self.def, held_for).lift);
        if has_arrived {
            let lever = own.surface_point(&self.lips).point - own.frame(Part::Head).translation;
            let turn = lever.cross(self.error(own)) / lever.length_squared().max(1e-6);
            self.nod = (self.nod + (turn * NOD_RATE - self.nod) * context.dt).clamp_length_max(MAX_NOD);
            // It leans on the zone a little, which keeps the lips there while both bodies sway.
            let force = context.world.contact_force(own.id, Part::Head).dot(self.goal.normal);
            let is_solid = self.def.gap == 0.0 && partner.handles[self.zone.part as usize].is_some();
            let inward = if is_solid { PRESS * (1.0 - force / FORCE).max(-MAX_RETREAT) } else { 0.0 };
            let error = self.error(own) - self.goal.normal * inward;
            self.correction =
                (self.correction + error * CORRECTION_RATE * context.dt).clamp_length_max(MAX_CORRECTION);
        }
        let Some(trunk) = trunk else { return };
        let mut frames = body.pose(trunk);
        body.turn_head(&mut frames, body.place.rotation() * self.head);
        let lips = frames[Part::Head as usize]
            * own.frame(Part::Head).inverse_transform_point(own.surface_point(&self.lips).point);
        let pull = self.error(own).clamp_length_max(MAX_PULL_ERROR) * PULL * f32::from(has_arrived);
        // A cheek leaves the lips free to slide, so an upward pull would set the body bobbing on its knees.
        let pull = pull.with_y(pull.y * if self.def.meets { 1.0 } else { 0.0 });
        let miss = body.place.rotation().inverse()
            * (self.goal.point + self.correction + pull - lips)
            * (TRUNK_RATE * context.dt).min(MAX_SHARE_PER_TICK);
        // The back does what it can, so that the weight stays over the feet.
        let length = BACK_LENGTH * body.blueprint.height;
        trunk.bend = (trunk.bend + BACK_SHARE * miss.z / length).clamp(MIN_BEND, MAX_BEND);
        trunk.sway = (trunk.sway + BACK_SHARE * miss.x / length).clamp(-MAX_SIDE_LEAN, MAX_SIDE_LEAN);
        trunk.shift = (trunk.shift + HIP_SHARE * flat(miss)).clamp_length_max(MAX_SHIFT);
        trunk.drop =
            (trunk.drop - miss.y).clamp(-body.tiptoe_height(), MAX_DROP * body.blueprint.leg_length());
    }

    pub fn turn_head(&self, body: &PlanningBody, frames: &mut Frames, weight: f32) {
        body.turn_head(
            frames,
            frames[Part::Head as usize]
                .rotation
                .slerp(Quat::from_scaled_axis(self.nod) * body.place.rotation() * self.head, weight),
        );
    }
}
