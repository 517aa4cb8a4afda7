//! The lobby's armies and options, and the start and the end of the battle.

use serde::{Deserialize, Serialize};

use super::command::PendingChange;
use super::{Game, GameAccess, GameCommand, Stage};
use crate::battle::Change;
use crate::engine::random::Stream;
use crate::engine::roster::{self, Entry, Reading};
use crate::engine::text::small;
use crate::engine::words::{all_of, any_of, clip, count, fold};
use crate::engine::{
    Actor, Ask, Choice, Context, DialogueStop, Failure, Field, GameOption, Player, Refusal, Roster,
    Seat, Setup, Side, Text, Values, ensure, refuse, strong, text,
};
use crate::forces::Fog;

/// The most that a form's box holds.
pub const LONGEST_TEXT: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    Side(Side),
    Draw,
}

pub(super) fn ask_roster(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.prepares()?;
    let (game, about) = (&access.game, access.game.rules.about());
    let Reading { roster, remarks } = match ask.file("file") {
        Some(file) => roster::read_file(&file.bytes, about.traits)?,
        None => {
            let now = editable(access).outline(about.traits);
            let now = if now.chars().count() <= LONGEST_TEXT { now } else { String::new() };
            let example = "French\n- Ney\n-- 1st Ligne";
            let field = Field::new("text", "Both armies, or only your own", example).value(now);
            let [typed] = ask.form("The armies", [field])?;
            roster::read_text(&typed, about.traits)?
        }
    };
    let setup = Setup { roster, options: game.state.setup.options.clone() };
    let is_whole = || !game.fog().is_on() && game.rules.seats(&setup).is_ok();
    let roster = match setup.roster.sides.len() > 1 || is_whole() {
        true => access.may_open_armies().map(|()| setup.roster)?,
        false => access.with_army(side_meant(access, &setup.roster)?, setup.roster)?,
    };
    access.may_muster(&roster)?;
    Ok(GameCommand::Roster(Reading { roster, remarks }))
}

/// Their own army alone once another has a player, whose changes their form would otherwise undo.
fn editable(access: &GameAccess) -> Roster {
    let (game, roster) = (&access.game, &access.game.state.setup.roster);
    let taken = game.sides().filter(|&side| !game.players_of(side).is_empty()).count();
    match side_meant(access, &Roster::default()) {
        Ok(side) if taken > 1 || access.is_overseen() => roster.armies().swap_remove(side.0),
        _ if game.sides().all(|side| game.knows(&access.actor(), side)) => roster.clone(),
        Ok(side) => roster.armies().swap_remove(side.0),
        Err(_) => Roster::default(),
    }
}

/// The side that a roster of one army replaces: its namesake, or else the sender's own.
pub(super) fn side_meant(
    GameAccess { game, user, .. }: &GameAccess,
    army: &Roster,
) -> Result<Side, Refusal> {
    let sides = &game.state.setup.roster.sides;
    let namesake =
        game.sides().find(|side| army.sides.iter().any(|s| fold(s) == fold(&sides[side.0])));
    let me = game.people().find(user.id);
    let mine = |&side: &Side| me.is_some_and(|me| game.players_of(side).contains(&me));
    match (namesake, &game.sides().filter(mine).collect::<Vec<_>>()[..]) {
        (Some(side), _) | (None, &[side]) => Ok(side),
        _ => refuse!(
            "That roster has one side. Add the other, or head it {}, or join one side first: \
             it then replaces that army.",
            any_of(sides)
        ),
    }
}

pub(super) fn ask_option(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.prepares()?;
    let (game, about) = (&access.game, access.game.rules.about());
    ensure!(!about.options.is_empty(), "{} has no options.", about.title);
    if !ask.has("name") {
        about.options.iter().for_each(|option| ask.note(game.option_line(option)));
    }
    let options = about.options.iter().map(|option| Choice::new(option, option.name));
    let option = ask.choose("name", "Which will you change?", options)?;
    let now = game.state.setup.option(option.name);
    let value = match option.values {
        Values::OneOf(_) | Values::Featured { .. } => {
            let values = option.choices().iter().map(|&(value, meaning)| {
                Choice::new(value, value).note(meaning).marked(value == now)
            });
            let prompt = text![strong(option.name), format!(": {}", option.help)];
            ask.choose("value", prompt, values)?.to_owned()
        }
        Values::Line { check, .. } | Values::Table { check, .. } => {
            let typed = typed_option(option, now, ask)?;
            let value = if typed.is_empty() { option.built_in().to_owned() } else { typed };
            check(&value)?;
            value
        }
    };
    ensure!(value.trim() != now.trim(), "“{}” is set to that already.", option.name);
    if option.name == Fog::OPTION.name && value == option.built_in() {
        access.may_open_armies()?;
    }
    Ok(GameCommand::Option { name: option.name, value })
}

