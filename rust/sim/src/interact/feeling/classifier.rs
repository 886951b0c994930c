//! Names what one hand does to a character.
//!
//! ```text
//! it lands fast                      slap
//! it stays:    closed, or opposed    squeeze
//!              hard                  push
//!              sliding               stroke
//!              still                 rest
//! it is brief: fingers first         poke
//!              palm first, or again  pat
//! ```

use crate::body::Grasp;
use crate::content::TouchGesture;
use crate::core::math::{Vec3, lag_step};

/// A hand that lands faster than the first, in m/s, slaps. One with its fingers first, or that pushes on, has to beat the second.
const SLAP_SPEED: f32 = 1.7;
const SURE_SLAP_SPEED: f32 = 2.8;

/// A slap is told from a quick push this many seconds after it lands.
const SLAP_TIME: f32 = 0.2;

/// A push has this many newtons for this many seconds. A brief one goes on by this many metres after it lands.
const PUSH_FORCE: f32 = 35.0;
const PUSH_TIME: f32 = 0.25;
const PUSH_DEPTH: f32 = 0.09;

/// A stroke slides this many metres, and a brief one the second.
const STROKE_LENGTH: f32 = 0.045;
const BRIEF_STROKE_LENGTH: f32 = 0.03;

/// A hand rests once it has stayed within this many metres for the first seconds, or the second after another gesture.
const STILL_RADIUS: f32 = 0.012;
const REST_TIME: f32 = 0.55;
const LATER_REST_TIME: f32 = 1.0;

/// The fingers squeeze once they have closed by this share of a fist, or two hands once they have been opposed for these seconds.
const SQUEEZE_CURL: f32 = 0.3;
const OPPOSED_TIME: f32 = 0.15;

/// The fingers or the palm lead once they point into the skin to within these cosines.
const FINGERS_FIRST: f32 = 0.7;
const PALM_FIRST: f32 = 0.6;

/// Fingertips that stay have poked after this many seconds.
const POKE_TIME: f32 = 0.35;

/// A tap with the edge of the hand is a pat if another follows within this many seconds, and else a poke.
const REPEAT_TIME: f32 = 0.5;

/// A hand has left once it has been off for the first seconds and has moved this many metres, or for the second seconds. Until
/// then the body has only bounced off it.
const LEAVING_TIMES: [f32; 2] = [0.06, 0.5];
const LEAVING_DISTANCE: f32 = 0.025;

/// A hand that came at the skin slower than this, in m/s, has not tapped it: the body has brushed against the hand.
const TAP_SPEED: f32 = 0.15;

/// Smooth the force and the path, in seconds.
const FORCE_LAG: f32 = 0.06;
const PATH_LAG: f32 = 0.04;

/// A hand on the body. Directions are in the space of the character's root.
#[derive(Clone, Copy)]
pub(super) struct Pressing {
    pub force: f32,
    /// Into the body.
    pub normal: Vec3,
    pub is_on_head: bool,
    /// It has gone round the body, and presses that toward its owner, as in a hug.
    pub is_wrapped: bool,
    /// Cosines to that normal.
    pub fingers_lead: f32,
    pub palm_faces: f32,
    pub grasp: Grasp,
    pub is_holding: bool,
}

pub(super) struct HandSample {
    /// Of the real hand, which may be well inside the body.
    pub position: Vec3,
    pub velocity: Vec3,
    pub pressing: Option<Pressing>,
    /// Seconds since it last touched.
    pub off_for: f32,
    /// Its owner's other hand presses against it.
    pub is_opposed: bool,
}

/// One stay of a hand on the body.
struct Stay {
    landing: Pressing,
    landing_speed: f32,
    /// The part of that speed which is into the skin.
    closing_speed: f32,
    landed_at: Vec3,
    /// The smoothed position, where the hand was last still, and for how many seconds.
    position: Vec3,
    still_at: Vec3,
    still_for: f32,
    /// Its slide along the skin since it was last still, and the deepest that it has gone on, in metres.
    slide: Vec3,
    depth: f32,
    least_curl: f32,
    force: f32,
    peak_force: f32,
    /// In newton-seconds.
    impulse: f32,
    /// In seconds.
    age: f32,
    hard_for: f32,
    opposed_for: f32,
    named: Option<TouchGesture>,
}

