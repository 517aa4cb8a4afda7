//! The neutral umpire delays, loses and releases orders in transit.

use serde::{Deserialize, Serialize};

use super::delivery::Hindrance;
use super::order::{Body, Delivery, Docket, Fate};
use super::turn::Phase;
use super::{Action, Orders, View, wording};
use crate::battle::Context;
use crate::engine::words::count;
use crate::engine::{Ask, Choice, DialogueStop, Refusal, Shortcut, Text, ensure, strong, text};

/// In turns, at one time.
const LONGEST_DELAY: u32 = 10;

/// A copy that has not arrived, and still could.
#[derive(Serialize)]
pub struct Transit {
    docket: Docket,
    body: Body,
    due: u32,
    held: u32,
    pub lost: bool,
    hindrance: Option<Hindrance>,
    /// Its courier has yet to find the unit, so it is due at the soonest.
    rides: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Delay(u32),
    Lose,
    /// Takes back the delays, and finds it if it was lost.
    Release,
}

impl Transit {
    fn label(&self, view: &View) -> String {
        let Docket { sender, turn, to } = self.docket;
        format!("{} from {}, turn {turn}", view.name(to), view.name(sender))
    }

    fn outlook(&self, view: &View) -> String {
        let due = match self.due {
            _ if self.lost => return "lost by you".to_owned(),
            due if due == view.turn && due == self.docket.turn => {
                "due as this phase ends".to_owned()
            }
            due if self.rides => format!("by courier, in turn {due} at the soonest"),
            due => format!("due in turn {due}"),
        };
        let held = (self.held > 0).then(|| format!("delayed {} by you", count(self.held, "turn")));
        let hindrance = self.hindrance.map(|hindrance| match hindrance {
            Hindrance::Gone => "its unit is gone".to_owned(),
            Hindrance::Shaken => "waits while its unit falls back or routs".to_owned(),
            Hindrance::Marching => "waits while its unit moves on foot".to_owned(),
        });
        [Some(due), held, hindrance].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub fn sheet(&self, view: &View) -> Text {
        let heading = text![strong(format!("To {}", self.label(view))), " · ", self.outlook(view)];
        wording::sheet(heading, self.body.lines(&view.army))
    }

    pub fn answers(&self, view: &View) -> [Shortcut; 2] {
        [("Delay", "delay"), ("Lose", "lose")]
            .map(|(word, verb)| Shortcut::new(word, verb).with("order", self.label(view)))
    }

    pub fn shortcuts(&self, view: &View) -> [Shortcut; 2] {
        let label = |word| format!("{word}: to {}", self.label(view));
        self.answers(view).map(|it| Shortcut { label: label(it.label), ..it })
    }

    pub fn is_unjudged_since(&self, turn: u32) -> bool {
        self.docket.turn >= turn && !self.lost && self.held == 0
    }

    fn allows(&self, ruling: Ruling) -> Result<(), Refusal> {
        match ruling {
            Ruling::Release => {
                ensure!(self.lost || self.held > 0, "You have not held that order up.")
            }
            _ => ensure!(!self.lost, "That order is lost. Release it first."),
        }
        Ok(())
    }
}

fn may_referee(view: &View) -> Result<(), Refusal> {
    ensure!(view.referee, "Only a neutral umpire, who plays no side, handles orders in transit.");
    Ok(())
}

fn ask_ruling(
    view: &View,
    ask: &mut Ask,
    prompt: &str,
    ruling: Ruling,
) -> Result<Action, DialogueStop> {
    ensure!(!view.transit.is_empty(), "No order is in transit.");
    let orders = view.transit.iter().map(|transit| {
        let choice = Choice::new(transit.docket, transit.label(view));
        choice.note(transit.outlook(view)).unless(transit.allows(ruling))
    });
    Ok(Action::Referee { order: ask.choose("order", prompt, orders)?, ruling })
}

pub fn delay(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    may_referee(view)?;
    let turns = ask.dial("turns", "Turns", 1, 1..=LONGEST_DELAY as i32)?;
    ask_ruling(view, ask, "Delay which order? Nobody is told.", Ruling::Delay(turns.unsigned_abs()))
}

pub fn lose(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    may_referee(view)?;
    ask_ruling(view, ask, "Lose which order? Nobody is told.", Ruling::Lose)
}

pub fn release(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    may_referee(view)?;
    ask_ruling(view, ask, "Let which order go on as it was sent?", Ruling::Release)
}

impl Orders {
    /// The soonest first.
    pub(super) fn transit(&self) -> Vec<Transit> {
        let mut transit = Vec::new();
        for order in &self.orders {
            let awaits_rider = self.tables.couriers.is_some() && order.turn == self.turn;
            let open = |copy: &&Delivery| matches!(copy.fate, Fate::InTransit | Fate::Lost);
            transit.extend(order.copies.iter().filter(open).map(|copy| Transit {
                docket: order.docket(copy),
                body: order.body.for_unit(&self.army, copy.to),
                due: copy.due(order.turn).max(self.next_delivery(order.turn)),
                held: copy.held,
                rides: copy.rider.is_some() || (awaits_rider && copy.delay > 0),
                lost: copy.fate == Fate::Lost,
                hindrance: self.hindrance(copy.to, &order.body),
            }));
        }
        transit.sort_by_key(|transit| (transit.lost, transit.due, transit.docket.to));
        transit
    }

    /// The first turn in which an order written then can still arrive.
    fn next_delivery(&self, written: u32) -> u32 {
        self.turn + u32::from(self.phase == Phase::Command && written < self.turn)
    }

    pub(super) fn copy_mut(&mut self, docket: Docket) -> Result<&mut Delivery, Refusal> {
        let order = self.orders.iter_mut().find(|order| order.is(docket));
        let copy =
            order.and_then(|order| order.copies.iter_mut().find(|copy| copy.to == docket.to));
        copy.ok_or_else(|| Refusal::new("There is no such order."))
    }

    pub(super) fn referee(
        &mut self,
        view: &View,
        docket: Docket,
        ruling: Ruling,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        may_referee(view)?;
        let transit = view.transit.iter().find(|transit| transit.docket == docket);
        let transit = transit.ok_or_else(|| Refusal::new("That order is no longer in transit."))?;
        transit.allows(ruling)?;
        let copy = self.copy_mut(docket)?;
        let result = match ruling {
            Ruling::Delay(turns) => {
                // Counted from when it would now arrive, or an overdue order would not feel it.
                let turns = turns.min(LONGEST_DELAY);
                (copy.held, copy.not_before) = (copy.held + turns, transit.due + turns);
                format!("is now due in turn {}", copy.not_before)
            }
            Ruling::Lose => {
                copy.fate = Fate::Lost;
                "is lost".to_owned()
            }
            Ruling::Release => {
                (copy.fate, copy.held, copy.not_before) = (Fate::InTransit, 0, 0);
                "goes on as it was sent".to_owned()
            }
        };
        cx.whisper([], format!("The order to {} {result}.", transit.label(view)));
        Ok(())
    }
}
