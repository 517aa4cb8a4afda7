//! A table's dice, and the totals at the start of a row. Both stand among other words, so they are
//! read more strictly than in a cell that can hold nothing else.

use super::Dice;
use crate::dice::{MOST_CHARACTERS, Notation};
use crate::engine::random::{Seed, Stream};
use crate::engine::sheet::{self, Kind, Range, Token};

/// No range is written longer, so no more of a line is tried.
const LONGEST_RANGE: usize = 40;
const MOST_DICE_WORDS: usize = 8;

pub fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

/// `2d6`, `D10`, `d%`, `2dAv` or `d[0-9]`, but not `Dawn`.
fn is_die(word: &str) -> bool {
    let word = word.to_lowercase();
    let rest = word.trim_start_matches(|it: char| it.is_ascii_digit() || "(\"*`".contains(it));
    let letters = rest.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
    let sides = rest.strip_prefix('d').unwrap_or_default();
    sides.starts_with(|it| is_digit(it) || "%[".contains(it))
        || ["dav", "avd", "df"].contains(&letters)
}

pub fn names_dice(text: &str) -> bool {
    text.split([' ', ':', '(']).any(is_die)
}

impl Dice {
    /// The longest run of words that is one roll with a total: `2d6+1` in `Weather (2d6+1), by day`.
    pub fn find(text: &str) -> Option<Self> {
        let words = text.split([' ', ':']).skip_while(|word| !word.split('(').any(is_die));
        let words: Vec<&str> = words.take(MOST_DICE_WORDS).collect();
        (1..=words.len()).rev().find_map(|length| {
            let run = words[..length].join(" ");
            let run = run.trim_matches([' ', '.', ',', ';', '*', '`', '"']);
            let inside = run.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
            let readings = [inside, Some(run), run.strip_suffix(')')];
            readings.into_iter().flatten().find_map(Self::read)
        })
    }

    fn read(typed: &str) -> Option<Self> {
        let notation: Notation =
            Some(typed).filter(|it| it.len() <= MOST_CHARACTERS)?.parse().ok()?;
        let odds = notation.quick_odds()?;
        let [odds] = &odds[..] else { return None };
        let is_total = odds.word.is_none() && odds.label().is_none() && odds.pass().is_none();
        let totals: Vec<_> = odds.outcomes.iter().map(|it| (it.value, it.chance)).collect();
        let is_one_roll = notation.roll(&mut Stream::loose(&Seed([0; 32]))).ok()?.rolls.len() == 1;
        let is_dice = is_total && is_one_roll && totals.len() > 1;
        is_dice.then(|| Self { typed: typed.to_owned(), notation, totals })
    }

    /// The lowest total and the highest.
    pub fn span(&self) -> (i64, i64) {
        (self.totals[0].0, self.totals[self.totals.len() - 1].0)
    }

    /// Whether the dice skip these totals, as `d66` does 17 to 20.
    pub fn skips(&self, gap: Range) -> bool {
        let (from, to) = (gap.from.map_or(i64::MIN, i64::from), gap.to.map_or(i64::MAX, i64::from));
        let below = self.totals.partition_point(|(total, _)| *total < from);
        below > 0 && self.totals.get(below).is_some_and(|(total, _)| *total > to)
    }
}

/// `6`, `2-5`, `11+`, `3 or less`, `2-` for 2 or less, `1, 2` or `96-00`.
pub fn range(text: &str) -> Option<Range> {
    let text = text.trim().trim_matches(['*', '\'']);
    if text.len() > LONGEST_RANGE || text.contains([':', '(', '%', '\t', '|']) {
        return None;
    }
    // A spreadsheet may write 1 as `1E+00`.
    if let Some(only) =
        sheet::number(text).filter(|it| text.contains("E+") && it.abs_diff(0) < 1_000_000)
    {
        return Some(Range { from: Some(only), to: Some(only) });
    }
    let mut tokens = sheet::tokens(text);
    // Percentile dice show 100 as 00.
    if let [_, .., last] = &mut tokens[..]
        && ["00", "000"].contains(&last.typed.as_str())
    {
        last.kind = Kind::Number(10_f64.powi(last.typed.len() as i32));
    }
    // A plus before a number is its sign.
    let signs = |pair: &[Token]| pair[0].kind == Kind::Sign('+') && pair[1].number().is_some();
    while let Some(at) = tokens.windows(2).position(signs) {
        if tokens[..at].last().is_some_and(|before| before.number().is_some()) {
            return None;
        }
        tokens.remove(at);
    }
    let is_joint = |token: &Token| token.is_any(&["or", "and"]) || token.kind == Kind::Break(',');
    let numbers: Vec<i32> = tokens.iter().filter_map(Token::whole).collect();
    if tokens.iter().all(|token| token.whole().is_some() || is_joint(token)) {
        // `1 2 hits` is a row of 1, and `1, 3` is no range.
        let is_run = numbers.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let is_joined = numbers.len() == 1 || tokens.len() > numbers.len() || text.contains('/');
        let (from, to) = (tokens.first()?.whole()?, tokens.last()?.whole()?);
        return (is_run && is_joined).then_some(Range { from: Some(from), to: Some(to) });
    }
    match &tokens[..] {
        [to, dash] if dash.kind == Kind::Sign('-') && !text.contains(' ') => {
            Some(Range { from: None, to: Some(to.whole()?) })
        }
        [first, ..] if first.kind == Kind::Sign('-') || first.is_any(&["to", "a", "on"]) => None,
        // `6 Over the top` and `4 On fire` are rows of one total.
        [.., before, last] if last.word().is_some() && !is_joint(before) => None,
        [.., last] if matches!(last.kind, Kind::Sign('-' | '=')) => None,
        tokens => Range::of(tokens),
    }
}

/// The totals and the result of a line such as `2-5: Rain`, `2-5, Rain`, `6. Fog` or `7+ Snow`.
pub fn row(line: &str) -> Option<(Range, &str)> {
    let line = line.trim_start_matches(['|', '\t', ' ', ',', ';']);
    let parted = |at: usize| Some((range(line.get(..at)?)?, line.get(at..)?));
    let marked = [":", "：", "\t", "|", ")", ". ", "= ", ";"].into_iter();
    let spaces =
        line.char_indices().take(LONGEST_RANGE).filter(|(_, it)| it.is_whitespace() || *it == '=');
    // In `6 -1 to hit` the dash is the result's own minus.
    let minus = line
        .match_indices(" -")
        .find(|(at, _)| line[..*at].ends_with(is_digit) && line[at + 2..].starts_with(is_digit));
    let spaces: Vec<usize> =
        spaces.map(|(at, _)| at).filter(|&at| minus.is_none_or(|(minus, _)| at <= minus)).collect();
    // In `5,6 Hold` the comma joins two totals, and in `5,6 hits` it ends one.
    let before_capital = spaces.iter().copied().find(|&at| {
        line[..at].contains(',') && line[at..].trim_start().starts_with(char::is_uppercase)
    });
    let ends =
        marked.filter_map(|mark| line.find(mark)).chain(before_capital).chain(line.find(','));
    let ends = ends.chain(spaces.into_iter().rev());
    let (totals, rest) = ends.chain([line.len()]).find_map(parted)?;
    // A dash before a number is the result's own minus.
    let rest = rest.trim_start();
    let dashed = rest.strip_prefix(['-', '–', '—']).filter(|after| after.starts_with(' '));
    let result = dashed.or(rest.strip_prefix([':', '：', '|', ')', '.', '=', ';', ',']));
    Some((totals, result.unwrap_or(rest)))
}
