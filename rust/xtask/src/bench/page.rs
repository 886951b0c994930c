//! Writes each benchmark's results into `docs/figures.md`, between `<!-- name -->` and `<!-- /name -->`.
//! The rest of that page is written by hand, and has the methods.

use crate::{Result, files};
use std::path::PathBuf;

/// What a benchmark has printed, and whether its figures meet their targets.
pub struct Report {
    pub lines: Vec<String>,
    pub is_met: bool,
}

fn path() -> PathBuf {
    files::root().join("docs").join("figures.md")
}

/// The benchmarks that the page has a place for, in its order.
pub fn names() -> Result<Vec<String>> {
    let name = |line: &str| Some(line.strip_prefix("<!-- /")?.strip_suffix(" -->")?.to_owned());
    Ok(files::read(&path())?.lines().filter_map(name).collect())
}

pub fn write(name: &str, report: &Report) -> Result {
    with_report(&files::read(&path())?, name, report, &processor())
        .map_or(Ok(()), |page| files::write(&path(), &page))
}

/// `None` if the page has no place for it.
fn with_report(page: &str, name: &str, report: &Report, processor: &str) -> Option<String> {
    let (start, end) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let (before, after) = (page.split_once(&start)?.0, page.split_once(&end)?.1);
    let verdict = if report.is_met { "" } else { " **At least one figure misses its target.**" };
    let source = format!(
        "From `cargo xtask bench {name}`, version {}, on {processor}.{verdict}",
        env!("CARGO_PKG_VERSION")
    );
    Some(format!("{before}{start}\n\n{}\n{source}\n\n{end}{after}", markdown(&report.lines)))
}

/// Sets tables and sentences apart, and makes a list of indented lines.
fn markdown(lines: &[String]) -> String {
    let lines: Vec<String> = lines
        .iter()
        .map(|line| line.strip_prefix("  ").map_or(line.clone(), |item| format!("- {item}")))
        .collect();
    let is_same_block = |a: &String, b: &String| {
        ['|', '-'].into_iter().any(|mark| a.starts_with(mark) && b.starts_with(mark))
    };
    let blocks =
        lines.chunk_by(is_same_block).map(|block| block.join("\n")).filter(|block| !block.is_empty());
    blocks.map(|block| block + "\n").collect::<Vec<_>>().join("\n")
}

fn processor() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model =
        info.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{cores} cores of {}", model.unwrap_or(std::env::consts::ARCH))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_replaces_its_own_block_alone() {
        let page = "Method.\n<!-- a -->\nold\n<!-- /a -->\n<!-- b -->\nkept\n<!-- /b -->\n";
        let report = Report {
            lines: ["| x |", "|---|", "Of", "  one", "  two"].map(str::to_owned).into(),
            is_met: false,
        };
        let written = with_report(page, "a", &report, "a chip").unwrap();
        assert!(
            written.starts_with("Method.\n<!-- a -->\n\n| x |\n|---|\n\nOf\n\n- one\n- two\n\nFrom"),
            "{written}"
        );
        assert!(written.contains("misses") && !written.contains("old"));
        assert!(written.ends_with("<!-- /a -->\n<!-- b -->\nkept\n<!-- /b -->\n"));
    }
}
