//! The body's part in a hug, apart from the hands on the partner's back. It turns to them, opens its arms, comes in, sways and
//! breathes, and at the end draws back. Hug or no hug, it keeps clear of a player's eyes.

use super::footwork::{Footwork, Stand};
use super::goals::{EYE_ROOM, Goals, PartClearance, UPPER_BODY};
use super::open_arms::OpenArms;
use super::player_shape::PlayerWatch;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, GazeRequest, Priority, RagdollView, heading};
use crate::control::posing::{Dof, Goal, PlanningBody, Support, UpperBodyIk, UpperBodyPosture};
use crate::control::{Layer, LayerContext};
use crate::core::double_lag::DoubleLag;
use crate::core::math::{Vec3, flat, smoothstep, wrap_angle, yaw_of};
use crate::interact::hug::{HugPhase, HugRequest};
use crate::interact::touch::TouchContext;
use crate::interact::touch::penetration::HUG_PENETRATION;
use crate::physics::BodyId;
use crate::{Part, PartSet, Side};

/// Each of the two lags through which the manner and the posture follow, in seconds.
const MANNER_LAG: f32 = 0.17;
const POSTURE_LAG: f32 = 0.09;

/// It minds a player whose eyes are within this many metres of its upper body.
const NEAR: f32 = 0.6;

/// A player who is within this many metres may be holding it.
const HOLDING_ROOM: f32 = 0.6;

/// After a hug it looks at the partner for this many seconds, with its head this many metres from their eyes.
const PARTING_TIME: f32 = 1.8;
const PARTING_ROOM: f32 = 0.2;

/// Less than this is not seen, in metres and radians.
const AT_REST: f32 = 1e-3;

/// What the posture is asked for. Each eases toward its wanted value.
#[derive(Default)]
struct Manner {
    /// From 0 to 1: how far it comes into a hug, and how far it is in one, which is when it sways.
    closeness: DoubleLag<f32>,
    hugging: DoubleLag<f32>,
    parting: DoubleLag<f32>,
    /// Radians that it leans back from a hug that it declines, and that its trunk turns left.
    recoil: DoubleLag<f32>,
    twist: DoubleLag<f32>,
    /// A rotation vector in the place's space.
    head_turn: DoubleLag<Vec3>,
}

#[derive(Default)]
pub(crate) struct HugPostureLayer {
    /// What the hug's response asks in this tick.
    pub request: Option<HugRequest>,
    /// The player whom it embraces by a touch of its own.
    pub embraced: Option<BodyId>,
    /// Someone has their arms round it, whether or not it answers.
    pub is_held: bool,
    /// A kiss takes its head nearer to the eyes than it would go otherwise.
    pub is_kissing: bool,
    /// Another layer has its feet.
    pub is_giving_way: bool,
    manner: Manner,
    posture: DoubleLag<UpperBodyPosture>,
    solution: UpperBodyPosture,
    /// The last breath and sway.
    rhythm: [f32; 2],
    /// Whom it has last held, and the seconds for which it still takes leave of them.
    parting: Option<(BodyId, f32)>,
    watch: PlayerWatch,
    nearest_hands: [Option<f32>; 2],
    clearances: [PartClearance; 4],
    arms: OpenArms,
    footwork: Footwork,
    goals: Vec<Goal>,
}

impl Layer for HugPostureLayer {
    fn is_idle(&self) -> bool {
        let Manner { closeness, hugging, recoil, twist, head_turn, .. } = self.manner;
        let motion = closeness.value
            + hugging.value
            + recoil.value.abs()
            + twist.value.abs()
            + head_turn.value.length();
        self.arms.are_down() && self.parting.is_none() && motion + self.posture.value.norm() < AT_REST
    }

    fn apply(&mut self, tick: &LayerContext, control: &mut ControlTarget) {
        let Some(own) = tick.body(tick.ragdoll.id).filter(|_| tick.ragdoll.is_upright()) else {
            return self.reset();
        };
        let held =
            self.embraced.or(self.request.filter(|hug| hug.phase == HugPhase::Closed).map(|hug| hug.partner));
        self.parting = held.map(|partner| (partner, PARTING_TIME)).or(self
            .parting
            .map(|(partner, left)| (partner, left - tick.dt))
            .filter(|parting| parting.1 > 0.0));
        let partner = self.request.map(|hug| hug.partner).or(self.parting.map(|parting| parting.0));
        let partner = partner.and_then(|id| tick.body(id));
        let player = partner.filter(|partner| partner.is_player).or_else(|| nearest_player(tick, own));
        if partner.is_none() && player.is_none() && self.is_idle() {
            return self.reset();
        }
        let context = TouchContext::between(tick, own, partner);
        let free = Side::BOTH.map(|side| control.may_use_arm(side, Priority::Hug));
        self.follow_manner(tick.ragdoll, &context, free != [false; 2], held.is_some(), control);
        self.pose_trunk(tick.ragdoll, &context, player.filter(|_| !self.is_kissing), control);
        for side in Side::BOTH {
            let way = self.request.and_then(|hug| hug.arms[side as usize]);
            self.arms.pose(
                tick.ragdoll,
                control,
                &context,
                side,
                way.filter(|_| free[side as usize] && partner.is_some()),
            );
        }
    }
}

