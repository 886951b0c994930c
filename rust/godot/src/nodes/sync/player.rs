//! Shares a player: the pose, what they allow, and which props they hold.

use super::Link;
use crate::bridge::{prop, scenery_id};
use crate::convert::{pose, transform};
use crate::nodes::PhysicsBody;
use crate::nodes::parent_body::ParentBody;
use crate::stage::owner_node;
use embrace_sim::Side;
use embrace_sim::body::Consent;
use embrace_sim::core::math::Pose;
use embrace_sim::net::{HeldProp, Message, PlayerStatus, SendClock, Status};
use embrace_sim::physics::Owner;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct PlayerSync {
    /// On the owner: the clock of the statuses, and what the last one was made from.
    clock: SendClock,
    sent: (Option<Arc<Consent>>, [Option<Owner>; 2]),
    /// On a copy: what the owner has said, and whether each prop has yet to be brought to the hand.
    consent: Option<Arc<Consent>>,
    props: [Option<(HeldProp, bool)>; 2],
}

impl PlayerSync {
    pub fn take_status(&mut self, status: PlayerStatus) {
        (self.consent, self.props) =
            (status.consent.map(Arc::new), status.props.map(|prop| prop.zip(Some(true))));
    }
}

impl Link {
    pub(super) fn send_player(&mut self, mut body: Gd<PhysicsBody>, is_asked: bool) {
        if self.player.clock.advance(self.dt) {
            let packet = body.bind_mut().pose_packet();
            Some(packet)
                .filter(|packet| !packet.is_empty())
                .into_iter()
                .for_each(|packet| self.send(&Message::Pose(packet)));
        }
        let Some(status) = self.player_status(&body.bind(), is_asked) else { return };
        self.send(&Message::status(&self.player.clock, Status::Player(status)));
    }

    /// `None` unless it has changed, or `is_asked` for.
    fn player_status(&mut self, body: &PhysicsBody, is_asked: bool) -> Option<PlayerStatus> {
        let membership = body.membership()?;
        let stage = membership.stage();
        let player = stage.sim.player(membership.id)?;
        let now = (
            player.consent.clone(),
            Side::BOTH.map(|side| player.held(side).filter(|held| held.body().is_none())),
        );
        if std::mem::replace(&mut self.player.sent, now.clone()) == now && !is_asked {
            return None;
        }
        let held = |side: Side| {
            let node =
                Gd::<Node3D>::try_from_instance_id(owner_node(now.1[side as usize]?, &stage.level)?).ok()?;
            let (path, palm) = (self.path_of(&node)?, player.part_pose(&stage.sim.world, side.hand())?);
            Some(HeldProp { path, in_palm: (palm.inverse() * pose(node.get_global_transform())?).into() })
        };
        Some(PlayerStatus { consent: now.0.as_deref().cloned(), props: Side::BOTH.map(held) })
    }

    pub(super) fn follow_player(&mut self, parent: &ParentBody) {
        let props = self.player.props.each_ref().map(|prop| {
            let node = self.node_at(&prop.as_ref()?.0.path)?.try_cast::<RigidBody3D>().ok()?;
            (!node.is_freeze_enabled()).then_some(node)
        });
        let pieces = props.each_ref().map(|prop| prop.as_ref().map(|prop| scenery_id(prop.get_rid())));
        let palms = parent.with_sim(|sim, id| {
            let player = sim.player_mut(id)?;
            player.consent.clone_from(&self.player.consent);
            Side::BOTH.into_iter().for_each(|side| player.name_prop(side, pieces[side as usize]));
            Some(Side::BOTH.map(|side| {
                sim.palm_awaiting(id, side, pieces[side as usize]?, props[side as usize].as_ref()?.get_mass())
            }))
        });
        for ((held, node), palm) in
            self.player.props.iter_mut().zip(props).zip(palms.flatten().unwrap_or_default())
        {
            let (Some((held, is_due)), Some(mut node), Some(palm)) = (held, node, palm) else { continue };
            let spatial = node.clone().upcast();
            if !prop::is_held(&spatial) && std::mem::take(is_due) && prop::may_be_claimed(&spatial) {
                let place = transform(palm * Pose::from(held.in_palm)).scaled_local(node.get_scale());
                // Moving a node runs user code, which may call this one.
                node.call_deferred("set_global_transform", vslice![place]);
                node.set_linear_velocity(Vector3::ZERO);
                node.set_angular_velocity(Vector3::ZERO);
            }
        }
    }
}
