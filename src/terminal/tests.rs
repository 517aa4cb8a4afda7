use std::path::{Path, PathBuf};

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
    assert!(wanted.is_empty() || !scripts.is_empty(), "no transcript has “{wanted}” in its path");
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
