//! The Command Phase: writing, relaying, signalling, changing and withdrawing.

use super::addressing::{ask_sender, ask_targets};
use super::army::{Mobility, Unit};
use super::order::{Body, Delivery, Docket, Letter, Movement, Order, Word};
use super::turn::Phase;
use super::{Action, Orders, View, wording};
use crate::battle::Context;
use crate::battle::map::suggest_spots;
use crate::dispatches::one_line;
use crate::engine::{Ask, Choice, DialogueStop, Field, Refusal, Text, ensure, refuse, text};

impl View {
    fn check_letter(&self, letter: &Letter, amended: Option<Docket>) -> Result<(), Refusal> {
        let Letter { sender, turn, to, .. } = letter;
        match amended {
            None => self.may_write(*sender)?,
            Some(docket) => {
                ensure!(self.draft(docket)?.sender == *sender, "That is another commander’s order.")
            }
        }
        ensure!(*turn == self.turn, "That order was for another turn. Write it again.");
        ensure!(!to.is_empty() && to.is_sorted_by(|a, b| a < b), "Name each unit once.");
        // An order that is written stays good for a unit that has changed hands since.
        if amended.is_none_or(|docket| self.draft(docket).is_ok_and(|draft| draft.to != *to)) {
            to.iter().try_for_each(|&unit| self.may_address(*sender, unit, amended))?;
            self.check_spread(*sender, to)?;
        }

        self.check_body(letter)
    }

    fn draft(&self, docket: Docket) -> Result<&Letter, Refusal> {
        self.seated()?;
        let draft = self.drafts().find(|draft| draft.docket() == docket);
        draft.ok_or_else(|| Refusal::new("That order is no longer in your hands."))
    }

    pub fn check_draft(&self, order: Docket, letter: Letter) -> Result<Action, DialogueStop> {
        self.check_letter(&letter, Some(order))?;
        Ok(Action::Amend { order, letter })
    }

    /// As it stands on its writer's desk and in their log.
    pub fn sealed(&self, letter: &Letter) -> Text {
        wording::sheet(wording::letter(&self.army, letter), Vec::from_iter(self.warning(letter)))
    }

    /// For whoever sets foot moving with no end point.
    fn warning(&self, letter: &Letter) -> Option<String> {
        if letter.body.is_blank() {
            return Some("It is blank, and will not go unless you add to it.".to_owned());
        }
        let movement = &letter.body.movement;
        let ends = !movement.objective.is_empty() || !movement.condition.is_empty();
        let foot = letter.to.iter().filter(|&&unit| self.army[unit].mobility == Mobility::Foot);
        let foot = self.army.names(foot.copied());

        let open_ended = !movement.is_empty() && !ends && !foot.is_empty();
        (open_ended && !self.tables.code_words_reach_foot).then(|| {
            format!("Warning: this gives no end point. While {foot} is moving on foot, not even Halt will reach it.")
        })
    }
}

/// One of the viewer's orders of this turn, which `open` does not refuse.
pub fn ask_draft<'a>(
    view: &'a View,
    ask: &mut Ask,
    open: fn(&Letter) -> Result<(), Refusal>,
) -> Result<&'a Letter, DialogueStop> {
    view.seated()?;
    ensure!(view.drafts().next().is_some(), "You have no order in hand. Write one first.");
    let choices = view.drafts().rev().map(|draft| {
        let (sender, to) = (view.name(draft.sender), view.army.names(draft.to.iter().copied()));
        let choice = Choice::new(draft, format!("{sender} to {to}"));
        choice.note(draft.body.gist(&view.army)).unless(open(draft))
    });
    ask.one("order", "Which order?", choices)
}

pub fn is_written(letter: &Letter) -> Result<(), Refusal> {
    ensure!(letter.body.word.is_none(), "A code word goes alone. Withdraw it to write an order.");
    Ok(())
}

fn order_box(old: &str) -> Field {
    Field::new("text", "Your order", "Take Hill 407 and hold it.").value(old)
}

/// The text may be blank, for an order that is only fields.
fn ask_text(view: &View, ask: &mut Ask, to: &[Unit], field: Field) -> Result<String, DialogueStop> {
    let title = format!("To {}", view.army.names(to.iter().copied()));
    let [text] = ask.form(title, [field.optional()])?;
    Ok(text)
}

fn send(view: &View, sender: Unit, to: Vec<Unit>, body: Body) -> Result<Action, DialogueStop> {
    let letter = Letter { sender, turn: view.turn, to, body };
    view.check_letter(&letter, None)?;
    Ok(Action::Write(letter))
}

pub fn write(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_write_now()?;
    view.map.iter().try_for_each(|map| suggest_spots(map, ask, &["objective"], None))?;
    let sender = ask_sender(view, ask, &view.writers().collect::<Vec<_>>())?;
    let to = ask_targets(view, ask, sender, None)?;
    let kept = view.own(sender)?.kept.as_ref().map_or("", |kept| &kept.body.text);
    let (text, objective) = if view.map.is_some() || ask.has("objective") {
        let title = format!("To {}", view.army.names(to.iter().copied()));
        let objective =
            Field::new("objective", "March to: a spot or a route", view.some_objective());
        ask.form(title, [order_box(kept).optional(), objective.optional()])?.into()
    } else {
        (ask_text(view, ask, &to, order_box(kept))?, String::new())
    };
    let objective = view.pin(one_line(&objective), &to)?;
    let movement = Movement { objective, ..Movement::default() };
    send(view, sender, to, Body { text, movement, ..Body::default() })
}

