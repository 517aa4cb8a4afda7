//! Your own rules: armies, a map and turns for any rulebook, with no command rules.

mod about;
mod moves;
mod notes;
#[cfg(test)]
mod tests;
mod turn;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::view::View;
use crate::battle::desk::Matter;
use crate::battle::map::{Sealed, announce};
use crate::battle::{Context, System, Wait};
use crate::dispatches::Party;
use crate::engine::roster::Entry;
use crate::engine::{
    About, Actor, Arg, EntryId, Panel, Refusal, Seat, Setup, Shortcut, Side, Spec, Verb, Weight,
    ensure, strong, text,
};
use crate::forces::{Fog, Forces};
use crate::map::{self, Move, Point, Quantity, TooFar};

#[derive(Clone, Serialize, Deserialize)]
pub struct Free {
    #[serde(skip)]
    forces: Arc<Forces>,
    /// A seat stays one, wherever it is transferred and whatever it loses.
    seats: BTreeSet<EntryId>,
    /// All seal their moves, which then happen at once.
    together: bool,
    contact: Quantity,
    turn: u32,
    /// Whose turn it is, unless all move together.
    active: Option<Side>,
    awaited: BTreeSet<Seat>,
    /// Sealed until the turn ends.
    notes: BTreeMap<Seat, String>,
    #[serde(default)]
    sealed: Sealed,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Finish,
    Seal { seat: Seat, text: String },
    Hold(Vec<EntryId>),
}

impl System for Free {
    type Action = Action;
    type View = View;

    const ABOUT: About = about::ABOUT;
    const VERBS: &'static [Verb<View, Action>] = &[
        Spec::new("finish", "Finish", "End your part of this turn")
            .weight(Weight::Main)
            .asks(turn::finish),
        Spec::new(
            "seal",
            "Seal a note",
            "Write something in secret, to be opened as the turn ends",
        )
        .args(&[
            Arg::text("text", "Your moves, charges or targets", notes::LONGEST),
            Arg::choice("commander", "Whose note it is, if you play several sides"),
        ])
        .asks(notes::seal),
        Spec::new("hold", "Take back a move", "Take back a move that you have sealed on the map")
            .args(&[Arg::choice("units", "The units, with commas")])
            .asks(moves::hold),
    ];

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        ensure!(setup.roster.sides.len() >= 2, "A battle needs at least two sides. Add another.");
        let together = setup.option(about::TURNS) == "together";
        ensure!(
            together || !Fog::of(setup).is_on(),
            "Fog needs the option “turns: together”. Set that before fog, and keep it while fog is on."
        );
        Ok(Self {
            forces: Arc::default(),
            seats: BTreeSet::new(),
            together,
            contact: about::contact(setup.option(about::DISTANCES))?,
            turn: 0,
            active: None,
            awaited: BTreeSet::new(),
            notes: BTreeMap::new(),
            sealed: Sealed::default(),
        })
    }

    fn forces(&self) -> &Arc<Forces> {
        &self.forces
    }

    fn join(&mut self, forces: &Arc<Forces>) {
        self.forces = Arc::clone(forces);
    }

    fn muster(&mut self, entries: &[EntryId]) -> Result<(), Refusal> {
        let forces = &self.forces;
        self.seats.extend(entries.iter().filter(|&&id| {
            forces[id].parent.is_none() || forces[id].flag("seat") || forces.has_subordinates(id)
        }));
        Ok(())
    }

    fn is_seat(&self, id: EntryId, _: &Entry) -> bool {
        self.seats.contains(&id)
    }

    fn apply(&mut self, by: &Actor, action: Action, cx: &mut Context) -> Result<(), Refusal> {
        match action {
            Action::Finish => self.finish_for(by, cx),
            Action::Seal { seat, text } => self.seal(by, seat, text, cx),
            Action::Hold(units) => self.hold(by, &units, cx),
        }
    }

    fn view(&self, viewer: &Actor) -> View {
        View::new(self, viewer)
    }

    fn view_with_map(&self, viewer: &Actor, map: &Arc<map::View>) -> View {
        self.view(viewer).on(map, self, viewer)
    }

    fn panel(view: &View) -> Panel {
        view.panel()
    }

    fn awaited(&self) -> Vec<Wait> {
        let why = if self.together { "to seal their moves" } else { "to move" };
        self.awaited.iter().map(|&seat| Wait::new(seat, why)).collect()
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        self.finish_for(&Actor::seated([seat]), cx)
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn moment(&self) -> String {
        self.active.map(|side| side.0.to_string()).unwrap_or_default()
    }

    fn simultaneous(&self) -> bool {
        self.together
    }

    fn plans(&self, viewer: &Actor, map: &map::View) -> Vec<Vec<Point>> {
        let sealed = self.sealed.known_to(&self.forces, viewer, map);
        sealed.into_iter().map(|made| made.route.points).filter(|it| it.len() > 1).collect()
    }

    fn contact(&self) -> Option<Quantity> {
        self.together.then_some(self.contact)
    }

    /// When the sides alternate, the players' rules may move a unit out of its turn.
    fn may_move(&self, by: &Actor, id: EntryId) -> Result<TooFar, Refusal> {
        if self.together {
            Sealed::may_seal(&self.forces, by, id)?;
        }
        Ok(TooFar::Warn)
    }

    fn move_counters(
        &mut self,
        _: &Actor,
        moves: Vec<Move>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let Some(map) = self.map(cx) else { return Ok(()) };
        if self.together {
            self.sealed.seal(&self.forces, &map, moves, cx);
            return Ok(());
        }
        announce(&map, &moves).into_iter().for_each(|line| _ = cx.tell(line));
        cx.make(&moves)
    }

    fn resume(&mut self, _: &Self, cx: &mut Context) -> Result<(), Refusal> {
        self.awaited.retain(|&seat| self.forces.has(seat));
        self.move_on(cx)
    }

    fn has_umpire_step(setup: &Setup) -> bool {
        setup.option(about::TURNS) == "together"
    }

    fn after_umpire(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        self.pass_on(cx)
    }

    fn desk(&self, _: bool) -> Vec<Matter> {
        let notes = self.notes.iter().filter(|_| self.awaited.is_empty());
        let matter = |(&seat, note): (&Seat, &String)| {
            let text = text![strong(self.forces.name(seat)), ": ", notes::quote(note)];
            let to = Party::Commander(seat).label(&self.forces);
            let reply = Shortcut::new("Reply", "umpire tell").with("to", to);
            Matter::new("Sealed notes", text, [reply])
        };
        notes.map(matter).collect()
    }

    fn finish(&mut self, cx: &mut Context) {
        self.open_notes(cx);
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        self.sealed.disguise(&self.forces, seats, pick);
        for &seat in &seats.seats {
            match pick(3) {
                0 => self.notes.remove(&seat),
                nth => self.notes.insert(seat, format!("Feint {nth}")),
            };
        }
    }
}
