//! Sightings in words: what is new in a turn, and the list on a player's panel.

use super::knowledge::{Knowledge, Place, Sighting};
use super::{Observer, Sightings};
use crate::battle::Context;
use crate::battle::map::Map;
use crate::engine::{Actor, Audience, Section, Text, strong, text};
use crate::forces::{Fog, Forces};
use crate::map::View;

/// `turn 3`, or `start` for what was seen before the first.
pub(super) fn date(turn: u32) -> String {
    if turn == 0 { "start".to_owned() } else { format!("turn {turn}") }
}

fn when(turn: u32) -> String {
    format!("{} {}", if turn == 0 { "at the" } else { "in" }, date(turn))
}

impl Sighting {
    /// `Foot 2 (German), a small force, at C4 ne, in Long Wood, facing north`.
    fn line(&self, forces: &Forces, map: Option<&Map>) -> Text {
        let place = match (&self.place, map) {
            (Place::At(at, facing), Some(map)) => {
                let place = View::empty(map.field.clone()).whereabouts(*at);
                let facing = (!self.is_fallen).then(|| format!(", facing {}", facing.name()));
                Some(format!("at {place}{}", facing.unwrap_or_default()))
            }
            (Place::Told(words), _) if !words.is_empty() => Some(format!("“{words}”")),
            _ => None,
        };
        let size = if self.is_fallen {
            Some("out of action".into())
        } else {
            self.size.map(|it| it.words())
        };
        let name = text![strong(self.name()), format!(" ({})", forces.sides[self.side.0])];
        size.into_iter().chain(place).fold(name, |line, fact| line.and(", ").and(fact))
    }

    /// How a line about it starts, if it has changed enough for one.
    fn news(&self, before: Option<&Self>, forces: &Forces) -> Option<String> {
        let was_in_sight = before.is_some_and(|it| it.in_sight);
        let is_alike = |it: &Self| (&it.place, it.is_fallen) == (&self.place, self.is_fallen);
        Some(match (self.in_sight, self.source) {
            (true, _) if before.is_some_and(|it| it.is_fallen) => return None,
            (true, _) if was_in_sight && !self.is_fallen => return None,
            (true, _) if before.is_some() && !self.is_fallen => "Seen again".to_owned(),
            (true, _) => "Seen".to_owned(),
            (false, None) if was_in_sight && !self.is_fallen => "Lost from sight".to_owned(),
            (false, _) if before.is_some_and(is_alike) => return None,
            (false, None) => "Glimpsed".to_owned(),
            (false, Some(source)) => {
                format!("{} saw {}", forces.name(source), when(self.time.turn))
            }
        })
    }
}

impl Observer {
    pub(super) fn tell_news(
        &self,
        before: &Knowledge,
        forces: &Forces,
        turn: u32,
        cx: &mut Context,
    ) {
        let lines = self.knows.enemies.iter().filter_map(|enemy| {
            let old = before.enemies.iter().find(|it| it.number == enemy.number);
            let news = enemy.news(old, forces)?;
            let is_told = matches!(enemy.place, Place::Told(_)) && enemy.source.is_none();
            let news = if is_told { "Seen" } else { &news };
            Some(text![news, ": ", enemy.line(forces, cx.map.as_ref()), "."])
        });
        let lines = Vec::from_iter(lines);
        if !lines.is_empty() {
            let audience = match forces.fog {
                Fog::Commander => Audience::Seats(self.seats.iter().copied().collect()),
                _ => Audience::Side(self.side),
            };
            let (heading, is_mapped) =
                (strong(format!("The enemy {}", when(turn))), cx.map.is_some());
            let notice = cx.tell_to(audience, Text::join([heading].into_iter().chain(lines), "\n"));
            (notice.rings, notice.turn) = (true, Some(turn));
            // Every commander is told much the same, which the report's maps show once.
            notice.log_only = is_mapped && forces.fog == Fog::Commander;
        }
    }
}

impl Sightings {
    /// For the viewer's panel.
    pub(in crate::battle) fn sections(
        &self,
        forces: &Forces,
        map: Option<&Map>,
        viewer: &Actor,
    ) -> Vec<Section> {
        let mut enemies = self.of(forces, viewer, map.map(|it| &*it.field)).enemies;
        enemies.sort_by_key(|it| std::cmp::Reverse(it.time.turn));
        let (seen, ghosts): (Vec<_>, Vec<_>) = enemies.iter().partition(|it| it.in_sight);
        let dated = |it: &Sighting| it.line(forces, map).and(format!(" · {}", date(it.time.turn)));
        let is_outsider = viewer.seats.is_empty() && !viewer.sees_all;
        let fog = match map {
            Some(_) => {
                format!("Each side is hidden until it is seen. Sight reaches {}.", self.range)
            }
            None => "Each side is hidden, but for what the umpire reveals.".to_owned(),
        };
        let sections = [
            ("Enemy in sight", Vec::from_iter(seen.into_iter().map(|it| it.line(forces, map)))),
            ("Enemy last seen", ghosts.into_iter().map(dated).collect()),
            ("Fog", Vec::from_iter(is_outsider.then(|| fog.into()))),
        ];
        let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
        sections.map(|(heading, lines)| Section { heading: heading.to_owned(), lines }).collect()
    }
}
