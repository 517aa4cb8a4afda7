//! Which dice a command or a button means.
//!
//! A button holds its dice and label if they fit. If not, its object is the key of a row, which is
//! written after the roll has been answered and is meanwhile kept in memory.

use std::num::NonZeroUsize;
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::meaning::Meaning;
use super::saved::{is_name, settled};
use super::{LONGEST_LABEL, ODDS, ROLL, Rollable, showing, suggest};
use crate::dice::{Misreading, Notation, Record, Source};
use crate::engine::words::{clip, single_spaced};
use crate::engine::{Refusal, Spec, Text, UserId, ensure};
use crate::render::{Button, Message};
use crate::service::dialogue::{ButtonId, Call};
use crate::service::{Result, Service};
use crate::store;

const USERS: NonZeroUsize = NonZeroUsize::new(10_000).expect("not zero");
const LONG_ROLLS: NonZeroUsize = NonZeroUsize::new(2_000).expect("not zero");
const RECENT: usize = 8;
/// With a pause that doubles from a second, these outlast an outage of an hour.
const WRITE_ATTEMPTS: u32 = 13;

pub struct Asked {
    pub dice: String,
    pub label: String,
    pub notation: Notation,
    /// What the player should know about how it was read.
    pub notices: Vec<Text>,
    /// Zero if a button can hold the dice and the label.
    key: u64,
}

pub struct Remembered {
    /// The latest first.
    pub recent: Mutex<LruCache<UserId, Vec<String>>>,
    long: Mutex<LruCache<u64, (UserId, String, String)>>,
}

impl Default for Remembered {
    fn default() -> Self {
        Self { recent: LruCache::new(USERS).into(), long: LruCache::new(LONG_ROLLS).into() }
    }
}

impl Remembered {
    fn note(&self, user: UserId, dice: &str) {
        let mut all = self.recent.lock();
        let recent = all.get_or_insert_mut(user, Vec::new);
        recent.retain(|earlier| earlier != dice);
        recent.insert(0, dice.to_owned());
        recent.truncate(RECENT);
    }
}

impl Asked {
    fn new(Meaning { dice, notation, names, notices }: Meaning, label: String) -> Self {
        // A button must not mean another user's saved roll, if that has the name of a die.
        let dice = if is_name(&dice) { settled(&dice) } else { dice };
        let label = if label.is_empty() { clip(&names.join(", "), LONGEST_LABEL) } else { label };
        let notices = notices.into_iter().map(Text::from).collect();
        Self { dice, label, notation, notices, key: 0 }
    }

    pub fn link(&self, spec: &'static Spec) -> ButtonId {
        let mut link = ButtonId::new(spec.name, spec, self.key);
        for (arg, text) in [("dice", &self.dice), ("label", &self.label)] {
            if self.key == 0 && !text.is_empty() {
                link = link.typed(arg, text);
            }
        }
        link
    }

    /// Leaves room for the most that any of its buttons adds.
    fn fits_a_button(&self) -> bool {
        self.link(&ROLL).typed("show", "everyone").exact_id().is_some()
    }
}

impl Rollable for Asked {
    fn roll(&self, source: Source) -> Result<Record, Refusal> {
        let mut record = self.notation.roll(source)?.record(&self.label);
        record.full.extend(self.notices.iter().cloned());
        record.brief.extend(self.notices.iter().cloned());
        Ok(record)
    }

    fn buttons(&self, show: Option<&str>) -> Vec<Button> {
        vec![showing(self.link(&ROLL), show).button(), self.link(&ODDS).button()]
    }
}

