//! Cuts a recorded walk into steps. The fit does that to captures, and a character to the game's walk clip.

use super::{Gait, GaitKey, Posture, StepCurves, StepPhase, hips_heading, pelvis, time_unit};
use crate::Side;
use crate::animation::Frames;
use crate::core::math::{Quat, Vec3, flat, wrap_angle, yaw_of};

/// A foot has landed once its ankle is slower than the first share of the body's speed, and has left once it is faster than the second.
const LANDING_SPEED: f32 = 0.45;
const LEAVING_SPEED: f32 = 1.35;

/// A body with a lower Froude number than this is not walking.
const LEAST_SPEED: f32 = 0.08;

/// Velocities are measured over this many seconds either way.
const DIFFERENCE_TIME: f32 = 0.017;

/// The body's own speed is measured over this many units of time either way, which is about one step in all.
const AVERAGING_TIME: f32 = 1.0;

pub struct Recording {
    pub frames: Vec<Frames>,
    /// Frames a second.
    pub rate: f32,
    /// In metres.
    pub leg_length: f32,
}

pub struct RecordedStep {
    pub leading: Side,
    /// The frames in which the leading foot lands, the trailing one leaves, and that one lands.
    pub events: [usize; 3],
    pub curves: StepCurves,
    /// In radians: from where the hips face to where the body goes, and how far the hips turn.
    pub drift: f32,
    pub turn: f32,
}

impl RecordedStep {
    /// As a Froude number.
    pub fn speed(&self) -> f32 {
        self.curves.length / self.curves.time()
    }
}

impl Recording {
    fn ankle(&self, side: Side, frame: usize) -> Vec3 {
        self.frames[frame][side.foot() as usize].translation
    }

    fn velocity(&self, frame: usize, seconds: f32, position: impl Fn(usize) -> Vec3) -> Vec3 {
        let reach = ((seconds * self.rate).round() as usize).max(1);
        let (first, last) = (frame.saturating_sub(reach), (frame + reach).min(self.frames.len() - 1));
        flat(position(last) - position(first)) * self.rate / (last - first).max(1) as f32
    }

    /// Each swing's side, and its first and last frame, in order.
    fn swings(&self) -> Vec<(Side, [usize; 2])> {
        let (unit, mut swings) = (time_unit(self.leg_length), Vec::new());
        for side in Side::BOTH {
            let mut left_at = None;
            for frame in 0..self.frames.len() {
                let body = self.velocity(frame, AVERAGING_TIME * unit, |frame| pelvis(&self.frames[frame]));
                let foot = self.velocity(frame, DIFFERENCE_TIME, |frame| self.ankle(side, frame));
                let share = foot.dot(body) / body.length_squared();
                if body.length() < LEAST_SPEED * self.leg_length / unit {
                    left_at = None;
                } else if share > LEAVING_SPEED {
                    left_at.get_or_insert(frame);
                } else if let Some(first) = left_at.take_if(|_| share < LANDING_SPEED) {
                    swings.extend(
                        ((frame - first) as f32 > 0.5 * unit * self.rate).then_some((side, [first, frame])),
                    );
                }
            }
        }
        swings.sort_by_key(|swing| swing.1[1]);
        swings
    }

    pub fn steps(&self) -> Vec<RecordedStep> {
        let step = |pair: &[(Side, [usize; 2])]| {
            let [(leading, [_, landed]), (trailing, [left, ended])] = *pair else { return None };
            let is_a_step = leading != trailing && landed < ended && left < landed + (ended - landed) * 2 / 3;
            is_a_step.then(|| self.step(leading, [landed, left.max(landed + 1), ended]))
        };
        self.swings().windows(2).filter_map(step).collect()
    }

