//! Saved rolls inside a longer one: `morale+2`, `2x morale`, `4 battle`.
//!
//! The names are replaced in the text, so that a result and its buttons hold plain notation, and
//! mean the same to anyone.

use super::cursor::{Cursor, Dialect};
use super::die::sees_die;
use super::{Misreading, Result, characters, label, line, note, parse, stage};
use crate::dice::syntax::{Expr, Line, Notation};
use crate::engine::words::fold;
use crate::engine::{ensure, refuse};

#[derive(Debug, PartialEq, Eq)]
pub struct Expanded {
    pub dice: String,
    /// Places in the list of saved rolls, in the order first used.
    pub used: Vec<usize>,
}

impl Notation {
    /// `saved` has each roll's name and dice, and of two with one name the first counts.
    pub fn expand(typed: &str, saved: &[(&str, &str)]) -> Result<Expanded> {
        let typed = characters(typed);
        let mut cursor = Cursor::new(&typed, Dialect::Current);
        let names = saved.iter().map(|(name, _)| fold(name)).collect();
        let mut expansion = Expansion { saved, names, ..Expansion::default() };
        let mut lines = Vec::new();
        while cursor.peek().is_some() {
            expansion.line(&mut cursor)?;
            lines.push(expansion.take_line());
            cursor.eat(";");
        }
        Ok(Expanded { dice: lines.join("; "), used: expansion.used })
    }
}

#[derive(Default)]
struct Expansion<'a> {
    saved: &'a [(&'a str, &'a str)],
    /// Folded.
    names: Vec<String>,
    used: Vec<usize>,
    /// The roll that is being read, so far.
    text: String,
    /// The ` total 7+` of a saved roll, which goes after whatever is added to its dice.
    test: Option<String>,
}

