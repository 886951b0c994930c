//! `embrace-bench RIG_FOLDER [NAME]` prints each benchmark's table, and fails if a figure misses its limit.
//! `embrace-bench --search-gains FILE` writes the gains of stepping instead.

use embrace_bench::{
    Result, drops, hugs, motion, planning, set_up, soft_bodies, touch_gestures, touches, zones,
};
use std::path::Path;

type Benchmark = fn(&Path) -> Result<bool>;

const BENCHMARKS: [(&str, Benchmark); 19] = [
    ("set_up", set_up::run),
    ("zones", zones::run),
    ("drops", |rigs| drops::run(rigs, 1000)),
    ("walking", motion::walking::run),
    ("pushes", motion::pushes::run),
    ("approaches", motion::approaches::run),
    ("get_ups", motion::get_ups::run),
    ("recoveries", motion::recoveries::run),
    ("leading", motion::leading::run),
    ("hugs", hugs::run),
    ("real_hugs", hugs::pairs::run),
    ("hug_builds", hugs::builds::run),
    ("gestures", hugs::gestures::run),
    ("long_hugs", hugs::long::run),
    ("touch_gestures", touch_gestures::run),
    ("planning", planning::run),
    ("soft_bodies", soft_bodies::run),
    ("some_touches", |rigs| touches::run(rigs, 5)),
    ("touches", |rigs| touches::run(rigs, 1)),
];

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let (folder, filter) = (arguments.next().ok_or("expected the folder of the rigs")?, arguments.next());
    if let ("--search-gains", Some(file)) = (folder.as_str(), &filter) {
        return motion::gain_search::run(file.as_ref());
    }
    if filter.as_ref().is_some_and(|filter| BENCHMARKS.iter().all(|(name, _)| name != filter)) {
        return Err(format!("the benchmarks are: {}", BENCHMARKS.map(|(name, _)| name).join(", ")).into());
    }
    let mut missed = Vec::new();
    for (name, run) in
        BENCHMARKS.into_iter().filter(|(name, _)| filter.as_ref().is_none_or(|only| only == name))
    {
        println!("\n## {name}\n");
        missed.extend((!run(folder.as_ref())?).then_some(name));
    }
    if missed.is_empty() {
        Ok(())
    } else {
        Err(format!("a limit is missed in: {}", missed.join(", ")).into())
    }
}
