//! The optional parts of an order, which are added once it is written.

use std::iter::once;

use super::army::{Mobility, Unit};
use super::order::{Attach, Body, Detail, LONGEST_FIELD, LONGEST_TEXT, Letter, Movement};

use super::writing::{ask_draft, is_written};
use super::{Action, View};
use crate::dispatches::one_line;
use crate::engine::words::{clip, count};
use crate::engine::{Ask, Choice, DialogueStop, Field, Refusal, ensure};

const LAST_TURN: u32 = 9999;

#[derive(Clone, Copy)]
enum Part {
    Detail(Detail),
    Station,
    Detach,
    Rejoin,
    Attach,
    NoMap,
}

impl View {
    pub fn check_body(&self, Letter { sender, to, body, .. }: &Letter) -> Result<(), Refusal> {
        let army = &self.army;
        if let Some(word) = &body.word {
            let listed = self.words_of(*sender).any(|known| known == *word);
            ensure!(listed && self.turn > 0, "{} is not a code word in force.", word.name());
            ensure!(*body == Body::of_word(word.clone()), "A code word goes alone.");
        }
        let mut in_hand = self.received.iter().filter(|received| received.docket.to == *sender);
        ensure!(
            body.relayed.is_empty()
                || in_hand.any(|got| got.body.relay(got.docket).relayed == body.relayed),
            "A commander can relay only an order that has reached them."
        );
        check_length(&body.text, LONGEST_TEXT)?;
        let Movement { objective, speed, route, condition, station, .. } = &body.movement;
        let mut fields =
            [objective, speed, route, condition].into_iter().chain(body.details.values());
        fields.try_for_each(|words| check_length(words, LONGEST_FIELD))?;

        if let Some(station) = *station {
            let friendly = army.has(station) && army[station].side == army[*sender].side;
            ensure!(friendly, "A unit keeps station only on one of its own side.");
            ensure!(
                objective.is_empty(),
                "A unit goes to an objective or keeps station, not both. Take one off first."
            );
        }
        ensure!(
            body.movement.is_empty() || !body.details.contains_key(&Detail::TargetPoint),
            "Only a stationary detachment has a target point. Give movement or a target point, not both."
        );
        for &part in &body.detach {
            let within = to.iter().any(|&unit| army.includes(unit, part));
            ensure!(within, "Only a unit that gets the order, or a part of one, can be detached.");
            ensure!(
                !(body.rejoin && to.contains(&part)),
                "{} cannot both detach and rejoin. Take one off first.",
                army.name(part)
            );
        }
        if let Some(Attach { host, .. }) = body.attach {
            self.may_attach(*sender, to, host)?;
            ensure!(
                *body == Body { attach: body.attach, ..Body::default() },
                "An order to attach carries no other field, no text and no relay. Send those in another turn."
            );
        }
        let known = to.iter().filter_map(|unit| self.states.get_key_value(unit));
        if let Some((&unit, _)) = known.filter(|_| body.rejoin).find(|(_, it)| !it.in_position) {
            return Err(self.not_in_position(unit));
        }
        Ok(())
    }

    fn may_attach(&self, sender: Unit, to: &[Unit], host: Unit) -> Result<(), Refusal> {
        let army = &self.army;
        ensure!(army.commands(sender, host), "Only a commander above both units can attach them.");
        ensure!(
            to.iter().all(|&unit| army[unit].size < army[host].size && !army.includes(unit, host)),
            "A unit is attached only to a larger one."
        );
        Ok(())
    }
}

pub fn check_length(text: &str, most: usize) -> Result<(), Refusal> {
    let length = text.chars().count();
    ensure!(length <= most, "That is {} long. The limit is {most}.", count(length, "character"));
    Ok(())
}

pub fn movement(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let mut letter = ask_draft(view, ask, |letter| {
        is_written(letter)?;
        ensure!(letter.body.attach.is_none(), "An order to attach carries no other field.");
        Ok(())
    })?
    .clone();
    let old = &letter.body.movement;
    let field = |arg, label, example: &str, old: &str| {
        Field::new(arg, label, example).value(old).optional()
    };
    let old_start = old.start.map(|turn| turn.to_string()).unwrap_or_default();
    let fields = [
        field("objective", "Objective", &view.some_objective(), &old.objective),
        field("speed", "Speed", "cautious", &old.speed),
        field("route", "Route", "the sunken lane", &old.route),
        field("start", "Start in turn", &(view.turn + 4).to_string(), &old_start),
        field("condition", "Condition", "once the smoke is down", &old.condition),
    ];
    let [objective, speed, route, start, condition] =
        ask.form("Movement", fields)?.map(|words| one_line(&words));
    let (objective, route) = (view.pin(objective, &letter.to)?, view.pin(route, &letter.to)?);
    let start = (!start.is_empty()).then(|| start_turn(view, &start)).transpose()?;
    letter.body.movement =
        Movement { objective, station: old.station, speed, route, start, condition };
    view.check_draft(letter.docket(), letter)
}

fn start_turn(view: &View, typed: &str) -> Result<u32, Refusal> {
    let turn = typed.to_lowercase().trim_start_matches("turn").trim().parse().ok();
    turn.filter(|turn| (view.turn + 1..=LAST_TURN).contains(turn)).ok_or_else(|| {
        let (next, typed) = (view.turn + 1, clip(typed, 20));
        Refusal(format!("The start is a turn’s number, {next} or later, not “{typed}”."))
    })
}

