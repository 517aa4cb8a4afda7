//! The numbered rules, in the rulebook's order.

mod cards;
mod deeds;
mod instructions;
mod street;
mod tables;
mod umpire;
mod words;
mod wounds;

use super::Skirmish;
use super::fight::Fight;
use super::instructions::{Heading, Instruction};
use super::man::{Man, Secrets, Word};
use crate::engine::Seat;
use crate::engine::ask::{Control, Question};
use crate::systems::suites::{SAMPLE_MAP, Trial, play_at_random};

type Game = Trial<Skirmish>;

const ON_ACTING: (&str, &str) = ("reveal", "on-acting");

/// The sample gangs after [`seal`].
fn opened(words: &str, cards: &str) -> Game {
    let mut game = Game::sample(&[]);
    seal(&mut game, words, cards);
    game
}

/// Gives `Ed Fire, Jim Move`, and Delay to the rest. Then draws these cards.
fn seal(game: &mut Game, words: &str, cards: &str) -> String {
    for (man, word) in words.split(", ").filter_map(|pair| pair.split_once(' ')) {
        game.play(man, &format!("word man:{man} word:{word}"));
    }
    let [first, second] = [0, 1].map(|side| game.state.fight.men.sides[side].clone());
    game.play(&first, "seal others:Delay");
    game.cards(cards).play(&second, "seal others:Delay")
}

/// Passes one card, and gives what everyone was told.
fn pass(game: &mut Game) -> String {
    let awaited = game.awaited().join(",");
    game.play(&awaited, "pass")
}

fn pass_the_turn(game: &mut Game) {
    while game.state.fight.phase.is_some() {
        pass(game);
    }
}

fn man<'a>(game: &'a Game, name: &str) -> &'a Man {
    game.state.fight.men.iter().find(|man| man.name == name).unwrap()
}

fn secrets<'a>(game: &'a mut Game, name: &str) -> &'a mut Secrets {
    let place = man(game, name).seat;
    &mut game.state.secrets[place]
}

/// The buttons under a question.
fn choices(question: &Question) -> Vec<&str> {
    let Control::One { offers, .. } = &question.control else { panic!("{question:?}") };
    offers.iter().filter(|offer| offer.is_open()).map(|offer| offer.label.as_str()).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no “{part}” in:\n{text}");
}

/// Few men and few rounds reach empty guns and the end of the fight, as the sample seldom does.
#[test]
fn random_duels_play_on_and_keep_their_secrets() {
    let gangs = "A\n- Ed, derringer, musket\nB\n- Jim, derringer\n- Kid, musket, mounted";
    let tables = [("weapons", "derringer 1 6\nmusket 1 30"), ("decks", "all: A1 A2 B1 B2")];
    play_at_random::<Skirmish>(gangs, &tables, 0..9);
    play_at_random::<Skirmish>(gangs, &[tables[0], ON_ACTING], 9..18);
    let alley = "size: 12 x 12 in\nwall: 3,6, 7,6\nbarrels: 9,4";
    play_at_random::<Skirmish>(gangs, &[tables[0], tables[1], (SAMPLE_MAP.0, alley)], 18..22);
}

/// Gives a man other secrets that fit all that is public.
pub fn disguise(
    fight: &Fight,
    seat: Seat,
    secrets: &mut Secrets,
    pick: &mut dyn FnMut(usize) -> usize,
) {
    let man = &fight.men[seat];
    let unnamed = |word: &Word| fight.reveal_on_acting || !fight.opened.contains(word);
    let mut words: Vec<_> = Word::ALL.into_iter().filter(unnamed).map(Some).collect();
    words.extend((!man.sealed).then_some(None));
    if man.shown.is_none() && !words.is_empty() {
        secrets.word = words[pick(words.len())];
    }
    secrets.last_word = Some(Word::ALL[pick(5)]);
    secrets.rounds = man.weapons.iter().map(|gun| pick(gun.holds as usize + 1) as u32).collect();
    let target = fight.men.iter().filter(|other| other.side != man.side).nth(pick(4));
    let heading = [Heading::Stay, Heading::Toward, Heading::IntoCover][pick(3)];
    let act = Instruction::Act { target: target.map(|it| it.seat), nearest: pick(2) == 0, heading };
    secrets.this_turn = [None, Some(act)][pick(2)];
    secrets.instruction = [None, Some(Instruction::Pass), Some(act)][pick(3)];
}
