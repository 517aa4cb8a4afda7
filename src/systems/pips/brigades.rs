//! Each phase: a general declares for his formations, they roll, and their player picks the dice (rules 8 to 13).

use serde::{Deserialize, Serialize};

use super::army::{Level, Quality};
use super::dice::{Reading, Situation};
use super::duties::Duty;
use super::gifts::typed_pips;
use super::tables::Outcome;
use super::{Action, Pips, View};
use crate::battle::Context;
use crate::engine::ask::Answer;
use crate::engine::words::{any_of, capital, count, some_of};
use crate::engine::{Ask, Choice, DialogueStop, EntryId, Refusal, ensure, refuse, strong, text};

/// Its player can change it until the roll, which publishes it. All but the pips carry over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    pub pips: u32,
    /// A brigade's distance from its general, as a place in the table.
    pub band: usize,
    pub in_reach: bool,
    /// Of a detached unit.
    pub out_of_range: bool,
    /// It overrules the map for this phase.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub distance_is_typed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reach_is_typed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    pub dice: Vec<u32>,
    pub readings: Vec<Reading>,
    /// `None` until its player has chosen.
    pub outcome: Option<Outcome>,
}

impl Roll {
    pub fn pips(&self) -> u32 {
        self.dice.len().saturating_sub(2) as u32
    }

    /// `2, 5, 6`
    pub fn faces(&self) -> String {
        self.dice.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
    }

    /// `active or attack`
    pub fn offer(&self) -> String {
        any_of(self.readings.iter().map(|reading| reading.outcome))
    }
}

