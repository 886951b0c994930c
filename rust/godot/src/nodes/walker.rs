use super::parent_of_type;
use crate::bridge::read_shape;
use crate::bridge::trackers::XrRig;
use crate::convert::{similarity, transform, vec3, vector3};
use crate::report::{self, ErrorLatch};
use crate::stage::{self, GatherOrder, Member, StageMembership, WorldSimulation};
use embrace_sim::physics::MirrorDetail;
use embrace_sim::walker::{Steering, Sticks, TurnMode, Walker, WalkerInput, WalkerSettings};
use embrace_sim::{Side, Simulation};
use godot::classes::Shape3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

const BAD_SHAPE: &str = "its shape must be convex and have a volume. Use a CapsuleShape3D, a BoxShape3D or a ConvexPolygonShape3D.";

/// Walks its parent, an `XROrigin3D` or a character's root, through the level.
///
/// It slides along walls, climbs steps and slopes, pushes props and rides platforms. Under an
/// `XROrigin3D` it follows the sticks and the player's own walking, and never pushes the origin back.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct EmbraceWalker {
    /// A convex shape, which is stood on the parent's floor. By default a capsule 40 cm wide and
    /// 1.75 m tall. Under an `XROrigin3D` its height follows the head.
    #[export]
    shape: Option<Gd<Shape3D>>,
    /// The highest step that it climbs.
    #[export(range = (0.0, 1.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = WalkerSettings::default().step_height)]
    step_height: f32,
    /// The steepest slope that it climbs. It slides down steeper ones.
    #[export(range = (0.0, 89.0, 0.1, radians_as_degrees))]
    #[var(set)]
    #[init(val = WalkerSettings::default().max_slope)]
    max_slope: f32,
    /// The most force with which it pushes a `RigidBody3D`.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = WalkerSettings::default().push_force)]
    push_force: f32,
    /// While this is on, the shape is no taller than `crouch_height`. It stands up only where there is room.
    #[export]
    crouching: bool,
    /// The shape's height while `crouching`.
    #[export(range = (0.1, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.0)]
    crouch_height: f32,
    /// The layers that it collides with.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,

    /// The speed at full deflection of the left stick. At 0 that stick does nothing.
    #[export_group(name = "Sticks")]
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 2.0)]
    stick_speed: f32,
    /// What the right stick does.
    #[export(enum = (Snap = 0, Smooth = 1, Off = 2))]
    turn_mode: i32,
    /// The angle of a snap turn.
    #[export(range = (10.0, 180.0, 1.0, radians_as_degrees))]
    #[var(set)]
    #[init(val = 45f32.to_radians())]
    snap_angle: f32,
    /// How far a smooth turn goes in a second.
    #[export(range = (10.0, 360.0, 1.0, radians_as_degrees))]
    #[var(set)]
    #[init(val = 120f32.to_radians())]
    turn_speed: f32,

    /// The level velocity that the game asks for, in world space. It is added to the stick's.
    #[var(set)]
    desired_velocity: Vector3,

    walker: Walker,
    steering: Steering,
    /// Radians that `turn` has asked for since the last tick.
    turn_due: f32,
    membership: Option<StageMembership>,
    /// Its parent, if that is an origin.
    rig: Option<XrRig>,
    error_latch: ErrorLatch,
    base: Base<Node3D>,
}

#[godot_api]
impl EmbraceWalker {
    /// The right stick turns by `snap_angle` for each flick.
    #[constant]
    const TURN_SNAP: i32 = 0;
    /// The right stick turns at up to `turn_speed`.
    #[constant]
    const TURN_SMOOTH: i32 = 1;
    /// The right stick does nothing.
    #[constant]
    const TURN_OFF: i32 = 2;

    #[func]
    fn set_step_height(&mut self, value: f32) {
        self.step_height = report::sane(&self.node(), "step_height", value, self.step_height, [0.0, 10.0]);
    }

    #[func]
    fn set_max_slope(&mut self, value: f32) {
        self.max_slope = report::sane(&self.node(), "max_slope", value, self.max_slope, [0.0, 1.56]);
    }

    #[func]
    fn set_push_force(&mut self, value: f32) {
        self.push_force = report::sane(&self.node(), "push_force", value, self.push_force, [0.0, 1e6]);
    }

    #[func]
    fn set_crouch_height(&mut self, value: f32) {
        self.crouch_height =
            report::sane(&self.node(), "crouch_height", value, self.crouch_height, [0.05, 100.0]);
    }

    #[func]
    fn set_stick_speed(&mut self, value: f32) {
        self.stick_speed = report::sane(&self.node(), "stick_speed", value, self.stick_speed, [0.0, 100.0]);
    }

    #[func]
    fn set_snap_angle(&mut self, value: f32) {
        self.snap_angle =
            report::sane(&self.node(), "snap_angle", value, self.snap_angle, [0.0, std::f32::consts::PI]);
    }

    #[func]
    fn set_turn_speed(&mut self, value: f32) {
        self.turn_speed = report::sane(&self.node(), "turn_speed", value, self.turn_speed, [0.0, 20.0]);
    }

    #[func]
    fn set_desired_velocity(&mut self, value: Vector3) {
        self.desired_velocity = report::finite(&self.node(), "desired_velocity", value)
            .map_or(Vector3::ZERO, |value| vector3(value.clamp_length_max(100.0)));
    }

