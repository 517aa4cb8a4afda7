//! The lesson, the options and the verbs.

use super::orders::MOST_OBJECTIVE;
use super::view::View;
use super::{Action, army, desperation, obeying, orders, phase, replies, reports, standing, traps};
use crate::engine::{About, Arg, GameOption, Spec, Values, Verb, Weight, config_file};

pub const ABOUT: About = About {
    id: "chaos",
    title: "Kings of Chaos",
    pitch: "orders are suits, and your subordinates trump them",
    credit: "After Kings of Chaos, in The Gauntlet 11 (1997).",
    lesson: &[
        "A commander holds a card for each formation under him, plus his ability. From the top \
         down, each lays cards as orders: ♠ advance, ♦ manoeuvre, ♣ halt or rally, ♥ withdraw.",
        "A subordinate must follow suit, and a higher card trumps the order. Otherwise he must \
         pass it on with that suit when he can. The army commander may trump whoever acts \
         unbidden.",
        "When an order reaches troops, the top card is turned: a higher one of the suit, or a \
         Joker, stops it. Troops keep on until you record what stopped them.",
        "A Joker trumps any order, cancels a commander’s trump, or is set in secret on an enemy. \
         In desperation, turn the top card and obey it.",
        "Ours, not the author’s: the shared deck, a hand of at least one, who starts, \
         desperation’s details, and deputies.",
    ],
    options: &[
        GameOption {
            name: "ace",
            help: "Where an ace ranks",
            values: Values::OneOf(&[("low", "below the 2"), ("high", "above the Queen")]),
        },
        GameOption {
            name: "refill",
            help: "When hands are topped up",
            values: Values::OneOf(&[
                ("each-turn", "at the end of every turn"),
                ("when-empty", "only once a hand is empty"),
            ]),
        },
        GameOption {
            name: "reply",
            help: "What becomes of a forced reply that does not trump",
            values: Values::OneOf(&[("spent", "it is lost"), ("obeys", "he obeys with it")]),
        },
        GameOption {
            name: "enemy-joker",
            help: "Whether a Joker or an ally’s King can be set on an enemy commander",
            values: Values::OneOf(&[("on", "it trumps his next order"), ("off", "it cannot")]),
        },
    ],
    traits: army::TRAITS,
    sample: config_file!("chaos/armies.txt"),
};

const ACTION: Arg = Arg::choice("action", "What the troops are to do, if the suit leaves a choice");
const OBJECTIVE: Arg = Arg::text("objective", "Where an advance stops", MOST_OBJECTIVE);
const NAME_OBJECTIVE: Arg = Arg::switch("name-objective", "Open a form for the objective");
const FACING: Arg =
    Arg::choice("facing", "On a map, the new direction: north, ne, left, or toward a spot");

pub const VERBS: &[Verb<View, Action>] = &[
    Spec::new("order", "Give an order", "Lay a card as an order to a subordinate or a unit")
        .args(&[
            Arg::choice("to", "The subordinate or unit that gets the order"),
            Arg::choice("card", "♠ advance, ♦ manoeuvre, ♣ halt or rally, ♥ withdraw"),
            ACTION,
            OBJECTIVE,
            Arg::choice("reply", "The subordinate’s card, if you play him too"),
            Arg::choice("cancel", "Joker or Pass, if that reply trumps"),
            Arg::switch("overrule", "Let your own army commander trump an unbidden order"),
            Arg::choice("commander", "Who gives the order, to shorten a long list"),
            NAME_OBJECTIVE,
            FACING,
        ])
        .weight(Weight::Inline)
        .asks(orders::order),
    Spec::new("reply", "Reply", "Answer an order or a trump with a card")
        .args(&[Arg::choice("card", "The card that he plays")])
        .weight(Weight::Inline)
        .asks(replies::reply),
    Spec::new("pass", "Pass", "Answer an order or a trump with no card")
        .weight(Weight::Main)
        .asks(replies::pass),
    Spec::new("finish", "Finish", "End the move of your commanders who have it")
        .weight(Weight::Main)
        .asks(phase::finish),
    Spec::new(
        "exchange",
        "Exchange cards",
        "Swap cards with the deck, for want of one to obey with",
    )
    .args(&[
        Arg::choice("cards", "The cards that he gives up, or All"),
        Arg::choice("commander", "Who exchanges"),
    ])
    .asks(obeying::exchange),
    Spec::new(
        "desperation",
        "Desperation",
        "Turn the top card and give that order, whatever it is",
    )
    .args(&[
        Arg::choice("commander", "Who turns the card"),
        Arg::choice("to", "The unit in his command that gets the order"),
        Arg::choice("under", "That unit’s commander, to shorten a long list"),
    ])
    .asks(desperation::desperation),
    Spec::new("choose", "Choose the order", "Say which order a card turned in desperation gives")
        .args(&[ACTION, OBJECTIVE, NAME_OBJECTIVE, FACING])
        .weight(Weight::Inline)
        .asks(desperation::choose),
    Spec::new("trap", "Set a trap", "Secretly set a Joker or an ally’s King on an enemy commander")
        .args(&[
            Arg::choice("enemy", "Whose next order it trumps, or Nobody to take it back"),
            Arg::choice("commander", "Who holds the card"),
            Arg::choice("card", "A Joker, or an allied commander’s King"),
        ])
        .asks(traps::trap),
    Spec::new("record", "Record an event", "Report contact, a halt or a loss on the table")
        .args(&[
            Arg::choice("who", "The unit"),
            Arg::choice("event", "What has happened to it"),
            Arg::choice("commander", "Its commander, to shorten a long list"),
        ])
        .asks(reports::record),
    Spec::new("fallen", "Commander fallen", "Report that a commander is killed or taken")
        .args(&[Arg::choice("commander", "Who has fallen")])
        .weight(Weight::Rare)
        .asks(reports::fallen),
    Spec::new(
        "instruct",
        "Standing instructions",
        "Answer in advance, sealed, so that nobody waits for you",
    )
    .args(&[
        Arg::choice("commander", "One of your commanders, or all"),
        Arg::choice("when", "The occasion"),
        Arg::choice("answer", "What he does then"),
    ])
    .weight(Weight::Rare)
    .asks(standing::instruct),
];
