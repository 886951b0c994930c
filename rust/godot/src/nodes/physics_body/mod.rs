mod avatar_body;
mod consent;
mod default_body;
mod recording;
mod remote;
mod tick;
mod view_mask;

use super::part_proxy::{self, Proxies};
use super::{ActiveRagdoll, if_alive, parent_of_type};
use crate::bridge::trackers::XrRig;
use crate::convert::{transform, vector3};
use crate::report::{self, ErrorLatch};
use crate::stage::{self, StageMembership, WorldSimulation, owner_node};
use avatar_body::{AvatarBody, AvatarSource};
use default_body::DefaultBody;
use embrace_sim::body::Consent;
use embrace_sim::body::player::{PeerRule, Player, PlayerSettings, Proportions};
use embrace_sim::net::PlayerSender;
use embrace_sim::physics::{Owner, World};
use embrace_sim::{Part, Side};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Skeleton3D, XrOrigin3D};
use godot::prelude::*;
use recording::{Recorder, Replay};
use std::collections::BTreeMap;

/// The last of the render layers that a camera sees by default.
const DEFAULT_HEAD_LAYER: i64 = 1 << 19;

const FORCE_RANGE: [f32; 2] = [0.0, 100_000.0];

/// The player's body: palms, arms and a torso that chase the trackers with a limited force.
///
/// Add it directly under the `XROrigin3D`. Contact never moves the origin or the camera.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct PhysicsBody {
    /// Whether it is the copy of another peer's player. A copy follows pose packets, and may stand anywhere in the tree.
    #[export]
    #[var(set = set_is_remote)]
    pub is_remote: bool,
    /// What the head follows. By default, the `XRCamera3D` beside this node.
    #[export]
    #[var(get)]
    head: Option<Gd<Node3D>>,
    /// What the left palm follows. By default, the `left_hand` controller beside this node.
    #[export]
    #[var(get)]
    left_hand: Option<Gd<Node3D>>,
    /// What the right palm follows. By default, the `right_hand` controller beside this node.
    #[export]
    #[var(get)]
    right_hand: Option<Gd<Node3D>>,
    /// An avatar's skeleton, which is posed as the player. Without one, a plain body is drawn.
    #[export]
    #[var(get)]
    skeleton: Option<Gd<Skeleton3D>>,
    /// The most force with which each palm chases its controller.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = PlayerSettings::default().hand_max_force)]
    hand_max_force: f32,
    /// The most force with which the torso chases the head.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = PlayerSettings::default().torso_max_force)]
    torso_max_force: f32,
    /// Whether the arms are bodies that wrap round things. If not, they are only drawn.
    #[export]
    #[init(val = true)]
    physical_arms: bool,
    /// Whether squeezing the grip, or closing a tracked hand, grabs and lets go.
    #[export]
    #[init(val = true)]
    grab_on_squeeze: bool,
    /// Whether the drawn arms ease into a clean wrap during a hug. The simulated ones stay as they are.
    #[export]
    ease_hug_arms: bool,
    /// How far a hold on the torso stretches before it breaks.
    #[export(range = (0.05, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = PlayerSettings::default().tug_break_distance)]
    tug_break_distance: f32,

    /// Whether characters and other players may touch, hug or hold the player. Turning it off ends whatever is under way.
    #[export_group(name = "Consent")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    allow_touch: bool,
    /// The zones that nobody may touch. One on the trunk or an upper arm rules out hugs too.
    #[export]
    #[var(set)]
    forbidden_zones: Array<StringName>,
    /// The radius round the player that characters keep out of, and in which other players are hidden. With any, only a hand that is held out of it is touched.
    #[export(range = (0.0, 2.0, 0.01, suffix = "m"))]
    #[var(set)]
    personal_space: f32,

    /// The height of the player's eyes when they stand, in real metres. `calibrate` sets it.
    #[export_group(name = "Size")]
    #[export(range = (0.7, 2.4, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = Proportions::default().eye_height())]
    eye_height: f32,
    /// From the player's shoulder to their wrist, in real metres. `calibrate` sets it.
    #[export(range = (0.2, 0.9, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = Proportions::default().arm_length())]
    arm_length: f32,

    /// Scales the vibration that follows contact force. At 0 there is none.
    #[export_group(name = "Feedback")]
    #[export(range = (0.0, 2.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    haptic_strength: f32,
    /// Whether a faint hand shows the real one while the simulated one is held back.
    #[export]
    #[init(val = true)]
    ghost_hands: bool,
    /// What covers the view while a character is in the camera's near plane. With no alpha, nothing does.
    #[export]
    #[init(val = Color::BLACK)]
    view_mask_color: Color,
    /// The render layer of the avatar's head, which the player's camera leaves out. With none, it is seen.
    #[export(flags_3d_render)]
    #[init(val = DEFAULT_HEAD_LAYER)]
    head_layer: i64,

    /// The layers that the parts are in.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: i64,
    /// The layers that the parts collide with.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,
    /// The layer in which raycasts and areas find the parts, as `EmbracePart`s. With none, they do not.
    #[export(flags_3d_physics)]
    #[init(val = part_proxy::DEFAULT_PROXY_LAYER)]
    proxy_layer: i64,

    peer_rules: BTreeMap<i32, PeerRule>,
    sender: PlayerSender,
    remote: remote::RemoteState,
    /// What each hand held in the last tick.
    last_held: [Option<Owner>; 2],
    membership: Option<StageMembership>,
    /// It holds only while there is a membership, since the node may have another parent after that.
    rig: Option<XrRig>,
    proxies: Proxies,
    dummy: Option<DefaultBody>,
    view_mask: Option<view_mask::ViewMask>,
    avatar: Option<AvatarBody>,
    avatar_source: Option<AvatarSource>,
    /// Holders that are tied on in the next tick, each with its part if it is a character.
    new_holders: Vec<(Gd<Node3D>, Part)>,
    recorder: Option<Recorder>,
    replay: Option<Replay>,
    headless_for: f32,
    error_latch: ErrorLatch,
    /// About `forbidden_zones`.
    zone_caution: ErrorLatch,
    base: Base<Node3D>,
}

