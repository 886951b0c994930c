//! Carries a prop upright, and takes it back to where it stood.

use super::hand::ReachingHand;
use super::plan::{Aim, ContactGoal, Landing, MovementTier, Plan};
use super::request::Request;
use super::{Prop, Refusal, TouchContext};
use crate::body::BodySnapshot;
use crate::body::ragdoll::{FloorPose, RagdollView};
use crate::body::saved_state::{SavedCarry, SavedGrip};
use crate::body::surface::SurfacePoint;
use crate::content::ContactDef;
use crate::control::posing::{ArmSolver, PalmGoal, PlanningBody};
use crate::core::math::{Pose, Quat, Vec3, normalized, smoothstep};
use crate::{Part, Side};
use std::f32::consts::PI;

/// A prop in the hands.
pub(super) struct CarriedProp {
    pub prop: Prop,
    pub hands: Vec<ReachingHand>,
    /// Each palm in the prop's space.
    pub grips: Vec<PalmGoal>,
    /// The prop's pose when it is carried, in the space of the body's place and over its floor.
    carried: Pose,
    /// From 0, where it is taken or put down, to 1, carried.
    pub lifted: f32,
    pub lifted_from: Pose,
    /// Whoever else has it has yet to let go.
    pub is_new: bool,
    pub pose: Pose,
    /// Set once it has been let go of in mid-air. The hands then go back, from a `grasp` of 1 to 0.
    pub is_dropped: bool,
    pub grasp: f32,
    /// `None` unless it has picked the prop up from where that stood, since the game was loaded.
    taking: Option<Plan>,
}

impl CarriedProp {
    /// For hands that have landed on it.
    pub fn taken(
        prop: Prop,
        hands: Vec<ReachingHand>,
        context: &TouchContext,
        ragdoll: &RagdollView,
        taking: Plan,
    ) -> Self {
        let grip = |hand: &ReachingHand| {
            let frame = context.own.frame(hand.side.hand());
            let on = SurfacePoint { point: hand.goal.on.point, normal: frame.rotation * Vec3::Y };
            PalmGoal { on, fingers: Some(frame.rotation * hand.side.hand().axis()) }
                .moved(prop.pose.inverse())
        };
        let (grips, from) = (hands.iter().map(grip).collect(), prop.pose);
        // One that comes from another's hand has stood nowhere.
        let (prop, taking) = match context.partner {
            Some(_) => (prop.set_down(context, ragdoll), None),
            None => (prop, Some(taking)),
        };
        Self { lifted_from: from, pose: from, taking, ..Self::new(prop, hands, grips, context.own, ragdoll) }
    }

    /// For a prop that is put straight into the hands, wherever it is.
    pub fn placed(prop: Prop, context: &TouchContext, ragdoll: &RagdollView) -> Result<Self, Refusal> {
        /// It is taken as if from this place before the chest, in heights, and at one of this many turns.
        const PLACE: Vec3 = Vec3::new(-0.06, -0.1, 0.22);
        const TURNS: usize = 8;
        let (own, body) =
            (context.own, PlanningBody::new(&ragdoll.blueprint, ragdoll.animated, context.limits()));
        let centre = body.base[Part::Chest as usize].translation
            + ragdoll.place.rotation() * PLACE * own.surface.height;
        let attempt = |turn: usize| {
            let rotation =
                ragdoll.place.rotation() * Quat::from_rotation_y(2.0 * PI * turn as f32 / TURNS as f32);
            let trial = Prop {
                pose: Pose::from_parts(centre - rotation * prop.bounds.center(), rotation),
                ..prop.clone()
            };
            let (mut hands, mut grips, mut spare) = (Vec::<ReachingHand>::new(), Vec::new(), f32::MAX);
            for (contact_goal, curls) in
                trial.contact_goals(context.content, own, ragdoll.blueprint.total_mass)?
            {
                let side = contact_goal
                    .def
                    .hand
                    .side()
                    .or(hands.first().map(|first| first.side.other()))
                    .unwrap_or(Side::Right);
                let arm = ArmSolver::new(&body, &own.surface, &body.base, side);
                let goal = contact_goal.goal(&arm, &body.base, false).ok_or(Refusal::BadProp)?;
                let solved = arm.solve(&goal, contact_goal.def.elbow, 0.0);
                spare = spare.min(solved.spare);
                grips.push(
                    PalmGoal {
                        fingers: goal.fingers.or(Some(solved.frames[2].rotation * side.hand().axis())),
                        ..goal
                    }
                    .moved(trial.pose.inverse()),
                );
                hands.push(ReachingHand::new(
                    &Landing { contact_goal: 0, side, goal, zone: None, swivel: 0.0 },
                    &contact_goal.def,
                    None,
                ));
                hands.last_mut().into_iter().for_each(|hand| hand.curls = curls);
            }
            Ok((spare, Self::new(trial, hands, grips, own, ragdoll)))
        };
        let easier =
            |best: Result<(f32, Self), Refusal>, next: Result<(f32, Self), Refusal>| match (&best, &next) {
                (Ok(best), Ok(other)) if other.0 > best.0 => next,
                (Err(_), Ok(_)) => next,
                _ => best,
            };
        let (_, carry) = (1..TURNS).map(attempt).fold(attempt(0), easier)?;
        Ok(Self { prop: carry.prop.clone().set_down(context, ragdoll), lifted: 1.0, grasp: 0.0, ..carry })
    }

