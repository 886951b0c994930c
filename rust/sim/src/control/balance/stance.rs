//! How the feet stand under the body, and how they lie on the ground.

use super::BalanceContext;
use crate::Side;
use crate::animation::BodyPose;
use crate::animation::motion::pelvis;
use crate::body::ragdoll::FloorPose;
use crate::core::math::{Pose, Vec3, align, flat};

/// Ground whose normal is at least this upright is level.
pub(super) const LEVEL: f32 = 0.99;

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
        // It keeps the heading that `Blueprint::sole` reads.
        let across = sole.rotation() * Vec3::X;
        let rotation = align(
            [Vec3::Y, Vec3::X],
            [ground.normal, across - Vec3::Y * across.dot(ground.normal) / ground.normal.y],
        );
        let centre = sole.centre.with_y(ground.height_at(sole.centre));
        Pose::from_parts(centre - rotation * bounds.center().with_y(bounds.mins.y), rotation)
    })
}

/// No foot lands more than this many leg lengths above or below the other, if it can help it.
pub(super) const MOST_STAIR: f32 = 0.29;

/// The place nearest to `wanted` at which the sole lies on one tread, within a stair of an ankle at the height `about`.
pub(super) fn foothold(context: &BalanceContext, side: Side, wanted: FloorPose, about: f32) -> FloorPose {
    /// In metres.
    const EVEN: f32 = 0.02;
    /// As shares of the sole: nothing higher lies within the first, and the second is borne. A foot that is too long for its tread makes do with the later pair.
    const FITS: [[f32; 2]; 2] = [[1.12, 0.55], [1.03, 0.15]];
    /// It is moved by up to this many times this share of half its length.
    const RINGS: usize = 8;
    const RING: f32 = 0.17;
    let (half, floor) =
        (context.blueprint.part(side.foot()).bounds.half_extents(), about - context.ankle_height(side));
    let fits = |centre: Vec3, [clear, borne]: [f32; 2]| {
        let Some(middle) = context.ground(centre.with_y(floor)) else { return false };
        let rise = |x: f32, z: f32| {
            let spot = centre + wanted.rotation() * Vec3::new(x * half.x, 0.0, z * half.z);
            Some(context.ground(spot.with_y(middle.point.y))?.point.y - middle.height_at(spot))
        };
        let corners = |size: f32| {
            [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)]
                .into_iter()
                .map(move |(x, z)| rise(x * size, z * size))
        };
        (middle.normal.y < LEVEL || (middle.point.y - floor).abs() < MOST_STAIR * context.leg_unit())
            && corners(clear).all(|rise| rise.is_none_or(|rise| rise < EVEN))
            && corners(borne).all(|rise| rise.is_some_and(|rise| rise > -EVEN))
    };
    let centres = || {
        let shifts = (1..=RINGS).flat_map(|ring| {
            [Vec3::Z, Vec3::NEG_Z, Vec3::X * side.sign(), Vec3::NEG_X * side.sign()]
                .map(|way| way * RING * half.z * ring as f32)
        });
        [Vec3::ZERO].into_iter().chain(shifts).map(|shift| wanted.centre + wanted.rotation() * shift)
    };
    let found = FITS.into_iter().find_map(|fit| centres().find(|centre| fits(*centre, fit)));
    FloorPose { centre: found.unwrap_or(wanted.centre), ..wanted }
}
