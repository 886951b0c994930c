//! A character's face: what it looks at, when it blinks, and what it feels.
//!
//! ```text
//! what it does, who is near --> attention --> the eyes, at once --> eye bones or look shapes
//!                                     `-----> the gaze layer, which turns the head after them
//! ```
//!
//! It goes on at low LOD. Only a turn of the head needs the body awake.

mod attention;
mod blinking;
mod expression;
mod shapes;

use crate::body::ragdoll::{ControlTarget, GazeRequest, Priority};
pub use crate::content::Expression;
use crate::control::{FULL_HEAD_TURN, Layer, LayerContext};
use crate::core::math::{Pose, Quat, Vec3, lag_step};
use attention::Attention;
pub(crate) use attention::Surroundings;
use blinking::Blinker;
use expression::Expressions;
pub(crate) use expression::Mood;
use fastrand::Rng;
use glam::Vec2;
pub use shapes::{FaceChannel, find_shapes};

/// An eye turns at most this many radians aside, and up or down.
const EYE_RANGE: Vec2 = Vec2::new(0.7, 0.5);

/// A look shape at its full weight turns the eye by these many radians.
const LOOK_SHAPE_RANGE: Vec2 = Vec2::new(0.55, 0.42);

/// The eyes get most of the way through a saccade in this many seconds.
const SACCADE_LAG: f32 = 0.022;

/// The eyes converge on nothing nearer than this, in metres.
const NEAREST_FOCUS: f32 = 0.35;

/// The share of a look that the head makes while the eyes make the rest.
const HEAD_WEIGHT: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceSettings {
    /// In the world. It takes the place of whatever the character would look at.
    pub look_target: Option<Vec3>,
    /// It looks at a player within this many metres.
    pub attention_range: f32,
    pub turns_head: bool,
    pub blinks: bool,
    /// Without eyes that turn, the head makes all of each look.
    pub has_eyes: bool,
}

impl Default for FaceSettings {
    fn default() -> Self {
        Self { look_target: None, attention_range: 3.0, turns_head: true, blinks: true, has_eyes: false }
    }
}

/// What a face shows at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FacePose {
    /// From between the eyes to what they look at, in metres, in the head's anatomical space.
    pub look: Vec3,
    /// From 0, open, to 1, closed.
    pub lids: f32,
    /// Each from 0 to 1.
    pub expressions: [f32; Expression::ALL.len()],
}

impl FacePose {
    /// The pose that has these [`weights`](Self::weights).
    pub fn with_weights(weights: [f32; FaceChannel::ALL.len()]) -> Self {
        let [lids, left, right, up, down, expressions @ ..] = weights;
        let angles = Vec2::new(left - right, up - down) * LOOK_SHAPE_RANGE;
        let way = Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y) * Vec3::Z;
        /// So far off, in metres, that the eyes are parallel.
        const FAR: f32 = 100.0;
        Self { look: way * FAR, lids, expressions }
    }

    /// The radians to the left and up by which an eye turns that is `offset` metres to the left of the face's middle.
    fn eye_angles(&self, offset: f32) -> Vec2 {
        let way = if self.look == Vec3::ZERO { Vec3::Z } else { self.look - Vec3::X * offset };
        Vec2::new(way.x.atan2(way.z), way.y.atan2(way.with_y(0.0).length())).clamp(-EYE_RANGE, EYE_RANGE)
    }

    /// Likewise as a rotation in the head's space.
    pub fn eye_turn(&self, offset: f32) -> Quat {
        let angles = self.eye_angles(offset);
        Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y)
    }

    /// The weight of each of [`FaceChannel::ALL`].
    pub fn weights(&self) -> [f32; FaceChannel::ALL.len()] {
        let look = self.eye_angles(0.0) / LOOK_SHAPE_RANGE;
        FaceChannel::ALL.map(|channel| {
            match channel {
                FaceChannel::Blink => self.lids,
                FaceChannel::LookLeft => look.x,
                FaceChannel::LookRight => -look.x,
                FaceChannel::LookUp => look.y,
                FaceChannel::LookDown => -look.y,
                FaceChannel::Expression(expression) => self.expressions[expression as usize],
            }
            .clamp(0.0, 1.0)
        })
    }
}

pub struct Face {
    pub settings: FaceSettings,
    pub pose: FacePose,
    random: Rng,
    attention: Attention,
    blinker: Blinker,
    expressions: Expressions,
    /// What the head is to turn to, in the space of the character's root.
    head_target: Option<Vec3>,
    /// Where the eyes point, with the axes of that root, so that they hold their target as the head turns.
    direction: Option<Vec3>,
}

impl Face {
    pub(crate) fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (settings, pose, attention, expressions) = Default::default();
        Self {
            settings,
            pose,
            attention,
            blinker: Blinker::new(&mut random),
            expressions,
            head_target: None,
            direction: None,
            random,
        }
    }

    /// Shows an expression at a `strength` from 0 to 1, which then fades.
    pub fn express(&mut self, expression: Expression, strength: f32) {
        self.expressions.excite(expression, strength);
    }

    pub(crate) fn advance(&mut self, root: Pose, surroundings: &Surroundings, mood: Mood, dt: f32) {
        /// A saccade of more than this many radians may bring on a blink.
        const LARGE_SACCADE: f32 = 0.2;
        let focus = self.attention.advance(surroundings, &self.settings, &mut self.random, dt);
        let (direction, distance) =
            (root.rotation.inverse() * (focus.eyes - surroundings.eyes)).normalize_and_length();
        let last = self.direction.unwrap_or(direction);
        let eased =
            *self.direction.insert(last.lerp(direction, lag_step(SACCADE_LAG, dt)).normalize_or(direction));
        let is_saccade = last.angle_between(direction) > LARGE_SACCADE;
        let head = if self.settings.has_eyes { focus.head } else { focus.head.map(|_| focus.eyes) };
        self.head_target =
            head.filter(|_| self.settings.turns_head).map(|point| root.inverse_transform_point(point));
        let expressions = self.expressions.advance(mood, dt);
        let blink = self.blinker.advance(is_saccade, &mut self.random, dt) * f32::from(self.settings.blinks);
        let lids = 1.0 - (1.0 - self.expressions.lids) * (1.0 - blink);
        let look = surroundings.head.inverse() * root.rotation * eased * distance.max(NEAREST_FOCUS);
        self.pose = FacePose { look, lids, expressions };
    }
}

impl Layer for Face {
    fn is_idle(&self) -> bool {
        self.head_target.is_none()
    }

    fn apply(&mut self, _: &LayerContext, control: &mut ControlTarget) {
        let weight = if self.settings.has_eyes { HEAD_WEIGHT } else { FULL_HEAD_TURN };
        let request = self.head_target.map(|point| GazeRequest { point: control.root() * point, weight });
        control.gaze.set(Priority::Ambient, request);
    }
}
