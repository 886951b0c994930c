//! The contacts that are left out during a touch, because rigid hulls would catch where people do not.

use super::Toucher;
use super::penetration::FLESH;
use super::playing::TouchPhase;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, RagdollView};
use crate::physics::World;
use crate::{Part, PartSet, Side};

impl Toucher {
    pub(super) fn exclude_collisions(
        &self,
        ragdoll: &RagdollView,
        partner: Option<&BodySnapshot>,
        world: &World,
        control: &mut ControlTarget,
    ) {
        let (is_walking, contacts) = (control.is_walking(), &mut control.contacts);
        // A bulky upper arm would catch on its own body.
        let hands = || {
            self.playing
                .iter()
                .flat_map(|playing| &playing.hands)
                .chain(self.carry.iter().flat_map(|carry| &carry.hands))
        };
        for (hand, part) in
            hands().flat_map(|hand| [Part::Hips, Part::Spine, Part::Head].map(|part| (hand, part)))
        {
            contacts.pass_through(ragdoll.handle(hand.side.arm()[0]), ragdoll.handle(part).body, 0.0);
        }
        for (hand, part) in hands().flat_map(|hand| {
            [Part::Hips, Part::Spine, Part::Chest, hand.side.leg()[0]].map(|part| (hand, part))
        }) {
            contacts.allow_penetration(ragdoll.handle(hand.side.arm()[1]), ragdoll.handle(part), FLESH);
        }
        if let [first, second] = self.playing.as_ref().map_or(&[][..], |playing| &playing.hands) {
            // Two hands that go round a slim body slide over each other.
            for (own, other) in
                first.side.arm()[1..].iter().flat_map(|own| second.side.arm().map(|other| (*own, other)))
            {
                contacts.pass_through(ragdoll.handle(own), ragdoll.handle(other).body, 0.0);
            }
        }
        let handled = self.playing.as_ref().and_then(|playing| playing.request.prop());
        let pieces = self
            .carry
            .as_ref()
            .map(|carry| &carry.prop)
            .or(handled)
            .into_iter()
            .flat_map(|prop| &prop.pieces);
        for &piece in pieces {
            let Some(body) = world.scenery_body(piece) else { continue };
            Part::ALL.into_iter().for_each(|part| contacts.pass_through(ragdoll.handle(part), body, 0.02));
        }

        let Some((playing, partner)) =
            self.playing.as_ref().zip(partner).filter(|(_, partner)| !partner.is_player)
        else {
            return;
        };
        // Long hair or a hood would catch on the shoulders of a head that turns.
        for side in Side::BOTH {
            let handles = [Part::Head, side.arm()[0]];
            let pairs = [
                handles.map(|part| Some(ragdoll.handle(part))),
                handles.map(|part| partner.handles[part as usize]),
            ];
            for (head, arm) in pairs.into_iter().filter_map(|[head, arm]| head.zip(arm)) {
                contacts.pass_through(head, arm.body, 0.0);
            }
        }
        let mut pass = |own: PartSet, others: PartSet| {
            for (part, other) in own.iter().flat_map(|part| {
                others
                    .iter()
                    .filter_map(|other| partner.handles[other as usize])
                    .map(move |other| (part, other))
            }) {
                contacts.pass_through(ragdoll.handle(part), other.body, 0.0);
            }
        };
        let legs: PartSet = Part::ALL.into_iter().filter(|part| part.is_leg()).collect();
        // A route keeps the body clear, and does not plan each swing of a foot or an arm.
        if is_walking {
            let shins = Side::BOTH.into_iter().flat_map(|side| [side.leg()[1], side.foot()]).collect();
            pass(shins, shins);
            pass(PartSet::ARMS, PartSet::ARMS);
            pass(legs.iter().chain([Part::Hips]).collect(), PartSet::ARMS);
        }
        // Arms that a rest pose holds out may start inside the other body.
        if playing.plan.relaxes && playing.stage == TouchPhase::Approach && playing.presence < 1.0 {
            pass(PartSet::ALL, PartSet::ARMS);
            pass(PartSet::ARMS, PartSet::ALL);
        }
        // In an embrace, arms slide over each other and knees past each other.
        if playing.request.def.close.is_some() || playing.plan.mouth.is_some() {
            let limbs = legs.iter().chain(PartSet::ARMS.iter()).collect();
            pass(limbs, limbs);
        }
        // Knees go farther forward on the way down than where they end.
        if playing.plan.trunk.kneel > 0.0 || playing.plan.trunk.drop > 0.0 {
            pass(legs, legs);
        }
    }
}
