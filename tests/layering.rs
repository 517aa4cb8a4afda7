//! The rules know nothing of Discord, SQL, tokio or the clock, and no system knows another.

use std::path::{Path, PathBuf};

/// Each pure module, with the others that it may use.
const PURE: [(&str, &[&str]); 8] = [
    ("engine", &[]),
    ("forces", &["engine"]),
    ("battle", &["engine", "forces"]),
    ("dice", &["engine"]),
    ("deck", &["engine"]),
    ("systems", &["engine", "forces", "battle", "dice", "deck"]),
    ("game", &["engine", "forces", "battle", "dice", "deck", "systems"]),
    ("campaign", &["engine", "forces", "battle", "systems", "game"]),
];

/// Crates and types that reach the outside world.
const OUTSIDE: &[&str] = &[
    "serenity",
    "poise",
    "reqwest",
    "axum",
    "sqlx",
    "tokio",
    "tokio_util",
    "futures",
    "getrandom",
    "tracing",
    "dotenvy",
    "SystemTime",
    "Instant",
];

/// Tests may read files and settings, and bring their own chance.
const OUTSIDE_BUT_FOR_TESTS: &[&str] =
    &["rand::", "std::fs", "std::env", "std::net", "std::process", "std::thread"];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// The folders of `src/systems`, but for the suites that they all inherit.
fn systems() -> Vec<String> {
    let entries = Path::new("src/systems").read_dir().into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.path().is_dir());
    let names = folders.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| name != "suites").collect()
}

/// Every path in some code, with `a::{b, c}` spelt out as `a::b` and `a::c`.
fn paths(code: &str) -> Vec<String> {
    let (mut paths, mut groups, mut path) = (Vec::new(), Vec::<String>::new(), String::new());
    for letter in code.chars().chain([' ']) {
        if letter.is_alphanumeric() || letter == '_' || letter == ':' {
            path.push(letter);
            continue;
        }
        let whole = format!("{}{path}", groups.last().map_or("", String::as_str));
        match letter {
            '{' => groups.push(if path.ends_with("::") { whole.clone() } else { String::new() }),
            '}' => _ = groups.pop(),
            _ => {}
        }
        paths.extend((!std::mem::take(&mut path).is_empty()).then_some(whole));
    }
    paths
}

/// What a file should not use. `module` is its path in the crate, such as `systems/cards/mod`.
fn trespasses(module: &str, source: &str, systems: &[String]) -> Vec<String> {
    let module: Vec<&str> = module.split('/').filter(|part| *part != "mod").collect();
    let allowed = PURE.iter().find(|(name, _)| *name == module[0]).map_or(&[][..], |it| it.1);
    let code: Vec<&str> = source.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let (product, tests) = match module.iter().any(|part| ["tests", "suites"].contains(part)) {
        true => ("", code.as_str()),
        false => code.split_once("#[cfg(test)]\nmod tests {").unwrap_or((&code, "")),
    };

    let is_out_of_bounds = |path: &String| {
        let parts: Vec<&str> = path.split("::").collect();
        let ups = parts.iter().take_while(|part| **part == "super").count();
        let in_crate = match parts[0] {
            "crate" => parts[1..].to_vec(),
            "super" => [&module[..module.len().saturating_sub(ups)], &parts[ups..]].concat(),
            _ => Vec::new(),
        };
        let is_system = |name: &str| systems.iter().any(|system| system == name);
        parts.iter().any(|part| OUTSIDE.contains(part))
            || match (&module[..], &in_crate[..]) {
                (_, [] | [""]) => false,
                (["systems", own, ..], ["systems", other, ..]) => own != other && is_system(other),
                (["game", ..], ["systems", other, ..]) => is_system(other),
                (_, [top, ..]) => *top != module[0] && !allowed.contains(top),
            }
    };
    let is_impure = |path: &String| OUTSIDE_BUT_FOR_TESTS.iter().any(|it| path.starts_with(it));
    let in_product = paths(product).into_iter().filter(|it| is_out_of_bounds(it) || is_impure(it));
    // Inside `mod tests`, `super` is the file itself.
    let in_tests = paths(tests).into_iter().map(|path| match product.is_empty() {
        true => path,
        false => path.strip_prefix("super::").map_or(path.clone(), str::to_owned),
    });
    in_product.chain(in_tests.filter(is_out_of_bounds)).collect()
}

#[test]
fn pure_modules_use_only_each_other() {
    let (systems, mut found) = (systems(), Vec::new());
    for (name, _) in PURE {
        let files = files_in(&Path::new("src").join(name));
        assert!(!files.is_empty(), "src/{name} has moved");
        for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
            let module = file.with_extension("").to_string_lossy().replace('\\', "/");
            let source = std::fs::read_to_string(file).unwrap().replace('\r', "");
            let paths = trespasses(&module["src/".len()..], &source, &systems);
            found.extend(paths.iter().map(|path| format!("{} uses {path}", file.display())));
        }
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn each_kind_of_trespass_is_caught() {
    let systems = ["cards".to_owned(), "chaos".to_owned()];
    for (source, is_caught) in [
        ("use tokio::time::sleep;", true),
        ("let now = std::time::SystemTime::now();", true),
        ("use std::{fmt, fs::File};", true),
        ("let face = rand::random();", true),
        ("use crate::{engine::Seat, store::Db};", true),
        ("use crate::systems::chaos::Chaos;", true),
        ("use super::super::{chaos, cards};", true),
        ("use super::super::super::render::Message;", true),
        ("use crate::engine::{Seat, ask::{Ask, Choice}};", false),
        ("use super::{chaos, Cards};", false),
        ("// tokio", false),
    ] {
        let found = trespasses("systems/cards/rally", source, &systems);
        assert_eq!(!found.is_empty(), is_caught, "{source}");
    }
}
