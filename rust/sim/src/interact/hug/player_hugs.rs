//! Detects a player's hugs, whichever of the two has their arms round the other.

use super::detect::{DetectionContext, HugDetector};
use super::{HugReading, HugSettings};
use crate::Event;
use crate::body::BodySnapshot;
use crate::physics::{BodyId, World};

#[derive(Default)]
pub struct PlayerHugs {
    pub settings: HugSettings,
    /// Of those who hold the player.
    held: HugDetector,
    /// Of the player's own hold on the nearest body.
    holding: Option<(BodyId, HugDetector)>,
    /// With the seconds that it has lasted.
    hug: Option<(BodyId, f32)>,
    is_dismissed: bool,
    events: Vec<Event>,
}

impl PlayerHugs {
    /// Ends the hug in the next tick. No other starts until both have let go.
    pub fn let_go(&mut self) {
        self.is_dismissed = true;
    }

    pub fn close_events(&mut self, events: &mut Vec<Event>) {
        events.extend(self.hug.take().map(|(partner, duration)| Event::HugEnded { partner, duration }));
    }

    pub(crate) fn reading(&self) -> HugReading {
        let [held, holding] = [Some(&self.held), self.holding.as_ref().map(|holding| &holding.1)]
            .map(|detector| detector.map(HugDetector::reading).unwrap_or_default());
        HugReading {
            partner: self.hug.map(|hug| hug.0),
            duration: self.hug.map_or(0.0, |hug| hug.1),
            style: self.hug.and(held.style.or(holding.style)),
            gesture: self.hug.and(held.gesture),
            score: held.score.max(holding.score),
            pressure: held.pressure,
        }
    }

    /// Whom the player hugs, and how far each of their arms goes round.
    pub(crate) fn wraps(&self) -> Option<(BodyId, [f32; 2])> {
        let own = self.holding.as_ref().and_then(|holding| holding.1.wraps());
        Some((self.hug?.0, own.map_or([0.0; 2], |own| own.1)))
    }

    /// No hug is found with any of `ignored`.
    pub(crate) fn sense(
        &mut self,
        world: &World,
        (own, bodies): (&BodySnapshot, &[BodySnapshot]),
        ignored: &[BodyId],
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        let settings = &HugSettings { respond: false, ..self.settings };
        let context = DetectionContext {
            world,
            own,
            bodies,
            ignored,
            settings,
            hugs_back: true,
            is_answering: false,
            dt,
        };
        self.held.sense(&context, &mut self.events);
        events.extend(
            self.events
                .drain(..)
                .filter(|event| matches!(event, Event::GestureDetected { .. }) && self.hug.is_some()),
        );

        let others = bodies.iter().filter(|other| other.id != own.id && !ignored.contains(&other.id));
        let kept =
            self.holding.as_ref().filter(|holding| holding.1.encounter.is_some()).map(|holding| holding.0);
        let distance = |other: &&BodySnapshot| other.trunk[1].distance_squared(own.trunk[1]);
        let nearest = others
            .filter(|other| kept.is_none_or(|id| id == other.id))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.holding.take_if(|holding| nearest.is_none_or(|other| other.id != holding.0));
        if let Some(other) = nearest {
            let (_, detector) = self.holding.get_or_insert_with(|| (other.id, HugDetector::default()));
            detector.sense(
                &DetectionContext { own: other, bodies: std::slice::from_ref(own), ..context },
                &mut self.events,
            );
            self.events.clear();
        }

        let holding =
            self.holding.as_ref().filter(|holding| holding.1.partner().is_some()).map(|holding| holding.0);
        let partners = [self.held.partner(), holding];
        // Arms that are still closing keep a hug going, so that two who take turns have one hug.
        let closing =
            [self.held.closing(), self.holding.as_ref().and_then(|own| own.1.closing().and(Some(own.0)))];
        self.is_dismissed &= partners != [None; 2];
        if self.hug.is_some_and(|(partner, _)| {
            self.is_dismissed || !(partners.contains(&Some(partner)) || closing.contains(&Some(partner)))
        }) {
            self.close_events(events);
        }
        match (&mut self.hug, partners[0].or(partners[1])) {
            (Some((_, duration)), _) => *duration += dt,
            (None, Some(partner)) if !self.is_dismissed => {
                self.hug = Some((partner, 0.0));
                events.push(Event::HugStarted { partner });
            }
            _ => {}
        }
    }
}
