//! What may have been meant by words that are not understood. Each guess keeps the meaning of what
//! was typed, and those that do not parse are dropped later.

use super::cursor::Cursor;
use super::die::sees_die;
use super::{EXAMPLES, Misreading, label, line, note, pool, rule_words, stage};
use crate::dice::count::Step;

/// How many words of a label may come before a rule that is then moved ahead of them.
const MOST_WORDS_MOVED: usize = 6;

/// The cursor is at the end of what was read.
pub fn meant(misreading: Misreading, cursor: Cursor) -> Misreading {
    let two_ways = [second_roll, multiplied, characteristic, beyond];
    if let Some(fixes) = two_ways.into_iter().find_map(|guess| guess(cursor)) {
        return fixes.into_iter().fold(misreading, |it, (dice, purpose)| it.write(dice, purpose));
    }
    let one_way = [mistyped_keep, mistyped_word, unbracketed, label_after_number, noted];
    let guesses = one_way.into_iter().filter_map(|guess| guess(cursor));
    guesses.chain(rules_first(cursor)).fold(misreading, Misreading::did_you_mean)
}

/// For a number with words after it, unless they are a marked label with no dice in it.
pub fn no_dice(cursor: Cursor) -> Option<Misreading> {
    let number = cursor.so_far();
    let misreading =
        Misreading::new(format!("{number} is only a number, so no die would be rolled."));
    if label::sees_mark(cursor) {
        let past_mark = cursor.moved_to(cursor.next_at() + 1);
        let times = if past_mark.sees_digit() { "x " } else { "x 1" };
        let repeated = cursor.amended(cursor.at..past_mark.next_at(), times);
        return sees_die(past_mark.past_number())
            .then(|| misreading.write(repeated, "for separate rolls"));
    }
    if second_roll(cursor).is_some() {
        return Some(meant(misreading, cursor));
    }
    // German, and the Scandinavian languages, have their own letter for a die.
    let foreign = cursor.after("w|t").filter(|after| after.touches_digit());
    Some(match (cursor.after("dice|shots|attacks"), foreign) {
        (Some(after), _) => misreading.did_you_mean(cursor.amended(cursor.at..after.at, "d6")),
        (_, Some(after)) => misreading.did_you_mean(cursor.amended(cursor.at..after.at, "d")),
        _ => Misreading::new(format!(
            "{misreading} I cannot read “{}” as dice. {EXAMPLES}",
            cursor.next_piece()
        )),
    })
}

