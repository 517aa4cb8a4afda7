//! Lists that are indexed by an id of their own.

/// `indexed!(Field, leaders: LeaderId => Leader)` lets `field[id]` stand for `field.leaders[id.0]`.
macro_rules! indexed {
    ($owner:ty, $list:ident: $id:ty => $item:ty) => {
        impl std::ops::Index<$id> for $owner {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }

        impl std::ops::IndexMut<$id> for $owner {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0]
            }
        }
    };
}
pub(crate) use indexed;
