use std::path::{Path, PathBuf};

use super::converse;
use super::testing::Club;
use crate::engine::roster::decode;

fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut scripts: Vec<PathBuf> =
        paths.flat_map(|path| if path.is_dir() { scripts_in(&path) } else { vec![path] }).collect();
    scripts.retain(|path| path.extension().is_some_and(|ending| ending == "txt"));
    scripts.sort();
    scripts
}

/// `TRANSCRIPTS=cards/rally` plays only those whose path has that in it.
#[tokio::test]
async fn every_transcript_holds() {
    let wanted = std::env::var("TRANSCRIPTS").unwrap_or_default();
    let mut scripts = scripts_in(Path::new("tests/transcripts"));
    scripts.retain(|path| path.to_string_lossy().contains(&wanted));
    assert!(!scripts.is_empty(), "no transcript has “{wanted}” in its path");
    let mut faults = Vec::new();
    for path in &scripts {
        let (name, script) = (path.to_string_lossy(), std::fs::read(path).unwrap());
        let script = decode(&script).unwrap();
        if !script.lines().any(|line| line.trim_start().starts_with('=')) {
            faults.push(format!("{name} expects nothing"));
        }
        let mut club = Club::open().await;
        club.folder = path.parent().unwrap().to_owned();
        faults.extend(club.try_play(&name, &script).await.err().map(|fault| format!("{fault:#}")));
    }
    assert!(faults.is_empty(), "{} failed:\n\n{}", faults.len(), faults.join("\n\n"));
}

const OPENING: &str = "ann> /game new system:cards
    /game join
    bob> /game join
    ann> /game start
    dice 1 1 1
    cards 7D
    /cards check";

#[tokio::test]
async fn each_kind_of_expectation_can_fail() {
    let mut club = Club::open().await;
    club.play(OPENING).await;
    for (line, fault) in [
        ("= bob sees 7♦", "bob does not see it"),
        ("= everyone sees 7♦", "not in the channel"),
        ("= nobody sees 7♦", "ann sees it"),
        ("= only ann sees natural 1", "everyone sees it"),
        ("= bob and ann do not see 7♦", "ann sees it"),
        ("= bob never saw joins British", "bob saw it"),
        ("= bob sees joins British", "bob does not see it"),
        ("= bob sees nothing", "bob sees it"),
        ("= bob is rung", "bob is not rung"),
        ("= ann sees atural", "ann does not see it"),
        ("= ann sees natural 1 ... Turn 9", "ann does not see it"),
        ("= bobb does not see 7♦", "“bobb” is not ann or bob"),
        ("= refused anything", "nothing was refused"),
        ("= board shows 7♦", "the board reads"),
        ("= board does not show Ney", "the board reads"),
        ("= ann sees", "names no words"),
        ("= ann likes 7♦", "cannot read this expectation"),
        ("= nobody does not see 7♦", "cannot read this expectation"),
    ] {
        let found =
            format!("{:#}", club.try_play("a.txt", &format!("\n{line}")).await.unwrap_err());
        assert!(found.starts_with("a.txt:2: ") && found.contains(fault), "{line}: {found}");
    }
}

#[tokio::test]
async fn a_script_fails_at_the_line_that_makes_no_sense_or_is_refused() {
    let mut club = Club::open().await;
    club.play(OPENING).await;
    for (script, fault) in [
        ("bob> /cards check", "was refused"),
        ("bob> /cards check\n= bob sees phase\n/hand", "was refused"),
        ("bob> /cards check\n= refused bananas", "in other words"),
        ("bob> [Finish]", "bob has no button"),
        ("ann> [Ligne]", "could be [1st Ligne] or [2nd Ligne]"),
        ("ann> [Log] [How to play]", "at most 1 item"),
        ("ann> /hand\nbob> 1", "only ann can see that"),
        ("/gmae new", "Did you mean /game?"),
        ("/game new", "this needs system:"),
        ("/game roster file:absent.txt", "cannot attach absent.txt"),
        ("fill text:\"\"\"\nFrench", "is not closed"),
        ("fill text:a", "has no form open"),
        ("wait soon", "not a length of time"),
        ("dice 3 x", "not a face"),
        ("seed 2", "before the first command"),
        ("cards Tea", "never rolled or drawn: Tea"),
    ] {
        let found = format!("{:#}", club.try_play("a.txt", script).await.unwrap_err());
        assert!(found.starts_with("a.txt:") && found.contains(fault), "{script}: {found}");
    }
}

#[tokio::test]
async fn of_a_board_only_the_changes_are_printed() {
    let mut club = Club::open().await;
    club.play("ann> /game new system:cards").await;
    let printed = club.say("/game join").await.printed;
    assert!(printed.ends_with("  #table (changes):\n    French: ann\n"), "{printed}");
    assert!(club.say("look").await.printed.contains("Wellington"));
}

#[tokio::test]
async fn a_newcomer_who_types_what_the_greeting_says_is_playing() {
    let greeting = super::GREETING.lines().filter_map(|line| line.strip_prefix("    "));
    let typed: Vec<&str> = greeting.chain(["nonsense", "name \x1b[2J", "1", "/hand"]).collect();
    let (mut club, mut out) = (Club::open().await, Vec::new());
    converse(&mut club, &mut typed.join("\n").as_bytes(), &mut out).await.unwrap();
    let out = String::from_utf8(out).unwrap();
    assert!(out.contains("\nbob> ") && out.contains("Ney rolls") && out.contains("“help” lists"));
    assert!(!out.contains("refused") && !out.contains('\x1b'), "{out}");
}
