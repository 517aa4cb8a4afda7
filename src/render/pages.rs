//! Long output is paged, never cut.

use super::markdown;
use crate::engine::Text;
use crate::engine::text::{Span, small};

/// Fills pages of at most `room` characters of markdown. There is always a first page.
pub fn pages(mut lines: Vec<Text>, room: usize) -> Vec<Vec<Text>> {
    if markdown::fits(&lines, room) {
        lines.drain(..lines.iter().take_while(|line| line.is_empty()).count());
        return vec![lines];
    }
    let mut pages = Vec::new();
    let (mut page, mut used) = (Vec::new(), 0);
    for line in lines.into_iter().flat_map(|line| wrap(line, room)) {
        let needs = width(&line);
        if used + needs > room {
            pages.push(std::mem::take(&mut page));
            used = 0;
        }
        if !(line.is_empty() && page.is_empty()) {
            used += needs + 1;
            page.push(line);
        }
    }
    pages.extend((pages.is_empty() || !page.is_empty()).then_some(page));
    pages
}

pub fn width(line: &Text) -> usize {
    markdown::length(std::slice::from_ref(line))
}

/// Breaks a line that no page could hold, between words where it has any.
fn wrap(line: Text, room: usize) -> Vec<Text> {
    if width(&line) <= room {
        return vec![line];
    }
    let mut parts = Vec::new();
    let (mut part, mut used) = (Text::default(), 0);
    for word in line.0.into_iter().flat_map(|span| words(span, room / 4)) {
        // A word alone is never narrower than in its line, but for the gap before a mark.
        let needs = width(&word) + usize::from(!matches!(word.0[..], [Span::Plain(_)]));
        if used + needs > room {
            parts.push(std::mem::take(&mut part));
            used = 0;
        }
        used += needs;
        part.push(word);
    }
    parts.push(part);
    parts
}

fn words(span: Span, longest: usize) -> Vec<Text> {
    let (words, kind): (_, fn(String) -> Span) = match span {
        Span::Plain(words) => (words, Span::Plain),
        Span::Strong(words) => (words, Span::Strong),
        Span::Struck(words) => (words, Span::Struck),
        Span::Code(words) => (words, Span::Code),
        Span::Small(words) => {
            let lines = words.chars().collect::<Vec<_>>();
            return lines.chunks(longest).map(|it| small(String::from_iter(it))).collect();
        }
        whole => return vec![whole.into()],
    };
    let mut pieces = Vec::new();
    for word in words.split_inclusive([' ', '\n']) {
        let letters: Vec<char> = word.chars().collect();
        pieces.extend(letters.chunks(longest).map(|piece| kind(piece.iter().collect()).into()));
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_lost_and_every_page_fits() {
        let lines: Vec<Text> =
            vec!["*".repeat(500).into(), "word ".repeat(200).into(), "🐎".repeat(300).into()];
        let whole: String = lines.iter().map(Text::to_string).collect();
        let pages = pages(lines, 100);
        assert!(pages.iter().all(|page| markdown::lines(page).encode_utf16().count() <= 100));
        assert_eq!(pages.iter().flatten().map(Text::to_string).collect::<String>(), whole);
    }

    #[test]
    fn no_lines_make_one_empty_page() {
        assert_eq!(pages(Vec::new(), 100), [[]]);
    }
}
