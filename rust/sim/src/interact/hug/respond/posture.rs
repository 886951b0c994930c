//! The body's part in a hug, apart from the hands on the partner's back. It turns to them, comes down to their
//! height, opens its arms, keeps its head clear of a player's eyes, and sways and breathes. Or it draws back.

use crate::body::BodySnapshot;
use crate::body::ragdoll::{
    ControlTarget, FloorPose, GazeRequest, LocomotionGoal, Priority, RagdollView, heading,
};
use crate::body::surface::SurfacePoint;
use crate::content::{Content, Elbow};
use crate::control::posing::{ArmSolver, PalmGoal, PlanningBody, Trunk};
use crate::control::{Layer, LayerContext};
use crate::core::double_lag::DoubleLag;
use crate::core::math::{Quat, Vec3, flat, lag_step, move_toward, smoothstep, wrap_angle, yaw_of};
use crate::interact::hug::{ArmPlacement, HugPhase, HugRequest};
use crate::interact::touch::TouchContext;
use crate::interact::touch::penetration::HUG_PENETRATION;
use crate::{Part, PartSet, Side};

/// In seconds: how long the arms take to open and to come down, and each of the two lags through which the trunk follows.
const OPENING_TIME: f32 = 0.5;
const LOWERING_TIME: f32 = 0.8;
const LAG: f32 = 0.17;

/// Where an open hand is from its shoulder, outward, up and forward, to go over and to go under.
const OPEN: [Vec3; 2] = [Vec3::new(0.6, 0.1, 0.75), Vec3::new(0.5, -0.6, 0.6)];

/// How far an open arm's elbow is raised, in radians, and its fingers are curled.
const OPEN_SWIVEL: f32 = 0.35;
const OPEN_CURL: f32 = 0.12;

/// What an open arm pushes with, in newtons.
const EFFORT: f32 = 16.0;

/// It stoops for shoulders that are lower than its own by more than this share of its height,
const STOOP_THRESHOLD: f32 = 0.07;
/// and by at most this share.
const MAX_STOOP: f32 = 0.24;

/// Its knees part by this many radians as it stoops, to go either side of the partner.
const SPLAY: f32 = 0.6;

/// Its shoulders stay this share of its height above the hands that hold it.
const ARMPIT: f32 = 0.08;

/// In radians: the most that the trunk turns, the bearing from which it steps round, and how far it leans from a hug that it declines.
const MAX_TWIST: f32 = 0.6;
const TURN_FROM: f32 = 0.4;
const RECOIL: f32 = 0.2;

/// It steps only while the partner is this far off, and this far back from a hug that it declines, in metres.
const STEPPING_ROOM: f32 = 0.5;
const STEP_BACK: f32 = 0.45;

/// A player who is within this many metres may be holding it.
const HOLDING_ROOM: f32 = 0.6;

/// In radians of the back.
const BREATH: f32 = 0.012;
const SWAY: f32 = 0.022;

/// The head keeps this far from a player's eyes, in metres: past the corners of a near plane at 5 cm.
const EYE_ROOM: f32 = 0.125;

/// It makes that room this many metres before the eyes get there.
const FORESIGHT: f32 = 0.12;

/// With less room than this, in metres, it draws back too.
const LEAST_EYE_ROOM: f32 = 0.11;

/// Its chest keeps this far from the eyes of a low player, in metres, by straightening up to this many radians.
const CHEST_ROOM: f32 = 0.085;
const MAX_STRAIGHTENING: f32 = 0.4;

/// The head goes right for a partner's eyes that are this many metres to its left,
const HEAD_SIDE_THRESHOLD: f32 = 0.025;
/// give or take this many once it has chosen.
const HEAD_SIDE_HYSTERESIS: f32 = 0.035;

/// How fast it makes that room, in radians a second for each metre that is missing, and at most.
const SHY_RATE: f32 = 25.0;
const MAX_SHY_SPEED: f32 = 1.8;

/// The radians by which it goes aside in any hug, and at most.
const LEAST_SHY: f32 = 0.15;
const MAX_SHY: f32 = 0.6;

/// What the trunk does: metres that the shoulders sink, radians that it turns, and the shares of a recoil and of a hug's motion.
type Leaning = glam::Vec4;