    fn new(
        prop: Prop,
        hands: Vec<ReachingHand>,
        grips: Vec<PalmGoal>,
        own: &BodySnapshot,
        ragdoll: &RagdollView,
    ) -> Self {
        /// A carrying elbow lies outward, down and forward of the shoulder by these shares of the upper arm's
        /// length.
        const ELBOW_OUT: f32 = 0.15;
        const ELBOW_DOWN: f32 = 0.95;
        const ELBOW_FORWARD: f32 = 0.25;
        /// The forearm points along the fingers, with the forward direction added at this weight.
        const FORWARD_WEIGHT: f32 = 0.6;
        /// A prop's near side stays this share of the body's height ahead of the body's centre.
        const BODY_CLEARANCE: f32 = 0.085;
        let (upright, place) = (ragdoll.animated, ragdoll.place);
        let floor = ragdoll.blueprint.lowest(&upright);
        // Each forearm continues its fingers, from an elbow that hangs by the side.
        let shift = |(hand, grip): (&ReachingHand, &PalmGoal)| {
            let ([shoulder, elbow, wrist], goal) =
                (hand.side.arm().map(|part| upright[part as usize].translation), grip.moved(prop.pose));
            let (forward, fingers) = (place.rotation() * Vec3::Z, goal.fingers.unwrap_or_default());
            let elbow_at = shoulder
                + place.rotation()
                    * Vec3::new(ELBOW_OUT * hand.side.sign(), -ELBOW_DOWN, ELBOW_FORWARD)
                    * shoulder.distance(elbow);
            elbow_at
                + (fingers + forward * FORWARD_WEIGHT).normalize_or(forward)
                    * (elbow.distance(wrist) + own.surface.hands[0].palm.length())
                - goal.on.point
        };
        let mut shift = hands.iter().zip(&grips).map(shift).sum::<Vec3>() / hands.len().max(1) as f32;
        if hands.len() == 2 {
            let (forward, half) = (place.rotation() * Vec3::Z, prop.bounds.half_extents());
            let ahead = (prop.pose * prop.bounds.center() + shift - place.centre).dot(forward);
            let depth = (prop.pose.rotation.inverse() * forward).abs().dot(half);
            shift += forward * (BODY_CLEARANCE * own.surface.height + depth - ahead).max(0.0);
        }
        let carried =
            place.move_to(FloorPose::default()) * prop.pose.append_translation(shift - Vec3::Y * floor);
        Self {
            pose: prop.pose,
            lifted_from: prop.pose,
            is_new: true,
            prop,
            hands,
            grips,
            carried,
            lifted: 0.0,
            is_dropped: false,
            grasp: 1.0,
            taking: None,
        }
    }

    /// In the space of `root`.
    pub fn save(&self, root: Pose) -> SavedCarry {
        let grip = |(hand, grip): (&ReachingHand, &PalmGoal)| SavedGrip {
            is_left: hand.side == Side::Left,
            point: grip.on.point.into(),
            normal: grip.on.normal.into(),
            fingers: grip.fingers.unwrap_or_default().into(),
            curls: hand.curls,
            swivel: hand.swivel(),
        };
        let [home, pose] = [self.prop.pose, self.pose].map(|pose| (root.inverse() * pose).into());
        SavedCarry {
            home,
            pose,
            carried: self.carried.into(),
            grips: self.hands.iter().zip(&self.grips).map(grip).collect(),
        }
    }

    pub fn restore(saved: &SavedCarry, prop: Prop, root: Pose) -> Self {
        let [home, pose] = [saved.home, saved.pose].map(|pose| root * Pose::from(pose));
        let restore = |saved: &SavedGrip| {
            let on = SurfacePoint {
                point: saved.point.into(),
                normal: Vec3::from(saved.normal).normalize_or(Vec3::Y),
            };
            let (grip, side) = (
                PalmGoal { on, fingers: Vec3::from(saved.fingers).try_normalize() },
                if saved.is_left { Side::Left } else { Side::Right },
            );
            let landing = Landing {
                contact_goal: 0,
                side,
                goal: grip.moved(pose),
                zone: None,
                swivel: saved.swivel.clamp(-PI, PI),
            };
            let mut hand = ReachingHand::new(
                &landing,
                &ContactDef { zone: "prop".into(), ..ContactDef::default() },
                None,
            );
            hand.curls = saved.curls.map(|curl| curl.clamp(0.0, 1.0));
            (hand, grip)
        };
        let (hands, grips) = saved.grips.iter().map(restore).unzip();
        Self {
            prop: Prop { pose: home, ..prop },
            hands,
            grips,
            carried: saved.carried.into(),
            lifted: 1.0,
            lifted_from: home,
            is_new: true,
            pose,
            is_dropped: false,
            grasp: 1.0,
            taking: None,
        }
    }

