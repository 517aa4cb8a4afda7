//! Somebody who taps at random on what they are shown, and checks that it fits Discord.

use std::collections::BTreeSet;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::render::message::limit;
use crate::render::{Form, Message, Row, Style, markdown};
use crate::service::{Error, Given};
use crate::terminal::testing::{Club, Seen};

pub struct Tapper {
    pub name: &'static str,
    /// Links that they leave alone, by how they start.
    shuns: &'static [&'static str],
    /// How often, in a hundred, they tap an old message.
    pub forgetful: u32,
    /// The control that it used last, and what it gave it.
    pub last: Option<(String, Given)>,
    shown: Vec<Message>,
    rng: ChaCha8Rng,
}

impl Tapper {
    /// They only play.
    pub fn player(name: &'static str, seed: u64) -> Self {
        Self { shuns: &["umpire:", "game:", "help:"], ..Self::meddler(name, seed) }
    }

    /// A player who records no deaths, so that a gunfight lasts.
    pub fn survivor(name: &'static str, seed: u64) -> Self {
        Self {
            shuns: &["umpire:", "game:", "help:", "skirmish:record"],
            ..Self::meddler(name, seed)
        }
    }

    /// A player who leaves the turn open.
    pub fn unhurried(name: &'static str, seed: u64) -> Self {
        let shuns =
            &["umpire:", "game:", "help:", "orders:finish", "orders:instruct", "free:finish"];
        Self { shuns, ..Self::meddler(name, seed) }
    }

    /// They do anything but end the game.
    pub fn meddler(name: &'static str, seed: u64) -> Self {
        let rng = ChaCha8Rng::seed_from_u64(seed);
        Self { name, shuns: &["game:end"], forgetful: 0, last: None, shown: Vec::new(), rng }
    }

    pub async fn look(&mut self, club: &mut Club) -> Seen {
        let seen = club.say(&format!("{}> /hand", self.name)).await;
        self.note(club, seen)
    }

    /// One tap, and the form if it opens one.
    pub async fn tap(&mut self, club: &mut Club) -> Seen {
        let message = match self.rng.random_ratio(self.forgetful, 100) {
            true => self.shown.choose(&mut self.rng),
            false => self.shown.last(),
        };
        let Some((id, given)) = message.cloned().and_then(|message| self.choose(&message, club))
        else {
            return self.look(club).await;
        };
        self.last = Some((id.clone(), given.clone()));
        let (mut seen, form) = club.tap(self.name, id, given).await;
        if let Some(form) = form {
            let given = self.fill(&form);
            self.last = Some((form.id.clone(), given.clone()));
            let again;
            (seen, again) = club.tap(self.name, form.id, given).await;
            assert!(again.is_none(), "a form was answered with a form");
        }
        self.note(club, seen)
    }

    pub fn note(&mut self, club: &mut Club, seen: Seen) -> Seen {
        let broken = Error::Broken(String::new()).explain();
        assert!(!seen.printed.contains(&broken[..30]), "{}", seen.printed);
        seen.sights.iter().for_each(|sight| fits_discord(&sight.posted.message));
        let me = Some(club.person(self.name).id);
        let answers = seen.sights.iter().filter(|sight| sight.posted.only == me);
        self.shown.extend(answers.map(|sight| sight.posted.message.clone()));
        seen
    }

    fn choose(&mut self, message: &Message, club: &mut Club) -> Option<(String, Given)> {
        let mut taps: Vec<(u32, String, Given)> = Vec::new();
        let allowed = |id: &str| !self.shuns.iter().any(|start| id.starts_with(start));
        for row in &message.rows {
            match row {
                Row::Buttons(buttons) => {
                    taps.extend(buttons.iter().filter(|it| allowed(&it.id)).map(|it| {
                        (
                            if it.style == Style::Bright { 6 } else { 2 },
                            it.id.clone(),
                            Given::Nothing,
                        )
                    }))
                }
                Row::Menu(menu) => {
                    let values = menu.items.iter().map(|item| item.value.clone());
                    let mut values: Vec<String> = values.filter(|value| allowed(value)).collect();
                    values.shuffle(&mut self.rng);
                    values.truncate(self.rng.random_range(menu.min..=menu.max));
                    if values.len() >= menu.min {
                        taps.push((3, menu.id.clone(), Given::Items(values)));
                    }
                }
                Row::People { id, .. } => {
                    let person = club.person(["ann", "bob", "cat"].choose(&mut self.rng)?);
                    taps.push((6, id.clone(), Given::Person(person)));
                }
            }
        }
        let (_, id, given) = taps.choose_weighted(&mut self.rng, |tap| tap.0).ok()?;
        Some((id.clone(), given.clone()))
    }

    fn fill(&mut self, form: &Form) -> Given {
        assert!(form.id.len() <= limit::ID && form.title.chars().count() <= limit::FORM_LABEL);
        let text = |field: &crate::engine::Field| match field.value.as_str() {
            "" => (field.arg.to_owned(), field.example.clone()),
            value => (field.arg.to_owned(), value.to_owned()),
        };
        Given::Fields(form.fields.iter().map(text).collect())
    }
}

fn fits_discord(message: &Message) {
    let room = if message.title.is_some() { limit::CARD } else { limit::CONTENT };
    assert!(markdown::lines(&message.lines).chars().count() <= room, "{message:#?}");
    assert!(message.rows.len() <= limit::ROWS, "{message:#?}");
    let mut ids = BTreeSet::new();
    let mut is_good = |id: &String| id.len() <= limit::ID && ids.insert(id.clone());
    for row in &message.rows {
        let fits = match row {
            Row::People { id, .. } => is_good(id),
            Row::Buttons(buttons) => {
                (1..=limit::BUTTONS_IN_A_ROW).contains(&buttons.len())
                    && buttons.iter().all(|button| is_good(&button.id) && !button.label.is_empty())
            }
            Row::Menu(menu) => {
                let values: BTreeSet<&String> = menu.items.iter().map(|item| &item.value).collect();
                is_good(&menu.id)
                    && values.len() == menu.items.len()
                    && (menu.min.max(1)..=values.len()).contains(&menu.max)
                    && values.len() <= limit::MENU_ITEMS
            }
        };
        assert!(fits, "{row:#?}");
    }
}
