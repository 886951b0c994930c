//! Two-bone IK, for arms and legs.

use crate::Part;
use crate::animation::Frames;
use crate::core::math::{Pose, Quat, Vec3, frame, perpendicular};

#[derive(Clone, Copy, Debug)]
pub struct TwoBone {
    pub root: Vec3,
    pub target: Vec3,
    /// The direction in which the middle joint should stick out.
    pub pole: Vec3,
    pub upper_length: f32,
    pub lower_length: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct TwoBoneSolution {
    pub root: Vec3,
    pub middle: Vec3,
    /// The target, or the nearest point to it that the bones reach.
    pub end: Vec3,
    /// The axis about which the lower bone bends away from straight. Valid for a straight limb too.
    pub hinge: Vec3,
    /// How far the end is from the target, in the input's units.
    pub short_by: f32,
}

impl TwoBone {
    pub fn solve(&self) -> TwoBoneSolution {
        let (upper, lower) = (self.upper_length.max(1e-5), self.lower_length.max(1e-5));
        let offset = self.target - self.root;
        let along = offset.normalize_or(Vec3::NEG_Y);
        let span = offset.length().max((upper - lower).abs()).max(1e-5).min(upper + lower);
        let out = perpendicular(self.pole, along);
        let foot = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let height = (upper * upper - foot * foot).max(0.0).sqrt();
        let end = self.root + along * span;
        TwoBoneSolution {
            root: self.root,
            middle: self.root + along * foot + out * height,
            end,
            hinge: out.cross(along),
            short_by: end.distance(self.target),
        }
    }
}

impl TwoBoneSolution {
    /// The anatomical frames of the limb that starts at `upper`.
    pub(crate) fn frames(&self, upper: Part) -> [Pose; 2] {
        let [upper, lower] = self.rotations(upper.axis(), hinge(upper));
        [Pose::from_parts(self.root, upper), Pose::from_parts(self.middle, lower)]
    }

    /// The rotations of two bones that run along `axis` and bend about `hinge` in their own space.
    pub fn rotations(&self, axis: Vec3, hinge: Vec3) -> [Quat; 2] {
        let from_own = frame(axis, hinge).inverse();
        [self.middle - self.root, self.end - self.middle].map(|bone| frame(bone, self.hinge) * from_own)
    }
}

/// The anatomical axis about which the elbow or knee of `part`'s limb bends.
pub fn hinge(part: Part) -> Vec3 {
    if part.is_arm() { part.axis().cross(Vec3::Z) } else { Vec3::X }
}

/// The direction in which a limb's elbow or knee points, or would if it bent.
pub(crate) fn bend_direction(frames: &Frames, limb: [Part; 3]) -> Vec3 {
    /// A limb whose middle joint stands out by less than this share of its length is straight.
    const STRAIGHT: f32 = 0.02;
    let [upper, lower, end] = limb.map(|part| frames[part as usize]);
    let along = end.translation - upper.translation;
    let bend = (lower.translation - upper.translation).reject_from(along);
    if bend.length() > STRAIGHT * along.length() {
        return bend.normalize();
    }
    along.cross(upper.rotation * hinge(limb[0])).normalize_or(Vec3::Z)
}
