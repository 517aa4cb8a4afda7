//! A message as every front end takes it. Whoever builds one keeps it within Discord's limits.

use serde::{Deserialize, Serialize};

use super::pages::pages;
use crate::engine::words::clip;
use crate::engine::{Field, Picture, Text, UserId};

/// Discord's limits, in characters or counts.
pub mod limit {
    pub const CONTENT: usize = 2000;
    pub const CARD: usize = 4096;
    pub const TITLE: usize = 256;
    pub const ROWS: usize = 5;
    pub const BUTTONS_IN_A_ROW: usize = 5;
    pub const LABEL: usize = 80;
    pub const ID: usize = 100;
    pub const MENU_ITEMS: usize = 25;
    pub const MENU_TEXT: usize = 100;
    pub const FORM_LABEL: usize = 45;
    pub const FORM_TEXT: usize = 4000;
}

/// It waits in the outbox as JSON, so its fields are a promise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    /// With a title it is a card, which holds [`limit::CARD`]; without, [`limit::CONTENT`].
    pub title: Option<String>,
    pub tone: Tone,
    pub lines: Vec<Text>,
    pub picture: Option<Picture>,
    pub files: Vec<File>,
    pub rows: Vec<Row>,
    /// The only people whom it may ping. They are named ahead of the lines.
    pub pings: Vec<UserId>,
    /// It tells its reader that what they asked was not done. A script stops at one it did not expect.
    #[serde(skip)]
    pub refuses: bool,
}

/// The colour of a card's edge. It only repeats what the words say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    #[default]
    Calm,
    /// The reader is awaited.
    Urgent,
    /// Paused or over.
    Still,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Row {
    Buttons(Vec<Button>),
    Menu(Menu),
    /// A menu of the server's people.
    People {
        id: String,
        hint: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub id: String,
    pub label: String,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    Bright,
    Plain,
    /// A switch that is on.
    On,
    Grave,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Menu {
    pub id: String,
    /// Shown while nothing is picked.
    pub hint: String,
    pub items: Vec<MenuItem>,
    pub min: usize,
    pub max: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MenuItem {
    pub value: String,
    pub label: String,
    pub note: String,
    pub ticked: bool,
}

/// Boxes of text. Each comes back under its [`Field::arg`].
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub id: String,
    pub title: String,
    pub fields: Vec<Field>,
}

impl Message {
    /// A line or two.
    pub fn saying(words: impl Into<Text>) -> Self {
        Self { lines: vec![words.into()], ..Self::default() }
    }

    pub fn refusing(self) -> Self {
        Self { refuses: true, ..self }
    }

    pub fn card(title: impl AsRef<str>, lines: Vec<Text>) -> Self {
        // Escaping can double a title's length.
        Self { title: Some(clip(title.as_ref(), limit::TITLE / 2)), lines, ..Self::default() }
    }

    /// As many plain messages as these lines need, and at least one.
    pub fn series(lines: Vec<Text>) -> Vec<Self> {
        let pages = pages(lines, limit::CONTENT).into_iter();
        pages.map(|lines| Self { lines, ..Self::default() }).collect()
    }

    /// As many cards as these lines need, and at least one.
    pub fn cards(title: &str, lines: Vec<Text>) -> Vec<Self> {
        pages(lines, limit::CARD).into_iter().map(|lines| Self::card(title, lines)).collect()
    }

    /// For what can have no second page: shows `all` if it fits, or else attaches it under `gist`.
    pub fn holding(mut self, all: Vec<Text>, gist: Vec<Text>) -> Self {
        /// Room for a warning that may be put on top.
        const SPARE: usize = 300;
        let room = if self.title.is_some() { limit::CARD } else { limit::CONTENT } - SPARE;
        if let [whole] = &mut pages(all.clone(), room)[..] {
            return Self { lines: std::mem::take(whole), ..self };
        }
        let text = all.iter().map(|line| format!("{line}\n")).collect();
        self.files.push(File { name: "in-full.txt".to_owned(), text });
        self.lines = pages(gist, room / 2).swap_remove(0);
        self.lines.push("The whole is too long for a message, so it is attached.".into());
        self
    }

    /// Discord refuses two controls with one id, so a twin gets a suffix that means nothing.
    pub fn distinct(mut self) -> Self {
        let mut seen: Vec<String> = Vec::new();
        let mut tell_apart = |id: &mut String| {
            let twins = seen.iter().filter(|seen| *seen == id).count();
            seen.push(id.clone());
            if twins > 0 {
                id.push_str(&format!(":{twins}"));
            }
        };
        for row in &mut self.rows {
            match row {
                Row::Buttons(buttons) => buttons.iter_mut().for_each(|it| tell_apart(&mut it.id)),
                Row::People { id, .. } => tell_apart(id),
                Row::Menu(Menu { id, items, .. }) => {
                    tell_apart(id);
                    let ids = items.iter_mut().filter(|item| item.value.contains(':'));
                    ids.for_each(|item| tell_apart(&mut item.value));
                }
            }
        }
        self
    }

    /// Adds the buttons, on as few rows as hold them, each about as long as the next.
    pub fn with_buttons(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        self.rows.extend(Row::of_buttons(buttons.into_iter().collect()));
        self
    }
}

impl Row {
    pub fn of_buttons(buttons: Vec<Button>) -> Vec<Row> {
        let rows = buttons.len().div_ceil(limit::BUTTONS_IN_A_ROW).max(1);
        let each = buttons.len().div_ceil(rows).max(1);
        buttons.chunks(each).map(|row| Row::Buttons(row.to_vec())).collect()
    }
}

impl Button {
    pub fn new(id: impl Into<String>, label: impl AsRef<str>) -> Self {
        Self { id: id.into(), label: clip(label.as_ref(), limit::LABEL), style: Style::Plain }
    }

    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    pub fn bright(self) -> Self {
        self.style(Style::Bright)
    }
}

impl MenuItem {
    pub fn new(value: impl ToString, label: &str, note: &str) -> Self {
        let (label, note) = (clip(label, limit::MENU_TEXT), clip(note, limit::MENU_TEXT));
        Self { value: value.to_string(), label, note, ticked: false }
    }
}
