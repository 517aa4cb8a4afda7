//! Keeps the README and `docs/` true to the program.

use std::fmt::Write;
use std::path::PathBuf;

use super::testing::Club;
use crate::engine::{Arg, ArgKind};
use crate::service::commands;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        (path, text)
    };
    pages.chain(["README.md".into()]).map(read).collect()
}

fn blocks<'a>(page: &'a str, kind: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n')).collect()
}

/// In a `play` block, an indented line is part of what the line before it prints.
#[tokio::test]
async fn every_example_prints_what_it_shows() {
    let mut shown = 0;
    for (path, page) in pages() {
        for block in blocks(&page, "play") {
            let (mut club, mut printed) = (Club::open().await, String::new());
            for line in block.lines() {
                if line.starts_with(' ') {
                    let found = printed.split_once(line.trim());
                    let (_, rest) = found.unwrap_or_else(|| panic!("{path:?}: {line}\n{printed}"));
                    (printed, shown) = (rest.to_owned(), shown + 1);
                } else {
                    let seen = club.say(line).await;
                    assert_eq!(seen.refusal(), None, "{path:?}: {line}");
                    printed = seen.printed;
                }
            }
        }
    }
    assert!(shown > 0);
}

#[tokio::test]
async fn every_systems_sample_roster_starts_a_game() {
    for rules in crate::systems::ALL.iter().filter(|rules| rules.about().id != "chits") {
        let id = rules.about().id;
        let page = std::fs::read_to_string(format!("docs/{id}.md")).unwrap().replace('\r', "");
        let roster = blocks(&page, "roster")[0];
        let mut club = Club::open().await;
        club.play(&format!("/game new system:{id}\n/game roster file:\"\"\"{roster}\"\"\"")).await;
        club.play("/game join\nbob> /game join\n/game start\n= board shows Waiting").await;
    }
}

#[test]
fn the_example_of_a_system_is_the_real_code() {
    let code = include_str!("../systems/chits/mod.rs");
    let page = std::fs::read_to_string("docs/architecture.md").unwrap().replace('\r', "");
    for line in blocks(&page, "rust")[0].lines() {
        assert!(code.contains(line.trim()), "{line}");
    }
    assert!(code.lines().count() < 150);
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        let pictures = page.split("src=\"").skip(1).filter_map(|rest| rest.split('"').next());
        for link in links.chain(pictures).filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{path:?} links to {link}");
            if !anchor.is_empty() {
                let text = std::fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                let fold = crate::engine::words::fold;
                assert!(headings.any(|it| fold(it) == fold(anchor)), "{path:?} links to {link}");
            }
        }
    }
}

#[test]
fn the_command_reference_is_current() {
    const PATH: &str = "docs/commands.md";
    let mut page =
        "# Commands\n\nThis page is generated from the commands' declarations. An option in \
        bold is required; the bot asks for any other that it needs.\n"
            .to_owned();
    for command in commands::all().iter().filter(|command| command.name != "chits") {
        write!(page, "\n## /{}\n\n{}.\n\n", command.name, command.help).unwrap();
        page += "| Command | Does | Options |\n|---|---|---|\n";
        for spec in &command.verbs {
            let verb =
                if command.alone().is_some() { String::new() } else { format!(" {}", spec.name) };
            let options: Vec<String> = spec.args.iter().map(option).collect();
            let cells =
                [format!("`/{}{verb}`", command.name), spec.help.to_owned(), options.join("<br>")];
            writeln!(page, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
                .unwrap();
        }
    }
    if std::env::var_os("GALLOPER_TEST_REWRITE").is_some() {
        std::fs::write(PATH, &page).unwrap();
    }
    let current = std::fs::read_to_string(PATH).unwrap().replace('\r', "") == page;
    assert!(current, "run: GALLOPER_TEST_REWRITE=1 cargo test --lib manual");
}

fn option(arg: &Arg) -> String {
    let kind = match arg.kind {
        ArgKind::Choice | ArgKind::Suggested(_) => String::new(),
        ArgKind::Fixed(values) => {
            let values = values.iter().map(|(value, _)| *value).filter(|value| *value != "chits");
            format!(" ({})", values.collect::<Vec<_>>().join(", "))
        }
        ArgKind::Switch => " (yes or no)".to_owned(),
        ArgKind::Number => " (number)".to_owned(),
        ArgKind::Text(most) => format!(" (up to {most} characters)"),
        ArgKind::People => " (people)".to_owned(),
        ArgKind::User => " (person)".to_owned(),
        ArgKind::File(most) => format!(" (file, up to {} kB)", most / 1024),
    };
    let mark = if arg.required { "**" } else { "" };
    format!("{mark}`{}`{mark}{kind}: {}", arg.name, arg.help)
}
