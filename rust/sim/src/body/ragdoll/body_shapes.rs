//! Keeps a blueprint in step with the blend shapes that change its body, such as a belly.
//!
//! A face's shapes move little and often, and are never looked at. The others refit only the hulls of the parts that they
//! move, over several ticks. Masses and motors stay as they are.

use super::{Blueprint, Profile, chain_parts};
use crate::body::surface::BodySurface;
use crate::core::math::{Similarity, Vec3};
use crate::core::time_slicing::{self, Job, WorkBudget};
use crate::physics::{Bounds, BoundsExt};
use crate::rig::{SkinPoint, part_clouds, suggests, wrap_sliced};
use crate::{Part, PartSet};
use std::sync::Arc;

/// Skin that moves by less than this share of the height, 3 mm on an adult, changes no hull.
const NOTICEABLE: f32 = 0.0017;

/// A shape of the head alone is an expression, unless it changes the head's size by this share along two axes.
const HEAD_RESIZING: f32 = 0.1;

/// A weight counts up to this, either way.
const MOST_WEIGHT: f32 = 10.0;

/// The work of sorting one vertex into its part, in the units of [`WorkBudget`].
const SORTING_WORK: usize = 20;

#[derive(Clone)]
pub(super) struct BodyShape {
    number: usize,
    parts: PartSet,
    /// The farthest that it moves the skin at a weight of 1, as a share of the height.
    reach: f32,
}

impl Blueprint {
    /// Sorts skin into parts, in each part's own space.
    fn clouds(&self, skin: &[SkinPoint]) -> Vec<Vec<Vec3>> {
        match &self.humanoid {
            Ok(humanoid) => part_clouds(humanoid, skin, self.scale).into(),
            Err(_) => {
                let bones: Vec<usize> = self.parts.iter().map(|plan| plan.draft.bone).collect();
                chain_parts::clouds(
                    &self.skeleton,
                    &self.skeleton.rest_pose(Similarity::IDENTITY),
                    &bones,
                    skin,
                    self.scale,
                )
            }
        }
    }

    pub(super) fn find_body_shapes(&self) -> Vec<BodyShape> {
        let head = self.parts().find(|&part| suggests(self.name(part), Part::Head));
        let describe = |(number, offsets): (usize, &Vec<(u32, Vec3)>)| {
            let [plain, shaped] = [0.0, 1.0].map(|weight| {
                let points =
                    offsets.iter().map(|&(vertex, offset)| self.skin.point(vertex as usize, offset * weight));
                self.clouds(&points.collect::<Vec<_>>())
            });
            let reach_in = |part: Part| {
                let moves = plain[part as usize]
                    .iter()
                    .zip(&shaped[part as usize])
                    .map(|(from, to)| from.distance(*to));
                moves.fold(0.0, f32::max) / self.height
            };
            let is_expression = |part: Part| {
                Some(part) == head && !self.is_resized(part, [&plain[part as usize], &shaped[part as usize]])
            };
            let parts: PartSet = self.parts().filter(|&part| reach_in(part) > NOTICEABLE).collect();
            // A jaw also pulls a little at the skin below the neck.
            let reach_outside =
                parts.iter().filter(|&part| Some(part) != head).map(reach_in).fold(0.0, f32::max);
            let is_of_the_face =
                head.is_some_and(|head| is_expression(head) && reach_outside < 0.5 * reach_in(head));
            let reach = parts.iter().map(reach_in).fold(0.0, f32::max);
            (reach > 0.0 && !is_of_the_face).then_some(BodyShape { number, parts, reach })
        };
        self.skin.shapes().iter().enumerate().filter_map(describe).collect()
    }

    /// Whether a part's box changes much along two axes, when some of its skin moves from one cloud to the other.
    fn is_resized(&self, part: Part, clouds: [&[Vec3]; 2]) -> bool {
        let [from, to] = clouds
            .map(|cloud| Bounds::around_all(cloud.iter().map(|point| Bounds::around(*point, 0.0))).extents());
        let size = self.part(part).bounds.extents();
        let change = (to - from).abs();
        let is_whole = from.cmpgt(0.8 * size);
        (change.cmpgt(HEAD_RESIZING * size) & is_whole).bitmask().count_ones() >= 2
    }
}

