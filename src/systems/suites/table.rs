//! A seeded game of any system, with people around it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{setup, tapper};
use crate::battle::desk::UMPIRE_STEP;
use crate::battle::{Battle, Change, Rules, army, map};
use crate::dispatches::Letter;
use crate::engine::ask::{Answer, Draft};
use crate::engine::random::{Seed, Stream};
use crate::engine::roster::Entry;
use crate::engine::{
    Actor, Ask, Context, Effects, EntryId, Failure, FixedRolls, Player, Seat, Setup,
};

pub struct Table {
    pub rules: &'static dyn Rules,
    pub battle: Box<dyn Battle>,
    /// The players, the first of them also umpire, and then a neutral umpire.
    pub people: Vec<Actor>,
    /// Names the game in a failure.
    pub name: String,
    pub filed: Vec<Value>,
    /// What the next change draws, as far as the piles hold it.
    pub fixed_rolls: FixedRolls,
    setup: Arc<Setup>,
    players: BTreeMap<Seat, Player>,
    stream: Stream,
}

/// One step of a random game.
#[derive(Debug)]
pub enum Move {
    Act(Actor, Value),
    TimeOut(Seat),
    Send(Actor, Letter),
    CarryOn,
}

impl Move {
    /// `/army` may refuse what it offered: a name that is taken, or a loss that the rules lack.
    /// A system may refuse to let several counters move at once.
    pub fn may_be_refused(&self) -> bool {
        matches!(self, Move::Act(_, action) if action["map"]["move"].get(1).is_some())
            || matches!(self, Move::Act(_, action) if ["add", "record", "rename", "transfer"].iter().any(|it| action["army"].get(it).is_some()))
    }
}

impl Table {
    /// By the seed, a player has a side, or a seat, or every other seat of a side.
    pub fn new(
        rules: &'static dyn Rules,
        options: &[(&str, &str)],
        seed: u64,
    ) -> (Self, ChaCha8Rng) {
        Self::with_armies(rules, rules.about().sample.built_in, options, seed)
    }

    pub fn with_armies(
        rules: &'static dyn Rules,
        armies: &str,
        options: &[(&str, &str)],
        seed: u64,
    ) -> (Self, ChaCha8Rng) {
        let setup = setup(rules, armies, options).unwrap();
        let mut groups: BTreeMap<(usize, usize), Actor> = BTreeMap::new();
        for (place, seat) in rules.seats(&setup).unwrap().into_iter().enumerate() {
            let team_mate = [0, place, place % 2][seed as usize % 3];
            groups
                .entry((setup.roster.entry(seat).side.0, team_mate))
                .or_default()
                .seats
                .insert(seat);
        }
        let mut people: Vec<Actor> = groups.into_values().collect();
        let seated = people.iter().enumerate();
        let players = seated
            .flat_map(|(index, actor)| actor.seats.iter().map(move |seat| (*seat, Player(index))))
            .collect();
        people[0].umpire = true;
        people.push(Actor { umpire: true, sees_all: true, ..Actor::default() });
        let mut stream = Stream::new(&Seed::from_number(seed), &[]);
        let (mut fixed_rolls, nobody) = (FixedRolls::default(), Actor::default());
        let battle = rules
            .start(
                &setup,
                &Default::default(),
                &mut Context::new(&mut stream, &mut fixed_rolls, &players, &nobody),
            )
            .unwrap();
        let name = format!("{} {options:?} seed {seed}", rules.about().id);
        let table = Self {
            rules,
            battle,
            people,
            name,
            filed: Vec::new(),
            fixed_rolls,
            setup: Arc::new(setup),
            players,
            stream,
        };
        (table, ChaCha8Rng::seed_from_u64(seed))
    }

    /// The same game, saved and loaded.
    pub fn reloaded(&self) -> Self {
        Self {
            rules: self.rules,
            battle: self.rules.load(&self.battle.save().unwrap(), &self.setup).unwrap(),
            people: self.people.clone(),
            name: self.name.clone(),
            filed: self.filed.clone(),
            fixed_rolls: FixedRolls::default(),
            setup: Arc::clone(&self.setup),
            players: self.players.clone(),
            stream: self.stream.clone(),
        }
    }

    pub fn runner(&self, seat: Seat) -> &Actor {
        &self.people[self.players[&seat].0]
    }

