use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{LOG_ROOM, Maps, Part, Pictures, Record, verify};
use crate::engine::{Failure, Refusal};
use crate::game::{Entry, Game, LogQuery, Save};
use crate::store::GameId;
use crate::systems;
use crate::terminal::testing::Club;

const FROZEN: &str = include_str!("../../tests/frozen/record-1.json");

async fn started(system: &str) -> Club {
    let mut club = Club::open().await;
    let lobby = format!("ann> /game new system:{system}\n/game join\nbob> /game join");
    club.play(&format!("{lobby}\nann> /game start")).await;
    club
}

async fn end(club: &mut Club) -> String {
    club.play("ann> /game end\n[End the game]").await;
    let seen = club.all_seen_by("bob");
    seen.split_once("digest of all draws is ").unwrap().1[..64].to_owned()
}

async fn export(club: &mut Club, asker: &str) -> (String, String) {
    let seen = club.say(&format!("{asker}> /game export")).await;
    (seen.file(".json").text.clone(), seen.file(".html").text.clone())
}

async fn stored(club: &Club) -> (Game, Vec<Entry>) {
    let mut db = club.service.store.read().await.unwrap();
    let row = db.game(GameId(1)).await.unwrap().unwrap();
    (Game::load(&row.state).unwrap(), db.entries(row.id, 0).await.unwrap())
}

fn check(text: &str, digest: Option<&str>) -> Result<String, String> {
    let verified = verify(&[("game.json".to_owned(), text.into())], digest);
    verified.map(|it| it.to_string()).map_err(|fault| format!("{fault:#}"))
}

fn draws_in(record: &mut Value) -> impl Iterator<Item = &mut Vec<Value>> {
    let log = record["log"].as_array_mut().unwrap().iter_mut();
    log.filter_map(|event| event.get_mut("draws")?.as_array_mut())
}

#[tokio::test]
async fn an_honest_export_of_each_system_verifies() {
    for rules in systems::ALL {
        let mut club = started(rules.about().id).await;
        club.play("/umpire deadline time:1 hour\nwait 3h").await;
        let digest = end(&mut club).await;
        let (json, html) = export(&mut club, "carol").await;
        assert!(check(&json, Some(&digest)).unwrap().contains("the digest that was posted"));
        assert!(html.contains("Time ran out") && html.contains(&digest));
    }
}

#[tokio::test]
async fn a_rewound_game_verifies() {
    let mut club = started("cards").await;
    club.play("/cards check\n/umpire rewind\n1\n[Rewind]\n= everyone sees rewinds\n/cards check")
        .await;
    let digest = end(&mut club).await;
    let verified = check(&export(&mut club, "ann").await.0, Some(&digest)).unwrap();
    assert!(verified.contains("6 rolls and 2 shuffles"), "{verified}");
}

#[test]
fn every_change_to_a_draw_is_found() {
    let frozen: Value = serde_json::from_str(FROZEN).unwrap();
    let sizes: Vec<usize> = draws_in(&mut frozen.clone()).map(|draws| draws.len()).collect();
    assert!(sizes.iter().sum::<usize>() > 5);
    let changes: [fn(&mut Vec<Value>, usize); 3] = [
        |draws, at| drop(draws.remove(at)),
        |draws, at| draws.insert(at, draws[at].clone()),
        |draws, at| match draws[at].get_mut("shuffle").and_then(Value::as_array_mut) {
            Some(order) => order.swap(0, 1),
            None => draws[at]["face"] = json!(draws[at]["face"].as_u64().unwrap() % 20 + 1),
        },
    ];
    for (event, size) in sizes.into_iter().enumerate() {
        for (at, change) in (0..size).flat_map(|at| changes.map(|change| (at, change))) {
            let mut record = frozen.clone();
            change(draws_in(&mut record).nth(event).unwrap(), at);
            assert!(check(&record.to_string(), None).is_err(), "draw {at} of event {event}");
        }
    }
}