#[derive(Default)]
pub(super) struct GestureClassifier {
    stay: Option<Stay>,
    /// Seconds since the last tap, and its force while it has yet to be named.
    last_tap: Option<(f32, Option<f32>)>,
}

impl GestureClassifier {
    /// It has nothing more to say this many seconds after the hand has left.
    pub const MEMORY: f32 = 2.0 * REPEAT_TIME;

    /// Seconds since the hand landed.
    pub fn age(&self) -> f32 {
        self.stay.as_ref().map_or(0.0, |stay| stay.age)
    }

    /// Gives a gesture as it is told, with its force in newtons: the peak of a brief one, and of any other its present or its mean, if that is more.
    pub fn advance(&mut self, sample: &HandSample, dt: f32) -> Option<(TouchGesture, f32)> {
        if let Some(pressing) = sample.pressing {
            let stay = self.stay.get_or_insert_with(|| Stay::new(sample, pressing));
            stay.follow(sample, pressing, dt);
            let gesture = stay.lasting_gesture(pressing).filter(|gesture| stay.named != Some(*gesture))?;
            (stay.named, self.last_tap) = (Some(gesture), None);
            let is_brief = matches!(gesture, TouchGesture::Slap | TouchGesture::Poke);
            return Some((
                gesture,
                if is_brief { stay.peak_force } else { stay.force.max(stay.impulse / stay.age) },
            ));
        }
        if let Some(stay) = self.stay.take_if(|stay| stay.is_over(sample)) {
            return self.brief_gesture(&stay).map(|gesture| (gesture, stay.peak_force));
        }
        self.last_tap.iter_mut().filter(|_| self.stay.is_none()).for_each(|tap| tap.0 += dt);
        self.last_tap.take_if(|tap| tap.0 > REPEAT_TIME)?.1.map(|force| (TouchGesture::Poke, force))
    }

    /// For a hand that has left before anything was named.
    fn brief_gesture(&mut self, stay: &Stay) -> Option<TouchGesture> {
        /// A graze with less than this many newtons is not felt.
        const LEAST_FORCE: f32 = 0.5;
        if stay.named.is_some() || stay.peak_force < LEAST_FORCE {
            return None;
        }
        let gesture = match () {
            () if stay.is_slap(false) => Some(TouchGesture::Slap),
            () if stay.slide.length() > BRIEF_STROKE_LENGTH.max(2.0 * stay.depth) => {
                Some(TouchGesture::Stroke)
            }
            () if stay.closing_speed < TAP_SPEED && stay.depth < STILL_RADIUS => return None,
            () if stay.has_fingers_first() => Some(TouchGesture::Poke),
            () if stay.depth > PUSH_DEPTH => Some(TouchGesture::Push),
            () if stay.landing.palm_faces > PALM_FIRST || self.last_tap.is_some() => Some(TouchGesture::Pat),
            () => None,
        };
        self.last_tap = Some((0.0, gesture.is_none().then_some(stay.peak_force)));
        gesture
    }
}

impl Stay {
    fn new(sample: &HandSample, landing: Pressing) -> Self {
        Self {
            landing,
            landing_speed: sample.velocity.length(),
            closing_speed: sample.velocity.dot(landing.normal),
            landed_at: sample.position,
            position: sample.position,
            still_at: sample.position,
            still_for: 0.0,
            slide: Vec3::ZERO,
            depth: 0.0,
            least_curl: landing.grasp.curl,
            force: 0.0,
            peak_force: 0.0,
            impulse: 0.0,
            age: 0.0,
            hard_for: 0.0,
            opposed_for: 0.0,
            named: None,
        }
    }

