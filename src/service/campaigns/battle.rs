//! Opening a campaign's next battle.

use super::UNAPPROVED;
use crate::campaign::{Campaign, Verdict, name_of};
use crate::engine::{Roster, Text, strong, text};
use crate::game::Game;
use crate::service::dialogue::Call;
use crate::service::games::{self, NewLobby};
use crate::service::{Result, Service};
use crate::store::{Db, GameId};
use crate::systems;

impl Service {
    /// Returns what the channel is told. `approved` says that the organiser opens it.
    pub(super) async fn next_battle(
        &self,
        db: &mut Db,
        call: &Call<'_>,
        campaign: &mut Campaign,
        mut armies: Vec<Roster>,
        approved: bool,
    ) -> Result<Vec<Text>> {
        let rules = systems::find(&campaign.system).ok_or_else(Campaign::too_new)?;
        let (about, user) = (rules.about(), &call.request.user);
        let mut setup = self.config.setup(about, self.config.text(about.sample))?;
        let mut samples = setup.roster.armies();
        samples.retain(|sample| campaign.army(name_of(sample)).is_none());
        armies.extend(samples.into_iter().take(2_usize.saturating_sub(armies.len())));
        setup.roster = Roster::of_armies(armies)?;
        setup.options.extend(campaign.options.clone());

        let sides = setup.roster.sides.clone();
        let earlier = last_battles(db, campaign, &sides).await?;
        // A bystander must not be able to call people to a game.
        let belongs = approved || earlier.iter().any(|game| game.involves(user.id));
        let keeps_players = belongs && campaign.settings.keeps_players;
        let seat = |game: &mut Game| {
            for (side, army) in game.sides().zip(&sides).filter(|_| keeps_players) {
                let last = earlier.iter().find_map(|last| Some((last, last.side_named(army)?)));
                last.into_iter().for_each(|(last, from)| game.keep_players(last, from, side));
            }
            // A player who opens it stays its umpire, unless a neutral one would be put out.
            let last =
                earlier.first().filter(|it| keeps_players && (approved || it.people().neutral));
            last.into_iter().for_each(|last| game.keep_umpire(last));
        };
        let name = format!("{}, battle {}", campaign.name, campaign.battles.len() + 1);
        let allowance = earlier.first().and_then(|last| last.state().pace.allowance);
        let lobby = NewLobby { rules, setup, name, allowance };
        let (home, game) = self.open_lobby(db, call, lobby, seat).await?;

        let mut news =
            vec![text![&user.name, " opens the next battle of ", strong(&campaign.name), "."]];
        news.extend((!approved).then(|| UNAPPROVED.into()));
        let held = campaign.battles.iter().filter(|it| it.verdict == Verdict::Held && !it.outdated);
        news.extend(held.filter(|it| sides.iter().any(|army| it.has(army))).map(|it| {
            text![
                strong(&it.name),
                " has no recorded result, so the armies are as they were before it."
            ]
        }));
        campaign.enter(home.id.0, &game, approved);
        Ok(news)
    }
}

/// The campaign's last battle, and the last of each of these armies. The latest is first.
async fn last_battles(db: &mut Db, campaign: &Campaign, armies: &[String]) -> Result<Vec<Game>> {
    let (mut games, mut sought) = (Vec::new(), armies.to_vec());
    for battle in campaign.fought() {
        if (games.is_empty() || sought.iter().any(|army| battle.has(army)))
            && let Some(row) = db.game_unlocked(GameId(battle.game)).await?
        {
            sought.retain(|army| !battle.has(army));
            games.push(games::load(row)?.1);
        }
    }
    Ok(games)
}
