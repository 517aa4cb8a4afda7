//! The Phase Deck and each phase's own deck, which run by themselves until somebody is awaited.

use super::Skirmish;
use super::fight::Phase;
use super::man::Word;
use super::tables::Card;
use crate::battle::{Context, System};
use crate::engine::words::all_of;
use crate::engine::{Actor, Refusal, Seat, Side, strong, text};

impl Skirmish {
    /// Ends at the next turn's words, if not before.
    pub(super) fn run_on(&mut self, cx: &mut Context) {
        self.dismiss_the_unable(cx);
        while !self.fight.is_decided() && self.fight.awaited().is_empty() {
            if self.fight.phase.is_some() {
                self.close_card(cx);
                self.next_card(cx);
            } else {
                self.close_words(cx);
                self.next_phase(cx);
            }
        }
    }

    pub(super) fn pass(&mut self, by: &Actor, cx: &mut Context) -> Result<(), Refusal> {
        let asked = self.fight.answering(by)?.asked.iter().copied();
        let own: Vec<Seat> = asked.filter(|seat| by.runs(*seat)).collect();
        self.decline(&own);
        if !self.fight.awaited().is_empty() {
            cx.whisper(own, "You pass. The card is still open to the rest of your side.");
        }
        Ok(())
    }

    /// Nothing is said until the card closes, so a pass, an empty gun, an instruction and a
    /// time-out all read alike.
    pub(super) fn decline(&mut self, men: &[Seat]) {
        if let Some(phase) = &mut self.fight.phase {
            phase.asked.retain(|seat| !men.contains(seat));
            phase.passed.extend(men);
        }
    }

    /// He has acted on the card.
    pub(super) fn take_place(&mut self, man: Seat) {
        if let Some(phase) = &mut self.fight.phase {
            self.fight.men[man].shown = Some(phase.word);
            phase.places = phase.places.saturating_sub(1);
            phase.asked.retain(|seat| *seat != man && phase.places > 0);
        }
    }

    /// A man can fall, or lose his last target, while his card is open.
    fn dismiss_the_unable(&mut self, cx: &Context) {
        let (Some(phase), map) = (&self.fight.phase, self.map(cx)) else { return };
        let is_able = |seat: &Seat| {
            let man = &self.fight.men[*seat];
            man.can_take(phase.word).is_ok()
                && self.fight.has_use_for(map.as_ref(), man, phase.word)
        };
        let able = phase.asked.iter().copied().filter(is_able).collect();
        if let Some(phase) = &mut self.fight.phase {
            phase.asked = able;
        }
    }

    /// Opens the next phase in which somebody might act, or else the next turn.
    fn next_phase(&mut self, cx: &mut Context) {
        let mut empty = Vec::new();
        let next = loop {
            let Some(word) = self.draw_phase(cx) else { break None };
            if self.fight.men.iter().any(|man| self.fight.might_act(man, word)) {
                break Some(word);
            }
            empty.push(word);
        };
        if !empty.is_empty() {
            let phases = if empty.len() == 1 { "phase" } else { "phases" };
            cx.tell(format!("{} {phases}: nobody.", all_of(empty)));
        }
        match next {
            Some(word) => self.open_phase(word, cx),
            None => self.begin_turn(cx),
        }
    }

    fn draw_phase(&mut self, cx: &mut Context) -> Option<Word> {
        let set_aside = Some(Word::Delay).filter(|delay| !self.fight.opened.contains(delay));
        let word = cx.draw(&mut self.phase_pile).or(set_aside)?;
        self.fight.opened.push(word);
        if !self.fight.reveal_on_acting {
            cx.consult_secret();
            for seat in self.fight.men.ids() {
                let (man, secrets) = (&mut self.fight.men[seat], &self.secrets[seat]);
                if secrets.word == Some(word) && man.can_take(word).is_ok() {
                    man.shown = Some(word);
                }
            }
        }
        Some(word)
    }

    fn open_phase(&mut self, word: Word, cx: &mut Context) {
        if self.fight.reveal_on_acting {
            cx.tell(strong(format!("{word} phase.")));
        } else {
            let named = self.fight.men.iter().filter(|man| self.fight.might_act(man, word));
            let named = all_of(named.map(|man| &man.name));
            cx.reveal(text![strong(format!("{word} phase:")), format!(" {named}.")]);
        }
        self.card_pile = self.fight.decks.get(&word).cloned().unwrap_or_default();
        cx.shuffle(&mut self.card_pile);
        self.fight.phase =
            Some(Phase { word, drawn: vec![], places: 0, asked: vec![], passed: vec![] });
    }

    fn close_card(&mut self, cx: &mut Context) {
        let Some(phase) = &mut self.fight.phase else { return };
        let mut passed = std::mem::take(&mut phase.passed);
        if phase.places > 0 && !passed.is_empty() {
            passed.sort();
            let does = if passed.len() == 1 { "does" } else { "do" };
            let names = all_of(passed.iter().map(|&man| self.fight.men.name(man)));
            cx.tell(format!("{names} {does} not act."));
        }
    }

    fn next_card(&mut self, cx: &mut Context) {
        match cx.draw(&mut self.card_pile) {
            Some(Card::Men { side, most }) => return self.open_card(side, most, cx),
            Some(Card::End) => cx.tell("Card: End Of Phase."),
            None => cx.tell("The cards have run out, which ends the phase."),
        };
        self.next_phase(cx);
    }

    fn open_card(&mut self, side: Side, most: usize, cx: &mut Context) {
        let Some(word) = self.fight.phase.as_ref().map(|phase| phase.word) else { return };
        let card = Card::Men { side, most };
        let (fight, map) = (&self.fight, self.map(cx));
        let able = || fight.men.iter().filter(|man| man.side == side && fight.might_act(man, word));
        let asked = able().filter(|man| fight.has_use_for(map.as_ref(), man, word));
        let asked: Vec<Seat> = asked.map(|man| man.seat).collect();
        let name = self.fight.card_name(card);
        if able().next().is_none() {
            cx.tell(format!("Card: {name}. Nobody to act."));
        } else if asked.is_empty() {
            cx.tell(format!("Card: {name}. Nobody has a target."));
        } else {
            cx.tell(text!["Card: ", strong(name), "."]);
        }
        if let Some(phase) = &mut self.fight.phase {
            phase.drawn.push(card);
            (phase.places, phase.asked) = (most, asked);
        }
        self.follow_instructions(cx);
        self.dismiss_the_unable(cx);
    }

    pub(super) fn decks_are_whole(&self) -> bool {
        fn sorted<'a, T: Ord + 'a>(cards: impl IntoIterator<Item = &'a T>) -> Vec<&'a T> {
            let mut cards: Vec<&T> = cards.into_iter().collect();
            cards.sort();
            cards
        }
        let Some(phase) = &self.fight.phase else {
            return self.phase_pile.is_empty() && self.card_pile.is_empty();
        };
        let aside = self.fight.delay_last && phase.word != Word::Delay;
        let words = self.fight.opened.iter().chain(&self.phase_pile);
        let deck = self.fight.decks.get(&phase.word).into_iter().flatten();
        sorted(words.chain(aside.then_some(&Word::Delay))) == sorted(&Word::ALL)
            && sorted(phase.drawn.iter().chain(&self.card_pile)) == sorted(deck)
    }
}
