//! Players who keep missing their deadlines, and how the game goes on without them.

use std::collections::BTreeSet;

use super::command::PendingChange;
use super::{Game, GameAccess, GameCommand, SeatHolder};
use crate::engine::{Ask, DialogueStop, Player, Seat, Side, Text, ensure, text};

/// After this many deadlines running, a player counts as away.
pub const MISSES: u32 = 2;

pub(super) fn ask_back(access: &GameAccess, _: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let game = &access.game;
    game.running()?;
    ensure!(
        game.people().find(access.user.id).is_some_and(|me| game.is_away(me)),
        "This game does not count you as away. /hand shows what you can do."
    );
    Ok(GameCommand::Back)
}

impl Game {
    /// Their defaults are played at once, and a substitute may take their seats.
    pub fn is_away(&self, player: Player) -> bool {
        let (pace, people) = (&self.state.pace, self.people());
        pace.skips_the_absent
            && pace.allowance.is_some()
            && pace.paused.is_none()
            && people.keeper != Some(player)
            && people.person(player).missed >= MISSES
            && people.players().contains(&player)
    }

    pub(super) fn holds_and_is_away(&self, holder: SeatHolder) -> bool {
        matches!(holder, SeatHolder::Player(player) if self.is_away(player))
    }

    /// Those that are vacant, or whose player is away.
    pub fn open_seats(&self, side: Side) -> Vec<Seat> {
        let is_open =
            |seat: &Seat| self.people().seated.get(seat).is_none_or(|&it| self.is_away(it));
        self.seats_on(side).into_iter().filter(is_open).collect()
    }

    pub(super) fn come_back(&mut self, by: Player, pending: &mut PendingChange) {
        pending.tell(text![by, " is back, and is waited for again."]);
    }

    /// Says whose time has run out, and who is played for without a wait.
    pub(super) fn tell_lateness(&self, late: &[SeatHolder], pending: &mut PendingChange) {
        let (away, late): (Vec<SeatHolder>, Vec<_>) =
            late.iter().partition(|&&holder| self.holds_and_is_away(holder));
        if !late.is_empty() && self.fog().is_on() {
            // Who is awaited would show whose troops are on the field.
            let seats = late.iter().flat_map(|&holder| self.holder_actor(holder).sides);
            let sides = BTreeSet::from_iter(seats).into_iter().map(|it| self.side_name(it));
            pending.tell(text!["Time ran out for ", Text::all_of(sides), "."]);
        } else if !late.is_empty() {
            pending.tell(text!["Time ran out for ", Text::all_of(late), "."]);
        }
        if !away.is_empty() {
            pending.tell_in_passing(text![
                "The default is played for ",
                Text::all_of(away),
                " (away)."
            ]);
        }
    }

    /// Counts a miss for each of these, and gives those for whom it is the second running.
    pub(super) fn count_misses(&mut self, late: &[SeatHolder]) -> Vec<Player> {
        let mut lapsed = Vec::new();
        for holder in late {
            if let SeatHolder::Player(player) = *holder
                && !self.is_away(player)
            {
                let missed = &mut self.state.people.person_mut(player).missed;
                *missed += 1;
                lapsed.extend((*missed == MISSES).then_some(player));
            }
        }
        lapsed
    }

    pub(super) fn offer_seats(&self, player: Player, pending: &mut PendingChange) {
        let seats = self.seat_names(&self.holder_actor(SeatHolder::Player(player)).seats);
        pending.tell(text![
            player,
            " has missed two deadlines running. Their defaults are now played at once, until they \
             act or use /game back. ",
            format!("A substitute can take over {seats} with /game join.")
        ]);
    }
}
