//! `/army` in a game: its verbs, and who gets the seats that reinforcements bring.

use super::verbs::SharedVerb;
use super::{Game, GameAccess, GameCommand};
use crate::battle::army;
use crate::engine::{Ask, DialogueStop, Player, Seat};

pub static VERBS: [SharedVerb; 5] = {
    let [add, arrive, transfer, rename, record] = army::VERBS;
    [
        add.0.shared(ask),
        arrive.0.shared(ask),
        transfer.0.shared(ask),
        rename.0.shared(ask),
        record.0.shared(ask),
    ]
};

fn ask(
    GameAccess { game, user, .. }: &GameAccess,
    ask: &mut Ask,
) -> Result<GameCommand, DialogueStop> {
    let by = game.actor(user.id);
    game.open_to(&by, ask.spec.name)?;
    army::ask(&*game.running()?.known_to(&by), &by, ask).map(GameCommand::Play)
}

impl Game {
    /// A new seat goes to the player of the commander above it, or else to whoever added it if
    /// they play that side, or else to the side's first player. A seat that was taken back goes.
    pub(super) fn share_out_new_seats(&mut self, by: Option<Player>) {
        if self.state.seats.iter().eq(&self.forces().seats) {
            return;
        }
        let seats: Vec<Seat> = self.forces().seats.iter().copied().collect();
        let old = std::mem::replace(&mut self.state.seats, seats.clone());
        self.state.people.seated.retain(|seat, _| seats.contains(seat));
        for seat in seats.into_iter().filter(|seat| !old.contains(seat)) {
            let side = self.players_of(self.side_of(seat));
            let adder = by.filter(|by| side.contains(by));
            let heir = self.superiors_player(seat).or(adder).or(side.first().copied());
            self.state.people.seated.extend(heir.map(|player| (seat, player)));
        }
    }
}
