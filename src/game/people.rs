//! Who is in a game, and in which seat.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::engine::{Actor, Player, Seat, Side, User, UserId};

const FORGOTTEN: &str = "A former player";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct People {
    /// By [`Player`]. The only place in a game that holds an id or a name.
    list: Vec<Person>,
    /// In the lobby, only the seats that were taken by name.
    pub seated: BTreeMap<Seat, Player>,
    /// Who has joined which side in the lobby, in order.
    pub joined: Vec<(Side, Player)>,
    pub umpire: Player,
    /// The umpire has no seat, and sees every secret.
    pub neutral: bool,
    /// Whose seats a neutral umpire is playing just now.
    pub acting_for: Option<SeatHolder>,
    /// Whoever moves the real figures, and so has no deadline.
    pub keeper: Option<Player>,
    /// In the lobby, who last changed each army.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mustered: Vec<(Side, Player)>,
    /// In the lobby, the armies that have been mustered in fog.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub secret_armies: BTreeSet<Side>,
    /// Buttons name these by place, so none is removed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<SeatRequest>,
}

/// Whoever holds some seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatHolder {
    Player(Player),
    Nobody,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Person {
    /// None once they have asked to be forgotten.
    pub user: Option<User>,
    /// How often they have acted, so that a button acts once.
    pub acts: u32,
    /// How often they have been called to act.
    pub rings: u32,
    /// When they last acted, and how often they had been called by then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_act: Option<(i64, u32)>,
    /// Deadlines missed since they last acted.
    pub missed: u32,
    #[serde(default)]
    pub knows: Knowledge,
}

/// The secrets that somebody has seen, apart from those of the seats that they hold now.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Knowledge {
    Nothing,
    /// The sides that they last played.
    Sides(BTreeSet<Side>),
    /// Possibly anything: they have looked as umpire, or format 1 kept no record.
    #[default]
    Anything,
}

/// A wish for a seat that somebody else holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeatRequest {
    pub by: Player,
    pub seat: Seat,
    pub interaction: u64,
    pub open: bool,
}

impl Person {
    fn new(user: &User) -> Self {
        Self { user: Some(user.clone()), knows: Knowledge::Nothing, ..Self::default() }
    }
}

impl People {
    pub fn new(umpire: &User) -> Self {
        Self {
            list: vec![Person::new(umpire)],
            seated: BTreeMap::new(),
            joined: Vec::new(),
            umpire: Player(0),
            neutral: false,
            acting_for: None,
            keeper: None,
            mustered: Vec::new(),
            secret_armies: BTreeSet::new(),
            requests: Vec::new(),
        }
    }

    /// Everyone whom the game has met and not forgotten.
    pub fn users(&self) -> impl Iterator<Item = (Player, &User)> {
        let list = self.list.iter().enumerate();
        list.filter_map(|(place, person)| Some((Player(place), person.user.as_ref()?)))
    }

    pub fn find(&self, user: UserId) -> Option<Player> {
        self.users().find(|(_, known)| known.id == user).map(|(player, _)| player)
    }

    pub fn person(&self, player: Player) -> &Person {
        &self.list[player.0]
    }

    pub fn name(&self, player: Player) -> &str {
        let user = self.list.get(player.0).and_then(|person| person.user.as_ref());
        user.map_or(FORGOTTEN, |user| &user.name)
    }

    pub fn holder(&self, seat: Seat) -> SeatHolder {
        self.seated.get(&seat).map_or(SeatHolder::Nobody, |&player| SeatHolder::Player(player))
    }

    pub fn seats_of(&self, holder: SeatHolder, seats: &[Seat]) -> BTreeSet<Seat> {
        seats.iter().copied().filter(|&seat| self.holder(seat) == holder).collect()
    }

    /// Everyone with a seat or a side.
    pub fn players(&self) -> BTreeSet<Player> {
        self.seated.values().chain(self.joined.iter().map(|(_, player)| player)).copied().collect()
    }

    pub fn plays(&self, user: UserId) -> bool {
        self.find(user).is_some_and(|player| self.players().contains(&player))
    }

    pub fn is_umpire(&self, user: UserId) -> bool {
        self.find(user) == Some(self.umpire)
    }

    pub fn neutral_umpire(&self) -> Option<&User> {
        self.person(self.umpire).user.as_ref().filter(|_| self.neutral)
    }

    pub(super) fn actor(&self, user: UserId, seats: &[Seat]) -> Actor {
        let Some(player) = self.find(user) else { return Actor::default() };
        let umpire = player == self.umpire;
        let acting_for = self.acting_for.filter(|_| umpire);
        Actor {
            seats: self.seats_of(acting_for.unwrap_or(SeatHolder::Player(player)), seats),
            umpire,
            // An umpire who stands in for a player is shown exactly that player's panel.
            sees_all: umpire && self.neutral && acting_for.is_none(),
            ..Actor::default()
        }
    }

    /// What a user may have seen. Somebody new could be a former player who has been forgotten.
    pub(super) fn knowledge(&self, user: UserId) -> Vec<&Knowledge> {
        let own = self.find(user).map(|player| &self.person(player).knows);
        let forgotten = self.list.iter().filter(|it| it.user.is_none()).map(|it| &it.knows);
        match own.filter(|knows| **knows != Knowledge::Nothing) {
            Some(own) => vec![own],
            None => forgotten.filter(|knows| **knows != Knowledge::Nothing).collect(),
        }
    }

    pub(super) fn close_lobby(&mut self) {
        self.secret_armies.clear();
        self.joined.clear();
        self.mustered.clear();
    }

    /// Until the lobby has a secret, having been on a side is no bar to joining another.
    pub(super) fn forget_knowledge(&mut self) {
        self.list.iter_mut().for_each(|person| person.knows = Knowledge::Nothing);
    }

    pub(super) fn person_mut(&mut self, player: Player) -> &mut Person {
        &mut self.list[player.0]
    }

    /// The user's number in this game, which a new user is given now.
    pub(super) fn meet(&mut self, user: &User) -> Player {
        self.find(user.id).unwrap_or_else(|| {
            self.list.push(Person::new(user));
            Player(self.list.len() - 1)
        })
    }

    pub(super) fn unseat(&mut self, player: Player) {
        self.seated.retain(|_, holder| *holder != player);
        self.joined.retain(|(_, joiner)| *joiner != player);
    }

    pub(super) fn forget(&mut self, player: Player, needs_umpire: bool) {
        self.person_mut(player).user = None;
        self.keeper = self.keeper.filter(|keeper| *keeper != player);
        if self.umpire == player && needs_umpire {
            let anyone = self.users().next().map(|(player, _)| player);
            self.umpire = self.players().first().copied().or(anyone).unwrap_or(player);
            (self.neutral, self.acting_for) = (false, None);
        }
    }
}
