//! Carries a prop upright, and takes it back to where it stood.

use super::hand::ReachingHand;
use super::plan::{Aim, ContactGoal, Landing, MovementTier, Plan};
use super::request::Request;
use super::{Prop, TouchContext};
use crate::Side;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{FloorPose, RagdollView};
use crate::body::saved_state::{SavedCarry, SavedGrip};
use crate::body::surface::SurfacePoint;
use crate::content::ContactDef;
use crate::control::posing::PalmGoal;
use crate::core::math::{Pose, Vec3, normalized, smoothstep};
use std::f32::consts::PI;

/// A prop in the hands.
pub(super) struct CarriedProp {
    pub prop: Prop,
    pub hands: Vec<ReachingHand>,
    /// Each palm in the prop's space.
    pub grips: Vec<PalmGoal>,
    /// The prop's pose when it is carried, in the space of the body's place and over its floor.
    carried: Pose,
    /// From 0, where the prop stood, to 1, carried.
    pub lifted: f32,
    pub pose: Pose,
    /// Set once it has been let go of in mid-air. The hands then go back, from a `grasp` of 1 to 0.
    pub is_dropped: bool,
    pub grasp: f32,
    /// `None` for a prop that it had when the game was loaded.
    taking: Option<Plan>,
}

impl CarriedProp {
    pub fn new(
        prop: Prop,
        hands: Vec<ReachingHand>,
        own: &BodySnapshot,
        ragdoll: &RagdollView,
        taking: Plan,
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
        let grips: Vec<PalmGoal> = hands
            .iter()
            .map(|hand| {
                let (palm, fingers) =
                    (own.palm(hand.side), own.frame(hand.side.hand()).rotation * hand.side.hand().axis());
                PalmGoal { on: SurfacePoint { normal: -palm.normal, ..palm }, fingers: Some(fingers) }
                    .moved(prop.pose.inverse())
            })
            .collect();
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
            prop,
            hands,
            grips,
            carried,
            lifted: 0.0,
            is_dropped: false,
            grasp: 1.0,
            taking: Some(taking),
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
            pose,
            is_dropped: false,
            grasp: 1.0,
            taking: None,
        }
    }

    pub fn shift(&mut self, by: Pose) {
        (self.prop.pose, self.pose) = (normalized(by * self.prop.pose), by * self.pose);
        self.hands.iter_mut().for_each(|hand| hand.shift(by));
        self.taking.iter_mut().for_each(|plan| plan.shift(by));
    }

    /// Sets the hands' goals, for a body at `place` on a floor at that height.
    pub fn aim(&mut self, own: &BodySnapshot, place: FloorPose, floor: f32) {
        /// The lift arcs upward by a quarter of this many metres at its middle.
        const LIFT_ARC: f32 = 0.3;
        let carried =
            (FloorPose::default().move_to(place) * self.carried).append_translation(Vec3::Y * floor);
        // It goes up before it comes in, so that it clears what it stood on.
        let (home, weight) = (self.prop.pose, smoothstep(0.0, 1.0, self.lifted));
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

    /// Where each hand has to go to put it back.
    pub fn contact_goals(&self) -> Vec<ContactGoal> {
        let contact_goal = |(hand, grip): (&ReachingHand, &PalmGoal)| ContactGoal {
            def: ContactDef { hand: hand.side.into(), gap: 0.0, ..hand.def.clone() },
            aim: Aim::Fixed([Some(grip.moved(self.prop.pose)); 2]),
        };
        self.hands.iter().zip(&self.grips).map(contact_goal).collect()
    }
}
