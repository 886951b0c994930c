//! The dynamic twin of one of the host's rigid bodies.
//!
//! The host's engine owns the body. Each tick the twin starts from the body's state and collides with
//! all that is mirrored, so that a hand feels a crate's weight and the wall behind it. Only the share
//! of its change of velocity that *our* bodies caused goes back. The host's engine adds its own
//! gravity, contacts and joints, and nothing counts twice.

use super::{FrameMotion, Owner, SceneryId, World, motion_between, solver};
use crate::core::math::{Pose, Vec3};
use glam::Mat3;
use rapier3d::prelude::*;

/// The radius of gyration, in metres, that stands for a locked axis.
const LOCKED_GYRATION: f32 = 30.0;

/// A body rests while it is slower than this, in m/s and rad/s, and is moved by less than this many metres in a tick.
const RESTING_SPEED: f32 = 0.02;
const RESTING_STEP: f32 = 0.002;

/// A rigid body's state at the start of a tick.
#[derive(Clone, Copy, Debug)]
pub struct RigidState {
    pub pose: Pose,
    /// Of the centre of mass.
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: f32,
    pub local_centre: Vec3,
    pub inverse_inertia: Mat3,
    pub gravity: Vec3,
    /// The world axes that it cannot move along.
    pub locked: [bool; 3],
    /// It is jointed to something in the host's world, so it cannot be carried off.
    pub is_anchored: bool,
}

/// What our bodies did to a rigid body in one tick.
#[derive(Clone, Copy, Debug)]
pub struct ReactionImpulse {
    /// A teleport of the body and its velocities, which comes first.
    pub jump: Option<Pose>,
    pub velocity_change: Vec3,
    pub spin_change: Vec3,
    /// For a body that is being carried, its motion in this tick. The host's engine only draws that a tick later.
    pub carried_by: Option<Pose>,
    /// Where the step has left it, for a host whose own engine is paused.
    pub end_pose: Pose,
    pub end_velocity: Vec3,
    pub end_spin: Vec3,
}

pub(super) struct Twin {
    start: RigidState,
    local_inverse_inertia: Mat3,
    /// How far the host's body is ahead of it.
    lead: Vec3,
    jump: Option<Pose>,
    is_carried: bool,
    /// The change of velocity that walkers made.
    shove: Vec3,
}

impl World {
    /// Makes a piece dynamic for the coming tick. False, and nothing done, if the state is unusable.
    pub fn set_scenery_state(&mut self, id: SceneryId, state: &RigidState, dt: f32) -> bool {
        let vectors = state.velocity + state.spin + state.local_centre + state.gravity;
        let is_usable = vectors.is_finite()
            && state.inverse_inertia.is_finite()
            && state.mass.is_normal()
            && state.mass > 0.0;
        if is_usable && self.is_ridden(id) && self.can_carry(id) {
            self.set_vehicle_state(id, state, dt);
            return true;
        }
        let lead = self.lead_over_floor(state.pose.translation, state.velocity, dt);
        let state = &RigidState { pose: state.pose.append_translation(-lead), ..*state };
        let Some(piece) = self.scenery.get_mut(&id).filter(|_| is_usable) else { return false };
        (piece.vehicle, piece.moved) = (None, None);
        let body = &mut self.physics.bodies[piece.body];
        let axes = Mat3::from_quat(state.pose.rotation);
        let mut local = axes.transpose() * state.inverse_inertia * axes;
        let size = local.x_axis.x + local.y_axis.y + local.z_axis.z;
        let is_same = |twin: &&Twin| {
            (twin.start.mass, twin.start.local_centre) == (state.mass, state.local_centre)
                && twin.local_inverse_inertia.abs_diff_eq(local, 1e-3 * size)
        };
        if let Some(twin) = piece.twin.as_ref().filter(is_same) {
            local = twin.local_inverse_inertia;
        } else {
            let least = (1.0 / (state.mass * LOCKED_GYRATION.powi(2))).max(1e-5 * size);
            let inertia = (local + Mat3::IDENTITY * least).inverse();
            body.set_body_type(RigidBodyType::Dynamic, true);
            body.set_additional_mass_properties(
                MassProperties::with_inertia_matrix(state.local_centre, state.mass, inertia),
                true,
            );
            body.recompute_mass_properties_from_colliders(&self.physics.colliders);
            body.set_gravity_scale(0.0, true);
        }
        let [x, y, z] = state.locked.map(|locked| !locked);
        body.set_enabled_translations(x, y, z, true);
        body.set_enabled(true);
        body.set_position(state.pose, true);
        body.set_linvel(state.velocity, true);
        body.set_angvel(state.spin, true);
        body.reset_forces(true);
        body.add_force(state.gravity * state.mass, true);
        let has_moved = state.velocity.length().max(state.spin.length()) > RESTING_SPEED
            || piece.twin.as_ref().is_none_or(|twin| {
                twin.start.pose.translation.distance(state.pose.translation) > RESTING_STEP
            });
        solver::set_may_sleep(body, !has_moved);
        if piece.twin.is_none() {
            self.new_twins.push(piece.body);
        }
        piece.twin = Some(Twin {
            start: *state,
            local_inverse_inertia: local,
            lead,
            jump: None,
            is_carried: false,
            shove: Vec3::ZERO,
        });
        if has_moved {
            self.mark_wake_region(id, state.velocity);
        }
        true
    }

