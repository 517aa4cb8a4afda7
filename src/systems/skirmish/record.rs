//! Facts from the table, and the umpire's corrections.

use serde::{Deserialize, Serialize};

use super::Skirmish;
use super::deeds::cover_name;
use super::fight::Fight;
use super::man::{FULL_CE, Gun, Man, Posture};
use crate::engine::{
    Actor, Context, Correctable, Refusal, Scale, Seat, ensure, refuse, strong, text,
};

const CE: &str = "CE";
const POSTURE: &str = "posture";
const COVER: &str = "cover";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Ce(u32),
    Posture(Posture),
    Cover(bool),
}

impl Fight {
    /// The man, if he is this player's own or the player is the umpire.
    pub fn recordable(&self, by: &Actor, seat: Seat) -> Result<&Man, Refusal> {
        if by.umpire { self.man(seat) } else { self.own(by, seat) }
    }
}

impl Skirmish {
    pub(super) fn record(
        &mut self,
        by: &Actor,
        seat: Seat,
        fact: Fact,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let man = self.fight.recordable(by, seat)?;
        let (now, before) = match fact {
            Fact::Ce(0) => ("is dead".to_owned(), format!("CE {}", man.ce)),
            Fact::Ce(ce) => (format!("has CE {ce}"), man.ce.to_string()),
            Fact::Posture(posture) => (format!("is {posture}"), man.posture.to_string()),
            Fact::Cover(cover) => {
                (format!("is {}", cover_name(cover)), cover_name(man.in_cover).to_owned())
            }
        };
        cx.tell(text!["Recorded: ", strong(&man.name), format!(" {now} (was {before}).")]);
        self.establish(seat, fact, cx)
    }

    fn establish(&mut self, seat: Seat, fact: Fact, cx: &mut Context) -> Result<(), Refusal> {
        let was_decided = self.fight.is_decided();
        let man = &mut self.fight.men[seat.0];
        match fact {
            Fact::Ce(ce) => man.ce = ce,
            Fact::Posture(posture) => man.posture = posture,
            Fact::Cover(cover) => man.in_cover = cover,
        }
        ensure!(man.ce <= FULL_CE, "CE runs from 0 to {FULL_CE}.");
        if !was_decided {
            self.fight.tell_if_decided(cx);
        }
        Ok(())
    }

    pub(super) fn all_figures(&self) -> Vec<Correctable> {
        let up_to = |max: u32| Scale::Number { min: 0, max: max as i32 };
        let mut correctables = Vec::new();
        for ((seat, man), secrets) in self.fight.men().zip(&self.secrets) {
            let correctable = |name: &str, value: u32, scale| {
                Correctable::new(&man.name, seat.0, name, value as i32, scale)
            };
            correctables.push(correctable(CE, man.ce, up_to(FULL_CE)));
            correctables.push(correctable(
                POSTURE,
                man.posture as u32,
                Scale::Words(&Posture::NAMES),
            ));
            correctables.push(correctable(COVER, man.in_cover.into(), Scale::YES_NO));
            correctables.extend(secrets.guns(man).map(|gun| Correctable {
                secret: Some(seat),
                ..correctable(&rounds_in(&gun), gun.rounds, up_to(gun.kind.holds))
            }));
        }
        correctables
    }

    pub(super) fn set_figure(
        &mut self,
        correctable: &Correctable,
        value: i32,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let (seat, value) = (Seat(correctable.index), value.unsigned_abs());
        let man = self.fight.man(seat)?;
        let gun =
            self.secrets[seat.0].guns(man).position(|gun| rounds_in(&gun) == correctable.name);
        match (correctable.name.as_str(), Posture::ALL.get(value as usize), gun) {
            (CE, ..) => self.establish(seat, Fact::Ce(value), cx),
            (POSTURE, Some(&posture), _) => self.establish(seat, Fact::Posture(posture), cx),
            (COVER, ..) => self.establish(seat, Fact::Cover(value > 0), cx),
            (_, _, Some(gun)) => {
                self.secrets[seat.0].rounds[gun] = value;
                Ok(())
            }
            (name, ..) => refuse!("{} has nothing called “{name}”.", man.name),
        }
    }
}

fn rounds_in(gun: &Gun) -> String {
    format!("rounds in {}", gun.name)
}
