//! Answers given in advance, and the defaults for a player who is out of time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::army::Level;
use super::brigades::Roll;
use super::declarations::Declaration;
use super::duties::Duty;
use super::hour::PHASES;
use super::tables::Outcome::{self, Active, Attack, Hold, Retire};
use super::{Action, Pips, View};
use crate::battle::Context;
use crate::engine::{Actor, Ask, Choice, DialogueStop, EntryId, Refusal, ensure};

const ASK_ME: &str = "ask me";

/// Declares an instruction's answers, each with its label. `Ask` is the lack of one.
macro_rules! answers {
    ($name:ident { $($answer:ident $label:literal),+ }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            #[default]
            Ask,
            $($answer),+
        }

        impl $name {
            const ALL: &[(Self, &str)] = &[(Self::Ask, ASK_ME), $((Self::$answer, $label)),+];
        }
    };
}

answers!(Giving { Share "share out", Keep "keep all" });
answers!(Spending { Evenly "evenly over the hour", Freely "freely", Nothing "none" });
answers!(Choosing { Steady "steady", Bold "bold", Cautious "cautious" });
answers!(Finishing { AtOnce "at once" });

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instructions {
    gifts: Giving,
    pips: Spending,
    outcome: Choosing,
    finish: Finishing,
}

/// What is `None` stays as it was.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Amendment {
    gifts: Option<Giving>,
    pips: Option<Spending>,
    outcome: Option<Choosing>,
    finish: Option<Finishing>,
}

impl Instructions {
    fn answer(self, duty: Duty) -> bool {
        match duty {
            Duty::Give => self.gifts != Giving::Ask,
            Duty::Roll => self.pips != Spending::Ask,
            Duty::Choose => self.outcome != Choosing::Ask,
            Duty::Finish => self.finish != Finishing::Ask,
        }
    }

    /// `gifts: share out · outcome: bold`, unless there are none.
    pub fn describe(self) -> Option<String> {
        let labels = [
            ("gifts", Giving::ALL[self.gifts as usize].1),
            ("pips", Spending::ALL[self.pips as usize].1),
            ("outcome", Choosing::ALL[self.outcome as usize].1),
            ("finish", Finishing::ALL[self.finish as usize].1),
        ];
        let set = labels.iter().filter(|(_, label)| *label != ASK_ME);
        let set = Vec::from_iter(set.map(|(name, label)| format!("{name}: {label}")));
        (!set.is_empty()).then(|| set.join(" · "))
    }

    #[cfg(test)]
    pub fn random(pick: &mut dyn FnMut(usize) -> usize) -> Self {
        Self {
            gifts: Giving::ALL[pick(Giving::ALL.len())].0,
            pips: Spending::ALL[pick(Spending::ALL.len())].0,
            outcome: Choosing::ALL[pick(Choosing::ALL.len())].0,
            finish: Finishing::ALL[pick(Finishing::ALL.len())].0,
        }
    }
}

/// Questions whose instructions have been looked at, each with its turn.
pub type Asked = BTreeSet<(u32, EntryId, Duty)>;

impl Pips {
    pub(super) fn asked(&self) -> Asked {
        self.duties().into_iter().map(|(general, duty)| (self.turn, general, duty)).collect()
    }

    pub(super) fn instruct(&mut self, generals: &[EntryId], change: Amendment, cx: &mut Context) {
        for &general in generals {
            let him = &mut *self.armies[general];
            let Instructions { gifts, pips, outcome, finish } = &mut him.instructions;
            *pips = change.pips.unwrap_or(*pips);
            *outcome = change.outcome.unwrap_or(*outcome);
            *gifts = change.gifts.filter(|_| him.level >= Level::Corps).unwrap_or(*gifts);
            *finish = change.finish.filter(|_| him.level == Level::Chief).unwrap_or(*finish);
        }
        cx.whisper(generals.iter().copied(), "Your standing instructions are saved.");
    }

    /// Puts each question that was not already `asked` to its general's instructions.
    pub(super) fn settle(
        &mut self,
        mut asked: Asked,
        turn: u32,
        by: &Actor,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        loop {
            self.skip_idle_givers(cx);
            self.withdraw_unpayable_pips();
            let duties = self.duties();
            let fresh =
                duties.iter().find(|&&(general, duty)| asked.insert((self.turn, general, duty)));
            let Some(&(general, duty)) = fresh else { return Ok(()) };
            let orders = self.armies[general].instructions;
            // Instructions alone would play for ever, so one action ends at most one phase.
            let may_go_on = duty != Duty::Finish || duties.len() > 1 || self.turn == turn;
            if orders.answer(duty) && may_go_on {
                // Everyone sees it answer, so a refused undo tells them nothing more.
                if !by.runs(general) {
                    cx.consult_secret();
                }
                self.follow(general, duty, orders, cx)?;
            }
        }
    }

