mod first_release;
mod forms;
mod labels;
mod notation;
mod odds;
mod properties;
mod saved;

use super::{Notation, Rolled};

/// Rolls with these faces, all of which must be used, and reads something from the result.
fn rolling<T>(typed: &str, faces: &[u32], read: impl FnOnce(&Rolled) -> T) -> T {
    let notation: Notation = typed.parse().unwrap_or_else(|why| panic!("{typed}: {why}"));
    let mut faces = faces.iter();
    let mut source = |sides| {
        let face = *faces.next().unwrap_or_else(|| panic!("{typed} wants more dice"));
        assert!(face <= sides, "{typed}: a d{sides} has no {face}");
        face
    };
    let rolled = notation.roll(&mut source).unwrap_or_else(|why| panic!("{typed}: {why}"));
    assert_eq!(faces.len(), 0, "{typed} left dice unused");
    read(&rolled)
}
