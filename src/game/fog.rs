//! Fog around the battle: who knows which army, and how the lobby keeps it so.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::command::PendingChange;
use super::verbs::SharedVerb;
use super::{Game, GameAccess, GameCommand, SeatHolder, Stage};
use crate::battle::fog;
use crate::engine::ask::find_all;
use crate::engine::words::all_of;
use crate::engine::{
    Actor, Ask, Audience, Choice, DialogueStop, Player, Refusal, Roster, Seat, Setup, Side, Text,
    ensure, text,
};
use crate::forces::{Fog, Forces};

pub(super) const REVEAL: SharedVerb = fog::VERBS[0].0.shared(ask);
pub(super) const SIGHT: SharedVerb = fog::VERBS[1].0.shared(ask);

fn ask(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    fog::ask(access.game.running()?, &access.actor(), ask).map(GameCommand::Play)
}

impl Game {
    pub fn fog(&self) -> Fog {
        Fog::of(&self.state.setup)
    }

    pub fn knows(&self, viewer: &Actor, side: Side) -> bool {
        self.forces().is_known_to(viewer, side)
    }

    pub fn known_forces(&self, viewer: &Actor) -> Cow<'_, Forces> {
        self.forces().known_to(viewer)
    }

    /// The starting roster, with nobody on a hidden side.
    pub fn known_roster(&self, viewer: &Actor) -> Roster {
        let mut armies = self.state.setup.roster.armies();
        for side in self.sides().filter(|&side| !self.knows(viewer, side)) {
            armies[side.0].entries.clear();
        }
        Roster::of_armies(armies).unwrap_or_default()
    }

    pub(super) fn known_seats(&self, viewer: &Actor) -> Vec<Seat> {
        let known = Vec::from_iter(self.sides().map(|side| self.knows(viewer, side)));
        self.state.seats.iter().copied().filter(|&seat| known[self.side_of(seat).0]).collect()
    }

    /// Whose view the board shows. Fog lifts from it when the battle is over.
    pub fn spectator(&self) -> Actor {
        Actor { sees_all: self.fog().is_on() && self.secrets_are_open(), ..Actor::default() }
    }

    /// Closing a lobby opens nothing, or it would be a way to read the enemy's army.
    pub fn secrets_are_open(&self) -> bool {
        self.stage() == Stage::Ended && (self.battle.is_some() || !self.fog().is_on())
    }

    /// An action holds ids, which count the entries of the armies that are listed before its own.
    pub fn shows_actions_to(&self, viewer: &Actor) -> bool {
        viewer.sees_all || !self.fog().is_on()
    }

    /// Adds the sides of its seats, and any that this player has joined in the lobby.
    pub(super) fn with_sides(&self, mut actor: Actor, player: Option<Player>) -> Actor {
        if self.fog().is_on() {
            let joined = self.people().joined.iter().filter(|it| Some(it.1) == player);
            let seated = actor.seats.iter().map(|&seat| self.side_of(seat));
            actor.sides = joined.map(|it| it.0).chain(seated).collect();
            // Nobody would see what an umpire who plays did with the armies or the map.
            actor.umpire &= self.people().neutral;
        }
        actor
    }

    /// Joins a hidden side. A commander who is not there is passed over, since a refusal would let
    /// anyone try names without joining.
    pub(super) fn join_unseen(
        &self,
        side: Side,
        open: &[Seat],
        commander: Option<&str>,
    ) -> GameCommand {
        let offers = open.iter().map(|&seat| Choice::new((), self.seat_name(seat)).offer);
        let found = commander.and_then(|typed| find_all(&Vec::from_iter(offers), typed).ok());
        let seats = match found.as_deref() {
            Some(&[place]) => self.with_untaken_below(open[place]),
            _ if self.stage() == Stage::Lobby => Vec::new(),
            _ => open.to_vec(),
        };
        GameCommand::Join { side, seats }
    }

    /// Those who joined a hidden side and then chose nobody get a commander each, from the top.
    pub(super) fn seat_the_undecided(&mut self, side: Side) {
        let mut players = self.players_of(side).into_iter();
        let is_seated = |player: &Player| self.people().seated.values().any(|it| it == player);
        let kept_for_first = usize::from(players.next().is_some_and(|it| !is_seated(&it)));
        let undecided = Vec::from_iter(players.filter(|it| !is_seated(it)));
        let seats = self.vacancies(side).into_iter().skip(kept_for_first);
        self.state.people.seated.extend(seats.zip(undecided));
    }

    /// Tells each side whose seats have changed hands what the public notice left out.
    pub(super) fn tell_seating(&self, before: &BTreeMap<Seat, Player>, to: &mut PendingChange) {
        let now = &self.people().seated;
        for side in self.sides() {
            let has_changed = |seat: &Seat| before.get(seat) != now.get(seat);
            if self.seats_on(side).iter().any(has_changed) {
                let insider = Actor { sides: [side].into(), ..Actor::default() };
                to.tell_to(Audience::Side(side), self.line_up_for(&insider, side)).log_only = true;
            }
        }
    }

    /// Says only that `by` has mustered. Their own sides are named even if nothing changed.
    pub(super) fn tell_secret_muster(
        &mut self,
        by: Player,
        changed: &[Side],
        pending: &mut PendingChange,
    ) {
        let mut sides = self.sides_of(by);
        sides.extend(changed);
        let names = all_of(sides.iter().map(|&side| self.side_name(side)));
        let whom = if sides.is_empty() { "the armies" } else { &names };
        pending.tell(text![by, format!(" musters {whom} in secret.")]);
        self.state.people.secret_armies.extend(sides);
    }

    /// Tells those who may know what `by` has just sent in.
    pub(super) fn tell_sender(&self, by: Player, line: impl Into<Text>, to: &mut PendingChange) {
        let audience = match Vec::from_iter(self.sides_of(by))[..] {
            _ if !self.fog().is_on() => Audience::Everyone,
            [side] => Audience::Side(side),
            _ => Audience::Seats(Vec::new()),
        };
        to.tell_to(audience, line);
    }

    /// Call it as the lobby's setup is replaced. `side_now` gives each old side's new place.
    pub(super) fn check_fog(
        &self,
        new: &Setup,
        side_now: impl Fn(Side) -> Option<Side>,
    ) -> Result<(), Refusal> {
        for army in new.roster.armies() {
            Fog::of(new).check_size(army.entries.len(), new.roster.sides.len())?;
        }
        // The log and the record of who knows what name a side by its place.
        ensure!(
            self.people().secret_armies.is_empty()
                || self.sides().all(|side| side_now(side) == Some(side)),
            "Once an army is secret, the sides keep their order: {}. List them so.",
            all_of(&self.state.setup.roster.sides)
        );
        Ok(())
    }

    /// Call it after the lobby's options have changed.
    pub(super) fn follow_fog(&mut self, was: Fog, pending: &mut PendingChange) {
        if was.is_on() == self.fog().is_on() {
            return;
        }
        if !was.is_on() && !self.has_secret_briefings() {
            self.state.people.forget_knowledge();
        }
        self.state.people.secret_armies.clear();
        self.state.deployment = Default::default();
        if self.fog().is_on() {
            pending.tell(
                "From now on each side musters and deploys in secret. The armies as they stand \
                 have been public, so send your own with /game roster.",
            );
        }
    }
}

