//! Answers every interaction within Discord's three seconds, whatever the database is doing.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use serenity::all::{
    ActionRowComponent, CommandInteraction, ComponentInteraction, ComponentInteractionDataKind,
    InteractionId, ModalInteraction, ResolvedOption,
};
use tokio::sync::oneshot::Receiver;
use tokio::time::{Instant, timeout};

use super::clock::Lag;
use super::commands::Target;
use super::failure::Failure;
use super::outgoing::{self, OutgoingMessage};
use super::responder::{self, Prepared, Responder, ResponseKind};
use super::{Bot, requests};
use crate::engine::Refusal;
use crate::monitor::metrics;
use crate::render::Message;
use crate::service::{Reply, Request, Suggestion};

/// An interaction that is this old gets an interim answer.
const PATIENCE: Duration = Duration::from_millis(2200);
/// For this long after an answer, its user is warned if the channel refuses the results.
const WARNING_WINDOW: Duration = Duration::from_secs(60);

const STILL_TRYING: &str = "Still trying: the bot or its database is slow. \
                            The outcome will show here, so there is no need to do it again.";

impl Bot {
    pub(super) async fn command(
        &self,
        command: &CommandInteraction,
        target: Target,
        given: &[ResolvedOption<'_>],
    ) {
        let request = requests::of_command(command, target, given);
        self.answer(self.responder(command.id, &command.token), request, given).await;
    }

    pub(super) async fn tap(&self, tap: &ComponentInteraction) {
        let from_menu = !matches!(tap.data.kind, ComponentInteractionDataKind::Button);
        let picture = requests::only_picture(&tap.message);
        let responder = Responder { from_menu, picture, ..self.responder(tap.id, &tap.token) };
        self.answer(responder, requests::of_tap(tap), &[]).await;
    }

    pub(super) async fn submit(&self, form: &ModalInteraction) {
        let rows = form.message.iter().flat_map(|message| &message.components);
        let is_menu = |control: &_| matches!(control, &ActionRowComponent::SelectMenu(_));
        let from_menu = rows.flat_map(|row| &row.components).any(is_menu);
        let picture = form.message.as_deref().and_then(requests::only_picture);
        let responder = Responder { from_menu, picture, ..self.responder(form.id, &form.token) };
        self.answer(responder, requests::of_form(form), &[]).await;
    }

    /// For an interaction that cannot be made into a request.
    pub(super) async fn refuse(&self, id: InteractionId, token: &str, reason: &str) {
        if let Err(failure) = self.responder(id, token).tell(reason).await {
            tracing::warn!(%id, %failure, "an answer did not get through");
        }
    }

    /// Autocomplete only reads, so it is safe to abandon when time runs out.
    pub(super) async fn suggest(
        &self,
        command: &CommandInteraction,
        target: Target,
        given: &[ResolvedOption<'_>],
    ) -> Vec<Suggestion> {
        let focused = command.data.autocomplete().and_then(|option| target.spec.arg(option.name));
        let Some(arg) = focused else { return Vec::new() };
        let request = requests::of_command(command, target, given);
        let ticket = self.admission.admit(request.user.id);
        if ticket.as_ref().is_none_or(|ticket| ticket.refusal.is_some()) {
            return Vec::new();
        }
        timeout(PATIENCE, self.service.suggest(&request, arg.name)).await.unwrap_or_default()
    }

    fn responder<'a>(&'a self, id: InteractionId, token: &'a str) -> Responder<'a> {
        let (http, received) = (&*self.answers, Instant::now());
        Responder { http, id, token, received, from_menu: false, picture: None }
    }

    /// Once begun, the request is always awaited to its end, so that no write is abandoned midway.
    async fn answer(
        &self,
        responder: Responder<'_>,
        mut request: Request,
        options: &[ResolvedOption<'_>],
    ) {
        let _in_flight = self.in_flight.token();
        let (id, user, lag) = (responder.id, request.user.id, Lag::of(responder.id));
        if self.seen.lock().put(id, ()).is_some() {
            return;
        }
        let Some(ticket) = self.admission.admit(user) else {
            return tracing::debug!(%id, "there is no room to answer");
        };
        // A resume replays interactions whose tokens have died. Their users saw them fail and may
        // have repeated them, so one that looks old acts only if Discord takes an interim answer.
        let time_left = PATIENCE.checked_sub(self.clock.age(lag));
        if time_left.is_none() {
            if let Err(failure) = responder.tell(STILL_TRYING).await {
                metrics::count_answer(responder.received.elapsed(), false);
                return tracing::warn!(%id, %failure, "an expired interaction was dropped");
            }
            self.clock.adjust(lag);
        }
        let place = &request.place;
        let may_post = place.guild.is_some() && !place.visiting && place.missing.is_empty();
        let warning = may_post.then(|| {
            self.courier.retry_channel(place.channel);
            self.courier.post.held.listen(place.channel)
        });
        // A heavy request keeps its turn until the reply is sent, since its files take memory.
        let mut _turn = None;
        let mut prepared = pin!(async {
            let served = async {
                ticket.refusal.map_or(Ok(()), |reason| Err(Refusal::new(reason)))?;
                requests::fetch_files(&self.downloads, &mut request, options).await?;
                _turn = self.service.turn(&request).await?;
                Ok::<_, Refusal>(self.service.answer(&request).await)
            };
            let reply = served.await.unwrap_or_else(|refusal| Reply::private(refusal.0));
            (self.prepare(&reply, responder.from_menu).await, reply)
        });
        let ready = match time_left {
            Some(time_left) => timeout(time_left, &mut prepared).await.ok(),
            None => None,
        };
        let (answered, reply, pending_edit) = match ready {
            Some(((prepared, is_whole), reply)) => {
                let slot =
                    self.deferred_edits.reserve(user, matches!(reply, Reply::Update(_))).await;
                if let (Reply::Update(message), false) = (&reply, slot.at_risk)
                    && let Some(updated) = responder.update_around_picture(message).await
                {
                    (updated, reply, None)
                } else {
                    let slot = (slot.at_risk || !is_whole).then_some(slot);
                    (responder.answer_at_once(prepared).await, reply, slot)
                }
            }
            None => {
                let interim = async {
                    if time_left.is_some() { responder.tell(STILL_TRYING).await } else { Ok(()) }
                };
                let (told, ((prepared, _), reply)) = tokio::join!(interim, prepared);
                let answered = match told {
                    // The interim answer may have arrived despite a timeout, so replace it anyway.
                    Ok(()) | Err(Failure::NoResponse(_)) => {
                        responder.answer_late(prepared).boxed().await
                    }
                    failed => failed,
                };
                (answered, reply, None)
            }
        };
        let answered = match (answered, &reply) {
            (Ok(()), Reply::Both { public, .. }) => {
                responder.follow_up_publicly(OutgoingMessage::new(public, None)).await
            }
            (answered, _) => answered,
        };
        metrics::count_answer(responder.received.elapsed(), answered.is_ok());
        match answered {
            Ok(()) => tracing::debug!(%id, took = ?responder.received.elapsed(), "answered"),
            Err(failure) => return tracing::warn!(%id, %failure, "an answer did not get through"),
        }
        self.clock.adjust(lag);
        if let Some((warning, _)) = warning.filter(|_| !matches!(reply, Reply::Form(_))) {
            self.pass_on(warning, responder.token.to_owned());
        }
        if let (Some(slot), Reply::Private(panel) | Reply::Update(panel)) = (pending_edit, &reply) {
            let ready = self.with_picture(panel).map(|it| responder.edit_once(it)).boxed();
            // Boxed, since it would treble the future that every interaction copies.
            if let Some(Err(failure)) = slot.edit(ready).boxed().await {
                tracing::debug!(%id, %failure, "a panel is left as it was");
            }
        }
    }

    /// In a task of its own, so that the wait keeps nothing of the interaction but its token.
    fn pass_on(&self, warning: Receiver<Message>, token: String) {
        let http = Arc::clone(&self.answers);
        tokio::spawn(async move {
            if let Ok(Ok(warning)) = timeout(WARNING_WINDOW, warning).await {
                let warning = OutgoingMessage::new(&warning, None);
                Box::pin(responder::follow_up_privately(&http, &token, warning)).await.ok();
            }
        });
    }

    /// Also says whether it is whole. A hand that has yet to be drawn follows as an edit.
    async fn prepare(&self, reply: &Reply, from_menu: bool) -> (Prepared, bool) {
        let (kind, message, may_edit) = match reply {
            // After a menu it is a follow-up, and the edit would land on the menu's own message.
            Reply::Private(message) => (ResponseKind::Private, message, !from_menu),
            Reply::Update(message) => (ResponseKind::Update, message, true),
            Reply::Both { private, .. } => (ResponseKind::Private, private, false),
            Reply::Public(message) => (ResponseKind::Public, message, false),
            Reply::Acknowledge => return (Prepared::Acknowledge, true),
            Reply::Form(form) => return (Prepared::Form(outgoing::form(form)), true),
        };
        if may_edit && message.picture.as_ref().is_some_and(|it| self.pictures.can_follow(it)) {
            return (Prepared::Message(kind, OutgoingMessage::new(message, None)), false);
        }
        (Prepared::Message(kind, self.with_picture(message).await), true)
    }

    async fn with_picture(&self, message: &Message) -> OutgoingMessage {
        let outgoing = OutgoingMessage::with_picture(message, &self.pictures).await;
        outgoing.unwrap_or_else(|_| OutgoingMessage::new(message, None))
    }
}
