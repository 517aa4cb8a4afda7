//! The answers given so far.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::words::{any_of, fold};
use crate::engine::{ArgKind, Refusal, Shortcut, Spec, refuse};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub answers: BTreeMap<&'static str, Answer>,
    /// How many confirmations they have passed.
    pub confirmed: u8,
    /// It came as a slash command, which is taken to be meant.
    pub typed: bool,
    /// In autocomplete: the argument that is being typed, and what it has so far.
    pub typing: Option<(&'static str, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// Places in the list of choices.
    Picked(Vec<usize>),
    /// A number, or a switch as 0 or 1.
    Number(i64),
    Typed(String),
    User(User),
    People(Vec<User>),
    File(Upload),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UserId(pub u64);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct User {
    pub id: UserId,
    /// As others see it there.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl Draft {
    pub fn with(mut self, arg: &'static str, answer: Answer) -> Self {
        self.answers.insert(arg, answer);
        self
    }

    pub fn text(&self, arg: &str) -> Option<&str> {
        match self.answers.get(arg) {
            Some(Answer::Typed(text)) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self, arg: &str) -> Option<i64> {
        match self.answers.get(arg) {
            Some(Answer::Number(number)) => Some(*number),
            Some(Answer::Typed(text)) => text.trim().replace(['−', '–'], "-").parse().ok(),
            _ => None,
        }
    }

    pub fn of_shortcut(spec: &Spec, shortcut: &Shortcut) -> Result<Self, Refusal> {
        let mut answers = shortcut.answers.iter();
        answers.try_fold(Self::default(), |draft, (name, it)| draft.with_typed(spec, name, it))
    }

    /// Reads `unit:1st Ligne near:yes`, as Discord shows a command. Words before the first name
    /// go to the first argument. Users and files stay typed, for the caller to look up.
    pub fn parse(spec: &Spec, line: &str) -> Result<Self, Refusal> {
        let mut values: Vec<(&str, String)> = Vec::new();
        for word in line.split(' ') {
            let named = word.split_once(':').filter(|(name, _)| spec.arg(name).is_some());
            match (named, values.last_mut(), spec.args.first()) {
                (Some((name, value)), _, _) => values.push((name, value.to_owned())),
                (None, Some((_, value)), _) => *value = format!("{value} {word}"),
                (None, None, _) if word.is_empty() => {}
                (None, None, Some(first)) => values.push((first.name, word.to_owned())),
                (None, None, None) => refuse!("“{}” takes no options.", spec.name),
            }
        }
        let typed = Self { typed: true, ..Self::default() };
        values
            .iter()
            .try_fold(typed, |draft, (name, value)| draft.with_typed(spec, name, value.trim()))
    }

    fn with_typed(self, spec: &Spec, name: &str, value: &str) -> Result<Self, Refusal> {
        let Some(arg) = spec.arg(name) else {
            refuse!("“{}” has no option “{name}”.", spec.name)
        };
        let answer = match arg.kind {
            ArgKind::Switch => match fold(value).as_str() {
                "yes" | "true" | "on" => Answer::Number(1),
                "no" | "false" | "off" => Answer::Number(0),
                _ => refuse!("“{name}” is yes or no, not “{value}”."),
            },
            ArgKind::Number => match value.parse() {
                Ok(number) => Answer::Number(number),
                Err(_) => refuse!("“{name}” is a whole number, not “{value}”."),
            },
            ArgKind::Fixed(values) if values.iter().all(|(valid, _)| *valid != value) => {
                refuse!("“{name}” is {}, not “{value}”.", any_of(values.iter().map(|it| it.0)))
            }
            _ => Answer::Typed(value.to_owned()),
        };
        Ok(self.with(arg.name, answer))
    }
}
