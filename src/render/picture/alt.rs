//! Pictures in words, for a screen reader.

use super::tree::{Listed, list};
use crate::engine::Picture;
use crate::engine::picture::Hand;
use crate::engine::words::{all_of, clip, count};

/// Discord's limit on an attachment's description, in UTF-16 units to be safe.
pub const MAX_ALT: usize = 1024;
/// Kept free for saying what is left out.
const RESERVED: usize = 50;
const MAX_NAME: usize = 60;
const MAX_NOTE: usize = 120;
/// One hand's worth of these always fits.
const MAX_CARDS: usize = 40;

pub fn alt_text(picture: &Picture) -> String {
    match picture {
        Picture::Hands(hands) if hands.is_empty() => "No cards.".to_owned(),
        Picture::Hands(hands) => as_many_as_fit("", hands.iter().map(hand), "more hand"),
        Picture::Tree(sides) => {
            let listed = list(sides);
            let sentences = listed.iter().map(|it| commander(it, &listed));
            as_many_as_fit("Chain of command.", sentences, "more name")
        }
        Picture::Chart(chart) => {
            let (title, note) = (clip(&chart.title, MAX_NOTE), clip(&chart.note, MAX_NOTE));
            format!("A bar chart of the odds of {title}. {note}.")
        }
        Picture::Map(map) => as_many_as_fit("", map.sentences.iter().cloned(), "more counter"),
        Picture::Stored(stored) if stored.caption.trim().is_empty() => {
            "A player's picture.".to_owned()
        }
        Picture::Stored(stored) if length(&stored.caption) <= MAX_ALT => stored.caption.clone(),
        Picture::Stored(stored) => {
            let mut room = MAX_ALT - RESERVED;
            let fits = |letter: &char| {
                room.checked_sub(letter.len_utf16()).map(|left| room = left).is_some()
            };
            let start: String = stored.caption.chars().take_while(fits).collect();
            format!("{start}… The rest is left out.")
        }
    }
}

fn hand(Hand { holder, cards }: &Hand) -> String {
    let holder = clip(holder, MAX_NAME);
    if cards.is_empty() {
        return format!("{holder} holds no cards.");
    }
    let named = cards.iter().take(MAX_CARDS).map(|card| card.name());
    let others = (cards.len() > MAX_CARDS).then(|| format!("{} more", cards.len() - MAX_CARDS));
    format!("{holder} holds {}: {}.", count(cards.len(), "card"), all_of(named.chain(others)))
}

fn commander(Listed { node, parent, depth, .. }: &Listed, listed: &[Listed]) -> String {
    let mut parts = vec![clip(&node.name, MAX_NAME)];
    if let Some(parent) = parent.filter(|_| *depth > 1) {
        parts.push(format!("under {}", clip(&listed[parent].node.name, MAX_NAME)));
    }
    parts.extend(node.awaited.then(|| "awaited".to_owned()));
    parts.extend(node.fallen.then(|| "fallen".to_owned()));
    parts.extend((!node.note.is_empty()).then(|| clip(&node.note, MAX_NOTE).replace(" · ", ", ")));
    let heads_a_list = *depth == 0 && !node.below.is_empty();
    parts.join(", ") + if heads_a_list { ":" } else { "." }
}

fn as_many_as_fit(
    opening: &str,
    sentences: impl ExactSizeIterator<Item = String>,
    noun: &str,
) -> String {
    let total = sentences.len();
    let mut text = opening.to_owned();
    for (said, sentence) in sentences.enumerate() {
        if length(&text) + length(&sentence) >= MAX_ALT - RESERVED {
            text += &format!(" {} left out here.", count(total - said, noun));
            break;
        }
        text += " ";
        text += &sentence;
    }
    text.trim_start().to_owned()
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}
