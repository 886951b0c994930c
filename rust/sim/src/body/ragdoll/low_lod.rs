//! A character that nothing can reach is at *low LOD*, or level of detail: its parts leave the solver, and it follows its animation.
//!
//! It wakes in the pose that it is drawn in, and as fast as that moves. One that moves about may use low LOD only on open,
//! level ground.

use super::activity_tracker::ActivityTracker;
use super::lod_blend::LodBlend;
use super::{Activity, Mode, Ragdoll, RagdollSettings};
use crate::animation::{BodyPose, Frames};
use crate::core::math::{Pose, Similarity, Vec3, flat, turn_between};
use crate::physics::{Bounds, BoundsExt, Carrier, World};
use crate::rig::Skeleton;
use crate::{Part, PartSet, Side};

/// It enters low LOD once it has been left alone for this many seconds.
const LOW_LOD_DELAY: f32 = 1.0;

/// With a part that is faster than this, in m/s, it is looked at in every tick.
const BRISK: f32 = 0.15;

/// As shares of the height: the most by which a plain pose is fitted to the ground, and by which the motors of a
/// still and of a moving body give.
const MOST_FIT: f32 = 0.01;
const MOST_STILL_GIVE: f32 = 0.02;
const MOST_MOVING_GIVE: f32 = 0.09;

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

pub(super) struct Lod {
    pub activity_tracker: ActivityTracker,
    /// Set while its parts are out of the solver.
    pub low_lod: Option<Box<LowLod>>,
    /// Set in the tick that brings them back.
    pub has_woken: bool,
    pub blend: LodBlend,
    /// Seconds for which it has lain slack and undisturbed.
    pub drowsy_for: f32,
    pub lies_asleep: bool,
    /// Set until its first tick after being restored as it slept, in which it has no contacts yet.
    pub is_restored_asleep: bool,
}

impl Lod {
    pub fn new(number: u32) -> Self {
        let activity_tracker = ActivityTracker::starting_at(number);
        Self {
            activity_tracker,
            low_lod: None,
            has_woken: false,
            blend: LodBlend::default(),
            drowsy_for: 0.0,
            lies_asleep: false,
            is_restored_asleep: false,
        }
    }
}

pub(super) struct LowLod {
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

impl LowLod {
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
    pub fn is_low_lod(&self) -> bool {
        self.lod.low_lod.is_some()
    }

    /// Says that the game reads its parts or its contacts. They are then kept exact, so it stays at full LOD while it moves.
    pub fn watch(&mut self) -> &Self {
        self.lod.activity_tracker.watch();
        self
    }

    /// Says that cloth needs its parts in every tick. That is drawn on the skeleton, so a low-LOD body's will do.
    pub(crate) fn follow(&mut self) {
        self.lod.activity_tracker.follow();
    }

    /// Whether its parts may have moved in the last tick.
    pub fn is_fresh(&self) -> bool {
        self.lod.low_lod.as_ref().is_none_or(|low_lod| low_lod.since_look == 0.0)
    }

    /// Whether the coming tick looks for anything new round it.
    pub fn is_survey_due(&self) -> bool {
        self.lod.low_lod.is_none() || self.lod.activity_tracker.is_due(1)
    }

    /// Whether the coming tick needs its animation and its settings.
    pub fn is_look_due(&self) -> bool {
        self.lod.low_lod.as_ref().is_none_or(|low_lod| {
            low_lod.is_brisk || self.lod.activity_tracker.is_followed() || self.lod.activity_tracker.is_due(1)
        })
    }

    /// Whether its skeleton can be left as it is in this frame.
    pub fn needs_no_drawing(&self) -> bool {
        !self.is_look_due() && self.lod.blend.is_shed() && !self.render.idle.is_playing()
    }

    /// Whether the host has to hand over every bone before it draws. Fingers and faces only matter to a touch, so
    /// without one they are read only now and then.
    pub fn wants_every_bone(&self) -> bool {
        (self.lod.activity_tracker.is_studied() && self.is_look_due())
            || self.lod.activity_tracker.is_close_look_next()
    }

    /// The bones whose animated poses the host has to hand over before it draws, in order, and where those go.
    pub fn animation_to_read(&mut self) -> (&Skeleton, impl Iterator<Item = usize>, &mut [Similarity]) {
        let all = 0..if self.wants_every_bone() || self.blueprint.skeleton.is_reparented() {
            self.render.animation.local.len()
        } else {
            0
        };
        let frame = if all.is_empty() { &self.blueprint.frame_bones[..] } else { &[] };
        self.render.is_stale = true;
        (&self.blueprint.skeleton, all.chain(frame.iter().copied()), &mut self.render.host)
    }

