//! `cargo xtask bench`.

mod page;

use crate::engine::{Engine, Screen};
use crate::process::Output;
use crate::{Result, addon, files, log, process, test};
use page::Report;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// The benchmarks that are scripts in `tests/benchmarks`. Any other name but `tests` is one of `embrace-bench`.
const IN_GODOT: [&str; 10] =
    ["frames", "hitches", "capes", "breaking", "talking", "scaling", "soak", "companion", "network", "demo"];

/// Those of them that time the library.
const TIMED: [&str; 6] = ["frames", "hitches", "capes", "breaking", "talking", "scaling"];

/// The suites whose notes the benchmark `tests` lists.
const NOTED_SUITES: &str = "player_force,player_tracking,player_grab,player_tug,walker,moving_floors,ragdoll,ragdoll_balance,\
                            hug_response,hug_salsa,face,cloth,rope,breakable";

const TIME_LIMIT: Duration = Duration::from_secs(3600);

struct Bench {
    engine: Engine,
    staged: PathBuf,
    /// The folder of the exported rigs, once there is one.
    rigs: OnceCell<PathBuf>,
}

pub fn run(name: Option<&str>) -> Result {
    let (engine, data) = (Engine::find()?, test::test_data()?);
    if !data.is_dir() {
        return Err(
            format!("{} does not exist. Point EMBRACE_TEST_DATA at the test rigs.", data.display()).into()
        );
    }
    if name.is_none_or(|name| TIMED.contains(&name)) { addon::build_to_ship() } else { addon::build() }?;
    let bench = Bench { staged: test::stage(&engine, "bench")?, engine, rigs: OnceCell::new() };
    files::write(
        &bench.staged.join("override.cfg"),
        "[physics]\n3d/physics_engine=\"Jolt Physics\"\njolt_physics_3d/limits/max_bodies=60000\n",
    )?;
    let mut faults = Vec::new();
    for name in name.map_or_else(page::names, |name| Ok(vec![name.to_owned()]))? {
        process::announce(&format!("Running {name}"));
        match bench.run(&name) {
            Ok(report) => {
                page::write(&name, &report)?;
                faults.extend((!report.is_met).then(|| format!("a limit is missed in: {name}")));
            }
            Err(error) => faults.push(format!("{name}: {error}")),
        }
    }
    if let Some((name, library)) =
        name.filter(|name| TIMED.contains(name)).zip(std::env::var_os("EMBRACE_BASELINE"))
    {
        bench.run_baseline(name, library.as_ref())?;
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

impl Bench {
    fn run(&self, name: &str) -> Result<Report> {
        match name {
            "tests" => self.collect_notes(),
            "demo" => {
                let screen = Screen::open()?;
                run_script(self.engine.rendering_as_on_a_headset(&self.staged, &screen), name)
            }
            _ if IN_GODOT.contains(&name) => run_script(self.engine.headless(&self.staged), name),
            _ => self.run_in_rust(name),
        }
    }

    /// Runs a benchmark again with another build of the library, so that a gain is not the machine's. That build may miss limits.
    fn run_baseline(&self, name: &str, library: &Path) -> Result {
        let twin = files::scratch("baseline")?;
        files::copy(&self.staged, &twin)?;
        files::copy(library, &twin.join(addon::library().strip_prefix(files::root())?))?;
        process::announce(&format!("With {} instead", library.display()));
        run_script(self.engine.headless(&twin), name).map(drop)
    }

    fn run_in_rust(&self, name: &str) -> Result<Report> {
        let mut command = process::cargo_command();
        command.args([
            "run",
            "--quiet",
            "--release",
            "--locked",
            "--package",
            "embrace-bench",
            "--bin",
            "embrace-bench",
            "--",
        ]);
        command.arg(self.rigs()?).arg(name).env("EMBRACE_TEST_DATA", test::test_data()?);
        let Output { status, mut lines } = process::capture(command, TIME_LIMIT, |_| true)?;
        if !status.success() && lines.pop().is_none_or(|last| !last.contains("a limit is missed")) {
            return Err("it did not finish".into());
        }
        lines.retain(|line| !line.starts_with("## "));
        Ok(Report { lines, is_met: status.success() })
    }

    fn rigs(&self) -> Result<&PathBuf> {
        if let Some(rigs) = self.rigs.get() {
            return Ok(rigs);
        }
        let (rigs, mut export) = (files::scratch("rigs")?, self.engine.headless(&self.staged));
        export.env("EMBRACE_TEST_DATA", test::test_data()?);
        export.args(["--script", "res://benchmarks/export_rigs.gd", "--"]).arg(&rigs);
        log::check(
            "The export of the rigs",
            &process::capture(export, TIME_LIMIT, |_| false)?,
            log::is_error,
        )?;
        Ok(self.rigs.get_or_init(|| rigs))
    }

    /// A table of what some tests have measured.
    fn collect_notes(&self) -> Result<Report> {
        let mut command = self.engine.headless(&self.staged);
        command.env("EMBRACE_TEST_DATA", test::test_data()?);
        command.args(["--script", "res://runner.gd", "--", &format!("--only={NOTED_SUITES}")]);
        let output = process::capture(command, TIME_LIMIT, log::is_verdict)?;
        let row = |lines: &[String]| {
            let (suite, test) = lines[0].strip_prefix("ok   ")?.split_once('.')?;
            let notes: Vec<&str> = lines[1..].iter().map(|note| note.trim()).collect();
            (!notes.is_empty())
                .then(|| format!("| `{suite}` | {} | {} |", test.replace('_', " "), notes.join("<br>")))
        };
        let rows = output.lines.chunk_by(|_, next| next.starts_with("     ")).filter_map(row);
        let lines = ["| Suite | Test | What it measured |", "|---|---|---|"]
            .map(str::to_owned)
            .into_iter()
            .chain(rows)
            .collect();
        Ok(Report { lines, is_met: output.status.success() })
    }
}

fn run_script(mut command: Command, name: &str) -> Result<Report> {
    let is_result = |line: &str| line.starts_with('|') || line.starts_with("A character");
    command
        .env("EMBRACE_TEST_DATA", test::test_data()?)
        .args(["--script", &format!("res://benchmarks/{name}.gd")]);
    let output = process::capture(command, TIME_LIMIT, |line| is_result(line) || line.starts_with("A plot"))?;
    if output.lines.iter().any(|line| log::is_error(line)) {
        log::check("The benchmark", &output, log::is_error)?;
    }
    Ok(Report {
        is_met: output.status.success(),
        lines: output.lines.into_iter().filter(|line| is_result(line)).collect(),
    })
}
