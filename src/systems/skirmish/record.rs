//! Facts from the table, and the umpire's corrections.

use serde::{Deserialize, Serialize};

use super::Skirmish;
use super::deeds::cover_name;
use super::fight::Fight;
use super::man::{FULL_CE, Gun, Man, Posture};
use crate::battle::{Context, Corrections, Scale};
use crate::engine::{Actor, Refusal, Seat, ensure, strong, text};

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
        if by.umpire { self.men.get(seat) } else { self.own(by, seat) }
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
        let man = &mut self.fight.men[seat];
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

    pub(super) fn list_corrections(&self, list: &mut Corrections<Self>) {
        for man in self.fight.men.iter() {
            let seat = man.seat;
            list.of(&man.name, None);
            let scale = Scale::Number { min: 0, max: FULL_CE as i32 };
            list.rule("CE", man.ce as i32, scale, move |game, to, cx| {
                game.establish(seat, Fact::Ce(to.unsigned_abs()), cx)
            });
            let postures = (&Posture::ALL[..], &Posture::NAMES[..]);
            list.choice("posture", man.posture, postures, move |game, to| {
                game.fight.men[seat].posture = to
            });
            list.flag("cover", man.in_cover, move |game, to| game.fight.men[seat].in_cover = to);
            list.of(&man.name, Some(seat));
            for Gun { place, kind, name, rounds } in self.secrets[seat].guns(man) {
                let name = format!("rounds in {name}");
                list.number(&name, rounds, 0..=kind.holds, move |game, to| {
                    game.secrets[seat].rounds[place] = to
                });
            }
        }
    }
}
