//! A cloth's tick.

use super::Cloth;
use crate::core::math::{Pose, Vec3, lag_step, normalized};
use crate::physics::{BoundsExt, Carrier};
use crate::soft::{
    ContactPlane, ObstacleKind, PLACING_TIME, Particles, SoftContext, handle_of, rigid, within,
};
use glam::{Mat3A, Vec3A};

/// The drag on light cloth that faces the wind, per metre: it falls flat at 2 m/s. Edge on, it has this share of that.
const DRAG: f32 = 2.4;
const EDGE_DRAG: f32 = 0.04;

/// Cloth of stiffness 1 ends no tick more than this many times as long as at rest, unless a contact makes it.
const MOST_STRETCH: f32 = 1.02;

/// From a pin that is inside its wearer's hull, the cloth climbs out at this slope.
const CLIMB: f32 = 0.6;

/// A frame has moved once any of its numbers has changed by this much.
const STIR: f32 = 2e-5;

impl Cloth {
    pub(crate) fn step(&mut self, context: &mut SoftContext, dt: f32) {
        let (own, soft) = (handle_of(self.id), self.settings.soft);
        if self.is_suspended {
            return;
        }
        if soft.is_frozen && self.age > 0.0 {
            return self.freeze(context);
        }
        self.sleep.feel(context.world.physics.gravity);
        self.ride_floor(context, dt);
        let mut is_stirred = std::mem::replace(&mut self.stepped_with, self.settings) != self.settings;
        for &frame in &self.used_frames {
            let place = context.place(&self.mounts[frame]).unwrap_or(self.frames[frame]);
            if !place.abs_diff_eq(self.frames[frame], STIR) {
                (self.frames[frame], is_stirred) = (place, true);
            }
        }
        if self.age < PLACING_TIME || !self.particles.is_finite() {
            self.place(context, dt);
            return self.take_over(dt);
        }
        self.age += dt;
        self.follow_hands(context, dt);
        self.follow_skin(dt);
        let (bounds, layers, wearer) =
            (self.particles.bounds(dt).grown(self.settings.thickness), soft.layers(), self.wearer());
        is_stirred |=
            self.obstacles.gather(context, bounds, layers, wearer, |owner| self.holds.has(owner), dt);
        if is_stirred || soft.wind != Vec3::ZERO || !self.holds.0.is_empty() || self.resistance.is_at_work() {
            self.sleep.wake();
        }
        if !self.sleep.is_asleep() {
            self.solve(context.world.physics.gravity, dt);
            self.publish();
        }
        self.sleep.watch(&self.particles, dt);
        if soft.is_grabbable {
            self.holds.offer(context, own, self.bounds, &self.particles, self.free(), |_| false);
        }
    }

    pub(super) fn free(&self) -> std::ops::Range<usize> {
        self.pattern.pinned..self.particles.at.len()
    }

    fn publish(&mut self) {
        self.pattern.mesh_binding.orient(&self.particles.at, &mut self.axes);
        (self.bounds, self.revision) = (self.particles.bounds(0.0), self.revision + 1);
    }

    fn ride_floor(&mut self, context: &mut SoftContext, dt: f32) {
        let motion = self.rider.advance(context, &mut self.particles, self.settings.soft.layers(), dt);
        if motion != Pose::IDENTITY {
            self.particles.carry(motion);
            self.skinned.iter_mut().for_each(|[_, now]| *now = motion.rotation * *now);
            self.obstacles.shift(motion);
            self.carrier.displace(motion);
            self.holds.shift(motion);
        }
    }

    /// Moves each free particle to where the earlier cloth has the same spot of the mesh.
    fn take_over(&mut self, dt: f32) {
        let Some(earlier) = self.earlier.take() else { return };
        let (rest, anchor) = (&earlier.pattern.net.points, self.pattern.anchor);
        let into_earlier = *earlier.pattern.rest.get(anchor).unwrap_or(&self.pattern.rest[anchor])
            * self.pattern.rest[anchor].inverse();
        let moved = self.rider.motion();
        for particle in self.free() {
            let spot = into_earlier.transform_point3(self.pattern.net.points[particle]);
            let nearest = (0..rest.len())
                .min_by(|&a, &b| rest[a].distance_squared(spot).total_cmp(&rest[b].distance_squared(spot)));
            let Some(nearest) = nearest else { return };
            let at = earlier.particles.position(nearest)
                + earlier.pattern.mesh_binding.offset(nearest, spot, &earlier.axes);
            self.particles.at[particle] = self.particles.local(moved * at);
            self.particles.velocities[particle] = earlier.particles.velocities[nearest];
        }
        self.age = earlier.age + dt;
        self.publish();
    }

