//! The figures that the umpire can correct, which are also how a leader is promoted (rule 23).

use super::Cards;
use super::cost::Kind;
use super::field::{Condition, Leader, LeaderId, Role, State};
use super::muster::{INITIATIVE, RATING, Rated, SKILL};
use super::record::MOST_UNCONTROLLED;
use crate::battle::{Context, Corrections, Scale};
use crate::deck::{Card, spell};
use crate::engine::{Refusal, ensure};

const CONDITIONS: [Condition; 3] = [Condition::Fit, Condition::Wounded, Condition::Lost];
const CONDITION_WORDS: &[&str] = &["fit", "wounded", "lost"];
const STATES: [State; 4] = [State::InOrder, State::Disordered, State::Broken, State::Destroyed];
const STATE_WORDS: &[&str] = &["in good order", "disordered", "broken", "destroyed"];

impl Condition {
    pub fn word(self) -> &'static str {
        CONDITION_WORDS[self as usize]
    }
}

impl State {
    pub fn word(self) -> &'static str {
        STATE_WORDS[self as usize]
    }
}

impl Cards {
    pub(super) fn list_corrections(&self, list: &mut Corrections<Self>) {
        self.field.leader_ids().for_each(|id| self.of_leader(id, list));
        for id in self.field.unit_ids() {
            let unit = &self.field[id];
            list.of(&unit.name, None);
            list.choice("state", unit.state, (&STATES, STATE_WORDS), move |game, to| {
                game.field[id].state = to
            });
            for kind in Kind::ALL {
                let had = unit.phase.commands.contains(&kind);
                list.flag(&format!("has {}", kind.done()), had, move |game, has| {
                    let commands = &mut game.field[id].phase.commands;
                    commands.retain(|&other| other != kind);
                    commands.extend(has.then_some(kind));
                });
            }
        }
    }

    fn of_leader(&self, id: LeaderId, list: &mut Corrections<Self>) {
        let him = &self.field[id];
        list.of(&him.name, None);
        let mut rated = |rated: Rated, value, of: fn(&mut Leader) -> &mut u32| {
            let range = rated.min.unsigned_abs()..=rated.max.unsigned_abs();
            list.number(rated.name, value, range, move |game, to| *of(&mut game.field[id]) = to);
        };
        rated(INITIATIVE, him.initiative, |him| &mut him.initiative);
        if him.role != Role::NonCom {
            rated(RATING, him.rating, |him| &mut him.rating);
        }
        rated(SKILL, him.skill, |him| &mut him.skill);
        list.choice("condition", him.condition, (&CONDITIONS, CONDITION_WORDS), move |game, to| {
            game.field[id].condition = to
        });
        let range = 0..=MOST_UNCONTROLLED;
        list.number("uncontrolled actions", him.uncontrolled, range, move |game, to| {
            game.field[id].uncontrolled = to
        });
        let sizes = Scale::Number { min: 0, max: RATING.max + 1 };
        list.rule("cards held", him.held.cast_signed(), sizes, move |game, to, cx| {
            game.resize_hand(id, to.unsigned_abs(), cx)
        });
        if him.phase.commanded {
            list.number("points left over", him.phase.spare.points, 0..=30, move |game, to| {
                game.field[id].phase.spare.points = to
            });
        }
        if self.field.tracks_units {
            list.flag("discount used", him.phase.discounted, move |game, used| {
                game.field[id].phase.discounted = used;
                if let Some(unit) = game.field[id].attached {
                    game.field[unit].phase.discounted = used;
                }
            });
            list.flag("has attached or detached", him.phase.moved, move |game, to| {
                game.field[id].phase.moved = to
            });
        }
        if him.phase.rode {
            list.flag("has moved", true, move |game, to| game.field[id].phase.rode = to);
        }
    }

    /// Draws up to the size, or discards his lowest down to it. The umpire sees neither.
    fn resize_hand(&mut self, id: LeaderId, size: u32, cx: &mut Context) -> Result<(), Refusal> {
        let surplus = self.field[id].held.saturating_sub(size) as usize;
        let lowest: Vec<Card> = self.hand(id).iter().copied().take(surplus).collect();
        cx.consult_secret();
        self.discard(id, &lowest, cx)?;
        let drawn = self.draw(id, size.saturating_sub(self.field[id].held), cx);
        let leader = &self.field[id];
        ensure!(leader.held == size, "The deck has cards for a hand of {} at most.", leader.held);
        if !drawn.is_empty() {
            cx.whisper([leader.seat], format!("{} draws {}.", leader.name, spell(&drawn)));
        }
        Ok(())
    }
}
