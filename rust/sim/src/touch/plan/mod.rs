//! Tries a whole touch before anything moves, and takes the cheapest place and posture from which it lands.

mod aim;
mod lips;
mod options;
mod trial;

pub(super) use aim::{Aim, WRAP_STEP, Wish, ZoneAim};
pub(super) use lips::MAX_SWAY;
pub use options::Move;
pub(super) use trial::Landing;

use super::Refusal;
use super::arm::Arm;
use super::body::{Body, Trunk};
use super::reaction::bowed;
use super::route::FloorPlan;
use crate::anatomy::{Facet, Frames, Subject, Volume};
use crate::content::{Content, Pick, PostureKind, TouchDef};
use crate::math::{Quat, Vec3, flat, wrap_angle, yaw_of};
use crate::ragdoll::Place;
use crate::{Part, PartSet, Side};
use options::{cost_of_move, cost_of_trunk};
use std::f32::consts::PI;
use trial::{Cause, Miss, within};

/// How many options in which the body fits have their hands tried, for each kind of move, and how many their routes.
/// This bounds the time that planning takes.
const TRIALS: [usize; 4] = [14, 14, 30, 90];
const MOST_FITTINGS: usize = 500;
const ROUTES: usize = 4;

/// How clear of the other it stands when it has walked up, and when it only takes a posture, in metres.
const ARRIVAL_ROOM: f32 = 0.06;
const POSTURE_ROOM: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Freedom {
    Walks,
    /// Its feet stay, and its posture may change.
    Planted,
    /// Only the arms and the head leave the clip.
    InPlace,
    /// Likewise, and it reaches as far as it can even if that is not far enough.
    Unchecked,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub place: Place,
    pub movement: Move,
    /// The corners of the way there. `None` if no foot moves.
    pub route: Option<Vec<Vec3>>,
    pub trunk: Trunk,
    /// The head's rotation in the place's space, and the lips' zone, for a mouth's contact.
    pub mouth: Option<(Quat, ZoneAim, ZoneAim)>,
    pub hands: Vec<Landing>,
    /// How the other has to stoop.
    pub bow: Trunk,
    /// It has to wait for arms to come down, its own or the other's.
    pub relaxes: bool,
}

struct Candidate {
    place: Place,
    /// Which of the poses it has there.
    pose: usize,
    cost: f32,
}

/// A posture, as it would be where the body stands now.
struct Posed {
    trunk: Trunk,
    frames: Frames,
    head: Option<Quat>,
}

pub(super) struct Search<'a> {
    pub def: &'a TouchDef,
    pub wishes: &'a [Wish],
    pub freedom: Freedom,
    pub content: &'a Content,
    pub own: &'a Subject,
    pub body: Body<'a>,
    pub partner: Option<&'a Subject>,
    /// The partner's parts as they will be.
    pub others: Frames,
    pub floor_plan: FloorPlan<'a>,
    /// Why a hand is not free.
    pub busy: [Option<Refusal>; 2],
    pub entered: PartSet,
    pub ignores_hull: bool,
    /// It only takes a pose that is comfortable, and not just possible.
    pub is_choosy: bool,
}

