//! What a table's cells say of an entry.

use super::columns::Column;
use super::label::Label;
use super::lexer::{CLOSING, OPENING};
use super::phrase::{self, COUNTED, opens_with_figure};
use super::table::{Row, Table};
use super::value::{Stated, items, value_of};
use super::vocabulary::{ARRIVES, Meaning, STRENGTH, Vocabulary};
use super::{Kind, MAX_LINE, MAX_NAME, Value, cite};

use crate::engine::sheet::{number, yes_or_no};
use crate::engine::words::{clip, fold};

impl Table<'_> {
    /// The entry named in `cell`, with what the columns that are its `own` say of it.
    pub fn label(&self, row: &Row, cell: &str, own: impl Fn(usize) -> bool) -> Label {
        let vocabulary = self.vocabulary;
        let mut label = Label::read_name(cell, vocabulary);
        for (at, cell) in row.filled().filter(|(at, _)| own(*at)) {
            let heading = clip(self.header.cell(at).unwrap_or_default(), MAX_NAME);
            read(&clip(cell, MAX_LINE), self.columns[at], &heading, vocabulary, &mut label.stated);
        }
        label
    }
}

fn read(cell: &str, column: Column, heading: &str, vocabulary: &Vocabulary, stated: &mut Stated) {
    let (figure, noun) = cell.split_at(cell.trim_end_matches(char::is_alphabetic).len());
    let count = number(figure)
        .filter(|it| *it >= 0 && (noun.is_empty() || COUNTED.contains(&&*fold(noun))));
    // What a row is follows from its place in the tree.
    let says_what_it_is = matches!(&*fold(cell), "leader" | "commander" | "unit" | "man");
    match (column, vocabulary.list()) {
        (Column::Traits, _) if says_what_it_is => {}
        (Column::Traits, _) => phrase::read(&cell.replace('\n', " "), vocabulary, stated),
        (Column::Trait(meaning), _) => read_trait(cell, meaning, vocabulary, stated),
        (Column::Count, Some(of)) if count != Some(0) => {
            stated.add(of.name, items(of, heading, count.unwrap_or_default() as usize));
        }
        (Column::Strength, _) if count.is_some() => {
            stated.add(STRENGTH.name, value_of(STRENGTH, figure));
        }
        (Column::Strength | Column::Other, _) => stated.remark(&format!("{heading}: {cell}")),
        (Column::Note, _) => stated.remark(cell),
        _ => {}
    }
}

fn read_trait(cell: &str, meaning: Meaning, vocabulary: &Vocabulary, stated: &mut Stated) {
    // Under `arrives`, `turn 5` and `hour 3` go on from the heading.
    let arrival = format!("{} {cell}", ARRIVES.name);
    match (meaning, yes_or_no(cell)) {
        (Meaning::Name(of), _) if of.kind == Kind::List => phrase::read(cell, vocabulary, stated),
        (Meaning::Name(of), _) if of == ARRIVES && opens_with_figure(&arrival, vocabulary) => {
            phrase::read(&arrival, vocabulary, stated)
        }
        (Meaning::Opposite(of), Some(yes)) => stated.add(of.name, Ok(Value::Flag(!yes))),
        (Meaning::Name(of) | Meaning::Opposite(of), _) => stated.add(of.name, value_of(of, cell)),
        (Meaning::Word(of, word), Some(true)) => stated.add(of.name, Ok(Value::Word(word.into()))),
        (Meaning::Word(..), Some(false)) => {}
        (Meaning::Word(_, word), None) => {
            stated.faults.push(format!("{word} is yes or no, not {}.", cite(cell)))
        }
    }
}

/// The names in `Birch, Cedar (2 bns, 900), Damson, light`. A trait stays with its name.
pub(super) fn names<'a>(cell: &'a str, vocabulary: &Vocabulary) -> Vec<&'a str> {
    let (mut names, mut start, mut brackets) = (Vec::new(), 0, 0);
    for (at, letter) in cell.char_indices().filter(|_| !cell.starts_with('"')) {
        brackets += i32::from(OPENING.contains(&letter)) - i32::from(CLOSING.contains(&letter));
        if brackets == 0 && matches!(letter, ',' | ';' | '\n') {
            let next = cell[at + 1..].split([',', ';', '\n']).next().unwrap_or_default().trim();
            let mut stated = Stated::default();
            phrase::read(next, vocabulary, &mut stated);
            let is_trait =
                !stated.values.is_empty() && stated.note.is_empty() && vocabulary.list().is_none();
            if !(next.is_empty() || next.starts_with(char::is_lowercase) || is_trait) {
                names.push(cell[start..at].trim_matches([' ', ',', ';']));
                start = at + 1;
            }
        }
    }
    names.push(cell[start..].trim());
    names
}
