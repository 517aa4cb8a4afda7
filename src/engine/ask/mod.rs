//! Asking for an action's arguments one at a time.
//!
//! A verb's dialogue is a plain function of the view, run from the top on every tap. Each call on
//! [`Ask`] either returns the answer already given or pauses with its question, so the function
//! reads like the conversation and nothing is kept between taps. It is also run with no answers to
//! see whether the verb is on offer: a verb that refuses then has no button.

mod choice;
mod draft;
mod input;
mod question;
mod settings;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use choice::{Choice, Offer, find_all, open};
pub use draft::{Answer, Draft, Upload, User, UserId};
pub use question::{Control, DialogueStop, Field, Question, Set, Setting};

use super::words::fold;
use super::{Refusal, Spec, Text, Verb, ensure, refuse};

/// The longest range of numbers that is offered as a list and not as a form.
const MOST_LISTED_NUMBERS: i64 = 100;

pub struct Ask {
    pub spec: &'static Spec,
    /// With each typed choice that was reached turned into places, so that a button can carry it.
    pub draft: Draft,
    /// Each list of choices that was reached. A tap counts only if they are still what it was offered.
    pub lists: Vec<(&'static str, Vec<Offer>)>,
    /// Suggestions for arguments that the dialogue has not reached.
    pub foreseen: Vec<(&'static str, Vec<Offer>)>,
    /// The arguments that they answered themselves, in order.
    pub answered: Vec<&'static str>,
    /// Pictures to keep with the game, by key.
    pub pictures: Vec<(String, Upload)>,
    /// Only to see whether the verb is on offer, so a costly question can be left out.
    pub is_dry_run: bool,
    confirmations: u8,
    notes: Vec<Text>,
    settings: Vec<Setting>,
}

impl Ask {
    pub fn new(spec: &'static Spec, draft: Draft) -> Self {
        let (lists, foreseen, answered, pictures, notes, settings) = Default::default();
        let (is_dry_run, confirmations) = (false, 0);
        Self {
            spec,
            draft,
            lists,
            foreseen,
            answered,
            pictures,
            is_dry_run,
            confirmations,
            notes,
            settings,
        }
    }

    pub fn dry_run(spec: &'static Spec, draft: Draft) -> Self {
        Self { is_dry_run: true, ..Self::new(spec, draft) }
    }

    /// Runs this dialogue's verb, which is one of `verbs`.
    pub fn run<V, A>(&mut self, verbs: &[Verb<V, A>], view: &V) -> Result<A, DialogueStop> {
        match verbs.iter().find(|verb| verb.spec.name == self.spec.name) {
            Some(verb) => (verb.ask)(view, self),
            None => refuse!("This game has no action called “{}”.", self.spec.name),
        }
    }

    /// Whether they have answered this. For an argument that is never asked, only typed.
    pub fn has(&self, arg: &str) -> bool {
        self.draft.answers.contains_key(arg)
    }

    /// A line above the next question: what they have chosen so far, a cost, the odds.
    pub fn note(&mut self, line: impl Into<Text>) {
        self.notes.push(line.into());
    }

    /// Suggests these while they type a later argument, from which an earlier one can be inferred.
    pub fn foresee<T>(&mut self, arg: &'static str, choices: impl IntoIterator<Item = Choice<T>>) {
        self.foreseen.push((arg, choices.into_iter().map(|choice| choice.offer).collect()));
    }

    /// One of the choices. If only one is open, they are not asked.
    pub fn one<T>(
        &mut self,
        arg: &'static str,
        prompt: impl Into<Text>,
        choices: impl IntoIterator<Item = Choice<T>>,
    ) -> Result<T, DialogueStop> {
        self.pick(arg, prompt.into(), choices, true)
    }

    /// Like [`one`](Self::one), but they are asked even if there is a single choice.
    pub fn choose<T>(
        &mut self,
        arg: &'static str,
        prompt: impl Into<Text>,
        choices: impl IntoIterator<Item = Choice<T>>,
    ) -> Result<T, DialogueStop> {
        self.pick(arg, prompt.into(), choices, false)
    }

    /// Several of the choices, in the order offered. `sets` are buttons for the likely answers.
    pub fn many<T>(
        &mut self,
        arg: &'static str,
        prompt: impl Into<Text>,
        choices: impl IntoIterator<Item = Choice<T>>,
        how_many: RangeInclusive<usize>,
        mut sets: Vec<Set>,
    ) -> Result<Vec<T>, DialogueStop> {
        let (values, offers) = self.list(arg, choices);
        let on_offer = open(&offers).len();
        let (min, max) = (*how_many.start(), on_offer.min(*how_many.end()));
        let mut places = match self.draft.answers.get(arg) {
            Some(Answer::Picked(places)) => places.clone(),
            Some(Answer::Typed(typed)) => {
                match sets.iter().find(|set| fold(&set.label) == fold(typed)) {
                    Some(set) => set.places.clone(),
                    None => choice::find_all(&offers, typed)?,
                }
            }
            _ if on_offer < min => return Err(nothing_open(&offers).into()),
            _ if max == 0 => return Ok(Vec::new()),
            _ => {
                if min == 0 && sets.iter().all(|set| !set.places.is_empty()) {
                    sets.push(Set::new("None", []));
                }
                return Err(self.pause(prompt, Control::Many { arg, offers, min, max, sets }));
            }
        };
        places.sort_unstable();
        places.dedup();
        let is_news = |place: &usize| offers.get(*place).is_none_or(|it| it.is_open() || !it.moot);
        if places.iter().any(is_news) {
            places.retain(is_news);
        }
        self.passed(arg, Answer::Picked(places.clone()));
        allowed(&offers, &places)?;
        ensure!(places.len() >= min, "Choose at least {min}, not {}.", places.len());
        ensure!(places.len() <= max, "Choose at most {max}, not {}.", places.len());
        let values = values.into_iter().enumerate();
        Ok(values.filter(|(place, _)| places.contains(place)).map(|(_, value)| value).collect())
    }

    /// A whole number: tapped from a short range, typed for a long one.
    pub fn number(
        &mut self,
        arg: &'static str,
        prompt: impl Into<Text>,
        range: RangeInclusive<i32>,
    ) -> Result<i32, DialogueStop> {
        if let Some(Answer::Number(_) | Answer::Typed(_)) = self.draft.answers.get(arg) {
            let number = self.in_range(arg, &range)?;
            self.passed(arg, Answer::Number(number.into()));
            return Ok(number);
        }
        let (min, max) = (*range.start(), *range.end());
        if i64::from(max) - i64::from(min) <= MOST_LISTED_NUMBERS {
            return self.one(arg, prompt, range.map(|number| Choice::new(number, number)));
        }
        let field =
            Field { most: 11, ..Field::new(arg, format!("From {min} to {max}"), min.to_string()) };
        Err(self.pause(prompt, Control::Form { fields: vec![field] }))
    }

    /// A last look, with a button that says `label`. A slash command is spared it, unless it is
    /// bare and there are settings that they have not seen.
    pub fn confirm(
        &mut self,
        prompt: impl Into<Text>,
        label: impl Into<String>,
    ) -> Result<(), DialogueStop> {
        if self.draft.typed && (self.settings.is_empty() || !self.draft.answers.is_empty()) {
            self.draft.confirmed = self.draft.confirmed.max(self.confirmations + 1);
        }
        self.confirmation(
            prompt.into(),
            Control::Confirm { label: label.into(), grave: false, leads: false },
        )
    }

    /// Says what will be lost. Nobody is spared it.
    pub fn warn(
        &mut self,
        prompt: impl Into<Text>,
        label: impl Into<String>,
    ) -> Result<(), DialogueStop> {
        self.confirmation(
            prompt.into(),
            Control::Confirm { label: label.into(), grave: true, leads: false },
        )
    }

    /// The same, for a warning that has gained settings since a release. Its button stays the
    /// first, which scripts tap by number.
    pub fn warn_first(&mut self, prompt: &str, label: &str) -> Result<(), DialogueStop> {
        self.confirmation(
            prompt.into(),
            Control::Confirm { label: label.into(), grave: true, leads: true },
        )
    }

    fn pick<T>(
        &mut self,
        arg: &'static str,
        prompt: Text,
        choices: impl IntoIterator<Item = Choice<T>>,
        skip_single: bool,
    ) -> Result<T, DialogueStop> {
        let (mut values, offers) = self.list(arg, choices);
        let place = match (self.place_given(arg, &offers)?, &open(&offers)[..]) {
            (Some(place), _) => {
                self.passed(arg, Answer::Picked(vec![place]));
                allowed(&offers, &[place])?;
                place
            }
            (None, []) => return Err(nothing_open(&offers).into()),
            (None, &[only]) if skip_single => only,
            (None, _) => return Err(self.pause(prompt, Control::One { arg, offers })),
        };
        Ok(values.swap_remove(place))
    }

    fn list<T>(
        &mut self,
        arg: &'static str,
        choices: impl IntoIterator<Item = Choice<T>>,
    ) -> (Vec<T>, Vec<Offer>) {
        debug_assert!(self.spec.arg(arg).is_some(), "{} does not declare {arg}", self.spec.name);
        let (values, offers): (_, Vec<Offer>) =
            choices.into_iter().map(|choice| (choice.value, choice.offer)).unzip();
        self.lists.push((arg, offers.clone()));
        (values, offers)
    }

    fn place_given(&self, arg: &str, offers: &[Offer]) -> Result<Option<usize>, Refusal> {
        match self.draft.answers.get(arg) {
            Some(Answer::Picked(places)) => Ok(places.first().copied()),
            Some(Answer::Typed(typed)) => choice::find(offers, typed, &[]).map(Some),
            Some(Answer::Number(number)) => {
                choice::find(offers, &number.to_string(), &[]).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn passed(&mut self, arg: &'static str, answer: Answer) {
        self.draft.answers.insert(arg, answer);
        self.answered.push(arg);
        self.settings.clear();
    }

    fn in_range(&self, arg: &str, range: &RangeInclusive<i32>) -> Result<i32, Refusal> {
        let number = self.draft.number(arg).and_then(|number| i32::try_from(number).ok());
        let (min, max) = (range.start(), range.end());
        let refusal = || Refusal(format!("“{arg}” must be a whole number from {min} to {max}."));
        number.filter(|number| range.contains(number)).ok_or_else(refusal)
    }

    fn confirmation(&mut self, prompt: Text, button: Control) -> Result<(), DialogueStop> {
        if self.draft.confirmed <= self.confirmations {
            return Err(self.pause(prompt, button));
        }
        self.confirmations += 1;
        self.settings.clear();
        Ok(())
    }

    fn pause(&mut self, prompt: impl Into<Text>, control: Control) -> DialogueStop {
        DialogueStop::Asks(Box::new(Question {
            notes: std::mem::take(&mut self.notes),
            prompt: prompt.into(),
            control,
            settings: std::mem::take(&mut self.settings),
            picture: None,
        }))
    }
}

fn allowed(offers: &[Offer], places: &[usize]) -> Result<(), Refusal> {
    places.iter().try_for_each(|&place| match offers.get(place) {
        None => refuse!("That choice is no longer on offer."),
        Some(Offer { barred: Some(reason), .. }) => refuse!("{reason}"),
        Some(_) => Ok(()),
    })
}

fn nothing_open(offers: &[Offer]) -> Refusal {
    let reason = offers.iter().find_map(|offer| offer.barred.clone());
    Refusal(reason.unwrap_or_else(|| "There is nothing to choose from just now.".to_owned()))
}