    /// It rides along, rigidly.
    fn freeze(&mut self, context: &mut SoftContext) {
        self.let_go(context);
        let Some(anchor) =
            context.place(&self.mounts[self.pattern.anchor]).filter(|now| *now != self.anchor())
        else {
            return;
        };
        let jump = rigid(&anchor) * self.carrier.frame().inverse();
        self.carry(normalized(jump));
        self.axes.iter_mut().for_each(|axes| *axes = Mat3A::from_quat(jump.rotation) * *axes);
        (self.frames[self.pattern.anchor], self.carrier) = (anchor, Carrier::new(rigid(&anchor)));
        self.bounds = self.particles.bounds(0.0);
    }

    pub(super) fn carry(&mut self, jump: Pose) {
        self.particles.carry(jump);
        self.skinned.iter_mut().for_each(|[_, now]| *now = jump.rotation * *now);
        self.obstacles.forget();
    }

    /// Puts every particle where the skin has it.
    fn place(&mut self, context: &mut SoftContext, dt: f32) {
        if self.earlier.is_none() {
            self.let_go(context);
        }
        let (pattern, thickness) = (&self.pattern, self.settings.thickness);
        self.particles.origin = pattern.skinned(0, &self.frames).round();
        for particle in 0..pattern.particle_count() {
            let at = self.particles.local(pattern.skinned(particle, &self.frames));
            (self.particles.at[particle], self.skinned[particle]) = (at, [at; 2]);
        }
        self.particles.velocities.fill(Vec3A::ZERO);
        let (bounds, layers, wearer) =
            (self.particles.bounds(0.0), self.settings.soft.layers(), self.wearer());
        self.obstacles.gather(context, bounds, layers, wearer, |_| false, dt);
        for (particle, &(pin, distance)) in pattern.tethers.iter().enumerate() {
            self.clearances[particle] = match particle < pattern.pinned {
                true => self.obstacles.clearance(self.particles.position(particle), thickness),
                false if distance.is_finite() => self.clearances[pin as usize] + CLIMB * distance,
                false => f32::INFINITY,
            };
        }
        (self.carrier, self.age) = (Carrier::new(rigid(&self.anchor())), self.age + dt);
        self.sleep.wake();
        self.publish();
    }

    fn follow_skin(&mut self, dt: f32) {
        if let Some(jump) = self.carrier.advance(rigid(&self.anchor()), self.particles.position(0), dt).jump {
            self.carry(jump);
        }
        let origin = self.particles.origin;
        self.particles.recentre();
        let shift = Vec3A::from(self.particles.origin - origin);
        for particle in (0..self.pattern.pinned).chain(self.pattern.limited.iter().map(|&at| at as usize)) {
            let now = self.particles.local(self.pattern.skinned(particle, &self.frames));
            self.skinned[particle] = [self.skinned[particle][1] - shift, now];
        }
    }

