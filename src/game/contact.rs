//! Two units that have met, and the neutral umpire's verdict on them.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::command::PendingChange;
use super::verbs::SharedVerb;
use super::{Game, GameAccess, GameCommand};
use crate::battle::desk::Matter;
use crate::battle::{Change, Loss, army};
use crate::dispatches::{LONGEST_TEXT, Letter, Party};
use crate::engine::roster::MAX_NOTE;
use crate::engine::words::{fold, single_spaced};
use crate::engine::{
    Actor, Arg, Ask, Choice, DialogueStop, EntryId, Failure, Field, Player, Refusal, Shortcut,
    Spec, Text, ensure, refuse, strong, text,
};

pub const UNITS: Arg = Arg::choice("units", "The two units that have met, parted by a comma");
const OUTCOME: &str = "What it has left, “lost”, or a note";

pub const VERDICT: SharedVerb = Spec::new(
    "verdict",
    "Verdict",
    "Record what a contact cost each unit, and tell both commanders",
)
.args(&[
    UNITS,
    Arg::text("first", OUTCOME, MAX_NOTE),
    Arg::text("second", OUTCOME, MAX_NOTE),
    Arg::text("text", "A word to both commanders", LONGEST_TEXT),
])
.shared(ask_verdict);

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    units: [EntryId; 2],
    outcomes: [String; 2],
    word: String,
}

/// The contacts that have had a verdict, and so have left the desk for this turn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Judged {
    /// The turn, and the rewinds before it.
    when: (u32, u32),
    contacts: Vec<[EntryId; 2]>,
}

/// A unit's place among the choices is its id, so a button that names two never goes stale.
pub fn ask_units(access: &GameAccess, ask: &mut Ask) -> Result<[EntryId; 2], DialogueStop> {
    access.game.running()?;
    let forces = access.game.known_forces(&access.actor());
    ensure!(
        access.sees_all(),
        "Only a neutral umpire judges a contact. /umpire appoint names one."
    );
    let ids = (0..=forces.listed().max().unwrap_or_default().0).map(EntryId);
    let choices = ids.map(|id| {
        let absent = || Refusal(format!("{} is not on the field.", forces.name(id)));
        let choice = Choice::new(id, forces.name(id)).note(&forces.sides[forces[id].side.0]);
        choice.unless(forces.has(id).then_some(()).ok_or_else(absent))
    });
    match ask.many("units", "Which two have met?", choices, 2..=2, Vec::new())?[..] {
        [one, other] => Ok([one, other]),
        _ => refuse!("Name two units."),
    }
}

fn ask_verdict(access: &GameAccess, ask: &mut Ask) -> Result<GameCommand, DialogueStop> {
    let typed = ask.draft.text("units").map(fold);
    let (mut units, forces) = (ask_units(access, ask)?, access.game.known_forces(&access.actor()));
    let has_outcome = ask.draft.typed && (ask.has("first") || ask.has("second"));
    // A list comes back in the roster's order, and “first” means the one that was typed first.
    if let Some(typed) = typed.filter(|_| has_outcome) {
        let [one, other] = units.map(|id| fold(forces.name(id)));
        ensure!(
            [format!("{one}{other}"), format!("{other}{one}")].contains(&typed),
            "With “first” or “second”, name both units in full."
        );
        if typed != format!("{one}{other}") {
            units.reverse();
        }
    }
    let field = |arg, id| Field::new(arg, forces.name(id), OUTCOME).optional();
    let word = Field::new("text", "A word to both commanders", "The attack is beaten off.");
    let fields = [field("first", units[0]), field("second", units[1]), word.optional()];
    let [first, second, word] = ask.form("Verdict", fields)?;
    Ok(GameCommand::Verdict(Verdict { units, outcomes: [first, second], word }))
}

/// The `/army record` that an outcome stands for.
fn record(id: EntryId, outcome: &str) -> Result<Option<army::Action>, Refusal> {
    let (mut loss, mut strength, mut note) = (None, None, None);
    match (fold(outcome).as_str(), outcome.parse()) {
        ("", _) => return Ok(None),
        ("lost" | "destroyed", _) => loss = Some(Loss::Lost),
        ("fallen" | "killed", _) => loss = Some(Loss::Fallen),
        (_, Ok(left @ 0..=9_999_999)) if !outcome.starts_with('+') => strength = Some(left),
        _ if outcome.contains(char::is_alphabetic) => note = Some(single_spaced(outcome)),
        _ => refuse!("“{outcome}” is not a strength. Give what the unit has left, such as 7."),
    }
    Ok(Some(army::Action::Record { units: vec![id], loss, strength, note }))
}

