//! What is on its way to whom: the letters of players and of the umpire, under any rules. Pure.
//!
//! Nothing here sets the undo barrier or tells everyone, for that would betray a dispatch. An undo
//! leaves dispatches as they are instead: see [`Dispatches::outlive`].

mod courier;
mod dialogue;
mod letter;
mod reading;

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::courier::{COURIER_RISK, COURIERS, Couriers, Ride};
pub use self::dialogue::{MESSAGE, TELL, Writer};
pub use self::letter::{LONGEST_TEXT, Letter, Party, one_line, quote, when};
use crate::engine::{
    Actor, Audience, Context, EntryId, GameOption, Notice, Refusal, Seat, Setup, Values, ensure,
};
use crate::forces::Forces;
use crate::map::{self, Arm, Point, Quantity, Unit};

/// This many turns after its journey ends, a dispatch leaves the state and is only in the log.
const TURNS_AT_HAND: u32 = 5;
/// Commanders who are this near each other on the map stand together.
const EARSHOT: Quantity = Quantity::whole(100, Unit::M);
/// Tells a filed dispatch from a system's own papers.
const PAPER: &str = "dispatch";

pub const FREE_TALK: GameOption = GameOption {
    name: "free-talk",
    help: "Whether a side’s dispatches to itself take time",
    values: Values::OneOf(&[
        ("off", "they travel as orders do"),
        ("on", "they arrive at once, so a side talks freely"),
    ]),
};

/// What dispatches need of a battle's rules.
pub trait Field {
    fn forces(&self) -> &Forces;
    fn turn(&self) -> u32;
    /// The true one.
    fn map(&self) -> Option<&map::View>;
    /// In turns. `None` is by word of mouth, which nothing holds up.
    fn delay(&self, from: Seat, to: Seat) -> Option<u32>;
    fn reception(&self, seat: Seat) -> Reception;
}

/// Whether a dispatch can be handed to a commander just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reception {
    Open,
    Waits,
    /// The commander neither reads nor writes any more.
    Gone,
}

