use super::dummy_body::DummyBody;
use super::parent_of_type;
use crate::bridge::trackers;
use crate::convert::{transform, vector3};
use crate::report::{self, Complaint};
use crate::stage::{self, Link, Member};
use embrace_sim::Part;
use embrace_sim::player::{Player, PlayerSettings, Trackers};
use embrace_sim::world::{Layers, World};
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, XrOrigin3D};
use godot::prelude::*;

/// A camera may be added this many seconds after the body before its lack is reported.
const CAMERA_GRACE: f32 = 0.5;

const FORCE_RANGE: [f32; 2] = [0.0, 100_000.0];

/// The player's body: palms, arms and a torso that chase the trackers with a limited force.
///
/// Add it directly under the `XROrigin3D`. Contact never moves the origin or the camera.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct PhysicsBody {
    /// What the head follows. By default, the `XRCamera3D` beside this node.
    #[export]
    head: Option<Gd<Node3D>>,
    /// What the left palm follows. By default, the `left_hand` controller beside this node.
    #[export]
    left_hand: Option<Gd<Node3D>>,
    /// What the right palm follows. By default, the `right_hand` controller beside this node.
    #[export]
    right_hand: Option<Gd<Node3D>>,
    /// The most force with which each palm chases its controller.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = PlayerSettings::default().hand_max_force)]
    hand_max_force: f32,
    /// The most force with which the torso chases the head.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = PlayerSettings::default().torso_max_force)]
    torso_max_force: f32,
    /// Whether the arms are bodies that wrap round things. If not, they are only drawn.
    #[export]
    #[init(val = true)]
    physical_arms: bool,
    /// The layers that the parts are in.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The layers that the parts collide with.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,

    link: Option<Link>,
    dummy: Option<DummyBody>,
    headless_for: f32,
    complaint: Complaint,
    base: Base<Node3D>,
}

#[godot_api]
impl PhysicsBody {
    /// `part` began to touch `other`. `other_part` is empty unless `other` is an Embrace body.
    #[signal]
    fn contact_started(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    /// `part` no longer touches `other`, which is null if it has been freed.
    #[signal]
    fn contact_ended(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    #[func]
    fn set_hand_max_force(&mut self, value: f32) {
        self.hand_max_force =
            report::sane(&self.node(), "hand_max_force", value, self.hand_max_force, FORCE_RANGE);
    }

    #[func]
    fn set_torso_max_force(&mut self, value: f32) {
        self.torso_max_force =
            report::sane(&self.node(), "torso_max_force", value, self.torso_max_force, FORCE_RANGE);
    }

    /// The names of the parts. The torso is `Chest`.
    #[func]
    fn get_parts(&self) -> PackedStringArray {
        Player::parts().map(|part| GString::from(part.name())).collect()
    }

    /// A part's simulated transform, in world space. A free palm has its controller's grip pose.
    #[func]
    fn get_part_transform(&mut self, part: StringName) -> Transform3D {
        self.read_part(&part, |player, world, part| player.part_pose(world, part))
            .flatten()
            .map(transform)
            .unwrap_or_default()
    }

    /// The net force that contacts put on a part in the last tick, in newtons and in world space.
    #[func]
    fn get_contact_force(&mut self, part: StringName) -> Vector3 {
        self.read_part(&part, |player, world, part| vector3(world.contact_force(player.id(), part)))
            .unwrap_or_default()
    }
}

impl PhysicsBody {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn read<T>(&self, read: impl FnOnce(&Player, &World) -> T) -> Option<T> {
        let link = self.link.as_ref()?;
        let stage = link.stage();
        Some(read(stage.sim.player(link.id)?, &stage.sim.world))
    }

    fn read_part<T>(
        &mut self,
        name: &StringName,
        read: impl FnOnce(&Player, &World, Part) -> T,
    ) -> Option<T> {
        let part = report::part(&self.node(), name, Player::parts())?;
        self.join();
        self.read(|player, world| read(player, world, part))
    }

    /// The trackers, if there is an origin and a head to read, and anything that is wrong.
    fn read_trackers(&self) -> (Option<Trackers>, Result<(), String>) {
        let origin: Gd<XrOrigin3D> = match parent_of_type(&self.base()) {
            Ok(origin) => origin,
            Err(fault) => return (None, Err(fault)),
        };
        let nodes =
            trackers::find_nodes(&origin, &[&self.head, &self.left_hand, &self.right_hand].map(Clone::clone));
        if nodes[0].is_none() {
            let fault = "it has no head to follow. Add an XRCamera3D beside it, or set its head.";
            return (None, if self.headless_for > CAMERA_GRACE { Err(fault.to_owned()) } else { Ok(()) });
        }
        let (trackers, bad) = trackers::read(&origin, &nodes);
        let fault = |name| {
            Err(format!(
                "the transform of {name} is mirrored, flattened or not finite, and is ignored. Check what sets it."
            ))
        };
        (trackers, bad.map_or(Ok(()), fault))
    }

    /// Puts the body into its world's simulation, if it is not there yet and can be.
    pub fn join(&mut self) -> Option<&Link> {
        if self.link.is_none() && self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() {
            let trackers = self.read_trackers().0?;
            let link = Link::new(&self.to_gd().upcast())?;
            link.stage_mut().sim.add_player(link.id, trackers);
            self.link = Some(link);
        }
        self.link.as_ref()
    }

    fn draw(&mut self) {
        let newest = self.read_trackers().0;
        let outline = self.read(|player, world| {
            (player.outline(world, &newest.unwrap_or(player.trackers)), *player.proportions())
        });
        if let Some(dummy) = self.dummy.as_mut().filter(|dummy| dummy.root.is_instance_valid()) {
            dummy.root.set_visible(outline.is_some());
            outline.iter().for_each(|(outline, proportions)| dummy.draw(outline, proportions));
        }
    }
}

#[godot_dyn]
impl Member for PhysicsBody {
    fn gather(&mut self, dt: f32) {
        let (node, (trackers, fault)) = (self.node(), self.read_trackers());
        self.complaint.check(&node, fault);
        self.headless_for = if trackers.is_none() { self.headless_for + dt } else { 0.0 };
        let settings = PlayerSettings {
            hand_max_force: self.hand_max_force,
            torso_max_force: self.torso_max_force,
            physical_arms: self.physical_arms,
            layers: Layers { layer: self.collision_layer, mask: self.collision_mask },
        };
        let Some(link) = self.join() else { return };
        link.request_step(dt);
        if let Some(player) = link.stage_mut().sim.player_mut(link.id) {
            player.settings = settings;
            player.trackers = trackers.unwrap_or(player.trackers);
        }
    }

    fn publish(&mut self) {
        if self.dummy.is_none() && self.link.is_some() {
            let root = self.dummy.insert(DummyBody::new()).root.clone();
            self.base_mut().add_child_ex(&root).internal(InternalMode::BACK).done();
            self.base_mut().set_process_internal(true);
        }
    }

    fn leave(&mut self) {
        self.link = None;
    }
}

#[godot_api]
impl INode3D for PhysicsBody {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
        if what == Node3DNotification::INTERNAL_PROCESS {
            self.draw();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(parent_of_type::<XrOrigin3D>(&self.base()))
    }
}
