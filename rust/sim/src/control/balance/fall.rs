//! Falls with the arms out, and lies still.

use super::key_pose::{KeyPose, take_posture};
use super::{BalanceContext, Next};
use crate::animation::BodyPose;
use crate::body::ragdoll::BalanceCommand;
use crate::core::math::{Vec3, flat, move_toward};
use crate::{Part, Side};

/// The motors' tone while it falls, and how long that takes to ebb once it is down, in seconds.
const BRACED_TONE: f32 = 0.25;
const EBB_TIME: f32 = 0.5;

/// It braces for this long at most, in seconds.
const BRACE_TIME: f32 = 1.2;

/// It is at rest under this speed, in m/s, and gets up after this many seconds of that.
const REST_SPEED: f32 = 0.15;
const REST_TIME: f32 = 0.45;

const BRACED: KeyPose = KeyPose {
    back: 15.0,
    twist: 0.0,
    nod: 10.0,
    hip: [35.0, 20.0],
    knee: [50.0, 30.0],
    ankle: [-10.0; 2],
    legs_apart: [5.0; 2],
    shoulder: [5.0; 2],
    arms_apart: [15.0; 2],
    elbow: [20.0; 2],
};

#[derive(Default)]
pub(super) struct Fall {
    pub is_asked_up: bool,
    direction: Vec3,
    tone: f32,
    seconds: f32,
    still_for: f32,
}

impl Fall {
    pub fn new(context: &BalanceContext) -> Self {
        let tone = if context.velocity.length() > REST_SPEED { BRACED_TONE } else { 0.0 };
        Self {
            is_asked_up: false,
            direction: flat(context.velocity).normalize_or_zero(),
            tone,
            seconds: 0.0,
            still_for: 0.0,
        }
    }

    pub fn update(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
    ) -> (BalanceCommand, Option<Next>) {
        self.seconds += context.dt;
        let ground = context.ground_under_body();
        let is_down = ground.is_some_and(|ground| {
            context.frame(Part::Chest).translation.y - ground.point.y < 0.2 * context.blueprint.height
        });
        if is_down || self.seconds > BRACE_TIME {
            self.tone = move_toward(self.tone, 0.0, BRACED_TONE * context.dt / EBB_TIME);
        }
        take_posture(context, target, &BRACED.posture(), context.frame(Part::Hips).rotation);
        let chest = target.part(Part::Chest).rotation;
        for side in Side::BOTH {
            let [shoulder, elbow, wrist] = side.arm().map(|part| target.position(part));
            let (outward, length) =
                (chest * Vec3::X * side.sign(), shoulder.distance(elbow) + elbow.distance(wrist));
            let toward = (self.direction + Vec3::NEG_Y * 0.9 + outward * 0.6).normalize_or(outward);
            target.reach(side, shoulder + toward * 0.9 * length, outward - chest * (Vec3::Y + Vec3::Z));
            target.curl_fingers(side, [0.1; 5], 0.8);
        }

        // It may lie across a gap, with nothing under its middle.
        let is_still = context.velocity.distance(ground.map_or(Vec3::ZERO, |ground| ground.velocity))
            < REST_SPEED
            && (ground.is_some() || context.gravity() > 0.1);
        self.still_for = if is_still { self.still_for + context.dt } else { 0.0 };
        let is_ready = (self.is_asked_up && is_still)
            || (context.settings.gets_up_by_itself && self.still_for > REST_TIME);
        (
            BalanceCommand { tone: self.tone, ..BalanceCommand::NONE },
            (is_ready && context.settings.strength > 0.0).then_some(Next::GetUp),
        )
    }
}