impl Search<'_> {
    pub fn run(mut self) -> Result<Plan, Refusal> {
        self.check_hands()?;
        let mouth = self.wishes.iter().find(|wish| wish.def.is_mouth);
        let lips =
            mouth.map(|_| ZoneAim::find("lips", Side::Left, false, self.content, self.own)).transpose()?;
        let other =
            self.partner.and_then(|partner| Some(Body::new(partner.blueprint.as_ref()?, self.others, None)));
        let holds_out = |body: &Body| Side::BOTH.into_iter().any(|side| body.lowering(side) != Vec3::ZERO);
        let relaxes = self.freedom == Freedom::Walks && other.iter().chain([&self.body]).any(holds_out);
        self.others = other.filter(|_| relaxes).map_or(self.others, |other| other.relaxed().base);
        let (bow, unbowed) = if self.freedom == Freedom::Walks {
            self.prepare_partner(lips.as_ref())
        } else {
            (Trunk::default(), self.others)
        };
        let (from, chest) = (self.body.place, self.body.base[Part::Chest as usize].translation);
        let zone = mouth.and_then(|wish| wish.zone(chest, &self.others)).copied();

        let mut nearest = Miss(f32::MAX, Cause::Reach);
        let mut note = |miss: Miss| {
            // That the level is in the way says more than that some other place is a little too far.
            let rank = |miss: &Miss| if matches!(miss.1, Cause::Level) { 0.004 } else { miss.0 };
            if rank(&miss) < rank(&nearest) {
                nearest = miss;
            }
        };
        let squared = if self.freedom == Freedom::Walks { self.body.squared() } else { self.body.clone() };
        let (poses, mut candidates) = match (lips, zone) {
            (Some(lips), Some(zone)) => {
                let at = self.own.frame(Part::Head).inverse() * lips.facet(&self.own.frames, false).point;
                self.lip_candidates(&squared, at, zone.facet(&self.others, false), &mut note)
            }
            _ => self.candidates(&squared, &mut note),
        };
        candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let (mut routes, mut fittings, mut crowded) = (0, 0, Vec::new());
        let mut trials =
            if self.freedom == Freedom::Walks && self.def.close.is_none() { TRIALS } else { [TRIALS[3]; 4] };
        let others = self.partner.map(|partner| Volume::new(&partner.anatomy, &self.others));
        let on_arrival = self.partner.map(|partner| Volume::new(&partner.anatomy, &unbowed));
        for Candidate { place, pose, .. } in candidates {
            let (movement, Posed { trunk, frames, head }) = (Move::between(from, place), &poses[pose]);
            let (trunk, shift, left) = (*trunk, from.move_to(place), &mut trials[movement as usize]);
            if *left == 0 || crowded.contains(&place) {
                continue;
            }
            let steps = self.freedom == Freedom::Walks
                && (movement != Move::Stay || (self.needs_square(&trunk) && !self.body.is_square()));
            fittings += 1;
            let room = self
                .wishes
                .is_empty()
                .then_some(POSTURE_ROOM)
                .or((trunk.kneel > 0.0).then_some(0.04))
                .filter(|_| self.freedom == Freedom::Walks);
            let arrives = || {
                // It stands upright while it walks up, and while the other bows.
                let upright = |other: &Option<Volume>, room: f32| {
                    self.fits(&squared.base, shift, other.as_ref(), Some(room))
                };
                (if steps { upright(&on_arrival, ARRIVAL_ROOM) } else { Ok(()) })
                    .and(if bow == Trunk::default() { Ok(()) } else { upright(&others, 0.04) })
            };
            let tried = self
                .fits(frames, shift, others.as_ref(), room)
                .and_then(|()| arrives().inspect_err(|_| crowded.push(place)))
                .and_then(|()| {
                    *left -= 1;
                    let frames = frames.map(|frame| shift * frame);
                    let hands = self.land_hands(&frames, steps)?;
                    self.has_room(&frames)?;
                    within(
                        if steps && !self.floor_plan.can_stand(place.centre) { 0.1 } else { 0.0 },
                        Cause::Level,
                    )?;
                    routes += usize::from(steps);
                    let route = steps.then(|| {
                        self.floor_plan.route(
                            from.centre,
                            place.centre,
                            self.partner.map(|partner| (partner, &unbowed)),
                        )
                    });
                    Ok((hands, route.map(|route| route.ok_or(Miss(0.1, Cause::Level))).transpose()?))
                });
            match tried {
                Ok((hands, route)) => {
                    let mouth = head.zip(lips).zip(zone).map(|((head, lips), zone)| (head, lips, zone));
                    return Ok(Plan { place, movement, route, trunk, mouth, hands, bow, relaxes });
                }
                Err(miss) => note(miss),
            }
            if routes >= ROUTES || fittings >= MOST_FITTINGS {
                break;
            }
        }
        let what =
            self.wishes.first().map(|wish| wish.def.zone.replace('_', " ")).filter(|name| !name.is_empty());
        Err(Miss(nearest.0.min(9.0), nearest.1).refusal(what.as_deref().unwrap_or("meeting point")))
    }

    fn check_hands(&self) -> Result<(), Refusal> {
        let hands: Vec<Pick> =
            self.wishes.iter().filter(|wish| !wish.def.is_mouth).map(|wish| wish.def.hand).collect();
        let needs = |side: Side| {
            hands.len() == 2
                || hands.iter().any(|hand| {
                    hand.side().map_or(self.busy[side.other() as usize].is_some(), |named| named == side)
                })
        };
        let lacks = [Part::LeftLowerArm, Part::RightLowerArm]
            .into_iter()
            .find(|&part| !self.own.anatomy.humanoid.is_real(part));
        let lacks = lacks
            .filter(|_| !hands.is_empty() && self.freedom != Freedom::Unchecked)
            .map(Refusal::MissingPart);
        lacks
            .or(Side::BOTH
                .into_iter()
                .filter(|&side| needs(side))
                .find_map(|side| self.busy[side as usize].clone()))
            .map_or(Ok(()), Err)
    }

    fn needs_square(&self, trunk: &Trunk) -> bool {
        trunk.kneel > 0.0
            || trunk.drop > 0.0
            || trunk.hinges
            || self.def.close.is_some()
            || self.wishes.iter().any(|wish| wish.def.is_mouth)
    }

    /// Has the other square up for an embrace, and stoop until its zones are low enough. Gives the bow, and the pose before it.
    fn prepare_partner(&mut self, lips: Option<&ZoneAim>) -> (Trunk, Frames) {
        let Some(blueprint) = self.partner.and_then(|partner| partner.blueprint.as_ref()) else {
            return (Trunk::default(), self.others);
        };
        let (arm, chest) = (
            Arm::new(&self.body, &self.own.anatomy, &self.body.base, Side::Left),
            self.body.base[Part::Chest as usize],
        );
        let excess = |frames: &Frames| {
            let over = |wish: &Wish| {
                let facet = wish.about(chest.translation, frames);
                facet.point.y
                    - match lips {
                        Some(lips) if wish.def.is_mouth => {
                            lips.facet(&self.own.frames, false).point.y - 0.022 * self.own.anatomy.height
                        }
                        _ => arm.shoulder.y + arm.length() * (0.68 - 0.45 * facet.normal.y.max(0.0)),
                    }
            };
            self.wishes.iter().map(over).fold(0.0, f32::max)
        };
        let mut other = Body::new(blueprint, self.others, Some(self.content));
        if self.def.close.is_some() || lips.is_some() || excess(&self.others) > 0.0 {
            other = other.squared();
            self.others = other.base;
        }
        let bow = |depth: f32| Trunk {
            bend: 0.8 * depth.sqrt(),
            drop: 0.42 * depth * depth * blueprint.leg_length(),
            ..Trunk::default()
        };
        // Lips meet halfway.
        let least =
            if self.wishes.iter().any(|wish| wish.def.is_mouth && wish.def.meets) { 0.03 } else { 0.0 };
        let mut depths: [f32; 2] = [least, if excess(&self.others) > 0.0 { 1.0 } else { least }];
        while depths[1] - depths[0] > 0.02 {
            let middle = depths[0].midpoint(depths[1]);
            depths[usize::from(excess(&bowed(&other, &bow(middle), self.def)) <= 0.0)] = middle;
        }
        self.others = bowed(&other, &bow(depths[1]), self.def);
        (bow(depths[1]), other.base)
    }

    /// The options for hands, or for a posture alone, less those that are plainly out of reach.
    fn candidates(&self, squared: &Body, note: &mut impl FnMut(Miss)) -> (Vec<Posed>, Vec<Candidate>) {
        let (from, leg) = (self.body.place, self.body.blueprint.leg_length());
        let (places, trunks) = self.options();
        let span = Arm::new(&self.body, &self.own.anatomy, &self.body.base, Side::Left).span();
        let walks = self.freedom == Freedom::Walks;
        // Each trunk on the feet as they stand, and then each on squared feet.
        let bodies = [&self.body].into_iter().chain(walks.then_some(squared));
        let poses: Vec<Posed> = bodies
            .flat_map(|body| {
                trunks.iter().map(move |&trunk| Posed { trunk, frames: self.pose(body, &trunk), head: None })
            })
            .collect();
        let topples = |Posed { trunk, frames, .. }: &Posed| {
            let knees = frames[Part::LeftLowerLeg as usize]
                .translation
                .midpoint(frames[Part::RightLowerLeg as usize].translation);
            trunk.kneel > 0.0
                && (self.body.blueprint.centre_of_mass(frames) - knees).dot(from.rotation() * Vec3::Z) > 0.0
                && self.def.posture.is_none()
        };
        let topples: Vec<bool> = poses.iter().map(topples).collect();
        let (mut options, is_square) = (Vec::new(), self.body.is_square());
        for (place, extra) in places {
            let (shift, movement, cost) =
                (from.move_to(place), Move::between(from, place), cost_of_move(from, place) + extra);
            let targets: Vec<Facet> = self
                .wishes
                .iter()
                .map(|wish| wish.about(place.centre, &self.others).moved(shift.inverse()))
                .collect();
            for (index, trunk) in trunks.iter().enumerate() {
                let stays = !walks || (movement == Move::Stay && (is_square || !self.needs_square(trunk)));
                let pose = if stays { index } else { index + trunks.len() };
                let frames = &poses[pose].frames;
                if topples[pose] {
                    continue;
                }
                let shoulders = Side::BOTH.map(|side| frames[side.arm()[0] as usize].translation);
                let distance = |target: &Facet| {
                    shoulders[0].distance(target.point).min(shoulders[1].distance(target.point))
                };
                let (farthest, mut cost) =
                    (targets.iter().map(distance).fold(0.0, f32::max), cost + cost_of_trunk(trunk, leg));
                if let Some(close) = self.def.close {
                    let apart = flat(
                        shift * frames[Part::Chest as usize].translation
                            - self.others[Part::Chest as usize].translation,
                    );
                    cost = 0.3 * cost + 25.0 * (apart.length() - close).abs();
                } else if farthest > (if walks && !stays { 0.9 } else { 0.94 }) * span
                    && self.freedom != Freedom::Unchecked
                {
                    note(Miss(farthest - 0.88 * span, Cause::Reach));
                    continue;
                } else if self.freedom == Freedom::Walks
                    && targets.iter().any(|target| {
                        target.normal.dot(shoulders[0].midpoint(shoulders[1]) - target.point)
                            < -0.45 * distance(target)
                    })
                {
                    continue;
                }
                options.push(Candidate { place, pose, cost });
            }
        }
        (poses, options)
    }

    fn pose(&self, body: &Body, trunk: &Trunk) -> Frames {
        let mut frames = body.pose(trunk);
        super::gaze::tilt_head(body, &mut frames, self.def.tilt, self.def.close.is_some());
        frames
    }

    fn options(&self) -> (Vec<(Place, f32)>, Vec<Trunk>) {
        let (from, base, may_step) = (self.body.place, &self.body.base, self.freedom == Freedom::Walks);
        if self.freedom >= Freedom::InPlace {
            return (vec![(from, 0.0)], vec![Trunk::default()]);
        }
        let given = self
            .def
            .posture
            .map(|(kind, depth)| options::posture(kind, depth, self.body.blueprint.leg_length()));
        let (chest, other) =
            (base[Part::Chest as usize].translation, self.partner.map_or(from, |partner| partner.place));
        let Some(wish) = self.wishes.first() else {
            return (self.places_for_posture(other), vec![given.unwrap_or_default()]);
        };
        let (target, arm) =
            (wish.about(chest, &self.others), Arm::new(&self.body, &self.own.anatomy, base, Side::Left));
        let Some(close) = self.def.close else {
            let trunks = options::trunks(&self.body, target.point.y - arm.shoulder.y, arm.length(), given);
            return (options::places(from, target, self.own.anatomy.height / 1.8, may_step), trunks);
        };
        let zone = wish.zone(chest, &self.others);
        let beside = zone
            .filter(|_| self.wishes.len() == 1 && wish.def.side == Pick::Far)
            .map(|zone| -zone.side.sign());
        let wraps = zone.zip(self.partner).is_some_and(|(zone, partner)| zone.is_behind(partner));
        let bearing = if wraps { other.yaw } else { yaw_of(from.centre - other.centre) };
        let mut places = options::close_places(from, (other, &self.others), close, bearing, beside);
        let is_placed = wrap_angle(places[1].0.yaw - from.yaw).abs() < 0.4;
        places.retain(|(place, _)| if *place == from { is_placed || !may_step } else { may_step });
        let rise = self.others[Part::LeftUpperArm as usize].translation.y - arm.shoulder.y;
        let aside = if beside.is_some() { -beside.unwrap_or(0.0) * 0.08 } else { 0.7 * self.def.tilt };
        let trunks = given.map_or_else(|| options::close_trunks(&self.body, rise), |given| vec![given]);
        (places, trunks.into_iter().map(|trunk| Trunk { sway: aside, ..trunk }).collect())
    }

    /// It faces the other, or for a bend faces away, and backs off if it would touch.
    fn places_for_posture(&self, other: Place) -> Vec<(Place, f32)> {
        let (from, is_bend) = (self.body.place, matches!(self.def.posture, Some((PostureKind::Bend, _))));
        let Some(toward) =
            (other.centre - from.centre).try_normalize().filter(|_| self.freedom == Freedom::Walks)
        else {
            return vec![(from, 0.0)];
        };
        let yaw = yaw_of(toward) + if is_bend { PI } else { 0.0 };
        [0.0, 0.15, 0.3, 0.5, 0.7]
            .map(|back| (Place { centre: from.centre - toward * back, yaw }, 0.0))
            .into()
    }
}
