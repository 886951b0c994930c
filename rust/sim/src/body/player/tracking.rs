//! Tells the player's own motion from the origin's, from a recentre, and from a loss of tracking.

use super::{HandInput, Proportions};
use crate::Side;
use crate::core::math::{Pose, Quat, Vec3, normalized, turn_between};
use crate::physics::{Carrier, FrameMotion};

/// A head whose speed changes by this much in one tick, in m/s or rad/s, has not moved by itself.
pub(super) const LEAP_SPEED: f32 = 3.0;
pub(super) const LEAP_SPIN: f32 = 8.0;

/// A hand that is not tracked stays where it was for this long, in seconds. Then it lets go and rests.
const LOSS_GRACE: f32 = 1.0;

/// A hand that holds something goes to where it was found again at this speed, in m/s and rad/s.
const GLIDE_SPEED: f32 = 1.0;
const GLIDE_SPIN: f32 = 4.0;

/// What the host reads from the XR system. Poses are relative to the origin, in world metres.
#[derive(Clone, Copy, Debug)]
pub struct Trackers {
    pub origin: Pose,
    /// World metres to a real metre.
    pub scale: f32,
    /// `None` while not tracked.
    pub head: Option<Pose>,
    pub hands: [Option<HandInput>; 2],
    pub joints: TrackedJoints,
}

/// What a body tracker gives, as anatomical frames.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrackedJoints {
    pub hips: Option<Pose>,
    pub chest: Option<Quat>,
    pub elbows: [Option<Vec3>; 2],
    /// At the ankles.
    pub feet: [Option<Pose>; 2],
}

impl Default for Trackers {
    fn default() -> Self {
        Self {
            origin: Pose::IDENTITY,
            scale: 1.0,
            head: None,
            hands: [None; 2],
            joints: TrackedJoints::default(),
        }
    }
}

impl Trackers {
    /// The player's real size, if they stand as they are now. `None` if the head is at no likely height.
    pub fn measure(&self) -> Option<Proportions> {
        let span = self.hands[0]
            .zip(self.hands[1])
            .map(|(left, right)| left.grip.translation.distance(right.grip.translation) / self.scale);
        Proportions::measured(self.head?.translation.y / self.scale, span)
    }

