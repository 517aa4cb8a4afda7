//! Dice, odds and decks.

use std::collections::BTreeSet;

use crate::standin::{Bot, Database, Discord, Markup, Message, PATIENCE, User};

struct Club {
    bot: Bot,
    ann: User,
    bob: User,
    discord: Discord,
    database: Database,
}

async fn club() -> Club {
    let (discord, database) = (Discord::start().await, Database::fresh().await);
    let bot = Bot::new(&discord, &database).started().await;
    let table = discord.channel(discord.guild());
    let (ann, bob) = (discord.user("Ann").at(table), discord.user("Bob").at(table));
    Club { bot, ann, bob, discord, database }
}

fn bold(message: &Message) -> Vec<String> {
    let bold = |markup| if let Markup::Bold(words) = markup { Some(words) } else { None };
    message.markup().into_iter().filter_map(bold).collect()
}

#[tokio::test]
async fn a_hidden_roll_is_revealed_after_a_kill() {
    let Club { bot, ann, bob, .. } = &mut club().await;
    let secret = ann.slash("/roll dice:d1000000*1000003 label:ambush show:me").await;
    assert!(secret.is_private());
    let total = bold(&secret).remove(0);
    let announced = bob.reads("Ann makes a hidden roll").await;
    bot.restart().await;

    assert!(bob.tap(&announced, "Reveal").await.says("Only Ann"));
    let seen = bob.everything_seen();
    assert!(!seen.contains(&total) && !seen.contains("ambush"), "{seen}");
    ann.tap(&announced, "Reveal").await;
    assert_eq!(bold(&*bob.reads("Ann reveals").await), [total]);
}

#[tokio::test]
async fn a_users_own_app_rolls_hides_and_rolls_again_after_a_kill() {
    let Club { bot, ann, bob, discord, database } = &mut club().await;
    ann.install_app();
    let places = [discord.channel(discord.guild_without_bot()), discord.group_dm()];
    for (place, dice) in places.into_iter().zip(["2d6".to_owned(), ["1d1"; 120].join("+")]) {
        let (ann, bob) = (ann.at(place), bob.at(place));
        let rolled = ann.slash(&format!("/roll dice:{dice}")).await;
        let secret = ann.slash("/roll dice:d1000000 label:ambush show:me").await;
        assert!(secret.is_private() && !rolled.is_private());
        let announced = bob.reads("Ann makes a hidden roll").await;
        assert!(!announced.everything().contains("ambush"));
        let kept = async {
            while dice.len() > 100 && database.texts("SELECT dice FROM long_rolls").await.is_empty()
            {
            }
        };
        tokio::time::timeout(PATIENCE, kept).await.expect("a long roll is stored");
        bot.restart().await;

        assert!(ann.tap(&rolled, "Roll again").await.says(&format!("Ann rolls {dice}")));
        assert!(ann.tap(&rolled, "Odds").await.says("Mean"));
        let revealed = ann.tap(&announced, "Reveal").await;
        assert!(!revealed.is_private());
        assert_eq!(bold(&revealed), bold(&secret));
    }
}

#[tokio::test]
async fn an_open_roll_is_answered_while_the_database_is_frozen_or_gone() {
    let Club { ann, bob, discord, database, .. } = &club().await;
    ann.slash("/game new system:cards").await;
    let elsewhere = ann.at(discord.thread(ann.channel));
    let long = format!("/roll dice:2d6 label:{}", "long ".repeat(30));
    for gone in [false, true] {
        let outage = if gone { database.cut_off().await } else { database.freeze().await };
        for user in [&elsewhere, bob, &ann.in_dm()] {
            let rolled = user.slash(&long).await;
            assert!(rolled.says("Read as"), "{rolled:?}");
            assert!(user.tap(&rolled, "Roll again").await.says("Read as"));
        }
        assert!(!ann.autocomplete("/roll dice:2").await.suggestions.is_empty());
        outage.end().await;
    }
}

#[tokio::test]
async fn a_deck_and_its_hands_survive_a_kill() {
    let Club { bot, ann, bob, .. } = &mut club().await;
    ann.slash("/deck deal count:5 to:@Bob").await;
    let top = bold(&*ann.slash("/deck peek").await);
    let sent = bob.in_dm().reads("You hold 5 cards").await;
    bot.restart().await;

    let held = bold(&*bob.slash("/hand").await);
    assert_eq!((held.len(), &held), (6, &bold(&sent)), "the deck’s name and five cards");
    assert!(held[1..].iter().all(|card| !ann.everything_seen().contains(card)));
    ann.slash("/deck draw").await;
    assert_eq!(bold(&*ann.reads("46 left").await), top);
    let asked = bob.in_dm().tap(&sent, "Play").await;
    bob.in_dm().choose(&asked, &[&held[1]]).await;
    ann.reads(&format!("Bob plays {}", held[1])).await;
    bob.in_dm().sees("his hand, edited", |it| it.id == sent.id && it.says("You hold 4")).await;
}

