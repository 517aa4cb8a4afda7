//! The entries of one line of a list.

use super::item::{Item, unemphasised};
use super::{MOST_LETTERS, count, headings};
use crate::engine::Refusal;
use crate::engine::sheet::{clean, split};

/// What joins a name to its description.
const JOINTS: [&str; 5] = [" - ", " – ", " — ", ": ", "- "];
/// What may stand between two entries on a line, in place of a comma.
const LINKS: [&str; 8] = ["and", "plus", "+", "&", "-", "*", "–", "—"];
/// No entry that is looked for in a run of them is longer.
const MOST_WORDS: usize = 16;

/// A heading has none.
pub fn entries(text: &str, is_one_line: bool) -> Result<Vec<Item>, Refusal> {
    let is_heading =
        text.trim_start_matches('#').starts_with(' ') || unemphasised(text.trim()).ends_with(':');
    if is_heading && !is_one_line {
        return Ok(Vec::new());
    }
    let has_columns = !is_one_line && text.trim().contains('\t');
    let text = if is_one_line { text.to_owned() } else { text.trim().replace('\t', ": ") };
    if let Some(item) = described(&text, is_one_line, has_columns)? {
        return Ok(vec![item]);
    }
    let parts = split(&text, &[',', ';', '，', '、', '•', '\t']).into_iter();
    let parts = parts.filter(|part| !clean(part).is_empty()).flat_map(run_together);
    let items = parts.map(|part| Item::read(&part)).collect::<Result<Vec<_>, _>>()?;
    // `Probe (4 cards) Order two units, or one leader.`
    let is_described = matches!(&items[..], [first, rest @ ..]
        if !first.description.is_empty() && !rest.iter().any(Item::is_counted));
    if is_described && !is_one_line { Ok(vec![Item::read(&text)?]) } else { by_side(items) }
}

/// In `French: 3x Foot, 2x Horse` the side goes before each name, to tell them from the enemy's.
fn by_side(mut items: Vec<Item>) -> Result<Vec<Item>, Refusal> {
    let mut side = String::new();
    for item in &mut items {
        if let Some((head, entry)) = item.typed.split_once(": ")
            && item.copies.is_none()
            && count::before(entry).is_some()
        {
            side = if headings::names_a_group(head) { String::new() } else { format!("{head}: ") };
            *item = Item::read(entry)?;
        }
        if item.copies.is_some() && item.pack().is_none() {
            item.name.insert_str(0, &side);
        }
    }
    Ok(items)
}

/// `Probe - Order two units, or one leader. (4 cards)`, whose commas part nothing.
fn described(text: &str, is_one_line: bool, has_columns: bool) -> Result<Option<Item>, Refusal> {
    let parts = split(text, &[',', ';']);
    let first = parts.first().copied().unwrap_or_default();
    let joints = JOINTS.iter().flat_map(|joint| first.match_indices(joint));
    let is_outside = |head: &str| head.matches('(').count() == head.matches(')').count();
    let ends_name = |&(at, _): &(usize, &str)| {
        let head = first[..at].trim();
        is_outside(head) && count::only(head).is_none()
    };
    let Some((at, joint)) = joints.filter(ends_name).min() else { return Ok(None) };
    let (head, tail) = (&text[..at], clean(&text[at + joint.len()..]));
    let is_entry = |part: &&str| part.contains(joint) || count::before(part.trim()).is_some();
    let is_prose = tail.split(' ').filter(|word| word.contains(char::is_alphabetic)).count() > 2;
    if !(is_prose || has_columns)
        || head.trim_start().starts_with(['"', '“'])
        || count::before(&tail).is_some()
        || parts[1..].iter().any(is_entry)
    {
        return Ok(None);
    }
    let (mut item, rest) = (Item::read(head)?, Item::read(&tail)?);
    let is_bracketed = count::bracket_after(tail.trim_end_matches('.')).is_some();
    let counts = !item.is_counted() && rest.is_counted() && (is_bracketed || rest.copies.is_some());
    let words = match counts {
        true => rest.stem(),
        false if rest.copies.is_some() => &tail,
        false => &rest.name,
    };
    let is_sentence = words.ends_with(['.', '!']) || words.chars().count() > MOST_LETTERS;
    if !(is_sentence || has_columns) && (is_one_line || !(counts || item.is_counted())) {
        return Ok(None);
    }
    item.description = format!("{joint}{words}");
    item.reshuffles |= rest.reshuffles;
    if counts {
        item.copies = rest.copies;
        item.number = rest.number.map(|number| count::Number { stem: item.name.clone(), ..number });
        item.typed = format!("{} ({})", item.name, item.likely_copies());
    }
    Ok(Some(item))
}

/// Parts `3x Feint and 2x Volley`, and lines that were pasted into an option, which joins them.
fn run_together(part: &str) -> Vec<String> {
    if part.contains(['"', '“']) {
        return vec![part.to_owned()];
    }
    let mut words: Vec<&str> = part.split_whitespace().collect();
    if let [first, rest @ ..] = &words[..]
        && LINKS.contains(first)
        && count::before(&rest.join(" ")).is_some()
    {
        words.remove(0);
    }
    let ending = words[words.len().saturating_sub(3)..].join(" ");
    let (mut entries, mut start) = (Vec::new(), 0);
    for (at, word) in words.iter().enumerate() {
        let link = LINKS.contains(word).then_some(*word);
        let next = at + usize::from(link.is_some());
        if (start + 1..start + MOST_WORDS).contains(&at) {
            let before = words[start..at].join(" ");
            let after = words[next..words.len().min(next + MOST_WORDS)].join(" ");
            if are_two(&before, &after, link, &ending) {
                entries.push(before);
                start = next;
            }
        }
    }
    entries.push(words[start..].join(" "));
    entries
}

/// Whether one entry ends with `before` and another starts with `after`.
fn are_two(before: &str, after: &str, link: Option<&str>, ending: &str) -> bool {
    let is_linked = link.is_some();
    let is_name =
        |text: &str| !text.is_empty() && (is_linked || !text.starts_with(char::is_lowercase));
    let leads = |text| count::before(text).is_some_and(|(_, name)| is_name(name));
    let is_pack = || Item::read(before).is_ok_and(|item| item.pack().is_some());
    let is_numbered = |text| count::unclear(text).is_some_and(|number| number.is_likely);
    let trails = || count::after(before).is_some() && count::after(ending).is_some();
    match count::before(before) {
        _ if is_linked && !after.is_empty() && is_pack() => true,
        None if link == Some("and") && is_numbered(before) && is_numbered(after) => true,
        Some((_, name)) => !name.is_empty() && !before.ends_with(':') && leads(after),
        None => after.starts_with(char::is_uppercase) && trails(),
    }
}