    /// Everything that he is awaited for, up to the play on the table or the next phase.
    pub(super) fn play_default(
        &mut self,
        general: EntryId,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        const DEFAULT: Instructions = Instructions {
            gifts: Giving::Keep,
            pips: Spending::Nothing,
            outcome: Choosing::Steady,
            finish: Finishing::AtOnce,
        };
        let moment = |game: &Self| (game.turn, game.is_on_the_table());
        let began = moment(self);
        while moment(self) == began
            && let Some((_, duty)) = self.duties().into_iter().find(|(it, _)| *it == general)
        {
            let asked = self.asked();
            self.follow(general, duty, DEFAULT, cx)?;
            self.settle(asked, began.0, &Actor::seated([general]), cx)?;
        }
        Ok(())
    }

    fn follow(
        &mut self,
        general: EntryId,
        duty: Duty,
        orders: Instructions,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        match duty {
            Duty::Give if orders.gifts == Giving::Share => self.share_out(general, cx)?,
            Duty::Give => self.finish_giving(general, cx),
            Duty::Roll => {
                self.spread_pips(general, orders.pips);
                self.roll(general, cx)?;
            }
            Duty::Choose => {
                let order = match orders.outcome {
                    Choosing::Ask | Choosing::Steady => [Active, Hold, Retire, Attack],
                    Choosing::Bold => [Attack, Active, Hold, Retire],
                    Choosing::Cautious => [Hold, Active, Retire, Attack],
                };
                self.choose_in_order(general, order, cx)?;
            }
            Duty::Finish => self.finish_phase(general, cx),
        }
        Ok(())
    }

    /// Deals pips round his brigades, nearest first, at the distances last declared.
    fn spread_pips(&mut self, general: EntryId, spending: Spending) {
        let pot = self.armies[general].hour.pips;
        let budget = match spending {
            Spending::Freely => pot,
            Spending::Evenly => pot.div_ceil(PHASES + 1 - self.phase),
            Spending::Ask | Spending::Nothing => 0,
        };
        let mut brigades: Vec<EntryId> = self.unrolled(general).collect();
        brigades.sort_by_key(|&it| self.armies[it].declared.band);
        brigades.iter().for_each(|&it| self.armies[it].declared.pips = 0);
        let mut spent = 0;
        while !brigades.is_empty() {
            brigades.retain(|&brigade| {
                let declared = self.armies[brigade].declared;
                let more = Declaration { pips: declared.pips + 1, ..declared };
                let cost = self.cost(more) - self.cost(declared);
                let takes = spent + cost <= budget && self.check_declaration(brigade, more).is_ok();
                if takes {
                    spent += cost;
                    self.armies[brigade].declared = more;
                }
                takes
            });
        }
    }

    fn choose_in_order(
        &mut self,
        general: EntryId,
        order: [Outcome; 4],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let preferred = |roll: &Roll| order.into_iter().find(|&it| roll.reading(it).is_some());
        let choices = self.undecided(general).filter_map(|(it, roll)| Some((it, preferred(roll)?)));
        Vec::from_iter(choices).into_iter().try_for_each(|(it, pick)| self.choose(it, pick, cx))
    }
}

pub fn instruct(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let armies = &view.game.armies;
    let mut generals = view.generals()?;
    if ask.has("commander") {
        generals = view.one_or_all(ask, "For whom?", generals)?;
    }
    let first = |level| {
        let general = generals.iter().map(|&it| &armies[it]).find(|it| it.level >= level);
        general.map(|it| it.instructions)
    };
    let (giver, any, chief) = (first(Level::Corps), first(Level::Division), first(Level::Chief));
    ensure!(giver.is_some() || !ask.has("gifts"), "A division commander makes no gifts.");
    ensure!(chief.is_some() || !ask.has("finish"), "Only a commander-in-chief finishes a phase.");
    let change = Amendment {
        gifts: amend(ask, "gifts", "Gifts", Giving::ALL, giver.map(|it| it.gifts))?,
        pips: amend(ask, "pips", "Pips", Spending::ALL, any.map(|it| it.pips))?,
        outcome: amend(ask, "outcome", "Outcome", Choosing::ALL, any.map(|it| it.outcome))?,
        finish: amend(ask, "finish", "Finish", Finishing::ALL, chief.map(|it| it.finish))?,
    };
    let facts = if view.has_map { "as measured" } else { "as last time" };
    ask.note(format!(
        "From now on these answer for you at once, with distances and reach {facts}. Setting Pips \
         also rolls for you."
    ));
    ask.note("Given the choice, steady is active, bold attacks and cautious holds.");
    ask.confirm("Tap an instruction to change it.", "Save")?;
    Ok(Action::Instruct { generals, change })
}

/// Shows an instruction if it fits one of the player's generals, and gives it only if it was touched.
fn amend<T: Copy + PartialEq>(
    ask: &mut Ask,
    arg: &'static str,
    label: &str,
    answers: &[(T, &str)],
    now: Option<T>,
) -> Result<Option<T>, Refusal> {
    let Some(now) = now else { return Ok(None) };
    let choices = answers.iter().map(|&(it, label)| Choice::new(it, label).marked(it == now));
    let answer = ask.preset(arg, label, choices)?;
    Ok(ask.has(arg).then_some(answer))
}
