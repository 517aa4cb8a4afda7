//! What a button carries: `command:verb:object:answers:stamp`. Buttons outlive releases, so this
//! format is a promise.
//!
//! The object is a game or the like, in base 36. The answers are parted by commas. One that
//! starts with a capital is for the argument in that place (`A` is the first), and goes on with
//! `p` and places in its list of choices, `n` and a number, or `t` and text. The rest say what the
//! tap is for: see [`Intent`].

use crate::engine::Spec;
use crate::engine::ask::{Answer, Draft};
use crate::render::message::limit;
use crate::render::{Button, Menu, MenuItem, Row};

/// Finds the declared command and verb of these names.
pub type Lookup = fn(&str, &str) -> Option<(&'static str, &'static Spec)>;

/// Leaves room for the suffix that tells twin buttons apart.
const LONGEST: usize = limit::ID - 3;

#[derive(Clone, Debug)]
pub struct ButtonId {
    pub command: &'static str,
    pub spec: &'static Spec,
    /// Zero if the place decides, as it does for a slash command.
    pub object: u64,
    pub draft: Draft,
    pub intent: Intent,
    /// Counted from zero.
    pub page: usize,
    /// Places ticked so far on the pages of a long list.
    pub basket: Vec<usize>,
    /// Empty on a button that never goes stale.
    pub stamp: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Intent {
    /// Goes on, and acts if nothing is left to ask.
    #[default]
    Go,
    /// Only looks: it changes a setting, turns a page or goes back.
    Stay,
    /// Opens the form that is next.
    Write,
    /// The menu's items answer the argument in this place.
    Pick(usize),
    /// The menu's items go into the basket.
    Tick,
    /// Each of the menu's items is a button's id.
    Follow,
}

impl ButtonId {
    pub fn new(command: &'static str, spec: &'static Spec, object: u64) -> Self {
        Self {
            command,
            spec,
            object,
            draft: Draft::default(),
            intent: Intent::Go,
            page: 0,
            basket: Vec::new(),
            stamp: String::new(),
        }
    }

    pub fn with(mut self, arg: &'static str, answer: Answer) -> Self {
        self.draft.answers.insert(arg, answer);
        self
    }

    pub fn typed(self, arg: &'static str, text: &str) -> Self {
        self.with(arg, Answer::Typed(text.to_owned()))
    }

    /// Past one more confirmation.
    pub fn confirmed(mut self) -> Self {
        self.draft.confirmed = self.draft.confirmed.saturating_add(1);
        self
    }

    pub fn intent(self, intent: Intent) -> Self {
        Self { intent, ..self }
    }

    pub fn page(self, page: usize) -> Self {
        Self { page, ..self }
    }

    /// With its verb's label.
    pub fn button(&self) -> Button {
        Button::new(self.id(), self.spec.label)
    }

    /// A menu in which each item's value is a button's id.
    pub fn menu(self, hint: &str, items: Vec<MenuItem>) -> Row {
        let id = self.intent(Intent::Follow).id();
        Row::Menu(Menu { id, hint: hint.to_owned(), items, min: 1, max: 1 })
    }

    /// As it is typed, without the slash.
    pub fn verb(&self) -> String {
        match self.spec.name {
            name if name == self.command => name.to_owned(),
            name => format!("{} {name}", self.command),
        }
    }

    /// The id without its answers if they do not fit: that button asks for them again.
    pub fn id(&self) -> String {
        self.exact_id().unwrap_or_else(|| {
            Self::new(self.command, self.spec, self.object).intent(Intent::Stay).spell()
        })
    }

    pub fn has_room_for(&self, answers: usize) -> bool {
        self.spell().encode_utf16().count() + answers * ",Ap00".len() <= LONGEST
    }

    pub fn exact_id(&self) -> Option<String> {
        Some(self.spell()).filter(|id| id.encode_utf16().count() <= LONGEST)
    }

