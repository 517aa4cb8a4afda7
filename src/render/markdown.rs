//! Text as Discord's markdown. Every span is escaped here, so users' text stays text.

use crate::engine::Text;
use crate::engine::text::Span;
use crate::engine::words::clip;

/// Separates two marks that would otherwise be read as one. It takes no room.
const GAP: char = '\u{200b}';

const SUITS: [char; 4] = ['♠', '♥', '♦', '♣'];
/// Unicode's selectors for the text glyph and the emoji. They take no room.
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';

pub fn lines(lines: &[Text]) -> String {
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// In UTF-16 units, the strictest way in which Discord may count.
pub fn length(text: &[Text]) -> usize {
    lines(text).encode_utf16().count()
}

/// Most text is far too short to need measuring.
pub fn fits(text: &[Text], room: usize) -> bool {
    let most = |span: &Span| match span {
        Span::Plain(words) => 2 * words.len(),
        Span::Strong(words)
        | Span::Struck(words)
        | Span::Code(words)
        | Span::Link(words)
        | Span::Small(words) => 2 * words.len() + 6,
        Span::Player(_) | Span::Time(_) | Span::Channel(_) => 64,
    };
    let most = text.len() + text.iter().flat_map(|line| &line.0).map(most).sum::<usize>();
    most <= room || length(text) <= room
}

pub fn line(text: &Text) -> String {
    let mut out = String::new();
    for span in &text.0 {
        match span {
            Span::Plain(words) => push_escaped(&mut out, words),
            Span::Strong(words) => push_between(&mut out, "**", words),
            Span::Struck(words) => push_between(&mut out, "~~", words),
            Span::Code(words) if words.trim().is_empty() => {}
            Span::Code(words) => {
                // Nothing escapes a backtick inside code, so a look-alike stands in.
                let words = words.replace('`', "ˋ").replace('\n', " ");
                push_mark(&mut out, "`");
                out.push_str(&words.replace('@', &format!("@{GAP}")));
                out.push('`');
            }
            Span::Small(words) => out.push_str(&format!("\n-# {}", escape(words))),
            Span::Player(_) => out.push_str(&Text::from(span.clone()).to_string()),
            Span::Time(seconds) => out.push_str(&format!("<t:{seconds}:f> (<t:{seconds}:R>)")),
            Span::Channel(id) => out.push_str(&format!("<#{id}>")),
            Span::Link(address) => out.push_str(&format!("<{address}>")),
        }
    }
    mark_suits(out)
}

pub fn escape(words: &str) -> String {
    let mut out = String::new();
    push_escaped(&mut out, words);
    mark_suits(out)
}

/// For a button, a menu or the like, which takes no markdown and at most this many characters.
pub fn label(words: &str, most: usize) -> String {
    mark_suits(clip(words, most - words.matches(SUITS).count().min(most / 2)))
}

/// A bare suit is drawn as an emoji, and the black ones all but vanish in the dark theme.
fn mark_suits(words: String) -> String {
    if !words.contains(SUITS) {
        return words;
    }
    let mut out = String::new();
    for letter in words.chars() {
        if SUITS.contains(&letter) {
            out.extend([letter, AS_TEXT]);
        } else if !(matches!(letter, AS_TEXT | AS_EMOJI) && out.ends_with(AS_TEXT)) {
            out.push(letter);
        }
    }
    out
}

/// For text that comes back, since a user may have copied it from a message or a suggestion.
pub fn unmark_suits(words: &str) -> String {
    words.replace(AS_TEXT, "")
}

fn push_mark(out: &mut String, mark: &str) {
    if out.ends_with(['*', '~', '`']) {
        out.push(GAP);
    }
    out.push_str(mark);
}

fn push_between(out: &mut String, mark: &str, words: &str) {
    if words.trim().is_empty() {
        return out.push_str(words);
    }
    push_mark(out, mark);
    // Inside a mark, Discord may read a heading or a list as if the line began there.
    out.push_str(&escape(words));
    push_mark(out, mark);
}

fn push_escaped(out: &mut String, words: &str) {
    for (at, letter) in words.char_indices() {
        let rest = &words[at + letter.len_utf8()..];
        let lead = || out.rsplit('\n').next().unwrap_or_default().trim_start();
        let ends_word = rest.is_empty() || rest.starts_with(char::is_whitespace);
        let live = match letter {
            '\\' | '*' | '_' | '~' | '`' | '|' | '[' | ']' | '<' => true,
            '#' | '>' => lead().is_empty(),
            '-' | '+' => (ends_word || rest.starts_with('#')) && lead().is_empty(),
            '.' => ends_word && !lead().is_empty() && lead().chars().all(|c| c.is_ascii_digit()),
            ':' => rest.starts_with("//"),
            _ => false,
        };
        if live {
            out.push('\\');
        }
        out.push(letter);
        if letter == '@' {
            out.push(GAP);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::text::code;
    use crate::engine::{strong, text};

    #[test]
    fn users_text_stays_text() {
        assert_eq!(escape("# [a](https://b) ||c||"), r"\# \[a\](https\://b) \|\|c\|\|");
        assert_eq!(escape("a\n- b\n 1. c\n> d\n-# e"), "a\n\\- b\n 1\\. c\n\\> d\n\\-# e");
        assert_eq!(escape("@everyone <@1>"), "@\u{200b}everyone \\<@\u{200b}1>");
    }

    #[test]
    fn the_densest_markup_does_not_fit_in_less_than_its_length() {
        let marked = [strong("*"), strong("@"), code("@"), "*".into(), Span::Time(i64::MIN).into()];
        for line in marked.map(|span| [Text::join(vec![span; 3], "")]) {
            assert!(fits(&line, length(&line)) && !fits(&line, length(&line) - 1), "{line:?}");
        }
    }

    #[test]
    fn every_suit_is_marked_once_and_a_label_still_fits() {
        let marked = line(&text!["A♠ ", strong("2♥\u{fe0f}"), code("3♦\u{fe0e}")]);
        assert_eq!(marked, "A♠\u{fe0e} **2♥\u{fe0e}**\u{200b}`3♦\u{fe0e}`");
        assert_eq!(label("K♣ Q♣", 7), "K♣\u{fe0e} Q♣\u{fe0e}");
        assert_eq!(label("K♣ Q♣", 6), "K♣\u{fe0e} …");
        assert_eq!(label(&"♣".repeat(80), 80).chars().count(), 79);
    }

    #[test]
    fn a_bold_name_is_no_heading() {
        assert_eq!(line(&strong("# a")), r"**\# a**");
    }

    #[test]
    fn arithmetic_is_left_alone() {
        assert_eq!(escape("-1 + 2 - 3 > 1.5 #1"), "-1 + 2 - 3 > 1.5 #1");
    }

    #[test]
    fn a_name_cannot_close_the_mark_around_it() {
        assert_eq!(line(&text![strong("a*"), code("b`")]), "**a\\*\u{200b}**\u{200b}`bˋ`");
    }
}
