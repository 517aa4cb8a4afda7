//! Showing orders: to their owner again, to the table, and all of them at the end.

use super::order::{Arrival, Delivery, Docket, Fate, Order};
use super::view::Received;
use super::{Action, Orders, View, wording};
use crate::battle::Context;
use crate::dispatches::{quote, when};
use crate::engine::words::count;
use crate::engine::{Ask, Choice, DialogueStop, Refusal, ensure, refuse, strong, text};

impl Received {
    pub fn choice<T>(&self, view: &View, value: T) -> Choice<T> {
        Choice::new(value, self.label(&view.army)).note(self.body.gist(&view.army))
    }

    fn may_publish(&self, view: &View) -> Result<(), Refusal> {
        view.own(self.docket.to)?;
        ensure!(!self.arrival.published, "That order is public already.");
        Ok(())
    }
}

pub fn publish(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.seated()?;
    ensure!(!view.received.is_empty(), "You have received no order that you could publish.");
    let orders = view.received.iter().rev();
    let orders = orders.map(|order| order.choice(view, order).unless(order.may_publish(view)));
    let order = ask.one("order", "Publish which order?", orders)?;
    ask.note(wording::arrival(&view.army, &view.code_words, order));
    ask.confirm("Everyone will read this, the enemy too.", "Publish")?;
    Ok(Action::Publish(order.docket))
}

pub fn read(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let received = view.received.iter().rev().map(|order| order.choice(view, order.docket));
    let written = view.written.iter().rev().map(|letter| {
        let Docket { sender, turn, to } = letter.docket();
        let label = format!("{} to {}, turn {turn}", view.name(sender), view.name(to));
        Choice::new(letter.docket(), label).note(letter.body.gist(&view.army))
    });
    let orders: Vec<_> = received.chain(written).collect();
    ensure!(!orders.is_empty(), "You have no order at hand. /game log has any old ones.");
    Ok(Action::Read(ask.choose("order", "Read which order?", orders)?))
}

pub fn read_out(view: &View, docket: Docket, cx: &mut Context) -> Result<(), Refusal> {
    let written = view.written.iter().find(|letter| letter.docket() == docket);
    let (reader, sheet, body) = match (view.arrived(docket), written) {
        (Some(order), _) => {
            (docket.to, wording::arrival(&view.army, &view.code_words, order), &order.body)
        }
        (None, Some(letter)) => (docket.sender, wording::letter(&view.army, letter), &letter.body),
        (None, None) => refuse!("You have no such order."),
    };
    // The umpire's reading must not show in a player's log.
    let seat = view.runs(reader).then(|| view.army.seat_of(reader));
    cx.whisper(seat, sheet).picture(body.picture());
    Ok(())
}

impl Orders {
    pub(super) fn publish(
        &mut self,
        view: &View,
        docket: Docket,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let Some(order) = view.arrived(docket) else {
            refuse!("You can publish only an order that has reached you.");
        };
        order.may_publish(view)?;
        self.copy_mut(docket)?.fate = Fate::Arrived(Arrival { published: true, ..order.arrival });
        let (name, arrived) = (view.name(docket.to), when(order.arrival.turn));
        cx.tell(text![strong(name), format!(" shows an order that it received {arrived}.")]);
        cx.reveal(wording::arrival(&self.army, &self.code_words, order))
            .picture(order.body.picture())
            .about([docket.topic()]);
        Ok(())
    }

    /// Every code word, then every order in order of time.
    pub(super) fn open_the_files(&self, cx: &mut Context) {
        let army = &self.army;
        cx.reveal(strong("Every order is now open.")).log_only = true;
        for listed in &self.code_words {
            let heading =
                text![format!("{} code word ", army.sides[listed.side.0]), strong(&listed.word)];
            let cards = listed.shared_cards().into_iter();
            let cards =
                cards.map(|(card, units)| format!("{}: {}", army.names(units), quote(card)));
            cx.tell(wording::sheet(heading, cards.collect())).turn = Some(0);
        }
        let mut orders: Vec<&Order> =
            self.orders.iter().filter(|order| !order.body.is_blank()).collect();
        orders.sort_by_key(|order| (order.turn, order.sender));
        if orders.is_empty() {
            cx.tell("Nobody wrote an order.");
        }
        for order in orders {
            let written = match order.turn {
                0 => "Before the battle".to_owned(),
                turn => format!("Turn {turn}, {}", self.tables.clock.at(turn)),
            };
            let heading = text![strong(written), format!(" · {} wrote:", army.name(order.sender))];
            let fates = (order.copies.iter())
                .map(|copy| format!("→ {}: {}", army.name(copy.to), self.fate(order, copy)));
            let lines = order.body.lines(army).into_iter().chain(fates).collect();
            let topics = order.copies.iter().map(|copy| order.docket(copy).topic());
            let notice = cx.tell(wording::sheet(heading, lines)).picture(order.body.picture());
            notice.about(topics).turn = Some(order.turn);
        }
    }

    fn fate(&self, order: &Order, copy: &Delivery) -> String {
        let fate = match copy.fate {
            Fate::Arrived(Arrival { turn: 0, .. }) => "in hand at the start".to_owned(),
            Fate::Arrived(Arrival { turn, .. }) => {
                format!("arrived in turn {turn}, {}", self.tables.clock.at(turn))
            }
            Fate::Lost => return "lost by the umpire".to_owned(),
            Fate::Taken { turn, by } => format!("taken by {} in turn {turn}", self.army.name(by)),
            Fate::Undeliverable => "never arrived, for the unit was gone".to_owned(),
            Fate::InTransit if order.turn == self.turn => "not yet sent".to_owned(),
            Fate::InTransit => "still on its way".to_owned(),
        };
        match copy.held {
            0 => fate,
            held => format!("{fate} (the umpire added {})", count(held, "turn")),
        }
    }
}
