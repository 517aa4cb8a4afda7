//! Carries any verb's dialogue over messages and buttons. Nothing is remembered between taps: each
//! button holds the answers so far, and a stamp that shows whether they still mean the same.

mod button_id;
mod call;
mod controls;
mod settings;
mod suggest;

use sha2::{Digest, Sha256};

pub use self::button_id::{ButtonId, Intent, Lookup};
pub use self::call::Call;
pub use self::controls::{Controls, page_of, pager};
use crate::engine::ask::{Answer, Control, Draft, Question};
use crate::engine::words::clip;
use crate::engine::{Arg, ArgKind, Ask, DialogueStop, Refusal, Text, Weight, strong, text};
use crate::render::message::limit;
use crate::render::{Button, Form, Message, Row, Tone};

/// A button that carries typed words keeps room for this many more answers.
const ANSWERS_TO_COME: usize = 4;

pub struct Dialogue<'a, A> {
    /// The verb and its object, with no answers.
    pub link: ButtonId,
    /// Whatever else makes a button stale when it changes. It should start with a secret.
    pub freshness: &'a [u8],
    /// Where Back leads from the first question.
    pub home: Option<ButtonId>,
    pub run: &'a (dyn Fn(&mut Ask) -> Result<A, DialogueStop> + Sync),
}

pub enum Progress<A> {
    /// Nothing is left to ask.
    Acts(A, Ask),
    Asks(Message, Ask),
    Opens(Form, Ask),
    /// The button is from before something changed.
    Stale,
    Refused(Refusal),
}

/// How a verb would begin, if it is on offer.
pub struct Opening {
    pub link: ButtonId,
    /// Only for a verb that can be asked on the panel itself.
    pub first: Option<(Question, Controls)>,
}

