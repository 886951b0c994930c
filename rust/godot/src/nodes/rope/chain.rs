//! The bones that an `EmbraceRope` moves.

use super::EmbraceRope;
use crate::bridge::PoseHook;
use crate::convert::{quaternion, similarity};
use crate::nodes::mounting::BoneMount;
use crate::nodes::parent_of_type;
use embrace_sim::content::closest;
use embrace_sim::core::math::{Similarity, Vec3};
use embrace_sim::soft::rope::{MAX_LINKS, aim_bones, chain_points};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

/// A link is too short to have a direction under this share of the chain's longest,
const SHORTEST_SHARE: f32 = 1e-3;
/// or this many of the skeleton's units.
const SHORTEST_LENGTH: f32 = 1e-6;

#[derive(Clone, PartialEq)]
pub struct Chain {
    pub skeleton: Gd<Skeleton3D>,
    pub bones: Vec<i32>,
    /// Where the last bone ends, in its own space.
    tip: Vec3,
}

/// What passes between the skeleton's pose and the rope. The points are in the space of the first bone's parent.
pub(super) struct BoneChainPoints {
    pub bone_mount: BoneMount,
    pub poses: [Transform3D; 2],
    pub animated: Vec<Vec3>,
    pub simulated: Vec<Vec3>,
}

impl EmbraceRope {
    pub fn chain(&self) -> Result<Chain, String> {
        let skeleton: Gd<Skeleton3D> = parent_of_type(&self.base())?;
        let find = |name: &StringName| {
            Some(skeleton.find_bone(&GString::from(name))).filter(|bone| *bone >= 0).ok_or_else(|| {
                let names = skeleton.get_concatenated_bone_names().to_string();
                let hint = closest(&name.to_string(), names.split(','))
                    .map(|near| format!(" Did you mean \"{near}\"?"));
                format!(
                    "its Skeleton3D has no bone \"{name}\". Correct or clear the name.{}",
                    hint.unwrap_or_default()
                )
            })
        };
        let (first, child_of) =
            (find(&self.first_bone)?, |bone: &i32| skeleton.get_bone_children(*bone).get(0));
        let last = match self.last_bone.is_empty() {
            true => std::iter::successors(Some(first), child_of).take(MAX_LINKS).last().unwrap_or(first),
            false => find(&self.last_bone)?,
        };
        let above = |bone: &i32| {
            Some(skeleton.get_bone_parent(*bone)).filter(|parent| *bone != first && *parent >= 0)
        };
        let mut bones: Vec<i32> = std::iter::successors(Some(last), above).take(MAX_LINKS).collect();
        bones.reverse();
        let [from, to] = [first, last].map(|bone| skeleton.get_bone_name(bone));
        if bones[0] != first {
            return Err(format!(
                "bone \"{to}\" is not within {MAX_LINKS} bones below \"{from}\". Choose a last_bone that is."
            ));
        }
        let rest = |bone: i32| similarity(skeleton.get_bone_rest(bone)).unwrap_or_default();
        // A last bone with no child is as long as the one before it.
        let onward = rest(last).pose.rotation.inverse() * rest(last).pose.translation / rest(last).scale;
        let tip = child_of(&last).map(|child| rest(child).pose.translation).filter(|tip| *tip != Vec3::ZERO);
        let chain = Chain {
            tip: tip.unwrap_or(if bones.len() > 1 { onward } else { Vec3::ZERO }),
            skeleton: skeleton.clone(),
            bones,
        };
        let mut points = Vec::new();
        chain_points(&chain.bones.iter().map(|&bone| rest(bone)).collect::<Vec<_>>(), chain.tip, &mut points);
        let lengths = || points.windows(2).map(|pair| pair[0].distance(pair[1]));
        let least = (SHORTEST_SHARE * lengths().fold(0.0, f32::max)).max(SHORTEST_LENGTH);
        match lengths().position(|length| length < least) {
            Some(link) => Err(format!(
                "bone \"{}\" of its chain from \"{from}\" to \"{to}\" has zero length. Choose bones that each have a child some way off.",
                skeleton.get_bone_name(chain.bones[link])
            )),
            None => Ok(chain),
        }
    }
}

impl Chain {
    pub fn parent_bone(&self) -> i32 {
        self.skeleton.get_bone_parent(self.bones[0])
    }

    fn read(&self, skeleton: &Gd<Skeleton3D>, local: &mut Vec<Similarity>, points: &mut Vec<Vec3>) {
        local.resize(self.bones.len(), Similarity::IDENTITY);
        for (local, &bone) in
            local.iter_mut().zip(&self.bones).filter(|pair| *pair.1 < skeleton.get_bone_count())
        {
            *local = similarity(skeleton.get_bone_pose(bone)).unwrap_or(*local);
        }
        chain_points(local, self.tip, points);
    }

    /// Its joints as they are now.
    pub fn points(&self) -> Vec<Vec3> {
        let mut points = Vec::new();
        self.read(&self.skeleton, &mut Vec::new(), &mut points);
        points
    }

    /// Reads each pose that is about to be drawn, and lays the bones along the rope.
    pub(super) fn tap(&self, bone_mount: BoneMount) -> (Rc<RefCell<BoneChainPoints>>, PoseHook) {
        let exchange = BoneChainPoints {
            bone_mount,
            poses: bone_mount.read(&self.skeleton),
            animated: self.points(),
            simulated: Vec::new(),
        };
        let (exchange, chain, mut local) = (Rc::new(RefCell::new(exchange)), self.clone(), Vec::new());
        let shared = exchange.clone();
        let tap = PoseHook::new(&self.skeleton, move |skeleton| {
            let BoneChainPoints { bone_mount, poses, animated, simulated } = &mut *shared.borrow_mut();
            *poses = bone_mount.read(skeleton);
            chain.read(skeleton, &mut local, animated);
            let count = skeleton.get_bone_count();
            for (&bone, rotation) in chain.bones.iter().zip(aim_bones(&local, chain.tip, simulated)) {
                if bone < count && rotation.is_finite() {
                    skeleton.set_bone_pose_rotation(bone, quaternion(rotation));
                }
            }
        });
        (exchange, tap)
    }
}
