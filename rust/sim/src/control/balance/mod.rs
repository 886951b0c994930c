//! The layer that keeps a humanoid on its feet, and gets it back on them. It is a state machine over standing,
//! locomotion, falling and getting up, and owns the locomotion goal. It edits the target pose, and says how much assist
//! and friction there may be.
//!
//! ```text
//! standing --capture point leaves the support--> staggering --too fast, low or tilted--> fallen
//!     ^---------calm, with the feet back in place-----'  ^-------getting_up <----at rest----'
//! ```
//!
//! The *capture point* is where the body would have to stand to come to rest: the centre of mass, plus
//! its velocity over the pendulum's frequency. Here it also includes the lever of any steady push, so a
//! force that would tip the body makes it step even if the assist could have held it.

mod clip_motion;
mod context;
mod fall;
mod get_up;
mod ground_fit;
mod key_pose;
mod rising;
mod running;
mod self_collision;
mod stance;
mod standing;
mod stepping;
mod support_view;
mod trunk_compliance;

use crate::body::BodyEvent;
use crate::body::ragdoll::{
    Assist, BalanceReset, BalanceStatus, ControlTarget, LocomotionGoal, Priority, RagdollView, State,
};
use crate::control::{Layer, LayerContext};
use crate::core::math::{Pose, flat};
use crate::{PartSet, Side};
use context::BalanceContext;
use fall::Fall;
use get_up::GetUp;
use self_collision::exclude_self_collisions;
use standing::Stand;
use stepping::Stepping;
pub(crate) use support_view::SupportView;
use trunk_compliance::TrunkCompliance;

/// How long the hand-overs take, in seconds: into standing or stepping, into a fall, and into getting up.
const STANDING_HAND_OVER: f32 = 0.4;
const FALLING_HAND_OVER: f32 = 0.15;
const RISING_HAND_OVER: f32 = 0.6;

/// Whatever steadies it goes on doing so for this many seconds.
const STEADYING_TIME: f32 = 2.0;

/// After this many failed tries, getting up has the larger assist. Some rigs have no knees to do it with.
const UNAIDED_TRIES: u32 = 2;

enum BalancePhase {
    Stand(Box<Stand>),
    Step(Box<Stepping>),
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

impl Default for BalancePhase {
    fn default() -> Self {
        Self::Stand(Box::default())
    }
}

#[derive(Default)]
pub(crate) struct BalanceLayer {
    phase: BalancePhase,
    compliance: TrunkCompliance,
    /// It holds until the body is no longer fallen, also through a change of mode.
    is_asked_up: bool,
    failed_tries: u32,
    /// Set from getting up until it stands.
    is_rising: bool,
    /// Set from then until its feet are in the clip's stance.
    has_risen: bool,
    /// Seconds for which it is still steadied.
    steadied_for: f32,
}

impl Layer for BalanceLayer {
    /// The ragdoll itself stays awake unless it is at ease.
    fn is_idle(&self) -> bool {
        true
    }

    fn shift(&mut self, by: Pose) {
        match &mut self.phase {
            BalancePhase::Stand(stand) => stand.shift(by),
            BalancePhase::Step(steps) => steps.shift(by),
            BalancePhase::GetUp(get_up) => get_up.shift(by),
            BalancePhase::Fall(_) | BalancePhase::Unsure => {}
        }
    }

