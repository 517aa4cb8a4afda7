//! Opposed rolls: who won, by how much, and whether the loser was doubled.

use super::syntax::Expr;

/// The second side of a roll such as `d6+3 vs d6+2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opposition {
    pub expr: Expr,
    pub names: [Option<String>; 2],
}

impl Opposition {
    /// What the first and the second side are called.
    pub fn sides(&self) -> [&str; 2] {
        let unnamed = match self.expr.constant() {
            Some(_) => ["the roll", "the target"],
            None => ["the first", "the second"],
        };
        [0, 1].map(|side| self.names[side].as_deref().unwrap_or(unnamed[side]))
    }

    /// `8 against 4: the first wins by 4, doubled`.
    pub fn verdict(&self, scores: [i64; 2]) -> String {
        let [first, second] = scores;
        if first == second {
            return format!("{first} against {second}: a tie");
        }
        let (winner, loser) = if first > second { (0, 1) } else { (1, 0) };

        let doubled = if doubles(scores[winner], scores[loser]) { ", doubled" } else { "" };
        let outcome = match &self.names[winner] {
            // A name may be singular or plural, so it is never the subject of a verb.
            Some(name) => format!("a win for {name}"),
            None => format!("{} wins", self.sides()[winner]),
        };
        format!("{first} against {second}: {outcome} by {}{doubled}", first.abs_diff(second))
    }
}

/// Whether the loser scored half the winner's total, or less.
pub fn doubles(winner: i64, loser: i64) -> bool {
    winner > 0 && loser <= winner / 2
}
