//! What Discord's clients make of a text. No grammar is published, so where they might find
//! formatting, this does.

use serde_json::Value;

/// After a suit, it asks for the text glyph and not the emoji. It shows as nothing.
pub(super) const AS_TEXT: char = '\u{fe0e}';

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Markup {
    Bold(String),
    Italic(String),
    Underline(String),
    Struck(String),
    Spoiler(String),
    Code(String),
    Heading,
    Subtext,
    Quote,
    List,
    MaskedLink(String),
    Link(String),
    /// A user, role, channel, command, emoji or time, with its brackets.
    Angle(String),
}

type Wrap = fn(String) -> Markup;

const PAIRS: [(&str, Wrap); 9] = [
    ("```", Markup::Code),
    ("``", Markup::Code),
    ("`", Markup::Code),
    ("**", Markup::Bold),
    ("__", Markup::Underline),
    ("~~", Markup::Struck),
    ("||", Markup::Spoiler),
    ("*", Markup::Italic),
    ("_", Markup::Italic),
];

/// Gives the words that a reader sees, and adds the formatting that took effect to `found`.
pub(super) fn render(source: &str, found: &mut Vec<Markup>) -> String {
    let mut shown = String::new();
    let mut rest = source;
    while let Some(next) = rest.chars().next() {
        if shown.is_empty() || shown.ends_with('\n') {
            found.extend(block(rest));
        }
        if let Some((words, after)) = inline(rest, found) {
            shown += &words;
            rest = after;
        } else {
            // A zero-width space shows as nothing.
            shown.extend(Some(next).filter(|next| *next != '\u{200b}'));
            rest = &rest[next.len_utf8()..];
        }
    }
    shown.replace(AS_TEXT, "")
}

/// Adds each text of a request that shows a suit as an emoji, which the dark theme all but hides.
pub(super) fn find_emoji_suits(json: &Value, found: &mut Vec<String>) {
    match json {
        Value::String(text) => {
            let mut after_suits = text.split(['♠', '♥', '♦', '♣']).skip(1);
            found.extend(after_suits.any(|rest| !rest.starts_with(AS_TEXT)).then(|| text.clone()));
        }
        Value::Array(items) => items.iter().for_each(|item| find_emoji_suits(item, found)),
        Value::Object(fields) => {
            let unshown = ["value", "custom_id", "attachments"];
            let shown = fields.iter().filter(|(name, _)| !unshown.contains(&name.as_str()));
            shown.for_each(|(_, value)| find_emoji_suits(value, found));
        }
        _ => {}
    }
}

fn block(line: &str) -> Option<Markup> {
    let (mark, _) = line.trim_start_matches(' ').split_once(' ')?;
    let numbered = mark.strip_suffix('.').is_some_and(|number| {
        !number.is_empty() && number.bytes().all(|digit| digit.is_ascii_digit())
    });
    match mark {
        "#" | "##" | "###" => Some(Markup::Heading),
        "-#" => Some(Markup::Subtext),
        ">" | ">>>" => Some(Markup::Quote),
        "-" | "*" => Some(Markup::List),
        _ => numbered.then_some(Markup::List),
    }
}

fn inline<'a>(source: &'a str, found: &mut Vec<Markup>) -> Option<(String, &'a str)> {
    if let Some(escaped) = source.strip_prefix('\\') {
        let mark = escaped.chars().next().filter(char::is_ascii_punctuation)?;
        return Some((mark.to_string(), &escaped[1..]));
    }
    if source.starts_with("http://") || source.starts_with("https://") {
        let end = source.find(|it: char| it.is_whitespace() || it == '<');
        let (link, after) = source.split_at(end.unwrap_or(source.len()));
        found.push(Markup::Link(link.to_owned()));
        return Some((link.to_owned(), after));
    }
    if let Some(inside) = source.strip_prefix('<') {
        let (inside, after) = inside.split_once('>')?;
        if inside.starts_with("http") {
            found.push(Markup::Link(inside.to_owned()));
            return Some((inside.to_owned(), after));
        }
        let live = ["@", "#", "/", ":", "a:", "t:", "id:"];
        live.iter().find(|start| inside.starts_with(**start))?;
        found.push(Markup::Angle(format!("<{inside}>")));
        return Some((format!("<{inside}>"), after));
    }
    if let Some(inside) = source.strip_prefix('[') {
        let (label, after) = split_unescaped(inside, "](")?;
        let (address, after) = after.split_once(')')?;
        found.push(Markup::MaskedLink(address.to_owned()));
        return Some((render(label, found), after));
    }
    PAIRS.iter().find_map(|(mark, wrap)| {
        let inside = source.strip_prefix(mark)?;
        let is_code = mark.starts_with('`');
        let (inside, after) = match is_code {
            true => inside.split_once(mark),
            false => split_unescaped(inside, mark),
        }
        .filter(|(inside, _)| !inside.is_empty())?;
        let words = match is_code {
            true => inside.trim_matches(' ').replace('\u{200b}', ""),
            false => render(inside, found),
        };
        found.push(wrap(words.clone()));
        Some((words, after))
    })
}

fn split_unescaped<'a>(source: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let mut escaped = false;
    for (at, next) in source.char_indices() {
        if !escaped && let Some(after) = source[at..].strip_prefix(mark) {
            return Some((&source[..at], after));
        }
        escaped = !escaped && next == '\\';
    }
    None
}
