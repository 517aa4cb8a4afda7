//! Who sits where, and how seats change hands.

use std::collections::BTreeSet;

use super::command::PendingChange;
use super::people::SeatHolder;
use super::{AppliedChange, CommandEnv, Game, People, Stage, State};
use crate::engine::words::{all_of, fold, some_of};
use crate::engine::{
    Actor, Failure, Player, Refusal, Seat, Side, Text, User, UserId, ensure, strong, text,
};

impl Game {
    pub fn sides(&self) -> impl Iterator<Item = Side> + use<> {
        (0..self.state.setup.roster.sides.len()).map(Side)
    }

    pub fn side_name(&self, side: Side) -> &str {
        &self.state.setup.roster.sides[side.0]
    }

    pub fn side_of(&self, seat: Seat) -> Side {
        self.forces()[seat].side
    }

    /// In the lobby, in the order in which they joined.
    pub fn players_of(&self, side: Side) -> Vec<Player> {
        let People { joined, seated, .. } = self.people();
        let seated = seated.iter().map(|(seat, player)| (self.side_of(*seat), *player));
        let mut players = Vec::new();
        for (of, player) in joined.iter().copied().chain(seated) {
            if of == side && !players.contains(&player) {
                players.push(player);
            }
        }
        players
    }

    pub fn vacancies(&self, side: Side) -> Vec<Seat> {
        let vacant = self.people().seats_of(SeatHolder::Nobody, &self.state.seats).into_iter();
        vacant.filter(|&seat| self.side_of(seat) == side).collect()
    }