fn typed_option(option: &GameOption, now: &str, ask: &mut Ask) -> Result<String, DialogueStop> {
    let typed = match (ask.file("file"), ask.draft.text("value")) {
        (Some(file), _) => roster::decode(&file.bytes)?,
        (None, Some(typed)) => typed.to_owned(),
        (None, None) => {
            let example = match option.values {
                Values::Line { example, .. } => example,
                _ => "",
            };
            let field = Field::new("text", "Leave it empty for the default", example);
            let [typed] =
                ask.form(format!("Option: {}", option.name), [field.value(now).optional()])?;
            typed
        }
    };
    let length = typed.chars().count();
    ensure!(length <= LONGEST_TEXT, "That is {length} characters. The limit is {LONGEST_TEXT}.");
    Ok(typed.trim().replace("\r\n", "\n"))
}

pub(super) fn show_roster(access: &GameAccess) -> Option<Vec<Text>> {
    access.prepares().err()?;
    let outline =
        access.game.known_roster(&access.actor()).outline(access.game.rules.about().traits);
    Some(outline.lines().map(Text::from).collect())
}

pub(super) fn show_options(access: &GameAccess) -> Option<Vec<Text>> {
    access.prepares().err()?;
    let (game, options) = (&access.game, access.game.rules.about().options);
    let mut lines: Vec<Text> = options.iter().map(|option| game.option_line(option)).collect();
    for table in options.iter().filter(|it| matches!(it.values, Values::Table { .. })) {
        lines.extend([Text::default(), strong(table.name)]);
        lines.extend(game.state.setup.option(table.name).lines().map(Text::from));
    }
    lines.extend(lines.is_empty().then(|| "This system has no options.".into()));
    Some(lines)
}

pub(super) fn ask_start(access: &GameAccess, _: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.prepares()?;
    access.may_start()?;
    Ok(GameCommand::Start)
}

pub(super) fn ask_end(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let GameAccess { game, user, manager, .. } = access;
    ensure!(game.stage() != Stage::Ended, "That game is over already.");
    let decided =
        || game.battle().is_some_and(|battle| battle.view(&Actor::default()).panel().decided);
    ensure!(
        *manager || access.umpires().is_ok() || (game.people().plays(user.id) && decided()),
        "Only the umpire, {}, or a manager of the server can end this game. \
         /game leave gives up your own seat.",
        game.people().name(game.people().umpire)
    );
    if game.stage() == Stage::Lobby {
        ensure!(!ask.has("winner"), "The game has not started, so it has no winner.");
        ask.warn("Close this lobby? Its armies and options go with it.", "Close it")?;
        return Ok(GameCommand::End(None));
    }
    let sides = game.sides().map(|it| Choice::new(Some(Winner::Side(it)), game.side_name(it)));
    let others =
        [Choice::new(Some(Winner::Draw), "A draw"), Choice::new(None, "Not recorded").marked(true)];
    let winner = ask.preset("winner", "Winner", sides.chain(others))?;
    ask.warn_first("End the game for good? Every secret will be opened.", "End the game")?;
    Ok(GameCommand::End(winner))
}

impl Game {
    /// `Won by French.`
    pub fn result_line(&self) -> Option<Text> {
        Some(match self.state.winner? {
            Winner::Side(side) => {
                text!["Won by ", strong(self.side_name(side)), "."]
            }
            Winner::Draw => "It is a draw.".into(),
        })
    }

    /// `hands: open · what that means`.
    pub fn option_line(&self, option: &GameOption) -> Text {
        let value = self.state.setup.option(option.name);
        let meaning = option.choices().iter().find(|(choice, _)| *choice == value);
        let shown = match option.values {
            Values::Table { .. } if value.trim() == option.built_in().trim() => "the usual table",
            Values::Table { .. } => "a table of this game’s own",
            _ if value.is_empty() => "none",
            _ => value,
        };
        let meaning = meaning.map_or(option.help, |(_, meaning)| meaning);
        text![strong(option.name), format!(": {} · {meaning}", clip(shown, 100))]
    }

    pub(super) fn set_roster(
        &mut self,
        by: Player,
        roster: Roster,
        pending: &mut PendingChange,
    ) -> Result<(), Refusal> {
        let changed = self.armies_not_in(&roster, &self.state.setup.roster);
        self.set_up(Setup { roster, options: self.state.setup.options.clone() })?;
        let mustered = &mut self.state.people.mustered;
        mustered.retain(|(side, _)| !changed.contains(side));
        mustered.extend(changed.iter().map(|&side| (side, by)));
        if self.fog().is_on() {
            self.tell_secret_muster(by, &changed, pending);
            return self.tell_muster(&changed, pending);
        }
        let roster = &self.state.setup.roster;
        let armies = self.sides().take(8).map(|side| {
            let names = roster.entries.iter().filter(|entry| entry.side == side).count();
            format!("{} ({})", roster.sides[side.0], count(names, "name"))
        });
        pending.tell(text![by, format!(" musters the armies: {}.", all_of(armies))]);
        self.tell_muster(&changed, pending)
    }

