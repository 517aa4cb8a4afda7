//! A question and its sealed answers. The answers leave this file only for their own author, or
//! for everyone once they are revealed.

use serde::{Deserialize, Serialize};

use crate::engine::sheet::{self, clean, split};
use crate::engine::words::{all_of, any_of, clip, fold};
use crate::engine::{Failure, Refusal, User, UserId, ensure, format, refuse};

const FORMAT: u32 = 1;
pub const LONGEST_QUESTION: usize = 300;
pub const LONGEST_ANSWER: usize = 1000;
/// A button's label holds no more.
pub const LONGEST_CHOICE: usize = 80;
/// Four rows of buttons, above the asker's.
pub const MOST_CHOICES: usize = 20;
pub const MOST_PEOPLE: usize = 25;

/// It is stored as JSON, so its fields are a promise. It has no `Debug`, to keep it out of logs.
#[derive(Serialize, Deserialize)]
pub struct Question {
    format: u32,
    pub text: String,
    /// With none, people answer in their own words.
    pub choices: Vec<String>,
    /// `None` once they have deleted their data.
    pub asker: Option<User>,
    pub awaits: Awaits,
    people: Vec<Person>,
    is_revealed: bool,
}

/// What reveals the answers, besides the asker.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaits {
    Nothing,
    /// Only they and the asker may answer.
    NamedPeople,
    Answers(usize),
}

#[derive(Serialize, Deserialize)]
struct Person {
    user: User,
    is_named: bool,
    answer: Option<String>,
    /// The interaction that gave the answer. Ids rise, so a repeated event cannot undo a change.
    answered_by: u64,
}

impl Question {
    pub fn new(asker: &User, text: &str, choices: Option<&str>) -> Result<Self, Refusal> {
        let text = clean(text);
        ensure!(!text.is_empty(), "Give a question, such as “Which flank?”");
        ensure!(
            text.chars().count() <= LONGEST_QUESTION,
            "That question is too long: the limit is {LONGEST_QUESTION} characters."
        );
        Ok(Self {
            format: FORMAT,
            text,
            choices: choices.map(read_choices).transpose()?.unwrap_or_default(),
            asker: Some(asker.clone()),
            awaits: Awaits::Nothing,
            people: Vec::new(),
            is_revealed: false,
        })
    }

    pub fn await_people(&mut self, named: &[User]) -> Result<(), Refusal> {
        self.awaits = Awaits::NamedPeople;
        for user in named {
            self.person(user)?.is_named = true;
        }
        Ok(())
    }

    pub fn load(saved: &str) -> Result<Self, Failure> {
        const TOO_NEW: &str = "A question here was saved by a newer Galloper, and is safe. \
            It can be used as soon as the bot’s host upgrades.";
        Ok(format::read(saved, FORMAT)?.ok_or(Refusal::new(TOO_NEW))?)
    }

    pub fn is_revealed(&self) -> bool {
        self.is_revealed
    }

    pub fn is_asked_by(&self, user: UserId) -> bool {
        self.asker.as_ref().is_some_and(|asker| asker.id == user)
    }

    /// Everyone whom it names.
    pub fn users(&self) -> impl Iterator<Item = &User> {
        self.asker.iter().chain(self.people.iter().map(|person| &person.user))
    }

    pub fn answered(&self) -> impl Iterator<Item = &User> {
        self.people.iter().filter(|it| it.answer.is_some()).map(|it| &it.user)
    }

    pub fn awaited(&self) -> impl Iterator<Item = &User> {
        self.people.iter().filter(|it| it.answer.is_none()).map(|it| &it.user)
    }

    /// For that person's eyes only.
    pub fn own_answer(&self, user: UserId) -> Option<&str> {
        self.people.iter().find(|person| person.user.id == user)?.answer.as_deref()
    }

    /// Nothing until they are revealed.
    pub fn revealed_answers(&self) -> impl Iterator<Item = (&User, &str)> {
        let people = self.people.iter().filter(|_| self.is_revealed);
        people.filter_map(|person| Some((&person.user, person.answer.as_deref()?)))
    }

    pub fn may_answer(&self, user: UserId) -> Result<(), Refusal> {
        ensure!(!self.is_revealed, "The answers have been revealed, so it is too late to answer.");
        let named = self.people.iter().filter(|person| person.is_named);
        ensure!(
            self.awaits != Awaits::NamedPeople || self.users().any(|known| known.id == user),
            "That question is only for {}.",
            match all_of(named.map(|person| &person.user.name)) {
                names if names.is_empty() => "the people whom it named".to_owned(),
                names => names,
            }
        );
        Ok(())
    }

