//! What is done to the bot, its gateway and its database while the games go on.

use std::time::Duration;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::time::{sleep, timeout};

use super::{Arena, Season, Tally};
use crate::standin::{Bot, Database, PATIENCE};

/// Longer than the bot waits for its database, and than Discord waits for the bot.
const FREEZE: Duration = Duration::from_millis(3200);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blow {
    Kill,
    Stop,
    DropGateway,
    EndSessions,
    /// Postgres crashes and recovers. SQLite has no server, and is frozen instead.
    Crash,
    Freeze,
}

/// Spreads the blows over the season's actions, and ends the play after the last of those.
pub async fn deal(
    season: &Season,
    arena: &Arena<'_>,
    bot: &mut Bot,
    database: &Database,
    tally: &mut Tally,
) {
    let mut dice = ChaCha8Rng::seed_from_u64(season.seed);
    let mut blows: Vec<_> =
        season.blows.iter().flat_map(|(blow, times)| vec![*blow; *times]).collect();
    blows.shuffle(&mut dice);
    let between = season.actions.div_ceil(blows.len() + 1);
    for blow in blows {
        arena.play_on(between).await;
        // Otherwise each blow would fall just after an answer.
        sleep(Duration::from_millis(dice.random_range(0..50))).await;
        strike(blow, arena, bot, database).await;
        *if blow == Blow::Kill { &mut tally.kills } else { &mut tally.other_blows } += 1;
    }
    arena.play_on(between).await;
    arena.is_over.set(true);
}

async fn strike(blow: Blow, arena: &Arena<'_>, bot: &mut Bot, database: &Database) {
    let discord = arena.discord;
    match blow {
        Blow::Kill => bot.restart().await,
        Blow::Stop => {
            assert!(bot.terminate().await.success());
            bot.start().await;
        }
        Blow::DropGateway | Blow::EndSessions => {
            let connections = || discord.logins() + discord.resumes();
            let before = connections();
            if blow == Blow::DropGateway {
                discord.drop_gateway()
            } else {
                discord.end_sessions()
            }
            discord.until("a new connection", || (connections() > before).then_some(())).await;
        }
        Blow::Crash if database.is_postgres() => database.control_server("restart").await,
        Blow::Freeze if database.is_postgres() => {
            database.control_server("freeze").await;
            sleep(FREEZE).await;
            database.control_server("thaw").await;
        }
        Blow::Crash | Blow::Freeze => {
            let outage = database.freeze().await;
            sleep(FREEZE).await;
            outage.end().await;
        }
    }
    if matches!(blow, Blow::Kill | Blow::Stop | Blow::EndSessions) {
        arena.era.send_modify(|era| *era += 1);
    }
}

impl Arena<'_> {
    async fn play_on(&self, more: usize) {
        let mut actions = self.actions.subscribe();
        let enough = *actions.borrow() + more;
        while *actions.borrow_and_update() < enough {
            timeout(PATIENCE, actions.changed()).await.expect("the bot recovers").ok();
        }
    }
}
