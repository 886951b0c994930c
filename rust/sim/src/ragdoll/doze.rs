//! A character that nothing can reach *dozes*: its parts leave the solver, and it follows its animation.
//!
//! It starts with the offsets from the clip that the solver had given its bones, and wakes from the pose that it is
//! drawn in, so neither pops. Small offsets are shed, since a skeleton that is left alone costs Godot less.
//! One that moves about may doze only on open, level ground.

use super::{BoneEdit, Mode, Ragdoll, RagdollSettings};
use crate::anatomy::Frames;
use crate::math::{Pose, Quat, Similarity, Vec3, flat, move_toward, smoothstep, turn_between};
use crate::world::{Bounds, World};
use crate::{Part, PartSet, Side};

/// It dozes off once it has been left alone for this many seconds.
const DOZING_TIME: f32 = 1.0;

/// A dozing body that hardly moves is looked at once in about this many seconds.
const LOOK_TIME: f32 = 0.09;

/// With a part that is faster than this, in m/s, it is looked at in every tick.
const BRISK: f32 = 0.15;

/// It is still while no part strays by more than this share of its height.
const STILL: f32 = 0.035;

/// The most by which a part may be off the clip in a body that moves and dozes, as a share of its height.
const MOST_OFFSET: f32 = 0.09;

/// Ground is level within this many metres of the root's height.
const LEVEL: f32 = 0.015;

/// A body that moves keeps this many metres of room, and as much again as it covers in this many seconds.
const ROOM: f32 = 0.15;
const FORESIGHT: f32 = 0.3;

/// In seconds: how long the offsets take to go, and for how long one reading by the game counts.
const SHEDDING_TIME: f32 = 0.4;
const WATCHING_TIME: f32 = 1.0;

/// What is tracked whether it dozes or not.
#[derive(Default)]
pub(super) struct Calm {
    /// The parts' places when it last strayed, and the seconds since then.
    anchor: [Vec3; Part::COUNT],
    still_for: f32,
    alone_for: f32,
    watched_for: f32,
    /// Counts up from a different number for each body, so that their looks fall on different ticks.
    ticks: u32,
    ticks_a_look: u32,
    /// Of the hips.
    velocity: Vec3,
}

impl Calm {
    pub fn starting_at(ticks: u32) -> Self {
        Self { ticks, ..Self::default() }
    }

    fn track(&mut self, frames: &Frames, height: f32, dt: f32) {
        let places = frames.map(|frame| frame.translation);
        let has_strayed =
            |(now, then): (&Vec3, &Vec3)| now.distance_squared(*then) > (STILL * height).powi(2);
        self.still_for += dt;
        if places.iter().zip(&self.anchor).any(has_strayed) {
            (self.anchor, self.still_for) = (places, 0.0);
        }
    }

    fn is_still(&self) -> bool {
        self.still_for >= DOZING_TIME
    }

    fn is_due(&self, in_ticks: u32) -> bool {
        self.ticks.wrapping_add(in_ticks).is_multiple_of(self.ticks_a_look.max(1))
    }
}

/// How a bone's local pose differs from the clip's.
struct Offset {
    bone: usize,
    turn: Quat,
    shift: Option<Vec3>,
}

pub(super) struct Doze {
    /// The parts at the last look, and at the one before.
    pub frames: Frames,
    before: Frames,
    /// The seconds between those two, and since the last.
    times: [f32; 2],
    pub bounds: Bounds,
    is_brisk: bool,
    offsets: Vec<Offset>,
    /// The share of the offsets that is left.
    kept: f32,
    /// The offsets are more than the motors' give: they fit it to a slope, a seat or a stance.
    is_fitted: bool,
    settings: RagdollSettings,
    /// As they were in its last step: each part's contact force, and the assist's force and torque.
    pub forces: [Vec3; Part::COUNT],
    pub assist: [Vec3; 2],
}

impl Ragdoll {
    pub fn is_dozing(&self) -> bool {
        self.doze.is_some()
    }

