//! The rules, by their numbers in the manual.

mod code_words;
mod delivery;
mod detachments;
mod filing;
mod marches;
mod rallies;
mod secrecy;
mod setup;
mod turn;
mod writing;

use super::army::Unit;
use super::order::Fate;
use super::{Orders, Phase};
use crate::battle::System;
use crate::engine::ask::{Answer, Draft, Upload};
use crate::engine::{Ask, DialogueStop};
use crate::systems::suites::Trial;

type Game = Trial<Orders>;

/// Each company has a seat, and Battalion also runs Scouts.
const ARMIES: &str = "
Blue
- Battalion
-- Able, high
--- Able One
--- Able Two
-- Baker, medium, split
--- Baker One
--- Baker Two
-- Charlie, low
--- Charlie One
-- Tanks, company, vehicle, high
-- Scouts, platoon, mounted, high
- Second Battalion
-- Dog, company
Red
- Enemy
-- Foe";

/// The head of a one-pixel GIF.
const PICTURE: &[u8] = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;";

fn planning() -> Game {
    Game::new(ARMIES, &[])
}

/// In the Command Phase of this turn.
fn at(turn: u32) -> Game {
    let mut game = planning();
    game.until(turn);
    game
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no “{part}” in:\n{text}");
}

#[track_caller]
fn lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "“{part}” is in:\n{text}");
}

impl Game {
    fn end_phase(&mut self) -> String {
        self.play("Blue, Red", "finish")
    }

    /// Plays on to the Command Phase of this turn.
    fn until(&mut self, turn: u32) {
        while (self.state.turn, self.state.phase) != (turn, Phase::Command) {
            assert!(self.state.turn <= turn);
            self.end_phase();
        }
    }

    fn unit(&self, name: &str) -> Unit {
        self.state.army.ids().find(|&unit| self.state.army.name(unit) == name).unwrap()
    }

    /// The turn in which each order to this unit arrived, in order of writing.
    fn arrivals(&self, name: &str) -> Vec<u32> {
        let copies = self.state.orders.iter().flat_map(|order| &order.copies);
        let fates = copies.filter(|copy| copy.to == self.unit(name)).map(|copy| copy.fate);
        fates
            .filter_map(|fate| if let Fate::Arrived(at) = fate { Some(at.turn) } else { None })
            .collect()
    }

    /// Its standing orders, as its own player sees them.
    fn card(&self, name: &str) -> String {
        let (unit, army) = (self.unit(name), &self.state.army);
        let view = self.state.view(&self.actor(army.name(army[unit].seat)));
        view.card_of(unit, &view.states[&unit]).join("\n")
    }

    /// The unit that it moves as a part of.
    fn moves_with(&self, name: &str) -> Option<&str> {
        self.state.states[self.unit(name)].with.map(|unit| self.state.army.name(unit))
    }

    fn attach_file(&mut self, who: &str, bytes: &[u8]) -> Result<(), DialogueStop> {
        let verb = Orders::VERBS.iter().find(|verb| verb.spec.name == "map").unwrap();
        let upload = Upload { name: "map.gif".into(), bytes: bytes.into() };
        let draft = Draft::default().with("picture", Answer::File(upload));
        let view = self.state.view(&self.actor(who));
        let action = (verb.ask)(&view, &mut Ask::new(&verb.spec, draft))?;
        Ok(self.change(who, |state, by, cx| state.apply(by, action, cx))?)
    }
}
