//! Opening a lobby: `/game new` and `/game again`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{GameLocation, board, find_latest, load};
use crate::battle::Rules;
use crate::engine::words::{all_of, any_of, clip, single_spaced};
use crate::engine::{Arg, ArgKind, FixedRolls, Setup, Side, Spec, ensure, refuse};
use crate::game::{CommandEnv, Game, GameAccess, GameCommand, LONGEST_NAME, PACE, Pace, Stage};
use crate::service::dialogue::Call;
use crate::service::{Reply, Result, Service};
use crate::store::Db;
use crate::systems;

pub static NEW: LazyLock<Spec> = LazyLock::new(|| {
    static LABELS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let about = systems::ALL.iter().map(|rules| rules.about());
        about.map(|it| clip(&format!("{} · {}: {}", it.id, it.title, it.pitch), 100)).collect()
    });
    static SYSTEMS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let ids = systems::ALL.iter().map(|rules| rules.about().id);
        ids.zip(LABELS.iter().map(String::as_str)).collect()
    });
    static ARGS: LazyLock<[Arg; 4]> = LazyLock::new(|| {
        [
            Arg::new("system", "The rules to play", ArgKind::Fixed(&SYSTEMS)).required(),
            PACE,
            Arg::text("name", "What to call the battle", LONGEST_NAME),
            Arg::new(
                "map",
                "Play on a map, which measures for you",
                ArgKind::Fixed(&[("sample", "The sample battlefield"), ("none", "No map")]),
            ),
        ]
    });
    Spec::new("new", "New game", "Open a lobby here, with sample armies ready").args(&*ARGS)
});

pub const AGAIN: Spec = Spec::new(
    "again",
    "Play again",
    "Open a lobby with the last game’s armies, options and players",
)
.args(&[
    Arg::switch("swap", "Change sides"),
    PACE,
    Arg::text("name", "What to call the battle", LONGEST_NAME),
]);

/// The call's `pace` and `name` override these.
pub struct NewLobby {
    pub rules: &'static dyn Rules,
    pub setup: Setup,
    pub name: String,
    pub allowance: Option<i64>,
}

impl Service {
    pub(in crate::service) async fn new_game(&self, call: &Call<'_>) -> Result<Reply> {
        let Some(rules) = call.link.draft.text("system").and_then(systems::find) else {
            refuse!("Name a system: {}.", any_of(systems::ALL.iter().map(|it| it.about().id)))
        };
        let about = rules.about();
        let mut setup = self.config.setup(about, self.config.text(about.sample))?;
        if call.link.draft.text("map") == Some("sample") {
            self.config.add_sample_map(about, &mut setup)?;
        }
        let lobby = NewLobby { rules, setup, name: about.title.to_owned(), allowance: None };
        let mut db = self.store.write().await?;
        let (home, game) = self.open_lobby(&mut db, call, lobby, |_| {}).await?;
        self.commit(db, Vec::new()).await?;
        let access = GameAccess::new(game, &call.request.user);
        let opened = "The lobby is open, and you are its umpire. To play, join a side too.";
        Ok(call.show(board::lobby_panel(&home, &access, vec![opened.into()])))
    }

    pub(super) async fn play_again(&self, call: &Call<'_>) -> Result<Reply> {
        let (_, access) = find_latest(&mut self.store.read().await?, call).await?;
        let GameAccess { game: last, user, manager, .. } = &access;
        let (rules, state) = (last.rules, last.state());
        ensure!(state.stage == Stage::Ended, "{} is not over. /game end ends it.", state.name);
        ensure!(
            *manager || last.involves(user.id),
            "Only the players and the umpire of {} can play it again. /game new opens another game.",
            state.name
        );
        ensure!(
            last.secrets_are_open(),
            "That lobby was closed with its armies in fog. /game new opens another."
        );
        // An option that is newer than that game takes its default.
        let mut setup = self.config.setup(rules.about(), self.config.text(rules.about().sample))?;
        setup.roster.clone_from(&state.setup.roster);
        setup.options.extend(state.setup.options.clone());
        let shift = usize::from(call.link.draft.number("swap").is_some_and(|on| on != 0));
        let seat = |game: &mut Game| {
            for side in last.sides() {
                game.keep_players(last, side, Side((side.0 + shift) % last.sides().count()));
            }
            game.keep_umpire(last);
        };

        let lobby =
            NewLobby { rules, setup, name: state.name.clone(), allowance: state.pace.allowance };
        let mut db = self.store.write().await?;
        let (home, game) = self.open_lobby(&mut db, call, lobby, seat).await?;
        self.commit(db, Vec::new()).await?;
        let mut lines = vec!["The lobby is open, with the armies as they started.".into()];
        lines.extend(game.sides().map(|side| game.named(&game.line_up(side))));
        Ok(call.show(board::lobby_panel(&home, &GameAccess::new(game, user), lines)))
    }

    /// `seat` puts people in it. The caller commits.
    pub(in crate::service) async fn open_lobby(
        &self,
        db: &mut Db,
        call: &Call<'_>,
        NewLobby { rules, setup, name, allowance }: NewLobby,
        seat: impl FnOnce(&mut Game),
    ) -> Result<(GameLocation, Game)> {
        let (request, draft, place) = (call.request, &call.link.draft, &call.request.place);
        let Some(guild) = place.guild.filter(|_| !place.visiting) else {
            refuse!("A game needs a channel on a server that has this bot. Try /game new there.")
        };
        ensure!(
            place.missing.is_empty(),
            "The bot cannot run a game here: it lacks {}. Somebody who manages this channel can \
             allow that in its settings.",
            all_of(&place.missing)
        );
        let typed = single_spaced(draft.text("name").unwrap_or_default());
        let name = if typed.is_empty() { name } else { typed };
        ensure!(
            name.chars().count() <= LONGEST_NAME,
            "A name has at most {LONGEST_NAME} characters."
        );
        let pace = match draft.text("pace") {
            Some("post") => Pace::post(),
            Some(_) => Pace::allowing(None),
            None => Pace::allowing(allowance),
        };

        let mut game = Game::new(rules, name, setup, pace, self.world.seed()?, &request.user)?;
        seat(&mut game);
        let fixed_rolls = &mut FixedRolls::default();
        let env = CommandEnv::new(call.link.verb(), request.id, self.world.now(), fixed_rolls);
        let done = game.perform(&request.user, GameCommand::Open, env)?;

        let Some(id) = db.add_game(guild, place.channel, &game.save()?).await? else {
            let open = db.open_game(place.channel).await?.map(load).transpose()?;
            let name = open.map(|(_, game)| format!(" ({})", game.state().name));
            refuse!(
                "This channel has a game already{}. /game board shows it and /game end ends it; \
                 or open a thread, which can have its own.",
                name.unwrap_or_default()
            )
        };
        self.rolls.open_games.add(place.channel);
        let home = GameLocation { id, guild, channel: place.channel, known: BTreeSet::new() };
        self.record(db, &home, &game, &done).await?;
        db.share_picture(home.id, game.backdrop()).await?;
        Ok((home, game))
    }
}
