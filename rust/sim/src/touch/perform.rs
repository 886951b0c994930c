//! Edits the target pose for the touch that is playing and the prop that is carried.

use super::body::{Body, Trunk};
use super::gaze::tilt_head;
use super::hand::Hand;
use super::motion::Gesture;
use super::plan::Freedom;
use super::playing::{Playing, Stage};
use super::request::Task;
use super::{Correction, Embrace, Setting, Toucher};
use crate::Part;
use crate::content::Look;
use crate::math::{Pose, STANDARD_GRAVITY, Vec3, smoothstep};
use crate::ragdoll::Ragdoll;
use crate::rig::Posture;

/// The force of a resting hand, in newtons.
const LIGHT_TOUCH: f32 = 3.0;

/// What a touching arm may push with beyond the force that it wants, in newtons, at rest and on the move.
/// It is little enough that the other can brush it away.
const SPARE_EFFORT: [f32; 2] = [9.0, 22.0];

/// Hands that hug back are quick, so they stop this far off in metres, and settle between these seconds after the start.
const HOVER: f32 = 0.05;
const HOVERING: [f32; 2] = [0.35, 0.68];

/// The most that it bends after a target that moves away, in radians, and how fast for each metre that it is short.
const MAX_EXTRA_BEND: f32 = 0.3;
const BENDING_RATE: f32 = 12.0;

impl Toucher {
    /// Gives the pose there of each part that is to lie on the partner.
    pub(super) fn perform(
        &mut self,
        setting: &Setting,
        ragdoll: &mut Ragdoll,
        log: &mut Vec<Correction>,
    ) -> [Option<Pose>; Part::COUNT] {
        let mut lying = [None; Part::COUNT];
        if let Some(playing) = &mut self.playing {
            let embrace = self.embrace.filter(|embrace| {
                playing.request.def.close.is_some() && playing.request.partner == Some(embrace.partner)
            });
            let squeeze = embrace.map(|embrace| {
                [embrace.squeeze, embrace.most_squeeze].map(|force| force / playing.hands.len().max(1) as f32)
            });
            let forces = squeeze.unwrap_or([LIGHT_TOUCH, f32::INFINITY]);
            playing.aim(setting, embrace.as_ref());
            playing.pose_trunk(setting, ragdoll);
            let progress = playing.hand_progress();
            for hand in &mut playing.hands {
                let force = match (playing.stage, squeeze) {
                    (Stage::Reach | Stage::Hold, _) if progress > 0.97 => {
                        hand.correct(setting, forces, squeeze.is_some())
                    }
                    _ => forces[0],
                };
                let is_brisk = (squeeze.is_none() && playing.stage != Stage::Hold) || hand.is_moving();
                let effort = force + SPARE_EFFORT[usize::from(is_brisk)];
                let poses = pose_hand(hand, setting, ragdoll, (progress, effort), log).into_iter().flatten();
                hand.side
                    .arm()
                    .into_iter()
                    .zip(poses)
                    .for_each(|(part, pose)| lying[part as usize] = Some(pose));
            }
            lying[Part::Head as usize] = playing.mouth.as_ref().map(|mouth| mouth.lying(setting.own));
        }
        if let Some(carry) = &mut self.carry {
            carry.aim(setting.own, ragdoll.place(), ragdoll.blueprint().lowest(&ragdoll.unedited()));
            let weight = carry.prop.mass
                * STANDARD_GRAVITY
                * smoothstep(0.0, 0.3, carry.lifted)
                * f32::from(!carry.is_dropped)
                / carry.hands.len() as f32;
            for hand in &mut carry.hands {
                hand.correct(setting, [0.0; 2], false);
                pose_hand(hand, setting, ragdoll, (carry.grasp, 1.5 * weight + SPARE_EFFORT[1]), log);
                ragdoll.apply_force(hand.side.hand(), Vec3::NEG_Y * weight);
            }
        }
        lying
    }
}

fn pose_hand(
    hand: &mut Hand,
    setting: &Setting,
    ragdoll: &mut Ragdoll,
    (progress, effort): (f32, f32),
    log: &mut Vec<Correction>,
) -> Option<[Pose; 3]> {
    let (base, arm) = (ragdoll.unedited(), hand.side.arm());
    let (mut posture, blueprint) = ragdoll.target().filter(|_| progress > 0.0)?;
    let lying =
        hand.apply(setting, &Body::new(blueprint, base, setting.limits()), &mut posture, progress, log);
    for part in arm {
        ragdoll.limit_effort(part, effort / smoothstep(0.0, 0.2, progress).max(0.05));
        ragdoll.brace(part, smoothstep(0.0, 0.5, progress));
        if setting.debug.ignores_limits {
            ragdoll.unlimit(part);
        }
    }
    Some(lying)
}