    fn apply(
        &mut self,
        &LayerContext { ragdoll, world, dt, .. }: &LayerContext,
        control: &mut ControlTarget,
    ) {
        self.follow_interruptions(ragdoll);
        if !ragdoll.needs_balance {
            return;
        }
        let context = BalanceContext {
            free_arms: control.free_arms(),
            is_posed: control.is_trunk_braced(),
            dt,
            ..BalanceContext::new(world, ragdoll)
        };
        self.steadied_for = if control.is_steadied { STEADYING_TIME } else { self.steadied_for - dt };
        let was_standing = self.state() == State::Standing;
        let next = self.run_phase(&context, ragdoll, control);
        next.into_iter().for_each(|next| self.change_phase(next, &context, control));
        self.is_asked_up &= self.state() == State::Fallen;
        if was_standing && self.state() == State::Staggering {
            let direction =
                flat(context.velocity + ragdoll.push / context.blueprint.total_mass).normalize_or_zero();
            control.events.push(BodyEvent::Staggered { direction });
        }
        if self.is_aided(&context) && control.support.assist != Assist::None {
            (control.support.assist, control.support.force_share) = (Assist::Unfailing, 1.0);
        }
        control.balance = self.status();
        // A touch's posture has been planned within the ranges, so the legs have no call to pass theirs.
        let is_touching = Side::BOTH.iter().any(|&side| !control.may_use_arm(side, Priority::Hug));
        if is_touching
            && context.is_posed
            && control.balance.is_at_ease()
            && !control.balance.is_clip_stepping
        {
            control.support.poses = PartSet::default();
        }
        exclude_self_collisions(&context, ragdoll, control);
    }
}

impl BalanceLayer {
    fn state(&self) -> State {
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

    fn status(&self) -> BalanceStatus {
        BalanceStatus {
            state: self.state(),
            is_stepping: matches!(self.phase, BalancePhase::Step(_)),
            is_clip_stepping: matches!(&self.phase, BalancePhase::Stand(stand) if stand.is_clip_stepping()),
            is_following_get_up_clip: matches!(&self.phase, BalancePhase::GetUp(get_up) if get_up.clip().is_some()),
        }
    }

    fn follow_interruptions(&mut self, ragdoll: &RagdollView) {
        match ragdoll.interruptions.reset {
            Some(BalanceReset::Standing) => *self = Self::default(),
            Some(BalanceReset::Fallen) => {
                *self = Self { phase: BalancePhase::Fall(Fall::default()), ..Self::default() }
            }
            Some(BalanceReset::Unknown) => self.phase = BalancePhase::Unsure,
            None => {}
        }
        self.is_asked_up |= ragdoll.interruptions.is_asked_up;
        match &mut self.phase {
            BalancePhase::Stand(stand) if ragdoll.interruptions.has_skipped => stand.forget_place(),
            BalancePhase::Fall(fall) => fall.is_asked_up |= self.is_asked_up,
            _ => {}
        }
    }

    fn is_aided(&self, context: &BalanceContext) -> bool {
        !context.settings.can_fall
            || (self.steadied_for > 0.0 && self.state() == State::Staggering)
            || self.failed_tries >= UNAIDED_TRIES
    }

    fn run_phase(
        &mut self,
        context: &BalanceContext,
        ragdoll: &RagdollView,
        control: &mut ControlTarget,
    ) -> Option<Next> {
        let (push, mut pose) = (ragdoll.push, control.pose());
        let goal = (control.locomotion.winner()).map(|goal| LocomotionGoal {
            speed: goal.speed.map(|speed| speed.min(ragdoll.fastest_speed())),
            ..goal
        });
        if goal.is_some()
            && matches!(self.phase, BalancePhase::Stand(_))
            && !context.is_settling
            && context.is_upright()
        {
            self.phase = BalancePhase::Step(Stepping::new(context, false));
        }
        let next;
        (control.support, next) = match &mut self.phase {
            BalancePhase::Stand(stand) => {
                stand.update(context, &mut pose, &mut self.compliance, push, ragdoll.root_velocity)
            }
            BalancePhase::Step(steps) => {
                self.compliance.apply(context, &mut pose, push);
                steps.update(context, &mut pose, push, goal)
            }
            BalancePhase::Fall(fall) => fall.update(context, &mut pose),
            BalancePhase::GetUp(get_up) => get_up.update(context, &mut pose),
            BalancePhase::Unsure => {
                let next = if context.is_upright() { Next::Stagger } else { Next::Fall };
                (Fall::new(context).update(context, &mut pose).0, Some(next))
            }
        };
        control.set_pose(pose);
        if let BalancePhase::Stand(stand) = &self.phase
            && let Some(seconds) = stand.rising.hand_over
        {
            control.hand_over(seconds);
        }
        let landed = match &self.phase {
            BalancePhase::Stand(stand) => stand.landed(),
            BalancePhase::Step(steps) => steps.landed,
            _ => None,
        };
        control.events.extend(landed.map(|side| BodyEvent::Stepped {
            side,
            position:
                context.sole_centre(side, context.frame(side.foot())).with_y(context.lowest_of_sole(side)),
            speed: flat(context.velocity).length(),
        }));
        if self.is_rising && matches!(&self.phase, BalancePhase::Step(steps) if steps.is_tidying) {
            (self.is_rising, self.has_risen) = (false, true);
            control.events.push(BodyEvent::GotUp);
        }
        next
    }

    fn change_phase(&mut self, next: Next, context: &BalanceContext, control: &mut ControlTarget) {
        let was_unsure = matches!(self.phase, BalancePhase::Unsure);
        match next {
            Next::Stand => {
                (self.phase, self.has_risen, self.failed_tries) = Default::default();
                control.locomotion.cancel_up_to(Priority::Touch);
                control.hand_over(STANDING_HAND_OVER);
            }
            Next::Stagger => {
                if self.state() != State::Standing {
                    control.hand_over(STANDING_HAND_OVER);
                }
                self.phase = BalancePhase::Step(Stepping::new(context, true));
            }
            Next::Fall if self.is_aided(context) && !was_unsure => {}
            Next::Fall if self.steadied_for > 0.0 && self.state() == State::Standing => {
                self.phase = BalancePhase::Step(Stepping::new(context, true));
            }
            Next::Fall => {
                control.locomotion.cancel_up_to(Priority::Touch);
                self.failed_tries += u32::from(std::mem::take(&mut self.is_rising));
                let direction = flat(context.velocity).normalize_or_zero();
                control.events.extend((!was_unsure).then_some(BodyEvent::Fell { direction }));
                self.phase = BalancePhase::Fall(Fall::new(context));
                control.hand_over(FALLING_HAND_OVER);
            }
            Next::GetUp => {
                let get_up = GetUp::new(context, self.failed_tries == 0);
                control
                    .events
                    .extend(get_up.clip().map(|from_back| BodyEvent::GetUpClipWanted { from_back }));
                (self.phase, self.is_rising) = (BalancePhase::GetUp(get_up), true);
                control.hand_over(RISING_HAND_OVER);
            }
        }
    }
}
