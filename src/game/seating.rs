//! Joining, leaving and handing seats over.

use super::command::PendingChange;
use super::people::SeatHolder;
use super::{AppliedChange, CommandEnv, Game, GameAccess, GameCommand, OVER, People, Stage, State};
use crate::engine::roster::PLAYER;
use crate::engine::words::{fold, some_of};
use crate::engine::{
    Ask, Choice, DialogueStop, Failure, Player, Refusal, Seat, Side, Text, User, UserId, ensure,
    strong, text,
};

pub(super) fn ask_join(
    GameAccess { game, user, .. }: &GameAccess,
    ask: &mut Ask,
) -> Result<GameCommand, DialogueStop> {
    ensure!(game.stage() != Stage::Ended, "{OVER}");
    let (people, roster) = (game.people(), &game.state.setup.roster);
    let me = people.find(user.id);
    let rights: Vec<_> = game.sides().map(|side| game.may_take(user.id, side)).collect();
    let may_see = |side: Side| rights[side.0].clone();
    let free = |seat: Seat| match people.seated.get(&seat) {
        None => may_see(game.side_of(seat)),
        Some(&player) => Err(Refusal(format!(
            "{} is played by {}. /game ask asks a player for a commander, and the umpire can hand \
             one over with /umpire seat.",
            game.seat_name(seat),
            if Some(player) == me { "you" } else { people.name(player) }
        ))),
    };
    let commanders = |side: Option<Side>| {
        let seats = game.state.seats.iter().copied();
        let seats = seats.filter(move |&seat| side.is_none_or(|side| game.side_of(seat) == side));
        seats.map(move |seat| Choice::new(seat, game.seat_name(seat)).unless(free(seat)))
    };
    let has_room = |side: Side| {
        let full = game.vacancies(side).is_empty();
        ensure!(
            !full,
            "Every seat is taken. /game ask asks a player for a commander, and the umpire can hand \
             one over with /umpire seat."
        );
        may_see(side)
    };
    // Mid-game, vacant seats need a player even if their side has others.
    let wants_player = |side: Side| match game.stage() {
        Stage::Lobby => game.players_of(side).is_empty(),
        _ => has_room(side).is_ok(),
    };

    let reserved = |side: Side| {
        let is_theirs = |seat: &Seat| {
            roster.entries.get(seat.0).and_then(|it| it.word(PLAYER)).map(fold)
                == Some(fold(&user.name))
        };
        let vacancies = game.vacancies(side).into_iter();
        vacancies.filter(|seat| game.stage() == Stage::Lobby && is_theirs(seat)).collect::<Vec<_>>()
    };

    ask.foresee("commander", commanders(None));
    let named = game.sides().find(|&side| !reserved(side).is_empty());
    let side = match named.or_else(|| game.sides().find(|&side| wants_player(side))) {
        _ if ask.has("commander") && !ask.has("side") => None,
        Some(first) if !ask.has("side") && ask.draft.typed => Some(first),
        _ => {
            // Only the first reason is shown, so it should be about a side with room.
            let roomy = game.sides().find(|&side| !game.vacancies(side).is_empty());
            if !game.sides().any(|side| has_room(side).is_ok()) {
                roomy.map(may_see).transpose()?;
            }
            let sides = game.sides();
            let sides = sides.map(|s| Choice::new(s, &roster.sides[s.0]).unless(has_room(s)));
            Some(ask.choose("side", "Which side will you play?", sides)?)
        }
    };
    if let Some(side) = side.filter(|&side| !reserved(side).is_empty() && !ask.has("commander")) {
        return Ok(GameCommand::Join { side, seats: reserved(side) });
    }
    if let Some(side) = side.filter(|&side| wants_player(side) && !ask.has("commander")) {
        let seats = if game.stage() == Stage::Lobby { Vec::new() } else { game.vacancies(side) };
        return Ok(GameCommand::Join { side, seats });
    }
    if let Some(first) = side.and_then(|side| game.players_of(side).first().copied()) {
        ask.note(match Some(first) == me {
            true => text!["You have joined this side, and get whomever nobody else takes."],
            false => text![people.name(first), " has this side, and gets whomever nobody takes."],
        });
    }
    let seat = ask.choose("commander", "Whom will you play?", commanders(side))?;
    Ok(GameCommand::Join { side: game.side_of(seat), seats: game.with_untaken_below(seat) })
}

