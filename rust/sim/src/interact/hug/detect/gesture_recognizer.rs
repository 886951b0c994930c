//! Names what the partner's hands do within a hug.
//!
//! Each hand's path is cut into *strokes* where it turns back. Strokes along the skin are a rub, and quick ones off it
//! and back are a pat. A squeeze is both hands going in and staying there, with force.
//!
//! A path holds only the hand's own motion: not the held body's, and not a sway of the whole partner.

use super::hold_score::{HoldScore, IDLE_ARM};
use crate::body::BodySnapshot;
use crate::core::math::{Vec3, flat, lag_step};
use crate::interact::hug::Gesture;

/// Smooths a hand's path, in seconds.
const PATH_LAG: f32 = 0.03;

/// A sway is told over this many seconds, and from this speed in m/s, or a tracker's noise would add up to strokes.
const TREND_LAG: f32 = 0.12;
const LEAST_SWAY: f32 = 0.08;

/// A stroke is at least this long, and has ended once the hand is this far back, in metres.
const MIN_STROKE: f32 = 0.02;
const TURN_BACK: f32 = 0.008;

/// A pat's strokes are quicker than this, and a hand that has got no farther for this long is at rest, in seconds.
const PAT_STROKE: f32 = 0.42;
const REST_TIME: f32 = 0.6;

/// A stroke with more than this share of its length off the skin is no rub.
const OFF_SKIN: f32 = 0.65;
/// A pat goes on down to this share, since the held body moves under the hand.
const STILL_OFF_SKIN: f32 = 0.25;

/// In a squeeze the hands go this many metres deeper than usual, and press with this many newtons, for this many seconds.
/// Hands that find no purchase have to go half as deep again.
const SQUEEZE_DEPTH: f32 = 0.02;
const SQUEEZE_FORCE: f32 = 10.0;
const SQUEEZE_TIME: f32 = 0.35;

/// A squeeze goes on down to this share of that depth.
const KEPT_DEPTH: f32 = 0.6;

/// A hug that is this hard, in newtons, is a squeeze from the start.
const HARD_HUG: f32 = 190.0;

/// The usual depth follows with these time constants, in seconds: outward, inward, and during a squeeze.
const USUAL_LAG_OUTWARD: f32 = 0.6;
const USUAL_LAG_INWARD: f32 = 2.5;
const USUAL_LAG_SQUEEZING: f32 = 8.0;

/// The arms have closed once the hands have gone no deeper for this many seconds.
const SETTLING_TIME: f32 = 0.15;

/// Seconds with no gesture after which it is a plain hold.
const HOLD_TIME: f32 = 0.9;

#[derive(Clone, Copy, PartialEq)]
enum Stroke {
    Along,
    Off,
    On,
    Slow,
}

/// One hand's path, in the space of the partner's root.
#[derive(Clone, Copy)]
struct Path {
    at: Vec3,
    normal: Vec3,
    /// Where this stroke began, and the farthest that it has got.
    from: Vec3,
    farthest: Vec3,
    /// Seconds since it set out, and since it got farther.
    moving_for: f32,
    still_for: f32,
    last: Option<Stroke>,
}

impl Path {
    fn new(at: Vec3, normal: Vec3) -> Self {
        Self { at, normal, from: at, farthest: at, moving_for: 0.0, still_for: 0.0, last: None }
    }

    fn length(&self) -> f32 {
        self.farthest.distance(self.from)
    }

    fn kind(&self, is_patting: bool) -> Stroke {
        match (self.farthest - self.from).normalize_or_zero().dot(self.normal) {
            off if off.abs() < if is_patting { STILL_OFF_SKIN } else { OFF_SKIN } => Stroke::Along,
            _ if self.moving_for - self.still_for > PAT_STROKE => Stroke::Slow,
            off if off > 0.0 => Stroke::Off,
            _ => Stroke::On,
        }
    }

