//! A line of text with no markup in it. Whatever shows it escapes every span, so a name or an
//! order can be put in with `format!` and stays text.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Player;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text(pub Vec<Span>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    Strong(String),
    /// Crossed out, as a dropped die is.
    Struck(String),
    /// Something to type or copy.
    Code(String),
    /// Small print, on a line of its own. It ends its text.
    Small(String),
    /// A person in a game. [`Text::named`] turns it into their name.
    Player(Player),
    /// Seconds since 1970, shown in the reader's time zone.
    Time(i64),
    /// A channel, by its id. Discord names it only to those who may see it.
    Channel(u64),
    /// An address of ours or the host's, never a user's.
    Link(String),
    #[serde(untagged)]
    Plain(String),
}

pub fn strong(words: impl ToString) -> Text {
    Span::Strong(words.to_string()).into()
}

pub fn struck(words: impl ToString) -> Text {
    Span::Struck(words.to_string()).into()
}

pub fn code(words: impl ToString) -> Text {
    Span::Code(words.to_string()).into()
}

pub fn small(words: impl ToString) -> Text {
    Span::Small(words.to_string()).into()
}

/// Joins strings, spans, players and texts: `text![strong(name), format!(" rolls {roll}")]`.
macro_rules! text {
    ($($part:expr),* $(,)?) => {
        $crate::engine::Text::default()$(.and($part))*
    };
}
pub(crate) use text;

impl Text {
    pub fn and(mut self, more: impl Into<Text>) -> Self {
        self.push(more);
        self
    }

    pub fn push(&mut self, more: impl Into<Text>) {
        for span in more.into().0 {
            match (self.0.last_mut(), span) {
                (Some(Span::Plain(last)), Span::Plain(next)) => last.push_str(&next),
                (_, span) => self.0.push(span),
            }
        }
    }

    pub fn join(parts: impl IntoIterator<Item = impl Into<Text>>, between: &str) -> Self {
        let mut joined = Self::default();
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                joined.push(between);
            }
            joined.push(part);
        }
        joined
    }

    /// `Ann, Bob and Cy`.
    pub fn all_of(parts: impl IntoIterator<Item = impl Into<Text>>) -> Self {
        let mut parts = Vec::from_iter(parts.into_iter().map(Into::into));
        let last: Self = parts.pop().unwrap_or_default();
        if parts.is_empty() { last } else { text![Self::join(parts, ", "), " and ", last] }
    }

    /// Replaces a name wherever it stands as whole words.
    pub fn replace_name(&mut self, name: &str, with: &str) {
        for span in &mut self.0 {
            let (Span::Plain(words) | Span::Strong(words) | Span::Struck(words)) = span else {
                continue;
            };
            let is_whole = |&at: &usize| {
                !words[..at].ends_with(char::is_alphanumeric)
                    && !words[at + name.len()..].starts_with(char::is_alphanumeric)
            };
            let found: Vec<usize> =
                words.rmatch_indices(name).map(|(at, _)| at).filter(is_whole).collect();
            found.into_iter().for_each(|at| words.replace_range(at..at + name.len(), with));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same text with each player replaced by their name.
    pub fn named(&self, name_of: impl Fn(Player) -> String) -> Self {
        self.0.iter().fold(Self::default(), |text, span| match span {
            Span::Player(player) => text.and(name_of(*player)),
            other => text.and(other.clone()),
        })
    }
}

impl From<Span> for Text {
    fn from(span: Span) -> Self {
        match span {
            Span::Plain(words) if words.is_empty() => Self::default(),
            span => Self(vec![span]),
        }
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Span::Plain(words).into()
    }
}

impl From<&String> for Text {
    fn from(words: &String) -> Self {
        words.clone().into()
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<Player> for Text {
    fn from(player: Player) -> Self {
        Span::Player(player).into()
    }
}

/// The words alone, as a terminal or an export shows them.
impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|span| match span {
            Span::Plain(words) | Span::Strong(words) | Span::Code(words) | Span::Link(words) => {
                out.write_str(words)
            }
            Span::Small(words) => write!(out, "\n{words}"),
            Span::Struck(words) => write!(out, "~{words}~"),
            Span::Player(player) => write!(out, "player {}", player.0 + 1),
            Span::Channel(id) => write!(out, "channel {id}"),
            Span::Time(seconds) => {
                // Year 9999 is the last that the format can hold.
                let seconds = (*seconds).clamp(0, 253_402_300_799).unsigned_abs();
                let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
                write!(out, "{}", humantime::format_rfc3339_seconds(time))
            }
        })
    }
}
