//! One body of an `EmbraceBreakable`: the node itself, or a piece of debris.

use super::kit::Kit;
use super::model::Model;
use crate::convert::{vec3, vector3};
use embrace_sim::fracture::Group;
use embrace_sim::math::Vec3;
use godot::classes::node::InternalMode;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::rigid_body_3d::CenterOfMassMode;
use godot::classes::{
    BaseMaterial3D, Material, MeshInstance3D, PhysicsServer3D, RigidBody3D, Shader, ShaderMaterial,
};
use godot::prelude::*;

pub const GRAIN_SHADER: &str = "res://addons/embrace/shaders/solid_grain.gdshader";

/// The contacts that a body which can still break is told of.
const CONTACTS: i32 = 8;

/// No piece is lighter than this, in kilograms.
const LIGHTEST: f32 = 1e-4;

pub(super) struct Piece {
    pub body: Gd<RigidBody3D>,
    pub group: Group,
    /// The shape owner of each of its chunks, where it has one.
    owners: Vec<(usize, u32)>,
    pub age: f32,
    /// The impulse that Embrace's bodies gave it in the last tick.
    pub pressed: f32,
}

/// A body's place and velocities, as the physics server has them now.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub place: Transform3D,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Piece {
    pub fn new(body: Gd<RigidBody3D>, group: Group) -> Self {
        Self { body, group, owners: Vec::new(), age: 0.0, pressed: 0.0 }
    }

    pub fn is_present(&self) -> bool {
        self.body.is_instance_valid() && self.body.is_inside_tree() && !self.body.is_queued_for_deletion()
    }

    pub fn can_break(&self) -> bool {
        self.group.chunks.len() > 1 && self.is_present()
    }

    pub fn motion(&self) -> Motion {
        let (server, body) = (PhysicsServer3D::singleton(), self.body.get_rid());
        if self.body.is_freeze_enabled() {
            return Motion {
                place: self.body.get_global_transform(),
                velocity: Vec3::ZERO,
                spin: Vec3::ZERO,
            };
        }
        let [velocity, spin] = [BodyState::LINEAR_VELOCITY, BodyState::ANGULAR_VELOCITY]
            .map(|kind| vec3(server.body_get_state(body, kind).try_to().unwrap_or_default()));
        Motion {
            place: server.body_get_state(body, BodyState::TRANSFORM).try_to().unwrap_or_default(),
            velocity,
            spin,
        }
    }

    /// Gives it the shapes of its chunks, and takes away those of any others.
    pub fn fit_shapes(&mut self, kit: &Kit) {
        let (body, chunks) = (&mut self.body, &self.group.chunks);
        self.owners
            .extract_if(.., |own| chunks.binary_search(&own.0).is_err())
            .for_each(|own| body.remove_shape_owner(own.1));
        for &chunk in chunks.iter().filter(|_| self.owners.is_empty()).collect::<Vec<_>>() {
            let owner = body.clone().create_shape_owner(&*body);
            body.shape_owner_set_transform(
                owner,
                Transform3D::new(Basis::IDENTITY, vector3(kit.structure.chunks()[chunk].centre)),
            );
            body.shape_owner_add_shape(owner, &kit.shapes[chunk]);
            self.owners.push((chunk, owner));
        }
    }

    pub fn remove_shapes(&mut self) {
        self.owners.drain(..).for_each(|own| self.body.remove_shape_owner(own.1));
    }

    pub fn centre_mass(&mut self) {
        self.body.set_center_of_mass_mode(CenterOfMassMode::CUSTOM);
        self.body.set_center_of_mass(vector3(self.group.centre));
    }

    pub fn weigh(&mut self, density: f32) {
        self.body.set_mass((density * self.group.volume).max(LIGHTEST));
        self.centre_mass();
    }

    /// Has the physics server report its contacts, if it can still break.
    pub fn listen(&self) {
        if self.group.chunks.len() > 1 {
            let wanted = self.body.get_max_contacts_reported().max(CONTACTS);
            PhysicsServer3D::singleton().body_set_max_contacts_reported(self.body.get_rid(), wanted);
        }
    }
}

