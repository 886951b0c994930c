//! What comes off a piece whose bonds have broken, and how fast it leaves.

use super::{DamageState, Group, Hit};
use crate::core::math::Vec3;
use glam::Affine3A;

/// A free thing goes on as its largest piece while that is more than this share of it.
const REMAINDER: f32 = 0.5;

/// No piece is sent off faster than this by a hit, in m/s.
const MOST_KICK: f32 = 4.0;

/// A piece's place and velocities in the host's engine.
#[derive(Clone, Copy)]
pub struct PieceMotion {
    pub place: Affine3A,
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// A piece that is coming apart.
pub struct Breakup<'a> {
    pub group: &'a Group,
    pub motion: PieceMotion,
    pub is_fixed: bool,
    /// Its body may go on as some of its chunks.
    pub may_stay: bool,
    pub density: f32,
    /// The share of a hit's speed with which the groups of a free piece part.
    pub scatter: f32,
    /// See [`super::Toughness::spread`].
    pub spread: f32,
}

/// A group, with its velocity in world space.
pub struct Fragment {
    pub group: Group,
    pub velocity: Vec3,
}

pub struct Fragments {
    /// What the piece's own body goes on as. It may have no chunks.
    pub remainder: Fragment,
    /// The largest first.
    pub debris: Vec<Fragment>,
}

impl Breakup<'_> {
    /// `hit` is in world space. `None` if nothing comes off.
    pub fn fragments(&self, damage: &DamageState, hit: Hit) -> Option<Fragments> {
        let mut groups = Some(damage.split(self.group)).filter(|groups| groups.len() > 1)?;
        let staying = self.put_staying_first(damage, &mut groups);
        if staying == groups.len() {
            return None;
        }
        if self.is_fixed {
            let mut chunks: Vec<usize> = groups.drain(..staying).flat_map(|group| group.chunks).collect();
            chunks.sort_unstable();
            let kicks =
                knock_out(&groups, hit.relative_to(self.motion.place), self.density, self.spread).collect();
            let remainder = self.kicked(damage.group(chunks), Vec3::ZERO);
            return Some(Fragments { remainder, debris: self.all_kicked(groups, kicks) });
        }
        let speed = self.scatter * hit.impulse.length() / (self.density * self.group.volume);
        let kicks = burst(&groups, speed).collect();
        let mut debris = self.all_kicked(groups, kicks);
        let remainder =
            if staying > 0 { debris.remove(0) } else { self.kicked(damage.group(Vec::new()), Vec3::ZERO) };
        Some(Fragments { remainder, debris })
    }

    /// Says how many stay.
    fn put_staying_first(&self, damage: &DamageState, groups: &mut [Group]) -> usize {
        if !self.may_stay || !self.is_fixed {
            return usize::from(self.may_stay && groups[0].volume > REMAINDER * self.group.volume);
        }
        let up = self.motion.place.matrix3.transpose() * Vec3::Y;
        groups.sort_by_cached_key(|group| !damage.is_founded(group, up));
        groups.partition_point(|group| damage.is_founded(group, up))
    }

    fn all_kicked(&self, groups: Vec<Group>, kicks: Vec<Vec3>) -> Vec<Fragment> {
        groups.into_iter().zip(kicks).map(|(group, kick)| self.kicked(group, kick)).collect()
    }

    /// `kick` is in the piece's space.
    fn kicked(&self, group: Group, kick: Vec3) -> Fragment {
        let PieceMotion { place: Affine3A { matrix3: turn, .. }, velocity, spin } = self.motion;
        let velocity = velocity + spin.cross(turn * (group.centre - self.group.centre)) + turn * kick;
        Fragment { group, velocity }
    }
}

/// The velocity that each of the `groups` of a free body gains as it bursts. They all move straight out from their
/// common centre, which changes neither the momentum nor the angular momentum.
fn burst(groups: &[Group], speed: f32) -> impl Iterator<Item = Vec3> {
    let volume: f32 = groups.iter().map(|group| group.volume).sum();
    let centre = groups.iter().map(|group| group.centre * group.volume).sum::<Vec3>() / volume;
    let reach = groups.iter().map(|group| group.centre.distance(centre)).fold(f32::EPSILON, f32::max);
    groups.iter().map(move |group| (group.centre - centre) * (speed.min(MOST_KICK) / reach))
}

/// The velocity of each of the `groups` that a hit knocks out of something fixed. They share its impulse by nearness.
fn knock_out(groups: &[Group], hit: Hit, density: f32, spread: f32) -> impl Iterator<Item = Vec3> {
    let nearness = move |group: &Group| 1.0 / (1.0 + (group.centre.distance(hit.point) / spread).powi(2));
    let mass: f32 = groups.iter().map(|group| nearness(group) * group.volume * density).sum();
    groups.iter().map(move |group| {
        (hit.impulse * (nearness(group) / mass.max(f32::MIN_POSITIVE))).clamp_length_max(MOST_KICK)
    })
}