    pub fn read(id: &str, lookup: Lookup) -> Option<Self> {
        let mut parts = id.split(':');
        let (command, spec) = lookup(parts.next()?, parts.next()?)?;
        let mut link = Self::new(command, spec, u64::from_str_radix(parts.next()?, 36).ok()?);
        for token in parts.next()?.split(',').filter(|token| !token.is_empty()) {
            let (mark, rest) = token.split_at_checked(1)?;
            match mark.as_bytes()[0] {
                letter @ b'A'..=b'Z' => {
                    let answer = match rest.split_at_checked(1)? {
                        ("p", places) => Answer::Picked(read_places(places)?),
                        ("n", number) => Answer::Number(number.parse().ok()?),
                        ("t", text) => Answer::Typed(unescape(text)),
                        _ => return None,
                    };
                    link = link.with(spec.args.get(usize::from(letter - b'A'))?.name, answer);
                }
                b'c' => link.draft.confirmed = rest.parse().ok()?,
                b'g' => link.page = rest.parse::<u16>().ok()?.into(),
                b'b' => link.basket = read_places(rest)?,
                b's' => link.intent = Intent::Stay,
                b'w' => link.intent = Intent::Write,
                b'm' => link.intent = Intent::Pick(rest.parse().ok()?),
                b'k' => link.intent = Intent::Tick,
                b'f' => link.intent = Intent::Follow,
                _ => return None,
            }
        }
        link.stamp = parts.next()?.to_owned();
        Some(link)
    }

    fn spell(&self) -> String {
        let mut tokens = Vec::new();
        for (letter, arg) in ('A'..='Z').zip(self.spec.args) {
            tokens.extend(match self.draft.answers.get(arg.name) {
                Some(Answer::Picked(places)) => Some(format!("{letter}p{}", spell_places(places))),
                Some(Answer::Number(number)) => Some(format!("{letter}n{number}")),
                Some(Answer::Typed(text)) => Some(format!("{letter}t{}", escape(text))),
                Some(Answer::User(_) | Answer::People(_) | Answer::File(_)) | None => None,
            });
        }
        tokens.extend((self.draft.confirmed > 0).then(|| format!("c{}", self.draft.confirmed)));
        tokens.extend((self.page > 0).then(|| format!("g{}", self.page)));
        tokens
            .extend((!self.basket.is_empty()).then(|| format!("b{}", spell_places(&self.basket))));
        tokens.extend(match self.intent {
            Intent::Go => None,
            Intent::Stay => Some("s".to_owned()),
            Intent::Write => Some("w".to_owned()),
            Intent::Pick(arg) => Some(format!("m{arg}")),
            Intent::Tick => Some("k".to_owned()),
            Intent::Follow => Some("f".to_owned()),
        });
        let (verb, object) = (self.spec.name, base36(self.object));
        format!("{}:{verb}:{object}:{}:{}", self.command, tokens.join(","), self.stamp)
    }
}

pub fn base36(number: u64) -> String {
    let shifted = std::iter::successors(Some(number), |rest| Some(rest / 36).filter(|&n| n > 0));
    let digits: Vec<char> = shifted.filter_map(|n| char::from_digit((n % 36) as u32, 36)).collect();
    digits.into_iter().rev().collect()
}

/// `0.3-7.a`.
fn spell_places(places: &[usize]) -> String {
    let runs = places.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{}-{}", base36(*first as u64), base36(*last as u64)),
        _ => base36(run[0] as u64),
    });
    runs.collect::<Vec<_>>().join(".")
}

fn read_places(spelt: &str) -> Option<Vec<usize>> {
    let place = |digits| u16::from_str_radix(digits, 36).ok().map(usize::from);
    let mut places = Vec::new();
    for run in spelt.split('.').filter(|run| !run.is_empty()) {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        places.extend(place(first)?..=place(last)?);
    }
    Some(places)
}

fn escape(text: &str) -> String {
    text.replace('%', "%p").replace(',', "%c").replace(':', "%o")
}

fn unescape(text: &str) -> String {
    text.replace("%o", ":").replace("%c", ",").replace("%p", "%")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::service::commands::lookup;

    #[test]
    fn a_button_of_the_first_release_still_reads() {
        let id = "umpire:set:2s:Ap0.3-5.a,Bn-2,Ct50%p%c a%ob,c1,g2,b1-2,m1:k3x9";
        let link = ButtonId::read(&format!("{id}:2"), lookup).unwrap();
        assert_eq!((link.verb().as_str(), link.object), ("umpire set", 100));
        assert_eq!(link.draft.answers["who"], Answer::Picked(vec![0, 3, 4, 5, 10]));
        assert_eq!(link.draft.answers["what"], Answer::Number(-2));
        assert_eq!(link.draft.answers["value"], Answer::Typed("50%, a:b".into()));
        assert_eq!((link.draft.confirmed, link.page, link.intent), (1, 2, Intent::Pick(1)));
        assert_eq!(link.id(), id);
    }

    #[test]
    fn what_is_no_link_is_not_read() {
        for id in
            ["", "game", "game:fly:1::", "game:undo:1:Ap0:", "game:join:1:é:", "game:join:1:A:"]
        {
            assert!(ButtonId::read(id, lookup).is_none(), "{id}");
        }
    }
}
