//! Gets a character out of the way of a player who walks through it, or whom the game walks it through.
//!
//! Most who come straight at each other are about to stop, so it waits until late. A character that stands then steps aside. One
//! that the game moves cannot take steps of its own, so its pose swerves off its root's path and back.

use crate::Part;
use crate::body::BodySnapshot;
use crate::body::ragdoll::{ControlTarget, FloorPose, LocomotionGoal, Priority};
use crate::control::{Layer, LayerContext};
use crate::core::double_lag::DoubleLag;
use crate::core::math::{Pose, Vec3, flat};
use crate::core::velocity_estimate::VelocityEstimate;
use crate::interact::hug::head_side;
use crate::interact::personal_space::kept_distance;
use crate::interact::touch::TouchContext;
use crate::physics::BodyId;

/// It minds a player within this many metres.
const RANGE: f32 = 2.0;

/// In metres at size 1: two bodies pass with their middles this far apart.
const PASSING_DISTANCE: f32 = 0.5;

/// Two who near each other slower than this, in m/s, are not passing.
const PASSING_SPEED: f32 = 0.3;

/// In metres at size 1, and in seconds: how far ahead, and how long before that, it begins to swerve, to step aside from a player on
/// the stick, and to step aside from one who walks or comes for a hug.
const SWERVING: [f32; 2] = [0.35, 0.45];
const FROM_THE_STICK: [f32; 2] = [0.25, 0.15];
const FROM_A_WALK: [f32; 2] = [0.13, 0.0];

/// A player whose eyes have got this many metres from its middle, along their way, passes through it, and is not caught on it.
const OVERRUN: f32 = 0.13;

/// Each of the two lags of a swerve, in seconds.
const SWERVE_LAG: f32 = 0.13;

/// Less than this is not seen, in metres.
const AT_REST: f32 = 1e-3;

#[derive(Default)]
pub(crate) struct GiveWayLayer {
    /// It has its arms open for a hug, or is in one.
    pub expects_hug: bool,
    /// Where an order has the game bring it.
    pub destination: Option<Vec3>,
    /// Of the nearest player's eyes.
    in_world: VelocityEstimate<BodyId>,
    in_origin: VelocityEstimate<BodyId>,
    velocity: Vec3,
    is_on_the_stick: bool,
    /// The side of the player's path that it has chosen, as a level direction.
    aside: Option<Vec3>,
    /// From its root's path, in the world.
    swerve: DoubleLag<Vec3>,
}

impl Layer for GiveWayLayer {
    fn is_idle(&self) -> bool {
        self.swerve.value.length().max(self.swerve.leading.length()) < AT_REST
    }

    fn shift(&mut self, by: Pose) {
        self.in_world.shift(by);
    }

    fn apply(&mut self, tick: &LayerContext, control: &mut ControlTarget) {
        let ragdoll = tick.ragdoll;
        let distance = |player: &&BodySnapshot| flat(player.eyes).distance(ragdoll.place.centre);
        let nearest = tick
            .players()
            .filter(|player| distance(player) < RANGE + player.personal_space())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let pair = nearest
            .and_then(|player| Some((tick.body(ragdoll.id)?, player)))
            .filter(|_| ragdoll.is_upright());
        self.watch(pair.map(|pair| pair.1), tick.dt);
        let swerve = pair.and_then(|(own, player)| self.give_way(tick, own, player, control));
        self.aside = self.aside.filter(|_| swerve.is_some());
        if swerve.is_none() && self.is_idle() {
            return self.swerve = DoubleLag::default();
        }
        let mut pose = control.pose();
        if ragdoll.is_moved_by_game() {
            self.swerve.follow(swerve.unwrap_or_default(), SWERVE_LAG, tick.dt);
            pose.move_hips(self.swerve.value);
        } else {
            // The game has stopped it beside its path, so its root comes to where it is.
            pose.move_root(Pose::from_translation(std::mem::take(&mut self.swerve).value));
        }
        control.set_pose(pose);
    }
}

impl GiveWayLayer {
    pub fn is_passing(&self) -> bool {
        self.aside.is_some()
    }

