//! What one viewer may know, and the questions that several dialogues share.

use std::collections::BTreeMap;

use serde::Serialize;

use super::field::{Field, LeaderId, Stage};
use super::instruct::Instructions;
use super::{Cards, Secrets};
use crate::deck::Card;
use crate::engine::{Actor, Ask, Choice, DialogueStop, Refusal, ensure};

#[derive(Serialize)]
pub struct View {
    #[serde(skip)]
    pub(super) viewer: Actor,
    pub(super) field: Field,
    /// How many cards are left to draw in each deck.
    pub(super) piles: Vec<usize>,
    secrets: BTreeMap<LeaderId, Secrets>,
}

impl View {
    pub(super) fn of(cards: &Cards, viewer: &Actor) -> Self {
        let seen = cards.field.leader_ids().filter(|&id| viewer.sees(cards.field[id].seat));
        Self {
            viewer: viewer.clone(),
            field: cards.field.clone(),
            piles: cards.decks.iter().map(|deck| deck.pile.len()).collect(),
            secrets: seen.map(|id| (id, cards.secrets[id.0].clone())).collect(),
        }
    }

    /// The leaders whose hands he sees.
    pub(super) fn seen(&self) -> impl Iterator<Item = LeaderId> {
        self.secrets.keys().copied()
    }

    pub(super) fn hand(&self, id: LeaderId) -> &[Card] {
        self.secrets.get(&id).map_or(&[], |secrets| &secrets.hand)
    }

    pub(super) fn instructions(&self, id: LeaderId) -> Instructions {
        self.secrets.get(&id).map(|secrets| secrets.instructions).unwrap_or_default()
    }

    pub(super) fn runs(&self, id: LeaderId) -> bool {
        self.viewer.runs(self.field[id].seat)
    }

    pub(super) fn seated(&self) -> Result<(), Refusal> {
        ensure!(
            !self.viewer.seats.is_empty(),
            "You have no leader in this game. Take a free one with /game join."
        );
        Ok(())
    }

    /// Sorts first the leaders whom he most likely means. When every choice is barred, the first
    /// one's reason is the one that he is given.
    pub(super) fn remoteness(&self, id: LeaderId) -> impl Ord + use<> {
        let (leader, his) = (&self.field[id], self.runs(id));
        // A team-mate who finishes must not reorder the list, or the buttons on it would go stale.
        (!his, leader.side != self.field.active, his && leader.phase.stage == Stage::Finished)
    }

    fn leader_choices<T>(
        &self,
        rule: &impl Fn(LeaderId) -> Result<T, Refusal>,
    ) -> Result<Vec<Choice<LeaderId>>, Refusal> {
        self.seated()?;
        let mut ids: Vec<LeaderId> = self.field.leader_ids().collect();
        ids.sort_by_key(|&id| self.remoteness(id));
        let choice = |id: LeaderId| Choice::new(id, &self.field[id].name).unless(rule(id));
        Ok(ids.into_iter().map(choice).collect())
    }

    /// Asks which of the leaders whom the rule allows.
    pub(super) fn which_leader<T>(
        &self,
        ask: &mut Ask,
        prompt: &str,
        rule: impl Fn(LeaderId) -> Result<T, Refusal>,
    ) -> Result<LeaderId, DialogueStop> {
        ask.one("leader", prompt, self.leader_choices(&rule)?)
    }

    /// All the leaders whom the rule allows, unless he has named some.
    pub(super) fn all_leaders<T>(
        &self,
        ask: &mut Ask,
        rule: impl Fn(LeaderId) -> Result<T, Refusal>,
    ) -> Result<Vec<LeaderId>, DialogueStop> {
        let choices = self.leader_choices(&rule)?;
        let open = choices.iter().filter(|choice| choice.offer.is_open());
        let open: Vec<LeaderId> = open.map(|choice| choice.value).collect();
        if ask.has("leader") || open.is_empty() {
            return ask.many("leader", "Which leaders?", choices, 1..=usize::MAX, Vec::new());
        }
        Ok(open)
    }
}
