//! One hand: its palm, its arm, its fingers and what it holds.

use super::arm::Arm;
use super::grip::Grip;
use super::head_touch::HeadTouch;
use super::tracker_drive::{HOLDING_STIFFNESS, HeldLoad, TrackerDrive};
use super::{HandInput, HeldKind, Proportions};
use crate::Side;
use crate::body::{BodyEvent, Grasp};
use crate::core::math::{Pose, Vec3, lag_step, move_toward};
use crate::physics::{BodyId, Owner, SceneryId, World};
use crate::rig::FingerCurls;

/// The squeeze at which a hand grabs, and the lower one at which it lets go.
const GRAB_SQUEEZE: f32 = 0.6;
const RELEASE_SQUEEZE: f32 = 0.35;

/// A grab that finds nothing goes on trying for this long, in seconds, so that a hand can close on a
/// thing that is still arriving.
const GRAB_PATIENCE: f32 = 0.1;

/// A character's prop gets this long to come free, in seconds.
const HAND_OVER_PATIENCE: f32 = 0.3;

/// An impact is felt as this many newtons for each m/s, which fade in this many seconds.
const BLOW_FORCE: f32 = 50.0;
const BLOW_LAG: f32 = 0.04;

/// A hand that is kept this far from its controller, in metres, lets go.
const BREAK_DISTANCE: f32 = 0.75;

/// On a character it holds for this many seconds at up to this multiple of that, so that someone who is led can come round a corner or up a stair.
const CATCHING_UP_TIME: f32 = 2.0;
const CATCHING_UP_FACTOR: f32 = 1.8;

/// It does not if the controller moves faster than this, in m/s.
const RUNNING_OFF: f32 = 2.8;

/// What the origin has done at once in this tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OriginJump {
    None,
    /// It has left the player about where they were.
    Turn,
    Teleport,
}

/// How long the fingers take to follow, in seconds.
const CURL_LAG: f32 = 0.03;

/// How long a drawn hand takes to settle on the tracker again after it was held back, in seconds.
const SETTLE_TIME: f32 = 0.15;

/// A free palm that is farther than this from its target, in metres, is drawn where it really is.
const DRAWN_LAG: f32 = 0.15;

/// What a palm is ready to move while it holds cloth or a rope.
const SOFT_LOAD: HeldLoad = HeldLoad { mass: 1.0, inertia: 0.0, is_shared: false };

pub(super) struct Hand {
    pub side: Side,
    pub palm: TrackerDrive,
    pub arm: Arm,
    pub grip: Option<Grip>,
    /// The cloth or rope that it holds, and the nearest that it could, with the distance.
    pinch: Option<SceneryId>,
    pub offer: Option<(SceneryId, f32)>,
    /// A character's prop that is within its reach, and one that it has closed on and waits for.
    pub offered_prop: Option<SceneryId>,
    pub claimed_prop: Option<SceneryId>,
    /// The bodies that it may not take hold of.
    pub off_limits: Vec<BodyId>,
    /// On a copy: what the owner's hand holds.
    owner_holds: Option<HeldKind>,
    pub head_touch: HeadTouch,
    pub curls: FingerCurls,
    /// 1 draws the hand on the newest tracker pose, and 0 on the simulated palm.
    pub freedom: f32,
    /// The summed force of the contacts on the palm and the forearm, in newtons.
    pub felt_force: f32,
    /// What a recent impact adds to that.
    pub blow: f32,
    is_squeezing: bool,
    grabbing_for: f32,
    kept_back_for: f32,
    last_goal: Vec3,
}

impl Hand {
    pub fn new(
        world: &mut World,
        id: BodyId,
        side: Side,
        [chest, palm]: [Pose; 2],
        proportions: &Proportions,
    ) -> Self {
        Self {
            side,
            palm: TrackerDrive::palm(world, id, side, palm, proportions),
            arm: Arm::new(side, chest, palm, proportions),
            grip: None,
            pinch: None,
            offer: None,
            offered_prop: None,
            claimed_prop: None,
            off_limits: Vec::new(),
            owner_holds: None,
            head_touch: HeadTouch::default(),
            blow: 0.0,
            curls: HandInput::from_controller(palm, 0.0, 0.0).curls,
            freedom: 1.0,
            felt_force: 0.0,
            is_squeezing: false,
            grabbing_for: 0.0,
            kept_back_for: 0.0,
            last_goal: palm.translation,
        }
    }

    pub fn held(&self) -> Option<Owner> {
        self.grip.as_ref().map(|grip| grip.held).or(self.pinch.map(Owner::Scenery))
    }

