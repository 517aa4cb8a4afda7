//! Seating an earlier game's people in a new lobby.

use super::Game;
use crate::engine::words::fold;
use crate::engine::{Player, Seat, Side, UserId};

impl Game {
    pub fn involves(&self, user: UserId) -> bool {
        self.people().plays(user) || self.people().is_umpire(user)
    }

    pub fn side_named(&self, name: &str) -> Option<Side> {
        self.state.setup.roster.sides.iter().position(|side| fold(side) == fold(name)).map(Side)
    }

    /// Also the table-keeper, if they have been seated again.
    pub fn keep_umpire(&mut self, earlier: &Game) {
        let (old, people) = (earlier.people(), &mut self.state.people);
        if let Some(umpire) = &old.person(old.umpire).user {
            people.neutral = old.neutral && !people.plays(umpire.id);
            people.umpire = people.meet(umpire);
        }
        let keeper = old.keeper.and_then(|keeper| old.person(keeper).user.as_ref());
        people.keeper = keeper.filter(|it| people.plays(it.id)).and_then(|it| people.find(it.id));
    }

    /// Puts the players of an earlier game's side on this one. In the same army they keep their
    /// commanders, and in another they take one each, from the top.
    pub fn keep_players(&mut self, earlier: &Game, from: Side, to: Side) {
        let mut players: Vec<(Player, Player)> = Vec::new();
        for old in earlier.players_of(from) {
            if let Some(user) = &earlier.people().person(old).user {
                let player = self.state.people.meet(user);
                self.state.people.joined.push((to, player));
                players.push((old, player));
            }
        }
        let seats = self.seats_on(to);
        let same_army = self.side_named(earlier.side_name(from)) == Some(to);
        if !same_army {
            let taken = seats.into_iter().zip(players.iter().map(|(_, player)| *player));
            return self.state.people.seated.extend(taken.skip(1));
        }
        let mut old_seats: Vec<Seat> = earlier.seats_on(from);
        for seat in seats {
            let namesake = |old: &Seat| earlier.seat_name(*old) == self.seat_name(seat);
            let Some(at) = old_seats.iter().position(namesake) else { continue };
            let held = earlier.people().seated.get(&old_seats.remove(at));
            // A seat that would be theirs anyway stays free for a latecomer.
            if let Some(&(_, player)) = players.iter().find(|(old, _)| Some(old) == held)
                && self.superiors_player(seat).or(players.first().map(|it| it.1)) != Some(player)
            {
                self.state.people.seated.insert(seat, player);
            }
        }
    }
}
