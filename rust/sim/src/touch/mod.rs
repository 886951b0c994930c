//! Plays a touch: edits a character's target pose so that its hands come to rest on another body.

mod hand;
mod lean;
mod refusal;
mod zone;

pub use refusal::Refusal;

use crate::content::{Content, TouchDef};
use crate::math::{flat, move_toward, smoothstep};
use crate::ragdoll::Ragdoll;
use crate::world::{BodyId, Figure, World};
use crate::{Event, Part};
use hand::Hand;
use lean::Lean;

/// Bodies farther apart than this, in metres, cannot touch. Half as far again ends a touch.
const MAX_DISTANCE: f32 = 1.0;

/// No phase is shorter than this, in seconds, so that none pops.
const MIN_PHASE: f32 = 0.15;

/// The force of a resting hand, in newtons.
const LIGHT_TOUCH: f32 = 3.0;

/// What a touching arm may push with beyond the force that it wants, in newtons. It is enough to
/// move the arm, and little enough that the other can brush it away.
const SPARE_EFFORT: f32 = 8.0;

/// How a touch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Completed,
    Stopped,
    TargetLost,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Stopped => "stopped",
            Self::TargetLost => "target_lost",
        }
    }
}

/// The forces of a hug, in newtons.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Embrace {
    /// With how much the character is held.
    pub pressure: f32,
    /// With how much its two arms together should press back.
    pub squeeze: f32,
}

struct Playing {
    name: String,
    def: TouchDef,
    partner: BodyId,
    hands: Vec<Hand>,
    lean: Lean,
    /// From 0, the clip's own pose, to 1, in contact.
    progress: f32,
    held_for: f32,
    has_made_contact: bool,
    /// Set once the hands are on their way back.
    outcome: Option<Outcome>,
}

#[derive(Default)]
pub struct Toucher {
    playing: Option<Playing>,
    /// Starts once the one that is playing has let go.
    next: Option<Playing>,
    /// Set while the touch answers a hug.
    pub(crate) embrace: Option<Embrace>,
}

impl Toucher {
    /// The touch that is playing and has not begun to let go, with its partner.
    pub fn current(&self) -> Option<(&str, BodyId)> {
        let playing = self.next.as_ref().or(self.playing.as_ref())?;
        playing.outcome.is_none().then_some((&playing.name, playing.partner))
    }

    pub(crate) fn start(
        &mut self,
        name: &str,
        content: &Content,
        world: &World,
        [own, partner]: [&Figure; 2],
    ) -> Result<(), Refusal> {
        let def = content.touch(name).ok_or_else(|| Refusal::UnknownTouch { name: name.to_owned() })?;
        if own.id == partner.id {
            return Err(Refusal::BadTarget);
        }
        let distance = distance(own, partner);
        if distance > MAX_DISTANCE {
            return Err(Refusal::TooFar { by_m: distance - MAX_DISTANCE });
        }
        let mut hands: Vec<Hand> = Vec::new();
        for contact in &def.contacts {
            let zone = content
                .zone(&contact.zone)
                .ok_or_else(|| Refusal::UnknownZone { name: contact.zone.clone() })?;
            let taken = hands.first().map(|hand| hand.side);
            hands.push(Hand::choose(contact, zone, taken, world, [own, partner])?);
        }
        self.stop();
        self.next = Some(Playing {
            name: name.to_owned(),
            def: def.clone(),
            partner: partner.id,
            hands,
            lean: Lean::new(own, partner),
            progress: 0.0,
            held_for: 0.0,
            has_made_contact: false,
            outcome: None,
        });
        Ok(())
    }

    pub fn stop(&mut self) {
        self.next = None;
        if let Some(playing) = &mut self.playing {
            playing.outcome.get_or_insert(Outcome::Stopped);
        }
    }

    pub(crate) fn intend(
        &mut self,
        ragdoll: &mut Ragdoll,
        content: &Content,
        world: &World,
        figures: &[Figure],
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        if self.playing.is_none() {
            self.playing = self.next.take();
            events.extend(
                self.playing.iter().map(|playing| Event::TouchStarted { touch: playing.name.clone() }),
            );
        }
        let Some(playing) = &mut self.playing else { return };
        let Some(own) = ragdoll.figure(world) else { return };
        let partner = figures.iter().find(|figure| figure.id == playing.partner);
        let partner = partner.filter(|partner| distance(&own, partner) < 1.5 * MAX_DISTANCE);
        playing.advance(partner.is_some(), dt);

        let squeeze =
            self.embrace.map_or(LIGHT_TOUCH, |embrace| embrace.squeeze / playing.hands.len() as f32);
        if let Some(partner) = partner.filter(|_| playing.outcome.is_none()) {
            let arms_are_short = playing.hands.iter().any(Hand::falls_short);
            playing.lean.aim(partner, self.embrace.map(|embrace| embrace.pressure), arms_are_short, dt);
            for hand in &mut playing.hands {
                hand.aim(world, [&own, partner], (playing.progress >= 1.0).then_some(squeeze), dt);
            }
            if !playing.has_made_contact
                && playing.hands.iter().all(|hand| hand.has_landed(world, [&own, partner]))
            {
                playing.has_made_contact = true;
                events.push(Event::TouchContactMade { touch: playing.name.clone() });
            }
        }
        for part in playing.hands.iter().flat_map(|hand| hand.side.arm()) {
            ragdoll.limit_effort(part, squeeze + SPARE_EFFORT);
        }
        let Some((mut posture, blueprint)) = ragdoll.target() else { return };
        playing.lean.apply(&mut posture, &playing.def, smoothstep(0.0, 1.0, playing.progress));
        for hand in &mut playing.hands {
            hand.apply(&mut posture, blueprint, content, &own, playing.progress);
        }
        if let Some(outcome) = playing.outcome.filter(|_| playing.progress <= 0.0) {
            events.push(Event::TouchFinished { touch: std::mem::take(&mut playing.name), outcome });
            self.playing = None;
        }
    }
}

impl Playing {
    fn advance(&mut self, has_partner: bool, dt: f32) {
        if self.progress >= 1.0 {
            self.held_for += dt;
        }
        if !has_partner {
            self.outcome.get_or_insert(Outcome::TargetLost);
        } else if self.def.hold.is_some_and(|hold| self.held_for > hold) {
            self.outcome.get_or_insert(Outcome::Completed);
        }
        let (goal, time) =
            if self.outcome.is_some() { (0.0, self.def.release) } else { (1.0, self.def.reach) };
        self.progress = move_toward(self.progress, goal, dt / time.max(MIN_PHASE));
    }
}

/// Between two bodies' hips, across the floor.
fn distance(a: &Figure, b: &Figure) -> f32 {
    flat(a.frame(Part::Hips).translation - b.frame(Part::Hips).translation).length()
}
