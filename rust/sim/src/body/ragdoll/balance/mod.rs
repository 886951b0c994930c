//! Keeps a humanoid on its feet, and gets it back on them. It edits the target pose, and says how much assist and
//! friction there may be.
//!
//! ```text
//! standing --capture point leaves the support--> staggering --too fast, low or tilted--> fallen
//!     ^---------calm, with the feet back in place-----'  ^-------getting_up <----at rest----'
//! ```
//!
//! The *capture point* is where the body would have to stand to come to rest: the centre of mass, plus
//! its velocity over the pendulum's frequency. Here it also includes the lever of any steady push, so a
//! force that would tip the body makes it step even if the assist could have held it.

mod assist;
mod clip_motion;
mod context;
mod fall;
mod foot_offsets;
mod footstep;
mod get_up;
mod ground_fit;
mod key_pose;
mod pendulum;
mod running;
mod stance;
mod standing;
mod step_pose;
mod stepping;
mod trunk_compliance;

use super::{Blueprint, LocomotionGoal};
use crate::animation::Posture;
use crate::body::BodyEvent;
use crate::body::surface::Frames;
use crate::core::math::{Pose, Vec3, flat, lag_step};
use crate::physics::FrameMotion;
pub(super) use assist::{Assist, Sole, Support};
pub(super) use context::BalanceContext;
use fall::Fall;
use get_up::GetUp;
use standing::Stand;
use stepping::Stepping;
use trunk_compliance::TrunkCompliance;

/// In a hug it leans against only this share of a push. A player's body and hands do not give way as it leans, so
/// with all of it the character would bore into their chest, or back out of their arms.
const HELD_SHARE: f32 = 0.15;

/// Smooths the felt push, in seconds.
const PUSH_LAG: f32 = 0.1;

/// After this many failed tries, getting up has the larger assist. Some rigs have no knees to do it with.
const UNAIDED_TRIES: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Standing,
    Staggering,
    Fallen,
    GettingUp,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Standing => "standing",
            Self::Staggering => "staggering",
            Self::Fallen => "fallen",
            Self::GettingUp => "getting_up",
        }
    }
}

enum BalancePhase {
    Stand(Stand),
    Step(Stepping),
    Fall(Fall),
    GetUp(GetUp),
    /// It has been limp or hanging, and has yet to find out how it is placed.
    Unsure,
}

/// What a phase asks for next.
enum Next {
    Stand,
    Stagger,
    Fall,
    GetUp,
}

pub(super) struct Balance {
    /// The walk that it has been sent on. It is cleared on arrival.
    pub locomotion_goal: Option<LocomotionGoal>,
    /// For this tick, it lets a hugger move it.
    pub is_held: bool,
    phase: BalancePhase,
    give: TrunkCompliance,
    /// The level force from everything but the ground.
    push: Vec3,
    /// The velocity that the game gives the root.
    carried: Vec3,
    was_carried: bool,
    /// It holds until the body is no longer fallen, also through a change of mode.
    is_asked_up: bool,
    failed_tries: u32,
    /// Set from getting up until it stands.
    is_rising: bool,
    /// Set from then until its feet are in the clip's stance.
    has_risen: bool,
}

impl Default for Balance {
    fn default() -> Self {
        Self {
            locomotion_goal: None,
            is_held: false,
            give: TrunkCompliance::default(),
            phase: BalancePhase::Stand(Stand::default()),
            push: Vec3::ZERO,
            carried: Vec3::ZERO,
            was_carried: true,
            is_asked_up: false,
            failed_tries: 0,
            is_rising: false,
            has_risen: false,
        }
    }
}

impl Balance {
    /// Of a body that is on the floor.
    pub fn fallen() -> Self {
        Self { phase: BalancePhase::Fall(Fall::default()), was_carried: false, ..Self::default() }
    }

    /// Takes what it remembers of the world along with its floor.
    pub fn shift(&mut self, by: Pose) {
        self.locomotion_goal
            .iter_mut()
            .for_each(|locomotion_goal| locomotion_goal.goal = locomotion_goal.goal.moved(by));
        match &mut self.phase {
            BalancePhase::Stand(stand) => stand.shift(by),
            BalancePhase::Step(steps) => steps.shift(by),
            BalancePhase::GetUp(get_up) => get_up.shift(by),
            BalancePhase::Fall(_) | BalancePhase::Unsure => {}
        }
    }

    pub fn push(&self) -> Vec3 {
        self.push
    }

    pub fn state(&self) -> State {
        match self.phase {
            BalancePhase::Stand(_) => State::Standing,
            BalancePhase::Step(ref steps) if !steps.is_upset || (steps.is_tidying && self.has_risen) => {
                State::Standing
            }
            BalancePhase::Step(_) if !self.is_rising => State::Staggering,
            BalancePhase::Fall(_) | BalancePhase::Unsure => State::Fallen,
            BalancePhase::GetUp(_) | BalancePhase::Step(_) => State::GettingUp,
        }
    }

    pub fn is_following_clip(&self) -> bool {
        matches!(&self.phase, BalancePhase::GetUp(get_up) if get_up.clip().is_some())
    }

    /// Whether it is simply following its clip.
    pub fn is_at_ease(&self) -> bool {
        matches!(self.phase, BalancePhase::Stand(_))
    }

    /// Puts the target's feet where the last steps have left them.
    pub fn set_feet(&mut self, blueprint: &Blueprint, actual: &Frames, target: &mut Posture, dt: f32) {
        if let BalancePhase::Stand(stand) = &mut self.phase {
            stand.set_feet(blueprint, actual, target, dt);
        }
    }

