//! How the feet stand under the body, and how they lie on the ground.

use super::Senses;
use super::senses::pelvis;
use crate::Side;
use crate::math::{Pose, Vec3, arc, flat};
use crate::ragdoll::Place;
use crate::rig::Posture;

/// The soles are in the space of the body's place.
pub(super) struct Stance {
    /// Where the clip has the body.
    pub place: Place,
    /// The clip's soles, or the walking ones if the clip does not stand on both.
    pub soles: [Place; 2],
    /// Level with each other, under the hips.
    pub walking: [Place; 2],
    /// The pelvis's height above the lower ankle.
    pub height: f32,
}

impl Stance {
    /// If it `squares` up, the clip's soles are not used.
    pub fn of(senses: &Senses, target: &Posture, squares: bool) -> Self {
        let (frames, leg) = (senses.blueprint.frames(target.pose), senses.leg_length());
        let place = senses.blueprint.place(&frames);
        let feet = Side::BOTH.map(|side| frames[side.foot() as usize]);
        let own = Side::BOTH.map(|side| place.inverse().then(senses.sole_place(side, feet[side as usize])));
        let walking = senses.blueprint.square_soles(&frames);
        let stands = (feet[0].translation.y - feet[1].translation.y).abs() < 0.03 * leg
            && own[0].centre.midpoint(own[1].centre).length() < 0.15 * senses.leg_unit();
        let height = (pelvis(&frames).y - feet[0].translation.y.min(feet[1].translation.y)).max(0.7 * leg);
        let squared = Side::BOTH.map(|side| {
            place.then(walking[side as usize]).centre
                - place.rotation() * flat(senses.blueprint.part(side.foot()).bounds.center())
        });
        let height = height + if squares { senses.blueprint.rise_over(&frames, squared) } else { 0.0 };
        Self { place, soles: if stands && !squares { own } else { walking }, walking, height }
    }

    /// The body's place, if this sole is where the stance has it.
    pub fn over(&self, side: Side, sole: Place) -> Place {
        sole.then(self.soles[side as usize].inverse())
    }

    /// The body's place that suits both soles best.
    pub fn between(&self, soles: [Place; 2]) -> Place {
        let yaw = self.over(Side::Left, soles[0]).lerp(self.over(Side::Right, soles[1]), 0.5).yaw;
        let middle = Place { centre: soles[0].centre.midpoint(soles[1].centre), yaw };
        middle.then(Place { centre: -self.soles[0].centre.midpoint(self.soles[1].centre), yaw: 0.0 })
    }
}

/// The pose of a foot whose sole lies flat at a place, on the ground near the height `about`.
pub(super) fn on_ground(senses: &Senses, side: Side, sole: Place, about: f32) -> Pose {
    let bounds = senses.blueprint.part(side.foot()).bounds;
    let ankle = (sole.centre - sole.rotation() * flat(bounds.center())).with_y(about);
    // On a stair the foot rests on the higher of what is under its heel and under its toes.
    let along = sole.rotation() * Vec3::Z * 0.8 * bounds.half_extents().z;
    let found = [along, -along].map(|end| senses.ground((sole.centre + end).with_y(about)));
    let highest =
        found.into_iter().flatten().max_by(|a, b| a.height_at(ankle).total_cmp(&b.height_at(ankle)));
    highest.map_or(Pose::from_parts(ankle, sole.rotation()), |ground| {
        Pose::from_parts(
            ankle.with_y(ground.height_at(ankle) + senses.ankle_height(side) / ground.normal.y),
            arc(Vec3::Y, ground.normal) * sole.rotation(),
        )
    })
}
