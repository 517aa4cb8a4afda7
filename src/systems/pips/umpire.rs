//! What the umpire can correct.

use super::Pips;
use super::army::{Level, Quality};
use super::hour::PHASES;
use super::tables::Outcome;
use crate::engine::{Correctable, Refusal, Scale, refuse};

/// Above the pot of the largest army that a roster can hold.
const MOST_PIPS: i32 = 4000;

impl Pips {
    pub(super) fn list_figures(&self) -> Vec<Correctable> {
        let clock = |name, value: u32, max: u32| {
            Correctable::new(
                "Clock",
                0,
                name,
                value as i32,
                Scale::Number { min: 1, max: max as i32 },
            )
        };
        let mut correctables =
            vec![clock("hour", self.hour, self.hour.max(99)), clock("phase", self.phase, PHASES)];
        let pips = Scale::Number { min: 0, max: MOST_PIPS };
        for (index, it) in self.armies.0.iter().enumerate() {
            let mut add = |name, value, scale| {
                correctables.push(Correctable::new(&it.name, index, name, value, scale))
            };
            if it.is_general() && !it.fallen {
                add("pips", it.hour.pips as i32, pips);
            }
            if it.is_general() && it.level != Level::Chief {
                add("limit", it.hour.limit as i32, pips);
            }
            if it.level != Level::Detached {
                add("quality", it.quality as i32, Scale::Words(&Quality::NAMES));
                add("fallen", it.fallen.into(), Scale::YES_NO);
            }
            if !it.is_general() {
                add("off the table", it.off_table.into(), Scale::YES_NO);
            }
            if let Some(outcome) = it.roll.as_ref().and_then(|roll| roll.outcome) {
                add("outcome", outcome as i32, Scale::Words(&Outcome::NAMES));
            }
        }
        correctables
    }

    pub(super) fn set_figure(
        &mut self,
        correctable: &Correctable,
        value: i32,
    ) -> Result<(), Refusal> {
        self.armies.get(correctable.index)?;
        let (it, value) = (&mut self.armies[correctable.index], value.unsigned_abs());
        match (correctable.name.as_str(), &mut it.roll) {
            ("hour", _) => self.hour = value,
            ("phase", _) => self.phase = value,
            ("pips", _) => it.hour.pips = value,
            ("limit", _) => it.hour.limit = value,
            ("quality", _) => it.quality = *Quality::ALL.get(value as usize).unwrap_or(&it.quality),
            ("fallen", _) if value == 0 => it.fallen = false,
            ("fallen", _) => (it.fallen, it.hour.pips) = (true, 0),
            ("off the table", _) => it.off_table = value != 0,
            ("outcome", Some(roll)) => roll.outcome = Outcome::ALL.get(value as usize).copied(),
            (name, _) => refuse!("{} has no {name} to correct.", correctable.who),
        }
        Ok(())
    }
}