fn eye_distances(own: &BodySnapshot, eyes: Vec3) -> [f32; 4] {
    UPPER_BODY
        .map(|part| own.surface.hull_proxy(part).distance(own.frame(part).inverse_transform_point(eyes)))
}

fn nearest_player<'a>(tick: &LayerContext<'a>, own: &BodySnapshot) -> Option<&'a BodySnapshot> {
    let distance =
        |player: &BodySnapshot| eye_distances(own, player.eyes).into_iter().fold(f32::MAX, f32::min);
    let players = tick.players().map(|player| (player, distance(player))).filter(|found| found.1 < NEAR);
    players.min_by(|a, b| a.1.total_cmp(&b.1)).map(|found| found.0)
}

impl HugPostureLayer {
    pub fn is_parting(&self) -> bool {
        self.parting.is_some()
    }

    /// Whom it has in its arms, or has only just let go.
    pub fn last_held(&self) -> Option<BodyId> {
        self.parting.map(|parting| parting.0)
    }

    pub fn is_leaning(&self) -> bool {
        /// In metres and radians.
        const LEANING: f32 = 0.1;
        self.posture.value.norm() > LEANING
    }

    fn reset(&mut self) {
        *self = Self { goals: std::mem::take(&mut self.goals), ..Self::default() };
    }

    /// With no arm free, it neither turns nor steps for a hug.
    fn follow_manner(
        &mut self,
        ragdoll: &RagdollView,
        context: &TouchContext,
        is_free: bool,
        holds: bool,
        control: &mut ControlTarget,
    ) {
        /// It comes in by this share while the partner's arms are still closing.
        const EARLY_CLOSENESS: f32 = 0.4;
        /// In radians: how far it leans and turns away from a hug that it declines.
        const RECOIL: f32 = 0.2;
        const DECLINING_TWIST: f32 = 0.3;
        let [mut closeness, mut recoil, mut twist] = [f32::from(holds), 0.0, 0.0];
        if let Some((hug, partner)) = self.request.zip(context.partner) {
            let way = flat(partner.place.centre - context.own.place.centre);
            let bearing = wrap_angle(yaw_of(way) - yaw_of(ragdoll.facing));
            self.rhythm = [hug.breath, hug.sway];
            control.yields_to_hug |=
                hug.phase != HugPhase::Declined && partner.is_player && way.length() < HOLDING_ROOM;
            if hug.phase == HugPhase::Declined {
                (recoil, twist) = (RECOIL * bearing.cos(), -DECLINING_TWIST * bearing.signum());
            } else if is_free {
                twist = twist_toward(ragdoll, bearing);
                closeness = closeness.max(EARLY_CLOSENESS * f32::from(hug.is_closing));
            }
            if is_free && ragdoll.stands() && !control.balance.is_clip_stepping {
                self.footwork.meet(ragdoll, context, &hug, control);
            }
        }
        control.yields_to_hug |= self.embraced.is_some();
        let is_parting = self.parting.is_some() && !holds;
        let is_hugging = self.request.is_some_and(|hug| hug.phase == HugPhase::Closed);
        let manner = &mut self.manner;
        for (lag, wanted) in [
            (&mut manner.closeness, closeness),
            (&mut manner.hugging, f32::from(is_hugging)),
            (&mut manner.parting, f32::from(is_parting)),
            (&mut manner.recoil, recoil),
            (&mut manner.twist, twist),
        ] {
            lag.follow(wanted, MANNER_LAG, context.dt);
        }
        let is_offering = self.request.is_some_and(|hug| hug.phase == HugPhase::Offered && !hug.is_closing);
        let looked_at = context.partner.filter(|_| is_free && (is_offering || is_parting));
        control
            .gaze
            .set(Priority::Hug, looked_at.map(|partner| GazeRequest { point: partner.eyes, weight: 1.0 }));
        control.head_lock = control.head_lock.max(manner.closeness.value);
    }

