//! What a rule system is.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{About, Actor, Context, Panel, Refusal, Roster, Seat, Setup, Verb};

/// The state of a game under one set of rules. It is stored as JSON, so its fields are a promise.
///
/// Every method that changes it runs on a copy, which is kept only if the method succeeds and
/// [`check`](System::check) holds. So a rule may refuse at any point.
pub trait System: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Goes into the log, where only the actor sees it until the game is over.
    type Action: Serialize + DeserializeOwned + 'static;
    /// Holds only what one viewer may know. All that he is shown or offered is made from it.
    type View: Serialize + Send + Sync + 'static;

    const ABOUT: About;
    /// Each is a subcommand, a button and a terminal command. At most 25.
    const VERBS: &'static [Verb<Self::View, Self::Action>];

    /// Checks the roster, and names the entries that people can run. Every side needs one.
    fn seats(setup: &Setup) -> Result<Vec<Seat>, Refusal>;

    fn start(setup: &Setup, cx: &mut Context) -> Result<Self, Refusal>;

    /// Checks everything itself: first the right to act, then only what the actor may know.
    ///
    /// An action that tells everyone nothing is quiet: nobody else can find out that it happened.
    fn apply(&mut self, by: &Actor, action: Self::Action, cx: &mut Context) -> Result<(), Refusal>;

    fn view(&self, viewer: &Actor) -> Self::View;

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

    /// What `/umpire set` can correct.
    fn correctables(&self) -> Vec<Correctable> {
        Vec::new()
    }

    /// Sets one of [`correctables`](System::figures) to a value in its range. It is announced for you.
    fn correct(
        &mut self,
        _figure: &Correctable,
        _value: i32,
        _cx: &mut Context,
    ) -> Result<(), Refusal> {
        Ok(())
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

    /// The invariants, such as that no card was made or lost. The message must hold no secret.
    fn check(&self) -> Result<(), String>;

    /// Changes every secret of these seats to another that nobody else could tell from it.
    /// `pick(n)` gives a number below `n`.
    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Wait {
    pub seat: Seat,
    /// Follows his name: `to roll initiative`. Seats with the same reason are listed together.
    pub why: String,
}

impl Wait {
    pub fn new(seat: Seat, why: impl Into<String>) -> Self {
        Self { seat, why: why.into() }
    }
}

/// A number or a state that the umpire can correct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correctable {
    /// Whose it is: a commander, a unit, the clock.
    pub who: String,
    /// The system's own index for `who`.
    pub index: usize,
    pub name: String,
    pub value: i32,
    pub scale: Scale,
    /// The seat whose secret it is. Others are told only that it was corrected.
    pub secret: Option<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Number {
        min: i32,
        max: i32,
    },
    /// The value is a place in this list.
    Words(&'static [&'static str]),
}

impl Scale {
    pub const YES_NO: Scale = Scale::Words(&["no", "yes"]);

    pub fn spell(self, value: i32) -> String {
        match self {
            Scale::Number { .. } => value.to_string(),
            Scale::Words(words) => words.get(value as usize).map_or("?", |word| word).to_owned(),
        }
    }
}

impl Correctable {
    pub fn new(who: &str, index: usize, name: impl Into<String>, value: i32, scale: Scale) -> Self {
        Self { who: who.to_owned(), index, name: name.into(), value, scale, secret: None }
    }
}
