//! A character that nothing can reach *dozes*: its parts leave the solver, and it follows its animation.
//!
//! It wakes in the pose that it is drawn in, and as fast as that moves. One that moves about may doze only on open,
//! level ground.

use super::{Activity, Mode, Ragdoll, RagdollSettings};
use crate::anatomy::Frames;
use crate::math::{Pose, Similarity, Vec3, flat, turn_between};
use crate::rig::Skeleton;
use crate::world::{Bounds, Carrier, World};
use crate::{Part, PartSet, Side};

/// It dozes off once it has been left alone for this many seconds.
const DOZING_TIME: f32 = 1.0;

/// With a part that is faster than this, in m/s, it is looked at in every tick.
const BRISK: f32 = 0.15;

/// As shares of the height: the most by which a plain pose is fitted to the ground, and by which the motors of a
/// still and of a moving body give.
const MOST_FIT: f32 = 0.01;
const MOST_GIVE: [f32; 2] = [0.02, 0.09];

/// Ground is level within this many metres of the root's height.
const LEVEL: f32 = 0.015;

/// A body that moves keeps this many metres of room, and as much again as it covers in this many seconds.
const ROOM: f32 = 0.15;
const FORESIGHT: f32 = 0.3;

/// A part whose velocity changes by more than this between two looks has been cut to another clip, in heights a
/// second. The first is for the hips. A cut, or a blend that starts as suddenly, counts for this many seconds.
const HIPS_CUT: f32 = 0.5;
const LIMB_CUT: f32 = 4.0;
const CUT_TIME: f32 = 0.25;

pub(super) struct Doze {
    /// The parts at the last look, and their velocities and spins between the last two.
    pub frames: Frames,
    velocities: [[Vec3; 2]; Part::COUNT],
    /// Seconds since the last look.
    since_look: f32,
    /// Seconds for which the velocities are those of a change of clip, and not of any motion that a body could have.
    cut_for: f32,
    pub bounds: Bounds,
    is_brisk: bool,
    /// The offsets are more than the motors' give: they fit it to a slope, a seat or a stance.
    is_fitted: bool,
    settings: RagdollSettings,
    /// As they were in its last step: each part's contact force, and the assist's force and torque.
    pub forces: [Vec3; Part::COUNT],
    pub assist: [Vec3; 2],
}

impl Doze {
    /// A part's velocity and spin. Just after a cut it only has those of its root.
    fn velocity_of(&self, part: Part, root: &Carrier) -> [Vec3; 2] {
        if self.cut_for > 0.0 {
            [root.velocity_at(self.frames[part as usize].translation), Vec3::ZERO]
        } else {
            self.velocities[part as usize]
        }
    }
}

impl Ragdoll {
    pub fn is_dozing(&self) -> bool {
        self.doze.is_some()
    }

    /// Says that the game reads its parts or its contacts. They are then kept exact, so it does not doze while it moves.
    pub fn watch(&mut self) -> &Self {
        self.calm.watch();
        self
    }

    /// Says that cloth needs its parts in every tick. That is drawn on the skeleton, so a dozing body's will do.
    pub(crate) fn follow(&mut self) {
        self.calm.follow();
    }

    /// Whether its parts may have moved in the last tick.
    pub fn is_fresh(&self) -> bool {
        self.doze.as_ref().is_none_or(|doze| doze.since_look == 0.0)
    }

    /// Whether the coming tick looks for anything new round it.
    pub fn is_survey_due(&self) -> bool {
        self.doze.is_none() || self.calm.is_due(1)
    }

    /// Whether the coming tick needs its animation and its settings.
    pub fn is_look_due(&self) -> bool {
        self.doze.as_ref().is_none_or(|doze| doze.is_brisk || self.calm.is_followed() || self.calm.is_due(1))
    }

    /// Whether its skeleton can be left as it is in this frame.
    pub fn needs_no_drawing(&self) -> bool {
        !self.is_look_due() && self.veil.is_shed()
    }

    /// Whether the host has to hand over every bone before it draws. Fingers and faces only matter to a touch, so
    /// without one they are read only now and then.
    pub fn wants_every_bone(&self) -> bool {
        (self.calm.is_studied() && self.is_look_due()) || self.calm.is_close_look_next()
    }

    /// The bones whose animated poses the host has to hand over before it draws, in order, and where those go.
    pub fn animation_to_read(&mut self) -> (&Skeleton, impl Iterator<Item = usize>, &mut [Similarity]) {
        let all = 0..if self.wants_every_bone() || self.blueprint.skeleton.is_reparented() {
            self.animation.local.len()
        } else {
            0
        };
        let frame = if all.is_empty() { &self.blueprint.frame_bones[..] } else { &[] };
        (&self.blueprint.skeleton, all.chain(frame.iter().copied()), &mut self.animation.local)
    }

