//! What the organiser changes between battles: armies, leaders and settings.

use std::collections::BTreeMap;

use super::verbs::{CampaignAccess, CampaignCommand, own};
use super::{Campaign, MOST_ARMIES, Settings, name_of, standings};
use crate::battle::Rules;
use crate::engine::roster::{self, Kind, Value};
use crate::engine::{
    About, Ask, Choice, DialogueStop, Field, Refusal, Roster, Seat, Setup, ensure, refuse, strong,
    text,
};
use crate::game::LONGEST_TEXT;
use crate::systems;

pub(super) fn edit(
    access: &CampaignAccess,
    ask: &mut Ask,
) -> Result<CampaignCommand, DialogueStop> {
    let (place, campaign) = own(access, ask)?;
    let traits = campaign.about()?.traits;
    let is_typed = ask.draft.typed && (ask.has("text") || ask.has("file"));
    let mut edited = None;
    if ask.has("army") || !is_typed {
        let saved =
            campaign.free_armies().map(|it| Choice { value: Some(it.value), offer: it.offer });
        edited =
            ask.one("army", "Edit which army?", saved.chain([Choice::new(None, "A new army")]))?;
    }
    let mut sent = match ask.file("file") {
        Some(file) => roster::read_file(&file.bytes, traits)?.roster,
        None => {
            let now = edited.map(|at| campaign.armies[at].outline(traits));
            let now = now.filter(|now| now.chars().count() <= LONGEST_TEXT).unwrap_or_default();
            let field =
                Field::new("text", "As it will next take the field", "French\n- Ney\n-- 1st Ligne");
            let [typed] = ask.form("The army", [field.value(now)])?;
            roster::read(&typed, traits)?
        }
    };
    // A campaign names no user.
    sent.forget_players(|_| true);
    let one = sent.sides.len() == 1;
    ensure!(
        one || edited.is_none(),
        "That has several sides. Leave “army” out to change them all."
    );

    let mut armies = campaign.armies.clone();
    for army in sent.armies() {
        let (name, namesake) = (name_of(&army), campaign.army(name_of(&army)));
        campaign.is_free(name)?;
        ensure!(
            edited.is_none() || namesake.is_none() || namesake == edited,
            "{} has another army called {name}.",
            campaign.name
        );
        campaign.leaders_of(&army)?;
        match edited.or(namesake) {
            Some(at) => armies[at] = army,
            None => armies.push(army),
        }
    }
    let most = MOST_ARMIES.max(campaign.armies.len());
    ensure!(armies.len() <= most, "A campaign has at most {MOST_ARMIES} armies.");
    let news = text![" edits ", strong(sent.sides.join(" and ")), " in ", &campaign.name, "."];
    let news = news.and(" /campaign armies shows how it was read.");
    Ok(CampaignCommand::Change(place, campaign.with_armies(armies), vec![news]))
}

pub(super) fn promote(
    access: &CampaignAccess,
    ask: &mut Ask,
) -> Result<CampaignCommand, DialogueStop> {
    let (place, campaign) = own(access, ask)?;
    let about = campaign.about()?;
    let ranks = about
        .traits
        .iter()
        .filter(|it| it.turns.is_none() && matches!(it.kind, Kind::Number { .. } | Kind::Word(_)));
    ensure!(
        ranks.clone().count() > 0,
        "{} has no ratings. /campaign edit changes an army.",
        about.title
    );
    ensure!(!campaign.armies.is_empty(), "{} has no saved army yet.", campaign.name);

    let mut leaders = Vec::new();
    for (at, army) in campaign.armies.iter().enumerate() {
        let free = campaign.is_free(name_of(army));
        leaders.extend(campaign.leaders_of(army).unwrap_or_default().into_iter().map(|seat| {
            Choice::new((at, seat), &army.entry(seat).name).note(name_of(army)).unless(free.clone())
        }));
    }
    let (army, seat) = ask.choose("leader", "Promote whom?", leaders)?;
    let leader = campaign.armies[army].entry(seat);
    let spell = |value: &Value| match value {
        Value::Number(number) => number.to_string(),
        Value::Word(word) => word.clone(),
        Value::Flag(_) | Value::List(_) => String::new(),
    };
    let now = |name: &str| leader.traits.get(name);
    let ranks =
        ranks.map(|it| Choice::new(it, it.name).note(now(it.name).map(spell).unwrap_or_default()));
    let rank = ask.one("what", text![strong(&leader.name), ": what changes?"], ranks)?;
    let prompt = text![strong(&leader.name), format!(": what is the new {}?", rank.name)];
    let value = match rank.kind {
        Kind::Word(words) => {
            let words = words.iter().filter_map(|spellings| spellings.first());
            Value::Word(
                ask.choose("value", prompt, words.map(|it| Choice::new(it, it)))?.to_string(),
            )
        }
        Kind::Number { min, max } => Value::Number(ask.number("value", prompt, min..=max)?),
        _ => refuse!("That is no rating."),
    };
    ensure!(now(rank.name) != Some(&value), "It is {} already.", spell(&value));

    let verb = match (now(rank.name), &value) {
        (Some(Value::Number(was)), Value::Number(new)) if new < was => " demotes ",
        _ => " promotes ",
    };
    let was = now(rank.name).map(|was| format!("{} → ", spell(was))).unwrap_or_default();
    let news =
        text![verb, strong(&leader.name), format!(": {} {was}{}.", rank.name, spell(&value))];
    let mut armies = campaign.armies.clone();
    armies[army].entries[seat.0].traits.insert(rank.name.to_owned(), value);
    campaign.leaders_of(&armies[army])?;
    Ok(CampaignCommand::Change(place, campaign.with_armies(armies), vec![news]))
}

