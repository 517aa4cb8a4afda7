//! What the lobby and `/help` say of command cards.

use super::muster::TRAITS;
use crate::engine::{About, GameOption, Values, config_file};

pub const ABOUT: About = About {
    id: "cards",
    title: "Command cards",
    pitch: "leaders draw cards and spend them on commands",
    credit: "From Day of Battle by Christopher Parker, MWAN 127 (2004).",
    lesson: &[
        "Sides take turns. In your phase each leader checks initiative on a d20. At or under it \
         he draws up to his card rating; each 3 over, or part of 3, loses a card. Your chief may \
         then pass one card to each leader.",
        "Cards buy commands: 2 to 10 are worth 1 command point (CP), court cards 2, aces and \
         jokers 3. Each turn a unit may manoeuvre, shoot and reorder once each.",
        "A command costs 1 CP, and 1 more each for being out of command, near the enemy or \
         disordered. Points left over stay with that unit until the leader turns to another. \
         Unspent cards are kept.",
        "A leader attached to a unit takes 1 CP off one command a turn, and can command a whole \
         chain of units for the price of the dearest.",
        "Move and fight by your own rules, and record what happens. Each uncontrolled action, \
         such as returning fire or being charged, adds 1 to the leader’s next check. Being \
         wounded or lost adds 5.",
        "Ours, not the author’s: attaching is free once a turn, you may declare extra costs for \
         your own rules, and the umpire awards skill points and promotions. The manual marks \
         our rulings.",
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
