//! Standing instructions: a man's sealed answer to every card, so that nobody waits for his player.

use serde::{Deserialize, Serialize};

use super::Skirmish;
use super::deeds::Deed;
use super::fight::Fight;
use super::man::{Man, Posture, Word};
use super::street::Aim;
use crate::battle::{Context, System};
use crate::engine::{Actor, Refusal, Seat, ensure};
use crate::map::{Move, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Instruction {
    Pass,
    /// He does what his word says, or else passes.
    Act {
        target: Option<Seat>,
        /// On a map, in place of a target.
        #[serde(default)]
        nearest: bool,
        #[serde(default)]
        heading: Heading,
    },
}

/// Where he moves on a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    #[default]
    Stay,
    /// His target, or else the nearest enemy.
    Toward,
    IntoCover,
}

impl Instruction {
    /// Follows the man's name.
    pub fn describe(self, fight: &Fight) -> String {
        let Instruction::Act { target, nearest, heading } = self else {
            return "passes on every card".to_owned();
        };
        let aim = match target.and_then(|target| fight.men.find(target)) {
            None if nearest => "aiming at the nearest enemy".to_owned(),
            None => "but attacks nobody".to_owned(),
            Some(man) if man.is_alive() => format!("aiming at {}", man.name),
            Some(man) => format!("but his target {} is dead", man.name),
        };
        let heading = match heading {
            Heading::Stay => "",
            Heading::Toward => ", and moves toward the enemy",
            Heading::IntoCover => ", and moves into cover",
        };
        format!("acts on his word, {aim}{heading}")
    }

    pub fn check(self, fight: &Fight, man: &Man) -> Result<(), Refusal> {
        let Instruction::Act { target: Some(target), .. } = self else { return Ok(()) };
        fight.enemy(man.side, target).map(drop)
    }
}

impl Skirmish {
    pub(super) fn instruct(
        &mut self,
        by: &Actor,
        men: &[Seat],
        instruction: Option<Instruction>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.fight.has_men(by)?;
        ensure!(!men.is_empty(), "Name at least one of your men.");
        for &seat in men {
            let man = self.fight.own(by, seat)?;
            man.alive()?;
            instruction.map_or(Ok(()), |it| it.check(&self.fight, man))?;
            (self.secrets[seat].instruction, self.secrets[seat].this_turn) = (instruction, None);
            let line = match instruction {
                Some(given) => {
                    format!("From the next card, {} {}.", man.name, given.describe(&self.fight))
                }
                None => format!("You will be asked what {} does.", man.name),
            };
            cx.whisper([seat], line);
        }
        Ok(())
    }

    /// Answers the card just drawn for every man who has an instruction, in the roster's order.
    pub(super) fn follow_instructions(&mut self, cx: &mut Context) {
        cx.consult_secret();
        for seat in self.fight.awaited() {
            let Some(instruction) = self.secrets[seat].instruction() else { continue };
            if !self.fight.awaited().contains(&seat) {
                return;
            }
            // What he cannot do is refused by the same rules as a tap, and then he passes.
            let by = Actor::seated([seat]);
            let deed = self.intended(seat, instruction, self.map(cx).as_ref());
            if deed.is_none_or(|deed| self.act(&by, seat, deed, cx).is_err()) {
                self.decline(&[seat]);
            }
        }
    }

    fn intended(&self, seat: Seat, instruction: Instruction, map: Option<&View>) -> Option<Deed> {
        let Instruction::Act { target, nearest, heading } = instruction else { return None };
        let (fight, man, secrets) = (&self.fight, &self.fight.men[seat], &self.secrets[seat]);
        let named = target.and_then(|target| fight.enemy(man.side, target).ok());
        let aimed = |weapon| match map.filter(|_| nearest) {
            Some(map) => fight.within_reach(map, man, weapon).first().copied(),
            None => named,
        };
        let shot = || {
            let weapon = secrets.readiest(man)?;
            let (kind, enemy) = (man.weapons.get(weapon), aimed(man.weapons.get(weapon))?);
            let cover = match map {
                Some(map) => Aim::of(map, man, enemy, kind).ok()?.cover,
                None => enemy.in_cover,
            };
            Some(Deed::Fire { target: enemy.seat, weapon, cover })
        };
        let movement = || {
            let posture = man.posture.min(Posture::Stomach);
            let (cover, to) = match map.filter(|_| !man.is_on_his_back()) {
                Some(map) => (false, Some(heading.plan(map, man, named)?)),
                None => (man.in_cover, None),
            };
            Some(Deed::Move { posture, cover, to })
        };
        let load = Deed::Load { weapon: secrets.emptiest(man) };
        let is_loaded = secrets.readiest(man).is_some() || man.weapons.is_empty();
        match secrets.word? {
            Word::Contact => Some(Deed::Attack { target: aimed(None)?.seat }),
            Word::Fire => shot(),
            Word::Move => movement(),
            Word::Load => Some(load),
            Word::Delay if map.is_some() && is_loaded => shot().or_else(movement).or(Some(load)),
            Word::Delay => shot().or(Some(load)),
        }
    }
}

impl Heading {
    /// `None` if he would stay where he is.
    fn plan(self, map: &View, man: &Man, target: Option<&Man>) -> Option<Move> {
        let nearest = map.nearest_enemy(man.seat)?;
        let made = match self {
            Heading::Stay => None,
            Heading::Toward => {
                let enemy = target.and_then(|it| map.counter(it.seat)).unwrap_or(nearest);
                map.approach(man.seat, enemy.at)
            }
            Heading::IntoCover if map.between(nearest.profile.id, man.seat)?.has_cover() => None,
            Heading::IntoCover => map.take_cover(man.seat),
        };
        made.filter(|it| it.route.length().0 > 0)
    }
}
