//! Finishing (rule 10), and the change of phase.

use super::field::{Field, LeaderId, Stage, UnitPhase};
use super::hands::worth;
use super::instruct::Opening;
use super::{Action, Cards, View};
use crate::battle::{Context, System};
use crate::deck::{Card, spell};
use crate::engine::words::{all_of, count};
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, Refusal, Set, Side, Spec, Verb, Weight, ensure, strong,
    text,
};

pub const VERB: Verb<View, Action> =
    Spec::new("finish", "Finish", "End your command phase, discarding any cards")
        .args(&[
            Arg::choice("discard", "Cards to discard face down, such as 4D 7S"),
            Arg::choice("leader", "Only this leader, not all of yours"),
        ])
        .weight(Weight::Main)
        .asks(dialogue);

fn dialogue(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    let leaders = view.all_leaders(ask, |id| field.ready(&view.viewer, id))?;
    let losses = leaders
        .iter()
        .filter_map(|&id| Some(format!("{} has {}", field[id].name, field.spare_of(id)?)));
    let lost: u32 = leaders.iter().map(|&id| field[id].phase.spare.points).sum();
    if lost > 0 {
        ask.warn(format!("{}. Finishing loses it.", all_of(losses)), format!("Lose {lost} CP"))?;
    }
    let chosen = ask_discards(view, ask, &leaders)?;
    let mut discards = Vec::new();
    for id in leaders {
        let his = chosen.iter().filter(|(holder, _)| *holder == id);
        let cards: Vec<Card> = his.map(|(_, card)| *card).collect();
        field.comes_down(id, cards.len())?;
        discards.push((id, cards));
    }
    Ok(Action::Finish { discards })
}

fn ask_discards(
    view: &View,
    ask: &mut Ask,
    leaders: &[LeaderId],
) -> Result<Vec<(LeaderId, Card)>, DialogueStop> {
    let field = &view.field;
    let (mut held, mut forced) = (Vec::new(), Vec::new());
    for &id in leaders {
        forced.extend((held.len()..).take(field.excess(id)));
        held.extend(view.hand(id).iter().map(|&card| (id, card)));
        if let Err(over) = field.comes_down(id, 0) {
            ask.note(over.0);
        }
    }
    if !ask.has("discard") && (held.is_empty() || (ask.draft.typed && forced.is_empty())) {
        let names = all_of(leaders.iter().map(|&id| &field[id].name));
        ask.confirm(format!("No more commands this turn from {names}?"), "Finish")?;
        return Ok(Vec::new());
    }
    let lowest: Vec<Card> = forced.iter().map(|&place| held[place].1).collect();
    let label = match lowest[..] {
        [] => "Keep all and finish".to_owned(),
        _ => format!("Discard {}", spell(&lowest)),
    };
    let choices = held.iter().map(|&(id, card)| {
        Choice::new((id, card), card).note(format!("{} CP, {}", worth(card), field[id].name))
    });
    let prompt = "Discard any cards before you finish? A full hand draws nothing next turn.";
    let how_many = usize::from(!forced.is_empty())..=held.len();
    ask.many("discard", prompt, choices, how_many, vec![Set::new(label, forced)])
}

impl Field {
    fn excess(&self, id: LeaderId) -> usize {
        self[id].held.saturating_sub(self[id].hand_limit()) as usize
    }

    fn comes_down(&self, id: LeaderId, discarded: usize) -> Result<(), Refusal> {
        ensure!(
            discarded >= self.excess(id),
            "{} may keep {}, so he must discard {}.",
            self[id].name,
            count(self[id].hand_limit(), "card"),
            self.excess(id)
        );
        Ok(())
    }

    fn next_phase(&mut self) {
        self.active = Side((self.active.0 + 1) % self.units.sides.len());
        self.turn += u32::from(self.active == Side(0));
        self.leaders.iter_mut().for_each(|leader| leader.phase = Default::default());
        for unit in self.units.iter_mut() {
            // A failed rally may be recorded late, so a rally is remembered through the enemy's phase.
            let rallied = unit.phase.rallied && unit.side != self.active;
            unit.phase = UnitPhase { rallied, ..UnitPhase::default() };
        }
    }
}

impl Cards {
    pub(super) fn finish_leaders(
        &mut self,
        by: &Actor,
        discards: &[(LeaderId, Vec<Card>)],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        ensure!(!discards.is_empty(), "Name a leader to finish for.");
        for (id, cards) in discards {
            self.field.ready(by, *id)?;
            self.finish_leader(*id, cards, cx)?;
        }
        self.move_on(cx)
    }

    /// The default when time runs out: he checks, buys nothing and finishes.
    pub(super) fn finish_unattended(
        &mut self,
        id: LeaderId,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        if self.field[id].phase.stage == Stage::ToCheck {
            self.check_and_draw(id, cx);
            self.pass_as_instructed(cx)?;
        }
        if self.field[id].phase.stage == Stage::Checked {
            self.finish_with_best(id, cx)?;
        }
        self.move_on(cx)
    }

    pub(super) fn announce_phase(&self, cx: &mut Context) {
        cx.tell(strong(self.field.status()));
    }

    fn finish_with_best(&mut self, id: LeaderId, cx: &mut Context) -> Result<(), Refusal> {
        let lowest: Vec<Card> = self.hand(id).iter().copied().take(self.field.excess(id)).collect();
        self.finish_leader(id, &lowest, cx)
    }

    fn finish_leader(
        &mut self,
        id: LeaderId,
        cards: &[Card],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.field.comes_down(id, cards.len())?;
        self.field.forfeit_spare(id, cx);
        self.discard(id, cards, cx)?;
        let leader = &mut self.field[id];
        leader.phase.stage = Stage::Finished;
        let discards = match cards.len() {
            0 => String::new(),
            discarded => format!("discards {discarded} and "),
        };
        let held = count(leader.held, "card");
        cx.tell(text![strong(&leader.name), format!(" {discards}finishes with {held}.")]);
        Ok(())
    }

    /// Opens phase after phase, until one has a leader to wait for.
    pub(super) fn move_on(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        let mut idle_phases = 0;
        while self.field.active_leaders().all(|id| self.field[id].phase.stage == Stage::Finished) {
            if idle_phases == self.field.units.sides.len() {
                self.wake_everyone(cx);
            }
            idle_phases += 1;
            self.field.next_phase();
            cx.open_turn(self.field.turn);
            self.announce_phase(cx);
            self.bring_on_reserves(cx);
            self.field.settle_attachments();
            self.open_as_instructed(cx)?;
        }
        Ok(())
    }

    fn open_as_instructed(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        cx.consult_secret();
        let openings =
            self.field.active_leaders().map(|id| (id, self.secrets[id.0].instructions.opening));
        let openings: Vec<_> = openings.filter(|(_, opening)| *opening != Opening::Wait).collect();
        for &(id, _) in &openings {
            self.check_and_draw(id, cx);
        }
        self.pass_as_instructed(cx)?;
        let mut resting = openings.iter().filter(|(_, opening)| *opening == Opening::Rest);
        resting.try_for_each(|&(id, _)| self.finish_with_best(id, cx))
    }
}
