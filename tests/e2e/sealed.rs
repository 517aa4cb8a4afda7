//! The systems in which everybody chooses at once and in secret.

use futures::future::join_all;

use crate::standin::{Answer, Message, Pending, User};
use crate::table::{Club, Table};

/// A one-pixel GIF.
const MAP: &[u8] = b"GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

/// Sends them all before any is answered, and checks that each was taken.
async fn all_at_once(
    club: &Club,
    table: &Table,
    sent: impl FnOnce() -> Vec<Pending>,
) -> Vec<Answer> {
    let before = club.log(table.channel).await.len();
    let answers = join_all(sent().into_iter().map(IntoFuture::into_future)).await;
    assert_eq!(club.log(table.channel).await.len(), before + answers.len(), "{answers:?}");
    answers
}

async fn all_tap(club: &Club, table: &mut Table, label: &str) {
    table.look().await;
    let taps = || table.players.iter().map(|it| it.user.tap(&it.screen, label)).collect();
    all_at_once(club, table, taps).await;
}

/// Ends the command phase and the next turn's movement.
async fn next_command_phase(club: &Club, table: &mut Table) {
    all_tap(club, table, "Finish").await;
    all_tap(club, table, "Finish").await;
    table.look().await;
}

/// Who has seen these words, as places among the people.
fn who_saw(people: &[User], words: &str) -> Vec<usize> {
    (0..people.len()).filter(|&place| people[place].everything_seen().contains(words)).collect()
}

fn who_saw_the_map(club: &Club, people: &[User]) -> Vec<usize> {
    let history = club.discord.history();
    let maps: Vec<_> =
        history.iter().filter(|it| it.files.iter().any(|it| it.bytes == MAP)).collect();
    (0..people.len())
        .filter(|&at| maps.iter().any(|map| map.is_visible_to(people[at].id)))
        .collect()
}

/// Each player's commander, and whom they write to. The first two also have the rest of their sides.
const SIX: [(&str, &str); 6] = [
    ("Wessex Battalion", "B Company"),
    ("Grenadier Battalion", "Pioneer Platoon"),
    ("B Company", "5th Platoon"),
    ("1st Company", "Anton Platoon"),
    ("A Company", "1st Platoon"),
    ("2nd Company", "Dora Platoon"),
];

async fn written_orders(count: usize) {
    let mut club = Club::with(|bot| bot.env("RUST_LOG", "trace")).await;
    let people = club.people::<7>();
    let (chief, captain) = (0, if count > 2 { 2 } else { 0 });
    let mut both = vec![chief, captain];
    both.dedup();
    people[0].slash("/game new system:orders").await;
    for (place, (commander, _)) in SIX.iter().enumerate().take(count) {
        let whom = if place < 2 { String::new() } else { format!(" commander:{commander}") };
        people[place].slash(&format!("/game join{whom}")).await;
    }
    people[0].slash("/game start").await;
    let mut table = club.sit_down(&people[..count]).await;
    people[chief].slash("/orders code-word word:Pegasus card:Make for the bridge").await;
    next_command_phase(&club, &mut table).await;

    let mut forms = Vec::new();
    for (user, (from, to)) in people.iter().zip(SIX).take(count) {
        forms.push(user.slash(&format!("/orders write from:{from} to:{to}")).await);
    }
    let text = |place: usize| format!("Dispatch number {place}");
    let submit = |place: usize| people[place].submit(forms[place].form(), &[&text(place)]);
    all_at_once(&club, &table, || (0..count).map(submit).collect()).await;
    people[chief].upload("map.gif", MAP);
    people[chief].slash("/orders map picture:map.gif").await;
    club.bot.restart().await;

    next_command_phase(&club, &mut table).await;
    club.bot.restart().await;
    club.delivered().await;
    assert_eq!(who_saw(&people, &text(chief)), [chief], "it is still in transit");
    assert!(who_saw_the_map(&club, &people).is_empty());

    next_command_phase(&club, &mut table).await;
    let desk = people[captain].in_dm();
    let delivery =
        desk.sees("the order", |dm| dm.says("To B Company") && !dm.files.is_empty()).await;
    assert!(delivery.says(&text(chief)) && delivery.files[0].bytes == MAP, "{delivery:?}");
    table.players[captain].screen = delivery;
    table.players[captain].tap("Relay", &[]).await;
    table.players[captain].tap("4th Platoon", &["And be quick"]).await;
    next_command_phase(&club, &mut table).await;
    next_command_phase(&club, &mut table).await;
    desk.sees("the relay", |dm| dm.says("To 4th Platoon") && dm.says("And be quick")).await;

    people[chief].slash("/orders signal word:Pegasus from:Wessex Battalion to:B Company").await;
    next_command_phase(&club, &mut table).await;
    desk.sees("the code word", |dm| dm.offers("Publish") && dm.says("Make for the bridge")).await;

    club.audit(&table).await;
    assert_eq!(who_saw(&people, &text(chief)), both);
    assert_eq!(who_saw_the_map(&club, &people), [captain]);
    assert_eq!(who_saw(&people, "And be quick"), [captain]);
    for place in 1..count {
        assert_eq!(who_saw(&people, &text(place)), [place]);
        let arrived = |dm: &Message| dm.offers("Publish") && dm.says(&text(place));
        assert!(club.discord.history().iter().any(|dm| arrived(dm)), "order {place} was lost");
    }
    let british = |place: &usize| place.is_multiple_of(2) && *place < count;
    assert!(who_saw(&people, "Pegasus").iter().all(british));
    let logs = club.bot.logs();
    assert!(
        ["Dispatch number", "Pegasus", "be quick"].iter().all(|it| !logs.contains(it)),
        "{logs}"
    );
}

