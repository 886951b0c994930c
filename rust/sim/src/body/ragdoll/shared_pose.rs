//! Reads a ragdoll's pose for other peers, and has a copy follow one.
//!
//! A copy has no weight and no balance. Its motors hold the joints, and the larger assist holds the hips, so a local hand meets
//! resistance at once.

use super::{Assist, BalanceCommand, BalanceReset, BalanceStatus, Mode, Ragdoll, State};
use crate::animation::BodyPose;
use crate::body::BodyEvent;
use crate::core::math::{Pose, Quat, Vec3, arc, flat, normalized, rotation_vector};
use crate::physics::{World, motion_between};
use crate::rig::FingerCurls;
use crate::{Part, PartSet, Side};

/// The joints that move on the chest, as a neck or a collarbone swings.
const SWINGING_JOINTS: [Part; 3] = [Part::Head, Part::LeftUpperArm, Part::RightUpperArm];

/// A neck or a collarbone takes its joint at most this share of the height from where the clip has it.
const MAX_SWING: f32 = 0.08;

/// A copy's target moves at no more than this many m/s. A copy that is left this many heights behind appears in its place.
const MAX_SPEED: f32 = 5.0;
const MAX_LAG: f32 = 0.35;

/// Scales the frequency of the assist.
const BRISKNESS: f32 = 1.6;

/// A copy's hand pushes with at most this many newtons.
const ARM_EFFORT: f32 = 30.0;

/// It eases between its own clip and the authority's pose in this many seconds.
const HAND_OVER: f32 = 0.3;

/// A root within this many metres and radians of its place stays where it is.
const ROOT_TOLERANCE: f32 = 0.005;

#[derive(Clone, Copy)]
pub(crate) struct SharedPose {
    pub root: Pose,
    pub state: State,
    /// `None` at low LOD, where it only plays its clip.
    pub parts: Option<SharedParts>,
}

#[derive(Clone, Copy)]
pub(crate) struct SharedParts {
    /// In the world.
    pub hips: Vec3,
    pub rotations: [Quat; Part::COUNT],
    /// Of the swinging joints, in the chest's space.
    pub joints: [Vec3; 3],
    /// How far each hand's fingers leave the clip, and toward what.
    pub finger_weights: [f32; 2],
    pub curls: [FingerCurls; 2],
}

impl SharedPose {
    pub fn moved(self, by: Pose) -> Self {
        let parts = |parts: SharedParts| SharedParts {
            hips: by * parts.hips,
            rotations: parts.rotations.map(|rotation| by.rotation * rotation),
            ..parts
        };
        Self { root: by * self.root, parts: self.parts.map(parts), ..self }
    }
}

impl Ragdoll {
    pub(crate) fn shared_pose(&self, world: &World) -> SharedPose {
        let parts = (!self.is_low_lod()).then(|| {
            let (frames, fingers) =
                (self.frames(world), Side::BOTH.map(|side| self.target.pose.fingers(side)));
            let on_chest = |part: Part| {
                frames[Part::Chest as usize].inverse_transform_point(frames[part as usize].translation)
            };
            SharedParts {
                hips: frames[Part::Hips as usize].translation,
                rotations: frames.map(|frame| frame.rotation),
                joints: SWINGING_JOINTS.map(on_chest),
                finger_weights: fingers.map(|hand| hand.0),
                curls: fingers.map(|hand| hand.1),
            }
        });
        SharedPose { root: self.root_motion.host_root, state: self.state(), parts }
    }

    /// Before a copy's tick: it needs its motors, and stays awake unless its own clip is all that it has to show.
    pub(crate) fn prepare_to_follow(&mut self, world: &mut World, pose: Option<&SharedPose>) {
        if self.settings.mode == Mode::Limp {
            self.settings.mode = Mode::Active;
        }
        if pose
            .is_some_and(|pose| pose.parts.is_some() || !is_same_place(self.root_motion.host_root, pose.root))
        {
            self.wake(world);
        }
    }

