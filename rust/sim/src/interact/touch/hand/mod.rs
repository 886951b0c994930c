//! Takes one hand to its goal, and keeps it there through the motors.
//!
//! The arm is solved from where the chest really is. What the soft motors then leave undone is added up
//! and made good: along the surface until the palm is in its place, and into it until it presses as wanted.

mod elbow;
mod fingers;
mod greeting;

use super::motion::{HandMotion, gesture};
use super::plan::{Landing, WRAP_STEP};
use super::reach::{ReachPath, ReachRoute};
use super::{HandLimitation, TouchContext};
use crate::animation::{BodyPose, Frames};
use crate::body::BodySnapshot;
use crate::body::surface::{PosedHulls, SkinAnchor, SurfacePoint};
use crate::content::{ContactDef, Motion};
use crate::control::navigation::FloorPlan;
use crate::control::posing::{ArmSolver, PalmGoal, PlanningBody};
use crate::core::math::{Pose, Vec3, lag_step, perpendicular};
use crate::interact::eye_clearance::{FACE_TOUCH_ROOM, intrusion};
use crate::rig::FingerCurls;
use crate::{Part, PartSet, Side};

/// Where the hull stands off the skin, a palm sinks into it by this much and keeps up to this far off the skin, in metres.
const SINK: f32 = 0.003;
const MAX_CLEARANCE: f32 = 0.002;

/// Half the length of a stroke, in metres.
const STROKE: f32 = 0.038;

/// How fast errors are made good, per second, and by how much at most, in metres.
const CORRECTION_RATE: f32 = 9.0;
const MAX_CORRECTION: f32 = 0.06;

/// How fast the goal sinks under the surface for each newton that is missing, in m/s.
const PRESS_RATE: f32 = 0.006;

/// How fast an arm that presses too hard gives up effort, per second.
const RESTRAINT_RATE: f32 = 15.0;

/// What a squeeze adds: a force in newtons, and a curl of the fingers.
const SQUEEZE_FORCE: f32 = 12.0;
const SQUEEZE_CURL: f32 = 0.25;

/// A palm has landed within this many metres of the surface,
const LANDED_GAP: f32 = 0.006;
/// and this many of its goal.
const LANDED_MISS: f32 = 0.018;

/// A wrapping hand gives up these many steps round the body at most.
const WRAP_STEPS: usize = 4;

/// How hard a hand is to press, in newtons.
#[derive(Clone, Copy)]
pub(super) struct PressForce {
    /// The force that the hand aims for, before a squeeze adds to it.
    pub wanted: f32,
    /// The cap on the force, a squeeze included.
    pub max: f32,
}

/// Where the palm's goal comes from.
pub(super) enum GoalSource {
    /// Spots along a stroke, or just one.
    Track(Vec<SkinAnchor>),
    /// The zone, and spots ever farther short of it, with how far along them it has had to settle.
    Wrap(Vec<SkinAnchor>, f32),
    /// The other's hand comes to the same point.
    Meeting(PalmGoal),
    Given,
}

struct SkinDepth {
    /// In the space of the part that it lies on.
    spot: Vec3,
    depth: f32,
}

pub(super) struct ReachingHand {
    pub side: Side,
    pub def: ContactDef,
    pub source: GoalSource,
    pub goal: PalmGoal,
    pub curls: FingerCurls,
    swivel: f32,
    /// The elbow stays above this, since the forearm has met its own body there.
    least_swivel: f32,
    way: Option<ReachRoute>,
    gesture: HandMotion,
    /// Added to the goal: along the surface, and into it.
    correction: Vec3,
    press: f32,
    /// Added to the goal's normal, for a wrist that gives.
    tilt: Vec3,
    /// The newtons of effort that the arm holds back. A forearm has a shorter lever than a palm, and so presses harder.
    restraint: f32,
    clearance: f32,
    /// Added to the goal on a player's head, to keep the hand out of their near plane.
    stand_off: Vec3,
    pub greeting: greeting::Greeting,
    /// How far it was on its way in the last tick, from 0 to 1.
    progress: f32,
    skin_depth: Option<SkinDepth>,
    /// By how many metres the arm was too short in the last tick. Negative with length to spare.
    shortfall: f32,
    /// The shortfall in metres that is due to the arm's length alone.
    pub overreach: f32,
    curled: FingerCurls,
}

