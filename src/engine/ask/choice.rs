//! Things to choose from, and finding the one that somebody typed.

use super::nothing_open;
use crate::engine::words::{clip, fold, nearest, some_of};
use crate::engine::{Refusal, refuse};

pub struct Choice<T> {
    pub value: T,
    pub offer: Offer,
}

/// A choice as it is shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Offer {
    /// Also what is typed to pick it.
    pub label: String,
    pub note: String,
    /// Why it cannot be picked. It is not shown, but typing it gives this reason.
    pub barred: Option<String>,
    /// It is true already, so among several that are typed it is passed over.
    pub moot: bool,
    /// Last time's answer.
    pub marked: bool,
}

impl<T> Choice<T> {
    pub fn new(value: T, label: impl ToString) -> Self {
        Self { value, offer: Offer { label: label.to_string(), ..Offer::default() } }
    }

    /// A few words beside the label: `2 CP`.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.offer.note = note.into();
        self
    }

    /// Bars it if the rule refuses. The first reason given stands.
    pub fn unless<U>(mut self, allowed: Result<U, Refusal>) -> Self {
        self.offer.barred = self.offer.barred.or(allowed.err().map(|refusal| refusal.0));
        self
    }

    /// Says of a barred choice that what it asks for is true already.
    pub fn moot(mut self, moot: bool) -> Self {
        self.offer.moot = moot;
        self
    }

    pub fn marked(mut self, marked: bool) -> Self {
        self.offer.marked = marked;
        self
    }
}

impl Offer {
    pub fn is_open(&self) -> bool {
        self.barred.is_none()
    }

    /// The label and the note on one line.
    pub fn caption(&self) -> String {
        match self.note.as_str() {
            "" => self.label.clone(),
            note => format!("{} · {note}", self.label),
        }
    }
}

/// The places of the offers that can be picked.
pub fn open(offers: &[Offer]) -> Vec<usize> {
    (0..offers.len()).filter(|&place| offers[place].is_open()).collect()
}

/// Finds a label, or else the only open one that starts so, or else the only one that has these words.
/// `taken` lets two like cards be named in turn.
pub(super) fn find(offers: &[Offer], typed: &str, taken: &[usize]) -> Result<usize, Refusal> {
    let wanted = fold(typed);
    let free = || (0..offers.len()).filter(|place| !taken.contains(place));
    let same = |place: &usize| {
        let offer = &offers[*place];
        // Some phones send a suggestion's caption in place of its value.
        let is_caption = typed.contains(['·', '…']) && fold(&clip(&offer.caption(), 100)) == wanted;
        fold(&offer.label) == wanted || is_caption
    };
    let likeness = |&place: &usize| (!offers[place].is_open(), offers[place].label != typed.trim());
    if let Some(place) = free().filter(same).min_by_key(likeness) {
        return Ok(place);
    }
    if taken.iter().any(same) {
        refuse!("You named {} more often than it is on offer.", clip(typed.trim(), 60));
    }
    // `1` must never be read as `10`.
    let cuts_a_number = |rest: &str| {
        rest.starts_with(|c: char| c.is_ascii_digit())
            && wanted.ends_with(|c: char| c.is_ascii_digit())
    };
    let begins =
        |label: &str| fold(label).strip_prefix(&wanted).is_some_and(|it| !cuts_a_number(it));
    let fitting = |open: bool, fits: &dyn Fn(&str) -> bool| {
        let among = free().filter(|&place| offers[place].is_open() == open && !wanted.is_empty());
        Some(Vec::from_iter(among.filter(|&place| fits(&offers[place].label))))
            .filter(|it| !it.is_empty())
    };
    let worded = |label: &str| has_words(label, typed);
    let inflected = |label: &str| has_words(label, &stems(typed));
    // One that is barred is found only to give its reason.
    let barred = |fits| fitting(false, fits).map(|places| vec![places[0]]);
    let begun = (fitting(true, &begins).or_else(|| fitting(true, &worded)))
        .or_else(|| barred(&worded))
        .or_else(|| fitting(true, &inflected))
        .or_else(|| barred(&inflected))
        .unwrap_or_default();
    let typed = clip(typed.trim(), 60);
    let labels = |places: &[usize]| some_of(places.iter().map(|&place| &offers[place].label), 12);
    let valid = open(offers);
    match (&begun[..], nearest(&typed, valid.iter().map(|&place| offers[place].label.as_str()))) {
        ([only], _) => Ok(*only),
        ([], Some(near)) if valid.len() > 12 => {
            refuse!("“{typed}” is not on offer. Did you mean {near}?")
        }
        ([], _) if valid.is_empty() => Err(nothing_open(offers)),
        ([], _) => refuse!("“{typed}” is not on offer. The choices are {}.", labels(&valid)),
        (several, _) => refuse!("“{typed}” fits {}. Say which.", labels(several)),
    }
}

