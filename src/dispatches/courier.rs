//! Riders, who carry orders and dispatches across the map, and can be taken on the way.

use serde::{Deserialize, Serialize};

use crate::engine::words::clip;
use crate::engine::{
    Context, EntryId, GameOption, Refusal, Setup, Side, Text, Values, refuse, strong, text,
};
use crate::forces::Forces;
use crate::map::{Arm, Length, Point, Quantity, State, View};

pub const COURIERS: GameOption = GameOption {
    name: "couriers",
    help: "Whether orders and dispatches cross the map with a rider. It needs a map",
    values: Values::OneOf(&[
        ("off", "distance makes no difference"),
        ("on", "with a map, a rider takes each at a horse’s pace, and may be captured"),
    ]),
};

pub const COURIER_RISK: GameOption = GameOption {
    name: "courier-risk",
    help: "A rider’s chance of capture, in a turn in which they pass this near an enemy",
    values: Values::Line {
        default: "33% within 3 in",
        example: "90% within 500 m",
        check: |typed| Couriers::read(typed).map(drop),
    },
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Couriers {
    /// In a hundred.
    chance: u32,
    near: Quantity,
}

/// What came of a turn's riding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ride {
    Arrives,
    Reaches(Point),
    TakenBy(EntryId),
}

impl Couriers {
    /// `None` unless the option is on and the game starts with a map.
    pub fn of(setup: &Setup) -> Option<Self> {
        let is_on = setup.option(COURIERS.name) == "on";
        let risk = Self::read(setup.option(COURIER_RISK.name));
        let risk = risk.or_else(|_| Self::read(COURIER_RISK.built_in())).ok();
        risk.filter(|_| is_on && !setup.option(Setup::BATTLEFIELD).is_empty())
    }

    fn read(typed: &str) -> Result<Self, Refusal> {
        let typed = typed.to_lowercase();
        let parts = typed.split_once('%').and_then(|(chance, rest)| {
            let chance = chance.trim().parse().ok().filter(|&chance| chance <= 100)?;
            Some((chance, rest.trim().strip_prefix("within")?))
        });
        let Some((chance, near)) = parts else {
            refuse!(
                "“{}” is not a risk. Give 0 to 100 percent, as in “33% within 3 in”.",
                clip(&typed, 60)
            )
        };
        Ok(Self { chance, near: near.trim().parse()? })
    }

    /// A turn's ride toward where the receiver really is. With no `side` the rider bears a flag of
    /// truce, and is safe. A rider who finds no way waits for one.
    pub fn ride(
        self,
        map: &View,
        at: Point,
        to: EntryId,
        side: Option<Side>,
        cx: &mut Context,
    ) -> Ride {
        let field = map.battlefield();
        // The umpire may have changed the ground under the rider.
        let is_lost = !field.ground().contains(at) || !field.can_stand(at);
        let Some(goal) = map.counter(to).map(|it| it.at).filter(|&goal| goal != at && !is_lost)
        else {
            return Ride::Arrives;
        };
        let Some(route) = field.route(at, goal) else { return Ride::Reaches(at) };
        let ridden = field.advance(&route, field.allowance(Arm::Horse));
        let near = Length(field.ground().length(self.near).0 + field.ground().base().0 / 2);
        let enemies = map.counters().iter().filter(|it| {
            it.profile.state == State::Present && side.is_some_and(|own| own != it.profile.side)
        });
        let nearest = enemies.map(|it| (ridden.distance_to(it.at), it.profile.id)).min();
        match nearest.filter(|(gap, _)| *gap <= near) {
            Some((_, enemy)) if cx.roll(100) <= self.chance => Ride::TakenBy(enemy),
            _ if ridden.end() == goal => Ride::Arrives,
            _ => Ride::Reaches(ridden.end()),
        }
    }

    /// What the captor is told, above what the rider carried.
    pub fn capture(forces: &Forces, by: EntryId) -> Text {
        text![strong(forces.name(by)), " has taken an enemy courier, who carried this.\n"]
    }
}
