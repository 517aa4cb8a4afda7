//! `/campaign`.

mod battle;

use std::collections::BTreeMap;

use futures::FutureExt;

use super::dialogue::{ButtonId, Call, Dialogue, Progress, page_of};
use super::route::{Command, Route};
use super::{Reply, Result, Service, Suggestion, games};
use crate::campaign::verbs::{CampaignAccess, CampaignCommand, VERBS};
use crate::campaign::{Campaign, standings};
use crate::engine::{Ask, Refusal, Text, refuse, strong, text};
use crate::render::Message;
use crate::store::{CampaignRow, Db, Destination, GameId, GuildId, OutboxItem};

const PAGE: usize = 2000;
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

        let paged = |campaign: &Campaign, lines| {
            let link = ButtonId::new(call.link.command, call.link.spec, 0);
            let link = ButtonId { draft: ask.draft.clone(), ..link };
            let (lines, turns) = page_of(lines, PAGE, &link, call.link.page);
            Ok(call.show(Message::card(&campaign.name, lines).with_buttons(turns)))
        };

        let (mut row, news) = match command {
            CampaignCommand::Standings(at) => {
                return paged(&rows[at].campaign, standings_of(&mut db, &rows[at].campaign).await?);
            }
            CampaignCommand::Armies(at) => {
                return paged(&rows[at].campaign, standings::armies(&rows[at].campaign));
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
            CampaignCommand::Change(at, campaign, mut news) => {
                news[0] = text![&user.name, news[0].clone()];
                (CampaignRow { campaign, ..rows.swap_remove(at) }, news)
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

/// Players are read from the games, so that one who is forgotten there is forgotten here.
async fn standings_of(db: &mut Db, campaign: &Campaign) -> Result<Vec<Text>> {
    let mut players: BTreeMap<(i64, String), Vec<String>> = BTreeMap::new();
    for battle in &campaign.battles {
        let Some(row) = db.game_unlocked(GameId(battle.game)).await? else { continue };
        let (_, game) = games::load(row)?;
        for (side, army) in game.sides().zip(&battle.armies) {
            let names =
                game.players_of(side).into_iter().map(|it| game.people().name(it).to_owned());
            players.insert((battle.game, army.clone()), names.collect());
        }
    }
    Ok(standings::in_full(campaign, |battle, army| {
        players.get(&(battle.game, army.to_owned())).cloned().unwrap_or_default()
    }))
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
