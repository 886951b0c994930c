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
const OPEN_OVER: Vec3 = Vec3::new(0.6, 0.1, 0.75);
const OPEN_UNDER: Vec3 = Vec3::new(0.5, -0.6, 0.6);

/// How far an open arm's elbow is raised, in radians, and its fingers are curled.
const OPEN_SWIVEL: f32 = 0.35;
const OPEN_CURL: f32 = 0.12;

/// What an open arm pushes with, in newtons.
const EFFORT: f32 = 16.0;

/// The character stoops for shoulders that are lower than its own by more than this share of its height,
const STOOP_THRESHOLD: f32 = 0.07;
/// and by at most this share.
const MAX_STOOP: f32 = 0.24;

/// The character's knees part by this many radians as it stoops, to go either side of the partner.
const SPLAY: f32 = 0.6;

/// The character's shoulders stay this share of its height above the hands that hold it.
const ARMPIT: f32 = 0.08;

/// In radians: the most that the trunk turns, the bearing from which it steps round, and how far it leans from a hug that it declines.
const MAX_TWIST: f32 = 0.6;
const TURN_FROM: f32 = 0.4;
const RECOIL: f32 = 0.2;

/// The character steps only while the partner is this far off, and this far back from a hug that it declines, in metres.
const STEPPING_ROOM: f32 = 0.5;
const STEP_BACK: f32 = 0.45;

/// A player who is within this many metres may be holding it.
const HOLDING_ROOM: f32 = 0.6;

/// Breathing bends the back, and swaying leans it, by these many radians.
const BREATH: f32 = 0.012;
const SWAY: f32 = 0.022;

/// The head keeps this far from a player's eyes, in metres: past the corners of a near plane at 5 cm.
const EYE_ROOM: f32 = 0.125;

/// The head makes that room this many metres before the eyes get there.
const FORESIGHT: f32 = 0.12;

/// With less room than this, in metres, the head draws back too.
const LEAST_EYE_ROOM: f32 = 0.11;

/// The character's chest keeps this far from the eyes of a low player, in metres, by straightening up to this many radians.
const CHEST_ROOM: f32 = 0.085;
const MAX_STRAIGHTENING: f32 = 0.4;

/// The head goes right for a partner's eyes that are this many metres to its left,
const HEAD_SIDE_THRESHOLD: f32 = 0.025;
/// give or take this many once it has chosen.
const HEAD_SIDE_HYSTERESIS: f32 = 0.035;

/// How fast the head makes that room, in radians a second for each metre that is missing, and at most.
const SHY_RATE: f32 = 25.0;
const MAX_SHY_SPEED: f32 = 1.8;