/// The node that draws each chunk. They are all made ahead, and each joins the tree when its chunk is first seen.
pub(super) struct Wardrobe {
    views: Vec<Gd<MeshInstance3D>>,
    /// Where each is in a body.
    places: Vec<Transform3D>,
    grain: Option<Gd<ShaderMaterial>>,
}

impl Wardrobe {
    pub fn new(kit: &Kit, model: &Model) -> Self {
        let (mut views, mut places) = (Vec::new(), Vec::new());
        for look in &kit.looks {
            let (source, mut view) = (&model.sources[look.source], MeshInstance3D::new_alloc());
            view.set_mesh(
                &look.cut.as_ref().map_or_else(|| source.mesh.clone(), |cut| cut.0.clone().upcast()),
            );
            places.push(if look.cut.is_some() { Transform3D::IDENTITY } else { source.place });
            views.push(view);
        }
        let shader =
            kit.looks.iter().any(|look| look.cut.is_some()).then(|| try_load::<Shader>(GRAIN_SHADER).ok());
        let grain = shader.flatten().map(|shader| {
            let mut grain = ShaderMaterial::new_gd();
            grain.set_shader(&shader);
            grain
        });
        Self { views, places, grain }
    }

    /// Gives every chunk the materials that its mesh has now.
    pub fn dress(&mut self, kit: &Kit, model: &Model, cut_material: Option<Gd<Material>>) {
        let of_source = |source: &super::model::Source| {
            let instance = Some(&source.instance).filter(|instance| instance.is_instance_valid())?;
            let surfaces = 0..instance.get_surface_override_material_count();
            let materials: Vec<_> = surfaces.map(|surface| instance.get_active_material(surface)).collect();
            Some((materials, instance.get_layer_mask(), instance.get_cast_shadows_setting()))
        };
        let sources: Vec<_> = model.sources.iter().map(of_source).collect();
        let outer = sources[0]
            .as_ref()
            .and_then(|source| source.0.first()?.clone()?.try_cast::<BaseMaterial3D>().ok());
        if let Some((grain, outer)) =
            self.grain.as_mut().zip(outer.filter(|outer| outer.get_albedo() != Color::WHITE))
        {
            grain.set_shader_parameter("color", &outer.get_albedo().lightened(0.3).to_variant());
        }
        let inner = cut_material.or_else(|| self.grain.clone().map(Gd::upcast));
        for (view, look) in self.views.iter_mut().zip(&kit.looks) {
            let Some((materials, layers, shadows)) = &sources[look.source] else { continue };
            view.set_layer_mask(*layers);
            view.set_cast_shadows_setting(*shadows);
            for surface in 0..view.get_surface_override_material_count() {
                let origin = look.cut.as_ref().map_or(surface, |cut| cut.1[surface as usize]);
                let material =
                    usize::try_from(origin).map_or(inner.as_ref(), |origin| materials.get(origin)?.as_ref());
                view.set_surface_override_material(surface, material);
            }
        }
    }

    /// Has a piece show its chunks, at a share of their size.
    pub fn show(&mut self, piece: &mut Piece, size: f32) {
        let shrink = Transform3D::new(Basis::IDENTITY * size, vector3(piece.group.centre * (1.0 - size)));
        for &chunk in &piece.group.chunks {
            let view = &mut self.views[chunk];
            if !view.is_instance_valid() {
                continue;
            }
            view.set_transform(shrink * self.places[chunk]);
            let parent = view.get_parent();
            if parent.as_ref().is_none_or(|parent| parent.instance_id() != piece.body.instance_id()) {
                parent.into_iter().for_each(|mut parent| parent.remove_child(&*view));
                piece.body.add_child_ex(&*view).internal(InternalMode::BACK).done();
            }
        }
    }

    pub fn discard(&mut self, chunks: impl Iterator<Item = usize>) {
        for chunk in chunks.filter(|&chunk| self.views[chunk].is_instance_valid()).collect::<Vec<_>>() {
            let mut view = self.views[chunk].clone();
            view.hide();
            if view.get_parent().is_some() { view.queue_free() } else { view.free() }
        }
    }
}

impl Drop for Wardrobe {
    fn drop(&mut self) {
        self.discard(0..self.views.len());
    }
}