    /// Says that the game reads its parts or its contacts. They are then kept exact, so it does not doze while it moves.
    pub fn watch(&mut self) -> &Self {
        self.calm.watched_for = WATCHING_TIME;
        self
    }

    /// Whether its parts may have moved in the last tick.
    pub fn is_fresh(&self) -> bool {
        self.doze.as_ref().is_none_or(|doze| doze.times[1] == 0.0)
    }

    /// Whether the coming tick looks for anything new round it.
    pub fn is_survey_due(&self) -> bool {
        self.doze.is_none() || self.calm.is_due(1)
    }

    /// Whether the coming tick needs its animation and its settings.
    pub fn is_look_due(&self) -> bool {
        self.doze
            .as_ref()
            .is_none_or(|doze| doze.is_brisk || self.calm.watched_for > 0.0 || self.calm.is_due(1))
    }

    /// Whether its skeleton can be left as it is in this frame.
    pub fn needs_no_drawing(&self) -> bool {
        !self.is_look_due() && self.doze.as_ref().is_some_and(|doze| doze.offsets.is_empty())
    }

    /// The bones whose animated poses the host has to hand over before it draws, and where those go.
    pub fn animation_to_read(&mut self) -> (impl Iterator<Item = usize>, &mut [Similarity]) {
        let is_due = self.is_look_due();
        let offsets = self.doze.as_ref().filter(|_| !is_due).map(|doze| &doze.offsets);
        let all = 0..if is_due { self.animation.local.len() } else { 0 };
        (all.chain(offsets.into_iter().flatten().map(|offset| offset.bone)), &mut self.animation.local)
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
        self.calm.ticks = self.calm.ticks.wrapping_add(1);
        self.calm.ticks_a_look = ((LOOK_TIME / dt).round() as u32).min(16);
        self.calm.watched_for -= dt;
        let is_moving = self.is_moving();
        let Some(doze) = &mut self.doze else {
            let is_driven = self.mode != Mode::Limp && self.balance.is_at_ease();
            let frames = if is_driven { self.last_targets } else { self.frames(world) };
            self.calm.track(&frames, self.blueprint.height, dt);
            self.calm.velocity = world.body(self.parts[0]).linvel();
            if self.parts.iter().any(|&part| world.body(part).linvel().length_squared() > BRISK * BRISK) {
                self.calm.still_for = 0.0;
            }
            return;
        };
        doze.times[1] += dt;
        if !doze.is_fitted && self.calm.watched_for <= 0.0 {
            doze.kept = move_toward(doze.kept, 0.0, dt / SHEDDING_TIME);
        }
        let is_restless = is_moving && (doze.is_fitted || self.calm.watched_for > 0.0);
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
        if is_carried || doze.is_brisk || self.calm.watched_for > 0.0 || self.calm.is_due(0) {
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
        let is_involved = world.contacts_of(self.id).any(|(_, contact)| world.is_live(contact.by, self.id))
            || world.is_tied_to_others(&self.parts)
            || self.muscles.iter().any(|muscle| muscle.is_recovering());
        let may_roam = || {
            self.calm.watched_for <= 0.0
                && self.off_the_clip(&self.frames(world)) < MOST_OFFSET * self.blueprint.height
                && self.off_the_clip(&self.last_targets) < LEVEL
                && self.has_open_ground(world)
        };
        !is_involved && (!self.is_moving() || may_roam())
    }

    fn is_moving(&self) -> bool {
        !self.calm.is_still() || !self.carrier.rests_at(self.animation.root.pose)
    }

    /// How far the farthest of `frames` is from where the animation has it.
    fn off_the_clip(&self, frames: &Frames) -> f32 {
        let clip = self.blueprint.frames(&self.animation);
        frames
            .iter()
            .zip(clip)
            .map(|(own, clip)| own.translation.distance(clip.translation))
            .fold(0.0, f32::max)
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
        let is_fitted = !self.is_moving()
            && (self.off_the_clip(&self.last_targets) > LEVEL
                || self.off_the_clip(&frames) > STILL * self.blueprint.height);
        self.calm.anchor = frames.map(|frame| frame.translation);
        self.draw(1.0);
        let offset = |(bone, (drawn, clip)): (usize, (Pose, Pose))| {
            let shift = Some(drawn.translation - clip.translation).filter(|shift| *shift != Vec3::ZERO);
            (drawn != clip).then(|| Offset { bone, turn: drawn.rotation * clip.rotation.inverse(), shift })
        };
        let locals =
            self.drawn.local.iter().zip(&self.animation.local).map(|(drawn, clip)| (drawn.pose, clip.pose));
        self.doze = Some(Box::new(Doze {
            frames,
            before: self.history[0].map(|frame| self.carrier.frame_before() * frame),
            times: [dt; 2],
            bounds: self.bounds(world),
            is_brisk: self.is_moving(),
            offsets: locals.enumerate().filter_map(offset).collect(),
            kept: 1.0,
            is_fitted,
            settings: self.settings,
            forces: Part::ALL.map(|part| self.contact_force(world, part)),
            assist: [self.assist_force(world), self.assist_torque(world)],
        }));
        self.parts.iter().for_each(|&part| world.body_mut(part).set_enabled(false));
    }

    fn look(&mut self, is_carried: bool) {
        self.draw_dozing();
        self.drawn.refresh(&self.blueprint.skeleton);
        let Some(doze) = &mut self.doze else { return };
        doze.before = std::mem::replace(&mut doze.frames, self.blueprint.frames(&self.drawn));
        doze.times = [doze.times[1], 0.0];
        doze.offsets.retain(|_| doze.kept > 0.0);
        let velocities = doze
            .frames
            .iter()
            .zip(&doze.before)
            .map(|(now, then)| (now.translation - then.translation) / doze.times[0]);
        doze.is_brisk =
            is_carried || velocities.clone().any(|velocity| velocity.length_squared() > BRISK * BRISK);
        self.calm.velocity = velocities.take(1).sum();
        self.calm.track(&doze.frames, self.blueprint.height, doze.times[0]);
        doze.bounds = self.blueprint.bounds(&doze.frames);
    }

    /// Its bones, with their offsets.
    pub(super) fn dozing_edits(&self) -> impl Iterator<Item = BoneEdit> {
        self.doze.iter().flat_map(|doze| doze.edits(&self.animation.local))
    }

    pub(super) fn draw_dozing(&mut self) {
        self.drawn.copy_from(&self.animation);
        for edit in self.doze.iter().flat_map(|doze| doze.edits(&self.animation.local)) {
            let pose = &mut self.drawn.local[edit.bone].pose;
            *pose = Pose::from_parts(edit.position.unwrap_or(pose.translation), edit.rotation);
        }
    }

    /// Hands the parts back to the solver, where they were last seen and as fast as they were then.
    pub(crate) fn wake(&mut self, world: &mut World) {
        self.calm.alone_for = 0.0;
        let Some(doze) = self.doze.take() else { return };
        for (&part, (now, before)) in self.parts.iter().zip(doze.frames.iter().zip(&doze.before)) {
            world.place(part, *now);
            let body = world.body_mut(part);
            let centre = body.local_center_of_mass();
            body.set_linvel((*now * centre - *before * centre) / doze.times[0], true);
            body.set_angvel(turn_between(before.rotation, now.rotation) / doze.times[0], true);
        }
        let to_root = self.carrier.frame().inverse();
        self.history = [doze.frames.map(|frame| to_root * frame); 2];
        self.target.copy_from(&self.drawn);
        self.balance.resume();
        self.has_woken = true;
    }
}

impl Doze {
    fn edits<'a>(&'a self, clip: &'a [Similarity]) -> impl Iterator<Item = BoneEdit> + 'a {
        let share = smoothstep(0.0, 1.0, self.kept);
        self.offsets.iter().map(move |&Offset { bone, turn, shift }| {
            let (clip, turn) =
                (clip[bone].pose, if share < 1.0 { Quat::IDENTITY.lerp(turn, share) } else { turn });
            BoneEdit {
                bone,
                rotation: turn * clip.rotation,
                position: shift.map(|shift| clip.translation + shift * share),
            }
        })
    }
}
