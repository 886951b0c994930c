//! What balance stands on, for showing.

use super::BalanceContext;
use crate::Side;
use crate::body::ragdoll::RagdollView;
use crate::core::math::{Vec3, flat};
use crate::physics::World;
use glam::Vec3Swizzles;

pub(crate) struct SupportView {
    /// The corners of the area between the soles that bear weight, in order.
    pub support: Vec<Vec3>,
    pub centre_of_mass: Vec3,
    pub capture_point: Vec3,
}

impl SupportView {
    /// `None` unless it is on its feet.
    pub fn of(world: &World, ragdoll: &RagdollView) -> Option<Self> {
        let context = ragdoll.is_on_its_feet.then(|| BalanceContext::new(world, ragdoll))?;
        let planted = Side::BOTH.into_iter().filter(|&side| context.loads[side as usize] > 0.01);
        let corners: Vec<Vec3> =
            planted.flat_map(|side| context.sole(side, context.frame(side.foot()))).collect();
        let floor = corners.iter().map(|corner| corner.y).reduce(f32::min)?;
        // A corner is on the outside if some edge from it has all the others to one side.
        let is_edge = |from: &Vec3, to: &Vec3| {
            from != to
                && corners.iter().all(|other| (*to - *from).xz().perp_dot((*other - *from).xz()) >= -1e-7)
        };
        let mut support: Vec<Vec3> =
            corners.iter().filter(|from| corners.iter().any(|to| is_edge(from, to))).copied().collect();
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
        support.sort_by(|a, b| (*a - middle).xz().to_angle().total_cmp(&(*b - middle).xz().to_angle()));
        let ground = context.ground_under_feet().map_or(Vec3::ZERO, |ground| ground.velocity);
        let ahead = (context.velocity - ground) / context.topple_rate() + context.lever_of(ragdoll.push);
        Some(SupportView {
            support,
            centre_of_mass: context.centre,
            capture_point: flat(context.centre + ahead).with_y(floor),
        })
    }
}
