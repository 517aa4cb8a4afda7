//! What a game's start, end or deletion does to its campaign.

use super::GameLocation;
use crate::campaign::Verdict;
use crate::campaign::verbs::RESULT;
use crate::engine::{strong, text};
use crate::game::Game;
use crate::render::{Button, Message};
use crate::service::Result;
use crate::store::Db;

/// Keeps a campaign in step with a game of its own that has started or ended.
pub async fn follow(db: &mut Db, home: &GameLocation, game: &Game) -> Result<Option<Message>> {
    let mut rows = db.campaigns(home.guild).await?.into_iter();
    let Some(mut row) = rows.find(|row| row.campaign.engagement(home.id.0).is_some()) else {
        return Ok(None);
    };
    row.campaign.follow(home.id.0, game);
    db.save_campaign(home.guild, &mut row).await?;
    let over =
        row.campaign.engagement(home.id.0).is_some_and(|it| it.verdict == Verdict::Unrecorded);
    Ok(over.then(|| {
        let words =
            text!["The armies go on to ", strong(&row.campaign.name), " as they now stand."];
        let button =
            Button::new(home.link("campaign", &RESULT.spec).id(), RESULT.spec.label).bright();
        Message::saying(words).with_buttons([button])
    }))
}

/// Frees the armies of a game that is being deleted unfinished.
pub async fn abandon(db: &mut Db, home: &GameLocation) -> Result<()> {
    for mut row in db.campaigns(home.guild).await? {
        if row.campaign.engagement(home.id.0).is_some_and(|it| it.verdict == Verdict::Fighting) {
            row.campaign.battles.retain(|battle| battle.game != home.id.0);
            db.save_campaign(home.guild, &mut row).await?;
        }
    }
    Ok(())
}