pub(super) fn ask_leave(
    GameAccess { game, user, .. }: &GameAccess,
    ask: &mut Ask,
) -> Result<GameCommand, DialogueStop> {
    ensure!(game.stage() != Stage::Ended, "That game is over.");
    ensure!(game.people().plays(user.id), "You have no seat in this game. /game join takes one.");
    if ask.has("commander") {
        let mine = game.actor(user.id).seats.into_iter();
        let mine = mine.map(|seat| Choice::new(seat, game.seat_name(seat)));
        return Ok(GameCommand::Leave {
            seat: Some(ask.choose("commander", "Give up whom?", mine)?),
        });
    }
    if game.stage() == Stage::Playing {
        ask.confirm(
            "Leave the game? Anyone can then take your place, and see your hand.",
            "Leave",
        )?;
    }
    Ok(GameCommand::Leave { seat: None })
}

pub(super) fn ask_seat(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    let (game, people) = (&access.game, access.game.people());
    let all = &game.state.seats;
    let of_players = people.players().into_iter().map(|player| {
        let seats = Vec::from_iter(people.seats_of(SeatHolder::Player(player), all));
        Choice::new(seats, people.name(player)).note("all of this player’s seats")
    });
    let of_sides = game.sides().map(|side| {
        Choice::new(game.seats_on(side), &game.state.setup.roster.sides[side.0])
            .note("the whole side")
    });
    let single = all.iter().map(|&seat| {
        let player = people.seated.get(&seat).map_or("vacant", |&player| people.name(player));
        Choice::new(vec![seat], game.seat_name(seat)).note(player)
    });
    let choices =
        of_players.chain(of_sides).chain(single).filter(|choice| !choice.value.is_empty());
    let seats = ask.choose("commander", "Whose seats change hands?", choices)?;
    let seats = if let [seat] = seats[..] { game.with_untaken_below(seat) } else { seats };
    let user = ask.user("player", text!["Who is to play ", game.seat_names(&seats), "?"])?;
    Ok(GameCommand::Seat { seats, user })
}

impl Game {
    pub fn sides(&self) -> impl Iterator<Item = Side> + use<> {
        (0..self.state.setup.roster.sides.len()).map(Side)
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

    /// `Ney, Soult and 12 more`.
    pub fn seat_names<'a>(&self, seats: impl IntoIterator<Item = &'a Seat>) -> String {
        some_of(seats.into_iter().map(|&seat| self.seat_name(seat)), 4)
    }

    pub(super) fn join(
        &mut self,
        by: Player,
        side: Side,
        seats: &[Seat],
        pending: &mut PendingChange,
    ) {
        let name = strong(&self.state.setup.roster.sides[side.0]);
        let role = match seats {
            [] => String::new(),
            seats => format!(" as {}", self.seat_names(seats)),
        };
        pending.tell(text![by, " joins ", name, role, "."]);
        if !self.is_newcomer(by) {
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
            Some(seat) => text![by, " gives up ", self.seat_name(seat), "."],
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
            let heirs = self.heirs(side);
            ensure!(
                heirs.len() == self.vacancies(side).len(),
                "Nobody plays {} yet. Somebody must take that side with /game join; \
                 one person may play both.",
                self.state.setup.roster.sides[side.0]
            );
            self.state.people.seated.extend(heirs);
        }
        self.state.people.close_lobby();
        self.state.setup.roster.forget_players(|_| true);
        Ok(())
    }

    /// `French: Ann (Ney), Bob (Soult)`, or `French: Ann` where one player has the whole side.
    pub fn line_up(&self, side: Side) -> Text {
        let (players, vacant) = (self.players_of(side), self.vacancies(side));
        let in_lobby = self.stage() == Stage::Lobby;
        let heirs = if in_lobby { self.heirs(side) } else { Default::default() };
        let mut parts: Vec<Text> = Vec::new();
        for &player in &players {
            let seats = self.people().seats_of(SeatHolder::Player(player), &self.state.seats);
            let mut seats: Vec<Seat> =
                seats.into_iter().filter(|&seat| self.side_of(seat) == side).collect();
            seats.extend(heirs.iter().filter(|(_, heir)| **heir == player).map(|(seat, _)| seat));
            let alone = players.len() == 1 && (in_lobby || vacant.is_empty());
            parts.push(match alone || seats.is_empty() {
                true => player.into(),
                false => text![player, format!(" ({})", self.seat_names(&seats))],
            });
        }
        if players.is_empty() {
            parts.push(if in_lobby { "nobody yet" } else { "vacant" }.into());
        } else if !in_lobby && !vacant.is_empty() {
            parts.push(format!("vacant ({})", self.seat_names(&vacant)).into());
        }
        text![strong(&self.state.setup.roster.sides[side.0]), ": ", Text::join(parts, ", ")]
    }

    fn give(&mut self, player: Player, side: Side, seats: &[Seat], pending: &mut PendingChange) {
        let State { people, joins, stage, .. } = &mut self.state;
        people.seated.extend(seats.iter().map(|&seat| (seat, player)));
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