#[godot_api]
impl PhysicsBody {
    /// `part` began to touch `other`. `other_part` is empty unless `other` is an Embrace body.
    #[signal]
    fn contact_started(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    /// `part` no longer touches `other`, which is null if it has been freed.
    #[signal]
    fn contact_ended(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    /// `part` has struck `other`, or been struck, at `speed` m/s. `normal` points out of `other`. Both vectors are in world space.
    #[signal]
    fn impacted(part: StringName, other: Option<Gd<Node>>, position: Vector3, normal: Vector3, speed: f32);

    /// A hand of the body `by` has landed on the player. `side` is `left`, `right`, or empty for a zone in the middle.
    #[signal]
    fn touched(zone: StringName, side: StringName, by: Option<Gd<Node3D>>);

    /// The hand `part` took hold of `other`. `other_part` is empty unless that is an `ActiveRagdoll`.
    #[signal]
    fn grabbed(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    /// The hand `part` no longer holds `other`, which is null if it has been freed.
    #[signal]
    fn released(part: StringName, other: Option<Gd<Node>>, other_part: StringName);

    /// Something that holds the torso began to pull on it, with `force` so far.
    #[signal]
    fn tugged(by: Option<Gd<Node>>, by_part: StringName, force: Vector3);

    /// A hold on the torso broke or was detached. `by` is null if it has been freed.
    #[signal]
    fn detached(by: Option<Gd<Node>>, by_part: StringName);

    /// A replay has reached the end of the file at `path`, and the body follows its trackers again.
    #[signal]
    fn replay_finished(path: GString);

    /// A copy has been hidden, because it is too near a player who has blocked it or has a personal space, or is shown again.
    #[signal]
    fn masked_changed(masked: bool);

    #[func]
    fn set_is_remote(&mut self, value: bool) {
        if value != self.is_remote {
            self.restart(value);
        }
    }

    /// The player's pose after the last tick, for `push_pose_packet` on another peer. Send about 30 a second, unreliably.
    /// It is empty for a copy, and for a body that has no head to follow.
    #[func]
    fn get_pose_packet(&mut self) -> PackedByteArray {
        self.pose_packet().into()
    }

    /// Gives a copy its owner's packet. One that is stale or cannot be used is dropped.
    #[func]
    fn push_pose_packet(&mut self, packet: PackedByteArray) {
        let fault = if self.is_remote {
            self.take_pose_packet(packet.as_slice()).err().map(|fault| fault.to_string())
        } else {
            Some("this body is not a copy. Turn on is_remote".to_owned())
        };
        self.report_packet(fault);
    }

    /// Whether it is a copy that has had no packet for half a second.
    #[func]
    fn is_silent(&self) -> bool {
        self.is_remote && self.remote.is_silent()
    }

    /// Whether it is a copy that is hidden. See `masked_changed`.
    #[func]
    fn is_masked(&self) -> bool {
        self.remote.is_masked
    }

    /// Where the player's eyes are, in world space. It faces along -Z, as a camera does.
    #[func]
    fn get_head_transform(&mut self) -> Transform3D {
        self.join();
        self.read(|player, _| transform(player.head_pose())).unwrap_or_default()
    }

    /// Says what the player of one peer may do, in place of the properties of these names. It lifts any block.
    #[func]
    fn set_peer_consent(
        &mut self,
        peer: i32,
        allow_touch: bool,
        forbidden_zones: VarArray,
        personal_space: f32,
    ) {
        let range = [0.0, Consent::MAX_PERSONAL_SPACE];
        let space = report::sane(&self.node(), "personal_space", personal_space, 0.0, range);
        let consent =
            Self::consent(allow_touch, forbidden_zones.iter_shared().map(|zone| zone.to_string()), space);
        self.peer_rules.insert(peer, PeerRule::Consent(consent));
        self.share_consent();
    }

    /// Has the player of one peer pass through this one, and be hidden within a metre.
    #[func]
    fn block_peer(&mut self, peer: i32) {
        self.peer_rules.insert(peer, PeerRule::Blocked);
        self.share_consent();
    }

    /// Undoes `block_peer` and `set_peer_consent`.
    #[func]
    fn reset_peer(&mut self, peer: i32) {
        self.peer_rules.remove(&peer);
        self.share_consent();
    }

    /// Whether `block_peer` holds for that peer.
    #[func]
    fn is_peer_blocked(&self, peer: i32) -> bool {
        self.peer_rules.get(&peer) == Some(&PeerRule::Blocked)
    }

    #[func]
    fn get_head(&self) -> Option<Gd<Node3D>> {
        if_alive(&self.head)
    }

    #[func]
    fn get_left_hand(&self) -> Option<Gd<Node3D>> {
        if_alive(&self.left_hand)
    }

    #[func]
    fn get_right_hand(&self) -> Option<Gd<Node3D>> {
        if_alive(&self.right_hand)
    }

    #[func]
    fn get_skeleton(&self) -> Option<Gd<Skeleton3D>> {
        if_alive(&self.skeleton)
    }

    #[func]
    fn set_allow_touch(&mut self, value: bool) {
        self.allow_touch = value;
        self.share_consent();
    }

    #[func]
    fn set_forbidden_zones(&mut self, value: Array<StringName>) {
        self.forbidden_zones = value;
        self.share_consent();
    }

    #[func]
    fn set_personal_space(&mut self, value: f32) {
        self.personal_space = report::sane(
            &self.node(),
            "personal_space",
            value,
            self.personal_space,
            [0.0, Consent::MAX_PERSONAL_SPACE],
        );
        self.share_consent();
    }

    #[func]
    fn set_tug_break_distance(&mut self, value: f32) {
        self.tug_break_distance =
            report::sane(&self.node(), "tug_break_distance", value, self.tug_break_distance, [0.01, 100.0]);
    }

    #[func]
    fn set_eye_height(&mut self, value: f32) {
        self.eye_height = report::sane(&self.node(), "eye_height", value, self.eye_height, [0.7, 2.5]);
    }

    #[func]
    fn set_arm_length(&mut self, value: f32) {
        self.arm_length = report::sane(&self.node(), "arm_length", value, self.arm_length, [0.15, 1.0]);
    }

    #[func]
    fn set_haptic_strength(&mut self, value: f32) {
        self.haptic_strength =
            report::sane(&self.node(), "haptic_strength", value, self.haptic_strength, [0.0, 100.0]);
    }

    #[func]
    fn set_hand_max_force(&mut self, value: f32) {
        self.hand_max_force =
            report::sane(&self.node(), "hand_max_force", value, self.hand_max_force, FORCE_RANGE);
    }

    #[func]
    fn set_torso_max_force(&mut self, value: f32) {
        self.torso_max_force =
            report::sane(&self.node(), "torso_max_force", value, self.torso_max_force, FORCE_RANGE);
    }

    /// The names of the parts. The torso is `Chest`.
    #[func]
    fn get_parts(&self) -> PackedStringArray {
        Player::parts().map(|part| GString::from(part.name())).collect()
    }

    /// A part's simulated transform, in world space. A free palm has its controller's grip pose.
    #[func]
    fn get_part_transform(&mut self, part: StringName) -> Transform3D {
        self.read_part(&part, |player, world, part| player.part_pose(world, part))
            .flatten()
            .map(transform)
            .unwrap_or_default()
    }

    /// The net force that contacts put on a part in the last tick, in newtons and in world space.
    #[func]
    fn get_contact_force(&mut self, part: StringName) -> Vector3 {
        self.read_part(&part, |player, world, part| vector3(world.contact_force(player.id(), part)))
            .unwrap_or_default()
    }

    /// Has `LeftHand` or `RightHand` take hold of the nearest prop or character's part within 5 cm.
    /// Returns whether it holds something now, or is being handed it. If not, it goes on trying for a tenth of a second.
    #[func]
    fn grab(&mut self, part: StringName) -> bool {
        self.with_hand(&part, |player, world, side| player.grab(world, side)).unwrap_or_default()
    }

    /// Has a hand let go. A prop keeps its own velocity.
    #[func]
    fn release(&mut self, part: StringName) {
        self.with_hand(&part, |player, world, side| player.release(world, side));
    }

    /// The `RigidBody3D` or `ActiveRagdoll` that a hand holds, or null.
    #[func]
    fn get_held(&mut self, part: StringName) -> Option<Gd<Node>> {
        let held = self.with_hand(&part, |player, _, side| player.held(side))??;
        Gd::try_from_instance_id(owner_node(held, &self.membership.as_ref()?.stage().level)?).ok()
    }

    /// How far each of a hand's fingers is curled, from 0 to 1, from the thumb to the little finger.
    #[func]
    fn get_finger_curls(&mut self, part: StringName) -> PackedFloat32Array {
        self.with_hand(&part, |player, _, side| player.curls(side)).unwrap_or_default().into()
    }

    /// Where a zone is on the avatar or the default body now, in world space, with +Z out of the skin. `side` is `left` or `right`.
    #[func]
    fn get_zone_transform(&mut self, zone: StringName, #[opt(default = "")] side: StringName) -> Transform3D {
        let found = super::zones::locate(self.join(), &zone, &side);
        super::zones::report(&self.node(), found)
    }

    /// Ties `by` to the torso from the next tick on, by a rope as long as they are apart then.
    /// `by` is a `RigidBody3D`, an `ActiveRagdoll` with one of its parts, or any node that the game moves.
    #[func]
    fn attach_to_torso(&mut self, by: Option<Gd<Node3D>>, #[opt(default = "")] part: StringName) {
        let Some(by) = by else {
            return report::error(&self.node(), "attach_to_torso needs a Node3D, and got null.");
        };
        let part = by
            .clone()
            .try_cast::<ActiveRagdoll>()
            .map_or(Some(Part::Hips), |mut ragdoll| ragdoll.bind_mut().find_part(&part));
        self.new_holders.extend(part.map(|part| (by, part)));
    }

    /// Frees the torso from `by`.
    #[func]
    fn detach_from_torso(&mut self, by: Option<Gd<Node3D>>) {
        self.new_holders.retain(|holder| holder.0.is_instance_valid() && Some(&holder.0) != by.as_ref());
        let (Some(membership), Some(by)) = (&self.membership, by) else { return };
        let WorldSimulation { sim, level, .. } = &mut *membership.stage_mut();
        let is_meant = |holder: Owner| owner_node(holder, level) == Some(by.instance_id());
        sim.act(membership.id, |player, world| player.detach(world, is_meant));
    }

    /// Sets `eye_height` and `arm_length` from the player, who should stand straight. With their arms held
    /// out to the sides the reach is measured, and otherwise it follows the height.
    /// Returns false, and changes nothing, if the head is at no likely height.
    #[func]
    fn calibrate(&mut self) -> bool {
        let measured = (self.base().is_inside_tree() && !self.is_remote)
            .then(|| self.read_trackers().0.trackers?.measure())
            .flatten();
        measured
            .map(|body| (self.eye_height, self.arm_length) = (body.eye_height(), body.arm_length()))
            .is_some()
    }

    /// How far the view is masked, from 0 to 1, because a character is in the camera's near plane.
    #[func]
    fn get_view_mask(&self) -> f32 {
        self.read(|player, _| player.view_mask()).unwrap_or_default()
    }

    /// Writes what the trackers say in each tick to a file. A recording that is there already is kept under a
    /// numbered name. Returns false if it cannot.
    #[func]
    fn start_recording(&mut self, path: GString) -> bool {
        self.stop_recording();
        self.recorder = Recorder::start(&path).map_err(|fault| report::error(&self.node(), &fault)).ok();
        self.is_recording()
    }

    /// Ends the recording. So does freeing this node.
    #[func]
    fn stop_recording(&mut self) {
        self.recorder = None;
    }

    /// Whether a recording is being written.
    #[func]
    fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// Has the body follow a recording from the next tick on, and not its trackers. The origin and the camera stay where they are.
    /// Returns false, and changes nothing, if the file cannot be used.
    #[func]
    fn start_replay(&mut self, path: GString) -> bool {
        let opened = Replay::open(&path).map_err(|fault| report::error(&self.node(), &fault));
        opened.map(|replay| self.replay = Some(replay)).is_ok()
    }

    /// Ends a replay early, with no signal.
    #[func]
    fn stop_replay(&mut self) {
        self.replay = None;
    }

    /// Whether the body follows a recording.
    #[func]
    fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }
}

impl PhysicsBody {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    /// Under the player's chest, on the floor.
    pub fn floor_position(&self) -> Option<embrace_sim::core::math::Vec3> {
        let (chest, floor) =
            self.read(|player, world| (player.part_pose(world, Part::Chest), player.floor_height()))?;
        Some(chest?.translation.with_y(floor))
    }

    pub fn membership(&self) -> Option<&StageMembership> {
        self.membership.as_ref()
    }

    fn read<T>(&self, read: impl FnOnce(&Player, &World) -> T) -> Option<T> {
        let membership = self.membership.as_ref()?;
        let stage = membership.stage();
        Some(read(stage.sim.player(membership.id)?, &stage.sim.world))
    }

    fn read_part<T>(
        &mut self,
        name: &StringName,
        read: impl FnOnce(&Player, &World, Part) -> T,
    ) -> Option<T> {
        let part = report::part(&self.node(), name, Player::parts())?;
        self.join();
        self.read(|player, world| read(player, world, part))
    }

    fn with_hand<T>(
        &mut self,
        name: &StringName,
        action: impl FnOnce(&mut Player, &mut World, Side) -> T,
    ) -> Option<T> {
        let side = report::part(&self.node(), name, Side::BOTH.into_iter().map(Side::hand))?.side()?;
        let membership = self.join()?;
        membership.stage_mut().sim.act(membership.id, |player, world| action(player, world, side))
    }
}

#[godot_api]
impl INode3D for PhysicsBody {
    fn on_notification(&mut self, what: Node3DNotification) {
        stage::on_notification(self, what);
        if what == Node3DNotification::INTERNAL_PROCESS {
            self.draw();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(if self.is_remote {
            Ok(())
        } else {
            parent_of_type::<XrOrigin3D>(&self.base()).map(drop)
        })
    }
}
