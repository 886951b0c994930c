//! Takes an `EmbraceBreakable` apart, and puts it together again.

use super::EmbraceBreakable;
use super::kit::Kit;
use super::model::Model;
use super::mould::{Mould, Spares};
use super::piece::{Motion, Piece};
use super::wardrobe::Wardrobe;
use crate::bridge::overrides;
use crate::convert::{affine, vector3};
use embrace_sim::fracture::{Group, Hit, Wreck, burst, knock_out};
use embrace_sim::math::Vec3;
use godot::classes::rigid_body_3d::{CenterOfMassMode, FreezeMode};
use godot::classes::{Engine, Material, MeshInstance3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use std::rc::Rc;

/// The node goes on as its largest piece while that is more than this share of it.
const REMAINDER: f32 = 0.5;

pub(super) struct Remains {
    pub wreck: Wreck,
    /// The node itself comes first, and then its debris from the oldest on.
    pub pieces: Vec<Piece>,
    /// These are dropped before the wardrobe, since they hold some of its nodes.
    pub spares: Spares,
    pub wardrobe: Wardrobe,
    pub kit: Rc<Kit>,
    model: Model,
    /// Whether its centre of mass was left to be worked out, and its freeze mode at its default.
    finds_centre: bool,
    freezes_static: bool,
    /// Set once it has broken.
    whole: Option<Whole>,
}

/// The node's properties that a break changes.
const BROKEN_PROPERTIES: [&str; 6] =
    ["mass", "center_of_mass", "inertia", "freeze", "collision_layer", "collision_mask"];

/// What the node was like before it broke.
struct Whole {
    density: f32,
    hidden: Vec<Gd<MeshInstance3D>>,
    disabled: Vec<u32>,
}

impl Remains {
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
            self.wardrobe.dress(&self.kit, &self.model, cut_material);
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

    /// The groups that a piece has fallen into, and how many at their head stay with the node. `None` if nothing comes off.
    fn part(&self, index: usize, may_stay: bool) -> Option<(Vec<Group>, usize)> {
        let piece = &self.pieces[index];
        let mut groups = Some(self.wreck.split(&piece.group)).filter(|groups| groups.len() > 1)?;
        let staying = if may_stay && piece.body.is_freeze_enabled() {
            let up = affine(piece.motion().place).matrix3.transpose() * Vec3::Y;
            groups.sort_by_cached_key(|group| !self.wreck.is_founded(group, up));
            groups.partition_point(|group| self.wreck.is_founded(group, up))
        } else {
            usize::from(may_stay && groups[0].volume > REMAINDER * piece.group.volume)
        };
        (staying < groups.len()).then_some((groups, staying))
    }

    /// Hides the meshes, and turns the node's own shapes off.
    fn open(&mut self) -> Whole {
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
        Whole { density: body.get_mass() / self.pieces[0].group.volume, hidden, disabled }
    }
}

impl EmbraceBreakable {
    /// Its remains, which are made if there are none or the model has changed while it is whole.
    pub(super) fn make(&mut self) -> Option<&mut Remains> {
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

    fn assemble(&mut self, model: Result<Model, String>) -> Option<Remains> {
        let (node, kit) = (self.node(), model.and_then(|model| Ok((self.kit(&model)?, model))));
        let ((kit, staleness), model) = self.complaints[0].check(&node, kit)?;
        self.complaints[1].warn(&node, staleness);
        let (wreck, cut_material) = (Wreck::new(kit.structure.clone()), self.cut_material.clone());
        let mut own = Piece::new(self.to_gd().upcast(), wreck.group((0..kit.looks.len()).collect()));
        let _guard = self.base_mut();
        if own.body.get_shape_owners().is_empty() {
            own.fit_shapes(&kit);
        } else {
            warm_up(&kit, &own.body);
        }
        let finds_centre = own.body.get_center_of_mass_mode() == CenterOfMassMode::AUTO;
        if finds_centre {
            own.centre_mass();
        }
        let freezes_static = own.body.get_freeze_mode() == FreezeMode::STATIC;
        // A static body is told of no contacts.
        own.body.set_freeze_mode(FreezeMode::KINEMATIC);
        own.listen();
        let mut wardrobe = Wardrobe::new(&kit, &model);
        wardrobe.dress(&kit, &model, cut_material);
        Some(Remains {
            spares: Spares::new(&kit, &wreck, &mut wardrobe),
            wreck,
            pieces: vec![own],
            wardrobe,
            kit,
            model,
            finds_centre,
            freezes_static,
            whole: None,
        })
    }

    /// Leaves the node as it was before it had any remains.
    pub(super) fn unmake(&mut self) {
        self.lookout_ticks = 0;
        let Some((_, Some(mut remains))) = self.made.take() else { return };
        let _guard = self.base_mut();
        (1..remains.pieces.len()).rev().for_each(|piece| remains.remove(piece));
        remains.pieces[0].remove_shapes();
        let body = &mut remains.pieces[0].body;
        if remains.finds_centre {
            body.set_center_of_mass_mode(CenterOfMassMode::AUTO);
        }
        if remains.freezes_static {
            body.set_freeze_mode(FreezeMode::STATIC);
        }
        let Some(whole) = remains.whole else { return };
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
        /// In m/s.
        const FASTEST: f32 = 200.0;
        self.catch_up()?;
        let remains = self.made.as_mut()?.1.as_mut()?;
        let distance = |piece: &Piece| {
            remains
                .wreck
                .distance(&piece.group, affine(piece.motion().place).inverse().transform_point3(point))
        };
        let present = remains
            .pieces
            .iter()
            .enumerate()
            .filter(|(_, piece)| piece.is_present() && !piece.group.chunks.is_empty());
        let (index, _) =
            present.map(|(index, piece)| (index, distance(piece))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let piece = &mut remains.pieces[index];
        let (place, impulse) =
            (affine(piece.motion().place), impulse.clamp(Vec3::splat(-1e9), Vec3::splat(1e9)));
        if !piece.body.is_freeze_enabled() {
            // A blow from far off would only spin it.
            let (centre, reach) =
                (place.transform_point3(piece.group.centre), 2.0 * piece.group.volume.cbrt());
            let at = centre
                + (point - centre).clamp(Vec3::splat(-1e6), Vec3::splat(1e6)).clamp_length_max(reach)
                - Vec3::from(place.translation);
            let felt = impulse.clamp_length_max(FASTEST * piece.body.get_mass());
            piece.body.apply_impulse_ex(vector3(felt)).position(vector3(at)).done();
        }
        self.strike(index, Hit { point, impulse })
    }

    /// Does the damage of a hit, in world space, that a piece has already been moved by. `None` if nothing comes off.
    pub(super) fn strike(&mut self, piece: usize, hit: Hit) -> Option<()> {
        let toughness = self.settings().0.toughness;
        let remains = self.made.as_mut()?.1.as_mut()?;
        let local = localised(hit, &remains.pieces[piece].motion());
        (remains.wreck.strike(&remains.pieces[piece].group, local, toughness) > 0)
            .then(|| self.come_apart(piece, hit, true))?
    }

    pub(super) fn shatter_all(&mut self) -> Option<()> {
        self.catch_up()?;
        let remains = self.remains()?;
        let bodies: Vec<_> = remains
            .pieces
            .iter()
            .filter(|piece| piece.can_break())
            .map(|piece| piece.body.instance_id())
            .collect();
        for body in bodies {
            let remains = self.made.as_mut()?.1.as_mut()?;
            let Some(index) =
                remains.pieces.iter().position(|piece| piece.body.instance_id_unchecked() == body)
            else {
                continue;
            };
            let piece = &remains.pieces[index];
            remains.wreck.shatter(&piece.group);
            let point = affine(piece.motion().place).transform_point3(piece.group.centre);
            self.come_apart(index, Hit { point, impulse: Vec3::ZERO }, false);
        }
        Some(())
    }

    /// Makes bodies of the groups that a piece has fallen into. With `may_stay`, the node can go on as some of them.
    fn come_apart(&mut self, index: usize, hit: Hit, may_stay: bool) -> Option<()> {
        let (key, mut remains) =
            self.made.take_if(|made| made.1.is_some()).and_then(|made| Some((made.0, made.1?)))?;
        let groups = remains.part(index, may_stay && index == 0);
        let debris = groups.map(|groups| self.scatter_groups(&mut remains, index, groups, hit));
        self.made = Some((key, Some(remains)));
        let arguments = vslice!["broke", vector3(hit.point), vector3(hit.impulse), debris?];
        self.base_mut().call_deferred("emit_signal", arguments);
        Some(())
    }

    fn scatter_groups(
        &mut self,
        remains: &mut Remains,
        index: usize,
        (mut groups, staying): (Vec<Group>, usize),
        hit: Hit,
    ) -> Array<Gd<RigidBody3D>> {
        let (settings, motion, most) =
            (self.settings().0, remains.pieces[index].motion(), self.max_debris.clamp(0, 1024) as usize);
        let (mould, cut_material) = (Mould::new(self), self.cut_material.clone());
        // Scripts hear of new nodes at once, and may call this one.
        let _guard = self.base_mut();
        if !remains.is_broken() {
            remains.wardrobe.dress(&remains.kit, &remains.model, cut_material);
            remains.whole = Some(remains.open());
        }
        let (density, parent) =
            (remains.whole.as_ref().map_or(1.0, |whole| whole.density), &remains.pieces[index]);
        let (turn, centre, local) =
            (affine(motion.place).matrix3, parent.group.centre, localised(hit, &motion));
        let mut stays: Option<(Group, Vec3)>;
        let mut loose: Vec<(Group, Vec3)>;
        if index == 0 && parent.body.is_freeze_enabled() {
            let mut chunks: Vec<usize> = groups.drain(..staying).flat_map(|group| group.chunks).collect();
            chunks.sort_unstable();
            let kicks: Vec<Vec3> = knock_out(&groups, local, (density, settings.toughness.spread)).collect();
            (stays, loose) =
                (Some((remains.wreck.group(chunks), Vec3::ZERO)), groups.into_iter().zip(kicks).collect());
        } else {
            let kicks: Vec<Vec3> =
                burst(&groups, settings.scatter * hit.impulse.length() / (density * parent.group.volume))
                    .collect();
            loose = groups.into_iter().zip(kicks).collect();
            stays = (staying > 0).then(|| loose.remove(0));
        }
        let velocity_of = |group: &Group, kick: Vec3| {
            motion.velocity + motion.spin.cross(turn * (group.centre - centre)) + turn * kick
        };
        loose
            .drain(most.min(loose.len())..)
            .for_each(|(group, _)| remains.wardrobe.discard(group.chunks.into_iter()));
        let made = loose.into_iter().rev().map(|(group, kick)| {
            let velocity = velocity_of(&group, kick);
            mould.cast(remains, group, density, Motion { velocity, ..motion })
        });
        let made: Vec<Piece> = made.collect();
        if index > 0 {
            remains.remove(index);
        } else {
            let (group, kick) = stays.take().unwrap_or_else(|| (remains.wreck.group(Vec::new()), Vec3::ZERO));
            let (own, velocity) = (&mut remains.pieces[0], velocity_of(&group, kick));
            own.group = group;
            if own.group.chunks.is_empty() {
                // It keeps its shapes, since Jolt would rebuild the rest after each that was taken away.
                own.body.set_collision_layer(0);
                own.body.set_collision_mask(0);
                own.body.set_freeze_enabled(true);
            } else {
                own.fit_shapes(&remains.kit);
                remains.wardrobe.show(own, 1.0);
                own.weigh(density);
                own.centre_mass();
                own.body.set_linear_velocity(vector3(velocity));
            }
        }
        let bodies = made.iter().map(|piece| piece.body.clone()).collect();
        remains.pieces.extend(made);
        (most + 1..remains.pieces.len()).for_each(|_| remains.remove(1));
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

fn localised(hit: Hit, motion: &Motion) -> Hit {
    let into_body = affine(motion.place).inverse();
    Hit { point: into_body.transform_point3(hit.point), impulse: into_body.transform_vector3(hit.impulse) }
}

/// Has the physics engine build the chunks' shapes now, which it would otherwise do in the middle of the break.
fn warm_up(kit: &Kit, beside: &Gd<RigidBody3D>) {
    let mut server = PhysicsServer3D::singleton();
    let (body, space) = (server.body_create(), server.body_get_space(beside.get_rid()));
    kit.shapes.iter().for_each(|shape| server.body_add_shape(body, shape.get_rid()));
    server.body_set_space(body, space);
    server.free_rid(body);
}
