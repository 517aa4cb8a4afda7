//! What Discord's clients do with a valid message: emoji, cached forms and menus that stick.

use crate::standin::Message;
use crate::table::{Club, cards_in};

#[tokio::test]
async fn no_suit_becomes_an_emoji_and_one_that_comes_back_still_reads() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let mut table = club.seat("chaos", &people).await;
    club.play_to_turn(&mut table, 2).await;
    let controls = |message: &Message| serde_json::json!(message.rows).to_string();
    assert!(club.discord.history().iter().any(|it| !cards_in(&controls(it)).is_empty()));

    // A client sends a suggestion's name, not its value, if the option is edited after the pick.
    let [agnes] = club.people();
    agnes.slash("/deck draw count:5 private:true").await;
    let (name, value) = agnes.autocomplete("/deck play cards:").await.suggestions.remove(0);
    assert_eq!(cards_in(&name), [value.as_str()]);
    agnes.slash(&format!("/deck play cards:{name}")).await;
    agnes.sees("her card", |it| !it.is_private() && it.says(&value)).await;

    // Suits as a phone types them, and as they are when copied from a message.
    agnes.slash("/game new system:pips name:♠\u{fe0f} and ♣\u{fe0e}").await;
    club.delivered().await;
    let stored = club.database.texts("SELECT state FROM games").await;
    assert!(!stored.concat().contains('\u{fe0e}'));
    assert_eq!(club.discord.emoji_suits(), [""; 0]);
}

#[tokio::test]
async fn a_phone_opens_a_form_with_what_was_last_written() {
    let club = Club::open().await;
    let [agnes] = club.people();
    agnes.slash("/game new system:cards").await;
    for roster in ["Red\n- Rupert, cheif", "Red\n- Rupert, cheef"] {
        let form = agnes.slash("/game roster").await;
        assert!(agnes.submit(form.form(), &[roster]).await.says("What you wrote is kept"));
        assert_eq!(agnes.slash("/game roster").await.form().inputs[0].value, roster);
    }
}

#[tokio::test]
async fn a_menu_in_a_dm_takes_the_same_choice_twice() {
    let club = Club::open().await;
    let people = club.people::<2>();
    club.seat("cards", &people).await;
    club.delivered().await;
    let agnes = people[0].in_dm();
    let dm = agnes.sees("her move", |dm| dm.offers("Check initiative")).await;
    for _ in 0..2 {
        let answer = agnes.choose(&dm, &["How to play"]).await;
        assert!(!answer.in_place && answer.says("cards"), "{answer:?}");
        assert!(!agnes.has_stuck_menu(&dm));
    }
    assert_eq!(club.discord.latest(&dm).everything(), dm.everything());
}