#[derive(Default)]
pub(crate) struct HugPostureLayer {
    /// What the hug's response asks in this tick.
    pub request: Option<HugRequest>,
    leaning: DoubleLag<Leaning>,
    /// The last breath and sway.
    rhythm: [f32; 2],
    /// Toward where the head gives way, by as many radians.
    shy: Vec3,
    straightening: f32,
    /// How far each arm is open, and its palm's goal in the chest's space.
    opening: [f32; 2],
    palms: [Option<SurfacePoint>; 2],

    has_stepped_back: bool,
}

impl Layer for HugPostureLayer {
    fn is_idle(&self) -> bool {
        self.opening == [0.0; 2]
            && self.leaning.value.length() < 1e-3
            && self.shy.length() + self.straightening < 1e-3
    }

    fn apply(&mut self, tick: &LayerContext, control: &mut ControlTarget) {
        let Some(context) = TouchContext::new(tick, self.request.map(|hug| hug.partner)) else { return };
        self.pose(tick, &context, control);
        context.partner.into_iter().for_each(|partner| self.soften_legs(tick.ragdoll, partner, control));
    }
}

impl HugPostureLayer {
    /// With no arm free, it only breathes and keeps its head clear.
    fn pose(&mut self, tick: &LayerContext, context: &TouchContext, control: &mut ControlTarget) {
        let (ragdoll, request) = (tick.ragdoll, self.request);
        let (hug, free) = (request.as_ref(), Side::BOTH.map(|side| control.may_use_arm(side, Priority::Hug)));
        let (near, dt) = (hug.zip(context.partner), context.dt);
        let meeting = near.filter(|(hug, _)| hug.phase != HugPhase::Near);
        if near.is_none() && self.is_idle() {
            return *self = Self::default();
        }
        let (is_free, stands) = (free != [false; 2], ragdoll.is_on_its_feet && ragdoll.is_clip_upright());
        let mut wanted = Leaning::ZERO;
        if let Some((hug, partner)) = meeting {
            self.rhythm = [hug.breath, hug.sway];
            wanted.w = f32::from(hug.phase == HugPhase::Closed);
            let is_close = flat(partner.place.centre - ragdoll.place.centre).length() < HOLDING_ROOM;
            if hug.phase != HugPhase::Declined && partner.is_player && is_close {
                control.yields_to_hug = true;
            }
            if is_free {
                wanted += Self::leaning(ragdoll, hug, partner, stands);
            }
            if is_free && stands {
                self.step(ragdoll, control, hug, context, partner);
            }
        }
        self.leaning.follow(wanted, LAG, dt);
        // A touch of its own, a kiss for one, may well bring its head near.
        self.keep_clear(context.own, if is_free { near } else { meeting }, dt);
        let interest = meeting
            .filter(|(hug, _)| hug.phase == HugPhase::Offered && is_free)
            .map(|(_, partner)| GazeRequest { point: partner.eyes, weight: 1.0 });
        control.gaze.set(Priority::Hug, interest);
        self.pose_trunk(ragdoll, control, context.content);
        for side in Side::BOTH {
            let way = meeting.and_then(|(hug, _)| hug.arms[side as usize]).filter(|_| free[side as usize]);
            self.open_arm(ragdoll, control, context, side, way);
        }
    }

    /// Legs that bend lie along a low player's torso, and press into it a little.
    fn soften_legs(&self, ragdoll: &RagdollView, partner: &BodySnapshot, control: &mut ControlTarget) {
        if let Some(torso) = partner.handles[Part::Chest as usize].filter(|_| self.leaning.value.x > 0.02) {
            Side::BOTH.into_iter().flat_map(Side::leg).for_each(|part| {
                control.contacts.allow_penetration(ragdoll.handle(part), torso, HUG_PENETRATION)
            });
        }
    }

