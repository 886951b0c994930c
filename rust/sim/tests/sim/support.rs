use embrace_sim::core::math::{Pose, Quat, Similarity, Vec3};
use embrace_sim::physics::{SceneryGeometry, SceneryId, SceneryShape, ShapeDef};
use embrace_sim::rig::{Bone, Skeleton};
use embrace_sim::{Side, Simulation};
use fastrand::Rng;

pub const DT: f32 = 1.0 / 90.0;

pub fn direction(random: &mut Rng) -> Vec3 {
    loop {
        let vector = Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        if (0.1..1.0).contains(&vector.length()) {
            return vector.normalize();
        }
    }
}

pub fn rotation(random: &mut Rng) -> Quat {
    Quat::from_axis_angle(direction(random), random.f32() * std::f32::consts::PI)
}

pub fn run(sim: &mut Simulation, seconds: f32) {
    (0..(seconds / DT).round() as usize).for_each(|_| sim.step(DT));
}

pub fn add_box(sim: &mut Simulation, id: u64, half_extents: Vec3, pose: Pose) {
    let geometry = SceneryGeometry::new(&ShapeDef::Box { half_extents }, glam::Mat3::IDENTITY).unwrap();
    sim.world.set_scenery_shapes(SceneryId(id), pose, &[SceneryShape { geometry, pose: Pose::IDENTITY }]);
}

/// Names, parents and positions of a person who faces +Z, with the arms `droop` radians below level.
pub fn joints(droop: f32) -> Vec<(String, Option<usize>, Vec3)> {
    let mut joints = Vec::new();
    let mut add = |name: String, parent: Option<usize>, at: Vec3| {
        joints.push((name, parent, at));
        Some(joints.len() - 1)
    };
    let hips = add("Hips".into(), None, Vec3::Y * 0.96);
    let spine = add("Spine".into(), hips, Vec3::Y * 1.08);
    let chest = add("Chest".into(), spine, Vec3::Y * 1.26);
    add("Head".into(), chest, Vec3::Y * 1.56);
    for side in Side::BOTH {
        let along = Vec3::new(droop.cos() * side.sign(), -droop.sin(), 0.0);
        let shoulder = Vec3::new(0.2 * side.sign(), 1.42, 0.0);
        let mut parent = chest;
        for (part, distance) in side.arm().into_iter().zip([0.0, 0.29, 0.55]) {
            parent = add(part.name().into(), parent, shoulder + along * distance);
        }
        let mut parent = hips;
        for (part, height) in side.leg().into_iter().zip([0.91, 0.5, 0.07]) {
            parent = add(part.name().into(), parent, Vec3::new(0.1 * side.sign(), height, 0.0));
        }
    }
    joints
}

/// Each bone gets the next of `axes` as its rotation in the skeleton's space.
pub fn skeleton(joints: &[(String, Option<usize>, Vec3)], mut axes: impl FnMut() -> Quat) -> Skeleton {
    let global: Vec<Pose> = joints.iter().map(|joint| Pose::from_parts(joint.2, axes())).collect();
    let bones = joints.iter().zip(&global).map(|((name, parent, _), pose)| {
        let local = parent.map_or(*pose, |parent| global[parent].inverse() * *pose);
        Bone { name: name.clone(), parent: *parent, rest: Similarity { pose: local, scale: 1.0 } }
    });
    Skeleton::new(bones.collect()).unwrap()
}

pub fn person() -> Skeleton {
    skeleton(&joints(0.0), || Quat::IDENTITY)
}
