//! The contacts of a body with itself that would trip it or jam a leg.

use super::BalanceContext;
use crate::body::ragdoll::{ControlTarget, RagdollView, Sole, State};
use crate::{Part, Side};

/// A leg whose knee is bent by this many radians is drawn up.
const DRAWN_UP: f32 = 0.7;

pub(super) fn exclude_self_collisions(
    context: &BalanceContext,
    ragdoll: &RagdollView,
    control: &mut ControlTarget,
) {
    let handle = |part: Part| ragdoll.handle(part);
    for side in Side::BOTH {
        // A swinging foot that caught on the other leg would trip it.
        if control.support.soles[side as usize] == Sole::Glides {
            control
                .contacts
                .pass_between([side.leg()[1], side.foot()].map(handle), side.other().leg().map(handle));
        }
        // A short leg that is drawn up would jam against a trunk that overhangs it.
        let [thigh, shin, _] = side.leg().map(|part| context.frame(part).rotation);
        if control.balance.state != State::Fallen && thigh.angle_between(shin) > DRAWN_UP {
            for part in side.leg() {
                // Parts that never collide always overlap, and so would stay on the list of those that pass.
                let others = Part::TORSO.into_iter().chain(side.leg());
                let others = others.filter(|&other| context.blueprint.collides(part, other));
                control.contacts.pass_between([handle(part)], others.map(handle));
            }
        }
    }
}
