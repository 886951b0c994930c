//! A rope's tick.

use super::{MIN_LINK, RestShape, Rope, sag};
use crate::core::math::{Pose, Vec3, lag_step, normalized};
use crate::physics::{BodyId, BoundsExt, Carrier, Owner};
use crate::soft::{
    Mount, ObstacleKind, PLACING_TIME, ParticleGrab, Particles, SoftContext, handle_of, rigid,
};
use glam::Vec3A;

const SUBSTEPS_A_SECOND: f32 = 450.0;

/// The drag on a rope across the wind, per metre: it falls at 10 m/s.
const DRAG: f32 = 0.1;

/// It collides at points this many metres apart, which a hand cannot pass between, and at this many on a link at most.
const PROBE_SPACING: f32 = 0.03;
const MOST_PROBES: usize = 6;

/// From an end that is inside a hull, the rope climbs out at this slope.
const CLIMB: f32 = 0.5;

/// An end is often tied inside a thing, so it passes through all within this many metres along it.
const KNOT_LENGTH: f32 = 0.12;
const KNOT_LENGTH_ON_BODY: f32 = 0.25;

/// A mount has moved once any of its numbers has changed by this much.
const STIR: f32 = 2e-5;

impl Rope {
    pub(crate) fn step(&mut self, context: &mut SoftContext, dt: f32) {
        let (own, soft) = (handle_of(self.id), self.settings.soft);
        self.tension = self.ties.tension(context, own);
        if self.is_suspended {
            return;
        }
        self.sleep.feel(context.world.physics.gravity);
        self.ride_floor(context, dt);
        let mut is_stirred = std::mem::replace(&mut self.stepped_with, self.settings) != self.settings;
        is_stirred |= self.follow_mounts(context);
        is_stirred |= self.take_form();
        if self.age < PLACING_TIME || !self.particles.is_finite() {
            return self.place(context, dt);
        }
        self.age += dt;
        if self.probe_places.is_empty() {
            self.lay_probes(context, dt);
        }
        self.holds.follow(context, own, &self.particles, self.free(), dt);
        let is_frozen = self.is_frozen();
        self.follow_jumps(is_frozen, dt);
        self.particles.recentre();
        self.find_pins();
        self.earlier.clear();
        self.earlier.extend(self.particles.positions());
        if is_frozen {
            return;
        }
        let (bounds, layers, wearer) =
            (self.particles.bounds(dt).grown(self.settings.radius), soft.layers(), self.wearer());
        let mounts = self.mounts();
        let is_tied_hand = |owner: Owner| {
            matches!(owner, Owner::Part(_, part) if part.side().is_some_and(|side| side.hand() == part))
                && mounts.iter().flatten().any(|mount| mount.on == Some(owner))
        };
        is_stirred |= self.obstacles.gather(
            context,
            bounds,
            layers,
            wearer,
            |owner| self.holds.has(owner) || is_tied_hand(owner),
            dt,
        );
        if is_stirred || soft.wind != Vec3::ZERO || !self.holds.0.is_empty() {
            self.sleep.wake();
        }
        if !self.sleep.is_asleep() {
            self.clamp_links();
            self.solve(context.world.physics.gravity, dt);
            self.revision += 1;
        }
        self.sleep.watch(&self.particles, dt);
        if soft.is_grabbable {
            self.holds.offer(context, own, bounds, &self.particles, self.free(), is_tied_hand);
        }
    }

    fn ride_floor(&mut self, context: &mut SoftContext, dt: f32) {
        let motion = self.rider.advance(context, &mut self.particles, self.settings.soft.layers(), dt);
        if motion != Pose::IDENTITY {
            self.particles.carry(motion);
            self.tips.iter_mut().flatten().for_each(|[_, last]| *last = motion * *last);
            self.obstacles.shift(motion);
            self.carrier.displace(motion);
            self.holds.shift(motion);
        }
    }

    fn wearer(&self) -> Option<BodyId> {
        self.root.body().filter(|_| matches!(self.form, RestShape::Posed(_)))
    }

    /// True if any has moved.
    fn follow_mounts(&mut self, context: &SoftContext) -> bool {
        let frame = context.place(&self.root).unwrap_or(self.frame);
        let mut has_moved = !frame.abs_diff_eq(self.frame, STIR);
        if has_moved {
            self.frame = frame;
        }
        let mounts = self.mounts();
        for (tip, mount) in self.tips.iter_mut().zip(mounts) {
            let now =
                mount.and_then(|mount| context.place(&mount)).map(|place| Vec3::from(place.translation));
            let before = tip.map(|[_, last]| last);
            has_moved |=
                now.zip(before).map_or(now != before, |(now, before)| !now.abs_diff_eq(before, STIR));
            *tip = now.map(|now| [before.unwrap_or(now), now]);
        }
        has_moved
    }

