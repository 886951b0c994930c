mod eyelids;
mod held;
mod navigation;
mod orders;
mod tick;
mod twin;

use super::{RagdollHandle, ragdoll_of, zones};
use crate::{report, stage};
use embrace_sim::interact::touch::{Order, Refusal};
use eyelids::Eyelids;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use held::Held;

/// Has its character touch another body, and handle props. It plans each touch from a content file,
/// so none needs a clip.
///
/// Add it directly under an `ActiveRagdoll`. A target is a `PhysicsBody` or another `ActiveRagdoll`.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct TouchInteraction {
    /// The blend shapes that close the eyes. With none, those named like `blink` or `eyes_closed` do.
    #[export]
    pub eyelid_shapes: PackedStringArray,

    /// Whether it shakes a hand that is held out to it, and slaps one that is raised, without being told to.
    #[export]
    answer_offers: bool,

    /// Whether it leans into a hand that it welcomes, such as a pat on the head.
    #[export_group(name = "Reactions", prefix = "react_")]
    #[export]
    #[init(val = true)]
    react_lean_in: bool,
    /// Whether it looks round at whoever touches it.
    #[export]
    #[init(val = true)]
    react_look: bool,
    /// Whether it flinches from a blow.
    #[export]
    #[init(val = true)]
    react_flinch: bool,
    /// Whether it steps back from a touch that it does not want.
    #[export]
    #[init(val = true)]
    react_step_back: bool,
    /// Whether it lifts off a hand that it does not want, or draws its arm out from under one.
    #[export]
    #[init(val = true)]
    react_move_hand_away: bool,

    /// How fast it walks. At 0 it goes at the usual pace for its size, or at that of its ragdoll's `walk_clip`.
    #[export_group(name = "Walking")]
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    walk_speed: f32,
    /// The layers of the navigation mesh that `move_to` and `follow` keep to. With none, they ignore it.
    #[export(flags_3d_navigation)]
    #[init(val = 1)]
    navigation_layers: i64,
    /// Leaves any walk that an order needs to the game, which hears of it through `approach_requested`. A touch may then start from any distance.
    #[export]
    external_approach: bool,

    /// Lets the hands into the other body's hull.
    #[export_group(name = "Debug", prefix = "debug_")]
    #[export]
    debug_ignore_hull: bool,
    /// Lets the arms past their joints' ranges.
    #[export]
    debug_ignore_limits: bool,
    /// Prints each way in which the hull, a range or an arm's length changes a touch.
    #[export]
    debug_log_corrections: bool,

    ragdoll_handle: RagdollHandle,
    /// The prop that it is on its way to, and the one that it has.
    wanted: Option<Gd<Node3D>>,
    held: Option<Held>,
    /// The character that is to take its prop, once that is held out.
    receiver: Option<Gd<TouchInteraction>>,
    /// What it walks to or follows.
    walk_target: Option<navigation::WalkTarget>,
    eyelids: Eyelids,
    base: Base<Node3D>,
}

#[godot_api]
impl TouchInteraction {
    /// The character has begun, with its steps if it needs any. `touch` is also `move_to`, `follow`, `pick_up`, `take`, `give` or `put_down`.
    #[signal]
    fn started(touch: StringName);

    /// With `external_approach` on, the game is to bring the ragdoll's `character` to `destination`, and stop it there.
    /// It is emitted again if the target moves.
    #[signal]
    fn approach_requested(touch: StringName, destination: Transform3D);

    /// Every part of the touch has landed, or the posture is reached.
    #[signal]
    fn contact_made(touch: StringName);

    /// It has let go, and made any step back. `outcome` is `completed`, `stopped`, `target_lost`, `blocked` or `not_allowed`.
    #[signal]
    fn finished(touch: StringName, outcome: StringName);

    /// The touch cannot be made, and nothing has moved. `code` is stable, and `message` is for people.
    #[signal]
    fn refused(touch: StringName, code: StringName, message: GString);

    /// A hand of the body `by` has landed on this character. `side` is `left`, `right`, or empty for a zone in the middle.
    #[signal]
    fn touched(zone: StringName, side: StringName, by: Option<Gd<Node3D>>);

    /// A hand of the body `by` has made a `gesture`: `rest`, `stroke`, `pat`, `poke`, `squeeze`, `push` or `slap`. `force` is in newtons.
    #[signal]
    fn touch_felt(
        zone: StringName,
        side: StringName,
        by: Option<Gd<Node3D>>,
        gesture: StringName,
        force: f32,
    );

    /// The player `by` holds out the hand on their `side`, for the `touch` `handshake` or `high_five`.
    #[signal]
    fn hand_offered(touch: StringName, side: StringName, by: Option<Gd<Node3D>>);

