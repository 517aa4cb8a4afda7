//! Telling words that could be a rule from a plain label. A doubt costs its player one tap, and a
//! rule taken for a label costs a wrong roll, so what is in doubt counts as a rule.

use super::cursor::{Cursor, NUMBER_WORDS};
use super::keep::{DROPPING, HIGHEST, KEEPING, LOWEST};
use super::line::VERSUS;
use super::pool::MODIFIERS;
use super::target::{self, OR_LESS, OR_MORE};
use crate::dice::syntax::Expr;

/// A rule wherever they stand.
const PHRASES: &str = "reroll|rerolls|rerolling|rerolled|rerollable|re roll|re rolls|re rolling|re rolled|re rollable|\
    twin linked|twinlinked|lethal hits|sustained hits|devastating wounds|dev wounds|killing blow|feel no pain|\
    ignores cover|ignore cover|ignoring cover|count double|counts double|count twice|counts twice|\
    with advantage|at advantage|adv|disadv|disadvantage|per die|each die|per dice|extra die|extra dice|\
    wild die|bonus die|penalty die|exploding dice|rounded up|rounded down|rounding up|rounding down|\
    auto wound|auto wounds|auto hit|auto hits|roll under|roll over|on doubles|on a double|on evens|on odds|\
    scatter die|scatter dice|artillery die|artillery dice|average die|average dice|avd";

/// A rule when a number follows.
const BEFORE_NUMBER: &str = "target|targets|tn|dc|ac|diff|difficulty|threshold|need|needs|needing|needed|requires|requiring|\
    beat|beats|beating|least|most|than|exactly|equal|equals|min|max|minimum|maximum|cap|capped|floor|limit|\
    plus|minus|times|add|adding|subtract|subtracting|less|multiply|multiplied|divide|divided|bonus|penalty|mod|modifier|drm|\
    best|worst|highest|lowest|top|bottom|middle|keep|keeping|drop|dropping|discard|discarding|remove|ignore|ignoring|\
    count|counting|explode|explodes|exploding|double|repeat|success|successes|fail|fails|failure|failures|botch|fumble|\
    crit|crits|critical|hit|hits|hitting|wound|wounds|wounding|save|saves|saving|sv|ward|fnp|invuln|bs|ws|\
    ap|rend|pen|penetration|pierce|piercing|damage|dmg|sustained|lethal|melta|blast|surge|anti|cleave|brutal|impact|deadly|\
    strength|str|toughness|ld|leadership|morale|command|cv|rating|bravery|courage|nerve|skill|quality|defence|defense|total|sum";

/// A rule before a number that the dice can reach and that counts nothing: `on 4`, not `on 4 guns`.
const BEFORE_SCORE: &str = "on|under|over|above|below|vs|v|versus|against|x";

/// A rule after a number.
const AFTER_NUMBER: &str = "plus|up|times|dice|die|damage|dmg|ap|rend|again|to hit|to wound|to save|to kill|to pass|\
    highest|lowest|best|worst|needed|to succeed";

/// A rule if the label has nothing but these and the [`FILLERS`].
const RULES: &str = "highest|lowest|higher|lower|best|worst|middle|median|average|mean|min|max|minimum|maximum|\
    keep|keeping|drop|dropping|discard|discarding|ignore|ignoring|sort|sorted|unsorted|unique|tally|count|counting|\
    half|halve|halved|double|doubled|doubles|triple|tripled|triples|pairs|matches|twice|thrice|again|rounded|nearest|\
    explode|explodes|exploding|explosive|aces|acing|penetrating|compounding|ended|odds|evens|odd|even|\
    adv|advantage|disadv|disadvantage|ones|twos|threes|fours|fives|sixes|tens|misses|failures|fails|\
    lethal|lethals|sustained|devastating|rending|poisoned|shred|crits|die|dice|each|separately|difference|multiplied|botches|less|more";
const FILLERS: &str = "the|a|an|and|or|with|without|no|of|on|to|as|is|are|all|any|only|then|per|by|up|down|open|\
    roll|rolls|result|results|take|pick|choose|use|high|low|hit|hits|wound|wounds|success|successes|one|two|three|round|cancel|\
    remove|subtract|face|faces|value|damage|total|sum|once|lose|both|just|throw|away|off|fail|miss|succeed";

/// Weapons' rules that have no number, which are rules after a target.
const KEYWORDS: &str = "torrent|blast|poison|hatred|hazardous|precision|pinning|tesla";

/// Other bots' modifiers, which are written with a number.
const LETTERS: &str = "f|b|s|c|m|u|x|p|cs|cf|df|sf|ms|mi|ma|ra|ds|km|kb|kw|xo|rk|hm|min|max|ob";

/// Things that are numbered, so that `squad 2` is a name.
const NUMBERED: &str = "turn|round|bound|phase|move|day|game|table|test|try|attempt|roll|shot|volley|attack|charge|wave|player|side|\
    unit|squad|section|team|group|platoon|company|troop|squadron|battery|battalion|regiment|brigade|division|corps|army|\
    gun|tank|panzer|truck|ship|boat|plane|mortar|mg|model|stand|base|figure|rank|file|line|column|\
    hex|square|zone|area|sector|hill|point|objective|building|house|bunker|bridge|room|route|range|level|no|number|mark|mk|type";