    /// Moves a rigid body that carries riders as the host's last step did.
    fn set_vehicle_state(&mut self, id: SceneryId, state: &RigidState, dt: f32) {
        let step = Pose::from_translation(state.velocity * dt);
        if self.scenery.get(&id).is_some_and(|piece| piece.twin.is_some()) {
            // As a twin it was a tick further on.
            let earlier = [2.0, 1.0].map(|ticks| state.pose.append_translation(-step.translation * ticks));
            self.place_scenery(id, earlier[1]);
            self.assume_scenery_moved(id, earlier[0], dt);
        }
        self.move_scenery(id, state.pose, dt);
        self.scenery.entry(id).and_modify(|piece| piece.vehicle = Some(*state));
    }

    /// The changes of velocity and spin that the last step's contacts with our bodies, or with all else, gave a piece.
    fn contact_response(&self, id: SceneryId, start: &RigidState, ours: bool) -> [Vec3; 2] {
        let (centre, dt) = (start.pose * start.local_centre, self.physics.integration_parameters.dt);
        let contacts =
            self.contacts.on(Owner::Scenery(id)).filter(|contact| contact.by.body().is_some() == ours);
        let (force, torque) = contacts.fold((Vec3::ZERO, Vec3::ZERO), |(force, torque), contact| {
            (force + contact.force, torque + contact.torque + (contact.point - centre).cross(contact.force))
        });
        [force * dt / start.mass, start.inverse_inertia * torque * dt]
    }

    /// Read after the step. `None` if our bodies left the piece alone.
    pub fn scenery_reaction(&self, id: SceneryId) -> Option<ReactionImpulse> {
        let piece = self.scenery.get(&id)?;
        if let Some((end, moved)) = piece.vehicle.zip(piece.moved.as_ref()) {
            let start = RigidState { pose: moved.carry.motion.inverse() * end.pose, ..end };
            let [velocity_change, spin_change] = self.contact_response(id, &start, true);
            let velocity_change = Vec3::select(end.locked.into(), Vec3::ZERO, velocity_change);
            let reaction = ReactionImpulse {
                jump: None,
                velocity_change,
                spin_change,
                carried_by: None,
                end_pose: end.pose,
                end_velocity: end.velocity,
                end_spin: end.spin,
            };
            return (velocity_change != Vec3::ZERO && (velocity_change + spin_change).is_finite())
                .then_some(reaction);
        }
        let (twin, body) = (piece.twin.as_ref()?, &self.physics.bodies[piece.body]);
        let (start, dt) = (&twin.start, self.physics.integration_parameters.dt);
        let from_contacts = |ours: bool| self.contact_response(id, start, ours);
        let [velocity_change, spin_change] = if self.is_scenery_tied(id) {
            // A tie's impulse is not totalled over a step, so ours is what the rest leaves unexplained.
            let [velocity, spin] = from_contacts(false);
            [
                body.linvel() - start.velocity - start.gravity * dt - velocity,
                body.angvel() - start.spin - spin,
            ]
        } else {
            let [velocity, spin] = from_contacts(true);
            [velocity + twin.shove, spin]
        };
        let velocity_change = Vec3::select(start.locked.into(), Vec3::ZERO, velocity_change);
        let carried_by = twin
            .is_carried
            .then(|| motion_between(start.pose.append_translation(twin.lead), *body.position()));
        let is_felt = velocity_change != Vec3::ZERO || spin_change != Vec3::ZERO || twin.is_carried;
        (is_felt && body.is_enabled() && (velocity_change + spin_change).is_finite()).then_some(
            ReactionImpulse {
                jump: twin.jump,
                velocity_change,
                spin_change,
                carried_by,
                end_pose: *body.position(),
                end_velocity: body.linvel(),
                end_spin: body.angvel(),
            },
        )
    }

    /// Whether a piece has a twin that slept through the last step, and so is still as the host last gave it.
    pub fn is_twin_asleep(&self, id: SceneryId) -> bool {
        self.scenery
            .get(&id)
            .is_some_and(|piece| piece.twin.is_some() && self.physics.bodies[piece.body].is_sleeping())
    }

    /// Whether a piece is dynamic, and free to be carried off.
    pub(crate) fn is_loose(&self, id: SceneryId) -> bool {
        self.scenery
            .get(&id)
            .and_then(|piece| piece.twin.as_ref())
            .is_some_and(|twin| !twin.start.is_anchored)
    }

    /// Carries a held piece with its holder's frame. A second call in one tick does nothing.
    pub(crate) fn carry_scenery(&mut self, id: SceneryId, carry: &FrameMotion, blocked: bool) {
        let Some(piece) = self.scenery.get_mut(&id) else { return };
        let Some(twin) = piece.twin.as_mut().filter(|twin| !twin.is_carried) else { return };
        (twin.is_carried, twin.jump) = (true, carry.jump);
        if let Some(jump) = carry.jump {
            let (start, axes) = (&mut twin.start, Mat3::from_quat(jump.rotation));
            (start.pose, start.velocity, start.spin) =
                (jump * start.pose, axes * start.velocity, axes * start.spin);
            start.inverse_inertia = axes * start.inverse_inertia * axes.transpose();
        }
        let body = piece.body;
        carry.apply(self, body, blocked);
    }

    /// Speeds a dynamic piece up along the unit `direction`, to `speed` if `max_impulse` allows.
    pub(crate) fn shove_scenery(&mut self, id: SceneryId, direction: Vec3, speed: f32, max_impulse: f32) {
        let Some(piece) = self.scenery.get_mut(&id) else { return };
        let Some(twin) = &mut piece.twin else { return };
        let body = &mut self.physics.bodies[piece.body];
        let change =
            direction * (speed - body.linvel().dot(direction)).min(max_impulse / twin.start.mass).max(0.0);
        body.set_linvel(body.linvel() + change, true);
        solver::set_may_sleep(body, false);
        twin.shove += change;
    }
}