    fn step(&self, leading: Side, events @ [landed, left, ended]: [usize; 3]) -> RecordedStep {
        let [from, to] = [left, ended].map(|frame| self.ankle(leading.other(), frame));
        let way = flat(to - from);
        let [first, last] = [landed, ended].map(|frame| hips_heading(&self.frames[frame]));
        let drift = wrap_angle(yaw_of(way) - first - wrap_angle(last - first) / 2.0);
        let heading = Quat::from_rotation_y(yaw_of(way * drift.cos()));
        let key_at = |frame: usize| {
            let (frames, ankle) = (&self.frames[frame], self.ankle(leading.other(), frame));
            let pitch = |side: Side| {
                let toes = heading.inverse() * frames[side.foot() as usize].rotation * Vec3::Z;
                (-toes.y).atan2(toes.z)
            };
            let swing_travel = (ankle - from).dot(way) / way.length_squared();
            GaitKey {
                posture: Posture::read(frames, heading),
                leading_pitch: pitch(leading),
                trailing_pitch: pitch(leading.other()),
                swing_travel,
                swing_lift: (ankle.y - from.lerp(to, swing_travel).y) / self.leg_length,
            }
        };
        let key = |index: usize| {
            let place = match StepCurves::phase_of_key(index) {
                StepPhase::DoubleSupport(done) => landed as f32 + done * (left - landed) as f32,
                StepPhase::SingleSupport(done) => left as f32 + done * (ended - left) as f32,
            };
            key_at(place as usize).lerp(&key_at((place as usize + 1).min(ended)), place.fract())
        };
        let time = |frames: usize| frames as f32 / self.rate / time_unit(self.leg_length);
        let travel = pelvis(&self.frames[ended]) - pelvis(&self.frames[landed]);
        let curves = StepCurves {
            length: travel.dot(way.normalize_or_zero()) / self.leg_length,
            double_support_time: time(left - landed),
            single_support_time: time(ended - left),
            keys: std::array::from_fn(key),
        };
        RecordedStep { leading, events, curves, drift, turn: wrap_angle(last - first) }
    }

    /// The gait of a clip that loops, whether it travels or walks on the spot. `None` unless it walks forward.
    pub fn into_gait(mut self) -> Option<Gait> {
        /// The steps at either end of these many loops are cut short.
        const LOOPS: usize = 3;
        /// A clip may go this many radians off the way that it faces.
        const MOST_DRIFT: f32 = 0.8;
        let count = self.frames.len().checked_sub(1).filter(|count| *count > 1)?;
        let travel = flat(pelvis(&self.frames[count]) - pelvis(&self.frames[0]));
        let slide = self.ground_velocity() / self.rate;
        self.frames = (0..LOOPS * count)
            .map(|frame| {
                let shift = travel * (frame / count) as f32 - slide * frame as f32;
                self.frames[frame % count].map(|pose| pose.append_translation(shift))
            })
            .collect();
        let steps = self.steps();
        let [left, right] = Side::BOTH.map(|side| {
            steps
                .iter()
                .find(|step| step.leading == side && step.events[0] >= count && step.drift.abs() < MOST_DRIFT)
        });
        let (left, right) = (left?, right?);
        let speed = left.speed().midpoint(right.speed());
        let [steps, right_steps] = [left, right].map(|step| [step.curves.clone(), step.curves.clone()]);
        Some(Gait { usual_speed: speed, speeds: [speed; 2], steps, right_steps: Some(right_steps) })
    }

    /// How the ground would have to move for the lower foot to stand on it. It is the median, since that foot is sometimes in the air.
    fn ground_velocity(&self) -> Vec3 {
        let of_lower_foot = |frame: usize| {
            let is_left = self.ankle(Side::Left, frame).y < self.ankle(Side::Right, frame).y;
            let side = if is_left { Side::Left } else { Side::Right };
            self.velocity(frame, DIFFERENCE_TIME, |frame| self.ankle(side, frame))
        };
        let mut velocities: Vec<Vec3> = (0..self.frames.len()).map(of_lower_foot).collect();
        Vec3::from_array([0, 1, 2].map(|axis| {
            let middle = velocities.len() / 2;
            velocities.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
        }))
    }
}