    /// Takes the links' lengths and ways from the form. True if that has changed.
    fn take_form(&mut self) -> bool {
        let (count, mut has_changed) = (self.links.lengths.len(), false);
        for link in 0..count {
            let (length, way) = match &self.form {
                RestShape::Straight { length } => (length / count as f32, Vec3A::ZERO),
                RestShape::Posed(joints) => {
                    let span = joints.get(link..link + 2).map_or(Vec3::ZERO, |pair| pair[1] - pair[0]);
                    let span = self.frame.transform_vector3a(span.into());
                    (span.length(), span.normalize_or_zero())
                }
            };
            let along = self.along[link] + length.max(MIN_LINK);
            has_changed |=
                (along - self.along[link + 1]).abs() > STIR || !way.abs_diff_eq(self.links.shape[link], STIR);
            (self.links.lengths[link], self.links.shape[link], self.along[link + 1]) =
                (length.max(MIN_LINK), way, along);
        }
        has_changed
    }

    /// Takes the whole rope along on a teleport of all that holds it, or on any move while it `is_frozen`.
    fn follow_jumps(&mut self, is_frozen: bool, dt: f32) {
        let (frame, last) = (rigid(&self.frame), self.carrier.frame());
        let carry = self.carrier.advance(frame, self.particles.position(0), dt);
        let of_root =
            if is_frozen { (frame != last).then(|| normalized(frame * last.inverse())) } else { carry.jump };
        let follows = |jump: &Pose| {
            self.tips[1].is_none_or(|[from, to]| (*jump * from).distance(to) < from.distance(to))
        };
        let jump = match self.tips {
            [Some(_), _] => of_root.filter(follows),
            [None, Some(path)] => ParticleGrab::leap_of(path),
            [None, None] => self.holds.0.first().and_then(ParticleGrab::leap),
        };
        if let Some(jump) = jump {
            self.particles.carry(jump);
            self.obstacles.forget();
            let hands = self.holds.0.iter_mut().map(|hold| &mut hold.path);
            self.tips.iter_mut().flatten().chain(hands).for_each(|path| path[0] = path[1]);
            self.revision += 1;
        }
    }

    /// Lays it out in its form, or in a curve between its ends.
    fn place(&mut self, context: &mut SoftContext, dt: f32) {
        self.slip_from_hands(context);
        let (length, down) = (self.length(), -Vec3::from(self.frame.y_axis).normalize_or(Vec3::Y));
        let start = self.tips[0].map_or(self.frame.translation.into(), |[_, now]| now);
        self.earlier.clear();
        match (&self.form, self.tips[1]) {
            (_, Some([_, end])) => {
                let shares = self.along.iter().map(|along| along / length);
                self.earlier.extend(sag([start, end], length, context.world.physics.gravity, shares));
            }
            (RestShape::Straight { .. }, None) => {
                self.earlier.extend(self.along.iter().map(|along| start + down * along))
            }
            (RestShape::Posed(_), None) => {
                self.earlier.push(start);
                for (link, (way, length)) in self.links.shape.iter().zip(&self.links.lengths).enumerate() {
                    self.earlier.push(self.earlier[link] + Vec3::from(*way * *length));
                }
            }
        }
        self.particles.origin = start.round();
        self.particles
            .at
            .iter_mut()
            .zip(&self.earlier)
            .for_each(|(at, point)| *at = (*point - start.round()).into());
        self.particles.velocities.fill(Vec3A::ZERO);
        self.find_pins();
        self.lay_probes(context, dt);
        (self.carrier, self.age, self.revision) =
            (Carrier::new(rigid(&self.frame)), self.age + dt, self.revision + 1);
        self.sleep.wake();
    }

    fn lay_probes(&mut self, context: &SoftContext, dt: f32) {
        self.probe_places.clear();
        self.probe_places.push((0, 0.0));
        for (link, length) in self.links.lengths.iter().enumerate() {
            let count = ((length / PROBE_SPACING).round() as usize).clamp(1, MOST_PROBES);
            self.probe_places.extend((1..=count).map(|probe| (link, probe as f32 / count as f32)));
        }
        self.probes = Particles::new(self.probe_places.len());
        self.follow_with_probes();
        let (bounds, layers, wearer) =
            (self.particles.bounds(0.0), self.settings.soft.layers(), self.wearer());
        self.obstacles.gather(context, bounds, layers, wearer, |_| false, dt);
        // Hair is often modelled inside the hull of its head, and may stay as deep as that.
        let (radius, mut least) = (self.settings.radius, f32::INFINITY);
        self.clearances.clear();
        self.clearances.extend(self.probes.positions().map(|point| {
            least = (least + CLIMB * PROBE_SPACING).min(self.obstacles.clearance(point, radius));
            least
        }));
    }

    fn follow_with_probes(&mut self) {
        self.probes.origin = self.particles.origin;
        for (probe, &(link, share)) in self.probe_places.iter().enumerate() {
            self.probes.at[probe] = self.particles.at[link].lerp(self.particles.at[link + 1], share);
            self.probes.velocities[probe] =
                self.particles.velocities[link].lerp(self.particles.velocities[link + 1], share);
        }
    }

