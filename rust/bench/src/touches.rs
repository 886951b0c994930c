//! Every shipped touch between every pair of full humanoids, with the partner at three scales, from eight bearings at 0.75 m.

use crate::content::shipped_content;
use crate::landing::{Landing, PARTNER, TOUCHER, judge_posture};
use crate::rig::Rig;
use crate::{Result, in_parallel};
use embrace_sim::authoring::{DT, Scene};
use embrace_sim::body::BodySnapshot;
use embrace_sim::body::ragdoll::State;
use embrace_sim::content::Content;
use embrace_sim::core::math::{Pose, Quat, Vec3};
use embrace_sim::interact::touch::{Order, Outcome};
use embrace_sim::{Event, Part, Side};
use rapier3d::parry::query::contact;
use std::path::Path;
use std::sync::Arc;

const SCALES: [f32; 3] = [0.8, 1.0, 1.2];
const BEARINGS: usize = 8;

/// A touch that holds until it is stopped is held for this long, and none may take longer than this in all, in seconds.
const HOLD: f32 = 1.5;
const TIME_LIMIT: f32 = 45.0;

pub struct Case<'a> {
    pub touch: &'a str,
    pub rigs: [&'a Rig; 2],
    pub scale: f32,
    pub bearing: usize,
}

impl Case<'_> {
    /// The two, once they have stood for a moment.
    pub fn scene(&self, content: &Arc<Content>) -> Scene {
        let (mut scene, turn) = (
            Scene::with_floor(),
            Quat::from_rotation_y(std::f32::consts::TAU * self.bearing as f32 / BEARINGS as f32),
        );
        scene.sim.content = content.clone();
        self.rigs[0].enter(
            &mut scene,
            Pose::from_parts(turn * Vec3::Z * 0.75, turn * Quat::from_rotation_y(std::f32::consts::PI)),
        );
        self.rigs[1].enter(&mut scene, Pose::IDENTITY);
        scene.run(0.4);
        scene
    }
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Landed,
    Refused(String),
    /// It made contact, and missed a figure.
    Inexact(String),
    /// It started, and never made contact or did not end.
    Failed(String),
}

pub struct Trial {
    pub verdict: Verdict,
    /// How far a palm or a fingertip is inside a hull, and a joint past its range, at worst through the hold.
    pub depth: f32,
    pub excess: f32,
    /// How far a limb of the one is inside a limb of the other, likewise.
    pub limb_overlap: f32,
}

/// Each toucher, and each partner at each scale.
pub fn load_rigs(folder: &Path) -> Result<Vec<[Rig; 3]>> {
    let load = |name: &&str| {
        let rig = Rig::load(folder, name)?;
        Ok([rig.scaled(SCALES[0])?, rig.clone(), rig.scaled(SCALES[2])?])
    };
    crate::RIGS[..4].iter().map(load).collect()
}

pub fn cases<'a>(touch: &'a str, rigs: &'a [[Rig; 3]]) -> Vec<Case<'a>> {
    let pairs = rigs.iter().flat_map(|own| {
        rigs.iter().flat_map(move |other| (0..3).map(move |scale| ([&own[1], &other[scale]], SCALES[scale])))
    });
    pairs
        .flat_map(|(rigs, scale)| (0..BEARINGS).map(move |bearing| Case { touch, rigs, scale, bearing }))
        .collect()
}

/// Tries one case in `stride`.
pub fn run(folder: &Path, stride: usize) -> Result<bool> {
    let (content, rigs, mut is_met) = (shipped_content()?, load_rigs(folder)?, true);
    println!(
        "| Touch | Landed | Refused | Inexact | Failed | In a hull, mm: median, most | Past a range, most | Limbs overlap, mm: median, most |\n|---|---|---|---|---|---|---|---|"
    );
    for (touch, _) in content.touches.iter() {
        let chosen: Vec<Case> = cases(touch, &rigs).into_iter().step_by(stride).collect();
        let trials = in_parallel(&chosen, |case| try_case(case, &content, |_| {}));
        is_met &= print_row(touch, &trials);
    }
    Ok(is_met)
}

pub fn print_row(touch: &str, trials: &[Trial]) -> bool {
    let count = |is: fn(&Verdict) -> bool| trials.iter().filter(|trial| is(&trial.verdict)).count();
    let (landed, refused) = (
        count(|verdict| *verdict == Verdict::Landed),
        count(|verdict| matches!(verdict, Verdict::Refused(_))),
    );
    let (inexact, failed) = (
        count(|verdict| matches!(verdict, Verdict::Inexact(_))),
        count(|verdict| matches!(verdict, Verdict::Failed(_))),
    );
    let spread = |of: fn(&Trial) -> f32| {
        let mut values: Vec<f32> = trials.iter().map(of).collect();
        values.sort_by(f32::total_cmp);
        [values[values.len() / 2], values[values.len() - 1]]
    };
    let ([depth, deepest], [_, excess]) =
        (spread(|trial| trial.depth * 1e3), spread(|trial| trial.excess.to_degrees()));
    let [overlap, most_overlap] = spread(|trial| trial.limb_overlap * 1e3);
    let share = 100.0 * landed as f32 / trials.len() as f32;
    println!(
        "| `{touch}` | {share:.1}% | {refused} | {inexact} | {failed} | {depth:.0}, {deepest:.0} | {excess:.1}° | {overlap:.0}, {most_overlap:.0} |"
    );
    share >= 90.0 && inexact + failed == 0 && deepest <= 5.0 && excess <= 2.0
}