    fn leaning(ragdoll: &RagdollView, hug: &HugRequest, partner: &BodySnapshot, stands: bool) -> Leaning {
        let (place, height) = (ragdoll.place, ragdoll.blueprint.height);
        let facing = yaw_of(ragdoll.facing);
        let bearing = wrap_angle(yaw_of(partner.place.centre - place.centre) - facing);
        if hug.phase == HugPhase::Declined {
            return Leaning::new(0.0, -0.3 * bearing.signum(), bearing.cos(), 0.0);
        }
        let shoulder = Part::LeftUpperArm as usize;
        let above =
            (ragdoll.animated[shoulder].translation.y - partner.frames[shoulder].translation.y) / height;
        // Two characters would stoop for each other without end. Until the hug closes, its back has to stay in reach.
        let stoops =
            f32::from(stands && partner.is_player) * if hug.phase == HugPhase::Closed { 1.0 } else { 0.3 };
        let sinking = (above - STOOP_THRESHOLD).clamp(0.0, MAX_STOOP)
            * height
            * smoothstep(2.0, 1.2, bearing.abs())
            * stoops;
        let hands = partner.palm(Side::Left).point.y.max(partner.palm(Side::Right).point.y);
        let sinking =
            sinking.min(ragdoll.animated[shoulder].translation.y - hands - ARMPIT * height).max(0.0);
        let squaring = wrap_angle(facing - heading(ragdoll.animated[Part::Chest as usize].rotation));
        let twist =
            (0.7 * bearing + squaring).clamp(-MAX_TWIST, MAX_TWIST) * smoothstep(3.0, 2.2, bearing.abs());
        Leaning::new(sinking, twist, 0.0, 0.0)
    }

    fn step(
        &mut self,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
        hug: &HugRequest,
        context: &TouchContext,
        partner: &BodySnapshot,
    ) {
        let here = ragdoll.place;
        let (way, is_declining) = (partner.place.centre - here.centre, hug.phase == HugPhase::Declined);
        let goal = if is_declining && !std::mem::replace(&mut self.has_stepped_back, true) {
            let centre = here.centre - way.normalize_or_zero() * STEP_BACK;
            Some(FloorPose { centre, ..here }).filter(|_| context.floor_plan(ragdoll, &[]).can_stand(centre))
        } else {
            let turn = wrap_angle(yaw_of(way) - yaw_of(ragdoll.facing));
            (hug.may_turn && !is_declining && turn.abs() > TURN_FROM && way.length() > STEPPING_ROOM)
                .then_some(FloorPose { yaw: here.yaw + turn, ..here })
        };
        if let Some(goal) = goal.filter(|_| !control.is_walking() && !context.own.is_stepping) {
            control
                .locomotion
                .set(Priority::Hug, LocomotionGoal { keeps_facing: true, ..LocomotionGoal::to(goal) });
        }
    }

    /// It goes aside, to the side that the partner's head leaves free.
    fn keep_clear(&mut self, own: &BodySnapshot, meeting: Option<(&HugRequest, &BodySnapshot)>, dt: f32) {
        let Some((hug, partner)) =
            meeting.filter(|(hug, partner)| hug.phase != HugPhase::Declined && partner.is_player)
        else {
            self.straightening *= 1.0 - lag_step(0.3, dt);
            return self.shy *= 1.0 - lag_step(0.3, dt);
        };
        let in_chest = own.frame(Part::Chest).inverse_transform_point(partner.eyes);
        let missing = CHEST_ROOM - own.surface.hull_proxy(Part::Chest).distance(in_chest);
        let rate = (0.4 * missing * SHY_RATE).clamp(-0.3, MAX_SHY_SPEED);
        self.straightening = (self.straightening + rate * dt).clamp(0.0, MAX_STRAIGHTENING);
        let (head, hull_proxy) = (own.frame(Part::Head), own.surface.hull_proxy(Part::Head));
        let toward = flat(partner.place.centre - own.place.centre).normalize_or(Vec3::Z);
        let room =
            |ahead: f32| hull_proxy.distance(head.inverse_transform_point(partner.eyes - toward * ahead));
        let missing = EYE_ROOM - room(0.0).min(room(FORESIGHT / 2.0)).min(room(FORESIGHT));
        let (left, aside) = (Vec3::Y.cross(toward), self.shy.dot(Vec3::Y.cross(toward)));
        // With the partner's head in the middle it goes left, as most do. It changes sides only for one that is clearly there.
        let offset = (partner.eyes - own.frame(Part::Spine).translation).dot(left);
        let sign =
            if offset > HEAD_SIDE_THRESHOLD + HEAD_SIDE_HYSTERESIS * (aside / LEAST_SHY).clamp(-1.0, 1.0) {
                -1.0
            } else {
                1.0
            };
        let least = if hug.phase == HugPhase::Closed { LEAST_SHY } else { 0.0 };
        let (amount, back) = (sign * aside, -self.shy.dot(toward));
        let rate = (missing * SHY_RATE).max(3.0 * (least - amount)).min(MAX_SHY_SPEED);
        // It draws back as well while that is not enough, and to get past the eyes to the other side.
        let crowding = if amount < 0.0 { missing } else { LEAST_EYE_ROOM - room(0.0) };
        let back = (back + (crowding * SHY_RATE).clamp(-0.5, MAX_SHY_SPEED) * dt).clamp(0.0, MAX_SHY);
        self.shy = left * sign * (amount + rate * dt).min(MAX_SHY) - toward * back;
    }

