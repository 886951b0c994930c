//! Gets up by its own motors: along the host's clip, or as the motion model has it.
//!
//! It rolls onto its front and crawls clear of whatever is over it. Then it pushes up onto its hands and knees, brings its feet
//! in under itself, and stands up from a squat.

mod caught_arms;
mod clearing;
mod posing;

use super::key_pose::{KeyPose, take_posture};
use super::{BalanceContext, Next};
use crate::animation::BodyPose;
use crate::animation::motion::{MotionModel, Posture, time_unit};
use crate::body::ragdoll::{Assist, BalanceCommand};
use crate::core::math::{Pose, Quat, Vec3, flat, move_toward, smoothstep, swing_twist, turn_between, yaw_of};
use crate::{Part, PartSet, Side};
use caught_arms::CaughtArms;
use clearing::Surroundings;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// There is no capture of rolling over or of crawling. Over the left side, that arm lies overhead, and the right limbs swing across.
const ROLLING: KeyPose = KeyPose {
    back: 5.0,
    twist: 50.0,
    nod: 0.0,
    hip: [5.0, 70.0],
    knee: [10.0, 70.0],
    ankle: [20.0; 2],
    legs_apart: [-3.0, -35.0],
    shoulder: [165.0, 95.0],
    arms_apart: [3.0, -15.0],
    elbow: [20.0, 45.0],
};

/// Where that does not lift its back, the right foot and elbow push on the floor.
const PUSHING_OFF: KeyPose = KeyPose {
    twist: 20.0,
    hip: [5.0, -15.0],
    knee: [5.0, 75.0],
    legs_apart: [-5.0, 25.0],
    shoulder: [165.0, -35.0],
    arms_apart: [0.0, 30.0],
    elbow: [20.0, 40.0],
    ..ROLLING
};

/// The right limbs come back as it comes down on its front.
const ROLLED: KeyPose = KeyPose {
    twist: 0.0,
    hip: [5.0, 25.0],
    knee: [10.0, 45.0],
    legs_apart: [0.0, 10.0],
    shoulder: [165.0, 60.0],
    arms_apart: [3.0, 35.0],
    elbow: [20.0, 100.0],
    ..ROLLING
};

/// The left arm reaches ahead while the right knee is drawn up.
const CRAWLING: KeyPose = KeyPose {
    back: -12.0,
    twist: 0.0,
    nod: -25.0,
    hip: [0.0, 15.0],
    knee: [10.0, 45.0],
    ankle: [20.0; 2],
    legs_apart: [3.0, 30.0],
    shoulder: [135.0, 65.0],
    arms_apart: [30.0; 2],
    elbow: [50.0, 115.0],
};

/// It crawls this share of its height in a second, with a stroke of each arm in this many seconds, and for this many at most.
const CRAWLING_SPEED: f32 = 0.2;
const CRAWLING_PERIOD: f32 = 1.2;
const MOST_CRAWLING: f32 = 10.0;

/// Seconds between two looks for room, and for going into the crawl and out of it.
const LOOKING_INTERVAL: f32 = 0.25;
const CRAWLING_FADE: f32 = 0.35;

/// The recorded people were young and quick. Each phase takes this multiple of their time.
const SLOWNESS: [f32; 3] = [1.0, 1.3, 1.3];

/// Seconds from lying to having the hands in place.
const PLACING_TIME: f32 = 0.3;

/// The push-up waits this many seconds at most for an arm that is not in place.
const ARMS_PATIENCE: f32 = 1.6;

/// It stands up once the capture point is within this share of its height of being between its feet.
const BALANCED: f32 = 0.045;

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
    /// The least that is left of that so far.
    roll_left: f32,
    /// The length of the host's clip, if it follows that.
    clip: Option<f32>,
    /// Of the clip, or of the roll.
    seconds: f32,
    /// From 0 to 3, through the motion model's phases.
    progress: f32,
    waited: f32,
    arms: CaughtArms,
    waited_for_arms: f32,
    ground_velocity: Vec3,
    /// The way to where there is room, if there is none here, and the seconds until it looks again.
    way_out: Option<Vec3>,
    next_look: f32,
    /// From 0 to 1, and the seconds for which it has.
    crawling: f32,
    crawled_for: f32,
}

fn heading_of(frames: &[Pose; Part::COUNT]) -> Quat {
    let hips = frames[Part::Hips as usize].rotation;
    // Sitting up, it goes by where the hips face.
    Quat::from_rotation_y(yaw_of(
        flat(hips * Vec3::Y) + flat(hips * Vec3::Z) * (hips * Vec3::Y).y.max(0.0).powi(4),
    ))
}

