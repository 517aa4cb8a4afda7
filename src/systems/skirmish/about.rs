//! What the gunfight declares: its lesson, options, traits and verbs.

use super::{Action, View, dialogues, tables};
use crate::battle::map::{DESTINATION, FACING, HALF, TO};
use crate::engine::roster::{Kind, Trait};
use crate::engine::{About, Arg, GameOption, Spec, Values, Verb, Weight, config_file};

pub const ABOUT: About = About {
    id: "skirmish",
    title: "Gunfight",
    pitch: "one secret word a man, and nobody is sure to act",
    credit: "One-word orders and phase decks by Wally Simon, after Sam Maxwell and Fred Haub, \
             PW Review (November/December 1994).",
    lesson: &[
        "Each turn, secretly give each man one word, then seal: Contact (attack within 2 inches), \
         Fire, Move (12 inches), Load, or Delay (move 6, fire or reload, last).",
        "Each word has a phase, in random order. Its cards let 1 or 3 men of a side act, until \
         End Of Phase comes up.",
        "A map measures range and cover, or you do. A d10 hits on 7, or 8 against cover, and takes a \
         percentile roll off the man’s 100 Combat Efficiency (CE). A double, or CE 0, kills. A \
         survivor may fall: on his back he can only Move, to roll over.",
        "Ours, not the author’s: passing, changes of posture, 18 inches mounted, the roll for \
         Contact and the ending. The decks, Delay coming last and falling on the back are our \
         readings.",
    ],
    options: &[
        GameOption {
            name: "delay",
            help: "When the Delay phase comes",
            values: Values::OneOf(&[
                ("last", "after the other four"),
                ("shuffled", "in the order drawn"),
            ]),
        },
        GameOption {
            name: "reveal",
            help: "When a man’s word is shown",
            values: Values::OneOf(&[
                ("by-phase", "as its phase opens"),
                ("on-acting", "only when he acts, so the whole side is asked on its cards"),
            ]),
        },
        GameOption {
            name: "decks",
            help: "The cards in each phase’s deck",
            values: Values::Table {
                file: config_file!("skirmish/decks.txt"),
                check: |text| tables::decks(text).map(drop),
            },
        },
        GameOption {
            name: "weapons",
            help: "Each weapon’s rounds and range",
            values: Values::Table {
                file: config_file!("skirmish/weapons.txt"),
                check: |text| tables::weapons(text).map(drop),
            },
        },
        GameOption {
            name: "hits",
            help: "The numbers to hit",
            values: Values::Table {
                file: config_file!("skirmish/hits.txt"),
                check: |text| tables::hits(text).map(drop),
            },
        },
    ],
    traits: &[
        Trait::new("weapons", Kind::List).or(&["weapon", "guns", "arms"]),
        Trait::new("mounted", Kind::Flag { opposite: Some("on foot") }),
        Trait::new("player", Kind::Text).or(&["played by"]),
    ],
    sample: config_file!("skirmish/gangs.txt"),
};

const MAN: Arg = Arg::choice("man", "One of your men");
const TARGET: Arg = Arg::choice("target", "One of the enemy");
const WEAPON: Arg = Arg::choice("weapon", "One of his weapons");
const AIM: Arg = Arg::choice("target", "Whom they shoot or attack");
const MOVES: Arg = Arg::choice("moves", "On a map: toward the target, into cover, or nowhere");

pub const VERBS: &[Verb<View, Action>] = &[
    Spec::new("word", "Give a word", "Secretly give a man his word for this turn, or change it")
        .args(&[MAN, Arg::choice("word", "Contact, Fire, Move, Load or Delay")])
        .weight(Weight::Inline)
        .asks(dialogues::word),
    Spec::new("seal", "Seal", "Commit your words. You can change them until everyone has sealed")
        .args(&[
            Arg::choice("others", "The word for your men who have none yet"),
            Arg::switch("instruct", "Also say how your men act by themselves in this turn"),
            AIM,
            MOVES,
        ])
        .weight(Weight::Main)
        .asks(dialogues::seal),
    Spec::new("fire", "Fire", "Fire one round at a man who is in range")
        .args(&[MAN, TARGET, Arg::choice("cover", "Is the target in cover?"), WEAPON])
        .weight(Weight::Inline)
        .asks(dialogues::fire),
    Spec::new("attack", "Attack", "Attack a man within 2 inches")
        .args(&[MAN, TARGET])
        .weight(Weight::Inline)
        .asks(dialogues::attack),
    Spec::new("move", "Move", "Move a man, change his posture, or roll him off his back")
        .args(&[
            MAN,
            Arg::choice("posture", "How he ends the move"),
            Arg::switch("cover", "He ends in cover"),
            TO,
            FACING,
            HALF,
            DESTINATION,
        ])
        .weight(Weight::Inline)
        .asks(dialogues::movement),
    Spec::new("load", "Reload", "Fully reload one weapon")
        .args(&[MAN, WEAPON])
        .weight(Weight::Inline)
        .asks(dialogues::load),
    Spec::new("pass", "Pass", "No more of your men act on this card").asks(dialogues::pass),
    Spec::new("instruct", "Standing instructions", "Say in secret how your men answer their cards")
        .args(&[
            Arg::choice("men", "Some of your men, or all"),
            Arg::choice("answer", "What they do when a card comes up"),
            AIM,
            MOVES,
        ])
        .weight(Weight::Rare)
        .asks(dialogues::instruct),
    Spec::new("record", "Record an event", "Enter a wound, a posture or cover from the table")
        .args(&[
            Arg::choice("man", "One of your men, or anyone if you are the umpire"),
            Arg::choice("event", "What is now true of him"),
            Arg::number("ce", "His Combat Efficiency, from 0 to 100"),
        ])
        .asks(dialogues::record),
];
