//! A user's data can be had and deleted, and a server's goes 30 days after the bot does.

use std::collections::BTreeSet;

use super::tapper::Tapper;
use super::{game, started, systems};
use crate::terminal::testing::{Club, KEPT, keeping_one_of_each};

#[tokio::test]
async fn after_a_deletion_a_users_id_and_name_are_nowhere() {
    for system in systems() {
        let mut club = Club::open().await;
        club.play("bob> name Zebedee\nbob> /roll dice:2d6 show:me").await;
        club.play(&format!("bob> /game new system:{system} pace:post")).await;
        if system == "skirmish" {
            let roster = "Law\n- Earp, revolver\nOutlaws\n- Ike, revolver, player Zebedee";
            club.play(&format!("bob> /game roster text:\"\"\"{roster}\"\"\"")).await;
        }
        club.play(
            "bob> /campaign new name:The West
             ann> /game join
             bob> /game join
             bob> /game start
             bob> /deck draw private:yes
             bob> /roll dice:2d6
             bob> /roll dice:2d6 show:me
             bob> /table new name:Luck text:d6; 1-6: Zebedee wins
             bob> /me reminders:no",
        )
        .await;
        for mut tapper in [Tapper::player("ann", 1), Tapper::player("bob", 2)] {
            for _ in 0..20 {
                tapper.tap(&mut club).await;
            }
        }
        club.play("in #alone\nbob> /game new system:cards\nin #table").await;
        let export = club.say("bob> /me data:export").await.file(".json").text.clone();
        assert!(export.contains("Zebedee") && export.contains("The West"), "{export}");

        let id = club.person("bob").id.0.to_string();
        let stored = everything(&club).await;
        assert!(stored.contains(&id) && stored.contains("Zebedee"));
        club.play("bob> /me data:delete\nbob> [Delete my data]\n= board shows vacant").await;
        let stored = everything(&club).await;
        let trace = stored.lines().find(|row| row.contains(&id) || row.contains("Zebedee"));
        assert_eq!(trace, None, "{system}");

        club.play("ann> /game log\ncat> /game join\n= cat sees Turn").await;
        assert!(game(&club).await.people().is_umpire(club.person("ann").id));
    }
}

#[tokio::test]
async fn a_servers_data_goes_thirty_days_after_the_bot_and_no_sooner() {
    let mut club = started("cards", "live").await;
    club.play("ann> /campaign new name:Spain\nann> /deck draw private:yes").await;
    club.play("ann> manager on\nann> /table new name:Luck text:d6; 1-6: Rain for:server").await;
    let guild = club.service.store.read().await.unwrap().known_guilds().await.unwrap()[0].0;
    let (present, absent) = (BTreeSet::from([guild]), BTreeSet::new());
    for (servers, then) in
        [(&absent, "29d"), (&present, "2d"), (&absent, "29d 23h"), (&absent, "1h")]
    {
        club.service.note_servers(servers).await.unwrap();
        assert!(everything(&club).await.contains("Wellington"));
        club.play(&format!("outage {then}")).await;
    }
    club.service.note_servers(&absent).await.unwrap();
    let left = everything(&club).await;
    let tables: BTreeSet<&str> = left.lines().filter_map(|row| row.split(' ').next()).collect();
    let unrelated = BTreeSet::from(["_sqlx_migrations", "heartbeat", "outages", "users"]);
    assert!(tables.is_subset(&unrelated), "{left}");
}

#[tokio::test]
async fn what_a_user_saved_or_sealed_is_exported_and_deleted() {
    let mut club = Club::open().await;
    club.play(&keeping_one_of_each("me")).await;
    let export = club.say("ann> /me data:export").await.file(".json").text.clone();
    assert_eq!(KEPT.map(|words| export.contains(words)), [true; 5], "{export}");
    let export = club.say("bob> /me data:export").await.file(".json").text.clone();
    assert_eq!(KEPT.map(|words| export.contains(words)), [false; 5], "{export}");

    club.play("ann> /me data:delete\n[Delete my data]").await;
    let left = everything(&club).await;
    // The dispatch stays with its game, as an order does.
    assert_eq!(KEPT.map(|words| left.contains(words)), [false, false, false, false, true]);
}

#[tokio::test]
async fn what_a_server_saved_or_sealed_goes_with_it() {
    let mut club = Club::open().await;
    club.play(&keeping_one_of_each("server")).await;
    for is_kept in [true, false] {
        club.service.note_servers(&BTreeSet::new()).await.unwrap();
        let left = everything(&club).await;
        assert_eq!(KEPT.map(|words| left.contains(words)), [is_kept; 5]);
        club.play("outage 30d").await;
    }
}

#[tokio::test]
async fn a_dispatch_is_in_its_writers_export_whatever_seat_they_have_now() {
    let mut club = started("orders", "live").await;
    club.play(
        "ann> /umpire appoint @uma
         ann> /game message to:umpire text:Where are the tanks?
         uma> /umpire tell to:German text:Out of fuel.
         ann> /game leave",
    )
    .await;
    for (person, has) in [("ann", [true, false]), ("uma", [false, true]), ("bob", [false; 2])] {
        let seen = club.say(&format!("{person}> /me data:export")).await;
        let export = &seen.file(".json").text;
        assert_eq!(["the tanks", "Out of fuel"].map(|it| export.contains(it)), has, "{export}");
    }
}

async fn everything(club: &Club) -> String {
    club.service.store.read().await.unwrap().dump().await.unwrap()
}