    pub fn shift(&mut self, by: Pose) {
        (self.prop.pose, self.pose) = (normalized(by * self.prop.pose), by * self.pose);
        self.lifted_from = normalized(by * self.lifted_from);
        self.hands.iter_mut().for_each(|hand| hand.shift(by));
        self.taking.iter_mut().for_each(|plan| plan.shift(by));
    }

    /// Sets the hands' goals, for a body at `place` on a floor at that height. `offer` is to whom it holds the prop out, and how far.
    pub fn aim(
        &mut self,
        own: &BodySnapshot,
        place: FloorPose,
        floor: f32,
        offer: Option<(Option<&BodySnapshot>, f32)>,
    ) {
        /// The lift arcs upward by a quarter of this many metres at its middle.
        const LIFT_ARC: f32 = 0.3;
        let carried =
            (FloorPose::default().move_to(place) * self.carried).append_translation(Vec3::Y * floor);
        let held_out = offer.map_or(Vec3::ZERO, |(partner, progress)| {
            self.holding_out(own, partner, carried) * smoothstep(0.0, 1.0, progress)
        });
        let carried = carried.append_translation(held_out);
        // It goes up before it comes in, so that it clears what it stood on.
        let (home, weight) = (self.lifted_from, smoothstep(0.0, 1.0, self.lifted));
        let wanted =
            home.lerp(&carried, weight).append_translation(Vec3::Y * LIFT_ARC * weight * (1.0 - weight));
        self.hands.iter_mut().zip(&self.grips).for_each(|(hand, grip)| hand.goal = grip.moved(wanted));
        let held = |(hand, grip): (&ReachingHand, &PalmGoal)| {
            own.palm(hand.side).point - wanted.rotation * grip.on.point
        };
        self.pose = Pose::from_parts(
            self.hands.iter().zip(&self.grips).map(held).sum::<Vec3>() / self.hands.len().max(1) as f32,
            wanted.rotation,
        );
    }

    /// The move from where the prop is `carried` to where the partner can take it.
    fn holding_out(&self, own: &BodySnapshot, partner: Option<&BodySnapshot>, carried: Pose) -> Vec3 {
        /// In metres at the partner's size: it comes to this far before and below their eyes.
        const AHEAD: f32 = 0.36;
        const BELOW: f32 = 0.42;
        /// The palm goes at most this many arm lengths from the shoulder.
        const MAX_REACH: f32 = 1.0;
        let Some((partner, (hand, grip))) = partner.zip(self.hands.first().zip(self.grips.first())) else {
            return Vec3::ZERO;
        };
        let ahead = (AHEAD * partner.size)
            .max(partner.personal_space() + self.prop.bounds.half_extents().max_element());
        let wanted = partner.eyes + partner.toward(own) * ahead - Vec3::Y * BELOW * partner.size;
        let [shoulder, elbow, wrist] = hand.side.arm().map(|part| own.frame(part).translation);
        let palm = carried * grip.on.point;
        let reach = palm + wanted - carried * self.prop.bounds.center() - shoulder;
        shoulder + reach.clamp_length_max(MAX_REACH * (shoulder.distance(elbow) + elbow.distance(wrist)))
            - palm
    }

    /// The plan by which it took the prop, with a way to its place.
    pub fn way_back(&self, request: &Request, context: &TouchContext, ragdoll: &RagdollView) -> Option<Plan> {
        let taking = self.taking.as_ref()?;
        let route =
            request.floor_plan(context, ragdoll).route(ragdoll.place.centre, taking.place.centre, None)?;
        ragdoll.is_on_its_feet.then(|| Plan {
            route: Some(route),
            movement: MovementTier::Walk,
            ..taking.clone()
        })
    }

    /// Where each hand has to go to put it down at `pose`.
    pub fn contact_goals(&self, pose: Pose) -> Vec<ContactGoal> {
        let contact_goal = |(hand, grip): (&ReachingHand, &PalmGoal)| ContactGoal {
            def: ContactDef { hand: hand.side.into(), gap: 0.0, ..hand.def.clone() },
            aim: Aim::Fixed([Some(grip.moved(pose)); 2]),
        };
        self.hands.iter().zip(&self.grips).map(contact_goal).collect()
    }
}
