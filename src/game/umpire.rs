//! The umpire's tools. Each use is announced, since each could bend a game.

use std::collections::BTreeSet;

use super::command::PendingChange;
use super::people::{Knowledge, SeatHolder};
use super::{Game, GameAccess, GameCommand, Pace, RewindPoint, Save, Stage};
use crate::battle::{Change, Correctable, Scale};
use crate::engine::words::{clip, fold};
use crate::engine::{
    Actor, Ask, Audience, Choice, DialogueStop, Failure, Player, Refusal, Text, User, ensure,
    refuse, strong, text,
};

const HOUR: i64 = 60 * 60;
const LONGEST_DEADLINE: i64 = 30 * 24 * HOUR;

pub(super) fn ask_appoint(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let people = access.game.people();
    if !access.manager || access.game.stage() == Stage::Ended {
        access.umpires()?;
    }
    let neutral = ask.switch("neutral", "Neutral, and sees all", true);
    let user = ask.user("player", "Who is to umpire?")?;
    ensure!(
        !(neutral && people.plays(user.id)),
        "{} has a seat, and a neutral umpire has none. Name somebody else, or turn “neutral” off \
         to hand over the umpire’s tools without sight of secrets.",
        user.name
    );
    let already = people.is_umpire(user.id) && people.neutral == neutral;
    ensure!(!already, "{} is the umpire already.", user.name);
    Ok(GameCommand::Appoint { user, neutral })
}

pub(super) fn ask_act(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let (game, awaited) = (&access.game, access.awaited_holders()?);
    let sees_all = access.sees_all();
    if let Some(holder) = game.people().acting_for.filter(|_| sees_all) {
        ask.confirm(format!("Stop acting for {}?", game.holder_name(holder)), "Stop")?;
        return Ok(GameCommand::ActFor(None));
    }
    if sees_all {
        return Ok(GameCommand::ActFor(Some(ask.choose("player", "Act for whom?", awaited)?)));
    }
    ask.note("Only a neutral umpire sees another’s secrets, so you can only play the default.");
    let holder = ask.choose("player", "Play the default for whom?", awaited)?;
    Ok(GameCommand::Skip(vec![holder]))
}

pub(super) fn ask_skip(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let awaited = access.awaited_holders()?;
    let everyone = Choice::new(awaited.iter().map(|choice| choice.value).collect(), "Everyone");
    let everyone = (awaited.len() > 1).then_some(everyone);
    let each = awaited.into_iter().map(|one| Choice { value: vec![one.value], offer: one.offer });
    Ok(GameCommand::Skip(ask.choose(
        "player",
        "Play the default for whom?",
        each.chain(everyone),
    )?))
}

pub(super) fn ask_set(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    let (game, actor) = (&access.game, access.actor());
    let mut correctables = game.running()?.correctables();
    correctables.retain(|it| it.side.is_none_or(|side| game.knows(&actor, side)));
    ensure!(
        !correctables.is_empty(),
        "This game has nothing to correct. /umpire rewind goes back."
    );
    let mut seen = BTreeSet::new();
    let owners = correctables.iter().map(|it| (&it.who, it.side)).filter(|it| seen.insert(*it));
    // In fog two sides can have units of one name.
    let owners = owners.map(|(who, side)| {
        let army = side.filter(|_| game.fog().is_on()).map(|side| &*game.forces().sides[side.0]);
        Choice::new((who, side), who).note(army.unwrap_or_default())
    });
    let (who, side) = ask.one("who", "Where is the mistake?", owners)?;

    let known = |correctable: &Correctable| correctable.secret.is_none_or(|seat| actor.sees(seat));
    let now = |f: &Correctable| if known(f) { f.scale.spell(f.value) } else { "secret".to_owned() };
    let owned = correctables.iter().filter(|it| it.who == *who && it.side == side);
    let owned =
        owned.map(|correctable| Choice::new(correctable, &correctable.name).note(now(correctable)));
    let correctable = ask.one("what", text![strong(who), ": what is wrong?"], owned)?;

    let prompt = text![
        strong(who),
        format!(": {} is {}. What should it be?", correctable.name, now(correctable))
    ];
    let value = match correctable.scale {
        Scale::Number { min, max } => ask.number("value", prompt, min..=max)?,
        Scale::Words(words) => {
            ask.choose("value", prompt, (0..).zip(words).map(|(at, word)| Choice::new(at, word)))?
        }
    };
    ensure!(
        !known(correctable) || value != correctable.value,
        "It is {} already.",
        now(correctable)
    );
    Ok(GameCommand::Set { correctable: correctable.clone(), value })
}

