//! Asking where somebody moves: lettered destinations on a picture, or any spot.

use crate::engine::words::clip;
use crate::engine::{
    Arg, ArgKind, Ask, Choice, DialogueStop, EntryId, Field, Refusal, Text, refuse,
};
use crate::map::{Counter, Destination, Length, Move, Route, TooFar, View};

/// A verb that calls [`ask_move`] declares these four.
pub const TO: Arg = spot_arg("to", "A spot: C4, Mill, 6 north, 6 toward Mill, Ford then Mill");
pub const FACING: Arg =
    Arg::text("facing", "How it ends up: north, ne, left, or toward a spot", 100);
pub const HALF: Arg = Arg::switch("half", "Offer half moves");
pub const DESTINATION: Arg =
    Arg::choice("destination", "One of the lettered destinations, in place of a spot");

/// A longer label would turn the buttons into a menu.
const LONGEST_LABEL: usize = 40;
/// With the two other choices they fill three rows.
const MOST_LETTERS: usize = 13;

pub const fn spot_arg(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name, help, ArgKind::Suggested(200))
}

/// If one of these arguments is being typed, suggests spots for it and ends the dialogue.
pub fn suggest_spots(
    map: &View,
    ask: &mut Ask,
    args: &[&str],
    from: Option<EntryId>,
) -> Result<(), Refusal> {
    let Some((arg, typed)) = ask.draft.typing.clone().filter(|it| args.contains(&it.0)) else {
        return Ok(());
    };
    ask.foresee(arg, map.suggest(&typed, from).into_iter().map(|spot| Choice::new((), spot)));
    refuse!("Name a spot.")
}

/// Where the first of `who` goes, with the rest in formation. It is a dialogue's last question.
pub fn ask_move(
    map: &View,
    ask: &mut Ask,
    prompt: impl Into<Text>,
    who: &[EntryId],
    too_far: TooFar,
) -> Result<Vec<Move>, DialogueStop> {
    ask_move_to(map, ask, TO.name, prompt, who, too_far)
}

/// The same, for a verb whose spot has another name than `to`.
pub fn ask_move_to(
    map: &View,
    ask: &mut Ask,
    spot: &'static str,
    prompt: impl Into<Text>,
    who: &[EntryId],
    too_far: TooFar,
) -> Result<Vec<Move>, DialogueStop> {
    let Some(&lead) = who.first() else { refuse!("Name a unit to move.") };
    suggest_spots(map, ask, &[spot], Some(lead))?;
    if (!ask.has(spot) || ask.has(DESTINATION.name))
        && let Some(made) = ask_destination(map, ask, prompt.into(), who)?
    {
        let facing = ask.draft.text(FACING.name);
        return Ok(match (who, facing) {
            ([_], None) => vec![made],
            _ => map.plan(who, &made.route.end().to_string(), facing, TooFar::Stop)?,
        });
    }
    let [to, facing] = ask.form(
        "Move to a spot",
        [
            Field::new(spot, "Such as C4, Mill, 6 north or 3 back", "2 forward"),
            Field::new(FACING.name, "Facing, if not the way that it goes", "north").optional(),
        ],
    )?;
    Ok(map.plan(who, &to, Some(&*facing).filter(|it| !it.is_empty()), too_far)?)
}

/// `None` for a spot that is to be typed.
fn ask_destination(
    map: &View,
    ask: &mut Ask,
    prompt: Text,
    who: &[EntryId],
) -> Result<Option<Move>, DialogueStop> {
    let allowances = who.iter().map(|&id| Ok(map.allowance(&map.placed(id)?.profile)));
    let slowest =
        allowances.collect::<Result<Vec<_>, Refusal>>()?.into_iter().min().unwrap_or_default();
    let allowance =
        if ask.switch(HALF.name, "Half move", false) { Length(slowest.0 / 2) } else { slowest };
    if ask.is_dry_run && !ask.has(DESTINATION.name) {
        return Ok(None);
    }
    let mut offered = map.destinations(who[0], allowance);
    offered.truncate(MOST_LETTERS);
    let Counter { profile, at, facing, .. } = map.placed(who[0])?;
    let stay =
        Move { who: profile.id, route: Route::standing(*at), facing: *facing, excess: Length(0) };
    let lettered = offered.iter().map(|Destination { letter, label, made }| {
        Choice::new(Some(made), clip(&format!("{letter} · {label}"), LONGEST_LABEL))
    });
    let choices =
        lettered.chain([Choice::new(Some(&stay), "Stay"), Choice::new(None, "Another spot")]);
    match ask.choose(DESTINATION.name, prompt, choices) {
        Err(DialogueStop::Asks(mut question)) => {
            question.picture = Some(map.picture(&map.choice_scene(who[0], allowance, &offered)));
            Err(DialogueStop::Asks(question))
        }
        chosen => Ok(chosen?.cloned()),
    }
}