/// The radians by which the head goes aside in any hug, and at most.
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
        /// The legs give way once the shoulders have sunk by this many metres.
        const MIN_SINKING: f32 = 0.02;
        if let Some(torso) =
            partner.handles[Part::Chest as usize].filter(|_| self.leaning.value.x > MIN_SINKING)
        {
            Side::BOTH.into_iter().flat_map(Side::leg).for_each(|part| {
                control.contacts.allow_penetration(ragdoll.handle(part), torso, HUG_PENETRATION)
            });
        }
    }

    fn leaning(ragdoll: &RagdollView, hug: &HugRequest, partner: &BodySnapshot, stands: bool) -> Leaning {
        /// The trunk twists away from a declined hug by this many radians.
        const DECLINING_TWIST: f32 = 0.3;
        /// Until the hug closes, the character stoops by this share.
        const EARLY_STOOP: f32 = 0.3;
        /// The stoop and the twist each fade out between two bearings of the partner, in radians.
        const NO_STOOP_BEARING: f32 = 2.0;
        const FULL_STOOP_BEARING: f32 = 1.2;
        const NO_TWIST_BEARING: f32 = 3.0;
        const FULL_TWIST_BEARING: f32 = 2.2;
        /// The trunk twists by this share of the partner's bearing.
        const TWIST_SHARE: f32 = 0.7;
        let (place, height) = (ragdoll.place, ragdoll.blueprint.height);
        let facing = yaw_of(ragdoll.facing);
        let bearing = wrap_angle(yaw_of(partner.place.centre - place.centre) - facing);
        if hug.phase == HugPhase::Declined {
            return Leaning::new(0.0, -DECLINING_TWIST * bearing.signum(), bearing.cos(), 0.0);
        }
        let shoulder = Part::LeftUpperArm as usize;
        let above =
            (ragdoll.animated[shoulder].translation.y - partner.frames[shoulder].translation.y) / height;
        // Two characters would stoop for each other without end. Until the hug closes, its back has to stay in reach.
        let stoops = f32::from(stands && partner.is_player)
            * if hug.phase == HugPhase::Closed { 1.0 } else { EARLY_STOOP };
        let sinking = (above - STOOP_THRESHOLD).clamp(0.0, MAX_STOOP)
            * height
            * smoothstep(NO_STOOP_BEARING, FULL_STOOP_BEARING, bearing.abs())
            * stoops;
        let hands = partner.palm(Side::Left).point.y.max(partner.palm(Side::Right).point.y);
        let sinking =
            sinking.min(ragdoll.animated[shoulder].translation.y - hands - ARMPIT * height).max(0.0);
        let squaring = wrap_angle(facing - heading(ragdoll.animated[Part::Chest as usize].rotation));
        let twist = (TWIST_SHARE * bearing + squaring).clamp(-MAX_TWIST, MAX_TWIST)
            * smoothstep(NO_TWIST_BEARING, FULL_TWIST_BEARING, bearing.abs());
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

    /// Moves the character's head to the side that the partner's head leaves free.
    fn keep_clear(&mut self, own: &BodySnapshot, meeting: Option<(&HugRequest, &BodySnapshot)>, dt: f32) {
        /// The head and the chest return with this time constant, in seconds.
        const RETURN_LAG: f32 = 0.3;
        /// The chest makes room at this share of the head's rate.
        const CHEST_RATE_SHARE: f32 = 0.4;
        /// The chest and the head come forward again at no more than these many radians a second.
        const CHEST_RETURN_SPEED: f32 = 0.3;
        const HEAD_RETURN_SPEED: f32 = 0.5;
        /// The head approaches its least angle aside at this rate, per second.
        const SETTLING_RATE: f32 = 3.0;
        let Some((hug, partner)) =
            meeting.filter(|(hug, partner)| hug.phase != HugPhase::Declined && partner.is_player)
        else {
            self.straightening *= 1.0 - lag_step(RETURN_LAG, dt);
            return self.shy *= 1.0 - lag_step(RETURN_LAG, dt);
        };
        let in_chest = own.frame(Part::Chest).inverse_transform_point(partner.eyes);
        let missing = CHEST_ROOM - own.surface.hull_proxy(Part::Chest).distance(in_chest);
        let rate = (CHEST_RATE_SHARE * missing * SHY_RATE).clamp(-CHEST_RETURN_SPEED, MAX_SHY_SPEED);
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
        let rate = (missing * SHY_RATE).max(SETTLING_RATE * (least - amount)).min(MAX_SHY_SPEED);
        // It draws back as well while that is not enough, and to get past the eyes to the other side.
        let crowding = if amount < 0.0 { missing } else { LEAST_EYE_ROOM - room(0.0) };
        let back =
            (back + (crowding * SHY_RATE).clamp(-HEAD_RETURN_SPEED, MAX_SHY_SPEED) * dt).clamp(0.0, MAX_SHY);
        self.shy = left * sign * (amount + rate * dt).min(MAX_SHY) - toward * back;
    }

    fn pose_trunk(&mut self, ragdoll: &RagdollView, control: &mut ControlTarget, content: &Content) {
        /// The hips drop by this share of the shoulders' sinking.
        const DROP_SHARE: f32 = 0.8;
        /// The trunk bends by this many radians per body height of sinking.
        const BEND_PER_SINKING: f32 = 1.7;
        /// The trunk's bend and sway, and the head's tilt and yaw, take these multiples of the angle by which
        /// the head gives way.
        const AVOIDANCE_BEND: f32 = 0.25;
        const AVOIDANCE_SWAY: f32 = 0.35;
        const AVOIDANCE_TILT: f32 = 0.7;
        const AVOIDANCE_YAW: f32 = 1.2;
        /// The head turns further by this share of the trunk's twist.
        const HEAD_TWIST_SHARE: f32 = 0.3;
        /// The weight of the stoop's knee direction grows by this much per metre of drop.
        const WEIGHT_PER_DROP: f32 = 10.0;
        /// The knees are fully parted, and the back is fully braced, after these many metres of sinking.
        const SPLAY_RAMP: f32 = 0.15;
        const BRACE_RAMP: f32 = 0.05;
        /// The back is not braced below this weight, from 0 to 1.
        const MIN_BRACING: f32 = 0.01;
        let blueprint = &ragdoll.blueprint;
        let mut target = control.pose();
        let body = PlanningBody::new(blueprint, target.frames(), Some(content));
        let ([sinking, twist, recoil, hugging], [breath, sway]) =
            (self.leaning.value.to_array(), self.rhythm);
        let shy = body.place.rotation().inverse() * self.shy;
        // A bend alone would put its head where the partner is, so the knees do most of it.
        let trunk = Trunk {
            drop: DROP_SHARE * sinking,
            bend: BEND_PER_SINKING * sinking / blueprint.height - RECOIL * recoil - BREATH * breath * hugging
                + AVOIDANCE_BEND * shy.z
                - self.straightening,
            sway: SWAY * sway * hugging + AVOIDANCE_SWAY * shy.x,
            twist,
            ..Trunk::default()
        };
        let mut frames = body.pose(&trunk);

        let turn = Quat::from_scaled_axis(
            Vec3::Y.cross(self.shy) * AVOIDANCE_TILT
                + Vec3::Y * (HEAD_TWIST_SHARE * twist + AVOIDANCE_YAW * shy.x),
        );
        let head = turn * frames[Part::Head as usize].rotation;
        body.turn_head(&mut frames, head);
        body.write(&frames, &mut target, (trunk.drop * WEIGHT_PER_DROP).min(1.0));
        for side in Side::BOTH.into_iter().filter(|_| sinking > 1e-3) {
            let splay = Quat::from_rotation_y(side.sign() * SPLAY * smoothstep(0.0, SPLAY_RAMP, sinking));
            target.plant(side, target.part(side.foot()), splay * target.pole(side.leg()));
        }
        control.set_pose(target);
        let bracing = smoothstep(0.0, BRACE_RAMP, sinking).max(hugging);
        [Part::Spine, Part::Chest]
            .into_iter()
            .filter(|_| bracing > MIN_BRACING)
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
    const MIN_RISE: f32 = -0.4;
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
    let toward = chest.rotation.inverse() * flat(partner.place.centre - own.place.centre);
    // The nearer arm has to open far enough to let someone at its side in.
    let share = if yaw_of(toward) * arm.side.sign() > 0.0 { 1.0 } else { FAR_ARM_SHARE };
    let turn = Quat::from_rotation_y(share * yaw_of(toward).clamp(-MAX_BEARING, MAX_BEARING));
    let rise = (partner.frame(Part::LeftUpperArm).translation.y
        - own.frame(Part::LeftUpperArm).translation.y)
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