    /// The room that it takes up or soon will, unless it is still.
    pub(crate) fn wake_region(&self, world: &World) -> Option<Bounds> {
        (!self.lod.activity_tracker.is_still()).then(|| self.room(world))
    }

    fn room(&self, world: &World) -> Bounds {
        self.bounds(world).swept(self.lod.activity_tracker.velocity * FORESIGHT).grown(ROOM)
    }

    /// Follows its motion, before anything is decided. A low-LOD body wakes if it cannot go on so.
    pub(crate) fn track_activity(&mut self, world: &mut World, dt: f32) {
        self.lod.activity_tracker.advance(dt);
        self.advance_idle(dt);
        let is_moving = self.is_moving();
        let Some(low_lod) = &mut self.lod.low_lod else {
            self.lod.blend.lift(
                dt,
                self.motor_states.iter().any(|motor_state| motor_state.is_recovering())
                    || self.mode != Mode::Active,
            );
            let is_driven = self.mode != Mode::Limp && self.target.balance.is_at_ease();
            let frames = if is_driven { self.last_targets } else { self.frames(world) };
            self.lod.activity_tracker.track(&frames, self.blueprint.height, dt);
            self.lod.activity_tracker.velocity = world.body(self.parts[0]).linvel();
            if self.parts.iter().any(|&part| world.body(part).linvel().length_squared() > BRISK * BRISK) {
                self.lod.activity_tracker.restart();
            }
            return;
        };
        (low_lod.since_look, low_lod.cut_for) = (low_lod.since_look + dt, low_lod.cut_for - dt);
        if !low_lod.is_fitted && !self.lod.activity_tracker.is_watched() {
            self.lod.blend.shed(dt);
        }
        let is_restless = is_moving && (low_lod.is_fitted || self.lod.activity_tracker.is_watched());
        let (hips, mut carrier) = (low_lod.frames[0].translation, self.root_motion.carrier);
        let has_jumped =
            is_moving && carrier.advance(self.render.animation.root.pose, hips, dt).jump.is_some();
        if is_restless
            || has_jumped
            || low_lod.settings != self.settings
            || (is_moving && self.lod.activity_tracker.is_due(0) && !self.has_open_ground(world))
        {
            self.wake(world);
        }
    }

    /// Stays at low LOD, or wakes. `is_alone` says that nothing is near that moves, and nobody has a use for it.
    pub(crate) fn update_lod(&mut self, is_alone: bool, world: &mut World, dt: f32) {
        if !is_alone || !self.is_at_leisure() {
            return self.wake(world);
        }
        self.lod.activity_tracker.alone_for += dt;
        let Some(low_lod) = &self.lod.low_lod else { return };
        let is_carried = !self.root_motion.carrier.rests_at(self.render.animation.root.pose);
        if is_carried {
            self.root_motion.carrier.advance(
                self.render.animation.root.pose,
                low_lod.frames[0].translation,
                dt,
            );
        }
        if is_carried
            || low_lod.is_brisk
            || self.lod.activity_tracker.is_followed()
            || self.lod.activity_tracker.is_due(0)
        {
            self.look(is_carried);
        }
    }

    fn is_at_leisure(&self) -> bool {
        self.settings.can_sleep
            && (self.mode, self.settings.mode) == (Mode::Active, Mode::Active)
            && self.settings.pinned == PartSet::default()
            && self.blueprint.humanoid.is_ok()
            && self.target.balance.is_at_ease()
            && self.hanging.is_none()
            && !self.is_walking()
            && !self.is_pushed
    }

    fn may_use_low_lod(&self, world: &World) -> bool {
        let is_involved = self.is_involved(world)
            || self.motor_states.iter().any(|motor_state| motor_state.is_recovering());
        let may_roam = || {
            !self.lod.activity_tracker.is_watched()
                && self.is_plain(world, MOST_MOVING_GIVE)
                && self.has_open_ground(world)
        };
        !is_involved && (!self.is_moving() || may_roam())
    }

    fn is_moving(&self) -> bool {
        !self.lod.activity_tracker.is_still()
            || !self.root_motion.carrier.rests_at(self.render.animation.root.pose)
    }

    /// How far the farthest of `frames` is from where the animation has it, as a share of the height.
    fn off_the_clip(&self, frames: &Frames) -> f32 {
        /// A turn counts as the move that it makes at this share of the height.
        const LEVER: f32 = 0.1;
        let distance = |(own, clip): (&Pose, Pose)| {
            own.translation.distance(clip.translation) / self.blueprint.height
                + LEVER * own.rotation.angle_between(clip.rotation)
        };
        frames.iter().zip(self.clip.frames()).map(distance).fold(0.0, f32::max)
    }

