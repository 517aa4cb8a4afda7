//! Turning the top card and acting on it, whatever it is (rule 22).

use serde::{Deserialize, Serialize};

use super::army::{CommanderId, Receiver, UnitId};
use super::field::{Field, Interruption};
use super::marching::Aim;
use super::orders::{ask_deed, ask_objective, check_objective, note_who_finishes, offer_objective};
use super::suits::{Deed, as_far_as};
use super::view::{Hands, View};
use super::{Action, Chaos};
use crate::battle::Context;
use crate::deck::{Card, Suit};
use crate::engine::{
    Actor, Ask, Choice, DialogueStop, Refusal, Text, ensure, refuse, strong, text,
};

/// A turned card that leaves him a choice of orders.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Desperation {
    pub by: CommanderId,
    pub unit: UnitId,
    pub card: Card,
}

impl Field {
    fn may_despair(
        &self,
        id: CommanderId,
        moving: &[CommanderId],
        hands: &impl Hands,
    ) -> Result<(), Refusal> {
        self.may_act(id, moving, hands)?;
        let name = &self[id].name;
        ensure!(!self[id].this_turn.despaired, "{name} has already turned a card this turn.");
        self.at_liberty(id, hands)
    }

    /// Every unit in his command. No card is needed to pass the order down, so it reaches any.
    fn units_under(&self, id: CommanderId) -> impl Iterator<Item = UnitId> {
        let his = self.units.ids().filter(move |&unit| self.units.includes(id.0, unit));
        his.filter(|&unit| self.stands(unit)).map(UnitId)
    }

    /// The mildest comes first.
    pub fn desperate_deeds(&self, Desperation { unit, card, .. }: Desperation) -> Vec<Deed> {
        let unit = &self[unit];
        match card.suit() {
            Some(Suit::Diamonds) if unit.doing.is_moving() => vec![Deed::ChangeDirection],
            Some(suit) => unit.deeds(suit),
            None => {
                let suits = [Suit::Clubs, Suit::Diamonds, Suit::Hearts];
                let others = suits.into_iter().flat_map(|suit| unit.deeds(suit));
                others.filter(|deed| !deed.is_advance()).chain(unit.deeds(Suit::Spades)).collect()
            }
        }
    }

    fn desperation_of(&self, by: &Actor) -> Result<Desperation, Refusal> {
        match self.interruption {
            Some(Interruption::Desperation(turned)) if by.runs(self[turned.by].seat) => Ok(turned),
            _ => refuse!("You have no turned card to act on. {}", self.waiting()),
        }
    }
}

pub fn desperation(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let field = &view.field;
    let moving = field.on_the_move(&view.viewer)?;
    let able = |id| view.commander(id).unless(field.may_despair(id, &moving, view));
    let commander = ask.one("commander", "Who is desperate?", moving.iter().copied().map(able))?;
    note_who_finishes(field, ask, commander);
    ask.note(format!(
        "{} turns the top card and must give that order, whatever it is. Nothing trumps it.",
        field[commander].name
    ));
    let units = field.units_under(commander);
    let units = units.map(|unit| (field[unit].commander(), Choice::new(unit, &field[unit].name)));
    let unit = view.choose_troops(ask, ["under", "to"], "Which unit gets it?", units.collect())?;
    Ok(Action::Desperation { commander, unit })
}

pub fn choose(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let turned = view.field.desperation_of(&view.viewer)?;
    let deeds = view.field.desperate_deeds(turned);
    let aims = deeds.iter().any(|deed| deed.is_advance()) && offer_objective(ask);
    let deed = ask_deed(ask, &view.field[turned.unit], deeds)?;
    let facing = view.ask_facing(ask, turned.unit, deed)?;
    let objective = ask_objective(ask, deed.is_advance(), aims)?;
    Ok(Action::Choose { deed, aim: Aim { objective, facing } })
}

impl Chaos {
    pub(super) fn despair(
        &mut self,
        by: &Actor,
        id: CommanderId,
        unit: UnitId,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let moving = self.field.on_the_move(by)?;
        self.field.vouch(by, id)?;
        self.field.may_despair(id, &moving, self)?;
        let his = self.field.units_under(id).any(|under| under == unit);
        ensure!(his, "Name a unit in {}’s command.", self.field[id].name);
        self.field.take_the_move(id);
        self.field[id].this_turn.in_person = true;
        self.field[id].this_turn.despaired = true;
        let card = self.turn_top_card(self.field[id].leads_the_army(), cx)?;
        let whom = self.field.called_by(id, Receiver::Unit(unit));
        let turns = format!(" turns the top card in desperation, for {whom}: {card}.");
        cx.tell(text![strong(&self.field[id].name), turns]);
        let turned = Desperation { by: id, unit, card };
        match self.field.desperate_deeds(turned)[..] {
            [only] if only != Deed::ChangeDirection || cx.map.is_none() => {
                self.carry_out(turned, only, Aim::default(), cx)?
            }
            _ => {
                self.field.interruption = Some(Interruption::Desperation(turned));
                self.field.interruptions += 1;
            }
        }
        Ok(())
    }

    pub(super) fn choose(
        &mut self,
        by: &Actor,
        deed: Deed,
        aim: Aim,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let turned = self.field.desperation_of(by)?;
        let fits = self.field.desperate_deeds(turned).contains(&deed);
        ensure!(fits, "{} cannot order that unit to {}.", turned.card, deed.words());
        check_objective(deed.is_advance(), aim.objective.as_deref())?;
        self.carry_out(turned, deed, aim, cx)
    }

    fn carry_out(
        &mut self,
        Desperation { by, unit, card }: Desperation,
        deed: Deed,
        aim: Aim,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let field = &self.field;
        let (name, words) = (&field[unit].name, deed.words());
        let objective = as_far_as(aim.objective.as_deref());
        let result = text![strong(format!("{name} will {words}{objective}")), "."];
        // It is the newer order for everyone that it passes through, and may be the one he owed.
        let mut settled: Vec<_> =
            field.chain(field[unit].commander()).take_while(|&id| id != by).collect();
        let obeys = field[by].pending.as_ref().is_some_and(|pending| match card.suit() {
            Some(suit) => suit == pending.suit,
            None => field[unit].deeds(pending.suit).contains(&deed),
        });
        settled.extend(obeys.then_some(by));
        settled.into_iter().for_each(|id| self.set_pending(id, None));
        let measured = self.begin(unit, deed, aim, cx)?;
        cx.tell(Text::join([result].into_iter().chain(measured), " "));
        self.field.interruption = None;
        self.deck.discards.push(card);
        Ok(())
    }
}
