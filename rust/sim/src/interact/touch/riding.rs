//! Takes the places and goals of a touch along with the floor that the toucher rides.

use super::Toucher;
use super::plan::{Aim, Plan};
use super::prop::PropAim;
use super::request::{Request, Task};
use crate::core::math::{Pose, flat, normalized};

impl Toucher {
    pub(super) fn rebase(&mut self, by: Pose) {
        self.playback.iter_mut().chain(&mut self.next).for_each(|playback| playback.shift(by));
        self.carry.iter_mut().for_each(|carry| carry.shift(by));
        self.returned_to = self.returned_to.map(|home| by * home);
    }
}

impl Plan {
    pub(super) fn shift(&mut self, by: Pose) {
        self.place = self.place.moved(by);
        self.route.iter_mut().flatten().for_each(|corner| *corner = flat(by * *corner));
        self.hands.iter_mut().for_each(|landing| landing.goal = landing.goal.moved(by));
    }
}

impl Request {
    pub(super) fn shift(&mut self, by: Pose) {
        if let Task::PickUp(prop, _) | Task::PutDown(prop) = &mut self.task {
            prop.pose = normalized(by * prop.pose);
        }
        for contact_goal in &mut self.contact_goals {
            match &mut contact_goal.aim {
                Aim::Fixed(goals) => *goals = goals.map(|goal| goal.map(|goal| goal.moved(by))),
                Aim::Prop(PropAim::Marked(goal)) => *goal = goal.moved(by),
                Aim::Prop(PropAim::Above(point)) => *point = by * *point,
                Aim::Prop(PropAim::Beside { centre, axes, .. }) => {
                    (*centre, *axes) = (by * *centre, axes.map(|axis| by.rotation * axis));
                }
                Aim::Meet(Some(point)) => *point = by * *point,
                Aim::Zone(_) | Aim::Meet(None) => {}
            }
        }
    }
}
