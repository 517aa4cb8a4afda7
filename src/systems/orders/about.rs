//! The lesson, the options and the roster's words.

use super::tables::{self, Clock, Delays, Distances};
use crate::battle::desk::UMPIRE_STEP;
use crate::battle::fog;
use crate::dispatches::{COURIER_RISK, COURIERS, FREE_TALK};
use crate::engine::roster::{Kind, Trait};
use crate::engine::{About, GameOption, Values, config_file};
use crate::forces::Fog;

pub const REACH_FOOT: &str = "code-words-reach-foot";
pub const RALLY_ROLL: &str = "rally-roll";
pub const DELAYS: &str = "delays";
pub const CLOCK: &str = "clock";
pub const DISTANCES: &str = "distances";
pub const CODE_WORDS: &str = "code-words";

/// From the smallest up, each with its other names.
pub const SIZES: &[&[&str]] = &[
    &["section", "squad", "team"],
    &["platoon", "troop"],
    &["company", "squadron", "battery"],
    &["battalion"],
    &["regiment"],
    &["brigade"],
    &["division"],
    &["corps"],
    &["army"],
];

pub const ABOUT: About = About {
    id: "orders",
    title: "Written orders",
    pitch: "secret orders that take turns to arrive",
    credit: "From the Command Phase chapter of Lightning War.",
    lesson: &[
        "You write orders in secret, and Galloper delivers them late. Before turn 1, give opening \
         orders and settle your code words: a detachment without orders does not move.",
        "Each turn, move by your standing orders, record what has changed, and tap Finish. Then \
         due orders arrive, each commander may write or relay one, and you tap Finish again.",
        "An order takes 1, 2 or 3 turns to a unit of high, medium or low initiative. It waits \
         while the unit is falling back, routing or moving on foot. You are not told when it \
         arrives.",
        "On a map, an order that names a spot is marched for you.",
        "A code word has no delay. Halt, Continue and Retreat always exist. Publish an order to \
         justify a move.",
        "Ours, not the author’s: confirming your units’ state each turn, and the limit of 500 \
         characters.",
    ],
    options: &[
        GameOption {
            name: REACH_FOOT,
            help: "Whether a code word reaches infantry that is moving on foot",
            values: Values::OneOf(&[
                ("off", "even Halt waits until they stop, as the rules are written"),
                ("on", "code words reach them on the march"),
            ]),
        },
        GameOption {
            name: RALLY_ROLL,
            help: "The roll that I make for a rally. With none, you roll and tell me the result",
            values: Values::Line {
                default: "none",
                example: "2d6 total 7+",
                check: |typed| tables::rally_roll(typed).map(drop),
            },
        },
        GameOption {
            name: DELAYS,
            help: "How many turns an order takes",
            values: Values::Table {
                file: config_file!("orders/delays.txt"),
                check: |typed| Delays::read(typed).map(drop),
            },
        },
        GameOption {
            name: CLOCK,
            help: "The time of day at the start, and the minutes in a turn",
            values: Values::Table {
                file: config_file!("orders/clock.txt"),
                check: |typed| Clock::read(typed).map(drop),
            },
        },
        GameOption {
            name: CODE_WORDS,
            help: "The code words that each side starts with, and may change in secret",
            values: Values::Table {
                file: config_file!("orders/code-words.txt"),
                check: |typed| tables::code_words(typed).map(drop),
            },
        },
        GameOption {
            name: DISTANCES,
            help: "On a map: how near is contact, a rally, a rally point or an officer",
            values: Values::Table {
                file: Distances::FILE,
                check: |typed| Distances::read(typed).map(drop),
            },
        },
        FREE_TALK,
        COURIERS,
        COURIER_RISK,
        UMPIRE_STEP,
        Fog::OPTION,
        fog::SIGHT,
    ],
    traits: &[
        Trait::new("size", Kind::Word(SIZES)),
        Trait::new("initiative", Kind::Word(&[&["high"], &["medium", "med"], &["low"]])),
        Trait::new(
            "moves",
            Kind::Word(&[
                &["foot", "on foot", "infantry"],
                &["mounted", "cavalry", "motorised", "motorized"],
                &["vehicle", "vehicles", "tanks", "armour", "armor"],
            ]),
        )
        .or(&["mobility"]),
        Trait::flag("detached"),
        Trait::new("split", Kind::Flag { opposite: Some("together") }),
        Trait::new("attached", Kind::Text).or(&["attached to"]),
        Trait::flag("irregular"),
        Trait::flag("seat"),
    ],
    sample: config_file!("orders/armies.txt"),
};
