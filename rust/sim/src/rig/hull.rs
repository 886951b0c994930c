//! Fits a convex hull to the skin of each part.

use super::{Humanoid, SkinPoint};
use crate::Part;
use crate::core::math::{Vec3, arc, sphere};
use crate::core::time_slicing::{WorkBudget, complete};
use crate::physics::RoundedHull;
use rapier3d::prelude::SharedShape;
use std::f32::consts::TAU;

/// Directions in which a hull is sampled. More make it smoother, and its contacts dearer.
const DIRECTIONS: usize = 96;

/// A part with fewer vertices than this is sized from proportions.
const MIN_POINTS: usize = 8;

/// A hull is a core swept by a ball of this share of its least half-width. Shallow contacts then
/// never reach the core, which spares the solver its costly search for a penetration depth.
const ROUNDING: f32 = 0.25;

/// What each of its points adds to the making of a hull, in the units of [`WorkBudget`].
const HULL_WORK: usize = 800;

/// Each part's hull in its anatomical space, and the body's height, in metres for a skeleton of world `scale`.
pub(crate) fn fit_hulls(
    humanoid: &Humanoid,
    skin: &[SkinPoint],
    scale: f32,
) -> ([SharedShape; Part::COUNT], f32) {
    let (rest, to_foot) = (humanoid.rest(), humanoid.part_pose(humanoid.rest(), Part::LeftFoot).inverse());
    let on_head = skin
        .iter()
        .filter(|point| point.position.is_finite() && humanoid.owner(point.bone) == Some(Part::Head));
    let crown = on_head
        .map(|point| (to_foot * rest.global(point.bone).point(point.position)).y + humanoid.ankle_height());
    let height = crown.fold(humanoid.height(), f32::max) * scale;
    let clouds = part_clouds(humanoid, skin, scale);
    let hulls = Part::ALL.map(|part| {
        let by_proportion = || wrap(&proportioned(humanoid, part, scale));
        wrap(&clouds[part as usize])
            .or_else(by_proportion)
            .unwrap_or_else(|| SharedShape::ball(0.03 * height))
    });
    (hulls, height)
}

/// Each part's skin in its anatomical space, in metres.
pub(crate) fn part_clouds(humanoid: &Humanoid, skin: &[SkinPoint], scale: f32) -> [Vec<Vec3>; Part::COUNT] {
    let mut clouds: [Vec<Vec3>; Part::COUNT] = Default::default();
    for point in skin.iter().filter(|point| point.position.is_finite()) {
        if let Some(part) = humanoid.owner(point.bone) {
            clouds[part as usize].push(humanoid.rest().global(point.bone).point(point.position));
        }
    }
    share_with_stand_ins(humanoid, &mut clouds);
    for (cloud, part) in clouds.iter_mut().zip(Part::ALL) {
        let frame = humanoid.part_pose(humanoid.rest(), part).inverse();
        cloud.iter_mut().for_each(|point| *point = frame * *point * scale);
    }
    clouds
}

/// Cuts the skin of a limb or a trunk that is one bone into slices for its parts. Such meshes are coarse, so each
/// slice takes all of the limb's points, pressed in between its own two ends.
fn share_with_stand_ins(humanoid: &Humanoid, clouds: &mut [Vec<Vec3>; Part::COUNT]) {
    let is_cut =
        |part: &Part| !humanoid.is_real(*part) && (part.side().is_some() || !humanoid.is_real(Part::Chest));
    for part in Part::ALL.into_iter().filter(is_cut) {
        let Some(parent) = part.parent() else { continue };
        let [above, joint] = [parent, part].map(|part| humanoid.rest().position(humanoid.bone(part)));
        let head = humanoid.rest().position(humanoid.bone(Part::Head));
        let along = if part.is_torso() { head - joint } else { joint - above }.normalize_or_zero();
        let past = |point: &Vec3| along * (*point - joint).dot(along);
        let whole = std::mem::take(&mut clouds[parent as usize]);
        let is_past = |point: &Vec3| (*point - joint).dot(along) > 0.0;
        clouds[part as usize] =
            whole.iter().map(|point| if is_past(point) { *point } else { *point - past(point) }).collect();
        clouds[parent as usize] =
            whole.iter().map(|point| if is_past(point) { *point - past(point) } else { *point }).collect();
    }
}

/// A rounded hull through the cloud's outermost points. `None` for a sparse or flat cloud.
pub(crate) fn wrap(cloud: &[Vec3]) -> Option<SharedShape> {
    complete(wrap_sliced(cloud, &mut WorkBudget::default()))
}

