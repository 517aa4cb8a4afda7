//! What the umpire can correct.

use super::Chaos;
use super::army::{CommanderId, MOST_ABILITY, Pending, UnitId};
use super::field::Field;
use super::suits::{Doing, ORDERS};
use crate::deck::Suit;
use crate::engine::{Context, Correctable, Refusal, Scale, ensure, refuse};

const PENDING: [&str; 5] = ["none", ORDERS[0], ORDERS[1], ORDERS[2], ORDERS[3]];

impl Field {
    pub fn correctables(&self) -> Vec<Correctable> {
        let mut correctables = Vec::new();
        for (index, him) in self.commanders.iter().enumerate() {
            let mut add = |name, value, scale| {
                correctables.push(Correctable::new(&him.name, index, name, value, scale));
            };
            add("ability", him.ability, Scale::Number { min: -MOST_ABILITY, max: MOST_ABILITY });
            add("fallen", him.fallen.into(), Scale::YES_NO);
            if him.leads_the_army() {
                add("royal", him.royal.into(), Scale::YES_NO);
            } else {
                let pending = him.pending.as_ref().map_or(0, |pending| pending.suit as i32 + 1);
                add("pending order", pending, Scale::Words(&PENDING));
            }
        }
        let units = self.units.iter().enumerate().map(|(index, unit)| {
            Correctable::new(
                &unit.name,
                index,
                "state",
                unit.doing as i32,
                Scale::Words(&Doing::WORDS),
            )
        });
        correctables.into_iter().chain(units).collect()
    }
}

impl Chaos {
    pub(super) fn set_figure(
        &mut self,
        correctable: &Correctable,
        value: i32,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let known = |other: &Correctable| {
            (other.index, &other.name) == (correctable.index, &correctable.name)
        };
        ensure!(self.field.correctables().iter().any(known), "This game has no such figure.");
        let (id, place) =
            (CommanderId(correctable.index), usize::try_from(value).unwrap_or(usize::MAX));
        match (correctable.name.as_str(), Doing::ALL.get(place)) {
            ("ability", _) => self.field[id].ability = value,
            ("fallen", _) => self.field[id].fallen = value != 0,
            ("royal", _) => self.field[id].royal = value != 0,
            ("pending order", _) => {
                let suit = place.checked_sub(1).and_then(|place| Suit::ALL.get(place));
                self.set_pending(
                    id,
                    suit.map(|&suit| Pending { suit, objective: None, card: None }),
                );
            }
            (_, Some(&doing)) => self.set_doing(UnitId(correctable.index), doing, cx),
            (_, None) => refuse!("A unit cannot be in that state."),
        }
        Ok(())
    }
}
