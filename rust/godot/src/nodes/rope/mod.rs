mod chain;
mod ends;
mod tick;
mod tube;

use super::if_alive;
use super::soft_settings::{self, RefreshTimer};
use crate::convert::vector3;
use crate::report::{self, ErrorLatch, ValueChecker};
use crate::stage;
use embrace_sim::soft::SoftSettings;
use embrace_sim::soft::rope::{MAX_LINKS, MIN_LENGTH, Rope, RopeSettings};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, Material, Skeleton3D};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

/// A rope that collides with bodies, can be grabbed, and pulls on what it is tied to.
///
/// By itself it draws a tube that hangs from its own position. Directly under a `Skeleton3D`, and with `first_bone`
/// set, it moves a chain of bones instead: hair, a tail, a strap.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct EmbraceRope {
    /// From a chain at 0 to a cane at 1. A chain of bones tends to the shape of its clip, and a tube to be straight.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = RopeSettings::default().stiffness)]
    stiffness: f32,
    /// Half its thickness, for colliding and for the tube.
    #[export(range = (0.001, 0.2, 0.001, suffix = "m"))]
    #[init(val = RopeSettings::default().radius)]
    radius: f32,
    /// The rate at which its own swinging dies down. What hangs on it is not damped.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "1/s"))]
    #[init(val = SoftSettings::default().damping)]
    damping: f32,
    /// Scales the world's gravity on the rope itself.
    #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    gravity_scale: f32,
    /// Whether a player's hand can take hold of it.
    #[export]
    #[init(val = true)]
    grabbable: bool,

    /// The tube's length. It can be changed at any time, as by a winch.
    #[export_group(name = "Tube")]
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.0)]
    length: f32,
    /// The links that the tube is made of.
    #[export(range = (2.0, 256.0, 1.0))]
    #[init(val = 24)]
    segments: i64,
    /// The tube's material. Without one it is the colour of hemp.
    #[export]
    material: Option<Gd<Material>>,

    /// The first bone of the parent skeleton that the rope moves. With none, it draws a tube.
    #[export_group(name = "Bones")]
    #[export]
    first_bone: StringName,
    /// The last. With none, the chain runs down each bone's first child to the end.
    #[export]
    last_bone: StringName,
    /// How much of the bones' pose comes from the rope, and not from the clip.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    influence: f32,

    /// Whether a tube's start is tied. With neither end tied, it is a loose rope.
    #[export_group(name = "Ends")]
    #[export]
    #[init(val = true)]
    start_tied: bool,
    /// What a tube's start is tied to, in place of this node. It takes the same nodes as `end_node`.
    #[export]
    #[var(get)]
    start_node: Option<Gd<Node3D>>,
    /// The part, if `start_node` is an `ActiveRagdoll` or a `PhysicsBody`. With none, it is the chest.
    #[export]
    start_part: StringName,
    /// Where the start is tied, in the space of that node or part.
    #[export]
    start_offset: Vector3,
    /// What the end is tied to. An `ActiveRagdoll`, a `PhysicsBody`, a `RigidBody3D` or a node under one is pulled.
    /// Any other node gives no way.
    #[export]
    #[var(get)]
    end_node: Option<Gd<Node3D>>,
    /// The part, if `end_node` is an `ActiveRagdoll` or a `PhysicsBody`. With none, it is the chest.
    #[export]
    end_part: StringName,
    /// Where the end is tied, in the space of that node or part.
    #[export]
    end_offset: Vector3,

    /// The air's velocity, in world space.
    #[export_group(name = "Air")]
    #[export]
    wind: Vector3,
    /// The share of the wind that comes and goes.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = SoftSettings::default().gusts)]
    gusts: f32,
    /// How strongly the air holds it back and the wind carries it. 1 is rope, and hair is about 10.
    #[export(range = (0.0, 20.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    air_drag: f32,

    /// The layers that it collides with. A chain of bones always collides with its skeleton's ragdoll.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,
    /// The coefficient of friction.
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = SoftSettings::default().friction)]
    friction: f32,
    /// Farther than this from the camera it keeps its shape, unless it is tied at both ends. At 0 it never does.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 20.0)]
    sleep_distance: f32,

    strand: Option<tick::LiveRope>,
    tube: Option<tube::DrawnTube>,
    refresh_timer: RefreshTimer,
    /// About what it is made of, its numbers and its ends.
    error_latches: [ErrorLatch; 3],
    base: Base<Node3D>,
}

