//! Chooses what a character looks at, and moves its eyes over that and away from it.

use super::FaceSettings;
use crate::core::math::{Quat, Vec3, between, flat};
use fastrand::Rng;
use glam::Vec2;
use std::ops::Range;

/// In seconds: how long it looks at a face, and away from it. A listener looks for about three quarters of the time (Argyle and Cook, 1976).
const EYE_CONTACT: Range<f32> = 2.2..4.5;
const LOOKING_AWAY: Range<f32> = 0.9..1.7;

/// It looks away by these many radians aside, and up.
const AVERSION_ASIDE: Range<f32> = 0.17..0.33;
const AVERSION_UP: Range<f32> = -0.2..0.06;

/// The head goes along with this share of a look away.
const HEAD_AVERSION: f32 = 0.4;

/// The eyes rest for these many seconds between two small saccades.
const FIXATION: Range<f32> = 0.35..1.1;

/// On a face they go between the eyes and the mouth, which are these metres aside and up from its middle, but no more radians than this.
const FEATURES: [Vec2; 3] = [Vec2::new(0.032, 0.0), Vec2::new(-0.032, 0.0), Vec2::new(0.0, -0.05)];
const MAX_FEATURE_ANGLE: f32 = 0.05;

/// With nothing to look at, they wander this many radians aside and up or down, and rest this many times as long.
const WANDERING: Vec2 = Vec2::new(0.2, 0.07);
const IDLE_FIXATION: f32 = 2.5;

/// It sees a player within this many radians of where its body faces, and keeps one in sight this much longer and farther.
const FIELD_OF_VIEW: f32 = 1.7;
const KEPT_IN_SIGHT: f32 = 1.1;

/// It looks where it is going above this speed in m/s: this many metres ahead, and this many down.
const WALKING_SPEED: f32 = 0.35;
const PATH_AHEAD: f32 = 3.0;
const PATH_DOWN: f32 = 0.5;

/// What there is to look at in one tick, in the world.
pub(crate) struct Surroundings {
    /// Its own eyes, its head's rotation, and the level direction that its body faces.
    pub eyes: Vec3,
    pub head: Quat,
    pub facing: Vec3,
    /// Against its floor.
    pub velocity: Vec3,
    /// What a touch, a hug or a reaction has turned its head to.
    pub task: Option<Vec3>,
    /// A hand that has just landed on it.
    pub hand: Option<Vec3>,
    /// The nearest player's eyes.
    pub player: Option<Vec3>,
    /// It lies or gets up, and has no use of its neck for looking.
    pub is_down: bool,
}

/// The points that the eyes and the head turn to.
pub(super) struct Focus {
    pub eyes: Vec3,
    pub head: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct Attention {
    sees_player: bool,
    /// Seconds until it looks away from a face or back, and until the next small saccade.
    contact_left: f32,
    fixation_left: f32,
    /// Radians to the left and up, while it looks away.
    aversion: Option<Vec2>,
    feature: usize,
    /// From -1 to 1, aside and up.
    wandering: Vec2,
}

/// A point as far from the `eyes` as `point` is, turned by these radians to the left and up.
fn turned(eyes: Vec3, point: Vec3, angles: Vec2) -> Vec3 {
    let way = point - eyes;
    let right = way.cross(Vec3::Y).normalize_or_zero();
    eyes + Quat::from_scaled_axis(Vec3::Y * angles.x + right * angles.y) * way
}

impl Attention {
    pub fn advance(
        &mut self,
        around: &Surroundings,
        settings: &FaceSettings,
        random: &mut Rng,
        dt: f32,
    ) -> Focus {
        /// A task's point within this many metres of the player's eyes is their face.
        const SAME_POINT: f32 = 0.1;
        let Surroundings { eyes, task, hand, .. } = *around;
        let margin = if self.sees_player { KEPT_IN_SIGHT } else { 1.0 };
        let player = around.player.filter(|player| {
            player.distance(eyes) < margin * settings.attention_range
                && flat(player - eyes).normalize_or(around.facing).angle_between(around.facing)
                    < margin * FIELD_OF_VIEW
        });
        if !std::mem::replace(&mut self.sees_player, player.is_some()) {
            (self.aversion, self.contact_left) = (None, EYE_CONTACT.end);
        }
        let path = (flat(around.velocity).length() > WALKING_SPEED
            && around.velocity.dot(around.facing) > 0.0)
            .then(|| eyes + flat(around.velocity).normalize() * PATH_AHEAD - Vec3::Y * PATH_DOWN);
        let is_player = |point: &Vec3| player.is_some_and(|player| player.distance(*point) < SAME_POINT);
        let thing = settings.look_target.or(hand).or(task.filter(|task| !is_player(task)));
        let thing = thing.or(path.filter(|_| task.is_none()));
        self.move_eyes(thing.or(player).is_none(), random, dt);
        let focus = match (thing, player) {
            (Some(point), _) => Focus { eyes: point, head: Some(point) },
            (None, Some(player)) => self.regard(eyes, player, random, dt),
            (None, None) => Focus {
                eyes: turned(eyes, eyes + around.head * Vec3::Z * PATH_AHEAD, self.wandering * WANDERING),
                head: None,
            },
        };
        // The head already faces the way that it walks, and does not crane after a hand on itself.
        let is_for_eyes = settings.look_target.is_none() && thing.is_some();
        Focus { head: focus.head.filter(|_| !around.is_down && !is_for_eyes), ..focus }
    }

    fn move_eyes(&mut self, is_idle: bool, random: &mut Rng, dt: f32) {
        self.fixation_left -= if is_idle { dt / IDLE_FIXATION } else { dt };
        if self.fixation_left <= 0.0 {
            self.fixation_left = between(random, FIXATION);
            self.feature = (self.feature + random.usize(1..FEATURES.len())) % FEATURES.len();
            self.wandering = Vec2::new(between(random, -1.0..1.0), between(random, -1.0..1.0));
        }
    }

    /// Looks at a face, and now and then away.
    fn regard(&mut self, eyes: Vec3, face: Vec3, random: &mut Rng, dt: f32) -> Focus {
        self.contact_left -= dt;
        if self.contact_left <= 0.0 {
            let aside = between(random, AVERSION_ASIDE) * if random.bool() { 1.0 } else { -1.0 };
            self.aversion = self.aversion.is_none().then_some(Vec2::new(aside, between(random, AVERSION_UP)));
            self.contact_left =
                between(random, if self.aversion.is_some() { LOOKING_AWAY } else { EYE_CONTACT });
        }
        let feature =
            (FEATURES[self.feature] / face.distance(eyes).max(1e-3)).clamp_length_max(MAX_FEATURE_ANGLE);
        let aversion = self.aversion.unwrap_or_default();
        Focus {
            eyes: turned(eyes, face, aversion + feature),
            head: Some(turned(eyes, face, aversion * HEAD_AVERSION)),
        }
    }
}