fn along(partner: &BodySnapshot, spots: &[SkinAnchor], index: f32) -> SurfacePoint {
    let first = (index.max(0.0) as usize).min(spots.len() - 1);
    partner
        .surface_point(&spots[first])
        .lerp(partner.surface_point(&spots[(first + 1).min(spots.len() - 1)]), index - first as f32)
}

impl ReachingHand {
    pub fn new(landing: &Landing, def: &ContactDef, partner: Option<&BodySnapshot>) -> Self {
        /// The elbow swivels inward no farther than this angle, in radians.
        const MIN_SWIVEL: f32 = -1.0;
        let source = match (landing.zone, partner) {
            (Some(zone), Some(partner)) if matches!(def.motion, Motion::Stroke | Motion::Rub) => {
                let surface = &partner.surface;
                GoalSource::Track(
                    [-1.0, -0.5, 0.0, 0.5, 1.0]
                        .map(|share| surface.spot(surface.stroked(zone.ray, share * STROKE)))
                        .into(),
                )
            }
            (Some(mut zone), Some(partner)) if zone.wraps => {
                zone.ray = partner.evened(zone.ray);
                let spots = (0..=WRAP_STEPS)
                    .map(|step| partner.surface.spot(zone.wrapped(partner, WRAP_STEP * step as f32)));
                GoalSource::Wrap(spots.collect(), 0.0)
            }
            (Some(zone), Some(partner)) => {
                GoalSource::Track(vec![partner.surface.spot(partner.evened(zone.ray))])
            }
            (Some(zone), None) => GoalSource::Track(vec![zone.spot]),
            _ if def.meets => GoalSource::Meeting(landing.goal),
            _ => GoalSource::Given,
        };
        Self {
            side: landing.side,
            def: def.clone(),
            source,
            goal: landing.goal,
            curls: [def.grip; 5],
            swivel: landing.swivel,
            least_swivel: MIN_SWIVEL,
            way: None,
            gesture: HandMotion::default(),
            correction: Vec3::ZERO,
            press: 0.0,
            tilt: Vec3::ZERO,
            restraint: 0.0,
            clearance: 0.0,
            stand_off: Vec3::ZERO,
            skin_depth: None,
            greeting: Default::default(),
            progress: 0.0,
            shortfall: 0.0,
            overreach: 0.0,
            curled: [0.0; 5],
        }
    }

    pub fn shift(&mut self, by: Pose) {
        (self.goal, self.correction) = (self.goal.moved(by), by.rotation * self.correction);
        self.tilt = by.rotation * self.tilt;
        if let GoalSource::Meeting(agreed) = &mut self.source {
            *agreed = agreed.moved(by);
        }
    }

    pub fn swivel(&self) -> f32 {
        self.swivel
    }

    /// From 0 to 1.
    pub fn squeeze(&self) -> f32 {
        self.gesture.squeeze
    }

    /// The part that the hand lies on.
    pub fn part(&self) -> Option<Part> {
        let (GoalSource::Track(spots) | GoalSource::Wrap(spots, _)) = &self.source else { return None };
        spots.first().map(|spot| spot.part)
    }

