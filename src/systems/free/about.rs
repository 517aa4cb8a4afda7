//! The lesson, the options and the roster's words.

use crate::battle::desk::UMPIRE_STEP;
use crate::battle::fog;
use crate::dispatches::{COURIER_RISK, COURIERS, FREE_TALK};
use crate::engine::roster::{Kind, Trait};
use crate::engine::{About, GameOption, Refusal, Values, config_file};
use crate::forces::Fog;
use crate::map::{Quantity, tables};

pub const TURNS: &str = "turns";
pub const DISTANCES: &str = "distances";

pub const ABOUT: About = About {
    id: "free",
    title: "Your own rules",
    pitch: "armies, a map and turns for any rulebook",
    credit: "It has no rules of its own. Bring yours.",
    lesson: &[
        "Galloper keeps the armies, the map, the turns and the deadlines. Everything else is in \
         your own rulebook.",
        "In your turn, move, roll with /roll, enter losses with /army record, and tap Finish.",
        "With the option “turns: together”, everyone moves in secret. When the last player \
         finishes, all moves happen at once, and a unit stops when it comes near an enemy.",
        "Seal a note for anything that your rules have you write down in secret, such as charges \
         or targets. It is opened as the turn ends.",
    ],
    options: &[
        GameOption {
            name: TURNS,
            help: "Whether the sides take turns, or all move at once",
            values: Values::Featured {
                values: &[
                    ("alternate", "the sides take turns, in the roster’s order"),
                    ("together", "all seal their moves, which then happen at once"),
                ],
                label: "Move together",
            },
        },
        Fog::OPTION,
        fog::SIGHT,
        GameOption {
            name: DISTANCES,
            help: "How near an enemy a sealed move stops",
            values: Values::Table {
                file: config_file!("free/distances.txt"),
                check: |typed| contact(typed).map(drop),
            },
        },
        FREE_TALK,
        COURIERS,
        COURIER_RISK,
        UMPIRE_STEP,
    ],
    traits: &[
        Trait::new(
            "arm",
            Kind::Word(&[
                &["foot", "on foot", "infantry"],
                &["horse", "cavalry", "mounted"],
                &["guns", "artillery"],
                &["vehicle", "vehicles", "tanks", "armour", "armor"],
                &["leader", "commander", "general"],
            ]),
        ),
        Trait::flag("seat"),
    ],
    sample: config_file!("free/armies.txt"),
};

pub fn contact(table: &str) -> Result<Quantity, Refusal> {
    tables::read_lengths(table, ["contact"]).map(|[contact]| contact)
}