#[test]
fn a_changed_seed_or_join_is_found() {
    let other = crate::engine::random::Seed::from_number(99);
    for (fields, fault) in [
        (json!({ "seed": other.hex() }), "not the one that was committed to"),
        (json!({ "seed": other.hex(), "commitment": other.commitment() }), "draw 1 "),
        (json!({ "joins": ["1", "2"] }), "draw 1 "),
        (json!({ "seed": "beef" }), "64 hexadecimal digits"),
        (json!({ "seed": null }), "secret until the game has ended"),
        (json!({ "version": 2 }), "needs a newer Galloper"),
        (json!({ "version": "1" }), "its version is not a whole number"),
        (json!({ "parts": 2 }), "has 2 parts"),
        (json!({ "log": 7 }), "damaged"),
    ] {
        let mut record: Value = serde_json::from_str(FROZEN).unwrap();
        record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let found = check(&record.to_string(), None).unwrap_err();
        assert!(found.contains(fault), "{fields}: {found}");
    }
}

#[test]
fn a_record_that_was_cut_and_made_to_agree_fails_against_the_posted_digest() {
    let mut record: Value = serde_json::from_str(FROZEN).unwrap();
    let posted = record["digest"].as_str().unwrap().to_owned();
    draws_in(&mut record).for_each(Vec::clear);
    record["digest"] = json!("0".repeat(64));
    assert!(check(&record.to_string(), None).is_ok());
    assert!(
        check(&record.to_string(), Some(&posted))
            .unwrap_err()
            .contains("not the one that was posted")
    );
}

#[test]
fn a_truncated_or_foreign_file_is_named_as_such() {
    let cuts = (1..FROZEN.trim_end().len()).step_by(97).filter(|at| FROZEN.is_char_boundary(*at));
    for cut in cuts {
        let fault = check(&FROZEN[..cut], None).unwrap_err();
        assert!(fault.contains("game.json: this file is cut short"), "{cut}: {fault}");
    }
    for foreign in ["<!DOCTYPE html>", "{}", "[1]", r#"{"format": 3}"#, "\u{1}\u{2}", "French"] {
        assert!(check(foreign, None).unwrap_err().contains("not a Galloper record"), "{foreign}");
    }
}

#[test]
fn the_top_level_and_each_entry_have_a_line_of_their_own() {
    let record = json!({ "a": "[\",:", "b": [], "log": [{ "c": [1, 2], "d": {} }, {}] });
    let lines = "{\n \"a\": \"[\\\",:\",\n \"b\": [\n  \n ],\n \"log\": [\n  {\"c\": [1, 2], \"d\": {}},\n  {}\n ]\n}\n";
    assert_eq!(super::layout::to_string(&record).unwrap(), lines);
}

/// Fields may be added to the format, but these must stay.
#[tokio::test]
async fn the_frozen_record_verifies_and_its_fields_are_still_written() {
    fn fields(value: &Value, path: &str, all: &mut std::collections::BTreeSet<String>) {
        match value {
            _ if [".options", ".action", ".traits"].iter().any(|end| path.ends_with(end)) => {}
            Value::Object(map) => {
                map.iter().for_each(|(name, it)| fields(it, &format!("{path}.{name}"), all));
            }
            Value::Array(items) => items.iter().for_each(|it| fields(it, path, all)),
            _ => _ = all.insert(format!("{path} {:?}", std::mem::discriminant(value))),
        }
    }
    let digest = "eb6d7a4d8f965d877f33c225f637a218428a91f96cad685c46bde71c7607e52b";
    assert!(check(FROZEN, Some(digest)).unwrap().contains("7 rolls and 1 shuffle"));

    let mut club = started("cards").await;
    club.play("/cards check").await;
    end(&mut club).await;
    let [frozen, fresh] = [FROZEN, &export(&mut club, "ann").await.0].map(|json| {
        let mut all = Default::default();
        fields(&serde_json::from_str(json).unwrap(), "", &mut all);
        all
    });
    assert_eq!(frozen.difference(&fresh).next(), None);
}

#[tokio::test]
async fn a_running_games_export_holds_only_the_askers_secrets() {
    let mut club = started("cards").await;
    club.play("dice 1 1 1\ncards 7D\n/cards check\n= only ann sees 7♦").await;
    let seed = stored(&club).await.0.state().seed.hex();
    for asker in ["ann", "bob", "carol"] {
        let (json, html) = export(&mut club, asker).await;
        club.play(&format!("= only {asker} sees .json")).await;
        let html = html.replace("<span class=\"red\">", "");
        for file in [&json, &html] {
            assert_eq!(file.contains("7♦"), asker == "ann", "{asker}");
            assert!(!file.contains(&seed) && !file.contains("\"shuffle\""));
        }
        assert_eq!(json.contains("cards check"), asker == "ann");
    }
    end(&mut club).await;
    club.play(&format!("carol> /game export\n= everyone sees \"seed\": \"{seed}\" ... 7♦")).await;
}

