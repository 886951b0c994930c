//! Gets a character up from a seat. Its weight starts behind its feet, which is a fall to the rest of balance.
//! It also slows a cross-fade that goes down faster than a body falls.

use super::BalanceContext;
use crate::animation::motion::pelvis;
use crate::animation::{BodyPose, Frames};
use crate::body::ragdoll::Sole;
use crate::core::math::{Vec3, flat};
use crate::physics::Owner;
use crate::{Part, Side};
use std::f32::consts::PI;

/// It is helped for this many seconds after its clip has left the seat.
const HELP_TIME: f32 = 1.8;

/// The clip has left once its pelvis is this many leg lengths higher.
const LEFT_SEAT: f32 = 0.05;

/// A pelvis that rises by more leg lengths a second than this is in a cross-fade, and in no clip of someone standing up.
const CROSS_FADE_SPEED: f32 = 0.9;

/// The body then takes this many seconds, and leans forward by this many radians on the way.
const RISING_TIME: f32 = 1.2;
const LEAN: f32 = 0.7;

/// A pelvis that drops by more leg lengths a second than this would pull the feet off the ground. The body takes this many seconds instead.
const DROPPING_SPEED: f32 = 1.8;
const LOWERING_TIME: f32 = 0.6;

/// The time constant of a foot's slide to its place, in seconds.
const SLIDING_TIME: f32 = 0.25;

#[derive(Default)]
pub(super) struct Rising {
    /// Of the clip's pelvis above its root: in the last tick, and while it sat.
    height: f32,
    seat: Option<f32>,
    /// Seconds since it left the seat, and whether that was in a cross-fade.
    since: Option<(f32, bool)>,
    /// The seconds that are left of a slowed drop.
    lowering_for: f32,
    /// In seconds. Set for the tick in which such a rise begins, and while the pelvis drops.
    pub hand_over: Option<f32>,
}

impl Rising {
    /// After ticks that it has not seen, a lower pelvis is no drop.
    pub fn forget_height(&mut self) {
        self.height = 0.0;
    }

    /// Gives whether it needs help. `is_low` says that the clip's legs are bent as on a seat.
    pub fn update(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
        is_low: bool,
        is_running: bool,
    ) -> bool {
        let (height, leg) = (pelvis(&target.frames()).y - target.root().translation.y, context.leg_length());
        let speed = (height - std::mem::replace(&mut self.height, height)) / context.dt;
        let is_fast = speed > CROSS_FADE_SPEED * leg;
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
        let is_dropping = !is_running && speed < -DROPPING_SPEED * leg;
        self.lowering_for = if is_dropping {
            LOWERING_TIME + 2.0 * SLIDING_TIME
        } else {
            (self.lowering_for - context.dt).max(0.0)
        };
        self.hand_over =
            (has_left && is_fast).then_some(RISING_TIME).or(is_dropping.then_some(LOWERING_TIME));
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

    /// After a drop, a foot slides to its place in the clip's stance. One that gripped the floor would leave a deep crouch lopsided.
    pub fn sole(&self, context: &BalanceContext, wanted: &Frames, side: Side) -> Option<Sole> {
        let foot = side.foot() as usize;
        let velocity = flat(wanted[foot].translation - context.frames[foot].translation) / SLIDING_TIME;
        (self.lowering_for > 0.0).then_some(Sole::Skates { velocity, spin: 0.0 })
    }
}
