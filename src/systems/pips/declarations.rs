//! Each phase: a general declares his formations' pips, distance and charge reach (rules 8 and 9).

use serde::{Deserialize, Serialize};

use super::army::Level;
use super::duties::Duty;
use super::gifts::typed_pips;
use super::{Action, Pips, View};
use crate::engine::ask::Answer;
use crate::engine::words::count;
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

impl Pips {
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
        if let Some(name) = [it, him].into_iter().find(|it| it.fallen).map(|it| &it.name) {
            refuse!("{name} has fallen, so the brigade takes no pips until he is replaced.");
        }
        let distance = distances.band_name(declared.band);
        let Some(most) = distances.bands.get(declared.band).map(|band| band.most) else {
            refuse!("A brigade {distance} away can take no pips.")
        };
        let limit = count(most, "pip");
        ensure!(declared.pips <= most, "A brigade {distance} away can take at most {limit}.");
        let for_others = self.promised(general) - self.cost(it.declared);
        let (cost, free) = (self.cost(declared), him.hour.pips.saturating_sub(for_others));
        let spare = count(free, "pip");
        ensure!(cost <= free, "That costs {cost}, and {} has {spare} to spare.", him.name);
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
