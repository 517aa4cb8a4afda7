//! The heaviest requests that one user can make: the bot's peak memory, and another's wait meanwhile.

use std::cell::Cell;
use std::time::Instant;

use futures::future::{join, join_all};

use crate::harness::{Engine, breathe};
use crate::standin::{Answer, Pending, User};
use crate::table::Club;

const UNITS_A_SIDE: usize = 499;
const LOG_BYTES: usize = 16_000_000;

pub async fn heavy(engine: Engine) -> Vec<String> {
    let mut lines = measure(&engine.galloper().await).await;
    if let Some(other) = engine.other_build().await {
        lines.extend(measure(&other).await.iter().map(|line| format!("the other build: {line}")));
        other.discord.take_violations();
    }
    lines
}

async fn measure(club: &Club) -> Vec<String> {
    let [agnes, _] = &long_game(club).await;
    let crowd: Vec<User> = (0..10).map(|_| club.discord.user("Cosima").at(agnes.channel)).collect();
    let export = |user: &User| user.slash("/game export");
    let has_files = |answer: &Answer| answer.files.len() == 2;
    let mut lines = vec![
        beside(
            club,
            "24 exports by one user",
            || (0..24).map(|_| export(agnes)).collect(),
            has_files,
        )
        .await,
        beside(
            club,
            "24 of a user's own data",
            || (0..24).map(|_| agnes.slash("/me data:export")).collect(),
            |it| !it.files.is_empty(),
        )
        .await,
        beside(
            club,
            "the widest odds",
            || vec![agnes.slash("/odds dice:100x 1d1000000")],
            |it| !it.says("went wrong"),
        )
        .await,
    ];
    let asked = agnes.slash("/game end").await;
    let end = || vec![agnes.tap(&asked, "End the game")];
    lines.push(beside(club, "the end of that game", end, |it| it.says("The game is over")).await);
    let exports = || crowd.iter().map(export).collect();
    lines.push(beside(club, "10 exports of it, by 10 users", exports, has_files).await);
    lines
}

/// Written orders with 1,000 units, all of which get an order each turn, until the log is long.
async fn long_game(club: &Club) -> [User; 2] {
    let people = club.people();
    let side = |side| {
        let units = (0..UNITS_A_SIDE).map(|number| format!("-- {side} battalion {number}\n"));
        format!("{side}\n- {side} HQ\n{}", String::from_iter(units))
    };
    people[0].upload("armies.txt", side("Red") + &side("Blue"));
    people[0].slash("/game new system:orders").await;
    people[0].slash("/game roster file:armies.txt").await;
    for user in &people {
        user.slash("/me dms:false").await;
        user.slash("/game join").await;
    }
    people[0].slash("/game start").await;
    let (order, mut bytes) = ("Advance to the ridge and hold it. ".repeat(6), 0);
    while bytes < LOG_BYTES {
        for user in &people {
            let to_all = user.tap(&*user.slash("/orders write").await, "All").await;
            user.submit(to_all.form(), &[&order]).await;
        }
        for user in people.iter().cycle().take(4) {
            user.slash("/orders finish").await;
        }
        let sum = club.database.texts("SELECT CAST(SUM(length(entry)) AS TEXT) FROM log").await;
        let before = std::mem::replace(&mut bytes, sum[0].parse().expect("a number"));
        assert!(bytes > before, "the game is stuck");
    }
    club.caught_up().await;
    people
}

/// Sends the requests at once, while somebody in another channel draws cards.
async fn beside(
    club: &Club,
    what: &str,
    send: impl FnOnce() -> Vec<Pending>,
    is_served: impl Fn(&Answer) -> bool,
) -> String {
    let ([bystander], is_done) = (club.people(), Cell::new(false));
    club.reset_peak();
    let began = Instant::now();
    let heavy = async {
        let answers = join_all(send().into_iter().map(IntoFuture::into_future)).await;
        is_done.set(true);
        (answers, began.elapsed())
    };
    let light = async {
        let (mut slowest, mut failed, mut sent) = (0, 0, 0);
        for line in ["/deck draw", "/deck shuffle"].iter().cycle() {
            let began = Instant::now();
            failed += usize::from(bystander.slash(line).await.says("nothing was changed"));
            (slowest, sent) = (slowest.max(began.elapsed().as_millis()), sent + 1);
            if is_done.get() {
                break;
            }
            breathe().await;
        }
        format!("another user's slowest write took {slowest} ms, and {failed} of {sent} failed")
    };
    let ((answers, took), light) = join(heavy, light).await;
    let failed = answers.iter().filter(|answer| !is_served(answer)).count();
    format!("{what}: {took:.1?}, {failed} failed, peak {:.0} MiB; {light}", club.mib("VmHWM:"))
}
