//! `/campaign`.

mod battle;
mod standings;

use futures::FutureExt;

use super::dialogue::{ButtonId, Call, Dialogue, Progress};
use super::route::{Command, Route};
use super::{Reply, Result, Service, Suggestion, games};
use crate::campaign::name_of;
use crate::campaign::verbs::{CampaignAccess, CampaignCommand, VERBS};
use crate::engine::{Ask, Refusal, Text, refuse, strong, text};
use crate::render::Message;
use crate::store::{CampaignRow, Db, Destination, GameId, GuildId, OutboxItem};

const UNAPPROVED: &str = "It will count only when the campaign’s organiser records its result.";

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
        let (command, ask) = match converse(call, &access, |dialogue| dialogue.advance(call)) {
            Progress::Acts(command, ask) => (command, ask),
            Progress::Asks(message, _) => return Ok(call.show(message)),
            Progress::Opens(form, _) => return Ok(Reply::Form(form)),
            Progress::Stale => refuse!("The campaign has changed, so that did nothing."),
            Progress::Refused(refusal) => return Err(refusal.into()),
        };
        let user = &call.request.user;
        let adopt = |row: &mut CampaignRow, approved| {
            access.here.iter().for_each(|(id, game)| row.campaign.enter(*id, game, approved));
        };

        let (mut row, news) = match command {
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
                    adopt(&mut row, true);
                }
                let news = text![&user.name, " begins ", strong(&row.campaign.name), next];
                (row, vec![news])
            }
            CampaignCommand::Link(at) => {
                adopt(&mut rows[at], access.organises(at));
                let news =
                    text!["This game is now a battle of ", strong(&rows[at].campaign.name), "."];
                let held = (!access.organises(at)).then(|| UNAPPROVED.into());
                (rows.swap_remove(at), [news].into_iter().chain(held).collect())
            }
            CampaignCommand::Edit { campaign, armies, news } => {
                let mut row = rows.swap_remove(campaign);
                let before = std::mem::replace(&mut row.campaign.armies, armies);
                let after = row.campaign.armies.clone();
                let changed = before
                    .iter()
                    .chain(&after)
                    .filter(|it| !(before.contains(it) && after.contains(it)));
                row.campaign.outdate(&Vec::from_iter(changed.map(|it| name_of(it).to_owned())));
                (row, vec![text![&user.name, news]])
            }
            CampaignCommand::Settings { campaign, settings } => {
                let mut row = rows.swap_remove(campaign);
                row.campaign.settings = settings;
                let news = text![
                    &user.name,
                    " sets up ",
                    strong(&row.campaign.name),
                    ". ",
                    standings::settings(settings)
                ];
                (row, vec![news])
            }
            CampaignCommand::Retire { campaign, army } => {
                let mut row = rows.swap_remove(campaign);
                let army = row.campaign.armies.remove(army);
                row.campaign.outdate(&army.sides);
                let army = strong(name_of(&army));
                let news = text![&user.name, " retires ", army, " from ", &row.campaign.name, "."];
                (row, vec![news])
            }
            CampaignCommand::Result { campaign, verdict } => {
                let (mut row, mut news) = (rows.swap_remove(campaign), Vec::new());
                let Some((id, game)) = &access.here else { refuse!("That game has been deleted.") };
                let mut losses = Vec::new();
                match verdict {
                    Some(verdict) => losses = row.campaign.record(*id, game, verdict),
                    None => row.campaign.battles.retain(|battle| battle.game != *id),
                }
                news.push(match row.campaign.engagement(*id) {
                    Some(battle) => text![&user.name, " records ", standings::battle(battle)],
                    None => text![
                        &user.name,
                        " leaves that battle out of ",
                        strong(&row.campaign.name),
                        "."
                    ],
                });
                news.extend(losses);
                news.extend(standings::of_armies(&row.campaign));
                (row, news)
            }
            CampaignCommand::Battle { campaign, armies } => {
                let (mut row, approved) = (rows.swap_remove(campaign), access.organises(campaign));
                let news =
                    self.next_battle(&mut db, call, &mut row.campaign, armies, approved).await?;
                (row, news)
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