    fn follow(&mut self, point: Vec3, is_patting: bool, dt: f32) -> Option<Gesture> {
        /// A second stroke along the surface makes a rub once it is this many metres long.
        const MIN_RUB_STROKE: f32 = 1.3 * MIN_STROKE;
        self.at = self.at.lerp(point, lag_step(PATH_LAG, dt));
        (self.moving_for, self.still_for) =
            (if self.length() > TURN_BACK { self.moving_for + dt } else { 0.0 }, self.still_for + dt);
        let (reached, is_long) = (self.at.distance(self.from), self.length() > MIN_STROKE);
        if reached > self.length() + 1e-3 {
            (self.farthest, self.still_for) = (self.at, 0.0);
            let is_rub = self.length() > MIN_RUB_STROKE
                && self.last == Some(Stroke::Along)
                && self.kind(is_patting) == Stroke::Along;
            return is_rub.then_some(Gesture::Rub);
        }
        if is_long && reached < self.length() - TURN_BACK {
            let (before, kind) = (self.last, self.kind(is_patting));
            *self = Self { at: self.at, last: Some(kind), ..Self::new(self.farthest, self.normal) };
            return matches!(
                (before, kind),
                (Some(Stroke::Off), Stroke::On) | (Some(Stroke::On), Stroke::Off)
            )
            .then_some(Gesture::Pat);
        }
        if self.still_for > REST_TIME {
            *self = Self::new(self.at, self.normal);
        }
        None
    }
}

#[derive(Default)]
pub(crate) struct GestureRecognizer {
    pub current: Option<Gesture>,
    paths: [Option<Path>; 2],
    /// The last goals of the palms and the place of the eyes, and the sum of each palm's own moves.
    last: Option<[Vec3; 3]>,
    moved: [Vec3; 2],
    /// The smoothed velocities of those goals.
    trends: [Vec3; 3],
    /// How far the hands have gone in, and how far they usually are.
    depth: f32,
    usual: f32,
    /// In seconds.
    settled_for: f32,
    squeezing_for: f32,
    quiet_for: f32,
}

impl GestureRecognizer {
    /// Gives the strokes' gestures.
    fn follow_hands(
        &mut self,
        hold: &HoldScore,
        held: &BodySnapshot,
        holder: &BodySnapshot,
        dt: f32,
    ) -> [Option<Gesture>; 2] {
        /// An upward contact normal is added to the outward direction with this weight.
        const UPWARD_WEIGHT: f32 = 1.5;
        /// A path's normal follows with this time constant, in seconds.
        const NORMAL_LAG: f32 = 0.25;
        /// A player goes by the palm that they see, so that has this share in which way is out, and the controller the rest.
        const PALM_SHARE: f32 = 0.9;
        let to_root = holder.root.inverse();
        let goals = [holder.palm_goals[0], holder.palm_goals[1], holder.eyes].map(|goal| to_root * goal);
        let last = self.last.replace(goals).unwrap_or(goals);
        self.trends =
            [0, 1, 2].map(|at| self.trends[at].lerp((goals[at] - last[at]) / dt, lag_step(TREND_LAG, dt)));
        let wrapping = hold.arms.iter().filter(|arm| arm.wrap > IDLE_ARM).count().max(1) as f32;
        [0, 1].map(|side| {
            let (arm, step) = (hold.arms[side], goals[side] - last[side]);
            let palm = holder.palm_goals[side].lerp(holder.palms[side], PALM_SHARE);
            // What it shares with the head is a sway.
            let shared = self.trends[side].dot(self.trends[2])
                / self.trends[2].length_squared().max(LEAST_SWAY.powi(2));
            self.moved[side] += step - (goals[2] - last[2]) * shared.clamp(0.0, 1.0);
            let outward = flat(palm - held.axis_at(palm.y)).normalize_or_zero();
            // A hand may lie on top of a shoulder, but only catches under a ledge.
            let touched = arm.normal.map_or(Vec3::ZERO, |normal| Vec3::Y * normal.y.max(0.0));
            let normal =
                to_root.rotation * (outward + touched * touched.y * UPWARD_WEIGHT).normalize_or_zero();
            let path = self.paths[side].get_or_insert(Path::new(self.moved[side], normal));
            path.normal = path.normal.lerp(normal, lag_step(NORMAL_LAG, dt)).normalize_or_zero();
            let before = path.at;
            let gesture = path.follow(self.moved[side], self.current == Some(Gesture::Pat), dt);
            self.depth +=
                if arm.wrap > IDLE_ARM { (before - path.at).dot(path.normal) / wrapping } else { 0.0 };
            gesture.filter(|_| arm.wrap > IDLE_ARM)
        })
    }

