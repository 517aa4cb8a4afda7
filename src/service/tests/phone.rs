//! What a phone shows of a large army, under every system.

use super::tapper::Tapper;
use super::{game, systems};
use crate::config::Config;
use crate::engine::roster::Entry;
use crate::render::{Message, markdown};
use crate::terminal::testing::Club;

const UNITS: usize = 40;

/// The sample armies, each with its units copied until it has forty, or as many as the rules take.
fn large_armies(system: &str) -> String {
    let (rules, config) = (crate::systems::find(system).unwrap(), Config::default());
    let about = rules.about();
    let mut setup = config.setup(about, config.text(about.sample)).unwrap();
    for copy in 0..2 * UNITS {
        let roster = &setup.roster;
        let of_side = |at: &usize| roster.entries[*at].side.0 == copy % 2 && roster.is_leaf(*at);
        let units = Vec::from_iter((0..roster.entries.len()).filter(of_side));
        let (at, mut larger) = (units[copy * 7 % units.len()], setup.clone());
        let entries = &mut larger.roster.entries;
        entries.insert(at + 1, Entry { name: format!("Volunteers {copy}"), ..entries[at].clone() });
        entries
            .iter_mut()
            .flat_map(|it| &mut it.parent)
            .filter(|it| **it > at)
            .for_each(|it| *it += 1);
        if units.len() < UNITS && rules.seats(&larger).is_ok() {
            setup = larger;
        }
    }
    assert!(setup.roster.entries.len() >= UNITS, "{system}");
    setup.roster.outline(about.traits)
}

async fn lobby(system: &str) -> (Club, tempfile::TempDir) {
    let (mut club, folder) = (Club::open().await, tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("armies.txt"), large_armies(system)).unwrap();
    club.folder = folder.path().to_owned();
    club.play(&format!("ann> /game new system:{system} pace:post\n/game roster file:armies.txt"))
        .await;
    club.play("/game join\nbob> /game join").await;
    (club, folder)
}

async fn answer(club: &mut Club, line: &str) -> Message {
    let seen = club.say(line).await;
    seen.sights.iter().find(|it| it.posted.only.is_some()).unwrap().posted.message.clone()
}

#[tokio::test]
async fn every_panel_leads_with_what_to_do_and_fits_a_phone() {
    let mut were_cut = 0;
    let on_a_map = [
        ("orders", "ann> /map new from:sample"),
        ("free", "ann> /map new from:sample\n[Move together]"),
    ];
    for (system, options) in systems().map(|system| (system, "")).chain(on_a_map) {
        let (mut club, _folder) = lobby(system).await;
        club.play(options).await;
        club.play("ann> /game start").await;
        let mut tappers = [Tapper::survivor("ann", 1), Tapper::survivor("bob", 2)];
        for round in 0..16 {
            let tapper = &mut tappers[round % 2];
            let panel = answer(&mut club, &format!("{}> /hand", tapper.name)).await;
            let shown = markdown::lines(&panel.lines);
            assert!(shown.chars().count() <= 700, "{system}:\n{shown}");

            let game = game(&club).await;
            let actor = game.actor(club.person(tapper.name).id);
            let whole = game.battle().unwrap().view(&actor).panel();
            match (&whole.prompt, game.awaited().iter().any(|wait| actor.runs(wait.seat))) {
                (Some(prompt), _) => assert_eq!(&panel.lines[0], prompt, "{system}"),
                (None, true) => assert!(shown.starts_with("It is your turn"), "{system}:\n{shown}"),
                (None, false) => {}
            }
            let lines = whole.sections.iter().flat_map(|it| &it.lines);
            if let Some(left_out) =
                lines.map(|it| game.named(it)).find(|it| !panel.lines.contains(it))
            {
                let all = answer(&mut club, "[Show all]").await;
                assert!(all.lines.contains(&left_out), "{system}: {left_out}");
                were_cut += 1;
            }
            tapper.look(&mut club).await;
            for _ in 0..6 {
                tapper.tap(&mut club).await;
            }
        }
    }
    assert!(were_cut > 16, "only {were_cut} panels were too long");
}

#[tokio::test]
async fn the_line_of_who_is_awaited_stays_short_among_many_players() {
    let (mut club, _folder) = lobby("skirmish").await;
    let seats = game(&club).await;
    for (number, &seat) in seats.state().seats.iter().take(12).enumerate() {
        let name = seats.seat_name(seat);
        club.play(&format!("bartholomew{number}> /game join commander:{name}")).await;
    }
    club.play("ann> /game start").await;
    let panel = answer(&mut club, "bob> /hand").await;
    let mut lines = panel.lines.iter().map(ToString::to_string);
    let waiting = lines.find(|line| line.starts_with("Waiting for")).unwrap();
    assert!(waiting.chars().count() <= 140 && waiting.contains(" more "), "{waiting}");
}
