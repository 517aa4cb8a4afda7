//! Activation from a bag of chits. Only tests build it: it shows how little a system needs.

use serde::{Deserialize, Serialize};

use crate::deck::Deck;
use crate::engine::{
    About, Actor, Arg, Ask, Choice, ConfigFile, Context, DialogueStop, Panel, Refusal, Roster,
    Seat, Setup, Side, Spec, System, Verb, Wait, Weight, ensure, strong, text,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Chits {
    roster: Roster,
    /// A chit for each unit, bearing its commander's place in the roster.
    bag: Deck<usize>,
    turn: u32,
    /// Whose chit came out last.
    active: Seat,
    /// Units that have yet to act this turn.
    fresh: Vec<usize>,
}

#[derive(Serialize)]
pub struct View {
    turn: u32,
    left: usize,
    /// The units that this viewer can activate now.
    mine: Vec<(usize, String)>,
}

impl Chits {
    fn units(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.roster.entries.len()).filter(|&unit| self.roster.entries[unit].parent.is_some())
    }

    fn ready(&self) -> impl Iterator<Item = usize> + '_ {
        let his = |unit: &usize| self.roster.entries[*unit].parent == Some(self.active.0);
        self.fresh.iter().copied().filter(his)
    }

    fn draw(&mut self, cx: &mut Context) {
        if self.bag.pile.is_empty() {
            self.turn += 1;
            self.fresh = self.units().collect();
            let chits = self.units().filter_map(|unit| self.roster.entries[unit].parent);
            self.bag = Deck::shuffled(chits, cx);
        }
        self.active = self.bag.draw(cx).map_or(self.active, Seat);
        cx.tell(text!["The next chit is ", strong(&self.roster.entry(self.active).name), "’s."]);
    }
}

fn activate(view: &View, ask: &mut Ask) -> Result<usize, DialogueStop> {
    ensure!(!view.mine.is_empty(), "It is not your chit. Wait for one of yours to be drawn.");
    let units = view.mine.iter().map(|(unit, name)| Choice::new(*unit, name));
    ask.choose("unit", "Which unit acts?", units)
}

impl System for Chits {
    type Action = usize;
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

    const VERBS: &'static [Verb<View, usize>] = &[Spec::new("activate", "Activate", "Act a unit")
        .args(&[Arg::choice("unit", "The unit that acts")])
        .weight(Weight::Inline)
        .asks(activate)];

    fn seats(Setup { roster, .. }: &Setup) -> Result<Vec<Seat>, Refusal> {
        let commanders = || (0..roster.sides.len()).flat_map(|side| roster.roots(Side(side)));
        let units: usize = commanders().map(|commander| roster.below(commander).count()).sum();
        let flat = units > 0 && units + commanders().count() == roster.entries.len();
        ensure!(flat, "List commanders under each side, and units under each commander.");
        Ok(commanders().map(Seat).collect())
    }

    fn start(setup: &Setup, cx: &mut Context) -> Result<Self, Refusal> {
        let (roster, bag) = (setup.roster.clone(), Deck { pile: vec![], discards: vec![] });
        let mut chits = Self { roster, bag, turn: 0, active: Seat(0), fresh: vec![] };
        chits.draw(cx);
        Ok(chits)
    }

    fn apply(&mut self, by: &Actor, unit: usize, cx: &mut Context) -> Result<(), Refusal> {
        ensure!(by.runs(self.active), "It is not your chit.");
        ensure!(self.ready().any(|ready| ready == unit), "That unit cannot act now.");
        self.fresh.retain(|&fresh| fresh != unit);
        cx.tell(text![strong(&self.roster.entries[unit].name), " acts."]);
        self.draw(cx);
        Ok(())
    }

    fn view(&self, viewer: &Actor) -> View {
        let mine = self.ready().filter(|_| viewer.runs(self.active));
        let mine = mine.map(|unit| (unit, self.roster.entries[unit].name.clone())).collect();
        View { turn: self.turn, left: self.bag.pile.len(), mine }
    }

    fn panel(view: &View) -> Panel {
        Panel::new(format!("Turn {} · {} left in the bag", view.turn, view.left))
    }

    fn awaited(&self) -> Vec<Wait> {
        vec![Wait::new(self.active, "to activate a unit")]
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        let first = self.ready().next().unwrap_or_default();
        self.apply(&Actor::seated([seat]), first, cx)
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn moment(&self) -> String {
        self.bag.pile.len().to_string()
    }

    fn reshuffle_unseen(&mut self, cx: &mut Context) {
        cx.shuffle(&mut self.bag.pile);
    }

    fn check(&self) -> Result<(), String> {
        (self.fresh.len() == self.bag.pile.len() + 1).then_some(()).ok_or("a chit is lost".into())
    }

    /// No seat has a secret.
    fn disguise(&mut self, _: &Actor, _: &mut dyn FnMut(usize) -> usize) {}
}
