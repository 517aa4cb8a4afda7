//! Who may take which side, and who may change which army.

use std::collections::BTreeSet;

use super::people::Knowledge;
use super::{Game, GameAccess, Stage};
use crate::engine::{Player, Refusal, Roster, Side, UserId, ensure, refuse};

impl Game {
    pub(super) fn sides_of(&self, player: Player) -> BTreeSet<Side> {
        self.sides().filter(|&side| self.players_of(side).contains(&player)).collect()
    }

    /// Whether a user may sit on this side without the umpire's leave.
    pub(super) fn may_take(&self, user: UserId, side: Side) -> Result<(), Refusal> {
        let people = self.people();
        let held = people.find(user).map(|player| self.sides_of(player)).unwrap_or_default();
        let has_secrets = self.has_secret_briefings() || self.fog().is_on();
        if (self.stage() == Stage::Lobby && !has_secrets) || held.contains(&side) {
            return Ok(());
        }
        let played =
            |knows: &Knowledge| matches!(knows, Knowledge::Sides(it) if it.contains(&side));
        let own = people.find(user).map(|player| &people.person(player).knows);
        let why = match own {
            Some(own) if played(own) => return Ok(()),
            _ if !held.is_empty() => "You play another side, and would see this one’s secrets.",
            _ if people.neutral && people.is_umpire(user) => return Ok(()),
            _ if people.knowledge(user).into_iter().all(played) => return Ok(()),
            None | Some(Knowledge::Nothing) => {
                "Somebody who knew another side’s secrets has had their data deleted, so the bot \
                 cannot tell who is new to this game."
            }
            Some(_) => "You may have seen another side’s secrets.",
        };
        refuse!("{why} The umpire can still give you the seat, with /umpire seat.")
    }

    /// They have never had a seat in this game.
    pub(super) fn is_newcomer(&self, player: Player) -> bool {
        let people = self.people();
        let user = people.person(player).user.as_ref();
        user.is_some_and(|user| !people.plays(user.id) && people.knowledge(user.id).is_empty())
    }

    /// Records what each player knows. Call it before anybody loses a seat.
    pub(super) fn note_sides(&mut self) {
        for player in self.people().players() {
            self.state.people.person_mut(player).knows = Knowledge::Sides(self.sides_of(player));
        }
    }

    /// Call it before the umpire is replaced.
    pub(super) fn note_umpires_sight(&mut self) {
        let people = &mut self.state.people;
        if people.neutral {
            people.person_mut(people.umpire).knows = Knowledge::Anything;
        }
    }

    /// They play this side, and if they play another too, nobody shares this one with them.
    fn owns_army(&self, player: Player, side: Side) -> bool {
        self.players_of(side) == [player] || self.sides_of(player) == BTreeSet::from([side])
    }

    /// The sides of `roster` whose armies `other` does not have as they are.
    pub(super) fn armies_not_in(&self, roster: &Roster, other: &Roster) -> Vec<Side> {
        let outlines = |roster: &Roster| -> Vec<String> {
            roster.armies().iter().map(|army| army.outline(self.rules.about().traits)).collect()
        };
        let others = outlines(other);
        let armies = outlines(roster).into_iter().enumerate();
        armies.filter(|(_, army)| !others.contains(army)).map(|(side, _)| Side(side)).collect()
    }
}

impl GameAccess {
    /// A player under a neutral umpire, who alone decides for the other sides.
    pub(super) fn is_overseen(&self) -> bool {
        self.game.people().neutral && self.umpires().is_err()
    }

    pub(super) fn may_muster(&self, new: &Roster) -> Result<(), Refusal> {
        if !self.is_overseen() {
            return Ok(());
        }
        let (game, people) = (&self.game, self.game.people());
        let (old, umpire) = (&game.state.setup.roster, people.name(people.umpire));
        let replaced = game.armies_not_in(old, new);
        for &side in &replaced {
            ensure!(
                people.find(self.user.id).is_some_and(|me| game.owns_army(me, side)),
                "Only the umpire, {umpire}, or its own players can change the army of {}.",
                old.sides[side.0]
            );
        }
        let added = game.armies_not_in(new, old).len() > replaced.len();
        ensure!(!added, "Only the umpire, {umpire}, can add a side.");
        Ok(())
    }

    /// A player could otherwise join the enemy, change its army and go back.
    pub(super) fn may_start(&self) -> Result<(), Refusal> {
        let (game, people) = (&self.game, self.game.people());
        for &(side, by) in people.mustered.iter().filter(|_| self.is_overseen()) {
            ensure!(
                by == people.umpire || game.owns_army(by, side),
                "{} wrote the army of {} and is not its own player, so only the umpire, {}, can \
                 start this game.",
                people.name(by),
                game.side_name(side),
                people.name(people.umpire)
            );
        }
        Ok(())
    }
}
