//! Passes messages between the `EmbraceSync` nodes of one `SceneMultiplayer` and their fellows on other peers.
//!
//! They go as raw bytes, and not as calls. A call to a node that a peer has not spawned yet is an error there.

use embrace_sim::net::{Address, Envelope, Fault, Message, RateLimit};
use embrace_sim::physics::BodyId;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::{OfflineMultiplayerPeer, SceneMultiplayer};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

thread_local! {
    static ROUTERS: RefCell<BTreeMap<InstanceId, Weak<Router>>> = RefCell::default();
}

/// What has come for one body since its last tick.
#[derive(Default)]
pub struct Inbox {
    pub messages: Vec<Message>,
    /// A copy wants the status.
    pub is_asked: bool,
    pub fault: Option<Fault>,
}

struct Endpoint {
    body: BodyId,
    authority: i32,
    inbox: Inbox,
    rate_limit: RateLimit,
}

#[derive(Default)]
struct Endpoints(RefCell<BTreeMap<Address, Endpoint>>);

impl Endpoints {
    fn deliver(&self, sender: i32, bytes: &[u8]) -> Option<()> {
        let (envelope, mut endpoints) = (Envelope::new(bytes)?, self.0.borrow_mut());
        let Endpoint { authority, inbox, rate_limit, .. } = endpoints.get_mut(&envelope.address)?;
        if envelope.is_request() {
            inbox.is_asked = true;
            return None;
        }
        let admitted =
            if sender == *authority { rate_limit.admit() } else { Err(Fault::NotAuthority(sender)) };
        match admitted.and_then(|()| envelope.open()) {
            Ok(message) => inbox.messages.push(message),
            Err(fault) => inbox.fault = inbox.fault.or(Some(fault)),
        }
        None
    }
}

pub struct Router {
    api: Gd<SceneMultiplayer>,
    on_packet: Callable,
    endpoints: Rc<Endpoints>,
}

impl Router {
    pub fn of(mut api: Gd<SceneMultiplayer>) -> Rc<Self> {
        let id = api.instance_id();
        ROUTERS.with_borrow_mut(|routers| {
            routers.retain(|_, router| router.strong_count() > 0);
            routers.get(&id).and_then(Weak::upgrade).unwrap_or_else(|| {
                let endpoints = Rc::<Endpoints>::default();
                let listener = endpoints.clone();
                let on_packet = Callable::from_fn("embrace_packet", move |arguments| {
                    if let [sender, bytes] = arguments
                        && let (Ok(sender), Ok(bytes)) = (sender.try_to(), bytes.try_to::<PackedByteArray>())
                    {
                        listener.deliver(sender, bytes.as_slice());
                    }
                });
                api.connect("peer_packet", &on_packet);
                let router = Rc::new(Self { api, on_packet, endpoints });
                routers.insert(id, Rc::downgrade(&router));
                router
            })
        })
    }

    pub fn serves(&self, api: &Gd<SceneMultiplayer>) -> bool {
        self.api == *api
    }

    /// This peer's id, while it is connected.
    pub fn own_id(&self) -> Option<i32> {
        let peer = self.api.clone().get_multiplayer_peer()?;
        let is_connected = peer.get_connection_status() == ConnectionStatus::CONNECTED;
        (is_connected && peer.clone().try_cast::<OfflineMultiplayerPeer>().is_err())
            .then(|| peer.get_unique_id())
    }

    /// The node that paths on the wire start from.
    pub fn root(&self, near: &Gd<Node>) -> Option<Gd<Node>> {
        near.get_node_or_null(&self.api.get_root_path())
    }

    pub fn is_taken(&self, address: Address) -> bool {
        self.endpoints.0.borrow().contains_key(&address)
    }

    /// Begins to take a body's messages, or goes on doing so. Gives those that have come.
    pub fn collect(&self, address: Address, body: BodyId, authority: i32, dt: f32) -> Inbox {
        let mut endpoints = self.endpoints.0.borrow_mut();
        let (inbox, rate_limit) = Default::default();
        let endpoint = endpoints.entry(address).or_insert(Endpoint { body, authority, inbox, rate_limit });
        (endpoint.body, endpoint.authority) = (body, authority);
        endpoint.rate_limit.advance(dt);
        std::mem::take(&mut endpoint.inbox)
    }

    pub fn remove(&self, address: Address) {
        self.endpoints.0.borrow_mut().remove(&address);
    }

    /// One that names no body, for a body that is not shared.
    pub fn address_of(&self, body: BodyId) -> Address {
        let endpoints = self.endpoints.0.borrow();
        endpoints
            .iter()
            .find(|(_, endpoint)| endpoint.body == body)
            .map(|(address, _)| *address)
            .unwrap_or_default()
    }

    /// Likewise.
    pub fn body_at(&self, address: Address) -> BodyId {
        self.endpoints.0.borrow().get(&address).map_or(BodyId(0), |endpoint| endpoint.body)
    }

    /// To one peer, or with `None` to all.
    pub fn send(&self, address: Address, message: &Message, to: Option<i32>) {
        let (mut api, is_status) = (self.api.clone(), matches!(message, Message::Status(..)));
        let peers = api.get_peers();
        if self.own_id().is_some() && to.map_or(!peers.is_empty(), |peer| peers.contains(peer)) {
            let mode = if is_status { TransferMode::RELIABLE } else { TransferMode::UNRELIABLE };
            api.send_bytes_ex(&message.encode(address).into()).id(to.unwrap_or(0)).mode(mode).done();
        }
    }
}

impl Drop for Router {
    fn drop(&mut self) {
        self.api.disconnect("peer_packet", &self.on_packet);
    }
}