    /// Makes `pose` the target, in place of all that the layers have written. Without one it keeps to its clip.
    pub(crate) fn follow_shared(&mut self, world: &mut World, pose: Option<&SharedPose>, dt: f32) {
        let own = SharedPose { root: self.clip.root(), state: State::Standing, parts: None };
        let SharedPose { root, state, parts } = *pose.unwrap_or(&own);
        let mut target = self.clip;
        if !is_same_place(target.root(), root) {
            target.move_root(motion_between(target.root(), root));
        }
        parts.iter().for_each(|parts| self.take_parts(&mut target, parts));
        let (wanted, hips) = (target.position(Part::Hips), self.part_pose(world, Part::Hips).translation);
        let was_posed = self.followed.replace(parts.is_some());
        if wanted.distance(hips) > MAX_LAG * self.blueprint.height {
            self.appear_at(world, &target);
        } else {
            let step = wanted - self.last_targets[Part::Hips as usize].translation;
            target.move_hips(step.clamp_length_max(MAX_SPEED * dt) - step);
            if was_posed != Some(parts.is_some()) {
                self.target.hand_over(HAND_OVER);
            }
        }
        let direction = flat(world.body(self.parts[0]).linvel()).normalize_or_zero();
        self.target.events.extend(match (self.target.balance.state, state) {
            (State::Standing, State::Staggering) => Some(BodyEvent::Staggered { direction }),
            (before, State::Fallen | State::GettingUp) if before != State::Fallen && !self.has_fallen => {
                Some(BodyEvent::Fell { direction })
            }
            _ => None,
        });
        (self.target.pose, self.target.balance) = (target, BalanceStatus { state, ..Default::default() });
        self.target.motors = Default::default();
        for side in Side::BOTH.into_iter().filter(|_| self.blueprint.humanoid.is_ok()) {
            side.arm().into_iter().for_each(|part| self.target.limit_force(part, ARM_EFFORT));
        }
        self.target.support = BalanceCommand {
            assist: Assist::Unfailing,
            briskness: BRISKNESS,
            is_borne: true,
            traction: 0.0,
            poses: PartSet::ALL,
            ..BalanceCommand::NONE
        };
    }

    /// For a copy that decides for itself from now on.
    pub(crate) fn stop_following(&mut self) {
        if self.followed.take().is_some() {
            self.reset_balance(if self.state() == State::Standing {
                BalanceReset::Standing
            } else {
                BalanceReset::Unknown
            });
        }
    }

    /// The bones keep the lengths that they have here, whatever a peer sends.
    fn take_parts(&self, target: &mut BodyPose, parts: &SharedParts) {
        if self.blueprint.humanoid.is_ok() {
            let [head, left, right] = [0, 1, 2].map(|joint| {
                let sent = target.part(Part::Chest) * parts.joints[joint];
                target.position(SWINGING_JOINTS[joint]).move_towards(sent, MAX_SWING * self.blueprint.height)
            });
            let base = target.neck_base();
            target.swing_neck(rotation_vector(arc(target.position(Part::Head) - base, head - base)));
            for (side, shoulder) in Side::BOTH.into_iter().zip([left, right]) {
                target.move_shoulder(side, shoulder);
                target.curl_fingers(side, parts.curls[side as usize], parts.finger_weights[side as usize]);
            }
        }
        let (before, mut frames) = (target.frames(), target.frames());
        for part in self.blueprint.parts() {
            let joint = self.blueprint.parent(part).map_or(parts.hips, |parent| {
                frames[parent as usize]
                    * before[parent as usize].inverse_transform_point(before[part as usize].translation)
            });
            frames[part as usize] = normalized(Pose::from_parts(joint, parts.rotations[part as usize]));
        }
        target.set_frames(frames);
    }

    /// It pushes nothing aside on arriving.
    fn appear_at(&mut self, world: &mut World, target: &BodyPose) {
        for (&part, frame) in self.parts.iter().zip(target.frames()) {
            world.place(part, frame);
            world.contact_rules.pass_through_overlaps(part);
        }
        self.inertializer.cancel();
        self.last_targets = target.frames();
        self.render.history = [target.frames().map(|frame| self.clip.root().inverse() * frame); 2];
    }
}

fn is_same_place(first: Pose, second: Pose) -> bool {
    first.translation.distance(second.translation) < ROOT_TOLERANCE
        && rotation_vector(first.rotation * second.rotation.inverse()).length() < ROOT_TOLERANCE
}
