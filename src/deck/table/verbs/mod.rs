//! The `/deck` commands that change something, and what each asks.

mod hand;
mod lists;
mod named;

use self::hand::{discard, give_back, pass, play};
use self::lists::{add, new, save};
use self::named::{hold_out, put_back, take_out};
use super::MOST_CARDS;
use super::moves::{Action, Gather, LONGEST_NAME, Position};
use super::view::{DeckView, View};
use crate::engine::ask::Answer;
use crate::engine::words::count;
use crate::engine::{Arg, ArgKind, Ask, Choice, DialogueStop, Refusal, Spec, User, Verb, ensure};

const DECK: Arg = Arg::choice("deck", "Which deck, if the channel has several");
const COUNT: Arg = Arg::number("count", "How many cards (one if not given)");
const CARDS: Arg = Arg::choice("cards", "Which of your cards, parted by commas");
const RANDOM: Arg = Arg::number("random", "This many of your cards, picked at random");
const WHERE: Arg = Arg::choice("where", "Shuffled in (if not given), top or bottom");
const FACE_UP: Arg = Arg::choice("cards", "Which face-up cards: Red, or 2x Red, Blue");

/// In bytes.
const LONGEST_FILE: usize = 64 << 10;
const FILE: Arg = Arg::new("file", "The list as a text or CSV file", ArgKind::File(LONGEST_FILE));
const PASTE: Arg = Arg::switch("paste", "Open a box for a list of several lines");
const NUMBERS: Arg = Arg::choice("numbers", "What the 4 of “Feint (4)” is (asked if unclear)");
const COMMAS: Arg = Arg::choice("commas", "What a comma in a line does (asked if unclear)");
const HEADINGS: Arg =
    Arg::choice("headings", "What a line like “Tactic cards” is (asked if unclear)");

const fn also_to(name: &'static str) -> Arg {
    Arg::new(name, "Somebody else to deal to", ArgKind::User)
}

pub const VERBS: &[Verb<View, Action>] = &[
    Spec::new("new", "New deck", "Shuffle a new deck of cards or bag of chits")
        .args(&[
            Arg::text(
                "cards",
                "52, 54, 2x 54, or a list: 3x French, 3x Prussian, Tea Break (reshuffle)",
                4000,
            ),
            Arg::text("name", "What to call it", LONGEST_NAME),
            Arg::switch("replace", "Put away the deck that has this name now"),
            Arg::choice("saved", "A list that was saved with /deck save"),
            FILE,
            PASTE,
            NUMBERS,
            COMMAS,
            HEADINGS,
        ])
        .asks(new),
    Spec::new("draw", "Draw", "Draw face up, or into your hand")
        .args(&[COUNT, Arg::switch("private", "Into your hand, where only you see them"), DECK])
        .asks(draw),
    Spec::new("deal", "Deal", "Deal cards into people’s hands")
        .args(&[
            Arg::number("count", "How many cards each (one if not given)"),
            Arg::new(
                "to",
                "Whom to deal to (everyone dealt to before, if not given)",
                ArgKind::User,
            ),
            also_to("to2"),
            also_to("to3"),
            also_to("to4"),
            also_to("to5"),
            also_to("to6"),
            DECK,
        ])
        .asks(deal),
    Spec::new("play", "Play", "Play cards from your hand, face up")
        .args(&[CARDS, DECK, RANDOM])
        .asks(play),
    Spec::new("discard", "Discard", "Discard from your hand, face down")
        .args(&[CARDS, DECK, RANDOM])
        .asks(discard),
    Spec::new("pass", "Pass", "Give cards from your hand to somebody, face down")
        .args(&[CARDS, Arg::new("to", "Who gets them", ArgKind::User), DECK, RANDOM])
        .asks(pass),
    Spec::new("peek", "Peek", "Look at the top of a deck; the channel is told that you did")
        .args(&[COUNT, DECK])
        .asks(peek),
    Spec::new("return", "Return", "Put cards from your hand back into their deck")
        .args(&[CARDS, WHERE, DECK, RANDOM])
        .asks(give_back),
    Spec::new("burn", "Burn", "Discard from the top of a deck, unseen")
        .args(&[COUNT, DECK])
        .asks(burn),
    Spec::new("add", "Add", "Add cards or chits to a deck in play")
        .args(&[
            Arg::text("cards", "A list: Reserve, or 2x Red, Blue", 4000),
            WHERE,
            Arg::switch("private", "Tell the channel how many, but not which"),
            DECK,
            FILE,
            NUMBERS,
            COMMAS,
            HEADINGS,
        ])
        .asks(add),
    Spec::new("take-out", "Take out", "Take cards or chits out of a deck for good")
        .args(&[Arg::choice("cards", "Which cards: Red, or 2x Red, Blue"), DECK])
        .asks(take_out),
    Spec::new("put-back", "Put back", "Put face-up cards or chits back into their deck")
        .args(&[FACE_UP, WHERE, DECK])
        .asks(put_back),
    Spec::new("hold", "Hold out", "Keep face-up cards or chits out of the next shuffle")
        .args(&[FACE_UP, DECK])
        .asks(hold_out),
    Spec::new("shuffle", "Shuffle", "Shuffle the discards back in")
        .args(&[
            Arg::choice(
                "with",
                "The discards (if not given), everything including hands, or nothing",
            ),
            DECK,
        ])
        .asks(shuffle),
    Spec::new("remove", "Put away", "Put a deck away for good, with its hands")
        .args(&[DECK])
        .asks(remove),
    Spec::new("save", "Save", "Save a list, or a deck’s, to use in any channel")
        .args(&[
            Arg::text("name", "What to call it", LONGEST_NAME).required(),
            Arg::text("cards", "The list (this channel’s deck as it is now, if not given)", 4000),
            Arg::new(
                "for",
                "Whose it is (yours, if not given)",
                ArgKind::Fixed(&[
                    ("me", "me, wherever I play"),
                    ("server", "everyone on this server"),
                ]),
            ),
            DECK,
            FILE,
            PASTE,
            NUMBERS,
            COMMAS,
            HEADINGS,
        ])
        .asks(save),
];

