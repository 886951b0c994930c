//! Gathers the licences of the crates that are linked into the library.

use crate::{Result, files, process};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

const PREFACE: &str = "\
Embrace's motion model is fitted to captures from the CMU Graphics Lab Motion Capture Database (mocap.cs.cmu.edu,
funded by NSF EIA-0196217) and from the Open Motion Project by ACCAD, The Ohio State University
(CC BY 3.0, https://creativecommons.org/licenses/by/3.0/). It contains averages over them, and none of the captures.

Embrace's libraries contain Rust's standard library (MIT OR Apache-2.0) and the crates below, unchanged.
Each one's source is at the address beside it. The licence texts that they come with follow the list.
For a crate that comes with none, the text of Apache-2.0 is in LICENSE-APACHE, that of MIT in LICENSE-MIT,
and that of MPL-2.0 at https://mozilla.org/MPL/2.0/.

";

pub fn gather() -> Result<String> {
    let tree =
        "tree --locked --package embrace-godot --edges normal,no-proc-macro --target all --prefix none";
    let tree = process::read(process::cargo_command().args(tree.split(' ')))?;
    let linked: BTreeSet<(&str, &str)> = tree
        .lines()
        .filter_map(|line| line.split(' ').next().zip(line.split(' ').nth(1)?.strip_prefix('v')))
        .collect();
    let metadata =
        process::read(process::cargo_command().args(["metadata", "--locked", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let (mut list, mut texts) = (PREFACE.to_owned(), BTreeMap::<String, Vec<&str>>::new());
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let name = field("name");
        // Our own crates have no source but this checkout.
        if package["source"].is_null() || !linked.contains(&(name, field("version"))) {
            continue;
        }
        if field("license").is_empty() {
            return Err(format!("the crate {name} states no licence, so it cannot be shipped").into());
        }
        writeln!(list, "{name} {}: {}, {}", field("version"), field("license"), field("repository"))?;
        for path in
            files::children(Path::new(field("manifest_path")).parent().ok_or("a crate has no folder")?)?
        {
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if path.is_file()
                && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| file.starts_with(start))
            {
                texts.entry(files::read(&path)?.trim().to_owned()).or_default().push(name);
            }
        }
    }
    for (text, crates) in texts {
        write!(list, "\n{}\n{}\n\n{text}\n", "=".repeat(80), crates.join(", "))?;
    }
    Ok(list)
}