/// How far the hips are from lying face down, in radians about the body's length.
fn roll_of(context: &BalanceContext, heading: Quat) -> f32 {
    swing_twist(
        (heading * Quat::from_rotation_x(FRAC_PI_2)).inverse() * context.frame(Part::Hips).rotation,
        Vec3::Y,
    )
    .1
}

fn surroundings<'a>(context: &'a BalanceContext, heading: Quat) -> Surroundings<'a> {
    Surroundings { context, heading, spot: context.centre.with_y(context.blueprint.lowest(&context.frames)) }
}

impl GetUp {
    pub fn new(context: &BalanceContext, may_use_clip: bool) -> Self {
        let heading = heading_of(&context.frames);
        let roll = roll_of(context, heading);
        // A clip cannot crawl.
        let has_room = || surroundings(context, heading).way_out(false).is_none();
        let clip = context.settings.get_up_clips[usize::from(roll.abs() > FRAC_PI_2)]
            .filter(|_| may_use_clip && has_room());
        Self {
            heading,
            roll,
            roll_left: roll.abs(),
            clip,
            seconds: 0.0,
            progress: 0.0,
            waited: 0.0,
            arms: CaughtArms::default(),
            waited_for_arms: 0.0,
            ground_velocity: Vec3::ZERO,
            way_out: None,
            next_look: 0.0,
            crawling: 0.0,
            crawled_for: 0.0,
        }
    }

    pub fn shift(&mut self, by: Pose) {
        self.heading = (by.rotation * self.heading).normalize();
        self.way_out = self.way_out.map(|way| by.rotation * way);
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
        let is_done = match self.clip {
            Some(length) => self.follow_clip(context, target) > length,
            None => self.follow_model(context, target),
        };
        let next = match (is_done, context.is_upright()) {
            (true, true) => Some(Next::Stagger),
            (true, false) => Some(Next::Fall),
            _ => (self.waited > PATIENCE).then_some(Next::Fall),
        };
        let crawl = self.way_out.unwrap_or_default().normalize_or_zero()
            * self.crawling
            * CRAWLING_SPEED
            * context.blueprint.height;
        let settles_to = self.clip.is_none().then_some(self.ground_velocity + crawl);
        let is_on_feet = self.clip.is_some() || self.progress > 2.0;
        let support = BalanceCommand {
            assist: Assist::Capped(1.0),
            traction: if is_on_feet { 1.0 } else { TRACTION },
            poses: PartSet::ALL,
            settles_to,
            on_chest: f32::from(settles_to.is_some()),
            ..BalanceCommand::NONE
        };
        (support, next)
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
        self.seconds += context.dt;
        self.seconds
    }

