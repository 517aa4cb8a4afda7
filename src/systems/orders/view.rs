//! What one viewer knows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::Orders;
use super::army::{Army, Unit};
use super::march::March;
use super::order::{Arrival, Body, Docket, Fate, Letter, Order};
use super::planning::CodeWord;
use super::rally::Rally;
use super::referee::Transit;
use super::tables::Tables;
use super::turn::Phase;
use super::unit::State;
use crate::battle::{Context, System};
use crate::engine::{Actor, Refusal, Seat, ensure};
use crate::map::{self, Move};

#[derive(Serialize)]
pub struct View {
    pub army: Arc<Army>,
    pub tables: Tables,
    pub turn: u32,
    pub phase: Phase,
    pub awaited: BTreeSet<Unit>,
    /// The commanders whom the viewer plays.
    pub mine: Vec<Unit>,
    /// The viewer is a neutral umpire.
    pub referee: bool,
    /// Of the units that the viewer runs.
    pub states: BTreeMap<Unit, State>,
    /// The recent ones in order of writing, with nothing of what became of them.
    pub written: Vec<Letter>,
    /// Those that are recent or still stand, in order of arrival.
    pub received: Vec<Received>,
    /// Their side's, with the cards of the units that they run or command.
    pub code_words: Vec<CodeWord>,
    pub rallies: Vec<Rally>,
    /// Only for one who sees all.
    pub transit: Vec<Transit>,
    /// As the viewer knows it.
    #[serde(skip)]
    pub map: Option<Arc<map::View>>,
    /// Of the viewer's detachments.
    pub marches: BTreeMap<Unit, March>,
    /// Those that the viewer has sealed.
    pub moves: Vec<Move>,
}

#[derive(Clone, Serialize)]
pub struct Received {
    pub docket: Docket,
    pub arrival: Arrival,
    pub body: Body,
}

impl Orders {
    /// With the map that this viewer knows, if there is one.
    pub(super) fn view_in(&self, viewer: &Actor, cx: &Context) -> View {
        match &cx.map {
            Some(map) => {
                self.view_with_map(viewer, &map.view(self, &Default::default(), viewer).into())
            }
            None => self.view(viewer),
        }
    }
}

impl View {
    pub fn new(game: &Orders, viewer: &Actor) -> Self {
        let army = &game.army;
        let sees = |unit: Unit| viewer.sees(army.seat_of(unit));
        let mine: Vec<Unit> = army.commanders().filter(|unit| viewer.runs(*unit)).collect();

        let mut received = Vec::new();
        for order in &game.orders {
            for copy in order.copies.iter().filter(|copy| sees(copy.to)) {
                if let Fate::Arrived(arrival) = copy.fate
                    && game.is_at_hand(order.docket(copy), arrival.turn)
                {
                    let body = order.body.for_unit(army, copy.to);
                    received.push(Received { docket: order.docket(copy), arrival, body });
                }
            }
        }
        received.sort_by_key(|Received { docket, arrival, .. }| {
            (arrival.turn, arrival.at_close, docket.to, arrival.number)
        });

        let mut code_words = game.code_words.clone();
        code_words
            .retain(|word| viewer.sees_all || mine.iter().any(|&own| army[own].side == word.side));
        for word in &mut code_words {
            word.cards.retain(|&unit, _| sees(unit) || army.superiors(unit).any(sees));
        }

        let states = army.ids().filter(|&unit| sees(unit));
        let written = game.orders.iter().filter(|it| sees(it.sender) && game.is_recent(it.turn));
        let marches =
            game.field.marches.iter().filter(|(unit, _)| army.has(**unit) && sees(**unit));
        Self {
            army: Arc::clone(army),
            tables: game.tables.clone(),
            turn: game.turn,
            phase: game.phase,
            awaited: game.awaited.clone(),
            mine,
            referee: viewer.sees_all && viewer.umpire,
            states: states.map(|unit| (unit, game.states[unit].clone())).collect(),
            written: written.map(Order::letter).collect(),
            received,
            code_words,
            rallies: game.rallies.iter().filter(|rally| sees(rally.by())).copied().collect(),
            transit: if viewer.sees_all { game.transit() } else { Vec::new() },
            map: None,
            marches: marches.map(|(&unit, march)| (unit, march.clone())).collect(),
            moves: Vec::new(),
        }
    }

    pub fn name(&self, unit: Unit) -> &str {
        self.army.name(unit)
    }

    pub fn seated(&self) -> Result<(), Refusal> {
        ensure!(!self.mine.is_empty(), "You command no unit in this game.");
        Ok(())
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + '_ {
        self.mine.iter().copied()
    }

    pub fn runs(&self, unit: Unit) -> bool {
        self.army.has(unit) && self.mine.contains(&self.army[unit].seat)
    }

    /// The state of a unit that the viewer runs.
    pub fn own(&self, unit: Unit) -> Result<&State, Refusal> {
        let state = self.states.get(&unit).filter(|_| self.runs(unit));
        state.ok_or_else(|| Refusal::new("That unit is not yours."))
    }

    /// The viewer's commanders who have anyone to write to.
    pub fn writers(&self) -> impl Iterator<Item = Unit> + '_ {
        self.mine.iter().copied().filter(|&commander| self.army.has_subordinates(commander))
    }

    /// The viewer's orders that can still be changed.
    pub fn drafts(&self) -> impl DoubleEndedIterator<Item = &Letter> {
        self.written.iter().filter(|letter| letter.turn == self.turn && self.runs(letter.sender))
    }

    pub fn arrived(&self, docket: Docket) -> Option<&Received> {
        self.received.iter().find(|received| received.docket == docket)
    }

    /// What has come in since the viewer last wrote.
    pub fn news(&self) -> impl DoubleEndedIterator<Item = &Received> {
        self.received.iter().filter(|Received { arrival, .. }| {
            arrival.turn + u32::from(arrival.at_close) == self.turn
        })
    }
}
