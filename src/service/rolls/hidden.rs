//! Hidden rolls. The channel learns only that one was made, until it is revealed.

use super::games::{logged, rolls_in};
use super::{Rollable, shown};
use crate::dice::Record;
use crate::engine::text::Span;
use crate::engine::{Context, Refusal, Spec, UserId, ensure, refuse, text};
use crate::game::{Game, Stage};
use crate::render::{Button, Message};
use crate::service::dialogue::{ButtonId, Call};
use crate::service::games::{GameLocation, load};
use crate::service::{Place, Reply, Result, Service};
use crate::store::{Db, Destination, HiddenRoll, OutboxItem, Secret, Show};

pub const LOOK: Spec = Spec::new("look", "Look", "See your last hidden roll here again");
pub const REVEAL: Spec =
    Spec::new("reveal", "Reveal", "Show the channel your last hidden roll here");

const NO_UMPIRE: &str = "That needs a neutral umpire, and this channel has no game with one. \
    In a game, /umpire appoint names somebody who has no seat. Or roll with show set to “me alone”.";

impl Service {
    pub(super) async fn roll_hidden(
        &self,
        call: &Call<'_>,
        asked: &dyn Rollable,
        show: Show,
    ) -> Result<Reply> {
        let (user, place, id) = (&call.request.user, &call.request.place, call.request.id);
        let mut db = self.store.write().await?;
        let mut open = db.open_game(place.channel).await?.map(load).transpose()?;
        let umpire = open.as_ref().and_then(|(_, game)| game.people().neutral_umpire().cloned());
        let umpire = umpire.filter(|_| show != Show::Me);
        ensure!(show == Show::Me || umpire.is_some(), "{NO_UMPIRE}");
        let (value, made) = match show {
            Show::Me => ("me", " makes a hidden roll."),
            Show::Umpire => ("umpire", " makes a hidden roll, which the umpire sees too."),
            Show::Blind => ("blind", " makes a blind roll, which only the umpire sees."),
        };

        let own_game = open.as_mut().filter(|(_, game)| rolls_in(game, user.id));
        let in_game = own_game.is_some() || umpire.is_some();
        let record = match own_game {
            None => Ok(self.throw(asked)?),
            Some((home, game)) => {
                let tell = |cx: &mut Context, by, record: &Record| {
                    cx.tell(text![by, made]);
                    // The roller's seats may pass to somebody else, so the log has it for the umpire only.
                    if show != Show::Me {
                        logged(text![by, " rolled "], record)
                            .for_each(|line| _ = cx.whisper([], line));
                    }
                };
                self.throw_in(&mut db, call, (home, game), asked, tell).await?
            }
        };
        let mut outgoing = Vec::new();
        let record = match record {
            Ok(record) => record,
            Err(refusal) => return self.commit(db, outgoing).await.and(Err(refusal.into())),
        };
        let game = open.filter(|_| in_game).map(|(home, _)| home.id);
        let secret = Secret { by: user.clone(), at: self.world.now(), show, record };
        let roll = HiddenRoll { id, channel: place.channel, game, secret, revealed: false };
        ensure!(db.hide_roll(&roll, place.guild).await?, "That has been done already.");

        let private = match umpire.filter(|umpire| umpire.id != user.id) {
            None => seen(&roll),
            Some(umpire) => {
                let mut message = seen(&roll);
                let place = text!["Hidden, in ", Span::Channel(place.channel.0), ":"];
                message.lines.insert(0, place);
                outgoing.push(OutboxItem::send(Destination::User(umpire.id), message));
                match show {
                    Show::Blind => Message::saying(format!("Only {} sees it.", umpire.name)),
                    _ => seen(&roll),
                }
            }
        };
        let private = private.with_buttons(asked.buttons(Some(value)));
        let public = Message::saying(text![&user.name, made])
            .with_buttons([&LOOK, &REVEAL].map(|spec| to(spec, id)));
        if !can_post(place) {
            self.commit(db, outgoing).await?;
            return Ok(Reply::Both { private, public: Box::new(public) });
        }
        outgoing.insert(0, OutboxItem::send(Destination::Channel(place.channel), public));
        self.commit(db, outgoing).await?;
        Ok(Reply::Private(private))
    }

