//! Moves that close with the enemy: a line that goes straight ahead, and a charge.

use geo::Vector2DOps;

use super::{Counter, Facing, Length, Move, Point, Route, State, View};
use crate::engine::Seat;

impl View {
    /// Whether two counters are in contact, or all but.
    fn touches(&self, one: Seat, other: Seat) -> bool {
        self.distance(one, other).is_some_and(|gap| gap.0 <= self.ground().base().0 / 10)
    }

    /// All go in one direction, as far as `allowance` takes the one on the worst ground. One that
    /// meets an obstacle or an enemy stops there, and holds up no other.
    pub fn straight_ahead(&self, who: &[Seat], way: Facing, allowance: Length) -> Vec<Move> {
        let (mut taken, base) = (self.taken_by_others(who), self.ground().base().exact());
        let mut movers = Vec::from_iter(who.iter().filter_map(|&id| self.counter(id)));
        // The foremost go first, to make room for the rest.
        movers.sort_by_key(|it| -it.at.exact().dot_product(way.vector()) as i64);
        let stride = |from: Point, length: Length| {
            let goal = self.field.on_map_towards(from, from.step(way, length));
            self.field.stride(from, goal, allowance)
        };
        let beyond = Length(allowance.0.saturating_mul(4));
        let unhindered = movers.iter().filter_map(|it| {
            let (stop, cost) = stride(it.at, beyond);
            (cost.0 >= allowance.0 - allowance.0 / 50).then(|| it.at.distance(stop))
        });
        let together = unhindered.min().unwrap_or(beyond);
        let advance = |counter: &Counter| {
            let from = counter.at;
            let enemies = self.enemies_of(counter).filter(|it| it.profile.state == State::Present);
            let contacts = enemies.filter_map(|enemy| {
                let offset = enemy.at.exact() - from.exact();
                let (ahead, aside) =
                    (offset.dot_product(way.vector()), offset.wedge_product(way.vector()));
                let short = (base * base - aside * aside).max(0.0).sqrt();
                (ahead > 0.0 && short > 0.0).then(|| Length::rounded((ahead - short).max(0.0)))
            });
            let (stop, cost) = stride(from, contacts.fold(together, Length::min));
            let mut route = Route::standing(from);
            route.push(stop, cost);
            let route = self.field.short_of(route, &taken);
            taken.push(route.end());
            Move::new(counter.profile.id, route, way)
        };
        movers.into_iter().map(advance).collect()
    }

    /// The whole way into contact with `target`, after the `earlier` moves. `None` if there is no
    /// way to it, or no room beside it.
    pub fn charge(&self, who: Seat, target: Seat, earlier: &[Move]) -> Option<Move> {
        let (counter, at) = (self.counter(who)?, self.counter(target)?.at);
        let taken = self.taken_after(who, earlier);
        let reach = Length(self.ground().base().0 + 1);
        let front = Facing::between(at, counter.at).map(|way| at.step(way, reach));
        let mut sides = Vec::from_iter(Facing::COMPASS.map(|(way, ..)| at.step(way, reach)));
        sides.sort_by_key(|side| counter.at.distance(*side));
        let mut sides = front.into_iter().chain(sides);
        let has_room = |side: &Point| {
            self.field.can_stand(*side)
                && self.field.overlap(*side, &taken) < 0.5
                && self.field.leg(*side, at).is_some()
        };
        let route = match self.touches(who, target) {
            true => Route::standing(counter.at),
            false => self.field.route(counter.at, sides.find(has_room)?)?,
        };
        let excess = Length((route.cost.0 - self.allowance(&counter.profile).0).max(0));
        let facing = Facing::between(route.end(), at).unwrap_or(counter.facing);
        Some(Move { who: counter.profile.id, route, facing, excess })
    }

    /// As much of a move as `allowance` pays for, after the `earlier` ones.
    pub fn cut_short(&self, made: Move, allowance: Length, earlier: &[Move]) -> Move {
        if made.route.cost <= allowance {
            return made;
        }
        let route = self.field.advance(&made.route, allowance);
        let route = self.field.short_of(route, &self.taken_after(made.who, earlier));
        Move { route, excess: Length(0), ..made }
    }

    fn taken_after(&self, who: Seat, earlier: &[Move]) -> Vec<Point> {
        let moved = Vec::from_iter(earlier.iter().map(|it| it.who).chain([who]));
        let ends = earlier.iter().map(|it| it.route.end());
        self.taken_by_others(&moved).into_iter().chain(ends).collect()
    }
}