    /// The character and a player are hand in hand, whoever has taken whose.
    #[signal]
    fn hand_hold_started(partner: Option<Gd<Node3D>>);

    /// They have let go. `partner` is null if it has been freed.
    #[signal]
    fn hand_hold_ended(partner: Option<Gd<Node3D>>);

    /// A touch has closed the eyes, or opened them again.
    #[signal]
    fn eyes_changed(closed: bool);

    /// The character has a prop in its hands.
    #[signal]
    fn prop_taken(prop: Option<Gd<Node3D>>);

    /// It has let go of the prop, which is null if it has been freed. Unless it is `returned`, it was dropped or taken from it.
    #[signal]
    fn prop_released(prop: Option<Gd<Node3D>>, returned: bool);

    /// Starts a touch, with whatever steps and posture it needs, once any other has let go.
    /// Returns false, and emits `refused`, if it cannot be made.
    #[func(gd_self)]
    fn start(this: Gd<Self>, touch: StringName, target: Option<Gd<Node>>) -> bool {
        let name = &touch.to_string();
        orders::give(&this, name, Ok(Order::Touch { name, in_place: false }), target)
    }

    /// Likewise with no step, turn or crouch. Only the arms or the head leave the clip, which may be seated or lying.
    #[func(gd_self)]
    fn start_in_place(this: Gd<Self>, touch: StringName, target: Option<Gd<Node>>) -> bool {
        let name = &touch.to_string();
        orders::give(&this, name, Ok(Order::Touch { name, in_place: true }), target)
    }

    /// Tries a touch without making it. Returns its refusal as `code` and `message`, which are both empty if it can be made.
    #[func(gd_self)]
    fn check(
        this: Gd<Self>,
        touch: StringName,
        target: Option<Gd<Node>>,
        #[opt(default = false)] in_place: bool,
    ) -> VarDictionary {
        let refusal = orders::check(&this, Order::Touch { name: &touch.to_string(), in_place }, target).err();
        let (code, message) =
            refusal.map_or(("", String::new()), |refusal| (refusal.code(), refusal.to_string()));
        vdict! { "code" => &StringName::from(code), "message" => message }
    }

    /// Lets go, or stops walking. `finished` follows. With nothing else to stop, it lets go of a hand.
    #[func]
    fn stop(&self) {
        self.edit(|character| character.stop());
    }

    /// Takes a player's hand and keeps it, so that either can lead the other. Returns false if it is refused.
    #[func(gd_self)]
    fn take_hand(this: Gd<Self>, target: Option<Gd<Node>>) -> bool {
        orders::give(&this, "hold_hand", Ok(Order::TakeHand), target)
    }

    /// Lets go of a player's hand, and goes on with any walk. A player who grips its hand keeps that.
    #[func]
    fn release_hand(&self) {
        self.edit(|character| character.hand_hold.let_go());
    }

    /// The player with whom it is hand in hand, or null.
    #[func]
    fn get_hand_partner(&self) -> Option<Gd<Node3D>> {
        stage::body_node(self.edit(|character| character.hand_partner())??)
    }

    /// Walks up to a body or to any other node, and faces it from 0.7 m. Returns false if it is refused.
    #[func(gd_self)]
    fn move_to(this: Gd<Self>, target: Option<Gd<Node>>) -> bool {
        orders::give_walk(this, "move_to", Order::MoveTo, target)
    }

    /// Keeps within about a metre of a body or of any other node, until it is stopped. Returns false if it is refused.
    #[func(gd_self)]
    fn follow(this: Gd<Self>, target: Option<Gd<Node>>) -> bool {
        orders::give_walk(this, "follow", Order::Follow, target)
    }

    /// Says that the game has brought the character as near as it can to the destination of `approach_requested`.
    #[func]
    fn finish_approach(&self) {
        self.edit(|character| character.toucher.guidance.has_arrived = true);
    }

    #[func]
    fn set_walk_speed(&mut self, value: f32) {
        self.walk_speed = report::sane(&self.node(), "walk_speed", value, self.walk_speed, [0.0, 10.0]);
    }

    /// Fetches a `Node3D`, or the nearest handheld prop of that name within 3 m. Returns false if it is refused.
    #[func(gd_self)]
    fn pick_up(this: Gd<Self>, prop_or_name: Variant) -> bool {
        orders::fetch(this, "pick_up", Order::PickUp, &prop_or_name)
    }

    /// Takes a prop from the hand of whoever has it, and follows that hand. Returns false if it is refused.
    #[func(gd_self)]
    fn take(this: Gd<Self>, prop: Variant) -> bool {
        orders::fetch(this, "take", Order::Take, &prop)
    }