    fn watch(&mut self, player: Option<&BodySnapshot>, dt: f32) {
        let walked = player.map(|player| (player.id, player.root.inverse_transform_point(player.eyes)));
        self.velocity = flat(self.in_world.follow(player.map(|player| (player.id, player.eyes)), dt));
        self.is_on_the_stick =
            self.velocity.length() - flat(self.in_origin.follow(walked, dt)).length() > PASSING_SPEED;
    }

    /// Gives how far aside it has to be, while the two are passing.
    fn give_way(
        &mut self,
        tick: &LayerContext,
        own: &BodySnapshot,
        player: &BodySnapshot,
        control: &mut ControlTarget,
    ) -> Option<Vec3> {
        let (ragdoll, size) = (tick.ragdoll, own.size.midpoint(player.size));
        let (way, speed) = (self.velocity - flat(ragdoll.root_velocity)).normalize_and_length();

        let [distance, time] = match () {
            () if self.destination.is_some_and(|place| {
                place.distance(ragdoll.place.centre) < flat(player.eyes).distance(ragdoll.place.centre)
            }) && ragdoll.is_moved_by_game() =>
            {
                return None;
            }
            () if ragdoll.is_moved_by_game() => SWERVING,
            () if self.is_on_the_stick && !self.expects_hug => FROM_THE_STICK,
            // The hug's posture makes room for a player who leans in on their own feet.
            () if self.expects_hug && !self.is_on_the_stick => return None,
            () => FROM_A_WALK,
        };
        let distance = distance + player.personal_space() / size * f32::from(ragdoll.is_moved_by_game());
        let (offset, width) = (ragdoll.place.centre - flat(player.eyes), passing_distance(own, player));
        let (ahead, beside) = (offset.dot(way), offset.reject_from_normalized(way));
        let is_level = (player.eyes.y - own.trunk[1].y).abs() < own.surface.height / 2.0;
        let is_in_the_way =
            (-distance * size..distance * size + time * speed).contains(&ahead) && beside.length() < width;
        if speed < PASSING_SPEED || !is_level || !is_in_the_way || ragdoll.leaders.iter().any(Option::is_some)
        {
            return None;
        }
        if ahead < OVERRUN * size && (self.is_on_the_stick || ragdoll.is_moved_by_game()) {
            control.contacts.pass_between(ragdoll.handles, player.handles.into_iter().flatten());
        }
        let floor_plan = TouchContext::between(tick, own, Some(player)).floor_plan(ragdoll, &[]);
        let left = Vec3::Y.cross(-way);
        let step = |aside: Vec3| aside * (width - beside.dot(aside));
        // Its feet follow its head, which is the first to dodge.
        let nearer = left * head_side((own.frame(Part::Head).translation - player.eyes).dot(left)).sign();
        let is_free = |aside: &Vec3| floor_plan.can_stand(ragdoll.place.centre + step(*aside));
        let kept = self.aside.map(|aside| left * aside.dot(left).signum());
        let aside = *self.aside.insert(
            kept.or_else(|| [nearer, -nearer].into_iter().find(is_free)).filter(|_| ragdoll.stands())?,
        );
        if kept.is_none() && !ragdoll.is_moved_by_game() && !control.balance.is_clip_stepping {
            let goal =
                LocomotionGoal::to(FloorPose { centre: ragdoll.place.centre + step(aside), ..ragdoll.place });
            control.locomotion.set(Priority::Hug, LocomotionGoal { keeps_facing: true, ..goal });
        }
        Some(step(aside))
    }
}

/// A stout character needs more room.
fn passing_distance(own: &BodySnapshot, player: &BodySnapshot) -> f32 {
    /// Half the width of a usual chest, in metres.
    const USUAL_CHEST: f32 = 0.18;
    let extra = (own.surface.hull_proxy(Part::Chest).half_extents().x - USUAL_CHEST * own.size).max(0.0);
    (PASSING_DISTANCE * own.size.midpoint(player.size)).max(kept_distance(own, player)) + extra
}