pub(super) fn settings(
    access: &CampaignAccess,
    ask: &mut Ask,
) -> Result<CampaignCommand, DialogueStop> {
    let (place, campaign @ Campaign { name, settings: now, .. }) = own(access, ask)?;
    let settings = Settings {
        carries_losses: ask.switch("losses", "Carry losses forward", now.carries_losses),
        keeps_players: ask.switch("players", "Keep the players", now.keeps_players),
    };
    ask.confirm(format!("What goes from one battle of {name} to the next?"), "Save")?;
    let news = text![" sets up ", strong(name), ". ", standings::settings(settings)];
    Ok(CampaignCommand::Change(place, Campaign { settings, ..campaign.clone() }, vec![news]))
}

impl Campaign {
    fn about(&self) -> Result<&'static About, Refusal> {
        systems::find(&self.system).map(|rules| rules.about()).ok_or_else(Self::too_new)
    }

    pub fn too_new() -> Refusal {
        Refusal::new("This campaign’s rules need a newer Galloper.")
    }

    /// Each by its place, and barred while it fights.
    pub(super) fn free_armies(&self) -> impl Iterator<Item = Choice<usize>> {
        let names = self.armies.iter().map(name_of).enumerate();
        names.map(|(at, name)| Choice::new(at, name).unless(self.is_free(name)))
    }

    pub(super) fn leaders_of(&self, army: &Roster) -> Result<Vec<Seat>, Refusal> {
        let seats = self.in_a_battle(army, |rules, setup| rules.seats(setup))?;
        Ok(seats.into_iter().filter(|seat| seat.0 < army.entries.len()).collect())
    }

    /// An army as an outline, with what its rules guess of it.
    pub fn muster_of(&self, army: &Roster) -> String {
        let guesses = self.in_a_battle(army, |rules, setup| rules.guesses(setup));
        let traits = self.about().map_or(&[][..], |about| about.traits);
        army.marked_outline(traits, &guesses.unwrap_or_default())
    }

    /// The rules check only whole rosters, so the army is set against another, or a sample.
    fn in_a_battle<T>(
        &self,
        army: &Roster,
        ask: impl Fn(&dyn Rules, &Setup) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let rules = systems::find(&self.system).ok_or_else(Self::too_new)?;
        let about = rules.about();
        let usual = about.options.iter().map(|it| (it.name.to_owned(), it.built_in().to_owned()));
        let options: BTreeMap<_, _> = usual.chain(self.options.clone()).collect();
        let samples = roster::read(about.sample.built_in, about.traits)?.armies();
        let mut fault = None;
        for enemy in self.armies.iter().chain(&samples).filter(|it| it.sides != army.sides) {
            let roster = Roster::of_armies([army.clone(), enemy.clone()]);
            match roster.and_then(|roster| ask(rules, &Setup { roster, options: options.clone() }))
            {
                Ok(answer) => return Ok(answer),
                Err(refusal) => fault = fault.or(Some(refusal)),
            }
        }
        Err(fault.unwrap_or_else(Self::too_new))
    }
}
