//! Every numbered rule, and every worked example.

mod commands;
mod deck;
mod groups;
mod initiative;
mod leaders;
mod on_a_map;
mod pace;
mod rosters;

use super::Cards;
use super::field::LeaderId;
use crate::battle::System;
use crate::deck::spell;
use crate::engine::Refusal;
use crate::engine::ask::{Control, Question, open};
use crate::systems::suites::Trial;

type Game = Trial<Cards>;

/// Every leader has initiative 13 and rating 3.
const ARMIES: &str = "French
- Ney, chief
-- Guard
-- Foy
--- Line
--- Grenadiers
--- Battery
--- Voltigeurs, light
--- Hussars
---- Brun, non-com
British
- Picton
-- Gordons";

fn game() -> Game {
    Game::new(ARMIES, &[])
}

/// Foy has checked and holds these cards. So have Ney and Brun, who hold none.
fn foy_holding(cards: &str) -> Game {
    let mut game = game();
    game.deal("Ney", "").deal("Brun", "").deal("Foy", cards);
    game
}

impl Game {
    fn id(&self, leader: &str) -> LeaderId {
        let field = &self.state.field;
        field.leader_ids().find(|&id| field[id].name == leader).unwrap()
    }

    fn hand(&self, leader: &str) -> String {
        spell(self.state.hand(self.id(leader)))
    }

    fn check(&mut self, leader: &str, face: u32) -> String {
        self.dice(&[face]).play(leader, "check")
    }

    /// Checks with the roll that draws just these cards, from none to four.
    fn deal(&mut self, leader: &str, cards: &str) -> &mut Self {
        let face = [20, 19, 16, 13, 1][cards.split_whitespace().count()];
        self.cards(cards).check(leader, face);
        self
    }

    /// Ends this phase and the enemy's, in which nobody draws another card.
    fn next_turn(&mut self) -> &mut Self {
        let turn = self.state.turn();
        while self.state.turn() == turn {
            let late = self.awaited()[0].to_owned();
            let field = &self.state.field;
            if field.yet_to_check().any(|id| field[id].name == late) {
                self.dice(&[20]);
            }
            self.time_out(&late);
        }
        self
    }

    fn set(&mut self, who: &str, name: &str, value: i32) -> Result<(), Refusal> {
        let correctables = self.state.correctables();
        let correctable = correctables
            .iter()
            .find(|correctable| correctable.who == who && correctable.name == name);
        self.change("umpire", |state, _, cx| state.correct(correctable.unwrap(), value, cx))
    }

    fn piles(&self) -> (usize, usize) {
        (self.state.decks[0].pile.len(), self.state.decks[0].discards.len())
    }
}

/// The captions of a question's buttons.
fn buttons(question: &Question) -> Vec<String> {
    match &question.control {
        Control::One { offers, .. } => {
            open(offers).into_iter().map(|place| offers[place].caption()).collect()
        }
        Control::Many { sets, .. } => sets.iter().map(|set| set.label.clone()).collect(),
        Control::Confirm { label, .. } => vec![label.clone()],
        other => panic!("{other:?} has no buttons"),
    }
}

#[track_caller]
fn says(text: impl AsRef<str>, words: &str) {
    assert!(text.as_ref().contains(words), "no “{words}” in:\n{}", text.as_ref());
}
