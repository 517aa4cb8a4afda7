//! Activation from a bag of chits. Only tests build it: it shows how little a system needs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::battle::{Context, System, Wait};
use crate::engine::{
    About, Actor, Arg, Ask, Choice, ConfigFile, DialogueStop, EntryId, Panel, Refusal, Seat, Setup,
    Spec, Verb, Weight, ensure, strong, text,
};
use crate::forces::Forces;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Chits {
    #[serde(skip)]
    forces: Arc<Forces>,
    turn: u32,
    /// The units that have yet to act this turn. Each has a chit in its commander's colour.
    bag: Vec<EntryId>,
    /// Whose chit came out last.
    active: Option<Seat>,
}

#[derive(Serialize)]
pub struct View {
    status: String,
    /// The units that this viewer can activate now.
    mine: Vec<(EntryId, String)>,
}

impl Chits {
    fn ready(&self) -> impl Iterator<Item = EntryId> {
        self.bag.iter().copied().filter(|&unit| Some(self.forces.seat_of(unit)) == self.active)
    }

    fn draw(&mut self, cx: &mut Context) {
        if self.bag.is_empty() {
            self.turn += 1;
            self.bag = self.forces.all().filter(|id| !self.forces.seats.contains(id)).collect();
        }
        let drawn = self.bag.get(cx.roll(self.bag.len().max(1) as u32) as usize - 1);
        self.active = drawn.map(|&unit| self.forces.seat_of(unit));
        cx.tell(text!["The next chit is ", strong(self.forces.names(self.active)), "’s."]);
    }
}

fn activate(view: &View, ask: &mut Ask) -> Result<EntryId, DialogueStop> {
    ensure!(!view.mine.is_empty(), "It is not your chit. Wait for one of yours to be drawn.");
    let units = view.mine.iter().map(|(unit, name)| Choice::new(*unit, name));
    ask.choose("unit", "Which unit acts?", units)
}

impl System for Chits {
    type Action = EntryId;
    type View = View;

    const ABOUT: About = About {
        id: "chits",
        title: "Chit draw",
        pitch: "units act as their chits leave the bag",
        credit: "A traditional mechanism, in our wording.",
        lesson: &["When your chit is drawn, activate a unit that has not acted this turn."],
        options: &[],
        traits: &[],
        sample: ConfigFile {
            name: "chits/armies.txt",
            built_in: "Red\n- Rupert\n-- Horse\n-- Foot\nBlue\n- Fairfax\n-- Dragoons\n-- Guns",
        },
    };

    const VERBS: &'static [Verb<View, EntryId>] =
        &[Spec::new("activate", "Activate", "Act a unit")
            .args(&[Arg::choice("unit", "The unit that acts")])
            .weight(Weight::Inline)
            .asks(activate)];

    fn new(_: &Setup) -> Result<Self, Refusal> {
        Ok(Self::default())
    }

    fn forces(&self) -> &Arc<Forces> {
        &self.forces
    }

    fn join(&mut self, forces: &Arc<Forces>) {
        self.forces = Arc::clone(forces);
    }

    fn resume(&mut self, _: &Self, cx: &mut Context) -> Result<(), Refusal> {
        self.bag.retain(|&unit| self.forces.has(unit));
        if self.ready().next().is_none() {
            self.draw(cx);
        }
        Ok(())
    }

    fn apply(&mut self, by: &Actor, unit: EntryId, cx: &mut Context) -> Result<(), Refusal> {
        ensure!(self.forces.is_run_by(by, unit), "That unit is not yours.");
        ensure!(self.ready().any(|ready| ready == unit), "That unit cannot act now.");
        self.bag.retain(|&chit| chit != unit);
        cx.tell(text![strong(self.forces.name(unit)), " acts."]);
        self.draw(cx);
        Ok(())
    }

    fn view(&self, viewer: &Actor) -> View {
        let mine = self.ready().filter(|&unit| self.forces.is_run_by(viewer, unit));
        let mine = mine.map(|unit| (unit, self.forces.name(unit).to_owned())).collect();
        View { status: format!("Turn {} · {} to act", self.turn, self.bag.len()), mine }
    }

    fn panel(view: &View) -> Panel {
        Panel::new(&view.status)
    }

    fn awaited(&self) -> Vec<Wait> {
        Vec::from_iter(self.active.map(|seat| Wait::new(seat, "to activate a unit")))
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        let first = self.ready().next().unwrap_or_default();
        self.apply(&Actor::seated([seat]), first, cx)
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn moment(&self) -> String {
        self.bag.len().to_string()
    }
}
