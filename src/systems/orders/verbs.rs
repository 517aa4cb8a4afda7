//! Every action, and the command and button that lead to it.

use serde::{Deserialize, Serialize};

use super::army::Unit;
use super::movement::Fact;
use super::order::{Docket, LONGEST_FIELD, LONGEST_TEXT, Letter};
use super::planning::LONGEST_WORD;
use super::rally::Rally;
use super::referee::Ruling;
use super::turn::Instruct;
use super::{View, duty, fields, movement, planning, rally, reading, referee, turn, writing};
use crate::engine::Weight::{Inline, Main, Rare};
use crate::engine::{Arg, ArgKind, Spec, Verb};

const LARGEST_MAP: usize = 2 * 1024 * 1024;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Write(Letter),
    Amend { order: Docket, letter: Letter },
    Withdraw(Docket),
    Finish,
    Instruct(Instruct),
    Record { fact: Fact, units: Vec<Unit> },
    Rally(Rally),
    CallOff(Unit),
    Publish(Docket),
    Read(Docket),
    ListWord { chief: Unit, word: String, card: String },
    Strike { chief: Unit, word: String },
    Card { word: String, units: Vec<Unit>, text: String },
    Referee { order: Docket, ruling: Ruling },
    Hold(Unit),
}

const FROM: Arg = Arg::choice("from", "The commander who sends it, if you play several");
const TO: Arg =
    Arg::choice("to", "Any of its direct subordinates, with commas, or one unit further down");
const TEXT: Arg = Arg::text("text", "The order, in your own words", LONGEST_TEXT);
const OBJECTIVE: Arg = Arg::new(
    "objective",
    "Where to go: on a map, a spot or a route",
    ArgKind::Suggested(LONGEST_FIELD),
);
const DRAFT: Arg = Arg::choice("order", "Which of this turn’s orders, if you have written several");
const RECEIVED: Arg = Arg::choice("order", "An order that has reached you");
const IN_TRANSIT: Arg = Arg::choice("order", "An order in transit");