/// Whether a label has the typed words, in order: `Greys`, `A 1st platoon`, `Sackv`.
fn has_words(label: &str, typed: &str) -> bool {
    let words = |text: &str| {
        // A dash before a figure is its sign, so it stays.
        let is_gap = |letter: char| letter.is_whitespace() || "/'’([:.,".contains(letter);
        let parts = text
            .split(is_gap)
            .flat_map(|word| word.split(move |it| it == '-' && !word.starts_with('-')));
        Vec::from_iter(parts.filter(|word| word.contains(char::is_alphanumeric)).map(fold))
    };
    let (wanted, mut own) = (words(typed), words(label).into_iter());
    let may_be_cut = |word: &str| word.chars().count() > 2 && word.ends_with(char::is_alphabetic);
    // `firm` never means `Not firm`.
    let denies = |words: &[String]| words.first().is_some_and(|it| it == "not");
    // With a comma it is a list of names.
    !typed.contains([',', ';'])
        && (denies(&wanted) || !denies(own.as_slice()))
        && !wanted.is_empty()
        && wanted
            .iter()
            .all(|word| own.any(|it| it == *word || (may_be_cut(word) && it.starts_with(word))))
}

/// The words without their English endings, so that `charging` and `moves` find `Charge` and `Move`.
fn stems(typed: &str) -> String {
    let stem = |word: &str| {
        let stems = ["ing", "ied", "ies", "ed", "es", "s", "n"].map(|end| word.strip_suffix(end));
        stems.into_iter().flatten().find(|stem| stem.len() > 2).unwrap_or(word).to_owned()
    };
    Vec::from_iter(typed.to_lowercase().split(' ').map(stem)).join(" ")
}

/// Finds each of a list, split at commas or, as cards are written, at spaces.
pub fn find_all(offers: &[Offer], typed: &str) -> Result<Vec<usize>, Refusal> {
    if let Ok(only) = find(offers, typed, &[]) {
        return Ok(vec![only]);
    }
    let spaced = offers.iter().any(|offer| offer.label.contains(' '));
    let parts_at = |letter| letter == ',' || letter == ';' || (letter == ' ' && !spaced);
    let (parts, mut found) = (typed.split(parts_at).collect::<Vec<_>>(), Vec::new());
    let mut rest = &parts[..];
    while let Some(first) = rest.first() {
        // A label may have commas of its own.
        let lengths = offers.iter().filter_map(|offer| {
            let length = offer.label.split(parts_at).count();
            (length > 1 && fold(&rest.get(..length)?.join(" ")) == fold(&offer.label))
                .then_some(length)
        });
        let (name, after) = rest.split_at(lengths.max().unwrap_or(1));
        if !(first.trim().is_empty() || (found.is_empty() && fold(first) == "none")) {
            found.push(find(offers, &name.join(","), &found)?);
        }
        rest = after;
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_distinctive_word_finds_a_name() {
        let labels = [
            "Scots Greys",
            "Saxe-Weimar",
            "D’Erlon",
            "A Coy / 1st Platoon",
            "B Coy / 1st Platoon",
            "Draw -1",
            "Guards Brigade",
            "Foot Guards",
            "10♠",
        ];
        let mut offers = labels.map(|label| Choice::new((), label).offer).to_vec();
        offers
            .push(Choice::new((), "Black Watch").unless::<()>(Err(Refusal::new("Routed."))).offer);
        for (typed, place) in [
            ("greys", 0),
            ("Grey", 0),
            ("Weimar", 1),
            ("Erlon", 2),
            ("B 1st", 4),
            ("-1", 5),
            ("Guards", 6),
            ("Watch", 9),
        ] {
            assert_eq!(find(&offers, typed, &[]), Ok(place), "{typed}");
        }
        let asked = "“1st platoon” fits A Coy / 1st Platoon and B Coy / 1st Platoon. Say which.";
        assert_eq!(find(&offers, "1st platoon", &[]), Err(Refusal::new(asked)));
        for typed in ["reys", "+1", "10♥", "Greys Scots", "Gr"] {
            assert!(find(&offers, typed, &[]).is_err(), "{typed}");
        }
        assert_eq!(find_all(&offers, "Foot, Guards Brigade, Greys"), Ok(vec![7, 6, 0]));
    }

    #[test]
    fn a_near_word_is_understood_and_never_as_its_opposite() {
        let labels = ["A draw", "Not firm", "Morale Firm", "Disordered", "Charge", "Rally", "Move"];
        let offers = labels.map(|label| Choice::new((), label).offer);
        for (typed, label) in [
            ("draw", "A draw"),
            ("drawn", "A draw"),
            ("firm", "Morale Firm"),
            ("not firm", "Not firm"),
            ("disorder", "Disordered"),
            ("charging", "Charge"),
            ("rallied", "Rally"),
            ("Moves", "Move"),
        ] {
            assert_eq!(find(&offers, typed, &[]).map(|place| labels[place]), Ok(label));
        }
        assert!(find(&offers[..2], "firm", &[]).is_err());
    }

    #[test]
    fn with_nothing_open_any_word_is_told_the_reason() {
        let early = Refusal::new("It is the French phase.");
        let offers = ["Black Watch", "Black Hussars"]
            .map(|label| Choice::new((), label).unless::<()>(Err(early.clone())).offer);
        assert_eq!(find(&offers, "Black", &[]), Ok(0));
        assert_eq!(find(&offers, "Greys", &[]), Err(early));
    }
}
