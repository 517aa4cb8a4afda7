//! Rolls saved by name, for one user or for a server.

use super::ROLL;
use super::meaning::earlier_reading;
use crate::dice::{MOST_CHARACTERS, Notation};
use crate::engine::text::code;
use crate::engine::words::{clip, fold, nearest, single_spaced};
use crate::engine::{Arg, Spec, Text, ensure, refuse, strong, text};
use crate::render::message::limit;
use crate::render::{Button, Message};
use crate::service::dialogue::{ButtonId, Call, page_of};
use crate::service::saved::{self, FOR, LONGEST_NAME, MOST_SAVED, may_change, owner};
use crate::service::{Reply, Result, Service};
use crate::store::{Owner, SavedRoll};

const PLURAL: &str = "saved rolls";
/// It parts a name from its dice in a suggestion.
pub const DOT: &str = " · ";

pub const SAVE: Spec = Spec::new("save", "Save", "Save a roll under a name, for /roll").args(&[
    Arg::text("name", "What to call it, such as musketry", LONGEST_NAME).required(),
    Arg::text("dice", "The dice, as /roll takes them", MOST_CHARACTERS).required(),
    FOR,
]);
pub const FORGET: Spec = Spec::new("forget", "Forget", "Delete a saved roll")
    .args(&[Arg::choice("name", "Which one").required(), FOR]);
pub const LIST: Spec = Spec::new("list", "Saved rolls", "Your saved rolls, and this server’s");

impl Service {
    /// The user's own, then the server's.
    pub(super) async fn saved_rolls(&self, call: &Call<'_>) -> Result<Vec<(Owner, SavedRoll)>> {
        let (mut db, mut all) = (self.store.read().await?, Vec::new());
        for owner in saved::owners(call) {
            all.extend(db.saved_rolls(owner).await?.into_iter().map(|roll| (owner, roll)));
        }
        Ok(all)
    }

    pub(super) async fn save_roll(&self, call: &Call<'_>) -> Result<Reply> {
        let (owner, name) = (owner(call, PLURAL)?, single_spaced(call.text("name")));
        let dice = call.text("dice").trim().to_owned();
        dice.parse::<Notation>()?;
        ensure!(
            name.chars().count() <= LONGEST_NAME,
            "That name is too long: the limit is {LONGEST_NAME} characters."
        );
        ensure!(
            is_name(&name) && !name.contains(DOT) && Notation::as_first_released(&name).is_none(),
            "“{name}” could be taken for dice. Start the name with a word, as in “musketry 2”."
        );

        let mut db = self.store.write().await?;
        let all = db.saved_rolls(owner).await?;
        let before = all.iter().find(|roll| fold(&roll.name) == fold(&name));
        ensure!(
            before.is_some() || all.len() < MOST_SAVED,
            "The limit is {MOST_SAVED} saved rolls. Delete one with /dice forget."
        );
        let dice = if earlier_reading(&dice).is_some() { settled(&dice) } else { dice };
        let roll = SavedRoll { name, dice };
        db.save_roll(owner, &roll).await?;
        db.commit().await?;

        let mut lines = vec![text![saved::saved_for(owner), entry(&roll)]];
        lines.extend(
            before.map(|before| text!["It was ", code(clip(before.dice.trim(), 400)), "."]),
        );
        let link = ButtonId::new("roll", &ROLL, 0).typed("dice", &roll.name);
        let message = Message::card("Saved rolls", lines);
        Ok(call.show(message.with_buttons(link.exact_id().map(|id| Button::new(id, "Roll it")))))
    }

    pub(super) async fn forget_roll(&self, call: &Call<'_>) -> Result<Reply> {
        let typed = call.text("name");
        let name = typed.split_once(DOT).map_or(typed, |(name, _)| name);
        let mut all = self.saved_rolls(call).await?;
        if call.link.draft.text("for").is_some() {
            let only = owner(call, PLURAL)?;
            all.retain(|(owner, _)| *owner == only);
        }
        let Some((owner, roll)) = all.iter().find(|(_, roll)| fold(&roll.name) == fold(name))
        else {
            let (name, names) = (clip(name, LONGEST_NAME), all.iter().map(|(_, it)| &*it.name));
            match nearest(&name, names) {
                Some(near) => refuse!("No roll is saved as “{name}”. Did you mean “{near}”?"),
                None => refuse!("No roll is saved as “{name}”. /dice list shows those that are."),
            }
        };
        may_change(call, *owner, PLURAL)?;
        let mut db = self.store.write().await?;
        db.forget_roll(*owner, name).await?;
        db.commit().await?;
        Ok(call.show(Message::card("Saved rolls", vec![text!["Forgotten: ", entry(roll)]])))
    }

    pub(super) async fn list_rolls(&self, call: &Call<'_>) -> Result<Reply> {
        let all = self.saved_rolls(call).await?;
        let mut lines = saved::listed(all.iter().map(|(owner, roll)| (*owner, entry(roll))));
        if lines.is_empty() {
            let example = code("/dice save name:musketry dice:10d6 4+");
            lines.push(text!["None yet. Try ", example, ", then ", code("/roll musketry"), "."]);
        }
        let (lines, buttons) =
            page_of(lines, limit::CARD - 100, &ButtonId::new("dice", &LIST, 0), call.link.page);
        Ok(call.show(Message::card("Saved rolls", lines).with_buttons(buttons)))
    }
}

/// Marks dice, saved or on a button, as meaning just what they are read as today. The mark is a
/// space at the end, which the first release never kept and every release ignores.
pub fn settled(dice: &str) -> String {
    format!("{dice} ")
}

pub fn is_settled(dice: &str) -> bool {
    dice.ends_with(' ')
}

/// Mistyped dice must never be taken for a name: `2d6 7+` and `d6!!` are neither looked up nor saved.
pub fn is_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let rest = name.trim_start_matches(|it: char| it.is_ascii_digit() || " x(".contains(it));
    let is_die = rest
        .strip_prefix('d')
        .is_some_and(|sides| !sides.trim_start().starts_with(char::is_alphabetic));
    name.contains(char::is_alphabetic) && !is_die
}

fn entry(roll: &SavedRoll) -> Text {
    text![strong(&roll.name), " ", code(roll.dice.trim())]
}
