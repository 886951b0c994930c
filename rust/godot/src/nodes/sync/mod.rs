mod character;
mod player;
mod router;

use super::parent_body::{Body, ParentBody, body_of};
use crate::report::{self, ErrorLatch};
use crate::stage::{self, GatherOrder, Member, body_id};
use character::CharacterSync;
use embrace_sim::body::ragdoll::Activity;
use embrace_sim::net::{Address, Fault, Message, Status, StatusOrder};
use godot::classes::SceneMultiplayer;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use player::PlayerSync;
use router::Router;
use std::rc::Rc;

/// In seconds: a copy repeats its request at this interval, and the authority answers no more often than the second.
const REQUEST_INTERVAL: f32 = 0.5;
const ANSWER_INTERVAL: f32 = 0.2;

/// Shares its body between peers, over Godot's `MultiplayerAPI`.
///
/// Add it directly under a `PhysicsBody` or an `ActiveRagdoll`. That body's multiplayer authority sends, and the other peers' copies follow.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct EmbraceSync {
    /// Names the body on all peers, for one whose path is not the same on all of them.
    #[export]
    #[var(set)]
    sync_id: StringName,

    parent: ParentBody,
    link: Option<Link>,
    /// One bad packet is reported, since a peer could send any number.
    has_reported: bool,
    error_latch: ErrorLatch,
    base: Base<Node3D>,
}

/// How a body is known on the network. With any change of it, all starts again.
#[derive(Clone, Copy, PartialEq)]
struct Identity {
    address: Address,
    authority: i32,
    is_copy: bool,
}

struct Link {
    router: Rc<Router>,
    /// The node that paths start from.
    root: Gd<Node>,
    identity: Identity,
    order: StatusOrder,
    /// Seconds until it may next ask, or answer.
    wait: f32,
    is_asked: bool,
    player: PlayerSync,
    character: CharacterSync,
    dt: f32,
}

impl Link {
    fn send(&self, message: &Message) {
        self.router.send(self.identity.address, message, None);
    }

    fn path_of(&self, node: &Gd<Node3D>) -> Option<String> {
        self.root.is_ancestor_of(node).then(|| self.root.get_path_to(node).to_string())
    }

    fn node_at(&self, path: &str) -> Option<Gd<Node3D>> {
        self.root.get_node_or_null(path)?.try_cast().ok()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.router.remove(self.identity.address);
    }
}

#[godot_api]
impl EmbraceSync {
    #[func]
    fn set_sync_id(&mut self, value: StringName) {
        self.sync_id = value;
        self.parent.forget();
    }
}

impl EmbraceSync {
    /// Follows any change of the network, the path or the authority.
    fn update_link(&mut self, body: &Body, has_tree_changed: bool) -> Result<(), String> {
        let node = body.node();
        let api = (node.get_multiplayer().and_then(|api| api.try_cast::<SceneMultiplayer>().ok())).ok_or(
            "it needs a SceneMultiplayer. With another MultiplayerAPI, send get_pose_packet yourself.",
        )?;
        let kept =
            self.link.as_ref().filter(|link| link.router.serves(&api) && link.root.is_instance_valid());
        let router = kept.map_or_else(|| Router::of(api), |link| link.router.clone());
        let (root, address) = match kept.filter(|_| !has_tree_changed) {
            Some(link) => (link.root.clone(), link.identity.address),
            None => {
                let root =
                    router.root(&node).ok_or("its SceneMultiplayer has no root. Set its root_path.")?;
                let name = if self.sync_id.is_empty() {
                    root.get_path_to(&node).to_string()
                } else {
                    self.sync_id.to_string()
                };
                (root, Address::named(&name))
            }
        };
        let authority = node.get_multiplayer_authority();
        // With no connection, a player stays what it was, and a character decides for itself.
        let was_copy = || matches!(body, Body::Player(player) if player.bind().is_remote);
        let identity = Identity {
            address,
            authority,
            is_copy: router.own_id().map_or_else(was_copy, |own| own != authority),
        };
        if kept.is_some_and(|link| link.identity == identity) {
            return Ok(());
        }
        self.unlink();
        if router.is_taken(address) {
            return Err(
                "another body is shared under the same name. Give this one a sync_id of its own.".to_owned()
            );
        }
        if let Body::Player(player) = body
            && (identity.is_copy || player.bind().is_remote)
        {
            player.clone().bind_mut().restart(identity.is_copy);
        }
        let (order, player, character) = Default::default();
        self.link = Some(Link {
            router,
            root,
            identity,
            order,
            wait: 0.0,
            is_asked: true,
            player,
            character,
            dt: 0.0,
        });
        Ok(())
    }

