use super::{ActiveRagdoll, PhysicsBody, ragdoll_of};
use crate::report::{self, Complaint};
use crate::stage::{self, Emission, Member, Rank};
use embrace_sim::touch::Refusal;
use embrace_sim::world::BodyId;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// Has its character touch another body. Touches are read from content files.
///
/// Add it directly under an `ActiveRagdoll`.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct TouchInteraction {
    /// The ragdoll that this node works for.
    ragdoll: Option<Gd<ActiveRagdoll>>,
    complaint: Complaint,
    base: Base<Node3D>,
}

#[godot_api]
impl TouchInteraction {
    /// The character has begun to reach.
    #[signal]
    fn started(touch: StringName);

    /// Every hand of the touch has landed.
    #[signal]
    fn contact_made(touch: StringName);

    /// The hands are back. `outcome` is `completed`, `stopped` or `target_lost`.
    #[signal]
    fn finished(touch: StringName, outcome: StringName);

    /// The touch cannot be made. `code` is stable, and `message` is for people.
    #[signal]
    fn refused(touch: StringName, code: StringName, message: GString);

    /// Starts a touch on `target`, a `PhysicsBody` or an `ActiveRagdoll`, once any other touch has
    /// let go. Returns false, and emits `refused`, if it cannot be made.
    #[func(gd_self)]
    fn start(this: Gd<Self>, touch: StringName, target: Option<Gd<Node>>) -> bool {
        let touch = touch.to_string();
        let target = target.and_then(join);
        let started = ragdoll_of::<Self>(&this.clone().upcast::<Node>())
            .map_err(|_| Refusal::NoBody)
            .and_then(|mut ragdoll| {
                let mut ragdoll = ragdoll.bind_mut();
                let link = ragdoll.join().ok_or(Refusal::NoBody)?;
                link.stage_mut().sim.start_touch(link.id, &touch, target.ok_or(Refusal::BadTarget)?)
            });
        started.map_err(|refusal| Emission::refused(this.instance_id(), &touch, &refusal).emit()).is_ok()
    }

    /// Lets go. `finished` follows when the hands are back.
    #[func]
    fn stop(&self) {
        if let Ok(ragdoll) = ragdoll_of::<Self>(&self.base()) {
            ragdoll.bind().edit(|character| character.toucher.stop());
        }
    }

    /// The names of all the touches that are loaded.
    #[func]
    fn get_touches(&self) -> PackedStringArray {
        crate::content::load().touch_names().map(GString::from).collect()
    }
}

/// The body of a node, which joins the simulation now if it has not had its first tick.
fn join(node: Gd<Node>) -> Option<BodyId> {
    match node.try_cast::<ActiveRagdoll>() {
        Ok(mut ragdoll) => ragdoll.bind_mut().join().map(|link| link.id),
        Err(node) => node.try_cast::<PhysicsBody>().ok()?.bind_mut().join().map(|link| link.id),
    }
}

#[godot_dyn]
impl Member for TouchInteraction {
    fn rank(&self) -> Rank {
        Rank::Behaviour
    }

    fn gather(&mut self, _dt: f32) {
        let (node, found) = (self.to_gd().upcast(), ragdoll_of::<Self>(&self.base()));
        self.ragdoll = self.complaint.check(&node, found);
    }

    fn leave(&mut self) {
        if let Some(ragdoll) = self.ragdoll.take().filter(|ragdoll| ragdoll.is_instance_valid()) {
            ragdoll.bind().edit(|character| character.toucher.stop());
        }
    }
}

#[godot_api]
impl INode3D for TouchInteraction {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(ragdoll_of::<Self>(&self.base()))
    }
}
