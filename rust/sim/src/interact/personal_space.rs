//! Keeps a character out of a player's personal space, and off a player who is not to be touched.

use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, FloorPose, LocomotionGoal, Priority};
use crate::control::{Layer, LayerContext};
use crate::core::math::{Quat, Vec3, flat};
use crate::interact::touch::TouchContext;
use crate::{Part, PartSet, Side};

/// In metres at size 1: a body's radius, and how much farther out than it has to a character goes.
const BODY_RADIUS: f32 = 0.2;
const MARGIN: f32 = 0.15;

/// A walk begins to go round this many metres before it gets there.
const LOOK_AHEAD: f32 = 0.6;

/// The ways out that are tried, in radians from straight away.
const WAYS_OUT: [f32; 5] = [0.0, 0.6, -0.6, 1.2, -1.2];

/// How near to a player's eyes the middle of a character may stand, in metres. Zero if they ask for no space.
pub(crate) fn least_distance(own: &BodySnapshot, player: &BodySnapshot) -> f32 {
    if player.personal_space() > 0.0 { player.personal_space() + BODY_RADIUS * own.size } else { 0.0 }
}

/// Likewise where it chooses to stand.
pub(crate) fn kept_distance(own: &BodySnapshot, player: &BodySnapshot) -> f32 {
    least_distance(own, player) + MARGIN * own.size
}

#[derive(Default)]
pub(crate) struct PersonalSpaceLayer;

impl Layer for PersonalSpaceLayer {
    fn is_idle(&self) -> bool {
        true
    }

    fn apply(&mut self, tick: &LayerContext, control: &mut ControlTarget) {
        let ragdoll = tick.ragdoll;
        for player in tick.players().filter(|player| player.is_untouchable()) {
            // The player's own hands still feel the character.
            let is_felt = |part: &Part| Side::BOTH.iter().all(|side| side.hand() != *part);
            let parts = PartSet::ARMS
                .iter()
                .chain([Part::Chest])
                .filter(is_felt)
                .filter_map(|part| player.handles[part as usize]);
            for part in parts {
                control.contacts.pass_between(ragdoll.handles, [part]);
            }
            let may_step = ragdoll.stands()
                && !ragdoll.is_moved_by_game()
                && ragdoll.leaders.iter().all(Option::is_none);
            if let Some(own) = tick.body(ragdoll.id).filter(|_| may_step && player.personal_space() > 0.0) {
                keep_out(tick, own, player, control);
            }
        }
    }
}

fn keep_out(tick: &LayerContext, own: &BodySnapshot, player: &BodySnapshot, control: &mut ControlTarget) {
    let (here, middle, kept) = (tick.ragdoll.place, flat(player.eyes), kept_distance(own, player));
    let (away, distance) = (here.centre - middle).normalize_and_length();
    let away = if distance > 0.0 { away } else { -own.facing };
    if let Some(walk) = control.locomotion.winner().filter(|_| control.locomotion.has(Priority::Touch)) {
        let (way, length) = (walk.goal.centre - here.centre).normalize_and_length();
        let nearest = here.centre
            + way * (-away * distance).dot(way).clamp(0.0, if walk.stops { length } else { f32::MAX });
        if distance < kept + LOOK_AHEAD
            && way.dot(away) < 0.0
            && nearest.distance(middle) < least_distance(own, player)
        {
            // It takes the tangent to the circle that it keeps, on the side of its goal.
            let angle = (kept / distance.max(kept)).asin() + (kept - distance).max(0.0) / kept;
            let round = Quat::from_rotation_y(angle * (-away).cross(way).y.signum()) * -away;
            let goal = FloorPose { centre: here.centre + round, ..walk.goal };
            control.locomotion.set(Priority::Touch, LocomotionGoal { goal, stops: false, ..walk });
        }
    } else if distance < least_distance(own, player) {
        let floor_plan = TouchContext::between(tick, own, Some(player)).floor_plan(tick.ragdoll, &[]);
        let mut places = WAYS_OUT.into_iter().map(|turn| middle + Quat::from_rotation_y(turn) * away * kept);
        if let Some(centre) = places.find(|&centre: &Vec3| floor_plan.can_stand(centre)) {
            control.locomotion.set(
                Priority::Hug,
                LocomotionGoal { keeps_facing: true, ..LocomotionGoal::to(FloorPose { centre, ..here }) },
            );
        }
    }
}