/// What comes before the name of a place, such as `to E4`.
const BEFORE_PLACE: &str = "hex|square|grid|zone|area|sector|to|at|from|in|into|on|the";

/// Whether nothing follows but the end, a sign, or another rule.
pub fn ends_clause(cursor: Cursor) -> bool {
    let joined = cursor.past_joiner();
    let others = "on|devastating|dev|invulnerable|armour|armor|kill|killing|tally|sixes";
    let starts = [PHRASES, BEFORE_NUMBER, VERSUS, others];
    let begins_rule = starts.into_iter().any(|words| joined.after(words).is_some())
        || super::stage::sees_to_step(joined);
    cursor.peek() == Some(',')
        || begins_rule
        || (joined.word().is_empty() && !target::sees_ordinal(joined))
}

/// Whether the number just read stands alone, unlike those of `2 Para` and `3 tanks`.
pub fn ends_number(cursor: Cursor) -> bool {
    let word = cursor.word();
    let is_joined = !cursor.is_after_space() && !word.is_empty();
    let is_counted = cursor.sees_capital() || word.ends_with('s') || word == "men";
    !is_joined && (ends_clause(cursor) || !is_counted)
}

/// Whether none of these words has to do with rolling.
pub fn is_name(words: &str) -> bool {
    let lower = words.to_lowercase();
    let last = lower.split_whitespace().last().unwrap_or_default();
    let is_purpose = is_among(last, "morale|command|leadership|damage|courage|nerve|skill");
    let goes_on =
        is_in_any(last, &[BEFORE_NUMBER, BEFORE_SCORE, FILLERS, "at|mortal|shock|pin|kill"]);
    !lower.split_whitespace().any(|word| is_in_any(word, &[RULES, PHRASES]))
        && (is_purpose || !goes_on)
}

/// The part of a label that could be a rule for these dice.
pub fn rule_within(label: &str, dice: &Expr) -> Option<String> {
    let pools = dice.pools();
    let highest = pools.iter().map(|pool| pool.die.highest()).max().unwrap_or(6);
    let size: i64 = pools.iter().map(|pool| pool.size.constant().unwrap_or(1)).sum();
    let typed = label.split(|it: char| it.is_whitespace() || ",()[]:".contains(it));
    let words = Words {
        typed: typed.filter(|word| !word.is_empty()).collect(),
        highest,
        // With room for a bonus.
        reach: highest.saturating_mul(size.max(1)).saturating_add(10),
        is_count: dice.count().is_some(),
    };
    let has_save =
        dice.count().is_some_and(|count| count.stages.iter().any(|stage| stage.step.is_save()));
    let is_cover =
        has_save && matches!(label.to_lowercase().as_str(), "cover" | "in cover" | "with cover");
    let is_advantage =
        highest == 20 && (0..words.typed.len()).any(|at| words.word(at) == "advantage");
    if is_cover || is_advantage || (words.are_all_rule() && label != "Max") {
        return Some(label.to_owned());
    }
    let span = (0..words.typed.len()).find_map(|at| words.rule_at(at))?;
    Some(words.typed[span].join(" "))
}

struct Words<'a> {
    typed: Vec<&'a str>,
    highest: i64,
    reach: i64,
    is_count: bool,
}