impl Pips {
    /// The formations directly under him that have yet to roll.
    pub(super) fn unrolled(&self, general: EntryId) -> impl Iterator<Item = EntryId> + '_ {
        self.armies.formations(general).filter(|&it| self.armies[it].roll.is_none())
    }

    /// Those whose outcome he has yet to choose.
    pub(super) fn undecided(&self, general: EntryId) -> impl Iterator<Item = (EntryId, &Roll)> {
        let rolls = self
            .armies
            .formations(general)
            .filter_map(|it| Some((it, self.armies[it].roll.as_ref()?)));
        rolls.filter(|(_, roll)| roll.outcome.is_none())
    }

    pub(super) fn situation(&self, formation: EntryId, declared: Declaration) -> Situation<'_> {
        let it = &self.armies[formation];
        let modifiers = match (it.level, it.quality) {
            (Level::Detached, _) if declared.out_of_range => vec![-self.tables.penalty],
            (Level::Brigade, Quality::Exceptional) if !it.fallen => vec![0, 2, -2],
            (Level::Brigade, Quality::Poor) if !it.fallen => vec![-1],
            _ => vec![0],
        };
        Situation { chart: &self.tables.chart, in_reach: declared.in_reach, modifiers }
    }

    pub(super) fn cost(&self, declared: Declaration) -> u32 {
        let band = self.tables.distances.bands.get(declared.band);
        declared.pips * band.map_or(0, |band| band.cost)
    }

    /// What his declarations will cost him when he rolls.
    pub(super) fn promised(&self, general: EntryId) -> u32 {
        self.unrolled(general).map(|it| self.cost(self.armies[it].declared)).sum()
    }

    pub(super) fn check_declaration(
        &self,
        formation: EntryId,
        declared: Declaration,
    ) -> Result<(), Refusal> {
        let (it, distances) = (&self.armies[formation], &self.tables.distances);
        let general = self.armies.seat_of(formation);
        let him = &self.armies[general];
        ensure!(declared.band <= distances.bands.len(), "This game has no such distance.");
        if declared.pips == 0 {
            return Ok(());
        }
        ensure!(it.level == Level::Brigade, "{} is detached, and takes no pips.", it.name);
        if let Some(fallen) = [it, him].into_iter().find(|it| it.fallen) {
            refuse!(
                "{} has fallen, so the brigade takes no pips until he is replaced.",
                fallen.name
            );
        }
        let most = distances.bands.get(declared.band).map_or(0, |band| band.most);
        ensure!(
            declared.pips <= most,
            "A brigade {} away can take {}.",
            distances.band_name(declared.band),
            if most == 0 {
                "no pips".to_owned()
            } else {
                format!("at most {}", count(most, "pip"))
            }
        );
        let for_others = self.promised(general) - self.cost(it.declared);
        let (cost, free) = (self.cost(declared), him.hour.pips.saturating_sub(for_others));
        ensure!(
            cost <= free,
            "That costs {cost}, and {} has {} to spare.",
            him.name,
            count(free, "pip")
        );
        Ok(())
    }

    fn check_unrolled(&self, formation: EntryId) -> Result<(), Refusal> {
        let it = self.armies.get(formation)?;
        ensure!(!it.is_general(), "{} is no brigade. Name one of his.", it.name);
        ensure!(!it.off_table, "{} is off the table.", it.name);
        ensure!(it.roll.is_none(), "{} has already rolled this phase.", it.name);
        self.check_duty(self.armies.seat_of(formation), Duty::Roll)
    }

    pub(super) fn declare(
        &mut self,
        formation: EntryId,
        declared: Declaration,
    ) -> Result<(), Refusal> {
        self.check_unrolled(formation)?;
        self.check_declaration(formation, declared)?;
        self.armies[formation].declared = declared;
        Ok(())
    }

    /// A reroll, a casualty or a correction can leave a general short of what he declared.
    pub(super) fn withdraw_unpayable_pips(&mut self) {
        for formation in self.armies.ids().rev() {
            while let it = &self.armies[formation]
                && it.declared.pips > 0
                && (self.check_unrolled(formation).is_err()
                    || self.check_declaration(formation, it.declared).is_err())
            {
                self.armies[formation].declared.pips -= 1;
            }
        }
    }

    /// Declares last phase's pips for these generals' brigades, as far as they can be paid for.
    pub(super) fn declare_as_before(&mut self, generals: &[EntryId]) {
        for formation in Vec::from_iter(generals.iter().flat_map(|&it| self.unrolled(it))) {
            self.armies[formation].declared.pips = self.armies[formation].last_pips;
        }
        self.withdraw_unpayable_pips();
    }

    /// `1 pip, up to 12 cm, in reach`. The distance matters only to pips, so `brief` gives it only
    /// with them, or if it overrules the map.
    pub(super) fn describe(&self, formation: EntryId, brief: bool) -> String {
        let it = &self.armies[formation];
        let Declaration { pips, band, in_reach, out_of_range, distance_is_typed, .. } = it.declared;
        let mut facts = Vec::new();
        facts.extend((pips > 0).then(|| count(pips, "pip")));
        match it.level {
            Level::Detached if out_of_range => facts.push("out of command".to_owned()),
            Level::Detached => facts.push("in command".to_owned()),
            _ if brief && pips == 0 && !distance_is_typed => {}
            _ => facts.push(self.tables.distances.band_name(band)),
        }
        facts.push(if in_reach { "in reach" } else { "out of reach" }.to_owned());
        facts.join(", ")
    }

    pub(super) fn roll(&mut self, general: EntryId, cx: &mut Context) -> Result<(), Refusal> {
        self.check_duty(general, Duty::Roll)?;
        let cost = self.promised(general);
        let him = &mut self.armies[general];
        him.hour.pips = him.hour.pips.saturating_sub(cost);
        let spent = match cost {
            0 => " spends no pips.".to_owned(),
            _ => format!(" spends {}: {} left.", count(cost, "pip"), him.hour.pips),
        };
        cx.tell(text![strong(&him.name), spent]);
        for formation in self.unrolled(general).collect::<Vec<_>>() {
            let declared = self.armies[formation].declared;
            let dice: Vec<u32> = (0..2 + declared.pips).map(|_| cx.roll(6)).collect();
            let readings = self.situation(formation, declared).readings(&dice);
            let mut roll = Roll { dice, readings, outcome: None };
            let result = match roll.readings[..] {
                [only] => {
                    roll.outcome = Some(only.outcome);
                    let all =
                        if declared.pips > 0 { roll.faces() + " and uses " } else { String::new() };
                    text![all, only.sum(), ": ", strong(only.outcome)]
                }
                _ => format!("{}: {}?", roll.faces(), roll.offer()).into(),
            };
            let mut facts = self.describe(formation, true);
            if let Some(measured) = self.measurements(formation) {
                let is_typed = declared.distance_is_typed || declared.reach_is_typed;
                facts += &format!(
                    "; {}{measured}",
                    if is_typed { "as declared, but measured " } else { "" }
                );
            }
            let it = &mut self.armies[formation];
            cx.tell(text![format!("› {} ({facts}) rolls ", it.name), result]);
            (it.roll, it.declared.pips) = (Some(roll), 0);
        }
        Ok(())
    }

    pub(super) fn choose(
        &mut self,
        formation: EntryId,
        outcome: Outcome,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let it = &self.armies[formation];
        let Some(roll) = it.roll.as_ref().filter(|roll| roll.outcome.is_none()) else {
            refuse!("{} has no dice to choose from.", it.name)
        };
        let Some(reading) = roll.readings.iter().find(|reading| reading.outcome == outcome) else {
            refuse!("{} rolled {}, which gives {}.", it.name, roll.faces(), roll.offer())
        };
        cx.tell(text![format!("{} uses {}: ", it.name, reading.sum()), strong(outcome)]);
        self.armies[formation].roll.iter_mut().for_each(|roll| roll.outcome = Some(outcome));
        Ok(())
    }
}

