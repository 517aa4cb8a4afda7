//! The sequence of play, and the standing instructions that hurry it along.

use serde::{Deserialize, Serialize};

use super::army::Unit;
use super::{Action, Orders, View};
use crate::battle::{Context, System};
use crate::engine::{Ask, Choice, DialogueStop, Refusal, ensure, strong, text};

/// An instruction to write nothing runs out, or a game in which all gave one would never stop.
const MOST_SILENT_TURNS: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Before turn 1: opening orders and code words.
    Planning,
    /// Units move, their states are confirmed, and rallies are tried.
    Movement,
    Command,
}

/// Sealed, for one commander.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instructions {
    pub pass_code_words: bool,
    /// Its units' states stand as last time unless its player records a change.
    pub same_states: bool,
    /// The last turn in whose Command Phase it is not waited for.
    pub silent_until: u32,
}

/// What is `None` stays as it is.
#[derive(Debug, Serialize, Deserialize)]
pub struct Instruct {
    commanders: Vec<Unit>,
    pass_code_words: Option<bool>,
    same_states: Option<bool>,
    silent_turns: Option<u32>,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Phase::Planning => "planning",
            Phase::Movement => "movement and rallies",
            Phase::Command => "command phase",
        }
    }

    pub fn duty(self) -> &'static str {
        match self {
            Phase::Planning => "to plan",
            Phase::Movement => "to move and confirm",
            Phase::Command => "to write or finish",
        }
    }
}

impl Default for Instructions {
    fn default() -> Self {
        Self { pass_code_words: true, same_states: false, silent_until: 0 }
    }
}

impl Instructions {
    fn silent_turns(self, turn: u32) -> u32 {
        (self.silent_until + 1).saturating_sub(turn.max(1))
    }

    /// Those that differ from the usual.
    pub fn unusual(self, turn: u32) -> Vec<String> {
        let silent = self.silent_turns(turn) > 0;
        let clauses = [
            (!self.pass_code_words).then(|| "code words are not passed on".to_owned()),
            self.same_states.then(|| "states as last time".to_owned()),
            silent.then(|| format!("not awaited to write until turn {}", self.silent_until + 1)),
        ];
        clauses.into_iter().flatten().collect()
    }
}

impl View {
    pub fn is_awaited(&self) -> bool {
        self.mine.iter().any(|commander| self.awaited.contains(commander))
    }
}

pub fn finish(view: &View, _: &mut Ask) -> Result<Action, DialogueStop> {
    may_finish(view)?;
    Ok(Action::Finish)
}

fn may_finish(view: &View) -> Result<(), Refusal> {
    view.seated()?;
    ensure!(view.is_awaited(), "You have finished. The phase ends when everyone has.");
    Ok(())
}

pub fn instruct(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.seated()?;
    let mut commanders = view.mine.clone();
    if commanders.len() > 1 {
        let each = view.mine.iter().map(|&own| Choice::new(vec![own], view.name(own)));
        let choices = [Choice::new(commanders, "All of mine")].into_iter().chain(each);
        commanders = ask.preset("commander", "For", choices)?;
    }
    let states = commanders.iter().filter_map(|commander| view.states.get(commander));
    let now: Vec<Instructions> = states.map(|state| state.instructions).collect();
    let all = |holds: fn(&Instructions) -> bool| now.iter().all(holds);
    let silent = now.iter().map(|now| now.silent_turns(view.turn)).min().unwrap_or(0);

    let pass = ask.switch("pass-code-words", "Pass code words on", all(|now| now.pass_code_words));
    let same = ask.switch("same-states", "States as last time", all(|now| now.same_states));
    let most = MOST_SILENT_TURNS as i32;
    let silent = ask.dial("silent-turns", "Turns without writing", silent as i32, 0..=most)?;
    ask.note("A code word that you pass on takes the place of your own order that turn.");
    ask.note("The other two finish your movement and command phases for you, starting now.");
    ask.confirm("Nobody else sees these instructions.", "Seal them")?;
    Ok(Action::Instruct(Instruct {
        commanders,
        pass_code_words: ask.has("pass-code-words").then_some(pass),
        same_states: ask.has("same-states").then_some(same),
        silent_turns: ask.has("silent-turns").then_some(silent.unsigned_abs()),
    }))
}

