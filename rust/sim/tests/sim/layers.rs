//! Holds the crate to the order of its layers. `docs/architecture.md` describes them.

use regex_lite::Regex;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// From the lowest up. A module may use only those of lower rows, so no two can close a circle.
const LAYERS: [&[&str]; 11] = [
    &["core"],
    &["physics"],
    &["rig"],
    &["content", "animation"],
    &["body", "walker"],
    &["control"],
    &["soft", "fracture"],
    &["interact"],
    &["debug_draw", "net"],
    &["simulation"],
    &["authoring"],
];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The first name of each path that follows `prefix`, where that is one path or a list of them in braces.
fn names_after(prefix: &str, code: &str) -> Vec<String> {
    let paths = Regex::new(&format!(r"\b{prefix}(\w+|\{{[^;]*\}};)")).unwrap();
    let (inner, first) = (Regex::new(r"::\{[^{}]*\}").unwrap(), Regex::new(r"(?:^|[{,])\s*(\w+)").unwrap());
    let names = |list: &str| {
        first.captures_iter(&inner.replace_all(list, "")).map(|name| name[1].to_owned()).collect::<Vec<_>>()
    };
    paths.captures_iter(code).flat_map(|path| names(&path[1])).collect()
}

/// The module that each of the crate's own exports comes from.
fn exports() -> BTreeMap<String, String> {
    let (lib, export) = (
        std::fs::read_to_string(source().join("lib.rs")).unwrap(),
        Regex::new(r"pub use (\w+)::(.*);").unwrap(),
    );
    let types = Regex::new(r"[A-Z]\w+").unwrap();
    let of_line = |line: regex_lite::Captures| {
        types
            .find_iter(&line[2])
            .map(|name| (name.as_str().to_owned(), line[1].to_owned()))
            .collect::<Vec<_>>()
    };
    export.captures_iter(&lib).flat_map(of_line).collect()
}

fn row(module: &str) -> usize {
    let found = LAYERS.iter().position(|row| row.contains(&module));
    found.unwrap_or_else(|| panic!("{module} is in no layer"))
}

/// The modules that a file of `own` uses and may not. `depth` is how many times `super` leads to the crate's root.
fn upward_imports(own: &str, depth: usize, code: &str) -> Vec<String> {
    let (exports, names) =
        (exports(), ["crate::".to_owned(), "super::".repeat(depth)].map(|root| names_after(&root, code)));
    let modules = names.into_iter().flatten().map(|name| exports.get(&name).cloned().unwrap_or(name));
    modules.filter(|module| module != own && row(module) >= row(own)).collect()
}

#[test]
fn no_import_runs_against_the_order_of_the_layers() {
    for file in files(&source()).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let path: Vec<_> =
            file.strip_prefix(source()).unwrap().iter().map(|name| name.to_str().unwrap()).collect();
        let (depth, code) =
            (path.len() - usize::from(file.ends_with("mod.rs")), std::fs::read_to_string(&file).unwrap());
        let code = code.split("#[cfg(test)]").next().unwrap();
        assert_eq!(upward_imports(path[0], depth, code), [""; 0], "{}", file.display());
    }
}

#[test]
fn the_surface_of_a_body_knows_nothing_of_the_kinds_of_body() {
    for file in files(&source().join("body/surface")) {
        assert_eq!(
            names_after("crate::body::", &std::fs::read_to_string(&file).unwrap()),
            [""; 0],
            "{}",
            file.display()
        );
    }
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    for code in [
        "use crate::interact::touch::Prop;",
        "use crate::{Part, Event};",
        "use crate::{core::math::{Pose, Vec3}, interact::hug};",
        "let event = super::super::Event::Body;",
    ] {
        assert_eq!(upward_imports("rig", 2, code), ["interact"], "{code}");
    }
}
