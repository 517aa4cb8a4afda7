//! The one grammar of spots: `C4 ne`, `12,30`, `Mill`, `6 forward`, `6 toward Mill`, `Ford then Mill`.

use super::index::FeatureId;
use super::{Counter, Facing, Ground, Length, Point, Quantity, Unit, View};
use crate::engine::sheet::{self, Kind, Token};
use crate::engine::words::{any_of, clip, fold, nearest, single_spaced};
use crate::engine::{Refusal, Seat, ensure, refuse};

const MAX_STOPS: usize = 12;
/// In characters.
const MAX_TYPED: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spot {
    pub at: Point,
    pub is: What,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum What {
    Point,
    Feature(FeatureId),
    Counter(Seat),
    /// A step that is taken without turning round.
    Sidestep,
}

/// A spot that a route makes for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub spot: Spot,
    /// How far to go towards it, if not all the way.
    pub only: Option<Length>,
}

/// Where relative spots start from.
pub(super) type Origin = Option<(Point, Facing)>;

pub(super) fn cite(typed: &str) -> String {
    format!("“{}”", clip(&single_spaced(&typed.replace(char::is_control, " ")), 60))
}

/// Reads a square or a point from the start of `tokens`, and gives the rest.
pub(super) fn fixed<'a>(
    tokens: &'a [Token],
    ground: &Ground,
) -> Option<(Result<Point, Refusal>, &'a [Token])> {
    let (first, rest) = tokens.split_first()?;
    if let Some(x) = first.number() {
        let rest =
            rest.iter().position(|it| !matches!(it.kind, Kind::Break(_))).map(|at| &rest[at..])?;
        let (y, rest) = rest.split_first()?;
        let [x, y] = [x, y.number()?].map(|it| Length::rounded(it * 100.0).0);
        return Some((on_map(Point(x, y), ground), rest));
    }
    let (&[letter], (row, rest)) = (first.word()?.as_bytes(), rest.split_first()?) else {
        return None;
    };
    let square = (i32::from(letter) - i32::from(b'a'), row.whole()? - 1);
    // In `C4 E5` the `E` starts a square, and is not east.
    let starts_a_square = |at: usize| {
        rest[at].typed.len() == 1 && rest.get(at + 1).is_some_and(|it| it.number().is_some())
    };
    let part = (1..=rest.len().min(3)).rev().find_map(|length| {
        let is_word = rest[length - 1].word().is_some() && !starts_a_square(length - 1);
        compass(&rest[..length]).filter(|_| is_word).map(|facing| (facing, length))
    });
    let (columns, rows) = ground.squares();
    let point = match (0..columns).contains(&square.0) && (0..rows).contains(&square.1) {
        true => Ok(ground.in_square(square, part.map(|it| it.0))),
        false => Err(Refusal(format!(
            "{}{} is off the map, whose squares run from A1 to {}.",
            letter.to_ascii_uppercase() as char,
            row.typed,
            ground.last_square()
        ))),
    };
    Some((point, &rest[part.map_or(0, |it| it.1)..]))
}

fn compass(tokens: &[Token]) -> Option<Facing> {
    let words = tokens.iter().filter(|it| it.kind != Kind::Sign('-')).map(Token::word);
    Facing::named(&words.collect::<Option<String>>()?)
}

fn on_map(point: Point, ground: &Ground) -> Result<Point, Refusal> {
    let corner = Point(ground.width.0, ground.depth.0);
    ensure!(ground.contains(point), "{point} is off the map, which runs from 0,0 to {corner}.");
    Ok(point)
}

/// Reads `6` or `150 m` from the start of `tokens`, and gives the rest.
fn length<'a>(tokens: &'a [Token], ground: &Ground) -> Option<(Length, &'a [Token])> {
    let (number, rest) = tokens.split_first()?;
    let unit = rest.first().and_then(Unit::of);
    let quantity =
        Quantity::new(number.number().filter(|it| *it >= 0.0)?, unit.unwrap_or(ground.unit));
    Some((ground.length(quantity), &rest[usize::from(unit.is_some())..]))
}

/// `north`, or `left` of someone who faces `facing`. The flag says that nobody turns for it.
fn direction(tokens: &[Token], facing: Facing) -> Option<(Facing, bool)> {
    match tokens {
        [it] if it.is_any(&["forward", "forwards", "ahead"]) => Some((facing, true)),
        [it] if it.is_any(&["back", "backward", "backwards"]) => Some((facing.back(), true)),
        [it] if it.is_any(&["left"]) => Some((facing.back().right(), true)),
        [it] if it.is_any(&["right"]) => Some((facing.right(), true)),
        _ => compass(tokens).map(|facing| (facing, false)),
    }
}