    /// A chain of bones leaves its root as the clip has it, a rope with a free end along -Y, and a hand as it was grabbed.
    fn clamp_links(&mut self) {
        let clamps = &mut self.links.clamps;
        clamps.clear();
        match (&self.form, self.tips) {
            (RestShape::Posed(_), _) => clamps.push((0, self.links.shape[0])),
            (RestShape::Straight { .. }, [Some(_), None]) => {
                clamps.push((0, -self.frame.y_axis.normalize_or(Vec3A::Y)))
            }
            _ => {}
        }
        for hold in &mut self.holds.0 {
            let link = hold.particle.min(self.links.lengths.len() - 1);
            let way =
                Vec3::from(self.particles.at[link + 1] - self.particles.at[link]).normalize_or(Vec3::NEG_Y);
            let in_palm = *hold.direction.get_or_insert(hold.palm.rotation.inverse() * way);
            clamps.push((link, (hold.palm.rotation * in_palm).into()));
        }
    }

    fn solve(&mut self, gravity: Vec3, dt: f32) {
        let settings = self.settings;
        let substeps = ((SUBSTEPS_A_SECOND * dt).round() as usize).max(2);
        let (h, length) = (dt / substeps as f32, 1.0 / substeps as f32);
        self.feel_the_air(gravity * settings.soft.gravity_scale, dt, h);
        self.follow_with_probes();
        let on_wearer = |probe: usize| self.clearances[probe].min(settings.radius);
        self.obstacles.find((&self.probes, &[]), 0, settings.radius, on_wearer, dt);
        let total = self.length();
        let knot = |mount: Mount| {
            (if mount.body().is_some() { KNOT_LENGTH_ON_BODY } else { KNOT_LENGTH }).min(0.25 * total)
        };
        let knots = self.mounts().map(|mount| mount.map_or(0.0, knot));
        self.obstacles.touches.retain(|touch| {
            let (link, share) = self.probe_places[touch.point as usize];
            let along = self.along[link] + share * (self.along[link + 1] - self.along[link]);
            touch.source == ObstacleKind::Wearer
                || (along >= knots[0] && total - along >= knots[1] - MIN_LINK)
        });
        // One that starts inside something is put out without being thrown.
        self.collide(0.0, None);
        self.particles.begin(h);
        for substep in 0..substeps {
            let share = (substep + 1) as f32 * length;
            self.particles.coast(&self.pushes);
            self.keep_within_reach(share);
            self.links.is_borne.fill(false);
            self.collide(share, Some(length));
            self.links.resist_bending(&mut self.particles.at, settings.stiffness, h);
            (0..2).for_each(|_| self.links.keep_lengths(&mut self.particles.at));
            self.collide(share, Some(length));
        }
        self.particles.end(h);
    }

    /// Puts the probes out of their planes at a `share` of the tick, with the friction of a substep of this `length`.
    fn collide(&mut self, share: f32, length: Option<f32>) {
        let Particles { at, before, .. } = &mut self.particles;
        for touch in &self.obstacles.touches {
            let (link, along) = self.probe_places[touch.point as usize];
            let point = at[link].lerp(at[link + 1], along);
            let depth = touch.depth(point, share);
            if depth <= 0.0 {
                continue;
            }
            let push = length.map_or(touch.normal * depth, |length| {
                let step = point - before[link].lerp(before[link + 1], along);
                touch.correction(depth, step, length, self.settings.soft.friction)
            });
            let shares = [(link, 1.0 - along), (link + 1, along)]
                .map(|(end, share)| if self.links.is_pinned[end] { 0.0 } else { share });
            let total = (shares[0] * shares[0] + shares[1] * shares[1]).max(0.25);
            for (end, share) in [link, link + 1].into_iter().zip(shares) {
                at[end] += push * (share / total);
                self.links.is_borne[end] |= share >= 0.5;
            }
        }
    }

    fn feel_the_air(&mut self, gravity: Vec3, dt: f32, h: f32) {
        let (soft, particles) = (&self.settings.soft, &self.particles);
        let (damping, fall, mean) =
            (lag_step(soft.damping.recip(), dt), Vec3A::from(gravity) * dt, particles.mean_velocity());
        for (index, (&at, &velocity)) in particles.at.iter().zip(&particles.velocities).enumerate() {
            // It is damped toward the motion of the pins on either side.
            let next = self.pins.partition_point(|pin| pin.particle < index);
            let speed_of = |pin: usize| (self.pins[pin].path[1] - self.pins[pin].path[0]) / dt;
            let carried = match (next.checked_sub(1), self.pins.get(next)) {
                (Some(last), Some(pin)) => {
                    let from = self.pins[last].particle;
                    speed_of(last).lerp(speed_of(next), (index - from) as f32 / (pin.particle - from) as f32)
                }
                (Some(last), None) => speed_of(last),
                (None, Some(_)) => speed_of(next),
                (None, None) => mean,
            };
            let air = soft.wind_at(Vec3A::from(particles.origin) + at, self.age) - velocity;
            let drag = DRAG * soft.air_drag * air.length() * dt;
            let blown = air * (drag / (1.0 + drag));
            self.pushes[index] = (fall + blown + (carried - velocity - blown) * damping) * (h * h / dt);
        }
    }
}
