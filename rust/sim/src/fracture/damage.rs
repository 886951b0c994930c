//! Which bonds still hold, and what a hit does to them. All is in the space of the unbroken thing.

use super::Structure;
use crate::core::DisjointSets;
use crate::core::math::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Toughness {
    /// The impulse that does one unit of damage, in N·s.
    pub hardness: f32,
    /// The damage that a bond breaks at.
    pub threshold: f32,
    /// The distance at which a hit's impulse has halved, in metres.
    pub spread: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub point: Vec3,
    pub impulse: Vec3,
}

/// Chunks that hang together.
pub struct Group {
    pub chunks: Vec<usize>,
    pub volume: f32,
    pub centre: Vec3,
}

pub struct DamageState {
    structure: Arc<Structure>,
    /// Each bond's hardness, as a multiple of the whole's. Zero once it has broken.
    pub hardnesses: Vec<f32>,
}

impl DamageState {
    pub fn new(structure: Arc<Structure>) -> Self {
        Self { hardnesses: structure.bonds.iter().map(|bond| bond.hardness).collect(), structure }
    }

    pub fn structure(&self) -> &Arc<Structure> {
        &self.structure
    }

    pub fn group(&self, chunks: Vec<usize>) -> Group {
        let (volume, centre) = self.structure.measure(chunks.iter().copied());
        Group { chunks, volume, centre }
    }

    pub fn distance(&self, group: &Group, point: Vec3) -> f32 {
        group.chunks.iter().map(|&chunk| self.structure.distance(chunk, point)).fold(f32::MAX, f32::min)
    }

    /// The unbroken bonds within a group.
    fn bonds_of(&self, group: &Group) -> Vec<usize> {
        let is_own =
            |bond: &usize| group.chunks.binary_search(&self.structure.bonds[*bond].chunks[0]).is_ok();
        (0..self.hardnesses.len()).filter(|&bond| self.hardnesses[bond] > 0.0).filter(is_own).collect()
    }

    /// Breaks the bonds that a hit on a group is too much for, and says how many.
    ///
    /// Only the outermost that are left can break, so a chunk that has chunks of its own comes off whole. The struck
    /// chunk's bonds take the whole impulse, and the others less with their chunks' distance.
    pub fn strike(&mut self, group: &Group, hit: Hit, toughness: Toughness) -> usize {
        let (structure, damage) = (&*self.structure, hit.impulse.length() / toughness.hardness);
        if self.hardnesses.iter().all(|&hardness| hardness == 0.0 || damage / hardness <= toughness.threshold)
        {
            return 0;
        }
        let mut bonds = self.bonds_of(group);
        let depth = bonds.iter().map(|&bond| structure.depth(&structure.bonds[bond])).min().unwrap_or(0);
        bonds.retain(|&bond| structure.depth(&structure.bonds[bond]) == depth);
        let family = |chunk: usize| {
            let lineage = &structure.chunks[chunk].lineage;
            &lineage[..lineage.len().min(depth + 1)]
        };
        let mut distances: BTreeMap<&[u32], f32> = BTreeMap::new();
        for &chunk in &group.chunks {
            let distance = distances.entry(family(chunk)).or_insert(f32::MAX);
            *distance = distance.min(structure.distance(chunk, hit.point));
        }
        let nearest = distances.values().copied().fold(f32::MAX, f32::min);
        bonds.retain(|&bond| {
            let [a, b] = structure.bonds[bond]
                .chunks
                .map(|chunk| distances.get(family(chunk)).copied().unwrap_or(f32::MAX));
            let share = 1.0 / (1.0 + ((a.min(b) - nearest) / toughness.spread).powi(2));
            damage * share / self.hardnesses[bond] > toughness.threshold
        });
        bonds.iter().for_each(|&bond| self.hardnesses[bond] = 0.0);
        bonds.len()
    }

    /// Breaks every bond of a group, and says how many.
    pub fn shatter(&mut self, group: &Group) -> usize {
        self.bonds_of(group).into_iter().inspect(|&bond| self.hardnesses[bond] = 0.0).count()
    }

    /// What a group has fallen into, the largest first.
    pub fn split(&self, group: &Group) -> Vec<Group> {
        let mut sets = DisjointSets::new(self.structure.chunks.len());
        for [a, b] in self.bonds_of(group).into_iter().map(|bond| self.structure.bonds[bond].chunks) {
            sets.join(a, b);
        }
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        group.chunks.iter().for_each(|&chunk| members.entry(sets.root(chunk)).or_default().push(chunk));
        let mut groups: Vec<Group> = members.into_values().map(|chunks| self.group(chunks)).collect();
        groups.sort_by(|a, b| b.volume.total_cmp(&a.volume));
        groups
    }

    /// Whether a group of a thing that is fixed in place reaches down to the thing's base, and so stays.
    pub fn is_founded(&self, group: &Group, up: Vec3) -> bool {
        /// As a share of the height.
        const BASE: f32 = 0.02;
        let heights =
            |chunk: usize| self.structure.chunks[chunk].hull.iter().map(move |corner| corner.dot(up));
        let all = || (0..self.structure.chunks.len()).flat_map(heights);
        let [least, most] = [f32::min, f32::max].map(|pick| all().reduce(pick).unwrap_or(0.0));
        group
            .chunks
            .iter()
            .flat_map(|&chunk| heights(chunk))
            .any(|height| height <= least + BASE * (most - least))
    }
}
