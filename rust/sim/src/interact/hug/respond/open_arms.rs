//! Holds the arms open for a hug, and lowers them after it.

use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, RagdollView, heading};
use crate::body::surface::SurfacePoint;
use crate::content::Elbow;
use crate::control::posing::{ArmSolver, PalmGoal, PlanningBody};
use crate::core::math::{Quat, Vec3, flat, lag_step, move_toward, smoothstep, yaw_of};
use crate::interact::hug::ArmPlacement;
use crate::interact::touch::TouchContext;
use crate::{Part, PartSet, Side};

/// In seconds: how long the arms take to open and to come down.
const OPENING_TIME: f32 = 0.5;
const LOWERING_TIME: f32 = 0.8;

/// Where an open hand is from its shoulder, outward, up and forward, to go over and to go under.
const OPEN_OVER: Vec3 = Vec3::new(0.6, -0.05, 0.75);
const OPEN_UNDER: Vec3 = Vec3::new(0.5, -0.6, 0.6);

/// How far an open arm's elbow is raised, in radians, and its fingers are curled.
const OPEN_SWIVEL: f32 = 0.2;
const OPEN_CURL: f32 = 0.12;

/// What an open arm pushes with, in newtons.
const EFFORT: f32 = 16.0;

#[derive(Default)]
pub(super) struct OpenArms {
    /// How far each arm is open, and its palm's goal in the chest's space.
    opening: [f32; 2],
    palms: [Option<SurfacePoint>; 2],
}

impl OpenArms {
    pub fn are_down(&self) -> bool {
        self.opening == [0.0; 2]
    }

    /// Without a `way`, the arm comes down.
    pub fn pose(
        &mut self,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
        context: &TouchContext,
        side: Side,
        way: Option<ArmPlacement>,
    ) {
        /// An open palm follows its goal with this time constant, in seconds.
        const PALM_LAG: f32 = 0.15;
        /// The effort is divided by no less than this number, which bounds the cap as the arm starts to open.
        const MIN_EFFORT_DIVISOR: f32 = 0.05;
        let (opening, palm) = (&mut self.opening[side as usize], &mut self.palms[side as usize]);
        *opening = move_toward(
            *opening,
            f32::from(way.is_some()),
            context.dt / (if way.is_none() { LOWERING_TIME } else { OPENING_TIME }),
        );
        let base = ragdoll.animated;
        let blueprint = &ragdoll.blueprint;
        if *opening == 0.0 {
            return *palm = None;
        }
        let mut target = control.pose();
        let body = PlanningBody::new(blueprint, base, context.limits());
        let arm = ArmSolver::new(&body, &context.own.surface, &target.frames(), side);
        if let Some(wanted) =
            way.zip(context.partner).map(|(way, partner)| palm_goal(&arm, way, context.own, partner))
        {
            *palm = Some(palm.map_or(wanted, |palm| palm.lerp(wanted, lag_step(PALM_LAG, context.dt))));
        }
        let (Some(palm), weight) = (*palm, smoothstep(0.0, 1.0, *opening)) else { return };
        let frames = arm
            .solve(&PalmGoal { on: palm.moved(arm.chest), fingers: None }, Elbow::Down, OPEN_SWIVEL)
            .frames;
        side.arm()
            .into_iter()
            .zip(frames)
            .for_each(|(part, frame)| target.set_rotation(part, frame.rotation));
        target.curl_fingers(side, [OPEN_CURL; 5], 1.0);
        control.blend(&target, PartSet::of(side.arm()), weight);
        control.claim_arm(side, EFFORT / weight.max(MIN_EFFORT_DIVISOR));
        side.arm().into_iter().for_each(|part| control.brace(part, weight));
    }
}

/// Returns an open palm's goal, in the chest's space.
fn palm_goal(arm: &ArmSolver, way: ArmPlacement, own: &BodySnapshot, partner: &BodySnapshot) -> SurfacePoint {
    /// A palm that covers the partner's hand lies this many metres outside that hand's palm.
    const HAND_THICKNESS: f32 = 0.04;
    /// The farther arm turns by this share of the partner's bearing.
    const FAR_ARM_SHARE: f32 = 0.6;
    /// At most this many radians of the partner's bearing count.
    const MAX_BEARING: f32 = 1.3;
    /// The hand follows this share of the difference in shoulder height, which is limited to this range in
    /// arm lengths.
    const RISE_SHARE: f32 = 0.7;
    const MIN_RISE: f32 = -0.7;
    const MAX_RISE: f32 = 0.2;
    /// An open palm is this share of the arm's length from the shoulder.
    const OPEN_REACH: f32 = 0.93;
    /// The surface that an open palm would lie on faces this way: outward, up and forward.
    const OPEN_NORMAL: Vec3 = Vec3::new(0.9, -0.1, -0.4);
    let (chest, mirror) = (own.frame(Part::Chest), Vec3::new(arm.side.sign(), 1.0, 1.0));
    if let ArmPlacement::OnHand(held) = way {
        let palm = chest.inverse_transform_point(partner.palm(held).point);
        let outward = (flat(palm).normalize_or_zero() + Vec3::Z).normalize_or(Vec3::Z);
        return SurfacePoint { point: palm + outward * HAND_THICKNESS, normal: outward };
    }
    // The arms stay level, however the chest leans.
    let facing = Quat::from_rotation_y(heading(chest.rotation));
    let toward = facing.inverse() * flat(partner.place.centre - own.place.centre);
    // The nearer arm has to open far enough to let someone at its side in.
    let share = if yaw_of(toward) * arm.side.sign() > 0.0 { 1.0 } else { FAR_ARM_SHARE };
    let turn = chest.rotation.inverse()
        * facing
        * Quat::from_rotation_y(share * yaw_of(toward).clamp(-MAX_BEARING, MAX_BEARING));
    let rise = (partner.frame(arm.side.other().arm()[0]).translation.y
        - own.frame(arm.side.arm()[0]).translation.y)
        / arm.length();
    let offset = turn
        * ((if way == ArmPlacement::Under { OPEN_UNDER } else { OPEN_OVER }) * mirror
            + Vec3::Y * RISE_SHARE * rise.clamp(MIN_RISE, MAX_RISE))
        .normalize()
        * OPEN_REACH
        * arm.length();
    SurfacePoint {
        point: arm.chest.inverse_transform_point(arm.shoulder) + offset,
        normal: turn * (OPEN_NORMAL * mirror).normalize(),
    }
}
