//! Each numbered rule and worked example, and the twin that the secrecy suite needs.

mod desperation;
mod hands;
mod large;
mod marching;
mod obeying;
mod orders;
mod pace;
mod rosters;
mod troops;
mod trumps;

use super::Chaos;
use super::army::CommanderId;
use super::standing::{Against, Standing, Temper};
use super::traps::Trap;
use crate::battle::System;
use crate::deck::{Card, spell};
use crate::engine::ask::Control;
use crate::engine::{Actor, Ask, DialogueStop, ask::Draft};
use crate::systems::suites::{Trial, play_at_random};

type Game = Trial<Chaos>;

/// Three levels, an ally on each side, and an army commander who is not royal.
const ARMIES: &str = "
Scots
- Bruce, +3, royal, own formation
-- Douglas, +1, own formation
--- Stewart, own formation
--- Borderers
-- Angus, allied, own formation
-- Horse, mounted
English
- Pembroke, own formation
-- Clifford, own formation
-- Ulster, allied, own formation
";

/// A game of [`ARMIES`] with these hands. Everyone else holds nothing.
fn game(hands: &str) -> Game {
    game_with(&[], hands)
}

fn game_with(options: &[(&str, &str)], hands: &str) -> Game {
    let mut game = Game::new(ARMIES, options);
    deal(&mut game, hands);
    game
}

/// Takes back every card, and deals `Bruce: 7♠ Joker; Douglas: 4♠`.
fn deal(game: &mut Game, hands: &str) {
    let state = &mut game.state;
    state.deck.pile.append(&mut state.deck.discards);
    state.hands.iter_mut().for_each(|(_, hand)| state.deck.pile.append(&mut hand.cards));
    for (name, cards) in hands.split(';').filter_map(|hand| hand.split_once(':')) {
        let id = id(game, name.trim());
        for card in cards.split_whitespace().map(|card| card.parse::<Card>().unwrap()) {
            let pile = &mut game.state.deck.pile;
            pile.remove(pile.iter().position(|&other| other == card).unwrap());
            game.state.hands[id.0].add([card]);
        }
    }
}

fn id(game: &Game, name: &str) -> CommanderId {
    game.state.field.ids().find(|&id| game.state.field[id].name == name).unwrap()
}

fn hand(game: &Game, name: &str) -> String {
    spell(&game.state.hands[id(game, name).0].cards)
}

fn held(game: &Game, name: &str) -> usize {
    game.state.hands[id(game, name).0].cards.len()
}

fn pending(game: &Game, name: &str) -> String {
    let pending = game.state.field[id(game, name)].pending.as_ref();
    pending.map_or("none".to_owned(), ToString::to_string)
}

fn doing(game: &Game, name: &str) -> String {
    game.state.field.units.iter().find(|unit| unit.name == name).unwrap().state()
}

/// The buttons of the question at which a command stops.
#[track_caller]
fn choices(game: &mut Game, who: &str, command: &str) -> Vec<String> {
    match game.question(who, command).control {
        Control::One { offers, .. } => {
            offers.into_iter().filter(|offer| offer.is_open()).map(|offer| offer.label).collect()
        }
        other => panic!("{other:?}"),
    }
}

/// The verbs that have a button.
fn verbs(game: &Game, who: &str) -> Vec<&'static str> {
    let view = game.state.view(&game.actor(who));
    let offered = Chaos::VERBS.iter().filter(|verb| {
        let asked = (verb.ask)(&view, &mut Ask::new(&verb.spec, Draft::default()));
        !matches!(asked, Err(DialogueStop::Refused(_)))
    });
    offered.map(|verb| verb.spec.name).collect()
}

/// Both sides finish, whichever starts.
fn end_turn(game: &mut Game) {
    let turn = game.state.turn();
    while game.state.turn() == turn {
        let side = game.state.field.units.sides[game.state.field.side.0].clone();
        game.play(&side, "finish");
    }
}

#[track_caller]
fn assert_says(text: impl AsRef<str>, words: &str) {
    assert!(text.as_ref().contains(words), "no “{words}” in:\n{}", text.as_ref());
}

#[test]
fn random_games_with_allies_and_three_levels_play_on_and_keep_their_secrets() {
    play_at_random::<Chaos>(ARMIES, &[], 0..6);
    play_at_random::<Chaos>(ARMIES, &[("reply", "obeys"), ("ace", "high")], 6..12);
}

pub fn disguise(game: &mut Chaos, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
    let field = &game.field;
    for id in field.ids().filter(|&id| seats.runs(field[id].seat)) {
        let (hand, chief) = (&mut game.hands[id.0], field[id].leads_the_army());
        game.deck.disguise(&mut hand.cards, pick);
        hand.cards.sort_unstable();
        let enemies: Vec<_> = field.enemies(id).collect();
        let fit = hand.cards.iter().filter(|&&card| field.may_set(id, card).is_ok());
        let trap = |&card| Some(Trap { card, on: *enemies.get(pick(enemies.len() + 1))? });
        hand.traps = fit.filter_map(trap).collect();
        let against = [None, Some(Against::Nobody), Some(Against::Anybody)];
        hand.standing = Standing {
            reply: [None, Some(Temper::Lowest), Some(Temper::TrumpOrJoker)][pick(3)],
            cancel: against[pick(3)],
            overrule: against[pick(3)],
            obey: !chief && pick(2) == 0,
        };
    }
}
