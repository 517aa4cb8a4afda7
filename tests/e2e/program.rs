//! The commands of the binary that need no Discord.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::standin::Bot;

/// An empty folder to run the program in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().expect("a folder")).expect("a folder is made");
        std::fs::write(path, bytes).expect("a file is written");
        self
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(Bot::binary());
        command.args(arguments).env_clear().current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Standard output if it succeeds, and standard error if not.
    fn fed(&self, arguments: &[&str], input: &str) -> Result<String, String> {
        let mut child = self.command(arguments).spawn().expect("the program starts");
        child.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("it reads");
        let output = child.wait_with_output().expect("the program ends");
        let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
        assert_ne!(output.status.code(), Some(101), "it panicked");
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        self.fed(arguments, "")
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(arguments).expect("it succeeds")).expect("JSON")
    }
}

#[test]
fn rolls_and_odds_come_as_json() {
    let desk = Desk::new();
    let rolled = desk.json(&["roll", "2d6+1 ! rally; d6", "--faces", "3,4,2", "--json"]);
    let facts = |roll: &Value| json!([roll["total"], roll["label"]]);
    assert_eq!(facts(&rolled["rolls"][0]), json!([8, "rally"]));
    assert_eq!(facts(&rolled["rolls"][1]), json!([2, null]));

    let odds = desk.json(&["odds", "2d6", "--json"]);
    assert_eq!(odds["outcomes"][0]["value"], 2);
    assert!((odds["outcomes"][0]["chance"].as_f64().unwrap() - 1.0 / 36.0).abs() < 1e-15);
    assert_eq!(odds["likeliest"], json!([7]));
}

#[test]
fn bad_input_fails_with_its_reason() {
    let desk = Desk::new()
        .with("flat.txt", "French\n- Ney, initative 14\n")
        .with("x.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    for (arguments, reason) in [
        (&["roll", "2d6 7+"][..], "total"),
        (&["roll", "2d6", "--faces", "3"], "needs more"),
        (&["roll", "2d6", "--faces", "3,4,5"], "uses 2"),
        (&["roll", "2d6", "--faces", "3,7"], "no side 7"),
        (&["odds", "5000000d6"], "limit"),
        (&["roster", "chess", "flat.txt"], "It can be"),
        (&["roster", "cards", "absent.txt"], "cannot read absent.txt"),
        (&["roster", "cards", "flat.txt"], "flat.txt: Line 2"),
        (&["play", "x.png"], "not a text file"),
    ] {
        let said = desk.run(arguments).unwrap_err();
        assert!(said.contains(reason), "{arguments:?}: {said}");
    }
}

#[test]
fn what_roster_prints_is_the_same_roster() {
    let desk = Desk::new();
    let read = |text: &str| desk.fed(&["roster", "cards", "-"], text).unwrap();
    let printed = read(include_str!("../../config/cards/armies.txt"));
    assert!(printed.contains("seat"), "{printed}");
    assert_eq!(read(&printed), printed);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let desk = Desk::new();
    let mut child = desk.command(&["odds", "d100000"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_broken_settings_file_is_not_quoted() {
    let said = Desk::new().with(".env", "DISCORD_TOKEN=very secret\n").run(&["roll", "d6"]);
    assert!(
        said.as_ref().is_err_and(|it| it.contains(".env") && !it.contains("secret")),
        "{said:?}"
    );
}

#[test]
fn a_hosts_folder_overrides_the_sample_armies() {
    let armies = "Rome\n- Scipio, chief\n-- Hastati\nCarthage\n- Hannibal, chief\n-- Elephants";
    let desk = Desk::new().with("own/cards/armies.txt", armies);
    let play = |desk: &Desk| desk.fed(&["play"], "/game new system:cards\n");
    assert!(play(&desk).unwrap().contains("Wellington"));

    let desk = desk.with(".env", "GALLOPER_CONFIG=own");
    assert!(play(&desk).is_ok_and(|it| it.contains("Hannibal") && !it.contains("Wellington")));

    let desk = desk.with("own/cards/armies.txt", armies.replace("chief", "cheif"));
    let said = desk.run(&["play"]).unwrap_err();
    assert!(said.contains("own/cards/armies.txt: Line 2"), "{said}");
}

#[test]
fn a_saved_map_lies_on_its_picture() {
    let script = "/game new system:free\n/map new file:red.png width:72in\n/map show\nsave";
    let desk = Desk::new().with("game.txt", script);
    let red = image::RgbImage::from_pixel(600, 400, image::Rgb([200, 0, 0]));
    red.save(desk.0.path().join("red.png")).unwrap();
    desk.run(&["play", "game.txt"]).unwrap();
    let saved = image::open(desk.0.path().join("map.jpg")).unwrap().to_rgb8();
    let is_red = |pixel: &&image::Rgb<u8>| pixel[0] > 150 && pixel[1] < 110;
    assert!(saved.pixels().filter(is_red).count() * 3 > saved.pixels().len());
}

#[test]
fn a_played_game_is_saved_and_verified() {
    let script = "/game new system:cards name:Ligny\r\n/game join\r\nbob> /game join\r\n\
        ann> /game start\r\n/cards check\r\n/game end\r\n1\r\n/game export\r\nsave\r\n";
    let desk = Desk::new().with("game.txt", script);
    let play = |seed| desk.run(&["play", "game.txt", "--seed", seed]).unwrap();
    assert_ne!(play("2"), play("3"));
    assert_eq!(play("3"), play("3"));
    assert!(desk.run(&["verify", "ligny.json"]).unwrap().contains("3 rolls and 1 shuffle"));
    assert!(desk.run(&["verify", "ligny.json", "--digest", &"0".repeat(64)]).is_err());
    assert!(desk.run(&["verify", "ligny.html"]).unwrap_err().contains("not a Galloper record"));
}
