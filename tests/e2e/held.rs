//! Places where Discord takes commands and refuses the bot's messages.

use crate::standin::{APPLICATION, Fault, Route, User};
use crate::table::Club;

const HELD: &str = "results are being held back";

async fn is_warned(user: &User, remedy: &str) {
    user.sees(remedy, |it| it.is_private() && it.says(HELD) && it.says(remedy)).await;
}

/// Any interaction in a channel has its messages tried again.
async fn sees_the_lobby_at_last(user: &User) {
    user.slash("/hand").await;
    user.sees("the lobby", |it| !it.is_private() && it.offers("Start")).await;
}

#[tokio::test]
async fn the_first_command_in_a_private_thread_is_told_to_mention_the_bot() {
    let club = Club::open().await;
    let thread = club.discord.private_thread(club.discord.channel(club.guild));
    let agnes = club.discord.user("Agnes").at(thread);
    agnes.slash("/game new system:cards").await;
    is_warned(&agnes, "Mention the bot").await;
    agnes.mention_bot();
    sees_the_lobby_at_last(&agnes).await;
}

#[tokio::test]
async fn a_server_with_the_commands_and_no_bot_is_given_the_invite_link() {
    let club = Club::open().await;
    let guild = club.discord.guild_with_commands_only();
    let agnes = club.discord.user("Agnes").at(club.discord.channel(guild));
    agnes.slash("/game new system:cards").await;
    is_warned(&agnes, &format!("client_id={APPLICATION}&scope=bot")).await;
    club.discord.add_bot(guild);
    sees_the_lobby_at_last(&agnes).await;
}

#[tokio::test]
async fn a_locked_thread_is_named_there_and_in_dms_until_it_is_unlocked() {
    let club = Club::open().await;
    let thread = club.discord.thread(club.discord.channel(club.guild));
    let people = club.people::<2>().map(|user| user.at(thread));
    let table = club.seat("cards", &people).await;
    club.delivered().await;
    club.discord.set_locked(thread, true);
    people[0].slash("/cards check").await;
    is_warned(&people[0], "unlock").await;
    let dm = people[1].in_dm();
    is_warned(&dm, &format!("<#{}>", thread.0)).await;

    club.discord.set_locked(thread, false);
    people[0].slash("/hand").await;
    club.audit(&table).await;
    assert!(!dm.screen().iter().any(|it| it.says(HELD)), "{:?}", dm.screen());
}

#[tokio::test]
async fn an_unlisted_refusal_waits_as_a_missing_permission_does_and_loses_nothing() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let table = club.seat("cards", &people).await;
    club.delivered().await;
    let refusal = Fault::Refuse(403, 987_654);
    club.discord.inject(move |call| (call.route == Route::CreateMessage).then_some(refusal));
    people[0].slash("/cards check").await;
    is_warned(&people[0], "987654").await;
    // Only a row that waits for its channel backs off to hours.
    let sql = "SELECT lane FROM outbox WHERE waits_for = lane";
    while club.database.texts(sql).await.is_empty() {
        let refused = club.discord.faults_injected();
        assert!(refused < 5, "it is retried as an outage is");
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    club.discord.heal();
    club.audit(&table).await;
}

#[tokio::test]
async fn a_stale_dm_channel_is_opened_again_for_an_edit_and_for_a_new_message() {
    let club = Club::open().await;
    let people = club.people::<2>();
    club.seat("cards", &people).await;
    club.delivered().await;
    people.iter().for_each(|user| club.discord.let_dm_go_stale(user));
    people[0].slash("/cards check").await;
    people[0].in_dm().sees("her hand, edited", |dm| dm.offers("Finish")).await;
    club.delivered().await;

    club.discord.let_dm_go_stale(&people[1]);
    people[0].slash("/deck deal count:2 to:@Bertil").await;
    people[1]
        .in_dm()
        .sees("new cards", |dm| dm.interaction.is_none() && dm.says("Your cards"))
        .await;
}
