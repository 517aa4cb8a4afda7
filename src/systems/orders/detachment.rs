//! Which units move as one, how quick they are to act, and how orders regroup them.

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::Arc;

use super::Orders;
use super::army::{Army, Initiative, Unit};
use super::order::{Body, Docket};
use crate::battle::Context;
use crate::engine::{Text, strong, text};

impl Initiative {
    /// Each high and low pair counts as one medium; then the commonest, and the worse on a tie.
    pub fn of_many(levels: &[Initiative]) -> Option<Self> {
        let count = |level| levels.iter().filter(|&&other| other == level).count();
        let pairs = count(Self::High).min(count(Self::Low));
        let tally = [
            (Self::High, count(Self::High) - pairs),
            (Self::Medium, count(Self::Medium) + pairs),
            (Self::Low, count(Self::Low) - pairs),
        ];
        // Of equals, `max_by_key` gives the last.
        let commonest = tally.into_iter().max_by_key(|(_, count)| *count);
        commonest.filter(|(_, count)| *count > 0).map(|(level, _)| level)
    }

    fn lowered(self) -> Self {
        if self == Self::High { Self::Medium } else { Self::Low }
    }
}

impl Army {
    /// A unit's initiative on paper, with all that the roster puts under it.
    pub fn rating(&self, unit: Unit) -> Initiative {
        let smallest = self.under(unit).filter(|&below| !self.has_subordinates(below));
        let stated_above = || self.superiors(unit).find_map(|above| self[above].initiative);
        let own = self[unit].initiative.or_else(|| self.rate(smallest));
        own.or_else(stated_above).unwrap_or(Initiative::Medium)
    }

    fn rate(&self, units: impl Iterator<Item = Unit>) -> Option<Initiative> {
        Initiative::of_many(&units.map(|unit| self.rating(unit)).collect::<Vec<_>>())
    }
}

impl Orders {
    /// The units that this one is a part of, up to the head of its detachment.
    pub(super) fn carriers(&self, unit: Unit) -> impl Iterator<Item = Unit> + '_ {
        successors(self.states[unit].with, |&carrier| self.states[carrier].with)
    }

    /// This unit and all that move as its parts.
    pub(super) fn with_parts(&self, whole: Unit) -> Vec<Unit> {
        let belongs = |unit| unit == whole || self.carriers(unit).any(|carrier| carrier == whole);
        self.army.ids().filter(|&unit| belongs(unit) && !self.states[unit].is_gone()).collect()
    }

    pub(super) fn initiative(&self, unit: Unit) -> Initiative {
        let (army, parts) = (&self.army, self.with_parts(unit));
        let smallest = parts.iter().copied().filter(|&part| !army.has_subordinates(part));
        let level = army[unit].initiative.or_else(|| army.rate(smallest));
        let level = level.unwrap_or_else(|| army.rating(unit));
        let irregular = parts.iter().any(|&part| self.states[part].irregular);
        if irregular { level.lowered() } else { level }
    }

    /// Carries out the detach, rejoin and attach of an order that has just arrived.
    pub(super) fn regroup(&mut self, docket: Docket, body: &Body, cx: &mut Context) {
        let unit = docket.to;
        for &part in &body.detach {
            if self.may_regroup(part, docket) {
                self.states[part].rejoining = false;
                self.detach(part, unit, cx);
            }
        }
        if body.rejoin && self.may_regroup(unit, docket) {
            self.states[unit].rejoining = self.states[unit].with != self.army[unit].superior;
            self.rejoin_if_in_position(unit, cx);
        }
        if let Some(attach) = body.attach
            && self.may_regroup(unit, docket)
            && self.join(unit, attach.host, cx)
        {
            self.states[unit].irregular = attach.irregular;
        }
    }

    /// A unit that changes hands becomes a detachment of its own. It keeps the orders that were
    /// written to it, and those in transit still reach it.
    pub(super) fn follow_transfers(&mut self, before: &Army) {
        for unit in before.enlisted() {
            let state = &mut self.states[unit];
            state.led_by.take_if(|officer| !self.army.commands(*officer, unit));
            if self.army[unit].superior != before[unit].superior {
                (state.with, state.irregular) = (None, false);
                (state.rejoining, state.in_position, state.heading_back) = (false, false, false);
                state.holds.retain(|docket| docket.to == unit);
                Arc::make_mut(&mut self.army)[unit].starts_with = None;
                self.field.carriers.remove(&unit);
            }
        }
    }

    /// A slow old order does not undo what a newer one has arranged.
    fn may_regroup(&mut self, unit: Unit, docket: Docket) -> bool {
        let precedence = docket.precedence(&self.army);
        let last = self.regrouped.entry(unit).or_insert(precedence);
        *last = precedence.max(*last);
        *last == precedence
    }

    /// The part keeps the orders that it moved under, as far as its player has seen them.
    pub(super) fn detach(&mut self, part: Unit, at_word_of: Unit, cx: &mut Context) {
        let Some(carrier) = self.states[part].with else { return };
        let known = |other: &Unit| self.army[*other].seat == self.army[part].seat;
        // A part that another player runs is detached even if it is destroyed. Otherwise the lack of
        // a report would tell the carrier's player of the loss.
        if self.states[part].is_gone() && known(&carrier) {
            return;
        }
        let carriers = self.carriers(part).filter(known);
        let holds: Vec<Docket> =
            carriers.flat_map(|unit| self.states[unit].holds.clone()).collect();
        let state = &mut self.states[part];
        state.holds.retain(|docket| !holds.contains(docket));
        state.holds.extend(holds);
        (state.with, state.irregular, state.in_position) = (None, false, false);
        let news = text![strong(self.army.name(part)), " is now a detachment of its own."];
        self.report([part, carrier], at_word_of, news, cx);
    }

    pub(super) fn rejoin_if_in_position(&mut self, unit: Unit, cx: &mut Context) {
        let state = &self.states[unit];
        if let Some(parent) = self.army[unit].superior
            && state.rejoining
            && state.in_position
        {
            self.join(unit, parent, cx);
        }
    }

    fn join(&mut self, unit: Unit, host: Unit, cx: &mut Context) -> bool {
        if self.states[host].is_gone() || self.with_parts(unit).contains(&host) {
            return false;
        }
        let state = &mut self.states[unit];
        // It moves by its host's orders from now on.
        state.holds.clear();
        (state.with, state.irregular) = (Some(host), false);
        (state.rejoining, state.in_position, state.heading_back) = (false, false, false);
        let (name, host_name) = (self.army.name(unit), self.army.name(host));
        let news = text![strong(name), format!(" now moves as a part of {host_name}.")];
        self.report([unit, host], unit, news, cx);
        true
    }

    /// It rings only if it concerns a player other than `informed`'s, who has just heard why.
    fn report(&self, units: [Unit; 2], informed: Unit, news: Text, cx: &mut Context) {
        let player = |unit| cx.player_of(self.army.seat_of(unit));
        let rings = units.iter().any(|&unit| player(unit) != player(informed));
        cx.whisper(BTreeSet::from(units.map(|unit| self.army.seat_of(unit))), news).rings = rings;
    }
}
