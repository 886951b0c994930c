//! The two ends of a `PhysicsBody`'s pose packets.

use super::PhysicsBody;
use crate::report;
use crate::stage::{self, PendingSignal};
use embrace_sim::body::player::PlayerPose;
use embrace_sim::net::{Fault, PlayerReceiver};
use embrace_sim::physics::World;
use godot::prelude::*;

#[derive(Default)]
pub(super) struct RemoteState {
    receiver: PlayerReceiver,
    /// For the coming tick. `None` until a packet has come.
    pub pose: Option<PlayerPose>,
    /// One bad packet is reported, since a peer could send any number.
    has_reported: bool,
    pub is_masked: bool,
}

impl RemoteState {
    pub fn is_silent(&self) -> bool {
        self.receiver.is_silent()
    }

    pub fn advance(&mut self, world: Option<&World>, dt: f32) {
        self.pose = self.receiver.advance(world, dt);
    }
}

impl PhysicsBody {
    /// Empty for a copy, and for a body that has no head to follow.
    pub fn pose_packet(&mut self) -> Vec<u8> {
        self.join();
        self.read(|player, world| self.sender.packet(player, world))
            .filter(|_| !self.is_remote)
            .unwrap_or_default()
    }

    pub fn take_pose_packet(&mut self, packet: &[u8]) -> Result<(), Fault> {
        self.remote.receiver.push(packet)
    }

    pub(super) fn report_packet(&mut self, fault: Option<String>) {
        if let Some(fault) = fault.filter(|_| !self.remote.has_reported) {
            self.remote.has_reported = true;
            report::dropped_packet(&self.node(), &fault);
        }
    }

    /// Starts again as a copy or as a local body.
    pub fn restart(&mut self, is_remote: bool) {
        stage::Member::leave(self);
        (self.is_remote, self.remote, self.rig) = (is_remote, RemoteState::default(), None);
        self.base_mut().update_configuration_warnings();
    }

    /// Hides a copy that is too near a player who does not want it there, and shows it again.
    pub(super) fn show_mask(&mut self, is_masked: bool) {
        if std::mem::replace(&mut self.remote.is_masked, is_masked) != is_masked {
            self.get_skeleton()
                .iter_mut()
                .for_each(|skeleton| _ = skeleton.call_deferred("set_visible", vslice![!is_masked]));
            stage::post(PendingSignal::with_values(
                self.base().instance_id(),
                "masked_changed",
                vslice![is_masked],
            ));
        }
    }
}
