//! Passing pips down at the start of the hour (rules 3 and 4).

use serde::{Deserialize, Serialize};

use super::duties::Duty;
use super::{Action, Pips, View};
use crate::battle::Context;
use crate::engine::ask::Answer;
use crate::engine::words::count;
use crate::engine::{Ask, Choice, DialogueStop, EntryId, Refusal, ensure, strong, text};

/// The tolls below this each have a button, and the rest share “farther”.
const TOLLS_LISTED: u32 = 9;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gift {
    pub to: EntryId,
    pub pips: u32,
    /// At the declared distance.
    pub toll: u32,
}

impl Pips {
    /// The generals directly under him who can take more.
    pub(super) fn receivers(&self, giver: EntryId) -> impl Iterator<Item = EntryId> + '_ {
        self.armies.subordinates(giver).filter(|&it| self.room(it) > 0)
    }

    fn room(&self, general: EntryId) -> u32 {
        let him = &self.armies[general];
        if him.fallen { 0 } else { him.hour.limit.saturating_sub(him.hour.pips) }
    }

    /// The toll is paid once an hour for each receiver.
    fn toll_due(&self, gift: Gift) -> u32 {
        if self.armies[gift.to].hour.received { 0 } else { gift.toll }
    }

    pub(super) fn giver_to(&self, receiver: EntryId) -> Result<EntryId, Refusal> {
        let him = self.armies.get(receiver)?;
        let name = &him.name;
        ensure!(him.is_general(), "{name} holds no pips. Spend them on a brigade as it rolls.");
        him.superior.ok_or_else(|| Refusal(format!("{name} rolls for his own pips.")))
    }

    fn check_gift(&self, gift: Gift) -> Result<(), Refusal> {
        let giver = &self.armies[self.giver_to(gift.to)?];
        let receiver = &self.armies[gift.to];
        ensure!(!receiver.fallen, "{} has fallen, and takes no pips.", receiver.name);
        ensure!(gift.pips > 0, "Give at least 1 pip. Sending nothing costs nothing.");
        let room = self.room(gift.to);
        ensure!(
            gift.pips <= room,
            "{} can hold {} this hour and has {}, so he can take {}.",
            receiver.name,
            count(receiver.hour.limit, "pip"),
            receiver.hour.pips,
            if room == 0 { "no more".to_owned() } else { format!("at most {room}") }
        );
        let toll = self.toll_due(gift);
        ensure!(
            gift.pips.saturating_add(toll) <= giver.hour.pips,
            "{} has {}. After a toll of {toll} he can give at most {}.",
            giver.name,
            count(giver.hour.pips, "pip"),
            giver.hour.pips.saturating_sub(toll)
        );
        Ok(())
    }

    pub(super) fn give(&mut self, gift: Gift, cx: &mut Context) -> Result<(), Refusal> {
        let giver = self.giver_to(gift.to)?;
        self.check_duty(giver, Duty::Give)?;
        self.check_gift(gift)?;
        let (toll, story) = (self.toll_due(gift), self.describe_gift(gift));
        let receiver = &mut self.armies[gift.to];
        if !std::mem::replace(&mut receiver.hour.received, true) {
            receiver.toll = Some(toll);
        }
        receiver.hour.pips += gift.pips;
        let giver = &mut self.armies[giver];
        giver.hour.pips -= gift.pips + toll;
        cx.tell(text![strong(&giver.name), format!(" gives {story}: {} left.", giver.hour.pips)]);
        Ok(())
    }

    /// `6 pips to Foy (40–59 cm, toll 2)`
    fn describe_gift(&self, gift: Gift) -> String {
        let receiver = &self.armies[gift.to];
        let distance = self.tables.distances.toll_name(gift.toll);
        let mut toll = match gift.toll {
            _ if receiver.hour.received => "no further toll".to_owned(),
            0 => format!("{distance}, no toll"),
            toll => format!("{distance}, toll {toll}"),
        };
        if let Some(measured) = receiver.measured.filter(|_| !receiver.hour.received) {
            toll += &format!("; measured {}", self.tables.distances.show(measured.from_superior));
        }
        format!("{} to {} ({toll})", count(gift.pips, "pip"), receiver.name)
    }

    /// His pot dealt round a pip at a time, at the measured distances or last time's.
    fn shares(&self, giver: EntryId) -> Vec<Gift> {
        let mut left = self.armies[giver].hour.pips;
        let nothing = |to: EntryId| Gift { to, pips: 0, toll: self.armies[to].toll.unwrap_or(0) };
        let mut gifts: Vec<Gift> = self.receivers(giver).map(nothing).collect();
        loop {
            let before = left;
            for gift in &mut gifts {
                let cost = 1 + if gift.pips == 0 { self.toll_due(*gift) } else { 0 };
                if gift.pips < self.room(gift.to) && cost <= left {
                    gift.pips += 1;
                    left -= cost;
                }
            }
            if left == before {
                gifts.retain(|gift| gift.pips > 0);
                return gifts;
            }
        }
    }

    pub(super) fn share_out(&mut self, giver: EntryId, cx: &mut Context) -> Result<(), Refusal> {
        self.check_duty(giver, Duty::Give)?;
        self.shares(giver).into_iter().try_for_each(|gift| self.give(gift, cx))?;
        self.finish_giving(giver, cx);
        Ok(())
    }

    pub(super) fn finish_giving(&mut self, giver: EntryId, cx: &mut Context) {
        let has_brigades = self.armies.formations(giver).next().is_some();
        let him = &mut self.armies[giver];
        him.hour.giving = false;
        if him.hour.pips > 0 {
            let uses = if has_brigades { "his own brigades and rerolls" } else { "rerolls" };
            let kept = format!(" keeps {} for {uses}.", count(him.hour.pips, "pip"));
            cx.tell(text![strong(&him.name), kept]);
        }
    }

    /// Nobody is asked who has nothing to give, or nobody to give it to.
    pub(super) fn skip_idle_givers(&mut self, cx: &mut Context) {
        for giver in self.armies.ids() {
            if self.is_giving(giver)
                && (self.armies[giver].hour.pips == 0 || self.receivers(giver).next().is_none())
            {
                self.finish_giving(giver, cx);
            }
        }
    }
}

