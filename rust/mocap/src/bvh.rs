//! Reads a BVH file into each joint's pose in the world.

use crate::Result;
use embrace_sim::core::math::{Pose, Quat, Vec3};

struct Joint {
    parent: Option<usize>,
    offset: Vec3,
    /// Each one's axis, and whether it is a rotation.
    channels: Vec<(usize, bool)>,
}

pub struct Capture {
    names: Vec<String>,
    pub frames: Vec<Vec<Pose>>,
}

impl Capture {
    pub fn parse(text: &str, metres_per_unit: f32) -> Result<Self> {
        let (hierarchy, motion) = text.split_once("MOTION").ok_or("it has no MOTION")?;
        let (names, joints) = parse_joints(hierarchy)?;
        let rows = motion.lines().filter(|line| !line.trim().is_empty() && !line.contains(':'));
        let frames = rows.map(|row| pose(&joints, row, metres_per_unit)).collect::<Result<_>>()?;
        Ok(Self { names, frames })
    }

    pub fn joint(&self, name: &str) -> Result<usize> {
        Ok(self.names.iter().position(|own| own == name).ok_or(format!("it has no joint {name}"))?)
    }
}

fn parse_joints(hierarchy: &str) -> Result<(Vec<String>, Vec<Joint>)> {
    let (mut names, mut joints, mut open) = (Vec::new(), Vec::<Joint>::new(), Vec::new());
    for line in hierarchy.lines() {
        match (&line.split_whitespace().collect::<Vec<_>>()[..], joints.last_mut()) {
            (["ROOT" | "JOINT" | "End", name], _) => {
                names.push((*name).to_owned());
                joints.push(Joint { parent: open.last().copied(), offset: Vec3::ZERO, channels: Vec::new() });
                open.push(joints.len() - 1);
            }
            (["OFFSET", x, y, z], Some(joint)) => {
                joint.offset = Vec3::new(x.parse()?, y.parse()?, z.parse()?)
            }
            (["CHANNELS", _, channels @ ..], Some(joint)) => {
                for channel in channels {
                    let axis = ['X', 'Y', 'Z'].iter().position(|axis| channel.starts_with(*axis));
                    joint
                        .channels
                        .push((axis.ok_or("a channel has no axis")?, channel.ends_with("rotation")));
                }
            }
            (["}"], _) => drop(open.pop()),
            _ => {}
        }
    }
    Ok((names, joints))
}

fn pose(joints: &[Joint], row: &str, metres_per_unit: f32) -> Result<Vec<Pose>> {
    let (mut values, mut poses) = (row.split_whitespace(), Vec::<Pose>::new());
    for joint in joints {
        let mut local = Pose::from_translation(joint.offset);
        for &(axis, is_rotation) in &joint.channels {
            let value: f32 = values.next().ok_or("a frame is too short")?.parse()?;
            if is_rotation {
                local.rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians());
            } else {
                local.translation[axis] = value;
            }
        }
        local.translation *= metres_per_unit;
        poses.push(joint.parent.map_or(local, |parent| poses[parent] * local));
    }
    Ok(poses)
}
