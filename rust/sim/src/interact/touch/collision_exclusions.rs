//! The contacts that are left out during a touch, because rigid hulls would catch where people do not.

use super::penetration::FLESH;
use super::playback::TouchPhase;
use super::{TouchContext, Toucher};
use crate::body::ragdoll::{ControlTarget, RagdollView};
use crate::core::math::smoothstep;
use crate::{Part, PartSet, Side};

/// Arms on their way round each other may brush this many metres deep, until this share of the reach. They would catch otherwise.
const ARM_BRUSHING: f32 = 0.06;
const SETTLING: f32 = 0.8;

/// An arm that has caught on the wrong side of the other's goes this many metres into that, and so slips to the right one.
const ARM_SLIPPING: f32 = 0.12;

impl Toucher {
    pub(super) fn exclude_collisions(
        &self,
        ragdoll: &RagdollView,
        &TouchContext { world, own: body, partner, .. }: &TouchContext,
        control: &mut ControlTarget,
    ) {
        /// A prop collides with the body again once they are this many metres apart.
        const SEPARATION_MARGIN: f32 = 0.02;
        let (is_walking, contacts) = (control.is_walking(), &mut control.contacts);
        // A bulky upper arm would catch on its own body.
        let hands = || {
            self.playback
                .iter()
                .flat_map(|playback| &playback.hands)
                .chain(self.carry.iter().flat_map(|carry| &carry.hands))
        };
        for (hand, part) in hands().flat_map(|hand| [Part::Hips, Part::Spine].map(|part| (hand, part))) {
            contacts.pass_through(ragdoll.handle(hand.side.arm()[0]), ragdoll.handle(part).body, 0.0);
        }
        for (hand, part) in hands().flat_map(|hand| {
            [Part::Hips, Part::Spine, Part::Chest, hand.side.leg()[0]].map(|part| (hand, part))
        }) {
            contacts.allow_penetration(ragdoll.handle(hand.side.arm()[1]), ragdoll.handle(part), FLESH);
        }
        if let [first, second] = self.playback.as_ref().map_or(&[][..], |playback| &playback.hands) {
            // Two hands that go round a slim body slide over each other.
            let [first, second] =
                [first, second].map(|hand| hand.side.arm().map(|part| ragdoll.handle(part)));
            contacts.pass_between(first[1..].iter().copied(), second);
        }
        // A hand that has caught on its own body slides past.
        let is_caught = |side: Side| {
            self.playback.as_ref().is_some_and(|playback| {
                playback.hands.iter().any(|hand| hand.side == side && playback.is_caught(hand, body))
            })
        };
        for side in Side::BOTH.into_iter().filter(|&side| is_caught(side)) {
            let own = [Part::Hips, Part::Spine, Part::Chest, Part::Head].map(|part| ragdoll.handle(part));
            contacts.pass_between(side.arm()[1..].iter().map(|&part| ragdoll.handle(part)), own);
        }
        let handled = self.playback.as_ref().and_then(|playback| playback.request.prop());
        let pieces = self
            .carry
            .as_ref()
            .map(|carry| &carry.prop)
            .or(handled)
            .into_iter()
            .flat_map(|prop| &prop.pieces);
        for &piece in pieces {
            let Some(body) = world.scenery_body(piece) else { continue };
            Part::ALL
                .into_iter()
                .for_each(|part| contacts.pass_through(ragdoll.handle(part), body, SEPARATION_MARGIN));
        }

        // Two hands on one small thing would catch on each other.
        for (hand, holder) in
            hands().zip(partner.filter(|_| handled.is_some() || self.is_giving()).into_iter().cycle())
        {
            let theirs = Side::BOTH
                .into_iter()
                .flat_map(|side| side.arm().into_iter().skip(1))
                .filter_map(|part| holder.handles[part as usize]);
            contacts.pass_between(hand.side.arm()[1..].iter().map(|&part| ragdoll.handle(part)), theirs);
        }

        let Some((playback, partner)) =
            self.playback.as_ref().zip(partner).filter(|(_, partner)| !partner.is_player)
        else {
            return;
        };
        let mut pass = |own: PartSet, others: PartSet| {
            contacts.pass_between(
                own.iter().map(|part| ragdoll.handle(part)),
                others.iter().filter_map(|other| partner.handles[other as usize]),
            )
        };
        let legs = PartSet::LEGS;
        // A route keeps the body clear, and does not plan each swing of a foot or an arm.
        if is_walking {
            let shins = Side::BOTH.into_iter().flat_map(|side| [side.leg()[1], side.foot()]).collect();
            pass(shins, shins);
            pass(PartSet::ARMS, PartSet::ARMS);
            pass(legs.iter().chain([Part::Hips]).collect(), PartSet::ARMS);
        }
        // Arms that a rest pose holds out may start inside the other body.
        if playback.plan.relaxes && playback.phase == TouchPhase::Approach && playback.presence < 1.0 {
            pass(PartSet::ALL, PartSet::ARMS);
            pass(PartSet::ARMS, PartSet::ALL);
        }
        // Knees go farther forward on the way down than where they end.
        if playback.plan.trunk.kneel > 0.0 || playback.plan.trunk.drop > 0.0 {
            pass(legs, legs);
        }
        // In an embrace, arms slide over each other and knees past each other, as flesh gives way. A hand slips through any gap.
        if playback.request.def.close.is_some() || playback.plan.mouth.is_some() {
            let hands = PartSet::of(Side::BOTH.map(Side::hand));
            pass(hands, PartSet::ARMS);
            pass(PartSet::ARMS, hands);
            let on_the_way = ARM_BRUSHING * smoothstep(1.0, SETTLING, playback.progress);
            let limbs = || legs.iter().chain(PartSet::ARMS.iter());
            for own in limbs() {
                let depth = match own.side().filter(|_| own.is_arm()) {
                    Some(side) if is_caught(side) => ARM_SLIPPING,
                    Some(_) => FLESH.max(on_the_way),
                    None => FLESH,
                };
                for other in limbs().filter_map(|other| partner.handles[other as usize]) {
                    contacts.allow_penetration(ragdoll.handle(own), other, depth);
                }
            }
        }
    }
}
