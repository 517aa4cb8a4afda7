//! Telling a list's headings and remarks from its cards.

use super::item::Item;
use super::layout::Parsed;
use crate::engine::words::fold;

/// More words than this are a sentence, not a name.
const MOST_WORDS: usize = 7;

/// `Tactic cards` names a group, and `Feint` does not.
pub fn names_a_group(name: &str) -> bool {
    let last = name.rsplit(' ').next().map(fold).unwrap_or_default();
    matches!(&*last, "cards" | "deck" | "decks" | "list" | "bag" | "chits" | "tokens" | "contains")
        || matches!(&*fold(name), "card" | "name" | "cardname")
}

/// A heading gives its sum as `(22)`, `(22 cards)` or `: 22`, never as `x22`.
fn may_give_a_sum(item: &Item) -> bool {
    let after_name = item.typed.strip_prefix(item.stem()).unwrap_or_default();
    item.is_counted() && !after_name.is_empty() && !after_name.contains(['x', 'X', '×'])
}

/// Empties `Tactic cards (22)` above 22 cards, and a bare line that stands above bulleted ones.
pub fn drop_certain(all: &mut [Parsed]) {
    for at in (0..all.len().saturating_sub(1)).rev() {
        let (line, below) = (&all[at], &all[at + 1..]);
        let Some(item) = line.only_card() else { continue };
        let leads_bullets = !line.row.is_bulleted && below[0].row.is_bulleted;
        // In `Events (5)` above `3x Rain`, the two numbers are of different kinds.
        let is_written_apart = line.row.follows_gap
            && item.copies.is_none()
            && below[0].items.first().is_some_and(|next| next.copies.is_some());
        let is_set_off = leads_bullets || is_written_apart || names_a_group(item.stem());
        let is_sum =
            || may_give_a_sum(item) && come_to(below, item.likely_copies(), is_written_apart);
        let is_heading = if item.is_counted() { is_set_off && is_sum() } else { leads_bullets };
        if is_heading {
            all[at].items.clear();
        }
    }
}

/// Whether the cards come to `wanted` at the end of some section.
fn come_to(below: &[Parsed], wanted: usize, one_will_do: bool) -> bool {
    let (mut sum, mut kinds) = (0_usize, usize::from(one_will_do));
    for (at, line) in below.iter().enumerate().filter(|(_, line)| !is_remark(line)) {
        for item in line.items.iter().filter(|item| !item.is_total()) {
            let copies = if item.is_counted() { item.likely_copies() } else { 1 };
            (sum, kinds) = (sum.saturating_add(copies), kinds + 1);
        }
        let starts_section =
            |next: &Parsed| next.row.follows_gap || next.items.iter().all(Item::is_total);
        if sum >= wanted {
            return sum == wanted && kinds > 1 && below.get(at + 1).is_none_or(starts_section);
        }
    }
    false
}

fn is_remark(line: &Parsed) -> bool {
    let text = line.row.line.text;
    let is_plain = |item: &Item| !item.is_counted() && item.description.is_empty();
    text.ends_with('.') && text.split(' ').count() > MOST_WORDS && line.items.iter().all(is_plain)
}

/// The places of the lines that may be headings or remarks, or may be cards.
pub fn unclear(all: &[Parsed]) -> Vec<usize> {
    let has_counts = all.iter().flat_map(|line| &line.items).any(Item::is_counted);
    // With a blank line after every card, a gap means nothing.
    let gaps_count = all.iter().any(|line| !line.row.follows_gap);
    let is_unclear = |&at: &usize| {
        let (line, follows_gap) = (&all[at], all[at].row.follows_gap);
        let is_set_off = follows_gap && gaps_count;
        match (line.only_card(), all.get(at + 1)) {
            _ if line.row.is_bulleted || line.items.is_empty() => false,
            _ if is_remark(line) => has_counts,
            (Some(item), Some(_)) if item.is_counted() => {
                follows_gap && may_give_a_sum(item) && names_a_group(item.stem())
            }
            (Some(item), Some(_)) if names_a_group(item.stem()) => has_counts || follows_gap,
            (Some(item), Some(next)) if is_set_off && item.description.is_empty() => {
                next.row.follows_gap || (at > 0 && next.items.iter().any(Item::is_counted))
            }
            _ => false,
        }
    };
    (0..all.len()).filter(is_unclear).collect()
}
