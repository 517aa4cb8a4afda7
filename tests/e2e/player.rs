//! A seeded player who knows no rules, and taps whatever the panel offers.

use std::sync::Arc;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::standin::{Answer, Button, Menu, Message, Pending, User};

/// They would take the game backwards or out of the players' hands, or pass for an action.
const SHUNNED: &[&str] = &[
    "Undo",
    "End the game",
    "Join",
    "Record",
    "Standing",
    "Back",
    "More",
    "Next page",
    "Show all",
    "Map",
];
const BRIGHT: u64 = 1;
const URGENT: u64 = 0xe0_a0_30;
/// After so many taps in one dialogue it is given up.
const LONGEST_DIALOGUE: usize = 12;

pub struct Player {
    pub user: User,
    /// A message with a "My turn" button, however old.
    door: Arc<Message>,
    /// The private panel, or the question that has taken its place.
    pub screen: Arc<Message>,
    /// The labels that they like best.
    pub favours: &'static [&'static str],
    dice: ChaCha8Rng,
}

enum Control {
    Button(Button),
    Menu(Menu),
}

impl Player {
    pub async fn new(user: User, door: Arc<Message>, seed: u64) -> Self {
        let mut player = Self::at_door(user, door, seed);
        player.look().await;
        player
    }

    /// A player who has yet to open their panel.
    pub fn at_door(user: User, door: Arc<Message>, seed: u64) -> Self {
        let dice = ChaCha8Rng::seed_from_u64(seed);
        Self { user, screen: door.clone(), door, favours: &[], dice }
    }

    /// Opens their panel afresh.
    pub async fn look(&mut self) {
        self.take(self.user.tap(&self.door, "My turn").await);
    }

    pub fn is_awaited(&self) -> bool {
        self.screen.embeds.first().is_some_and(|card| card["color"] == URGENT)
    }

    /// If they are awaited, goes through one dialogue.
    pub async fn act(&mut self) {
        if !self.is_awaited() {
            self.look().await;
        }
        for _ in 0..LONGEST_DIALOGUE {
            let Some(pending) = self.is_awaited().then(|| self.tap_at_random()).flatten() else {
                break;
            };
            let mut answer = pending.await;
            if let Some(form) = &answer.form {
                let texts: Vec<_> = form.inputs.iter().map(|input| &*input.example).collect();
                answer = self.user.submit(form, &texts).await;
            }
            self.take(answer);
            if self.is_at_panel() {
                return;
            }
        }
        if !self.is_at_panel() {
            self.look().await;
        }
    }

    /// Taps a button or picks from a menu, and fills the first boxes of a form if one opens.
    pub async fn tap(&mut self, label: &str, texts: &[&str]) {
        let mut answer = match self.screen.offers(label) {
            true => self.user.tap(&self.screen, label).await,
            false => self.user.choose(&self.screen, &[label]).await,
        };
        if let Some(form) = &answer.form {
            answer = self.user.submit(form, texts).await;
        }
        self.take(answer);
    }

    pub fn is_at_panel(&self) -> bool {
        self.screen.menus().iter().any(|menu| menu.placeholder == "More")
    }

    pub fn take(&mut self, answer: Answer) {
        assert!(answer.is_private(), "{} was answered in public: {answer:?}", self.user.name);
        assert!(!answer.says("Something went wrong"), "{answer:?}");
        self.screen = answer.message.expect("the answer is a message");
    }

    pub fn tap_at_random(&mut self) -> Option<Pending> {
        let is_welcome = |label: &str| !SHUNNED.iter().any(|shunned| label.starts_with(shunned));
        let buttons = self.screen.buttons().into_iter().filter(|it| is_welcome(&it.label));
        let menus = self.screen.menus().into_iter().filter(|it| is_welcome(&it.placeholder));
        let controls: Vec<_> =
            buttons.map(Control::Button).chain(menus.map(Control::Menu)).collect();
        let appeal = |control: &Control| match control {
            Control::Button(button) if self.favours.contains(&&*button.label) => 20,
            Control::Button(button) if button.style != BRIGHT => 1,
            _ => 4,
        };
        Some(match controls.choose_weighted(&mut self.dice, appeal).ok()? {
            Control::Button(button) => self.user.press(&self.screen, button),
            Control::Menu(menu) => {
                let mut places: Vec<_> = (0..menu.options.len()).collect();
                places.shuffle(&mut self.dice);
                places.truncate(self.dice.random_range(menu.min..=menu.max));
                self.user.pick(&self.screen, menu, &places)
            }
        })
    }
}
