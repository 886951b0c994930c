//! A skeleton with its parts found, and the rotation from each part's anatomical frame to its bone's.

use super::fingers::{self, Finger, FingerBone};
use super::names::{self, ParsedName, Role};
use super::topology::TopologyMatcher;
use super::{PartBones, RigError, Skeleton, SkeletonPose, SkinPoint, search, stand_ins};
use crate::core::math::{Pose, Quat, Similarity, Vec3, align, arc};
use crate::{Part, Side};

/// A trunk that leans less than about 25° from one of the skeleton's axes is upright along it.
const UPRIGHT_COSINE: f32 = 0.9;

/// An elbow that rests bent by more than this, in radians, shows which way it hinges.
const TELLING_BEND: f32 = 0.35;

/// The ankle-to-head-bone distance as a share of a person's height.
const SPAN_SHARE: f32 = 0.83;

#[derive(Clone, Debug)]
pub struct Humanoid {
    skeleton: Skeleton,
    /// At the origin, unturned and unscaled.
    rest: SkeletonPose,
    /// The bones after these are stand-ins.
    real_bones: usize,
    bones: [usize; Part::COUNT],
    to_bone: [Quat; Part::COUNT],
    pub(crate) fingers: [Vec<FingerBone>; 2],
    /// The part that each bone's skin moves with. Thumbs have none, as they would bloat a palm's hull.
    pub(super) owners: Vec<Option<Part>>,
}

