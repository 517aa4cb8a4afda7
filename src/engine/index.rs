//! Lists that are indexed by an id of their own.

/// `indexed!(Field, LeaderId => Leader, |field, id| field.leaders[id.0])` defines `field[id]`.
macro_rules! indexed {
    (<$($generic:ident)?> $owner:ty, $id:ty => $item:ty, |$it:ident, $at:ident| $place:expr) => {
        impl<$($generic)?> std::ops::Index<$id> for $owner {
            type Output = $item;

            fn index(&self, $at: $id) -> &$item {
                let $it = self;
                &$place
            }
        }

        impl<$($generic)?> std::ops::IndexMut<$id> for $owner {
            fn index_mut(&mut self, $at: $id) -> &mut $item {
                let $it = self;
                &mut $place
            }
        }
    };
    ($owner:ident, $($rest:tt)*) => { indexed!(<> $owner, $($rest)*); };
}
pub(crate) use indexed;