pub struct ShapedBlueprint {
    /// With every shape at zero.
    plain: Arc<Blueprint>,
    profile: Arc<Profile>,
    current: Arc<Blueprint>,
    /// Of each body shape, once any job is done.
    weights: Vec<f32>,
    job: Option<Job<Blueprint>>,
}

impl ShapedBlueprint {
    /// `plain` has been made from `profile`.
    pub fn new(plain: Arc<Blueprint>, profile: Profile) -> Self {
        let weights = vec![0.0; plain.body_shapes.len()];
        Self { current: plain.clone(), plain, profile: Arc::new(profile), weights, job: None }
    }

    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.current
    }

    pub fn is_changing(&self) -> bool {
        self.job.is_some()
    }

    /// Begins to follow the weights, if they have changed and it is not busy. `weight_of` takes a shape's number in the skin.
    pub fn follow(&mut self, weight_of: impl Fn(usize) -> f32) {
        if self.is_changing() {
            return;
        }
        let mut moved = PartSet::default();
        for (shape, weight) in self.plain.body_shapes.iter().zip(&mut self.weights) {
            let wanted = weight_of(shape.number).clamp(-MOST_WEIGHT, MOST_WEIGHT);
            if (wanted - *weight).abs() * shape.reach > 0.5 * NOTICEABLE {
                (*weight, moved) = (wanted, moved.iter().chain(shape.parts.iter()).collect());
            }
        }
        if moved != PartSet::default() {
            let weights =
                self.plain.body_shapes.iter().map(|shape| shape.number).zip(self.weights.iter().copied());
            let job = reshape(
                [self.plain.clone(), self.current.clone()],
                self.profile.clone(),
                weights.collect(),
                moved,
            );
            self.job = Some(Box::pin(job));
        }
    }

    /// Does a tick's work. Returns whether there is a new blueprint.
    pub fn advance(&mut self) -> bool {
        let done = self.job.as_mut().and_then(|job| time_slicing::advance(job.as_mut()));
        done.map(|blueprint| (self.current, self.job) = (Arc::new(blueprint), None)).is_some()
    }

    /// Does all the work now.
    pub fn finish(&mut self) {
        self.job.take().into_iter().for_each(|job| self.current = Arc::new(time_slicing::complete(job)));
    }
}

async fn reshape(
    [plain, current]: [Arc<Blueprint>; 2],
    profile: Arc<Profile>,
    weights: Vec<(usize, f32)>,
    moved: PartSet,
) -> Blueprint {
    let (budget, mut blueprint) = (&mut WorkBudget::default(), Blueprint::clone(&current));
    blueprint.skin = Arc::new(plain.skin.blended_sliced(&weights, budget).await);
    let mut clouds = vec![Vec::new(); blueprint.parts.len()];
    for run in blueprint.skin.runs() {
        let points: Vec<SkinPoint> = run.map(|vertex| blueprint.skin.point(vertex, Vec3::ZERO)).collect();
        let sorted = blueprint.clouds(&points);
        moved.iter().for_each(|part| clouds[part as usize].extend_from_slice(&sorted[part as usize]));
        budget.spend(SORTING_WORK * points.len()).await;
    }
    for part in moved.iter() {
        let Some(hull) = wrap_sliced(&clouds[part as usize], budget).await else { continue };
        let plan = &mut blueprint.parts[part as usize];
        let mut draft = super::blueprint::PartDraft { hull, ..plan.draft.clone() };
        let entries = profile.parts.iter().filter(|entry| entry.name == plan.draft.name);
        entries.for_each(|entry| entry.override_draft(&mut draft, blueprint.height));
        plan.bounds = draft.hull.compute_local_aabb();
        (plan.draft.hull, plan.draft.overrides.plain_bounds) = (draft.hull, draft.overrides.plain_bounds);
    }
    blueprint.filter_pairs();
    if let Ok(humanoid) = &blueprint.humanoid {
        let hulls = Part::ALL.map(|part| blueprint.part(part).draft.hull.clone());
        let surface =
            BodySurface::new(humanoid, &blueprint.skin, hulls, blueprint.scale, blueprint.height, budget)
                .await;
        blueprint.surface = Some(Arc::new(surface));
    }
    blueprint
}
