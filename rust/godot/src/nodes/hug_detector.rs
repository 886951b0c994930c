use super::parent_body::{Body, ParentBody, body_of};
use crate::report::{self, ErrorLatch};
use crate::resources::HugTemperament;
use crate::stage::{self, BodyHandle, GatherOrder, Member, body_node};
use embrace_sim::body::ragdoll::Activity;
use embrace_sim::interact::hug::{self, HugReading, HugSettings, Temperament};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// Recognises when its character is hugged, measures the pressure, and has the character hug back.
///
/// Add it directly under an `ActiveRagdoll`. Under a `PhysicsBody` it only detects, whichever of the two holds the other.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct HugDetector {
    /// How long the partner's arms must stay round the character for a hug to start.
    #[export(range = (0.0, 3.0, 0.05, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = HugSettings::default().hold_time)]
    hold_time: f32,
    /// The score at which arms count as round the character. Lower it to take looser hugs. See `get_score`.
    #[export(range = (0.05, 1.0, 0.01))]
    #[var(set)]
    #[init(val = HugSettings::default().threshold)]
    threshold: f32,
    /// The gap between the chests at which the score has fallen to nothing, for a partner of 1.75 m.
    #[export(range = (0.1, 1.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = HugSettings::default().max_chest_gap)]
    max_chest_gap: f32,
    /// Whether only the full hug counts: both hands or forearms round the torso, and chest on chest.
    #[export]
    strict: bool,

    /// Whether the character hugs back. When this is off, the node only detects.
    #[export_group(name = "Response")]
    #[export]
    #[init(val = true)]
    respond: bool,
    /// The most with which the character's two arms together squeeze.
    #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = HugSettings::default().max_squeeze_force)]
    max_squeeze_force: f32,
    /// How the character takes to hugs. Without one it is fairly eager, and stays as long as the partner does.
    #[export]
    temperament: Option<Gd<HugTemperament>>,
    /// The same seed gives the same choice and timing of gestures.
    #[export]
    random_seed: i64,

    parent: ParentBody,
    /// About its temperament.
    error_latch: ErrorLatch,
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

    /// The character has drawn back from `partner`, because its temperament declines.
    #[signal]
    fn hug_declined(partner: Option<Gd<Node3D>>);

    /// The character has lowered its arms, since `partner` has not taken up its invitation.
    #[signal]
    fn invitation_lapsed(partner: Option<Gd<Node3D>>);

    /// The partner's hands have begun to `hold`, `rub`, `pat` or `squeeze`.
    #[signal]
    fn gesture_detected(gesture: StringName, partner: Option<Gd<Node3D>>);

    /// The character begins to `rub`, `pat` or `squeeze`, as an answer or of its own accord.
    #[signal]
    fn gesture_made(gesture: StringName, partner: Option<Gd<Node3D>>);

    #[func]
    fn set_threshold(&mut self, value: f32) {
        self.threshold =
            report::sane(&self.to_gd().upcast(), "threshold", value, self.threshold, [0.01, 1.0]);
    }

    #[func]
    fn set_max_chest_gap(&mut self, value: f32) {
        self.max_chest_gap =
            report::sane(&self.to_gd().upcast(), "max_chest_gap", value, self.max_chest_gap, [0.0, 2.0]);
    }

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
        self.reading().partner.is_some()
    }

    /// The body that is hugging the character, or null.
    #[func]
    fn get_partner(&self) -> Option<Gd<Node3D>> {
        self.reading().partner.and_then(body_node)
    }

    /// The summed normal forces of the partner's hands and arms on the character, in newtons.
    #[func]
    fn get_pressure(&self) -> f32 {
        self.reading().pressure
    }

    /// Seconds since `hug_started`, or 0 outside a hug.
    #[func]
    fn get_duration(&self) -> f32 {
        self.reading().duration
    }

    /// `front`, `side`, `behind` or `one_arm`, and empty outside a hug.
    #[func]
    fn get_style(&self) -> StringName {
        self.reading().style.map_or("", hug::Style::name).into()
    }

    /// What `gesture_detected` last named, and empty before that and outside a hug.
    #[func]
    fn get_gesture(&self) -> StringName {
        self.reading().gesture.map_or("", hug::Gesture::name).into()
    }

    /// How much like a hug the best hold on the character is now, from 0 to 1: wrap times closeness, and a little more with contact.
    #[func]
    fn get_score(&self) -> f32 {
        self.reading().score
    }

    /// Turns to the nearest player within 4 m, or else character, and holds its arms open for up to 8 s.
    /// Returns false if nobody is there, they allow no hug, or it is down, in a hug already or not to `respond`.
    #[func]
    fn invite(&mut self) -> bool {
        let Ok(Body::Character(mut ragdoll)) = body_of::<Self>(&self.base()) else { return false };
        ragdoll.bind_mut().join();
        self.gather(0.0);
        self.parent.with_sim(|sim, id| sim.invite(id)) == Some(true)
    }

    /// Ends the hug, or withdraws an invitation. No new one starts until the partner has let go too.
    #[func]
    fn let_go(&self) {
        self.parent.with_sim(|sim, id| sim.let_go_of_hug(id));
    }
}

impl HugDetector {
    pub fn settings(&self) -> HugSettings {
        HugSettings {
            threshold: self.threshold,
            max_chest_gap: self.max_chest_gap,
            is_strict: self.strict,
            temperament: self.read_temperament().unwrap_or_default(),
            seed: self.random_seed.cast_unsigned(),
            hold_time: self.hold_time,
            respond: self.respond,
            max_squeeze_force: self.max_squeeze_force,
        }
    }

    fn read_temperament(&self) -> Result<Temperament, &'static str> {
        self.temperament.as_ref().map_or(Ok(Temperament::default()), |temperament| temperament.bind().read())
    }

    fn reading(&self) -> HugReading {
        self.parent.with_sim(|sim, id| sim.hug_reading(id)).unwrap_or_default()
    }
}

#[godot_dyn]
impl Member for HugDetector {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Behaviour
    }

    fn gather(&mut self, _dt: f32) {
        if self.parent.is_stale() {
            self.parent.look_up::<Self>(&self.to_gd().upcast());
        }
        let temperament = self.read_temperament();
        if self.error_latch.concerns(&temperament) {
            self.error_latch.check(&self.to_gd().upcast(), temperament.as_ref());
        }
        let settings = self.settings();
        self.parent.with_sim(|sim, id| sim.set_hug_detector(id, settings));
    }

    fn publishes(&self) -> bool {
        false
    }

    fn handle(&self) -> Option<BodyHandle> {
        self.parent.handle.clone()
    }

    fn suspend(&mut self, activity: Activity) {
        if activity == Activity::Disabled && self.parent.is_running() {
            self.leave();
        }
    }

    fn leave(&mut self) {
        if let Some(handle) = &self.parent.handle {
            handle.close_events(self.base().instance_id(), |sim, id, events| {
                sim.remove_hug_detector(id, events)
            });
        }
        self.parent.leave();
    }
}

#[godot_api]
impl INode3D for HugDetector {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(body_of::<Self>(&self.base()).and_then(|body| match body {
            Body::Character(ragdoll) => super::check_humanoid(ragdoll),
            Body::Player(_) => Ok(None),
        }))
    }
}
