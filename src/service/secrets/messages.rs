//! What the channel and each person are shown of a question.

use super::question::{Awaits, LONGEST_ANSWER, Question};
use super::{ANSWER, Asked, CANCEL, REVEAL};
use crate::engine::ask::Answer;
use crate::engine::words::{all_of, clip, count};
use crate::engine::{Field, Spec, Text, UserId, strong, text};
use crate::render::message::limit;
use crate::render::{Button, Form, Message, Style, Tone};
use crate::service::dialogue::ButtonId;

impl Asked {
    pub(super) fn button_id(&self, spec: &'static Spec) -> ButtonId {
        ButtonId::new("secret", spec, self.id)
    }

    /// The channel's message, which says who has answered.
    pub(super) fn notice(&self) -> Message {
        let question = &self.question;
        let mut lines = vec![heading(question)];
        let answered = all_of(question.answered().map(|user| &user.name));
        lines.push(match answered.is_empty() {
            true => "Nobody has answered yet.".into(),
            false => format!("Answered: {answered}.").into(),
        });
        let awaited = all_of(question.awaited().map(|user| &user.name));
        lines.push(match question.awaits {
            Awaits::NamedPeople if !awaited.is_empty() => {
                format!("Waiting for {awaited}. Then all the answers are shown together.").into()
            }
            Awaits::Answers(wanted) => {
                format!("All are shown together once there are {}.", count(wanted, "answer")).into()
            }
            _ => "The answers stay sealed until they are revealed together.".into(),
        });
        let pings = question.awaited().map(|user| user.id);
        let pings = pings.filter(|&user| !question.is_asked_by(user)).collect();
        let closing = [&REVEAL, &CANCEL].map(|it| self.button_id(it).button());
        Message { pings, tone: Tone::Urgent, ..Message::card("Sealed choice", lines) }
            .with_buttons(self.answer_buttons(None))
            .with_buttons(closing)
    }

    /// For one person: their own answer, and the way to give or change it.
    pub(super) fn ballot(&self, user: UserId) -> Message {
        let own = self.question.own_answer(user);
        let mut lines = vec![strong(&self.question.text)];
        if let Some(answer) = own {
            lines.push(text!["Your answer is sealed: ", answer]);
            lines.push("You can change it until the answers are revealed.".into());
        }
        Message::card("Your answer", lines).with_buttons(self.answer_buttons(own))
    }

    /// A button holds a choice's place, so it is the same for everyone.
    fn answer_buttons(&self, own: Option<&str>) -> Vec<Button> {
        let id = self.button_id(&ANSWER);
        if self.question.choices.is_empty() {
            let label = if own.is_some() { "Change answer" } else { ANSWER.label };
            return vec![Button::new(id.id(), label).bright()];
        }
        let button = |(place, choice): (i64, &String)| {
            let style = if own == Some(choice) { Style::On } else { Style::Bright };
            Button::new(id.clone().with("answer", Answer::Number(place)).id(), choice).style(style)
        };
        (0..).zip(&self.question.choices).map(button).collect()
    }

    /// A phone refills a form from the last that had its id, so each opening gets its own.
    pub(super) fn form(&self, user: UserId, interaction: u64) -> Form {
        let id = ButtonId { stamp: interaction.to_string(), ..self.button_id(&ANSWER) }.id();
        let own = self.question.own_answer(user).unwrap_or_default();
        let field = Field::new("answer", "Your answer", clip(&self.question.text, 100)).value(own);
        let title = clip(&self.question.text, limit::FORM_LABEL);
        Form { id, title, fields: vec![Field { most: LONGEST_ANSWER, ..field }] }
    }

    pub(super) fn results(&self) -> Vec<Text> {
        let mut lines = vec![heading(&self.question)];
        for (user, answer) in self.question.revealed_answers() {
            // Further lines are marked, so that none passes for another person's answer.
            let mut parts = answer.lines();
            lines.push(text![strong(&user.name), ": ", parts.next().unwrap_or_default()]);
            lines.extend(parts.map(|part| text!["│ ", part]));
        }
        let silent = all_of(self.question.awaited().map(|user| &user.name));
        lines.extend((!silent.is_empty()).then(|| format!("No answer from {silent}.").into()));
        lines
    }
}

fn heading(question: &Question) -> Text {
    let asker = question.asker.as_ref().map_or("A former player", |asker| &asker.name);
    text![asker, " asks: ", strong(&question.text)]
}