    /// Follows the goal, `held_for` seconds after the touch has landed. A `replacement` takes the place of the touch's own motion.
    pub fn aim(
        &mut self,
        context: &TouchContext,
        partner: &BodySnapshot,
        held_for: f32,
        replacement: Option<HandMotion>,
    ) {
        /// The time constants, in seconds, with which the goal follows the surface's normal and the clearance.
        const NORMAL_LAG: f32 = 0.02;
        const CLEARANCE_LAG: f32 = 0.05;
        /// A wrapping hand gives up this many steps a second for each metre that the arm is short.
        const WRAP_RATE: f32 = 130.0;
        let (dt, lift) = (context.dt, self.gesture.lift);
        self.gesture = replacement.unwrap_or_else(|| gesture(&self.def, held_for));
        let on = match &mut self.source {
            GoalSource::Track(spots) => {
                along(partner, spots, (self.gesture.travel + 1.0) * (spots.len() - 1) as f32 / 2.0)
            }
            GoalSource::Wrap(spots, steps) => {
                *steps = (*steps + self.shortfall * WRAP_RATE * dt).clamp(0.0, WRAP_STEPS as f32);
                let on = along(partner, spots, *steps);
                SurfacePoint {
                    point: on.point + perpendicular(Vec3::NEG_Y, on.normal) * STROKE * self.gesture.travel,
                    ..on
                }
            }
            GoalSource::Meeting(agreed) if partner.is_player => {
                let agreed = agreed.on;
                self.gesture.lift = lift;
                return self.greet(context, partner, agreed, held_for);
            }
            GoalSource::Meeting(_) | GoalSource::Given => return,
        };
        let normal = self.goal.on.normal.lerp(on.normal, lag_step(NORMAL_LAG, dt)).normalize_or(on.normal);
        self.clearance += ((self.depth_of_skin(partner, on.point) - SINK).clamp(0.0, MAX_CLEARANCE)
            - self.clearance)
            * lag_step(CLEARANCE_LAG, dt);
        self.goal.on = SurfacePoint {
            point: on.point + normal * self.def.gap.max(self.clearance) + self.stand_off,
            normal,
        };
    }

    /// How far the skin at `point` lies inside the partner's hulls.
    fn depth_of_skin(&mut self, partner: &BodySnapshot, point: Vec3) -> f32 {
        /// It is measured anew once the point has moved over its part by this many metres.
        const MOST_DRIFT: f32 = 0.001;
        let spot = self.part().map_or(point, |part| partner.frame(part).inverse_transform_point(point));
        self.skin_depth.take_if(|known| known.spot.distance(spot) > MOST_DRIFT);
        self.skin_depth.get_or_insert_with(|| SkinDepth { spot, depth: partner.depth(point) }).depth
    }

    /// From the palm to its goal.
    pub fn error(&self, own: &BodySnapshot) -> Vec3 {
        self.goal.on.point + self.goal.on.normal * self.gesture.lift - own.palm(self.side).point
    }

    /// The force with which the hand, or the whole arm, presses on the partner.
    fn pressing(&self, context: &TouchContext, whole_arm: bool) -> f32 {
        let (arm, on_arm) = (self.side.arm(), self.part().is_none_or(Part::is_arm));
        let counts = |part: Part, touched: Part| {
            part == arm[2] || (whole_arm && arm.contains(&part) && touched.is_arm() == on_arm)
        };
        let contacts = context.world.contacts_of(context.own.id);
        let partner = context.partner.map(|partner| partner.id);
        contacts
            .filter_map(|(part, contact)| {
                counts(part, contact.by.part_of(partner?)?).then_some(contact.normal_force)
            })
            .sum()
    }

    pub fn has_landed(&self, context: &TouchContext) -> bool {
        /// The palms of two characters have met within this many metres.
        const CHARACTER_MEETING_GAP: f32 = 0.005;
        /// The landing gap is multiplied by this for a hand that presses on a player.
        const PRESSING_SLACK: f32 = 2.0;
        /// A landed palm faces the surface with a cosine above this.
        const LANDED_ALIGNMENT: f32 = 0.96;
        let (error, normal) = (self.error(context.own), self.goal.on.normal);
        let own = context.own.palm(self.side);
        let is_met = match (&self.source, context.partner) {
            (GoalSource::Meeting(_), Some(player)) if player.is_player => {
                return self.has_met(context, player);
            }
            (GoalSource::Meeting(_), Some(partner)) => Side::BOTH.iter().any(|&side| {
                partner.palm(side).point.distance(own.point) < CHARACTER_MEETING_GAP + self.def.gap
            }),
            _ => true,
        };
        let slack = if self.pressing(context, false) > 0.0
            && context.partner.is_none_or(|partner| partner.is_player)
        {
            PRESSING_SLACK
        } else {
            1.0
        };
        is_met
            && error.dot(normal).abs() < LANDED_GAP * slack
            && error.length() < LANDED_MISS
            && own.normal.dot(normal) < -LANDED_ALIGNMENT
    }

