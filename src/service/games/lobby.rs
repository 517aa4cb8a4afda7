//! `/game new`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{GameLocation, board, load};
use crate::engine::rules::Rules;
use crate::engine::words::{all_of, any_of, clip, single_spaced};
use crate::engine::{Arg, ArgKind, FixedRolls, Setup, Spec, ensure, refuse};
use crate::game::{CommandEnv, Game, GameAccess, GameCommand, LONGEST_NAME, PACE, Pace};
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
    static ARGS: LazyLock<[Arg; 3]> = LazyLock::new(|| {
        [
            Arg::new("system", "The rules to play", ArgKind::Fixed(&SYSTEMS)).required(),
            PACE,
            Arg::text("name", "What to call the battle", LONGEST_NAME),
        ]
    });
    Spec::new("new", "New game", "Open a lobby here, with sample armies ready").args(&*ARGS)
});

impl Service {
    pub(in crate::service) async fn new_game(&self, call: &Call<'_>) -> Result<Reply> {
        let Some(rules) = call.link.draft.text("system").and_then(systems::find) else {
            refuse!("Name a system: {}.", any_of(systems::ALL.iter().map(|it| it.about().id)))
        };
        let about = rules.about();
        let setup = self.config.setup(about, self.config.text(about.sample))?;
        let mut db = self.store.write().await?;
        let (home, game) = self.open_lobby(&mut db, call, rules, setup, about.title).await?;
        self.commit(db, Vec::new()).await?;
        let access = GameAccess::new(game, &call.request.user);
        let opened = "The lobby is open, and you are its umpire. To play, join a side too.";
        Ok(call.show(board::lobby_panel(&home, &access, vec![opened.into()])))
    }

    /// With the call's `pace` and `name`, if it has them. The caller commits.
    pub(in crate::service) async fn open_lobby(
        &self,
        db: &mut Db,
        call: &Call<'_>,
        rules: &'static dyn Rules,
        setup: Setup,
        unnamed: &str,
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
        let name = if typed.is_empty() { unnamed.to_owned() } else { typed };
        ensure!(
            name.chars().count() <= LONGEST_NAME,
            "A name has at most {LONGEST_NAME} characters."
        );
        let pace = if draft.text("pace") == Some("post") { Pace::post() } else { Pace::default() };

        let mut game = Game::new(rules, name, setup, pace, self.world.seed()?, &request.user)?;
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
        Ok((home, game))
    }
}