    /// The room that it takes up or soon will, unless it is still.
    pub(crate) fn stir(&self, world: &World) -> Option<Bounds> {
        (!self.calm.is_still()).then(|| self.room(world))
    }

    fn room(&self, world: &World) -> Bounds {
        self.bounds(world).swept(self.calm.velocity * FORESIGHT).grown(ROOM)
    }

    /// Follows its motion, before anything is decided. A dozing body wakes if it cannot go on so.
    pub(crate) fn keep_vigil(&mut self, world: &mut World, dt: f32) {
        self.calm.advance(dt);
        let is_moving = self.is_moving();
        let Some(doze) = &mut self.doze else {
            self.veil.lift(
                dt,
                self.muscles.iter().any(|muscle| muscle.is_recovering()) || self.mode != Mode::Active,
            );
            let is_driven = self.mode != Mode::Limp && self.balance.is_at_ease();
            let frames = if is_driven { self.last_targets } else { self.frames(world) };
            self.calm.track(&frames, self.blueprint.height, dt);
            self.calm.velocity = world.body(self.parts[0]).linvel();
            if self.parts.iter().any(|&part| world.body(part).linvel().length_squared() > BRISK * BRISK) {
                self.calm.restart();
            }
            return;
        };
        (doze.since_look, doze.cut_for) = (doze.since_look + dt, doze.cut_for - dt);
        if !doze.is_fitted && !self.calm.is_watched() {
            self.veil.shed(dt);
        }
        let is_restless = is_moving && (doze.is_fitted || self.calm.is_watched());
        let (hips, mut carrier) = (doze.frames[0].translation, self.carrier);
        let has_jumped = is_moving && carrier.advance(self.animation.root.pose, hips, dt).jump.is_some();
        if is_restless
            || has_jumped
            || doze.settings != self.settings
            || (is_moving && self.calm.is_due(0) && !self.has_open_ground(world))
        {
            self.wake(world);
        }
    }

    /// Dozes on or wakes. `is_alone` says that nothing is near that moves, and nobody has a use for it.
    pub(crate) fn doze_if(&mut self, is_alone: bool, world: &mut World, dt: f32) {
        if !is_alone || !self.is_at_leisure() {
            return self.wake(world);
        }
        self.calm.alone_for += dt;
        let Some(doze) = &self.doze else { return };
        let is_carried = !self.carrier.rests_at(self.animation.root.pose);
        if is_carried {
            self.carrier.advance(self.animation.root.pose, doze.frames[0].translation, dt);
        }
        if is_carried || doze.is_brisk || self.calm.is_followed() || self.calm.is_due(0) {
            self.look(is_carried);
        }
    }

    pub(super) fn is_pushed(&self) -> bool {
        self.muscles.iter().any(|muscle| muscle.force != Vec3::ZERO || muscle.impulse != Vec3::ZERO)
    }

    fn is_at_leisure(&self) -> bool {
        self.settings.can_sleep
            && (self.mode, self.settings.mode) == (Mode::Active, Mode::Active)
            && self.settings.pinned == PartSet::default()
            && self.blueprint.humanoid.is_ok()
            && self.balance.is_at_ease()
            && self.hanging.is_none()
            && !self.is_walking()
            && !self.is_pushed()
    }

    fn may_doze(&self, world: &World) -> bool {
        let is_involved = self.is_involved(world) || self.muscles.iter().any(|muscle| muscle.is_recovering());
        let may_roam =
            || !self.calm.is_watched() && self.is_plain(world, MOST_GIVE[1]) && self.has_open_ground(world);
        !is_involved && (!self.is_moving() || may_roam())
    }

    fn is_moving(&self) -> bool {
        !self.calm.is_still() || !self.carrier.rests_at(self.animation.root.pose)
    }

    /// How far the farthest of `frames` is from where the animation has it, as a share of the height.
    fn off_the_clip(&self, frames: &Frames) -> f32 {
        /// A turn counts as the move that it makes at this share of the height.
        const LEVER: f32 = 0.1;
        let distance = |(own, clip): (&Pose, Pose)| {
            own.translation.distance(clip.translation) / self.blueprint.height
                + LEVER * own.rotation.angle_between(clip.rotation)
        };
        frames.iter().zip(self.blueprint.frames(&self.animation)).map(distance).fold(0.0, f32::max)
    }

    /// Whether its pose is the clip's but for the motors' give, and so has no reason to differ while it dozes.
    fn is_plain(&self, world: &World, most_give: f32) -> bool {
        self.settings.strength >= 1.0
            && self.muscles.iter().all(|muscle| muscle.strength >= 1.0)
            && self.off_the_clip(&self.last_targets) < MOST_FIT
            && self.off_the_clip(&self.frames(world)) < most_give
    }