impl Game {
    fn now(&self) -> (u32, u32) {
        (self.battle().map_or(0, |battle| battle.turn()), self.state.history.restorations)
    }

    /// With a step, a contact is judged in it: at any other time the moves are still to come.
    pub(super) fn contacts(&self) -> Vec<Matter> {
        let Some(battle) = self.battle().filter(|it| it.awaits_umpire() || !self.steps()) else {
            return Vec::new();
        };
        let Judged { when, contacts: judged } = &self.state.judged;
        let contacts = battle.contacts().into_iter();
        let open = contacts.filter(|units| *when != self.now() || !judged.contains(units));
        let umpire = &Actor::all_seeing();
        let (map, forces) = (battle.map(umpire), self.known_forces(umpire));
        let matter = |units: [EntryId; 2]| {
            let [one, other] = units.map(|id| forces.name(id));
            let place =
                map.as_ref().and_then(|map| Some(map.whereabouts(map.counter(units[0])?.at)));
            let place = place.map(|place| format!(" at {place}")).unwrap_or_default();
            let judge =
                Shortcut::new("Judge", "umpire contact").with("units", format!("{one}, {other}"));
            Matter::new("Contacts", text![strong(one), " meets ", strong(other), place], [judge])
        };
        open.map(matter).collect()
    }

    /// How each of the two stands, and what the map says of one from the other.
    pub fn describe_contact(&self, units: [EntryId; 2]) -> Vec<Text> {
        let Some(battle) = self.battle() else { return Vec::new() };
        let umpire = &Actor::all_seeing();
        let forces = self.known_forces(umpire);
        let (map, [one, other]) = (battle.map(umpire), units);
        let line = |(id, enemy): (EntryId, EntryId)| {
            let army::Standing { fate, strength, note } = battle.standing(id, umpire);
            let counter = map.as_ref().and_then(|map| Some((map, map.counter(id)?)));
            let facts = [
                Some(forces.sides[forces[id].side.0].clone()),
                Some(self.holder_name(self.people().holder(forces.seat_of(id)))),
                fate.lost.then(|| "lost".to_owned()),
                strength.map(|strength| format!("strength {strength}")),
                Some(note).filter(|note| !note.is_empty()),
                counter.map(|(_, it)| it.profile.badges.join(", ")).filter(|it| !it.is_empty()),
                counter.map(|(map, it)| map.whereabouts(it.at)),
                map.as_ref().and_then(|map| Some(map.between(enemy, id)?.show(map.ground()))),
            ];
            let facts = facts.into_iter().flatten();
            facts.fold(strong(forces.name(id)), |line, fact| line.and(" · ").and(fact))
        };
        [(one, other), (other, one)].map(line).into()
    }

    pub(super) fn give_verdict(
        &mut self,
        by: Player,
        actor: &Actor,
        Verdict { mut units, outcomes, word }: Verdict,
        pending: &mut PendingChange,
    ) -> Result<(), Failure> {
        for (id, outcome) in units.into_iter().zip(&outcomes) {
            let Some(action) = record(id, outcome)? else { continue };
            let action = json!({ "army": action });
            self.change(actor, Change::Apply(actor, &action), pending)?;
        }
        let mut seats = Vec::from(units.map(|id| self.forces().seat_of(id)));
        seats.dedup();
        let to = seats.into_iter().filter(|_| !word.is_empty()).map(Party::Commander);
        let letters =
            to.map(|to| Letter { text: word.clone(), ..Letter::blank(Party::Umpire, to) });
        self.send(by, actor, letters.collect(), pending)?;

        let now = self.now();
        let judged = &mut self.state.judged;
        if std::mem::replace(&mut judged.when, now) != now {
            judged.contacts.clear();
        }
        units.sort_unstable();
        judged.contacts.push(units);
        Ok(())
    }
}
