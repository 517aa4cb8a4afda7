//! The rules know nothing of Discord, SQL, tokio or the clock, no system knows another, and
//! imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each pure module, with the others that it may use.
const PURE: [(&str, &[&str]); 11] = [
    ("engine", &[]),
    ("forces", &["engine"]),
    ("map", &["engine"]),
    ("dispatches", &["engine", "forces", "map"]),
    ("battle", &["engine", "forces", "map", "dispatches"]),
    ("dice", &["engine"]),
    ("deck", &["engine"]),
    ("tables", &["engine", "dice"]),
    ("systems", &["engine", "forces", "map", "dispatches", "battle", "dice", "deck"]),
    ("game", &["engine", "forces", "map", "dispatches", "battle", "dice", "deck", "systems"]),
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

/// A file's code without its comments.
fn product_and_tests(module: &[&str], source: &str) -> (String, String) {
    let code: Vec<&str> = source.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let (product, tests) =
        match module.iter().any(|part| ["tests", "suites", "testing"].contains(part)) {
            true => ("", code.as_str()),
            false => code.split_once("#[cfg(test)]\nmod tests {").unwrap_or((&code, "")),
        };
    (product.to_owned(), tests.to_owned())
}

/// A path from the crate's root, or nothing if it does not start with `crate` or `super`.
fn in_crate<'a>(module: &[&'a str], path: &[&'a str]) -> Vec<&'a str> {
    let ups = path.iter().take_while(|part| **part == "super").count();
    match path[0] {
        "crate" => path[1..].to_vec(),
        "super" => [&module[..module.len().saturating_sub(ups)], &path[ups..]].concat(),
        _ => Vec::new(),
    }
}

/// Each source file under `src/{folder}`, by its path in the crate.
fn sources(folder: &str) -> Vec<(String, String)> {
    let files = files_in(&Path::new("src").join(folder));
    assert!(!files.is_empty(), "src/{folder} has moved");
    let files = files.into_iter().filter(|file| file.extension().is_some_and(|it| it == "rs"));
    let read = |file: PathBuf| {
        let module = file.with_extension("").to_string_lossy().replace('\\', "/");
        (
            module["src/".len()..].to_owned(),
            std::fs::read_to_string(file).expect("a readable source").replace('\r', ""),
        )
    };
    files.map(read).collect()
}

/// The imports that lie on or between circles, among the modules `depth` levels below the root.
fn circles(sources: &[(String, String)], depth: usize) -> Vec<String> {
    let mut imports = BTreeMap::new();
    for (file, source) in sources {
        let module: Vec<&str> = file.split('/').filter(|part| *part != "mod").collect();
        let Some((from, parent)) = module.get(depth).zip(module.get(..depth)) else { continue };
        for path in paths(&product_and_tests(&module, source).0) {
            let path = in_crate(&module, &Vec::from_iter(path.split("::")));
            if let Some(to) = path.get(depth).filter(|to| path.starts_with(parent) && *to != from) {
                imports.insert((from.to_string(), to.to_string()), file);
            }
        }
    }
    // Whatever imports nothing, or is imported by nothing, is on no circle.
    loop {
        let (from, to): (BTreeSet<_>, BTreeSet<_>) = imports.keys().cloned().unzip();
        let before = imports.len();
        imports.retain(|(importer, imported), _| to.contains(importer) && from.contains(imported));
        if imports.len() == before {
            return imports.iter().map(|((_, to), file)| format!("{file} uses {to}")).collect();
        }
    }
}

/// What a file should not use. `module` is its path in the crate, such as `systems/cards/mod`.
fn trespasses(module: &str, source: &str, systems: &[String]) -> Vec<String> {
    let module: Vec<&str> = module.split('/').filter(|part| *part != "mod").collect();
    let allowed = PURE.iter().find(|(name, _)| *name == module[0]).map_or(&[][..], |it| it.1);
    let (product, tests) = product_and_tests(&module, source);

    let is_out_of_bounds = |path: &String| {
        let parts: Vec<&str> = path.split("::").collect();
        let in_crate = in_crate(&module, &parts);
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
    let in_product = paths(&product).into_iter().filter(|it| is_out_of_bounds(it) || is_impure(it));
    // Inside `mod tests`, `super` is the file itself.
    let in_tests = paths(&tests).into_iter().map(|path| match product.is_empty() {
        true => path,
        false => path.strip_prefix("super::").map_or(path.clone(), str::to_owned),
    });
    in_product.chain(in_tests.filter(is_out_of_bounds)).collect()
}

#[test]
fn pure_modules_use_only_each_other() {
    let (systems, mut found) = (systems(), Vec::new());
    for (name, _) in PURE {
        for (module, source) in sources(name) {
            let paths = trespasses(&module, &source, &systems);
            found.extend(paths.iter().map(|path| format!("{module} uses {path}")));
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

#[test]
fn imports_run_one_way() {
    assert_eq!(circles(&sources(""), 0), [""; 0], "between top-level modules");
    assert_eq!(circles(&sources("service"), 1), [""; 0], "within service");
}

#[test]
fn a_circle_of_three_is_caught() {
    let files = |last: &str| {
        let files = [("a/mod", "use crate::b::B;"), ("b", "use super::{c, d};"), ("c/deep", last)];
        files.map(|(module, source)| (module.to_owned(), source.to_owned()))
    };
    assert_eq!(
        circles(&files("fn f(_: crate::a::A) {}"), 0),
        ["a/mod uses b", "b uses c", "c/deep uses a"]
    );
    assert!(
        circles(&files("use crate::d;\n#[cfg(test)]\nmod tests { use crate::a; }"), 0).is_empty()
    );
}