    fn is_squeezing(&mut self, hold: &HoldScore, dt: f32) -> bool {
        /// The arms are still closing while the hands go deeper by more than this many metres.
        const CLOSING_DEPTH: f32 = 0.2 * SQUEEZE_DEPTH;
        /// The squeeze's timer runs down this many times as fast as it runs up.
        const SQUEEZE_DECAY: f32 = 4.0;
        /// Hands that are still off the body settle this many times as slowly.
        const HOVERING_DELAY: f32 = 5.0;
        let (deeper, pressure) = (self.depth - self.usual, hold.pressure);
        let settling = if hold.arms.iter().any(|arm| arm.is_touching) { dt } else { dt / HOVERING_DELAY };
        if self.settled_for < SETTLING_TIME {
            let is_closing = deeper > CLOSING_DEPTH;
            (self.usual, self.settled_for) =
                if is_closing { (self.depth, 0.0) } else { (self.usual, self.settled_for + settling) };
            return false;
        }
        let share = match self.current {
            Some(Gesture::Squeeze) => KEPT_DEPTH,
            _ if pressure > SQUEEZE_FORCE => 1.0,
            _ => 1.5,
        };
        let is_hard = deeper > SQUEEZE_DEPTH * share || pressure > HARD_HUG;
        let lag = match (deeper > 0.0, is_hard) {
            (false, false) => USUAL_LAG_OUTWARD,
            (true, true) => USUAL_LAG_SQUEEZING,
            _ => USUAL_LAG_INWARD,
        };
        self.usual += deeper * lag_step(lag, dt);
        self.squeezing_for = if is_hard {
            self.squeezing_for + dt
        } else {
            (self.squeezing_for - SQUEEZE_DECAY * dt).clamp(0.0, SQUEEZE_TIME)
        };
        is_hard
    }

    /// Gives a gesture as it begins.
    pub fn sense(
        &mut self,
        hold: &HoldScore,
        held: &BodySnapshot,
        holder: &BodySnapshot,
        is_hugging: bool,
        dt: f32,
    ) -> Option<Gesture> {
        /// A hand counts as moving until it has been still for this many seconds.
        const STILL_TIME: f32 = 0.3;
        /// A hold takes this many times as long to recognise while the hands move or press hard.
        const BUSY_HOLD_FACTOR: f32 = 1.5;
        let (seen, is_hard) = (self.follow_hands(hold, held, holder, dt), self.is_squeezing(hold, dt));
        if !is_hugging || self.settled_for < SETTLING_TIME {
            self.paths.iter_mut().flatten().for_each(|path| path.last = None);
            self.quiet_for += dt * f32::from(is_hugging);
            return None;
        }
        let is_stroking =
            matches!(self.current, Some(Gesture::Rub | Gesture::Pat)) && self.quiet_for < HOLD_TIME;
        // One gesture has to stop before another is named.
        let seen = seen.into_iter().flatten().find(|seen| !is_stroking || Some(*seen) == self.current);

        self.squeezing_for *= f32::from(seen.is_none());
        let seen = seen.or((self.squeezing_for > SQUEEZE_TIME && !is_stroking).then_some(Gesture::Squeeze));
        self.quiet_for = if seen.is_some() { 0.0 } else { self.quiet_for + dt };
        let is_stirring =
            self.paths.iter().flatten().any(|path| {
                path.last.is_some() || (path.length() > MIN_STROKE && path.still_for < STILL_TIME)
            });
        let is_quiet =
            self.quiet_for > HOLD_TIME * if is_stirring || is_hard { BUSY_HOLD_FACTOR } else { 1.0 };
        let gesture = seen.or(is_quiet.then_some(Gesture::Hold))?;
        (self.current.replace(gesture) != Some(gesture)).then_some(gesture)
    }
}
