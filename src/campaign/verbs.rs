//! The `/campaign` commands, and who may use them.

use super::{Campaign, MOST_CAMPAIGNS, Verdict, editing, name_of, standings};
use crate::battle::Rules;
use crate::engine::roster::MAX_BYTES;
use crate::engine::words::{count, fold, single_spaced};
use crate::engine::{
    Arg, ArgKind, Ask, Choice, DialogueStop, Field, Refusal, Roster, Spec, Text, UserId, Verb,
    ensure, refuse, strong, text,
};
use crate::game::{Game, LONGEST_NAME, LONGEST_TEXT, PACE, Stage};
use crate::systems;

/// Somebody, and what a server has.
pub struct CampaignAccess {
    pub user: UserId,
    /// They manage the server.
    pub manager: bool,
    /// Each with whether they organise it.
    pub campaigns: Vec<(Campaign, bool)>,
    /// The channel's open or last game, with its id.
    pub here: Option<(i64, Game)>,
}

/// A campaign is named by its place in [`CampaignAccess::campaigns`].
pub enum CampaignCommand {
    /// With `adopts`, the channel's game is its first battle.
    New {
        campaign: Campaign,
        adopts: bool,
    },
    Link(usize),
    /// Sample armies make up any that are lacking.
    Battle {
        campaign: usize,
        armies: Vec<Roster>,
    },
    /// The campaign as it is to be, and the news of it, which follows the sender's name.
    Change(usize, Campaign, Vec<Text>),
    Standings(usize),
    Armies(usize),
    Delete(usize),
}

const CAMPAIGN: Arg = Arg::choice("campaign", "Which campaign, if the server has several");

const LOSSES: Arg = Arg::switch("losses", "Carry losses and strengths into the next battle");

pub const RESULT: Verb<CampaignAccess, CampaignCommand> =
    Spec::new("result", "Record the result", "Say who won this channel’s last battle")
        .args(&[Arg::choice("winner", "An army, or a draw")])
        .asks(result);

pub const VERBS: &[Verb<CampaignAccess, CampaignCommand>] = &[
    Spec::new(
        "new",
        "New campaign",
        "Begin a campaign; this channel’s game can be its first battle",
    )
    .args(&[
        Arg::text("name", "What to call it", LONGEST_NAME - 15),
        Arg::choice("system", "Its rules; those of this channel’s game, if not given"),
        LOSSES,
    ])
    .asks(new),
    Spec::new(
        "battle",
        "Next battle",
        "Open the campaign’s next battle here, with its saved armies",
    )
    .args(&[
        CAMPAIGN,
        Arg::choice("armies", "Which armies meet, parted by commas"),
        PACE,
        Arg::text("name", "What to call the battle", LONGEST_NAME),
    ])
    .asks(battle),
    Spec::new("link", "Link this game", "Make this channel’s game a battle of a campaign")
        .args(&[CAMPAIGN])
        .asks(link),
    RESULT,
    Spec::new("standings", "Standings", "The standings of armies and players, and every battle")
        .args(&[CAMPAIGN])
        .asks(|access, ask| Ok(CampaignCommand::Standings(which(access, ask)?))),
    Spec::new("armies", "Armies", "Read the saved armies, as they will next take the field")
        .args(&[CAMPAIGN])
        .asks(|access, ask| Ok(CampaignCommand::Armies(which(access, ask)?))),
    Spec::new("edit", "Edit an army", "Change a saved army between battles, or add one")
        .args(&[
            CAMPAIGN,
            Arg::choice("army", "The army to change"),
            Arg::text("text", "Leave this out to get a form with the army in it", LONGEST_TEXT),
            Arg::new("file", "The army, as a roster file", ArgKind::File(MAX_BYTES)),
        ])
        .asks(editing::edit),
    Spec::new("promote", "Promote a leader", "Raise a leader’s rating between battles")
        .args(&[
            Arg::choice("leader", "Who is promoted"),
            Arg::choice("what", "The rating that changes"),
            Arg::choice("value", "What it becomes"),
            CAMPAIGN,
        ])
        .asks(editing::promote),
    Spec::new(
        "settings",
        "Campaign settings",
        "Choose whether losses and players go on to the next battle",
    )
    .args(&[
        CAMPAIGN,
        LOSSES,
        Arg::switch("players", "Seat the last battle’s players and umpire in the next"),
    ])
    .asks(editing::settings),
    Spec::new("retire", "Retire an army", "Drop a saved army; its results stay")
        .args(&[CAMPAIGN, Arg::choice("army", "The army to drop")])
        .asks(retire),
    Spec::new(
        "delete",
        "Delete a campaign",
        "Delete a campaign’s armies and standings; its games stay",
    )
    .args(&[CAMPAIGN])
    .asks(delete),
];

