//! Takes an `EmbraceBreakable` apart, and puts it together again.

use super::EmbraceBreakable;
use super::chunk_assets::ChunkAssets;
use super::chunk_meshes::ChunkMeshes;
use super::debris_factory::{DebrisFactory, DebrisPool};
use super::kinematic_hits::KinematicSensor;
use super::model::Model;
use super::piece::Piece;
use crate::bridge::overrides;
use crate::convert::vector3;
use embrace_sim::core::math::Vec3;
use embrace_sim::fracture::{Breakup, DamageState, Fragment, Fragments, Hit, PieceMotion};
use godot::classes::rigid_body_3d::{CenterOfMassMode, FreezeMode};
use godot::classes::{Engine, Material, MeshInstance3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use std::rc::Rc;

pub(super) struct BreakState {
    pub damage: DamageState,
    /// The node itself comes first, and then its debris from the oldest on.
    pub pieces: Vec<Piece>,
    /// These are dropped before the chunk meshes, since they hold some of its nodes.
    pub spares: DebrisPool,
    pub chunk_meshes: ChunkMeshes,
    pub assets: Rc<ChunkAssets>,
    /// While the node is frozen.
    pub kinematic_sensor: Option<KinematicSensor>,
    model: Model,
    /// Whether its centre of mass was left to be worked out, and its freeze mode at its default.
    finds_centre: bool,
    freezes_static: bool,
    /// Set once it has broken.
    whole: Option<IntactState>,
}

/// The node's properties that a break changes.
const BROKEN_PROPERTIES: [&str; 6] =
    ["mass", "center_of_mass", "inertia", "freeze", "collision_layer", "collision_mask"];

/// What the node was like before it broke.
struct IntactState {
    density: f32,
    hidden: Vec<Gd<MeshInstance3D>>,
    disabled: Vec<u32>,
}

impl BreakState {
    pub fn is_broken(&self) -> bool {
        self.whole.is_some()
    }

    /// Whether a property is one that Embrace has set in place of its default, and so is not to be saved.
    pub fn has_replaced(&self, property: &str) -> bool {
        (self.finds_centre && property.starts_with("center_of_mass"))
            || (self.freezes_static && property == "freeze_mode")
    }

    pub fn debris(&self) -> impl Iterator<Item = Gd<RigidBody3D>> {
        self.pieces[1..].iter().filter(|piece| piece.is_present()).map(|piece| piece.body.clone())
    }

    /// Has the chunks that are shown follow their meshes.
    pub fn redress(&mut self, cut_material: Option<Gd<Material>>) {
        if self.is_broken() && (self.pieces.len() > 1 || !self.pieces[0].group.chunks.is_empty()) {
            self.chunk_meshes.dress(&self.assets, &self.model, cut_material);
        }
    }

    pub fn remove(&mut self, piece: usize) {
        let mut piece = self.pieces.remove(piece);
        if piece.body.is_instance_valid() {
            piece.body.set_collision_layer(0);
            piece.body.set_collision_mask(0);
            piece.body.queue_free();
        }
    }

    fn density(&self) -> f32 {
        let own = &self.pieces[0];
        self.whole.as_ref().map_or_else(|| own.body.get_mass() / own.group.volume, |whole| whole.density)
    }

    /// Hides the meshes, and turns the node's own shapes off.
    fn open(&mut self) -> IntactState {
        let mut body = self.pieces[0].body.clone();
        let shown = self
            .model
            .instances
            .iter()
            .filter(|instance| instance.is_instance_valid() && instance.is_visible());
        let hidden: Vec<_> = shown.cloned().collect();
        hidden.iter().for_each(|instance| overrides::set(&mut instance.clone(), "visible", false));
        let owners = body.get_shape_owners().to_vec().into_iter().map(|owner| owner as u32);
        let is_users_and_on = |owner: &u32| {
            let by = body.shape_owner_get_owner(*owner).filter(|by| by.instance_id() != body.instance_id());
            by.is_some_and(|by| !by.get("disabled").booleanize())
        };
        let disabled: Vec<u32> = owners.filter(is_users_and_on).collect();
        switch_shapes(&body, disabled.clone(), false);
        let stored = BROKEN_PROPERTIES.into_iter().filter(|property| !self.has_replaced(property));
        stored.for_each(|property| overrides::remember(&mut body, property));
        body.set_inertia(Vector3::ZERO);
        IntactState { density: self.density(), hidden, disabled }
    }
}

impl EmbraceBreakable {
    /// Its remains, which are made if there are none or the model has changed while it is whole.
    pub(super) fn make(&mut self) -> Option<&mut BreakState> {
        if self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() && !self.is_broken() {
            let model = self.model();
            let key = model.as_ref().map(|model| self.key_of(model)).unwrap_or_default();
            if self.made.as_ref().is_none_or(|made| made.0 != key) {
                self.unmake();
                self.made = Some((key, self.assemble(model)));
            }
        }
        self.made.as_mut()?.1.as_mut()
    }

    fn assemble(&mut self, model: Result<Model, String>) -> Option<BreakState> {
        let (node, assets) = (self.node(), model.and_then(|model| Ok((self.assets(&model)?, model))));
        let ((assets, staleness), model) = self.error_latches[0].check(&node, assets)?;
        self.error_latches[1].warn(&node, staleness);
        let (damage, cut_material) = (DamageState::new(assets.structure.clone()), self.cut_material.clone());
        let mut own = Piece::new(self.to_gd().upcast(), damage.group((0..assets.looks.len()).collect()));
        let _guard = self.base_mut();
        if own.body.get_shape_owners().is_empty() {
            own.fit_shapes(&assets);
        } else {
            warm_up(&assets, &own.body);
        }
        let finds_centre = own.body.get_center_of_mass_mode() == CenterOfMassMode::AUTO;
        if finds_centre {
            own.centre_mass();
        }
        let freezes_static = own.body.get_freeze_mode() == FreezeMode::STATIC;
        // A static body is told of no contacts.
        own.body.set_freeze_mode(FreezeMode::KINEMATIC);
        own.listen();
        let mut chunk_meshes = ChunkMeshes::new(&assets, &model);
        chunk_meshes.dress(&assets, &model, cut_material);
        Some(BreakState {
            spares: DebrisPool::new(&assets, &damage, &mut chunk_meshes),
            damage,
            pieces: vec![own],
            chunk_meshes,
            assets,
            kinematic_sensor: None,
            model,
            finds_centre,
            freezes_static,
            whole: None,
        })
    }

    /// Leaves the node as it was before it had any remains.
    pub(super) fn unmake(&mut self) {
        self.lookout_ticks = 0;
        let Some((_, Some(mut state))) = self.made.take() else { return };
        let _guard = self.base_mut();
        (1..state.pieces.len()).rev().for_each(|piece| state.remove(piece));
        state.pieces[0].remove_shapes();
        let body = &mut state.pieces[0].body;
        if state.finds_centre {
            body.set_center_of_mass_mode(CenterOfMassMode::AUTO);
        }
        if state.freezes_static {
            body.set_freeze_mode(FreezeMode::STATIC);
        }
        let Some(whole) = state.whole else { return };
        whole
            .hidden
            .into_iter()
            .filter(Gd::is_instance_valid)
            .for_each(|mut instance| overrides::restore(&mut instance, "visible"));
        switch_shapes(body, whole.disabled, true);
        BROKEN_PROPERTIES.into_iter().for_each(|property| overrides::restore(body, property));
    }

    /// Tells the physics server of where a script has moved the pieces, which it would only hear of later.
    fn catch_up(&mut self) -> Option<()> {
        let present = self.make()?.pieces.iter().filter(|piece| piece.is_present());
        let bodies: Vec<_> = present.map(|piece| piece.body.clone()).collect();
        let _guard = self.base_mut();
        bodies.into_iter().for_each(|mut body| body.force_update_transform());
        Some(())
    }

    pub(super) fn strike_nearest(&mut self, point: Vec3, impulse: Vec3) -> Option<()> {
        self.catch_up()?;
        let state = self.made.as_mut()?.1.as_mut()?;
        let distance = |piece: &Piece| {
            state.damage.distance(&piece.group, piece.motion().place.inverse().transform_point3(point))
        };
        let present = state
            .pieces
            .iter()
            .enumerate()
            .filter(|(_, piece)| piece.is_present() && !piece.group.chunks.is_empty());
        let (index, _) =
            present.map(|(index, piece)| (index, distance(piece))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let piece = &mut state.pieces[index];
        let (place, hit) = (piece.motion().place, Hit::from_game(point, impulse));
        if !piece.body.is_freeze_enabled() {
            let felt = hit.felt_by(&piece.group, place, piece.body.get_mass());
            piece
                .body
                .apply_impulse_ex(vector3(felt.impulse))
                .position(vector3(felt.point - Vec3::from(place.translation)))
                .done();
        }
        self.strike(index, hit)
    }

    /// Does the damage of a hit, in world space, that a piece has already been moved by. `None` if nothing comes off.
    pub(super) fn strike(&mut self, piece: usize, hit: Hit) -> Option<()> {
        let toughness = self.settings().0.toughness;
        let state = self.made.as_mut()?.1.as_mut()?;
        let local = hit.relative_to(state.pieces[piece].motion().place);
        (state.damage.strike(&state.pieces[piece].group, local, toughness) > 0)
            .then(|| self.come_apart(piece, hit, true))?
    }

    pub(super) fn shatter_all(&mut self) -> Option<()> {
        self.catch_up()?;
        let state = self.break_state()?;
        let bodies: Vec<_> = state
            .pieces
            .iter()
            .filter(|piece| piece.can_break())
            .map(|piece| piece.body.instance_id())
            .collect();
        for body in bodies {
            let state = self.made.as_mut()?.1.as_mut()?;
            let Some(index) =
                state.pieces.iter().position(|piece| piece.body.instance_id_unchecked() == body)
            else {
                continue;
            };
            let piece = &state.pieces[index];
            state.damage.shatter(&piece.group);
            let point = piece.motion().place.transform_point3(piece.group.centre);
            self.come_apart(index, Hit { point, impulse: Vec3::ZERO }, false);
        }
        Some(())
    }

    /// Makes bodies of the groups that a piece has fallen into. With `may_stay`, the node can go on as some of them.
    fn come_apart(&mut self, index: usize, hit: Hit, may_stay: bool) -> Option<()> {
        let (key, mut state) =
            self.made.take_if(|made| made.1.is_some()).and_then(|made| Some((made.0, made.1?)))?;
        let (settings, piece) = (self.settings().0, &state.pieces[index]);
        let breakup = Breakup {
            group: &piece.group,
            motion: piece.motion(),
            is_fixed: index == 0 && piece.body.is_freeze_enabled(),
            may_stay: may_stay && index == 0,
            density: state.density(),
            scatter: settings.scatter,
            spread: settings.toughness.spread,
        };
        let fragments = breakup.fragments(&state.damage, hit);
        let debris = fragments.map(|fragments| self.make_debris(&mut state, index, fragments));
        self.made = Some((key, Some(state)));
        let arguments = vslice!["broke", vector3(hit.point), vector3(hit.impulse), debris?];
        self.base_mut().call_deferred("emit_signal", arguments);
        Some(())
    }

    fn make_debris(
        &mut self,
        state: &mut BreakState,
        index: usize,
        Fragments { remainder, mut debris }: Fragments,
    ) -> Array<Gd<RigidBody3D>> {
        let (density, motion, most) =
            (state.density(), state.pieces[index].motion(), self.max_debris.clamp(0, 1024) as usize);
        let (debris_factory, cut_material) = (DebrisFactory::new(self), self.cut_material.clone());
        // Scripts hear of new nodes at once, and may call this one.
        let _guard = self.base_mut();
        if !state.is_broken() {
            state.chunk_meshes.dress(&state.assets, &state.model, cut_material);
            state.whole = Some(state.open());
        }
        debris
            .drain(most.min(debris.len())..)
            .for_each(|fragment| state.chunk_meshes.discard(fragment.group.chunks.into_iter()));
        let made = debris.into_iter().rev().map(|Fragment { group, velocity }| {
            debris_factory.cast(state, group, density, PieceMotion { velocity, ..motion })
        });
        let made: Vec<Piece> = made.collect();
        if index > 0 {
            state.remove(index);
        } else {
            let own = &mut state.pieces[0];
            own.group = remainder.group;
            if own.group.chunks.is_empty() {
                // It keeps its shapes, since Jolt would rebuild the rest after each that was taken away.
                own.body.set_collision_layer(0);
                own.body.set_collision_mask(0);
                own.body.set_freeze_enabled(true);
            } else {
                own.fit_shapes(&state.assets);
                state.chunk_meshes.show(own, 1.0);
                own.weigh(density);
                own.centre_mass();
                own.body.set_linear_velocity(vector3(remainder.velocity));
            }
        }
        let bodies = made.iter().map(|piece| piece.body.clone()).collect();
        state.pieces.extend(made);
        (most + 1..state.pieces.len()).for_each(|_| state.remove(1));
        bodies
    }
}

/// GodotPhysics refuses this during one of its signals, so it waits for the end of the frame's calls.
fn switch_shapes(body: &Gd<RigidBody3D>, owners: Vec<u32>, is_on: bool) {
    body.clone().run_deferred_gd(move |mut body: Gd<RigidBody3D>| {
        let present = if body.is_instance_valid() { body.get_shape_owners() } else { return };
        let left = owners.into_iter().filter(|owner| present.contains(*owner as i32));
        left.for_each(|owner| body.shape_owner_set_disabled(owner, !is_on));
    });
}

/// Has the physics engine build the chunks' shapes now, which it would otherwise do in the middle of the break.
fn warm_up(assets: &ChunkAssets, beside: &Gd<RigidBody3D>) {
    let mut server = PhysicsServer3D::singleton();
    let (body, space) = (server.body_create(), server.body_get_space(beside.get_rid()));
    assets.shapes.iter().for_each(|shape| server.body_add_shape(body, shape.get_rid()));
    server.body_set_space(body, space);
    server.free_rid(body);
}
