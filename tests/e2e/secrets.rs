//! Sealed choices.

use crate::standin::{Bot, Database, Discord};

#[tokio::test]
async fn sealed_answers_survive_a_kill_stay_text_and_reach_no_log() {
    let (discord, database) = (Discord::start().await, Database::fresh().await);
    let mut bot = Bot::new(&discord, &database).started().await;
    let table = discord.channel(discord.guild());
    let (ann, bob) = (discord.user("Ann").at(table), discord.user("Bob").at(table));
    let hostile = "@everyone [charge](http://b.c) ||now||";

    let people = format!("people:<@{}><@!{}>", ann.id, bob.id);
    ann.slash(&format!("/secret ask question:Orders? {people}")).await;
    let asked = bob.reads("Nobody has answered").await;
    let form = bob.tap(&asked, "Answer").await;
    assert!(bob.submit(form.form(), &[hostile]).await.is_private());
    let asked = ann.reads("Answered: Bob").await;
    let before = bot.logs();
    bot.restart().await;

    let own = ann.tap(&asked, "Answer").await;
    assert_ne!(own.form().custom_id, form.form().custom_id);
    assert!(own.form().inputs[0].value.is_empty() && !ann.everything_seen().contains("charge"));
    ann.submit(own.form(), &["Hold"]).await;
    let results = bob.reads("Ann: Hold").await;
    assert!(results.text().replace('\u{200b}', "").contains(hostile), "{results:?}");
    assert!(results.pings.is_empty() && results.markup().len() == 3, "{results:?}");
    assert!(!before.contains("charge") && !bot.logs().contains("charge"));
}