/// `watch` is called after each tick.
pub fn try_case(case: &Case, content: &Arc<Content>, mut watch: impl FnMut(&mut Scene)) -> Trial {
    let mut scene = case.scene(content);
    let (def, standing) = (
        content.touches.get(case.touch).expect("a shipped touch"),
        scene.part(TOUCHER, Part::Hips).translation.y,
    );
    let order = Order::Touch { name: case.touch, in_place: false };
    let mut trial = Trial { verdict: Verdict::Landed, depth: 0.0, excess: 0.0, limb_overlap: 0.0 };
    if let Err(refusal) = scene.sim.start(TOUCHER, order, Some(PARTNER)) {
        return Trial { verdict: Verdict::Refused(refusal.to_string()), ..trial };
    }
    let (mut landings, mut held, mut posture) = (Vec::new(), None, Ok(()));
    for tick in 0..(TIME_LIMIT / DT) as usize {
        scene.tick();
        watch(&mut scene);
        let happened =
            |is: fn(&Event) -> bool| scene.events.iter().any(|(id, event)| *id == TOUCHER && is(event));
        let is_done = happened(|event| {
            matches!(event, Event::TouchFinished { outcome: Outcome::Completed | Outcome::Stopped, .. })
        });
        let has_fallen = [TOUCHER, PARTNER].iter().any(|&id| scene.ragdoll(id).state() == State::Fallen);
        if has_fallen || happened(|event| matches!(event, Event::TouchFinished { .. })) {
            trial.verdict = match landings.iter().try_for_each(Landing::verdict).and(posture) {
                _ if has_fallen => Verdict::Failed(format!("a fall, held for {held:?}")),
                _ if !is_done => {
                    Verdict::Failed(format!("given up after {:.1} s, held for {held:?}", tick as f32 * DT))
                }
                Ok(()) => Verdict::Landed,
                Err(fault) => Verdict::Inexact(fault),
            };
            return trial;
        }
        if happened(|event| matches!(event, Event::TouchContactMade { .. })) {
            (landings, held) = (
                def.contacts.iter().map(|contact| Landing::new(&mut scene, def, contact)).collect(),
                Some(0.0),
            );
        }
        let Some(seconds) = held.filter(|seconds| *seconds < def.hold.unwrap_or(HOLD)) else { continue };
        held = Some(seconds + DT);
        if tick % 4 == 0 {
            landings.iter_mut().for_each(|landing| landing.sample(&mut scene, seconds));
            posture = posture.and(judge_posture(&scene, def, standing));
            measure_strain(&mut scene, &mut trial);
        }
        if def.hold.is_none() && seconds + DT >= HOLD {
            scene.sim.character_mut(TOUCHER).into_iter().for_each(|character| character.toucher.stop());
        }
    }
    Trial { verdict: Verdict::Failed("no end".into()), ..trial }
}

/// The deepest overlap of two bodies' arms and legs, in metres. Hands may lie on them, and are left out.
pub fn limb_overlap(own: &BodySnapshot, other: &BodySnapshot) -> f32 {
    let limbs = || Side::BOTH.into_iter().flat_map(|side| side.arm().into_iter().take(2).chain(side.leg()));
    let depth = |(first, second): (Part, Part)| {
        let shapes =
            [own.surface.hull_proxy(first), other.surface.hull_proxy(second)].map(|hull| &*hull.shape);
        Some(-contact(&own.frame(first), shapes[0], &other.frame(second), shapes[1], 0.0).ok()??.dist)
    };
    limbs().flat_map(|first| limbs().map(move |second| (first, second))).filter_map(depth).fold(0.0, f32::max)
}

fn measure_strain(scene: &mut Scene, trial: &mut Trial) {
    if let [Some(own), Some(partner)] = [TOUCHER, PARTNER].map(|id| scene.sim.snapshot(id)) {
        trial.depth = Side::BOTH
            .into_iter()
            .flat_map(|side| own.fingertips(side).chain([own.palm(side).point]))
            .map(|point| partner.depth(point))
            .fold(trial.depth, f32::max);
        trial.limb_overlap = trial.limb_overlap.max(limb_overlap(&own, &partner));
    }
    let (blueprint, clip) = (scene.ragdoll(TOUCHER).blueprint(), scene.animated(TOUCHER));
    let Ok(humanoid) = &blueprint.humanoid else { return };
    for (part, parent) in Part::ALL.into_iter().filter_map(|part| Some((part, part.parent()?))) {
        let Some(range) = blueprint.range(part, &scene.sim.content) else { continue };
        let [own, played] = [
            [parent, part].map(|part| scene.part(TOUCHER, part)),
            [parent, part].map(|part| humanoid.part_pose(&clip, part)),
        ]
        .map(|[parent, part]| range.excess(parent.rotation.inverse() * part.rotation));
        trial.excess = trial.excess.max(own - played);
    }
}
