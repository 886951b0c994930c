//! Gets a character up from a seat. Its weight starts behind its feet, which is a fall to the rest of balance.

use super::BalanceContext;
use crate::Part;
use crate::animation::BodyPose;
use crate::animation::motion::pelvis;
use crate::core::math::{Vec3, flat};
use crate::physics::Owner;
use std::f32::consts::PI;

/// It is helped for this many seconds after its clip has left the seat.
const HELP_TIME: f32 = 1.8;

/// The clip has left once its pelvis is this many leg lengths higher.
const LEFT_SEAT: f32 = 0.05;

/// A pelvis that rises by more leg lengths a second than this is in a cross-fade, and in no clip of someone standing up.
const CROSS_FADE_SPEED: f32 = 0.9;

/// The body then takes this many seconds, and leans forward by this many radians on the way.
pub(super) const RISING_TIME: f32 = 1.2;
const LEAN: f32 = 0.7;

#[derive(Default)]
pub(super) struct Rising {
    /// Of the clip's pelvis above its root: in the last tick, and while it sat.
    height: f32,
    seat: Option<f32>,
    /// Seconds since it left the seat, and whether that was in a cross-fade.
    since: Option<(f32, bool)>,
    /// Set for the tick in which such a rise begins.
    pub needs_hand_over: bool,
}

impl Rising {
    /// Gives whether it needs help. `is_low` says that the clip's legs are bent as on a seat.
    pub fn update(&mut self, context: &BalanceContext, target: &mut BodyPose, is_low: bool) -> bool {
        let (height, leg) = (pelvis(&target.frames()).y - target.root().translation.y, context.leg_length());
        let is_fast =
            (height - std::mem::replace(&mut self.height, height)) / context.dt > CROSS_FADE_SPEED * leg;
        let has_left = self.seat.take_if(|seat| height > *seat + LEFT_SEAT * leg).is_some();
        let sits = || {
            let is_seat = |part: Part| matches!(part, Part::Hips | Part::LeftUpperLeg | Part::RightUpperLeg);
            context.world.contacts_of(context.id).any(|(part, contact)| {
                is_seat(part) && matches!(contact.by, Owner::Scenery(_)) && contact.normal.y > 0.5
            })
        };
        if is_low && self.since.is_none() && !has_left && sits() {
            self.seat = Some(self.seat.map_or(height, |seat| seat.min(height)));
        }
        self.needs_hand_over = has_left && is_fast;
        self.since = has_left
            .then_some((0.0, is_fast))
            .or(self.since.map(|(since, is_fast)| (since + context.dt, is_fast)))
            .filter(|since| since.0 < HELP_TIME);
        if let Some((since, true)) = self.since {
            let facing = flat(target.part(Part::Hips).rotation * Vec3::Z).normalize_or_zero();
            let lean = Vec3::Y.cross(facing) * LEAN * (PI * (since / RISING_TIME).min(1.0)).sin();
            target.with_planted_feet(|target| {
                Part::TORSO.into_iter().for_each(|part| target.turn(part, lean / 3.0))
            });
        }
        self.since.is_some()
    }
}
