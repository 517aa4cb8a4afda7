//! Every system through the whole service: buttons, storage, deadlines and secrecy.

mod by_post;
mod filing;
mod fog;
mod freezing;
mod frozen;
mod locks;
mod phone;
mod privacy;
mod quiet;
mod tapper;
mod taps;
mod uploads;
mod wrong_clock;

use crate::terminal::testing::Club;

/// Ann, who is also the umpire, has the first side, and Bob the second.
async fn started(system: &str, pace: &str) -> Club {
    let mut club = Club::open().await;
    let script = format!(
        "ann> /game new system:{system} pace:{pace}
         ann> /game join
         bob> /game join
         ann> /game start"
    );
    club.play(&script).await;
    club
}

async fn game(club: &Club) -> crate::game::Game {
    let row = club.service.store.read().await.unwrap().game(crate::store::GameId(1)).await;
    crate::game::Game::load(&row.unwrap().unwrap().state).unwrap()
}

fn systems() -> impl Iterator<Item = &'static str> {
    crate::systems::ALL.iter().map(|rules| rules.about().id)
}