    pub fn held_kind(&self) -> HeldKind {
        match self.held() {
            Some(Owner::Part(..)) => HeldKind::Person,
            None if self.claimed_prop.is_none() => HeldKind::Nothing,
            _ => HeldKind::Thing,
        }
    }

    pub fn grasp(&self, world: &World, max_force: f32) -> Grasp {
        /// A finger is out below the first curl, and in above the second.
        const POINTING: [f32; 2] = [0.3, 0.55];
        let [_, index, others @ ..] = self.curls;
        let others = others.iter().sum::<f32>() / others.len() as f32;
        Grasp {
            curl: others,
            is_pointing: index < POINTING[0] && others > POINTING[1],
            held: self.held(),
            force: (HOLDING_STIFFNESS * self.palm.lag(world)).min(max_force),
        }
    }

    /// Whether the hand holds something now, or is being handed it.
    pub fn grab(
        &mut self,
        world: &mut World,
        proportions: &Proportions,
        events: &mut Vec<BodyEvent>,
    ) -> bool {
        self.grabbing_for = GRAB_PATIENCE;
        self.try_grab(world, proportions, events);
        self.held().is_some() || self.claimed_prop.is_some()
    }

    fn try_grab(&mut self, world: &mut World, proportions: &Proportions, events: &mut Vec<BodyEvent>) {
        if self.held().is_none() {
            let wrist = proportions.hand_frame(world.pose(self.palm.handle), self.side);
            if self.claimed_prop.is_none()
                && self.offered_prop.is_some()
                && self.owner_holds != Some(HeldKind::Person)
            {
                (self.claimed_prop, self.grabbing_for) = (self.offered_prop, HAND_OVER_PATIENCE);
            }
            let may_take = |other: Owner| match other {
                Owner::Part(id, _) => {
                    !self.off_limits.contains(&id) && self.owner_holds != Some(HeldKind::Thing)
                }
                Owner::Scenery(_) => self.owner_holds != Some(HeldKind::Person),
            };
            let found = Grip::find(world, self.palm.handle, proportions.size, self.claimed_prop, may_take);
            self.grip = found
                .map(|found| Grip::new(world, self.palm.handle, self.side, wrist, proportions.size, found));
            // A cape is grabbed before the back under it.
            if let Some((thing, _)) = self.offer.filter(|_| {
                self.claimed_prop.is_none() && self.held().is_none_or(|held| held.body().is_some())
            }) {
                self.grip.take().into_iter().for_each(|grip| grip.release(world));
                (self.pinch, self.palm.load) = (Some(thing), Some(SOFT_LOAD));
            }
            events.extend(self.held().map(|other| BodyEvent::Grabbed { part: self.side.hand(), other }));
        }
        if self.held().is_some() {
            (self.grabbing_for, self.claimed_prop) = (0.0, None);
        }
    }

    pub fn release(&mut self, world: &mut World, events: &mut Vec<BodyEvent>) {
        (self.grabbing_for, self.claimed_prop, self.palm.load) = (0.0, None, None);
        events.extend(self.held().map(|other| BodyEvent::Released { part: self.side.hand(), other }));
        self.pinch = None;
        self.grip.take().into_iter().for_each(|grip| grip.release(world));
    }

    /// Grabs and lets go as the hand closes and opens. While it is not tracked, nothing changes.
    pub fn follow_squeeze(
        &mut self,
        world: &mut World,
        input: Option<&HandInput>,
        events: &mut Vec<BodyEvent>,
    ) {
        let Some(input) = input else { return };
        let was_squeezing = self.is_squeezing;
        self.is_squeezing = input.squeeze > if was_squeezing { RELEASE_SQUEEZE } else { GRAB_SQUEEZE };
        match (was_squeezing, self.is_squeezing) {
            (false, true) => self.grabbing_for = GRAB_PATIENCE,
            (true, false) => self.release(world, events),
            _ => {}
        }
    }

    /// Has a copy's hand hold the same `kind` of thing as its owner's, and the same `prop` where that is known.
    pub fn follow_owner(
        &mut self,
        world: &mut World,
        kind: HeldKind,
        prop: Option<SceneryId>,
        events: &mut Vec<BodyEvent>,
    ) {
        let prop = prop.filter(|_| kind == HeldKind::Thing);
        let has_other_prop = prop.zip(self.held()).is_some_and(|(prop, held)| held != Owner::Scenery(prop));
        if self.held_kind() != kind || has_other_prop {
            self.release(world, events);
        }
        (self.owner_holds, self.is_squeezing) = (Some(kind), true);
        if kind != HeldKind::Nothing && self.held().is_none() {
            (self.grabbing_for, self.claimed_prop) = (GRAB_PATIENCE, prop.or(self.claimed_prop));
        }
    }