    /// Whether its pose is the clip's but for the motors' give, and so has no reason to differ while it is at low LOD.
    fn is_plain(&self, world: &World, most_give: f32) -> bool {
        self.settings.strength >= 1.0
            && self.motor_states.iter().all(|motor_state| motor_state.strength >= 1.0)
            && self.off_the_clip(&self.last_targets) < MOST_FIT
            && self.off_the_clip(&self.frames(world)) < most_give
    }

    /// Whether it has level ground under it and ahead of it, and nothing else round it.
    fn has_open_ground(&self, world: &World) -> bool {
        let (floor, probe) = (self.render.animation.root.pose.translation.y, self.parts[0]);
        let [left, right] = Side::BOTH.map(|side| self.part_pose(world, side.foot()).translation);
        let ahead = flat(self.lod.activity_tracker.velocity) * FORESIGHT;
        let is_level = |spot: Vec3| {
            world
                .ground_under(probe, spot.with_y(floor + LEVEL), 2.0 * LEVEL)
                .is_some_and(|ground| ground.normal.y > 0.9995 && ground.velocity == Vec3::ZERO)
        };
        let room = self.room(world);
        [left, right, left + ahead, right + ahead].into_iter().all(is_level)
            && world.is_free_of_scenery(probe, Bounds { mins: room.mins.with_y(floor + 2.0 * LEVEL), ..room })
    }

    /// Enters low LOD after a step, if it has been left alone for long enough.
    pub(crate) fn enter_low_lod(&mut self, world: &mut World, dt: f32) {
        if self.lod.activity_tracker.alone_for < LOW_LOD_DELAY
            || !self.lod.activity_tracker.is_due(0)
            || !self.is_at_leisure()
            || !self.may_use_low_lod(world)
        {
            return;
        }
        let frames = self.frames(world);
        let is_fitted = !self.is_moving() && !self.is_plain(world, MOST_STILL_GIVE);
        self.lod.activity_tracker.anchor_at(&frames);
        if !self.render.is_drawn {
            self.draw(1.0);
        }
        self.lod.blend.capture(&self.render.drawn.local, &self.render.animation.local);
        self.lod.low_lod = Some(Box::new(LowLod {
            frames,
            velocities: self.velocities_between(
                &self.render.history[0].map(|frame| self.root_motion.carrier.frame_before() * frame),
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
        self.render.drawn.refresh(&self.blueprint.skeleton);
        let Some(mut low_lod) = self.lod.low_lod.take() else { return };
        let (frames, seconds) =
            (self.blueprint.frames(&self.render.drawn), std::mem::take(&mut low_lod.since_look));
        let velocities = self.velocities_between(&low_lod.frames, &frames, seconds);
        let change =
            |part: usize| velocities[part][0].distance(low_lod.velocities[part][0]) / self.blueprint.height;
        if change(0) > HIPS_CUT || (0..Part::COUNT).any(|part| change(part) > LIMB_CUT) {
            low_lod.cut_for = CUT_TIME;
        }
        let is_brisk =
            |(now, then): (&Pose, &Pose)| now.translation.distance(then.translation) > BRISK * seconds;
        low_lod.is_brisk = is_carried || frames.iter().zip(&low_lod.frames).any(is_brisk);
        (low_lod.frames, low_lod.velocities, low_lod.bounds) =
            (frames, velocities, self.blueprint.bounds(&frames));
        self.lod.activity_tracker.velocity = low_lod.velocity_of(Part::Hips, &self.root_motion.carrier)[0];
        self.lod.activity_tracker.track(&frames, self.blueprint.height, seconds);
        self.lod.low_lod = Some(low_lod);
    }

    /// Hands the parts back to the solver, where they were last seen and as fast as they were then.
    pub(crate) fn wake(&mut self, world: &mut World) {
        self.lod.activity_tracker.alone_for = 0.0;
        let Some(low_lod) = self.lod.low_lod.take_if(|_| self.activity == Activity::Running) else { return };
        for (part, &handle) in self.blueprint.parts().zip(&self.parts) {
            let [velocity, spin] = low_lod.velocity_of(part, &self.root_motion.carrier);
            world.place(handle, low_lod.frames[part as usize]);
            world.body_mut(handle).set_linvel(velocity, true);
            world.body_mut(handle).set_angvel(spin, true);
        }
        let to_root = self.root_motion.carrier.frame().inverse();
        self.render.history = [low_lod.frames.map(|frame| to_root * frame); 2];
        self.read_clip();
        self.target.pose = BodyPose::new(self.render.drawn.root.pose, low_lod.frames);
        self.target.keep_as_base();
        self.interruptions.has_skipped = true;

        self.lod.has_woken = true;
    }
}
