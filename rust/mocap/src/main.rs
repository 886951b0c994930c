//! `embrace-mocap FOLDER FILE` fits the motion model to the captures in a folder, and writes it to a file.

use embrace_mocap::{Result, gait, idle, load_takes, rising};
use embrace_sim::animation::motion::MotionModel;
use serde_json::Value;

const CREDIT: &str = "Fitted to the CMU Graphics Lab Motion Capture Database (mocap.cs.cmu.edu, funded by NSF EIA-0196217), \
    and to the Open Motion Project by ACCAD, The Ohio State University (CC BY 3.0).";

fn main() -> Result {
    let [_, folder, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("expected the folder of the captures, and the file to write".into());
    };
    let takes = load_takes(folder.as_ref())?;
    let model = MotionModel {
        credit: CREDIT.to_owned(),
        forward: gait::fit(&takes, 0.0),
        backward: gait::fit(&takes, std::f32::consts::PI),
        idle: idle::fit(&takes),
        rising: rising::fit(&takes),
    };
    let mut model = serde_json::to_value(model)?;
    round(&mut model);
    Ok(std::fs::write(file, format!("{model}\n"))?)
}

/// To three decimals, which is a millimetre or a twentieth of a degree.
fn round(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(round),
        Value::Object(values) => values.values_mut().for_each(round),
        _ => {
            value.as_f64().into_iter().for_each(|number| *value = ((number * 1e3).round() / 1e3 + 0.0).into())
        }
    }
}