pub fn declare(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let game = &view.game;
    if !ask.has("brigade") {
        view.awaited_for(Duty::Roll)?;
    }
    let in_panel_order = game.armies.generals().flat_map(|it| game.armies.subordinates(it));
    let formations = in_panel_order.filter(|&it| !game.armies[it].is_general()).map(|it| {
        Choice::new(it, &game.armies[it].name)
            .unless(game.armies.check_runs(&view.viewer, it))
            .unless(game.check_unrolled(it))
    });
    let prompt = match view.has_map {
        true => "Tap a brigade to give it pips. Then tap Roll.",
        false => "Tap a brigade to set its pips, distance or reach. Then tap Roll.",
    };
    let formation = ask.choose("brigade", prompt, formations)?;
    let it = &game.armies[formation];
    let mut declared = it.declared;
    if let Some(measured) = game.measurements(formation) {
        ask.note(format!("Measured: {measured}."));
        declared.reach_is_typed |= ask.has("reach");
        declared.distance_is_typed |=
            ask.has(if it.level == Level::Detached { "in-command" } else { "distance" });
    }
    let is_open = |is_typed| is_typed || it.measured.is_none();
    if is_open(declared.reach_is_typed) {
        declared.in_reach = ask.switch("reach", "In charge reach", declared.in_reach);
    }
    let typed = typed_pips(ask).unwrap_or(0);
    if it.level == Level::Detached {
        game.check_declaration(formation, Declaration { pips: typed, ..declared })?;
        if is_open(declared.distance_is_typed) {
            declared.out_of_range =
                !ask.switch("in-command", "In command range", !declared.out_of_range);
        }
        ask.note(game.situation(formation, declared).odds(0));
        ask.confirm(text![strong(&it.name), " is detached, and takes no pips."], "Declare")?;
    } else {
        if is_open(declared.distance_is_typed) {
            declared.band = ask_band(game, formation, ask)?;
        }
        game.check_declaration(formation, Declaration { pips: typed, ..declared })?;
        declared.pips = ask_pips(game, formation, declared, ask)?;
    }
    Ok(Action::Declare { formation, declared })
}

