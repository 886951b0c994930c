//! Goes through the options from the cheapest up, within a budget that bounds the time that planning takes.

use super::super::Obstacle;
use super::miss::{Cause, Miss, NEAR_MISS, OBSTRUCTED_MISS};
use super::{AllowedMovement, Candidate, Landing, MovementTier, PlanSearch, PosedPosture};
use crate::Part;
use crate::animation::Frames;
use crate::body::ragdoll::FloorPose;
use crate::body::surface::PosedHulls;
use crate::core::math::Vec3;

/// How many options have their hands tried, for each kind of move and at one place, how many are fitted in beside the other
/// body, and how many have their routes sought.
const TRIALS: [usize; 4] = [6, 6, 16, 42];
const TRIALS_A_PLACE: usize = 3;
const FITTINGS: [usize; 4] = [30, 30, 90, 260];
const ROUTES: usize = 3;

/// If none is comfortable, this many of the near misses are tried again.
const NEAR_MISSES: usize = 12;

/// The character keeps these many metres clear of the other: as it walks up, as the other bows, as it
/// kneels, and in a posture alone.
const ARRIVAL_ROOM: f32 = 0.06;
const BOWING_ROOM: f32 = 0.04;
const KNEELING_ROOM: f32 = 0.1;
const POSTURE_ROOM: f32 = 0.15;

/// A walk of this many radians round the other ends less exactly, and with a turn, so it keeps this many metres clear where it can.
const ROUND: f32 = 1.2;
const PASSING_ROOM: f32 = 0.1;

/// An option, where its hands land, and the corners of its route if it has one.
type Found = (Candidate, Vec<Landing>, Option<Vec<Vec3>>);

pub(super) struct CandidateSearch<'a> {
    poses: &'a [PosedPosture],
    /// The body as it walks up, and the other until then.
    upright: Frames,
    unbowed: Frames,
    bows: bool,
    trials: [usize; 4],
    fittings: [usize; 4],
    routes: usize,
    /// The places that it cannot walk up to.
    crowded: Vec<FloorPose>,
    tried: Vec<FloorPose>,
    near_misses: Vec<(f32, Candidate)>,
}

impl<'a> CandidateSearch<'a> {
    pub fn new(
        poses: &'a [PosedPosture],
        upright: Frames,
        bows: bool,
        unbowed: Frames,
        search: &PlanSearch,
    ) -> Self {
        let (trials, fittings) =
            if search.allowed_movement == AllowedMovement::Walks && search.def.close.is_none() {
                (TRIALS, FITTINGS)
            } else {
                ([TRIALS[3] / 3; 4], [FITTINGS[3]; 4])
            };
        let (crowded, tried, near_misses) = Default::default();
        Self { poses, upright, unbowed, bows, trials, fittings, routes: ROUTES, crowded, tried, near_misses }
    }

    /// The nearest first, with a budget for them.
    pub fn take_near_misses(&mut self) -> Vec<Candidate> {
        (self.trials, self.fittings, self.routes) = ([NEAR_MISSES; 4], [NEAR_MISSES; 4], self.routes.min(1));
        self.near_misses.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.near_misses.truncate(NEAR_MISSES);
        self.near_misses.drain(..).map(|miss| miss.1).collect()
    }

    pub fn first_that_lands(
        &mut self,
        search: &PlanSearch,
        candidates: &[Candidate],
        note: &mut impl FnMut(Miss),
    ) -> Option<Found> {
        let (unbowed, walks) =
            (self.unbowed, search.allowed_movement == AllowedMovement::Walks && search.needs_comfort);
        let [other_hulls, unbowed_hulls] = [&search.others, &unbowed]
            .map(|frames| search.partner.map(|partner| PosedHulls::new(&partner.surface, frames)));
        for &candidate in candidates {
            if self.routes == 0 {
                break;
            }
            let movement = MovementTier::between(search.body.place, candidate.place) as usize;
            if self.trials[movement].min(self.fittings[movement]) == 0
                || self.crowded.contains(&candidate.place)
            {
                continue;
            }
            if walks && self.tried.iter().filter(|place| **place == candidate.place).count() >= TRIALS_A_PLACE
            {
                continue;
            }
            match self.try_one(search, candidate, other_hulls.as_ref(), unbowed_hulls.as_ref()) {
                Ok(found) => return Some(found),
                Err(miss) => {
                    self.near_misses.extend((miss.0 < NEAR_MISS).then_some((miss.0, candidate)));
                    note(miss.at(candidate.place));
                }
            }
        }
        None
    }

    fn try_one(
        &mut self,
        search: &PlanSearch,
        candidate: Candidate,
        other: Option<&PosedHulls>,
        unbowed: Option<&PosedHulls>,
    ) -> Result<Found, Miss> {
        let (from, place, PosedPosture { trunk, frames, .. }) =
            (search.body.place, candidate.place, &self.poses[candidate.pose]);
        let (movement, shift, walks) = (
            MovementTier::between(from, place),
            from.move_to(place),
            search.allowed_movement == AllowedMovement::Walks,
        );
        let steps = walks
            && (movement != MovementTier::Stay || (search.needs_square(trunk) && !search.body.is_square()));
        let room = if search.contact_goals.is_empty() && walks {
            Some(POSTURE_ROOM)
        } else {
            (trunk.kneel > 0.0).then_some(KNEELING_ROOM)
        };
        self.fittings[movement as usize] -= 1;
        search.fits(
            frames,
            shift,
            other,
            room.map(|room| if search.needs_comfort { room } else { room / 2.0 }),
        )?;
        let goes_round = search.partner.is_some_and(|partner| {
            (from.centre - partner.place.centre).angle_between(place.centre - partner.place.centre) > ROUND
        });
        let is_passing = goes_round
            && movement == MovementTier::Walk
            && search.needs_comfort
            && search.def.close.is_none();
        let room = if is_passing { PASSING_ROOM } else { ARRIVAL_ROOM };
        let arrives = search.fits(&self.upright, shift, unbowed.filter(|_| steps), Some(room));
        let waits = || search.fits(&self.upright, shift, other.filter(|_| self.bows), Some(BOWING_ROOM));
        arrives.and_then(|()| waits()).inspect_err(|_| self.crowded.push(place))?;

        let frames = frames.map(|frame| shift * frame);
        search.can_be_met(&frames)?;
        self.trials[movement as usize] -= 1;
        self.tried.push(place);
        let hands = search.land_hands(&frames, steps && search.needs_comfort)?;
        search.has_room(&frames)?;
        if !steps {
            return Ok((candidate, hands, None));
        }
        let blocked = || {
            let obstacle = Obstacle::Level(search.floor_plan.obstacle_on_the_way(from.centre, place.centre));
            Miss(OBSTRUCTED_MISS, Cause::obstructed(Part::Hips, frames[Part::Hips as usize], obstacle))
        };
        if !search.floor_plan.can_stand(place.centre) {
            return Err(blocked());
        }
        self.routes -= 1;
        let route = search.floor_plan.route(
            from.centre,
            place.centre,
            search.partner.map(|partner| (partner, &self.unbowed)),
        );
        Ok((candidate, hands, Some(route.ok_or_else(blocked)?)))
    }
}
