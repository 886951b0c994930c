//! The pose that a character has when nothing else is asked of it: its clip, with the feet where they stand.
//!
//! Steps leave the feet a little off the clip's, or squared up. They stay there until the clip moves them itself.

use crate::Side;
use crate::body::ragdoll::{ControlTarget, FloorPose};
use crate::control::{Layer, LayerContext};
use crate::core::math::{Vec3, lag_step};

/// How long the feet take to go back to a clip that steps, in seconds.
const RETURN_LAG: f32 = 0.3;

/// A foot that is farther off than this share of the height has no place in the clip's stance.
const MAX_OFFSET: f32 = 0.22;

#[derive(Default)]
pub(crate) struct IdleLayer {
    has_stepped: bool,
    /// Each in the space of the clip's sole.
    foot_offsets: Option<[FloorPose; 2]>,
}

impl Layer for IdleLayer {
    fn is_idle(&self) -> bool {
        true
    }

    fn apply(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        if control.balance.is_at_ease() && context.ragdoll.interruptions.reset.is_none() {
            self.place_feet(context, control);
        } else {
            *self = Self { has_stepped: control.balance.is_stepping, foot_offsets: None };
        }
        control.keep_as_base();
    }
}

impl IdleLayer {
    fn place_feet(&mut self, context: &LayerContext, control: &mut ControlTarget) {
        let (blueprint, mut pose) = (&context.ragdoll.blueprint, control.pose());
        let clip = Side::BOTH.map(|side| pose.part(side.foot()));
        let place = |side: Side| blueprint.sole(side, clip[side as usize]);
        if std::mem::take(&mut self.has_stepped) {
            self.foot_offsets = Some(Side::BOTH.map(|side| {
                let actual = blueprint.sole(side, context.world.pose(context.ragdoll.handle(side.foot())));
                let offset = place(side).inverse().then(actual);
                FloorPose { centre: offset.centre.clamp_length_max(MAX_OFFSET * blueprint.height), ..offset }
            }));
        }
        let Some(offsets) = &mut self.foot_offsets else { return };
        if control.balance.is_clip_stepping {
            *offsets =
                offsets.map(|offset| offset.lerp(FloorPose::default(), lag_step(RETURN_LAG, context.dt)));
        }
        let moves = Side::BOTH.map(|side| place(side).move_to(place(side).then(offsets[side as usize])));
        let rise =
            blueprint.rise_over(&pose.frames(), [0, 1].map(|side| moves[side] * clip[side].translation));
        pose.move_hips(Vec3::Y * rise);
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            pose.plant(side, moves[index] * clip[index], moves[index].rotation * pose.pole(side.leg()));
        }
        control.set_pose(pose);
    }
}
