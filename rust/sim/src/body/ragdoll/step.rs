//! What a ragdoll does before and after each step.

use super::{MAX_KICK, Mode, Ragdoll};
use crate::body::BodyEvent;
use crate::body::ragdoll::{BalanceCommand, BalanceReset, Sole, State};
use crate::content::Content;
use crate::core::math::{Pose, STANDARD_GRAVITY, Vec3};
use crate::physics::drive::{ChaseBudget, ChaseTuning, Spring};
use crate::physics::{FrameMotion, Owner, PartMode, World};
use crate::{Part, PartSet, Side};

/// For this long after it appears, in seconds, a ragdoll is put at its animated pose rather than
/// driven there, since the first pose that it sees is often the rest pose.
pub(super) const SPAWN_TIME: f32 = 0.06;

/// For this long it has no say in whether it stands, steps or falls.
pub(super) const SETTLING_TIME: f32 = 3.0 * SPAWN_TIME;

/// How long a change of mode takes, in seconds.
const MODE_BLEND: f32 = 0.5;

/// Skin slides easily on other people, so that arms do not snag in a hug.
const SOLE_FRICTION: f32 = 1.0;
const SKIN_FRICTION: f32 = 0.3;
const GLIDING_FRICTION: f32 = 0.1;
const FALLEN_FRICTION: f32 = 0.8;

/// A contact is a hit once it is this many times the body's weight.
const HIT_FORCE: f32 = 0.7;

impl Ragdoll {
    /// Carries the parts with the skeleton, and starts the target pose from the animation.
    pub(crate) fn begin_tick(&mut self, world: &mut World, dt: f32) {
        self.read_clip();
        self.change_mode(world);
        let is_only_assisted = self.needs_balance() && self.blueprint.humanoid.is_err();
        self.target.reset(
            self.clip,
            if is_only_assisted { BalanceCommand::WITHOUT_BALANCE } else { BalanceCommand::NONE },
        );
        self.parts.iter().for_each(|part| world.set_layers(*part, self.settings.layers));
        let carry = self.carry_parts(world, dt);
        if self.age < SPAWN_TIME && (self.mode != Mode::Limp || self.age == 0.0) {
            self.spawn(world, Some(&carry));
        }
        self.age += dt;
    }

    pub(super) fn read_clip(&mut self) {
        self.refresh_animation();
        self.render.animation.refresh_bones(&self.blueprint.skeleton, &self.blueprint.frame_bones);
        self.clip = self.blueprint.body_pose(&self.render.animation);
    }

    fn begin_hand_over(&mut self, world: &World, seconds: f32) {
        let spins = Part::ALL
            .map(|part| self.parts.get(part as usize).map_or(Vec3::ZERO, |&part| world.body(part).angvel()));
        self.inertializer.begin(self.render.animation.root.pose, &self.frames(world), spins, seconds);
    }

    fn change_mode(&mut self, world: &mut World) {
        let before = std::mem::replace(&mut self.mode, self.settings.mode);
        let was_pinned = std::mem::replace(&mut self.pinned, self.settings.pinned);
        if (before, was_pinned) == (self.mode, self.pinned) {
            return;
        }
        let presence = match self.mode {
            Mode::Active | Mode::Limp => PartMode::Dynamic,
            Mode::Kinematic => PartMode::Kinematic,
            Mode::Sensor => PartMode::Sensor,
        };
        for (part, &handle) in self.blueprint.parts().zip(&self.parts) {
            world.set_presence(
                handle,
                if self.pinned.contains(part) { PartMode::Kinematic } else { presence },
            );
        }
        if !self.mode.is_dynamic() || self.pinned != PartSet::default() {
            self.reset_balance(BalanceReset::Standing);
            self.begin_hand_over(world, MODE_BLEND);
        } else if (before, self.mode) == (Mode::Limp, Mode::Active) {
            self.reset_balance(BalanceReset::Unknown);
        } else {
            self.inertializer.cancel();
        }
    }

    /// Puts the parts at the animated pose, lifted out of the ground if that starts inside it.
    fn spawn(&mut self, world: &mut World, carry: Option<&FrameMotion>) {
        world.refresh_queries();
        let frames = self.clip.frames();
        let (lowest, centre) = (self.blueprint.lowest(&frames), self.blueprint.centre_of_mass(&frames));
        let ground =
            world.ground_under(self.parts[0], centre, centre.y - lowest).filter(|_| self.mode.is_dynamic());
        let lift = Vec3::Y * ground.map_or(0.0, |ground| ground.point.y - lowest);
        for ((&part, motor_state), frame) in self.parts.iter().zip(&mut self.motor_states).zip(frames) {
            world.place(part, frame.append_translation(lift));
            let velocity = carry.map_or(Vec3::ZERO, |carry| carry.velocity_at(frame.translation));
            world
                .body_mut(part)
                .set_linvel(velocity + self.root_motion.rider.carry.velocity_at(frame.translation), true);
            motor_state.spin = Vec3::ZERO;
        }
        self.last_targets = frames;
        self.inertializer.cancel();
    }

