//! Changing what a deck in play holds, and moving its face-up cards.

use super::list::{Cards, TOO_MANY};
use super::mover::Mover;
use super::moves::{Position, Source};
use super::view::counted;
use super::{MOST_CARDS, NamedDeck};
use crate::deck::Card;
use crate::engine::words::{count, fold, nearest};
use crate::engine::{Context, Refusal, Text, ensure, refuse, text};

impl Mover<'_, '_> {
    pub(super) fn add(
        &mut self,
        deck: &mut NamedDeck,
        cards: Cards,
        at: Position,
        private: bool,
    ) -> Result<(), Refusal> {
        let Cards { mut names, reshuffling } = cards;
        ensure!(!names.is_empty(), "That list has no card in it.");
        ensure!(deck.size + names.len() <= MOST_CARDS, "{TOO_MANY}");
        // `red` joins the Red dice. Only names known to this person count, or it would reveal others.
        let known = deck.known_to(self.by.id);
        let is_pack = deck.every_card().any(|name| Card::from_symbols(name).is_some());
        for name in names.iter_mut().filter(|name| !reshuffling.contains(*name)) {
            let same = known.iter().filter(|known| known.to_lowercase() == name.to_lowercase());
            let same = same.min_by_key(|known| *known != name).cloned();
            // `QH` joins a pack as Q♥, but `2D` stays a chit's name in a bag.
            let card = name.parse::<Card>().ok().filter(|_| is_pack).map(|card| card.to_string());
            *name = same.or(card).unwrap_or_else(|| name.clone());
        }
        let what = if private { count(names.len(), "card").into() } else { counted(&names) };
        match private {
            true => deck.note_listed(self.by.id, &names),
            false => deck.shown.extend(names.iter().cloned()),
        }
        deck.size += names.len();
        deck.reshuffling.extend(reshuffling);
        deck.insert(names, at, self.cx);
        self.does_to(deck, text!["adds ", what, " to ", into(deck, at), deck.left()]);

        Ok(())
    }

    /// A search that fails is announced too, or it would be a silent way to probe a deck.
    pub(super) fn take_out(&mut self, deck: &mut NamedDeck, wanted: &[(String, Source)]) {
        let mut changed = deck.clone();
        let (mut undrawn, mut face_up) = (Vec::new(), Vec::new());
        for (name, source) in wanted {
            let searched = *source == Source::Anywhere;
            if searched && let Some(card) = take_any(&mut changed.cards.pile, name, self.cx) {
                undrawn.push(card);
            } else if let Some(card) = changed.take_face_up(name) {
                face_up.push(card);
            } else {
                let names: Vec<String> = wanted.iter().map(|(name, _)| name.clone()).collect();
                let what = format!(", but it has too few of {name}. Nothing is taken out.");
                self.does(text!["searches ", &deck.name, " for ", counted(&names), what]);
                let known = deck.known_to(self.by.id);
                let others = known.iter().map(String::as_str).filter(|it| fold(it) != fold(name));
                let hint = nearest(name, others).filter(|_| find(&known, name).is_none());
                self.told.in_vain = Some(Refusal(format!(
                    "“{}” has too few of “{name}”, undrawn or face up.{}",
                    deck.name,
                    hint.map(|near| format!(" Did you mean {near}?")).unwrap_or_default()
                )));
                return;
            }
        }
        *deck = changed;
        deck.size -= wanted.len();
        deck.shown.extend(undrawn.iter().cloned());
        let parts = [(undrawn, " (undrawn)"), (face_up, " (face up)")];
        let parts = parts.iter().filter(|(cards, _)| !cards.is_empty());
        let what = Text::join(parts.map(|(cards, place)| text![counted(cards), *place]), " and ");
        let left = format!(" · {} of {} left", deck.cards.pile.len(), deck.size);
        self.does_to(deck, text!["takes ", what, " out of ", &deck.name, left]);
    }

    pub(super) fn put_back(
        &mut self,
        deck: &mut NamedDeck,
        wanted: &[String],
        at: Position,
    ) -> Result<(), Refusal> {
        let cards = wanted.iter().map(|name| deck.take_face_up(name).ok_or_else(|| too_few(name)));
        let cards = cards.collect::<Result<Vec<_>, _>>()?;
        let what = counted(&cards);
        deck.insert(cards, at, self.cx);
        self.does_to(deck, text!["returns ", what, " to ", into(deck, at), deck.left()]);

        Ok(())
    }

    pub(super) fn hold_out(
        &mut self,
        deck: &mut NamedDeck,
        wanted: &[String],
    ) -> Result<(), Refusal> {
        let mut cards = Vec::new();
        for name in wanted {
            match take_last(&mut deck.cards.discards, name) {
                Some(card) => cards.push(card),
                None if find(&deck.held_out, name).is_some() => {
                    refuse!("Every face-up “{name}” is held out already.")
                }
                None => return Err(too_few(name)),
            }
        }
        let what =
            text!["holds ", counted(&cards), " out of the next shuffle of ", &deck.name, "."];
        self.does_to(deck, what);
        deck.held_out.extend(cards);

        Ok(())
    }
}

impl NamedDeck {
    fn take_face_up(&mut self, name: &str) -> Option<String> {
        let card = take_last(&mut self.cards.discards, name)
            .or_else(|| take_last(&mut self.held_out, name))?;
        self.shown.insert(card.clone());
        Some(card)
    }
}

fn into(deck: &NamedDeck, at: Position) -> String {
    match at {
        Position::ShuffledIn => format!("{}, and shuffles it", deck.name),
        Position::Top => format!("the top of {}", deck.name),
        Position::Bottom => format!("the bottom of {}", deck.name),
    }
}

fn too_few(name: &str) -> Refusal {
    Refusal(format!("Too few of “{name}” lie face up. /deck status shows what does."))
}

/// The card with that very name, or else one that differs only in its spelling.
pub(super) fn find<'a>(
    cards: impl IntoIterator<Item = &'a String> + Copy,
    name: &str,
) -> Option<&'a String> {
    let folded = fold(&name.parse::<Card>().map_or(name.to_owned(), |card| card.to_string()));
    let exact = cards.into_iter().find(|card| *card == name);
    exact.or_else(|| cards.into_iter().find(|card| fold(card) == folded))
}

fn take_last(cards: &mut Vec<String>, name: &str) -> Option<String> {
    let card = find(&*cards, name)?;
    let place = cards.iter().rposition(|other| other == card)?;
    Some(cards.remove(place))
}

/// Takes a copy at random. Always taking the uppermost would make the others likelier to come next.
fn take_any(pile: &mut Vec<String>, name: &str, cx: &mut Context) -> Option<String> {
    let card = find(&*pile, name)?;
    let mut places: Vec<usize> = (0..pile.len()).filter(|&place| pile[place] == *card).collect();
    cx.shuffle(&mut places);
    Some(pile.remove(places.pop()?))
}
