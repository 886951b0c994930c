mod blueprint_cache;
mod character;
mod editing;
mod first_fit;
mod fitting;
mod riding;
mod saving;
mod tick;
mod walk_clip;

use super::part_proxy::{self, Proxies};
use crate::bridge::{prop, spare_capsule_from};
use crate::convert::{transform, vector3};
use crate::report::{self, ErrorLatch};
use crate::resources::RagdollProfile;
use crate::stage::{self, StageMembership};
use embrace_sim::body::ragdoll::{BoneEdit, Ragdoll, RagdollSettings, State};
use embrace_sim::physics::World;
use embrace_sim::{Character, Part};
use fitting::Fitting;
use godot::classes::notify::Node3DNotification;
use godot::classes::{
    AnimationPlayer, Engine, ISkeletonModifier3D, PhysicsBody3D, Skeleton3D, SkeletonModifier3D,
};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

/// A physical body for a skinned character. It follows its animation through capped joint motors,
/// gives way, steps to catch itself, falls and gets up.
///
/// Add it directly under the model's `Skeleton3D`. It finds the bones and fits itself to the mesh.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct ActiveRagdoll {
    /// How the body relates to its animation. A change is blended.
    #[export(enum = (Active = 0, Limp = 1, Kinematic = 2, Sensor = 3))]
    #[var(set)]
    mode: i32,
    /// Scales the stiffness and the torque cap of every joint. At 0 the character collapses.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    strength: f32,
    /// The mass of all parts together. Setting it turns `auto_mass` off.
    #[export(range = (1.0, 200.0, 0.1, or_greater, suffix = "kg"))]
    #[var(get, set)]
    #[init(val = 70.0)]
    total_mass: f32,
    /// Whether `total_mass` follows the body's size. An adult weighs 70 kg.
    #[export]
    #[var(set)]
    #[init(val = true)]
    auto_mass: bool,
    /// The parts' bones, hulls, masses and motors. Without one, one is generated when the game runs.
    #[export]
    pub profile: Option<Gd<RagdollProfile>>,
    /// Whether it stops being solved while nothing can reach it. It follows its animation then, and wakes in time.
    #[export]
    #[var(set)]
    #[init(val = true)]
    can_sleep: bool,

    /// While nothing animates the skeleton, the character stands with its arms down, breathes and shifts its weight.
    #[export_group(name = "Motion")]
    #[export]
    #[init(val = true)]
    auto_idle: bool,
    /// A looping clip of the model's `AnimationPlayer` that walks forward. The character's own steps then have its style and pace.
    #[export]
    walk_clip: StringName,

    /// When this is off, a much larger assist keeps the character up whatever happens.
    #[export_group(name = "Balance")]
    #[export]
    #[init(val = true)]
    can_fall: bool,
    /// Whether it gets up by itself once it lies still. If not, it waits for `get_up`.
    #[export]
    #[init(val = true)]
    auto_get_up: bool,
    /// The node that is moved when it steps. By default the nearest `CharacterBody3D` above, else the
    /// model's root. It must be above the skeleton.
    #[export]
    #[var(get)]
    character: Option<Gd<Node3D>>,
    /// A clip of the model's `AnimationPlayer` that starts face down. Without one, it finds its own way up.
    #[export]
    get_up_front_clip: StringName,
    /// Likewise, a clip that starts face up.
    #[export]
    get_up_back_clip: StringName,

    /// How much the joints and their limits give, from 0, rigid, to 1, rubbery.
    #[export_group(name = "Joints")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    limit_softness: f32,
    /// The share of a joint's error that is removed in each substep.
    #[export(range = (0.05, 0.99, 0.01))]
    #[var(set)]
    #[init(val = RagdollSettings::default().softness.error_reduction)]
    error_reduction: f32,

    /// The layers that the parts are in.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: i64,
    /// The layers that the parts collide with.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,
    /// The layer in which raycasts and areas find the parts, as `EmbracePart`s. With none, they do not.
    #[export(flags_3d_physics)]
    #[init(val = part_proxy::DEFAULT_PROXY_LAYER)]
    proxy_layer: i64,

    /// Draws itself after each pose.
    pub face: Option<Gd<super::EmbraceFace>>,
    fitting: Fitting,
    /// Its parent, while it is in a simulation.
    joined_skeleton: Option<Gd<Skeleton3D>>,
    /// Something is connected to its contact signals.
    has_listeners: bool,
    default_character: Option<Gd<Node3D>>,
    /// Where the nearest node above both its character and its moving floor was in the last tick.
    shared_place: Option<Transform3D>,
    /// What it hangs from, and whether the sim has yet to hear of that.
    hold: Option<(Part, Gd<Node3D>)>,
    is_hold_new: bool,
    /// A restored state that names a node which was not in the tree yet.
    unresolved: Option<saving::SavedState>,
    /// It is disabled while its skeleton is not, and shows the animation.
    is_bypassed: bool,
    /// The clip that a get-up clip took the place of.
    interrupted: Option<(Gd<AnimationPlayer>, StringName)>,
    /// The clip that the sim has its gait from.
    gait_source: StringName,
    caution: ErrorLatch,
    pose_error: ErrorLatch,
    clip_error: ErrorLatch,
    membership: Option<StageMembership>,
    proxies: Proxies,
    edits: Vec<BoneEdit>,
    /// The pose that the editor has it show.
    preview: Vec<BoneEdit>,
    error_latch: ErrorLatch,
    /// It came with a scene that was being loaded, so its first fit stalls nothing.
    is_preloaded: bool,
    watched_floor: Option<first_fit::WatchedFloor>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ActiveRagdoll {
    /// `part` has struck `other`, or been struck, at `speed` m/s. `normal` points out of `other`. Both vectors are in world space.
    #[signal]
    fn impacted(part: StringName, other: Option<Gd<Node>>, position: Vector3, normal: Vector3, speed: f32);

    /// `part` began to touch `other`. `other_part` is empty unless `other` is an Embrace body.
    #[signal]
    fn contact_started(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    /// `part` no longer touches `other`, which is null if it has been freed.
    #[signal]
    fn contact_ended(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    /// It has lost its balance toward `direction`, and is stepping to catch itself.
    #[signal]
    fn staggered(direction: Vector3);

    /// It is falling, toward `direction` unless that is zero.
    #[signal]
    fn fell(direction: Vector3);

    /// It is standing again after a fall.
    #[signal]
    fn got_up();

    /// `foot`, which is `LeftFoot` or `RightFoot`, has landed at `position`, in a step of its own or of its clip. `speed` is the body's, over its floor.
    #[signal]
    fn stepped(foot: StringName, position: Vector3, speed: f32);

    /// Follows the animation through the joint motors, and keeps its balance.
    #[constant]
    const MODE_ACTIVE: i32 = 0;
    /// Has joint damping only.
    #[constant]
    const MODE_LIMP: i32 = 1;
    /// Follows the animation exactly, and pushes whatever is in the way.
    #[constant]
    const MODE_KINEMATIC: i32 = 2;
    /// Follows the animation exactly, reports contacts and pushes nothing.
    #[constant]
    const MODE_SENSOR: i32 = 3;

    #[func]
    fn get_character(&self) -> Option<Gd<Node3D>> {
        super::if_alive(&self.character)
    }

    #[func]
    fn set_mode(&mut self, value: i32) {
        if (Self::MODE_ACTIVE..=Self::MODE_SENSOR).contains(&value) {
            let before = std::mem::replace(&mut self.mode, value);
            self.wake_if(before != value);
        } else {
            report::error(
                &self.node(),
                &format!("{value} is not a mode, and is ignored. Use one of the MODE_ constants."),
            );
        }
    }

    #[func]
    fn set_limit_softness(&mut self, value: f32) {
        self.limit_softness =
            report::sane(&self.node(), "limit_softness", value, self.limit_softness, [0.0, 1.0]);
    }

    #[func]
    fn set_error_reduction(&mut self, value: f32) {
        self.error_reduction =
            report::sane(&self.node(), "error_reduction", value, self.error_reduction, [0.05, 0.99]);
    }

    #[func]
    fn set_strength(&mut self, value: f32) {
        self.wake_if(self.strength != value);
        self.strength = report::sane(&self.node(), "strength", value, self.strength, [0.0, 10.0]);
    }

    #[func]
    fn set_can_sleep(&mut self, value: bool) {
        self.wake_if(!value);
        self.can_sleep = value;
    }

    #[func]
    fn set_total_mass(&mut self, value: f32) {
        self.total_mass = report::sane(&self.node(), "total_mass", value, self.total_mass, [0.1, 10_000.0]);
        self.auto_mass &= value.is_nan();
    }

    #[func]
    fn get_total_mass(&self) -> f32 {
        let fitted = || {
            let current = self
                .fitting
                .current()
                .filter(|_| self.membership.is_some() && self.fitting.has_auto_mass())
                .cloned();
            current.or_else(|| self.base().is_inside_tree().then(|| self.trial_fit().ok())?)
        };
        self.given_mass().or_else(|| Some(fitted()?.total_mass)).unwrap_or(self.total_mass)
    }

    #[func]
    fn set_auto_mass(&mut self, value: bool) {
        (self.total_mass, self.auto_mass) = (self.get_total_mass(), value);
    }

    /// The text of a `limits` file whose ranges take in all of a player's clips, within what a person can do.
    #[func]
    fn derive_limits(&mut self, animator: Option<Gd<AnimationPlayer>>) -> GString {
        let derived = self.fit().and_then(|(blueprint, _)| {
            let clips = animator.iter().flat_map(|animator| {
                let names = animator.get_animation_list();
                names
                    .as_slice()
                    .iter()
                    .filter_map(|name| animator.get_animation(&name.to_string()))
                    .collect::<Vec<_>>()
            });
            let poses = clips.flat_map(|clip| crate::bridge::clip::poses(&clip, &blueprint.skeleton));
            embrace_sim::authoring::derive_limits(&blueprint, poses).ok_or(
                "derive_limits needs a humanoid, and an AnimationPlayer with clips of its bones.".to_owned(),
            )
        });
        GString::from(&derived.map_err(|fault| report::error(&self.node(), &fault)).unwrap_or_default())
    }

    /// The names of the parts. Empty if the skeleton cannot be used.
    #[func]
    fn get_parts(&mut self) -> PackedStringArray {
        self.fit()
            .iter()
            .flat_map(|(blueprint, _)| blueprint.named_parts())
            .map(|(_, name, _)| GString::from(name))
            .collect()
    }

    /// The index of a part's bone, or -1 if it has none.
    #[func]
    fn get_part_bone(&mut self, part: StringName) -> i32 {
        let (name, fitted) = (part.to_string(), self.fit());
        fitted
            .iter()
            .flat_map(|(blueprint, _)| blueprint.named_parts())
            .find(|part| part.1 == name)
            .map_or(-1, |part| part.2 as i32)
    }

    /// The simulated transform of a part's bone, in world space and unscaled.
    #[func]
    fn get_part_transform(&mut self, part: StringName) -> Transform3D {
        self.with_part(&part, |ragdoll, world, part| transform(ragdoll.watch().bone_pose(world, part)))
            .unwrap_or_default()
    }

    /// The net force that contacts put on a part in the last tick, in newtons and in world space.
    #[func]
    fn get_contact_force(&mut self, part: StringName) -> Vector3 {
        self.with_part(&part, |ragdoll, world, part| vector3(ragdoll.watch().contact_force(world, part)))
            .unwrap_or_default()
    }

    /// The force with which the balance assist pulls on the trunk, in newtons.
    #[func]
    fn get_assist_force(&self) -> Vector3 {
        self.act(|ragdoll, world| vector3(ragdoll.watch().assist_force(world))).unwrap_or_default()
    }

    /// The torque with which the balance assist turns the hips, in newton-metres.
    #[func]
    fn get_assist_torque(&self) -> Vector3 {
        self.act(|ragdoll, world| vector3(ragdoll.watch().assist_torque(world))).unwrap_or_default()
    }

    /// Pushes on a part for one tick, with a force in newtons and in world space.
    #[func]
    fn apply_force(&mut self, part: StringName, force: Vector3) {
        if let Some(force) = report::finite(&self.node(), "a force", force) {
            self.with_part(&part, |ragdoll, _, part| ragdoll.apply_force(part, force));
        }
    }

    /// Strikes a part, with an impulse in newton-seconds. The parts near it are weakened for a moment.
    #[func]
    fn apply_impulse(&mut self, part: StringName, impulse: Vector3) {
        if let Some(impulse) = report::finite(&self.node(), "an impulse", impulse) {
            self.with_part(&part, |ragdoll, _, part| ragdoll.apply_impulse(part, impulse));
        }
    }

    /// Scales the motor between one part and its parent, on top of `strength`.
    #[func]
    fn set_part_strength(&mut self, part: StringName, strength: f32) {
        let strength = report::sane(&self.node(), "a part's strength", strength, 1.0, [0.0, 10.0]);
        self.with_part(&part, |ragdoll, world, part| ragdoll.set_part_strength(world, part, strength));
    }

    /// `standing`, `staggering`, `fallen` or `getting_up`. A limp body is `fallen`.
    #[func]
    fn get_state(&self) -> StringName {
        self.read(|character, _| character.ragdoll.state()).unwrap_or(State::Standing).name().into()
    }

    /// Whether it is not being solved now: it follows its animation out of everything's reach, or lies limp and at rest.
    #[func]
    fn is_sleeping(&self) -> bool {
        self.read(|character, _| character.ragdoll.is_sleeping()).unwrap_or_default()
    }

    /// Has a fallen character get up once it lies still. A limp one is made active first.
    #[func]
    fn get_up(&mut self) {
        if self.mode == Self::MODE_LIMP {
            self.mode = Self::MODE_ACTIVE;
        }
        self.edit(|character| character.ragdoll.get_up());
    }

    /// Has it hang by `part` from the origin of a `RigidBody3D`, or of any node that the game moves.
    /// The rest of the body goes on animating.
    #[func]
    fn hang(&mut self, part: StringName, from: Option<Gd<Node3D>>) {
        let Some(from) = from else {
            return report::error(&self.node(), "hang needs a Node3D to hang from, and got null.");
        };
        self.wake_if(true);
        if let Some(part) = self.with_part(&part, |_, _, part| part) {
            (self.hold, self.is_hold_new) = (Some((part, from)), true);
        }
    }

    /// Lets go of what it hangs from.
    #[func]
    fn stop_hanging(&mut self) {
        self.hold = None;
        self.membership.iter().for_each(|membership| membership.stage_mut().sim.hang(membership.id, None));
    }

    /// All that a saved game needs to bring the character back as it is: its place, its mode, how it lies, and what it holds or hangs from.
    /// It has only numbers, text, arrays and dictionaries, so JSON can store it.
    #[func]
    fn get_saved_state(&mut self) -> VarDictionary {
        self.save().unwrap_or_else(|| {
report::error(&self.node(), "it has no working body, so there is no state to save. Add it to the tree first, and mend any warning.");
VarDictionary::new()
})
    }

    /// Puts the character back as `get_saved_state` found it. Any touch or hug ends. Returns false, and changes nothing, if the state cannot be used.
    #[func]
    fn restore_state(&mut self, state: VarDictionary) -> bool {
        self.restore(&state)
            .map_err(|fault| report::error(&self.node(), &format!("the state is not restored: {fault}.")))
            .is_ok()
    }
}

impl ActiveRagdoll {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn given_mass(&self) -> Option<f32> {
        (!self.auto_mass).then_some(self.total_mass)
    }

    pub fn membership(&self) -> Option<&StageMembership> {
        self.membership.as_ref()
    }

    pub fn read<T>(&self, read: impl FnOnce(&Character, &World) -> T) -> Option<T> {
        let membership = self.membership.as_ref()?;
        let stage = membership.stage();
        Some(read(stage.sim.character(membership.id)?, &stage.sim.world))
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut Character) -> T) -> Option<T> {
        let membership = self.membership.as_ref()?;
        membership.stage_mut().sim.character_mut(membership.id).map(edit)
    }

    /// While it is at low LOD its properties are read only now and then, which is too late for some.
    fn wake_if(&self, is_due: bool) {
        self.membership
            .iter()
            .filter(|_| is_due)
            .for_each(|membership| membership.stage_mut().sim.wake(membership.id));
    }

    fn act<T>(&self, action: impl FnOnce(&mut Ragdoll, &mut World) -> T) -> Option<T> {
        let membership = self.membership.as_ref()?;
        membership.stage_mut().sim.act_on_ragdoll(membership.id, action)
    }

    /// Looks a part up, and reports a name that is none of this ragdoll's.
    pub fn find_part(&mut self, name: &StringName) -> Option<Part> {
        self.join();
        let blueprint = self.fitting.current()?;
        let found = blueprint.find(&name.to_string());
        if found.is_none() {
            report::unknown_part(&self.node(), name, blueprint.named_parts().map(|part| part.1));
        }
        found
    }

    fn with_part<T>(
        &mut self,
        name: &StringName,
        action: impl FnOnce(&mut Ragdoll, &mut World, Part) -> T,
    ) -> Option<T> {
        let part = self.find_part(name)?;
        self.act(|ragdoll, world| ragdoll.blueprint().has(part).then(|| action(ragdoll, world, part)))?
    }
}

#[godot_api]
impl ISkeletonModifier3D for ActiveRagdoll {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
        if what == Node3DNotification::ENTER_TREE {
            self.is_preloaded = self.is_in_loading_scene();
        }
        if what == Node3DNotification::READY
            && !Engine::singleton().is_editor_hint()
            && let Ok(skeleton) = self.skeleton()
        {
            prop::all_of::<PhysicsBody3D>(&skeleton.upcast())
                .into_iter()
                .for_each(|worn| _ = spare_capsule_from(&worn.upcast()));
        }
    }

    fn process_modification_with_delta(&mut self, _delta: f64) {
        stage::monitors::timed(stage::monitors::Phase::Draw, || {
            self.draw();
            self.draw_face();
        });
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_generated =
            || self.profile.as_ref().is_some_and(|profile| self.fitting.has_generated(profile));
        if (property.property_name == "total_mass" && self.auto_mass)
            || (property.property_name == "profile" && is_generated())
        {
            super::leave_unsaved(property);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.faults().into_iter().map(report::sentence).collect()
    }
}
