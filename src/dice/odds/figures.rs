//! Odds as text.

use super::{Odds, OddsRow, TAIL};
use crate::engine::{Text, strong, text, words};

/// As many figures as can be taken in at a glance: a `d66` just fits.
const MOST_FIGURES: usize = 40;

/// Of a long run of results, those at either end that are together rarer than this are not shown.
const TOO_RARE_TO_SHOW: f64 = 0.0005;

/// Never 0% or 100% for what is merely unlikely or likely.
pub fn percent(chance: f64, is_certain: bool) -> String {
    match chance * 100.0 {
        _ if is_certain => "100%".to_owned(),
        0.0 => "0%".to_owned(),
        ..0.01 => "<0.01%".to_owned(),
        percent @ ..9.995 => format!("{percent:.2}%"),
        percent @ ..=99.9 => format!("{percent:.1}%"),
        _ => ">99.9%".to_owned(),
    }
}

impl Odds<'_> {
    pub fn heading(&self) -> Text {
        match self.word {
            Some(word) => text![self.line.heading(), " · dice showing ", strong(word)],
            None => self.line.heading(),
        }
    }

    pub fn summary(&self) -> Vec<Text> {
        let mut lines = Vec::new();
        if let Some((passes, fails)) = self.passes_and_fails() {
            lines.push(text!["Passes ", strong(passes), ", fails ", fails]);
        }
        lines.extend(self.wins_and_ties());
        let mean = strong(self.rounded_mean());
        let of = if self.contest.is_some() { "Mean lead " } else { "Mean " };
        lines.push(text![of, mean, " · ", self.likeliest_in_words(), self.range_in_words()]);
        if let repeats @ 2.. = self.line.repeats {
            lines.push(format!("These are the odds of each of the {repeats} rolls.").into());
        }
        if self.tail_is_cut {
            let cut =
                format!("Explosions have no end, so a tail with a chance below {TAIL:e} is cut.");
            lines.push(cut.into());
        }
        lines
    }

    pub(super) fn passes_and_fails(&self) -> Option<(String, String)> {
        let chance = |passing: bool| {
            let pass = self.line.pass?;
            let those = self.outcomes.iter().filter(|outcome| pass.has(outcome.value) == passing);
            Some(those.map(|outcome| outcome.chance).sum::<f64>())
        };
        let (passes, fails) = (chance(true)?, chance(false)?);
        // What was cut from the tail may lie on either side.
        let floor = if self.is_open_ended() { f64::MIN_POSITIVE } else { 0.0 };
        let (passes, fails) = (passes.max(floor), fails.max(floor));
        Some((percent(passes, fails == 0.0), percent(fails, passes == 0.0)))
    }

    /// Each side's chance to win and to double the other, and the chance of a tie.
    pub(super) fn wins_and_ties(&self) -> Option<Text> {
        let (contest, sides) = (self.contest?, self.line.against.as_ref()?.sides());
        let total = contest.wins[0] + contest.tie + contest.wins[1];
        let share = |chance: f64| percent(chance, chance >= total);
        let [first, second] = [0, 1].map(|side| {
            let doubling = format!(" (doubling {})", share(contest.doubles[side]));
            text![sides[side], " ", strong(share(contest.wins[side])), doubling]
        });
        Some(text!["Wins: ", first, " · ", second, " · a tie ", share(contest.tie)])
    }

    pub(super) fn rounded_mean(&self) -> String {
        let mean = format!("{:.2}", self.mean());
        match mean.trim_end_matches('0').trim_end_matches('.') {
            "-0" => "0".to_owned(),
            mean => mean.to_owned(),
        }
    }

    pub(super) fn likeliest_in_words(&self) -> Text {
        let likeliest = self.likeliest();
        let chance = likeliest.first().map_or_else(String::new, |first| self.exactly(first));
        let values = likeliest.iter().map(|outcome| outcome.value);
        match likeliest.len() {
            1 => text!["likeliest ", strong(words::all_of(values)), format!(" ({chance})")],
            all if all == self.outcomes.len() => {
                format!("all {all} results equally likely ({chance} each)").into()
            }
            _ => {
                text!["likeliest ", strong(words::some_of(values, 5)), format!(" ({chance} each)")]
            }
        }
    }

    /// Some results are missing: those past the cut, or those too rare for a float.
    fn is_open_ended(&self) -> bool {
        self.tail_is_cut || self.outcomes.iter().any(|outcome| outcome.chance < 1e-280)
    }

    fn range_in_words(&self) -> String {
        match self.outcomes.as_slice() {
            [first, .., last] if !self.is_open_ended() => {
                format!(" · from {} to {}", first.value, last.value)
            }
            _ => String::new(),
        }
    }

    fn exactly(&self, outcome: &OddsRow) -> String {
        percent(outcome.chance, self.outcomes.len() == 1)
    }

    fn or_more(&self, outcome: &OddsRow) -> String {
        percent(outcome.at_least, self.outcomes.first() == Some(outcome))
    }

    /// All the results if they are few, or else those that anyone will ever roll.
    pub(super) fn likely(&self, few: usize) -> &[OddsRow] {
        let outcomes = self.outcomes.as_slice();
        if outcomes.len() <= few && !self.tail_is_cut {
            return outcomes;
        }
        // A flat run, such as one large die's, has no tails to leave out.
        let tall = self.likeliest().first().map_or(0.0, |peak| peak.chance / 10.0);
        let matters = |outcome: &OddsRow| {
            let at_most = 1.0 - outcome.at_least + outcome.chance;
            outcome.chance >= tall || at_most.min(outcome.at_least) >= TOO_RARE_TO_SHOW
        };
        let start = outcomes.iter().position(matters).unwrap_or(0);
        &outcomes[start..=outcomes.iter().rposition(matters).unwrap_or(start)]
    }

    /// The likely results, thinned to round numbers where they are many.
    fn figures(&self) -> Vec<&OddsRow> {
        let likely = self.likely(MOST_FIGURES);
        let step = words::round_step(likely.len().div_ceil(MOST_FIGURES));
        let start = likely.iter().take(step).position(|outcome| outcome.value % step as i64 == 0);
        likely.iter().skip(start.unwrap_or(0)).step_by(step).collect()
    }

    /// Whether [`Self::at_least`] gives every result.
    pub fn is_given_in_full(&self) -> bool {
        self.figures().len() == self.outcomes.len()
    }

    /// `At least: 2 100% · 3 97.2% · …`
    pub fn at_least(&self) -> Text {
        let figure = |outcome: &OddsRow| text![strong(outcome.value), " ", self.or_more(outcome)];
        text![
            if self.contest.is_some() { "A lead of at least: " } else { "At least: " },
            Text::join(self.figures().into_iter().map(figure), " · ")
        ]
    }

    /// Every result, with the chance of exactly that and of at least that.
    pub fn table(&self) -> String {
        let heading = ["result", "exactly", "at least"].map(str::to_owned);
        let row = |outcome: &OddsRow| {
            [outcome.value.to_string(), self.exactly(outcome), self.or_more(outcome)]
        };
        let rows = [heading].into_iter().chain(self.outcomes.iter().map(row));
        rows.map(|[value, exactly, or_more]| format!("{value:>8} {exactly:>9} {or_more:>9}\n"))
            .collect()
    }
}
