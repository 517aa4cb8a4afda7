//! The dialogues of `/game message` and `/umpire tell`. They know only of those whom the writer may
//! know of, so no choice and no refusal can tell whether anyone else exists.

use std::borrow::Cow;

use super::letter::{LONGEST_BRIEFING, LONGEST_DELAY, LONGEST_TEXT};
use super::{Letter, Party};
use crate::engine::ask::Answer;
use crate::engine::words::{fold, some_of};
use crate::engine::{
    Arg, ArgKind, Ask, Choice, DialogueStop, Field, Refusal, Seat, Set, Side, Spec, ensure,
};
use crate::forces::Forces;

const PICTURE: Arg =
    Arg::new("picture", "A PNG, JPEG, GIF or WebP of up to 4 MB", ArgKind::File(4 << 20));

pub const MESSAGE: Spec = Spec::new(
    "message",
    "Send a dispatch",
    "Write in secret to a commander, your side, the umpire, or the enemy under a flag of truce",
)
.args(&[
    Arg::choice("to", "A commander, a side, or the umpire"),
    Arg::text("text", "What you say; leave this out to get a form", LONGEST_TEXT),
    PICTURE,
    Arg::choice("from", "One of your commanders; the nearest to the receiver, if not given"),
]);

pub const TELL: Spec = Spec::new(
    "tell",
    "Tell somebody",
    "Write to a commander, a side or everyone; in the lobby it is a briefing",
)
.args(&[
    Arg::choice("to", "Commanders or sides, parted by commas, or everyone"),
    Arg::text("text", "What you say; leave this out to get a form", LONGEST_BRIEFING),
    PICTURE,
    Arg::number("delay", "How many turns it takes to arrive; none, if not given"),
]);

/// What somebody who writes may know.
pub struct Writer<'a> {
    /// As they know them.
    pub forces: Cow<'a, Forces>,
    /// The commanders whom they may know of, each superior first.
    pub commanders: Vec<Seat>,
    /// Whom they write as, each superior first, with whether that one can still reach the field.
    pub own: Vec<(Party, Result<(), Refusal>)>,
    /// How many letters a party has sent this turn.
    pub sent: Box<dyn Fn(Party) -> usize + 'a>,
    pub has_neutral_umpire: bool,
    pub in_lobby: bool,
    pub armies_are_hidden: bool,
}

