//! Texts saved by name for a user or a server. A feature declares its [`Kind`], checks a text before
//! it saves it, and reads it again whenever it is used.

use super::dialogue::{ButtonId, Call, page_of};
use super::{Reply, Result, Service, Suggestion};
use crate::engine::words::{capital, clip, fold, nearest, single_spaced};
use crate::engine::{Arg, ArgKind, Text, ensure, refuse, strong, text};
use crate::render::Message;
use crate::render::message::{File, limit};
use crate::store::{Db, Owner, SavedText};

pub const LONGEST_NAME: usize = 40;
/// Of each kind, for each owner.
pub const MOST_SAVED: usize = 100;
/// Of all kinds, for each owner, so that a user's export fits one attachment.
const MOST_BYTES: usize = 2 << 20;

/// Every function here that picks an owner reads this option.
pub const FOR: Arg = Arg::new(
    "for",
    "Whose it is (yours, if not given)",
    ArgKind::Fixed(&[("me", "me, wherever I play"), ("server", "everyone on this server")]),
);

pub struct Kind {
    /// Stored, so it never changes.
    pub id: &'static str,
    pub noun: &'static str,
    pub plural: &'static str,
    /// Says how to save one, for an empty list or an unknown name.
    pub hint: &'static str,
}

/// Whose saved things a call can use: the caller's, then the server's.
pub fn owners(call: &Call) -> Vec<Owner> {
    let server = call.request.place.guild.map(Owner::Server);
    [Owner::User(call.request.user.id)].into_iter().chain(server).collect()
}

pub fn saved_for(owner: Owner) -> &'static str {
    if matches!(owner, Owner::User(_)) { "Saved for you: " } else { "Saved for this server: " }
}

/// Each owner's entries under a heading.
pub fn listed(entries: impl IntoIterator<Item = (Owner, Text)>) -> Vec<Text> {
    let (mut lines, mut last) = (Vec::new(), None);
    for (owner, entry) in entries {
        if last.replace(owner) != Some(owner) {
            let mine = matches!(owner, Owner::User(_));
            lines.extend([Text::default(), if mine { "Yours:" } else { "This server’s:" }.into()]);
        }
        lines.push(entry);
    }
    lines
}

/// Whom a call saves for. `plural` names what is saved, for a refusal.
pub fn owner(call: &Call, plural: &str) -> Result<Owner> {
    let place = &call.request.place;
    let owner = match (call.link.draft.text("for"), place.guild.filter(|_| !place.visiting)) {
        (Some("server"), Some(guild)) => Owner::Server(guild),
        (Some("server"), None) => refuse!("That works only in a server that has added the bot."),
        _ => Owner::User(call.request.user.id),
    };
    may_change(call, owner, plural).map(|()| owner)
}

pub fn may_change(call: &Call, owner: Owner, plural: &str) -> Result<()> {
    ensure!(
        matches!(owner, Owner::User(_)) || call.request.place.manager,
        "Only somebody who manages this server can change its {plural}. Anyone can save their own."
    );
    Ok(())
}

/// A name as it is saved.
pub fn name(typed: &str) -> Result<String> {
    let name = single_spaced(&typed.replace(char::is_control, " "));
    ensure!(!name.is_empty(), "Give it a name.");
    ensure!(
        name.chars().count() <= LONGEST_NAME,
        "That name is too long: the limit is {LONGEST_NAME} characters."
    );
    Ok(name)
}

impl Kind {
    /// The owner, id and name of each: the caller's own, then the server's.
    pub async fn names(&self, db: &mut Db, call: &Call<'_>) -> Result<Vec<(Owner, u64, String)>> {
        let mut all = Vec::new();
        for owner in owners(call) {
            let wanted = if matches!(owner, Owner::User(_)) { "me" } else { "server" };
            if call.link.draft.text("for").is_none_or(|only| only == wanted) {
                let names = db.saved_names(owner, self.id).await?;
                all.extend(names.into_iter().map(|(id, name)| (owner, id, name)));
            }
        }
        Ok(all)
    }

    /// The caller's own of that name, or else the server's.
    pub async fn find(
        &self,
        db: &mut Db,
        call: &Call<'_>,
        name: &str,
    ) -> Result<Option<SavedText>> {
        let (all, key) = (self.names(db, call).await?, fold(name));
        match all.iter().find(|(.., name)| fold(name) == key) {
            Some((_, id, _)) => Ok(db.saved_text(self.id, *id).await?),
            None => Ok(None),
        }
    }