/// Twin games: in one, ann makes a choice that nobody else may know was made.
#[tokio::test]
async fn a_secret_choice_leaves_no_trace_in_anothers_export() {
    for (system, choice) in [
        ("cards", "/cards instruct\n[All]\n[Check at once]"),
        ("chaos", "/chaos instruct\n[All my commanders]\n[Every reply]\n[Go along]"),
        ("pips", "/pips instruct\n[Outcome: bold]\n[Save]"),
        ("orders", "/orders write\n[Wessex Battalion]\n[A Company]\nfill Take the hill."),
        ("skirmish", "/hand\n[Fire]"),
    ] {
        let (mut still, mut busy) = (started(system).await, started(system).await);
        busy.play(&format!("ann> {choice}")).await;
        for club in [&mut still, &mut busy] {
            club.play("ann> /umpire deadline time:1 hour").await;
        }
        assert_ne!(export(&mut still, "ann").await.0, export(&mut busy, "ann").await.0, "{system}");
        for asker in ["bob", "carol"] {
            assert_eq!(export(&mut still, asker).await, export(&mut busy, asker).await, "{system}");
        }
    }
}

#[tokio::test]
async fn html_in_a_name_or_an_order_stays_text() {
    const BAIT: &str = r#""><script>alert(1)</script>"#;
    let mut club = Club::open().await;
    club.play(&format!(
        "ann> name {BAIT}
         /game new system:orders name:{BAIT}
         /game roster text:\"\"\"\n<img src=x>\n- <b>Ney\n-- <i>Foy\nB\n- Picton\n-- Kempt\n\"\"\"
         /game join
         bob> /game join
         ann> /game start
         /orders write text:<u>Advance
         [<i>Foy]
         fill"
    ))
    .await;
    end(&mut club).await;
    let (json, html) = export(&mut club, "ann").await;
    for tag in ["<script", "<img", "<b>", "<i>", "<u>"] {
        assert!(
            !html.contains(tag) && html.contains(&tag.replace('<', "&lt;").replace('>', "&gt;")),
            "{tag}"
        );
    }
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["name"], BAIT);
}

#[tokio::test]
async fn a_players_picture_is_in_the_report_once_it_is_open() {
    let mut club = started("orders").await;
    let folder = tempfile::tempdir().unwrap();
    let map = crate::render::picture::draw(&crate::engine::Picture::Hands(Vec::new())).unwrap();
    std::fs::write(folder.path().join("map.png"), map).unwrap();
    club.folder = folder.path().to_owned();
    club.play("/orders write\n[Wessex Battalion]\n[A Company]\nfill Take the hill.").await;
    club.play("/orders map picture:map.png").await;
    let has_map = |(_, html): (String, String)| html.contains("src=\"data:image/png;base64,iVBOR");
    club.play("/umpire deadline time:1 hour\nwait 1h").await;
    assert!(!has_map(export(&mut club, "bob").await));
    end(&mut club).await;
    assert!(has_map(export(&mut club, "bob").await));
}

#[tokio::test]
async fn a_long_game_comes_in_parts_that_fit_and_verify_together() {
    let mut club = started("cards").await;
    club.play("/umpire deadline time:1 hour\nwait 4h").await;
    let (digest, asker) = (end(&mut club).await, club.person("ann").id);
    let (game, log) = stored(&club).await;
    let part = |log: &[Entry], part, room| {
        Part::cut::<Refusal>(&game, log.iter().cloned().map(Ok), asker, part, room)
    };

    let parts = part(&log, 1, 2000).unwrap().count as i64;
    assert!(parts > 2 && part(&log, parts + 1, 2000).is_err() && part(&log, 0, 2000).is_err());
    let file = |number| {
        (String::new(), Record::new(&part(&log, number, 2000).unwrap()).json().unwrap().into())
    };
    let files: Vec<_> = (1..=parts).rev().map(file).collect();
    verify(&files, Some(&digest)).unwrap();
    assert!(verify(&files[1..], None).unwrap_err().to_string().contains("Give each once"));

    // Quotes are what grows most in both files.
    let mut wordy = log[3].clone();
    wordy.notices[0].text = "\"".repeat(50_000).into();
    let long = vec![wordy; 25];
    let first = part(&long, 1, LOG_ROOM).unwrap();
    assert!(first.count == 5 && first.entries.len() == 5);
    let first = Record::new(&first);
    assert!(
        first.html(Pictures::new(), &Maps::new()).len().max(first.json().unwrap().len())
            < LOG_ROOM + 50_000
    );
}

