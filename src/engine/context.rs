//! A rule's only way to chance and to the players. It also sets the undo barrier.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use super::random::{Draw, Stream};
use super::words::fold;
use super::{Actor, Audience, Notice, Player, Refusal, Seat, Text};

/// The next dice and cards, fixed by a script or a test. Nothing on Discord can fill it.
#[derive(Clone, Debug, Default)]
pub struct FixedRolls {
    pub dice: VecDeque<u32>,
    pub cards: VecDeque<String>,
}

impl FixedRolls {
    /// Names parted by commas, or else by spaces.
    pub fn fix_cards(&mut self, cards: &str) {
        let names = cards.split(if cards.contains(',') { ',' } else { ' ' }).map(str::trim);
        self.cards.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
    }
}

/// What an action did besides changing the state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    pub notices: Vec<Notice>,
    pub draws: Vec<Draw>,
    pub filed: Vec<Value>,
    /// Somebody learnt something, so the action cannot be undone.
    pub barrier: bool,
    /// The neutral umpire has something new to judge.
    pub calls_umpire: bool,
    /// The result depends on a secret, so twin games may rightly part here.
    #[cfg(test)]
    pub consulted: bool,
    /// So that a twin can be given the same cards.
    #[cfg(test)]
    pub drawn: Vec<String>,
}

impl Effects {
    pub fn is_public(&self) -> bool {
        self.notices.iter().any(Notice::is_public)
    }
}

pub struct Context<'a> {
    stream: &'a mut Stream,
    fixed_rolls: &'a mut FixedRolls,
    players: &'a BTreeMap<Seat, Player>,
    by: &'a Actor,
    opened_turn: Option<u32>,
    /// Each turn waits on the neutral umpire.
    pub umpire_steps: bool,
    effects: Effects,
}

impl<'a> Context<'a> {
    pub fn new(
        stream: &'a mut Stream,
        fixed_rolls: &'a mut FixedRolls,
        players: &'a BTreeMap<Seat, Player>,
        by: &'a Actor,
    ) -> Self {
        let (opened_turn, umpire_steps, effects) = Default::default();
        Self { stream, fixed_rolls, players, by, opened_turn, umpire_steps, effects }
    }

    pub fn finish(self) -> Effects {
        self.effects
    }

    /// From 1 to `sides`.
    pub fn roll(&mut self, sides: u32) -> u32 {
        self.effects.barrier = true;
        if let Some(face) = self.fixed_rolls.dice.pop_front() {
            return face.clamp(1, sides.max(1));
        }
        let face = self.stream.die(sides);
        self.effects.draws.push(Draw::Die { sides, face });
        face
    }

    pub fn shuffle<T: Clone>(&mut self, pile: &mut Vec<T>) {
        self.effects.barrier = true;
        let shuffle = self.stream.shuffle(pile.len() as u32);
        *pile = shuffle.iter().map(|&from| pile[from as usize].clone()).collect();
        self.effects.draws.push(Draw::Shuffle { shuffle });
    }

    /// Takes the top card of a face-down pile, which is its last.
    pub fn draw<T: Display>(&mut self, pile: &mut Vec<T>) -> Option<T> {
        self.effects.barrier = true;
        let wanted = self.fixed_rolls.cards.front().map(|name| fold(name));
        let place =
            wanted.and_then(|name| pile.iter().rposition(|it| fold(&it.to_string()) == name));
        place.and_then(|_| self.fixed_rolls.cards.pop_front());
        let card = pile.remove(place.or(pile.len().checked_sub(1))?);
        #[cfg(test)]
        self.effects.drawn.push(card.to_string());
        Some(card)
    }

    /// What is told from here on stands under this turn in the battle report.
    pub fn open_turn(&mut self, turn: u32) {
        self.opened_turn = Some(turn);
    }

    /// A line of the action's public result.
    pub fn tell(&mut self, text: impl Into<Text>) -> &mut Notice {
        self.add(Notice::new(Audience::Everyone, text))
    }

    /// For what is public unless there is fog: see `Forces::audience`.
    pub fn tell_to(&mut self, audience: Audience, text: impl Into<Text>) -> &mut Notice {
        self.add(Notice::new(audience, text))
    }

    /// Tells everyone what was a secret from the actor too.
    pub fn reveal(&mut self, text: impl Into<Text>) -> &mut Notice {
        self.consult_secret();
        self.tell(text)
    }

    /// A line in these seats' logs, and in the actor's reply if one of them is theirs.
    /// With no seats it is for a neutral umpire, and for everyone once the game is over.
    pub fn whisper(
        &mut self,
        seats: impl IntoIterator<Item = Seat>,
        text: impl Into<Text>,
    ) -> &mut Notice {
        let seats: Vec<Seat> = seats.into_iter().collect();
        self.effects.barrier |= seats.iter().any(|seat| !self.by.runs(*seat));
        self.add(Notice::new(Audience::Seats(seats), text))
    }

    /// A whisper that is also sent as a DM of its own.
    pub fn ring(&mut self, seat: Seat, text: impl Into<Text>) -> &mut Notice {
        self.effects.barrier = true;
        let notice = self.whisper([seat], text);
        notice.rings = true;
        notice
    }

    /// Rings the neutral umpire, if there is one, with their desk.
    pub fn call_umpire(&mut self) {
        self.effects.calls_umpire = true;
    }

    /// The result depends on somebody else's secret, even if only by showing that there is none.
    /// Call it on public facts alone, or a refused undo would give the secret away.
    pub fn consult_secret(&mut self) {
        self.effects.barrier = true;
        #[cfg(test)]
        (self.effects.consulted = true);
    }

    /// Moves into the log what the rules need no more until the end, so that the state does not
    /// grow. Nobody sees it, and it comes back through [`retrieve`](super::System::retrieve).
    pub fn file(&mut self, paper: &impl Serialize) -> Result<(), Refusal> {
        let paper = serde_json::to_value(paper);
        self.effects.filed.push(paper.map_err(|_| Refusal::new("That cannot be recorded."))?);
        Ok(())
    }

    /// Whoever brought about this change.
    pub fn actor(&self) -> &'a Actor {
        self.by
    }

    /// Who runs a seat just now. This is public.
    pub fn player_of(&self, seat: Seat) -> Option<Player> {
        self.players.get(&seat).copied()
    }

    /// How many notices there are so far.
    pub fn told(&self) -> usize {
        self.effects.notices.len()
    }

    pub fn take_back_since(&mut self, told: usize) -> Vec<Notice> {
        self.effects.notices.split_off(told.min(self.told()))
    }

    /// A notice as it is. Unlike a whisper it never bars an undo, which would betray it.
    pub fn add(&mut self, notice: Notice) -> &mut Notice {
        let place = self.effects.notices.len();
        self.effects.notices.push(Notice { turn: self.opened_turn, ..notice });
        &mut self.effects.notices[place]
    }
}
