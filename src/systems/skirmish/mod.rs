//! The gunfight: every man gets one secret word, and the cards decide who acts on his.

mod about;
mod deeds;
mod dialogues;
mod fight;
mod instructions;
mod man;
mod panel;
mod phases;
mod record;
mod sealing;
mod street;
mod tables;
#[cfg(test)]
mod tests;
mod wounds;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::deeds::Deed;
use self::fight::Fight;
use self::instructions::Instruction;
use self::man::{Condition, Secrets, Word};
use self::record::Fact;
use self::tables::Card;
use crate::battle::army::Survival;
use crate::battle::{Context, Corrections, Fate, Loss, System, Wait};
use crate::engine::roster::{Entry, all_faults};
use crate::engine::words::count;
use crate::engine::{About, Actor, EntryId, Panel, Refusal, Seat, Setup, Verb, ensure};
use crate::forces::{ById, Forces};
use crate::map::{self, Ground, Move, Profile, TooFar};

#[derive(Clone, Serialize, Deserialize)]
pub struct Skirmish {
    fight: Fight,
    secrets: ById<Secrets>,
    /// The Phase Deck, face down.
    phase_pile: Vec<Word>,
    /// The open phase's own deck, face down.
    card_pile: Vec<Card>,
}

#[derive(Serialize)]
pub struct View {
    fight: Fight,
    /// Only of the men whose secrets the viewer may know.
    secrets: BTreeMap<Seat, Secrets>,
    viewer: Actor,
    map: Option<Arc<map::View>>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Word {
        man: Seat,
        word: Word,
    },
    /// Men who have no word get `others`, or else last turn's.
    Seal {
        others: Option<Word>,
        /// For this turn only.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        instruction: Option<Instruction>,
    },
    Act {
        man: Seat,
        deed: Deed,
    },
    Pass,
    Instruct {
        men: Vec<Seat>,
        instruction: Option<Instruction>,
    },
    Record {
        man: Seat,
        fact: Fact,
    },
}

impl System for Skirmish {
    type Action = Action;
    type View = View;

    const ABOUT: About = about::ABOUT;
    const VERBS: &'static [Verb<View, Action>] = about::VERBS;

    fn new(setup: &Setup) -> Result<Self, Refusal> {
        ensure!(
            setup.roster.sides.len() == 2,
            "A gunfight has two sides, and this roster has {}. Write each side on a line of its \
             own, with its men under it.",
            count(setup.roster.sides.len(), "side")
        );
        let (fight, secrets) = (Fight::new(setup)?, ById::default());
        Ok(Self { fight, secrets, phase_pile: Vec::new(), card_pile: Vec::new() })
    }

    fn forces(&self) -> &Arc<Forces> {
        &self.fight.men.forces
    }

    fn join(&mut self, forces: &Arc<Forces>) {
        self.fight.men.join(forces);
    }

    fn muster(&mut self, entries: &[EntryId]) -> Result<(), Refusal> {
        let Fight { men, armoury, .. } = &mut self.fight;
        let new = entries.iter().filter(|&&seat| men.find(seat).is_none());
        let new = new.map(|&seat| Ok((seat, Condition::muster(&men.forces[seat], armoury)?)));
        for (seat, condition) in all_faults(new)? {
            men.enlist(seat, condition);
            self.secrets.insert(seat, Secrets::of(&men[seat]));
        }
        Ok(())
    }

    fn is_seat(&self, id: EntryId, _: &Entry) -> bool {
        self.fight.men.find(id).is_some()
    }

    fn start(&mut self, _: &Setup, cx: &mut Context) -> Result<(), Refusal> {
        self.begin_turn(cx);
        Ok(())
    }

    fn apply(&mut self, by: &Actor, action: Action, cx: &mut Context) -> Result<(), Refusal> {
        match action {
            Action::Word { man, word } => self.give_word(by, man, word, cx)?,
            Action::Seal { others, instruction } => self.seal(by, others, instruction, cx)?,
            Action::Act { man, deed } => self.act(by, man, deed, cx)?,
            Action::Pass => self.pass(by, cx)?,
            Action::Instruct { men, instruction } => self.instruct(by, &men, instruction, cx)?,
            Action::Record { man, fact } => self.record(by, man, fact, cx)?,
        }
        self.run_on(cx);
        Ok(())
    }

    fn view(&self, viewer: &Actor) -> View {
        let known = self.fight.men.ids().filter(|&seat| viewer.sees(seat));
        View {
            fight: self.fight.clone(),
            secrets: known.map(|seat| (seat, self.secrets[seat].clone())).collect(),
            viewer: viewer.clone(),
            map: None,
        }
    }

