//! An order's way to the troops: Command Trumps, Joker replies and Troop Trumps
//! (rules 9 to 14 and 18 to 21).

use serde::{Deserialize, Serialize};

use super::Chaos;
use super::army::{CommanderId, Pending, Receiver, UnitId};
use super::field::{Field, Interruption};
use super::marching::Aim;
use super::replies::{Plan, Question};
use super::suits::{Deed, as_far_as, is_king, order_of};
use super::view::Hands;
use crate::battle::Context;
use crate::deck::{Card, Rank, Suit};
use crate::engine::{Actor, Refusal, Text, strong, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub by: CommanderId,
    pub to: Receiver,
    pub card: Card,
    pub suit: Suit,
    pub deed: Option<Deed>,
    #[serde(flatten)]
    pub aim: Aim,
    /// It obeys his own pending order.
    pub bidden: bool,
    pub step: Step,
    /// The Command Trump played at this step, which a Joker may yet cancel.
    pub trump: Option<Trump>,
}

/// Who may stop an order, in their turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Enemy,
    ArmyCommander,
    Subordinate,
    Troops,
    /// A Command Trump stood.
    Ignored,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Trump {
    pub by: CommanderId,
    pub card: Card,
}

/// The sentences of one line of the result.
pub type Story = Vec<Text>;

impl Order {
    pub fn is_advance(&self) -> bool {
        self.deed.map_or(self.suit == Suit::Spades, Deed::is_advance)
    }

    /// `advance as far as the ford`.
    pub fn words(&self) -> String {
        let order = self.deed.map_or(order_of(self.suit), Deed::words);
        format!("{order}{}", as_far_as(self.aim.objective.as_deref()))
    }

    fn pass_on(&mut self) {
        self.step = match self.step {
            Step::Enemy => Step::ArmyCommander,
            Step::ArmyCommander => Step::Subordinate,
            Step::Subordinate | Step::Troops => Step::Troops,
            Step::Ignored => Step::Ignored,
        };
    }
}

impl Field {
    /// Whether this card from this commander of the same side would be a Command Trump.
    pub fn trumps(&self, order: &Order, id: CommanderId, card: Card) -> bool {
        let commander = &self[id];
        match card {
            _ if commander.this_turn.exchanged => false,
            Card::Joker => true,
            _ if is_king(order.card) => is_king(card) && commander.allied,
            _ if !is_king(card) => self.beats(card, order.card),
            _ if commander.leads_the_army() && commander.royal => true,
            _ => commander.keeps_kings() && card.suit() == Some(order.suit),
        }
    }

    /// Whether it is the formation that an army commander leads himself.
    pub fn is_household(&self, unit: UnitId) -> bool {
        self[unit].own && self[self[unit].commander()].leads_the_army()
    }

    pub fn troops_trump(&self, unit: UnitId, laid: Card, turned: Card) -> bool {
        let household = self.is_household(unit);
        match turned.rank() {
            None => !(household && is_king(laid)),
            Some(Rank::KING) => false,
            Some(rank) => self.beats(turned, laid) && (!household || rank.is_court()),
        }
    }

    /// In percent, from the other 53 cards of a pack, so that it tells nothing of the deck.
    pub fn chance_heeded(&self, unit: UnitId, laid: Card) -> usize {
        let others = Card::pack().count() - 1;
        let stop = Card::pack().filter(|&turned| self.troops_trump(unit, laid, turned)).count();
        (100 * (others - stop) + others / 2) / others
    }
}

impl Chaos {
    /// The awaited commander plays a card, or none.
    pub(super) fn answer(
        &mut self,
        by: &Actor,
        card: Option<Card>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let (order, id, question) = self.field.put_to(by)?;
        let (mut order, mut story) = (order.clone(), Story::new());
        self.field.interruption = None;
        match self.play(&mut order, id, question, card, &mut story)? {
            Some(card) => self.conclude(order, Some(card), story, cx),
            None => self.resolve(order, story, Plan::default(), cx),
        }
    }

