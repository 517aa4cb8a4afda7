//! The dialogues of joining, leaving and handing a seat over.

use super::people::SeatHolder;
use super::{GameAccess, GameCommand, OVER, Stage};
use crate::engine::roster::PLAYER;
use crate::engine::words::fold;
use crate::engine::{Ask, Choice, DialogueStop, Refusal, Seat, Side, ensure, text};

pub(super) fn ask_join(
    GameAccess { game, user, .. }: &GameAccess,
    ask: &mut Ask,
) -> Result<GameCommand, DialogueStop> {
    ensure!(game.stage() != Stage::Ended, "{OVER}");
    let (people, roster) = (game.people(), &game.state.setup.roster);
    let me = people.find(user.id);
    let rights: Vec<_> = game.sides().map(|side| game.may_take(user.id, side)).collect();
    let may_see = |side: Side| rights[side.0].clone();
    let free = |seat: Seat| match people.seated.get(&seat) {
        None => may_see(game.side_of(seat)),
        Some(&player) if game.is_away(player) && Some(player) != me => may_see(game.side_of(seat)),
        Some(&player) => Err(Refusal(format!(
            "{} is played by {}. /game ask asks a player for a commander, and the umpire can hand \
             one over with /umpire seat.",
            game.seat_name(seat),
            if Some(player) == me { "you" } else { people.name(player) }
        ))),
    };
    let actor = game.actor(user.id);
    let known = game.known_seats(&actor);
    let commanders = |side: Option<Side>| {
        let seats = known.iter().copied();
        let seats = seats.filter(move |&seat| side.is_none_or(|side| game.side_of(seat) == side));
        seats.map(move |seat| Choice::new(seat, game.seat_name(seat)).unless(free(seat)))
    };
    let on_offer = |side: Side| {
        let mut seats = game.open_seats(side);
        seats.retain(|seat| people.seated.get(seat).is_none_or(|&it| Some(it) != me));
        seats
    };
    // A hidden side that filled up would show how many seats it has.
    let is_full = |side: Side| {
        on_offer(side).is_empty() && (game.stage() != Stage::Lobby || game.knows(&actor, side))
    };
    let has_room = |side: Side| {
        ensure!(
            !is_full(side),
            "Every seat is taken. /game ask asks a player for a commander, and the umpire can hand \
             one over with /umpire seat."
        );
        may_see(side)
    };
    // Mid-game, vacant seats need a player even if their side has others.
    let wants_player = |side: Side| match game.stage() {
        Stage::Lobby => game.players_of(side).is_empty(),
        _ => has_room(side).is_ok(),
    };

    let reserved = |side: Side| {
        let is_theirs = |seat: &Seat| {
            roster.entries.get(seat.0).and_then(|it| it.word(PLAYER)).map(fold)
                == Some(fold(&user.name))
        };
        let vacancies = game.vacancies(side).into_iter();
        vacancies.filter(|seat| game.stage() == Stage::Lobby && is_theirs(seat)).collect::<Vec<_>>()
    };

    ask.foresee("commander", commanders(None));
    ensure!(
        !known.is_empty() || ask.has("side") || !ask.has("commander"),
        "In fog only a side knows its commanders, so name the side as well."
    );
    let named = game.sides().find(|&side| !reserved(side).is_empty());
    let side = match named.or_else(|| game.sides().find(|&side| wants_player(side))) {
        _ if ask.has("commander") && !ask.has("side") => None,
        Some(first) if !ask.has("side") && ask.draft.typed => Some(first),
        _ => {
            // Only the first reason is shown, so it should be about a side with room.
            let roomy = game.sides().find(|&side| !is_full(side));
            if !game.sides().any(|side| has_room(side).is_ok()) {
                roomy.map(may_see).transpose()?;
            }
            let sides = game.sides();
            let sides = sides.map(|s| Choice::new(s, &roster.sides[s.0]).unless(has_room(s)));
            Some(ask.choose("side", "Which side will you play?", sides)?)
        }
    };
    side.map(may_see).transpose()?;
    if let Some(side) = side.filter(|&side| !reserved(side).is_empty() && !ask.has("commander")) {
        return Ok(GameCommand::Join { side, seats: reserved(side) });
    }
    if let Some(side) = side.filter(|&side| !game.knows(&actor, side)) {
        return Ok(game.join_unseen(side, &on_offer(side), ask.draft.text("commander")));
    }
    if let Some(side) = side.filter(|&side| wants_player(side) && !ask.has("commander")) {
        let seats = if game.stage() == Stage::Lobby { Vec::new() } else { on_offer(side) };
        return Ok(GameCommand::Join { side, seats });
    }
    if let Some(first) = side.and_then(|side| game.players_of(side).first().copied()) {
        ask.note(match Some(first) == me {
            true => text!["You have joined this side, and get whomever nobody else takes."],
            false => text![people.name(first), " has this side, and gets whomever nobody takes."],
        });
    }
    let seat = ask.choose("commander", "Whom will you play?", commanders(side))?;
    Ok(GameCommand::Join { side: game.side_of(seat), seats: game.with_untaken_below(seat) })
}

pub(super) fn ask_leave(
    GameAccess { game, user, .. }: &GameAccess,
    ask: &mut Ask,
) -> Result<GameCommand, DialogueStop> {
    ensure!(game.stage() != Stage::Ended, "That game is over.");
    ensure!(game.people().plays(user.id), "You have no seat in this game. /game join takes one.");
    if ask.has("commander") {
        let mine = game.actor(user.id).seats.into_iter();
        let mine = mine.map(|seat| Choice::new(seat, game.seat_name(seat)));
        return Ok(GameCommand::Leave {
            seat: Some(ask.choose("commander", "Give up whom?", mine)?),
        });
    }
    if game.stage() == Stage::Playing {
        ask.confirm(
            "Leave the game? Anyone can then take your place, and see your hand.",
            "Leave",
        )?;
    }
    Ok(GameCommand::Leave { seat: None })
}

pub(super) fn ask_seat(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    let (game, people) = (&access.game, access.game.people());
    let all = &game.state.seats;
    let of_players = people.players().into_iter().map(|player| {
        let seats = Vec::from_iter(people.seats_of(SeatHolder::Player(player), all));
        Choice::new(seats, people.name(player)).note("all of this player’s seats")
    });
    let of_sides = game
        .sides()
        .map(|side| Choice::new(game.seats_on(side), game.side_name(side)).note("the whole side"));
    let single = game.known_seats(&access.actor()).into_iter().map(|seat| {
        let player = people.seated.get(&seat).map_or("vacant", |&player| people.name(player));
        Choice::new(vec![seat], game.seat_name(seat)).note(player)
    });
    let choices =
        of_players.chain(of_sides).chain(single).filter(|choice| !choice.value.is_empty());
    let seats = ask.choose("commander", "Whose seats change hands?", choices)?;
    let seats = if let [seat] = seats[..] { game.with_untaken_below(seat) } else { seats };
    let names = game.seat_names_for(&access.actor(), &seats);
    let user = ask.user("player", text!["Who is to play ", names, "?"])?;
    Ok(GameCommand::Seat { seats, user })
}