impl Expansion<'_> {
    fn line(&mut self, cursor: &mut Cursor) -> Result<()> {
        cursor.at = cursor.next_at();
        let mut copied = cursor.at;
        let repeats = cursor.past_number().past("x").filter(|_| cursor.sees_digit());
        *cursor = repeats.filter(|after| after.is_after_space()).unwrap_or(*cursor);
        let mut first = cursor.next_at();
        let mut expects_dice = true;
        while !cursor.sees_line_end() && !label::sees_mark(*cursor) {
            // In `(Rally) morale` and `(Morale) d6`, the words in brackets are a name for the roll.
            let mut past_note = *cursor;
            let is_name =
                note::bracketed(&mut past_note).is_some() && self.name_at(past_note).is_some();
            if expects_dice && (is_name || note::leading(cursor).is_some()) {
                cursor.at = cursor.at.max(past_note.at);
                first = if self.text.is_empty() { cursor.next_at() } else { first };
                continue;
            }
            if expects_dice && let Some((size, place, after)) = self.name_at(*cursor) {
                self.text += &cursor.verbatim(copied..cursor.next_at());
                self.insert(size, place, cursor.next_at() == first, after)?;
                (*cursor, copied, expects_dice) = (after, after.at, false);
            } else {
                let is_note = !expects_dice && cursor.peek() == Some('(');
                expects_dice = skip_token(cursor) && !is_note;
            }
        }
        cursor.take_until(&[';']);
        self.text += &cursor.verbatim(copied..cursor.at);
        Ok(())
    }

    /// The longest saved name that comes next, with the count before it if there is one.
    fn name_at<'c>(&self, cursor: Cursor<'c>) -> Option<(Option<i128>, usize, Cursor<'c>)> {
        let named = |start: Cursor<'c>| {
            start.peek().filter(|first| first.is_alphanumeric())?;
            let is_word_end = |end: &Cursor| {
                !end.touches_digit() && (end.is_after_space() || end.word().is_empty())
            };
            let mut past_name = start;
            past_name.take_until(&['+', '*', '/', ';', '#', '(', ')', '[']);
            let ends = (start.next_at() + 1..=past_name.at).rev().map(|at| start.moved_to(at));
            ends.filter(is_word_end).find_map(|end| {
                let typed = start.quote(start.at..end.at);
                let last = start.moved_to(end.at - 1);
                let is_whole =
                    last.peek().is_some_and(char::is_alphanumeric) && !last.is_after_space();

                let folded = fold(&typed);
                let is_it = |place: &usize| {
                    self.names[*place] == folded
                        && subtracts(&typed) == subtracts(self.saved[*place].0)
                };
                (0..self.names.len()).find(is_it).filter(|_| is_whole).map(|place| (place, end))
            })
        };
        if sees_die(cursor.past_number()) {
            return None;
        }
        let mut counted = cursor;
        let size = counted.number();
        let uncounted = named(cursor).map(|(place, end)| (None, place, end));
        let with_size = || named(counted).or_else(|| named(counted.past("d")?));
        uncounted.or_else(|| size.and_then(|_| with_size()).map(|(place, end)| (size, place, end)))
    }

    fn insert(
        &mut self,
        size: Option<i128>,
        place: usize,
        is_first: bool,
        after: Cursor,
    ) -> Result<()> {
        let (name, dice) = self.saved[place];
        if !self.used.contains(&place) {
            self.used.push(place);
        }
        let notation = Notation::read(dice)
            .map_err(|it| Misreading::new(format!("“{name}” is saved as {}. {it}", dice.trim())))?;
        let [line @ Line { repeats: 1, .. }] = notation.lines.as_slice() else {
            refuse!("“{name}” is several rolls, so it cannot be part of another.")
        };
        let mut head = line.typed_dice.clone();
        if let Some(size) = size {
            head = resized(line, size).ok_or_else(|| {
                let misreading =
                    Misreading::new(format!("“{name}” is not one die, so it takes no count."));
                misreading.write(format!("{size}x {}", line.typed), "for separate rolls")
            })?;
        }
        let binds_tighter = self.text.trim_end().ends_with(['-', '*', '/', '−', '×'])
            || matches!(after.peek(), Some('*' | '/'));
        let is_added_to = matches!(after.peek(), Some('+' | '-'));
        // In `musketry -1 to hit` the number is a rule of the count, and no sum.
        let is_count = line.expr.count().is_some() && stage::bonus(&mut after.clone()).is_none();
        if is_count && is_first && is_added_to {
            let (dice, rest) = head.split_once(' ').unwrap_or((&head, ""));
            let bonus = after.rest_of_line();
            let reason = format!("“{name}” counts dice, so that can be read in two ways.");
            return Err(Misreading::new(reason)
                .write(format!("{dice}{bonus} {rest}"), "to change each die")
                .write(format!("({head}){bonus}"), "to change the count")
                .keeping_what_parses());
        }
        let needs_brackets = match line.expr {
            Expr::Binary(..) | Expr::Negated(_) => binds_tighter,
            _ => is_count && (binds_tighter || is_added_to || self.text.trim_end().ends_with('+')),
        };
        self.text += &if needs_brackets { format!("({head})") } else { head };

        let test = line.typed.split_once(&line.typed_dice).map_or("", |(_, test)| test);
        if !test.is_empty() {
            ensure!(is_first, "“{name}” is a test, so it can only begin a roll, as in {name}+1.");
            self.test = Some(test.to_owned());
        }
        Ok(())
    }

    fn take_line(&mut self) -> String {
        let text = std::mem::take(&mut self.text).trim().to_owned();
        let Some(test) = self.test.take() else { return text };
        let dice_end = parse(&text, Dialect::Current).ok().and_then(|notation| {
            let dice = &notation.lines.first()?.typed_dice;
            Some(text.find(dice)? + dice.len())
        });
        let (dice, rest) = text.split_at(dice_end.unwrap_or(text.len()));
        format!("{dice}{test}{rest}")
    }
}

/// Moves past one sign, word or list of faces. True if dice could come next.
fn skip_token(cursor: &mut Cursor) -> bool {
    if line::eat_versus(cursor) || cursor.says("damage|plus|minus") {
        return true;
    }
    let (next, word) = (cursor.peek(), cursor.word());
    cursor.at = cursor.next_at() + word.chars().count().max(1);
    if next == Some('[') {
        cursor.take_until(&[']', ';']);
    }
    // The sign of `4+ volley` is a target's, and a label follows it.
    let is_target = cursor.is_after_space()
        && cursor.at >= 2
        && cursor.moved_to(cursor.at - 2).touches_digit()
        && !cursor.sees_digit();
    matches!(next, Some('*' | '/' | '(')) || (matches!(next, Some('+' | '-')) && !is_target)
}

/// `morale-2` folds as `morale 2` does, but subtracts.
fn subtracts(name: &str) -> bool {
    name.split(['-', '−', '–']).skip(1).any(|rest| rest.trim().parse::<u32>().is_ok())
}

/// The same roll with so many dice, if it has one.
fn resized(line: &Line, size: i128) -> Option<String> {
    let Expr::Pool(pool) = &line.expr else { return None };
    let die = line.typed_dice.strip_prefix('1').unwrap_or(&line.typed_dice);
    let gap = if die.starts_with(['d', 'D', ' ']) { "" } else { " " };
    (pool.size == Expr::Number(1)).then(|| format!("{size}{gap}{die}"))
}
