//! The order of battle as it stands, in words.

use crate::battle::{Battle, Fate};
use crate::engine::roster::Entry;
use crate::engine::text::struck;
use crate::engine::words::count;
use crate::engine::{Actor, Side, Text, strong, text};
use crate::forces::{Forces, Presence};

/// An entry as one viewer knows it.
#[derive(Debug, PartialEq)]
pub struct Standing {
    pub fate: Fate,
    pub strength: Option<u32>,
    pub note: String,
}

/// A side's totals, and a line for each entry. There is no battle yet in the lobby.
pub fn lines(
    forces: &Forces,
    battle: Option<&dyn Battle>,
    side: Side,
    viewer: &Actor,
) -> Vec<Text> {
    if !forces.is_known_to(viewer, side) {
        return vec![strong(&forces.sides[side.0]).and(" · hidden by fog")];
    }
    let (mut lines, mut now, mut at_first, mut lost) = (Vec::new(), 0, 0, 0);
    for id in forces.listed().filter(|&id| forces[id].side == side) {
        let Entry { name, strength: listed, note, arrives, .. } = &forces[id];
        let Standing { fate, strength, note } = match battle {
            Some(battle) => battle.standing(id, viewer),
            None => Standing { fate: Fate::default(), strength: *listed, note: note.clone() },
        };
        let waits = forces.presence(id) == Some(Presence::Reserve)
            && (arrives.is_some() || forces.superior(id).is_none_or(|above| forces.has(above)));
        let facts = [
            strength.map(|now| match listed {
                Some(listed) if *listed != now => format!("{now} of {listed}"),
                _ => now.to_string(),
            }),
            waits.then(|| {
                arrives.map_or("in reserve".into(), |turn| format!("arrives turn {turn}"))
            }),
            fate.lost.then(|| "lost".to_owned()),
            fate.fallen.then(|| "commander fallen".to_owned()),
            (!note.is_empty()).then_some(note),
        ];
        let name = match forces.seats.contains(&id) {
            _ if fate.lost => struck(name),
            true => strong(name),
            false => name.into(),
        };
        let line = text!["› ".repeat(forces.superiors(id).count()), name];
        lines.push(facts.into_iter().flatten().fold(line, |line, fact| line.and(" · ").and(fact)));
        // A commander's strength is taken to be the sum of his troops', if they state any.
        if !forces.under(id).any(|below| forces[below].strength.is_some()) {
            now += u64::from(strength.filter(|_| !fate.lost).unwrap_or(0));
            at_first += u64::from(listed.or(strength).unwrap_or(0));
        }
        lost += usize::from(fate.lost);
    }
    let totals = [
        (at_first > 0 && now == at_first).then(|| format!(" · strength {now}")),
        (now != at_first).then(|| format!(" · strength {now} of {at_first}")),
        (lost > 0).then(|| format!(" · {} lost", count(lost, "unit"))),
    ];
    let heading =
        strong(&forces.sides[side.0]).and(String::from_iter(totals.into_iter().flatten()));
    [heading].into_iter().chain(lines).collect()
}
