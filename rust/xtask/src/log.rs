//! Judges Godot's log. Godot carries on after a script error or a panic, and exits with 0.

use crate::Result;
use crate::process::Output;

/// Signs of a fault that no test may expect.
const NEVER: [&str; 7] = [
    "SCRIPT ERROR",
    "[panic",
    "panicked at",
    "leaked",
    "Leaked instance",
    "still in use at exit",
    "handle_crash",
];

pub fn is_fatal(line: &str) -> bool {
    NEVER.iter().any(|sign| line.contains(sign))
}

/// Any error at all, for runs that should have none.
pub fn is_error(line: &str) -> bool {
    is_fatal(line) || line.starts_with("ERROR:")
}

pub fn is_error_or_warning(line: &str) -> bool {
    is_error(line) || line.starts_with("WARNING:")
}

/// The runner's lines about a test, and not those of an error's backtrace.
pub fn is_verdict(line: &str) -> bool {
    ["ok ", "FAIL ", "skip ", "     "].iter().any(|start| line.starts_with(start))
        && !line.starts_with("      ")
        && !line.starts_with("     at: ")
}

/// Fails if Godot did, or if any line of its log `is_fault`.
pub fn check(what: &str, output: &Output, is_fault: impl Fn(&str) -> bool) -> Result {
    /// Lines shown from each fault on: the message and where it came from.
    const CONTEXT: usize = 3;
    let lines = &output.lines;
    let faults = (0..lines.len()).filter(|&at| is_fault(&lines[at])).take(10);
    let faults: Vec<String> = faults.map(|at| lines[at..lines.len().min(at + CONTEXT)].join("\n")).collect();
    if !faults.is_empty() {
        return Err(format!("{what} logged faults:\n{}", faults.join("\n")).into());
    }
    if !output.status.success() {
        let tail = lines[lines.len().saturating_sub(10)..].join("\n");
        return Err(format!("{what} failed ({}). Its last lines:\n{tail}", output.status).into());
    }
    Ok(())
}

/// The counts in the runner's closing line, `N passed, N failed, N skipped`.
pub fn counts(line: &str) -> Option<[usize; 3]> {
    let mut fields = line
        .split(", ")
        .zip([" passed", " failed", " skipped"])
        .map(|(field, label)| field.strip_suffix(label)?.parse().ok());
    Some([fields.next()??, fields.next()??, fields.next()??])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exited_cleanly_with(line: &str) -> Output {
        Output { status: Default::default(), lines: vec!["ok   a_test".to_owned(), line.to_owned()] }
    }

    #[test]
    fn a_clean_exit_does_not_excuse_script_errors_panics_or_leaks() {
        for line in [
            "SCRIPT ERROR: Invalid call. Nonexistent function 'hug' in base 'Nil'.",
            "ERROR: [panic src/lib.rs:1]  index out of bounds",
            "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
        ] {
            let error = check("tests", &exited_cleanly_with(line), is_fatal).unwrap_err();
            assert!(error.to_string().contains(line));
        }
        assert!(check("tests", &exited_cleanly_with("ERROR: one that a test expects"), is_fatal).is_ok());
    }

    #[test]
    fn only_the_closing_line_has_counts() {
        assert_eq!(counts("12 passed, 1 failed, 0 skipped"), Some([12, 1, 0]));
        assert_eq!(counts("ok   12 passed"), None);
    }
}
