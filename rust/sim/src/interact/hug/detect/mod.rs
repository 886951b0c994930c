//! Tells when one body hugs another. It works on two snapshots, and either may be a player's or a character's.

mod approach;
mod encounter;
mod gesture_recognizer;
mod given_ground;
mod hold_score;

use crate::Event;
use crate::body::BodySnapshot;
use crate::interact::hug::{HugReading, HugSettings, Style};
use crate::physics::{BodyId, World};
use approach::HandClearance;
pub(super) use encounter::{Encounter, EncounterPhase};
use given_ground::GivenGround;
pub(super) use hold_score::raised;
use hold_score::{ArmScore, HoldScore, Holder};
use std::collections::BTreeMap;

/// Bodies whose chests are farther apart than this, in metres, are not measured.
const RANGE: f32 = 2.0;

pub(super) struct DetectionContext<'a> {
    pub world: &'a World,
    /// The body that may be hugged, and all that may hug it.
    pub own: &'a BodySnapshot,
    pub bodies: &'a [BodySnapshot],
    /// Those among them who do not count.
    pub ignored: &'a [BodyId],
    pub settings: &'a HugSettings,
    /// Its own arms press on the other's by its own doing.
    pub hugs_back: bool,
    /// It has its arms open for someone, or round them.
    pub is_answering: bool,
    pub dt: f32,
}

#[derive(Default)]
pub struct HugDetector {
    pub(super) encounter: Option<Encounter>,
    /// The partner's, or else the nearest that anyone comes to a hug.
    hold: HoldScore,
    /// Of each hand of each body in range: against the character as it is, and as it was before it gave ground.
    clearances: BTreeMap<BodyId, [[HandClearance; 2]; 2]>,
    pub(crate) given_ground: GivenGround,
    pub(super) is_let_go_due: bool,
}

impl HugDetector {
    fn hug(&self) -> Option<&Encounter> {
        self.encounter.as_ref().filter(|encounter| encounter.phase == EncounterPhase::Hugging)
    }

    pub fn partner(&self) -> Option<BodyId> {
        self.hug().map(|hug| hug.partner)
    }

    /// The summed normal forces of the partner's hands and arms. It is read while a hug closes too.
    pub fn pressure(&self) -> f32 {
        self.encounter.as_ref().map_or(0.0, |encounter| encounter.pressure)
    }

    pub fn style(&self) -> Option<Style> {
        self.hug().map(|hug| hug.style)
    }

    pub fn reading(&self) -> HugReading {
        HugReading {
            partner: self.partner(),
            duration: self.hug().map_or(0.0, |hug| hug.time),
            style: self.style(),
            gesture: self.hug().and_then(|hug| hug.gestures.current),
            score: self.score(),
            pressure: self.pressure(),
        }
    }

    /// Whose arms are round it, while the hug has yet to start.
    pub(super) fn closing(&self) -> Option<BodyId> {
        let is_closing = |encounter: &&Encounter| encounter.phase == EncounterPhase::Closing;
        self.encounter.as_ref().filter(is_closing).map(|encounter| encounter.partner)
    }

    /// What is compared with the threshold.
    pub fn score(&self) -> f32 {
        self.hold.score
    }

    /// Ends any hug at once. A partner who still holds on can start another.
    pub fn close_events(&mut self, events: &mut Vec<Event>) {
        self.encounter.take().iter_mut().for_each(|encounter| encounter.dismiss(events));
    }

    /// Who hugs it, and how far each of their arms goes round.
    pub(crate) fn wraps(&self) -> Option<(BodyId, [f32; 2])> {
        self.hug().map(|hug| (hug.partner, hug.wraps))
    }

    pub(super) fn sense(&mut self, context: &DetectionContext, events: &mut Vec<Event>) {
        let DetectionContext { own, bodies, ignored, settings, is_answering, dt, .. } = *context;
        let is_near = |other: &&BodySnapshot| {
            other.id != own.id
                && !ignored.contains(&other.id)
                && other.trunk[1].distance(own.trunk[1]) < RANGE
        };
        self.clearances.retain(|id, _| bodies.iter().filter(is_near).any(|other| other.id == *id));
        self.given_ground.follow(own);
        let is_answering = is_answering || self.given_ground.is_yielding;
        let is_hugged = self.hug().is_some();
        let mut measure = |other: &BodySnapshot| {
            let [now, before] = self.clearances.entry(other.id).or_default();
            let hold = HoldScore::measure(context, &Holder::new(other, own), now);
            let Some(follower) =
                self.given_ground.follower(own, other).filter(|_| is_answering && other.is_player)
            else {
                *before = *now;
                return hold;
            };
            let unmoved = HoldScore::measure(context, &follower, before);
            let arms = [0, 1].map(|side| {
                let (arm, wrap) = (hold.arms[side], unmoved.arms[side].wrap);
                ArmScore {
                    wrap: arm.wrap.max(wrap),
                    is_near: arm.is_near || unmoved.arms[side].is_near,
                    ..arm
                }
            });
            // One who pushes it back has their hands where its back was.
            let score = hold.score.max(unmoved.score * if is_hugged { 1.0 } else { hold.unshoved });
            HoldScore { arms, score, bearing: unmoved.bearing, separation: unmoved.separation, ..hold }
        };
        let is_let_go = std::mem::take(&mut self.is_let_go_due);
        if let Some(encounter) = &mut self.encounter {
            let partner = bodies.iter().filter(is_near).find(|other| other.id == encounter.partner);
            self.hold = partner.map(measure).unwrap_or_default();
            encounter.advance(&self.hold, own, partner, settings, dt, events);
            let stay = settings.temperament.stay_time;
            if is_let_go || (settings.respond && stay > 0.0 && encounter.time > stay) {
                encounter.dismiss(events);
            }
            self.encounter.take_if(|encounter| encounter.is_over());
        } else {
            let holds = bodies.iter().filter(is_near).map(|other| (other.id, measure(other)));
            let best = holds.max_by(|a, b| a.1.score.total_cmp(&b.1.score));
            self.hold = best.map(|best| best.1).unwrap_or_default();
            self.encounter = best.and_then(|(id, hold)| Encounter::begin(id, &hold, settings));
        }
        if !is_answering {
            self.given_ground.forget(dt);
        }
    }
}