impl<A> Dialogue<'_, A> {
    pub fn advance(&self, call: &Call) -> Progress<A> {
        let ButtonId { draft, stamp, intent, .. } = &call.link;
        let (result, ask) = self.attempt(draft.clone());
        let fresh =
            stamp.is_empty() || (0..=ask.lists.len()).any(|n| self.stamp(&ask, n) == *stamp);
        let only_opens = draft.answers.is_empty() && draft.confirmed == 0 && call.ticked.is_empty();
        match result {
            Err(DialogueStop::Asks(question)) if fresh || only_opens => {
                self.put(call, &question, ask)
            }
            _ if !fresh => Progress::Stale,
            Ok(action) if *intent == Intent::Go => Progress::Acts(action, ask),
            // Looking must never act, even if a setting has left nothing to choose.
            Ok(_) => {
                let label = self.link.spec.label;
                let message = Message::card(label, vec!["Nothing else is needed.".into()]);
                let go = Button::new(self.carrying(&ask).id(), label).bright();
                let back = self.home.iter().map(|home| Button::new(home.id(), "Back"));
                Progress::Asks(message.with_buttons([go].into_iter().chain(back)), ask)
            }
            Err(DialogueStop::Refused(refusal)) => Progress::Refused(refusal),
            Err(DialogueStop::Asks(_)) => Progress::Stale,
        }
    }

    /// Puts the last question again, under the reason why its answer failed.
    pub fn retry(&self, call: &Call, reason: &str) -> Option<(Message, Ask)> {
        let (_, tried) = self.attempt(call.link.draft.clone());
        let mut draft = carried(&tried.draft);
        let mut answered = tried.answered;
        if call.written().is_empty() && draft.confirmed > 0 {
            draft.confirmed -= 1;
        }
        loop {
            if let (Err(DialogueStop::Asks(mut question)), ask) = self.attempt(draft.clone()) {
                question.notes.insert(0, text![strong("Not done. "), reason]);
                let message = self.message(&question, &ask, 0, &[]);
                return Some((message.refusing(), ask));
            }
            draft = without(&draft, answered.pop()?, &answered, &self.link);
        }
    }

    /// A dry run. `None` if the verb refuses.
    pub fn opening(&self, draft: Draft) -> Option<Opening> {
        let mut ask = Ask::dry_run(self.link.spec, draft);
        let first = match (self.run)(&mut ask) {
            Err(DialogueStop::Refused(_)) => return None,
            Err(DialogueStop::Asks(question)) if self.link.spec.weight == Weight::Inline => {
                let controls = self.controls(&question, &ask, 0, &[]);
                Some((*question, controls))
            }
            _ => None,
        };
        Some(Opening { link: self.carrying(&ask), first })
    }

    fn attempt(&self, draft: Draft) -> (Result<A, DialogueStop>, Ask) {
        let mut ask = Ask::new(self.link.spec, draft);
        ((self.run)(&mut ask), ask)
    }

    fn put(&self, call: &Call, question: &Question, ask: Ask) -> Progress<A> {
        let ButtonId { intent, page, basket, .. } = &call.link;
        let at_once = *intent == Intent::Go && question.settings.is_empty() && !call.is_form();
        match &question.control {
            _ if !self.carrying(&ask).has_room_for(1) => Progress::Refused(Refusal(format!(
                "That is more than a button can carry. Choose fewer at a time, or give every \
                 option of /{} at once.",
                self.link.verb()
            ))),
            Control::Form { fields } if at_once || *intent == Intent::Write => {
                let title = clip(&question.prompt.to_string(), limit::FORM_LABEL);
                let form = Form { id: self.carrying(&ask).id(), title, fields: fields.clone() };
                Progress::Opens(form, ask)
            }
            Control::Many { offers, .. } if *intent == Intent::Tick => {
                let basket = controls::tick(offers, *page, basket, &call.ticked);
                Progress::Asks(self.message(question, &ask, *page, &basket), ask)
            }
            _ => Progress::Asks(self.message(question, &ask, *page, basket), ask),
        }
    }

    fn message(&self, question: &Question, ask: &Ask, page: usize, basket: &[usize]) -> Message {
        let Controls { mut rows, mut buttons, remark } = self.controls(question, ask, page, basket);
        let back = match ask.answered.split_last() {
            Some((last, earlier)) => {
                let draft = without(&carried(&ask.draft), last, earlier, &self.link);
                Some(ButtonId { draft, ..self.settled(ask, earlier) }.intent(Intent::Stay))
            }
            None => self.home.clone(),
        };
        buttons.extend(back.map(|back| Button::new(back.id(), "Back")));
        rows.extend(Row::of_buttons(buttons));

        let asked: Vec<Text> = [question.prompt.clone()].into_iter().chain(remark).collect();
        let all: Vec<Text> = question.notes.iter().chain(&asked).cloned().collect();
        let message = Message::card(self.link.spec.label, Vec::new()).holding(all, asked);
        Message { rows, tone: Tone::Urgent, picture: question.picture.clone(), ..message }
            .distinct()
    }

    /// The id that goes on from where this run stopped.
    fn carrying(&self, ask: &Ask) -> ButtonId {
        let stamp = self.stamp(ask, ask.lists.len());
        let mut link = ButtonId { draft: carried(&ask.draft), stamp, ..self.link.clone() };
        // A choice or a spot that was typed ahead of its question goes along too, if there is room for it.
        let is_choice = |arg: &&Arg| {
            matches!(arg.kind, ArgKind::Choice | ArgKind::Fixed(_) | ArgKind::Suggested(_))
        };
        for arg in self.link.spec.args.iter().filter(is_choice) {
            if let Some(typed) = ask.draft.text(arg.name) {
                let longer = link.clone().typed(arg.name, typed);
                if longer.has_room_for(ANSWERS_TO_COME) {
                    link = longer;
                }
            }
        }
        link
    }

    /// The same, vouching only for the lists up to these answers, since it may change later ones.
    fn settled(&self, ask: &Ask, answered: &[&str]) -> ButtonId {
        let last = ask.lists.iter().rposition(|(arg, _)| answered.contains(arg));
        ButtonId { stamp: self.stamp(ask, last.map_or(0, |last| last + 1)), ..self.carrying(ask) }
    }

    /// Stands for the moment, and for what each place meant in the first `lists` lists.
    fn stamp(&self, ask: &Ask, lists: usize) -> String {
        let mut hash = Sha256::new_with_prefix(self.freshness);
        for offer in ask.lists.iter().take(lists).flat_map(|(_, offers)| offers) {
            hash.update(&offer.label);
            hash.update([0]);
        }
        let digest = hash.finalize();
        button_id::base36(u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]).into())
    }
}

/// The places and numbers of a draft, without what somebody typed.
fn carried(draft: &Draft) -> Draft {
    let mut draft = Draft { typed: false, ..draft.clone() };
    draft.answers.retain(|_, answer| matches!(answer, Answer::Picked(_) | Answer::Number(_)));
    draft
}

/// Takes back an answer, with the settings that came after it.
fn without(draft: &Draft, last: &str, earlier: &[&str], link: &ButtonId) -> Draft {
    let place = |name: &str| link.spec.args.iter().position(|arg| arg.name == name);
    let mut draft = Draft { confirmed: 0, ..draft.clone() };
    draft.answers.retain(|arg, _| earlier.contains(arg) || place(arg) < place(last));
    draft
}

/// The labels of what has been picked so far, which outlast a change of places.
pub fn picked(ask: &Ask) -> Vec<String> {
    let picked = ask.lists.iter().flat_map(|(arg, offers)| match ask.draft.answers.get(arg) {
        Some(Answer::Picked(places)) => places.iter().filter_map(|&at| offers.get(at)).collect(),
        _ => Vec::new(),
    });
    picked.map(|offer| offer.label.clone()).collect()
}
