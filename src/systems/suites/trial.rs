//! One system's rules, driven by typed commands, with its state in reach.

use std::collections::BTreeMap;

use super::setup;
use crate::battle::map::Map;
use crate::battle::{Context, RulesOf, System, muster};
use crate::engine::ask::{Draft, Question};
use crate::engine::random::{Seed, Stream};
use crate::engine::{self, Actor, Ask, DialogueStop, Effects, FixedRolls, Player, Refusal, Seat};
use crate::map;

/// Wherever a method takes `who`, it is seats or sides by name, parted by commas, or `umpire`,
/// `neutral` (an umpire who sees all) or `nobody`. Each side is one player.
pub struct Trial<S> {
    pub state: S,
    map: Option<Map>,
    /// Of the last change.
    pub effects: Effects,
    players: BTreeMap<Seat, Player>,
    stream: Stream,
    fixed_rolls: FixedRolls,
}

impl<S: System> Trial<S> {
    pub fn sample(options: &[(&str, &str)]) -> Self {
        Self::new(S::ABOUT.sample.built_in, options)
    }

    pub fn new(armies: &str, options: &[(&str, &str)]) -> Self {
        Self::dealt(armies, options, "").unwrap()
    }

    /// Starts with these cards on top of the deck, or gives the roster's fault.
    pub fn dealt(armies: &str, options: &[(&str, &str)], cards: &str) -> Result<Self, Refusal> {
        let setup = setup(RulesOf::<S>::RULES, armies, options)?;
        let mut state = muster::<S>(&setup)?;
        let forces = state.forces();
        let players =
            forces.seats.iter().map(|&seat| (seat, Player(forces[seat].side.0))).collect();
        let mut stream = Stream::new(&Seed::from_number(1), &[]);
        let mut fixed_rolls = FixedRolls::default();
        fixed_rolls.fix_cards(cards);
        let nobody = Actor::default();
        let mut base = engine::Context::new(&mut stream, &mut fixed_rolls, &players, &nobody);
        let mut map = Map::of(&setup, Default::default()).unwrap();
        map.iter_mut().for_each(|map| map.deploy(&state));
        let mut cx = Context::new(&mut base, map, 0);
        state.start(&setup, &mut cx)?;
        let (map, effects) = (cx.map, base.finish());
        Ok(Self { state, map, effects, players, stream, fixed_rolls })
    }

    pub fn dice(&mut self, faces: &[u32]) -> &mut Self {
        self.fixed_rolls.dice.extend(faces);
        self
    }

    /// The next cards to be drawn, parted by commas or else by spaces.
    pub fn cards(&mut self, cards: &str) -> &mut Self {
        self.fixed_rolls.fix_cards(cards);
        self
    }

    pub fn actor(&self, who: &str) -> Actor {
        let mut actor = Actor::default();
        for name in who.split(',').map(str::trim).filter(|name| *name != "nobody") {
            actor.sees_all |= name == "neutral";
            if name == "umpire" || name == "neutral" {
                actor.umpire = true;
                continue;
            }
            let forces = self.state.forces();
            let named = |&&seat: &&Seat| {
                forces.name(seat) == name || forces.sides[forces[seat].side.0] == name
            };
            assert!(self.players.keys().any(|seat| named(&seat)), "{name} is no seat or side");
            actor.seats.extend(self.players.keys().filter(named));
        }
        actor
    }

    /// Plays `verb arg:value …`, passing any warning, and gives what everyone was told.
    #[track_caller]
    pub fn play(&mut self, who: &str, command: &str) -> String {
        match self.attempt(who, command, u8::MAX) {
            Ok(()) => self.heard("nobody"),
            Err(pause) => panic!("{who}> {command}: {pause:?}"),
        }
    }

    #[track_caller]
    pub fn refusal(&mut self, who: &str, command: &str) -> String {
        match self.attempt(who, command, u8::MAX) {
            Err(DialogueStop::Refused(refusal)) => refusal.0,
            other => panic!("{who}> {command} was not refused: {other:?}"),
        }
    }