type TwoWays = Option<[(String, &'static str); 2]>;

fn second_roll(cursor: Cursor) -> TwoWays {
    let mut ahead = cursor;
    ahead.eat(",");
    ahead.says("and");
    let gap = cursor.at..ahead.next_at();
    let is_number = cursor.so_far().chars().all(|typed| typed.is_ascii_digit());
    let is_apart = cursor.is_after_space() || cursor.peek() == Some(',');
    (pool::sees_pool(ahead.past_number()) && is_apart).then(|| {
        let separate = cursor.amended(gap.clone(), if is_number { "x " } else { "; " });
        [(cursor.amended(gap, "+"), "to add them"), (separate, "for separate rolls")]
    })
}

/// `2d6 x3`.
fn multiplied(cursor: Cursor) -> TwoWays {
    let mut after = cursor.after("x")?;
    let (times, dice) = (after.number()?, cursor.so_far());
    let size = if sees_die(cursor.moved_to(cursor.line_start)) { "1" } else { "" };
    let is_sum = dice.contains(['+', '-', ' ']);
    let product = if is_sum { format!("({dice})*{times}") } else { format!("{dice}*{times}") };
    let instead = |roll: String| cursor.amended(cursor.line_start..after.at, &roll);
    Some([
        (instead(product), "to multiply"),
        (instead(format!("{times}x {size}{dice}")), "for separate rolls"),
    ])
}

/// `2d6 Ld 8`. Games differ on whether such a test is passed by rolling under or over.
fn characteristic(cursor: Cursor) -> TwoWays {
    let mut ahead = cursor;
    line::eat_versus(&mut ahead);
    ahead =
        ahead.after("ld|leadership|morale|command|cv|staff rating|bravery|courage|nerve|skill")?;
    let number = ahead.number()?;
    let test = |sign| cursor.amended(cursor.at..ahead.at, &format!(" total {number}{sign}"));
    Some([(test('-'), "to roll that or less"), (test('+'), "to roll that or more")])
}

/// `2d6 under 9`, which some games take to include the 9.
fn beyond(cursor: Cursor) -> TwoWays {
    let mut ahead = cursor.after("roll|rolling|needing|to").unwrap_or(cursor);
    let is_under = ahead.says("under|below|less than");
    if !is_under && !ahead.says("over|above|more than|beat") {
        return None;
    }
    let number = ahead.number()?;
    let (sign, next) = if is_under { ('-', number - 1) } else { ('+', number.saturating_add(1)) };
    let target = |number| cursor.amended(cursor.at..ahead.at, &format!(" {number}{sign}"));
    Some([(target(next), "if that number fails"), (target(number), "if it succeeds")])
}

/// `10d6 5 shock 6 kill`.
pub fn named_faces(cursor: Cursor) -> Option<String> {
    let rest = cursor.rest_of_line().replace(',', " ");
    let pieces: Vec<&str> = rest.split_whitespace().collect();
    let is_name =
        |word: &str| word.chars().all(char::is_alphabetic) && !matches!(word, "or" | "and" | "to");
    let entries = pieces.chunks(2).map(|entry| match entry {
        [face, name] if is_name(name) => Some(format!(" {face}={name}")),
        _ => None,
    });
    let tally: String = entries.collect::<Option<_>>()?;
    (pieces.len() > 2).then(|| cursor.with_rest(cursor.at, &tally))
}

/// `morale 2d6` as `2d6 morale`, and `Knights d6 vs Spears d6` with a colon after each name.
pub fn dice_first(start: Cursor) -> Option<String> {
    let to_dice = |mut cursor| {
        while !Cursor::sees_line_end(cursor) && !sees_die(cursor.past_number()) {
            cursor.skip_piece();
        }
        Some(cursor).filter(|dice| !dice.sees_line_end())
    };
    let dice = to_dice(start)?;
    let mut second = dice;
    while !second.sees_line_end() && !line::eat_versus(&mut second) {
        second.skip_piece();
    }
    if let Some(its_dice) = to_dice(second).filter(|its_dice| its_dice.at > second.at) {
        let between = format!(": {}:", start.quote(dice.at..its_dice.at));
        return Some(start.amended(dice.at..its_dice.at, &between));
    }
    let words = start.quote(start.after("roll").unwrap_or(start).at.min(dice.at)..dice.at);
    let words = words.strip_suffix(" of").unwrap_or(&words);
    Some(start.with_rest(start.at, &format!("{} {words}", dice.rest_of_line())))
}

/// `kz3` and `hk3`. Any other letters may be another bot's rule, which a guess would change.
fn mistyped_keep(cursor: Cursor) -> Option<String> {
    let word = cursor.word();
    let after = cursor.past(&word).filter(|after| after.touches_digit())?;
    let keep = match word.as_str() {
        "lk" | "kw" => "kl",
        "hk" | "kb" => "kh",
        "kh" | "kl" | "km" => return None,
        _ if word.len() == 2 && word.starts_with('k') => "kh",
        _ => return None,
    };
    Some(cursor.amended(cursor.next_at()..after.at, keep))
}

/// `totl 7+`.
fn mistyped_word(cursor: Cursor) -> Option<String> {
    let word = cursor.word();
    let after =
        cursor.past(&word).filter(|after| after.sees_digit() || stage::sees_target(*after))?;
    let others = ["total", "reroll", "sustained", "damage"];
    let mut known = stage::FIRST_STEPS.map(Step::word).into_iter().chain(others);
    let is_close = |name: &&str| {
        name.chars().next() == word.chars().next() && strsim::damerau_levenshtein(&word, name) == 1
    };
    Some(cursor.amended(cursor.next_at()..after.at, known.find(is_close)?))
}

/// `10d6 4+ (reroll 1s)`.
fn unbracketed(cursor: Cursor) -> Option<String> {
    let mut ahead = cursor;
    let inside = note::bracketed(&mut ahead)?;
    Some(cursor.amended(cursor.at..ahead.at, &format!(" {inside}")))
}

/// `2d6 vs 8 Morale`.
fn label_after_number(cursor: Cursor) -> Option<String> {
    let mut ahead = cursor.past(&cursor.word())?;
    ahead.number()?;
    (ahead.is_after_space() && ahead.sees_capital()).then(|| ahead.inserted(" #"))
}

/// `2d6+1 leader -1 cover`.
fn noted(cursor: Cursor) -> Option<String> {
    let rest = cursor.rest_of_line();
    let is_term = |piece: &str| piece.starts_with(['+', '-']) && piece[1..].parse::<u32>().is_ok();
    let pieces: Vec<&str> = rest.split_whitespace().collect();
    let runs: Vec<&[&str]> = pieces.chunk_by(|a, b| !is_term(a) && !is_term(b)).collect();
    let is_words = |run: &&[&str]| run.iter().all(|piece| piece.chars().all(char::is_alphabetic));
    let spelled = runs.iter().map(|run| match run {
        [term] if is_term(term) => Some(format!(" {term}")),
        words => is_words(words).then(|| format!("[{}]", words.join(" "))),
    });
    let spelled: String = spelled.collect::<Option<_>>()?;
    (runs.len() > 2).then(|| cursor.with_rest(cursor.at, &spelled))
}

/// `2d6 rally +1` as `2d6 +1 # rally`, for each place where the rule could begin.
fn rules_first(cursor: Cursor) -> Vec<String> {
    let (mut rule, mut guesses) = (cursor, Vec::new());
    for _ in 0..MOST_WORDS_MOVED {
        rule.skip_piece();
        let words = cursor.quote(cursor.at..rule.at);
        let is_label =
            !words.contains(|it: char| it.is_ascii_digit()) && rule_words::is_name(&words);
        if is_label && !rule.sees_line_end() {
            guesses
                .push(cursor.with_rest(cursor.at, &format!(" {} # {words}", rule.rest_of_line())));
        }
    }
    guesses
}
