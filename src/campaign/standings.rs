//! A campaign in words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Campaign, Engagement, Settings, Verdict};
use crate::engine::words::count;
use crate::engine::{Text, strong, text};

#[derive(Clone, Copy, Default)]
struct Tally {
    won: u32,
    drawn: u32,
    lost: u32,
}

/// `players` names those who played an army in a battle.
pub fn in_full(
    campaign: &Campaign,
    players: impl Fn(&Engagement, &str) -> Vec<String>,
) -> Vec<Text> {
    let mut lines = of_armies(campaign);
    lines.extend(table("Players", campaign, players));
    lines.extend([Text::default(), strong("Battles")]);
    lines.extend(campaign.battles.iter().map(battle));
    if campaign.battles.is_empty() {
        lines.push("None yet. /campaign battle opens one.".into());
    }
    lines.extend([Text::default(), settings(campaign.settings).into()]);
    lines
}

pub fn of_armies(campaign: &Campaign) -> Vec<Text> {
    table("Armies", campaign, |_, army| vec![army.to_owned()])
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
    if campaign.armies.is_empty() {
        return vec!["No army is saved yet. That happens when a battle ends.".into()];
    }
    let outlines = Vec::from_iter(campaign.armies.iter().map(|army| campaign.muster_of(army)));
    outlines.join("\n\n").lines().map(Text::from).collect()
}

/// The best first. `who` names those who are credited with an army's result in a battle.
fn table(
    heading: &str,
    campaign: &Campaign,
    who: impl Fn(&Engagement, &str) -> Vec<String>,
) -> Vec<Text> {
    let mut tallies: BTreeMap<String, Tally> = BTreeMap::new();
    for battle in &campaign.battles {
        for army in &battle.armies {
            let add: fn(&mut Tally) = match &battle.verdict {
                Verdict::Fighting | Verdict::Held | Verdict::Unrecorded => continue,
                Verdict::Drawn => |tally| tally.drawn += 1,
                Verdict::WonBy(winner) if winner == army => |tally| tally.won += 1,
                Verdict::WonBy(_) => |tally| tally.lost += 1,
            };
            who(battle, army).into_iter().for_each(|name| add(tallies.entry(name).or_default()));
        }
    }
    let points = |tally: Tally| 2 * tally.won + tally.drawn;
    let mut standings = Vec::from_iter(tallies);
    standings.sort_by_key(|&(_, tally)| Reverse((points(tally), tally.won)));
    let heading = (!standings.is_empty()).then(|| [Text::default(), strong(heading)]);
    let rows = standings.into_iter().map(|(name, tally @ Tally { won, drawn, lost })| {
        let points = count(points(tally), "point");
        format!("{name} · {points} · won {won}, drawn {drawn}, lost {lost}").into()
    });
    heading.into_iter().flatten().chain(rows).collect()
}
