//! Who may write, and to whom.

use super::View;
use super::army::Unit;
use super::order::Docket;
use super::turn::Phase;
use crate::engine::ask::Answer;
use crate::engine::words::count;
use crate::engine::{Ask, Choice, DialogueStop, Refusal, Set, ensure};

/// Past this many direct subordinates, a button for each would crowd a phone.
const MOST_BUTTONS: usize = 6;

impl View {
    pub fn may_write_now(&self) -> Result<(), Refusal> {
        self.seated()?;
        ensure!(self.writers().next().is_some(), "You have no unit under you to write to.");
        ensure!(
            self.phase != Phase::Movement,
            "Orders are written in the command phase, which opens when everyone has moved."
        );
        Ok(())
    }

    pub fn may_write(&self, sender: Unit) -> Result<(), Refusal> {
        self.may_write_now()?;
        let (state, name) = (self.own(sender)?, self.name(sender));
        ensure!(!state.is_gone(), "{name} is {}, and writes no more.", state.presence.name());
        ensure!(
            state.rallied_in != Some(self.turn),
            "{name} tried a rally, and so writes nothing this turn."
        );
        if self.phase == Phase::Planning {
            let mut open = self.army.under(sender);
            ensure!(
                open.any(|unit| self.may_address(sender, unit, None).is_ok()),
                "{name} has written to all of its units. Change or withdraw an order."
            );
        } else {
            ensure!(
                self.drafts().all(|draft| draft.sender != sender),
                "{name} has written his one order for this turn. Change it, or withdraw it first."
            );
        }
        Ok(())
    }

    pub fn may_address(
        &self,
        sender: Unit,
        to: Unit,
        amended: Option<Docket>,
    ) -> Result<(), Refusal> {
        let name = self.name(sender);
        ensure!(self.army.has(to), "There is no such unit.");
        ensure!(
            self.army.commands(sender, to),
            "{} is not under {name}, who can write only to its own command.",
            self.name(to)
        );
        let mut others = self.drafts().filter(|draft| Some(draft.docket()) != amended);
        ensure!(
            !others.any(|draft| draft.sender == sender && draft.to.contains(&to)),
            "{name} has written to {} already. Change that order, or withdraw it.",
            self.name(to)
        );
        Ok(())
    }

    /// Opening orders are given face to face, to any number of units.
    pub fn check_spread(&self, sender: Unit, to: &[Unit]) -> Result<(), Refusal> {
        let direct = to.iter().all(|&unit| self.army[unit].superior == Some(sender));
        ensure!(
            direct || to.len() == 1 || self.phase == Phase::Planning,
            "An order goes to any of {}’s direct subordinates, or to just one unit further down.",
            self.name(sender)
        );
        Ok(())
    }
}

/// One of `writers`. A slash command that names the targets need not name the sender.
pub fn ask_sender(view: &View, ask: &mut Ask, writers: &[Unit]) -> Result<Unit, DialogueStop> {
    if !ask.has("from") && ask.draft.text("to").is_some() {
        let place = implied_sender(view, ask, writers)?;
        ask.draft.answers.extend(place.map(|place| ("from", Answer::Picked(vec![place]))));
    }
    let commanded = |&unit: &Unit| view.army.superiors(unit).any(|above| writers.contains(&above));
    let targets = view.army.ids().filter(commanded);
    ask.foresee("to", targets.map(|unit| Choice::new(unit, view.name(unit))));
    let choice = |&own| Choice::new(own, view.name(own)).unless(view.may_write(own));
    ask.one("from", "Write as which commander?", writers.iter().map(choice))
}

/// The place of the nearest commander above the typed units, unless they could mean others.
fn implied_sender(view: &View, ask: &Ask, writers: &[Unit]) -> Result<Option<usize>, DialogueStop> {
    let read_as = |&own| ask_targets(view, &mut Ask::new(ask.spec, ask.draft.clone()), own, None);
    let readings = writers.iter().map(read_as).enumerate();
    let fits: Vec<_> = readings.filter_map(|(place, to)| Some((place, to.ok()?))).collect();
    let Some((nearest, to)) = fits.last() else {
        return writers.first().map(read_as).transpose().map(|_| None);
    };
    Ok(fits.iter().all(|(_, other)| other == to).then_some(*nearest))
}

pub fn ask_targets(
    view: &View,
    ask: &mut Ask,
    sender: Unit,
    amended: Option<Docket>,
) -> Result<Vec<Unit>, DialogueStop> {
    let army = &view.army;
    let choices = army.ids().map(|unit| {
        let choice = Choice::new(unit, view.name(unit));
        let choice = choice.unless(view.may_address(sender, unit, amended));
        match view.phase {
            Phase::Command if choice.offer.is_open() => choice.note(usual_delay(view, unit)),
            _ => choice,
        }
    });
    let open = |&unit: &Unit| view.may_address(sender, unit, amended).is_ok();
    let direct: Vec<Unit> = army.subordinates(sender).filter(open).collect();
    let place = |unit: &Unit| army.ids().position(|it| it == *unit);
    let each = direct.iter().filter(|_| direct.len() <= MOST_BUTTONS);
    let mut sets: Vec<Set> = each.map(|unit| Set::new(view.name(*unit), place(unit))).collect();
    if direct.len() > 1 {
        sets.push(Set::new("All", direct.iter().filter_map(place)));
    }
    let prompt = match view.phase {
        Phase::Planning => format!("{} gives an opening order to whom?", view.name(sender)),
        _ => format!(
            "{} writes to whom? Any of its direct subordinates, or one unit further down.",
            view.name(sender)
        ),
    };
    let mut to = ask.many("to", prompt, choices, 1..=usize::MAX, sets)?;
    to.sort_unstable();
    view.check_spread(sender, &to)?;
    Ok(to)
}

/// By the roster alone: what has happened to the unit since may be a secret from the writer.
pub fn usual_delay(view: &View, unit: Unit) -> String {
    match view.tables.couriers {
        Some(_) => "by courier".to_owned(),
        None => count(view.tables.delays.of(view.army.rating(unit)), "turn"),
    }
}
