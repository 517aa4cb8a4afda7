use futures::StreamExt;
use futures::stream::FuturesUnordered;

use crate::engine::random::Draw;
use crate::service::{Given, Input, Place, Reply, Request, Tap};
use crate::store::{ChannelId, Owner, SavedRoll};
use crate::terminal::testing::Club;

#[tokio::test]
async fn only_its_players_and_umpire_use_the_games_dice_and_a_failed_one_does_too() {
    let mut club = Club::open().await;
    let script = "ann> /game new system:cards
        ann> /game join
        bob> /game join
        ann> /game start
        carol> /roll d7
        carol> /roll d9 show:me
        ann> /roll d11
        bob> /roll d13 show:me
        ann> /umpire appoint @uma
        uma> /roll d15
        uma> /roll d17 show:me
        ann> /roll 1/(d1-1)
        = refused zero";
    club.play(script).await;
    let mut db = club.service.store.read().await.unwrap();
    let entries = db.entries(crate::store::GameId(1), 0).await.unwrap();
    let draws = entries.iter().filter(|entry| entry.verb == "roll").flat_map(|entry| &entry.draws);
    let sides = draws.map(|draw| if let Draw::Die { sides, .. } = draw { *sides } else { 0 });
    assert_eq!(sides.collect::<Vec<_>>(), [11, 13, 15, 17, 1]);
}

#[tokio::test]
async fn the_first_suggestion_is_what_was_typed_and_a_whole_line_is_understood() {
    let mut club = Club::open().await;
    let script = "ann> /roll 2d6+5
        ann> suggest /roll dice:2d6
        = ann sees Suggestions for dice 2d6 2d6+5
        ann> /dice save name:volley dice:3d8
        ann> /roll volley · 3d8
        = everyone sees rolls 3d8 · volley
        ann> /roll 2d6 total 7+ · pass or fail
        = nobody sees pass or fail";
    club.play(script).await;
}

#[tokio::test]
async fn one_users_costly_odds_do_not_hold_up_anothers() {
    let mut club = Club::open().await;
    let flood = 6 * std::thread::available_parallelism().unwrap().get();
    let (ann, bob, service) = (club.person("ann"), club.person("bob"), &club.service);
    let ask = |user, id| async move {
        let tap = Tap {
            id: "odds:odds:0:At2*d60000:".to_owned(),
            given: Given::Nothing,
            on_private: false,
        };
        let place = Place {
            channel: ChannelId(1),
            guild: None,
            visiting: false,
            missing: Vec::new(),
            manager: false,
        };
        let request = Request { id, user, place, input: Input::Tap(tap) };
        let reply = service.answer(&request).await;
        (request.user.id, matches!(reply, Reply::Private(odds) if odds.picture.is_some()))
    };
    let mut answers: FuturesUnordered<_> =
        (1..=flood).map(|id| ask(ann.clone(), id as u64)).collect();
    answers.next().await;
    // Bob asks when all of Ann's are waiting, and is answered before half of them are.
    answers.push(ask(bob.clone(), 0));
    let next: Vec<_> = answers.take(flood / 2).collect().await;
    assert!(next.contains(&(bob.id, true)), "{next:?}");
}

#[tokio::test]
async fn a_button_whose_label_would_be_refused_today_still_rolls() {
    let mut club = Club::open().await;
    let (seen, _) = club.tap("ann", "roll:roll:0:At4d10 c f1 t8:".to_owned(), Given::Nothing).await;
    let said = seen.by(&club.person("bob"));
    assert!(
        said.contains("the sum of 4 d10") && said.contains("“c f1 t8” is only a label"),
        "{said}"
    );
    club.play("bob> [Roll again]\n= everyone sees Bob rolls 4d10").await;
}

#[tokio::test]
async fn a_saved_roll_whose_reading_has_changed_says_so() {
    let mut club = Club::open().await;
    let owner = Owner::User(club.person("ann").id);
    let mut db = club.service.store.write().await.unwrap();
    for (name, dice) in
        [("charge", "3d6 best 2"), ("pool", "4d10 c f1 t8"), ("artillery", "2d8 the guns")]
    {
        db.save_roll(owner, &SavedRoll { name: name.to_owned(), dice: dice.to_owned() })
            .await
            .unwrap();
    }
    db.commit().await.unwrap();
    let script = "dice 5 1 3
        ann> /roll charge
        = everyone sees = 8 ... The reading of “charge” has changed ... the sum of 3 d6
        ann> /odds charge+1
        = ann sees has changed
        ann> /roll pool
        = refused The reading of “pool” has changed
        ann> [Roll with that label]
        = everyone sees 4d10 · c f1 t8
        ann> /roll artillery
        = everyone sees 2d8 · the guns
        = nobody sees has changed
        ann> /dice save name:charge dice:3d6 best 2
        ann> /roll charge
        = nobody sees has changed";
    club.play(script).await;
}
