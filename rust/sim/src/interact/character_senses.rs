//! What a character feels and looks at, and what it does about that.

use super::character::Character;
use super::face::{Face, Mood, Surroundings};
use super::feeling::Sensation;
use super::hug::HugPhase;
use crate::Part;
use crate::body::BodySnapshot;
use crate::body::ragdoll::State;
use crate::content::{BodyResponse, Content, Disposition, Expression};
use crate::core::math::Vec3;
use crate::physics::World;

/// The eyes go to a hand for this many seconds after it lands.
const GLANCE_TIME: f32 = 0.7;

impl Character {
    /// Its face, which it is given if it has none.
    pub fn face_mut(&mut self) -> &mut Face {
        self.face.get_or_insert_with(|| Face::new(self.ragdoll.seed()))
    }

    pub(crate) fn feel(
        &mut self,
        world: &World,
        own: &BodySnapshot,
        bodies: &[BodySnapshot],
        dt: f32,
        felt: &mut Vec<Sensation>,
    ) {
        self.touch_sensor.sense(world, own, bodies, dt, felt);
        self.touch_response.follow(&self.touch_sensor);
    }

    /// Answers a gesture on a `zone` as the content's rules say.
    /// Unless the hand `is_touchable`, it steps back rather than move that away.
    pub(crate) fn react(
        &mut self,
        content: &Content,
        own: &BodySnapshot,
        touch: &Sensation,
        zone: &str,
        is_touchable: bool,
    ) {
        let disposition =
            self.hug.as_ref().map_or(Disposition::Warm, |hug| hug.settings.temperament.disposition());
        let Some(rule) =
            touch.gesture.and_then(|(gesture, _)| content.reactions.find(gesture, zone, disposition))
        else {
            return;
        };
        // Hands that hug it, or that it has reached for, are no surprise. Another character's touch brings its own reaction.
        let is_expected = self.hug.as_ref().is_some_and(|hug| hug.is_held() || hug.request().is_some())
            || self.hand_hold.partner() == Some(touch.by) && touch.part.is_arm()
            || self.toucher.current().is_some_and(|current| current.1 == Some(touch.by))
                && self.toucher.has_hands_out();
        // A high five is no blow.
        if is_expected && touch.part.is_arm() {
            return;
        }
        if is_expected && !rule.responses.contains(&BodyResponse::Flinch) {
            return;
        }
        if let Some(face) = &mut self.face {
            Expression::ALL
                .into_iter()
                .zip(rule.expressions)
                .for_each(|(expression, strength)| face.express(expression, strength));
        }
        for &response in &rule.responses {
            let needs_touch = response == BodyResponse::MoveHandAway && !touch.part.is_arm();
            let response = if needs_touch && !is_touchable { BodyResponse::StepBack } else { response };
            let is_allowed =
                self.responses[response as usize] && (!is_expected || response == BodyResponse::Flinch);
            let is_too_late =
                response == BodyResponse::MoveHandAway && !self.touch_sensor.is_on_skin(touch.by, touch.hand);
            if is_allowed && !is_too_late && !self.reaction.answers(touch.by) {
                self.touch_response.begin(response, own, touch);
            }
        }
    }

    pub(crate) fn mood(&self) -> Mood {
        if let Some(replica) = &self.sharing.replica {
            return replica.mood;
        }
        let phase = self.hug.as_ref().and_then(|hug| hug.request()).map(|request| request.phase);
        match phase {
            _ if self.touch_response.shuts_eyes() => Mood::Flinching,
            Some(HugPhase::Closed) => Mood::Hugging,
            _ if self.toucher.has_eyes_closed() && self.toucher.embrace_partner().is_some() => Mood::Hugging,
            _ if self.toucher.has_eyes_closed() => Mood::EyesClosed,
            _ if matches!(self.ragdoll.state(), State::Staggering | State::Fallen) => Mood::OffBalance,
            Some(HugPhase::Declined) => Mood::Declining,
            Some(HugPhase::Offered) => Mood::Welcoming,
            None if self.hug_posture.is_parting() => Mood::Welcoming,
            None if self.touch_response.is_leaning_in() => Mood::Enjoying,
            None => Mood::Neutral,
        }
    }

    /// `player` is the nearest one's eyes.
    pub(crate) fn advance_face(&mut self, world: &World, player: Option<Vec3>, dt: f32) {
        let (ragdoll, mood) = (&self.ragdoll, self.mood());
        let (Some(face), Some(surface)) = (&mut self.face, &ragdoll.blueprint().surface) else { return };
        let (head, is_awake) = (ragdoll.part_pose(world, Part::Head), !ragdoll.is_low_lod());
        let eyes = head * surface.eyes;
        let is_in_sight =
            |hand: &Vec3| head.inverse_transform_point(*hand).z > surface.eyes.z && mood != Mood::Hugging;
        let surroundings = Surroundings {
            eyes,
            head: head.rotation,
            facing: ragdoll.facing(),
            velocity: ragdoll.travel_velocity(world),
            task: ragdoll.gaze_task().filter(|_| is_awake),
            hand: self.touch_sensor.new_hand(GLANCE_TIME).filter(|hand| is_awake && is_in_sight(hand)),
            player: player.filter(|_| mood != Mood::Hugging),
            is_down: !ragdoll.can_look(),
        };
        face.advance(ragdoll.root(), &surroundings, mood, dt);
    }
}