    /// Gives whether it has finished.
    fn follow_model(&mut self, context: &BalanceContext, target: &mut BodyPose) -> bool {
        let (rising, time) =
            (&MotionModel::fitted().rising, self.seconds * (1.8 / context.blueprint.height).sqrt());
        let roll_time = ROLL_TIME * self.roll.abs() / PI;
        let phase = (self.progress as usize).min(2);
        let (keys, done) =
            ([&rising.push_up, &rising.tuck, &rising.stand_up][phase], self.progress - phase as f32);
        let mut posture =
            keys.posture(if phase == 2 { smoothstep(-0.5, 1.1, done) * 1.3 - 0.3 } else { done });
        if phase < 2 {
            posture = posing::onto_knees(posture, self.progress).lerp(&posture, self.progress.max(1.0) - 1.0);
        } else {
            posture = rising.tuck.posture(1.0).lerp(&posture, smoothstep(0.0, 0.4, done));
        }
        self.roll_left = self.roll_left.min(roll_of(context, self.heading).abs());
        let rolling = (ROLLED.posture().lerp(&ROLLING.posture(), smoothstep(1.5, 2.5, self.roll_left))).lerp(
            &PUSHING_OFF.posture(),
            smoothstep(2.3, 2.7, self.roll_left) * smoothstep(0.0, 0.15, self.waited),
        );
        let rolling = if self.roll > 0.0 { rolling.mirrored() } else { rolling };
        let is_rolling = smoothstep(0.5, 1.2, self.roll.abs())
            * (1.0 - smoothstep(0.0, PLACING_TIME, time - roll_time - 0.2));
        let posture = self.crawl(posing::with_straighter_back(posture)).lerp(&rolling, is_rolling);
        let roll = self.roll * (1.0 - smoothstep(0.2, roll_time + 0.5, time));

        let floor = context.blueprint.lowest(&context.frames);
        self.bring_root(context, target, floor);
        take_posture(
            context,
            target,
            &posture,
            self.heading * posture.rotation(Part::Hips) * Quat::from_rotation_y(roll),
        );
        target.move_hips(Vec3::Y * (floor - context.blueprint.lowest(&target.frames())));
        let feet = Side::BOTH.map(|side| context.sole_centre(side, context.frame(side.foot())));
        let tipping = flat(
            context.centre + (context.velocity - self.ground_velocity) / context.topple_rate()
                - feet[0].midpoint(feet[1]),
        );
        let yaw = yaw_of(self.heading * Vec3::Z);
        match phase {
            0 => {}
            1 => posing::tuck_feet(context, target, yaw, floor, done),
            _ => posing::stand_on_feet(context, target, yaw, floor, tipping),
        }
        posing::plant_hands(
            context,
            target,
            self.heading,
            floor,
            (1.0 - is_rolling) * (1.0 - self.crawling) * (1.0 - smoothstep(1.7, 2.2, self.progress)),
        );
        if phase == 0 && is_rolling < 0.5 && self.crawling == 0.0 {
            self.arms.free(context, target);
        }
        target.move_hips(self.ground_velocity * context.dt);

        let is_behind = turn_between(context.frame(Part::Hips).rotation, target.part(Part::Hips).rotation)
            .length()
            > MAX_LAG;
        let step = context.dt / (keys.time * time_unit(context.leg_unit()) * SLOWNESS[phase]);
        let is_unbalanced = phase == 1
            && self.progress + step >= 2.0
            && tipping.length() > BALANCED * context.blueprint.height;
        if (is_behind && phase != 1) || is_unbalanced {
            self.waited += context.dt;
        } else if time < roll_time + 0.2 + PLACING_TIME {
            self.seconds += context.dt;
        } else if phase == 0
            && self.arms.is_any_astray()
            && self.crawling == 0.0
            && self.waited_for_arms < ARMS_PATIENCE
        {
            self.waited_for_arms += context.dt;
            self.progress = move_toward(self.progress, 0.0, context.dt);
        } else if !self.moves_clear(context) {
            self.progress += step;
        }
        self.progress >= 3.0
    }

    /// Looks for room now and then, and gives whether it is on its way there.
    fn moves_clear(&mut self, context: &BalanceContext) -> bool {
        self.next_look -= context.dt;
        if self.next_look < 0.0 {
            let surroundings = surroundings(context, self.heading);
            let may_move = self.progress < 1.5 && self.crawled_for < MOST_CRAWLING;
            self.way_out = may_move.then(|| surroundings.way_out(self.way_out.is_some())).flatten();
            self.next_look = LOOKING_INTERVAL;
        }
        if self.way_out.is_some() {
            self.crawled_for += context.dt;
            self.progress = move_toward(self.progress, 0.0, context.dt);
        }
        self.crawling =
            move_toward(self.crawling, f32::from(self.way_out.is_some()), context.dt / CRAWLING_FADE);
        self.crawling > 0.0
    }

    fn crawl(&self, posture: Posture) -> Posture {
        if self.crawling == 0.0 {
            return posture;
        }
        let stroke = 0.5 + 0.5 * (TAU * self.crawled_for / CRAWLING_PERIOD).sin();
        let crawling = CRAWLING.posture().lerp(&CRAWLING.posture().mirrored(), stroke);
        posture.lerp(&crawling, self.crawling * (1.0 - self.progress).max(0.0))
    }

    /// The root comes to where the body is, facing the way that it will stand.
    fn bring_root(&self, context: &BalanceContext, target: &mut BodyPose, floor: f32) {
        let clip = target.frames();
        let facing = yaw_of((clip[Part::Hips as usize].rotation * Vec3::X).cross(Vec3::Y));
        let turn = self.heading * Quat::from_rotation_y(-facing);
        let shift = flat(context.centre - turn * context.blueprint.centre_of_mass(&clip));
        let climb = Some(floor - context.blueprint.lowest(&clip))
            .filter(|climb| climb.abs() > 0.05 * context.blueprint.height);
        target.move_root(Pose::from_parts(shift.with_y(climb.unwrap_or(0.0)), turn));
    }
}