pub const VERBS: &[Verb<View, Action>] = &[
    Spec::new("write", "Write an order", "Write an order in secret")
        .args(&[TO, TEXT, FROM, OBJECTIVE])
        .weight(Inline)
        .asks(writing::write),
    Spec::new("finish", "Finish", "End this phase for all of your commanders")
        .weight(Main)
        .asks(turn::finish),
    Spec::new("movement", "Add movement", "Say where and how your order’s units move")
        .args(&[
            Arg::text("objective", "Where to go", LONGEST_FIELD),
            Arg::text("speed", "How fast", LONGEST_FIELD),
            Arg::text("route", "Which way", LONGEST_FIELD),
            Arg::text("start", "The turn in which to set off", 10),
            Arg::text("condition", "A simple condition for starting or stopping", LONGEST_FIELD),
            DRAFT,
        ])
        .asks(fields::movement),
    Spec::new(
        "add",
        "Add a field",
        "Add a rally point, formation, firing, detach or other field to your order",
    )
    .args(&[
        Arg::choice("field", "The field to add or change"),
        Arg::text(
            "text",
            "The rally point, formation, firing order or target point",
            LONGEST_FIELD,
        ),
        Arg::choice("unit", "Whom to detach, attach to or keep station on"),
        Arg::choice("hatches", "Buttoned or unbuttoned"),
        Arg::switch("irregular", "Whether attaching makes the detachment irregular"),
        DRAFT,
    ])
    .asks(fields::add),
    Spec::new("change", "Change the text", "Change an order’s text before the turn closes")
        .args(&[TEXT, DRAFT])
        .asks(writing::change),
    Spec::new(
        "signal",
        "Send a code word",
        "Send a code word, which has no delay, as this turn’s order",
    )
    .args(&[Arg::choice("word", "Halt, Continue, Retreat or one of your side’s"), TO, FROM])
    .asks(writing::signal),
    Spec::new(
        "record",
        "Record an event",
        "Record that units are moving, still, routing, leaderless or gone",
    )
    .args(&[
        Arg::choice("event", "What has changed"),
        Arg::choice("units", "The units, with commas"),
        Arg::choice("officer", "The unit whose commander leads it in person"),
    ])
    .asks(movement::record),
    Spec::new("code-word", "List a code word", "Before play, add a code word to your side’s list")
        .args(&[
            Arg::text("word", "The word", LONGEST_WORD),
            Arg::text("card", "What every company or larger does on hearing it", LONGEST_TEXT),
            Arg::choice("commander", "The side’s senior commander, if you play several"),
        ])
        .asks(planning::list_word),
    Spec::new("card", "Write a card", "Before play, write what a unit does on hearing a code word")
        .args(&[
            Arg::choice("word", "The code word"),
            Arg::choice("units", "Companies or larger, with commas"),
            Arg::text("text", "What they do", LONGEST_TEXT),
        ])
        .asks(planning::write_card),
    Spec::new("delay", "Delay an order", "Neutral umpire: hold an order up, unseen")
        .args(&[IN_TRANSIT, Arg::number("turns", "How many turns to add: one unless you say")])
        .asks(referee::delay),
    Spec::new("lose", "Lose an order", "Neutral umpire: lose an order, unseen")
        .args(&[IN_TRANSIT])
        .asks(referee::lose),
    Spec::new("release", "Release an order", "Neutral umpire: take back a delay or a loss")
        .args(&[IN_TRANSIT])
        .asks(referee::release),
    Spec::new("relay", "Relay an order", "Pass an order down to your units, as this turn’s order")
        .args(&[RECEIVED, TO, Arg::text("text", "Anything that you add", LONGEST_TEXT)])
        .weight(Rare)
        .asks(writing::relay),
    Spec::new(
        "map",
        "Attach a map",
        "Attach a picture of up to 2 MB to the order that you last wrote",
    )
    .args(&[
        Arg::new("picture", "A PNG, JPEG, GIF or WebP", ArgKind::File(LARGEST_MAP)).required(),
        DRAFT,
    ])
    .weight(Rare)
    .asks(fields::map),
    Spec::new(
        "readdress",
        "Readdress an order",
        "Change whom an order goes to before the turn closes",
    )
    .args(&[TO, DRAFT])
    .weight(Rare)
    .asks(writing::readdress),
    Spec::new("withdraw", "Withdraw an order", "Take an order back before the turn closes")
        .args(&[DRAFT])
        .weight(Rare)
        .asks(writing::withdraw),
    Spec::new(
        "resend",
        "Send the kept order",
        "Send an order that you withdrew, or that a code word displaced",
    )
    .args(&[FROM])
    .weight(Rare)
    .asks(writing::resend),
    Spec::new(
        "publish",
        "Publish an order",
        "Show everyone an order that you received, to justify a move",
    )
    .args(&[RECEIVED])
    .weight(Rare)
    .asks(reading::publish),
    Spec::new("read", "Read an order", "Read again a recent or standing order, with its map")
        .args(&[Arg::choice("order", "The order")])
        .weight(Rare)
        .asks(reading::read),
    Spec::new("rally", "Rally a unit", "Try to rally routed or retreating infantry")
        .args(&[
            Arg::choice("unit", "The unit to rally"),
            Arg::choice("leader", "The command unit within 100 m of it"),
            Arg::choice("result", "Your morale roll’s result, unless the bot rolls"),
            Arg::switch("near", "The leader is near enough, whatever the map says"),
        ])
        .weight(Rare)
        .asks(rally::rally),
    Spec::new("call-off", "Call off a rally", "Take back a rally that you declared this turn")
        .args(&[Arg::choice("unit", "The unit that was to rally")])
        .weight(Rare)
        .asks(rally::call_off),
    Spec::new("strike", "Strike a code word", "Before play, take a code word off your side’s list")
        .args(&[Arg::choice("word", "The code word")])
        .weight(Rare)
        .asks(planning::strike),
    Spec::new(
        "instruct",
        "Standing instructions",
        "Answer in advance, in secret, so that nobody waits for you",
    )
    .args(&[
        Arg::switch(
            "pass-code-words",
            "Pass code words on to your units, in place of your own order",
        ),
        Arg::switch("same-states", "Do not wait for you after movement: states stand as last time"),
        Arg::number("silent-turns", "Do not wait for you to write, for this many turns"),
        Arg::choice("commander", "One of your commanders: all of them unless you say"),
    ])
    .weight(Rare)
    .asks(turn::instruct),
    Spec::new(
        "hold",
        "Hold or take back",
        "On a map: take back a sealed move, or hold a march for a turn",
    )
    .args(&[Arg::choice("unit", "The detachment")])
    .asks(duty::hold),
];