    pub(super) fn world_positions(&self) -> impl Iterator<Item = Vec3> {
        let hands = self.hands.into_iter().flatten().map(|hand| hand.grip);
        hands.chain(self.head).map(|pose| self.origin * pose.translation)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct HandTrack {
    /// Where the palm should be, relative to the origin. `None` once the hand has long been lost.
    pub local: Option<Pose>,
    /// Seconds since it was last tracked.
    lost_for: f32,
    is_gliding: bool,
    /// It is somewhere else than in the last tick, and did not move there.
    pub has_leapt: bool,
}

impl HandTrack {
    /// Whether `local` is where the real hand is.
    pub fn is_live(&self) -> bool {
        self.local.is_some() && self.lost_for == 0.0 && !self.is_gliding
    }

    fn advance(&mut self, tracked: Option<Pose>, is_holding: bool, dt: f32) {
        let Some(tracked) = tracked else {
            self.lost_for += dt;
            self.has_leapt = self.local.take_if(|_| self.lost_for > LOSS_GRACE).is_some();
            return;
        };
        let was_live = self.is_live();
        let glide = self.local.filter(|_| !was_live && is_holding).map(|from| {
            let seconds = (from.translation.distance(tracked.translation) / GLIDE_SPEED)
                .max(turn_between(from.rotation, tracked.rotation).length() / GLIDE_SPIN);
            (from, dt / seconds)
        });
        let local = glide
            .filter(|(_, share)| *share < 1.0)
            .map(|(from, share)| normalized(from.lerp(&tracked, share)));
        *self = Self {
            local: local.or(Some(tracked)),
            lost_for: 0.0,
            is_gliding: local.is_some(),
            has_leapt: !was_live && glide.is_none(),
        };
    }
}

pub(super) struct Tracking {
    carrier: Carrier,
    scale: f32,
    pub origin: Pose,
    pub local_head: Pose,
    /// The head's move and turn in the last tick.
    head_step: [Vec3; 2],
    pub hands: [HandTrack; 2],
    pub joints: TrackedJoints,
    /// Set in a tick in which all the poses leapt, as in a recentre: the leap, in the origin's space.
    pub leap: Option<Pose>,
}

impl Tracking {
    pub fn new(trackers: &Trackers, proportions: &Proportions) -> Self {
        Self {
            carrier: Carrier::new(trackers.origin),
            scale: trackers.scale,
            origin: trackers.origin,
            local_head: trackers.head.unwrap_or(Pose::from_translation(Vec3::Y * proportions.eye_height())),
            head_step: [Vec3::ZERO; 2],
            hands: trackers
                .hands
                .map(|hand| HandTrack { local: hand.map(|hand| hand.grip), ..HandTrack::default() }),
            joints: trackers.joints,
            leap: None,
        }
    }

    pub fn advance(&mut self, trackers: &Trackers, holding: [bool; 2], dt: f32) -> FrameMotion {
        let carry = self.carrier.advance(trackers.origin, self.head().translation, dt);
        let head = trackers.head.unwrap_or(self.local_head);
        let step = [
            head.translation - self.local_head.translation,
            turn_between(self.local_head.rotation, head.rotation),
        ];
        self.joints = trackers.joints;
        self.leap = self.find_leap(trackers, head, step, holding, dt);
        (self.origin, self.scale, self.local_head, self.head_step) =
            (trackers.origin, trackers.scale, head, step);
        for ((track, input), is_holding) in self.hands.iter_mut().zip(trackers.hands).zip(holding) {
            track.local = track.local.map(|local| self.leap.map_or(local, |leap| leap * local));
            track.advance(input.map(|input| input.grip), is_holding, dt);
        }
        self.leap.map_or(carry, |leap| carry.then_jump(self.origin * leap * self.origin.inverse()))
    }

    /// A recentre may come with any number of signals or with none, so it is told from the poses alone:
    /// the head leaps, and the hands leap with it as one rigid body.
    fn find_leap(
        &self,
        trackers: &Trackers,
        head: Pose,
        step: [Vec3; 2],
        holding: [bool; 2],
        dt: f32,
    ) -> Option<Pose> {
        let is_sudden =
            |at: usize, limit: f32| step[at].length().min(step[at].distance(self.head_step[at])) > limit * dt;
        let leap = normalized(head * self.local_head.inverse());
        let moved = |side: usize| {
            Some([
                self.hands[side].local.filter(|_| self.hands[side].is_live())?.translation,
                trackers.hands[side]?.grip.translation,
            ])
        };
        let is_rigid = (0..2)
            .filter_map(moved)
            .all(|[from, to]| (leap * from).distance(to) <= 0.5 * from.distance(to) + 0.005);
        let has_recentred = (is_sudden(0, LEAP_SPEED * self.scale) || is_sudden(1, LEAP_SPIN)) && is_rigid;
        if !has_recentred && (trackers.scale / self.scale - 1.0).abs() < 1e-3 {
            return None;
        }
        // What is held has to land exactly in the hand.
        let slip = (0..2)
            .filter(|&side| holding[side])
            .find_map(moved)
            .map_or(Vec3::ZERO, |[from, to]| to - leap * from);
        Some(leap.append_translation(slip))
    }

    pub fn head(&self) -> Pose {
        self.origin * self.local_head
    }

    pub fn elbow(&self, side: Side) -> Option<Vec3> {
        self.joints.elbows[side as usize].map(|elbow| self.origin * elbow)
    }

    pub fn hand(&self, side: Side) -> Option<Pose> {
        self.hands[side as usize].local.map(|hand| self.origin * hand)
    }
}