    /// Turns left by `angle` radians in the next tick. A player turns about their head.
    #[func]
    fn turn(&mut self, angle: f32) {
        self.turn_due += report::sane(&self.node(), "the angle of a turn", angle, 0.0, [-100.0, 100.0]);
    }

    /// Leaves the ground at `speed` metres a second. False if it is not on the ground.
    #[func]
    fn jump(&mut self, speed: f32) -> bool {
        self.walker.jump(speed)
    }

    /// Whether it stands on ground that is no steeper than `max_slope`.
    #[func]
    fn is_on_floor(&self) -> bool {
        self.walker.floor_normal().is_some()
    }

    /// The normal of the ground that it stands on, or zero in the air.
    #[func]
    fn get_floor_normal(&self) -> Vector3 {
        vector3(self.walker.floor_normal().unwrap_or_default())
    }

    /// How fast it moved its parent in the last tick, platforms included.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        vector3(self.walker.velocity())
    }

    /// The shape's present height.
    #[func]
    fn get_height(&self) -> f32 {
        self.walker.height()
    }
}

impl EmbraceWalker {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn settings(&self) -> Result<WalkerSettings, String> {
        let shape = self
            .shape
            .as_ref()
            .map_or(Some(WalkerSettings::default().shape), |shape| read_shape(shape.get_rid()));
        Ok(WalkerSettings {
            shape: shape.ok_or(BAD_SHAPE)?,
            step_height: self.step_height,
            max_slope: self.max_slope,
            push_force: self.push_force,
            crouch_height: self.crouching.then_some(self.crouch_height),
            mask: self.collision_mask as u32,
        })
    }

    /// Adds the head and the sticks to a stride.
    fn steer(&mut self, stride: &mut WalkerInput, dt: f32) {
        let Some(rig) = &mut self.rig else { return };
        rig.find([&None; 3]);
        let Some((trackers, head)) =
            rig.read().trackers.and_then(|trackers| Some((trackers, trackers.head?)))
        else {
            return;
        };
        let mode = match self.turn_mode {
            Self::TURN_SNAP => TurnMode::Snap(self.snap_angle),
            Self::TURN_SMOOTH => TurnMode::Smooth(self.turn_speed),
            _ => TurnMode::Off,
        };
        let sticks = Sticks { walk: rig.stick(Side::Left), turn: rig.stick(Side::Right) };
        let (velocity, turn) = self.steering.steer(
            sticks,
            trackers.origin.rotation * head.rotation,
            self.stick_speed * trackers.scale,
            mode,
            dt,
        );
        *stride = WalkerInput {
            scale: trackers.scale,
            head: Some(head.translation),
            velocity: stride.velocity + velocity,
            turn: stride.turn + turn,
            ..*stride
        };
    }

    fn walk(&mut self, dt: f32) -> Result<(), String> {
        let mut parent: Gd<Node3D> = parent_of_type(&self.base())?;
        let place = similarity(parent.get_global_transform())
            .ok_or("its parent's transform is mirrored, flattened or not finite. Check what sets it.")?;
        let (velocity, turn) = (vec3(self.desired_velocity), std::mem::take(&mut self.turn_due));
        let mut stride = WalkerInput { frame: place.pose, scale: 1.0, head: None, velocity, turn };
        if self.membership.is_none() {
            self.rig = parent.clone().try_cast().ok().map(XrRig::new);
        }
        self.steer(&mut stride, dt);
        self.walker.settings = self.settings()?;
        self.membership = self.membership.take().or_else(|| StageMembership::new(&self.to_gd().upcast()));
        let Some(membership) = &self.membership else { return Ok(()) };
        membership.request_step(dt);
        let moved = {
            let WorldSimulation { sim, level, .. } = &mut *membership.stage_mut();
            level.mirror(&mut sim.world, self.walker.bounds(&stride, dt), MirrorDetail::Close, dt);
            self.walker.own_bodies = level.bodies_under(&parent.clone().upcast()).collect();
            self.walker.step(&mut sim.world, &stride, dt).ok_or(BAD_SHAPE)?
        };
        if moved != place.pose {
            let mut moved_place = transform(moved * place.pose.inverse()) * parent.get_global_transform();
            if moved.rotation == place.pose.rotation {
                moved_place.basis = parent.get_global_basis();
            }
            moved_place.origin = vector3(moved.translation);
            // A script may hear of the move at once, and call this node.
            let _guard = self.base_mut();
            parent.set_global_transform(moved_place);
        }
        Ok(())
    }
}

#[godot_dyn]
impl Member for EmbraceWalker {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Mover
    }

    fn gather(&mut self, dt: f32) {
        if let Some(dt) = Simulation::step_length(dt) {
            let (node, walked) = (self.node(), self.walk(dt));
            self.error_latch.check(&node, walked);
        }
    }

    fn rejoin(&mut self) {
        self.membership.iter().for_each(|membership| membership.rejoin(&self.to_gd().upcast()));
    }

    fn leave(&mut self) {
        (self.membership, self.walker) = (None, Walker::default());
    }
}

#[godot_api]
impl INode3D for EmbraceWalker {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(parent_of_type::<Node3D>(&self.base()))
    }
}