#[tokio::test]
async fn two_write_orders_until_a_relay_and_a_code_word_arrive() {
    written_orders(2).await;
}

#[tokio::test]
async fn six_write_orders_until_a_relay_and_a_code_word_arrive() {
    written_orders(6).await;
}

async fn gunfight<const N: usize>() {
    let mut club = Club::open().await;
    let people = club.people::<N>();
    let watcher = club.discord.user("Watcher").at(people[0].channel);
    let mut table = club.seat("skirmish", &people).await;
    table.players[0].tap("Seal", &[]).await;
    table.players[0].tap("Contact", &[]).await;
    club.bot.restart().await;

    // The others have only ever been offered that word, on a button.
    table.look().await;
    watcher.slash("/game log").await;
    club.delivered().await;
    let told = |user: &User| {
        let history = club.discord.history();
        history.iter().any(|it| it.is_visible_to(user.id) && it.says("Contact"))
    };
    assert!(told(&people[0]) && !told(&watcher) && !people[1..].iter().any(told));

    for player in &mut table.players[1..] {
        player.tap("Seal", &[]).await;
    }
    let seals = || table.players[1..].iter().map(|it| it.user.tap(&it.screen, "Fire")).collect();
    all_at_once(&club, &table, seals).await;
    watcher.reads("All words are sealed").await;

    table.players.iter_mut().for_each(|player| player.favours = &["Fire", "Attack", "Contact"]);
    let is_won = |table: &Table| table.players[0].screen.offers("End the game");
    table.play_until("the last man’s fall", is_won).await;
    table.players[0].tap("End the game", &[]).await;
    table.players[0].tap("End", &[]).await;
    watcher.reads("The game is over").await;
    club.audit(&table).await;
}

#[tokio::test]
async fn two_fight_a_gunfight_to_its_end() {
    gunfight::<2>().await;
}

#[tokio::test]
async fn six_fight_a_gunfight_to_its_end() {
    gunfight::<6>().await;
}

#[tokio::test]
async fn a_large_map_follows_the_answer_and_stays_private() {
    let club = Club::open().await;
    let people = club.people::<2>();
    let mut table = club.seat("orders", &people).await;
    let map = [MAP, &vec![0; 1 << 20]].concat();
    people[0].slash("/orders write from:Wessex Battalion to:A Company text:Hold").await;
    people[0].upload("map.gif", map.clone());
    people[0].slash("/orders map picture:map.gif").await;
    next_command_phase(&club, &mut table).await;
    let orders = people[0].slash("/orders read").await;
    people[0].press(&orders, &orders.buttons()[0]).await;
    let shows_map = |it: &Message| it.id == orders.id && it.files.iter().any(|it| it.bytes == map);
    let shown = people[0].sees("the map", shows_map).await;
    assert!(shown.is_private(), "{shown:?}");
}