    /// The question or warning at which a command stops.
    #[track_caller]
    pub fn question(&mut self, who: &str, command: &str) -> Question {
        match self.attempt(who, command, 0) {
            Err(DialogueStop::Asks(question)) => *question,
            other => panic!("{who}> {command} asked nothing: {other:?}"),
        }
    }

    /// Runs any rule as the service would, such as `time_out` or `correct`.
    pub fn change(
        &mut self,
        who: &str,
        rule: impl FnOnce(&mut S, &Actor, &mut Context) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let (by, mut next) = (self.actor(who), self.state.clone());
        let mut base =
            engine::Context::new(&mut self.stream, &mut self.fixed_rolls, &self.players, &by);
        let mut cx = Context::new(&mut base, self.map.clone(), self.state.turn());
        rule(&mut next, &by, &mut cx)?;
        next.check().unwrap();
        self.map = cx.map;
        self.map.iter_mut().for_each(|map| map.deploy(&next));
        (self.state, self.effects) = (next, base.finish());
        Ok(())
    }

    /// Puts a counter on a spot, and says nothing.
    pub fn place(&mut self, name: &str, at: &str) -> &mut Self {
        let forces = self.state.forces();
        let id = forces.all().find(|&id| forces.name(id) == name).expect("a known name");
        let moves = self.map_of("neutral").unwrap().place(&[id], at, None).unwrap();
        let Map { field, positions, .. } = self.map.as_mut().unwrap();
        positions.apply(&moves, field).unwrap();
        self
    }

    pub fn map_of(&self, who: &str) -> Option<map::View> {
        Some(self.map.as_ref()?.view(&self.state, &Default::default(), &self.actor(who)))
    }

    fn view(&self, who: &str) -> S::View {
        match self.map_of(who) {
            Some(map) => self.state.view_with_map(&self.actor(who), &map.into()),
            None => self.state.view(&self.actor(who)),
        }
    }

    /// Plays the default for each of these seats that is awaited, and gives what everyone was told.
    pub fn time_out(&mut self, who: &str) -> String {
        self.change(who, |state, by, cx| {
            by.seats.iter().try_for_each(|&seat| {
                let awaited = state.awaited().iter().any(|wait| wait.seat == seat);
                if awaited { state.time_out(seat, cx) } else { Ok(()) }
            })
        })
        .unwrap();
        self.heard("nobody")
    }

    /// What the last change told them, a line a notice.
    pub fn heard(&self, who: &str) -> String {
        let viewer = self.actor(who);
        let notices =
            self.effects.notices.iter().filter(|notice| notice.audience.includes(&viewer));
        notices.map(|notice| notice.text.to_string()).collect::<Vec<_>>().join("\n")
    }

    /// Their panel as plain lines.
    pub fn panel(&self, who: &str) -> String {
        let panel = S::panel(&self.view(who));
        let mut lines = vec![panel.status];
        lines.extend(panel.prompt.map(|prompt| prompt.to_string()));
        for section in panel.sections {
            lines.push(section.heading);
            lines.extend(section.lines.iter().map(ToString::to_string));
        }
        lines.join("\n")
    }

    /// By name.
    pub fn awaited(&self) -> Vec<&str> {
        self.state.awaited().iter().map(|wait| self.state.forces().name(wait.seat)).collect()
    }

    fn attempt(&mut self, who: &str, command: &str, confirmed: u8) -> Result<(), DialogueStop> {
        let (name, args) = command.split_once(' ').unwrap_or((command, ""));
        let verb = S::VERBS.iter().find(|verb| verb.spec.name == name).expect("a known verb");
        let draft = Draft { confirmed, ..Draft::parse(&verb.spec, args)? };
        let action = (verb.ask)(&self.view(who), &mut Ask::new(&verb.spec, draft))?;
        Ok(self.change(who, |state, by, cx| state.apply(by, action, cx))?)
    }
}
