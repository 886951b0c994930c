//! Gets up by its own motors: along the host's clip, or by rolling onto its front, rising to all
//! fours, sitting back on its heels, and standing up from a squat.

use super::key_pose::KeyPose;
use super::{BalanceContext, Next};
use crate::animation::BodyPose;
use crate::body::ragdoll::{Assist, BalanceCommand};
use crate::core::math::{Pose, Quat, Vec3, flat, lag_step, smoothstep, swing_twist, turn_between, yaw_of};
use crate::{Part, Side};
use std::f32::consts::{FRAC_PI_2, PI};

const PRONE: KeyPose = KeyPose {
    pitch: 90.0,
    back: -8.0,
    nod: -20.0,
    hip: [8.0; 2],
    knee: [15.0; 2],
    ankle: [20.0; 2],
    shoulder: [40.0; 2],
    arms_apart: 40.0,
    elbow: [135.0; 2],
    palms: 1.0,
    ..KeyPose::STANDING
};

/// Rolling over the left side: that arm lies along the body, and the right limbs swing across.
const ROLLING: KeyPose = KeyPose {
    back: 5.0,
    nod: 0.0,
    hip: [5.0, 45.0],
    knee: [10.0, 65.0],
    legs_apart: -3.0,
    shoulder: [165.0, 70.0],
    arms_apart: 3.0,
    elbow: [20.0, 80.0],
    palms: 0.3,
    ..PRONE
};

const ALL_FOURS: KeyPose = KeyPose {
    pitch: 80.0,
    back: 8.0,
    nod: -25.0,
    hip: [100.0; 2],
    knee: [110.0; 2],
    ankle: [-30.0; 2],
    legs_apart: 8.0,
    shoulder: [85.0; 2],
    arms_apart: 12.0,
    elbow: [15.0; 2],
    ..PRONE
};
/// It sits back until its shins carry it, and only then can the trunk rise.
const SITTING_BACK: KeyPose = KeyPose {
    pitch: 66.0,
    back: 15.0,
    hip: [130.0; 2],
    knee: [152.0; 2],
    ankle: [-38.0; 2],
    shoulder: [90.0; 2],
    elbow: [10.0; 2],
    ..ALL_FOURS
};
const SITTING_UP: KeyPose = KeyPose {
    pitch: 8.0,
    back: 2.0,
    nod: -5.0,
    hip: [72.0; 2],
    shoulder: [40.0; 2],
    arms_apart: 22.0,
    elbow: [30.0; 2],
    palms: 0.2,
    ..SITTING_BACK
};

/// It rocks back onto its soles, and the legs push up.
const SQUATTING: KeyPose = KeyPose {
    pitch: 16.0,
    back: 14.0,
    nod: -12.0,
    hip: [106.0; 2],
    knee: [134.0; 2],
    shoulder: [75.0; 2],
    ..SITTING_UP
};
const RISING: KeyPose = KeyPose {
    pitch: 26.0,
    back: 10.0,
    hip: [80.0; 2],
    knee: [80.0; 2],
    ankle: [-26.0; 2],
    shoulder: [50.0; 2],
    palms: 0.0,
    ..SQUATTING
};

/// Each pose after the roll, and the seconds that it takes an adult to get there.
const KEYS: [(KeyPose, f32); 7] = [
    (PRONE, 0.3),
    (ALL_FOURS, 0.65),
    (SITTING_BACK, 0.45),
    (SITTING_UP, 0.6),
    (SQUATTING, 0.45),
    (RISING, 0.45),
    (KeyPose::STANDING, 0.5),
];

/// From this key on it balances over its feet.
const ON_FEET: usize = 4;

/// The most that the hips and the ankles give for that, in degrees.
const MAX_ROCK: f32 = 15.0;

/// Seconds for half a turn about the body's length.
const ROLL_TIME: f32 = 1.0;

/// The motion waits for a body that is this many radians behind, and gives up after this many seconds of that.
const MAX_LAG: f32 = 0.7;
const PATIENCE: f32 = 1.5;

/// Hands and knees shuffle into place, so they have less grip than lying limbs.
const TRACTION: f32 = 0.25;

/// The host needs this long to start its clip, in seconds.
const CLIP_DELAY: f32 = 0.1;

pub(super) struct GetUp {
    /// Where the head points along the floor, which is where the body will face.
    heading: Quat,
    /// How far it starts from lying on its front, in radians about its length.
    roll: f32,
    /// The length of the host's clip, if it follows that.
    clip: Option<f32>,
    seconds: f32,
    waited: f32,
    ground_velocity: Vec3,
    /// Degrees by which the hips and the ankles depart from the keys, to stay over the feet.
    rock: f32,
}

fn heading_of(frames: &[Pose; Part::COUNT]) -> Quat {
    let hips = frames[Part::Hips as usize].rotation;
    // Sitting up, it goes by where the hips face.
    Quat::from_rotation_y(yaw_of(
        flat(hips * Vec3::Y) + flat(hips * Vec3::Z) * (hips * Vec3::Y).y.max(0.0).powi(4),
    ))
}

impl GetUp {
    pub fn new(context: &BalanceContext, may_use_clip: bool) -> Self {
        let heading = heading_of(&context.frames);
        let roll = swing_twist(
            (heading * Quat::from_rotation_x(FRAC_PI_2)).inverse() * context.frame(Part::Hips).rotation,
            Vec3::Y,
        )
        .1;
        let clip =
            context.settings.get_up_clips[usize::from(roll.abs() > FRAC_PI_2)].filter(|_| may_use_clip);
        Self { heading, roll, clip, seconds: 0.0, waited: 0.0, ground_velocity: Vec3::ZERO, rock: 0.0 }
    }

