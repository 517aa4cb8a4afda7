//! Each army as the reader knows it, with its losses first.

use maud::{Markup, html};

use super::passage::{Banners, text};
use crate::battle::army::{self, Standing};
use crate::engine::words::all_of;
use crate::engine::{EntryId, Side};
use crate::record::Record;

/// A longer order of battle is folded away.
const MOST_UNFOLDED: usize = 16;

impl Record<'_> {
    pub(super) fn army(&self, side: Side, banners: &Banners) -> Markup {
        let (game, name) = (self.game, self.sides[side.0].name);
        let lines = army::lines(self.forces, game.battle(), side, &self.reader);
        html! {
            div class=[banners.of(name)] {
                @if let Some((totals, lines)) = lines.split_first() {
                    h3 { (text(totals, banners)) }
                    (self.losses(side))
                    @if !lines.is_empty() { details open[lines.len() <= MOST_UNFOLDED] {
                        summary { "Order of battle" }
                        @for line in lines { p { (text(line, banners)) } }
                    } }
                }
            }
        }
    }

    fn losses(&self, side: Side) -> Markup {
        let is_known = self.game.knows(&self.reader, side);
        let Some(battle) = self.game.battle().filter(|_| is_known) else { return html! {} };
        let forces = self.forces;
        let ids = Vec::from_iter(forces.listed().filter(|&id| forces[id].side == side));
        let (mut lost, mut fallen, mut reduced) = (Vec::new(), Vec::new(), Vec::new());
        for &id in &ids {
            let (Standing { fate, strength, .. }, name) =
                (battle.standing(id, &self.reader), forces.name(id));
            fallen.extend(fate.fallen.then(|| name.to_owned()));
            match strength.zip(forces[id].strength) {
                _ if fate.lost => lost.push(name.to_owned()),
                Some((now, was)) if now < was => reduced.push(format!("{name} ({now} of {was})")),
                _ => {}
            }
        }
        let losses = [("Lost", lost), ("Fallen", fallen), ("Reduced", reduced)];
        let is_hidden = |&id: &EntryId| !self.reader.sees(forces.seat_of(id));
        html! {
            @for (what, names) in losses.iter().filter(|(_, names)| !names.is_empty()) {
                p { em { (what) ": " } (all_of(names)) "." }
            }
            @if battle.keeps_states_secret() && ids.iter().any(is_hidden) {
                p.status { "Losses are secret until the end." }
            } @else if losses.iter().all(|(_, names)| names.is_empty()) {
                p.status { "No losses were recorded." }
            }
        }
    }
}