pub fn give(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let game = &view.game;
    // A receiver who is named has a more exact reason of his own.
    if !ask.has("to") {
        view.awaited_for(Duty::Give)?;
    }
    let is_typed = ask.has("distance") || ask.has("toll");
    let measured_toll = |to: EntryId| {
        let it = &game.armies[to];
        it.measured.and(it.toll).filter(|_| !is_typed && !it.hour.received)
    };
    let everyone = game.armies.ids().map(|to| {
        let toll = measured_toll(to).unwrap_or(0);
        let note = if toll > 0 { format!("toll {toll}") } else { String::new() };
        let offer = Choice::new(to, &game.armies[to].name).note(note);
        offer.unless(game.giver_to(to).and_then(|giver| {
            let (giver_name, name) = (&game.armies[giver].name, &game.armies[to].name);
            ensure!(
                view.viewer.runs(giver),
                "Pips pass down one level at a time: {name} gets his from {giver_name}."
            );
            game.check_duty(giver, Duty::Give)?;
            game.check_gift(Gift { to, pips: 1, toll })
        }))
    });
    let to = ask.choose("to", "Give pips to whom?", everyone)?;
    let (giver, receiver) = (&game.armies[game.giver_to(to)?], &game.armies[to]);
    let toll = match measured_toll(to) {
        Some(toll) => toll,
        None if receiver.hour.received => 0,
        None => ask_toll(game, to, ask)?,
    };
    let most = game.room(to).min(giver.hour.pips.saturating_sub(toll));
    game.check_gift(Gift { to, pips: typed_pips(ask).unwrap_or(1), toll })?;
    let after = if toll > 0 { format!(" after a toll of {toll}") } else { String::new() };
    let prompt = format!(
        "{} has {}{after}, and {} can take {}. How many?",
        giver.name,
        count(giver.hour.pips - toll, "pip"),
        receiver.name,
        game.room(to)
    );
    let pips = match most {
        1 => ask.choose("pips", prompt, [Choice::new(1, 1)])?,
        _ => ask.number("pips", prompt, 1..=most as i32)?.unsigned_abs(),
    };
    Ok(Action::Give(Gift { to, pips, toll }))
}

/// Checked ahead of the question, so that a refusal gives the rule and not just the choices.
pub fn typed_pips(ask: &Ask) -> Option<u32> {
    ask.draft.number("pips").map(|pips| pips.clamp(0, u32::MAX.into()) as u32)
}

fn ask_toll(game: &Pips, to: EntryId, ask: &mut Ask) -> Result<u32, DialogueStop> {
    let (distances, receiver) = (&game.tables.distances, &game.armies[to]);
    let giver = &game.armies[game.giver_to(to)?];
    let affordable = |toll| game.check_gift(Gift { to, pips: 1, toll });
    let known = match ask.draft.text("distance") {
        Some(typed) => distances.measure(typed)?.map(|length| distances.toll(length)),
        None if ask.has("toll") && !ask.has("distance") => {
            ask.draft.number("toll").and_then(|toll| u32::try_from(toll).ok())
        }
        None if ask.has("pips") && !ask.has("distance") => receiver.toll,
        None => None,
    };
    if let Some(toll) = known {
        affordable(toll)?;
        // As taps, so that the next question's buttons can carry it.
        let answers = &mut ask.draft.answers;
        answers.insert("distance", Answer::Picked(vec![toll.min(TOLLS_LISTED) as usize]));
        answers.extend((toll >= TOLLS_LISTED).then_some(("toll", Answer::Number(toll.into()))));
    }
    let tolls = (0..=TOLLS_LISTED).map(|toll| {
        let label = if toll < TOLLS_LISTED { distances.toll_name(toll) } else { "farther".into() };
        let as_before = receiver.toll.is_some_and(|last| last.min(TOLLS_LISTED) == toll);
        Choice::new(toll, label).marked(as_before).unless(affordable(toll))
    });
    let prompt = format!("How far is {} from {}?", receiver.name, giver.name);
    let toll = ask.choose("distance", prompt, tolls)?;
    if toll < TOLLS_LISTED {
        return Ok(toll);
    }
    let prompt = format!("What is the toll? At {} it is {toll}.", distances.toll_name(toll));
    Ok(ask.number("toll", prompt, toll as i32..=giver.hour.pips as i32 - 1)?.unsigned_abs())
}

pub fn share(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let game = &view.game;
    let generals =
        view.one_or_all(ask, "Who shares out his pips?", view.awaited_for(Duty::Give)?)?;
    let gifts = Vec::from_iter(generals.iter().flat_map(|&giver| game.shares(giver)));
    if gifts.is_empty() {
        let which = if view.has_map { "these" } else { "last time’s" };
        ask.note(format!("At {which} distances the tolls leave nothing to give."));
    }
    for gift in gifts {
        let giver = &game.armies[game.giver_to(gift.to)?].name;
        ask.note(format!("{giver} gives {}", game.describe_gift(gift)));
    }
    let prompt = match view.has_map {
        true => "For other shares, go back and give to a commander first.",
        false => "If a distance is wrong, go back and give to that commander first.",
    };
    ask.confirm(prompt, "Give these")?;
    Ok(Action::Share { generals })
}