/// A spot that needs no names. `None` if it has no such form.
pub(super) fn unnamed(
    typed: &str,
    origin: Origin,
    ground: &Ground,
) -> Option<Result<Spot, Refusal>> {
    let tokens = sheet::tokens(typed);
    if let Some((point, [])) = fixed(&tokens, ground) {
        return Some(point.map(|at| Spot { at, is: What::Point }));
    }
    let (length, rest) = length(&tokens, ground)?;
    let (way, keeps_facing) = direction(rest, origin.map_or(Facing::NORTH, |it| it.1))?;
    let is = if keeps_facing { What::Sidestep } else { What::Point };
    let at = start_of(typed, origin).and_then(|from| step(from, way, length, typed, ground));
    Some(at.map(|at| Spot { at, is }))
}

fn step(
    from: Point,
    way: Facing,
    length: Length,
    typed: &str,
    ground: &Ground,
) -> Result<Point, Refusal> {
    let to = from.step(way, length);
    let (low, high) = ([0.0; 2], [ground.width.exact(), ground.depth.exact()]);
    let inside = super::geometry::within(super::geometry::segment(from, to), low, high);
    let room = Length((inside.map_or(0.0, |it| it.1) * length.exact()) as i32);
    ensure!(
        ground.contains(to),
        "{} is off the map, whose edge is {} that way.",
        cite(typed),
        ground.show(room)
    );
    Ok(to)
}

fn start_of(typed: &str, origin: Origin) -> Result<Point, Refusal> {
    let Some((from, _)) = origin else {
        refuse!("{} has nowhere to start from. Name a square such as C4, or a place.", cite(typed))
    };
    Ok(from)
}

/// Whether `typed` is some whole words of `name`: `bossu` of `Bossu Wood`.
pub(super) fn is_part_of(typed: &str, name: &str) -> bool {
    let words: Vec<String> = name.split([' ', '-', '\'']).map(fold).collect();
    let runs = (1..words.len()).flat_map(|length| words.windows(length));
    runs.into_iter().any(|run| run.concat() == typed)
}

impl View {
    /// Where a spot or a route ends. `from` is whom `6 north` starts from.
    pub fn spot(&self, typed: &str, from: Option<Seat>) -> Result<Point, Refusal> {
        let origin = from.and_then(|id| self.counter(id)).map(Counter::origin);
        Ok(self.last_spot(typed, origin)?.at)
    }

    pub(super) fn last_spot(&self, typed: &str, mut origin: Origin) -> Result<Spot, Refusal> {
        let mut last = Spot { at: Point::default(), is: What::Point };
        for part in self.parts_of(typed)? {
            let Stop { spot, only } = self.stop(&part, origin)?;
            last = match (only, origin) {
                (Some(only), Some((from, _))) if only.exact() < from.gap(spot.at) => {
                    let at = from.part_way(spot.at, only.exact() / from.gap(spot.at));
                    Spot { at, is: What::Point }
                }
                _ => spot,
            };
            let heading = origin.map(|(from, old)| Facing::between(from, last.at).unwrap_or(old));
            origin = Some((last.at, heading.unwrap_or(Facing::NORTH)));
        }
        Ok(last)
    }

    /// The text of each stop of a route. There is at least one.
    pub(super) fn parts_of(&self, typed: &str) -> Result<Vec<String>, Refusal> {
        ensure!(
            typed.chars().count() <= MAX_TYPED,
            "A spot can have at most {MAX_TYPED} characters."
        );
        let (typed, folded) = (sheet::clean(typed), fold(typed));
        let words: Vec<&str> = typed.split(' ').collect();
        let parts = words.split(|word| word.eq_ignore_ascii_case("then"));
        let parts: Vec<String> =
            parts.map(|it| it.join(" ").trim_end_matches(',').to_owned()).collect();
        if parts.len() > 1 && self.names().any(|(name, _)| fold(name) == folded) {
            return Ok(vec![typed]);
        }
        ensure!(parts.len() <= MAX_STOPS, "A route can have at most {MAX_STOPS} stops.");
        ensure!(parts.iter().all(|part| !part.is_empty()), "A spot is missing. {}", self.forms());
        Ok(parts)
    }

    pub(super) fn stop(&self, typed: &str, origin: Origin) -> Result<Stop, Refusal> {
        let words: Vec<&str> = typed.split(' ').collect();
        let is_any = |word: &str, of: &[&str]| of.iter().any(|it| word.eq_ignore_ascii_case(it));
        let joint = words.iter().position(|it| is_any(it, &["toward", "towards", "to", "from"]));
        let relative = joint.and_then(|at| {
            let tokens = sheet::tokens(&words[..at].join(" "));
            let (length, rest) = length(&tokens, self.ground())?;
            let is_away = is_any(words[at], &["from"]);
            let fits = match rest {
                [] => !is_away,
                _ => is_away && matches!(rest, [it] if it.is_any(&["away"])),
            };
            fits.then(|| (length, is_away, words[at + 1..].join(" ")))
        });
        let Some((length, is_away, target)) = relative else {
            return Ok(Stop { spot: self.single(typed, origin)?, only: None });
        };
        let (from, spot) = (start_of(typed, origin)?, self.single(&target, origin)?);
        if !is_away {
            return Ok(Stop { spot, only: Some(length) });
        }
        let Some(way) = Facing::between(spot.at, from) else {
            refuse!("{} starts on that very spot. Give a direction, such as north.", cite(typed))
        };
        let at = step(from, way, length, typed, self.ground())?;
        Ok(Stop { spot: Spot { at, is: What::Point }, only: None })
    }

