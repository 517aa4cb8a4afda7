//! The subcommands of `/pips`.

use super::{Action, View, brigades, casualties, declarations, gifts, hour, instructions};
use crate::engine::{Actor, Arg, Ask, DialogueStop, Refusal, Spec, Verb, Weight, ensure};

const WHO: Arg = Arg::choice("commander", "One of your commanders, or all");

pub const VERBS: &[Verb<View, Action>] = &[
    Spec::new("choose", "Choose", "Choose a brigade’s outcome from its dice")
        .args(&[
            Arg::choice("outcome", "Retire, hold, active or attack"),
            Arg::choice("brigade", "The brigade, if not the next in line"),
        ])
        .weight(Weight::Inline)
        .asks(brigades::choose),
    Spec::new("give", "Give pips", "Pass pips down to a corps or division commander")
        .args(&[
            Arg::choice("to", "The commander who receives them"),
            Arg::number("pips", "How many reach him"),
            Arg::choice("distance", "How far away he is: a band, or the measurement"),
            Arg::number("toll", "The toll, if he is farther than any band listed"),
        ])
        .weight(Weight::Inline)
        .asks(gifts::give),
    Spec::new(
        "declare",
        "Declare",
        "Set a brigade’s pips, distance and charge reach, and see its odds",
    )
    .args(&[
        Arg::choice("brigade", "The brigade or detached unit"),
        Arg::choice("pips", "How many extra dice it rolls"),
        Arg::choice("distance", "How far it is from its commander: a band, or the measurement"),
        Arg::switch("reach", "It is in charge reach of the enemy"),
        Arg::switch("in-command", "A detached unit is in command range"),
    ])
    .weight(Weight::Inline)
    .asks(declarations::declare),
    Spec::new("roll", "Roll", "Roll for all of a commander’s brigades, as declared")
        .args(&[WHO])
        .weight(Weight::Main)
        .asks(brigades::roll),
    Spec::new("repeat", "Same as last phase", "Roll all your brigades with last phase’s pips")
        .weight(Weight::Main)
        .asks(brigades::repeat),
    Spec::new(
        "share",
        "Share out evenly",
        "Deal the rest of a commander’s pips evenly to those under him",
    )
    .args(&[WHO])
    .asks(gifts::share),
    Spec::new(
        "finish",
        "Finish",
        "Finish giving pips, or finish the phase once it is played on the table",
    )
    .args(&[WHO])
    .weight(Weight::Main)
    .asks(hour::finish),
    Spec::new(
        "reroll",
        "Morale reroll",
        "Spend a chief’s or a corps commander’s pip on a morale reroll",
    )
    .args(&[
        Arg::choice("troops", "Whose morale is rerolled"),
        Arg::choice("commander", "Who pays"),
    ])
    .asks(hour::reroll),
    Spec::new(
        "record",
        "Record an event",
        "Record a fallen or replaced commander, or troops off or on the table",
    )
    .args(&[
        Arg::choice("who", "The commander, brigade or detached unit"),
        Arg::choice("event", "Fallen, replaced, off the table or on the table"),
        Arg::choice("quality", "A replacement’s quality"),
    ])
    .asks(casualties::record),
    Spec::new(
        "instruct",
        "Standing instructions",
        "Answer in advance, so that nobody waits for you",
    )
    .args(&[
        Arg::choice("gifts", "What to do with the hour’s pips"),
        Arg::choice("pips", "How to spend pips on brigades, which then roll at once"),
        Arg::choice("outcome", "Which outcome to prefer"),
        Arg::choice("finish", "Whether to finish each phase at once"),
        WHO,
    ])
    .weight(Weight::Rare)
    .asks(instructions::instruct),
    Spec::new("tables", "Chart and distances", "Show this game’s control chart and distances")
        .weight(Weight::Rare)
        .asks(tables),
];

fn tables(view: &View, _: &mut Ask) -> Result<Action, DialogueStop> {
    may_read_tables(&view.viewer)?;
    Ok(Action::ShowTables)
}

/// They come as a whisper, which reaches nobody else.
pub fn may_read_tables(by: &Actor) -> Result<(), Refusal> {
    ensure!(
        (by.umpire && by.sees_all) || !by.seats.is_empty(),
        "You have no command in this battle. /game option shows its tables."
    );
    Ok(())
}
