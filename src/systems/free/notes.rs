//! Sealed notes, for whatever the players' rules have them write down in secret.

use super::{Action, Free, View};
use crate::battle::Context;
use crate::dispatches;
use crate::engine::words::single_spaced;
use crate::engine::{Actor, Ask, Choice, DialogueStop, Field, Refusal, Seat, ensure, strong, text};

/// In characters.
pub const LONGEST: usize = 1000;

pub fn quote(note: &str) -> String {
    single_spaced(&dispatches::quote(note))
}

pub fn seal(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.seated()?;
    let forces = &view.forces;
    // One note a side is enough, and spares most players a question.
    let firsts = view.mine.chunk_by(|&a, &b| forces[a].side == forces[b].side).map(|it| it.first());
    let firsts = Vec::from_iter(firsts.flatten());
    let writers = view.mine.iter().filter(|it| firsts.contains(it) || view.notes.contains_key(it));
    let writers = writers.map(|&seat| Choice::new(seat, forces.name(seat)));
    let seat = ask.one("commander", "Whose note?", writers)?;
    let old = view.notes.get(&seat).map_or("", String::as_str);
    let field = Field::new("text", "Opened as the turn ends. Blank for none", "Charge the guns.");
    let [text] = ask.form("A sealed note", [field.value(old).optional()])?;
    Ok(Action::Seal { seat, text })
}

impl Free {
    pub(super) fn seal(
        &mut self,
        by: &Actor,
        seat: Seat,
        text: String,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        ensure!(by.runs(seat) && self.forces.has(seat), "That commander is not yours.");
        ensure!(text.chars().count() <= LONGEST, "A note has at most {LONGEST} characters.");
        if text.is_empty() {
            self.notes.remove(&seat);
            cx.whisper([seat], "You have no sealed note.");
        } else {
            cx.whisper([seat], format!("Sealed: {}", quote(&text)));
            self.notes.insert(seat, text);
        }
        Ok(())
    }

    pub(super) fn open_notes(&mut self, cx: &mut Context) {
        cx.consult_secret();
        for (seat, note) in std::mem::take(&mut self.notes) {
            let line = text![strong(self.forces.name(seat)), " wrote: ", quote(&note)];
            // In fog it is for the umpire.
            _ = if self.forces.fog.is_on() { cx.whisper([seat], line) } else { cx.tell(line) };
        }
    }
}
