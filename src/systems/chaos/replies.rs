//! Who is asked about an order, and which cards he may answer with (rules 9, 14 and 18).
//!
//! He is asked on public facts alone. A player who runs both commanders answers while giving the
//! order, in the same private dialogue, where a step that is skipped shows nobody anything.

use serde::{Deserialize, Serialize};

use super::Action;
use super::army::{CommanderId, Receiver};
use super::field::{Field, Interruption};
use super::hands::Hand;
use super::suits::{is_king, one_of};
use super::trumps::{Order, Step, Trump};
use super::view::{Hands, View};
use crate::deck::Card;
use crate::engine::{Actor, Ask, Choice, DialogueStop, Refusal, ensure, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// To a subordinate, who must follow suit.
    Reply,
    /// To the army commander, of a card laid unbidden.
    Overrule,
    /// To the giver of a trumped order, for a Joker.
    Cancel,
}

/// The answers that a player gives for their other commanders along with an order.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    /// The army commander lets it go.
    pub allowed: bool,
    pub reply: Option<Reply>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reply {
    pub card: Option<Card>,
    /// If it trumps, a Joker cancels it.
    pub cancelled: bool,
}

impl Plan {
    pub fn vouch(&self, field: &Field, by: &Actor, to: Receiver) -> Result<(), Refusal> {
        if self.allowed {
            field.vouch(by, field.army_commander(field.above(to)?))?;
        }
        match (self.reply, to) {
            (Some(_), Receiver::Commander(id)) => field.vouch(by, id),
            _ => Ok(()),
        }
    }

    /// The card or the pass that it holds for the order's present question.
    pub fn answer(&self, order: &Order) -> Option<Option<Card>> {
        match (order.step, order.trump) {
            (Step::ArmyCommander, None) => self.allowed.then_some(None),
            (Step::Subordinate, None) => Some(self.reply?.card),
            (Step::Subordinate, Some(_)) => Some(self.reply?.cancelled.then_some(Card::Joker)),
            _ => None,
        }
    }
}

impl Field {
    pub fn question(&self, order: &Order) -> Option<(CommanderId, Question)> {
        match (order.step, order.to) {
            _ if order.trump.is_some() => Some((order.by, Question::Cancel)),
            (Step::ArmyCommander, _) if !order.bidden && !self[order.by].leads_the_army() => {
                Some((self.army_commander(order.by), Question::Overrule))
            }
            (Step::Subordinate, Receiver::Commander(id)) => Some((id, Question::Reply)),
            _ => None,
        }
    }

    /// The order that waits for this actor's answer.
    pub fn put_to(&self, by: &Actor) -> Result<(&Order, CommanderId, Question), Refusal> {
        let Some(Interruption::Order(order)) = &self.interruption else {
            refuse!("No order needs an answer. {}", self.waiting())
        };
        match self.question(order) {
            Some((id, question)) if by.runs(self[id].seat) => Ok((order, id, question)),
            _ => refuse!("That is not yours to answer. {}", self.waiting()),
        }
    }

    pub fn why_asked(&self, order: &Order) -> String {
        let (giver, card) = (&self[order.by].name, order.card);
        match (order.trump, order.step) {
            (Some(Trump { by, card }), _) => {
                format!("to cancel {}’s {card} with a Joker, or pass", self[by].name)
            }
            (None, Step::ArmyCommander) => format!("to trump {giver}’s unbidden {card}, or pass"),
            (None, _) => format!("to answer {giver}’s {card}"),
        }
    }

    fn is_forced(&self, order: &Order, card: Card) -> bool {
        matches!(self.question(order), Some((_, Question::Reply)))
            && card.suit() == Some(order.suit)
            && !is_king(card)
    }

    pub fn lowest_forced(&self, order: &Order, hand: &Hand) -> Option<Card> {
        let forced = hand.cards.iter().copied().filter(|&card| self.is_forced(order, card));
        forced.min_by_key(|&card| self.strength(card))
    }

