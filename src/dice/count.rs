//! A count of dice: the stages of an attack, and its damage.

use super::die::Faces;
use super::syntax::{Expr, Reroll};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// Never empty. Each after the first rolls one die for each that the last let through.
    pub stages: Vec<Stage>,
    pub damage: Option<Damage>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub step: Step,
    pub target: Faces,
    /// Added to each die.
    pub bonus: i64,
    /// The first stage's reroll is its pool's.
    pub reroll: Option<Reroll>,
    pub critical: Option<Critical>,
}

/// What the best faces of a stage do. They are read before any bonus, and all are successes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Critical {
    pub faces: Faces,
    /// How many more successes each is worth.
    pub extra: Option<Expr>,
    /// A lethal hit skips the wound stage, and a devastating wound the save.
    pub skips: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub each: Expr,
    /// How many stages come before it. Any after it roll a die for each point.
    pub place: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Hit,
    Wound,
    Kill,
    Then,
    Save,
    Invulnerable,
    Ward,
    FeelNoPain,
}

impl Step {
    pub fn word(self) -> &'static str {
        match self {
            Self::Hit => "hit",
            Self::Wound => "wound",
            Self::Kill => "kill",
            Self::Then => "then",
            Self::Save => "save",
            Self::Invulnerable => "invuln",
            Self::Ward => "ward",
            Self::FeelNoPain => "fnp",
        }
    }

    /// A save lets through the dice that fail it.
    pub fn is_save(self) -> bool {
        matches!(self, Self::Save | Self::Invulnerable | Self::Ward | Self::FeelNoPain)
    }

    /// What the dice that it lets through are called.
    pub fn noun(self, number: i64) -> &'static str {
        match (self, number) {
            (Self::Hit, 1) => "hit",
            (Self::Hit, _) => "hits",
            (Self::Wound, 1) => "wound",
            (Self::Wound, _) => "wounds",
            (Self::Kill, 1) => "kill",
            (Self::Kill, _) => "kills",
            (Self::Then, 1) => "success",
            (Self::Then, _) => "successes",
            (Self::Save | Self::Invulnerable | Self::Ward | Self::FeelNoPain, _) => "unsaved",
        }
    }
}

impl Stage {
    pub fn new(step: Step, target: Faces) -> Self {
        Self { step, target, bonus: 0, reroll: None, critical: None }
    }

    pub fn successes(&self) -> Faces {
        self.target.before(self.bonus)
    }

    /// The faces that go on to the next stage.
    pub fn lets_through(&self) -> Faces {
        if self.step.is_save() { self.successes().failures() } else { self.successes() }
    }

    /// What its dice are called if they skip the next stage.
    pub fn skipping_word(&self) -> &'static str {
        if self.step == Step::Wound { "devastating" } else { "lethal" }
    }
}

impl Count {
    pub fn last_step(&self) -> Step {
        self.stages.last().map_or(Step::Hit, |stage| stage.step)
    }

    /// What its result is a number of.
    pub fn noun(&self, number: i64) -> &'static str {
        if self.damage.is_some() { "damage" } else { self.last_step().noun(number) }
    }

    /// The damage, if it is dealt after so many stages.
    pub fn damage_at(&self, place: usize) -> Option<&Expr> {
        self.damage.as_ref().filter(|damage| damage.place == place).map(|damage| &damage.each)
    }

    /// What it rolls besides its pool's dice.
    pub fn amounts(&self) -> impl Iterator<Item = &Expr> {
        let extras = self.stages.iter().filter_map(|stage| stage.critical.as_ref()?.extra.as_ref());
        extras.chain(self.damage.iter().map(|damage| &damage.each))
    }
}