    fn pose_trunk(
        &mut self,
        ragdoll: &RagdollView,
        context: &TouchContext,
        player: Option<&BodySnapshot>,
        control: &mut ControlTarget,
    ) {
        /// The head turns further by this share of the trunk's twist.
        const HEAD_TWIST_SHARE: f32 = 0.3;
        /// The back is fully braced once the posture is this far from the clip's, and not at all below the share after that.
        const BRACE_RAMP: f32 = 0.15;
        const MIN_BRACING: f32 = 0.01;
        let support = match (ragdoll.stands(), context.own.is_stepping) {
            (false, _) => Support::Seated,
            (true, true) => Support::Stepping,
            (true, false) => Support::Standing,
        };
        let (mut pose, mut goals) = (control.pose(), std::mem::take(&mut self.goals));
        let body = PlanningBody::new(&ragdoll.blueprint, pose.frames(), Some(context.content));
        let (twist, is_posed) = (self.manner.twist.value, !self.is_idle());
        let head_turn = self.manner.head_turn.value + Vec3::Y * HEAD_TWIST_SHARE * twist;
        let mut ik =
            UpperBodyIk::pose(&body, &mut pose, support, self.posture.value, twist, head_turn, &mut goals);
        let mut preferred = UpperBodyPosture::zeros();
        preferred[Dof::Bend as usize] = -self.manner.recoil.value;
        let head_turn = match player {
            Some(player) => self.fit_to_player(ragdoll, context, player, &mut ik, preferred, control),
            None => {
                (self.solution, self.watch, self.clearances) =
                    (preferred, Default::default(), Default::default());
                Vec3::ZERO
            }
        };
        self.manner.head_turn.follow(head_turn, MANNER_LAG, context.dt);
        self.posture.follow(self.solution, POSTURE_LAG, context.dt);
        self.goals = goals;
        if !is_posed {
            return;
        }
        let (hugging, [breath, sway]) = (self.manner.hugging.value, self.rhythm);
        let facing = body.place.rotation();
        pose.turn(Part::Spine, facing * SWAY * sway * hugging);
        pose.turn(Part::Chest, facing * BREATH * breath * hugging);
        control.set_pose(pose);
        let bracing = smoothstep(0.0, BRACE_RAMP, self.posture.value.norm()).max(hugging);
        for part in [Part::Spine, Part::Chest, Part::Head].into_iter().filter(|_| bracing > MIN_BRACING) {
            control.brace(part, bracing);
        }
    }

    /// Solves the posture beside a player, and steps if that is not enough. Gives the head's turn.
    fn fit_to_player(
        &mut self,
        ragdoll: &RagdollView,
        context: &TouchContext,
        player: &BodySnapshot,
        ik: &mut UpperBodyIk,
        mut preferred: UpperBodyPosture,
        control: &mut ControlTarget,
    ) -> Vec3 {
        /// In radians: the angles between the two bodies over which a hug gets to be face to face, and the bearings over which it
        /// stops being from behind.
        const FACING: [f32; 2] = [1.3, 0.8];
        const BEHIND: [f32; 2] = [2.5, 1.9];
        /// In radians: the back rounds, the head tips toward the partner's, and one that lies on their chest turns aside.
        const CURL: f32 = 0.08;
        const NESTLE: f32 = 0.16;
        const CHEEK_ON_CHEST: f32 = 0.75;
        /// Its head has arrived once its joint is within this many metres ahead of the eyes.
        const MOST_HEAD_AHEAD: f32 = 0.06;
        /// It comes down to the height of a player who comes between these distances from its chest, in metres.
        const STOOPING: [f32; 2] = [0.8, 0.3];
        let (own, dt) = (context.own, context.dt);
        let shape = self.watch.follow(own, player, control.root(), dt);
        let is_partner = context.partner.is_some_and(|partner| partner.id == player.id);
        let is_offering = is_partner
            && self.request.is_some_and(|hug| hug.phase == HugPhase::Offered)
            && self.parting.is_none();
        let closeness = self.manner.closeness.value * f32::from(is_partner);
        let ahead = smoothstep(BEHIND[0], BEHIND[1], own.bearing_of(player).abs());
        let facing = ahead * smoothstep(FACING[0], FACING[1], own.facing.angle_between(-player.facing));
        // Two who are face to face stay so while one of them is a little to the side.
        let toward = own.toward(player).lerp(-player.facing, facing).normalize_or(own.facing);
        let mut goals = Goals { ik, surface: &own.surface, player: &shape, toward };
        let head_side = goals.head_side();
        let head_room = EYE_ROOM + (PARTING_ROOM - EYE_ROOM) * self.manner.parting.value;
        let distances = eye_distances(own, player.eyes);
        goals.clear_eyes(distances, &mut self.clearances, head_room, is_offering, dt);
        // One that does not answer a hug only leans back from it.
        let dodging = goals.crowding()
            * (1.0 - self.manner.parting.value)
            * f32::from(self.request.is_some() || !self.is_held);
        goals.pass_head(head_side, dodging.max(closeness * facing));
        goals.hold_head_back(smoothstep(0.5, 0.0, closeness));
        let on_chest = goals.head_on_chest();
        let is_level = on_chest.max(goals.head_above()) < 0.5;
        if closeness > AT_REST {
            goals.meet_chests(closeness * ahead);
            goals.lean_in(closeness * facing * (1.0 - self.manner.parting.value));
            let caught = context.world.contacts_of(own.id).filter(|(part, contact)| {
                part.is_arm()
                    && contact.by.part_of(player.id) == Some(Part::Chest)
                    && contact.distance < -HUG_PENETRATION
            });
            caught.for_each(|(_, contact)| {
                goals.free_arm(contact.point, contact.normal, -contact.distance - HUG_PENETRATION)
            });
            goals.stay_in_front(closeness * facing);
            goals.stay_in_hands(&mut self.nearest_hands, closeness * facing);
            preferred[Dof::Curl as usize] = CURL * closeness * facing;
        } else {
            self.nearest_hands = [None; 2];
        }
        let distance = flat(player.eyes - own.place.centre).length()
            - own.surface.hull_proxy(Part::Chest).half_extents().z;
        let stooping =
            ahead * closeness.max(f32::from(is_offering) * smoothstep(STOOPING[0], STOOPING[1], distance));
        if stooping > AT_REST {
            goals.match_height(stooping);
            goals.ik.stooping = smoothstep(0.0, 0.5, stooping);
            soften(ragdoll, own, player, control);
        }
        self.solution = ik.solve(&preferred, self.solution, false);
        let head = ik.frame(Part::Head).translation;
        let coming = ik.change_to(&self.solution, &ik.gradient(Part::Head, head, toward));
        let is_short_of_them =
            is_level && closeness > 0.7 && (shape.eyes - head).dot(toward) - coming > MOST_HEAD_AHEAD;
        let is_hugging = self.request.is_some_and(|hug| hug.phase != HugPhase::Declined)
            || self.parting.is_some()
            || self.is_held;
        if ragdoll.stands()
            && !self.is_giving_way
            && !ragdoll.is_moved_by_game()
            && !control.balance.is_clip_stepping
        {
            let stand = Stand {
                ik,
                preferred: &preferred,
                solution: self.solution,
                player: &shape,
                is_hugging,
                is_short_of_hug: is_short_of_them
                    && self.request.is_some_and(|hug| hug.phase == HugPhase::Closed),
                is_offering,
                eye_room: distances.into_iter().fold(f32::MAX, f32::min),
            };
            self.footwork.relieve(
                ragdoll,
                &TouchContext { partner: Some(player), ..*context },
                &stand,
                control,
            );
        }
        Vec3::new(0.0, CHEEK_ON_CHEST * on_chest, NESTLE) * head_side.sign() * closeness * facing
    }
}