    pub(crate) fn drive(
        &mut self,
        world: &mut World,
        content: &Content,
        dt: f32,
        events: &mut Vec<BodyEvent>,
    ) {
        let support = self.target.support;
        (self.interruptions, self.rope_pull, self.leaders) = Default::default();
        events.append(&mut self.target.events);
        for (state, request) in self.motor_states.iter_mut().zip(&self.target.motors) {
            state.force += request.load;
        }
        if let Some(seconds) = self.target.hand_over.take() {
            self.begin_hand_over(world, seconds);
        }
        if self.is_down() && !self.is_sleeping() && self.followed.is_none() {
            self.bring_root_to_body(world);
        }
        self.adopt_target_root();
        self.pair_fall_events(events);
        let parents = self.blueprint.parts().map(|part| (part, self.blueprint.parent(part)));
        // An arm that a layer has posed is solved from where the body really is, and a blend would take its hand off its goal.
        let posed = Side::BOTH
            .into_iter()
            .filter(|&side| !self.target.free_arms()[side as usize])
            .flat_map(Side::arm)
            .collect();
        self.inertializer.apply(&mut self.target.pose, parents, posed, dt);
        let targets = self.target.pose.frames();
        if std::mem::take(&mut self.lod.has_woken) || self.age <= SPAWN_TIME + dt {
            self.last_targets = targets;
        }
        // It appears with its feet fitted to the ground, and not inside a stair.
        if self.age < SPAWN_TIME && support.is_grounded {
            self.parts
                .iter()
                .zip(targets)
                .for_each(|(&part, target)| world.body_mut(part).set_position(target, true));
        }

        self.hold_on(world);

        self.drive_joints(world, content, &targets, &support, dt);
        self.drive_assist(world, &targets, &support, dt);
        for part in self.blueprint.parts() {
            self.prepare_part(world, part, &targets, &support, dt);
        }
        world.contact_rules.append(&mut self.target.contacts);
        (self.last_targets, self.is_pushed) = (targets, false);
        self.push_sensor.momentum = world.momentum(&self.parts);
    }

    /// A fall ends with `GotUp` however the body comes to stand, as by a change of mode.
    fn pair_fall_events(&mut self, events: &mut Vec<BodyEvent>) {
        self.has_fallen |= events.iter().any(|event| matches!(event, BodyEvent::Fell { .. }));
        self.has_fallen &= !events.contains(&BodyEvent::GotUp);
        if matches!(self.state(), State::Standing | State::Staggering) && std::mem::take(&mut self.has_fallen)
        {
            events.push(BodyEvent::GotUp);
        }
    }

    /// Whether it is in contact with another body or a prop, or tied to one.
    pub(super) fn is_involved(&self, world: &World) -> bool {
        world.contacts_of(self.id).any(|(_, contact)| world.is_live(contact.by, self.id))
            || world.is_tied_to_others(&self.parts)
    }

    fn hold_on(&mut self, world: &mut World) {
        /// The rope holds this many times the body's weight, and stretches by a centimetre under that weight.
        const GRIP: f32 = 4.0;
        let Some((hand, rope)) = &self.hanging else { return };
        let (hand, mass) = (*hand, self.blueprint.total_mass);
        let anchors = [self.blueprint.part(hand).mass.local_com, Vec3::ZERO];
        if rope.span(world, anchors).is_none() {
            return self.hang(world, None);
        }
        rope.tie(
            world,
            anchors,
            0.01,
            Spring::critical(mass * STANDARD_GRAVITY / 0.01, mass / 10.0),
            GRIP * mass * STANDARD_GRAVITY,
        );
        // The arm gives up the clip, and is drawn straight.
        let blueprint = self.blueprint.clone();
        let arm = std::iter::successors(Some(hand), |&part| blueprint.part(part).draft.parent).take(3);
        arm.for_each(|part| self.target.limit_force(part, 0.0));
    }

    fn drive_assist(
        &mut self,
        world: &mut World,
        targets: &[Pose; Part::COUNT],
        support: &BalanceCommand,
        dt: f32,
    ) {
        let (mass, height) = (self.blueprint.total_mass, self.blueprint.height);
        let inertia = mass * (0.2 * height).powi(2);
        let [linear, angular] =
            support.assist.hertz().map(|hertz| Spring::tuned(hertz * support.briskness, 1.0, 1.0));
        let budget = support.assist.budget(mass, height, self.settings.strength.min(1.0));
        let tuning = ChaseTuning {
            budget: ChaseBudget { max_force: budget.max_force * support.force_share, ..budget },
            linear: linear.scaled(mass),
            angular: angular.scaled(inertia),
            mass: mass / 4.0,
            inertia: inertia / 4.0,
            max_speed: 3.0,
            max_spin: 4.0,
        };
        let [(pulled, pull), (turned, turn)] = &self.assist;
        let path = |part: Part| [self.last_targets[part as usize], targets[part as usize]];
        let (body, mut goal) = (world.body(self.handle(*pulled)), path(*pulled));
        let centre = body.local_center_of_mass();
        if let Some(velocity) = support.settles_to {
            goal[0] = goal[1].append_translation(-velocity * dt);
        }
        let with_floor = |[from, to]: [Pose; 2]| [from, self.root_motion.rider.carry.motion * to];
        goal = with_floor(goal);
        if support.legs_carry_it {
            let heights = [0.0, dt].map(|time| (*body.position() * centre).y + body.linvel().y * time);
            goal = [0, 1]
                .map(|end| goal[end].append_translation(Vec3::Y * (heights[end] - (goal[end] * centre).y)));
        }
        let on_chest = support.on_chest * tuning.budget.max_force;
        let on_hips = ChaseBudget { max_force: tuning.budget.max_force - on_chest, ..tuning.budget };
        pull.drive(
            world,
            goal,
            &ChaseTuning { budget: ChaseBudget { max_force: on_chest, max_torque: 0.0 }, ..tuning },
            dt,
        );
        turn.drive(world, with_floor(path(*turned)), &ChaseTuning { budget: on_hips, ..tuning }, dt);
    }