/// It is stored as JSON, so its fields are a promise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dispatches {
    free_talk: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    couriers: Option<Couriers>,
    /// How many have been sent.
    count: u32,
    /// In order of writing, but for those filed. After the end it has them all.
    list: Vec<Dispatch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dispatch {
    /// Only the umpire may see it.
    number: u32,
    pub letter: Letter,
    /// The turn in which it left.
    pub left: u32,
    /// One for each player whom it is for. A dispatch to the umpire has none.
    pub copies: Vec<Delivery>,
    /// It is to the umpire, who has yet to answer it or to carry on.
    #[serde(default)]
    is_question: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Delivery {
    /// It travels to this commander.
    pub to: Seat,
    /// That one, and the others whom it was for that the same player ran.
    readers: Vec<Seat>,
    /// The first turn in which it can arrive.
    due: u32,
    /// Where its courier has got to, until they have found the receiver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rider: Option<Point>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    OnItsWay,
    Arrived(u32),
    Taken {
        turn: u32,
        by: EntryId,
    },
    /// Its receiver was gone.
    Undeliverable,
}

impl Dispatches {
    pub fn new(setup: &Setup) -> Self {
        Self {
            free_talk: setup.option(FREE_TALK.name) == "on",
            couriers: Couriers::of(setup),
            ..Self::default()
        }
    }

    pub fn has_couriers(&self) -> bool {
        self.couriers.is_some()
    }

    /// Between two commanders of a side as they stand, with nothing in the way.
    pub fn turns_between(&self, field: &dyn Field, from: Seat, to: Seat) -> u32 {
        let travels = !self.free_talk && !are_together(field, from, to);
        let Some(delay) = field.delay(from, to).filter(|_| travels) else { return 0 };
        let ride = field.map().filter(|_| self.has_couriers()).and_then(|map| {
            let route = map.battlefield().route(map.counter(from)?.at, map.counter(to)?.at)?;
            let pace = map.battlefield().allowance(Arm::Horse).0.unsigned_abs();
            Some(route.cost.0.unsigned_abs().div_ceil(pace.max(1)))
        });
        ride.unwrap_or(delay)
    }

    pub fn sent_by(&self, from: Party, turn: u32) -> usize {
        self.list.iter().filter(|it| it.letter.from == from && it.left == turn).count()
    }

    /// No refusal, and nothing that its writer is told, depends on what becomes of it.
    pub fn send(
        &mut self,
        field: &dyn Field,
        by: &Actor,
        letter: Letter,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let (forces, turn) = (field.forces(), field.turn());
        let is_seat = |party| !matches!(party, Party::Commander(it) if !forces.seats.contains(&it));
        let (may, writer) = match letter.from {
            Party::Commander(seat) => (by.runs(seat), Some(seat)),
            from => (by.umpire && from == Party::Umpire, None),
        };
        ensure!(may && is_seat(letter.from) && is_seat(letter.to), "That dispatch cannot be sent.");
        letter.from.may_send_more(self.sent_by(letter.from, turn), forces)?;

        let mut by_player: BTreeMap<_, Vec<Seat>> = BTreeMap::new();
        for seat in letter.readers(forces, forces.listed().filter(|it| forces.seats.contains(it))) {
            by_player.entry(cx.player_of(seat)).or_default().push(seat);
        }
        if matches!(letter.to, Party::Side(_)) && !letter.is_truce(forces) {
            by_player.retain(|player, _| writer.is_none_or(|own| cx.player_of(own) != *player));
        }
        let audience = Audience::Seats(Vec::from_iter(writer));
        cx.add(Notice { audience, ..letter.sent(&forces.known_to(by), Some(turn)) });
        let is_question = letter.to == Party::Umpire;
        if is_question {
            cx.add(Notice { rings: true, ..letter.received(&in_full(forces), Some(turn)) });
        }
        if writer.is_none() {
            self.answer(&letter.readers(forces, forces.seats.iter().copied()));
        }

        self.count += 1;
        let mut dispatch =
            Dispatch { number: self.count, letter, left: turn, copies: Vec::new(), is_question };
        let mut at_once = Vec::new();
        for readers in by_player.into_values() {
            let stands = |&&seat: &&Seat| field.reception(seat) != Reception::Gone;
            let Some(&to) = readers.iter().find(stands).or(readers.first()) else { continue };
            let delay = match writer {
                None => Some(dispatch.letter.delay).filter(|&turns| turns > 0),
                Some(_) if self.free_talk && !dispatch.letter.is_truce(forces) => None,
                Some(from) => field.delay(from, to).filter(|_| !are_together(field, from, to)),
            };
            let start = |map: &map::View| map.counter(to).and(map.counter(writer?)).map(|it| it.at);
            let rider = self.couriers.and(delay).and(field.map()).and_then(start);
            at_once.push(delay.is_none());
            let due = turn + rider.map_or(delay.unwrap_or(0), |_| 1);
            dispatch.copies.push(Delivery { to, readers, due, rider, fate: Fate::OnItsWay });
        }
        dispatch.deliver(field, |place| at_once.get(place) == Some(&true), cx);
        self.list.push(dispatch);
        Ok(())
    }

    /// Once a turn: hands over what is due, and files what is old.
    pub fn deliver(&mut self, field: &dyn Field, cx: &mut Context) -> Result<(), Refusal> {
        for dispatch in &mut self.list {
            self.couriers.into_iter().for_each(|couriers| dispatch.ride(couriers, field, cx));
            dispatch.deliver(field, |_| false, cx);
        }
        let is_spent = |it: &mut Dispatch| {
            let mut turns = it.copies.iter().map(|copy| copy.fate.turn()).chain([Some(it.left)]);
            turns.all(|turn| turn.is_some_and(|turn| turn + TURNS_AT_HAND <= field.turn()))
        };
        let mut spent = self.list.extract_if(.., is_spent);
        spent.try_for_each(|dispatch| cx.file(&BTreeMap::from([(PAPER, dispatch)])))
    }

    /// The umpire has dealt with the questions of these commanders.
    pub fn answer(&mut self, seats: &[Seat]) {
        for dispatch in &mut self.list {
            dispatch.is_question &=
                !matches!(dispatch.letter.from, Party::Commander(it) if seats.contains(&it));
        }
    }

    /// After an undo: takes over from the later state, and keeps what the undone action had filed.
    pub fn outlive(&mut self, later: &Self) {
        let earlier = std::mem::replace(self, later.clone()).list;
        let is_filed = |it: &Dispatch| later.list.iter().all(|kept| kept.number != it.number);
        self.list.extend(earlier.into_iter().filter(is_filed));
        self.list.sort_by_key(|dispatch| dispatch.number);
    }

    /// Takes a filed paper back, if it is a dispatch.
    pub fn retrieve(&mut self, paper: &Value) -> serde_json::Result<bool> {
        let Some(paper) = paper.get(PAPER) else { return Ok(false) };
        let dispatch = Dispatch::deserialize(paper)?;
        if let Err(place) = self.list.binary_search_by_key(&dispatch.number, |it| it.number) {
            self.list.insert(place, dispatch);
        }
        Ok(true)
    }
}

/// With the names that tell namesakes on different sides apart, which fog keeps from players.
fn in_full(forces: &Forces) -> Cow<'_, Forces> {
    forces.known_to(&Actor { sees_all: true, ..Actor::default() })
}

