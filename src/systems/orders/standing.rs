//! A unit's card of standing orders, merged from all that it holds.

use super::army::{Army, Unit};
use super::order::{Body, Detail, Docket, Movement, Word};
use super::planning::{CodeWord, card};
use super::unit::{Morale, Motion, State};
use super::view::Received;
use super::{View, wording};

#[derive(Default)]
pub struct Standing {
    /// Each field as the last order to mention it left it.
    pub fields: Body,
    pub halted: bool,
    /// Retreat, or a listed word, which goes before the fields until an order supersedes it.
    pub word: Option<Word>,
    /// The last order to give it a destination or a route.
    pub sent_by: Option<Docket>,
    /// An order since that one has had text.
    pub has_later_prose: bool,
}

/// What one order can decide on the card, and a later one override.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Halted,
    Word,
    Prose,
    Map,
    Destination,
    Speed,
    Route,
    Start,
    Condition,
    Detail(Detail),
}

impl Body {
    /// Those that [`View::standing`] takes from it.
    pub fn parts(&self, army: &Army, code_words: &[CodeWord], to: Unit) -> Vec<Part> {
        let (movement, afresh) = (&self.movement, self.movement.says_where());
        let supersedes = match &self.word {
            None => self.has_prose() || !movement.is_empty(),
            Some(Word::Halt | Word::Continue) => return vec![Part::Halted],
            Some(Word::Listed(word)) => card(army, code_words, word, to).is_some(),
            Some(Word::Retreat) => true,
        };
        let parts = [
            (Part::Halted, supersedes),
            (Part::Word, supersedes),
            (Part::Prose, self.has_prose()),
            (Part::Map, self.map.is_some()),
            (Part::Destination, afresh),
            (Part::Speed, afresh || !movement.speed.is_empty()),
            (Part::Route, afresh || !movement.route.is_empty()),
            (Part::Start, afresh || movement.start.is_some()),
            (Part::Condition, afresh || !movement.condition.is_empty()),
        ];
        let decided = parts.into_iter().filter_map(|(part, decides)| decides.then_some(part));
        decided.chain(self.details.keys().copied().map(Part::Detail)).collect()
    }
}

impl Standing {
    fn merge(&mut self, docket: Docket, order: &Body) {
        self.has_later_prose |= order.has_prose();
        if order.movement.says_where() || !order.movement.route.is_empty() {
            (self.sent_by, self.has_later_prose) = (Some(docket), false);
        }
        if order.has_prose() || !order.movement.is_empty() {
            (self.halted, self.word) = (false, None);
        }
        let fields = &mut self.fields;
        if order.has_prose() {
            (fields.relayed, fields.text) = (order.relayed.clone(), order.text.clone());
        }
        fields.map = order.map.clone().or(fields.map.take());
        fields.movement.merge(&order.movement);
        fields.details.extend(order.details.clone());
    }
}

impl Movement {
    /// A new destination starts afresh: the old route and start led somewhere else.
    fn merge(&mut self, later: &Movement) {
        if later.says_where() {
            *self = later.clone();
        }
        let pairs = [
            (&mut self.speed, &later.speed),
            (&mut self.route, &later.route),
            (&mut self.condition, &later.condition),
        ];
        for (old, new) in pairs.into_iter().filter(|(_, new)| !new.is_empty()) {
            old.clone_from(new);
        }
        self.start = later.start.or(self.start);
    }
}

impl View {
    pub fn standing(&self, state: &State) -> Standing {
        let mut held: Vec<&Received> =
            state.holds.iter().filter_map(|&docket| self.arrived(docket)).collect();
        held.sort_by_key(|received| received.docket.precedence(&self.army));
        let mut standing = Standing::default();
        for Received { docket, body, .. } in held {
            match &body.word {
                None => standing.merge(*docket, body),
                Some(Word::Halt) => standing.halted = true,
                Some(Word::Continue) => standing.halted = false,
                Some(Word::Listed(word))
                    if card(&self.army, &self.code_words, word, docket.to).is_none() => {}
                Some(word) => (standing.halted, standing.word) = (false, Some(word.clone())),
            }
        }
        standing
    }

    /// What a unit is to do, a line a field.
    pub fn card_of(&self, unit: Unit, state: &State) -> Vec<String> {
        let army = &self.army;
        let Standing { fields, halted, word, .. } = self.standing(state);
        let words = halted.then_some(Word::Halt).into_iter().chain(word);
        // A part that was detached since obeys the card of the unit that heard the word.
        let hearer = |word: &Word| {
            let held = state.holds.iter().rev().filter_map(|&docket| self.arrived(docket));
            let mut heard = held.filter(|received| received.body.word.as_ref() == Some(word));
            heard.next().map_or(unit, |received| received.docket.to)
        };
        let mut lines: Vec<String> = words
            .map(|word| wording::meaning(army, &self.code_words, &word, hearer(&word)))
            .collect();
        let mut orders = fields.lines(army);
        if !lines.is_empty() && !orders.is_empty() {
            orders = vec![format!("Former orders: {}", orders.join(" · "))];
        }
        lines.extend(orders);

        if fields.details.contains_key(&Detail::TargetPoint) {
            let rule = match state.motion {
                Motion::Still => {
                    "It must search at its target point, and fires only within 100 m of it."
                }
                _ => "Its target point does not apply while it moves.",
            };
            lines.push(rule.to_owned());
        }
        if let Some(parent) = army[unit].superior.filter(|_| state.rejoining) {
            let verb =
                if state.heading_back { "Rallied: it heads back to" } else { "It is to rejoin" };
            let how = if self.map.is_some() { "" } else { " Record when it is in position." };
            lines.push(format!("{verb} {}.{how}", army.name(parent)));
        }
        match state.morale {
            Morale::FallingBack if !fields.details.contains_key(&Detail::RallyPoint) => {
                lines.push("No rally point: it makes for the friendly edge, through cover.".into());
            }
            Morale::AtRallyPoint => {
                let most = self.tables.distances.stays_within;
                lines.push(format!("It stays within {most} until it rallies."));
            }
            _ => {}
        }
        lines
    }
}