    fn unlink(&mut self) {
        if self.link.take().is_some() {
            self.parent.with_sim(|sim, id| sim.stop_sharing(id));
        }
    }

    fn receive(link: &mut Link, body: &Body, parent: &ParentBody, message: Message) -> Result<(), Fault> {
        match (message, body) {
            (Message::Pose(packet), Body::Player(player)) => {
                player.clone().bind_mut().take_pose_packet(&packet)
            }
            (Message::Pose(packet), Body::Character(_)) => link.take_character_pose(parent, &packet),
            (Message::Status(serial, _), _) if !link.order.admits(serial) => Ok(()),
            (Message::Status(_, Status::Player(status)), Body::Player(_)) => {
                link.player.take_status(status);
                Ok(())
            }
            (Message::Status(_, Status::Character(status)), Body::Character(_)) => {
                link.take_character_status(parent, status);
                Ok(())
            }
            _ => Err(Fault::Malformed),
        }
    }
}

#[godot_dyn]
impl Member for EmbraceSync {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Mover
    }

    fn gather(&mut self, dt: f32) {
        let is_stale = self.parent.is_stale();
        if is_stale {
            self.parent.look_up::<Self>(&self.to_gd().upcast());
        }
        let Some(body) = self.parent.body() else { return self.unlink() };
        let linked = self.update_link(&body, is_stale);
        if self.error_latch.concerns(&linked) {
            self.error_latch.check(&self.to_gd().upcast(), linked);
        }
        let Some(link) = &mut self.link else { return };
        let Identity { address, authority, is_copy } = link.identity;
        let inbox = link.router.collect(address, body_id(body.node().instance_id()), authority, dt);
        (link.dt, link.wait, link.is_asked) = (dt, link.wait - dt, link.is_asked || inbox.is_asked);
        self.parent.with_sim(|sim, id| sim.set_replica(id, is_copy));
        let mut fault = inbox.fault;
        for message in inbox.messages.into_iter().filter(|_| is_copy) {
            fault = fault.or(Self::receive(link, &body, &self.parent, message).err());
        }
        if is_copy {
            match &body {
                Body::Player(_) => link.follow_player(&self.parent),
                Body::Character(ragdoll) => link.follow_character(ragdoll, &self.parent),
            }
            if !link.order.is_started() && link.wait <= 0.0 {
                link.wait = REQUEST_INTERVAL;
                link.router.send(address, &Message::Request, Some(authority));
            }
        }
        if let Some(fault) = fault.filter(|_| !self.has_reported) {
            self.has_reported = true;
            report::dropped_packet(&self.to_gd().upcast(), &fault.to_string());
        }
    }

    fn publishes(&self) -> bool {
        self.link.as_ref().is_some_and(|link| !link.identity.is_copy)
    }

    fn publish(&mut self) {
        let (Some(link), Some(body), false) =
            (&mut self.link, self.parent.body(), self.parent.handle.is_none())
        else {
            return;
        };
        let is_asked = link.is_asked && link.wait <= 0.0;
        if is_asked {
            (link.is_asked, link.wait) = (false, ANSWER_INTERVAL);
        }
        match body {
            Body::Player(player) => link.send_player(player, is_asked),
            Body::Character(ragdoll) => link.send_character(&ragdoll, &self.parent, is_asked),
        }
    }

    /// A paused game goes on receiving, and what piled up would be stale.
    fn suspend(&mut self, activity: Activity) {
        match &mut self.link {
            Some(link) if activity == Activity::Paused => {
                link.router.remove(link.identity.address);
                link.order = StatusOrder::default();
            }
            _ => self.leave(),
        }
    }

    fn leave(&mut self) {
        self.unlink();
        self.parent.leave();
    }
}

#[godot_api]
impl INode3D for EmbraceSync {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(body_of::<Self>(&self.base()))
    }
}
