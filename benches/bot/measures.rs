//! One function a measure. What is compared takes turns, so that noise falls on both alike.

use std::cell::Cell;
use std::time::{Duration, Instant};

use futures::future::{join, join_all};
use tokio::time::sleep;

use crate::harness::{Engine, OTHER_BUILD, SYSTEMS, Times, breathe};
use crate::standin::User;
use crate::table::{Club, Table};

const GAMES: usize = 100;
/// The systems whose games go on for as long as their players like.
const ENDLESS: [&str; 3] = ["cards", "pips", "orders"];

pub async fn roll(engine: Engine) -> Vec<String> {
    let (club, base) = (engine.galloper().await, engine.baselines().await);
    let ([roller], [other]) = (club.people(), base.people());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..2000 {
        let rolled = roller.slash("/roll dice:2d6+3").await;
        assert!(rolled.says("rolls"), "{rolled:?}");
        ours.push(rolled.took);
        theirs.push(other.slash("/bare").await.took);
    }
    vec![Times::of(ours).against(&Times::of(theirs))]
}

pub async fn action(engine: Engine) -> Vec<String> {
    let (club, base) = (engine.galloper().await, engine.baselines().await);
    let (mut tables, [other]) = (club.tables(&SYSTEMS, SYSTEMS.len()).await, base.people());
    let (since, mut theirs) = (club.last_interaction(), Vec::new());
    for _ in 0..100 {
        for table in &mut tables {
            table.step().await;
            breathe().await;
            theirs.push(other.slash("/transact").await.took);
            breathe().await;
        }
    }
    let theirs = Times::of(theirs);
    let mut lines = vec![Times::of(club.actions(since, None).await).against(&theirs)];
    for (system, table) in SYSTEMS.iter().zip(&tables) {
        let ours = Times::of(club.actions(since, Some(table)).await);
        lines.push(format!("  {system}: {}", ours.against(&theirs)));
    }
    lines
}

/// Several games of each system, since the two builds' dice differ.
pub async fn other_build(engine: Engine) -> Vec<String> {
    let Some(other) = engine.other_build().await else {
        return vec![format!("not measured: {OTHER_BUILD} is not set")];
    };
    let clubs = [engine.galloper().await, other];
    let (mut lines, mut all) = (Vec::new(), [Vec::new(), Vec::new()]);
    // The first release has all but the last.
    for &system in &SYSTEMS[..5] {
        let mut tables = [clubs[0].tables(&[system], 4).await, clubs[1].tables(&[system], 4).await];
        let starts = clubs.each_ref().map(Club::last_interaction);
        for step in 0..400 {
            // Each goes first in turn, as the second may meet the first one's deliveries.
            for build in [step / 4 % 2, 1 - step / 4 % 2] {
                tables[build][step % 4].step().await;
                breathe().await;
            }
        }
        let ours = clubs[0].actions(starts[0], None).await;
        let theirs = clubs[1].actions(starts[1], None).await;
        all[0].extend(ours.clone());
        all[1].extend(theirs.clone());
        lines.push(format!("  {system}: {}", Times::of(ours).against(&Times::of(theirs))));
    }
    // An older build may break rules that the stand-in has learnt since.
    clubs[1].discord.take_violations();
    let [ours, theirs] = all.map(Times::of);
    lines.insert(0, ours.against(&theirs));
    lines
}

/// The time includes delivering all that the actions queued.
pub async fn throughput(engine: Engine) -> Vec<String> {
    const STEPS: usize = 25;
    let base = engine.baselines().await;
    let people: Vec<[User; 1]> = (0..GAMES).map(|_| base.people()).collect();
    let began = Instant::now();
    join_all(people.iter().map(async |[user]| {
        for _ in 0..STEPS * 2 {
            user.slash("/transact").await;
        }
    }))
    .await;
    let theirs = (GAMES * STEPS * 2) as f64 / began.elapsed().as_secs_f64();

    let club = engine.galloper().await;
    let mut tables = club.tables(&SYSTEMS, GAMES).await;
    let (since, busy, began) = (club.last_interaction(), club.busy_ms(), Instant::now());
    join_all(tables.iter_mut().map(async |table| {
        for _ in 0..STEPS {
            table.step().await;
        }
    }))
    .await;
    club.caught_up().await;
    let (took, busy) = (began.elapsed().as_secs_f64(), club.busy_ms() - busy);
    let actions = club.actions(since, None).await.len() as f64;
    let taps = club.discord.answer_times().range(since + 1..).count() as f64;
    vec![format!(
        "{:.0} actions a second against {theirs:.0}: {:.2} times; they took {:.0} interactions \
         a second: {:.2} times; {:.1} ms of the bot's processor an action",
        actions / took,
        actions / took / theirs,
        taps / took,
        taps / took / theirs,
        busy / actions
    )]
}

