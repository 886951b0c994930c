//! Turns poses as a runtime delivers them into poses that a body can chase.
//!
//! Poses come once a drawn frame, and a slow frame has several ticks. So each frame's move is spread over the ticks that
//! it stands for. A frame is told from the poses alone: it is new if any of them has changed.

use super::Trackers;
use super::tracking::{LEAP_SPEED, LEAP_SPIN};
use crate::core::math::{Pose, Vec3, normalized, turn_between};

/// Frames of up to this many ticks set the usual pace. A longer one is a hitch.
const SLOWEST_FRAME_TICKS: u32 = 6;

/// No hitch is taken to last longer than this, in seconds.
const LONGEST_HITCH: f32 = 0.5;

/// What a head that was at rest may do within a hitch, in metres and radians. More than that is a recentre.
const HITCH_DISTANCE: f32 = 0.05;
const HITCH_TURN: f32 = 0.15;

/// A change of speed within one frame that no limb makes, in m/s and rad/s.
const SUDDEN_SPEED: f32 = LEAP_SPEED / 2.0;
const SUDDEN_SPIN: f32 = LEAP_SPIN / 2.0;

/// A move keeps to an earlier one's direction within this cosine.
const SAME_WAY: f32 = 0.7;

/// A hand that is slower than this, in m/s, does not tell how long a frame was.
const TELLING_SPEED: f32 = 0.15;

/// The share of the ticks that it is behind which is left after each further frame.
const CATCH_UP: f32 = 0.7;

/// A hand that was exactly still for this many frames, and then leaves at this speed in m/s, has been found again.
const REPEATED_FRAMES: f32 = 3.0;
const JUMP_SPEED: f32 = 4.0;

/// Where a hand's pose comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HandSource {
    #[default]
    Controller,
    /// A controller whose position the runtime only guesses or remembers.
    InferredController,
    BareHand,
}

/// A device's move and turn in one tick.
#[derive(Clone, Copy, Default)]
struct DeviceMotion {
    shift: Vec3,
    turn: Vec3,
}

impl DeviceMotion {
    fn between(from: Option<Pose>, to: Option<Pose>, ticks: f32) -> Self {
        from.zip(to).map_or(Self::default(), |(from, to)| Self {
            shift: (to.translation - from.translation) / ticks,
            turn: turn_between(from.rotation, to.rotation) / ticks,
        })
    }
}

#[derive(Clone, Copy, Default)]
struct HandHistory {
    source: HandSource,
    step: DeviceMotion,
    /// Ticks for which its position has been exactly the same, and whether it should have changed in the last frame.
    repeated_ticks: u32,
    is_stale: bool,
}

#[derive(Default)]
pub(super) struct TrackerFilter {
    /// The newest frame, and what was given out for the last tick.
    frame: Option<Trackers>,
    output: Trackers,
    ticks_since_frame: u32,
    /// The ticks beyond the first that each of the latest frames had.
    extra_ticks: [u32; 4],
    /// How far all devices together moved in each of them.
    travels: [f32; 4],
    /// The ticks in which the output is to reach the newest frame.
    ticks_left: f32,
    /// Some tick has had no new frame since the output last caught up. Without that, a sudden move was no hitch.
    has_waited: bool,
    head_step: DeviceMotion,
    hands: [HandHistory; 2],
}

impl TrackerFilter {
    /// The poses for the coming tick. A hand that has jumped is left out of it, so the body finds it anew.
    pub fn advance(
        &mut self,
        raw: Trackers,
        sources: [HandSource; 2],
        holding: [bool; 2],
        dt: f32,
    ) -> Trackers {
        let last = self.frame.replace(raw).unwrap_or(raw);
        let mut next = raw;
        self.ticks_since_frame += 1;
        self.hands.iter_mut().for_each(|hand| hand.repeated_ticks = hand.repeated_ticks.saturating_add(1));
        if poses(&last) != poses(&raw) {
            self.note_frame_length(dt);
            let is_recentre = raw.scale != last.scale || self.is_recentre(&last, &raw, dt);
            for side in 0..2 {
                if self.has_jumped(side, [&last, &raw], sources[side], holding[side], dt) && !is_recentre {
                    next.hands[side] = None;
                }
            }
            self.schedule(&last, &next, is_recentre, dt);
        }
        self.hands.iter_mut().zip(sources).for_each(|(hand, source)| hand.source = source);
        if self.ticks_left > 1.0 {
            let toward = |from: Pose, to: Pose| normalized(from.lerp(&to, self.ticks_left.recip()));
            next.head = next.head.map(|to| self.output.head.map_or(to, |from| toward(from, to)));
            for (to, from) in next.hands.iter_mut().zip(self.output.hands) {
                to.iter_mut().zip(from).for_each(|(to, from)| to.grip = toward(from.grip, to.grip));
            }
        }
        (self.output, self.ticks_left) = (next, (self.ticks_left - 1.0).max(0.0));
        self.has_waited &= self.ticks_left > 0.0;
        next
    }

    fn ticks_a_frame(&self) -> f32 {
        1.0 + self.extra_ticks.iter().sum::<u32>() as f32 / self.extra_ticks.len() as f32
    }

    fn note_frame_length(&mut self, dt: f32) {
        let ticks = std::mem::take(&mut self.ticks_since_frame);
        self.has_waited |= ticks > 1;
        if ticks <= SLOWEST_FRAME_TICKS {
            self.extra_ticks.rotate_right(1);
            self.extra_ticks[0] = ticks - 1;
        } else if ticks as f32 * dt > LONGEST_HITCH {
            self.head_step = DeviceMotion::default();
            self.hands.iter_mut().for_each(|hand| hand.step = DeviceMotion::default());
        }
    }

