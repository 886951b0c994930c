//! Between a chain of bones and a rope's particles. All is in the space of the first bone's parent.

use crate::core::math::{Quat, Similarity, Vec3, arc};

/// The joints of a chain, each bone of which is given in the space of the one before, and then its `tip`, which is
/// in the last bone's space.
pub fn chain_points(bones: &[Similarity], tip: Vec3, points: &mut Vec<Vec3>) {
    let mut frame = Similarity::IDENTITY;
    points.clear();
    points.extend(bones.iter().map(|bone| {
        frame = frame.then(bone);
        frame.pose.translation
    }));
    points.push(frame.point(tip));
}

/// The rotation that lays each bone along its link of `points`, with no more twist than the clip gives it.
pub fn aim_bones(bones: &[Similarity], tip: Vec3, points: &[Vec3]) -> impl Iterator<Item = Quat> {
    let mut parent = Quat::IDENTITY;
    bones.iter().zip(points.windows(2)).enumerate().map(move |(index, (bone, link))| {
        let child = bones.get(index + 1).map_or(tip, |child| child.pose.translation);
        let unturned = parent * bone.pose.rotation;
        let turned = (arc(unturned * child, link[1] - link[0]) * unturned).normalize();
        std::mem::replace(&mut parent, turned).inverse() * turned
    })
}
