//! Carries a change over to the other side of the body.

use super::EditedRagdoll;
use crate::Part;
use crate::body::ragdoll::PartProfile;
use crate::core::math::Vec3;

/// What mirrors a point, and an axis of rotation.
const POINT: Vec3 = Vec3::new(-1.0, 1.0, 1.0);
const AXIS: Vec3 = Vec3::new(1.0, -1.0, -1.0);

impl EditedRagdoll {
    /// The same part on the other side, if there is one.
    pub fn twin(&self, part: Part) -> Option<Part> {
        /// As a share of the body's size.
        const NEAR: f32 = 0.02;
        let blueprint = &self.blueprint;
        if blueprint.humanoid.is_ok() {
            let [own, other] =
                [part.side()?, part.side()?.other()].map(|side| side.arm().into_iter().chain(side.leg()));
            return own.zip(other).find(|pair| pair.0 == part).map(|pair| pair.1);
        }
        let rest = blueprint.rest_frames();
        let at = |part: Part| rest[part as usize].translation - rest[0].translation;
        let miss = |other: &Part| at(*other).distance(at(part) * POINT);
        blueprint
            .parts()
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
            .filter(|other| *other != part && miss(other) < NEAR * blueprint.height)
    }

    /// The twin's entry, with the mirror image of whatever `changed` changes in the part's.
    pub fn mirrored(&self, part: Part, changed: &PartProfile) -> Option<PartProfile> {
        fn carry<T: PartialEq + Copy>([before, after]: [T; 2], twin: &mut T, mirror: impl FnOnce(T) -> T) {
            if before != after {
                *twin = mirror(after);
            }
        }
        let (twin, old) = (self.twin(part)?, self.entry(part));
        let (mut entry, shapes) = (self.entry(twin), [old.reshaping, changed.reshaping]);
        carry(shapes.map(|shape| shape.scale), &mut entry.reshaping.scale, |scale| scale);
        carry(shapes.map(|shape| shape.offset), &mut entry.reshaping.offset, |offset| offset * POINT + 0.0);
        carry(shapes.map(|shape| shape.rotation), &mut entry.reshaping.rotation, |angles| {
            angles * AXIS + 0.0
        });
        carry([old.mass_share, changed.mass_share], &mut entry.mass_share, |share| share);
        carry([old.strength, changed.strength], &mut entry.strength, |strength| strength);
        carry([old.hertz, changed.hertz], &mut entry.hertz, |hertz| hertz);
        carry([old.damping_ratio, changed.damping_ratio], &mut entry.damping_ratio, |ratio| ratio);
        carry([old.max_torque, changed.max_torque], &mut entry.max_torque, |torque| torque);
        if let [Some(own), Some(other)] =
            [part, twin].map(|part| self.blueprint.plain_range(part, &self.content))
        {
            let signs = Vec3::from_array(
                Vec3::AXES.map(|axis| (own.socket() * axis * AXIS).dot(other.socket() * axis).signum()),
            );
            carry([old.joint_rotation, changed.joint_rotation], &mut entry.joint_rotation, |angles| {
                angles * signs + 0.0
            });
            let mirror = |ends: [Vec3; 2]| {
                let [first, second] = ends.map(|end| end * signs + 0.0);
                [first.min(second), first.max(second)]
            };
            carry([old.range, changed.range], &mut entry.range, |range| range.map(mirror));
        }
        Some(entry)
    }
}
