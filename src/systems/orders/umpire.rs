//! What written orders put on the neutral umpire's desk.

use super::turn::Phase;
use super::{Orders, View};
use crate::battle::desk::Matter;
use crate::engine::Actor;

impl Orders {
    /// An order is new until the next Command Phase opens, or the umpire has ruled on it.
    pub(super) fn new_orders(&self) -> Vec<Matter> {
        let view = View::new(self, &Actor { umpire: true, sees_all: true, ..Actor::default() });
        let oldest = self.turn - u32::from(self.phase == Phase::Movement);
        let new = view.transit.iter().filter(|transit| transit.is_unjudged_since(oldest));
        new.map(|transit| Matter::new("New orders", transit.sheet(&view), transit.answers(&view)))
            .collect()
    }
}
