//! One cell's value, as people and spreadsheets write it.

use crate::engine::words::fold;

/// A whole number, also as a spreadsheet writes it: `14.0`, `14,00`, `'+3`, `1.4E+01`, `2,080`.
pub fn number(text: &str) -> Option<i32> {
    let text = text.trim().trim_start_matches(['\'', '=']).replace(['−', '–', '—'], "-");
    let groups: Vec<&str> = text.split([',', '.', ' ', '\'']).collect();
    let in_thousands = groups.iter().skip(1).all(|group| group.len() == 3);
    let grouped = groups.concat().parse::<i64>().ok().filter(|_| in_thousands);
    let number = grouped.map(|it| it as f64).or(text.replace(',', ".").parse().ok())?;
    (number.fract() == 0.0).then_some(number as i32)
}

/// Spreadsheets write their tick boxes in the language of their menus.
pub fn yes_or_no(word: &str) -> Option<bool> {
    const YES: &str = "yes y true t x ✓ ✔ ✅ ☑ wahr vrai verdadero vero waar ja oui si";
    const NO: &str = "no n false f ✗ ❌ ☐ falsch faux falso onwaar nein non";
    let folded = fold(word.trim_end_matches('\u{fe0f}'));
    let among = |words: &str| words.split(' ').any(|word| word == folded);
    match number(word) {
        Some(number @ (0 | 1)) => Some(number == 1),
        _ => (among(YES) || among(NO)).then(|| among(YES)),
    }
}
