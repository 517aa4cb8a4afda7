//! Kings of Chaos: orders are suits, and your own subordinates trump them.
//!
//! The rule numbers are those of `docs/chaos.md`.

mod about;
mod army;
mod desperation;
mod field;
mod hands;
mod obeying;
mod orders;
mod panel;
mod phase;
mod replies;
mod reports;
mod standing;
mod suits;
#[cfg(test)]
mod tests;
mod traps;
mod trumps;
mod umpire;
mod view;

use serde::{Deserialize, Serialize};

use self::army::{CommanderId, UnitId};
use self::field::Field;
use self::hands::Hand;
use self::view::View;
use crate::deck::{Card, Deck, spell};
use crate::engine::{
    About, Actor, Context, Correctable, Panel, Refusal, Seat, Setup, System, Verb, Wait, strong,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Chaos {
    field: Field,
    /// By commander.
    hands: Vec<Hand>,
    deck: Deck<Card>,
    packs: usize,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Order(orders::Lay),
    /// A card, or a pass.
    Answer(Option<Card>),
    Finish,
    Exchange {
        commander: CommanderId,
        cards: Vec<Card>,
    },
    Desperation {
        commander: CommanderId,
        unit: UnitId,
    },
    Choose {
        deed: suits::Deed,
        objective: Option<String>,
    },
    Trap {
        commander: CommanderId,
        card: Card,
        on: Option<CommanderId>,
    },
    Record {
        unit: UnitId,
        event: reports::Event,
    },
    Fallen(CommanderId),
    Instruct {
        commanders: Vec<CommanderId>,
        instruction: standing::Instruction,
    },
}

impl System for Chaos {
    type Action = Action;
    type View = View;

    const ABOUT: About = about::ABOUT;
    const VERBS: &'static [Verb<View, Action>] = about::VERBS;

    fn seats(setup: &Setup) -> Result<Vec<Seat>, Refusal> {
        let (commanders, _) = army::muster(&setup.roster)?;
        Ok(commanders.iter().map(|commander| commander.seat).collect())
    }

    fn start(setup: &Setup, cx: &mut Context) -> Result<Self, Refusal> {
        let field = Field::new(setup)?;
        let hands = vec![Hand::EMPTY; field.commanders.len()];
        let deck = Deck { pile: Vec::new(), discards: Vec::new() };
        let mut game = Self { field, hands, deck, packs: 0 };
        game.refill(cx);
        cx.tell("The hands are dealt.");
        cx.tell(strong(game.field.status()));
        game.play_on(cx)?;
        Ok(game)
    }

    fn apply(&mut self, by: &Actor, action: Action, cx: &mut Context) -> Result<(), Refusal> {
        match action {
            Action::Order(lay) => self.give(by, lay, cx),
            Action::Answer(card) => self.answer(by, card, cx),
            Action::Finish => self.finish_move(by, cx),
            Action::Exchange { commander, cards } => self.exchange(by, commander, cards, cx),
            Action::Desperation { commander, unit } => self.despair(by, commander, unit, cx),
            Action::Choose { deed, objective } => self.choose(by, deed, objective, cx),
            Action::Trap { commander, card, on } => self.set_trap(by, (commander, card), on, cx),
            Action::Record { unit, event } => self.record(by, unit, event, cx),
            Action::Fallen(commander) => self.fall(by, commander, cx),
            Action::Instruct { commanders, instruction } => {
                self.instruct(by, &commanders, instruction, cx)
            }
        }?;
        self.play_on(cx)
    }

    fn view(&self, viewer: &Actor) -> View {
        View::new(self, viewer)
    }

    fn panel(view: &View) -> Panel {
        panel::panel(view)
    }

    fn awaited(&self) -> Vec<Wait> {
        let field = &self.field;
        field
            .awaited()
            .map(|id| Wait::new(field[id].seat, field.why_awaited()))
            .into_iter()
            .collect()
    }

    fn time_out(&mut self, seat: Seat, cx: &mut Context) -> Result<(), Refusal> {
        self.play_defaults(seat, cx)
    }

    fn turn(&self) -> u32 {
        self.field.turn
    }

    fn moment(&self) -> String {
        let field = &self.field;
        let awaited = field.awaited().map_or(0, |id| id.0);
        let state = if field.interruption.is_some() { "asked" } else { "move" };
        format!("{state} {awaited} after {}", field.interruptions)
    }

    fn correctables(&self) -> Vec<Correctable> {
        self.field.correctables()
    }

    fn correct(
        &mut self,
        correctable: &Correctable,
        value: i32,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.set_figure(correctable, value, cx)?;
        self.play_on(cx)
    }

    fn reshuffle_unseen(&mut self, cx: &mut Context) {
        cx.shuffle(&mut self.deck.pile);
    }

    fn finish(&mut self, cx: &mut Context) {
        for (commander, hand) in self.field.commanders.iter().zip(&self.hands) {
            let traps = hand.traps.iter();
            let traps: String = traps
                .map(|trap| format!(" His {} was set on {}.", trap.card, self.field[trap.on].name))
                .collect();
            if !hand.cards.is_empty() {
                cx.reveal(format!("{} held {}.{traps}", commander.name, spell(&hand.cards)));
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        self.check_cards()
    }

    #[cfg(test)]
    fn disguise(&mut self, seats: &Actor, pick: &mut dyn FnMut(usize) -> usize) {
        tests::disguise(self, seats, pick);
    }
}
