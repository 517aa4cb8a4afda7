//! Which seats go with a commander, and who gets those that nobody takes.

use std::collections::BTreeMap;

use super::{Game, Stage};
use crate::engine::roster::PLAYER;
use crate::engine::words::fold;
use crate::engine::{Player, Seat, Side};

impl Game {
    pub fn seats_on(&self, side: Side) -> Vec<Seat> {
        self.state.seats.iter().copied().filter(|&seat| self.side_of(seat) == side).collect()
    }

    /// The player of the nearest commander above this one who has been taken.
    pub(super) fn superiors_player(&self, seat: Seat) -> Option<Player> {
        self.forces().superiors(seat).find_map(|above| self.people().seated.get(&above).copied())
    }

    /// This seat, and those below it that have the same holder and nobody else's in between.
    pub(super) fn command_of(&self, seat: Seat) -> Vec<Seat> {
        let (people, holder) = (self.people(), self.people().holder(seat));
        let follows = |other: &Seat| {
            let mut chain = self.forces().chain(*other);
            let parted = |it: &Seat| people.seated.contains_key(it) && people.holder(*it) != holder;
            people.holder(*other) == holder
                && chain.find(|it| *it == seat || parted(it)) == Some(seat)
        };
        self.state.seats.iter().copied().filter(follows).collect()
    }

    /// What taking this seat gives at once. In the lobby those below stay free until the start.
    pub(super) fn with_untaken_below(&self, seat: Seat) -> Vec<Seat> {
        let seated = &self.people().seated;
        let follows = |other: &Seat| {
            let nearest = || {
                self.forces().superiors(*other).find(|it| *it == seat || seated.contains_key(it))
            };
            self.stage() != Stage::Lobby && !seated.contains_key(other) && nearest() == Some(seat)
        };
        [seat].into_iter().chain(self.state.seats.iter().copied().filter(follows)).collect()
    }

    /// Who would get each untaken seat at the start: the player whom the roster names, or that of
    /// the commander above, or the side's first.
    pub(super) fn heirs(&self, side: Side) -> BTreeMap<Seat, Player> {
        let (people, first) = (self.people(), self.players_of(side).first().copied());
        let everyone = people.players();
        let share_out = |follows_superior: bool| {
            let mut heirs = BTreeMap::new();
            for seat in self.vacancies(side) {
                let wanted = self.state.setup.roster.entry(seat).word(PLAYER).map(fold);
                let named = wanted
                    .and_then(|name| everyone.iter().find(|&&it| fold(people.name(it)) == name));
                let mut above = self.forces().superiors(seat).filter(|_| follows_superior);
                let superior = above.find_map(|it| people.seated.get(&it).or(heirs.get(&it)));
                let heir = named.or(superior).copied().or(first);
                heirs.extend(heir.map(|player| (seat, player)));
            }
            heirs
        };
        let heirs = share_out(true);
        let taken = self.seats_on(side).into_iter().filter_map(|seat| people.seated.get(&seat));
        // A team-mate who takes the top commander must not leave the first player with nobody.
        let has_somebody = taken.chain(heirs.values()).any(|&player| Some(player) == first);
        if has_somebody { heirs } else { share_out(false) }
    }
}
