//! Where the player's arm would be, given only the torso and the palm.

use super::Proportions;
use crate::Side;
use crate::animation::ik::ArmIk;
use crate::core::math::{Pose, Quat, Vec3};

/// The most that the hand's direction swings the elbow round, in radians.
const HAND_SWIVEL: f32 = 0.65;

/// An arm is never quite straight, so that its elbow does not snap at full stretch.
const MAX_EXTENSION: f32 = 0.99;

/// In metres.
const STRAIGHT_ARM: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct ArmEstimate {
    /// The anatomical frames of the upper arm, at the shoulder, and the forearm, at the elbow.
    pub segments: [Pose; 2],
    /// These grow when the palm is beyond the arm's reach.
    pub lengths: [f32; 2],
}

impl ArmEstimate {
    /// The elbow points toward a `tracked` one.
    pub fn solve(
        side: Side,
        chest: Pose,
        palm: Pose,
        tracked: Option<Vec3>,
        proportions: &Proportions,
    ) -> Self {
        let hand = proportions.hand_frame(palm, side);
        let (wrist, fingers) = (hand.translation, hand.rotation * side.hand().axis());
        let shoulder = chest * proportions.joint(side.arm()[0]);
        let mut arm = ArmIk { side, chest, shoulder, lengths: proportions.arm_lengths() };
        arm.shoulder += arm.shoulder_travel(wrist);
        let stretch = (arm.shoulder.distance(wrist) / (MAX_EXTENSION * arm.length())).max(1.0);
        arm.lengths = arm.lengths.map(|length| length * stretch);
        let along = (wrist - arm.shoulder).normalize_or(Vec3::NEG_Y);
        let hanging = arm.pole(along, 0.0);
        // The forearm tends to line up with the hand.
        let swivel = Quat::from_axis_angle(along, -HAND_SWIVEL * fingers.dot(along.cross(hanging)));
        // A straight arm's elbow says nothing of the way that it points.
        let pole = tracked.map_or(swivel * hanging, |elbow| {
            (elbow - arm.shoulder).reject_from_normalized(along) + hanging * STRAIGHT_ARM
        });
        Self { segments: arm.solve(wrist, pole), lengths: arm.lengths }
    }
}
