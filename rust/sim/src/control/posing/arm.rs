//! Lays a palm on a surface, within the joints' ranges.
//!
//! The elbow is a pure hinge, so any other turn of the forearm goes to the shoulder. The fingers
//! continue the forearm, and the hand's twist goes to the forearm's roll.

use crate::animation::Frames;
use crate::animation::ik::ArmIk;
use crate::body::surface::{BodySurface, SurfacePoint};
use crate::content::Elbow;
use crate::control::posing::PlanningBody;
use crate::core::math::{Pose, Quat, Vec3, align, arc, perpendicular, swing_twist};
use crate::{Part, Side};

/// The shoulder usually adds this share of the arm's length to a reach.
const SHOULDER_REACH: f32 = 0.1;

/// An elbow that is held out is raised by this many radians.
const ELBOW_OUT: f32 = 0.7;

/// Where a palm is to lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PalmGoal {
    pub on: SurfacePoint,
    /// The way that the fingers point, where a grip sets that.
    pub fingers: Option<Vec3>,
}

impl PalmGoal {
    pub fn moved(self, by: Pose) -> Self {
        Self { on: self.on.moved(by), fingers: self.fingers.map(|fingers| by.rotation * fingers) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArmPose {
    /// The upper arm, the forearm and the hand.
    pub frames: [Pose; 3],
    pub pole: Vec3,
    /// Radians that the tightest joint has to spare, negative if it was stopped.
    pub spare: f32,
    pub tightest: Part,
    /// The distance to the wanted wrist, as a share of the arm's length.
    pub stretch: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct ArmSolver<'a> {
    body: &'a PlanningBody<'a>,
    pub side: Side,
    pub chest: Pose,
    pub shoulder: Vec3,
    /// Where the collarbone starts, if there is one.
    collar: Option<Vec3>,
    lengths: [f32; 2],
    /// The palm's position in the hand's space.
    pub palm: Vec3,
}

impl<'a> ArmSolver<'a> {
    pub fn new(body: &'a PlanningBody<'a>, surface: &BodySurface, frames: &Frames, side: Side) -> Self {
        let [shoulder, elbow, wrist] = side.arm().map(|part| frames[part as usize].translation);
        let chest = frames[Part::Chest as usize];
        Self {
            body,
            side,
            chest,
            shoulder,
            collar: surface.collars[side as usize].map(|collar| chest * collar),
            lengths: [shoulder.distance(elbow), elbow.distance(wrist)],
            palm: surface.hands[side as usize].palm,
        }
    }

    pub fn length(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }

    /// The farthest that the palm gets from the shoulder's place.
    pub fn span(&self) -> f32 {
        self.length() * (1.0 + SHOULDER_REACH) + self.palm.length()
    }

    pub fn outward(&self) -> Vec3 {
        self.chest.rotation * Vec3::X * self.side.sign()
    }

    /// Returns this arm with its shoulder drawn toward `point`, by `weight` of its travel.
    pub fn shrugged(self, point: Vec3, weight: f32) -> Self {
        let Some(collar) = self.collar else { return self };
        let travel = self.ik().shoulder_travel(point) * weight;
        Self {
            shoulder: collar
                + arc(self.shoulder - collar, self.shoulder + travel - collar) * (self.shoulder - collar),
            ..self
        }
    }

    /// `swivel` raises the elbow outward, in radians from where `elbow` has it.
    pub fn solve(&self, goal: &PalmGoal, elbow: Elbow, swivel: f32) -> ArmPose {
        /// The fingers' direction and the wrist's position depend on each other, so they are refined this
        /// many times.
        const WRIST_ITERATIONS: usize = 3;
        let (hand, toward) = (self.side.hand(), (goal.on.point - self.shoulder).normalize_or(Vec3::Z));
        let pole = self.ik().pole(toward, swivel + if elbow == Elbow::Out { ELBOW_OUT } else { 0.0 });
        let (normal, mut wrist) = (goal.on.normal, goal.on.point - toward * self.palm.length());
        let mut fingers = toward;
        for _ in 0..if goal.fingers.is_some() { 1 } else { WRIST_ITERATIONS } {
            let wanted = goal.fingers.unwrap_or_else(|| goal.on.point - self.ik().elbow(wrist, pole));
            fingers = perpendicular(wanted, normal);
            let left = fingers * self.side.sign();
            wrist = goal.on.point - glam::Mat3::from_cols(left, normal, left.cross(normal)) * self.palm;
        }
        let rotation = align([Vec3::NEG_Y, hand.axis()], [-normal, fingers]);
        self.place(Pose::from_parts(wrist, rotation), pole)
    }

    /// The frames that these joint rotations give.
    pub fn chain(&self, joints: [Quat; 3]) -> [Pose; 3] {
        let (mut parent, axis) =
            (Pose::from_parts(self.shoulder, self.chest.rotation), self.side.hand().axis());
        [0, 1, 2].map(|bone| {
            parent *= Pose::from_parts(axis * [0.0, self.lengths[0], self.lengths[1]][bone], joints[bone]);
            parent
        })
    }

    fn ik(&self) -> ArmIk {
        ArmIk { side: self.side, chest: self.chest, shoulder: self.shoulder, lengths: self.lengths }
    }

    /// The allowed pose that is nearest to having the hand at `wanted`.
    pub fn place(&self, wanted: Pose, pole: Vec3) -> ArmPose {
        let (parts, axis) = (self.side.arm(), self.side.hand().axis());
        let [upper, lower] = self.ik().solve(wanted.translation, pole).map(|frame| frame.rotation);
        let roll = Quat::from_axis_angle(axis, swing_twist(lower.inverse() * wanted.rotation, axis).1);
        let (mut parent, mut position) = (self.chest.rotation, self.shoulder);
        let mut tightest = (1.0, parts[0]);
        let frames = [0, 1, 2].map(|index| {
            let free = [upper, parent * upper.inverse() * lower * roll, wanted.rotation][index];
            let (rotation, spare) = self.body.allow(parts[index], parent, free);
            // A straight elbow is measured by the stretch.
            if spare < tightest.0 && (index != 1 || spare < 0.0) {
                tightest = (spare, parts[index]);
            }
            let frame = Pose::from_parts(position, rotation);
            (parent, position) = (rotation, frame * (axis * self.lengths[index.min(1)]));
            frame
        });
        let stretch = self.shoulder.distance(wanted.translation) / self.length();
        ArmPose { frames, pole, spare: tightest.0, tightest: tightest.1, stretch }
    }
}