fn new(access: &CampaignAccess, ask: &mut Ask) -> Result<CampaignCommand, DialogueStop> {
    ensure!(
        access.campaigns.len() < MOST_CAMPAIGNS,
        "A server has at most {MOST_CAMPAIGNS} campaigns. /campaign delete makes room."
    );
    let adoptable = access.linkable().ok().map(|game| game.rules);
    let rules: &dyn Rules = match adoptable.filter(|_| !ask.has("system")) {
        Some(rules) => rules,
        None => {
            let each = |&rules: &&'static dyn Rules| {
                Choice::new(rules, rules.about().id).note(rules.about().title)
            };
            ask.choose("system", "Which rules?", systems::ALL.iter().map(each))?
        }
    };
    let losses = ask.draft.number("losses").is_some_and(|on| on != 0);
    let [name] = ask.form("New campaign", [Field::new("name", "Its name", "The Hundred Days")])?;
    let name = single_spaced(&name);
    let taken = access.campaigns.iter().any(|(other, _)| fold(&other.name) == fold(&name));
    ensure!(!taken, "This server has a campaign called {name} already.");
    let adopts = adoptable.is_some_and(|here| here.about().id == rules.about().id);
    let mut campaign = Campaign::new(name, rules.about().id);
    campaign.settings.carries_losses = losses;
    Ok(CampaignCommand::New { campaign, adopts })
}

fn battle(access: &CampaignAccess, ask: &mut Ask) -> Result<CampaignCommand, DialogueStop> {
    let place = which(access, ask)?;
    let (campaign, _) = &access.campaigns[place];
    if campaign.armies.len() < 2 {
        let fighting = campaign.battles.iter().find(|battle| battle.verdict == Verdict::Fighting);
        if let Some(first) = fighting {
            refuse!("The armies are saved when a battle ends, and {} has not.", first.name);
        }
        return Ok(CampaignCommand::Battle { campaign: place, armies: campaign.armies.clone() });
    }
    let each = |army| Choice::new(army, name_of(army)).unless(campaign.is_free(name_of(army)));
    let armies = match &campaign.armies[..] {
        both @ [_, _] if !ask.has("armies") => {
            both.iter().try_for_each(|army| campaign.is_free(name_of(army)))?;
            both.iter().collect()
        }
        all => {
            ask.many("armies", "Which armies meet?", all.iter().map(each), 2..=all.len(), vec![])?
        }
    };
    Ok(CampaignCommand::Battle { campaign: place, armies: armies.into_iter().cloned().collect() })
}

fn link(access: &CampaignAccess, ask: &mut Ask) -> Result<CampaignCommand, DialogueStop> {
    let (game, place) = (access.linkable()?, which(access, ask)?);
    access.campaigns[place].0.admits(game)?;
    Ok(CampaignCommand::Link(place))
}

