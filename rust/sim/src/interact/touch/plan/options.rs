//! The places and the postures that the planner tries, each with its cost. Lengths are for a body of 1.8 m.

use crate::Part;
use crate::animation::Frames;
use crate::body::ragdoll::FloorPose;
use crate::body::surface::SurfacePoint;
use crate::content::PostureKind;
use crate::control::posing::{PlanningBody, Trunk};
use crate::core::math::{Quat, Vec3, flat, wrap_angle, yaw_of};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The longest move that counts as a step, in metres.
const MAX_STEP: f32 = 0.35;

/// It reaches this many radians to the side without turning.
const MAX_ASIDE: f32 = 0.9;

/// From the cheapest to the dearest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum MovementTier {
    Stay,
    Turn,
    Step,
    Walk,
}

impl MovementTier {
    pub(super) fn between(from: FloorPose, to: FloorPose) -> Self {
        match from.centre.distance(to.centre) {
            distance if distance > MAX_STEP => Self::Walk,
            distance if distance > 0.03 => Self::Step,
            _ if wrap_angle(to.yaw - from.yaw).abs() > 0.15 => Self::Turn,
            _ => Self::Stay,
        }
    }
}

pub(super) fn cost_of_move(from: FloorPose, to: FloorPose) -> f32 {
    let base = [0.0, 0.35, 0.8, 2.6][MovementTier::between(from, to) as usize];
    base + 0.5 * from.centre.distance(to.centre) + 0.1 * wrap_angle(to.yaw - from.yaw).abs()
}

pub(super) fn cost_of_trunk(trunk: &Trunk, leg: f32) -> f32 {
    let posture = match trunk.drop {
        _ if trunk.kneel > 0.0 => 3.2,
        drop if drop > 0.0 => 1.3 + 2.0 * drop / leg,
        drop if drop < 0.0 => 1.0,
        _ => 0.0,
    };
    // Only a body that has gone down as well bends far with ease.
    let bend = if posture > 1.0 { 1.5 * trunk.bend } else { 2.0 * trunk.bend + 4.0 * trunk.bend.powi(2) };
    posture + bend + 0.8 * trunk.twist.abs() + trunk.sway.abs()
}

pub(super) fn posture(kind: PostureKind, depth: f32, leg: f32) -> Trunk {
    match kind {
        PostureKind::Kneel => Trunk { kneel: 1.0, sit: depth, ..Trunk::default() },
        PostureKind::Crouch => {
            Trunk { drop: (0.12 + 0.36 * depth) * leg, bend: 0.2 + 0.3 * depth, ..Trunk::default() }
        }
        PostureKind::Bend => Trunk { bend: 0.35 + 1.15 * depth, hinges: true, ..Trunk::default() },
    }
}

/// The trunks that may bring a shoulder to a point that is `rise` above it. `given` is the touch's own posture.
pub(super) fn trunks(body: &PlanningBody, rise: f32, arm: f32, given: Option<Trunk>) -> Vec<Trunk> {
    let (leg, upright) = (body.blueprint.leg_length(), Trunk::default());
    let mut postures: Vec<(Trunk, &[f32])> = vec![(upright, &[0.0, 0.15, 0.3, 0.5])];
    if rise > 0.1 * arm {
        postures.push((Trunk { drop: -body.tiptoe_height(), ..upright }, &[0.0, 0.12]));
    }
    if rise < -0.55 * arm {
        postures.push((Trunk { drop: 0.12 * leg, ..upright }, &[0.3, 0.55, 0.8]));
    }
    if rise < -1.1 * arm {
        postures.extend(
            [0.24, 0.36, 0.47].map(|share| (Trunk { drop: share * leg, ..upright }, &[0.45, 0.7, 0.95][..])),
        );
    }
    if rise < -1.5 * arm {
        postures.extend(
            [(0.5, &[0.15, 0.35][..]), (0.95, &[0.2, 0.45, 0.7])]
                .map(|(sit, bends)| (Trunk { kneel: 1.0, sit, ..upright }, bends)),
        );
    }
    if rise < -1.9 * arm {
        postures.push((Trunk { drop: 0.56 * leg, ..upright }, &[0.7, 1.0]));
        postures.extend(
            [0.15, 0.3].map(|share| (Trunk { drop: share * leg, hinges: true, ..upright }, &[1.3, 1.7][..])),
        );
    }
    if let Some(given) = given {
        postures = vec![(given, &[0.0, 0.2, 0.4])];
    }
    let bent = postures
        .into_iter()
        .flat_map(|(trunk, bends)| bends.iter().map(move |bend| Trunk { bend: trunk.bend + bend, ..trunk }));
    bent.flat_map(|trunk| {
        let twists = if (0.01..0.8).contains(&trunk.bend) && trunk.kneel == 0.0 {
            &[0.0, 0.35, -0.35][..]
        } else {
            &[0.0]
        };
        // A trunk that is bent double rolls instead, which takes one shoulder lower.
        let sways = if trunk.bend > 1.5 { &[0.4, -0.4][..] } else { &[] };
        twists
            .iter()
            .map(move |&twist| Trunk { twist, ..trunk })
            .chain(sways.iter().map(move |&sway| Trunk { sway, ..trunk }))
    })
    .collect()
}