impl Humanoid {
    /// `chosen` are bones that the user has assigned. The skin helps where names say nothing.
    pub fn fit(own: &Skeleton, skin: &[SkinPoint], chosen: &PartBones) -> Result<Self, RigError> {
        let (own, found) = search::find_parts(own, skin, chosen)?;
        let rest = own.rest_pose(Similarity::IDENTITY);
        let mut meanings: Vec<ParsedName> = own.bones().iter().map(|bone| names::read(&bone.name)).collect();
        let (skeleton, bones) =
            stand_ins::complete(&own, &rest, &TopologyMatcher::new(&own, &rest, skin), &found)?;
        meanings.resize(skeleton.bones().len(), ParsedName::default());
        let (rest, real_bones) = (skeleton.rest_pose(Similarity::IDENTITY), own.bones().len());
        let owners = owners(&skeleton, &meanings, &bones);
        let to_bone = [Quat::IDENTITY; Part::COUNT];
        let mut humanoid =
            Self { skeleton, rest, real_bones, bones, to_bone, fingers: Default::default(), owners };
        let limbs = Part::ALL.into_iter().filter(|part| part.side().is_some() && part.next().is_some());
        if let Some(part) = limbs.into_iter().find(|&part| humanoid.length(part) <= 1e-3 * humanoid.height())
        {
            return Err(RigError::NoLength(part));
        }
        let frames = humanoid.rest_frames(&meanings);
        humanoid.to_bone = Part::ALL.map(|part| {
            (frames[part as usize].inverse() * humanoid.rest.global(humanoid.bone(part)).pose.rotation)
                .normalize()
        });
        humanoid.fingers = Side::BOTH.map(|side| {
            let hand = humanoid.bone(side.hand());
            fingers::fit(
                &humanoid.skeleton,
                &meanings,
                &humanoid.rest,
                side,
                hand,
                frames[side.hand() as usize],
            )
        });
        Ok(humanoid)
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The rest pose, in the skeleton's own space and units.
    pub fn rest(&self) -> &SkeletonPose {
        &self.rest
    }

    pub fn bone(&self, part: Part) -> usize {
        self.bones[part as usize]
    }

    /// The part that a bone's skin moves with.
    pub fn owner(&self, bone: usize) -> Option<Part> {
        *self.owners.get(bone)?
    }

    /// From the knuckle out.
    pub(crate) fn finger_bones(&self, side: Side, finger: Finger) -> impl Iterator<Item = usize> {
        self.fingers[side as usize].iter().filter(move |bone| bone.finger == finger).map(|bone| bone.bone)
    }

    /// Whether the rig has a bone of its own for the part.
    pub fn is_real(&self, part: Part) -> bool {
        self.bone(part) < self.real_bones
    }

    /// The rig's own bone that moves the part.
    pub fn carrier(&self, part: Part) -> usize {
        self.skeleton.lineage(self.bone(part)).find(|&bone| bone < self.real_bones).unwrap_or_default()
    }

    /// A part's anatomical frame in `pose`.
    pub fn part_pose(&self, pose: &SkeletonPose, part: Part) -> Pose {
        let bone = pose.global(self.bone(part)).pose;
        Pose::from_parts(
            bone.translation,
            (bone.rotation * self.to_bone[part as usize].inverse()).normalize(),
        )
    }

    /// The rotation of a part's bone, when the part has the anatomical `rotation`.
    pub fn bone_rotation(&self, part: Part, rotation: Quat) -> Quat {
        rotation * self.to_bone[part as usize]
    }

    /// The bone between the chest and an upper arm, if there is one.
    pub fn collarbone(&self, side: Side) -> Option<usize> {
        let parent = self.skeleton.bones()[self.bone(side.arm()[0])].parent?;
        (!self.skeleton.is_within(self.bone(Part::Head), parent)).then_some(parent)
    }

    /// The first bone on the way from the chest to the head that bears no arm, if there is one.
    pub fn neck(&self) -> Option<usize> {
        let bears_no_arm = |&bone: &usize| {
            Side::BOTH.into_iter().all(|side| !self.skeleton.is_within(self.bone(side.arm()[0]), bone))
        };
        self.skeleton.lineage(self.bone(Part::Head)).skip(1).take_while(bears_no_arm).last()
    }

    /// From a part's joint to the next, in the skeleton's units. Zero for heads, hands and feet.
    pub fn length(&self, part: Part) -> f32 {
        part.next().map_or(0.0, |next| self.at(next).distance(self.at(part)))
    }

    /// The height of a person of these proportions, in the skeleton's units.
    pub fn height(&self) -> f32 {
        let leg = self.length(Part::LeftUpperLeg) + self.length(Part::LeftLowerLeg);
        let pelvis = self.at(Part::LeftUpperLeg).midpoint(self.at(Part::RightUpperLeg));
        (leg + pelvis.distance(self.at(Part::Head))) / SPAN_SHARE
    }

    /// How far the ankles are above the soles: down to the skeleton's origin, if that is a likely ground.
    pub fn ankle_height(&self) -> f32 {
        let above_origin = -self.part_pose(&self.rest, Part::LeftFoot).inverse().translation.y;
        if (0.01..0.15).contains(&(above_origin / self.height())) {
            above_origin
        } else {
            0.04 * self.height()
        }
    }

    fn at(&self, part: Part) -> Vec3 {
        self.rest.position(self.bone(part))
    }

    fn rest_frames(&self, meanings: &[ParsedName]) -> [Quat; Part::COUNT] {
        let trunk = (self.at(Part::Head)
            - self.at(Part::LeftUpperLeg).midpoint(self.at(Part::RightUpperLeg)))
        .normalize_or(Vec3::Y);
        let nearest_axis = Vec3::AXES[trunk.abs().max_position()] * trunk.signum();
        let up = if trunk.dot(nearest_axis) > UPRIGHT_COSINE { nearest_axis } else { trunk };
        let across =
            |limb: fn(Side) -> [Part; 3]| self.at(limb(Side::Left)[0]) - self.at(limb(Side::Right)[0]);
        let body = align([Vec3::Y, Vec3::X], [up, across(Side::arm) + across(Side::leg)]);

        let mut frames = [body; Part::COUNT];
        for side in Side::BOTH {
            for [upper, lower, end] in [side.arm(), side.leg()] {
                let bones = [self.at(lower) - self.at(upper), self.at(end) - self.at(lower)];
                let axis = upper.axis();
                frames[upper as usize] = if upper.is_arm() && bones[0].angle_between(bones[1]) > TELLING_BEND
                {
                    align([axis, Vec3::Z], bones)
                } else {
                    arc(body * axis, bones[0]) * body
                };
                frames[lower as usize] = arc(bones[0], bones[1]) * frames[upper as usize];
            }
            frames[side.hand() as usize] =
                self.hand_frame(meanings, side).unwrap_or(frames[side.arm()[1] as usize]);
        }
        frames
    }

    /// From the knuckles, where the rig has two or more.
    fn hand_frame(&self, meanings: &[ParsedName], side: Side) -> Option<Quat> {
        let hand = self.bone(side.hand());
        let knuckle =
            |finger: &Finger| fingers::chain(&self.skeleton, meanings, hand, *finger).first().copied();
        let knuckles: Vec<Vec3> =
            Finger::ALL[1..].iter().filter_map(knuckle).map(|bone| self.rest.position(bone)).collect();
        let [first, .., last] = knuckles[..] else { return None };
        Some(align(
            [side.hand().axis(), Vec3::Z],
            [first.midpoint(last) - self.rest.position(hand), first - last],
        ))
    }
}

fn owners(skeleton: &Skeleton, meanings: &[ParsedName], bones: &[usize; Part::COUNT]) -> Vec<Option<Part>> {
    let mut owners = vec![None; meanings.len()];
    for &bone in skeleton.order() {
        let own = Part::ALL.into_iter().find(|&part| bones[part as usize] == bone);
        owners[bone] = own.or(match meanings[bone].role {
            Some(Role::Finger(Finger::Thumb)) => None,
            Some(Role::Neck) => Some(Part::Head),
            _ => skeleton.bones()[bone].parent.and_then(|parent| owners[parent]),
        });
    }
    owners
}
