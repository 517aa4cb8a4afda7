//! What a rule system is.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::army::Survival;
use super::desk::Matter;
use super::{Context, Correctable, Corrections, army};
use crate::dispatches::Reception;
use crate::engine::roster::Entry;
use crate::engine::{About, Actor, EntryId, Panel, Refusal, Roster, Seat, Setup, Verb};
use crate::forces::Forces;
use crate::map::{self, Ground, Move, Point, Profile, TooFar};

/// The state of a game under one set of rules. It is stored as JSON, so its fields are a promise.
///
/// Every method that changes it runs on a copy, which is kept only if the method succeeds and
/// [`check`](System::check) holds. So a rule may refuse at any point.
pub trait System: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Goes into the log, where only the actor sees it until the game is over.
    type Action: Serialize + DeserializeOwned + 'static;
    /// Holds only what one viewer may know. All that they are shown or offered is made from it.
    type View: Serialize + Send + Sync + 'static;

    const ABOUT: About;
    /// Each is a subcommand, a button and a terminal command. At most 25.
    const VERBS: &'static [Verb<Self::View, Self::Action>];

    /// Whether nobody but its own player and the umpire may know how a unit stands.
    const KEEPS_STATES_SECRET: bool = false;

    /// Whether it calls [`Context::deliver_dispatches`] once a turn. If not, they come as a turn opens.
    const DELIVERS_DISPATCHES: bool = false;

    /// With its options read, and nobody mustered.
    fn new(setup: &Setup) -> Result<Self, Refusal>;

    fn forces(&self) -> &Arc<Forces>;

    /// Takes the forces, which it does not store: after loading, and whenever they change.
    fn join(&mut self, forces: &Arc<Forces>);

    /// Refuses these entries unless each stands where the rules allow, and enlists the new ones.
    fn muster(&mut self, _entries: &[EntryId]) -> Result<(), Refusal> {
        Ok(())
    }

    /// The level, size or role that it took an entry to have, where the roster does not say.
    fn guess(&self, _id: EntryId) -> Option<&'static str> {
        None
    }

    /// Whether a person can run it. Every side needs such an entry.
    fn is_seat(&self, _id: EntryId, entry: &Entry) -> bool {
        entry.parent.is_none()
    }

    fn start(&mut self, _setup: &Setup, cx: &mut Context) -> Result<(), Refusal> {
        self.resume(&self.clone(), cx)
    }

    /// Checks everything itself: first the right to act, then only what the actor may know.
    ///
    /// An action that tells everyone nothing is quiet: nobody else can find out that it happened.
    fn apply(&mut self, by: &Actor, action: Self::Action, cx: &mut Context) -> Result<(), Refusal>;

    fn view(&self, viewer: &Actor) -> Self::View;

    /// The view in a game with a map. The map holds only what this viewer knows.
    fn view_with_map(&self, viewer: &Actor, _map: &Arc<map::View>) -> Self::View {
        self.view(viewer)
    }

    fn panel(view: &Self::View) -> Panel;

    /// On public facts only.
    fn awaited(&self) -> Vec<Wait>;

    /// Plays the harmless default, in the words that the player's own choice would have had.
    /// Afterwards the seat is not awaited, or it is another [`moment`](System::moment).
    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal>;

    /// Counts up. The umpire can rewind to the start of each, and the battle report has a chapter for each.
    fn turn(&self) -> u32;

    /// Names the question that is open within this turn, from public facts: the phase, or the card
    /// that awaits a reply. When it changes, old buttons go stale, and whoever is awaited is rung
    /// and gets a new deadline. So it must not change while people are choosing side by side.
    fn moment(&self) -> String;

    /// Whether people are making sealed choices side by side, so that nothing can be undone.
    fn simultaneous(&self) -> bool {
        false
    }

    /// Declares what `/umpire set` can correct. The correction is announced for you.
    fn corrections(&self, _list: &mut Corrections<Self>) {}

    /// Refuses a transfer that its rules forbid. `to` is a seat of the same side, on the field.
    fn may_transfer(&self, _id: EntryId, _to: EntryId) -> Result<(), Refusal> {
        Ok(())
    }

    /// Its own account of what has become of an entry. With none, the forces keep one for it.
    fn fate(&self, _id: EntryId) -> Option<Fate> {
        None
    }

    /// Records and announces a loss to an entry that has a [`fate`](System::fate).
    fn record_loss(
        &mut self,
        _by: &Actor,
        _id: EntryId,
        _loss: Loss,
        _cx: &mut Context,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// Brings on the reserves that are due. Call it as a turn opens, so that they count in it;
    /// otherwise they arrive just after the action that opened it.
    fn bring_on_reserves(&mut self, cx: &mut Context) {
        while let Some(due) = self.forces().due(self.turn()) {
            let mut forces = Forces::clone(self.forces());
            army::arrive(&mut forces, due, cx);
            self.join(&forces.into());
        }
    }

    /// The true map, as it stands. With `None` there is no map, so ask. It is made anew for each
    /// call, and a refusal must not rest on a part of it that the actor cannot know.
    fn map(&self, cx: &Context) -> Option<map::View> {
        Some(cx.map.as_ref()?.view(self, &army::Returns::new(), &Actor::all_seeing()))
    }

    /// Adds what its rules and this viewer know of a counter: its allowance now, its badges.
    /// Like the next two, it is also called in the lobby, before [`start`](System::start).
    fn profile(&self, _profile: &mut Profile, _viewer: &Actor, _ground: &Ground) {}

    /// Whoever it moves as a part of, and so shares a counter with.
    fn carrier(&self, _id: EntryId) -> Option<EntryId> {
        None
    }

    /// The routes, ordered but not yet marched, that this viewer may know.
    fn plans(&self, _viewer: &Actor, _map: &map::View) -> Vec<Vec<Point>> {
        Vec::new()
    }

    /// How near an enemy a move stops, if moves are sealed and made together.
    fn contact(&self) -> Option<map::Quantity> {
        None
    }

    /// Whether `/map move` can move it now, and what becomes of a move that is too long.
    /// The actor runs it or a superior of it, or is the neutral umpire.
    fn may_move(&self, _by: &Actor, _id: EntryId) -> Result<TooFar, Refusal> {
        Ok(TooFar::Warn)
    }

    /// Takes a `/map move` that has passed [`may_move`](System::may_move).
    fn move_counters(
        &mut self,
        _by: &Actor,
        moves: Vec<Move>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        for line in self.map(cx).iter().flat_map(|map| super::map::announce(map, &moves)) {
            cx.tell(line);
        }
        cx.make(&moves)
    }

    /// Plays on after a correction, a placing or a change of the forces, until somebody is awaited.
    fn resume(&mut self, _before: &Self, _cx: &mut Context) -> Result<(), Refusal> {
        Ok(())
    }

    /// The turns that a dispatch takes without couriers. `None` is by word of mouth, since the two
    /// are together. The writer is never told of it, so it may rest on any secret.
    fn dispatch_delay(&self, _from: EntryId, _to: EntryId) -> Option<u32> {
        Some(0)
    }

    fn reception(&self, _id: EntryId) -> Reception {
        Reception::Open
    }

    /// Whether it calls [`Context::before_umpire`] under these options.
    fn has_umpire_step(_setup: &Setup) -> bool {
        false
    }

    /// Plays on from there, once the umpire has carried on.
    fn after_umpire(&mut self, _cx: &mut Context) -> Result<(), Refusal> {
        Ok(())
    }

    /// What its rules ask the neutral umpire to judge just now, apart from contacts.
    /// `steps` says whether each turn waits on them.
    fn desk(&self, _steps: bool) -> Vec<Matter> {
        Vec::new()
    }

    /// After a rewind, shuffles whatever lies face down: players have seen what came next.
    fn reshuffle_unseen(&mut self, _cx: &mut Context) {}

    /// Takes back something that it [filed](Context::file), just before the game ends.
    fn retrieve(&mut self, _paper: &Value) -> serde_json::Result<()> {
        Ok(())
    }

    /// Tells what the rules open when the game ends.
    fn finish(&mut self, _cx: &mut Context) {}

    /// Writes into the roster what its leaders carry into a campaign's next battle.
    fn carry_on(&self, _roster: &mut Roster) {}

    /// Whether an entry fights again, in a campaign that carries losses forward. It changes the
    /// entry so that it reads the same in what is left of its army.
    fn survival(&self, id: EntryId, _entry: &mut Entry) -> Survival {
        Survival::of(self.fate(id).is_some_and(|it| it.lost), self.forces().has_subordinates(id))
    }

    /// The invariants, such as that no card was made or lost. The message must hold no secret.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// Turns its state of format 1 into today's.
    fn upgrade(_state: &mut Value, _setup: &Setup) {}

    /// The same for a quiet action, which an undo may play again. `seats` has their ids, in order.
    fn upgrade_action(_action: &mut Value, _seats: &[usize]) {}

    fn correctables(&self) -> Vec<Correctable> {
        let mut list = Corrections::new();
        self.corrections(&mut list);
        list.listed
    }

    fn correct(&mut self, what: &Correctable, value: i32, cx: &mut Context) -> Result<(), Refusal> {
        let (mut list, before) = (Corrections::new(), self.clone());
        self.corrections(&mut list);
        list.setter(what.key)?(self, value, cx)?;
        self.resume(&before, cx)
    }

    /// Changes every secret of these seats to another that nobody else could tell from it.
    /// `pick(n)` gives a number below `n`.
    #[cfg(test)]
    fn disguise(&mut self, _seats: &Actor, _pick: &mut dyn FnMut(usize) -> usize) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    /// Its troops are destroyed, or gone for good.
    Lost,
    /// Its commander has fallen.
    Fallen,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    pub lost: bool,
    pub fallen: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Wait {
    pub seat: Seat,
    /// Follows their name: `to roll initiative`. Seats with the same reason are listed together.
    pub why: String,
}

impl Wait {
    pub fn new(seat: Seat, why: impl Into<String>) -> Self {
        Self { seat, why: why.into() }
    }
}
