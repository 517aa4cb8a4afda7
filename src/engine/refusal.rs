//! Saying no.

/// Why something was not done: what is wrong, and what would work. It is shown as plain text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Refusal {
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

/// Returns a [`Refusal`] with this formatted reason.
macro_rules! refuse {
    ($($reason:tt)+) => {
        return Err($crate::engine::Refusal(format!($($reason)+)).into())
    };
}

/// Refuses unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            $crate::engine::refuse!($($reason)+)
        }
    };
}

pub(crate) use {ensure, refuse};

/// Why a change was not made.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Our fault, not the user's.
    #[error("{0}")]
    Broken(String),
}

impl From<serde_json::Error> for Failure {
    /// serde's own message may quote a secret.
    fn from(error: serde_json::Error) -> Self {
        Failure::Broken(format!(
            "unreadable JSON ({:?}, column {})",
            error.classify(),
            error.column()
        ))
    }
}
