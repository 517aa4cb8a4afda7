//! `/campaign`.

mod standings;

use futures::FutureExt;

use super::dialogue::{ButtonId, Call, Dialogue, Progress};
use super::route::{Command, Route};
use super::{Reply, Result, Service, Suggestion, games};
use crate::campaign::name_of;
use crate::campaign::verbs::{CampaignAccess, CampaignCommand, VERBS};
use crate::engine::{Ask, Refusal, Roster, Text, refuse, strong, text};
use crate::render::Message;
use crate::store::{CampaignRow, Db, Destination, GameId, GuildId, OutboxItem};
use crate::systems;

pub fn command() -> Command {
    let routes = VERBS.iter().map(|verb| {
        Route::new(&verb.spec, |it, call| it.campaign(call, false).boxed())
            .suggests(|it, call| it.suggest_for_campaign(call).boxed())
    });
    Command::group("campaign", "Link this server’s battles", routes)
}

impl Service {
    /// It starts again with `locks` once it knows that something will change.
    async fn campaign(&self, call: &Call<'_>, locks: bool) -> Result<Reply> {
        let mut db = if locks { self.store.write().await? } else { self.store.read().await? };
        let (guild, mut rows, access) = access(&mut db, call).await?;
        let (order, ask) = match converse(call, &access, |dialogue| dialogue.advance(call)) {
            Progress::Acts(order, ask) => (order, ask),
            Progress::Asks(message, _) => return Ok(call.show(message)),
            Progress::Opens(form, _) => return Ok(Reply::Form(form)),
            Progress::Stale => refuse!("The campaign has changed, so that did nothing."),
            Progress::Refused(refusal) => return Err(refusal.into()),
        };
        let user = &call.request.user;
        let adopt = |row: &mut CampaignRow| {
            access.here.iter().for_each(|(id, game)| row.campaign.follow(*id, game));
        };

        let (mut row, news) = match order {
            CampaignCommand::Standings(at) => {
                let lines = standings::of(&mut db, &rows[at].campaign).await?;
                return Ok(call.show(standings::paged(call, &ask, &rows[at].campaign, lines)));
            }
            CampaignCommand::Armies(at) => {
                let lines = standings::armies(&rows[at].campaign);
                return Ok(call.show(standings::paged(call, &ask, &rows[at].campaign, lines)));
            }
            _ if !locks => {
                drop(db);
                return Box::pin(self.campaign(call, true)).await;
            }
            CampaignCommand::Delete(at) => {
                db.delete_campaign(rows[at].id).await?;
                let news = text![&user.name, " deletes ", strong(&rows[at].campaign.name), "."];
                return self.announce(db, call, vec![news]).await;
            }
            CampaignCommand::New { campaign, adopts } => {
                let id = call.request.id.cast_signed();
                let mut row = CampaignRow { id, organiser: Some(user.id), campaign };
                let next = match adopts {
                    true => ", with this game as its first battle.",
                    false => ". /campaign battle opens its first battle.",
                };
                if adopts {
                    adopt(&mut row);
                }
                let news = text![&user.name, " begins ", strong(&row.campaign.name), next];
                (row, vec![news])
            }
            CampaignCommand::Link(at) => {
                adopt(&mut rows[at]);
                let name = strong(&rows[at].campaign.name);
                (rows.swap_remove(at), vec![text!["This game is now a battle of ", name, "."]])
            }
            CampaignCommand::Retire { campaign, army } => {
                let mut row = rows.swap_remove(campaign);
                let army = strong(name_of(&row.campaign.armies.remove(army)));
                let news = text![&user.name, " retires ", army, " from ", &row.campaign.name, "."];
                (row, vec![news])
            }
            CampaignCommand::Result { campaign, verdict } => {
                let (mut row, mut news) = (rows.swap_remove(campaign), Vec::new());
                let here = access.here.as_ref().map(|(id, _)| *id);
                for battle in row.campaign.battles.iter_mut().filter(|it| Some(it.game) == here) {
                    battle.verdict = verdict.clone();
                    news.push(text![&user.name, " records ", standings::battle(battle)]);
                }
                news.extend(standings::of_armies(&row.campaign));
                (row, news)
            }
            CampaignCommand::Battle { campaign, mut armies } => {
                let mut row = rows.swap_remove(campaign);
                let Some(rules) = systems::find(&row.campaign.system) else {
                    refuse!("This campaign’s rules need a newer Galloper.")
                };
                let about = rules.about();
                let mut setup = self.config.setup(about, self.config.text(about.sample))?;
                let mut samples = setup.roster.armies();
                samples.retain(|sample| row.campaign.army(name_of(sample)).is_none());
                armies.extend(samples.into_iter().take(2_usize.saturating_sub(armies.len())));
                setup.roster = Roster::of_armies(armies)?;
                setup.options.extend(row.campaign.options.clone());
                let name =
                    format!("{}, battle {}", row.campaign.name, row.campaign.battles.len() + 1);
                let lobby = games::NewLobby { rules, setup, name, allowance: None };
                let (home, game) = self.open_lobby(&mut db, call, lobby, |_| {}).await?;
                row.campaign.follow(home.id.0, &game);
                let name = strong(&row.campaign.name);
                (row, vec![text![&user.name, " opens the next battle of ", name, "."]])
            }
        };
        db.save_campaign(guild, &mut row).await?;
        self.announce(db, call, news).await
    }