    fn view_with_map(&self, viewer: &Actor, map: &Arc<map::View>) -> View {
        View { map: Some(Arc::clone(map)), ..self.view(viewer) }
    }

    fn profile(&self, profile: &mut Profile, _: &Actor, ground: &Ground) {
        self.fight.profile(profile, ground);
    }

    fn may_move(&self, by: &Actor, id: EntryId) -> Result<TooFar, Refusal> {
        let word = self.fight.card_for(by, Word::Move)?;
        let man = self.fight.own(by, id)?;
        self.fight.can_act(id, &self.secrets[id])?;
        man.can_end(word, man.posture).map(|()| TooFar::Refuse)
    }

    fn move_counters(
        &mut self,
        by: &Actor,
        moves: Vec<Move>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let places = self.fight.answering(by)?.places;
        ensure!(moves.len() <= places, "Only {places} more may act on this card.");
        for made in moves {
            let (man, posture) = (made.who, self.fight.men[made.who].posture);
            self.act(by, man, Deed::Move { posture, cover: false, to: Some(made) }, cx)?;
        }
        self.run_on(cx);
        Ok(())
    }

    fn panel(view: &View) -> Panel {
        panel::of(view)
    }

    fn awaited(&self) -> Vec<Wait> {
        let why = match &self.fight.phase {
            None => "to seal words".to_owned(),
            Some(phase) => format!("to {} or pass", phase.word.verb()),
        };
        self.fight.awaited().into_iter().map(|seat| Wait::new(seat, &why)).collect()
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        let action = match self.fight.phase {
            None => Action::Seal { others: None, instruction: None },
            Some(_) => Action::Pass,
        };
        self.apply(&Actor::seated([seat]), action, cx)
    }

    fn turn(&self) -> u32 {
        self.fight.turn
    }

    fn moment(&self) -> String {
        match &self.fight.phase {
            _ if self.fight.is_decided() => "decided".to_owned(),
            None => "words".to_owned(),
            Some(phase) => format!("{} {}", phase.word, phase.drawn.len()),
        }
    }

    fn simultaneous(&self) -> bool {
        self.fight.phase.is_none() && !self.fight.is_decided()
    }

    fn fate(&self, id: EntryId) -> Option<Fate> {
        self.fight.men.find(id).map(|man| Fate { lost: !man.is_alive(), fallen: false })
    }

    fn record_loss(
        &mut self,
        _: &Actor,
        id: EntryId,
        _: Loss,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.record(&Actor::seated([id]), id, Fact::Ce(0), cx)
    }

    fn survival(&self, id: EntryId, _: &mut Entry) -> Survival {
        Survival::of(!self.fight.men[id].is_alive(), false)
    }

    fn corrections(&self, list: &mut Corrections<Self>) {
        self.list_corrections(list);
    }

    fn resume(&mut self, _: &Self, cx: &mut Context) -> Result<(), Refusal> {
        self.run_on(cx);
        Ok(())
    }

    fn reshuffle_unseen(&mut self, cx: &mut Context) {
        if self.fight.phase.is_some() {
            cx.shuffle(&mut self.phase_pile);
            cx.shuffle(&mut self.card_pile);
        }
    }

    fn finish(&mut self, cx: &mut Context) {
        for man in self.fight.men.iter() {
            cx.reveal(panel::last_line(man, &self.secrets[man.seat]));
        }
    }

    fn check(&self) -> Result<(), String> {
        let counted = |man: &man::Man| {
            let secrets = &self.secrets[man.seat];
            secrets.rounds.len() == man.weapons.len()
                && secrets.rounds.iter().zip(&man.weapons).all(|(left, gun)| *left <= gun.holds)
        };
        let faults = [
            (!self.fight.men.iter().all(counted), "rounds are miscounted"),
            (self.fight.men.iter().any(|man| man.ce > man::FULL_CE), "a CE is out of range"),
            (!self.decks_are_whole(), "a card was made or lost"),
            (!self.fight.is_decided() && self.fight.awaited().is_empty(), "nobody is awaited"),
        ];
        faults.iter().find(|(found, _)| *found).map_or(Ok(()), |(_, fault)| Err((*fault).into()))
    }

    fn upgrade(state: &mut Value, setup: &Setup) {
        let armoury = tables::weapons(setup.option("weapons")).unwrap_or_default();
        state["fight"]["armoury"] = serde_json::json!(armoury);
        let men = state["fight"]["men"].as_array_mut().into_iter().flatten();
        for (man, entry) in men.zip(&setup.roster.entries) {
            man["owns_horse"] = (entry.flag("mounted") || man["posture"] == "mounted").into();
        }
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        for &seat in &seats.seats {
            tests::disguise(&self.fight, seat, &mut self.secrets[seat], pick);
        }
    }
}