    fn prepare_part(
        &mut self,
        world: &mut World,
        part: Part,
        targets: &[Pose; Part::COUNT],
        support: &BalanceCommand,
        dt: f32,
    ) {
        let (handle, index) = (self.handle(part), part as usize);
        let motor_state = &mut self.motor_states[index];
        let (force, impulse) =
            (std::mem::take(&mut motor_state.force), std::mem::take(&mut motor_state.impulse));
        if !self.mode.is_dynamic() || self.pinned.contains(part) {
            return self.move_kinematic_part(world, part, targets[index], dt);
        }
        self.stun(part, impulse.length());
        let body = world.body_mut(handle);
        // Spread over the step, a blow reaches the neighbours through the joints as it lands.
        let force = (force + impulse / dt).clamp_length_max(MAX_KICK * body.mass() / dt);

        body.reset_forces(false);
        body.add_force(if force.is_finite() { force } else { Vec3::ZERO }, false);
        body.set_gravity_scale(if support.is_borne { 0.0 } else { 1.0 }, false);

        let foot = Side::BOTH
            .into_iter()
            .position(|side| side.foot() == part)
            .filter(|_| self.blueprint.humanoid.is_ok());
        let is_down = self.state() == State::Fallen || self.blueprint.humanoid.is_err();
        let sole = foot.map(|side| support.soles[side]);
        let friction = match sole {
            Some(Sole::Glides) => GLIDING_FRICTION,
            Some(_) => SOLE_FRICTION,
            None if is_down => FALLEN_FRICTION,
            None => SKIN_FRICTION,
        };
        world.set_friction(handle, friction * support.traction);
        if let Some(Sole::Skates { velocity, spin }) = sole {
            world.skate(handle, velocity + self.floor_velocity(world.pose(handle).translation), spin);
        }
    }

    /// A target that jumps, as at a cut between clips, teleports the part. With that speed it would launch whatever it met.
    fn move_kinematic_part(&mut self, world: &mut World, part: Part, target: Pose, dt: f32) {
        /// A target has jumped if it goes from its last velocity, and from rest, by this many m/s in one tick.
        const JUMP_SPEED: f32 = 8.0;
        let (handle, centre) = (self.handle(part), self.blueprint.part(part).mass.local_com);
        let velocity = (target * centre - world.pose(handle) * centre) / dt;
        let last = std::mem::replace(&mut self.motor_states[part as usize].kinematic_velocity, velocity);
        if velocity.length().min(velocity.distance(last)) > JUMP_SPEED {
            world.place(handle, target);
        }
        world.body_mut(handle).set_next_kinematic_position(self.root_motion.rider.carry.motion * target);
    }

    pub(crate) fn sense(&mut self, world: &mut World, dt: f32, events: &mut Vec<BodyEvent>) {
        if self.parts.iter().any(|&part| world.is_broken(part)) {
            self.spawn(world, None);
            self.reset_balance(BalanceReset::Standing);
            events.push(BodyEvent::Recovered);
        }
        let weight = self.blueprint.total_mass * STANDARD_GRAVITY;
        let (mut from_level, mut hits) = (Vec3::ZERO, [0.0; Part::COUNT]);
        for (part, contact) in
            world.contacts_of(self.id).filter(|(_, contact)| contact.by.body() != Some(self.id))
        {
            let is_underfoot = Side::BOTH.map(Side::foot).contains(&part);
            match contact.by {
                Owner::Scenery(piece) if is_underfoot || !world.is_loose(piece) => {
                    from_level += contact.force
                }
                _ if contact.normal_force > HIT_FORCE * weight => {
                    hits[part as usize] += contact.normal_force * dt
                }
                _ => {}
            }
        }
        self.blueprint.parts().for_each(|part| self.stun(part, hits[part as usize]));
        let known = from_level + self.assist_force(world);
        self.push_sensor.sense(world.momentum(&self.parts), known, self.target.yields_to_hug, dt);

        let to_root = self.render.animation.root.pose.inverse();
        let now = self.frames(world).map(|frame| to_root * frame);
        self.render.history = [if self.age <= SPAWN_TIME + dt { now } else { self.render.history[1] }, now];
        self.contact_log.update(world, self.id, dt, events);
    }
}