    pub fn shift(&mut self, by: Pose) {
        self.heading = (by.rotation * self.heading).normalize();
    }

    /// If the host has to play a clip, whether that is the one from the back.
    pub fn clip(&self) -> Option<bool> {
        self.clip.map(|_| self.roll.abs() > FRAC_PI_2)
    }

    pub fn update(
        &mut self,
        context: &BalanceContext,
        target: &mut BodyPose,
    ) -> (BalanceCommand, Option<Next>) {
        self.ground_velocity =
            context.ground_under_body().map_or(self.ground_velocity, |ground| ground.velocity);
        let (is_done, key) = match self.clip {
            Some(length) => (self.follow_clip(context, target) > length, KEYS.len()),
            None => self.follow_keys(context, target),
        };
        let is_behind = turn_between(context.frame(Part::Hips).rotation, target.part(Part::Hips).rotation)
            .length()
            > MAX_LAG;
        if is_behind && self.clip.is_none() {
            self.waited += context.dt;
        } else {
            self.seconds += context.dt;
        }
        let next = match (is_done, context.is_upright()) {
            (true, true) => Some(Next::Stagger),
            (true, false) => Some(Next::Fall),
            _ => (self.waited > PATIENCE).then_some(Next::Fall),
        };

        let (poses, is_on_feet) = (Part::ALL.into_iter().collect(), key >= ON_FEET);
        let settles_to = self.clip.is_none().then_some(self.ground_velocity);
        (
            BalanceCommand {
                assist: Assist::Capped(1.0),
                traction: if is_on_feet { 1.0 } else { TRACTION },
                poses,
                settles_to,
                on_chest: f32::from(settles_to.is_some()),
                ..BalanceCommand::NONE
            },
            next,
        )
    }

    /// Moves the root so that the clip starts where the body lies, and gives the time into the clip.
    fn follow_clip(&mut self, context: &BalanceContext, target: &mut BodyPose) -> f32 {
        if self.seconds < CLIP_DELAY {
            let clip = target.frames();
            let turn = self.heading * heading_of(&clip).inverse();
            let shift = flat(context.centre - turn * context.blueprint.centre_of_mass(&clip));
            let floor = context.blueprint.lowest(&context.frames) - target.root().translation.y;
            target.move_root(Pose::from_parts(shift.with_y(floor), turn));
        }
        self.seconds
    }

    /// Gives whether it has finished, and the key that it is making for.
    fn follow_keys(&mut self, context: &BalanceContext, target: &mut BodyPose) -> (bool, usize) {
        let mut time = self.seconds * (1.8 / context.blueprint.height).sqrt();
        let roll_time = ROLL_TIME * self.roll.abs() / PI;
        let rolling = if self.roll > 0.0 { ROLLING.mirrored() } else { ROLLING };
        let mut pose = PRONE.lerp(&rolling, smoothstep(0.5, 1.2, self.roll.abs()));
        let roll = self.roll * (1.0 - smoothstep(0.2, roll_time + 0.5, time));
        time -= roll_time + 0.2;
        let mut reached = 0;
        for (key, seconds) in KEYS {
            pose = pose.lerp(&key, smoothstep(0.0, seconds, time));
            time -= seconds;
            reached += usize::from(time > 0.0);
        }

        let feet = Side::BOTH.map(|side| context.sole_centre(side, context.frame(side.foot())));
        let tipping = flat(
            context.centre + (context.velocity - self.ground_velocity) / context.topple_rate()
                - feet[0].midpoint(feet[1]),
        );
        if reached >= ON_FEET {
            // Tipping forward, it raises its trunk and draws its toes in under itself.
            let ahead = tipping.dot(self.heading * Vec3::Z) / (0.1 * context.blueprint.height);
            self.rock += (MAX_ROCK * ahead.clamp(-0.5, 1.0) - self.rock) * lag_step(0.15, context.dt);
            [pose.hip, pose.ankle] = [pose.hip, pose.ankle].map(|pair| pair.map(|angle| angle - self.rock));
        }

        // The root comes to where the body is, facing the way that it will stand.
        let clip = target.frames();
        let facing = yaw_of((clip[Part::Hips as usize].rotation * Vec3::X).cross(Vec3::Y));
        let floor = context.blueprint.lowest(&context.frames);
        let turn = self.heading * Quat::from_rotation_y(-facing);
        let shift = flat(context.centre - turn * context.blueprint.centre_of_mass(&clip));
        let climb = Some(floor - context.blueprint.lowest(&clip))
            .filter(|climb| climb.abs() > 0.05 * context.blueprint.height);
        target.move_root(Pose::from_parts(shift.with_y(climb.unwrap_or(0.0)), turn));

        pose.apply(
            context,
            target,
            self.heading * Quat::from_rotation_x(pose.pitch.to_radians()) * Quat::from_rotation_y(roll),
        );
        let posed = target.frames();
        let mut lead = Vec3::Y * (floor - context.blueprint.lowest(&posed));
        if reached >= ON_FEET {
            lead -= tipping.clamp_length_max(0.08 * context.blueprint.height);
        }
        target.move_hips(lead + self.ground_velocity * context.dt);
        (time > 0.0, reached)
    }
}