#[tokio::test]
async fn people_who_draw_at_once_get_different_cards_from_one_deck() {
    let Club { ann, bob, .. } = &club().await;
    let draws: Vec<_> = [ann, bob].repeat(10).iter().map(|it| it.slash("/deck draw")).collect();
    for draw in draws {
        draw.await;
    }

    let last = ann.reads("32 left").await;
    let taps = [ann.tap(&last, "Draw next"), bob.tap(&last, "Draw next")];
    taps[0].repeat();
    for tap in taps {
        tap.await;
    }
    ann.reads("30 left").await;
    let drawn = ann.screen().into_iter().filter(|it| it.says("draws"));
    let cards: Vec<_> = drawn.filter_map(|it| bold(&it).pop()).collect();
    assert_eq!(BTreeSet::from_iter(&cards).len(), 22);
    assert_eq!(cards.len(), 22);
    assert!(ann.slash("/deck status").await.says("30 of 52 left"));
}

#[tokio::test]
async fn the_largest_rolls_decks_and_odds_arrive_whole() {
    let Club { ann, discord, .. } = &club().await;
    let user = discord.user(&"_*".repeat(16)).at(ann.channel);
    let label = "*".repeat(200);
    let words: Vec<String> = (0..90).map(|nth| format!("w{nth}x")).collect();
    for (dice, totals) in [
        ("100x 100d1000000*90000000000".to_owned(), 100),
        ("10000d1000000".to_owned(), 1),
        (["d99"; 100].join(";"), 100),
        (format!("100x 100d[{}]", words.join(",")), 0),
    ] {
        for show in ["everyone", "me"] {
            let rolled = user.slash(&format!("/roll dice:{dice} label:{label} show:{show}")).await;
            let file = String::from_utf8_lossy(&rolled.files[0].bytes).into_owned();
            if totals == 0 {
                assert!(file.contains("#100: "), "{rolled:?}");
                continue;
            }
            assert_eq!(bold(&rolled).len(), totals, "{rolled:?}");
            assert!(bold(&rolled).iter().all(|total| file.contains(&format!("= {total}\n"))));
        }
    }
    assert!(user.slash("/odds dice:d100000").await.says("Mean 50000.5"));

    let names: Vec<String> = (0..40).map(|nth| format!("25x {nth}{}", "_".repeat(78))).collect();
    user.slash(&format!("/deck new cards:{}", names.join(","))).await;
    let peeked = user.slash("/deck peek count:1000").await;
    assert_eq!(String::from_utf8_lossy(&peeked.files[0].bytes).matches(',').count(), 999);
    assert!(user.slash("/deck draw count:900 private:True").await.offers("Next page"));
    user.in_dm().reads("You hold 900 cards").await;
    user.slash("/deck draw count:100").await;
    ann.sees("the end of the draw", |it| it.says("· 0 left")).await;
    assert!(user.slash("/deck status").await.offers("Next page"));
    assert!(user.slash("/deck play").await.offers("Next page"));
}

#[tokio::test]
async fn no_label_or_name_can_ping_or_break_formatting() {
    let Club { ann, bob, discord, .. } = &club().await;
    let mention = format!("<@{}>", bob.id);
    for words in ["@everyone", "left\\", &mention, "[a](http://b.c)", "||a|| _b_ ~~c~~ `d` **"] {
        for line in [format!("/roll dice:d6 ! {words}"), format!("/roll dice:d6 label:{words}")] {
            let rolled = ann.slash(&line).await;
            assert!(rolled.text().replace('\u{200b}', "").contains(words), "{rolled:?}");
            assert!(matches!(&rolled.markup()[..], [Markup::Code(_), Markup::Bold(_)]));
        }
        ann.slash(&format!("/odds dice:d6 ! {words} label:{words}")).await;
        ann.slash(&format!("/deck new cards:2x {words} name:{words} replace:True")).await;
        ann.slash(&format!("/deck draw deck:{words}")).await;
        let is_whole = |it: &_| bold(it).concat().replace('\u{200b}', "") == words;
        ann.sees("the card", |it| it.says("draws") && is_whole(it)).await;
        ann.slash(&format!("/deck draw private:True deck:{words}")).await;
    }
    ann.slash("/deck status").await;
    ann.slash("/deck new name:Last").await;
    bob.reads("called Last").await;
    for message in discord.history().iter().filter(|it| it.channel == ann.channel) {
        let ours = |markup: &Markup| matches!(markup, Markup::Bold(_) | Markup::Code(_));
        assert!(message.pings.is_empty() && message.markup().iter().all(ours), "{message:?}");
    }
}

#[tokio::test]
async fn odds_come_as_a_chart_and_as_figures() {
    let Club { ann, .. } = &club().await;
    for (dice, figure) in [
        ("2d6", "7 58.3%"),
        ("150d6", "Mean 525"),
        ("d66", "all 36 results"),
        ("2d6 total 7+", "Passes 58.3%"),
    ] {
        let odds = ann.slash(&format!("/odds dice:{dice}")).await;
        let chart = odds.files.iter().find(|file| file.name.ends_with(".png")).unwrap();
        assert!(odds.says(figure) && chart.alt.is_some(), "{odds:?}");
    }
}
