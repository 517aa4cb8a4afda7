//! Spots in a written order, which may be prose, and is read later by somebody who knows other things.
//!
//! The writer's map pins each counter or mark that the order names: `Picton (C4 ne)`. After that
//! only the terrain is needed to read it, so a march tells nobody where a hidden counter has gone.

use std::sync::Arc;

use super::spot::{Origin, Stop, is_part_of, unnamed};
use super::{Battlefield, Counter, Facing, Length, Point, Route, View};
use crate::engine::words::fold;
use crate::engine::{Refusal, Seat};

/// Words that may stand before a spot.
const LEADS: [&str; 4] = ["to", "via", "by", "the"];

impl View {
    /// The words as the order keeps them. Prose stays as it is, and a spot that is off the map or
    /// could be two things is refused. Steps start from `who`.
    pub fn pin(&self, typed: &str, who: Seat) -> Result<String, Refusal> {
        let (Ok(parts), Some(spots)) = (self.parts_of(typed), self.spots_in(typed)) else {
            return Ok(typed.to_owned());
        };
        let (bare, mut origin, mut pinned) = (self.bare(), self.origin_of(who), Vec::new());
        for (part, spot) in parts.into_iter().zip(spots) {
            let Stop { spot: found, only } = self.stop(&spot, origin)?;
            if bare.stop(&spot, origin).is_ok_and(|it| it.spot == found) {
                pinned.push(part);
            } else {
                let square = self.ground().locate(found.at);
                let is_open = bare.spot(&square, None).is_ok_and(|at| self.field.can_stand(at));
                let at = if is_open { square } else { found.at.to_string() };
                let step = only.map(|it| format!("{} toward ", it.units())).unwrap_or_default();
                pinned.push(format!("{part} ({step}{at})"));
            }
            origin = origin.map(|(_, facing)| (found.at, facing));
        }
        Ok(pinned.join(" then "))
    }

    /// Where `who` makes for, stop by stop, to obey words that were [pinned](Self::pin).
    /// `None` if they are prose, or `who` is not on this map.
    pub fn stops(&self, written: &str, who: Seat) -> Option<Result<Vec<Point>, Refusal>> {
        let (bare, counter) = (self.bare(), self.counter(who)?);
        let way = bare.route_through(counter, &bare.spots_in(written)?.join(" then "));
        Some(way.map(|(route, stops, _)| stops.into_iter().chain([route.end()]).collect()))
    }

    /// Whether words that were [pinned](Self::pin) name a spot or a route.
    pub fn is_spot(&self, written: &str) -> bool {
        self.bare().spots_in(written).is_some()
    }

    fn bare(&self) -> Self {
        Self::empty(Arc::clone(&self.field))
    }

    fn origin_of(&self, who: Seat) -> Origin {
        self.counter(who).map(Counter::origin).or(Some((self.ground().middle(), Facing::NORTH)))
    }

    /// The spot in each part of a route, if every part has one.
    fn spots_in(&self, typed: &str) -> Option<Vec<String>> {
        let origin = Some((self.ground().middle(), Facing::NORTH));
        let is_spot = |words: &&str| {
            let folded = fold(words);
            self.stop(words, origin).is_ok()
                || unnamed(words, origin, self.ground()).is_some()
                || self.names().any(|(name, _)| fold(name) == folded || is_part_of(&folded, name))
        };
        let spot_in = |part: &String| {
            let bracketed =
                part.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map(|it| it.1);
            let bracketed = bracketed.filter(|it| it.contains(|it: char| it.is_ascii_digit()));
            let unled = std::iter::successors(Some(part.as_str()), |words| {
                let (first, rest) = words.split_once(' ')?;
                LEADS.contains(&&*fold(first)).then_some(rest)
            });
            bracketed.into_iter().chain(unled).find(is_spot).map(str::to_owned)
        };
        self.parts_of(typed).ok()?.iter().map(spot_in).collect()
    }
}

impl Battlefield {
    /// The way through these stops, and how far along it each lies. `None` if there is none.
    pub fn route_by(&self, from: Point, stops: &[Point]) -> Option<(Route, Vec<Length>)> {
        let (mut route, mut lengths) = (Route::standing(from), Vec::new());
        for &stop in stops {
            route.append(self.route(route.end(), self.free_near(self.ground().clamp(stop), &[])?)?);
            lengths.push(route.length());
        }
        Some((route, lengths))
    }
}