impl Writer<'_> {
    pub fn message(&self, ask: &mut Ask) -> Result<Letter, DialogueStop> {
        let forces = &*self.forces;
        ensure!(!self.own.is_empty(), "You have no seat in this game. /game join takes one.");
        let choices = self.addressees(ask.has("to"));
        self.read_alias(ask, &choices);
        let senders = || self.own.iter().map(|(own, _)| Choice::new(*own, own.label(forces)));
        ask.foresee("from", senders());
        let typed = ask.draft.text("to").map(fold);
        check_picture(ask)?;
        let to = ask.choose("to", "Write to whom?", choices)?;
        let from = match ask.has("from") {
            true => ask.choose("from", "Write as whom?", senders())?,
            false => self.nearest_to(to),
        };

        let mut letter = Letter::blank(from, to);
        if letter.is_truce(forces) {
            // A partly typed name must not send a plan to the enemy by accident.
            let label = to.label(forces);
            ensure!(
                typed.is_none_or(|typed| typed.starts_with(&fold(&label))),
                "That would go to the enemy. To write under a flag of truce, name {label} in full."
            );
            letter.unsigned = self.armies_are_hidden;
        }
        let able = self.own.iter().find(|(own, _)| *own == from && to != Party::Umpire);
        able.map_or(Ok(()), |(_, able)| able.clone())?;
        from.may_send_more((self.sent)(from), forces)?;
        let truce = if letter.is_truce(forces) { "Flag of truce to" } else { "To" };
        let title = format!("{truce} {}", to.name(forces));
        let label = format!("From {}", from.name(forces));
        let field = Field::new("text", label, "Enemy guns on the ridge. I am holding.");
        fill(letter, ask, title, field)
    }

    /// One letter for each party named.
    pub fn tell(&self, ask: &mut Ask) -> Result<Vec<Letter>, DialogueStop> {
        let forces = &*self.forces;
        let sides = (0..forces.sides.len()).map(|side| (Party::Side(Side(side)), "the whole side"));
        let commanders = self
            .commanders
            .iter()
            .map(|&seat| (Party::Commander(seat), forces.sides[forces[seat].side.0].as_str()));
        let parties =
            [(Party::Everyone, "in the channel")].into_iter().chain(sides).chain(commanders);
        let choices: Vec<_> = parties
            .map(|(party, note)| Choice::new(party, party.label(forces)).note(note))
            .collect();
        let broad = choices.iter().take(1 + forces.sides.len()).enumerate();
        let sets = broad.map(|(place, it)| Set::new(&it.offer.label, [place])).collect();
        let delay = ask.dial("delay", "Turns on the way", 0, 0..=LONGEST_DELAY as i32)?;
        check_picture(ask)?;
        let to = ask.many("to", "Tell whom?", choices, 1..=usize::MAX, sets)?;
        Party::Umpire.may_send_more((self.sent)(Party::Umpire) + to.len() - 1, forces)?;

        let names = some_of(to.iter().map(|it| it.name(forces)), 3);
        let label = if self.in_lobby { "The briefing" } else { "From the umpire" };
        let field = Field::new("text", label, "You hear gunfire from beyond the wood.");
        let letter =
            Letter { delay: delay.unsigned_abs(), ..Letter::blank(Party::Umpire, Party::Everyone) };
        let letter = fill(letter, ask, format!("To {names}"), field)?;
        Ok(to.into_iter().map(|to| Letter { to, ..letter.clone() }).collect())
    }

    fn is_own(&self, party: Party) -> bool {
        self.own.iter().any(|(own, _)| *own == party)
    }

    fn is_friend(&self, side: Side) -> bool {
        self.own.iter().any(|(own, _)| own.side(&self.forces) == Some(side))
    }

    fn is_superior(&self, seat: Seat) -> bool {
        let mut own = self.own.iter().filter_map(|(own, _)| commander(*own));
        own.any(|own| self.forces.superior(own).map(|it| self.forces.seat_of(it)) == Some(seat))
    }

    /// Writing to oneself is allowed, but not offered.
    fn addressees(&self, is_named: bool) -> Vec<Choice<Party>> {
        let forces = &*self.forces;
        let bar = |barred: bool, why: &str| if barred { Err(Refusal::new(why)) } else { Ok(()) };
        let choice = |party: Party, note: &str| Choice::new(party, party.label(forces)).note(note);
        let of_side =
            |side| self.commanders.iter().copied().filter(move |&it| forces[it].side == side);
        let (friends, enemies): (Vec<_>, Vec<_>) =
            (0..forces.sides.len()).map(Side).partition(|&side| self.is_friend(side));

        let mut choices = Vec::new();
        for &side in &friends {
            let mut seats: Vec<Seat> = of_side(side).collect();
            seats.sort_by_key(|&seat| !self.is_superior(seat));
            let is_hidden = |seat| !is_named && self.is_own(Party::Commander(seat));
            choices.extend(seats.iter().map(|&seat| {
                let note = if self.is_superior(seat) { "your superior" } else { "" };
                choice(Party::Commander(seat), note).unless(bar(is_hidden(seat), OWN))
            }));
            let is_alone = seats.iter().all(|&seat| is_hidden(seat));
            choices.push(choice(Party::Side(side), "your whole side").unless(bar(is_alone, OWN)));
        }
        let no_umpire = "This game has no neutral umpire. /umpire appoint names one.";
        choices.push(choice(Party::Umpire, "").unless(bar(!self.has_neutral_umpire, no_umpire)));
        for side in enemies {
            let parties =
                [Party::Side(side)].into_iter().chain(of_side(side).map(Party::Commander));
            choices.extend(parties.map(|party| {
                let too_early = bar(self.in_lobby, "No flag of truce goes out before the start.");
                choice(party, "flag of truce").unless(too_early)
            }));
        }
        choices
    }

    /// Turns `my side`, `superior` or `enemy` into a name, if it can mean only one.
    fn read_alias(&self, ask: &mut Ask, choices: &[Choice<Party>]) {
        let Some(typed) = ask.draft.text("to").map(fold) else { return };
        let is_meant = |party: Party| match (typed.trim_start_matches("the"), party) {
            ("side" | "myside" | "mywholeside" | "all", Party::Side(it)) => self.is_friend(it),
            ("enemy" | "truce" | "flagoftruce", Party::Side(it)) => !self.is_friend(it),
            ("superior" | "mysuperior", Party::Commander(it)) => {
                self.is_superior(it) && !self.is_own(party)
            }
            (word, Party::Umpire) => ["umpire", "referee"].contains(&word),
            _ => false,
        };
        let is_name = choices.iter().any(|it| fold(&it.offer.label) == typed);
        if let [only] =
            Vec::from_iter(choices.iter().filter(|it| !is_name && is_meant(it.value)))[..]
        {
            ask.draft.answers.insert("to", Answer::Typed(only.offer.label.clone()));
        }
    }

    /// The one of their own who is fewest steps from it along the chain of command.
    fn nearest_to(&self, to: Party) -> Party {
        let forces = &*self.forces;
        let steps = |own: Party| {
            let (own, to) = commander(own).zip(commander(to))?;
            let apart = |one, other| {
                forces.chain(one).take_while(|&it| forces.chain(other).all(|up| up != it)).count()
            };
            Some(apart(own, to) + apart(to, own))
        };
        let best = self.own.iter().min_by_key(|(own, able)| {
            let is_friend = own.side(forces) == to.side(forces);
            (!is_friend, able.is_err(), *own == to, steps(*own).filter(|_| is_friend))
        });
        best.map_or(to, |(own, _)| *own)
    }
}

const OWN: &str = "You play all whom you could write to.";

fn commander(party: Party) -> Option<Seat> {
    if let Party::Commander(seat) = party { Some(seat) } else { None }
}

/// No button can carry a file on, so a question would lose it.
fn check_picture(ask: &Ask) -> Result<(), Refusal> {
    ensure!(ask.has("to") || !ask.has("picture"), "With a picture, give “to” in the same command.");
    Ok(())
}

/// A picture may go with no words.
fn fill(
    letter: Letter,
    ask: &mut Ask,
    title: String,
    field: Field,
) -> Result<Letter, DialogueStop> {
    let caption = "A picture that came with a dispatch";
    let picture = ask.has("picture").then(|| ask.picture("picture", "", caption)).transpose()?;
    let [text] = match (&picture, ask.has("text")) {
        (Some(_), false) => [String::new()],
        (Some(_), true) => ask.form(title, [field.optional()])?,
        (None, _) => ask.form(title, [field])?,
    };
    Ok(Letter { text, picture, ..letter })
}
