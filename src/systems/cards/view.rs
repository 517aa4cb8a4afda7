//! What one viewer may know, and the questions that several dialogues share.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::field::{Field, LeaderId, Stage};
use super::instruct::Instructions;
use super::survey::Survey;
use super::{Cards, Secrets};
use crate::deck::Card;
use crate::engine::{Actor, Arg, Ask, Choice, DialogueStop, Refusal, ensure};
use crate::map;

#[derive(Serialize)]
pub struct View {
    #[serde(skip)]
    pub(super) viewer: Actor,
    pub(super) field: Field,
    /// How many cards are left to draw in each deck.
    pub(super) piles: Vec<usize>,
    secrets: BTreeMap<LeaderId, Secrets>,
    #[serde(skip)]
    pub(super) map: Option<Arc<map::View>>,
}

impl View {
    pub(super) fn of(cards: &Cards, viewer: &Actor) -> Self {
        let seen = cards.field.leader_ids().filter(|&id| viewer.sees(cards.field[id].seat));
        Self {
            viewer: viewer.clone(),
            field: cards.field.clone(),
            piles: cards.decks.iter().map(|deck| deck.pile.len()).collect(),
            secrets: seen.map(|id| (id, cards.secrets[id.0].clone())).collect(),
            map: None,
        }
    }

    pub(super) fn survey(&self) -> Option<Survey<'_>> {
        self.field.on(self.map.as_deref())
    }

    /// The leaders whose hands the viewer sees.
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

    pub(super) fn only_on_a_map(&self, ask: &Ask, args: &[Arg]) -> Result<(), Refusal> {
        for Arg { name, .. } in args.iter().filter(|_| self.map.is_none()) {
            ensure!(!ask.has(name), "“{name}” is for a game with a map. Leave it out.");
        }
        Ok(())
    }

    /// Sorts first the leaders whom the player most likely means. When every choice is barred, the
    /// first one's reason is given.
    pub(super) fn remoteness(&self, id: LeaderId) -> impl Ord + use<> {
        let (leader, is_own) = (&self.field[id], self.runs(id));
        // A team-mate who finishes must not reorder the list, or the buttons on it would go stale.
        (!is_own, leader.side != self.field.active, is_own && leader.phase.stage == Stage::Finished)
    }

    /// Every leader, barred unless the rule allows him.
    pub(super) fn leader_choices<T>(
        &self,
        rule: impl Fn(LeaderId) -> Result<T, Refusal>,
    ) -> Result<Vec<Choice<LeaderId>>, Refusal> {
        self.seated()?;
        let mut ids: Vec<LeaderId> = self.field.leader_ids().collect();
        ids.sort_by_key(|&id| self.remoteness(id));
        let choice = |id: LeaderId| Choice::new(id, &self.field[id].name).unless(rule(id));
        Ok(ids.into_iter().map(choice).collect())
    }

    /// All the leaders whom the rule allows, unless the player has named some.
    pub(super) fn all_leaders<T>(
        &self,
        ask: &mut Ask,
        rule: impl Fn(LeaderId) -> Result<T, Refusal>,
    ) -> Result<Vec<LeaderId>, DialogueStop> {
        let choices = self.leader_choices(rule)?;
        let open = choices.iter().filter(|choice| choice.offer.is_open());
        let open: Vec<LeaderId> = open.map(|choice| choice.value).collect();
        if ask.has("leader") || open.is_empty() {
            return ask.many("leader", "Which leaders?", choices, 1..=usize::MAX, Vec::new());
        }
        Ok(open)
    }
}