pub fn add(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let mut letter = ask_draft(view, ask, is_written)?.clone();
    let (army, sender) = (&view.army, letter.sender);
    let part = ask.one("field", "Add or change which field?", parts(view, &letter))?;
    let named = |unit| Choice::new(Some(unit), view.name(unit));
    let nobody = |is_set: bool| is_set.then(|| Choice::new(None, "Nobody"));
    let Letter { to, body, .. } = &mut letter;
    match part {
        Part::Detail(detail) => {
            let old = body.details.remove(&detail).unwrap_or_default();
            let words = ask_detail(ask, detail, &old)?;
            let words = if detail == Detail::RallyPoint { view.pin(words, to)? } else { words };
            body.details.extend((!words.is_empty()).then_some((detail, words)));
        }
        Part::Station => {
            let friends = army.ids().filter(|&unit| army[unit].side == army[sender].side);
            let others = friends.filter(|unit| !to.contains(unit)).map(named);
            let choices = others.chain(nobody(body.movement.station.is_some()));
            body.movement.station = ask.choose("unit", "Keep station on whom?", choices)?;
        }
        Part::Detach => {
            let parts = army.ids().filter(|&part| to.iter().any(|&unit| army.includes(unit, part)));
            let parts = parts.filter(|part| !(body.rejoin && to.contains(part)));
            let choices = parts
                .map(|part| Choice::new(part, view.name(part)).marked(body.detach.contains(&part)));
            let prompt = "Which become detachments of their own?";
            body.detach = ask.many("unit", prompt, choices, 0..=usize::MAX, Vec::new())?;
        }
        Part::Rejoin => body.rejoin = !body.rejoin,
        Part::Attach => {
            let irregular = ask.switch("irregular", "Makes it irregular", true);
            ask.note("An irregular detachment’s initiative is one level lower.");
            let hosts =
                army.ids().map(|host| named(host).unless(view.may_attach(sender, to, host)));
            let host =
                ask.choose("unit", "Attach to whom?", hosts.chain(nobody(body.attach.is_some())))?;
            if host.is_some() && !body.text.is_empty() {
                let warning = "An order to attach carries no text. Send that in another turn.";
                ask.warn(warning, "Drop the text")?;
                body.text.clear();
            }
            body.attach = host.map(|host| Attach { host, irregular });
        }
        Part::NoMap => body.map = None,
    }
    view.check_draft(letter.docket(), letter)
}

/// Each field, barred if the order could not take it.
fn parts(view: &View, letter: &Letter) -> Vec<Choice<Part>> {
    let (army, old) = (&view.army, &letter.body);
    let tried = |part, label: &str, add: &dyn Fn(&mut Body)| {
        let mut letter = letter.clone();
        add(&mut letter.body);
        Choice::new(part, label).unless(view.check_body(&letter))
    };
    let detail = |detail: Detail| {
        tried(Part::Detail(detail), detail.name(), &|body| {
            drop(body.details.insert(detail, String::new()))
        })
    };
    let unless = |holds: bool, reason| holds.then_some(()).ok_or_else(|| Refusal::new(reason));
    let mut units = letter.to.iter().flat_map(|&unit| once(unit).chain(army.under(unit)));
    let has_vehicles = units.any(|unit| army[unit].mobility == Mobility::Vehicle);
    let mut hosts = army.under(letter.sender);
    let host = hosts.find(|&host| view.may_attach(letter.sender, &letter.to, host).is_ok());
    vec![
        detail(Detail::RallyPoint),
        detail(Detail::Formation),
        detail(Detail::Firing),
        detail(Detail::TargetPoint),
        detail(Detail::Hatches).unless(unless(has_vehicles, "Only vehicles have hatches.")),
        tried(Part::Station, "Keep station", &|body| body.movement.station = Some(letter.sender)),
        Choice::new(Part::Detach, "Detach")
            .unless(unless(old.attach.is_none(), "An order to attach carries no other field.")),
        tried(Part::Rejoin, if old.rejoin { "Do not rejoin" } else { "Rejoin" }, &|body| {
            body.rejoin = !body.rejoin;
        }),
        tried(Part::Attach, "Attach", &|body| {
            body.text.clear();
            body.attach = host.map(|host| Attach { host, irregular: false });
        })
        .unless(unless(host.is_some(), "The sender commands no larger unit to attach it to.")),
        Choice::new(Part::NoMap, "Take the map off")
            .unless(unless(old.map.is_some(), "It has no map.")),
    ]
}

/// Blank takes the field off.
fn ask_detail(ask: &mut Ask, detail: Detail, old: &str) -> Result<String, DialogueStop> {
    let (label, example) = match detail {
        Detail::Formation => ("Without one: as suits the ground", "line"),
        Detail::RallyPoint => ("Without one: toward the friendly edge", "the southern farm"),
        Detail::Firing => ("Without one: at the greatest threat", "hold fire until 200 m"),
        Detail::TargetPoint => ("A point within Location Search range", "the church tower"),
        Detail::Hatches => {
            let choices = [("buttoned", "Buttoned"), ("unbuttoned", "Unbuttoned"), ("", "Unsaid")];
            let choices = choices.map(|(words, label)| Choice::new(words, label));
            return Ok(ask.one("hatches", "Buttoned or unbuttoned?", choices)?.to_owned());
        }
    };
    let [words] =
        ask.form(detail.name(), [Field::new("text", label, example).value(old).optional()])?;
    Ok(one_line(&words))
}

pub fn map(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    // A question would lose the file, so it goes on the latest order unless one is named.
    let last = view.drafts().rfind(|draft| is_written(draft).is_ok());
    let mut letter = match last.filter(|_| !ask.has("order")) {
        Some(last) => last.clone(),
        None => ask_draft(view, ask, is_written)?.clone(),
    };
    let caption = format!("A map from {}", view.name(letter.sender));
    let prompt = "Attach a map of up to 2 MB to your order.";
    letter.body.map = Some(ask.picture("picture", prompt, caption)?);
    view.check_draft(letter.docket(), letter)
}
