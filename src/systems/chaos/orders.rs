//! Laying a card as an order (rules 6, 7 and 18).

use serde::{Deserialize, Serialize};

use super::army::{CommanderId, Receiver, Unit};
use super::field::Field;
use super::marching::Aim;
use super::replies::{self, Plan};
use super::suits::{Deed, is_king, order_of};
use super::trumps::{Order, Step};
use super::view::{Hands, View};
use super::{Action, Chaos};
use crate::battle::Context;
use crate::deck::{Card, Suit};
use crate::engine::words::{all_of, single_spaced};
use crate::engine::{
    self, Actor, Ask, Choice, DialogueStop, Refusal, Text, ensure, refuse, strong, text,
};

/// In characters.
pub const MOST_OBJECTIVE: usize = 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lay {
    pub to: Receiver,
    pub card: Card,
    /// For troops only.
    pub deed: Option<Deed>,
    #[serde(flatten)]
    pub aim: Aim,
    pub plan: Plan,
}

impl Field {
    /// The cards in his hand, or else the reply that lies ready to obey with.
    fn cards_to_lay(&self, id: CommanderId, hands: &impl Hands) -> Vec<Card> {
        let face_up = self[id].pending.as_ref().and_then(|pending| pending.card);
        let mut cards = hands.hand(id).distinct();
        if let Some(card) = face_up {
            cards.retain(|held| held.suit() != card.suit());
            cards.insert(0, card);
        }
        cards
    }

    /// `bound` is the suit that he must obey with, if there is one.
    fn may_lay(&self, to: Receiver, card: Card, bound: Option<Suit>) -> Result<Suit, Refusal> {
        let by = self.above(to)?;
        ensure!(self.survives(to), "No troops are left of {}.", self.name(to));
        let Some(suit) = card.suit() else { refuse!("A Joker is a trump, and gives no order.") };
        ensure!(
            !is_king(card) || self[by].leads_the_army(),
            "Only an army commander may give an order with a King."
        );
        if let Some(bound) = bound.filter(|&bound| bound != suit) {
            return Err(self.must_obey(by, bound));
        }
        ensure!(
            !self.trumped.contains(&(to, suit)),
            "The order to {} was trumped, and cannot be tried on {} again this turn.",
            order_of(suit),
            self.name(to)
        );
        Ok(suit)
    }

    /// The order that this card would be, before anyone has answered it.
    pub fn order(&self, to: Receiver, card: Card, suit: Suit) -> Result<Order, Refusal> {
        let by = self.above(to)?;
        let bidden = self[by].pending.as_ref().is_some_and(|pending| pending.suit == suit);
        let (deed, aim, trump) = Default::default();
        Ok(Order { by, to, card, suit, deed, aim, bidden, step: Step::Enemy, trump })
    }

    /// `Bruce lays 7♠, ordering Douglas to advance.`
    pub fn recount(&self, order: &Order) -> Text {
        let Order { by, card, .. } = *order;
        let lays = match (order.bidden, self[by].leads_the_army()) {
            (true, _) => format!("obeys with {card}"),
            (false, true) => format!("lays {card}"),
            (false, false) => format!("lays {card} unbidden"),
        };
        let whom = self.called_by(by, order.to);
        text![strong(&self[by].name), format!(" {lays}, ordering {whom} to {}.", order.words())]
    }

    pub fn called_by(&self, speaker: CommanderId, receiver: Receiver) -> &str {
        match receiver {
            Receiver::Unit(id) if self[id].own && self[id].commander() == speaker => {
                "his formation"
            }
            _ => self.name(receiver),
        }
    }
}

pub fn order(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    let to = ask_receiver(view, ask)?;
    let by = field.above(to)?;
    let (card, suit, mut aims, overrule) = ask_card(view, ask, to)?;
    let mut order = field.order(to, card, suit)?;
    if let Receiver::Unit(unit) = to {
        let deeds = field[unit].deeds(suit);
        aims = deeds.iter().any(|deed| deed.is_advance()) && offer_objective(ask);
        let deed = ask_deed(ask, &field[unit], deeds)?;
        (order.deed, order.aim.facing) = (Some(deed), view.ask_facing(ask, unit, deed)?);
    }
    let unasked = view.runs(field.army_commander(by)) && !overrule;
    let plan = replies::plan(view, ask, &order, unasked)?;
    order.aim.objective = ask_objective(ask, order.is_advance(), aims)?;
    Ok(Action::Order(Lay { to, card, deed: order.deed, aim: order.aim, plan }))
}

fn ask_receiver(view: &View, ask: &mut Ask) -> Result<Receiver, DialogueStop> {
    let field = &view.field;
    let moving = field.on_the_move(&view.viewer)?;
    let mut choices = Vec::new();
    for by in view.mine()? {
        let (able, bound) = (field.may_act(by, &moving, view), field.bound_to(by, view));
        let cards = field.cards_to_lay(by, view);
        for to in field.receivers(by) {
            let tries = cards.iter().map(|&card| field.may_lay(to, card, bound));
            let playable = tries.reduce(Result::or).unwrap_or_else(|| {
                Err(Refusal(format!("{} has no cards left this turn.", field[by].name)))
            });
            let note = match (bound, to) {
                (Some(suit), _) => format!("must {}", order_of(suit)),
                (None, Receiver::Unit(unit)) if field[unit].doing.is_moving() => "moving".into(),
                (None, _) => String::new(),
            };
            let choice = Choice::new(to, field.name(to)).note(note);
            choices.push((by, choice.unless(able.clone()).unless(playable)));
        }
    }
    view.choose_troops(ask, ["commander", "to"], "Who gets an order?", choices)
}