fn which<'v>(view: &'v View, ask: &mut Ask) -> Result<&'v DeckView, DialogueStop> {
    ensure!(!view.decks.is_empty(), "This channel has no deck. /deck draw or /deck new makes one.");
    let choice =
        |deck: &'v DeckView| Choice::new(deck, &deck.name).note(format!("{} left", deck.left));
    ask.one("deck", "Which deck?", view.decks.iter().map(choice))
}

/// With no deck in the channel, drawing and dealing make one.
fn which_if_any<'v>(view: &'v View, ask: &mut Ask) -> Result<Option<&'v DeckView>, DialogueStop> {
    if view.decks.is_empty() && !ask.has("deck") { Ok(None) } else { which(view, ask).map(Some) }
}

fn how_many(ask: &mut Ask) -> Result<usize, Refusal> {
    let most = MOST_CARDS as i64;
    let number = ask.draft.number("count").unwrap_or(1);
    ensure!((1..=most).contains(&number), "Take from 1 to 1,000 cards, the limit for a deck.");
    Ok(number as usize)
}

fn draw(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (count, private) = (how_many(ask)?, ask.switch("private", "Into my hand", false));
    let deck = which_if_any(view, ask)?.map(|deck| deck.number);
    Ok(if private {
        Action::Deal { deck, count, to: vec![view.me.clone()] }
    } else {
        Action::Draw { deck, count }
    })
}

fn deal(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let count = how_many(ask)?;
    let mut to: Vec<User> = Vec::new();
    for arg in ask.spec.args {
        if let Some(Answer::User(user)) = ask.draft.answers.get(arg.name)
            && to.iter().all(|other| other.id != user.id)
        {
            to.push(user.clone());
        }
    }
    // No button can carry the people who were named.
    ensure!(
        to.is_empty() || view.decks.len() <= 1 || ask.has("deck"),
        "This channel has several decks. Say which with the deck option."
    );
    let deck = which_if_any(view, ask)?;
    if to.is_empty() {
        to.extend(deck.iter().flat_map(|deck| &deck.hands).map(|(holder, _)| holder.clone()));
    }
    if to.is_empty() {
        to.push(ask.user("to", "Whom do you deal to?")?);
    }
    Ok(Action::Deal { deck: deck.map(|deck| deck.number), count, to })
}

fn burn(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    Ok(Action::Burn { count: how_many(ask)?, deck: which(view, ask)?.number })
}

fn position(ask: &mut Ask) -> Result<Position, Refusal> {
    let places = [
        (Position::ShuffledIn, "shuffled in"),
        (Position::Top, "top"),
        (Position::Bottom, "bottom"),
    ];
    ask.preset("where", "Where", places.map(|(place, label)| Choice::new(place, label)))
}

fn peek(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    Ok(Action::Peek { count: how_many(ask)?, deck: which(view, ask)?.number })
}

fn shuffle(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let gathers = [
        Choice::new(Gather::Discards, "discards"),
        Choice::new(Gather::Everything, "everything").note("hands too"),
        Choice::new(Gather::Nothing, "nothing").note("only what is left"),
    ];
    Ok(Action::Shuffle {
        gather: ask.preset("with", "With", gathers)?,
        deck: which(view, ask)?.number,
    })
}

fn remove(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let deck = which(view, ask)?;
    let held = count(deck.hands.iter().map(|(_, held)| held).sum::<usize>(), "card");
    ask.warn(
        format!("“{}” goes for good, with {held} in people’s hands.", deck.name),
        "Put it away",
    )?;
    Ok(Action::Remove { deck: deck.number })
}