    /// Whether it has level ground under it and ahead of it, and nothing else round it.
    fn has_open_ground(&self, world: &World) -> bool {
        let (floor, probe) = (self.animation.root.pose.translation.y, self.parts[0]);
        let [left, right] = Side::BOTH.map(|side| self.part_pose(world, side.foot()).translation);
        let ahead = flat(self.calm.velocity) * FORESIGHT;
        let is_level = |spot: Vec3| {
            world
                .ground_under(probe, spot.with_y(floor + LEVEL), 2.0 * LEVEL)
                .is_some_and(|ground| ground.normal.y > 0.9995 && ground.velocity == Vec3::ZERO)
        };
        let room = self.room(world);
        [left, right, left + ahead, right + ahead].into_iter().all(is_level)
            && world.is_free_of_scenery(probe, Bounds { min: room.min.with_y(floor + 2.0 * LEVEL), ..room })
    }

    /// Dozes off after a step, if it has been left alone for long enough.
    pub(crate) fn doze_off(&mut self, world: &mut World, dt: f32) {
        if self.calm.alone_for < DOZING_TIME
            || !self.calm.is_due(0)
            || !self.is_at_leisure()
            || !self.may_doze(world)
        {
            return;
        }
        let frames = self.frames(world);
        let is_fitted = !self.is_moving() && !self.is_plain(world, MOST_GIVE[0]);
        self.calm.anchor_at(&frames);
        if !self.is_drawn {
            self.draw(1.0);
        }
        self.veil.capture(&self.drawn.local, &self.animation.local);
        self.doze = Some(Box::new(Doze {
            frames,
            velocities: self.velocities_between(
                &self.history[0].map(|frame| self.carrier.frame_before() * frame),
                &frames,
                dt,
            ),
            since_look: dt,
            cut_for: 0.0,
            bounds: self.bounds(world),
            is_brisk: self.is_moving(),
            is_fitted,
            settings: self.settings,
            forces: Part::ALL.map(|part| self.contact_force(world, part)),
            assist: [self.assist_force(world), self.assist_torque(world)],
        }));
        self.parts.iter().for_each(|&part| world.body_mut(part).set_enabled(false));
    }

    fn velocities_between(&self, before: &Frames, now: &Frames, seconds: f32) -> [[Vec3; 2]; Part::COUNT] {
        Part::ALL.map(|part| {
            let (from, to, centre) =
                (before[part as usize], now[part as usize], self.blueprint.part(part).mass.local_com);
            [to * centre - from * centre, turn_between(from.rotation, to.rotation)]
                .map(|change| change / seconds)
        })
    }

    fn look(&mut self, is_carried: bool) {
        self.draw(1.0);
        self.drawn.refresh(&self.blueprint.skeleton);
        let Some(mut doze) = self.doze.take() else { return };
        let (frames, seconds) = (self.blueprint.frames(&self.drawn), std::mem::take(&mut doze.since_look));
        let velocities = self.velocities_between(&doze.frames, &frames, seconds);
        let change =
            |part: usize| velocities[part][0].distance(doze.velocities[part][0]) / self.blueprint.height;
        if change(0) > HIPS_CUT || (0..Part::COUNT).any(|part| change(part) > LIMB_CUT) {
            doze.cut_for = CUT_TIME;
        }
        let is_brisk =
            |(now, then): (&Pose, &Pose)| now.translation.distance(then.translation) > BRISK * seconds;
        doze.is_brisk = is_carried || frames.iter().zip(&doze.frames).any(is_brisk);
        (doze.frames, doze.velocities, doze.bounds) = (frames, velocities, self.blueprint.bounds(&frames));
        self.calm.velocity = doze.velocity_of(Part::Hips, &self.carrier)[0];
        self.calm.track(&frames, self.blueprint.height, seconds);
        self.doze = Some(doze);
    }

    /// Hands the parts back to the solver, where they were last seen and as fast as they were then.
    pub(crate) fn wake(&mut self, world: &mut World) {
        self.calm.alone_for = 0.0;
        let Some(doze) = self.doze.take_if(|_| self.activity == Activity::Running) else { return };
        for (part, &handle) in self.blueprint.parts().zip(&self.parts) {
            let [velocity, spin] = doze.velocity_of(part, &self.carrier);
            world.place(handle, doze.frames[part as usize]);
            world.body_mut(handle).set_linvel(velocity, true);
            world.body_mut(handle).set_angvel(spin, true);
        }
        let to_root = self.carrier.frame().inverse();
        self.history = [doze.frames.map(|frame| to_root * frame); 2];
        self.target.copy_from(&self.drawn);
        self.balance.resume();
        self.pace.hurry();
        self.has_woken = true;
    }
}
