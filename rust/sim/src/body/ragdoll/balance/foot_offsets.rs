//! Steps leave the feet a little off the clip's, or squared up. They stay there until the clip moves them itself.

use crate::animation::Posture;
use crate::body::ragdoll::{Blueprint, Place};
use crate::body::surface::Frames;
use crate::core::math::{Vec3, lag_step};
use crate::{Part, Side};

/// How long the feet take to go back to a clip that steps, in seconds.
const RETURN_LAG: f32 = 0.3;

/// A foot that is farther off than this share of the height has no place in the clip's stance.
const MOST: f32 = 0.22;

#[derive(Default)]
pub(super) enum FootOffsets {
    #[default]
    None,
    Unmeasured,
    /// Each in the space of the clip's sole.
    Measured([Place; 2]),
}

impl FootOffsets {
    pub fn apply(&mut self, blueprint: &Blueprint, actual: &Frames, target: &mut Posture, returns_for: f32) {
        let clip = Side::BOTH.map(|side| target.part(side.foot()));
        let place = |side: Side| blueprint.sole(side, clip[side as usize]);
        if matches!(self, Self::Unmeasured) {
            *self = Self::Measured(Side::BOTH.map(|side| {
                let stray = place(side).inverse().then(blueprint.sole(side, actual[side.foot() as usize]));
                Place { centre: stray.centre.clamp_length_max(MOST * blueprint.height), ..stray }
            }));
        }
        let Self::Measured(foot_offsets) = self else { return };
        *foot_offsets =
            foot_offsets.map(|stray| stray.lerp(Place::default(), lag_step(RETURN_LAG, returns_for)));
        let moves = Side::BOTH.map(|side| place(side).move_to(place(side).then(foot_offsets[side as usize])));
        let rise = blueprint.rise_over(
            &blueprint.frames(target.pose),
            [0, 1].map(|side| moves[side] * clip[side].translation),
        );
        let poles = Side::BOTH.map(|side| target.pole(side.leg()));
        target.set_position(Part::Hips, target.position(Part::Hips) + Vec3::Y * rise);
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            target.plant(side, moves[index] * clip[index], moves[index].rotation * poles[index]);
        }
    }
}
