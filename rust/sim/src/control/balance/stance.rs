//! How the feet stand under the body, and how they lie on the ground.

use super::BalanceContext;
use super::context::pelvis;
use crate::Side;
use crate::animation::BodyPose;
use crate::body::ragdoll::FloorPose;
use crate::core::math::{Pose, Vec3, arc, flat};

/// The soles are in the space of the body's place.
pub(super) struct Stance {
    /// Where the clip has the body.
    pub place: FloorPose,
    /// The clip's soles, or the walking ones if the clip does not stand on both.
    pub soles: [FloorPose; 2],
    /// Level with each other, under the hips.
    pub walking: [FloorPose; 2],
    /// The pelvis's height above the lower ankle.
    pub height: f32,
}

impl Stance {
    /// If it `squares` up, the clip's soles are not used.
    pub fn of(context: &BalanceContext, target: &BodyPose, squares: bool) -> Self {
        let (frames, leg) = (target.frames(), context.leg_length());
        let place = context.blueprint.place(&frames);
        let feet = Side::BOTH.map(|side| frames[side.foot() as usize]);
        let own = Side::BOTH.map(|side| place.inverse().then(context.sole_place(side, feet[side as usize])));
        let walking = context.blueprint.square_soles(&frames);
        let stands = (feet[0].translation.y - feet[1].translation.y).abs() < 0.03 * leg
            && own[0].centre.midpoint(own[1].centre).length() < 0.15 * context.leg_unit();
        let height = (pelvis(&frames).y - feet[0].translation.y.min(feet[1].translation.y)).max(0.7 * leg);
        let squared = Side::BOTH.map(|side| {
            place.then(walking[side as usize]).centre
                - place.rotation() * flat(context.blueprint.part(side.foot()).bounds.center())
        });
        let height = height + if squares { context.blueprint.rise_over(&frames, squared) } else { 0.0 };
        Self { place, soles: if stands && !squares { own } else { walking }, walking, height }
    }

    /// The body's place, if this sole is where the stance has it.
    pub fn over(&self, side: Side, sole: FloorPose) -> FloorPose {
        sole.then(self.soles[side as usize].inverse())
    }

    /// The body's place that suits both soles best.
    pub fn between(&self, soles: [FloorPose; 2]) -> FloorPose {
        let yaw = self.over(Side::Left, soles[0]).lerp(self.over(Side::Right, soles[1]), 0.5).yaw;
        let middle = FloorPose { centre: soles[0].centre.midpoint(soles[1].centre), yaw };
        middle.then(FloorPose { centre: -self.soles[0].centre.midpoint(self.soles[1].centre), yaw: 0.0 })
    }
}

/// The pose of a foot whose sole lies flat at a place, on the ground near the height `about`.
pub(super) fn on_ground(context: &BalanceContext, side: Side, sole: FloorPose, about: f32) -> Pose {
    let bounds = context.blueprint.part(side.foot()).bounds;
    let ankle = (sole.centre - sole.rotation() * flat(bounds.center())).with_y(about);
    // On a stair the foot rests on the higher of what is under its heel and under its toes.
    let along = sole.rotation() * Vec3::Z * 0.8 * bounds.half_extents().z;
    let found = [along, -along].map(|end| context.ground((sole.centre + end).with_y(about)));
    let highest =
        found.into_iter().flatten().max_by(|a, b| a.height_at(ankle).total_cmp(&b.height_at(ankle)));
    highest.map_or(Pose::from_parts(ankle, sole.rotation()), |ground| {
        Pose::from_parts(
            ankle.with_y(ground.height_at(ankle) + context.ankle_height(side) / ground.normal.y),
            arc(Vec3::Y, ground.normal) * sole.rotation(),
        )
    })
}

/// The place nearest to `wanted` at which the whole sole lies on one tread.
pub(super) fn foothold(context: &BalanceContext, side: Side, wanted: FloorPose, about: f32) -> FloorPose {
    let half = context.blueprint.part(side.foot()).bounds.half_extents();
    let is_even = |centre: &Vec3| {
        let middle = context.ground(centre.with_y(about));
        // The heel and the toes may overhang a lower tread a little, and nothing may lie under a higher one.
        let rise = |x: f32, z: f32| {
            let spot = *centre + wanted.rotation() * Vec3::new(x * half.x, 0.0, z * half.z);
            Some(context.ground(spot.with_y(middle?.point.y))?.point.y - middle?.height_at(spot))
        };
        let corners = |size: f32| {
            [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)]
                .into_iter()
                .map(move |(x, z)| rise(x * size, z * size))
        };
        middle.is_none()
            || (corners(1.08).all(|rise| rise.is_none_or(|rise| rise < 0.02))
                && corners(0.55).all(|rise| rise.is_some_and(|rise| rise > -0.02)))
    };
    let shifts = (1..5).flat_map(|ring| {
        [Vec3::Z, Vec3::NEG_Z, Vec3::X * side.sign(), Vec3::NEG_X * side.sign()]
            .map(|way| way * 0.28 * half.z * ring as f32)
    });
    let mut centres =
        [Vec3::ZERO].into_iter().chain(shifts).map(|shift| wanted.centre + wanted.rotation() * shift);
    FloorPose { centre: centres.find(is_even).unwrap_or(wanted.centre), ..wanted }
}
