//! One body of an `EmbraceBreakable`: the node itself, or a piece of debris.

use super::chunk_assets::ChunkAssets;
use crate::convert::{affine, vec3, vector3};
use embrace_sim::fracture::{BlowSensor, Group, PieceMotion};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::rigid_body_3d::CenterOfMassMode;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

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
    pub blows: BlowSensor,
}

impl Piece {
    pub fn new(body: Gd<RigidBody3D>, group: Group) -> Self {
        Self { body, group, owners: Vec::new(), age: 0.0, blows: BlowSensor::default() }
    }

    pub fn is_present(&self) -> bool {
        self.body.is_instance_valid() && self.body.is_inside_tree() && !self.body.is_queued_for_deletion()
    }

    pub fn can_break(&self) -> bool {
        self.group.chunks.len() > 1 && self.is_present()
    }

    /// As the physics server has it now.
    pub fn motion(&self) -> PieceMotion {
        let (server, body) = (PhysicsServer3D::singleton(), self.body.get_rid());
        // A frozen one is kinematic, and has the velocity with which the game moves it.
        let [velocity, spin] = [BodyState::LINEAR_VELOCITY, BodyState::ANGULAR_VELOCITY]
            .map(|kind| vec3(server.body_get_state(body, kind).try_to().unwrap_or_default()));
        let place = match self.body.is_freeze_enabled() {
            true => self.body.get_global_transform(),
            false => server.body_get_state(body, BodyState::TRANSFORM).try_to().unwrap_or_default(),
        };
        PieceMotion { place: affine(place), velocity, spin }
    }

    /// Gives it the shapes of its chunks, and takes away those of any others.
    pub fn fit_shapes(&mut self, assets: &ChunkAssets) {
        let (body, chunks) = (&mut self.body, &self.group.chunks);
        self.owners
            .extract_if(.., |own| chunks.binary_search(&own.0).is_err())
            .for_each(|own| body.remove_shape_owner(own.1));
        for &chunk in chunks.iter().filter(|_| self.owners.is_empty()).collect::<Vec<_>>() {
            let owner = body.clone().create_shape_owner(&*body);
            body.shape_owner_set_transform(
                owner,
                Transform3D::new(Basis::IDENTITY, vector3(assets.structure.chunks()[chunk].centre)),
            );
            body.shape_owner_add_shape(owner, &assets.shapes[chunk]);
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
    }

    /// Has the physics server report its contacts, if it can still break.
    pub fn listen(&self) {
        if self.group.chunks.len() > 1 {
            let wanted = self.body.get_max_contacts_reported().max(CONTACTS);
            PhysicsServer3D::singleton().body_set_max_contacts_reported(self.body.get_rid(), wanted);
        }
    }
}
