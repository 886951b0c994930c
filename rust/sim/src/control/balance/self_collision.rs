//! The contacts of a body with itself that would trip it or pin it down.

use super::BalanceContext;
use crate::animation::Frames;
use crate::body::ragdoll::{ControlTarget, RagdollView, Sole, State};
use crate::{Part, Side};

/// An arm that is this many radians from its target is trapped.
const TRAPPED: f32 = 0.7;

pub(super) fn exclude_self_collisions(
    context: &BalanceContext,
    ragdoll: &RagdollView,
    control: &mut ControlTarget,
) {
    let (target, handle) = (control.pose().frames(), |part: Part| ragdoll.handle(part));
    let on_chest =
        |all: &Frames, part: Part| all[Part::Chest as usize].rotation.inverse() * all[part as usize].rotation;
    let is_trapped =
        |&part: &Part| on_chest(&context.frames, part).angle_between(on_chest(&target, part)) > TRAPPED;
    for side in Side::BOTH {
        // A swinging foot that caught on the other leg would trip it.
        if control.support.soles[side as usize] == Sole::Glides {
            control
                .contacts
                .pass_between([side.leg()[1], side.foot()].map(handle), side.other().leg().map(handle));
        }
        // An arm that is caught under or behind the body that gets up slips through it, or it would lie there for good.
        if control.balance.state == State::GettingUp && side.arm()[..2].iter().any(is_trapped) {
            control.contacts.pass_between(side.arm().map(handle), ragdoll.handles);
        }
    }
}
