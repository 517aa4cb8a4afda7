//! Sealed answers given in advance. Each answers at once whatever the hand, so speed tells nothing.

use serde::{Deserialize, Serialize};

use super::army::CommanderId;
use super::field::Field;
use super::hands::Hand;
use super::replies::Question;
use super::trumps::Order;
use super::view::View;
use super::{Action, Chaos};
use crate::battle::Context;
use crate::deck::Card;
use crate::engine::words::some_of;
use crate::engine::{Actor, Ask, Choice, DialogueStop, Refusal, ensure};

/// Where one is `None` or `false`, he is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub reply: Option<Temper>,
    pub cancel: Option<Against>,
    pub overrule: Option<Against>,
    /// On his move he obeys if he can, and finishes.
    pub obey: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Temper {
    Lowest,
    /// His lowest trump short of a Joker, or else his lowest card.
    Trump,
    TrumpOrJoker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Against {
    Nobody,
    Anybody,
    Only(CommanderId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Instruction {
    /// Whether he goes along with everything, in place of any earlier reply.
    Replies(bool),
    Reply(Option<Temper>),
    Cancel(Option<Against>),
    Overrule(Option<Against>),
    Obey(bool),
}

impl Standing {
    pub const NONE: Standing = Standing { reply: None, cancel: None, overrule: None, obey: false };

    /// A clause for each instruction that is set.
    pub fn words(&self, field: &Field) -> Vec<String> {
        let reply = self.reply.map(|temper| match temper {
            Temper::Lowest => "replies with his lowest card".to_owned(),
            Temper::Trump => "trumps orders if he can, but keeps a Joker".to_owned(),
            Temper::TrumpOrJoker => "trumps orders if he can, even with a Joker".to_owned(),
        });
        let cancel = self.cancel.map(|against| match against {
            Against::Nobody => "cancels no trump".to_owned(),
            Against::Anybody => "cancels any trump if he can".to_owned(),
            Against::Only(id) => format!("cancels only {}’s trumps", field[id].name),
        });
        let overrule = self.overrule.map(|against| match against {
            Against::Nobody => "lets unbidden orders go".to_owned(),
            Against::Anybody => "trumps unbidden orders if he can".to_owned(),
            Against::Only(id) => format!("trumps only {}’s unbidden orders", field[id].name),
        });
        let obey = self.obey.then(|| "obeys and finishes unasked".to_owned());
        [reply, cancel, overrule, obey].into_iter().flatten().collect()
    }
}

impl Against {
    fn includes(self, id: CommanderId) -> bool {
        self == Against::Anybody || self == Against::Only(id)
    }
}

impl Field {
    /// The card or the pass that his instruction gives. `None` if he has set none.
    pub fn instructed(&self, order: &Order, hand: &Hand) -> Option<Option<Card>> {
        let (id, question) = self.question(order)?;
        let lowest_trump = |joker: bool| {
            let cards = hand.cards.iter().copied().filter(|&card| joker || card != Card::Joker);
            let trumps = cards.filter(|&card| self.trumps(order, id, card));
            trumps.min_by_key(|&card| self.strength(card))
        };
        Some(match question {
            Question::Reply => {
                let trump = match hand.standing.reply? {
                    Temper::Lowest => None,
                    Temper::Trump => lowest_trump(false),
                    Temper::TrumpOrJoker => lowest_trump(true),
                };
                trump.or(self.lowest_forced(order, hand))
            }
            Question::Overrule => {
                let wanted = hand.standing.overrule?.includes(order.by);
                lowest_trump(false).filter(|_| wanted)
            }
            Question::Cancel => {
                let wanted = hand.standing.cancel?.includes(order.trump?.by);
                (wanted && hand.cards.contains(&Card::Joker)).then_some(Card::Joker)
            }
        })
    }

    /// Whether the question can ever be put to him.
    fn concerns(&self, instruction: Instruction, id: CommanderId) -> bool {
        match instruction {
            Instruction::Replies(_) | Instruction::Cancel(_) => true,
            Instruction::Reply(_) | Instruction::Obey(_) => !self[id].leads_the_army(),
            Instruction::Overrule(_) => self[id].leads_the_army(),
        }
    }

    /// Those who can trump him: the army commander, his subordinates and the enemy's allies.
    fn may_trump(&self, other: CommanderId, id: CommanderId) -> bool {
        self[other].superior == Some(id.0)
            || (other != id && other == self.army_commander(id))
            || (self[other].allied && self[other].side != self[id].side)
    }
}

pub fn instruct(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    use Instruction::{Cancel, Obey, Overrule, Replies, Reply};
    let (field, mine) = (&view.field, view.mine()?);
    let all = (mine.len() > 1).then(|| Choice::new(mine.clone(), "All my commanders"));
    let each = mine.iter().map(|&id| Choice::new(vec![id], &field[id].name));
    let mut commanders =
        ask.one("commander", "Instructions for whom?", all.into_iter().chain(each))?;

    let occasions = [
        (Replies(false), "Every reply", "all but his move"),
        (Reply(None), "Ordered", "his reply"),
        (Cancel(None), "Trumped", "his Joker"),
        (Overrule(None), "Unbidden order", "his trump"),
        (Obey(false), "His move", "obeying"),
    ];
    let occasions = occasions
        .into_iter()
        .filter(|(kind, ..)| commanders.iter().any(|&id| field.concerns(*kind, id)))
        .map(|(kind, label, note)| Choice::new(kind, label).note(note));
    ask.note("An instruction is sealed, and answers at once whatever he holds.");
    let occasion = ask.choose("when", "For which occasion?", occasions)?;
    commanders.retain(|&id| field.concerns(occasion, id));

    let against = |kind: fn(Option<Against>) -> Instruction, fits: &dyn Fn(_, _) -> bool| {
        let named = field.ids().filter(|&other| commanders.iter().any(|&id| fits(other, id)));
        let named = named.map(|id| (Against::Only(id), format!("Only {}", field[id].name)));
        let general = [(Against::Nobody, "Never".to_owned()), (Against::Anybody, "Always".into())];
        let all = general.into_iter().chain(named);
        all.map(|(against, label)| Choice::new(kind(Some(against)), label)).collect()
    };
    let (prompt, mut answers): (_, Vec<_>) = match occasion {
        Replies(_) => (
            "To go along is to reply with his lowest card, and never to play one that is not forced.",
            vec![Choice::new(Replies(true), "Go along")],
        ),
        Reply(_) => (
            "How does he reply to an order?",
            vec![
                Choice::new(Reply(Some(Temper::Lowest)), "Lowest card"),
                Choice::new(Reply(Some(Temper::Trump)), "Trump, no Joker"),
                Choice::new(Reply(Some(Temper::TrumpOrJoker)), "Trump or Joker"),
            ],
        ),
        Cancel(_) => (
            "Does he cancel a trump, if he holds a Joker?",
            against(Cancel, &|other, id| field.may_trump(other, id)),
        ),
        Overrule(_) => (
            "Does he trump an unbidden order, if he can without a Joker?",
            against(Overrule, &|other, id| other != id && field[other].side == field[id].side),
        ),
        Obey(_) => (
            "He can obey with his lowest card on his first unit, and give no orders of his own.",
            vec![Choice::new(Obey(true), "Obey and finish")],
        ),
    };
    answers.push(Choice::new(occasion, "Ask me"));
    Ok(Action::Instruct { instruction: ask.choose("answer", prompt, answers)?, commanders })
}

impl Chaos {
    pub(super) fn instruct(
        &mut self,
        by: &Actor,
        commanders: &[CommanderId],
        instruction: Instruction,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let field = &self.field;
        ensure!(!commanders.is_empty(), "Name a commander to instruct.");
        if let Instruction::Cancel(Some(Against::Only(id)))
        | Instruction::Overrule(Some(Against::Only(id))) = instruction
        {
            field.commanders.get(id.0)?;
        }
        for &id in commanders {
            field.vouch(by, id)?;
            ensure!(field.concerns(instruction, id), "{} is never asked that.", field[id].name);
            let (standing, chief) = (&mut self.hands[id.0].standing, field[id].leads_the_army());
            match instruction {
                Instruction::Replies(along) => {
                    standing.reply = (along && !chief).then_some(Temper::Lowest);
                    standing.cancel = along.then_some(Against::Nobody);
                    standing.overrule = (along && chief).then_some(Against::Nobody);
                }
                Instruction::Reply(temper) => standing.reply = temper,
                Instruction::Cancel(against) => standing.cancel = against,
                Instruction::Overrule(against) => standing.overrule = against,
                Instruction::Obey(obey) => standing.obey = obey,
            }
        }
        let names = some_of(commanders.iter().map(|&id| &field[id].name), 4);
        let awaited = field.awaited().is_some_and(|id| commanders.contains(&id));
        let from =
            if awaited { " It holds from the next time that he would be asked." } else { "" };
        let seats = commanders.iter().map(|&id| field[id].seat);
        cx.whisper(seats, format!("The instruction for {names} is sealed.{from}"));
        Ok(())
    }
}
