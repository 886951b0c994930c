mod rig;
mod tick;

use super::{RagdollHandle, ragdoll_of};
use crate::report::{self, ErrorLatch};
use crate::stage;
use embrace_sim::content::closest;
use embrace_sim::interact::face::{Expression, FaceSettings};
use godot::classes::AnimationTree;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
pub use rig::{FaceRig, meshes_of};

/// Gives a character eyes that look and blink, a head that follows them, and expressions.
///
/// Add it directly under an `ActiveRagdoll`. It finds the eye bones and the blend shapes by their names, and does
/// without those that the rig lacks.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct EmbraceFace {
    /// What it looks at. Without one, it attends to a near player, a hand that touches it and where it is going.
    #[export]
    #[var(get)]
    look_target: Option<Gd<Node3D>>,
    /// It looks at a player within this distance. At 0 it takes no notice of players.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = FaceSettings::default().attention_range)]
    attention_range: f32,
    /// Whether the head follows the eyes.
    #[export]
    #[init(val = true)]
    turn_head: bool,
    /// Whether it blinks.
    #[export]
    #[init(val = true)]
    blink: bool,
    /// A tree whose Add2, Blend2 or BlendSpace1D nodes named `pleased`, `startled` and `displeased` get those values.
    #[export]
    #[var(get)]
    animation_tree: Option<Gd<AnimationTree>>,

    /// The bone of the character's left eye. By default it is found by its name.
    #[export_group(name = "Mapping")]
    #[export]
    left_eye_bone: StringName,
    /// Likewise for the right eye.
    #[export]
    right_eye_bone: StringName,
    /// The blend shapes that close the eyes. Like each list here, it takes the place of the known names unless it is empty.
    #[export]
    blink_shapes: PackedStringArray,
    /// The shapes that turn the eyes to the character's left. Look shapes are used where there are no eye bones.
    #[export]
    look_left_shapes: PackedStringArray,
    /// The shapes that turn the eyes to the character's right.
    #[export]
    look_right_shapes: PackedStringArray,
    /// The shapes that turn the eyes up.
    #[export]
    look_up_shapes: PackedStringArray,
    /// The shapes that turn the eyes down.
    #[export]
    look_down_shapes: PackedStringArray,
    /// The shapes that show `pleased`.
    #[export]
    pleased_shapes: PackedStringArray,
    /// The shapes that show `startled`.
    #[export]
    startled_shapes: PackedStringArray,
    /// The shapes that show `displeased`.
    #[export]
    displeased_shapes: PackedStringArray,

    /// How pleased it is now, from 0 to 1.
    #[var(no_set)]
    pleased: f32,
    /// How startled it is now, from 0 to 1.
    #[var(no_set)]
    startled: f32,
    /// How displeased it is now, from 0 to 1.
    #[var(no_set)]
    displeased: f32,
    /// How far its lids are closed now, from 0 to 1.
    #[var(no_set)]
    eyes_closed: f32,

    ragdoll_handle: RagdollHandle,
    rig: Option<FaceRig>,
    /// Seconds until it looks again for modifiers and mappings that have changed.
    survey_due: f32,
    /// About its mapping.
    caution: ErrorLatch,
    base: Base<Node3D>,
}

#[godot_api]
impl EmbraceFace {
    /// Shows `pleased`, `startled` or `displeased` at a `strength` from 0 to 1, which then fades. Call it in each frame to hold it.
    #[func]
    fn express(&mut self, expression: StringName, #[opt(default = 1.0)] strength: f32) {
        let (name, node) = (expression.to_string(), self.to_gd().upcast());
        let Some(expression) = Expression::ALL.into_iter().find(|known| known.name() == name) else {
            let hint = closest(&name, Expression::ALL.map(Expression::name).into_iter()).unwrap_or_default();
            return report::error(
                &node,
                &format!("\"{name}\" is not an expression. Did you mean \"{hint}\"?"),
            );
        };
        let strength = report::sane(&node, "strength", strength, 0.0, [0.0, 1.0]);
        self.ragdoll_handle.edit(|character| character.face_mut().express(expression, strength));
    }

    #[func]
    fn get_look_target(&self) -> Option<Gd<Node3D>> {
        super::if_alive(&self.look_target)
    }

    #[func]
    fn get_animation_tree(&self) -> Option<Gd<AnimationTree>> {
        super::if_alive(&self.animation_tree)
    }

    #[func]
    fn set_attention_range(&mut self, value: f32) {
        self.attention_range = report::sane(
            &self.to_gd().upcast(),
            "attention_range",
            value,
            self.attention_range,
            [0.0, 1000.0],
        );
    }
}

#[godot_api]
impl INode3D for EmbraceFace {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name.to_string().ends_with("_eye_bone")
            && let Ok(ragdoll) = ragdoll_of::<Self>(&self.base())
        {
            super::suggest(property, super::bone_names(&ragdoll));
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let ragdoll = ragdoll_of::<Self>(&self.base());
        let check_mapping = |ragdoll: Gd<super::ActiveRagdoll>| {
            ragdoll.bind().skeleton().map_or(Ok(()), |skeleton| self.mapping().check(&skeleton))
        };
        report::warnings(
            ragdoll.clone().and_then(super::check_humanoid).and_then(|_| ragdoll.and_then(check_mapping)),
        )
    }
}