/// A report's account, and its full log.
async fn report(club: &mut Club, asker: &str) -> (String, String) {
    let html = export(club, asker).await.1;
    let (account, log) = html.split_once("<div class=\"appendix\">").unwrap();
    (account.to_owned(), log.to_owned())
}

fn chapter(account: &str, turn: u32) -> &str {
    let (_, rest) = account.split_once(&format!("<section id=\"turn-{turn}\">")).unwrap();
    rest.split_once("</section>").unwrap().0
}

#[tokio::test]
async fn the_report_leads_with_the_result_and_the_losses() {
    let mut club = started("cards").await;
    club.play(
        "bob> /army record units:Black Watch event:lost\nann> /cards record who:Foy event:killed",
    )
    .await;
    club.play("/game end winner:French\n[End the game]").await;
    let (account, _) = report(&mut club, "carol").await;
    let (lead, _) = account.split_once("<section").unwrap();
    for words in ["Won by ", "Lost: </em>Black Watch.", "Fallen: </em>Foy."] {
        assert!(lead.contains(words), "{words}: {lead}");
    }
}

#[tokio::test]
async fn a_turns_opening_stands_under_its_own_heading() {
    // The example system announces no turns.
    for rules in systems::ALL.iter().filter(|rules| rules.about().id != "chits") {
        let mut club = started(rules.about().id).await;
        club.play("/umpire deadline time:1 hour skip-absent:no\nwait 6h").await;
        let (_, log) = stored(&club).await;
        let opening = log.windows(2).filter(|it| it[0].turn.is_some() && it[1].turn > it[0].turn);
        let openings = Vec::from_iter(
            opening.map(|it| (it[0].notices.iter().rfind(|it| it.turn.is_some()), it[1].turn)),
        );
        assert!(!openings.is_empty(), "{}", rules.about().id);
        for (notice, turn) in openings {
            assert_eq!(notice.and_then(|it| it.turn), turn, "{}", rules.about().id);
        }
    }
    let mut club = started("chaos").await;
    club.play("/umpire deadline time:1 hour\nwait 2h").await;
    let (account, _) = report(&mut club, "carol").await;
    assert_eq!([1, 2].map(|turn| chapter(&account, turn).contains("topped up")), [false, true]);
}

#[tokio::test]
async fn an_order_is_told_once_in_the_turn_that_it_was_written() {
    let mut club = started("orders").await;
    let phase = "ann> /orders finish\nbob> /orders finish";
    club.play(&format!("{phase}\n{phase}")).await;
    club.play("ann> /orders write to:Carrier Platoon text:Scout Crow Wood.").await;
    club.play("[Add movement]\nfill the mill | fast | the lane").await;
    club.play(&[phase; 5].join("\n")).await;
    club.play("ann> /orders publish\n1").await;
    let times = |html: &str| html.matches("Scout Crow Wood").count();
    assert_eq!(times(&report(&mut club, "ann").await.0), 1);

    end(&mut club).await;
    let (account, log) = report(&mut club, "bob").await;
    assert_eq!((times(&account), times(chapter(&account, 1))), (1, 1));
    assert!(chapter(&account, 1).contains("arrived in turn") && times(&log) >= 5);
}

#[tokio::test]
async fn what_was_taken_back_is_only_in_the_full_log() {
    let mut club = started("cards").await;
    club.play("/cards record who:Foy event:wounded\n/game undo").await;
    club.play("/cards record who:Ney event:wounded").await;
    club.play("/cards record who:Foy event:killed\n/umpire rewind to:1 back\n[Rewind]").await;
    let (account, log) = report(&mut club, "carol").await;
    let told = chapter(&account, 1);
    assert!(told.contains("Ney</strong>: wounded") && told.contains("rewinds"), "{told}");
    assert!(!told.contains("Foy"), "{told}");
    assert_eq!(log.matches("<del>").count(), 2);
}