pub(super) fn ask_deadline(
    access: &GameAccess,
    ask: &mut Ask,
) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    let Pace { allowance: now, skips_the_absent, .. } = access.game.state.pace;
    let skips_the_absent = ask.switch("skip-absent", "Skip whoever misses two", skips_the_absent);
    let set = |allowance| GameCommand::Deadline { allowance, skips_the_absent };
    if let Some(typed) = ask.draft.text("time") {
        return Ok(set(read_allowance(typed)?));
    }
    if ask.draft.typed && ask.has("skip-absent") {
        return Ok(set(now));
    }
    let usual = [1, 6, 12, 24, 48, 72, 168].map(|hours| Some(hours * HOUR));
    let choices = usual.into_iter().chain([None]).map(|allowance| {
        let label = allowance.map_or("None".to_owned(), Pace::spell);
        Choice::new(allowance, label).marked(allowance == now)
    });
    Ok(set(ask.choose("time", "How long may a player take?", choices)?))
}

/// `36h`, `2 days`, `off`. A bare number is hours.
pub(super) fn read_allowance(typed: &str) -> Result<Option<i64>, Refusal> {
    if ["none", "off", "no", "never", "live"].contains(&fold(typed).as_str()) {
        return Ok(None);
    }
    let typed = typed.trim().to_lowercase();
    let time =
        humantime::parse_duration(&typed).or(humantime::parse_duration(&format!("{typed}h")));
    match time.map(|time| i64::try_from(time.as_secs() / 60 * 60)) {
        Ok(Ok(seconds @ 60..=LONGEST_DEADLINE)) => Ok(Some(seconds)),
        Ok(_) => refuse!("A deadline is from 1 minute to 30 days, or “none”."),
        Err(_) => {
            refuse!("“{}” is not a time. Try “36 hours”, “3 days” or “none”.", clip(&typed, 60))
        }
    }
}

pub(super) fn ask_keeper(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    let people = access.game.people();
    ensure!(!people.players().is_empty(), "Nobody has joined yet.");
    let choices = people.players().into_iter().map(Some).chain([None]).map(|player| {
        let name = player.map_or("Nobody", |player| people.name(player));
        Choice::new(player, name).marked(player == people.keeper)
    });
    let prompt = "Who moves the real figures? That player has no deadlines.";
    Ok(GameCommand::Keeper(ask.choose("player", prompt, choices)?))
}

pub(super) fn ask_pause(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    access.game.running()?;
    let is_paused = access.game.state.pace.paused.is_some();
    let paused = ask.draft.number("paused").map_or(!is_paused, |paused| paused != 0);
    ensure!(
        paused != is_paused,
        "The game is {} already.",
        if paused { "paused" } else { "running" }
    );
    Ok(GameCommand::Pause(paused))
}

pub(super) fn ask_peek(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    let (game, people) = (&access.game, access.game.people());
    game.running()?;
    let mut holders: BTreeSet<SeatHolder> =
        game.state.seats.iter().map(|&s| people.holder(s)).collect();
    holders.retain(|holder| Some(*holder) != people.find(access.user.id).map(SeatHolder::Player));
    ensure!(!holders.is_empty(), "Every seat is your own. /hand shows them.");
    let holder =
        ask.one("player", "Look at whose secrets?", holders.into_iter().map(|h| access.choice(h)))?;
    let name = game.holder_name(holder);
    if !(game.fog().is_on() && access.sees_all()) {
        ask.warn(format!("Everyone will be told that you saw the secrets of {name}."), "Peek")?;
    }
    Ok(GameCommand::Peek(holder))
}

pub(super) fn ask_rewind(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.umpires()?;
    access.game.running()?;
    let (mut turns, mut back, mut choices) = (BTreeSet::new(), 0, Vec::new());
    for RewindPoint { number, entry, opens_turn } in access.rewind_points.iter().rev() {
        if let Some(turn) = opens_turn.filter(|&turn| turns.insert(turn)) {
            let to = (Save::TurnOpenedBy(*number), format!("the start of turn {turn}"), None);
            choices.push(Choice::new(to, format!("Start of turn {turn}")));
        }
        if let Some(entry) = entry {
            back += 1;
            let headline = clip(&access.game.named(&entry.headline()).to_string(), 300);
            let to = format!("an earlier point of turn {}", entry.turn.unwrap_or_default());
            let note = format!("before: {headline}");
            let to = (Save::Before(*number), to, Some(headline));
            choices.push(Choice::new(to, format!("{back} back")).note(note));
        }
    }
    let (save, to, headline) = ask.choose("to", "Go back to where?", choices)?;
    if let Some(headline) = headline {
        ask.note(format!("This and all since will be taken back: {headline}"));
    }
    ask.warn(format!("Rewind to {to}? Dice will be rolled afresh."), "Rewind")?;
    Ok(GameCommand::Rewind { save, to })
}