/// The times of two tables' next actions.
async fn in_turns(mut sides: [(&Club, &mut Table); 2]) -> String {
    let starts = sides.each_ref().map(|(club, _)| club.last_interaction());
    for _ in 0..100 {
        for (_, table) in &mut sides {
            table.step().await;
            breathe().await;
        }
    }
    let [(club, table), (other_club, other)] = sides;
    let ours = Times::of(club.actions(starts[0], Some(table)).await);
    ours.against(&Times::of(other_club.actions(starts[1], Some(other)).await))
}

async fn play_to_move(club: &Club, table: &mut Table, last: usize) {
    let log = format!("FROM log JOIN games ON id = game_id WHERE channel_id = {}", table.channel.0);
    let mut made = 0;
    while made < last {
        for _ in 0..(last - made).clamp(20, 500) {
            table.step().await;
        }
        let before = std::mem::replace(&mut made, club.count(&log).await);
        assert!(made > before, "the game is stuck: {:?}", table.screens());
    }
}

pub async fn long_game(engine: Engine) -> Vec<String> {
    let club = engine.galloper().await;
    let mut old = club.tables(&ENDLESS, ENDLESS.len()).await;
    let mut young = club.tables(&ENDLESS, ENDLESS.len()).await;
    join_all(old.iter_mut().map(|table| play_to_move(&club, table, 5000))).await;
    join_all(young.iter_mut().map(|table| play_to_move(&club, table, 50))).await;
    club.caught_up().await;
    let mut lines = Vec::new();
    for ((system, old), young) in ENDLESS.iter().zip(&mut old).zip(&mut young) {
        lines.push(format!("{system}: {}", in_turns([(&club, old), (&club, young)]).await));
    }
    lines
}

/// The stored games are copies of one, with its players and a few entries of its log.
pub async fn many_games(engine: Engine) -> Vec<String> {
    let (full, empty) = (engine.galloper().await, engine.galloper().await);
    let (mut among_many, mut among_few) =
        (full.tables(&["pips"], 10).await, empty.tables(&["pips"], 10).await);
    for sql in [
        "WITH RECURSIVE ids (id) AS (SELECT 11 UNION ALL SELECT id + 1 FROM ids WHERE id < 100000)
         INSERT INTO games (id, guild_id, channel_id, open_in, state)
         SELECT ids.id, ids.id, ids.id, ids.id, state FROM ids, games WHERE games.id = 1",
        "INSERT INTO players (user_id, game_id) SELECT id, id FROM games WHERE id > 10",
        "INSERT INTO log (game_id, number, interaction_id, entry, opens_turn)
         SELECT id, number, id * 4 + number, entry, 0 FROM games, log
         WHERE id > 10 AND game_id = 1 AND number < 4",
    ] {
        full.database.texts(sql).await;
    }
    assert_eq!(full.count("FROM games").await, 100_000);
    if engine == Engine::Postgres {
        full.database.texts("CHECKPOINT").await;
    }
    vec![in_turns([(&full, &mut among_many[0]), (&empty, &mut among_few[0])]).await]
}

/// Five games are played throughout, beside a crowd that rolls dice.
pub async fn memory(engine: Engine) -> Vec<String> {
    const ROLLS: usize = 20_000;
    let club = engine.galloper().await;
    let mut readings = vec![format!("idle {:.1} MiB; then", club.mib("VmRSS:"))];
    for _ in 0..20 {
        let (mut tables, left) = (club.tables(&SYSTEMS, SYSTEMS.len()).await, Cell::new(ROLLS));
        let crowd = join_all((0..32).map(async |_| {
            let [user] = club.people();
            while let Some(number) = left.get().checked_sub(1) {
                left.set(number);
                user.slash(&format!("/roll dice:2d6+{number}")).await;
            }
        }));
        let games = join_all(tables.iter_mut().map(async |table| {
            while left.get() > 0 {
                join(table.step(), sleep(Duration::from_millis(200))).await;
            }
        }));
        join(crowd, games).await;
        readings.push(format!("{:.1}", club.mib("VmRSS:")));
    }
    let (all, actions) = (club.discord.answer_times().len(), club.count("FROM log").await);
    vec![format!("{} over {all} interactions, {actions} of them actions", readings.join(" "))]
}