    /// Puts a prop straight into its hand, from wherever that is. Returns false if it is refused.
    #[func(gd_self)]
    fn hold(this: Gd<Self>, prop: Variant) -> bool {
        orders::hold(this, &prop)
    }

    /// Walks up to a body, holds its prop out, and lets go once they have that. Returns false if it is refused.
    #[func(gd_self)]
    fn give(mut this: Gd<Self>, target: Option<Gd<Node>>) -> bool {
        let receiver =
            target.clone().and_then(|target| super::child_of_type(&target.try_cast::<Node3D>().ok()?));
        let has_begun = orders::give_walk(this.clone(), "give", |_| Order::Give, target);
        if has_begun {
            this.bind_mut().receiver = receiver;
        }
        has_begun
    }

    /// Opens its hand, and lets the prop fall.
    #[func(rename = drop)]
    fn drop_prop(&mut self) {
        self.edit(|character| character.toucher.drop_prop());
        self.let_go();
    }

    /// Stands the prop at a transform in world space, within 3 m. Returns false if it is refused.
    #[func(gd_self)]
    fn put_down_at(this: Gd<Self>, transform: Transform3D) -> bool {
        let order = crate::convert::pose(transform).map(|pose| Order::PutDown(Some(pose)));
        orders::give(&this, "put_down", order.ok_or(Refusal::BadPlace), None)
    }

    /// Takes the prop back to where it stood. Returns false if it is refused.
    #[func(gd_self)]
    fn put_down(this: Gd<Self>) -> bool {
        orders::give(&this, "put_down", Ok(Order::PutDown(None)), None)
    }

    /// The prop that it holds, or null.
    #[func]
    pub fn get_held(&self) -> Option<Gd<Node3D>> {
        self.held.as_ref().and_then(Held::node)
    }

    /// Plays a clip of the held prop's rigged twin. Unless it is to `looping`, `Hang` follows. Returns whether it plays.
    #[func]
    fn play_held_clip(&mut self, clip: StringName, #[opt(default = false)] looping: bool) -> bool {
        let twin = self.held.as_mut().and_then(Held::twin);
        let played = twin
            .ok_or("it holds no prop that has a rigged twin, so there is no clip to play.".to_owned())
            .and_then(|twin| twin.play(&clip, looping));
        played.map_err(|fault| report::error(&self.node(), &fault)).is_ok()
    }

    /// The names of all the touches that are loaded.
    #[func]
    fn get_touches(&self) -> PackedStringArray {
        self.content().touches.iter().map(|(name, _)| GString::from(name)).collect()
    }

    /// A touch's `name`, `family` and `label`. Empty if there is no such touch.
    #[func]
    fn get_touch_info(&self, touch: StringName) -> VarDictionary {
        self.content().touches.find(&touch.to_string()).map_or(VarDictionary::new(), |(name, def)| {
            let label = if def.label.is_empty() {
                GString::from(name).capitalize()
            } else {
                GString::from(&def.label)
            };
            vdict! { "name" => &StringName::from(name), "family" => def.family.as_str(), "label" => &label }
        })
    }

    /// The touch that is under way and has not begun to let go, or an empty name.
    #[func]
    fn get_current_touch(&self) -> StringName {
        self.edit(|character| character.current_touch().map(StringName::from)).flatten().unwrap_or_default()
    }

    /// The names of all the zones that are loaded, and of this character's `TouchZone`s.
    #[func]
    fn get_zones(&self) -> PackedStringArray {
        let mut zones = self.content().zones.clone();
        if let Ok(ragdoll) = ragdoll_of::<Self>(&self.base()) {
            zones.extend(ragdoll.bind().zones().iter().map(|(name, zone)| (name.to_owned(), zone.clone())));
        }
        zones.iter().map(|(name, _)| GString::from(name)).collect()
    }

    /// Where a zone is on this character's skin now, in world space, with +Z out of the skin. `side` is `left` or `right`.
    #[func]
    fn get_zone_transform(&self, zone: StringName, #[opt(default = "")] side: StringName) -> Transform3D {
        let Ok(mut ragdoll) = ragdoll_of::<Self>(&self.base()) else { return Transform3D::IDENTITY };
        ragdoll.bind().refresh_zones();
        let found = zones::locate(ragdoll.bind_mut().join(), &zone, &side);
        zones::report(&self.node(), found)
    }

    /// Reads the content files again, as after a mod has been installed.
    #[func]
    fn reload_content() {
        crate::content::forget();
        stage::reload_content();
    }
}

#[godot_api]
impl INode3D for TouchInteraction {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(ragdoll_of::<Self>(&self.base()).and_then(super::check_humanoid))
    }
}
