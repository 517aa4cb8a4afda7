//! What play at a human pace costs in calls that count towards Discord's global limit.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::{join, join_all};
use tokio::time::sleep;

use crate::harness::{Engine, SYSTEMS};
use crate::standin::{Call, Channel, Route, User};
use crate::table::{Club, SAMPLE_MAP, TOGETHER};

const PACE: Duration = Duration::from_secs(3);
const GAMES: usize = 4;
const MOVES: usize = 60;
const GROUNDS: [(&str, &[&str]); 2] = [("no map", &[]), ("a map", &[SAMPLE_MAP])];

pub async fn calls(engine: Engine) -> Vec<String> {
    let games = GROUNDS.iter().flat_map(|ground| SYSTEMS.map(|it| two_players(engine, it, ground)));
    let fog: (&str, &[&str]) = ("fog", &[TOGETHER, "/game option name:fog value:side", SAMPLE_MAP]);
    let games = games.chain([two_players(engine, "free", &fog)]);
    let crowds = [("orders", 12), ("orders", 24), ("skirmish", 12), ("skirmish", 24)];
    let crowds = join_all(crowds.map(|(system, players)| crowd(engine, system, players)));
    let (games, crowds) = join(join_all(games), crowds).await;
    [games, crowds].concat()
}

async fn two_players(engine: Engine, system: &str, (ground, set_up): &(&str, &[&str])) -> String {
    let club = engine.galloper().await;
    let mut tables = club.tables_with(&[system], set_up, GAMES).await;
    let meter = Meter::start(&club, tables.iter().map(|table| table.channel).collect()).await;
    join_all(tables.iter_mut().map(async |table| {
        for _ in 0..MOVES {
            join(table.step(), sleep(PACE)).await;
        }
    }))
    .await;
    format!("{system}, two players, {ground}: {}", meter.read().await)
}

/// Everybody finishes two phases of written orders, or seals a gunfight's words.
async fn crowd(engine: Engine, system: &str, players: usize) -> String {
    let club = engine.galloper().await;
    let channel = club.discord.channel(club.guild);
    let person = |number| club.discord.user(&format!("Player {number}")).at(channel);
    let people: Vec<User> = (0..players).map(person).collect();
    let (entry, line, rounds): (fn(usize) -> String, _, _) = match system {
        "orders" => (|n| format!("- Brigade {n}\n-- Battalion {n}\n"), "/orders finish", 2),
        _ => (|n| format!("- Gunman {n}, revolver\n"), "/skirmish seal others:fire", 1),
    };
    let side = |first| String::from_iter((first..players).step_by(2).map(entry));
    people[0].upload("armies.txt", format!("Red\n{}Blue\n{}", side(0), side(1)));
    people[0].slash(&format!("/game new system:{system}")).await;
    people[0].slash("/game roster file:armies.txt").await;
    for (number, user) in people.iter().enumerate() {
        let seat = entry(number);
        let seat = seat[2..].split([',', '\n']).next().unwrap_or_default();
        user.slash(&format!("/game join commander:{seat}")).await;
    }
    people[0].slash("/game start").await;

    let meter = Meter::start(&club, vec![channel]).await;
    for user in people.iter().cycle().take(players * rounds) {
        join(user.slash(line).into_future(), sleep(PACE)).await;
    }
    assert_eq!(club.actions(meter.since, None).await.len(), players * rounds, "{system}");
    format!("{system}, {players} players: {}", meter.read().await)
}

struct Meter<'a> {
    club: &'a Club,
    channels: Vec<Channel>,
    since: u64,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl<'a> Meter<'a> {
    async fn start(club: &'a Club, channels: Vec<Channel>) -> Self {
        club.at_rest().await;
        let calls = Arc::<Mutex<Vec<Call>>>::default();
        let noted = Arc::clone(&calls);
        club.discord.inject(move |call| {
            noted.lock().expect("no panic").extend(call.route.is_limited().then_some(call));
            None
        });
        Self { club, channels, since: club.last_interaction(), calls }
    }

    /// It waits for the last edit that was put off.
    async fn read(self) -> String {
        self.club.at_rest().await;
        let moves = self.club.actions(self.since, None).await.len() as f64;
        let calls = self.calls.lock().expect("no panic");
        let each = |in_channel: bool| {
            let is_there = |call: &&Call| {
                call.channel.is_some_and(|it| self.channels.contains(&it) == in_channel)
            };
            let count =
                |route| calls.iter().filter(is_there).filter(|it| it.route == route).count();
            let [new, edits, deletions] =
                [Route::CreateMessage, Route::EditMessage, Route::DeleteMessage]
                    .map(|route| count(route) as f64 / moves);
            format!("{new:.2} new, {edits:.2} edits, {deletions:.2} deletions")
        };
        let uploads = self.club.discord.uploads();
        format!(
            "{:.2} calls for each of {moves} moves; in the channel {}; in DMs {}; \
             {} kB uploaded, {} bytes of it repeated",
            calls.len() as f64 / moves,
            each(true),
            each(false),
            uploads.bytes / 1000,
            uploads.repeated
        )
    }
}