    /// Corrects the error that the motors have left, and returns the force that the hand wants, in newtons.
    pub fn correct(&mut self, context: &TouchContext, force: PressForce, whole_arm: bool) -> f32 {
        /// A hand that is more than this many metres from its goal counts as blocked.
        const BLOCKED_ERROR: f32 = 1.5 * MAX_CORRECTION;
        /// A blocked hand's corrections decay with this time constant, in seconds.
        const BLOCKED_DECAY: f32 = 0.2;
        /// Correction pauses while a gesture lifts the hand by more than this many metres.
        const MAX_CORRECTED_LIFT: f32 = 0.005;
        /// A palm that presses within this many metres of its goal's surface is controlled by force, not by
        /// position.
        const FORCE_CONTROL_HEIGHT: f32 = 0.006;
        /// Until then the palm aims this many metres under a solid surface, so that it makes contact.
        const CONTACT_DEPTH: f32 = 0.004;
        /// The palm's slant is made good at this share of the rate, and by at most this tangent.
        const TILT_RATE_SHARE: f32 = 0.3;
        const MAX_TILT: f32 = 0.25;
        let PressForce { wanted: force, max: most } = force;
        let (error, normal, dt) = (self.error(context.own), self.goal.on.normal, context.dt);
        let (force, pressing) =
            ((force + SQUEEZE_FORCE * self.gesture.squeeze).min(most), self.pressing(context, whole_arm));
        self.restraint = (self.restraint + (pressing - most) * RESTRAINT_RATE * dt).clamp(0.0, force);
        let is_solid = self.def.gap == 0.0
            && self
                .part()
                .zip(context.partner)
                .is_some_and(|(part, partner)| partner.handles[part as usize].is_some());
        if error.length() > BLOCKED_ERROR {
            // It is held up, and pushing harder would only make it jump once it is free.
            (self.correction, self.press) = (
                self.correction * (1.0 - lag_step(BLOCKED_DECAY, dt)),
                self.press * (1.0 - lag_step(BLOCKED_DECAY, dt)),
            );
            return force - self.restraint;
        }
        let rate = if self.gesture.lift > MAX_CORRECTED_LIFT { 0.0 } else { CORRECTION_RATE * dt };
        self.correction =
            (self.correction + error * rate).reject_from_normalized(normal).clamp_length_max(MAX_CORRECTION);
        let slant = (normal + context.own.palm(self.side).normal).reject_from_normalized(normal);
        // A hand that lies on another's would chase the turn that it gives that.
        let slant =
            slant * f32::from(!self.part().is_some_and(|part| part.is_arm() && part.next().is_none()));
        self.tilt = (self.tilt + slant * rate * TILT_RATE_SHARE).clamp_length_max(MAX_TILT);
        let height = -error.dot(normal);
        self.press += match is_solid && rate > 0.0 {
            true if pressing > 0.0 && (height < FORCE_CONTROL_HEIGHT || whole_arm) => {
                (force - pressing) * PRESS_RATE * dt
            }
            true => (height + CONTACT_DEPTH) * rate,
            false => height * rate,
        };
        self.press = self.press.clamp(-MAX_CORRECTION, MAX_CORRECTION);
        force - self.restraint
    }

    /// Whether the hand is in a motion that needs a brisk arm.
    pub fn is_moving(&self) -> bool {
        !matches!(self.def.motion, Motion::Rest | Motion::Squeeze) || self.gesture.lift > 0.0
    }

