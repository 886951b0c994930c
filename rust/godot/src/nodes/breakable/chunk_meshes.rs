//! Draws an `EmbraceBreakable`'s chunks.

use super::chunk_assets::ChunkAssets;
use super::model::Model;
use super::piece::Piece;
use crate::bridge::Appearance;
use crate::convert::vector3;
use godot::classes::node::InternalMode;
use godot::classes::{BaseMaterial3D, Material, MeshInstance3D, Shader, ShaderMaterial};
use godot::prelude::*;

pub const GRAIN_SHADER: &str = "res://addons/embrace/shaders/solid_grain.gdshader";

/// The node that draws each chunk. They are all made ahead, and each joins the tree when its chunk is first seen.
pub(super) struct ChunkMeshes {
    views: Vec<Gd<MeshInstance3D>>,
    /// Where each is in a body.
    places: Vec<Transform3D>,
    grain: Option<Gd<ShaderMaterial>>,
    /// What the chunks were last given: each mesh's appearance, and the material of the cuts.
    worn: (Vec<Option<Appearance>>, Option<Gd<Material>>),
}

impl ChunkMeshes {
    pub fn new(assets: &ChunkAssets, model: &Model) -> Self {
        let (mut views, mut places) = (Vec::new(), Vec::new());
        for look in &assets.looks {
            let (source, mut view) = (&model.sources[look.source], MeshInstance3D::new_alloc());
            view.set_mesh(
                &look.cut.as_ref().map_or_else(|| source.mesh.clone(), |cut| cut.0.clone().upcast()),
            );
            places.push(if look.cut.is_some() { Transform3D::IDENTITY } else { source.place });
            views.push(view);
        }
        let shader =
            assets.looks.iter().any(|look| look.cut.is_some()).then(|| try_load::<Shader>(GRAIN_SHADER).ok());
        let grain = shader.flatten().map(|shader| {
            let mut grain = ShaderMaterial::new_gd();
            grain.set_shader(&shader);
            grain
        });
        Self { views, places, grain, worn: Default::default() }
    }

    /// Has every chunk look as its mesh does now.
    pub fn dress(&mut self, assets: &ChunkAssets, model: &Model, cut_material: Option<Gd<Material>>) {
        let of_source = |source: &super::model::ChunkSource| {
            let instance = Some(&source.instance).filter(|instance| instance.is_instance_valid())?;
            // An override of the whole mesh would cover the cuts too, so it goes into each slot.
            let mut appearance = Appearance::of(instance)
                .with("material_override", Variant::nil())
                .with("custom_aabb", Aabb::default());
            (0..)
                .zip(&mut appearance.materials)
                .for_each(|(surface, slot)| *slot = instance.get_active_material(surface));
            Some(appearance)
        };
        let sources: Vec<_> = model.sources.iter().map(of_source).collect();
        let outer = sources[0]
            .as_ref()
            .and_then(|source| source.materials.first()?.clone()?.try_cast::<BaseMaterial3D>().ok());
        if let Some((grain, outer)) =
            self.grain.as_mut().zip(outer.filter(|outer| outer.get_albedo() != Color::WHITE))
        {
            grain.set_shader_parameter("color", &outer.get_albedo().lightened(0.3).to_variant());
        }
        let inner = cut_material.or_else(|| self.grain.clone().map(Gd::upcast));
        if (&sources, &inner) == (&self.worn.0, &self.worn.1) {
            return;
        }
        for (view, look) in
            self.views.iter_mut().zip(&assets.looks).filter(|(view, _)| view.is_instance_valid())
        {
            let Some(mut appearance) = sources[look.source].clone() else { continue };
            if let Some((_, origins)) = &look.cut {
                let material = |origin: &i32| {
                    usize::try_from(*origin)
                        .map_or(inner.clone(), |origin| appearance.materials.get(origin)?.clone())
                };
                appearance.materials = origins.iter().map(material).collect();
            }
            appearance.apply(&Appearance::default(), view);
        }
        self.worn = (sources, inner);
    }

    /// Has a piece show its chunks, at a share of their size.
    pub fn show(&mut self, piece: &mut Piece, size: f32) {
        let shrink = Transform3D::new(Basis::IDENTITY * size, vector3(piece.group.centre * (1.0 - size)));
        for &chunk in &piece.group.chunks {
            let view = &mut self.views[chunk];
            if !view.is_instance_valid() {
                continue;
            }
            view.set_transform(shrink * self.places[chunk]);
            let parent = view.get_parent();
            if parent.as_ref().is_none_or(|parent| parent.instance_id() != piece.body.instance_id()) {
                parent.into_iter().for_each(|mut parent| parent.remove_child(&*view));
                piece.body.add_child_ex(&*view).internal(InternalMode::BACK).done();
            }
        }
    }

    pub fn discard(&mut self, chunks: impl Iterator<Item = usize>) {
        for chunk in chunks.filter(|&chunk| self.views[chunk].is_instance_valid()).collect::<Vec<_>>() {
            let mut view = self.views[chunk].clone();
            view.hide();
            if view.get_parent().is_some() { view.queue_free() } else { view.free() }
        }
    }
}

impl Drop for ChunkMeshes {
    fn drop(&mut self) {
        self.discard(0..self.views.len());
    }
}
