//! What a game's start, end or deletion does to its campaign.

use super::GameLocation;
use crate::campaign::Verdict;
use crate::campaign::verbs::RESULT;
use crate::engine::{Player, Text, strong, text};
use crate::game::{Game, GameAccess};
use crate::render::Message;
use crate::service::Result;
use crate::store::Db;

/// Keeps a campaign in step with a game of its own that has started or ended.
pub async fn follow(
    db: &mut Db,
    home: &GameLocation,
    game: &Game,
    by: Option<Player>,
) -> Result<Option<Message>> {
    let (id, people) = (home.id.0, game.people());
    let mut rows = db.campaigns(home.guild).await?.into_iter();
    let Some(mut row) = rows.find(|row| row.campaign.engagement(id).is_some()) else {
        return Ok(None);
    };
    // Any player can end a game that is decided, and a bystander can become a player.
    let organiser = row.organiser.and_then(|user| people.find(user));
    let is_mere_player =
        |by| people.players().contains(&by) && by != people.umpire && Some(by) != organiser;
    let losses = row.campaign.follow(id, game, !by.is_some_and(is_mere_player));
    let saying = |words| Message::saying(Text::join([words].into_iter().chain(losses), " "));
    db.save_campaign(home.guild, &mut row).await?;

    let name = strong(&row.campaign.name);
    let words = match row.campaign.engagement(id).map(|battle| &battle.verdict) {
        None | Some(Verdict::Fighting) => return Ok(None),
        Some(Verdict::Held) => {
            text!["This battle enters ", name, " only when its organiser records the result."]
        }
        Some(Verdict::Unrecorded) => text!["The armies go on to ", name, " as they now stand."],
        Some(_) => {
            let words = text![
                "The armies go on to ",
                name,
                " as they now stand, and the result is recorded."
            ];
            return Ok(Some(saying(words)));
        }
    };
    let button = home.opener("campaign", &RESULT.spec);
    Ok(Some(saying(words).with_buttons([button.bright()])))
}

/// Gives a campaign's organiser the umpire's rights in its battles.
pub async fn load_rights(db: &mut Db, home: &GameLocation, access: &mut GameAccess) -> Result<()> {
    if !access.game.people().is_umpire(access.user.id) {
        let campaigns = db.campaigns_organised_by(access.user.id).await?;
        access.organiser = campaigns.iter().any(|it| it.engagement(home.id.0).is_some());
    }
    Ok(())
}

/// Frees the armies of a game that is being deleted before it has entered its campaign.
pub async fn abandon(db: &mut Db, home: &GameLocation) -> Result<()> {
    for mut row in db.campaigns(home.guild).await? {
        if row
            .campaign
            .engagement(home.id.0)
            .is_some_and(|it| matches!(it.verdict, Verdict::Fighting | Verdict::Held))
        {
            row.campaign.battles.retain(|battle| battle.game != home.id.0);
            db.save_campaign(home.guild, &mut row).await?;
        }
    }
    Ok(())
}