fn ask_band(game: &Pips, brigade: EntryId, ask: &mut Ask) -> Result<usize, Refusal> {
    let distances = &game.tables.distances;
    if let Some(length) = distances.measure(ask.draft.text("distance").unwrap_or_default())? {
        ask.draft.answers.insert("distance", Answer::Picked(vec![distances.band(length)]));
    }
    let last = game.armies[brigade].declared.band;
    let bands = (0..=distances.bands.len())
        .map(|band| Choice::new(band, distances.band_name(band)).marked(band == last));
    ask.preset("distance", "Distance", bands)
}

fn ask_pips(
    game: &Pips,
    brigade: EntryId,
    declared: Declaration,
    ask: &mut Ask,
) -> Result<u32, DialogueStop> {
    let (it, general) = (&game.armies[brigade], game.armies.seat_of(brigade));
    let most = game.tables.distances.bands.iter().map(|band| band.most).max().unwrap_or(0);
    let situation = game.situation(brigade, declared);
    ask.note(text![strong(&it.name), ": how often the dice will let you choose each outcome"]);
    let mut choices = Vec::new();
    for pips in 0..=most {
        let declared = Declaration { pips, ..declared };
        let (allowed, cost) = (game.check_declaration(brigade, declared), game.cost(declared));
        if allowed.is_ok() {
            ask.note(text![strong(count(pips, "pip")), ": ", situation.odds(pips)]);
        }
        let note = if cost > pips { format!("costs {cost}") } else { String::new() };
        choices.push(Choice::new(pips, count(pips, "pip")).note(note).unless(allowed));
    }
    let him = &game.armies[general];
    let spare = (him.hour.pips + game.cost(it.declared)).saturating_sub(game.promised(general));
    let next = match it.measured {
        Some(_) => "How many does it get?",
        None => "Check the distance and reach, then pick the pips.",
    };
    let prompt = format!("{} has {} to spare. {next}", him.name, count(spare, "pip"));
    ask.choose("pips", prompt, choices)
}

pub fn roll(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let generals = view.one_or_all(ask, "Whose brigades roll?", view.awaited_for(Duty::Roll)?)?;
    Ok(Action::Roll { generals })
}

pub fn repeat(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let generals = view.awaited_for(Duty::Roll)?;
    ensure!(view.game.turn > 1, "This is the first phase, so there is none to repeat.");
    ensure!(
        generals.iter().all(|&it| view.game.promised(it) == 0),
        "You have already declared pips in this phase. Roll uses them."
    );
    let mut game = view.game.clone();
    game.declare_as_before(&generals);
    let brigades = generals.iter().flat_map(|&it| game.unrolled(it)).map(|it| &game.armies[it]);
    let short = brigades.filter(|it| it.declared.pips < it.last_pips);
    let short = short.map(|it| format!("{} ({} of {})", it.name, it.declared.pips, it.last_pips));
    let short = some_of(short, 6);
    if !short.is_empty() {
        ask.warn(format!("Fewer pips can be had this time for {short}."), "Roll with those")?;
    }
    Ok(Action::Repeat { generals })
}

pub fn choose(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let game = &view.game;
    let generals = view.awaited_for(Duty::Choose)?;
    let named = ask.has("brigade");
    // They come up one after another, so that each takes one tap.
    let undecided = generals.into_iter().flat_map(|general| game.undecided(general));
    let brigades = undecided.take(if named { usize::MAX } else { 1 });
    let brigades = brigades.map(|(it, roll)| Choice::new((it, roll), &game.armies[it].name));
    let (formation, roll) = ask.one("brigade", "Which brigade?", brigades)?;
    let prompt = text![
        strong(&game.armies[formation].name),
        format!(" rolled {}. What does the brigade do?", roll.faces())
    ];
    let outcomes = roll.readings.iter().map(|it| Choice::new(it.outcome, capital(it.outcome)));
    Ok(Action::Choose { formation, outcome: ask.choose("outcome", prompt, outcomes)? })
}