    /// After ticks that it has missed.
    pub fn resume(&mut self) {
        if let BalancePhase::Stand(stand) = &mut self.phase {
            stand.forget_place();
        }
    }

    pub fn lose_footing(&mut self) {
        self.phase = BalancePhase::Unsure;
    }

    pub fn ask_to_get_up(&mut self) {
        self.is_asked_up = true;
    }

    pub fn feel(&mut self, push: Vec3, dt: f32) {
        let push = push * if std::mem::take(&mut self.is_held) { HELD_SHARE } else { 1.0 };
        self.push =
            if push.is_finite() { self.push.lerp(flat(push), lag_step(PUSH_LAG, dt)) } else { Vec3::ZERO };
    }

    /// Takes note of the root's motion, and gives the part of it that the body is to have, and whether it may have that already.
    pub fn follow(&mut self, carry: FrameMotion, hips: Vec3, is_carried: bool) -> (FrameMotion, bool) {
        self.carried = carry.velocity_at(hips);
        if carry.jump.is_some() {
            self.locomotion_goal = None;
            match &mut self.phase {
                BalancePhase::Stand(stand) => stand.forget_place(),
                BalancePhase::Fall(_) => {}
                _ => self.phase = BalancePhase::Unsure,
            }
        }
        match (std::mem::replace(&mut self.was_carried, is_carried), is_carried) {
            (true, true) => (carry, false),
            (false, true) => (carry.starting(), true),
            (_, false) => (carry.only_jump(), false),
        }
    }

    pub fn intend(
        &mut self,
        senses: &BalanceContext,
        target: &mut Posture,
        events: &mut Vec<BodyEvent>,
    ) -> Support {
        let was_standing = self.state() == State::Standing;
        let locomotion_goal = senses.lead.or(self.locomotion_goal);
        if locomotion_goal.is_some() && self.is_at_ease() && !senses.is_settling && senses.is_upright() {
            self.phase = BalancePhase::Step(Stepping::new(senses, false));
        }
        if let BalancePhase::Fall(fall) = &mut self.phase {
            fall.is_asked_up |= self.is_asked_up;
        }
        let support = self.run_phase(senses, target, locomotion_goal, events);
        self.is_asked_up &= self.state() == State::Fallen;
        if was_standing && self.state() == State::Staggering {
            let direction =
                flat(senses.velocity + self.push / senses.blueprint.total_mass).normalize_or_zero();
            events.push(BodyEvent::Staggered { direction });
        }
        if self.is_aided(senses) && support.assist != Assist::None {
            Support { assist: Assist::Unfailing, ..support }
        } else {
            support
        }
    }

    fn is_aided(&self, senses: &BalanceContext) -> bool {
        !senses.settings.can_fall || self.failed_tries >= UNAIDED_TRIES
    }

    fn run_phase(
        &mut self,
        senses: &BalanceContext,
        target: &mut Posture,
        locomotion_goal: Option<LocomotionGoal>,
        events: &mut Vec<BodyEvent>,
    ) -> Support {
        let (mut support, next) = match &mut self.phase {
            BalancePhase::Stand(stand) => {
                stand.intend(senses, target, &mut self.give, self.push, self.carried)
            }
            BalancePhase::Step(steps) => {
                self.give.apply(senses, target, self.push);
                steps.intend(senses, target, self.push, locomotion_goal)
            }
            BalancePhase::Fall(fall) => fall.intend(senses, target),
            BalancePhase::GetUp(get_up) => get_up.intend(senses, target),
            BalancePhase::Unsure => {
                let next = if senses.is_upright() { Next::Stagger } else { Next::Fall };
                (Fall::new(senses).intend(senses, target).0, Some(next))
            }
        };
        if self.is_rising && matches!(&self.phase, BalancePhase::Step(steps) if steps.is_tidying) {
            (self.is_rising, self.has_risen) = (false, true);
            events.push(BodyEvent::GotUp);
        }
        let was_unsure = matches!(self.phase, BalancePhase::Unsure);
        match next {
            None => return support,
            Some(Next::Fall) if self.is_aided(senses) && !was_unsure => return support,
            Some(Next::Stand) => {
                (self.has_risen, self.locomotion_goal) = (false, None);
                (self.phase, self.failed_tries, support.blend) =
                    (BalancePhase::Stand(Stand::after_steps()), 0, Some(0.4));
            }
            Some(Next::Stagger) => {
                support.blend = (self.state() != State::Standing).then_some(0.4);
                self.phase = BalancePhase::Step(Stepping::new(senses, true));
            }
            Some(Next::Fall) => {
                self.locomotion_goal = None;
                self.failed_tries += u32::from(std::mem::take(&mut self.is_rising));
                events.extend(
                    (!was_unsure)
                        .then_some(BodyEvent::Fell { direction: flat(senses.velocity).normalize_or_zero() }),
                );
                (self.phase, support.blend) = (BalancePhase::Fall(Fall::new(senses)), Some(0.15));
            }
            Some(Next::GetUp) => {
                let get_up = GetUp::new(senses, self.failed_tries == 0);
                events.extend(get_up.clip().map(|from_back| BodyEvent::GetUpClipWanted { from_back }));
                (self.phase, self.is_rising, support.blend) = (BalancePhase::GetUp(get_up), true, Some(0.6));
            }
        }
        support
    }
}
