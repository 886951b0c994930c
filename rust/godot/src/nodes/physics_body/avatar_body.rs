//! Poses the player's avatar.

use crate::bridge::{HeadMask, skeleton};
use crate::convert::{quaternion, similarity, vector3};
use embrace_sim::Part;
use embrace_sim::body::player::{Avatar, DrawnPose, Proportions};
use embrace_sim::rig::{Humanoid, RigError, Skin};
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;

/// What an avatar was made from. A change to any of it makes a new one.
#[derive(Clone, Copy, PartialEq)]
pub struct AvatarSource {
    skeleton: InstanceId,
    version: u64,
    camera: Option<InstanceId>,
    head_layer: u32,
}

impl AvatarSource {
    pub fn new(skeleton: &Gd<Skeleton3D>, camera: Option<&Gd<Camera3D>>, head_layer: u32) -> Self {
        Self {
            skeleton: skeleton.instance_id(),
            version: skeleton.get_version(),
            camera: camera.map(Gd::instance_id),
            head_layer,
        }
    }
}

pub struct AvatarBody {
    skeleton: Gd<Skeleton3D>,
    avatar: Avatar,
    skin: Skin,
    pub head_mask: Option<HeadMask>,
}

impl AvatarBody {
    pub fn new(
        skeleton: Gd<Skeleton3D>,
        camera: Option<Gd<Camera3D>>,
        head_layer: u32,
    ) -> Result<Self, RigError> {
        let meshes = skeleton::skinned_meshes(&skeleton);
        let weights: Vec<(usize, f32)> =
            skeleton::blend_shapes(&meshes).iter().map(skeleton::shape_weight).enumerate().collect();
        let skin = skeleton::read_skin(&skeleton, &meshes)?.blended(&weights);
        let humanoid =
            Humanoid::fit(&skeleton::read_skeleton(&skeleton)?, &skin.points(), &Default::default())?;
        let is_head = |bone| humanoid.skeleton().is_within(bone, humanoid.bone(Part::Head));
        let head_mask = camera.filter(|_| head_layer != 0).map(|camera| {
            HeadMask::new(
                skeleton.clone(),
                (0..humanoid.skeleton().bones().len()).map(is_head).collect(),
                camera,
                head_layer,
            )
        });
        Ok(Self { skeleton, avatar: Avatar::new(humanoid), skin, head_mask })
    }

    /// What others touch.
    pub fn touch_surface(&self) -> (Humanoid, Skin) {
        (self.avatar.humanoid().clone(), self.skin.clone())
    }

    pub fn draw(&mut self, outline: &DrawnPose, proportions: &Proportions) {
        self.head_mask.iter_mut().for_each(HeadMask::follow);
        let is_present = self.skeleton.is_instance_valid() && self.skeleton.is_inside_tree();
        let Some(root) =
            is_present.then(|| similarity(self.skeleton.get_global_transform_interpolated())).flatten()
        else {
            return;
        };
        let mut pose = self.avatar.pose(root, outline, proportions).to_vec();
        self.avatar.humanoid().skeleton().export_pose(&mut pose);
        for (bone, local) in (0..self.skeleton.get_bone_count()).zip(pose) {
            self.skeleton.set_bone_pose_position(bone, vector3(local.pose.translation));
            self.skeleton.set_bone_pose_rotation(bone, quaternion(local.pose.rotation));
            self.skeleton.set_bone_pose_scale(bone, Vector3::splat(local.scale));
        }
    }
}
