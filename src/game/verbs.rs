//! The `/game` and `/umpire` commands that change a game, and who may use them.

use super::setup::{self, LONGEST_TEXT};
use super::{
    Game, GameCommand, OVER, RewindPoint, SavedArmy, Stage, absence, joining, requests, saved,
    umpire,
};
use crate::engine::roster::MAX_BYTES;
use crate::engine::{Arg, ArgKind, Ask, DialogueStop, Refusal, Spec, Text, User, ensure, refuse};

/// Somebody at a game.
pub struct GameAccess {
    pub game: Game,
    pub user: User,
    /// They manage the game's server.
    pub manager: bool,
    /// They organise a campaign of which this game is a battle.
    pub organiser: bool,
    /// Oldest first. Empty unless the verb needs them.
    pub rewind_points: Vec<RewindPoint>,
    /// Their own and the server's, each with its label. Empty unless the verb needs them.
    pub saved_armies: Vec<(String, SavedArmy)>,
    /// Only for a verb that makes a map.
    pub map_sources: Option<std::sync::Arc<super::battlefield::MapSources>>,
}

type Dialogue = fn(&GameAccess, &mut Ask) -> Result<GameCommand, DialogueStop>;

/// A verb that a game has under every system.
pub struct SharedVerb {
    pub spec: Spec,
    pub ask: Dialogue,
    pub needs: Needs,
    /// What the bare command shows instead, to somebody who cannot use it.
    pub shows: fn(&GameAccess) -> Option<Vec<Text>>,
}

/// What is loaded into a [`GameAccess`] beside the game.
#[derive(Clone, Copy)]
pub enum Needs {
    Nothing,
    RewindPoints,
    SavedArmies,
}

impl Spec {
    pub const fn shared(self, ask: Dialogue) -> SharedVerb {
        SharedVerb { spec: self, ask, needs: Needs::Nothing, shows: |_| None }
    }
}

impl SharedVerb {
    const fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    const fn or_shows(self, shows: fn(&GameAccess) -> Option<Vec<Text>>) -> Self {
        Self { shows, ..self }
    }
}

const AWAITED: Arg = Arg::choice("player", "Somebody who is awaited");

pub const JOIN: SharedVerb = Spec::new("join", "Join", "Take a side, or one of its commanders")
    .args(&[
        Arg::choice("side", "The first that has no player, if not given"),
        Arg::choice("commander", "One commander, if you share a side"),
    ])
    .shared(joining::ask_join);

pub const LEAVE: SharedVerb =
    Spec::new("leave", "Leave the game", "Give up your seats, for somebody else to take")
        .args(&[Arg::choice("commander", "Give up this one only")])
        .shared(joining::ask_leave);

pub const BACK: SharedVerb =
    Spec::new("back", "I am back", "Be waited for again, after missing two deadlines")
        .shared(absence::ask_back);

pub const ASK: SharedVerb =
    Spec::new("ask", "Ask for a commander", "Ask a player to let you take over a commander")
        .args(&[Arg::choice("commander", "The commander whom you would like to play")])
        .shared(requests::ask_request);

pub const ANSWER: SharedVerb = Spec::new(
    "answer",
    "Answer a request",
    "Give a commander to somebody who has asked, or decline",
)
.args(&[Arg::choice("answer", "What you say, and to whom")])
.shared(requests::ask_answer);

pub const ROSTER: SharedVerb =
    Spec::new("roster", "Armies", "Paste or attach your own armies; after the start, read them")
        .args(&[
            Arg::new(
                "file",
                "An outline, CSV, or an .xlsx or .ods spreadsheet",
                ArgKind::File(MAX_BYTES),
            ),
            Arg::text(
                "text",
                "Leave this out to get a form with room for many lines",
                LONGEST_TEXT,
            ),
        ])
        .shared(setup::ask_roster)
        .or_shows(setup::show_roster);

pub const LOAD_ARMY: SharedVerb = Spec::new(
    "load",
    "Load a saved army",
    "Bring a saved army, or a whole set-up, into this lobby",
)
.args(&[
    Arg::choice("name", "The army or the set-up"),
    Arg::choice("side", "The side that an army replaces; its namesake or your own, if not given"),
])
.shared(saved::ask_load)
.needs(Needs::SavedArmies);

pub const OPTION: SharedVerb =
    Spec::new("option", "Options", "Change an option or a table; after the start, read them")
        .args(&[
            Arg::choice("name", "The option or table"),
            Arg::choice("value", "Its new value"),
            Arg::text("text", "A table; leave this out to get a form", LONGEST_TEXT),
            Arg::new("file", "A table, as a text file", ArgKind::File(MAX_BYTES)),
        ])
        .shared(setup::ask_option)
        .or_shows(setup::show_options);

pub const START: SharedVerb =
    Spec::new("start", "Start", "Start the battle").shared(setup::ask_start);

