//! What stands before the words of an outline's line, and how deep that puts it.

const TAB: usize = 4;
const BULLETS: &str = "-‐‑−–*+>•●·‣⁃\u{f0b7}";
/// Below every Markdown heading.
pub(super) const BODY: usize = usize::MAX;

/// Greater is deeper. Only the order matters, so any steady habit of indenting works.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Margin {
    pub heading: usize,
    pub indent: usize,
    pub dashes: usize,
}

impl Margin {
    pub const FLUSH: Margin = Margin { heading: BODY, indent: 0, dashes: 0 };

    /// The margin of a line, and the words after it.
    pub fn split(line: &str) -> (Margin, &str) {
        let mut margin = Margin::FLUSH;
        let unhashed = line.trim_start().trim_start_matches('#');
        let hashes = line.trim_start().len() - unhashed.len();
        // `#1 Platoon` is a name.
        if hashes > 0 && !unhashed.starts_with(|letter: char| letter.is_ascii_digit()) {
            margin.heading = hashes;
            return (margin, unhashed.trim_matches([' ', '#']));
        }
        let mut rest = line;
        while let Some(letter) = rest.chars().next() {
            let after = &rest[letter.len_utf8()..];
            match letter {
                ' ' | '\t' if margin.dashes > 0 => {}
                // What `tree` draws, and a spreadsheet's empty cells.
                ' ' | '│' | '├' | '└' | '─' => margin.indent += 1,
                '\t' | ',' | ';' if margin.dashes == 0 => {
                    margin.indent += TAB - margin.indent % TAB
                }
                '*' if opens_emphasis(rest) => break,
                _ if BULLETS.contains(letter) => margin.dashes += 1,
                // Phones turn two hyphens into a long dash.
                '—' => margin.dashes += 2,
                // A word processor's second and third bullets, which lose their indent when pasted.
                '◦' | '○' => margin.dashes += 2,
                'o' if after.starts_with('\t') => margin.dashes += 2,
                '▪' | '■' | '\u{f0a7}' => margin.dashes += 3,
                _ => break,
            }
            rest = after;
        }
        (margin, rest.trim_end_matches([' ', '\t', ',', ';']))
    }
}

fn opens_emphasis(text: &str) -> bool {
    let inner = text.trim_start_matches('*');
    !inner.starts_with([' ', '\t']) && inner.contains('*')
}