/// In a hug the spine sways, and the chest breathes, by these rotation vectors in the place's space.
const SWAY: Vec3 = Vec3::new(0.0, 0.04, -0.03);
const BREATH: Vec3 = Vec3::new(-0.022, 0.0, 0.0);

/// The radians by which the trunk turns left toward a partner at `bearing`.
fn twist_toward(ragdoll: &RagdollView, bearing: f32) -> f32 {
    const MAX_TWIST: f32 = 0.6;
    /// The trunk twists by this share of the bearing.
    const TWIST_SHARE: f32 = 0.7;
    /// The twist fades out between these two bearings.
    const NO_TWIST_BEARING: f32 = 3.0;
    const FULL_TWIST_BEARING: f32 = 2.2;
    let squaring =
        wrap_angle(yaw_of(ragdoll.facing) - heading(ragdoll.animated[Part::Chest as usize].rotation));
    (TWIST_SHARE * bearing + squaring).clamp(-MAX_TWIST, MAX_TWIST)
        * smoothstep(NO_TWIST_BEARING, FULL_TWIST_BEARING, bearing.abs())
}

/// Legs that bend lie along a low player's torso, and a head's hull, with its hair, on their shoulder. Both press in a little.
fn soften(ragdoll: &RagdollView, own: &BodySnapshot, player: &BodySnapshot, control: &mut ControlTarget) {
    let Some(torso) = player.handles[Part::Chest as usize] else { return };
    for part in Side::BOTH.into_iter().flat_map(Side::leg).chain([Part::Head]) {
        control.contacts.allow_penetration(ragdoll.handle(part), torso, HUG_PENETRATION);
    }
    // Knees that step do not part, and would shove it off, so they go this many metres into the torso.
    const KNEE_ROOM: f32 = 0.1;
    /// The player is low if their hips are this many metres below its own.
    const LOW: f32 = 0.15;
    if own.is_stepping && player.trunk[0].y < own.trunk[0].y - LOW {
        PartSet::LEGS
            .iter()
            .for_each(|part| control.contacts.allow_penetration(ragdoll.handle(part), torso, KNEE_ROOM));
    }
}
