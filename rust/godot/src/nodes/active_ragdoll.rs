use super::parent_of_type;
use super::part_proxy::{self, Proxies};
use crate::bridge::skeleton;
use crate::convert::{similarity, transform, vector3};
use crate::report::{self, Complaint};
use crate::stage::{self, Link, Member};
use embrace_sim::math::Similarity;
use embrace_sim::ragdoll::{Blueprint, BoneEdit, Ragdoll, RagdollSettings};
use embrace_sim::rig::RigError;
use embrace_sim::world::{Layers, World};
use embrace_sim::{Character, Part};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use std::sync::Arc;

/// What a blueprint was made from. A change to any of it makes a new one.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    skeleton: InstanceId,
    version: i64,
    children: i32,
    total_mass: f32,
    /// In steps of 1%.
    scale: i32,
}

/// A physical body for a skinned humanoid, which follows its animation through capped joint motors.
///
/// Add it directly under the model's `Skeleton3D`. It finds the bones and fits itself to the mesh.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct ActiveRagdoll {
    /// Scales the stiffness and the torque cap of every joint. At 0 the character collapses.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    strength: f32,
    /// The mass of all parts together.
    #[export(range = (1.0, 200.0, 0.1, or_greater, suffix = "kg"))]
    #[var(set)]
    #[init(val = 70.0)]
    total_mass: f32,
    /// The layers that the parts are in.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The layers that the parts collide with.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// The layer in which raycasts and areas find the parts, as `EmbracePart`s. With none, they do not.
    #[export(flags_3d_physics)]
    #[init(val = part_proxy::DEFAULT_PROXY_LAYER)]
    proxy_layer: u32,

    fitted: Option<(Source, Result<Arc<Blueprint>, RigError>)>,
    link: Option<Link>,
    proxies: Proxies,
    edits: Vec<BoneEdit>,
    complaint: Complaint,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ActiveRagdoll {
    /// `part` began to touch `other`. `other_part` is empty unless `other` is an Embrace body.
    #[signal]
    fn contact_started(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    /// `part` no longer touches `other`, which is null if it has been freed.
    #[signal]
    fn contact_ended(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    #[func]
    fn set_strength(&mut self, value: f32) {
        self.strength = report::sane(&self.node(), "strength", value, self.strength, [0.0, 10.0]);
    }

    #[func]
    fn set_total_mass(&mut self, value: f32) {
        self.total_mass = report::sane(&self.node(), "total_mass", value, self.total_mass, [0.1, 10_000.0]);
    }

    /// The names of the parts. Empty if the skeleton cannot be used.
    #[func]
    fn get_parts(&mut self) -> PackedStringArray {
        let count = if self.fit().is_ok() { Part::COUNT } else { 0 };
        Part::ALL[..count].iter().map(|part| GString::from(part.name())).collect()
    }

    /// The index of a part's bone, or -1 if it has none.
    #[func]
    fn get_part_bone(&mut self, part: StringName) -> i32 {
        let bone = Part::from_name(&part.to_string()).zip(self.fit().ok());
        bone.map_or(-1, |(part, (blueprint, _))| blueprint.humanoid.bone(part) as i32)
    }

    /// The simulated transform of a part's bone, in world space and unscaled.
    #[func]
    fn get_part_transform(&mut self, part: StringName) -> Transform3D {
        self.read_part(&part, |ragdoll, world, part| transform(ragdoll.bone_pose(world, part)))
            .unwrap_or_default()
    }

    /// The net force that contacts put on a part in the last tick, in newtons and in world space.
    #[func]
    fn get_contact_force(&mut self, part: StringName) -> Vector3 {
        self.read_part(&part, |ragdoll, world, part| vector3(world.contact_force(ragdoll.id(), part)))
            .unwrap_or_default()
    }

    /// The force with which the balance assist pulls on the hips, in newtons.
    #[func]
    fn get_assist_force(&self) -> Vector3 {
        self.read(|character, world| vector3(character.ragdoll.assist_force(world))).unwrap_or_default()
    }

    /// The torque with which the balance assist turns the hips, in newton-metres.
    #[func]
    fn get_assist_torque(&self) -> Vector3 {
        self.read(|character, world| vector3(character.ragdoll.assist_torque(world))).unwrap_or_default()
    }
}

impl ActiveRagdoll {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    pub fn read<T>(&self, read: impl FnOnce(&Character, &World) -> T) -> Option<T> {
        let link = self.link.as_ref()?;
        let stage = link.stage();
        Some(read(stage.sim.character(link.id)?, &stage.sim.world))
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut Character) -> T) -> Option<T> {
        let link = self.link.as_ref()?;
        link.stage_mut().sim.character_mut(link.id).map(edit)
    }

    fn read_part<T>(
        &mut self,
        name: &StringName,
        read: impl FnOnce(&Ragdoll, &World, Part) -> T,
    ) -> Option<T> {
        let part = report::part(&self.node(), name, Part::ALL.into_iter())?;
        self.join();
        self.read(|character, world| read(&character.ragdoll, world, part))
    }

    /// The blueprint for the skeleton as it is now, and where that skeleton is.
    fn fit(&mut self) -> Result<(Arc<Blueprint>, Similarity), String> {
        let skeleton: Gd<Skeleton3D> = parent_of_type(&self.base())?;
        let place =
            if skeleton.is_inside_tree() { skeleton.get_global_transform() } else { Transform3D::IDENTITY };
        let root = similarity(place).ok_or(
            "its Skeleton3D's transform is mirrored, flattened or not finite. Give it a positive scale.",
        )?;
        let source = Source {
            skeleton: skeleton.instance_id(),
            version: skeleton.get_version() as i64,
            children: skeleton
                .get_children()
                .iter_shared()
                .filter(|child| child.is_class("MeshInstance3D"))
                .count() as i32,
            total_mass: self.total_mass,
            scale: (root.scale.ln() * 100.0).round() as i32,
        };
        if self.fitted.as_ref().is_none_or(|fitted| fitted.0 != source) {
            let humanoid = skeleton::read_humanoid(&skeleton);
            let fit = |humanoid| {
                Arc::new(Blueprint::new(
                    humanoid,
                    &skeleton::read_skin(&skeleton),
                    root.scale,
                    self.total_mass,
                ))
            };
            self.fitted = Some((source, humanoid.map(fit)));
        }
        let fitted = self.fitted.as_ref().map_or(Err(RigError::NoBones), |fitted| fitted.1.clone());
        Ok((fitted.map_err(|error| error.to_string())?, root))
    }

    /// Puts the ragdoll into its world's simulation, if it is not there yet and can be.
    pub fn join(&mut self) -> Option<&Link> {
        if self.link.is_none() && self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() {
            let (blueprint, root) = self.fit().ok().filter(|_| self.base().is_active())?;
            self.spawn(blueprint, root);
        }
        self.link.as_ref()
    }

    fn spawn(&mut self, blueprint: Arc<Blueprint>, root: Similarity) -> Option<()> {
        let mut pose = blueprint.humanoid.skeleton().rest_pose(root);
        skeleton::read_pose(&parent_of_type(&self.base()).ok()?, &mut pose.local);
        self.link = self.link.take().or_else(|| Link::new(&self.to_gd().upcast()));
        let link = self.link.as_ref()?;
        link.stage_mut().sim.add_character(link.id, blueprint, pose);
        Some(())
    }
}

#[godot_dyn]
impl Member for ActiveRagdoll {
    fn gather(&mut self, dt: f32) {
        let (node, fitted) = (self.node(), self.fit());
        let Some((blueprint, root)) = self.complaint.check(&node, fitted).filter(|_| self.base().is_active())
        else {
            return self.leave();
        };
        if self.read(|character, _| std::ptr::eq(character.ragdoll.blueprint(), &*blueprint)) != Some(true) {
            self.spawn(blueprint, root);
        }
        let layers = Layers { layer: self.collision_layer, mask: self.collision_mask };
        self.edit(|character| {
            character.ragdoll.settings = RagdollSettings { strength: self.strength, layers };
            character.ragdoll.set_root(root);
        });
        self.link.iter().for_each(|link| link.request_step(dt));
    }

    fn publish(&mut self) {
        let hulls = self.read(|character, world| {
            Part::ALL.map(|part| (part, character.ragdoll.hull(world, part))).to_vec()
        });
        let (Some(hulls), Some(link)) = (hulls, &self.link) else { return };
        let created = self.proxies.update(link, self.proxy_layer, &hulls);
        part_proxy::adopt(&mut self.base_mut(), created);
    }

    fn leave(&mut self) {
        self.link.take().iter().for_each(|link| self.proxies.clear(link));
    }
}

#[godot_api]
impl ISkeletonModifier3D for ActiveRagdoll {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn process_modification_with_delta(&mut self, _delta: f64) {
        let Some(mut skeleton) = self.base().get_skeleton() else { return };
        let engine = Engine::singleton();
        let fraction = if engine.is_in_physics_frame() {
            1.0
        } else {
            engine.get_physics_interpolation_fraction() as f32
        };
        let mut edits = std::mem::take(&mut self.edits);
        edits.clear();
        self.edit(|character| {
            skeleton::read_pose(&skeleton, character.ragdoll.animation_mut());
            character.ragdoll.write_back(fraction, &mut edits);
        });
        skeleton::write_pose(&mut skeleton, &edits);
        self.edits = edits;
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let skeleton = parent_of_type::<Skeleton3D>(&self.base());
        report::warnings(
            skeleton
                .and_then(|skeleton| skeleton::read_humanoid(&skeleton).map_err(|error| error.to_string())),
        )
    }
}
