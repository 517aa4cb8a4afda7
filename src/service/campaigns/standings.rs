//! A campaign in words.

use std::collections::BTreeMap;

use crate::campaign::{Campaign, Engagement, Settings, Tally, Verdict};
use crate::engine::words::count;
use crate::engine::{Ask, Text, strong, text};
use crate::render::Message;
use crate::service::dialogue::{ButtonId, Call, page_of};
use crate::service::{Result, games};
use crate::store::{Db, GameId};

const PAGE: usize = 2000;

/// Players are read from the games, so that one who is forgotten there is forgotten here.
pub async fn of(db: &mut Db, campaign: &Campaign) -> Result<Vec<Text>> {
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
    let of_players = campaign.standings(|battle, army| {
        players.get(&(battle.game, army.to_owned())).cloned().unwrap_or_default()
    });
    let mut lines = of_armies(campaign);
    lines.extend(table("Players", of_players));
    lines.extend([Text::default(), strong("Battles")]);
    lines.extend(campaign.battles.iter().map(battle));
    lines.extend(
        campaign.battles.is_empty().then(|| "None yet. /campaign battle opens one.".into()),
    );
    lines.extend([Text::default(), settings(campaign.settings).into()]);
    Ok(lines)
}

pub fn of_armies(campaign: &Campaign) -> Vec<Text> {
    table("Armies", campaign.standings(|_, army| vec![army.to_owned()]))
}

pub fn battle(battle: &Engagement) -> Text {
    let verdict = match &battle.verdict {
        Verdict::Fighting => "being fought".to_owned(),
        Verdict::Held => "counts once the organiser gives its /campaign result".to_owned(),
        Verdict::Unrecorded => "awaits /campaign result".to_owned(),
        Verdict::Drawn => "a draw".to_owned(),
        Verdict::WonBy(army) => format!("won by {army}"),
    };
    text![strong(&battle.name), format!(" ({}): {verdict}.", battle.armies.join(" against "))]
}

pub fn settings(settings: Settings) -> String {
    let losses = if settings.carries_losses { "carried forward" } else { "made good" };
    let players = if settings.keeps_players { "keep their seats" } else { "join afresh" };
    format!("Between battles, losses are {losses} and players {players}.")
}

pub fn armies(campaign: &Campaign) -> Vec<Text> {
    let outlines: Vec<String> =
        campaign.armies.iter().map(|army| campaign.muster_of(army)).collect();
    match outlines.join("\n\n") {
        none if none.is_empty() => {
            vec!["No army is saved yet. That happens when a battle ends.".into()]
        }
        all => all.lines().map(Text::from).collect(),
    }
}

pub fn paged(call: &Call, ask: &Ask, campaign: &Campaign, lines: Vec<Text>) -> Message {
    let link = ButtonId {
        draft: ask.draft.clone(),
        ..ButtonId::new(call.link.command, call.link.spec, 0)
    };
    let (lines, turns) = page_of(lines, PAGE, &link, call.link.page);
    Message::card(&campaign.name, lines).with_buttons(turns)
}

fn table(heading: &str, standings: Vec<(String, Tally)>) -> Vec<Text> {
    let heading = (!standings.is_empty()).then(|| [Text::default(), strong(heading)]);
    let rows = standings.into_iter().map(|(name, tally @ Tally { won, drawn, lost })| {
        let points = count(tally.points(), "point");
        format!("{name} · {points} · won {won}, drawn {drawn}, lost {lost}").into()
    });
    heading.into_iter().flatten().chain(rows).collect()
}
