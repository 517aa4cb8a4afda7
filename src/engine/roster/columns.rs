//! What the heading of a table's column means.

use super::MAX_LEVELS;
use super::vocabulary::{Meaning, Vocabulary, is_slip};
use crate::engine::words::fold;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    Side,
    Name,
    /// Names another row.
    Parent,
    /// A parent if it names other rows, and otherwise a level.
    Leader,
    /// One step of the chain of command: `corps`, `division`, `level 2`.
    Level,
    /// How deep the row stands, as a number.
    Depth,
    /// What a parent may give in place of a name.
    Id,
    Trait(Meaning),
    /// Any traits, as an outline writes them.
    Traits,
    /// How many there are of the list's item that the heading names: `revolvers`.
    Count,
    Strength,
    /// Kept as it stands.
    Note,
    /// Kept in the note, after its heading.
    Other,
    Unknown,
}

/// Folded, and without a closing number or `name`.
const HEADINGS: [(Column, &str); 11] = [
    (Column::Side, "side army faction team nation force gang"),
    (Column::Name, "name"),
    (Column::Parent, "parent parentid parentunit superior reportsto under commandedby ledby hq"),
    (Column::Leader, "leader commander general officer"),
    (
        Column::Level,
        "unit man character figure formation wing corps division brigade regiment battalion \
         squadron company platoon section squad",
    ),
    (Column::Depth, "level depth"),
    (Column::Id, "id no number index row #"),
    (Column::Traits, "trait type kind role rank special attribute option"),
    (Column::Strength, "strength men figures"),
    (Column::Note, "note comment remark description unnamed"),
    (Column::Other, "point pts cost"),
];

impl Column {
    pub fn of(heading: &str, vocabulary: &Vocabulary) -> Column {
        // `Initiative (1-20)`
        let heading = heading.split(['(', '[']).next().unwrap_or_default();
        let folded = fold(heading);
        let stem = folded.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let numbered = stem.len() < folded.len();
        let forms = [Some(stem), stem.strip_suffix('s'), stem.strip_suffix("name")];
        let fixed = forms.into_iter().flatten().find_map(|form| {
            let listed = |(_, words): &&(Column, &str)| words.split(' ').any(|word| word == form);
            HEADINGS.iter().find(listed).map(|(column, _)| *column)
        });
        let forms = [heading, stem, &format!("{stem}s")];
        let meaning = forms.into_iter().find_map(|form| vocabulary.meaning(form));
        match (fixed, meaning) {
            (Some(Column::Depth), _) if numbered => Column::Level,
            (Some(column @ (Column::Strength | Column::Note)), _) => column,
            // `division` heads a level, even where it is also a size.
            (Some(column), None | Some(Meaning::Word(..))) => column,
            (Some(column @ (Column::Side | Column::Leader)), Some(Meaning::Name(of)))
                if of.is_flag() =>
            {
                column
            }
            (_, Some(meaning)) => Column::Trait(meaning),
            (None, None) => Column::Unknown,
        }
    }
}

/// Where a level stands among the others, if its heading says. Less is higher.
pub(super) fn seniority(heading: &str) -> Option<usize> {
    const ORDER: &str = "army corps division brigade regiment battalion company platoon unit name";
    let heading = fold(heading);
    let numbered = heading.strip_prefix("level").and_then(|number| number.parse().ok());
    // Levels by number stand above a closing `unit` or `name`.
    numbered.or_else(|| Some(MAX_LEVELS + ORDER.split(' ').position(|level| level == heading)?))
}

/// The heading that this one is a slip of the finger away from.
pub(super) fn near_miss(heading: &str, vocabulary: &Vocabulary) -> Option<&'static str> {
    let heading = fold(heading);
    let mut fixed = HEADINGS.iter().flat_map(|(_, words)| words.split(' '));
    // Too many short words are a slip apart: “Size” and “Side”.
    let fixed = fixed.find(|word| word.len() > 4 && is_slip(&heading, word));
    vocabulary.near_miss(&heading).map(|(spelling, _)| spelling).or(fixed)
}
