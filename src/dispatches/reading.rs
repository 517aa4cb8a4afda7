//! Reading dispatches: a player's own, the umpire's questions, and all of them at the end.

use super::letter::when;
use super::{Delivery, Dispatch, Dispatches, Fate, Party, TURNS_AT_HAND, in_full};
use crate::engine::{Actor, Notice};
use crate::forces::Forces;

impl Dispatches {
    /// What has lately reached a viewer, with the turn of its arrival, the latest last.
    pub fn received(&self, forces: &Forces, turn: u32, viewer: &Actor) -> Vec<(u32, Notice)> {
        let mut received: Vec<_> = (self.list.iter())
            .filter_map(|it| it.read_by(forces, viewer))
            .filter(|(arrived, _)| arrived + TURNS_AT_HAND > turn)
            .collect();
        received.sort_by_key(|(arrived, _)| *arrived);
        received
    }

    /// For the neutral umpire.
    pub fn questions(&self, forces: &Forces) -> impl Iterator<Item = Notice> {
        let (open, forces) = (self.list.iter().filter(|it| it.is_question), in_full(forces));
        open.map(move |it| it.letter.received(&forces, Some(it.left)))
    }

    /// For the neutral umpire.
    pub fn on_their_way(&self, forces: &Forces) -> impl Iterator<Item = Notice> {
        let travels = |it: &&Dispatch| it.copies.iter().any(|copy| copy.fate == Fate::OnItsWay);
        let forces = in_full(forces);
        self.list.iter().filter(travels).map(move |it| it.opened(&forces))
    }

    /// Each with when it left and what became of it.
    pub fn opened(&self, forces: &Forces) -> impl Iterator<Item = Notice> {
        let forces = in_full(forces);
        self.list.iter().map(move |it| it.opened(&forces))
    }

    /// Changes or removes what these seats have written to their friends, and nobody else has read.
    #[cfg(test)]
    pub fn disguise(
        &mut self,
        forces: &Forces,
        hider: &Actor,
        pick: &mut dyn FnMut(usize) -> usize,
    ) {
        let is_secret = |it: &Dispatch| {
            let is_unread = |copy: &Delivery| {
                matches!(copy.fate, Fate::OnItsWay | Fate::Undeliverable)
                    || copy.readers.iter().all(|&seat| hider.runs(seat))
                        && matches!(copy.fate, Fate::Arrived(_))
            };
            matches!(it.letter.from, Party::Commander(seat) if hider.runs(seat))
                && !it.letter.is_truce(forces)
                && it.copies.iter().all(is_unread)
        };
        self.list.retain(|it| !is_secret(it) || pick(3) > 0);
        for dispatch in self.list.iter_mut().filter(|it| is_secret(it)) {
            dispatch.letter.text = format!("Feint {}", pick(100));
        }
        self.count += pick(3) as u32;
    }
}

impl Dispatch {
    fn read_by(&self, forces: &Forces, viewer: &Actor) -> Option<(u32, Notice)> {
        let Self { letter, left, .. } = self;
        if letter.to == Party::Umpire {
            return viewer
                .sees_all
                .then(|| (*left, letter.received(&in_full(forces), Some(*left))));
        }
        let read = self.copies.iter().filter_map(|copy| match copy.fate {
            Fate::Arrived(turn) if copy.readers.iter().any(|&it| viewer.runs(it)) => {
                Some((turn, letter.received(forces, Some(*left))))
            }
            Fate::Taken { turn, by } if viewer.runs(forces.seat_of(by)) => {
                Some((turn, letter.taken(forces, *left, by)))
            }
            _ => None,
        });
        read.min_by_key(|(turn, _)| *turn)
    }

    fn opened(&self, forces: &Forces) -> Notice {
        let fate = |copy: &Delivery| match copy.fate {
            Fate::OnItsWay => "still on its way".to_owned(),
            Fate::Arrived(turn) => format!("arrived {}", when(turn)),
            Fate::Taken { turn, by } => format!("taken by {} in turn {turn}", forces.name(by)),
            Fate::Undeliverable => "never arrived, for its receiver was gone".to_owned(),
        };
        let mut fates: Vec<String> = self.copies.iter().map(fate).collect();
        if fates.iter().all(|it| Some(it) == fates.first()) {
            fates.truncate(1);
        } else {
            for (fate, copy) in fates.iter_mut().zip(&self.copies) {
                *fate = format!("{}: {fate}", forces.name(copy.to));
            }
        }
        if self.letter.to == Party::Umpire {
            fates.push(format!("arrived {}", when(self.left)));
        }
        self.letter.opened(forces, Some(self.left), &fates)
    }
}