    fn solve(&mut self, gravity: Vec3, dt: f32) {
        let (settings, pinned) = (self.settings, self.pattern.pinned);
        let substeps = ((settings.substeps as f32 * dt * 90.0).round() as usize).clamp(2, 64);
        let (h, length) = (dt / substeps as f32, 1.0 / substeps as f32);
        self.feel_the_air(gravity * settings.soft.gravity_scale, dt, h);
        if settings.self_collision {
            self.folds.prepare(&mut self.particles, settings.thickness, h);
        }
        let on_wearer = |particle: usize| self.clearances[particle].min(settings.thickness);
        // What is worn lies on its wearer, so nothing can come through it.
        let triangles = if self.wearer().is_none() { &self.pattern.net.triangles[..] } else { &[] };
        self.obstacles.find((&self.particles, triangles), pinned, settings.thickness, on_wearer, dt);
        self.obstacles.press(&self.particles.at, settings.thickness);
        // One that starts inside something is put out without being thrown.
        for touch in &self.obstacles.touches {
            let at = &mut self.particles.at[touch.point as usize];
            *at += touch.normal * touch.depth(*at, 0.0).max(0.0);
        }
        self.particles.begin(h);
        let give = 1.0 + 2.0 * (1.0 - settings.stretch_stiffness).powi(2);
        for substep in 0..substeps {
            let share = (substep + 1) as f32 * length;
            self.particles.coast(&self.pushes);
            self.keep_within_reach(share, give);
            let constraints = &self.pattern.constraints;
            constraints.resist_bending(&mut self.particles.at, settings.bend_stiffness, substep, h);
            constraints.keep_lengths(&mut self.particles.at, settings.stretch_stiffness, h);
            // Other bodies give way to taut cloth. The level and the wearer do not, so they come last.
            let firm = self.obstacles.touches.partition_point(|touch| touch.source == ObstacleKind::Body);
            collide(
                &mut self.particles,
                &self.obstacles.touches[..firm],
                share,
                length,
                settings.soft.friction,
            );
            if substep + 1 == substeps && pinned > 0 {
                self.limit_stretch(MOST_STRETCH * give * give);
            }
            if settings.self_collision {
                self.folds.separate(&self.pattern.net, &mut self.particles, pinned, settings.soft.friction);
            }
            collide(
                &mut self.particles,
                &self.obstacles.touches[firm..],
                share,
                length,
                settings.soft.friction,
            );
        }
        self.particles.end(h);
    }

    /// Gravity, the wind and damping, as a push in each substep. The drag is implicit, so no wind is too strong.
    fn feel_the_air(&mut self, gravity: Vec3, dt: f32, h: f32) {
        let (soft, pinned, particles) = (&self.settings.soft, self.pattern.pinned, &self.particles);
        let carried = match pinned {
            0 => particles.mean_velocity(),
            _ => {
                self.skinned[..pinned].iter().map(|[from, to]| to - from).sum::<Vec3A>()
                    / (pinned as f32 * dt)
            }
        };
        let (damping, fall, origin) =
            (lag_step(soft.damping.recip(), dt), Vec3A::from(gravity) * dt, Vec3A::from(particles.origin));
        for particle in pinned..particles.at.len() {
            let (velocity, normal) = (particles.velocities[particle], self.axes[particle].z_axis);
            let air = soft.wind_at(origin + particles.at[particle], self.age) - velocity;
            let drag = DRAG * soft.air_drag * air.length() * dt;
            let blown = (normal * air.dot(normal)).lerp(air, EDGE_DRAG) * (drag / (1.0 + drag));
            self.pushes[particle] = (fall + blown + (carried - velocity - blown) * damping) * (h * h / dt);
        }
    }

    /// Moves the pins on to a `share` of the tick, and keeps the rest in reach of the hands, the pins and the skin.
    fn keep_within_reach(&mut self, share: f32, give: f32) {
        let (pattern, origin, at) = (&*self.pattern, self.particles.origin, &mut self.particles.at[..]);
        for (at, [from, to]) in at.iter_mut().zip(&self.skinned).take(pattern.pinned) {
            *at = from.lerp(*to, share);
        }
        for hold in &self.holds.0 {
            let palm = (hold.path[0].lerp(hold.path[1], share) - origin).into();
            for (at, reach) in at.iter_mut().zip(&hold.reaches).skip(pattern.pinned) {
                *at = within(*at, palm, reach * give);
            }
        }
        for &particle in &pattern.limited {
            let ([from, to], at) = (self.skinned[particle as usize], &mut at[particle as usize]);
            *at = within(*at, from.lerp(to, share), pattern.freedoms[particle as usize]);
        }
        for (particle, &(pin, distance)) in pattern.tethers.iter().enumerate().skip(pattern.pinned) {
            at[particle] = within(at[particle], at[pin as usize], distance * give);
        }
    }
}

/// Puts the particles out of their planes at a `share` of the tick, with the friction of a substep of this `length`.
fn collide(particles: &mut Particles, touches: &[ContactPlane], share: f32, length: f32, friction: f32) {
    let Particles { at, before, .. } = particles;
    for touch in touches {
        let (at, before) = (&mut at[touch.point as usize], before[touch.point as usize]);
        let depth = touch.depth(*at, share);
        if depth > 0.0 {
            *at += touch.correction(depth, *at - before, length, friction);
        }
    }
}