    /// With no card, whether he may pass.
    pub fn may_answer(
        &self,
        order: &Order,
        hand: &Hand,
        card: Option<Card>,
    ) -> Result<(), Refusal> {
        let Some((id, question)) = self.question(order) else { return Err(self.waiting()) };
        let (name, suit) = (&self[id].name, one_of(order.suit));
        let Some(card) = card else {
            let free = self.lowest_forced(order, hand).is_none();
            ensure!(free, "{name} holds a {suit}, so he must play one.");
            return Ok(());
        };
        ensure!(hand.cards.contains(&card), "{name} does not hold {card}.");
        if question == Question::Cancel {
            ensure!(card == Card::Joker, "Only a Joker cancels a trump.");
        } else if !self.is_forced(order, card) && !self.trumps(order, id, card) {
            ensure!(!self[id].this_turn.exchanged, "{name} exchanged cards, so he cannot trump.");
            ensure!(!is_king(card) || self[id].keeps_kings(), "{name} may not play a King.");
            ensure!(question == Question::Overrule, "The reply to {} is a {suit}.", order.card);
            refuse!("{card} does not trump {}: that takes a higher {suit}.", order.card);
        }
        Ok(())
    }

    fn answers(&self, order: &Order, hand: &Hand) -> Vec<Choice<Option<Card>>> {
        let asked = self.question(order);
        let choice = |card| {
            let note = match asked {
                Some((_, Question::Cancel)) => "cancels the trump",
                Some((id, _)) if self.trumps(order, id, card) => "trumps",
                _ => "the order stands",
            };
            let allowed = self.may_answer(order, hand, Some(card));
            Choice::new(Some(card), card).note(note).unless(allowed)
        };
        hand.distinct().into_iter().map(choice).collect()
    }
}

pub fn reply(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (order, id, _) = view.field.put_to(&view.viewer)?;
    let (name, choices) = (&view.field[id].name, view.field.answers(order, view.hand(id)));
    let able = ask.has("card") || choices.iter().any(|choice| choice.offer.is_open());
    ensure!(able, "{name} has no card to answer with. Pass instead.");
    let card = ask.choose("card", format!("Which card does {name} play?"), choices)?;
    Ok(Action::Answer(card))
}

pub fn pass(view: &View, _: &mut Ask) -> Result<Action, DialogueStop> {
    let (order, id, _) = view.field.put_to(&view.viewer)?;
    view.field.may_answer(order, view.hand(id), None)?;
    Ok(Action::Answer(None))
}

/// Asks for the answers that are this player's own, as far as nobody else comes between.
pub fn plan(
    view: &View,
    ask: &mut Ask,
    order: &Order,
    allowed: bool,
) -> Result<Plan, DialogueStop> {
    let field = &view.field;
    let mut order = Order { step: Step::ArmyCommander, ..order.clone() };
    let overrule = field.question(&order).map(|(id, _)| view.hand(id).standing.overrule);
    let allowed = allowed && matches!(overrule, Some(None));
    let to = match order.to {
        Receiver::Commander(to) if view.runs(to) && (allowed || overrule.is_none()) => to,
        _ => return Ok(Plan { allowed, reply: None }),
    };
    order.step = Step::Subordinate;
    let prompt = format!("How does {} answer {}?", field[to].name, order.card);
    let card = answer_early(view, ask, &order, to, "reply", prompt)?;
    let trump = card.filter(|&card| card != Card::Joker && field.trumps(&order, to, card));
    order.trump = trump.map(|card| Trump { by: to, card });
    let cancelled = trump.is_some() && {
        let prompt = format!("{} trumps. Does {} cancel it?", field[to].name, field[order.by].name);
        answer_early(view, ask, &order, order.by, "cancel", prompt)?.is_some()
    };
    Ok(Plan { allowed, reply: Some(Reply { card, cancelled }) })
}

fn answer_early(
    view: &View,
    ask: &mut Ask,
    order: &Order,
    id: CommanderId,
    arg: &'static str,
    prompt: String,
) -> Result<Option<Card>, DialogueStop> {
    let (field, hand) = (&view.field, view.hand(id));
    if let Some(card) = field.instructed(order, hand).filter(|_| !ask.has(arg)) {
        return Ok(card);
    }
    let mut choices = field.answers(order, hand);
    choices.push(Choice::new(None, "Pass").unless(field.may_answer(order, hand, None)));
    ask.one(arg, prompt, choices)
}