pub fn relay(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_write_now()?;
    let choices: Vec<_> = (view.received.iter().rev())
        .filter(|received| view.army.has_subordinates(received.docket.to))
        .filter(|received| received.body.word.is_none())
        .map(|received| received.choice(view, received).unless(view.may_write(received.docket.to)))
        .collect();
    ensure!(!choices.is_empty(), "No order has reached you that you could relay.");
    let received = ask.one("order", "Relay which order?", choices)?;
    let sender = received.docket.to;
    let to = ask_targets(view, ask, sender, None)?;
    let field = Field::new("text", "Anything to add?", "The left platoon leads.");
    let text = ask_text(view, ask, &to, field)?;
    send(view, sender, to, Body { text, ..received.body.relay(received.docket) })
}

pub fn signal(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_write_now()?;
    ensure!(view.phase != Phase::Planning, "Code words are sent once the battle has begun.");
    let knowers = |word: &Word| -> Vec<Unit> {
        view.writers().filter(|&own| view.words_of(own).any(|known| known == *word)).collect()
    };
    let mut words = Word::STANDARD.to_vec();
    for listed in &view.code_words {
        let word = Word::Listed(listed.word.clone());
        if !words.contains(&word) && !knowers(&word).is_empty() {
            words.push(word);
        }
        if !ask.has("word") {
            ask.note(view.entry(listed));
        }
    }
    let choice = |word: Word| {
        let free =
            knowers(&word).into_iter().map(|own| view.may_write(own)).min_by_key(Result::is_err);
        Choice::new(word.clone(), word.name()).unless(free.unwrap_or(Ok(())))
    };
    let word = ask.one("word", "Send which code word?", words.into_iter().map(choice))?;
    let sender = ask_sender(view, ask, &knowers(&word))?;
    let to = ask_targets(view, ask, sender, None)?;
    send(view, sender, to, Body::of_word(word))
}

pub fn change(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let mut letter = ask_draft(view, ask, is_written)?.clone();
    letter.body.text = ask_text(view, ask, &letter.to, order_box(&letter.body.text))?;
    view.check_draft(letter.docket(), letter)
}

pub fn readdress(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let mut letter = ask_draft(view, ask, |letter| {
        let Body { attach, detach, rejoin, .. } = &letter.body;
        let regroups = attach.is_some() || !detach.is_empty() || *rejoin;
        ensure!(
            !regroups,
            "It detaches, attaches or rejoins particular units. Take that field off first."
        );
        Ok(())
    })?
    .clone();
    let order = letter.docket();
    letter.to = ask_targets(view, ask, letter.sender, Some(order))?;
    view.check_draft(order, letter)
}

pub fn withdraw(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    Ok(Action::Withdraw(ask_draft(view, ask, |_| Ok(()))?.docket()))
}

pub fn resend(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.may_write_now()?;
    let kept = view.writers().filter_map(|own| view.states.get(&own)?.kept.clone());
    let choices: Vec<_> = kept
        .map(|kept| {
            let letter = Letter { turn: view.turn, ..kept };
            let allowed = view.check_letter(&letter, None);
            let (name, gist) = (view.name(letter.sender), letter.body.gist(&view.army));
            Choice::new(letter, name).note(gist).unless(allowed)
        })
        .collect();
    ensure!(!choices.is_empty(), "You have no withdrawn or displaced order to send.");
    Ok(Action::Write(ask.one("from", "Whose order?", choices)?))
}

impl Orders {
    pub(super) fn write(
        &mut self,
        view: &View,
        amended: Option<Docket>,
        letter: Letter,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.check_letter(&letter, amended)?;
        let old = amended.map(|docket| self.take_back(docket)).transpose()?;
        let to = self.army.names(letter.to.iter().copied());
        let (seat, name) = (letter.sender, view.name(letter.sender));
        cx.whisper([seat], format!("{name}’s order to {to} is sealed."));
        let replaced = old.as_ref().map(Order::letter);
        cx.whisper([seat], view.sealed(&letter))
            .about(replaced.iter().chain([&letter]).flat_map(Letter::topics));
        self.reckon(view, &letter, cx);

        let Letter { sender, turn, to, body } = letter;
        // Changing an order changes neither its delay nor what the umpire has ruled.
        let copy = |to| {
            let old = old.iter().flat_map(|old| &old.copies).find(|copy| copy.to == to);
            old.copied().unwrap_or_else(|| self.address(sender, to, &body))
        };
        let copies: Vec<Delivery> = to.into_iter().map(copy).collect();
        // With a step the umpire comes to it in time, unless it arrives as this turn closes.
        let is_pressing = turn > 0 && copies.iter().any(|copy| copy.delay == 0);
        if amended.is_none() && (is_pressing || !cx.umpire_steps) {
            cx.call_umpire();
        }
        let state = &mut self.states[sender];
        if amended.is_none() {
            // The form for a new order opened with the kept text, so it has been used or wiped.
            let is_new = body.word.is_none() && body.relayed.is_empty();
            state.kept.take_if(|kept| is_new || kept.body == body);
        }
        self.orders.push(Order { sender, turn, body, copies });
        Ok(())
    }

    pub(super) fn withdraw(
        &mut self,
        view: &View,
        docket: Docket,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        view.draft(docket)?;
        let letter = self.take_back(docket)?.letter();
        let news = text!["Withdrawn. ", wording::letter(&self.army, &letter)];
        cx.whisper([docket.sender], news).about(letter.topics());
        if letter.body.word.is_none() && !letter.body.is_blank() {
            self.states[docket.sender].kept = Some(letter);
        }
        Ok(())
    }

    fn take_back(&mut self, docket: Docket) -> Result<Order, Refusal> {
        let Some(place) = self.orders.iter().position(|order| order.is(docket)) else {
            refuse!("That order is no longer in your hands.");
        };
        Ok(self.orders.remove(place))
    }
}