    /// As anyone may be told: `Ney, Soult and 12 more`, or in fog `a command of French`.
    pub fn seat_names<'a>(&self, seats: impl IntoIterator<Item = &'a Seat>) -> String {
        self.seat_names_for(&self.spectator(), seats)
    }

    pub fn seat_names_for<'a>(
        &self,
        viewer: &Actor,
        seats: impl IntoIterator<Item = &'a Seat>,
    ) -> String {
        let seats = Vec::from_iter(seats.into_iter().copied());
        let sides = BTreeSet::from_iter(seats.iter().map(|&seat| self.side_of(seat)));
        match sides.iter().all(|&side| self.knows(viewer, side)) {
            true => some_of(seats.into_iter().map(|seat| self.seat_name(seat)), 4),
            false => format!("a command of {}", all_of(sides.iter().map(|&it| self.side_name(it)))),
        }
    }

    pub(super) fn join(
        &mut self,
        by: Player,
        side: Side,
        seats: &[Seat],
        pending: &mut PendingChange,
    ) {
        let name = strong(self.side_name(side));
        let role = match seats {
            [] => String::new(),
            _ if self.fog().is_on() => String::new(),
            seats => format!(" as {}", self.seat_names(seats)),
        };
        pending.tell(text![by, " joins ", name, role, "."]);
        let relieves = seats.iter().any(|seat| self.people().seated.contains_key(seat));
        if relieves {
            self.note_sides();
        } else if !self.is_newcomer(by) {
            self.pass_deadline(seats, SeatHolder::Player(by));
        }
        self.give(by, side, seats, pending);
    }

    pub(super) fn hand_over(
        &mut self,
        by: Player,
        seats: &[Seat],
        to: &User,
        pending: &mut PendingChange,
    ) {
        let player = self.state.people.meet(to);
        pending.tell(text![by, ", as umpire, hands ", self.seat_names(seats), " to ", player, "."]);
        self.reseat(player, seats, pending);
    }

    pub(super) fn reseat(&mut self, player: Player, seats: &[Seat], pending: &mut PendingChange) {
        self.note_sides();
        for &seat in seats {
            self.give(player, self.side_of(seat), &[seat], pending);
        }
        // Leave to sit on a new side is no leave to go back to the old one.
        self.note_sides();
        // Whoever is left with nothing on a side is off it.
        for side in self.sides().filter(|&side| self.vacancies(side).is_empty()).collect::<Vec<_>>()
        {
            let seated =
                self.people().seated.iter().filter(|(seat, _)| self.side_of(**seat) == side);
            let left: Vec<Player> = seated.map(|(_, player)| *player).collect();
            self.state.people.joined.retain(|(of, player)| *of != side || left.contains(player));
        }
    }

    pub(super) fn leave(&mut self, by: Player, seat: Option<Seat>, pending: &mut PendingChange) {
        let given_up = match seat {
            Some(seat) => [seat].into(),
            None => self.people().seats_of(SeatHolder::Player(by), &self.state.seats),
        };
        let mut told = match seat {
            Some(seat) => text![by, " gives up ", self.seat_names([&seat]), "."],
            None => text![by, " leaves the game."],
        };
        if self.stage() == Stage::Playing {
            told.push(format!(" /game join takes over {}.", self.seat_names(&given_up)));
        }
        pending.tell(told);
        self.note_sides();
        self.pass_deadline(&Vec::from_iter(given_up), SeatHolder::Nobody);
        match seat {
            Some(seat) => drop(self.state.people.seated.remove(&seat)),
            None => self.state.people.unseat(by),
        }
    }

    /// Drops a user's id and name. Their seats fall vacant, and the record calls them a former player.
    pub fn forget(&mut self, user: UserId, env: CommandEnv) -> Result<AppliedChange, Failure> {
        self.recording(None, env, |game, pending| {
            let Some(player) = game.people().find(user) else { return Ok(()) };
            let (name, was_umpire) =
                (fold(game.people().name(player)), game.people().is_umpire(user));
            game.state.setup.roster.forget_players(|wanted| fold(wanted) == name);
            if game.people().plays(user) && game.stage() != Stage::Ended {
                game.leave(player, None, pending);
            }
            if was_umpire {
                game.note_umpires_sight();
            }
            game.state.people.forget(player, game.stage() != Stage::Ended);
            if was_umpire && game.stage() != Stage::Ended {
                pending.tell(text![game.people().umpire, " is now the umpire."]);
            }
            Ok(())
        })
    }

    pub(super) fn fill_seats(&mut self) -> Result<(), Refusal> {
        for side in self.sides() {
            if self.fog().is_on() {
                self.seat_the_undecided(side);
            }
            let heirs = self.heirs(side);
            ensure!(
                heirs.len() == self.vacancies(side).len(),
                "Nobody plays {} yet. Somebody must take that side with /game join; \
                 one person may play both.",
                self.side_name(side)
            );
            self.state.people.seated.extend(heirs);
        }
        match self.fog().is_on() {
            true => self.note_sides(),
            false => self.state.people.forget_knowledge(),
        }
        self.state.people.close_lobby();
        self.state.setup.roster.forget_players(|_| true);
        Ok(())
    }

    /// `French: Ann (Ney), Bob (Soult)`, or `French: Ann` where one player has the whole side.
    pub fn line_up(&self, side: Side) -> Text {
        self.line_up_for(&self.spectator(), side)
    }

    pub fn line_up_for(&self, viewer: &Actor, side: Side) -> Text {
        let (mut players, vacant) = (self.players_of(side), self.vacancies(side));
        let (in_lobby, is_known) = (self.stage() == Stage::Lobby, self.knows(viewer, side));
        if !is_known {
            players.sort_unstable();
        }
        let heirs = if in_lobby { self.heirs(side) } else { Default::default() };
        let mut parts: Vec<Text> = Vec::new();
        for &player in &players {
            let seats = self.people().seats_of(SeatHolder::Player(player), &self.state.seats);
            let mut seats: Vec<Seat> =
                seats.into_iter().filter(|&seat| self.side_of(seat) == side).collect();
            seats.extend(heirs.iter().filter(|(_, heir)| **heir == player).map(|(seat, _)| seat));
            let alone = players.len() == 1 && (in_lobby || vacant.is_empty());
            parts.push(match alone || seats.is_empty() || !is_known {
                true => player.into(),
                false => text![player, format!(" ({})", self.seat_names_for(viewer, &seats))],
            });
        }
        if players.is_empty() {
            parts.push(if in_lobby { "nobody yet" } else { "vacant" }.into());
        } else if !in_lobby && !vacant.is_empty() && !is_known {
            parts.push("a vacant command".into());
        } else if !in_lobby && !vacant.is_empty() {
            parts.push(format!("vacant ({})", self.seat_names_for(viewer, &vacant)).into());
        }
        text![strong(self.side_name(side)), ": ", Text::join(parts, ", ")]
    }

    fn give(&mut self, player: Player, side: Side, seats: &[Seat], pending: &mut PendingChange) {
        let State { people, joins, stage, .. } = &mut self.state;
        people.seated.extend(seats.iter().map(|&seat| (seat, player)));
        people.person_mut(player).missed = 0;
        if *stage == Stage::Lobby {
            if !people.joined.contains(&(side, player)) {
                people.joined.push((side, player));
            }
            if joins.last() != Some(&pending.env.interaction) {
                joins.push(pending.env.interaction);
            }
        }
        if people.umpire == player && people.neutral {
            (people.neutral, people.acting_for) = (false, None);
            pending.tell(text![player, " now has a seat, and so is no longer a neutral umpire."]);
        }
    }
}
