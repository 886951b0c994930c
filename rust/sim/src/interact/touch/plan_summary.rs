//! What the planner has chosen, in a user's terms.

use super::Toucher;
use super::plan::MovementTier;
use crate::body::ragdoll::FloorPose;
use crate::core::math::Vec3;
use std::fmt;

/// Its `Display` text is what the user reads.
#[derive(Clone, Debug)]
pub struct PlanSummary {
    pub place: FloorPose,
    /// The corners of the way there.
    pub route: Vec<Vec3>,
    movement: MovementTier,
    posture: &'static str,
    /// How far forward it bends, in radians.
    bend: f32,
    has_partner_bow: bool,
}

impl Toucher {
    /// For the latest order that is under way.
    pub fn choice(&self) -> Option<PlanSummary> {
        let plan = &self.next.as_ref().or(self.playback.as_ref())?.plan;
        let posture = match plan.trunk.drop {
            _ if plan.trunk.kneel > 0.0 => "kneeling",
            drop if drop > 0.0 => "crouching",
            drop if drop < 0.0 => "on tiptoe",
            _ => "standing",
        };
        Some(PlanSummary {
            place: plan.place,
            route: plan.route.clone().unwrap_or_default(),
            movement: plan.movement,
            posture,
            bend: plan.trunk.bend,
            has_partner_bow: plan.bow != Default::default(),
        })
    }
}

impl fmt::Display for PlanSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        /// A bend of up to this many radians is not mentioned.
        const MIN_REPORTED_BEND: f32 = 0.02;
        let place = match self.movement {
            MovementTier::Stay => "where it stands",
            MovementTier::Turn => "a turn",
            MovementTier::Step => "a step",
            MovementTier::Walk => "a walk",
        };
        write!(f, "Place: {place}. Posture: {}", self.posture)?;
        if self.bend > MIN_REPORTED_BEND {
            write!(f, ", bent by {:.0}°", self.bend.to_degrees())?;
        }
        write!(f, "{}", if self.has_partner_bow { ". The partner bows." } else { "." })
    }
}
