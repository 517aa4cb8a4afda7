//! Bad input gets a private answer that says what would work, and changes nothing.

use crate::standin::{Fault, Markup, Pending, Route, User};
use crate::table::{Club, cards_in};

impl Club {
    async fn refuses(&self, act: impl FnOnce() -> Pending, words: &str) {
        let saved = || self.database.texts("SELECT state FROM games ORDER BY id");
        let before = saved().await;
        let answer = act().await;
        assert!(answer.is_private() && answer.says(words), "expected {words:?} in {answer:?}");
        assert!(saved().await == before, "it changed a game: {answer:?}");
    }

    async fn refuses_line(&self, user: &User, line: &str, words: &str) {
        self.refuses(|| user.slash(line), words).await;
    }
}

#[tokio::test]
async fn in_a_game_of_command_cards() {
    let club = Club::open().await;
    let [agnes, bertil, watcher] = &club.people();
    club.refuses_line(agnes, "/cards check", "/game new opens one").await;
    club.refuses_line(&agnes.in_dm(), "/game new system:cards", "needs a channel").await;

    let table = club.seat("cards", &[agnes.clone(), bertil.clone()]).await;
    club.refuses_line(bertil, "/game new system:pips", "has a game already").await;
    club.refuses_line(bertil, "/cards check", "French").await;
    club.refuses_line(watcher, "/cards check", "/game join").await;
    club.refuses_line(agnes, "/cards check leader:Picton", "Picton").await;
    club.refuses_line(agnes, "/pips roll", "use /cards").await;

    let panel = agnes.slash("/cards check").await;
    let held = cards_in(&panel.text());
    let ranks = "2 3 4 5 6 7 8 9 10 J Q K A".split(' ');
    let absent = ranks.map(|rank| format!("{rank}♣")).find(|card| !held.contains(card)).unwrap();
    let command = "/cards command unit:Grenadiers to:move";
    club.refuses_line(agnes, &format!("{command} cards:{absent}"), &absent).await;
    club.refuses_line(agnes, &format!("{command} extra:9"), "CP").await;
    let old = &table.players[0].screen;
    club.refuses(|| agnes.tap(old, "Check initiative"), "that did nothing").await;
}

#[tokio::test]
async fn a_broken_roster_comes_back_to_be_mended() {
    let club = Club::open().await;
    let [agnes] = &club.people();
    agnes.slash("/game new system:cards").await;
    let (broken, opened) =
        ("Red\n- Rupert, cheif\n-- Horse\nBlue\n- Essex\n-- Foot", "/game roster");
    let form = agnes.slash(opened).await;
    club.refuses(|| agnes.submit(form.form(), &[broken]), "chief").await;
    let form = agnes.slash(opened).await;
    assert_eq!(form.form().inputs[0].value, broken);
    agnes.submit(form.form(), &[&broken.replace("cheif", "chief")]).await;
    agnes.sees("the new sides", |it| !it.is_private() && it.offers("Join Red")).await;
}

#[tokio::test]
async fn a_roster_can_be_attached_unless_it_is_too_large() {
    let club = Club::open().await;
    let [agnes] = &club.people();
    agnes.slash("/game new system:cards").await;
    agnes.upload("huge.csv", vec![b'a'; 300_000]);
    club.refuses_line(agnes, "/game roster file:huge.csv", "limit here is").await;
    assert_eq!(club.discord.calls(|route| route == Route::Download), 0);

    agnes.upload("army.txt", "\u{feff}Red\r\n- Rupert\r\n-- Horse\r\nBlue\r\n- Essex\r\n-- Foot");
    club.discord.fail_next(Route::Download, &[Fault::ErrorBefore]);
    club.refuses_line(agnes, "/game roster file:army.txt", "Attach it again").await;
    agnes.slash("/game roster file:army.txt").await;
    agnes.sees("the new sides", |it| !it.is_private() && it.offers("Join Red")).await;
}

#[tokio::test]
async fn names_stay_text_and_ping_nobody() {
    let club = Club::open().await;
    let [plain] = club.people();
    let name = format!("@everyone <@{}> ||a||", plain.id);
    let loud = club.discord.user(&name).at(plain.channel);
    loud.slash("/game new system:cards name:# [a](https://b.c) **d").await;
    for line in ["/game join", "/game join", "/game start", "/cards check"] {
        loud.slash(line).await;
    }
    club.delivered().await;
    plain.reads("||a|| joins").await;
    plain.reads("# [a](https://b.c) **d").await;
    for message in club.discord.history() {
        let ours = |mark: &Markup| match mark {
            Markup::Angle(it) => *it == format!("<#{}>", plain.channel.0),
            Markup::Subtext => message.says("The dice are"),
            _ => matches!(mark, Markup::Bold(_) | Markup::Code(_)),
        };
        assert!(message.pings.is_empty() && message.markup().iter().all(ours), "{message:?}");
    }
}

#[tokio::test]
async fn help_works_wherever_a_user_has_the_app_and_games_do_not() {
    let club = Club::open().await;
    let abroad = club.discord.channel(club.discord.guild_without_bot());
    for channel in [abroad, club.discord.group_dm()] {
        let visitor = club.discord.user("Visitor").at(channel);
        visitor.install_app();
        assert!(visitor.slash("/help").await.is_private());
        assert!(!visitor.can_type("/game new system:cards"));
    }
}