/// A gunfight on its map, in which somebody moves in each of the first turns.
async fn gunfight(turns: u32) -> Club {
    let mut club = started("skirmish").await;
    club.play("ann> /map new from:sample").await;
    for turn in 1..=turns {
        club.play(&format!("/map place units:Jim at:{},2", 2 * turn)).await;
        while stored(&club).await.0.battle().unwrap().turn() == turn {
            club.play("/umpire skip\n1").await;
        }
    }
    club
}

#[tokio::test]
async fn each_turn_shows_its_own_map_also_after_the_end() {
    let mut club = gunfight(3).await;
    club.play("/umpire rewind to:Start of turn 3\n[Rewind]\nann> /army add text:Quill, revolver")
        .await;
    end(&mut club).await;
    let (account, _) = report(&mut club, "ann").await;
    let maps = Vec::from_iter(
        account.split("<img alt=\"").skip(1).map(|it| it.split('"').next().unwrap()),
    );
    assert_eq!(maps.len(), 3, "{maps:#?}");
    assert!(
        maps[0].contains("Quill") && !maps[2].contains("Quill") && maps[1] != maps[2],
        "{maps:#?}"
    );
    // The game had no map when its first turn opened, and its fourth was taken back.
    assert_eq!([1, 2, 3].map(|turn| chapter(&account, turn).contains("<img")), [false, true, true]);
    assert!(!account.contains("turn-4"));
}

#[tokio::test]
async fn maps_that_would_not_fit_are_left_out_evenly() {
    let mut club = gunfight(5).await;
    let ((game, log), asker) = (stored(&club).await, club.person("ann").id);
    let mut db = club.service.store.read().await.unwrap();
    let (points, mut saves) = (db.turn_openings(GameId(1)).await.unwrap(), BTreeMap::new());
    for number in points.iter().map(|it| it.0) {
        let query = LogQuery { save: Some(Save::TurnOpenedBy(number)), since: None };
        saves.extend(db.past(GameId(1), query).await.unwrap().save.map(|save| (number, save)));
    }
    let part = Part::cut::<Refusal>(&game, log.into_iter().map(Ok), asker, 1, LOG_ROOM).unwrap();
    let then = |number| Ok::<_, Failure>(saves.get(&number).cloned());
    let size = |maps: &Maps| maps.values().flatten().map(|it| it.bytes.len()).sum::<usize>();
    let all = part.maps(&points, then, None, usize::MAX).unwrap();
    let room = size(&all) * 3 / 4;
    let some = part.maps(&points, then, None, room).unwrap();
    assert!(all.len() == 6 && size(&some) <= room);
    assert_eq!(
        Vec::from_iter(some.keys().map(ToString::to_string)),
        ["Turn 3", "Turn 5", "The end"]
    );
}

#[tokio::test]
async fn each_sides_belief_stands_beside_the_truth_once_the_fog_has_lifted() {
    let mut club = Club::open().await;
    club.play(
        "ann> /game new system:orders map:sample
        /game roster text:\"\"\"British\n- Wessex\n-- Able\nGerman\n- Grenadier\n-- Anton\"\"\"
        /game option name:fog value:side\n/game join
        bob> /game join\nann> /game start\n/umpire skip Everyone",
    )
    .await;
    let maps = |account: &str| {
        let figures = account.split("<section").next().unwrap().split("<img alt=\"").skip(1);
        let alts = figures.map(|it| it.split('"').next().unwrap());
        Vec::from_iter(alts.map(|alt| ["Wessex", "Grenadier"].map(|name| alt.contains(name))))
    };
    assert_eq!(maps(&report(&mut club, "bob").await.0), [[false, true]]);
    let (json, _) = export(&mut club, "bob").await;
    let record: Value = serde_json::from_str(&json).unwrap();
    assert!(record["terrain"].as_str().unwrap().contains("wood Long Wood:"));
    assert!(record["options"].get("battlefield").is_none());

    end(&mut club).await;
    let (account, _) = report(&mut club, "carol").await;
    assert_eq!(maps(&account), [[true, true], [true, false], [false, true]]);
    assert!(account.split_once("<section").unwrap().1.contains("German</strong> believed it"));
}
