//! Orders put into words.

use super::army::{Army, Unit};
use super::order::{Body, Docket, Letter, Movement, Word};
use super::planning::{CodeWord, card};
use super::view::Received;
use crate::dispatches::{quote, when};
use crate::engine::words::clip;
use crate::engine::{Text, strong, text};

/// Each key with its units, in the order in which the keys first come.
pub fn grouped<K: PartialEq>(pairs: impl Iterator<Item = (K, Unit)>) -> Vec<(K, Vec<Unit>)> {
    let mut groups: Vec<(K, Vec<Unit>)> = Vec::new();
    for (key, unit) in pairs {
        match groups.iter_mut().find(|group| group.0 == key) {
            Some((_, units)) => units.push(unit),
            None => groups.push((key, vec![unit])),
        }
    }
    groups
}

/// A heading, and under it all that an order says.
pub fn sheet(heading: Text, lines: Vec<String>) -> Text {
    lines.into_iter().fold(heading, |sheet, line| sheet.and("\n").and(line))
}

pub fn arrival(army: &Army, code_words: &[CodeWord], received: &Received) -> Text {
    let Received { docket, body, .. } = received;
    let lines = match &body.word {
        Some(word) => vec![format!("Code word {}", meaning(army, code_words, word, docket.to))],
        None => body.lines(army),
    };
    addressed(army, *docket, lines)
}

pub fn addressed(army: &Army, docket: Docket, lines: Vec<String>) -> Text {
    let from = format!(", from {}, written {}:", army.name(docket.sender), when(docket.turn));
    sheet(text!["To ", strong(army.name(docket.to)), from], lines)
}

pub fn letter(army: &Army, letter: &Letter) -> Text {
    let to = format!(" to {}:", army.names(letter.to.iter().copied()));
    sheet(text![strong(army.name(letter.sender)), to], letter.body.lines(army))
}

/// A code word, with what it tells this unit to do.
pub fn meaning(army: &Army, code_words: &[CodeWord], word: &Word, unit: Unit) -> String {
    let meaning = match word {
        Word::Halt => "stop until further notice.".to_owned(),
        Word::Continue => "resume your former orders.".to_owned(),
        Word::Retreat => "withdraw in order to the friendly edge.".to_owned(),
        Word::Listed(word) => card(army, code_words, word, unit)
            .map_or("you have no card for it, so nothing changes.".to_owned(), quote),
    };
    format!("{}: {meaning}", word.name())
}

impl Received {
    /// Never changes, so a button can name the order by it.
    pub fn label(&self, army: &Army) -> String {
        format!("{} no. {}", army.name(self.docket.to), self.arrival.number)
    }
}

impl Body {
    pub fn lines(&self, army: &Army) -> Vec<String> {
        let mut lines = self.prose(army);
        lines.extend(self.word.iter().map(|word| format!("Code word {}", word.name())));
        if !self.movement.is_empty() {
            lines.push(self.movement.line(army));
        }
        let details = self.details.iter();
        lines.extend(details.map(|(detail, words)| format!("{}: {words}", detail.name())));
        if !self.detach.is_empty() {
            lines.push(format!("Detach: {}", army.names(self.detach.iter().copied())));
        }
        if self.rejoin {
            lines.push("Rejoin your parent unit".to_owned());
        }
        if let Some(attach) = self.attach {
            let irregular = if attach.irregular { ", which becomes irregular" } else { "" };
            lines.push(format!("Attach to: {}{irregular}", army.name(attach.host)));
        }
        lines.extend(self.map.iter().map(|_| "With a map".to_owned()));
        lines
    }

    pub fn prose(&self, army: &Army) -> Vec<String> {
        let relayed = self.relayed.iter().map(|passage| {
            let source = format!("Relayed from {}", army.name(passage.sender));
            match passage.text.as_str() {
                "" => source,
                text => format!("{source}: {}", quote(text)),
            }
        });
        let own = (!self.text.is_empty()).then(|| quote(&self.text));
        relayed.chain(own).collect()
    }

    /// Enough to tell it from others in a list.
    pub fn gist(&self, army: &Army) -> String {
        clip(&self.lines(army).join(" · "), 60)
    }
}

impl Movement {
    pub fn line(&self, army: &Army) -> String {
        let stated =
            |lead: &str, words: &str| (!words.is_empty()).then(|| format!("{lead}{words}"));
        let clauses = [
            stated("to ", &self.objective),
            self.station.map(|unit| format!("keep station on {}", army.name(unit))),
            stated("speed ", &self.speed),
            stated("by ", &self.route),
            self.start.map(|turn| format!("from turn {turn}")),
            stated("", &self.condition),
        ];
        format!("Movement: {}", clauses.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
