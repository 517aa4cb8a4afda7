//! How the forces change in a battle. Whether somebody has the right to is for the caller to check.

use super::{Forces, Listing, Presence};
use crate::engine::roster::{Entry, MAX_ENTRIES, MAX_LEVELS, PLAYER};
use crate::engine::words::fold;
use crate::engine::{EntryId, Refusal, Side, ensure};

impl Forces {
    /// As they are listed: with the reserves, and those that are lost, on the field.
    pub fn on_paper(&self) -> Self {
        let mut paper = self.clone();
        self.listed().for_each(|id| paper.listings[id.0].presence = Presence::Present);
        paper
    }

    /// Adds entries whose parents are places among themselves, and gives their ids.
    pub fn append(
        &mut self,
        entries: Vec<Entry>,
        side: Side,
        under: Option<EntryId>,
    ) -> Result<Vec<EntryId>, Refusal> {
        let own = self.listings.iter().filter(|it| it.entry.side == side).count();
        self.fog.check_size(own + entries.len(), self.sides.len())?;
        let (first, size) = (self.listings.len(), self.listings.len() + entries.len());
        ensure!(size <= MAX_ENTRIES, "That makes {size} entries. The limit is {MAX_ENTRIES}.");
        for mut entry in entries {
            let id = self.listings.len();
            ensure!(entry.parent.is_none_or(|at| first + at < id), "A superior must come first.");
            entry.parent = entry.parent.map(|at| first + at).or(under.map(|under| under.0));
            entry.side = side;
            entry.traits.remove(PLAYER);
            self.list(entry);
            self.changed.insert(EntryId(id));
        }
        self.rebuild();
        let ids: Vec<EntryId> = (first..size).map(EntryId).collect();
        ids.iter().try_for_each(|&id| self.check_place(id)).map(|()| ids)
    }

    pub fn transfer(&mut self, id: EntryId, to: EntryId) -> Result<(), Refusal> {
        let is_held = self.presence(id) == Some(Presence::Reserve);
        let entry = &mut self.listing_mut(id).entry;
        entry.parent = Some(to.0);
        // It was held back with its old superior, and now waits for a call of its own.
        entry.reserve |= is_held && entry.arrives.is_none();
        self.rebuild();
        self.command(id).try_for_each(|id| self.check_place(id))
    }

    pub fn rename(&mut self, id: EntryId, name: String) -> Result<(), Refusal> {
        self.listing_mut(id).entry.name = name;
        self.rebuild();
        self.check_place(id)
    }

    /// Brings on a reserve, with those under it that are not held back in their own right.
    pub fn arrive(&mut self, id: EntryId) {
        for it in self.command(id).collect::<Vec<_>>() {
            let follows = self.superior(it).is_some_and(|above| self.has(above));
            let comes = it == id || (follows && !is_held_back(&self[it]));
            if comes && self.presence(it) == Some(Presence::Reserve) {
                self.listing_mut(it).presence = Presence::Present;
            }
        }
    }

    /// The first reserve whose turn has come, and whose superior is on the field.
    pub fn due(&self, turn: u32) -> Option<EntryId> {
        self.listed().find(|&id| {
            self.presence(id) == Some(Presence::Reserve)
                && self[id].arrives.is_some_and(|due| due <= turn)
                && self.superior(id).is_none_or(|above| self.has(above))
        })
    }

    pub fn lose(&mut self, id: EntryId) {
        for it in self.command(id).collect::<Vec<_>>() {
            self.listing_mut(it).presence = Presence::Lost;
        }
    }

    /// After going back: keeps the ids that were given out since, so that none is used twice.
    pub fn remember(&mut self, later: &Forces) {
        for listing in later.listings.iter().skip(self.listings.len()) {
            self.changed.insert(EntryId(self.listings.len()));
            let entry = Entry { parent: None, ..listing.entry.clone() };
            self.listings.push(Listing { entry, presence: Presence::TakenBack });
        }
        self.rebuild();
    }

    pub(super) fn list(&mut self, entry: Entry) {
        let waits = entry.parent.is_some_and(|above| !self.has(EntryId(above)));
        let presence =
            if waits || is_held_back(&entry) { Presence::Reserve } else { Presence::Present };
        self.listings.push(Listing { entry, presence });
    }

    fn listing_mut(&mut self, id: EntryId) -> &mut Listing {
        self.changed.insert(id);
        &mut self.listings[id.0]
    }

    /// Itself and all that is listed under it.
    fn command(&self, id: EntryId) -> impl Iterator<Item = EntryId> {
        [id].into_iter().chain(self.order[self.spans[id.0].clone()].iter().copied())
    }

    fn check_place(&self, id: EntryId) -> Result<(), Refusal> {
        let Entry { name, side, parent, .. } = &self[id];
        ensure!(
            self.chain(id).count() <= MAX_LEVELS,
            "{name} would stand more than {MAX_LEVELS} levels below its side."
        );
        let beside =
            |&it: &EntryId| it != id && (self[it].side, self[it].parent) == (*side, *parent);
        let folded = fold(name);
        ensure!(
            self.listed().filter(beside).all(|it| fold(&self[it].name) != folded),
            "{} has a {name} already. Give one of them another name.",
            self.superior(id).map_or(&*self.sides[side.0], |above| self.name(above))
        );
        Ok(())
    }
}

fn is_held_back(entry: &Entry) -> bool {
    entry.reserve || entry.arrives.is_some_and(|turn| turn > 1)
}