    fn pose_trunk(&mut self, ragdoll: &RagdollView, control: &mut ControlTarget, content: &Content) {
        let blueprint = &ragdoll.blueprint;
        let mut target = control.pose();
        let body = PlanningBody::new(blueprint, target.frames(), Some(content));
        let ([sinking, twist, recoil, hugging], [breath, sway]) =
            (self.leaning.value.to_array(), self.rhythm);
        let shy = body.place.rotation().inverse() * self.shy;
        // A bend alone would put its head where the partner is, so the knees do most of it.
        let trunk = Trunk {
            drop: 0.8 * sinking,
            bend: 1.7 * sinking / blueprint.height - RECOIL * recoil - BREATH * breath * hugging
                + 0.25 * shy.z
                - self.straightening,
            sway: SWAY * sway * hugging + 0.35 * shy.x,
            twist,
            ..Trunk::default()
        };
        let mut frames = body.pose(&trunk);

        let turn =
            Quat::from_scaled_axis(Vec3::Y.cross(self.shy) * 0.7 + Vec3::Y * (0.3 * twist + 1.2 * shy.x));
        let head = turn * frames[Part::Head as usize].rotation;
        body.turn_head(&mut frames, head);
        body.write(&frames, &mut target, (trunk.drop * 10.0).min(1.0));
        for side in Side::BOTH.into_iter().filter(|_| sinking > 1e-3) {
            let splay = Quat::from_rotation_y(side.sign() * SPLAY * smoothstep(0.0, 0.15, sinking));
            target.plant(side, target.part(side.foot()), splay * target.pole(side.leg()));
        }
        control.set_pose(target);
        let bracing = smoothstep(0.0, 0.05, sinking).max(hugging);
        [Part::Spine, Part::Chest]
            .into_iter()
            .filter(|_| bracing > 0.01)
            .for_each(|part| control.brace(part, bracing));
    }

    fn open_arm(
        &mut self,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
        context: &TouchContext,
        side: Side,
        way: Option<ArmPlacement>,
    ) {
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
            way.zip(context.partner).map(|(way, partner)| palm_goal(&arm, way, [context.own, partner]))
        {
            *palm = Some(palm.map_or(wanted, |palm| palm.lerp(wanted, lag_step(0.15, context.dt))));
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
        control.claim_arm(side, EFFORT / weight.max(0.05));
        side.arm().into_iter().for_each(|part| control.brace(part, weight));
    }
}

/// In the chest's space.
fn palm_goal(arm: &ArmSolver, way: ArmPlacement, [own, partner]: [&BodySnapshot; 2]) -> SurfacePoint {
    let (chest, mirror) = (own.frame(Part::Chest), Vec3::new(arm.side.sign(), 1.0, 1.0));
    if let ArmPlacement::OnHand(held) = way {
        let palm = chest.inverse_transform_point(partner.palm(held).point);
        let outward = (flat(palm).normalize_or_zero() + Vec3::Z).normalize_or(Vec3::Z);
        return SurfacePoint { point: palm + outward * 0.04, normal: outward };
    }
    let toward = chest.rotation.inverse() * flat(partner.place.centre - own.place.centre);
    // The nearer arm has to open far enough to let someone at its side in.
    let share = if yaw_of(toward) * arm.side.sign() > 0.0 { 1.0 } else { 0.6 };
    let turn = Quat::from_rotation_y(share * yaw_of(toward).clamp(-1.3, 1.3));
    let rise = (partner.frame(Part::LeftUpperArm).translation.y
        - own.frame(Part::LeftUpperArm).translation.y)
        / arm.length();
    let offset = turn
        * (OPEN[usize::from(way == ArmPlacement::Under)] * mirror + Vec3::Y * 0.7 * rise.clamp(-0.4, 0.2))
            .normalize()
        * 0.93
        * arm.length();
    SurfacePoint {
        point: arm.chest.inverse_transform_point(arm.shoulder) + offset,
        normal: turn * (Vec3::new(0.9, -0.1, -0.4) * mirror).normalize(),
    }
}