    /// Takes the order as far as it goes without asking anyone.
    pub(super) fn resolve(
        &mut self,
        mut order: Order,
        mut story: Story,
        plan: Plan,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        // Traps and standing instructions are looked at, whether or not there are any.
        cx.consult_secret();
        let mut face_up = None;
        while !matches!(order.step, Step::Troops | Step::Ignored) {
            let Some((id, question)) = self.field.question(&order) else {
                order.pass_on();
                continue;
            };
            let hand = self.hand(id);
            // An empty hand is public, so it is no use asking.
            let known = hand.cards.is_empty().then_some(None).or_else(|| plan.answer(&order));
            let answer = known.or_else(|| self.field.instructed(&order, hand));
            // A player lets their own order go in silence, whether or not by an instruction.
            let [asked, giver] = [id, order.by].map(|it| cx.player_of(self.field[it].seat));
            let silent = known.is_some() || (asked == giver && answer == Some(None));
            if question == Question::Overrule && silent {
                order.pass_on();
                continue;
            }
            let Some(card) = answer else {
                self.field.interruption = Some(Interruption::Order(order));
                self.field.interruptions += 1;
                tell(story, cx);
                return Ok(());
            };
            face_up = self.play(&mut order, id, question, card, &mut story)?;
        }
        self.conclude(order, face_up, story, cx)
    }

    /// Returns a forced reply that stays on the table, to be laid again.
    fn play(
        &mut self,
        order: &mut Order,
        id: CommanderId,
        question: Question,
        card: Option<Card>,
        story: &mut Story,
    ) -> Result<Option<Card>, Refusal> {
        self.field.may_answer(order, self.hand(id), card)?;
        let (name, laid) = (self.field[id].name.clone(), order.card);
        let Some(card) = card else {
            match question {
                Question::Reply => story.push(format!("{name} plays no card.").into()),
                Question::Overrule => story.push(format!("{name} lets it go.").into()),
                Question::Cancel => story.push(format!("{name} plays no Joker.").into()),
            }
            match order.trump.take() {
                Some(_) => order.step = Step::Ignored,
                None => order.pass_on(),
            }
            return Ok(None);
        };
        if question != Question::Cancel && self.field.trumps(order, id, card) {
            let plays = format!("{name} plays {card} on {laid}: ");
            story.push(text![plays, strong("Command Trump"), "."]);
            self.trump(order, Trump { by: id, card })?;
            return Ok(None);
        }
        self.hands[id.0].take(card)?;
        story.push(Text::from(match order.trump.take() {
            Some(trump) => format!("{name} cancels {} with a Joker.", trump.card),
            None if self.field.beats(card, laid) => {
                format!("{name} must play {card}, but cannot trump after an exchange.")
            }
            None => format!("{name} must play {card}, which does not beat {laid}."),
        }));
        order.pass_on();
        if question == Question::Reply && self.field.options.reply_obeys {
            return Ok(Some(card));
        }
        self.deck.discards.push(card);
        Ok(None)
    }

    pub(super) fn trump(&mut self, order: &mut Order, trump: Trump) -> Result<(), Refusal> {
        self.hands[trump.by.0].take(trump.card)?;
        self.deck.discards.push(trump.card);
        self.field[trump.by].this_turn.trumped = true;
        match trump.card {
            Card::Joker => order.step = Step::Ignored,
            _ => order.trump = Some(trump),
        }
        Ok(())
    }

    fn conclude(
        &mut self,
        order: Order,
        face_up: Option<Card>,
        mut story: Story,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        cx.consult_secret();
        let (name, words) = (self.field.name(order.to).to_owned(), order.words());
        let mut stands = order.step != Step::Ignored;
        match (order.to, order.deed) {
            _ if !stands => {
                self.field.trumped.push((order.to, order.suit));
                story.push(format!("The order to {words} is ignored.").into());
            }
            (Receiver::Commander(id), _) => {
                let pending =
                    Pending { suit: order.suit, objective: order.aim.objective, card: face_up };
                self.set_pending(id, Some(pending));
                let duty = strong(format!("{name} is to {words}"));
                story.push(text!["The order stands: ", duty, "."]);
            }
            (Receiver::Unit(unit), deed) => {
                let turned = self.turn_top_card(true, cx)?;
                self.deck.discards.push(turned);
                stands = !self.field.troops_trump(unit, order.card, turned);
                let check = format!("The deck turns {turned} on {}: ", order.card);
                if let Some(deed) = deed.filter(|_| stands) {
                    story.push(text![check, strong(format!("{name} will {words}")), "."]);
                    story.extend(self.begin(unit, deed, order.aim, cx)?);
                } else {
                    story.push(text![check, strong("Troop Trump"), "."]);
                    story.push(format!("{name} will not {words}.").into());
                }
            }
        }
        if order.bidden && stands {
            self.set_pending(order.by, None);
        } else if order.bidden {
            story.push(format!("{} has still to obey.", self.field[order.by].name).into());
        }
        self.deck.discards.push(order.card);
        tell(story, cx);
        Ok(())
    }
}

fn tell(story: Story, cx: &mut Context) {
    if !story.is_empty() {
        cx.tell(Text::join(story, " "));
    }
}