pub(crate) async fn wrap_sliced(cloud: &[Vec3], budget: &mut WorkBudget) -> Option<SharedShape> {
    let (min, max) =
        cloud.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(*point), max.max(*point)));
    let (centre, half) = (min.midpoint(max), (max - min) / 2.0);
    if cloud.len() < MIN_POINTS || !half.is_finite() || half.min_element() < 0.02 * half.max_element() {
        return None;
    }
    let radius = ROUNDING * half.min_element();
    let shrink = (half - radius) / half;
    let mut core: Vec<Vec3> = Vec::with_capacity(DIRECTIONS + 6);
    for direction in sphere(DIRECTIONS).chain(Vec3::AXES).chain(Vec3::AXES.map(|axis| -axis)) {
        // Dividing by the size spreads the samples evenly over a long part.
        let direction = direction / half;
        let farther = |best: (f32, Vec3), point: &Vec3| {
            if point.dot(direction) >= best.0 { (point.dot(direction), *point) } else { best }
        };
        let (_, outermost) = cloud.iter().fold((f32::MIN, centre), farther);
        let point = centre + (outermost - centre) * shrink;
        if core.iter().all(|kept| kept.distance(point) > radius / 4.0) {
            core.push(point);
        }
        budget.spend(2 * cloud.len() + HULL_WORK).await;
    }
    RoundedHull::around(&core, radius)
}

/// Points on a tube of an average person's girth.
fn proportioned(humanoid: &Humanoid, part: Part, scale: f32) -> Vec<Vec3> {
    use Part::*;
    let height = humanoid.height();
    let length = humanoid.length(part) / height;
    // As shares of the height: where the tube starts and ends, and its half-widths at both.
    let (span, start, end) = match part {
        Hips => ([-0.05, length], [0.09, 0.06], [0.08, 0.055]),
        Spine => ([0.0, length], [0.08, 0.055], [0.085, 0.062]),
        Chest => ([0.0, 0.65 * length], [0.085, 0.065], [0.09, 0.045]),
        Head => ([-0.02, 0.1], [0.038, 0.048], [0.038, 0.048]),
        LeftUpperArm | RightUpperArm => ([0.0, length], [0.028, 0.028], [0.023, 0.023]),
        LeftLowerArm | RightLowerArm => ([0.0, length], [0.023, 0.023], [0.015, 0.017]),
        LeftHand | RightHand => ([0.0, 0.1], [0.011, 0.022], [0.007, 0.022]),
        LeftUpperLeg | RightUpperLeg => ([0.0, length], [0.045, 0.047], [0.032, 0.032]),
        LeftLowerLeg | RightLowerLeg => ([0.0, length], [0.032, 0.032], [0.02, 0.022]),
        LeftFoot | RightFoot => return foot(humanoid, scale),
    };
    let turn = arc(Vec3::Y, part.axis());
    // Some rigs have their hips' bone on the floor.
    let base = if part == Hips {
        (humanoid.part_pose(humanoid.rest(), Hips).inverse()
            * humanoid.rest().position(humanoid.bone(LeftUpperLeg)))
        .y
        .max(0.0)
            / height
    } else {
        0.0
    };
    let span = [span[0] + base, span[1].max(span[0] + base + 0.04)];
    let rings =
        [(span[0], start), (span[1], end)].into_iter().flat_map(|(y, [x, z])| ring(Vec3::Y * y, x, z));
    rings.map(|point| turn * point * height * scale).collect()
}

/// A box from the ankle down to the sole.
fn foot(humanoid: &Humanoid, scale: f32) -> Vec<Vec3> {
    let height = humanoid.height();
    let ankle = humanoid.ankle_height() / height;
    let corner = |bits: u8| {
        let pick = |bit: u8, low: f32, high: f32| if bits & bit == 0 { low } else { high };
        Vec3::new(pick(1, -0.026, 0.026), pick(2, -ankle, 0.0), pick(4, -0.035, 0.11)) * height * scale
    };
    (0..8).map(corner).collect()
}

/// Points on a level ellipse.
pub(crate) fn ring(centre: Vec3, half_width: f32, half_depth: f32) -> impl Iterator<Item = Vec3> {
    const POINTS: usize = 24;
    (0..POINTS).map(move |index| {
        let (sine, cosine) = (TAU * index as f32 / POINTS as f32).sin_cos();
        centre + Vec3::new(cosine * half_width, 0.0, sine * half_depth)
    })
}