#[godot_api]
impl EmbraceRope {
    /// `start_node`, or null if that has been freed.
    #[func]
    fn get_start_node(&self) -> Option<Gd<Node3D>> {
        if_alive(&self.start_node)
    }

    /// `end_node`, or null if that has been freed.
    #[func]
    fn get_end_node(&self) -> Option<Gd<Node3D>> {
        if_alive(&self.end_node)
    }

    /// Where the ends of its links are, in world space, from start to end. Empty until it has been simulated.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        self.read(|rope| rope.positions().map(vector3).collect()).unwrap_or_default()
    }

    /// What it pulled with in the last tick, in newtons.
    #[func]
    fn get_tension(&self) -> f32 {
        self.read(Rope::tension).unwrap_or(0.0)
    }

    /// Whether it has come to rest, or is out of sight, and so is not being solved.
    #[func]
    fn is_sleeping(&self) -> bool {
        self.read(Rope::is_sleeping).unwrap_or(false)
    }

    /// Lays it out again, as when the scene began.
    #[func]
    fn reset(&mut self) {
        self.strand = None;
    }
}

impl EmbraceRope {
    fn read<T>(&self, read: impl FnOnce(&Rope) -> T) -> Option<T> {
        let membership = &self.strand.as_ref()?.membership;
        membership.stage().sim.rope(membership.id).filter(|rope| rope.revision() > 0).map(read)
    }

    fn settings(&self) -> (RopeSettings, Result<(), String>) {
        let (mut checker, usual) = (ValueChecker::default(), RopeSettings::default());
        let soft = SoftSettings {
            damping: self.damping,
            gravity_scale: self.gravity_scale,
            gusts: self.gusts,
            air_drag: self.air_drag,
            friction: self.friction,
            mask: self.collision_mask as u32,
            is_grabbable: self.grabbable,
            is_frozen: self.refresh_timer.is_unseen,
            ..usual.soft
        };
        let settings = RopeSettings {
            soft: soft_settings::sane(&mut checker, self.wind, soft),
            stiffness: checker.number("stiffness", self.stiffness, usual.stiffness, [0.0, 1.0]),
            radius: checker.number("radius", self.radius, usual.radius, [0.001, 0.2]),
        };
        checker.number("influence", self.influence, 1.0, [0.0, 1.0]);
        (settings, checker.verdict())
    }

    /// The tube's length and its links.
    fn measures(&self) -> Result<(f32, usize), String> {
        /// In metres.
        const LONGEST: f32 = 200.0;
        let fault = || {
            format!(
                "its length is {} m, and a rope needs at least {MIN_LENGTH}. Give it a length.",
                self.length
            )
        };
        let length = Some(self.length).filter(|length| *length >= MIN_LENGTH).ok_or_else(fault)?;
        Ok((length.min(LONGEST), self.segments.clamp(2, MAX_LINKS as i64) as usize))
    }
}

#[godot_api]
impl INode3D for EmbraceRope {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
        match what {
            Node3DNotification::ENTER_WORLD => self.base_mut().set_process_internal(true),
            Node3DNotification::INTERNAL_PROCESS if Engine::singleton().is_editor_hint() => {
                self.run_deferred_gd(Self::preview)
            }
            Node3DNotification::INTERNAL_PROCESS => {
                stage::monitors::timed(stage::monitors::Phase::Draw, || self.draw())
            }
            _ => {}
        }
    }

    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        self.refresh_timer.hurry();
        super::renew_in_editor(&mut self.base_mut());
        false
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let skeleton = || self.base().get_parent()?.try_cast::<Skeleton3D>().ok();
        if ["first_bone", "last_bone"].iter().any(|name| property.property_name == *name)
            && let Some(skeleton) = skeleton()
        {
            property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
            property.hint_info.hint_string = GString::from(&skeleton.get_concatenated_bone_names());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let made =
            if self.first_bone.is_empty() { self.measures().map(drop) } else { self.chain().map(drop) };
        let ends = || self.ends().iter().flatten().try_for_each(|end| end.part(None).map(drop));
        report::warnings(made.and_then(|()| ends()).and(self.settings().1))
    }
}
