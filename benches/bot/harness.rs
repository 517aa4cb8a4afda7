//! A bot under measurement, and the figures that can be read off it.

use std::time::{Duration, UNIX_EPOCH};

use futures::future::join_all;
use tokio::time::sleep;

use crate::standin::{Bot, Database, Discord};
use crate::table::{Club, Table};

/// The path of another `galloper` binary, to measure beside this one.
pub const OTHER_BUILD: &str = "GALLOPER_BENCH_OTHER";
/// The tests set it to 0.
pub const EDIT_REST: &str = "GALLOPER_EDIT_REST";
pub const SYSTEMS: [&str; 6] = ["cards", "chaos", "pips", "orders", "skirmish", "free"];
/// Between timed interactions, so that each finds the bot as a lone player would.
const BREATH: Duration = Duration::from_millis(12);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    SQLite,
    Postgres,
}

impl Engine {
    pub async fn galloper(self) -> Club {
        self.club(|bot| bot).await
    }

    /// The build that [`OTHER_BUILD`] names, if it is set.
    pub async fn other_build(self) -> Option<Club> {
        let program = std::fs::canonicalize(std::env::var_os(OTHER_BUILD)?).expect(OTHER_BUILD);
        Some(self.club(|bot| bot.program(program, &[])).await)
    }

    pub async fn baselines(self) -> Club {
        let program = std::env::current_exe().expect("the benchmark's own path");
        self.club(|bot| bot.program(program, &[crate::AS_BASELINES])).await
    }

    pub async fn club(self, settings: impl FnOnce(Bot) -> Bot) -> Club {
        let database = match self {
            Engine::SQLite => Database::sqlite(),
            Engine::Postgres => Database::fresh().await,
        };
        let discord = Discord::start().await;
        discord.keep_no_history();
        let (guild, bot) = (discord.guild(), Bot::new(&discord, &database));
        let bot = settings(bot.without(EDIT_REST));
        Club { bot: bot.started().await, discord, database, guild }
    }
}

pub struct Times(Vec<Duration>);

impl Times {
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let mut times: Vec<_> = times.into_iter().collect();
        times.sort();
        assert!(times.len() >= 20, "{} samples are too few", times.len());
        Self(times)
    }

    /// In milliseconds.
    pub fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() - 1) * percent / 100].as_secs_f64() * 1000.0
    }

    pub fn against(&self, other: &Self) -> String {
        let (ours, theirs) = (self.percentile(50), other.percentile(50));
        format!(
            "p50 {ours:.2} ms against {theirs:.2}: {:.2} times; p99 {:.1} against {:.1}; {} samples",
            ours / theirs,
            self.percentile(99),
            other.percentile(99),
            self.0.len()
        )
    }
}

impl Club {
    /// Games of two players, of these systems in turn.
    pub async fn tables(&self, systems: &[&str], count: usize) -> Vec<Table> {
        self.tables_with(systems, &[], count).await
    }

    pub async fn tables_with(&self, systems: &[&str], set_up: &[&str], count: usize) -> Vec<Table> {
        let seat = async |system: &&str| self.seat_with(system, set_up, &self.people::<2>()).await;
        let tables = join_all(systems.iter().cycle().take(count).map(seat)).await;
        self.caught_up().await;
        tables
    }

    /// Waits until all that is left in the outbox is the edits that rest.
    pub async fn caught_up(&self) {
        let soon =
            || (UNIX_EPOCH.elapsed().expect("a clock") + Duration::from_millis(250)).as_millis();
        let due = || {
            format!(
                "FROM outbox WHERE parcel IS NOT NULL AND (due_ms < {} OR attempts > 0)",
                soon()
            )
        };
        while self.count(&due()).await > 0 {
            sleep(Duration::from_millis(50)).await;
        }
    }

    /// Waits for those too.
    pub async fn at_rest(&self) {
        while self.count("FROM outbox WHERE parcel IS NOT NULL").await > 0 {
            sleep(Duration::from_millis(250)).await;
        }
    }

    /// Every later interaction has a higher id.
    pub fn last_interaction(&self) -> u64 {
        self.discord.answer_times().keys().last().copied().unwrap_or(0)
    }

    /// The times of the interactions after `since` that the log shows to have been actions.
    pub async fn actions(&self, since: u64, of: Option<&Table>) -> Vec<Duration> {
        let only = of.map(|table| format!("channel_id = {}", table.channel.0));
        self.actions_where(since, only.as_deref().unwrap_or("TRUE")).await
    }

    pub async fn actions_where(&self, since: u64, condition: &str) -> Vec<Duration> {
        let sql = format!(
            "SELECT CAST(interaction_id AS TEXT) FROM log JOIN games ON id = game_id
             WHERE interaction_id > {since} AND {condition}"
        );
        let (ids, times) = (self.database.texts(&sql).await, self.discord.answer_times());
        ids.iter().map(|id| times[&id.parse().expect("an id")]).collect()
    }

    pub async fn count(&self, from: &str) -> usize {
        let counted = self.database.texts(&format!("SELECT CAST(COUNT(*) AS TEXT) {from}")).await;
        counted[0].parse().expect("a count")
    }

    pub fn reset_peak(&self) {
        std::fs::write(format!("/proc/{}/clear_refs", self.bot.pid()), "5").expect("this is Linux");
    }

    /// The resident set: `VmRSS:` now, or `VmHWM:` at its peak.
    pub fn mib(&self, field: &str) -> f64 {
        let status = self.process_file("status");
        let line = status.lines().find_map(|line| line.strip_prefix(field));
        line.and_then(|it| it.split_whitespace().next()?.parse::<f64>().ok()).expect("RSS") / 1024.0
    }

    /// The bot's own time on a processor, in the kernel's ticks of 10 ms.
    pub fn busy_ms(&self) -> f64 {
        let stat = self.process_file("stat");
        let ticks = stat.split_whitespace().skip(13).take(2).flat_map(str::parse::<f64>);
        ticks.sum::<f64>() * 10.0
    }

    fn process_file(&self, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.bot.pid())).expect("this is Linux")
    }
}

impl Table {
    /// An awaited player goes through one dialogue. With none in sight, they look again first.
    pub async fn step(&mut self) {
        if !self.players.iter().any(|player| player.is_awaited()) {
            self.look().await;
        }
        if let Some(player) = self.players.iter_mut().find(|player| player.is_awaited()) {
            player.act().await;
        }
    }
}

pub async fn breathe() {
    sleep(BREATH).await;
}