impl Orders {
    pub(super) fn finish_phase(&mut self, view: &View, cx: &mut Context) -> Result<(), Refusal> {
        may_finish(view)?;
        self.awaited.retain(|commander| !view.mine.contains(commander));
        self.move_on(cx)
    }

    pub(super) fn instruct(
        &mut self,
        view: &View,
        change: &Instruct,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.seated()?;
        let last_turn = self.turn.saturating_sub(1);
        for &commander in &change.commanders {
            ensure!(view.mine.contains(&commander), "That commander is not yours.");
            let now = &mut self.states[commander].instructions;
            now.pass_code_words = change.pass_code_words.unwrap_or(now.pass_code_words);
            now.same_states = change.same_states.unwrap_or(now.same_states);
            if let Some(turns) = change.silent_turns {
                now.silent_until = last_turn + turns.min(MOST_SILENT_TURNS);
            }
            if self.answers_by_instruction(commander) {
                self.awaited.remove(&commander);
            }
        }
        let seats = change.commanders.iter().copied();
        cx.whisper(seats, "Your standing instructions are sealed.");
        self.move_on(cx)
    }

    /// Ends each phase in which nobody is awaited.
    pub(super) fn move_on(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        while self.awaited.is_empty() && !self.with_umpire {
            cx.consult_secret();
            self.with_umpire =
                self.phase != Phase::Command && cx.before_umpire(|cx| self.make_moves(cx))?;
            if !self.with_umpire {
                self.end_phase(cx)?;
            }
        }
        Ok(())
    }

    pub(super) fn end_phase(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        if self.phase == Phase::Movement {
            self.take_stock(cx);
            self.settle_rallies(cx);
            self.show_counters(cx);
            self.open(Phase::Command, cx);
            self.deliver_due(cx);
            self.take_up_marches(self.army.ids(), cx);
            return cx.deliver_dispatches(self);
        }
        self.close_turn(cx);
        self.turn += 1;
        cx.open_turn(self.turn);
        self.file_old_orders(cx)?;
        self.bring_on_reserves(cx);
        self.field.overruled.clear();
        self.show_counters(cx);
        self.open(Phase::Movement, cx);
        Ok(())
    }

    /// Everyone is awaited, even a commander with no unit left: who has one is a secret.
    pub(super) fn open(&mut self, phase: Phase, cx: &mut Context) {
        self.phase = phase;
        let commanders = self.army.commanders();
        self.awaited = commanders.filter(|&unit| !self.answers_by_instruction(unit)).collect();
        let clock = format!("Turn {} · {}", self.turn, self.tables.clock.at(self.turn));
        let heading = match phase {
            Phase::Planning => "Before the battle".to_owned(),
            _ => format!("{clock} · {}", phase.name()),
        };
        let task = match phase {
            Phase::Planning => "Write your opening orders and settle your code words, in secret.",
            Phase::Movement if cx.map.is_some() => {
                "All marches and sealed moves are made when everyone has finished."
            }
            Phase::Movement => "Move by your standing orders, then confirm how your units stand.",
            Phase::Command => "Any orders due have been delivered. All commanders write now.",
        };
        cx.tell(text![strong(heading), format!("\n{task}")]);
    }

    fn answers_by_instruction(&self, commander: Unit) -> bool {
        let instructions = self.states[commander].instructions;
        match self.phase {
            Phase::Planning => false,
            Phase::Movement => instructions.same_states,
            Phase::Command => self.turn <= instructions.silent_until,
        }
    }
}