    async fn suggest_for_campaign(&self, call: &Call<'_>) -> Result<Vec<Suggestion>> {
        let (_, _, access) = access(&mut self.store.read().await?, call).await?;
        Ok(converse(call, &access, |dialogue| dialogue.suggest(call)))
    }

    async fn announce(&self, db: Db, call: &Call<'_>, news: Vec<Text>) -> Result<Reply> {
        let to = Destination::Channel(call.request.place.channel);
        let said = Message::saying(news.first().cloned().unwrap_or_default());
        let news = Message::series(news).into_iter().map(|message| OutboxItem::send(to, message));
        self.commit(db, news.collect()).await?;
        Ok(call.show(said))
    }
}

async fn access(
    db: &mut Db,
    call: &Call<'_>,
) -> Result<(GuildId, Vec<CampaignRow>, CampaignAccess)> {
    let (place, user) = (&call.request.place, call.request.user.id);
    let guild = place.guild.filter(|_| !place.visiting);
    let guild =
        guild.ok_or(Refusal::new("A campaign belongs to a server. Use this command there."))?;
    let id = match call.link.object {
        0 => db.latest_game(place.channel).await?.map(|row| row.id),
        object => Some(GameId(object.cast_signed())),
    };
    // Locked, so that it cannot end between being read and being linked.
    let row = match id {
        Some(id) => db.game(id).await?.filter(|row| row.guild == guild),
        None => None,
    };
    let here = row.map(games::load).transpose()?.map(|(home, game)| (home.id.0, game));
    let rows = db.campaigns(guild).await?;
    let campaigns = rows.iter().map(|row| (row.campaign.clone(), row.organiser == Some(user)));
    let access =
        CampaignAccess { user, manager: place.manager, campaigns: campaigns.collect(), here };
    Ok((guild, rows, access))
}

fn converse<T>(
    call: &Call,
    access: &CampaignAccess,
    then: impl FnOnce(&Dialogue<CampaignCommand>) -> T,
) -> T {
    let revisions = access.campaigns.iter().flat_map(|(it, _)| it.revision.to_be_bytes());
    then(&Dialogue {
        link: ButtonId::new(call.link.command, call.link.spec, call.link.object),
        freshness: &revisions.collect::<Vec<u8>>(),
        home: None,
        run: &|ask: &mut Ask| ask.run(VERBS, access),
    })
}