    fn single(&self, typed: &str, origin: Origin) -> Result<Spot, Refusal> {
        let wanted = fold(typed);
        let plain = unnamed(typed, origin, self.ground());
        let mut found: Vec<_> = self.names().filter(|(name, _)| fold(name) == wanted).collect();
        if found.is_empty() {
            if let Some(plain) = plain {
                return plain;
            }
            found.extend(self.names().filter(|(name, _)| is_part_of(&wanted, name)));
        }
        let mut meanings: Vec<(String, Spot)> =
            found.iter().map(|&(name, what)| self.meaning(name, what)).collect();
        meanings.extend(plain.and_then(Result::ok).map(|spot| ("the spot".to_owned(), spot)));
        meanings.dedup_by_key(|it| it.1.at);
        match &meanings[..] {
            [(_, spot)] => Ok(*spot),
            [] => {
                let hint = self.guess_at(typed).unwrap_or_else(|| self.forms());
                refuse!("There is no spot {} on the map. {hint}", cite(typed))
            }
            several => {
                let each = several.iter().map(|(what, spot)| format!("{what} at {}", spot.at));
                let (typed, each) = (cite(typed), any_of(each.take(4)));
                refuse!("{typed} could be {each}. Type the position of the one that you mean.")
            }
        }
    }

    /// `Did you mean “Bridge”?`, if a name on the map is like these words.
    pub fn guess_at(&self, typed: &str) -> Option<String> {
        let near = nearest(&clip(typed, 60), self.names().map(|it| it.0))?;
        Some(format!("Did you mean {}?", cite(near)))
    }

    /// Every name that the viewer can use. A feature's point is left to be worked out.
    pub(super) fn names(&self) -> impl Iterator<Item = (&str, Spot)> {
        let features = self.field.features().iter().enumerate().filter(|it| !it.1.name.is_empty());
        let features = features.map(|(id, feature)| {
            let at = feature.spots.first().copied().unwrap_or_default();
            (feature.name.as_str(), Spot { at, is: What::Feature(id) })
        });
        let counters = self.counters.iter().flat_map(|Counter { profile, at, .. }| {
            let names = [&profile.name].into_iter().chain(profile.carries.iter().map(|it| &it.1));
            names.map(|name| (name.as_str(), Spot { at: *at, is: What::Counter(profile.id) }))
        });
        let marks =
            self.marks.iter().map(|it| (it.text.as_str(), Spot { at: it.at, is: What::Point }));
        counters.chain(features).chain(marks)
    }

    fn meaning(&self, name: &str, spot: Spot) -> (String, Spot) {
        match spot.is {
            What::Feature(id) => {
                let at = self.ground().clamp(self.field.index().placed[id].1.middle());
                (format!("the {} {name}", self.field.features()[id].kind), Spot { at, ..spot })
            }
            What::Counter(_) => (format!("the unit {name}"), spot),
            _ => (format!("the mark {name}"), spot),
        }
    }

    fn forms(&self) -> String {
        let middle = self.ground().middle();
        let square = Ground::square_name(self.ground().square_of(middle));
        let step = self.ground().square.units();
        format!(
            "Type a square such as {square}, a point such as {middle}, a name on the map, or a step \
             such as “{step} north”."
        )
    }

    /// `north`, `left`, or a spot to look towards, for someone who stands at `at`.
    pub fn facing(&self, typed: &str, at: Point, now: Facing) -> Result<Facing, Refusal> {
        if let Some((facing, _)) = direction(&sheet::tokens(typed), now) {
            return Ok(facing);
        }
        let typed = typed.trim();
        let target =
            typed.split_once(' ').filter(|it| ["toward", "towards"].contains(&&*fold(it.0)));
        let spot = self.last_spot(target.map_or(typed, |it| it.1), Some((at, now)));
        let forms = "A facing is a direction such as north or ne, or a spot to look towards.";
        let spot = spot.map_err(|cause| Refusal(format!("{forms} {cause}")))?;
        Ok(Facing::between(at, spot.at).unwrap_or(now))
    }
}

impl Counter {
    pub(super) fn origin(&self) -> (Point, Facing) {
        (self.at, self.facing)
    }
}
