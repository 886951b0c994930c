//! Takes a capture's joints to the anatomical frames.
//!
//! A capture's zero pose need not be a T-pose, so the frames are found from what the person does: the trunk is upright on
//! average while they stand, a foot is flat while it rests under them, and a limb hinges the way that it is seen to bend.

use crate::Result;
use crate::bvh::Capture;
use embrace_sim::animation::Frames;
use embrace_sim::animation::ik::hinge;
use embrace_sim::animation::motion::{hips_heading, pelvis};
use embrace_sim::core::math::{Pose, Quat, Vec3, align, flat, yaw_of};
use embrace_sim::{Part, Side};

const JOINTS: [&str; Part::COUNT] = [
    "Hips",
    "Spine",
    "Spine1",
    "Head",
    "LeftArm",
    "LeftForeArm",
    "LeftHand",
    "RightArm",
    "RightForeArm",
    "RightHand",
    "LeftUpLeg",
    "LeftLeg",
    "LeftFoot",
    "RightUpLeg",
    "RightLeg",
    "RightFoot",
];
const TOES: [&str; 2] = ["LeftToeBase", "RightToeBase"];

/// A foot rests while its ankle is slower than this, in m/s, and within this many metres of being under the hips.
const RESTING_SPEED: f32 = 0.2;
const RESTING_OFFSET: f32 = 0.1;

/// A limb's usual hinge counts as much as a bend that has this sine.
const USUAL_HINGE_WEIGHT: f32 = 0.3;

/// One frame of a capture, with each part's bone as the capture turns it.
pub struct Bones {
    parts: Frames,
    toes: [Vec3; 2],
}

impl Bones {
    pub fn all_of(capture: &Capture) -> Result<Vec<Self>> {
        let joints =
            JOINTS.iter().chain(&TOES).map(|name| capture.joint(name)).collect::<Result<Vec<_>>>()?;
        let pick = |poses: &Vec<Pose>| Self {
            parts: Part::ALL.map(|part| poses[joints[part as usize]]),
            toes: [0, 1].map(|side| poses[joints[Part::COUNT + side]].translation),
        };
        Ok(capture.frames.iter().map(pick).collect())
    }

    fn at(&self, part: Part) -> Vec3 {
        self.parts[part as usize].translation
    }

    fn directions(&self, [upper, lower, end]: [Part; 3]) -> [Vec3; 2] {
        [self.at(lower) - self.at(upper), self.at(end) - self.at(lower)].map(Vec3::normalize)
    }

    pub fn leg_length(&self) -> f32 {
        let length = |[hip, knee, ankle]: [Vec3; 3]| hip.distance(knee) + knee.distance(ankle);
        Side::BOTH.into_iter().map(|side| length(side.leg().map(|part| self.at(part)))).sum::<f32>() / 2.0
    }
}

fn limbs() -> impl Iterator<Item = [Part; 3]> {
    Side::BOTH.into_iter().flat_map(|side| [side.arm(), side.leg()])
}

fn mean_rotation(rotations: impl Iterator<Item = Quat>) -> Quat {
    let sum = rotations
        .reduce(|sum, rotation| if sum.dot(rotation) < 0.0 { sum - rotation } else { sum + rotation });
    sum.unwrap_or_default().normalize()
}

/// One person's.
pub struct Calibration {
    /// From the bones of the trunk and the feet to their parts' frames.
    to_part: [Quat; Part::COUNT],
    /// Of each limb, in its upper bone's space.
    hinges: [Vec3; Part::COUNT],
}

impl Calibration {
    /// In `upright`, at `rate` frames a second, they stand or walk. In `moving` their limbs bend.
    pub fn new(upright: &[Bones], moving: &[Bones], rate: f32) -> Self {
        let offset = |bones: &Bones, part: Part, yaw: f32| {
            bones.parts[part as usize].rotation.inverse() * Quat::from_rotation_y(yaw)
        };
        let mut to_part = Part::ALL.map(|part| {
            mean_rotation(upright.iter().map(|bones| offset(bones, part, hips_heading(&bones.parts))))
        });
        for side in Side::BOTH {
            let (foot, toes) =
                (side.foot(), |bones: &Bones| flat(bones.toes[side as usize] - bones.at(side.foot())));
            let resting = upright.iter().zip(&upright[2..]).filter(|(bones, later)| {
                let ahead = (bones.at(foot) - pelvis(&bones.parts)).dot(toes(bones).normalize());
                bones.at(foot).distance(later.at(foot)) * rate / 2.0 < RESTING_SPEED
                    && ahead.abs() < RESTING_OFFSET
            });
            to_part[foot as usize] =
                mean_rotation(resting.map(|(bones, _)| offset(bones, foot, yaw_of(toes(bones)))));
        }
        let mut hinges = [Vec3::ZERO; Part::COUNT];
        for limb in limbs() {
            let bend = |bones: &Bones| {
                let [upper, lower] = bones.directions(limb);
                bones.parts[limb[0] as usize].rotation.inverse() * upper.cross(lower)
            };
            hinges[limb[0] as usize] = moving.iter().map(bend).sum::<Vec3>().normalize();
        }
        Self { to_part, hinges }
    }

    /// The hands keep to their forearms, since captures hardly show them.
    pub fn frames(&self, bones: &Bones) -> Frames {
        let mut frames = Part::ALL
            .map(|part| bones.parts[part as usize] * Pose::from_rotation(self.to_part[part as usize]));
        for limb @ [upper, lower, end] in limbs() {
            let directions = bones.directions(limb);
            let usual = bones.parts[upper as usize].rotation * self.hinges[upper as usize];
            let bend = directions[0].cross(directions[1]);
            let axis = usual * USUAL_HINGE_WEIGHT + bend * bend.dot(usual).max(0.0);
            for (part, direction) in [upper, lower].into_iter().zip(directions) {
                frames[part as usize].rotation = align([upper.axis(), hinge(upper)], [direction, axis]);
            }
            if end.is_arm() {
                frames[end as usize].rotation = frames[lower as usize].rotation;
            }
        }
        frames
    }
}