    pub(super) fn set_setup(
        &mut self,
        by: Player,
        setup: Setup,
        pending: &mut PendingChange,
    ) -> Result<(), Refusal> {
        let before = self.state.setup.clone();
        // The armies are checked against the tables that come with them.
        self.state.setup.options = setup.options;
        self.follow_fog(Fog::of(&before), pending);
        self.state.deployment = Default::default();
        self.set_roster(by, setup.roster, pending)?;
        for option in self.rules.about().options {
            if before.option(option.name) != self.state.setup.option(option.name) {
                pending.tell(text![by, " sets ", self.option_line(option)]);
            }
        }
        Ok(())
    }

    pub(super) fn set_option(
        &mut self,
        by: Player,
        name: &str,
        value: String,
        pending: &mut PendingChange,
    ) -> Result<(), Refusal> {
        let (mut setup, fog) = (self.state.setup.clone(), self.fog());
        setup.options.insert(name.to_owned(), value);
        self.set_up(setup)?;
        let option = self.rules.about().options.iter().find(|option| option.name == name);
        pending.tell(text![by, " sets ", option.map(|o| self.option_line(o)).unwrap_or_default()]);
        self.follow_fog(fog, pending);
        Ok(())
    }

    /// People keep the sides and the commanders that they took, as far as those remain.
    fn set_up(&mut self, setup: Setup) -> Result<(), Refusal> {
        let seats = self.rules.seats(&setup)?;
        self.carry_deployment(&setup);
        let (old, new) = (&self.state.setup.roster, &setup.roster);
        let side_now = |side: Side| {
            let named =
                |sides: &[String], name: &str| sides.iter().position(|s| fold(s) == fold(name));
            // A renamed side is the one in its place, unless that one has only moved there.
            let in_place = new.sides.get(side.0).filter(|name| named(&old.sides, name).is_none());
            named(&new.sides, &old.sides[side.0]).map(Side).or(in_place.map(|_| side))
        };
        self.check_fog(&setup, side_now)?;
        let seat_now = |seat: Seat| {
            let was = old.entry(seat);
            let is_he =
                |entry: &Entry| entry.name == was.name && Some(entry.side) == side_now(was.side);
            seats.iter().copied().find(|&seat| is_he(new.entry(seat)))
        };
        Self::readdress_briefings(&mut self.state.briefings, side_now, seat_now);
        let people = &mut self.state.people;
        for sides in [&mut people.joined, &mut people.mustered] {
            *sides = sides.iter().filter_map(|&(s, p)| Some((side_now(s)?, p))).collect();
        }
        for request in people.requests.iter_mut().filter(|request| request.open) {
            request.open = seat_now(request.seat) == Some(request.seat);
        }
        people.seated =
            people.seated.iter().filter_map(|(&s, &p)| Some((seat_now(s)?, p))).collect();
        (self.state.setup, self.state.seats) = (setup, seats);
        self.mustered.take();
        Ok(())
    }

    pub(super) fn start(&mut self, pending: &mut PendingChange) -> Result<(), Failure> {
        self.fill_seats()?;
        pending.tell_in_passing(text![strong(&self.state.name), " begins."]);
        self.sides().for_each(|side| pending.tell_in_passing(self.line_up(side)));
        let state = &mut self.state;
        if state.joins.is_empty() {
            // The players were carried over, so nothing else has come after the seed's commitment.
            state.joins.push(pending.env.interaction);
        }
        let joins: Vec<String> = state.joins.iter().map(u64::to_string).collect();
        let stirred =
            "So that nobody could foresee the dice, a number from each join is stirred in: ";
        pending.tell_in_passing(text![
            "The dice are ready.",
            small(stirred.to_owned() + &joins.join(" "))
        ]);

        state.stream = Stream::new(&state.seed, &state.joins);
        let nobody = Actor::default();
        let mut cx =
            Context::new(&mut state.stream, pending.env.fixed_rolls, &state.people.seated, &nobody);
        self.battle = Some(self.rules.start(
            &state.setup,
            &std::mem::take(&mut state.deployment),
            &mut cx,
        )?);
        let effects = cx.finish();
        pending.add(effects);
        (state.stage, pending.fought) = (Stage::Playing, true);
        self.recall_board();
        self.post_briefings(pending)
    }

    pub(super) fn end(
        &mut self,
        by: Player,
        winner: Option<Winner>,
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        if self.battle.is_none() {
            pending.tell(text![by, " closes the lobby."]);
        } else {
            pending.tell_in_passing(text![by, " ends ", strong(&self.state.name), "."]);
            self.state.winner = winner;
            self.result_line().into_iter().for_each(|line| pending.tell_in_passing(line));
            let filed = std::mem::take(&mut pending.env.past).into_filed();
            self.change(&Actor::default(), Change::Finish(&filed), pending)?;
            drop(filed);
            self.open_dispatches(pending);
            pending.tell_in_passing(text![
                "/game export gives the battle report, with every secret open and the dice to check.",
                small(format!("The dice’s seed was {}", self.state.seed.hex())),
                small(format!("The digest of all draws is {}", self.state.stream.digest())),
            ]);
        }
        self.state.stage = Stage::Ended;
        self.state.pace.paused = None;
        Ok(())
    }
}