    fn follow(&mut self, sample: &HandSample, pressing: Pressing, dt: f32) {
        /// A slide is forgotten once the hand has been still for this many seconds.
        const SLIDE_MEMORY: f32 = 0.4;
        let step = (sample.position - self.position) * lag_step(PATH_LAG, dt);
        self.position += step;
        self.slide += step.reject_from_normalized(pressing.normal);
        self.depth = self.depth.max((sample.position - self.landed_at).dot(self.landing.normal));
        if self.position.distance(self.still_at) > STILL_RADIUS {
            (self.still_at, self.still_for) = (self.position, 0.0);
        }
        self.force += (pressing.force - self.force) * lag_step(FORCE_LAG, dt);
        self.peak_force = self.peak_force.max(pressing.force);
        self.impulse += pressing.force * dt;
        self.least_curl = self.least_curl.min(pressing.grasp.curl);
        (self.age, self.still_for) = (self.age + dt, self.still_for + dt);
        self.hard_for = if self.force > PUSH_FORCE { self.hard_for + dt } else { 0.0 };
        self.opposed_for = if sample.is_opposed { self.opposed_for + dt } else { 0.0 };
        if self.still_for > SLIDE_MEMORY || self.hard_for > 0.0 {
            self.slide = Vec3::ZERO;
        }
    }

    fn is_over(&self, sample: &HandSample) -> bool {
        sample.off_for
            > LEAVING_TIMES[usize::from(sample.position.distance(self.position) < LEAVING_DISTANCE)]
    }

    fn has_fingers_first(&self) -> bool {
        self.landing.fingers_lead > FINGERS_FIRST
            || (self.landing.grasp.is_pointing && self.landing.palm_faces < PALM_FIRST)
    }

    /// `pushes_on` says that the hand still presses hard.
    fn is_slap(&self, pushes_on: bool) -> bool {
        let may_be_other = self.has_fingers_first() || (pushes_on && !self.landing.is_on_head);
        !self.landing.is_wrapped
            && self.landing_speed > if may_be_other { SURE_SLAP_SPEED } else { SLAP_SPEED }
    }

    /// What the hand does while it is on the body.
    fn lasting_gesture(&mut self, pressing: Pressing) -> Option<TouchGesture> {
        use TouchGesture::*;
        let is_sure = self.is_slap(true);
        if self.named.is_none() && (is_sure || self.age > SLAP_TIME) && self.is_slap(self.hard_for > 0.0) {
            // The blow's force shows only over its first ticks.
            return (self.age > FORCE_LAG).then_some(Slap);
        }
        let is_closed = pressing.is_holding || pressing.grasp.curl - self.least_curl > SQUEEZE_CURL;
        let rest_time = if self.named.is_some() { LATER_REST_TIME } else { REST_TIME };
        // A hand that has pushed or struck slides as the body gives way, and as it comes back.
        let is_recoiling = matches!(self.named, Some(Push | Slap | Poke | Squeeze));
        let slides = self.slide.length() > STROKE_LENGTH && self.age > SLAP_TIME;
        let gesture = match () {
            () if is_closed || self.opposed_for > OPPOSED_TIME => {
                (self.still_for, self.hard_for) = (0.0, 0.0);
                Squeeze
            }
            () if self.named == Some(Slap) && self.age < LATER_REST_TIME => return None,
            () if slides && !is_recoiling && (self.named.is_some() || self.slide.length() > self.depth) => {
                Stroke
            }
            () if self.has_fingers_first() && self.named != Some(Stroke) => {
                return (self.still_for > POKE_TIME || self.hard_for > PUSH_TIME).then_some(Poke);
            }
            () if self.hard_for > PUSH_TIME && self.opposed_for == 0.0 => Push,
            () if self.still_for > rest_time && self.hard_for == 0.0 => Rest,
            () => return None,
        };
        self.slide = Vec3::ZERO;
        Some(gesture)
    }
}