    /// Takes its bodies out of the solver.
    pub fn disable(&mut self, world: &mut World) {
        self.palm.disable(world);
        self.arm.remove_bodies(world);
        self.head_touch = HeadTouch::default();
        (self.freedom, self.felt_force, self.blow) = (1.0, 0.0, 0.0);
    }

    /// Completes a grab, or ends one that cannot go on. `has_jumped` says that the player has teleported,
    /// and `lift` is the force that the hands on the thing have between them.
    pub fn update_grip(
        &mut self,
        world: &mut World,
        jump: OriginJump,
        lift: f32,
        proportions: &Proportions,
        dt: f32,
        events: &mut Vec<BodyEvent>,
    ) {
        let has_jumped = jump != OriginJump::None;
        let can_follow = |grip: &Grip| {
            grip.loose_prop(world, lift).is_some() || (jump == OriginJump::Turn && grip.held.body().is_some())
        };
        let must_go = |grip: &Grip| !grip.is_intact(world) || (has_jumped && !can_follow(grip));
        let lag = self.palm.lag(world) / (BREAK_DISTANCE * proportions.size.max(1.0));
        let goal = self.palm.target.translation;
        let is_running_off = goal.distance(std::mem::replace(&mut self.last_goal, goal)) > RUNNING_OFF * dt;
        self.kept_back_for = if lag > 1.0 { self.kept_back_for + dt } else { 0.0 };
        let may_catch_up = self.held().is_some_and(|held| held.body().is_some())
            && lag < CATCHING_UP_FACTOR
            && !is_running_off
            && self.kept_back_for < CATCHING_UP_TIME;
        let is_kept_back = lag > 1.0 && !may_catch_up;
        let is_off_limits = self.held().and_then(Owner::body).is_some_and(|id| self.off_limits.contains(&id));
        if is_off_limits || self.grip.as_ref().is_some_and(must_go) || (self.held().is_some() && is_kept_back)
        {
            self.release(world, events);
        }
        if self.grabbing_for > 0.0 && !has_jumped {
            self.grabbing_for -= dt;
            self.try_grab(world, proportions, events);
        }
    }

    /// Forgets the last input of a hand that has long been lost, or it would stay a fist.
    pub fn relax(&mut self, dt: f32) {
        self.is_squeezing = false;
        let relaxed = HandInput::from_controller(Pose::IDENTITY, 0.0, 0.0).curls;
        self.curls
            .iter_mut()
            .zip(relaxed)
            .for_each(|(curl, relaxed)| *curl += (relaxed - *curl) * lag_step(SETTLE_TIME, dt));
    }

    pub fn sense(&mut self, world: &World, id: BodyId, input: Option<&HandInput>, dt: f32) {
        let parts = [self.side.hand(), self.side.arm()[1]];
        self.palm.sense(world, id, &parts, dt);
        (self.offer, self.offered_prop) = (None, None);
        self.claimed_prop.take_if(|_| self.grabbing_for <= 0.0);
        let is_felt = |part, on: Owner| {
            parts.iter().any(|own| Some(*own) == part) || (Some(on) == self.held() && on.body().is_none())
        };
        let felt = world.contacts().iter().filter(|contact| is_felt(contact.on.part_of(id), contact.on));
        let (force, speed) = felt.fold((0.0, 0f32), |(force, speed), contact| {
            (force + contact.normal_force, speed.max(contact.impact_speed()))
        });
        self.felt_force = force + world.clasp_force(self.palm.handle) + self.head_touch.force;
        self.blow = (self.blow * (1.0 - lag_step(BLOW_LAG, dt))).max(BLOW_FORCE * speed);

        let is_stopped = self.palm.is_blocked || self.head_touch.force > 0.0;
        let is_free = !is_stopped && self.held().is_none() && self.palm.lag(world) < DRAWN_LAG;
        self.freedom = if is_free { move_toward(self.freedom, 1.0, dt / SETTLE_TIME) } else { 0.0 };
        let limits = self.grip.as_ref().map_or([1.0; 5], |grip| grip.curl_limits);
        // A hand that a script has closed holds on without a squeeze.
        let is_clenched = self.held().is_some() && !self.is_squeezing;
        for (finger, curl) in self.curls.iter_mut().enumerate() {
            let wanted = if is_clenched { 1.0 } else { input.map_or(*curl, |input| input.curls[finger]) };
            *curl += (wanted.min(limits[finger]) - *curl) * lag_step(CURL_LAG, dt);
        }
    }
}