fn are_together(field: &dyn Field, one: Seat, other: Seat) -> bool {
    let is_near = |map: &map::View| Some(map.distance(one, other)? <= map.ground().length(EARSHOT));
    field.map().and_then(is_near) == Some(true)
}

impl Dispatch {
    fn ride(&mut self, couriers: Couriers, field: &dyn Field, cx: &mut Context) {
        let (forces, turn, letter) = (field.forces(), field.turn(), &self.letter);
        let side = letter.from.side(forces).filter(|_| !letter.is_truce(forces));
        for copy in self.copies.iter_mut().filter(|copy| copy.due <= turn) {
            let Some((at, map)) = copy.rider.take().zip(field.map()) else { continue };
            match couriers.ride(map, at, copy.to, side, cx) {
                Ride::Arrives => {}
                Ride::Reaches(point) => copy.rider = Some(point),
                Ride::TakenBy(by) => {
                    copy.fate = Fate::Taken { turn, by };
                    let read = letter.taken(forces, self.left, by);
                    let audience = Audience::Seats(vec![forces.seat_of(by)]);
                    cx.add(Notice { audience, rings: true, ..read });
                }
            }
        }
    }

    /// `by_mouth` says, of a place among the copies, that nothing holds that one up.
    fn deliver(&mut self, field: &dyn Field, by_mouth: impl Fn(usize) -> bool, cx: &mut Context) {
        let (forces, turn, mut is_told) = (field.forces(), field.turn(), false);
        for (place, copy) in self.copies.iter_mut().enumerate() {
            if copy.fate != Fate::OnItsWay || copy.due > turn || copy.rider.is_some() {
                continue;
            }
            copy.fate = match forces.presence(copy.to).map(|_| field.reception(copy.to)) {
                None => Fate::Undeliverable,
                _ if self.letter.from == Party::Umpire => Fate::Arrived(turn),
                Some(Reception::Gone) => Fate::Undeliverable,
                Some(Reception::Waits) if !by_mouth(place) => Fate::OnItsWay,
                Some(_) => Fate::Arrived(turn),
            };
            let audience = match self.letter.to {
                _ if copy.fate != Fate::Arrived(turn) => continue,
                Party::Everyone if std::mem::replace(&mut is_told, true) => continue,
                Party::Everyone => Audience::Everyone,
                _ => Audience::Seats(copy.readers.clone()),
            };
            let read = self.letter.received(forces, Some(self.left));
            cx.add(Notice { audience, rings: true, ..read });
        }
    }
}

impl Fate {
    /// The turn in which its journey ended. One that was undeliverable can be filed at once.
    fn turn(self) -> Option<u32> {
        match self {
            Fate::OnItsWay => None,
            Fate::Arrived(turn) | Fate::Taken { turn, .. } => Some(turn),
            Fate::Undeliverable => Some(0),
        }
    }
}
