//! The colours of every picture. None of them carries a meaning alone.

pub const PAPER: &str = "#faf6ec";
pub const INK: &str = "#1f2328";
pub const FADED_INK: &str = "#5c5a52";
pub const RULE: &str = "#b8b09c";
pub const HIGHLIGHT: &str = "#ffdf85";

pub const BAIZE: &str = "#1d5540";
pub const BAIZE_SHADOW: &str = "#123a2b";
pub const BAIZE_CHALK: &str = "#b5d6c5";
pub const CARD: &str = "#fffefa";
pub const RED: &str = "#c1202f";
pub const GOLD: &str = "#c39a3c";
pub const PALE_GOLD: &str = "#f8edcd";

/// For the sides, in turn. White reads well on each.
pub const BANNERS: [&str; 4] = ["#26477d", "#97272f", "#2d6144", "#5d4382"];
