mod army;
mod brigades;
mod hour;
mod large;
mod pace;

use super::Pips;
use super::army::Member;
use crate::systems::suites::Trial;

type Game = Trial<Pips>;

/// Blue is the worked example's army. Red has a corps, and a brigade under its chief.
const ARMIES: &str = "
Blue
- Hill
-- Cole
--- Anson
--- Ellis, exceptional
--- Stubbs, poor
--- Rifles, detached
-- Leith
--- Hay
--- Pringle
Red
- Soult
-- Reille
--- Foy
---- Fririon
-- Curto
";

impl Game {
    /// At the start of hour 2, with every 2d6 a 7: Hill has 16 and Soult 14, and the limits are
    /// Cole 10, Leith 9, Reille 10 and Foy 8.
    fn fresh() -> Self {
        let mut game = Self::new(ARMIES, &[]);
        game.next_hour();
        game
    }

    fn next_hour(&mut self) -> String {
        self.state.phase = 4;
        let living = self.state.armies.generals().filter(|&it| !self.state.armies[it].fallen);
        self.dice(&[3, 4].repeat(living.count()));
        self.change("nobody", |game, _, cx| {
            game.begin_phase(cx);
            game.skip_idle_givers(cx);
            Ok(())
        })
        .unwrap();
        self.heard("nobody")
    }

    /// Cole has 6 pips to spend, and Hill has kept 10.
    fn ready_to_roll() -> Self {
        let mut game = Self::fresh();
        game.play("Hill", "give Cole pips:6 distance:0");
        game.play("Hill", "finish");
        game
    }

    fn roll_the_rest(&mut self) {
        while !self.state.is_on_the_table() {
            let first = self.awaited()[0].to_owned();
            self.time_out(&first);
        }
    }

    fn member(&self, name: &str) -> &Member {
        self.state.armies.iter().find(|it| it.name == name).unwrap()
    }

    fn pips(&self, name: &str) -> u32 {
        self.member(name).hour.pips
    }
}

#[track_caller]
fn says(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "no “{part}” in:\n{}", text.as_ref());
}
