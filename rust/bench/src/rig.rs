//! Reads a rig that `tests/benchmarks/export_rigs.gd` has saved.

use crate::Result;
use embrace_sim::authoring::{Clip, Scene};
use embrace_sim::body::ragdoll::{Blueprint, Profile};
use embrace_sim::core::math::{Pose, Similarity, Vec3};
use embrace_sim::physics::BodyId;
use embrace_sim::rig::{Bone, Skeleton, Skin, Surface};
use glam::Affine3A;
use serde::Deserialize;
use std::path::Path;
use std::sync::Arc;

/// In kilograms.
const MASS: f32 = 70.0;

type Columns = [[f32; 3]; 4];

#[derive(Deserialize)]
struct File {
    root: Columns,
    bones: Vec<(String, i32, Columns)>,
    surfaces: Vec<SavedSurface>,
    clips: Vec<(String, Vec<Vec<Columns>>)>,
}

#[derive(Deserialize)]
struct SavedSurface {
    binds: Vec<(i32, Columns)>,
    vertices: Vec<[f32; 3]>,
    bones: Vec<i32>,
    weights: Vec<f32>,
    indices: Vec<i32>,
}

#[derive(Clone)]
pub struct Rig {
    pub name: String,
    /// The skeleton's place in its model.
    pub root: Similarity,
    pub skeleton: Skeleton,
    /// The first is its idle.
    pub clips: Vec<(String, Clip)>,
    pub blueprint: Arc<Blueprint>,
}

fn similarity(columns: Columns) -> Similarity {
    let [x, y, z, origin] = columns.map(Vec3::from);
    Similarity::from_columns([x, y, z], origin).unwrap_or(Similarity::IDENTITY)
}

impl Rig {
    pub fn load(folder: &Path, name: &str) -> Result<Self> {
        let path = folder.join(name).with_extension("json");
        let bytes = std::fs::read(&path).map_err(|error| {
            format!("{}: {error}. Point EMBRACE_TEST_DATA at the test rigs.", path.display())
        })?;
        let file: File = serde_json::from_slice(&bytes)?;
        let bone = |(name, parent, rest): (String, i32, Columns)| Bone {
            name,
            parent: parent.try_into().ok(),
            rest: similarity(rest),
        };
        let skeleton =
            Skeleton::new(file.bones.into_iter().map(bone).collect()).map_err(|error| error.to_string())?;
        let mut skin = Skin::default();
        for SavedSurface { binds, vertices, bones, weights, indices } in &file.surfaces {
            let bind = |(bone, pose): &(i32, Columns)| {
                Some((usize::try_from(*bone).ok()?, Affine3A::from_cols_array_2d(pose)))
            };
            let binds = &binds.iter().map(bind).collect::<Vec<_>>();
            let vertices = &vertices.iter().copied().map(Vec3::from).collect::<Vec<_>>();
            skin.add(&Surface { binds, vertices, bones, weights, indices }, skeleton.bones().len());
        }
        let frame = |frame: Vec<Columns>| frame.into_iter().map(similarity).collect();
        let clips = (file.clips.into_iter())
            .map(|(name, frames)| (name, Arc::new(frames.into_iter().map(frame).collect())))
            .collect();
        let root = similarity(file.root);
        let blueprint = fit(&skeleton, Arc::new(skin), root.scale, Some(MASS), &Profile::default())?;
        Ok(Self { name: name.to_owned(), root, skeleton, clips, blueprint })
    }

    /// A copy whose model is scaled by `factor`, fitted anew.
    pub fn scaled(&self, factor: f32) -> Result<Self> {
        self.refitted(factor, Some(MASS), &Profile::default())
    }

    /// Likewise, with a profile. Without a `mass`, that follows the size.
    pub fn refitted(&self, factor: f32, mass: Option<f32>, profile: &Profile) -> Result<Self> {
        let root = Similarity { scale: factor, ..Similarity::IDENTITY }.then(&self.root);
        Ok(Self {
            root,
            blueprint: fit(&self.skeleton, self.blueprint.skin.clone(), root.scale, mass, profile)?,
            ..self.clone()
        })
    }

    /// Adds the model to a scene at `place`, playing its idle.
    pub fn enter(&self, scene: &mut Scene, place: Pose) -> BodyId {
        let rest = self.blueprint.skeleton.rest_pose(Similarity { pose: place, scale: 1.0 }.then(&self.root));
        scene.add(&self.blueprint, rest, self.clips.first().map(|clip| clip.1.clone()))
    }

    pub fn clip(&self, name: &str) -> Option<Clip> {
        self.clips.iter().find(|clip| clip.0 == name).map(|clip| clip.1.clone())
    }
}

fn fit(
    skeleton: &Skeleton,
    skin: Arc<Skin>,
    scale: f32,
    mass: Option<f32>,
    profile: &Profile,
) -> Result<Arc<Blueprint>> {
    let fitted = Blueprint::new(skeleton.clone(), skin, scale, mass, profile);
    Ok(Arc::new(fitted.map_err(|error| error.to_string())?))
}
