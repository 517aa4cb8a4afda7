//! The start of a turn: each man is secretly given one word.

use super::Skirmish;
use super::instructions::Instruction;
use super::man::Word;
use crate::battle::{Context, System};
use crate::engine::{Actor, Refusal, Seat, ensure, strong, text};

impl Skirmish {
    pub(super) fn begin_turn(&mut self, cx: &mut Context) {
        self.fight.turn += 1;
        cx.open_turn(self.fight.turn);
        self.fight.phase = None;
        self.fight.opened.clear();
        self.phase_pile.clear();
        self.card_pile.clear();
        // A man on his back has no choice to wait for. But if all are, the turn must stop somewhere.
        let somebody_chooses = self.fight.living().any(|man| !man.is_on_his_back());
        for seat in self.fight.men.ids() {
            let (man, secrets) = (&mut self.fight.men[seat], &mut self.secrets[seat]);
            man.sealed = somebody_chooses && man.is_alive() && man.is_on_his_back();
            (man.shown, secrets.this_turn) = (None, None);
            secrets.last_word = secrets.word.or(secrets.last_word);
            secrets.word = man.sealed.then_some(Word::Move);
        }
        cx.tell(strong(format!("Turn {} · giving words", self.fight.turn)));
        self.bring_on_reserves(cx);
    }

    pub(super) fn give_word(
        &mut self,
        by: &Actor,
        seat: Seat,
        word: Word,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.fight.giving_words(by)?;
        let man = self.fight.own(by, seat)?;
        man.can_take(word)?;
        self.secrets[seat].word = Some(word);
        cx.whisper([seat], text![&man.name, " has ", strong(word), "."]);
        Ok(())
    }

    pub(super) fn seal(
        &mut self,
        by: &Actor,
        others: Option<Word>,
        instruction: Option<Instruction>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let unsealed = self.fight.unsealed(by)?;
        if let Some(given) = instruction {
            for man in self.fight.living().filter(|man| by.runs(man.seat)) {
                given.check(&self.fight, man)?;
                self.secrets[man.seat].this_turn = instruction;
                let words = given.describe(&self.fight);
                cx.whisper([man.seat], format!("This turn, {} {words}.", man.name));
            }
        }
        for &seat in &unsealed {
            let (man, secrets) = (&mut self.fight.men[seat], &mut self.secrets[seat]);
            let word = secrets.chosen(man).or(others).or(secrets.last_word).unwrap_or(Word::Delay);
            (man.sealed, secrets.word) = (true, Some(word));
            // A line for each man, as any of them may pass to another player.
            cx.whisper([seat], text![&man.name, " is sealed with ", strong(word), "."]);
        }
        Ok(())
    }

    /// Once everyone has sealed.
    pub(super) fn close_words(&mut self, cx: &mut Context) {
        for seat in self.fight.men.ids() {
            let (man, secrets) = (&mut self.fight.men[seat], &mut self.secrets[seat]);
            if man.is_alive() && man.is_on_his_back() {
                (man.shown, secrets.word) = (Some(Word::Move), Some(Word::Move));
            }
        }
        let set_aside = self.fight.delay_last.then_some(Word::Delay);
        self.phase_pile = Word::ALL.into_iter().filter(|word| Some(*word) != set_aside).collect();
        cx.shuffle(&mut self.phase_pile);
        cx.tell("All words are sealed.");
    }
}

impl super::Fight {
    /// This player's men who are still awaited. There is at least one.
    pub fn unsealed(&self, by: &Actor) -> Result<Vec<Seat>, Refusal> {
        self.giving_words(by)?;
        let own: Vec<Seat> = self.awaited().into_iter().filter(|seat| by.runs(*seat)).collect();
        ensure!(!own.is_empty(), "You have sealed. You can change a word until everyone has.");
        Ok(own)
    }
}
