//! Works out poses within a character's joint limits, for layers to play and the planner to try.

mod arm;
mod body;
mod upper_body_ik;

pub(crate) use arm::{ArmPose, ArmSolver, PalmGoal};
pub(crate) use body::{PlanningBody, Trunk, startle, tilt_head, turn_arm};
pub(crate) use upper_body_ik::{Dof, Goal, Support, UpperBodyIk, UpperBodyPosture};
