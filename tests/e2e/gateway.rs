//! Closed connections, replayed events and events that serenity cannot parse.

use std::time::Duration;

use crate::table::Club;

const MINUTE: Duration = Duration::from_secs(60);

/// serenity alone notices only at a missed heartbeat, which it logs.
#[tokio::test]
async fn a_close_that_serenity_ignores_is_noticed_before_any_heartbeat() {
    for code in [Some(4003), None] {
        let club = Club::open().await;
        let [agnes] = club.people();
        agnes.slash("/roll dice:d6").await;
        club.discord.close_gateway(code);
        club.discord.until("a new login", || (club.discord.logins() == 2).then_some(())).await;
        assert!(agnes.slash("/roll dice:d6").await.says("d6"));
        assert!(!club.bot.logs().contains("heartbeating"), "{}", club.bot.logs());
    }
}

#[tokio::test]
async fn a_close_that_no_reconnection_cures_stops_the_bot_with_its_cause() {
    for (code, cause) in [(4010, "GALLOPER_SHARDS"), (4011, "more shards"), (4012, "version")] {
        let mut club = Club::with(|bot| bot.env("RUST_LOG", "off")).await;
        club.discord.close_gateway(Some(code));
        assert_eq!(club.bot.exit().await.code(), Some(1));
        let logs = club.bot.logs();
        assert!(logs.contains(&code.to_string()) && logs.contains(cause), "{logs}");
    }
}

#[tokio::test]
async fn an_interaction_that_is_replayed_after_its_token_died_does_nothing() {
    let mut club = Club::open().await;
    // By the host's clock, which is slow, the replayed interaction is yet to be made.
    club.discord.advance(MINUTE);
    club.bot.restart().await;
    let [agnes] = club.people();
    club.discord.stall_gateway(true);
    club.discord.drop_gateway();
    assert!(agnes.slash("/deck draw count:3").or_silence().await.is_none());
    tokio::time::sleep(Duration::from_millis(500)).await;
    club.discord.stall_gateway(false);
    let resumed = || (club.discord.resumes() == 1).then_some(());
    club.discord.until("a resume", resumed).await;
    club.bot.until_logged("code 10062").await;
    assert!(club.bot.terminate().await.success());
    assert_eq!(club.database.texts("SELECT 'a deck' FROM decks").await, [""; 0]);
}

#[tokio::test]
async fn a_host_whose_clock_runs_fast_drops_nothing() {
    let mut club = Club::open().await;
    let [agnes] = club.people();
    club.discord.fall_behind(MINUTE);
    assert!(agnes.slash("/game new system:cards").await.is_private());
    agnes.sees("the lobby", |it| !it.is_private() && it.offers("Start")).await;
    // A form cannot follow an interim answer, so it shows that the bot has learnt the time.
    assert!(agnes.slash("/game roster").await.form.is_some());
    club.bot.restart().await;
    assert!(agnes.slash("/game roster").await.form.is_some());
}

#[tokio::test]
async fn a_user_whose_decoration_serenity_cannot_parse_is_served() {
    let club = Club::open().await;
    let [agnes] = club.people();
    agnes.decorate_avatar();
    let roll = agnes.slash("/roll dice:2d6").await;
    assert!(agnes.tap(&roll, "Roll again").await.says("2d6"));
}

#[tokio::test]
async fn an_interaction_that_cannot_be_parsed_is_refused_and_logged_without_its_words() {
    let club = Club::open().await;
    let [agnes] = club.people();
    club.discord.omit_from_interactions("locale");
    let answer = agnes.slash("/roll dice:2d6 ! ambush").await;
    assert!(answer.is_private() && answer.says("did nothing"), "{answer:?}");
    club.bot.until_logged("INTERACTION_CREATE").await;
    assert!(!club.bot.logs().contains("ambush"));
}
