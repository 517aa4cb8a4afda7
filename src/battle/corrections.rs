//! What the umpire can correct. Each is declared once, together with the code that sets it.

use std::ops::RangeInclusive;

use super::Context;
use crate::engine::{Refusal, Seat, Side};

/// A number or a state that the umpire can correct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correctable {
    pub key: CorrectionKey,
    /// Whose it is: a commander, a unit, the clock.
    pub who: String,
    pub name: String,
    pub value: i32,
    pub scale: Scale,
    /// The seat whose secret it is. Others are told only that it was corrected.
    pub secret: Option<Seat>,
    /// The army that it is of, in a system that has fog.
    pub side: Option<Side>,
}

/// Holds until the battle next changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CorrectionKey(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Number {
        min: i32,
        max: i32,
    },
    /// The value is a place in this list.
    Words(&'static [&'static str]),
}

impl Scale {
    pub const YES_NO: Scale = Scale::Words(&["no", "yes"]);

    pub fn spell(self, value: i32) -> String {
        match self {
            Scale::Number { .. } => value.to_string(),
            Scale::Words(words) => words.get(value as usize).map_or("?", |word| word).to_owned(),
        }
    }
}

type Setter<S> = Box<dyn Fn(&mut S, i32, &mut Context) -> Result<(), Refusal>>;

/// The list that a system `S` fills in.
pub struct Corrections<S> {
    pub(super) listed: Vec<Correctable>,
    setters: Vec<Setter<S>>,
    who: String,
    secret: Option<Seat>,
    /// That of the next ones.
    pub side: Option<Side>,
}

impl<S> Corrections<S> {
    pub(super) fn new() -> Self {
        let (listed, setters, who, secret, side) = Default::default();
        Self { listed, setters, who, secret, side }
    }

    pub(super) fn setter(&self, key: CorrectionKey) -> Result<&Setter<S>, Refusal> {
        self.setters.get(key.0).ok_or_else(|| Refusal::new("This game has no such figure."))
    }

    /// Says whose the next ones are, and whose secret.
    pub fn of(&mut self, who: &str, secret: Option<Seat>) {
        (self.who, self.secret) = (who.to_owned(), secret);
    }

    /// One whose setting is a rule of its own.
    pub fn rule(
        &mut self,
        name: &str,
        value: i32,
        scale: Scale,
        set: impl Fn(&mut S, i32, &mut Context) -> Result<(), Refusal> + 'static,
    ) {
        let (key, who) = (CorrectionKey(self.listed.len()), self.who.clone());
        let (name, secret) = (name.to_owned(), self.secret);
        self.listed.push(Correctable { key, who, name, value, scale, secret, side: self.side });
        self.setters.push(Box::new(set));
    }

    pub fn number(
        &mut self,
        name: &str,
        value: u32,
        range: RangeInclusive<u32>,
        set: impl Fn(&mut S, u32) + 'static,
    ) {
        let scale = Scale::Number { min: *range.start() as i32, max: *range.end() as i32 };
        self.plain(name, value as i32, scale, move |game, value| set(game, value.unsigned_abs()));
    }

    pub fn flag(&mut self, name: &str, value: bool, set: impl Fn(&mut S, bool) + 'static) {
        self.plain(name, value.into(), Scale::YES_NO, move |game, value| set(game, value != 0));
    }

    /// One of some values, each with its word.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        name: &str,
        value: T,
        (values, words): (&'static [T], &'static [&'static str]),
        set: impl Fn(&mut S, T) + 'static,
    ) {
        let place = values.iter().position(|it| *it == value).unwrap_or(0);
        self.plain(name, place as i32, Scale::Words(words), move |game, place| {
            set(game, values.get(place as usize).copied().unwrap_or(value));
        });
    }

    pub fn plain(
        &mut self,
        name: &str,
        value: i32,
        scale: Scale,
        set: impl Fn(&mut S, i32) + 'static,
    ) {
        self.rule(name, value, scale, move |game, value, _| {
            set(game, value);
            Ok(())
        });
    }
}
