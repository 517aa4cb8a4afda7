//! Dispatches in a game: who may write, and the briefings of the lobby.
//!
//! Ids can move until the start, so a letter of the lobby is kept here, and logged only then.

use std::collections::BTreeSet;

use super::command::PendingChange;
use super::verbs::SharedVerb;
use super::{Game, GameAccess, GameCommand, OVER, SeatHolder, Stage};
use crate::battle::Change;
use crate::dispatches::{self, Letter, Party, Reception, Writer};
use crate::engine::{
    Actor, Ask, Audience, DialogueStop, Failure, Notice, Player, Refusal, Seat, Side, UserId,
    ensure, strong, text,
};

pub const MESSAGE: SharedVerb = dispatches::MESSAGE.shared(ask_message);
pub const TELL: SharedVerb = dispatches::TELL.shared(ask_tell);

fn ask_message(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let (game, user) = (&access.game, access.user.id);
    ensure!(game.stage() != Stage::Ended, "{OVER}");
    ensure!(!game.actor(user).sees_all, "As umpire you write with /umpire tell.");
    Ok(GameCommand::Send(vec![game.writer(user).message(ask)?]))
}

fn ask_tell(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    Ok(GameCommand::Send(access.game.writer(access.user.id).tell(ask)?))
}

impl Game {
    fn writer(&self, user: UserId) -> Writer<'_> {
        let (actor, battle) = (self.actor(user), self.battle());
        let forces = self.known_forces(&actor);
        let seats = Vec::from_iter(forces.listed().filter(|it| self.state.seats.contains(it)));
        let able = |seat| match battle.map(|battle| battle.reception(seat)) {
            Some(Reception::Gone) => Err(Refusal(format!(
                "{} is gone, and writes only to the umpire.",
                forces.name(seat)
            ))),
            _ => Ok(()),
        };
        let own = seats.iter().filter(|&&seat| actor.runs(seat));
        let mut own = Vec::from_iter(own.map(|&seat| (Party::Commander(seat), able(seat))));
        let sides = self.people().find(user).map(|me| self.sides_of(me)).unwrap_or_default();
        for side in sides {
            if own.iter().all(|(own, _)| own.side(&forces) != Some(side)) {
                own.push((Party::Side(side), Ok(())));
            }
        }
        Writer {
            commanders: seats,
            forces,
            own,
            sent: Box::new(move |from| match battle {
                Some(battle) => battle.dispatches().sent_by(from, battle.turn()),
                None => self.state.briefings.iter().filter(|it| it.from == from).count(),
            }),
            has_neutral_umpire: self.people().neutral,
            in_lobby: battle.is_none(),
            armies_are_hidden: self.fog().is_on(),
        }
    }

    /// It is not logged as a play, since an undo keeps dispatches and must not send them again.
    pub(super) fn send(
        &mut self,
        by: Player,
        actor: &Actor,
        letters: Vec<Letter>,
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        let is_neutral = self.people().neutral && self.people().umpire == by;
        if !is_neutral && letters.iter().any(|letter| letter.from == Party::Umpire) {
            pending.tell(text![by, ", as umpire, sends a dispatch."]);
        }
        // A campaign's organiser has the umpire's rights too.
        let actor = &Actor { umpire: true, ..actor.clone() };
        for letter in letters {
            if self.battle.is_some() {
                self.change(actor, Change::Send(actor, &letter), pending)?;
                continue;
            }
            if letter.to == Party::Everyone && letter.delay == 0 {
                let notice = letter.received(self.forces(), None);
                pending.effects.notices.push(Notice { audience: Audience::Everyone, ..notice });
            }
            let had_secrets = self.has_secret_briefings() || self.fog().is_on();
            self.state.briefings.push(letter);
            if !had_secrets && self.has_secret_briefings() {
                self.state.people.forget_knowledge();
            }
        }
        Ok(())
    }

    /// Whether somebody could learn a secret by changing sides before the start.
    pub(super) fn has_secret_briefings(&self) -> bool {
        let mut letters = self.state.briefings.iter();
        letters.any(|letter| letter.delay == 0 && letter.to.side(self.forces()).is_some())
    }

    /// A commander whom nobody has taken by name has no reader until the start.
    fn is_party(&self, player: Player, party: Party) -> bool {
        match party {
            Party::Umpire => self.people().neutral && self.people().umpire == player,
            Party::Commander(seat) => self.people().holder(seat) == SeatHolder::Player(player),
            Party::Side(side) => self.players_of(side).contains(&player),
            Party::Everyone => self.people().players().contains(&player),
        }
    }

    /// Who may read which of the lobby's letters, by its place.
    pub(super) fn briefed(&self) -> BTreeSet<(Player, usize)> {
        let letters = self.state.briefings.iter().enumerate().filter(|(_, it)| it.delay == 0);
        let readers = letters.flat_map(|(place, letter)| {
            let people = self.people().users().map(|(player, _)| player);
            people.filter(|&player| self.is_party(player, letter.to)).map(move |it| (it, place))
        });
        readers.collect()
    }

    /// Rings whoever has come by a letter of the lobby, as by taking its seat.
    pub(super) fn hand_out_briefings(
        &self,
        before: &BTreeSet<(Player, usize)>,
        sender: Option<Player>,
        pending: &mut PendingChange,
    ) {
        for &(player, place) in self.briefed().difference(before).filter(|it| Some(it.0) != sender)
        {
            let letter = self.state.briefings.get(place);
            let reader = self.people().person(player).user.as_ref().map(|it| self.actor(it.id));
            let forces = self.known_forces(&reader.unwrap_or_default());
            pending.calls.extend(letter.map(|it| (player, it.received(&forces, None))));
        }
    }

    /// Follows a change of armies. A letter whose receiver is gone goes back to the umpire.
    pub(super) fn readdress_briefings(
        briefings: &mut [Letter],
        side_now: impl Fn(Side) -> Option<Side>,
        seat_now: impl Fn(Seat) -> Option<Seat>,
    ) {
        let now = |party| match party {
            Party::Side(side) => side_now(side).map(Party::Side),
            Party::Commander(seat) => seat_now(seat).map(Party::Commander),
            _ => Some(party),
        };
        for letter in briefings {
            (letter.from, letter.to) = now(letter.from).zip(now(letter.to)).unwrap_or_else(|| {
                letter.delay = 0;
                (Party::Umpire, Party::Umpire)
            });
        }
    }

    /// At the start: logs the lobby's letters, and sends off those that have a delay.
    pub(super) fn post_briefings(&mut self, pending: &mut PendingChange) -> Result<(), Failure> {
        let umpire = &Actor { umpire: true, ..Actor::default() };
        for letter in self.state.briefings.clone() {
            if letter.delay > 0 {
                self.change(umpire, Change::Send(umpire, &letter), pending)?;
            } else if letter.to != Party::Everyone {
                let seats = self.state.seats.iter().copied();
                let mut seats = letter.readers(self.forces(), seats);
                seats.extend(if let Party::Commander(it) = letter.from { Some(it) } else { None });
                let notice = letter.received(self.forces(), None);
                pending.effects.notices.push(Notice { audience: Audience::Seats(seats), ..notice });
            }
        }
        Ok(())
    }

    /// At the end, once the battle has taken back what it filed.
    pub(super) fn open_dispatches(&self, pending: &mut PendingChange) {
        let (forces, notices) = (self.forces(), &mut pending.effects.notices);
        let briefings = self.state.briefings.iter().filter(|letter| letter.delay == 0);
        let briefings = briefings.map(|letter| letter.opened(forces, None, &[]));
        let sent = self.battle().into_iter().flat_map(|it| it.dispatches().opened(forces));
        let mut opened = briefings.chain(sent).peekable();
        if opened.peek().is_some() {
            let heading = Notice::new(Audience::Everyone, strong("Every dispatch is now open."));
            notices.extend([Notice { log_only: true, ..heading }].into_iter().chain(opened));
        }
    }

    /// What a user has at hand, the latest last, each with whether it came this turn or the last.
    /// In the lobby, which has no private log, it has what they wrote too.
    pub fn dispatches_of(&self, user: UserId) -> Vec<(bool, Notice)> {
        let (forces, battle) = (self.forces(), self.battle());
        let Some(me) = self.people().find(user) else { return Vec::new() };
        let turn = battle.map_or(0, |battle| battle.turn());
        let known =
            (!self.state.briefings.is_empty()).then(|| self.known_forces(&self.actor(user)));
        let briefings = self.state.briefings.iter().filter_map(|letter| {
            let forces = known.as_deref()?;
            if letter.delay == 0 && self.is_party(me, letter.to) {
                return Some((turn <= 1, letter.received(forces, None)));
            }
            (battle.is_none() && self.is_party(me, letter.from))
                .then(|| (true, letter.sent(forces, None)))
        });
        let received = battle.map(|it| it.dispatches().received(forces, turn, &self.actor(user)));
        let received = received.into_iter().flatten().map(|(came, it)| (came + 1 >= turn, it));
        briefings.chain(received).collect()
    }
}