    pub(super) async fn look(&self, call: &Call<'_>) -> Result<Reply> {
        let mut db = self.store.read().await?;
        let roll = find(&mut db, call).await?;
        may_see(&roll, game_of(&mut db, &roll).await?.as_ref(), call.request.user.id)?;
        Ok(Reply::Private(seen(&roll)))
    }

    pub(super) async fn reveal(&self, call: &Call<'_>) -> Result<Reply> {
        let (user, place) = (&call.request.user, &call.request.place);
        let mut db = self.store.write().await?;
        let roll = find(&mut db, call).await?;
        if roll.revealed {
            return Ok(Reply::Private(seen(&roll)));
        }
        let mut open = game_of(&mut db, &roll).await?;
        may_see(&roll, open.as_ref(), user.id)?;
        db.reveal_roll(roll.id).await?;

        let Secret { by, record, .. } = &roll.secret;
        if let Some((home, game)) = open.as_mut().filter(|(_, g)| g.stage() == Stage::Playing) {
            let roller = game.people().find(by.id).filter(|_| by.id != user.id);
            let whose = roller.map(|roller| text![" by ", roller]).unwrap_or_default();
            let tell = |cx: &mut Context, by| {
                let lead = text![by, " reveals a hidden roll", whose, ": "];
                logged(lead, record).for_each(|line| _ = cx.reveal(line));
            };
            self.aside(&mut db, call, (home, game), tell).await?;
        }
        let whose = if by.id == user.id { String::new() } else { format!(" by {}", by.name) };
        let lead = format!("{} reveals a hidden roll{whose}: ", user.name);
        // The time ties it to its announcement, among several.
        let mut public = shown(&lead, record, None);
        public.lines.push(text!["Rolled ", Span::Time(roll.secret.at)]);
        if place.channel == roll.channel && !can_post(place) {
            self.commit(db, Vec::new()).await?;
            return Ok(Reply::Public(public));
        }
        self.commit(db, vec![OutboxItem::send(Destination::Channel(roll.channel), public)]).await?;
        Ok(Reply::private(text!["Revealed in ", Span::Channel(roll.channel.0), "."]))
    }
}

/// Otherwise the channel can be told only in answer to this very request.
fn can_post(place: &Place) -> bool {
    !place.visiting && place.missing.is_empty()
}

fn to(spec: &'static Spec, roll: u64) -> Button {
    ButtonId::new("dice", spec, roll).button()
}

async fn find(db: &mut Db, call: &Call<'_>) -> Result<HiddenRoll> {
    let id = match call.link.object {
        0 => db.last_hidden_roll(call.request.user.id, call.request.place.channel).await?.ok_or(
            Refusal::new("You have no hidden roll here. /roll makes one, with its show option."),
        )?,
        id => id,
    };
    Ok(db.hidden_roll(id).await?.ok_or(Refusal::new("That roll has been deleted."))?)
}

async fn game_of(db: &mut Db, roll: &HiddenRoll) -> Result<Option<(GameLocation, Game)>> {
    let Some(id) = roll.game else { return Ok(None) };
    db.game(id).await?.map(load).transpose()
}

/// Whoever may see a roll may reveal it.
fn may_see(roll: &HiddenRoll, game: Option<&(GameLocation, Game)>, user: UserId) -> Result<()> {
    let (Secret { by, show, .. }, game) = (&roll.secret, game.map(|(_, game)| game));
    let umpire = game.and_then(|game| game.people().neutral_umpire()).map(|umpire| umpire.id);
    let over = game.is_none_or(|game| game.stage() == Stage::Ended);
    let (own, umpires) = (by.id == user, umpire == Some(user));
    match show {
        _ if roll.revealed => Ok(()),
        Show::Me if !own => refuse!("Only {} can see or reveal that roll.", by.name),
        Show::Umpire if !(own || umpires) => {
            refuse!("Only {} and the neutral umpire can see or reveal that roll.", by.name)
        }
        Show::Blind if !(umpires || (own && over)) => {
            refuse!("Until the game ends, only its neutral umpire can see or reveal a blind roll.")
        }
        _ => Ok(()),
    }
}

/// For somebody who may see it.
fn seen(roll: &HiddenRoll) -> Message {
    let Secret { by, record, .. } = &roll.secret;
    let note = roll.revealed.then_some("It has been revealed.");
    let reveal = (!roll.revealed).then(|| to(&REVEAL, roll.id).bright());
    shown(&format!("{} rolls ", by.name), record, note).with_buttons(reveal)
}
