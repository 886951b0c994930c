//! The `PhysicsBody` or the `ActiveRagdoll` that a node is directly under.

use super::{ActiveRagdoll, PhysicsBody, child_of_type};
use crate::report::ErrorLatch;
use crate::stage::{BodyHandle, StageMembership, registry_revision};
use embrace_sim::Simulation;
use embrace_sim::physics::BodyId;
use godot::prelude::*;

#[derive(Clone)]
pub enum Body {
    Player(Gd<PhysicsBody>),
    Character(Gd<ActiveRagdoll>),
}

impl Body {
    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Player(player) => player.clone().upcast(),
            Self::Character(ragdoll) => ragdoll.clone().upcast(),
        }
    }
}

/// The body of a `T`, which has one such child. Otherwise what to tell the user.
pub fn body_of<T: Inherits<Node>>(node: &Node) -> Result<Body, String> {
    let parent = node.get_parent();
    let cast = |parent: Gd<Node>| {
        parent.try_cast().map(Body::Player).or_else(|parent| parent.try_cast().map(Body::Character)).ok()
    };
    let (Some(body), Some(spatial)) =
        (parent.clone().and_then(cast), node.get_parent().and_then(|own| own.try_cast::<Node3D>().ok()))
    else {
        let found = parent.map_or("nothing".to_owned(), |parent| {
            format!("{} \"{}\"", parent.get_class(), parent.get_name())
        });
        return Err(format!(
            "its parent must be of type ActiveRagdoll or PhysicsBody, but is {found}. Move it directly under the ActiveRagdoll or the PhysicsBody."
        ));
    };
    if child_of_type::<T>(&spatial)
        .is_some_and(|first| first.upcast::<Node>().get_index() != node.get_index())
    {
        return Err(format!("its {} already has a {}. Remove this one.", spatial.get_class(), T::class_id()));
    }
    Ok(body)
}

/// It is looked up again only once nodes have come or gone.
#[derive(Default)]
pub struct ParentBody {
    body: Option<Body>,
    pub handle: Option<BodyHandle>,
    revision: Option<u64>,
    error_latch: ErrorLatch,
}

impl ParentBody {
    pub fn is_stale(&self) -> bool {
        self.revision != Some(registry_revision()) || self.with_sim(|_, _| ()).is_none()
    }

    pub fn look_up<T: Inherits<Node>>(&mut self, node: &Gd<Node>) {
        self.adopt(node, body_of::<T>(node));
    }

    /// Takes the body that was found for `node`, or reports why none was.
    pub fn adopt(&mut self, node: &Gd<Node>, found: Result<Body, String>) {
        self.body = self.error_latch.check(node, found);
        self.handle = match &self.body {
            Some(Body::Player(player)) => player.bind().membership().map(StageMembership::handle),
            Some(Body::Character(ragdoll)) => ragdoll.bind().membership().map(StageMembership::handle),
            None => None,
        };
        self.revision = Some(registry_revision());
    }

    pub fn body(&self) -> Option<Body> {
        let is_alive = |body: &&Body| match body {
            Body::Player(player) => player.is_instance_valid(),
            Body::Character(ragdoll) => ragdoll.is_instance_valid(),
        };
        self.body.as_ref().filter(is_alive).cloned()
    }

    pub fn with_sim<T>(&self, act: impl FnOnce(&mut Simulation, BodyId) -> T) -> Option<T> {
        self.handle.as_ref()?.with_sim(act)
    }

    /// False if the body is paused or disabled.
    pub fn is_running(&self) -> bool {
        self.body().map(|body| body.node()).is_none_or(|node| node.is_inside_tree() && node.can_process())
    }

    /// Has it looked up again.
    pub fn forget(&mut self) {
        self.revision = None;
    }

    pub fn leave(&mut self) {
        (self.body, self.handle) = (None, None);
    }
}