impl Words<'_> {
    /// In lower case, and empty past either end.
    fn word(&self, at: usize) -> String {
        let word = self.typed.get(at).map_or("", |word| word.trim_end_matches(['.', '!', '?']));
        word.to_lowercase().replace(['−', '–', '‑'], "-").replace('’', "'")
    }

    /// How many words from here are one of these phrases.
    fn phrase(&self, at: usize, phrases: &str) -> Option<usize> {
        let words = Vec::from_iter((at..self.typed.len()).take(3).map(|at| self.word(at)));
        (1..=words.len()).find(|&end| is_among(&words[..end].join(" ").replace('-', " "), phrases))
    }

    fn number(&self, at: usize) -> Option<i64> {
        let word = self.word(at);
        let spelled = NUMBER_WORDS.split('|').position(|it| it == word);
        word.parse().ok().or(spelled.map(|place| place as i64 + 1))
    }

    fn are_all_rule(&self) -> bool {
        let all: Vec<String> = (0..self.typed.len())
            .flat_map(|at| self.word(at).split('-').map(str::to_owned).collect::<Vec<_>>())
            .collect();
        let is_rule =
            |word: &String| is_among(word, RULES) || (self.is_count && is_among(word, KEYWORDS));
        // `and wounds` goes on with the rule before it.
        let goes_on = self.is_count && is_among(&self.word(0), "and|or|only");
        is_among(&all.join(" "), "round up|round down|take high|take low|high|low")
            || ((goes_on || all.iter().any(is_rule))
                && all.iter().all(|word| is_rule(word) || is_among(word, FILLERS)))
    }

    fn rule_at(&self, at: usize) -> Option<std::ops::Range<usize>> {
        let length = self
            .phrase(at, PHRASES)
            .or_else(|| self.choice_of_dice(at))
            .or_else(|| self.with_number(at));
        length.or_else(|| self.is_shorthand(at).then_some(1)).map(|length| at..at + length)
    }

    /// `drop the lowest`.
    fn choice_of_dice(&self, at: usize) -> Option<usize> {
        let rank = at + 1 + usize::from(self.word(at + 1) == "the");
        let is_verb = is_in_any(&self.word(at), &[KEEPING, DROPPING]);
        let is_rank = is_in_any(&self.word(rank), &[HIGHEST, LOWEST, "middle|ones|sixes"]);
        // `take the high ground` goes on to name something else.
        (is_verb && is_rank && self.counts_nothing(rank)).then_some(rank + 1 - at)
    }

    fn counts_nothing(&self, at: usize) -> bool {
        let next = self.word(at + 1);
        next.is_empty()
            || self.number(at + 1).is_some()
            || is_in_any(&next, &[RULES, FILLERS, BEFORE_NUMBER])
    }

    /// `target 4`, `on a 6`, `4 or more`, `cleave 1`.
    fn with_number(&self, at: usize) -> Option<usize> {
        if self.number(at).is_some_and(|number| number <= self.reach)
            && !is_among(&self.word(at.wrapping_sub(1)), NUMBERED)
        {
            let after = [AFTER_NUMBER, OR_MORE, OR_LESS]
                .into_iter()
                .find_map(|phrases| self.phrase(at + 1, phrases));
            let names_face = self.is_count && is_among(&self.word(at + 1), "kill|shock");
            return after.or(names_face.then_some(1)).map(|length| length + 1);
        }
        let word = self.word(at);
        let place = at + 1 + usize::from(is_among(&self.word(at + 1), "a|an|of|by|to|at|is"));
        let number = self.number(place)?;
        let is_digits = self.word(place).parse::<i64>().is_ok();
        let is_rule = if is_among(&word, BEFORE_NUMBER)
            || (self.word(at.wrapping_sub(1)), word.as_str()) == ("rapid".to_owned(), "fire")
        {
            number <= self.reach.max(30) && (at == 0 && is_digits || self.counts_nothing(place))
        } else if is_among(&word, BEFORE_SCORE)
            || (at == 0 && is_among(&word, "at|of|for|to|by|and|or|take|pick|choose|use"))
        {
            number <= self.reach
                && (self.counts_nothing(place) || (at == 0 && is_digits && is_among(&word, VERSUS)))
        } else {
            // Any game may have a keyword of its own, and a name would have a capital.
            let is_keyword = self.typed[at].chars().all(|it| it.is_ascii_lowercase() || it == '-')
                && word.len() > 2;
            let has_rating = is_digits
                && place == at + 1
                && number <= self.highest
                && self.counts_nothing(place);
            self.is_count && is_keyword && has_rating && !is_among(&word, NUMBERED)
        };
        is_rule.then_some(place + 1 - at)
    }

    /// `6s`, `f1`, `ap-1`, `5=shock`, `/2`, or another bot's bare letter.
    fn is_shorthand(&self, at: usize) -> bool {
        let (word, is_lower) = (self.word(at), !self.typed[at].contains(char::is_uppercase));
        let (letters, rest) =
            word.split_at(word.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(word.len()));
        let unsigned = rest.trim_start_matches(['-', '=', '/', '!']);
        let (digits, suffix) = unsigned
            .split_at(unsigned.find(|it: char| !it.is_ascii_digit()).unwrap_or(unsigned.len()));
        let Ok(number) = digits.parse::<i64>() else {
            let is_flag = at == 0 && is_lower && is_among(&word, "c|s|p|u|f|m|sa|sd|ul|nr|cs|cf");
            return is_flag && self.word(1).len() <= 3;
        };
        let (is_face, is_signed) = (number <= self.highest, unsigned.len() < rest.len());
        if letters.is_empty() {
            return is_signed
                || suffix.starts_with('=')
                || (is_face && matches!(suffix, "s" | "'s" | "x" | "-again"));
        }
        let is_place = is_among(&self.word(at.wrapping_sub(1)), BEFORE_PLACE);
        let is_modifier = MODIFIERS.contains(&letters) || (is_lower && is_among(letters, LETTERS));
        // `cleave-2`, but not `turn-2` or `Panzer-4`.
        let is_rated = is_lower && rest.starts_with('-') && letters.len() > 3 && number <= 4;
        (is_among(letters, BEFORE_NUMBER) && letters.len() > 1 && number <= self.reach.max(30))
            || rest.starts_with('=')
            || (is_modifier && !is_signed && is_face && !is_place)
            || (is_rated && !is_among(letters, NUMBERED))
    }
}

fn is_among(word: &str, words: &str) -> bool {
    words.split('|').any(|known| known == word)
}

fn is_in_any(word: &str, lists: &[&str]) -> bool {
    lists.iter().any(|words| is_among(word, words))
}