/// Also returns the two switches beside the question: whether to name an objective, and whether
/// the player's own army commander may trump the order.
fn ask_card(
    view: &View,
    ask: &mut Ask,
    to: Receiver,
) -> Result<(Card, Suit, bool, bool), DialogueStop> {
    let field = &view.field;
    let by = field.above(to)?;
    let (bound, chief) = (field.bound_to(by, view), field.army_commander(by));
    let cards = field.cards_to_lay(by, view);
    note_who_finishes(field, ask, by);
    if let Receiver::Unit(unit) = to {
        let (name, state) = (&field[unit].name, field[unit].state());
        ask.note(format!("{name}: {state}. Each card shows its chance of escaping a Troop Trump."));
        view.bearings(unit).into_iter().for_each(|line| ask.note(line));
    }
    let spades = cards.iter().any(|&card| field.may_lay(to, card, bound) == Ok(Suit::Spades));
    let aims = spades && matches!(to, Receiver::Commander(_)) && offer_objective(ask);
    let overrule = chief != by
        && bound.is_none()
        && view.runs(chief)
        && view.hand(chief).standing.overrule.is_none()
        && ask.switch("overrule", format!("{} may trump it", field[chief].name), false);
    let choices = cards.into_iter().map(|card| {
        let note = match (card.suit(), to) {
            (None, _) => String::new(),
            (Some(suit), Receiver::Commander(_)) => order_of(suit).to_owned(),
            (Some(suit), Receiver::Unit(unit)) => {
                let words = match field[unit].deeds(suit)[..] {
                    [only] => only.words(),
                    _ => order_of(suit),
                };
                format!("{words} {}%", field.chance_heeded(unit, card))
            }
        };
        Choice::new(card, card).note(note).unless(field.may_lay(to, card, bound))
    });
    let prompt = format!("Which card does {} lay for {}?", field[by].name, field.called_by(by, to));
    let card = ask.choose("card", prompt, choices)?;
    Ok((card, field.may_lay(to, card, bound)?, aims, overrule))
}

pub fn note_who_finishes(field: &Field, ask: &mut Ask, by: CommanderId) {
    let above = all_of(field.unfinished_superiors(by).map(|id| &field[id].name));
    if !above.is_empty() {
        ask.note(format!("After this, {above} can give no more orders this turn."));
    }
}

pub fn ask_deed(ask: &mut Ask, unit: &Unit, deeds: Vec<Deed>) -> Result<Deed, DialogueStop> {
    let deeds = deeds.into_iter().map(|deed| Choice::new(deed, deed.label()));
    ask.one("action", format!("What is the order for {}?", unit.name), deeds)
}

pub fn offer_objective(ask: &mut Ask) -> bool {
    ask.switch("name-objective", "Name an objective", false)
}

pub fn ask_objective(
    ask: &mut Ask,
    advance: bool,
    wanted: bool,
) -> Result<Option<String>, DialogueStop> {
    if !(ask.has("objective") || (advance && wanted)) {
        return Ok(None);
    }
    let field = engine::Field::new("objective", "Advance as far as", "the ford").optional();
    let [typed] = ask.form("Objective or phase line", [field])?;
    let objective = Some(single_spaced(&typed)).filter(|objective| !objective.is_empty());
    check_objective(advance, objective.as_deref())?;
    Ok(objective)
}

pub fn check_objective(advance: bool, objective: Option<&str>) -> Result<(), Refusal> {
    let Some(objective) = objective else { return Ok(()) };
    ensure!(advance, "Only an advance has an objective. Leave it out, or order an advance.");
    ensure!(
        objective.chars().count() <= MOST_OBJECTIVE,
        "An objective may have {MOST_OBJECTIVE} characters."
    );
    Ok(())
}

impl Chaos {
    pub(super) fn give(&mut self, by: &Actor, lay: Lay, cx: &mut Context) -> Result<(), Refusal> {
        let moving = self.field.on_the_move(by)?;
        let id = self.field.above(lay.to)?;
        self.field.vouch(by, id)?;
        self.field.may_act(id, &moving, self)?;
        lay.plan.vouch(&self.field, by, lay.to)?;
        self.field[id].this_turn.in_person = true;
        self.lay(lay, cx)
    }

    pub(super) fn lay(&mut self, lay: Lay, cx: &mut Context) -> Result<(), Refusal> {
        let Lay { to, card, deed, aim, plan } = lay;
        let by = self.field.above(to)?;
        let held = self.field.cards_to_lay(by, self).contains(&card);
        ensure!(held, "{} has no {card} to lay.", self.field[by].name);
        let suit = self.field.may_lay(to, card, self.field.bound_to(by, self))?;
        let fits = match (to, deed) {
            (Receiver::Unit(unit), Some(deed)) => self.field[unit].deeds(suit).contains(&deed),
            (Receiver::Commander(_), None) => true,
            _ => false,
        };
        ensure!(fits, "{card} cannot give {} that order now.", self.field.name(to));
        let mut order = Order { deed, aim, ..self.field.order(to, card, suit)? };
        check_objective(order.is_advance(), order.aim.objective.as_deref())?;

        let obeyed = self.field[by].pending.as_mut().filter(|_| order.bidden);
        let face_up = obeyed.and_then(|pending| {
            order.aim.objective = order.aim.objective.take().or(pending.objective.clone());
            pending.card.take()
        });
        if face_up.is_none() {
            self.hands[by.0].take(card)?;
        }
        self.field.take_the_move(by);
        cx.tell(self.field.recount(&order));
        let story = self.spring_trap(&mut order)?;
        self.resolve(order, story, plan, cx)
    }
}
