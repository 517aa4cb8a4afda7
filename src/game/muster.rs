//! Showing everyone how a roster was read.

use super::Game;
use super::command::PendingChange;
use crate::engine::words::count;
use crate::engine::{Refusal, Side, Text, strong};

/// In characters: some messages' worth, and enough for the largest roster without long notes.
const LONGEST: usize = 40_000;

impl Game {
    /// Lists these sides' armies with their notes, and what the system guessed.
    pub(super) fn tell_muster(
        &self,
        sides: &[Side],
        pending: &mut PendingChange,
    ) -> Result<(), Refusal> {
        let mut roster = self.state.setup.roster.clone();
        // The log outlives a person's wish to be forgotten, so it names no players in plain text.
        roster.forget_players(|_| true);
        let guesses = self.rules.guesses(&self.state.setup)?;
        let mut lines = roster.muster(self.rules.about().traits, &guesses);
        lines.retain(|(side, _)| sides.contains(side));
        let mut length = 0;
        for (shown, (side, line)) in lines.iter().enumerate() {
            let mut tell = |line: Text| _ = pending.tell_to(self.forces().audience(*side), line);
            length += line.chars().count();
            if length > LONGEST {
                let rest = lines[shown..].iter().filter(|it| !self.fog().is_on() || it.0 == *side);
                tell(format!("And {}, too many to show.", count(rest.count(), "more line")).into());
                break;
            } else if shown == 0 || lines[shown - 1].0 != *side {
                tell(strong(&roster.sides[side.0]));
            } else {
                tell(line.into());
            }
        }
        Ok(())
    }
}
