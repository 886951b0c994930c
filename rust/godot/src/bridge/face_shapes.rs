//! Shows a face through blend shapes, on top of whatever the game gives them.

use super::overrides;
use embrace_sim::interact::face::{FaceChannel, find_shapes};
use godot::classes::{ArrayMesh, MeshInstance3D};
use godot::prelude::*;
use std::collections::BTreeSet;

const PROPERTY_PREFIX: &str = "blend_shapes/";

type Weights = [f32; FaceChannel::ALL.len()];

struct Shape {
    mesh: Gd<MeshInstance3D>,
    index: i32,
    property: String,
    /// How far each channel moves it.
    gains: Weights,
    /// While it shows anything: the game's own value, and what was last written.
    values: Option<[f32; 2]>,
}

/// The shapes get the game's own values back when this is dropped.
#[derive(Default)]
pub struct FaceShapes(Vec<Shape>);

pub fn shape_names(instance: &Gd<MeshInstance3D>) -> Vec<String> {
    let mesh = instance.get_mesh().and_then(|mesh| mesh.try_cast::<ArrayMesh>().ok());
    mesh.iter()
        .flat_map(|mesh| {
            (0..mesh.get_blend_shape_count()).map(|shape| mesh.get_blend_shape_name(shape).to_string())
        })
        .collect()
}

impl FaceShapes {
    /// `chosen` gives the names that the user has mapped to a channel, or `None` for a channel that is not wanted.
    pub fn find(meshes: &[Gd<MeshInstance3D>], chosen: impl Fn(FaceChannel) -> Option<Vec<String>>) -> Self {
        let (chosen, mut shapes) = (FaceChannel::ALL.map(chosen), Vec::new());
        for mesh in meshes {
            let names = shape_names(mesh);
            let mut gains = vec![Weights::default(); names.len()];
            for (at, channel) in FaceChannel::ALL.into_iter().enumerate() {
                let found = chosen[at].iter().flat_map(|chosen| find_shapes(channel, &names, chosen));
                found.for_each(|(shape, gain)| gains[shape][at] = gain);
            }
            let used = (0..).zip(names).zip(gains).filter(|(_, gains)| *gains != Weights::default());
            shapes.extend(used.map(|((index, name), gains)| Shape {
                mesh: mesh.clone(),
                index,
                property: format!("{PROPERTY_PREFIX}{name}"),
                gains,
                values: None,
            }));
        }
        Self(shapes)
    }

    pub fn has(&self, is_meant: impl Fn(FaceChannel) -> bool) -> bool {
        self.0
            .iter()
            .flat_map(|shape| FaceChannel::ALL.into_iter().zip(shape.gains))
            .any(|(channel, gain)| gain > 0.0 && is_meant(channel))
    }

    /// The names of the shapes that a channel moves, each once.
    pub fn names(&self, channel: FaceChannel) -> Vec<String> {
        let is_moved = |shape: &&Shape| {
            FaceChannel::ALL.into_iter().zip(shape.gains).any(|(own, gain)| own == channel && gain > 0.0)
        };
        let names: BTreeSet<&str> =
            self.0.iter().filter(is_moved).map(|shape| &shape.property[PROPERTY_PREFIX.len()..]).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    pub fn show(&mut self, weights: &Weights) {
        for shape in &mut self.0 {
            let own =
                shape.gains.iter().zip(weights).map(|(gain, weight)| gain * weight).sum::<f32>().min(1.0);
            if own > 0.0 || shape.values.is_some() {
                shape.show(own);
            }
        }
    }
}

impl Shape {
    fn show(&mut self, own: f32) {
        if !self.mesh.is_instance_valid() || self.index >= self.mesh.get_blend_shape_count() {
            return;
        }
        let now = self.mesh.get_blend_shape_value(self.index);
        // Any value but the last one written is the game's.
        let base = self.values.filter(|[_, written]| *written == now).map_or(now, |[base, _]| base);
        let shown = base + (1.0 - base).max(0.0) * own;
        match (self.values.is_some(), own > 0.0) {
            (false, true) => overrides::remember(&mut self.mesh, &self.property),
            (true, false) => drop(overrides::forget(&mut self.mesh, &self.property)),
            _ => {}
        }
        if shown != now {
            self.mesh.set_blend_shape_value(self.index, shown);
        }
        self.values = (own > 0.0).then_some([base, shown]);
    }
}

impl Drop for FaceShapes {
    fn drop(&mut self) {
        self.show(&Weights::default());
    }
}
