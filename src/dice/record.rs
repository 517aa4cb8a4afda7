//! A roll as it is kept and shown, once its dice are off the table.

use serde::{Deserialize, Serialize};

use super::Rolled;
use crate::engine::{Text, text};

/// A hidden roll is stored as JSON, so its fields are a promise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Every die, and how each roll was read.
    pub full: Vec<Text>,
    /// Only the results.
    pub brief: Vec<Text>,
}

impl Rolled<'_> {
    /// The label, if there is one, goes on the first line.
    pub fn record(&self, label: &str) -> Record {
        let (mut full, mut brief) = (Vec::new(), Vec::new());
        for shown in self.shown() {
            let mut heading = shown.heading;
            if full.is_empty() && !label.is_empty() {
                heading.push(text![" · ", label]);
            }
            brief.push(text![heading.clone(), ": ", shown.totals]);
            full.push(heading);
            full.extend(shown.lines);
            full.push(format!("Read as: {}", shown.reading).into());
        }
        Record { full, brief }
    }
}
