//! Reading the words that explain part of a roll: `2d6+1[leader]` and `(Morale) 2d6`.

use super::cursor::Cursor;
use super::die::sees_die;
use super::{label, pool};
use crate::dice::syntax::Expr;

/// `(Morale)`, `[Morale]` or `Morale:`, if dice come after it.
pub fn leading(cursor: &mut Cursor) -> Option<String> {
    let mut ahead = *cursor;
    let name = bracketed(&mut ahead).or_else(|| {
        let is_words = ahead.reads_words() && ahead.peek()?.is_alphabetic() && !sees_die(ahead);
        let name = is_words.then(|| ahead.take_until(&[':', ';', '#']))?;
        ahead.eat(":").then_some(name)
    })?;
    // `(attacks)d6` is a saved roll's number of dice.
    let is_size = cursor.peek() == Some('(') && !ahead.is_after_space() && sees_die(ahead);
    let has_dice = ahead.peek() == Some('(') || pool::sees_pool(ahead.past_number());
    cursor.commit(ahead, (has_dice && !is_size).then_some(name))
}

/// The operand with its note, if one follows. What could be a rule is left to the label's reader.
pub fn trailing(cursor: &mut Cursor, operand: Expr) -> Expr {
    let mut ahead = *cursor;
    let explains_number = cursor.peek() == Some('[') && operand.constant().is_some();
    let note = bracketed(&mut ahead).filter(|it| explains_number || label::is_plain(it, &operand));
    match cursor.commit(ahead, note) {
        Some(note) => Expr::Noted(operand.into(), note),
        None => operand,
    }
}

/// Words in brackets of either kind. Round ones that begin as a roll does are not words.
pub fn bracketed(cursor: &mut Cursor) -> Option<String> {
    let (mut ahead, close) = match cursor.peek().filter(|_| cursor.reads_words())? {
        '[' => (cursor.past("[")?, "]"),
        '(' => (cursor.past("(").filter(|&inside| begins_words(inside))?, ")"),
        _ => return None,
    };
    let words = ahead.take_until(&[']', ')', ';']);
    let is_note = ahead.eat(close) && words.contains(char::is_alphabetic);
    cursor.commit(ahead, is_note.then_some(words))
}

fn begins_words(cursor: Cursor) -> bool {
    let is_word = cursor.peek().is_some_and(char::is_alphabetic) && !sees_die(cursor);
    (is_word && cursor.after("avd").is_none()) || super::target::sees_ordinal(cursor)
}
