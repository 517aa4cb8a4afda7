use std::collections::BTreeSet;

use crate::render::Row;
use crate::service::Given;
use crate::terminal::testing::Club;

async fn stored(club: &Club) -> String {
    club.service.store.read().await.unwrap().dump().await.unwrap()
}

fn button(club: &Club, label: &str) -> String {
    let buttons = club.rows().into_iter().filter_map(|row| match row {
        Row::Buttons(buttons) => buttons.into_iter().find(|button| button.label == label),
        _ => None,
    });
    buttons.map(|button| button.id).next_back().unwrap()
}

/// Whatever Bob answers, all that the others can get from the bot is the same, ids included.
#[tokio::test]
async fn nobody_else_can_tell_an_answer_or_that_it_changed() {
    for choices in ["", "choices:Left, Centre, Right"] {
        let mut twins = Vec::new();
        for answers in [["Left", "Left"], ["Centre", "Right"]] {
            let mut club = Club::open().await;
            let ask =
                format!("ann> manager on\n/secret ask Flank? {choices} people:@ann @bob @cat");
            club.play(&ask).await;
            club.play(&format!("bob> /secret answer {}", answers[0])).await;
            club.play(&format!("/secret answer {}\n= ann sees nothing", answers[1])).await;
            let mut seen = Vec::new();
            for person in ["ann", "cat", "dan"] {
                for line in [
                    "/secret answer",
                    "suggest /secret answer answer:",
                    "/secret answer Nonsense",
                    "/secret answer Left",
                    "/secret cancel",
                    "/me data:export",
                    "/hand",
                ] {
                    // Cat's answer would be the last.
                    if person != "cat" || !line.starts_with("/secret answer ") {
                        let sights = club.say(&format!("{person}> {line}")).await.sights;
                        seen.push(format!("{sights:?}"));
                    }
                }
            }
            club.play("cat> /secret reveal\n= refused Only Ann").await;
            seen.push(club.all_seen_by("cat"));
            club.play(&format!("ann> /secret reveal\n= everyone sees Bob: {}", answers[1])).await;
            twins.push(seen);
        }
        assert_eq!(twins[0], twins[1]);
    }
}

#[tokio::test]
async fn each_opening_of_a_form_has_its_own_id_and_only_its_openers_answer() {
    let mut club = Club::open().await;
    club.play("ann> /secret ask Orders?").await;
    let answer = button(&club, "Answer");
    club.play("bob> [Answer]\nfill answer:Charge").await;
    let mut ids = BTreeSet::new();
    for (person, value) in [("ann", ""), ("bob", "Charge"), ("cat", ""), ("bob", "Charge")] {
        let form = club.tap(person, answer.clone(), Given::Nothing).await.1.unwrap();
        assert_eq!(form.fields[0].value, value);
        assert!(ids.insert(form.id));
    }
}

#[tokio::test]
async fn results_wait_in_the_outbox_and_arrive_once_and_whole() {
    let mut club = Club::open().await;
    club.play("ann> /secret ask Orders?").await;
    let words = |nth| format!("{nth}:{}", "*".repeat(990));
    for nth in 0..25 {
        club.play(&format!("p{nth}> /secret answer {}", words(nth))).await;
    }
    club.play("late> /secret answer Wait\n= refused 25 people").await;
    club.without_delivery("ann", "secret reveal").await;
    assert!(!club.all_seen_by("ann").contains('*'));
    club.play("restart").await;
    club.deliver().await.unwrap();
    let seen = club.all_seen_by("ann");
    assert!((0..25).all(|nth| seen.matches(&format!(": {}", words(nth))).count() == 1));
}

#[tokio::test]
async fn a_deletion_withdraws_an_answer_unseen_and_leaves_the_others() {
    let mut club = Club::open().await;
    let script = "ann> name Zebedee
        /secret ask Orders? people:@ann @bob @cat
        /secret answer Retreat
        bob> /secret answer Charge
        in #north
        ann> /secret ask Unanswered?
        in #table";
    club.play(script).await;
    let export = club.say("ann> /me data:export").await.file(".json").text.clone();
    assert!(export.contains("Orders?") && export.contains("Retreat") && !export.contains("Charge"));

    club.play("/me data:delete\n[Delete my data]\n= everyone sees A former player asks").await;
    let (left, id) = (stored(&club).await, club.person("ann").id.0.to_string());
    assert_eq!(["Zebedee", "Retreat", "Unanswered", &id].map(|it| left.contains(it)), [false; 4]);
    let script = "cat> [Reveal]
        = refused Only those who answered
        bob> /secret reveal
        = everyone sees Bob: Charge ... No answer from Cat
        = bob never saw Retreat";
    club.play(script).await;
}

#[tokio::test]
async fn a_server_that_has_only_questions_is_erased_too() {
    let mut club = Club::open().await;
    club.play("ann> /secret ask Orders?\n/secret answer Charge\nin #north\n/secret ask Bid?").await;
    club.play("/secret answer Seven").await;
    club.without_delivery("ann", "secret reveal").await;
    for _ in 0..2 {
        club.service.note_servers(&BTreeSet::new()).await.unwrap();
        club.service.world.wait(std::time::Duration::from_secs(31 * 24 * 3600));
    }
    let left = stored(&club).await;
    let is_trace =
        |row: &&str| ["question", "posted", "outbox"].iter().any(|it| row.starts_with(it));
    assert_eq!(left.lines().find(is_trace), None);
}

#[tokio::test]
async fn what_is_past_a_limit_is_refused() {
    let mut club = Club::open().await;
    let many =
        |most: usize, mark: &str| Vec::from_iter((0..=most).map(|nth| format!("{mark}{nth}")));
    for (options, cause) in [
        (format!("choices:{}", many(20, "c").join(",")), "20 choices"),
        (format!("choices:a, {}", "b".repeat(81)), "80 characters"),
        (format!("people:{}", many(25, "@p").join(" ")), "25 people"),
        ("choices:Left or right".to_owned(), "at least two"),
        ("choices:a, b, a".to_owned(), "twice"),
        ("people:@everyone".to_owned(), "pick each person"),
        ("people:1".to_owned(), "from 2 to 25"),
    ] {
        club.play(&format!("ann> /secret ask Which? {options}\n= refused {cause}")).await;
    }
    club.play(&"/secret ask Which?\n".repeat(10)).await;
    club.play("/secret ask Which?\n= refused 10 open\nin dm\n/secret ask Which?\n= refused server")
        .await;
}
