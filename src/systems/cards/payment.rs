//! Paying for a command with cards, and the points left over (rule 14).

use serde::{Deserialize, Serialize};

use super::field::{Field, LeaderId, UnitId};
use super::hands::{self, points, worth};
use super::{Cards, View};
use crate::battle::Context;
use crate::deck::{Card, spell};
use crate::engine::{Arg, Ask, DialogueStop, Refusal, Set, ensure};

pub const CARDS: Arg = Arg::choice("cards", "The cards that pay, such as 10S QH");
/// One row of buttons.
const MOST_WAYS: usize = 5;

/// Points paid and not yet used.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Spare {
    pub points: u32,
    /// The unit or the chain that they can still buy commands for. Empty if units are not tracked.
    pub units: Vec<UnitId>,
}

impl Spare {
    pub fn towards(&self, units: &[UnitId]) -> u32 {
        if self.units == units { self.points } else { 0 }
    }
}

impl Field {
    /// `1 CP left for 1st Ligne`.
    pub fn spare_of(&self, id: LeaderId) -> Option<String> {
        let Spare { points, units } = &self[id].phase.spare;
        let whom = match units[..] {
            [] => "the same unit",
            [unit] => &self[unit].name,
            _ => "the same chain",
        };
        (*points > 0).then(|| format!("{points} CP left for {whom}"))
    }

    pub fn forfeit_spare(&mut self, id: LeaderId, cx: &mut Context) {
        let lost = std::mem::take(&mut self[id].phase.spare).points;
        if lost > 0 {
            cx.tell(format!("{} loses the {lost} CP left over.", self[id].name));
        }
    }

    /// Warns if turning to these units loses points.
    pub fn warn_of_loss(
        &self,
        ask: &mut Ask,
        id: LeaderId,
        units: &[UnitId],
    ) -> Result<(), DialogueStop> {
        let spare = &self[id].phase.spare;
        match self.spare_of(id).filter(|_| spare.units != units) {
            Some(left) => ask.warn(
                format!("{} has {left}. Turning to other units loses it.", self[id].name),
                format!("Lose {} CP", spare.points),
            ),
            None => Ok(()),
        }
    }
}

fn covers(name: &str, cost: u32, spare: u32, cards: &[Card]) -> Result<(), Refusal> {
    let paid = spare + points(cards);
    ensure!(
        paid >= cost,
        "That pays {paid} CP, and the command costs {cost}. {name} must pay {} more.",
        cost - paid
    );
    Ok(())
}

/// The sets of cards that cover a debt with no card to spare, the least wasteful first.
fn ways_to_pay(hand: &[Card], due: u32) -> Vec<Set> {
    let cards = |places: &[usize]| places.iter().map(|&place| hand[place]).collect::<Vec<_>>();
    let (mut ways, mut short) = (Vec::new(), vec![Vec::new()]);
    // From the highest card down, so that the one that completes a set is its lowest.
    for place in (0..hand.len()).rev() {
        let longer = short.iter().map(|places| [&[place], &places[..]].concat());
        let (enough, not_yet): (Vec<_>, Vec<_>) =
            longer.partition(|places| points(&cards(places)) >= due);
        ways.extend(enough);
        short.extend(not_yet);
    }
    let worths = |places: &[usize]| cards(places).into_iter().map(worth).collect::<Vec<_>>();
    ways.sort_by_cached_key(|way| (points(&cards(way)), way.len(), worths(way), way.clone()));
    if ways.len() > MOST_WAYS {
        ways.dedup_by_key(|way| worths(way));
    }
    let label = |cards: Vec<Card>| match points(&cards) - due {
        0 => spell(&cards),
        over => format!("{} · {over} CP over", spell(&cards)),
    };
    ways.into_iter().take(MOST_WAYS).map(|way| Set::new(label(cards(&way)), way)).collect()
}

impl View {
    /// Whether his hand and these spare points could meet a cost.
    pub(super) fn affords(&self, id: LeaderId, spare: u32, cost: u32) -> Result<(), Refusal> {
        let purse = spare + points(self.hand(id));
        ensure!(
            purse >= cost,
            "{} has {purse} CP, and that takes {cost}. Give a cheaper command, or finish.",
            self.field[id].name
        );
        Ok(())
    }

    /// The last question of every command. The bot never picks: its pick would hint at the rest.
    pub(super) fn ask_payment(
        &self,
        ask: &mut Ask,
        id: LeaderId,
        spare: u32,
        cost: u32,
    ) -> Result<Vec<Card>, DialogueStop> {
        let (name, hand, due) = (&self.field[id].name, self.hand(id), cost.saturating_sub(spare));
        if let Err(too_dear) = self.affords(id, spare, cost) {
            return Err(ask.stall(CARDS.name, too_dear));
        }
        if due == 0 && !ask.has(CARDS.name) {
            let prompt = if cost == 0 { "It takes no card." } else { "The points left over pay." };
            ask.confirm(prompt, "Give the command")?;
            return Ok(Vec::new());
        }
        let prompt = match spare {
            0 => format!("Which cards does {name} pay with?"),
            _ => format!("{spare} CP is left over. Which cards pay the other {due}?"),
        };
        let how_many = usize::from(due > 0)..=hand.len();
        let cards =
            ask.many(CARDS.name, prompt, hands::choices(hand), how_many, ways_to_pay(hand, due))?;
        covers(name, cost, spare, &cards)?;
        Ok(cards)
    }
}

impl Cards {
    pub(super) fn pay(
        &mut self,
        id: LeaderId,
        units: &[UnitId],
        cost: u32,
        cards: &[Card],
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.take(id, cards)?;
        if self.field[id].phase.spare.units != units {
            self.field.forfeit_spare(id, cx);
        }
        let leader = &mut self.field[id];
        let spare = leader.phase.spare.points;
        covers(&leader.name, cost, spare, cards)?;
        leader.phase.spare = Spare { points: spare + points(cards) - cost, units: units.to_vec() };
        leader.phase.commanded = true;

        let carried = (spare > 0).then(|| format!("{spare} left over"));
        let shown = cards.iter().map(|&card| format!("{card} ({})", worth(card)));
        let terms: Vec<String> = carried.into_iter().chain(shown).collect();
        if !terms.is_empty() {
            let left = self.field.spare_of(id).unwrap_or_else(|| "nothing left".to_owned());
            cx.tell(format!("Paid with {}: {left}.", terms.join(" + ")));
        }
        self.play(id, cards, cx);
        Ok(())
    }
}