    /// Whether the head has leapt in a way that no hitch explains.
    fn is_recentre(&self, last: &Trackers, now: &Trackers, dt: f32) -> bool {
        let (whole, before) = (DeviceMotion::between(last.head, now.head, 1.0), self.head_step);
        let goes_on = |whole: Vec3, before: Vec3, at_rest: f32| {
            let along = whole.dot(before.normalize_or_zero());
            whole.length() < at_rest
                || (along > SAME_WAY * whole.length()
                    && along < at_rest + before.length() * LONGEST_HITCH / dt)
        };
        self.is_head_sudden(last, now, dt)
            && !(goes_on(whole.shift, before.shift, HITCH_DISTANCE * now.scale)
                && goes_on(whole.turn, before.turn, HITCH_TURN))
    }

    fn is_head_sudden(&self, last: &Trackers, now: &Trackers, dt: f32) -> bool {
        let (step, before) =
            (DeviceMotion::between(last.head, now.head, self.ticks_a_frame()), self.head_step);
        step.shift.length() - before.shift.length() > SUDDEN_SPEED * now.scale * dt
            || step.turn.length() - before.turn.length() > SUDDEN_SPIN * dt
    }

    /// Whether a hand is somewhere else without having moved there: it has another source, or its position was stale.
    fn has_jumped(
        &mut self,
        side: usize,
        [last, now]: [&Trackers; 2],
        source: HandSource,
        is_holding: bool,
        dt: f32,
    ) -> bool {
        let (ticks, hand) = (self.ticks_a_frame(), &mut self.hands[side]);
        let Some((from, to)) = last.hands[side].zip(now.hands[side]) else { return false };
        let distance = from.grip.translation.distance(to.grip.translation);
        if distance == 0.0 {
            hand.is_stale = from.grip.rotation != to.grip.rotation || last.head != now.head;
            return false;
        }
        let was_repeated = std::mem::take(&mut hand.repeated_ticks) as f32 > REPEATED_FRAMES * ticks;
        let was_stale = std::mem::take(&mut hand.is_stale) || hand.source == HandSource::InferredController;
        let is_far = distance > JUMP_SPEED * now.scale * ticks * dt;
        is_far && (source != hand.source || (was_repeated && (was_stale || is_holding)))
    }

    /// Decides over how many ticks the new frame's move is spread.
    fn schedule(&mut self, last: &Trackers, now: &Trackers, is_recentre: bool, dt: f32) {
        if is_recentre {
            self.ticks_left = 0.0;
            return;
        }
        let ticks = self.frame_ticks(last, now).max(self.hitch_ticks(last, now, dt));
        // Frames of uneven length leave part of a tick over, which the next long one uses up.
        let unevenness = self.extra_ticks.into_iter().max().unwrap_or(0) as f32;
        let behind = if self.has_waited && self.ticks_left > unevenness + 1.0 {
            self.ticks_left * CATCH_UP
        } else {
            self.ticks_left.min(unevenness)
        };
        self.ticks_left = ticks + behind;
        let [from, to] = [last, now].map(poses);
        let [head, left, right] =
            [0, 1, 2].map(|device| DeviceMotion::between(from[device], to[device], ticks));
        (self.head_step, self.hands[0].step, self.hands[1].step) = (head, left, right);
    }

    /// The ticks that the new frame stands for. Where only some frames are dropped, a long one is told by its longer move.
    fn frame_ticks(&mut self, last: &Trackers, now: &Trackers) -> f32 {
        let steps =
            poses(last).into_iter().zip(poses(now)).map(|(from, to)| DeviceMotion::between(from, to, 1.0));
        self.travels.rotate_right(1);
        self.travels[0] = steps.map(|step| step.shift.length()).sum();
        let share = self.travels[0] * self.travels.len() as f32 / self.travels.iter().sum::<f32>();
        let [shortest, longest] = [u32::min, u32::max]
            .map(|pick| 1.0 + self.extra_ticks.into_iter().reduce(pick).unwrap_or(0) as f32);
        if share.is_finite() {
            (self.ticks_a_frame() * share).clamp(shortest, longest)
        } else {
            self.ticks_a_frame()
        }
    }

    /// How many ticks the new frame's move would have taken at the earlier speeds, if it is sudden.
    fn hitch_ticks(&self, last: &Trackers, now: &Trackers, dt: f32) -> f32 {
        let ([from, to], usual, unit) = ([last, now].map(poses), self.ticks_a_frame(), now.scale * dt);
        let by_head = self.is_head_sudden(last, now, dt).then(|| {
            let (whole, before) = (DeviceMotion::between(last.head, now.head, 1.0), self.head_step);
            let moving = whole.shift.length() / before.shift.length().max(SUDDEN_SPEED / 3.0 * unit);
            moving.max(whole.turn.length() / before.turn.length().max(SUDDEN_SPIN / 3.0 * dt))
        });
        let by_hand = |side: usize| {
            let (whole, before) =
                (DeviceMotion::between(from[side + 1], to[side + 1], 1.0).shift, self.hands[side].step.shift);
            let ticks = whole.length() / before.length();
            let is_hitch = before.length() > TELLING_SPEED * unit
                && ticks > REPEATED_FRAMES * usual
                && whole.length() / usual - before.length() > LEAP_SPEED * unit
                && whole.dot(before) > SAME_WAY * whole.length() * before.length();
            is_hitch.then_some(ticks)
        };
        [by_head, by_hand(0), by_hand(1)].into_iter().flatten().fold(0.0, f32::max).min(LONGEST_HITCH / dt)
    }
}

/// The head's and the hands'.
fn poses(trackers: &Trackers) -> [Option<Pose>; 3] {
    let [left, right] = trackers.hands.map(|hand| hand.map(|hand| hand.grip));
    [trackers.head, left, right]
}