impl GameAccess {
    pub fn actor(&self) -> Actor {
        self.game.actor(self.user.id)
    }

    /// The players whose maps they may look at.
    pub fn eyes(&self) -> Result<Vec<Choice<SeatHolder>>, Refusal> {
        let game = &self.game;
        ensure!(
            game.fog().is_on() && game.battle().is_some() && self.actor().sees_all,
            "Only a neutral umpire looks through a player’s eyes, and only in a battle with fog."
        );
        let players = game.people().players().into_iter();
        Ok(players.map(|player| self.choice(SeatHolder::Player(player))).collect())
    }

    /// Whether they may lift the fog, or write armies that are not their own.
    pub(super) fn may_open_armies(&self) -> Result<(), Refusal> {
        let (game, actor) = (&self.game, self.actor());
        let mut secret = game.people().secret_armies.iter();
        ensure!(
            !(game.fog().is_on() && self.is_overseen())
                && secret.all(|&side| game.knows(&actor, side)),
            "In fog you can change only your own army, sent by itself. Only a neutral umpire can \
             change another side’s secret army, or lift the fog from it."
        );
        Ok(())
    }

    /// The lobby's roster with this side's army replaced.
    pub(super) fn with_army(&self, side: Side, army: Roster) -> Result<Roster, Refusal> {
        let (game, setup) = (&self.game, &self.game.state.setup);
        if game.fog().is_on() {
            if !game.knows(&self.actor(), side) {
                self.may_open_armies()?;
            }
            game.fog().check_size(army.entries.len(), setup.roster.sides.len())?;
            // It is tried against its own double, so that the verdict owes nothing to the enemy's.
            let sides = setup.roster.sides.iter();
            let doubles = sides.map(|name| Roster { sides: vec![name.clone()], ..army.clone() });
            game.rules.seats(&Setup { roster: Roster::of_armies(doubles)?, ..setup.clone() })?;
        }
        let mut armies = setup.roster.armies();
        armies[side.0] = army;
        Roster::of_armies(armies)
    }
}
