//! A latecomer asks a team-mate for a commander, who agrees or declines with a tap.

use super::command::PendingChange;
use super::people::{SeatHolder, SeatRequest};
use super::{Game, GameAccess, GameCommand, OVER, Stage};
use crate::engine::{Ask, Choice, DialogueStop, Player, Refusal, Seat, ensure, refuse, text};

/// In one game. They are kept, and each pings somebody.
const MOST_REQUESTS: usize = 100;

pub(super) fn ask_request(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let (game, people) = (&access.game, access.game.people());
    ensure!(game.stage() != Stage::Ended, "{OVER}");
    ensure!(
        people.requests.len() < MOST_REQUESTS,
        "A game has at most {MOST_REQUESTS} such requests. The umpire can still hand a seat over, \
         with /umpire seat."
    );
    let me = people.find(access.user.id);
    let may: Vec<_> = game.sides().map(|side| game.may_take(access.user.id, side)).collect();
    let known = game.known_seats(&access.actor());
    ensure!(
        !known.is_empty(),
        "In fog only a side knows its commanders. Ask one of its players, or the umpire, who can \
         hand one over with /umpire seat."
    );
    let choices = known.into_iter().map(|seat| {
        let (name, holder) = (game.seat_name(seat), people.seated.get(&seat).copied());
        let asked =
            people.requests.iter().any(|it| it.open && it.seat == seat && Some(it.by) == me);
        let allowed = || {
            ensure!(
                holder.is_some(),
                "Nobody has {name}. /game join takes a commander who is free."
            );
            ensure!(holder != me, "{name} is played by you.");
            ensure!(!asked, "You have asked for {name} already.");
            may[game.side_of(seat).0].clone()
        };
        Choice::new(seat, name).note(holder.map_or("", |it| people.name(it))).unless(allowed())
    });
    Ok(GameCommand::Request(ask.choose("commander", "Whom would you like to play?", choices)?))
}

/// Each request has two choices: see [`Game::answers_to`].
pub(super) fn ask_answer(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let (game, people) = (&access.game, access.game.people());
    ensure!(game.stage() != Stage::Ended, "{OVER}");
    let is_asked = people.requests.iter().any(|it| game.may_answer(access, it).is_ok());
    ensure!(is_asked || ask.has("answer"), "Nobody has asked you for a commander.");
    let choices = people.requests.iter().enumerate().flat_map(|(request, asked)| {
        game.answers_to(request).into_iter().zip([true, false]).map(move |((_, label), agrees)| {
            Choice::new(GameCommand::Answer { request, agrees }, label)
                .unless(game.may_answer(access, asked))
        })
    });
    let prompt = "Whoever gets a commander sees that commander’s secrets.";
    let answer = ask.choose("answer", prompt, choices)?;
    // The request was public, and so could not say whom it is for.
    if let (GameCommand::Answer { request, agrees: true }, true) = (&answer, game.fog().is_on()) {
        let seats = game.command_of(people.requests[*request].seat);
        ask.confirm(format!("Give up {}?", game.seat_names_for(&access.actor(), &seats)), "Yes")?;
    }
    Ok(answer)
}

impl Game {
    /// Yes and no, each with its place among the choices of `/game answer`.
    pub fn answers_to(&self, request: usize) -> [(usize, String); 2] {
        let SeatRequest { by, seat, .. } = self.people().requests[request];
        let (asker, name) = (self.people().name(by), self.name_if_seat(seat));
        [
            (2 * request, format!("Give {name} to {asker}")),
            (2 * request + 1, format!("Decline {asker}")),
        ]
    }

    /// A change of armies in the lobby can remove a seat that was asked for.
    fn name_if_seat(&self, seat: Seat) -> &str {
        let is_known = self.state.seats.contains(&seat) && !self.fog().is_on();
        if is_known { self.seat_name(seat) } else { "a commander" }
    }

    fn may_answer(&self, access: &GameAccess, request: &SeatRequest) -> Result<(), Refusal> {
        let people = self.people();
        let Some(asker) = people.person(request.by).user.as_ref().filter(|_| request.open) else {
            refuse!("That request has been answered or withdrawn.")
        };
        let holder = people.seated.get(&request.seat).copied();
        ensure!(
            holder.is_some() && holder == people.find(access.user.id) && holder != Some(request.by),
            "Only the player of {} can answer that.",
            self.name_if_seat(request.seat)
        );
        let may = self.may_take(asker.id, self.side_of(request.seat)).is_ok();
        ensure!(may, "{} now needs the umpire’s leave to sit on this side.", asker.name);
        Ok(())
    }

    /// It replaces any earlier request of theirs.
    pub(super) fn request(&mut self, by: Player, seat: Seat, pending: &mut PendingChange) {
        let (holder, seats) = (self.people().holder(seat), self.command_of(seat));
        pending.tell(text![by, " asks ", holder, " for ", self.seat_names(&seats), "."]);
        let requests = &mut self.state.people.requests;
        requests.iter_mut().filter(|it| it.by == by).for_each(|it| it.open = false);
        requests.push(SeatRequest { by, seat, interaction: pending.env.interaction, open: true });
    }

    pub(super) fn answer(
        &mut self,
        by: Player,
        request: usize,
        agrees: bool,
        pending: &mut PendingChange,
    ) {
        let Some(request) = self.state.people.requests.get_mut(request) else { return };
        request.open = false;
        let (asker, seat) = (request.by, request.seat);
        let seats = self.command_of(seat);
        if !agrees {
            return pending.tell(text![by, " keeps ", self.seat_names(&seats), "."]);
        }
        pending.tell(text![by, " hands ", self.seat_names(&seats), " to ", asker, "."]);
        if !self.is_newcomer(asker) {
            self.pass_deadline(&seats, SeatHolder::Player(asker));
        }
        self.reseat(asker, &seats, pending);
    }
}
