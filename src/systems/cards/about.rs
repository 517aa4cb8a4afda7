//! What the lobby and `/help` say of command cards.

use super::muster::TRAITS;
use crate::engine::{About, GameOption, Values, config_file};

pub const ABOUT: About = About {
    id: "cards",
    title: "Command cards",
    pitch: "leaders draw cards and spend them on commands",
    credit: "From Day of Battle by Christopher Parker, MWAN 127 (2004).",
    lesson: &[
        "Sides take turns. Each leader checks initiative on a d20. At or under it he draws up to \
         his card rating; each 3 over, or part of 3, loses a card. Your chief may then pass each \
         leader a card.",
        "Cards buy commands: 2 to 10 are 1 command point (CP), court cards 2, aces and jokers 3. \
         A command costs 1 CP, and 1 more each if out of command, near the enemy or disordered. \
         Points left over serve only that unit. A unit may manoeuvre, shoot and reorder once each \
         a turn.",
        "An attached leader takes 1 CP off one command a turn, and can command a group.",
        "Fight by your own rules, and record what happens. Each uncontrolled action, such as \
         returning fire, adds 1 to the next check.",
        "Ours, not the author’s: free attaching, declared costs, and promotion by the umpire.",
    ],
    options: &[
        GameOption {
            name: "die",
            help: "What leaders check initiative with",
            values: Values::OneOf(&[
                ("d20", "roll a d20"),
                ("card", "turn the top card of the deck"),
            ]),
        },
        GameOption {
            name: "decks",
            help: "Whether the sides draw from one deck",
            values: Values::OneOf(&[
                ("shared", "one deck for everyone"),
                ("per-side", "a deck for each side"),
            ]),
        },
        GameOption {
            name: "units",
            help: "Whether the bot keeps track of units and works out costs",
            values: Values::Featured {
                values: &[
                    ("tracked", "the bot tracks units and works out costs"),
                    ("off", "leaders and hands only: you state each cost"),
                ],
                label: "Leaders only",
            },
        },
    ],
    traits: TRAITS,
    sample: config_file!("cards/armies.txt"),
};
