//! What a system keeps about entries of the forces, by their ids.

use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Forces;
use crate::engine::{EntryId, Refusal, Seat, Side};

/// A map from ids, stored as a list with gaps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ById<T>(Vec<Option<T>>);

/// A system's state for some entries, each joined to its place in the forces. Only the state is
/// stored. It dereferences to the forces, for questions of structure.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Members<T> {
    list: ById<Member<T>>,
    #[serde(skip)]
    pub forces: Arc<Forces>,
    #[serde(skip)]
    present: Arc<[EntryId]>,
}

/// One entry, which dereferences to the system's state for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Member<T> {
    state: T,
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub side: Side,
    #[serde(skip)]
    pub superior: Option<EntryId>,
    /// See [`Forces::seat_of`].
    #[serde(skip)]
    pub seat: Seat,
}

impl<T> ById<T> {
    pub fn get(&self, id: EntryId) -> Option<&T> {
        self.0.get(id.0)?.as_ref()
    }

    pub fn insert(&mut self, id: EntryId, value: T) {
        self.0.resize_with(self.0.len().max(id.0 + 1), || None);
        self.0[id.0] = Some(value);
    }

    /// Gives the value to each of these that has none.
    pub fn fill(&mut self, ids: impl Iterator<Item = EntryId>, value: T)
    where
        T: Clone,
    {
        for id in ids {
            if self.get(id).is_none() {
                self.insert(id, value.clone());
            }
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (EntryId, &mut T)> {
        self.0.iter_mut().enumerate().filter_map(|(id, value)| Some((EntryId(id), value.as_mut()?)))
    }
}

impl<T> Members<T> {
    pub fn join(&mut self, forces: &Arc<Forces>) {
        for (id, it) in self.list.iter_mut() {
            forces.name(id).clone_into(&mut it.name);
            (it.side, it.superior, it.seat) =
                (forces[id].side, forces.superior(id), forces.seat_of(id));
        }
        self.present = forces.all().filter(|&id| self.list.get(id).is_some()).collect();
        self.forces = Arc::clone(forces);
    }

    /// It is among the [`ids`](Self::ids) after the next [`join`](Self::join).
    pub fn enlist(&mut self, id: EntryId, state: T) {
        let (name, side) = (self.name(id).to_owned(), self.forces[id].side);
        self.list.insert(id, Member { state, name, side, superior: self.superior(id), seat: id });
    }

    /// Those on the field, in the order of [`Forces::all`].
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = EntryId> + Clone + use<T> {
        let present = Arc::clone(&self.present);
        (0..present.len()).map(move |place| present[place])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Member<T>> + Clone {
        self.present.iter().map(|&id| &self[id])
    }

    /// On the field or not.
    pub fn enlisted(&self) -> impl Iterator<Item = EntryId> {
        (0..self.list.0.len()).map(EntryId).filter(|&id| self.find(id).is_some())
    }

    /// On the field or not.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Member<T>> {
        self.list.iter_mut().map(|(_, member)| member)
    }

    /// On the field or not.
    pub fn find(&self, id: EntryId) -> Option<&Member<T>> {
        self.list.get(id)
    }

    /// For an id that came from an action.
    pub fn get(&self, id: EntryId) -> Result<&Member<T>, Refusal> {
        let member = self.find(id).filter(|_| self.has(id));
        member.ok_or_else(|| Refusal::new("This battle has nobody of that kind on the field."))
    }
}

impl<T> Default for ById<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self { list: ById::default(), forces: Arc::default(), present: Arc::default() }
    }
}

impl<T> Index<EntryId> for ById<T> {
    type Output = T;

    fn index(&self, id: EntryId) -> &T {
        self.0[id.0].as_ref().expect("an id is checked before it is an index")
    }
}

impl<T> IndexMut<EntryId> for ById<T> {
    fn index_mut(&mut self, id: EntryId) -> &mut T {
        self.0[id.0].as_mut().expect("an id is checked before it is an index")
    }
}

crate::engine::indexed!(<T> Members<T>, EntryId => Member<T>, |members, id| members.list[id]);

impl<T> Deref for Members<T> {
    type Target = Forces;

    fn deref(&self) -> &Forces {
        &self.forces
    }
}

impl<T> Deref for Member<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.state
    }
}

impl<T> DerefMut for Member<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.state
    }
}
