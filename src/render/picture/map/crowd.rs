//! When there are more counters than can be read, some stand for their neighbours too.

use std::collections::BTreeMap;

use geo::Vector2DOps;

use super::counters::colour;
use super::paths::{Xy, span};
use super::sheet::Sheet;
use crate::engine::{Seat, Side};
use crate::map::{Counter, Scene, State};

/// The area of the sheet that each token needs, with its name and some ground around it.
const ROOM: f32 = 3100.0;
/// However close they stand, this many of a side are shown one by one.
const ALWAYS: usize = 14;
/// A unit that is further than this from its commander, on the sheet, is not merged into that counter.
const COMMAND_REACH: f32 = 200.0;

/// A counter as it is drawn.
#[derive(Clone)]
pub struct Token<'a> {
    pub counter: &'a Counter,
    /// Where it really is.
    pub at: Xy,
    /// Where those who are merged into it are.
    pub others: Vec<Xy>,
    /// It is choosing a move, and so stays as it is and where it is.
    pub is_moving: bool,
    /// Superiors above it.
    depth: usize,
}

impl Token<'_> {
    pub fn colour(&self) -> &'static str {
        colour(self.counter.profile.side)
    }

    /// The nearest of these that can absorb it.
    pub fn nearest_host<'b>(
        &self,
        all: impl Iterator<Item = &'b mut Self>,
    ) -> Option<&'b mut Self> {
        let gap = |host: &Self| (host.at - self.at).magnitude();
        all.filter(|host| host.can_absorb(self)).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    fn rank(&self) -> (bool, bool, usize) {
        (!self.is_moving, self.counter.profile.state != State::Present, self.depth)
    }

    pub fn absorb(&mut self, other: &Self) {
        self.others.extend(other.others.iter().chain([&other.at]));
    }

    /// The fallen and the last seen are not merged with those who are there.
    pub fn can_absorb(&self, other: &Self) -> bool {
        let kind = |it: &Self| (it.counter.profile.side, it.counter.profile.state);
        kind(self) == kind(other) && !self.is_moving && !other.is_moving
    }
}

/// The counters in the window, merged until they fit, with the most important first.
pub fn tokens<'a>(sheet: &Sheet, scene: &'a Scene) -> Vec<Token<'a>> {
    let parents: BTreeMap<Seat, Option<Seat>> =
        scene.counters.iter().map(|it| (it.profile.id, it.profile.parent)).collect();
    let shown = scene.counters.iter().filter(|counter| scene.window.contains(counter.at));
    let token = |counter: &'a Counter| {
        let above = std::iter::successors(counter.profile.parent, |id| *parents.get(id)?);
        let is_moving = scene.choice.as_ref().is_some_and(|it| it.who == counter.profile.id);
        let (at, depth) = (sheet.at(counter.at), above.take(16).count());
        Token { counter, at, others: Vec::new(), is_moving, depth }
    };
    let mut tokens: Vec<Token> = shown.map(token).collect();
    tokens.sort_by_key(Token::rank);

    let most = ((sheet.area.width * sheet.area.height / ROOM) as usize).max(ALWAYS);
    let mut armies: BTreeMap<Side, Vec<Token>> = BTreeMap::new();
    tokens.into_iter().for_each(|it| armies.entry(it.counter.profile.side).or_default().push(it));
    let mut armies: Vec<Vec<Token>> = armies.into_values().collect();
    // A small army leaves the rest of its share to the larger ones.
    armies.sort_by_key(Vec::len);
    let (mut tokens, sides) = (Vec::new(), armies.len());
    for (nth, army) in armies.into_iter().enumerate() {
        tokens.extend(thinned(army, most.saturating_sub(tokens.len()) / (sides - nth)));
    }
    tokens.sort_by_key(Token::rank);
    tokens
}

fn thinned(mut army: Vec<Token>, share: usize) -> Vec<Token> {
    let spread = |axis: fn(&Token) -> f32| {
        let (least, most) = span(army.iter().map(axis));
        most - least + ROOM.sqrt()
    };
    let most =
        share.min(((spread(|it| it.at.x) * spread(|it| it.at.y) / ROOM) as usize).max(ALWAYS));
    // A whole level goes at once, so that the picture shows brigades or divisions and not both.
    for depth in (1..=army.iter().map(|it| it.depth).max().unwrap_or(0)).rev() {
        if army.len() <= most {
            break;
        }
        let fewer = merged(army.clone(), COMMAND_REACH, |host, it| {
            it.depth == depth && it.counter.profile.parent == Some(host.counter.profile.id)
        });
        // One counter for a chief and a hundred units would hide the shape of the army.
        if fewer.len() * 8 < most {
            break;
        }
        army = fewer;
    }
    for reach in [12.0, 18.0, 26.0, 36.0, 50.0, 70.0, 100.0] {
        if army.len() > most {
            army = merged(army, reach, |_, _| true);
        }
    }
    army
}

/// Merges each token into the nearest earlier one within `reach` that suits it.
fn merged<'a>(
    tokens: Vec<Token<'a>>,
    reach: f32,
    suits: impl Fn(&Token, &Token) -> bool,
) -> Vec<Token<'a>> {
    let mut kept: Vec<Token> = Vec::new();
    for token in tokens {
        let is_near = |host: &Token| (host.at - token.at).magnitude() <= reach;
        match token.nearest_host(kept.iter_mut().filter(|it| suits(it, &token) && is_near(it))) {
            Some(host) => host.absorb(&token),
            None => kept.push(token),
        }
    }
    kept
}
