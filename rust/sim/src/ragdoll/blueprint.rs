//! The description of a ragdoll, apart from any live one.

use crate::drive::Spring;
use crate::math::{Pose, Vec3};
use crate::rig::{Humanoid, SkinPoint, fit_hulls, share_mass};
use crate::world::Solid;
use crate::{Part, PartSet};
use rapier3d::prelude::{MassProperties, SharedShape};

/// The person for whom the torque caps are stated: 70 kg by 1.8 m.
const REFERENCE_SIZE: f32 = 70.0 * 1.8;

/// A standing leg's joints move the body above them, not the light limb below. This is that load's
/// radius of gyration, as a share of the height.
const STANCE_GYRATION: f32 = 0.09;

/// Parts nearer than this at rest, as a share of the height, never collide.
const REST_CLEARANCE: f32 = 0.003;

pub(crate) struct PartPlan {
    pub hull: SharedShape,
    pub mass: MassProperties,
    pub collides_with: PartSet,
    /// The motor between this part and its parent.
    pub spring: Spring,
    pub max_torque: f32,
    pub load: Load,
}

pub struct Blueprint {
    pub humanoid: Humanoid,
    /// The skeleton's world scale when it was fitted.
    pub scale: f32,
    pub total_mass: f32,
    /// In metres.
    pub height: f32,
    parts: [PartPlan; Part::COUNT],
}

impl Blueprint {
    pub fn new(humanoid: Humanoid, skin: &[SkinPoint], scale: f32, total_mass: f32) -> Self {
        let height = humanoid.height() * scale;
        let rest = Part::ALL.map(|part| {
            let pose = humanoid.part_pose(humanoid.rest(), part);
            Pose::from_parts(pose.translation * scale, pose.rotation)
        });
        let hulls = fit_hulls(&humanoid, skin, scale);
        let masses = share_mass(&hulls, total_mass, height);
        let parts = Part::ALL.map(|part| {
            let stance = if part.is_leg() { total_mass * (STANCE_GYRATION * height).powi(2) } else { 0.0 };
            let (hertz, max_torque) = muscle(part);
            let load = load(part, &masses, &rest);
            PartPlan {
                hull: hulls[part as usize].clone(),
                mass: masses[part as usize],
                collides_with: colliding_parts(part, &hulls, &rest, REST_CLEARANCE * height),
                spring: Spring::tuned(hertz, 1.0, load.inertia.max(stance)),
                load,
                max_torque: max_torque * total_mass * height / REFERENCE_SIZE,
            }
        });
        Self { humanoid, scale, total_mass, height, parts }
    }

    pub(crate) fn part(&self, part: Part) -> &PartPlan {
        &self.parts[part as usize]
    }

    /// From a hand's wrist to the middle of its palm's surface, in the hand's space.
    pub(crate) fn palm(&self, hand: Part) -> Vec3 {
        let bounds = self.part(hand).hull.compute_local_aabb();
        bounds.center().with_y(bounds.mins.y)
    }
}

/// A joint's frequency in hertz, and about the torque that an adult has there, in newton-metres.
fn muscle(part: Part) -> (f32, f32) {
    use Part::*;
    match part {
        Hips | Spine => (2.5, 200.0),
        Chest => (3.0, 160.0),
        Head => (5.0, 30.0),
        LeftUpperArm | RightUpperArm => (4.0, 60.0),
        LeftLowerArm | RightLowerArm => (6.0, 45.0),
        LeftHand | RightHand => (8.0, 10.0),
        LeftUpperLeg | RightUpperLeg | LeftLowerLeg | RightLowerLeg => (5.0, 200.0),
        LeftFoot | RightFoot => (3.0, 140.0),
    }
}

/// A part and all that hangs from it, about the part's joint and stretched out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub inertia: f32,
    /// The sum of each mass times its distance.
    pub moment: f32,
    /// The distance to the farthest mass.
    pub reach: f32,
}

fn load(part: Part, masses: &[MassProperties; Part::COUNT], rest: &[Pose; Part::COUNT]) -> Load {
    Part::ALL.into_iter().filter(|other| other.hangs_from(part)).fold(Load::default(), |load, other| {
        let mass = &masses[other as usize];
        let arm = (rest[other as usize] * mass.local_com).distance(rest[part as usize].translation);
        Load {
            inertia: load.inertia + mass.principal_inertia().x + mass.mass() * arm * arm,
            moment: load.moment + mass.mass() * arm,
            reach: load.reach.max(arm),
        }
    })
}

/// Every part but those that are jointed to this one or touch it at rest.
fn colliding_parts(
    part: Part,
    hulls: &[SharedShape; Part::COUNT],
    rest: &[Pose; Part::COUNT],
    clearance: f32,
) -> PartSet {
    let solid = |part: Part| Solid { pose: rest[part as usize], shape: &hulls[part as usize] };
    let collides = |other: &Part| {
        // Ordered, so that both parts of a pair get the same answer.
        let (first, second) = (part.min(*other), part.max(*other));
        first != second && second.parent() != Some(first) && solid(first).gap(&solid(second)) > clearance
    };
    Part::ALL.into_iter().filter(collides).collect()
}