impl Playing {
    fn aim(&mut self, setting: &Setting, embrace: Option<&Embrace>) {
        let partner = setting.partner.filter(|_| self.outcome != Some(super::Outcome::TargetLost));
        let hovering = (matches!(self.request.task, Task::HugBack) && self.age < HOVERING[1]).then(|| {
            Gesture { lift: HOVER * smoothstep(HOVERING[1], HOVERING[0], self.age), ..Gesture::default() }
        });
        let (caress, is_only) = (embrace.and_then(|embrace| embrace.caress), self.hands.len() == 1);
        for (hand, partner) in self.hands.iter_mut().zip(partner.into_iter().cycle()) {
            let caress = caress.map(|caress| caress.gesture(hand.side, is_only));
            hand.aim(partner, self.held_for, hovering.or(caress), setting.dt);
        }
        if self.outcome.is_some() {
            return;
        }
        if let Some((lean, partner)) = self.lean.as_mut().zip(partner) {
            lean.aim(
                setting,
                partner,
                embrace.map(|embrace| embrace.pressure),
                self.hands.iter().any(Hand::falls_short),
            );
        } else if self.request.freedom < Freedom::InPlace
            && self.request.def.close.is_none()
            && self.mouth.is_none()
            && self.progress > 0.8
        {
            let shortfall = self.hands.iter().map(|hand| hand.overreach).fold(-0.05, f32::max);
            self.extra_bend = (self.extra_bend + shortfall * BENDING_RATE * setting.dt)
                .clamp(0.0, MAX_EXTRA_BEND * (1.0 - 0.7 * self.plan.trunk.kneel));
        }
    }

    fn pose_trunk(&mut self, setting: &Setting, ragdoll: &mut Ragdoll) {
        let level = self.request.floor_plan(setting, ragdoll);
        let Some((mut posture, blueprint)) = ragdoll.target() else { return };
        let (def, weight) = (self.request.def.clone(), smoothstep(0.0, 1.0, self.progress));
        self.lean.iter().for_each(|lean| lean.apply(&mut posture, &def, weight));
        let body = Body::new(blueprint, blueprint.frames(posture.pose), setting.limits());
        if let Some(mouth) = self.mouth.as_mut().filter(|_| self.outcome.is_none()) {
            let trunk = (self.request.freedom < Freedom::InPlace).then_some(&mut self.plan.trunk);
            mouth.aim(setting, &body, trunk, self.held_for, self.progress > 0.9);
        }
        if std::mem::take(&mut self.has_new_hands) {
            let frames =
                body.pose(&self.plan.trunk.scaled(if self.plan.trunk.time() > 0.9 { 0.95 } else { 0.6 }));
            let times =
                self.hands.iter_mut().map(|hand| hand.find_way(setting, &body, &posture, &frames, level));
            let time = times.fold(0.0, f32::max);
            self.allow_hands(time);
        }
        let trunk = self.trunk();
        let mut frames = body.pose(&trunk);
        self.gaze.follow(
            &frames,
            self.interest(setting),
            if self.mouth.is_some() { 1.0 - weight } else { 1.0 },
            setting.dt,
        );
        self.gaze.apply(&body, &mut frames);
        match &self.mouth {
            Some(mouth) => mouth.turn_head(&body, &mut frames, weight),
            None if self.lean.is_none() => {
                tilt_head(&body, &mut frames, def.tilt * weight * self.tilt_sign(), def.close.is_some())
            }
            None => {}
        }
        body.write(&frames, &mut posture, (trunk.drop * 10.0 + trunk.kneel * 4.0).clamp(0.0, 1.0));
        if self.request.freedom < Freedom::InPlace {
            self.hang_arms(&mut posture, &body, &trunk);
        }
        let is_posed = self.plan.trunk != Trunk::default() || self.extra_bend > 0.0;
        [Part::Spine, Part::Chest, Part::Head]
            .into_iter()
            .filter(|_| is_posed)
            .for_each(|part| ragdoll.brace(part, weight));
    }

    /// Lips that meet tilt the same way as each other's, so that the noses pass.
    fn tilt_sign(&self) -> f32 {
        if self.request.def.contacts.iter().any(|contact| contact.is_mouth) { -1.0 } else { 1.0 }
    }

    /// The point that it looks at.
    fn interest(&self, setting: &Setting) -> Option<Vec3> {
        if self.stage > Stage::Release || (self.stage == Stage::Release && self.progress < 0.6) {
            return None;
        }
        let goal = self
            .hands
            .first()
            .map(|hand| hand.goal)
            .or(self.plan.hands.first().map(|landing| landing.goal))
            .map(|goal| goal.on.point);
        let face = setting.partner.map(|partner| partner.eyes);
        match self.request.def.look {
            Look::Target => goal.or(face),
            // It watches its hand until that is nearly there.
            Look::Face => goal.filter(|_| self.stage == Stage::Reach && self.progress < 0.6).or(face),
            Look::None => None,
        }
    }

    /// Arms hang straight down from a trunk that bends, and come down from a rest pose that holds them out.
    fn hang_arms(&self, posture: &mut Posture, body: &Body, trunk: &Trunk) {
        for side in self.idle_arms() {
            posture.turn(side.arm()[0], body.lowering(side) * smoothstep(0.0, 1.0, self.presence));
            if !self.request.wishes.is_empty() {
                posture.turn(side.arm()[0], body.hanging(trunk));
            }
        }
    }
}