fn result(access: &CampaignAccess, ask: &mut Ask) -> Result<CampaignCommand, DialogueStop> {
    let found = access.here.as_ref().and_then(|(id, game)| {
        let mut campaigns = access.campaigns.iter().enumerate();
        campaigns.find_map(|(place, (it, _))| Some((place, it.engagement(*id)?, *id, game)))
    });
    let Some((place, battle, id, game)) = found else {
        refuse!("This channel’s last game is no campaign’s battle. /campaign link makes it one.")
    };
    ensure!(battle.verdict != Verdict::Fighting, "{} is not over. /game end ends it.", battle.name);
    let organises = access.organises(place);
    ensure!(
        organises || !battle.unapproved,
        "{} was opened without the campaign’s organiser, so only they or a manager of the server \
         can record its result.",
        battle.name
    );
    ensure!(
        organises || game.people().is_umpire(access.user),
        "Only the battle’s umpire, the campaign’s organiser or a manager of the server records a result."
    );
    let winners = battle.armies.iter().map(|army| (Verdict::WonBy(army.clone()), army.as_str()));
    let verdicts = winners.chain([(Verdict::Drawn, "A draw")]).map(|(verdict, label)| {
        Choice::new(Some(verdict.clone()), label).marked(verdict == Verdict::of(game))
    });
    let is_held = battle.verdict == Verdict::Held;
    let verdicts = verdicts.chain(is_held.then(|| Choice::new(None, "Leave it out")));
    let verdict = ask.choose("winner", format!("Who won {}?", battle.name), verdicts)?;
    ensure!(verdict.as_ref() != Some(&battle.verdict), "That result is recorded already.");
    if is_held && battle.outdated && verdict.is_some() {
        let words = "An army of that battle has changed or taken the field since, so the result \
            will count but the saved armies will stay as they are.";
        ask.warn(words, "Record the result alone")?;
    }

    let mut campaign = access.campaigns[place].0.clone();
    let mut news = match verdict {
        Some(verdict) => campaign.record(id, game, verdict),
        None => {
            campaign.battles.retain(|battle| battle.game != id);
            Vec::new()
        }
    };
    let done = match campaign.engagement(id) {
        Some(battle) => text![" records ", standings::battle(battle)],
        None => text![" leaves that battle out of ", strong(&campaign.name), "."],
    };
    news.insert(0, done);
    news.extend(standings::of_armies(&campaign));
    Ok(CampaignCommand::Change(place, campaign, news))
}

fn retire(access: &CampaignAccess, ask: &mut Ask) -> Result<CampaignCommand, DialogueStop> {
    let (place, campaign) = own(access, ask)?;
    ensure!(!campaign.armies.is_empty(), "{} has no saved army.", campaign.name);
    let army = ask.choose("army", "Retire which army?", campaign.free_armies())?;
    let name = name_of(&campaign.armies[army]);
    ask.warn(format!("Drop {name}, with its leaders’ progress?"), "Retire")?;
    let news = text![" retires ", strong(name), " from ", &campaign.name, "."];
    let mut armies = campaign.armies.clone();
    armies.remove(army);
    Ok(CampaignCommand::Change(place, campaign.with_armies(armies), vec![news]))
}

fn delete(access: &CampaignAccess, ask: &mut Ask) -> Result<CampaignCommand, DialogueStop> {
    let (place, Campaign { name, battles, .. }) = own(access, ask)?;
    let battles = count(battles.len(), "battle");
    ask.warn(format!("Delete {name}, with its armies and the results of {battles}?"), "Delete")?;
    Ok(CampaignCommand::Delete(place))
}

fn which(access: &CampaignAccess, ask: &mut Ask) -> Result<usize, DialogueStop> {
    ensure!(!access.campaigns.is_empty(), "This server has no campaign. /campaign new begins one.");
    let names = access.campaigns.iter().enumerate().map(|(at, (it, _))| Choice::new(at, &it.name));
    ask.one("campaign", "Which campaign?", names)
}

pub(super) fn own<'a>(
    access: &'a CampaignAccess,
    ask: &mut Ask,
) -> Result<(usize, &'a Campaign), DialogueStop> {
    let place = which(access, ask)?;
    ensure!(access.organises(place), "Only its organiser or a manager of the server can do that.");
    Ok((place, &access.campaigns[place].0))
}

impl CampaignAccess {
    /// A manager of the server has every organiser's rights.
    pub fn organises(&self, campaign: usize) -> bool {
        self.manager || self.campaigns[campaign].1
    }

    fn linkable(&self) -> Result<&Game, Refusal> {
        let was_played = |game: &Game| game.stage() != Stage::Ended || game.battle().is_some();
        let Some((id, game)) = self.here.as_ref().filter(|(_, game)| was_played(game)) else {
            refuse!("There is no game in this channel. /campaign battle opens one.")
        };
        if let Some((other, _)) = self.campaigns.iter().find(|(it, _)| it.engagement(*id).is_some())
        {
            refuse!("This game is a battle of {} already.", other.name);
        }
        let may = self.manager || game.people().is_umpire(self.user);
        ensure!(may, "Only this game’s umpire or a manager of the server can link it.");
        Ok(game)
    }
}
