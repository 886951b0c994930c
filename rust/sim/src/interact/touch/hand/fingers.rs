//! Lays the fingers on the other body.

use super::{ReachingHand, SQUEEZE_CURL};
use crate::PartSet;
use crate::animation::BodyPose;
use crate::body::BodySnapshot;
use crate::core::math::{Pose, smoothstep};
use crate::interact::touch::{HandLimitation, TouchContext};
use crate::rig::Finger;

impl ReachingHand {
    /// Each finger curls as far as it is asked to, or until it meets the other's hull.
    pub(super) fn close_fingers(
        &mut self,
        context: &TouchContext,
        target: &mut BodyPose,
        hand: Pose,
        progress: f32,
        log: &mut Vec<HandLimitation>,
    ) {
        /// A finger's radius is this share of the body's height.
        const FINGER_RADIUS: f32 = 0.004;
        /// A finger may lie this many metres deeper in the hull than the palm does.
        const DEPTH_TOLERANCE: f32 = 0.002;
        /// The fingers close from this progress of the reach on, from 0 to 1.
        const CLOSING_START: f32 = 0.75;
        /// Until they close, the fingers curl by at most this share of a full curl.
        const OPEN_CURL: f32 = 0.1;
        /// The fingers blend in from the clip's pose over this first share of the reach.
        const BLEND_RAMP: f32 = 0.6;
        /// A finger's curl changes by at most this much in a tick, where 1 is a full curl.
        const STEP: f32 = 0.04;
        let volume = context
            .partner
            .filter(|_| !context.debug.ignores_hull && !self.greeting.is_clasped)
            .map(BodySnapshot::volume);
        let (solid, radius) =
            (PartSet::ALL.without(context.entered), FINGER_RADIUS * context.own.surface.height);
        let palm_depth = volume.as_ref().map_or(0.0, |volume| volume.overlap(solid, self.goal.on.point, 0.0));
        for finger in Finger::ALL {
            let wanted = self.curls[finger as usize] + SQUEEZE_CURL * self.gesture.squeeze;
            let depth = |curl: f32| {
                let (Some(volume), Some(shape)) =
                    (&volume, context.own.surface.hands[self.side as usize].finger(finger))
                else {
                    return 0.0;
                };
                shape
                    .curled(curl)
                    .into_iter()
                    .map(|point| volume.overlap(solid, hand * point, radius))
                    .fold(0.0, f32::max)
                    - palm_depth
            };
            let curl = &mut self.curled[finger as usize];
            let is_in = depth(*curl) > DEPTH_TOLERANCE;
            let (open, closed) = (*curl - STEP, (*curl + STEP).min(wanted).max(*curl - STEP));
            *curl = if is_in && depth(open) < depth(*curl) {
                open
            } else if closed < *curl || depth(closed) <= DEPTH_TOLERANCE {
                closed
            } else {
                *curl
            };
            log.extend(is_in.then_some(HandLimitation::Finger(self.side)));
            if !context.debug.ignores_limits {
                *curl = context.content.ranges.clamp_curl(self.side, finger, *curl);
            }
        }
        let closing = smoothstep(CLOSING_START, 1.0, progress);
        target.curl_fingers(
            self.side,
            self.curled.map(|curl| curl.min(OPEN_CURL) + (curl - OPEN_CURL).max(0.0) * closing),
            smoothstep(0.0, BLEND_RAMP, progress),
        );
    }
}
