//! A secret choice, such as a standing instruction or a written order, leaves no trace that
//! anybody else can find: not in a message, a button's id, the log, or an export.

use super::tapper::Tapper;
use super::{game, started, systems};
use crate::render::Message;
use crate::store::GameId;
use crate::terminal::testing::Club;

/// All that the opponent, who is also the umpire, and a passer-by can ask for.
async fn others_see(club: &mut Club) -> Vec<Message> {
    let mut messages = Vec::new();
    let asked =
        ["/hand", "/game log", "/game export", "/game undo", "/umpire rewind", "/game list"];
    for line in
        asked.map(|command| format!("ann> {command}")).iter().chain([&"cat> /game export".into()])
    {
        // An undo that went through would change the game.
        if line.ends_with("undo")
            && game(club).await.needs(&crate::game::GameCommand::Undo).save.is_some()
        {
            continue;
        }
        messages.extend(club.say(line).await.sights.into_iter().map(|sight| sight.posted.message));
    }
    messages
}

#[tokio::test]
async fn a_quiet_action_leaves_no_trace() {
    for system in systems().filter(|&system| system != "chits") {
        let mut club = started(system, "post").await;
        let (mut ann, mut bob) = (Tapper::player("ann", 1), Tapper::player("bob", 2));
        let (bob_id, mut quiet) = (Some(club.person("bob").id), 0);
        for round in 0..60 {
            let (mut before, mut awaited) =
                (others_see(&mut club).await, game(&club).await.awaited());
            let verb = if system == "free" { "seal" } else { "instruct" };
            let seen = club.say(&format!("bob> /{system} {verb}")).await;
            let mut logged = entries(&club).await;
            if round % 2 == 0 {
                bob.note(&mut club, seen)
            } else {
                bob.look(&mut club).await
            };
            for _ in 0..6 {
                let seen = bob.tap(&mut club).await;
                let log = entries(&club).await;
                if std::mem::replace(&mut logged, log.clone()).len() == log.len() {
                    continue;
                }
                let (after, now_awaited) =
                    (others_see(&mut club).await, game(&club).await.awaited());
                if log.last().is_some_and(|entry| !entry.is_public()) && awaited == now_awaited {
                    let stray = seen.sights.iter().find(|sight| sight.posted.reader() != bob_id);
                    assert!(stray.is_none(), "{system}: {stray:#?}");
                    assert_eq!(before, after, "{system}");
                    quiet += 1;
                }
                (before, awaited) = (after, now_awaited);
            }
            if quiet >= 6 {
                break;
            }
            ann.look(&mut club).await;
            for _ in 0..6 {
                ann.tap(&mut club).await;
            }
            club.say("ann> /umpire skip player:ann").await;
        }
        assert!(quiet >= 3, "{system} had only {quiet} quiet actions");
    }
}

async fn entries(club: &Club) -> Vec<crate::game::Entry> {
    club.service.store.read().await.unwrap().entries(GameId(1), 0).await.unwrap()
}