    /// Poses the arm `progress` of the way to its goal. Gives its parts as they will lie there, in the world.
    pub fn apply(
        &mut self,
        context: &TouchContext,
        body: &PlanningBody,
        target: &mut BodyPose,
        progress: f32,
        log: &mut Vec<HandLimitation>,
    ) -> [Pose; 3] {
        /// An arm overreaches beyond this share of its length.
        const MAX_STRETCH: f32 = 0.96;
        /// A forearm may point out of the surface by at most this sine before the arm counts as short.
        const MAX_DIP: f32 = 0.7;
        /// Each unit of sine beyond that counts as a shortfall of this share of the arm's length.
        const SHORTFALL_PER_DIP: f32 = 0.2;
        /// A joint is reported as limiting once it is stopped by more than this many radians.
        const LIMIT_TOLERANCE: f32 = 0.01;
        self.progress = progress;
        let frames = target.frames();
        let (arm, own) = (ArmSolver::new(body, &context.own.surface, &frames, self.side), context.own);
        let to_target = arm.chest * own.frame(Part::Chest).inverse();
        let offset = self.correction + self.goal.on.normal * (self.gesture.lift - self.press);
        let normal = (self.goal.on.normal + self.tilt).normalize();
        let goal = PalmGoal { on: SurfacePoint { point: self.goal.on.point + offset, normal }, ..self.goal }
            .moved(to_target);
        let reaching = arm.shrugged(goal.on.point, 1.0);
        let landed = self.ease_elbow(context, &reaching, &goal, &frames, to_target);
        // A forearm that comes from under the surface would have to pass through the body.
        let dip = (landed.frames[1].rotation * self.side.hand().axis()).dot(goal.on.normal);
        self.overreach = (landed.stretch - MAX_STRETCH) * arm.length();
        self.shortfall = self.overreach.max((dip - MAX_DIP) * SHORTFALL_PER_DIP * arm.length());
        log.extend(
            (landed.stretch > 1.0 && progress >= 1.0)
                .then(|| HandLimitation::OutOfReach(self.side, (landed.stretch - 1.0) * arm.length())),
        );
        log.extend(
            (landed.spare < -LIMIT_TOLERANCE)
                .then_some(HandLimitation::Limit(landed.tightest, -landed.spare)),
        );

        let centre = context.partner.zip(self.part()).map(|(partner, part)| {
            to_target * (partner.frame(part) * partner.surface.hull_proxy(part).centre)
        });
        ReachPath::new(target, arm, &landed, goal.on, centre.unwrap_or(goal.on.point)).pose(
            target,
            self.way.unwrap_or_default(),
            progress,
        );
        let palm = landed.frames[2] * arm.palm;
        let lying = [0, 1, 2].map(|bone| {
            (to_target.inverse() * landed.frames[bone])
                .append_translation(self.goal.on.point - to_target.inverse() * palm)
        });
        if let Some(player) =
            context.partner.filter(|partner| partner.is_player && self.part() == Some(Part::Head))
        {
            self.stand_off_from(player.eyes, own, lying, context.dt);
        }
        self.close_fingers(context, target, lying[2], progress, log);
        lying
    }

    /// `lying` is the arm as it will be at its goal.
    fn stand_off_from(&mut self, eyes: Vec3, own: &BodySnapshot, lying: [Pose; 3], dt: f32) {
        /// The hand keeps this many metres farther off than the least that it may, and is moved by at most the second.
        const MARGIN: f32 = 0.008;
        const MAX_STAND_OFF: f32 = 0.08;
        /// In seconds: how long it takes to give way, and to come back.
        const LAG: f32 = 0.05;
        const RETURN_LAG: f32 = 2.0;
        let way_out = intrusion(&own.surface, self.side, lying, eyes, FACE_TOUCH_ROOM + MARGIN);
        self.stand_off = (self.stand_off * (1.0 - lag_step(RETURN_LAG, dt)) + way_out * lag_step(LAG, dt))
            .clamp_length_max(MAX_STAND_OFF);
    }

    /// Chooses how to get there, for a body that will have the `frames`. Gives the least time that it takes.
    pub fn find_way(
        &mut self,
        context: &TouchContext,
        body: &PlanningBody,
        target: &BodyPose,
        frames: &Frames,
        level: FloorPlan,
    ) -> f32 {
        let (partner, surface) = (context.partner.unwrap_or(context.own), &context.own.surface);
        let solid = context.partner.map_or(PartSet::default(), |_| PartSet::ALL.without(context.entered));
        let arm = ArmSolver::new(body, surface, frames, self.side);
        let landed = arm.shrugged(self.goal.on.point, 1.0).solve(&self.goal, self.def.elbow, self.swivel);
        let centre = self
            .part()
            .map_or(self.goal.on.point, |part| partner.frame(part) * partner.surface.hull_proxy(part).centre);
        let bodies = [
            (&PosedHulls::new(surface, frames), PartSet::ALL.without(PartSet::ARMS)),
            (&partner.volume(), solid),
        ];
        let eyes = context.partner.filter(|partner| partner.is_player).map(|player| player.eyes);
        let reach = ReachPath::new(target, arm, &landed, self.goal.on, centre);
        reach.time(*self.way.insert(reach.best_way(surface, bodies, eyes, level, self.way)))
    }
}