impl GameAccess {
    fn awaited_holders(&self) -> Result<Vec<Choice<SeatHolder>>, Refusal> {
        self.umpires()?;
        let game = &self.game;
        game.in_play()?;
        let mut awaited = Vec::from_iter(game.awaited().into_iter().map(|wait| wait.seat));
        // Of a hidden side it is known only that it is awaited.
        for side in BTreeSet::from_iter(awaited.iter().map(|&seat| game.side_of(seat))) {
            if !game.knows(&self.actor(), side) {
                awaited.extend(game.seats_on(side));
            }
        }
        let holders = BTreeSet::from_iter(awaited.iter().map(|&seat| game.people().holder(seat)));
        ensure!(!holders.is_empty(), "Nobody is awaited just now.");
        Ok(holders.into_iter().map(|holder| self.choice(holder)).collect())
    }

    pub(super) fn choice(&self, holder: SeatHolder) -> Choice<SeatHolder> {
        let game = &self.game;
        let seats = game.seat_names_for(&self.actor(), &game.holder_actor(holder).seats);
        Choice::new(holder, game.holder_name(holder)).note(seats)
    }
}

impl Game {
    /// The rights of whoever holds these seats, and no more.
    pub fn holder_actor(&self, holder: SeatHolder) -> Actor {
        self.with_sides(Actor::seated(self.people().seats_of(holder, &self.state.seats)), None)
    }

    pub fn holder_name(&self, holder: SeatHolder) -> String {
        self.named(&holder.into()).to_string()
    }

    pub(super) fn appoint(
        &mut self,
        by: Player,
        user: &User,
        neutral: bool,
        pending: &mut PendingChange,
    ) {
        self.note_umpires_sight();
        let people = &mut self.state.people;
        people.umpire = people.meet(user);
        (people.neutral, people.acting_for) = (neutral, None);
        let role = match neutral {
            true => " neutral umpire, with sight of every secret.",
            false => " umpire, without sight of secrets.",
        };
        let told = pending.tell_to(Audience::Everyone, text![by, " names ", people.umpire, role]);
        told.buttons.extend(self.step_offer());
    }

    pub(super) fn act_for(
        &mut self,
        by: Player,
        holder: Option<SeatHolder>,
        pending: &mut PendingChange,
    ) {
        pending.tell(match holder {
            Some(holder) => text![by, ", as umpire, acts for ", holder, " until the move passes."],
            None => text![by, ", as umpire, no longer acts for anyone."],
        });
        self.state.people.acting_for = holder;
    }

    pub(super) fn skip(
        &mut self,
        by: Player,
        holders: &[SeatHolder],
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        let names = Text::join(holders.iter().copied(), ", ");
        pending.tell(text![by, ", as umpire, plays the default for ", names, "."]);
        self.play_defaults(holders, pending)
    }

    pub(super) fn correct(
        &mut self,
        by: Player,
        correctable: &Correctable,
        value: i32,
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        let told = text![
            by,
            ", as umpire, corrects ",
            strong(&correctable.who),
            format!(": {}", correctable.name)
        ];
        let (was, now) =
            (correctable.scale.spell(correctable.value), correctable.scale.spell(value));
        let in_full = told.clone().and(format!(" {was} → {now}."));
        let hidden = correctable.side.filter(|_| self.fog().is_on());
        let seat = correctable.secret.map(|seat| Audience::Seats(vec![seat]));
        let audience = seat.or(hidden.map(Audience::Side)).unwrap_or(Audience::Everyone);
        match hidden {
            Some(_) if self.people().neutral => {}
            Some(_) => pending.tell(text![by, ", as umpire, corrects their own army."]),
            None if correctable.secret.is_some() => pending.tell(told.and(".")),
            None => {}
        }
        pending.tell_to(audience, in_full);
        let umpire = Actor { umpire: true, ..Actor::default() };
        self.change(&umpire, Change::Correct(correctable, value), pending)
    }

    pub(super) fn peek(&mut self, by: Player, holder: SeatHolder, pending: &mut PendingChange) {
        self.state.people.person_mut(by).knows = Knowledge::Anything;
        // In fog a neutral umpire needs it all the time, and its timing would be a hint.
        if self.fog().is_on() && self.people().neutral && self.people().umpire == by {
            return;
        }
        let seats = self.seat_names(&self.holder_actor(holder).seats);
        pending.tell(text![
            by,
            ", as umpire, looks at the secrets of ",
            holder,
            format!(" ({seats}).")
        ]);
    }
}

impl From<SeatHolder> for Text {
    fn from(holder: SeatHolder) -> Self {
        match holder {
            SeatHolder::Player(player) => player.into(),
            SeatHolder::Nobody => "the vacant seats".into(),
        }
    }
}
