use super::{ActiveRagdoll, ragdoll_of};
use crate::report::{self, Complaint};
use crate::stage::{self, Member, Rank, body_node};
use embrace_sim::hug::{self, HugSettings};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// Recognises when its character is hugged, measures the pressure, and has the character hug back.
///
/// Add it directly under an `ActiveRagdoll`.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct HugDetector {
    /// How long both arms must stay on the character, chest to chest, for a hug to start.
    #[export(range = (0.0, 3.0, 0.05, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = HugSettings::default().hold_time)]
    hold_time: f32,
    /// Whether the character hugs back. When this is off, the node only detects.
    #[export]
    #[init(val = true)]
    respond: bool,
    /// The most with which the character's two arms together squeeze.
    #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = HugSettings::default().max_squeeze_force)]
    max_squeeze_force: f32,

    /// The ragdoll that this node works for.
    ragdoll: Option<Gd<ActiveRagdoll>>,
    complaint: Complaint,
    base: Base<Node3D>,
}

#[godot_api]
impl HugDetector {
    /// `partner`, a `PhysicsBody` or an `ActiveRagdoll`, has held the character for `hold_time`.
    #[signal]
    fn hug_started(partner: Option<Gd<Node3D>>);

    /// The hug is over after `duration` seconds. `partner` is null if it has been freed.
    #[signal]
    fn hug_ended(partner: Option<Gd<Node3D>>, duration: f32);

    #[func]
    fn set_hold_time(&mut self, value: f32) {
        self.hold_time =
            report::sane(&self.to_gd().upcast(), "hold_time", value, self.hold_time, [0.0, 3600.0]);
    }

    #[func]
    fn set_max_squeeze_force(&mut self, value: f32) {
        self.max_squeeze_force = report::sane(
            &self.to_gd().upcast(),
            "max_squeeze_force",
            value,
            self.max_squeeze_force,
            [0.0, 10_000.0],
        );
    }

    /// True from `hug_started` to `hug_ended`.
    #[func]
    fn is_hugging(&self) -> bool {
        self.detector(|detector| detector.partner().is_some())
    }

    /// The body that is hugging the character, or null.
    #[func]
    fn get_partner(&self) -> Option<Gd<Node3D>> {
        self.detector(|detector| detector.partner()).and_then(body_node)
    }

    /// The summed normal forces of the partner's hands and arms on the character, in newtons.
    #[func]
    fn get_pressure(&self) -> f32 {
        self.detector(|detector| detector.pressure())
    }

    /// Seconds since `hug_started`, or 0 outside a hug.
    #[func]
    fn get_duration(&self) -> f32 {
        self.detector(|detector| detector.duration())
    }

    /// Ends the hug. No new one starts until the partner has let go too.
    #[func]
    fn let_go(&self) {
        self.detector(hug::HugDetector::let_go);
    }
}

impl HugDetector {
    fn detector<T: Default>(&self, use_it: impl FnOnce(&mut hug::HugDetector) -> T) -> T {
        let ragdoll = self.ragdoll.as_ref().filter(|ragdoll| ragdoll.is_instance_valid());
        ragdoll
            .and_then(|ragdoll| ragdoll.bind().edit(|character| character.hug.as_mut().map(use_it))?)
            .unwrap_or_default()
    }
}

#[godot_dyn]
impl Member for HugDetector {
    fn rank(&self) -> Rank {
        Rank::Behaviour
    }

    fn gather(&mut self, _dt: f32) {
        let (node, found) = (self.to_gd().upcast(), ragdoll_of::<Self>(&self.base()));
        self.ragdoll = self.complaint.check(&node, found);
        let settings = HugSettings {
            hold_time: self.hold_time,
            respond: self.respond,
            max_squeeze_force: self.max_squeeze_force,
        };
        if let Some(ragdoll) = &self.ragdoll {
            ragdoll.bind().edit(|character| character.hug.get_or_insert_default().settings = settings);
        }
    }

    fn leave(&mut self) {
        if self.is_hugging() {
            let arguments =
                ["hug_ended".to_variant(), self.get_partner().to_variant(), self.get_duration().to_variant()];
            self.base_mut().call_deferred("emit_signal", &arguments);
        }
        if let Some(ragdoll) = self.ragdoll.take().filter(|ragdoll| ragdoll.is_instance_valid()) {
            ragdoll.bind().edit(|character| character.hug = None);
        }
    }
}

#[godot_api]
impl INode3D for HugDetector {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(ragdoll_of::<Self>(&self.base()))
    }
}
