//! What a character does by itself, and with a scripted player: its idle, its walk, and its answer to a hug or a hand.

use super::player_script::{Kind, Script, Stature, Trunk};
use super::preview_recording::PLAYER;
use super::{PreviewCharacter, PreviewRecording, PreviewSetup, Scene};
use crate::body::player::{HandInput, Proportions, Trackers};
use crate::core::math::{Pose, Quat, Vec3, flat};
use crate::interact::touch::{Order, Refusal};
use crate::physics::BodyId;
use crate::{Event, Side};
use fastrand::Rng;

const CHARACTER: BodyId = BodyId(0);

/// In seconds: the idle's length, the longest walk, a hug's hold, and the pause before and after a walk or a script.
const IDLE_TIME: f32 = 12.0;
const LONGEST_WALK: f32 = 15.0;
const HOLD_TIME: f32 = 4.0;
const PAUSE: f32 = 1.0;

/// The player has stood for this many seconds when the recording begins.
const SETTLING: f32 = 0.5;

/// The player stands this many metres ahead to watch the idle, and to be walked up to.
const IDLE_DISTANCE: f32 = 1.2;
const WALK_DISTANCE: f32 = 4.0;

/// The height in metres of a player of size 1.
const PLAYER_HEIGHT: f32 = 1.75;

/// It gives a script that comes from nearly straight ahead, at an everyday pace.
const SEED: u64 = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PreviewMotion {
    Idle,
    Walk,
    Scripted(Kind),
}

impl PreviewMotion {
    pub const ALL: [(Self, &str); 9] = [
        (Self::Idle, "Idle"),
        (Self::Walk, "Walk"),
        (Self::Scripted(Kind::Full), "Hug"),
        (Self::Scripted(Kind::Loose), "Loose hug"),
        (Self::Scripted(Kind::OneArm), "One-armed hug"),
        (Self::Scripted(Kind::Flank), "Hug from the side"),
        (Self::Scripted(Kind::Behind), "Hug from behind"),
        (Self::Scripted(Kind::Pat), "Pat"),
        (Self::Scripted(Kind::Push), "Push"),
    ];

    pub fn is_hug(self) -> bool {
        matches!(self, Self::Scripted(Kind::Full | Kind::Loose | Kind::OneArm | Kind::Flank | Kind::Behind))
    }
}

pub struct MotionPreview {
    pub recording: PreviewRecording,
    /// Why it cannot be played.
    pub refusal: Option<Refusal>,
    /// When the character found a hug, and whether it declined one.
    pub hug_time: Option<f32>,
    pub has_declined: bool,
}

impl MotionPreview {
    /// `player_height` is in metres.
    pub fn new(
        motion: PreviewMotion,
        player_height: f32,
        character: &PreviewCharacter,
        setup: PreviewSetup,
    ) -> Self {
        let mut scene = setup.build(&[character]);
        let place = character.piece.place();
        let origin = Pose::from_parts(place.centre.with_y(character.piece.floor()), place.rotation());
        let player = ScriptedPlayer::new(motion, player_height, origin, &mut scene);
        scene.run(SETTLING);
        let mut preview = Self {
            recording: PreviewRecording::begin(&mut scene),
            refusal: None,
            hug_time: None,
            has_declined: false,
        };
        let Some(player) = player else { return Self { refusal: Some(Refusal::NoBody), ..preview } };
        let mut end = match motion {
            PreviewMotion::Idle => IDLE_TIME,
            PreviewMotion::Walk => {
                let goal = origin * (Vec3::Z * WALK_DISTANCE);
                preview.refusal = scene.sim.start(CHARACTER, Order::MoveTo(goal), Some(PLAYER)).err();
                if preview.refusal.is_some() { 0.0 } else { LONGEST_WALK }
            }
            PreviewMotion::Scripted(_) => player.script.length() + PAUSE,
        };
        while preview.recording.duration() < end {
            let time = preview.recording.duration();
            scene.sim.player_mut(PLAYER).into_iter().for_each(|own| own.trackers = player.trackers(time));
            preview.recording.tick(&mut scene);
            for (_, event) in &scene.events {
                match event {
                    Event::HugStarted { .. } => preview.hug_time = preview.hug_time.or(Some(time)),
                    Event::HugDeclined { .. } => preview.has_declined = true,
                    Event::TouchFinished { .. } if motion == PreviewMotion::Walk => {
                        end = end.min(time + PAUSE)
                    }
                    _ => {}
                }
            }
        }
        preview
    }
}

struct ScriptedPlayer {
    script: Script,
    /// Where the script's space lies in the world.
    origin: Pose,
    /// What the player looks at, in that space.
    focus: Vec3,
}

impl ScriptedPlayer {
    /// Adds the player to the scene. `None` unless the character is a humanoid.
    fn new(motion: PreviewMotion, height: f32, origin: Pose, scene: &mut Scene) -> Option<Self> {
        let (body, stature) = (scene.sim.snapshot(CHARACTER)?, Stature { height, lowering: 0.0 });
        let trunk = Trunk::of(&body, origin);
        let script = match motion {
            PreviewMotion::Idle => Script::standing(stature, &trunk, IDLE_DISTANCE),
            PreviewMotion::Walk => Script::standing(stature, &trunk, WALK_DISTANCE),
            PreviewMotion::Scripted(kind) => {
                Script::new(kind, Some(stature), &trunk, HOLD_TIME, &mut Rng::with_seed(SEED))
            }
        };
        let player = Self { script, origin, focus: origin.inverse() * body.eyes };
        scene.sim.add_player(PLAYER, player.trackers(0.0));
        scene.sim.player_mut(PLAYER)?.settings.proportions =
            Proportions::default().scaled(height / PLAYER_HEIGHT);
        Some(player)
    }

    fn trackers(&self, time: f32) -> Trackers {
        /// The head tips toward the character's eyes by at most this many radians, as if they were at least this many metres off.
        const MAX_PITCH: f32 = 0.5;
        const NEAREST: f32 = 0.6;
        let key = self.script.at(time);
        let way = self.focus - key.eyes;
        let pitch = way.y.atan2(flat(way).length().max(NEAREST)).clamp(-MAX_PITCH, MAX_PITCH);
        let hand = |side: Side| {
            Some(HandInput::from_controller(
                Pose::from_parts(key.hands[side as usize], key.grip_rotation(side)),
                0.0,
                0.0,
            ))
        };
        Trackers {
            origin: self.origin,
            head: Some(Pose::from_parts(
                key.eyes,
                self.script.head_rotation() * Quat::from_rotation_x(pitch),
            )),
            hands: Side::BOTH.map(hand),
            ..Trackers::default()
        }
    }
}
