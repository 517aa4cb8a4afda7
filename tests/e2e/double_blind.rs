//! Twelve players and one umpire, by post and in fog.

use crate::player::Player;
use crate::standin::{Discord, Message, User};
use crate::table::Club;

const SIDES: [(&str, [&str; 6]); 2] = [
    ("British", ["Wessex", "Able", "Baker", "Charlie", "Dog", "Easy"]),
    ("German", ["Grenadier", "Anton", "Berta", "Caesar", "Dora", "Emil"]),
];
const COMBAT: &str = "d6|1:1|2:1\n1-3|Repulsed|Exchange\n4-6|Exchange|Routed";

fn roster() -> String {
    let army = |(side, [chief, companies @ ..]): (&str, [&str; 6])| {
        let companies = companies.map(|it| format!("-- {it} Company, mounted, strength 120\n"));
        format!("{side}\n- {chief} Battalion\n{}", companies.concat())
    };
    SIDES.map(army).concat()
}

/// Types a command, whose answer must have these words.
async fn must(user: &User, line: &str, words: &str) {
    let answer = user.slash(line).await;
    assert!(answer.says(words), "{line}: {answer:?}");
}

async fn open_lobby(umpire: &User) {
    umpire.upload("combat.txt", COMBAT);
    umpire.upload("armies.txt", roster());
    for (line, words) in [
        ("/table new name:Combat file:combat.txt", "Combat"),
        ("/game new system:orders pace:post map:sample", "The lobby is open"),
        ("/umpire appoint player:@Umpire", "neutral umpire"),
        ("/umpire step on:True", "wait on the umpire"),
        ("/game option name:fog value:commander", "fog"),
        ("/game option name:couriers value:on", "couriers"),
        ("/game roster file:armies.txt", "in secret"),
        ("/umpire tell to:British text:Take the bridge by noon.", "Take the bridge"),
    ] {
        must(umpire, line, words).await;
    }
}

/// Judges each contact on the desk in the umpire's DM, and carries on. Gives the contacts and taps.
async fn judge(umpire: &User, turn: u32) -> (usize, usize) {
    let (dm, status) = (umpire.in_dm(), format!("Turn {turn} "));
    let desk = dm.sees("the desk", |it| it.offers("Carry on") && it.says(&status)).await;
    let (mut judge, mut contacts, mut taps) = (Player::at_door(dm, desk, 0), 0, 0);
    while judge.screen.offers("Judge 1") {
        // Sending a form is a tap too.
        for (label, form) in
            [("Judge 1", &[][..]), ("Combat", &["1:1"]), ("Verdict", &["90", "lost"])]
        {
            judge.tap(label, form).await;
            taps += 1 + usize::from(!form.is_empty());
        }
        contacts += 1;
    }
    judge.tap("Carry on", &[]).await;
    (contacts, taps + 1)
}

#[tokio::test]
async fn twelve_players_need_one_umpire_through_a_kill_and_a_substitution() {
    let mut club = Club::open().await;
    let channel = club.discord.channel(club.guild);
    let user = |discord: &Discord, name: &str| discord.user(name).at(channel);
    let umpire = user(&club.discord, "Umpire");
    open_lobby(&umpire).await;
    let mut players = Vec::new();
    for (side, commanders) in SIDES {
        for commander in commanders {
            let player = user(&club.discord, &format!("Player{}", players.len()));
            must(&player, &format!("/game join side:{side} commander:{commander}"), "joins").await;
            players.push(player);
        }
    }
    must(&umpire, "/game start", "begins").await;
    for player in &players {
        must(player, "/orders instruct same-states:True", "sealed").await;
    }
    must(&players[0], "/orders write to:Able objective:Bridge text:Seize it.", "Seize it.").await;
    must(&players[6], "/orders write to:Anton objective:Bridge text:Hold it.", "Hold it.").await;
    for player in &players {
        player.slash("/orders finish").await;
    }
    must(&umpire, "/umpire carry-on", "Turn 1").await;

    let mut steps = Vec::new();
    for turn in 1..=8 {
        steps.push(judge(&umpire, turn).await);
        match turn {
            2 => must(&players[5], "/game message to:superior text:Flank is clear.", "Sent").await,
            3 => club.bot.restart().await,
            5 => {
                players[0] = user(&club.discord, "Substitute");
                must(&umpire, "/umpire seat commander:Player0 player:@Substitute", "hands").await;
                must(&players[0], "/game log", "Flank is clear.").await;
            }
            _ => {}
        }
        for player in &players {
            player.slash("/orders finish").await;
        }
    }
    assert!(steps.contains(&(0, 1)) && steps.iter().any(|it| it.0 > 0), "{steps:?}");
    assert!(steps.iter().all(|&(contacts, taps)| taps == 1 + 5 * contacts), "{steps:?}");

    club.delivered().await;
    for (place, player) in players.iter().enumerate() {
        let (seen, (_, enemies)) = (player.everything_seen(), SIDES[1 - place / 6]);
        assert_eq!(enemies.iter().find(|name| seen.contains(**name)), None, "{}", player.name);
        assert_eq!(seen.contains("Take the bridge"), place < 6, "{}", player.name);
    }
    assert!(players[1].everything_seen().contains("meets the enemy"));

    let ending = umpire.slash("/game end winner:British").await;
    umpire.tap(ending.message.as_ref().unwrap(), "End the game").await;
    umpire.slash("/game export").await;
    let is_export = |it: &Message| it.says("every secret open") && it.files.len() == 2;
    let export = players[7].sees("the export", is_export).await;
    let report = String::from_utf8_lossy(&export.files[0].bytes);
    for words in ["German</strong> believed it", "Flank is clear.", "arrived in turn", "Lost: "] {
        assert!(report.contains(words), "the report lacks “{words}”");
    }
    if let Some(path) = std::env::var_os("GALLOPER_TEST_REPORT") {
        std::fs::write(path, &*report).unwrap();
    }
}
