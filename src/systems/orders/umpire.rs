//! What written orders put on the neutral umpire's desk.

use super::turn::Phase;
use super::{Orders, View, wording};
use crate::battle::desk::Matter;
use crate::engine::Actor;

impl Orders {
    /// An order is new until the umpire has ruled on it or carried on. With no step it stays for the
    /// next turn too, delivered or not, since the turn did not wait for them to read it.
    pub(super) fn new_orders(&self, steps: bool) -> Vec<Matter> {
        let view = View::new(self, &Actor { umpire: true, sees_all: true, ..Actor::default() });
        let oldest = self.turn.saturating_sub((!steps || self.phase == Phase::Movement).into());
        let new = view.transit.iter().filter(|transit| transit.is_unjudged_since(oldest));
        let new = new.map(|it| Matter::new("New orders", it.sheet(&view), it.answers(&view)));
        let delivered = view.news().filter(|it| !steps && it.docket.turn >= oldest.max(1));
        let delivered = delivered.map(|it| wording::arrival(&self.army, &self.code_words, it));
        new.chain(delivered.map(|text| Matter::new("Delivered already", text, []))).collect()
    }
}