    /// Reveals all the answers if this is the last that was awaited.
    pub fn answer(&mut self, by: &User, words: &str, interaction: u64) -> Result<(), Refusal> {
        self.may_answer(by.id)?;
        let answer = self.read_answer(words)?;
        let person = self.person(by)?;
        ensure!(person.answered_by < interaction, "That has been done already.");
        (person.user, person.answer, person.answered_by) = (by.clone(), Some(answer), interaction);
        let is_named = person.is_named;
        self.is_revealed = match self.awaits {
            Awaits::Nothing => false,
            Awaits::NamedPeople => is_named && self.awaited().next().is_none(),
            Awaits::Answers(wanted) => self.answered().count() >= wanted,
        };
        Ok(())
    }

    /// With the asker gone, whoever has answered takes their place.
    pub fn may_close(&self, user: UserId) -> Result<(), Refusal> {
        ensure!(!self.is_revealed, "The answers have been revealed already.");
        match &self.asker {
            Some(asker) => {
                ensure!(asker.id == user, "Only {}, who asked, can do that.", asker.name)
            }
            None => {
                ensure!(self.own_answer(user).is_some(), "Only those who answered can do that.")
            }
        }
        Ok(())
    }

    pub fn reveal(&mut self, by: UserId) -> Result<(), Refusal> {
        self.may_close(by)?;
        ensure!(self.answered().next().is_some(), "Nobody has answered yet.");
        self.is_revealed = true;
        Ok(())
    }

    /// Their answer goes unseen. It never reveals the others.
    pub fn forget(&mut self, user: UserId) {
        self.asker.take_if(|asker| asker.id == user);
        self.people.retain(|person| person.user.id != user);
    }

    fn person(&mut self, user: &User) -> Result<&mut Person, Refusal> {
        let place = self.people.iter().position(|person| person.user.id == user.id);
        let place = place.unwrap_or(self.people.len());
        if place == self.people.len() {
            ensure!(place < MOST_PEOPLE, "The limit is {MOST_PEOPLE} people for one question.");
            let user = user.clone();
            self.people.push(Person { user, is_named: false, answer: None, answered_by: 0 });
        }
        Ok(&mut self.people[place])
    }

    fn read_answer(&self, words: &str) -> Result<String, Refusal> {
        if self.choices.is_empty() {
            let words =
                words.replace("\r\n", "\n").replace(|it: char| it.is_control() && it != '\n', " ");
            ensure!(!words.trim().is_empty(), "That answer is empty.");
            ensure!(
                words.chars().count() <= LONGEST_ANSWER,
                "That answer is too long: the limit is {LONGEST_ANSWER} characters."
            );
            return Ok(words.trim().to_owned());
        }
        let exact = self.choices.iter().find(|choice| *choice == words.trim());
        let alike: Vec<_> = self.choices.iter().filter(|it| fold(it) == fold(words)).collect();
        match (exact, &alike[..]) {
            (Some(choice), _) | (None, &[choice]) => Ok(choice.clone()),
            _ => {
                let choices = any_of(self.choices.iter().map(|choice| format!("“{choice}”")));
                refuse!("“{}” is not a choice. Answer {choices}.", clip(words, 60))
            }
        }
    }
}

fn read_choices(typed: &str) -> Result<Vec<String>, Refusal> {
    let separators: &[char] =
        if split(typed, &[';', '|']).len() > 1 { &[';', '|'] } else { &[','] };
    let parts = Vec::from_iter(sheet::lines(typed).flat_map(|line| split(line.text, separators)));
    let is_cut = |pair: &[&str]| {
        pair[0].ends_with(|it: char| it.is_ascii_digit())
            && pair[1].chars().take_while(char::is_ascii_digit).count() == 3
    };
    ensure!(
        !(separators == [','] && typed.contains(", ") && parts.windows(2).any(is_cut)),
        "A comma in a number would cut it in two. Part the choices with semicolons, as in 1,500; 2,000."
    );
    let choices: Vec<String> =
        parts.into_iter().map(clean).filter(|choice| !choice.is_empty()).collect();
    ensure!(
        choices.len() > 1,
        "Give at least two choices, parted by commas, as in Left, Centre, Right. With none, people answer in their own words."
    );
    ensure!(
        choices.len() <= MOST_CHOICES,
        "The limit is {MOST_CHOICES} choices, not {}.",
        choices.len()
    );
    for (place, choice) in choices.iter().enumerate() {
        ensure!(
            choice.chars().count() <= LONGEST_CHOICE,
            "“{}” is too long: the limit for a choice is {LONGEST_CHOICE} characters.",
            clip(choice, 30)
        );
        ensure!(!choices[..place].contains(choice), "“{choice}” is among the choices twice.");
    }
    Ok(choices)
}
