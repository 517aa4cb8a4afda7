//! What one viewer knows, and the questions that several dialogues share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::Chaos;
use super::army::CommanderId;
use super::field::Field;
use super::hands::Hand;
use super::suits::Doing;
use crate::engine::ask::{Offer, find_all};
use crate::engine::{Actor, Ask, Choice, DialogueStop, Refusal, ensure};
use crate::map;

/// A longer list than this would need a second page of its menu.
const ONE_MENU: usize = 25;

#[derive(Serialize)]
pub struct View {
    pub field: Field,
    /// How many cards each commander holds.
    pub held: BTreeMap<CommanderId, usize>,
    /// The hands that the viewer may see.
    pub hands: BTreeMap<CommanderId, Hand>,
    pub viewer: Actor,
    #[serde(skip)]
    pub map: Option<Arc<map::View>>,
}

/// The hands that a rule may look at: all of them in the game, and a player's own in their view.
pub trait Hands {
    fn hand(&self, id: CommanderId) -> &Hand;
}

impl Hands for Chaos {
    fn hand(&self, id: CommanderId) -> &Hand {
        &self.hands[id.0]
    }
}

impl Hands for View {
    fn hand(&self, id: CommanderId) -> &Hand {
        self.hands.get(&id).unwrap_or(const { &Hand::EMPTY })
    }
}

impl View {
    pub fn new(game: &Chaos, viewer: &Actor) -> Self {
        let seen = game.field.ids().filter(|&id| viewer.sees(game.field[id].seat));
        Self {
            field: game.field.clone(),
            held: game.field.ids().map(|id| (id, game.hand(id).cards.len())).collect(),
            hands: seen.map(|id| (id, game.hand(id).clone())).collect(),
            viewer: viewer.clone(),
            map: None,
        }
    }

    pub fn runs(&self, id: CommanderId) -> bool {
        self.viewer.runs(self.field[id].seat)
    }

    /// The viewer's commanders. It refuses a spectator.
    pub fn mine(&self) -> Result<Vec<CommanderId>, Refusal> {
        let mine: Vec<_> = self.field.ids().filter(|&id| self.runs(id)).collect();
        ensure!(!mine.is_empty(), "You play no commander in this game.");
        Ok(mine)
    }

    pub fn commander(&self, id: CommanderId) -> Choice<CommanderId> {
        Choice::new(id, &self.field[id].name)
    }

    /// Asks for one of some commanders' troops. In a large army it first asks `whose`.
    pub fn choose_troops<T>(
        &self,
        ask: &mut Ask,
        [whose, arg]: [&'static str; 2],
        prompt: &str,
        mut choices: Vec<(CommanderId, Choice<T>)>,
    ) -> Result<T, DialogueStop> {
        if let Some(typed) = ask.draft.text(arg) {
            self.refuse_the_destroyed(typed, choices.iter().map(|(_, it)| it.offer.clone()))?;
        }
        let open = || choices.iter().filter(|(_, choice)| choice.offer.is_open());
        let commanders: BTreeSet<CommanderId> = open().map(|(id, _)| *id).collect();
        let crowded = commanders.len() > 1 && open().count() > ONE_MENU && !ask.has(arg);
        if crowded || (ask.has(whose) && !commanders.is_empty()) {
            let commanders = commanders.into_iter().map(|id| {
                let pending = self.field[id].pending.as_ref();
                self.commander(id).note(pending.map(ToString::to_string).unwrap_or_default())
            });
            let chosen = ask.choose(whose, "Whose command?", commanders)?;
            choices.retain(|(id, _)| *id == chosen);
        }
        ask.choose(arg, prompt, choices.into_iter().map(|(_, choice)| choice))
    }

    /// Destroyed units are on no list, so the name of one would be refused as unknown.
    fn refuse_the_destroyed(
        &self,
        typed: &str,
        listed: impl Iterator<Item = Offer>,
    ) -> Result<(), Refusal> {
        let destroyed = self.field.units.iter().filter(|unit| unit.doing == Doing::Destroyed);
        let mut offers = Vec::from_iter(listed);
        let first = offers.len();
        let why = |name: &str| Refusal(format!("No troops are left of {name}."));
        let barred = |name| Choice::new((), name).unless::<()>(Err(why(name))).offer;
        offers.extend(destroyed.map(|unit| barred(unit.name.as_str())));
        match find_all(&offers, typed).as_deref() {
            Ok(&[place]) if place >= first => Err(why(&offers[place].label)),
            _ => Ok(()),
        }
    }
}
