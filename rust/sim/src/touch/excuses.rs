//! The contacts that are left out during a touch, because rigid hulls would catch where people do not.

use super::Toucher;
use super::playing::Stage;
use crate::anatomy::Subject;
use crate::ragdoll::Ragdoll;
use crate::world::World;
use crate::{Part, PartSet, Side};

impl Toucher {
    pub(super) fn excuse_contacts(&self, ragdoll: &Ragdoll, partner: Option<&Subject>, world: &mut World) {
        // A bulky upper arm would catch on its own body.
        let hands = self
            .playing
            .iter()
            .flat_map(|playing| &playing.hands)
            .chain(self.carry.iter().flat_map(|carry| &carry.hands));
        for (hand, part) in
            hands.flat_map(|hand| [Part::Hips, Part::Spine, Part::Head].map(|part| (hand, part)))
        {
            world.pass_through(ragdoll.handle(hand.side.arm()[0]), ragdoll.handle(part).body, 0.0);
        }
        let handled = self.playing.as_ref().and_then(|playing| playing.request.prop());
        let pieces = self
            .carry
            .as_ref()
            .map(|carry| &carry.prop)
            .or(handled)
            .into_iter()
            .flat_map(|prop| &prop.pieces);
        for body in pieces.filter_map(|&piece| world.scenery_body(piece)).collect::<Vec<_>>() {
            Part::ALL.into_iter().for_each(|part| world.pass_through(ragdoll.handle(part), body, 0.02));
        }

        let Some((playing, partner)) =
            self.playing.as_ref().zip(partner).filter(|(_, partner)| !partner.is_player)
        else {
            return;
        };
        let mut pass = |own: PartSet, others: PartSet| {
            for (part, other) in own.iter().flat_map(|part| {
                others
                    .iter()
                    .filter_map(|other| partner.handles[other as usize])
                    .map(move |other| (part, other))
            }) {
                world.pass_through(ragdoll.handle(part), other.body, 0.0);
            }
        };
        // A route keeps the body clear, and does not plan each swing of a foot or an arm.
        if ragdoll.is_walking() {
            let shins = Side::BOTH.into_iter().flat_map(|side| [side.leg()[1], side.foot()]).collect();
            pass(shins, shins);
            pass(PartSet::ARMS, PartSet::ARMS);
        }
        // Arms that a rest pose holds out may start inside the other body.
        if playing.plan.relaxes && playing.stage == Stage::Approach && playing.presence < 1.0 {
            pass(PartSet::ALL, PartSet::ARMS);
            pass(PartSet::ARMS, PartSet::ALL);
        }
        // In an embrace, arms slide over each other and knees past each other.
        if playing.request.def.close.is_some() || playing.plan.mouth.is_some() {
            let legs = Part::ALL.into_iter().filter(|part| part.is_leg()).collect();
            pass(legs, legs);
            pass(PartSet::ARMS, PartSet::ARMS);
        }
    }
}