    /// Mostly by somebody who is awaited.
    pub fn next_move(&self, rng: &mut ChaCha8Rng) -> Option<Move> {
        if rng.random_ratio(1, 10) {
            return super::post::dispatch(&*self.battle, self.people.choose(rng)?, rng);
        }
        let awaited = self.battle.awaited().choose(rng).map(|wait| wait.seat);
        let by = match (awaited, rng.random_range(0..20)) {
            (_, ..12) if self.battle.awaits_umpire() => return Some(Move::CarryOn),
            _ if self.battle.awaits_umpire() => self.people.last()?,
            (Some(seat), 0 | 1) => return Some(Move::TimeOut(seat)),
            (Some(seat), 5..) => self.runner(seat),
            _ => self.people.choose(rng)?,
        };
        if rng.random_ratio(1, 10) {
            return self.change_of_army(by, rng).map(|action| Move::Act(by.clone(), action));
        }
        if self.battle.positions().is_some() && rng.random_ratio(1, 5) {
            let (spec, _) = map::VERBS
                .choose_weighted(rng, |it| if it.0.name == "move" { 5 } else { 1 })
                .ok()?;
            let ask = |ask: &mut Ask| map::ask(&*self.battle, by, ask);
            return tapper::tap_if_offered(spec, Draft::default(), &ask, rng)
                .map(|it| Move::Act(by.clone(), it));
        }
        tapper::tap(self.rules, &*self.battle.view(by), rng)
            .map(|action| Move::Act(by.clone(), action))
    }

    /// Reinforcements are copies of an entry that is there already, with all that is under it.
    fn change_of_army(&self, by: &Actor, rng: &mut ChaCha8Rng) -> Option<Value> {
        let (spec, _) = army::VERBS.choose(rng)?;
        let (forces, mut draft) = (self.battle.forces(), Draft::default());
        let fresh = format!("New {}", rng.random_range(0..1000));
        if spec.name == "add" {
            let model =
                *Vec::from_iter(forces.all().filter(|_| forces.all().count() < 60)).choose(rng)?;
            let ids: Vec<EntryId> = [model].into_iter().chain(forces.under(model)).collect();
            let place = |id| ids.iter().position(|it| it.0 == id);
            let copy = |&id: &EntryId| Entry {
                parent: forces[id].parent.and_then(place),
                ..forces[id].clone()
            };
            let mut entries: Vec<Entry> = ids.iter().map(copy).collect();
            let arrives = rng.random_ratio(1, 4).then(|| self.battle.turn() + 1);
            entries[0] =
                Entry { name: fresh, reserve: rng.random(), arrives, ..entries[0].clone() };
            let (side, under) = (forces[model].side, forces.superior(model));
            return Some(json!({ "army": army::Action::Add { side, under, entries } }));
        }
        draft.answers.extend((spec.name == "rename").then_some(("name", Answer::Typed(fresh))));
        let ask = |ask: &mut Ask| army::ask(&*self.battle, by, ask);
        tapper::tap_if_offered(spec, draft, &ask, rng)
    }

    /// Goes back to a saved battle, as an undo or a rewind does.
    pub fn restore(&mut self, saved: &RawValue, filed: usize) {
        let later = Arc::clone(self.battle.forces());
        self.battle = self.rules.load(saved, &self.setup).unwrap();
        self.battle.remember(&later);
        self.filed.truncate(filed);
        self.share_out_seats();
    }

    /// A new seat goes to the player above it, or to the first of its side.
    fn share_out_seats(&mut self) {
        let forces = self.battle.forces();
        self.players.retain(|seat, _| forces.seats.contains(seat));
        for seat in forces.listed().filter(|seat| forces.seats.contains(seat)) {
            let friends = forces.listed().filter(|&it| forces[it].side == forces[seat].side);
            let heir = forces.chain(seat).chain(friends).find_map(|it| self.players.get(&it));
            self.players.insert(seat, *heir.unwrap());
        }
        for (player, actor) in self.people.iter_mut().enumerate() {
            actor.seats =
                self.players.iter().filter(|it| it.1.0 == player).map(|it| *it.0).collect();
        }
    }

    pub fn play(&mut self, next: &Move) -> Result<Effects, Failure> {
        match next {
            Move::Act(by, action) => self.change(by, Change::Apply(by, action)),
            Move::TimeOut(seat) => self.change(&self.runner(*seat).clone(), Change::TimeOut(*seat)),
            Move::Send(by, letter) => self.change(by, Change::Send(by, letter)),
            Move::CarryOn => self.change(&Actor::default(), Change::CarryOn),
        }
    }

    pub fn change(&mut self, by: &Actor, change: Change) -> Result<Effects, Failure> {
        let (mut stream, mut fixed_rolls) =
            (self.stream.clone(), std::mem::take(&mut self.fixed_rolls));
        let mut cx = Context::new(&mut stream, &mut fixed_rolls, &self.players, by);
        cx.umpire_steps =
            self.setup.option(UMPIRE_STEP.name) == "on" && self.rules.has_umpire_step(&self.setup);
        self.battle.change(change, &mut cx)?;
        let effects = cx.finish();
        self.stream = stream;
        self.share_out_seats();
        self.filed.extend(effects.filed.iter().cloned());
        Ok(effects)
    }
}