/// Where to stand for a hand to reach `target`, with what it costs beyond the move.
pub(super) fn places(
    from: FloorPose,
    target: SurfacePoint,
    size: f32,
    may_step: bool,
) -> Vec<(FloorPose, f32)> {
    let facing = |centre: Vec3, aside: f32| {
        (FloorPose { centre, yaw: yaw_of(target.point - centre) + aside }, 0.3 * aside.abs())
    };
    let faces_it = wrap_angle(facing(from.centre, 0.0).0.yaw - from.yaw).abs() < MAX_ASIDE;
    let mut places = Vec::from_iter((faces_it || !may_step).then_some((from, 0.0)));
    if !may_step {
        return places;
    }
    places.extend([0.0, 0.45, -0.45].map(|aside| facing(from.centre, aside)));
    let toward = flat(target.point - from.centre).normalize_or(Vec3::Z);
    for (length, turn) in [(0.17, 0.0), (0.26, 0.0), (0.345, 0.0), (0.345, 0.6), (0.345, -0.6), (-0.2, 0.0)] {
        let centre = from.centre + Quat::from_rotation_y(turn) * toward * length;
        places.extend([0.0, 0.45, -0.45].map(|aside| facing(centre, aside)));
    }
    // A zone that faces up can be reached from any side.
    let (outward, is_level) =
        (yaw_of(flat(target.normal).try_normalize().unwrap_or(-toward)), target.normal.y.abs() < 0.7);
    for step in -4i32..6 {
        let turn = if is_level { 0.38 * step.min(4) as f32 } else { TAU * step as f32 / 10.0 };
        for distance in [0.3, 0.37, 0.45, 0.54, 0.65, 0.8] {
            let centre =
                flat(target.point) + Quat::from_rotation_y(outward + turn) * Vec3::Z * distance * size;
            // Right in front of a surface the wrist has to bend far back.
            let awkward = if is_level { 0.25 * (turn.abs() - 0.8).abs() } else { 0.0 }
                + 1.5 * (distance - 0.48f32).abs();
            places.extend(
                [0.0, 0.45, -0.45]
                    .map(|aside| facing(centre, aside))
                    .map(|(place, cost)| (place, cost + awkward)),
            );
        }
    }
    places
}

/// The trunks for standing close to a body whose chest is `rise` above this one's.
pub(super) fn close_trunks(body: &PlanningBody, rise: f32) -> Vec<Trunk> {
    let drops = match rise {
        rise if rise > 0.12 => vec![0.0, -body.tiptoe_height()],
        rise if rise < -0.12 => vec![0.0, -0.5 * rise, -rise],
        _ => vec![0.0],
    };
    let lean = |drop: f32, bend: f32| Trunk {
        drop,
        bend,
        shift: Vec3::Z * 0.2 * bend.min(0.25),
        ..Trunk::default()
    };
    drops.into_iter().flat_map(|drop| [0.0, 0.12, 0.25, 0.4].map(|bend| lean(drop, bend))).collect()
}

/// Places about `close` from the other body. `beside` is the side of it on which to stand facing its way, as a sign.
pub(super) fn close_places(
    from: FloorPose,
    other: (FloorPose, &Frames),
    close: f32,
    bearing: f32,
    beside: Option<f32>,
) -> Vec<(FloorPose, f32)> {
    let (centre, mut places) = (flat(other.1[Part::Chest as usize].translation), vec![(from, 0.0)]);
    let bearing = beside.map_or(bearing, |sign| other.0.yaw + FRAC_PI_2 * sign);
    let toward = Quat::from_rotation_y(bearing);
    for extra in [0.04, 0.09, 0.13, 0.17, 0.22, 0.28, 0.35] {
        for aside in [0.0, -0.05, 0.05, -0.1, 0.1] {
            let (yaw, aside) = match beside {
                Some(sign) => (other.0.yaw - 0.45 * sign, (aside + 0.1) * sign),
                None => (bearing + std::f32::consts::PI, aside),
            };
            places.push((
                FloorPose { centre: centre + toward * Vec3::new(aside, 0.0, close + extra), yaw },
                4.0 * (aside + 0.03f32).abs(),
            ));
        }
    }
    places
}