pub const UNDO: SharedVerb =
    Spec::new("undo", "Undo", "Take back your last action, if nothing was rolled or revealed")
        .shared(undo);

pub const END: SharedVerb = Spec::new("end", "End the game", "End the game, and open its secrets")
    .args(&[Arg::choice("winner", "The side that won, or a draw")])
    .shared(setup::ask_end);

pub const ACT: SharedVerb =
    Spec::new("act", "Act for a player", "Play for somebody absent (the default, unless neutral)")
        .args(&[AWAITED])
        .shared(umpire::ask_act);

pub const UMPIRE: &[SharedVerb] = &[
    super::dispatches::TELL,
    Spec::new("set", "Correct a mistake", "Correct a number or a state that has gone wrong")
        .args(&[
            Arg::choice("who", "The commander or unit"),
            Arg::choice("what", "The number or state that is wrong"),
            Arg::choice("value", "What it should be"),
        ])
        .shared(umpire::ask_set),
    Spec::new("skip", "Skip a player", "Play the harmless default for somebody who is awaited")
        .args(&[AWAITED])
        .shared(umpire::ask_skip),
    ACT,
    Spec::new("rewind", "Rewind", "Go back to an earlier action, or to the start of a turn")
        .args(&[Arg::choice("to", "How far back")])
        .shared(umpire::ask_rewind)
        .needs(Needs::RewindPoints),
    Spec::new(
        "seat",
        "Hand a seat over",
        "Hand a commander, a side or a player’s seats to somebody",
    )
    .args(&[
        Arg::choice("commander", "A commander, a side, or the player to replace"),
        Arg::new("player", "Who takes over", ArgKind::User),
    ])
    .shared(joining::ask_seat),
    Spec::new("appoint", "Name an umpire", "Name a neutral umpire, who has no seat and sees all")
        .args(&[
            Arg::new("player", "The new umpire", ArgKind::User),
            Arg::switch("neutral", "Turn this off for an umpire who plays, and sees no secrets"),
        ])
        .shared(umpire::ask_appoint),
    Spec::new("deadline", "Set the deadline", "Set how long a player may take")
        .args(&[
            Arg::choice("time", "Such as 36 hours, 3 days, or none"),
            Arg::switch(
                "skip-absent",
                "After two misses running, play that player’s defaults at once",
            ),
        ])
        .shared(umpire::ask_deadline),
    Spec::new(
        "keeper",
        "Name a table-keeper",
        "Name who moves the real figures, and so has no deadlines",
    )
    .args(&[Arg::choice("player", "The table-keeper")])
    .shared(umpire::ask_keeper),
    Spec::new("pause", "Pause or resume", "Pause the game and its deadlines, or resume it")
        .args(&[Arg::switch("paused", "The opposite of now, if not given")])
        .shared(umpire::ask_pause),
    Spec::new("peek", "Peek", "Look at a player’s secrets; everyone is told that you did")
        .args(&[Arg::choice("player", "Whose secrets")])
        .shared(umpire::ask_peek),
    super::desk::STEP,
    super::desk::CARRY_ON,
    super::contact::VERDICT,
    super::fog::REVEAL,
    super::fog::SIGHT,
];

fn undo(access: &GameAccess, _: &mut Ask) -> Result<GameCommand, DialogueStop> {
    access.game.may_undo(access.user.id)?;
    Ok(GameCommand::Undo)
}

impl GameAccess {
    pub fn new(game: Game, user: &User) -> Self {
        let (manager, organiser, rewind_points, saved_armies, map_sources) = Default::default();
        Self {
            game,
            user: user.clone(),
            manager,
            organiser,
            rewind_points,
            saved_armies,
            map_sources,
        }
    }

    pub fn umpires(&self) -> Result<(), Refusal> {
        let people = self.game.people();
        ensure!(self.game.stage() != Stage::Ended, "That game is over, and cannot be changed.");
        ensure!(
            self.organiser || people.is_umpire(self.user.id),
            "Only the umpire, {}, can do that. The umpire or a manager of the server can name \
             another, with /umpire appoint.",
            people.name(people.umpire)
        );
        Ok(())
    }

    /// They are the neutral umpire.
    pub fn sees_all(&self) -> bool {
        self.game.people().neutral && self.game.people().is_umpire(self.user.id)
    }

    /// The lobby is for its umpire and its players to set up.
    pub fn prepares(&self) -> Result<(), Refusal> {
        let (people, user) = (self.game.people(), self.user.id);
        match self.game.stage() {
            Stage::Lobby if self.umpires().is_ok() || people.plays(user) => Ok(()),
            Stage::Lobby => {
                refuse!("Only this game’s players can do that. /game join makes you one.")
            }
            Stage::Playing => refuse!("The game has started already. /hand shows your panel."),
            Stage::Ended => refuse!("{OVER}"),
        }
    }
}