    /// As [`Self::find`], but an unknown name is refused with the nearest.
    pub async fn get(&self, db: &mut Db, call: &Call<'_>, name: &str) -> Result<SavedText> {
        if let Some(saved) = self.find(db, call, name).await? {
            return Ok(saved);
        }
        let (all, name) = (self.names(db, call).await?, clip(name, LONGEST_NAME));
        let advice = match nearest(&name, all.iter().map(|(.., name)| name.as_str())) {
            Some(near) => format!("Did you mean “{near}”?"),
            None => self.hint.to_owned(),
        };
        refuse!("No {} is saved as “{name}”. {advice}", self.noun)
    }
}

impl Service {
    /// Returns what is saved, and a message that says so and hands back any text that it replaced.
    pub(super) async fn save_text(
        &self,
        call: &Call<'_>,
        kind: &Kind,
        typed_name: &str,
        body: String,
    ) -> Result<(SavedText, Message)> {
        let (owner, name) = (owner(call, kind.plural)?, name(typed_name)?);
        let mut db = self.store.write().await?;
        let all = db.saved_names(owner, kind.id).await?;
        let before = match all.iter().find(|(_, other)| fold(other) == fold(&name)) {
            Some((id, _)) => db.saved_text(kind.id, *id).await?,
            None => None,
        };
        ensure!(
            before.is_some() || all.len() < MOST_SAVED,
            "The limit is {MOST_SAVED} saved {}. Forget one first.",
            kind.plural
        );
        let id = db.save_text(owner, kind.id, &name, &body).await?;
        ensure!(
            db.saved_bytes(owner).await? <= MOST_BYTES,
            "The limit is {} MB of saved tables, lists and armies. Forget one first.",
            MOST_BYTES >> 20
        );
        db.commit().await?;

        let said = text![saved_for(owner), strong(&name)];
        let mut message = Message::card(capital(kind.plural), vec![said]);
        if let Some(before) = before.filter(|before| before.body != body) {
            message.lines.push(format!("The {} that it replaces is attached.", kind.noun).into());
            message.files.push(File { name: "replaced.txt".to_owned(), text: before.body });
        }
        Ok((SavedText { id, owner, name, body }, message))
    }

    pub(super) async fn forget_text(
        &self,
        call: &Call<'_>,
        kind: &Kind,
        name: &str,
    ) -> Result<Reply> {
        let mut db = self.store.write().await?;
        let saved = kind.get(&mut db, call, name).await?;
        may_change(call, saved.owner, kind.plural)?;
        db.forget_text(saved.id).await?;
        db.commit().await?;
        let said = text!["Forgotten: ", strong(&saved.name), ". A copy is attached."];
        let files = vec![File { name: "forgotten.txt".to_owned(), text: saved.body }];
        Ok(call.show(Message { files, ..Message::card(capital(kind.plural), vec![said]) }))
    }

    pub(super) async fn list_texts(&self, call: &Call<'_>, kind: &Kind) -> Result<Reply> {
        let all = kind.names(&mut self.store.read().await?, call).await?;
        let mut lines = listed(all.iter().map(|(owner, _, name)| (*owner, strong(name))));
        if lines.is_empty() {
            lines.push(format!("None yet. {}", kind.hint).into());
        }
        let again = ButtonId::new(call.link.command, call.link.spec, 0);
        let (lines, buttons) = page_of(lines, limit::CARD - 400, &again, call.link.page);
        Ok(call.show(Message::card(capital(kind.plural), lines).with_buttons(buttons)))
    }

    /// The names that hold what is typed so far.
    pub(super) async fn suggest_texts(
        &self,
        call: &Call<'_>,
        kind: &Kind,
        typed: &str,
    ) -> Result<Vec<Suggestion>> {
        let (all, typed) = (kind.names(&mut self.store.read().await?, call).await?, fold(typed));
        let mut names: Vec<_> = all.into_iter().map(|(.., name)| (fold(&name), name)).collect();
        names.retain(|(key, _)| key.contains(&typed));
        // Enter takes the first suggestion, so an exact match leads.
        names.sort_by_key(|(key, _)| (*key != typed, key.clone()));
        names.dedup_by(|a, b| a.0 == b.0);
        let names = names.into_iter().take(limit::MENU_ITEMS);
        Ok(names.map(|(_, name)| Suggestion { label: name.clone(), value: name }).collect())
    }
}