impl Service {
    /// The dice, or the message that refuses them.
    pub(in crate::service) async fn asked(
        &self,
        call: &Call<'_>,
    ) -> Result<Result<Asked, Message>> {
        let key = call.link.object;
        if key != 0 {
            let (dice, label) = self.long_roll(key).await?;
            let meaning = Meaning::posted(&dice).map_err(Refusal::from)?;
            return Ok(Ok(Asked { key, ..Asked::new(meaning, label) }));
        }
        let typed = call.text("dice");
        let typed = if call.is_tap() { typed } else { suggest::meant(typed) };
        let label = single_spaced(call.text("label"));
        ensure!(
            label.chars().count() <= LONGEST_LABEL,
            "That label is too long: the limit is {LONGEST_LABEL} characters."
        );
        Ok(match self.meaning(call, typed).await {
            Ok(meaning) => {
                if !call.is_tap() && meaning.names.is_empty() {
                    self.rolls.remembered.note(call.request.user.id, typed);
                }
                Ok(self.with_key(call, Asked::new(meaning, label)))
            }
            Err(misreading) => Err(self.refusal(call, &misreading, &label)),
        })
    }

    fn with_key(&self, call: &Call<'_>, asked: Asked) -> Asked {
        let key = if asked.fits_a_button() { 0 } else { self.keep_long_roll(call, &asked) };
        Asked { key, ..asked }
    }

    /// The reason, over a button for each roll that it offers. They keep the call's other options.
    fn refusal(&self, call: &Call<'_>, misreading: &Misreading, label: &str) -> Message {
        let spec = call.link.spec;
        let (verb, as_label) = match spec.name == ODDS.name {
            true => ("Odds of", "Odds with that label"),
            false => ("Roll", "Roll with that label"),
        };
        let fixes = misreading.fixes.iter().map(|fix| (&fix.dice, format!("{verb} {}", fix.dice)));
        let labelled = misreading.as_label.iter().map(|dice| (dice, as_label.to_owned()));
        let buttons = fixes.chain(labelled).filter_map(|(dice, words)| {
            let asked = Asked::new(Meaning::posted(dice).ok()?, label.to_owned());
            let id = showing(self.with_key(call, asked).link(spec), call.link.draft.text("show"));
            Some(Button::new(id.exact_id()?, words))
        });
        let reason = vec![Text::from(misreading.to_string())];
        let message = Message::default().holding(reason.clone(), reason).refusing();
        message.with_buttons(buttons).distinct()
    }

    /// Drops what this process remembers of a user's rolls. The store's part is erased apart.
    pub fn forget_rolls_of(&self, user: UserId) {
        self.rolls.remembered.recent.lock().pop(&user);
        let mut long = self.rolls.remembered.long.lock();
        let theirs = long.iter().filter(|(_, (by, ..))| *by == user).map(|(key, _)| *key);
        for key in theirs.collect::<Vec<_>>() {
            long.pop(&key);
        }
    }

    async fn long_roll(&self, key: u64) -> Result<(String, String)> {
        if let Some((_, dice, label)) = self.rolls.remembered.long.lock().get(&key) {
            return Ok((dice.clone(), label.clone()));
        }
        let kept = self.store.read().await?.long_roll(key).await?;
        Ok(kept.ok_or(Refusal::new("That roll is no longer kept. Type it again with /roll."))?)
    }

    fn keep_long_roll(&self, call: &Call<'_>, asked: &Asked) -> u64 {
        let (user, guild) = (call.request.user.id, call.request.place.guild);
        let (dice, label) = (asked.dice.clone(), asked.label.clone());
        let hash = Sha256::digest(format!("{} {dice}\n{label}", user.0));
        let key = hash.first_chunk().copied().map_or(0, u64::from_be_bytes) | 1;
        self.rolls.remembered.long.lock().put(key, (user, dice.clone(), label.clone()));

        let store = self.store.clone();
        tokio::spawn(async move {
            for attempt in 0..WRITE_ATTEMPTS {
                let written: store::Result<()> = async {
                    let mut db = store.write().await?;
                    db.keep_long_roll(key, (user, guild), (&dice, &label)).await?;
                    db.commit().await
                }
                .await;
                if written.is_ok() {
                    return;
                }
                tokio::time::sleep(Duration::from_secs(1 << attempt)).await;
            }
            tracing::warn!("a long roll’s buttons will not outlast this process");
        });
        key
    }
}
