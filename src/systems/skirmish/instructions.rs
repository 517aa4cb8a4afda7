//! Standing instructions: a man's sealed answer to every card, so that nobody waits for his player.

use serde::{Deserialize, Serialize};

use super::Skirmish;
use super::deeds::Deed;
use super::fight::Fight;
use super::man::{Posture, Word};
use crate::battle::Context;
use crate::engine::{Actor, Refusal, Seat, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Instruction {
    Pass,
    /// He does what his word says, or else passes.
    Act {
        target: Option<Seat>,
    },
}

impl Instruction {
    /// Follows the man's name.
    pub fn describe(self, fight: &Fight) -> String {
        let Instruction::Act { target } = self else { return "passes on every card".to_owned() };
        match target.and_then(|target| fight.men.find(target)) {
            None => "acts on his word, but attacks nobody".to_owned(),
            Some(man) if man.is_alive() => format!("acts on his word, aiming at {}", man.name),
            Some(man) => format!("acts on his word, but his target {} is dead", man.name),
        }
    }
}

impl Skirmish {
    pub(super) fn instruct(
        &mut self,
        by: &Actor,
        men: &[Seat],
        instruction: Option<Instruction>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.fight.has_men(by)?;
        ensure!(!men.is_empty(), "Name at least one of your men.");
        for &seat in men {
            let man = self.fight.own(by, seat)?;
            man.alive()?;
            if let Some(Instruction::Act { target: Some(target) }) = instruction {
                self.fight.enemy(man.side, target)?;
            }
            self.secrets[seat].instruction = instruction;
            let line = match instruction {
                Some(given) => {
                    format!("From the next card, {} {}.", man.name, given.describe(&self.fight))
                }
                None => format!("You will be asked what {} does.", man.name),
            };
            cx.whisper([seat], line);
        }
        Ok(())
    }

    /// Answers the card just drawn for every man who has an instruction, in the roster's order.
    pub(super) fn follow_instructions(&mut self, cx: &mut Context) {
        cx.consult_secret();
        for seat in self.fight.awaited() {
            let Some(instruction) = self.secrets[seat].instruction else { continue };
            if !self.fight.awaited().contains(&seat) {
                return;
            }
            // What he cannot do is refused by the same rules as a tap, and then he passes.
            let by = Actor::seated([seat]);
            let deed = self.intended(seat, instruction);
            if deed.is_none_or(|deed| self.act(&by, seat, deed, cx).is_err()) {
                self.decline(&[seat]);
            }
        }
    }

    fn intended(&self, seat: Seat, instruction: Instruction) -> Option<Deed> {
        let Instruction::Act { target } = instruction else { return None };
        let (man, secrets) = (&self.fight.men[seat], &self.secrets[seat]);
        let shot = target.and_then(|target| {
            let cover = self.fight.enemy(man.side, target).ok()?.in_cover;
            Some(Deed::Fire { target, weapon: secrets.readiest(man)?, cover })
        });
        let load = Deed::Load { weapon: secrets.emptiest(man) };
        match secrets.word? {
            Word::Contact => Some(Deed::Attack { target: target? }),
            Word::Fire => shot,
            Word::Move => {
                let posture = man.posture.min(Posture::Stomach);
                Some(Deed::Move { posture, cover: man.in_cover })
            }
            Word::Load => Some(load),
            Word::Delay => shot.or(Some(load)),
        }
    }
}
