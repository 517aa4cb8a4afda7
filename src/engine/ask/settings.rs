//! Facts that have a default. They do not pause, but are shown with the next question.

use std::ops::RangeInclusive;

use super::{Answer, Ask, Choice, Control, DialogueStop, Setting, allowed, nothing_open, open};
use crate::engine::Refusal;

impl Ask {
    /// A yes or no that has a default. It does not pause, but is shown with the next question,
    /// so there must be one: [`confirm`](Self::confirm) will do.
    pub fn switch(&mut self, arg: &'static str, label: impl Into<String>, default: bool) -> bool {
        let on = self.draft.number(arg).map_or(default, |number| number != 0);
        self.settings.push(Setting::Switch { arg, label: label.into(), on });
        on
    }

    /// A number that has a default, shown as a [`switch`](Self::switch) is.
    pub fn dial(
        &mut self,
        arg: &'static str,
        label: impl Into<String>,
        default: i32,
        range: RangeInclusive<i32>,
    ) -> Result<i32, Refusal> {
        let value = if self.has(arg) { self.in_range(arg, &range)? } else { default };
        let (min, max) = range.into_inner();
        self.settings.push(Setting::Dial { arg, label: label.into(), value, min, max });
        Ok(value)
    }

    /// One of a few choices, shown as a [`switch`](Self::switch) is. The marked one, or the first, is the default.
    pub fn preset<T>(
        &mut self,
        arg: &'static str,
        label: impl Into<String>,
        choices: impl IntoIterator<Item = Choice<T>>,
    ) -> Result<T, Refusal> {
        let (mut values, offers) = self.list(arg, choices);
        let place = match self.place_given(arg, &offers)? {
            Some(place) => {
                allowed(&offers, &[place])?;
                self.draft.answers.insert(arg, Answer::Picked(vec![place]));
                place
            }
            None => {
                let default = open(&offers).into_iter().min_by_key(|&place| !offers[place].marked);
                default.ok_or_else(|| nothing_open(&offers))?
            }
        };
        self.settings.push(Setting::Preset { arg, label: label.into(), offers, place });
        Ok(values.swap_remove(place))
    }

    /// In place of a question that the settings leave with no answer, such as a price that they
    /// cannot pay: shows the reason with those settings, and nothing to pick. A slash command is refused.
    pub fn stall(&mut self, arg: &'static str, why: Refusal) -> DialogueStop {
        if self.draft.typed || self.has(arg) || self.settings.is_empty() {
            return why.into();
        }
        self.pause(why.0, Control::One { arg, offers: Vec::new() })
    }
}
