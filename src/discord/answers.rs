//! Answers every interaction within Discord's three seconds, whatever the database is doing.

use std::pin::pin;
use std::sync::PoisonError;
use std::time::Duration;

use futures::FutureExt;
use serenity::all::{
    CommandInteraction, ComponentInteraction, InteractionId, ModalInteraction, ResolvedOption,
    UserId,
};
use tokio::time::{Instant, timeout};

use super::commands::Target;
use super::failure::Failure;
use super::outgoing::{self, OutgoingMessage};
use super::responder::{Prepared, Responder, ResponseKind};
use super::{Bot, requests};
use crate::monitor::metrics;
use crate::render::Message;
use crate::service::{Reply, Request, Suggestion, Turn};

/// After this, he is told that the answer will follow.
const PATIENCE: Duration = Duration::from_millis(2200);

const STILL_TRYING: &str = "Still trying: the bot or its database is slow. \
                            The outcome will show here, so there is no need to do it again.";
const UNKNOWN: &str = "That command has changed. Reload Discord and type it again.";

impl Bot {
    pub(super) async fn command(
        &self,
        command: &CommandInteraction,
        target: Option<Target>,
        given: &[ResolvedOption<'_>],
    ) {
        let mut turn = None;
        let reply = async {
            let Some(target) = target else { return Reply::private(UNKNOWN) };
            let mut request = requests::of_command(command, target, given);
            match requests::fetch_files(&self.downloads, &mut request, given).await {
                Ok(()) => self.serve(request, &mut turn).await,
                Err(refusal) => Reply::private(refusal.0),
            }
        };
        self.answer(command.id, &command.token, command.user.id, reply).await;
    }

    pub(super) async fn tap(&self, tap: &ComponentInteraction) {
        self.answer(tap.id, &tap.token, tap.user.id, self.serve(requests::of_tap(tap), &mut None))
            .await;
    }

    pub(super) async fn submit(&self, form: &ModalInteraction) {
        self.answer(
            form.id,
            &form.token,
            form.user.id,
            self.serve(requests::of_form(form), &mut None),
        )
        .await;
    }

    /// It only reads, so it can be given up.
    pub(super) async fn suggest(
        &self,
        command: &CommandInteraction,
        target: Target,
        given: &[ResolvedOption<'_>],
    ) -> Vec<Suggestion> {
        let focused = command.data.autocomplete().and_then(|option| target.spec.arg(option.name));
        let Some(arg) = focused else { return Vec::new() };
        let ticket = self.admission.admit(command.user.id);
        if ticket.as_ref().is_none_or(|ticket| ticket.refusal.is_some()) {
            return Vec::new();
        }
        let request = requests::of_command(command, target, given);
        timeout(PATIENCE, self.service.suggest(&request, arg.name)).await.unwrap_or_default()
    }

    /// The caller holds `turn` until the reply is sent, since its files take memory until then.
    async fn serve<'a>(&'a self, request: Request, turn: &mut Option<Turn<'a>>) -> Reply {
        *turn = match self.service.turn(&request).await {
            Ok(turn) => turn,
            Err(refusal) => return Reply::private(refusal.0),
        };
        if request.place.missing.is_empty() {
            self.courier.retry_channel(request.place.channel);
        }
        self.service.answer(&request).await
    }

    /// The reply is always awaited to its end, so that no write is abandoned midway.
    async fn answer(
        &self,
        id: InteractionId,
        token: &str,
        user: UserId,
        reply: impl Future<Output = Reply>,
    ) {
        let _in_flight = self.in_flight.token();
        if self.seen.lock().unwrap_or_else(PoisonError::into_inner).put(id, ()).is_some() {
            return;
        }
        let responder = Responder { http: &self.answers, id, token, asked: Instant::now() };
        let Some(ticket) = self.admission.admit(user) else {
            return tracing::debug!(%id, "there is no room to answer");
        };
        let mut prepared = pin!(async {
            let reply = match ticket.refusal {
                Some(words) => Reply::Private(Message::saying(words).refusing()),
                None => reply.await,
            };
            (self.prepare(&reply).await, reply)
        });
        let (answered, reply, turn) = match timeout(PATIENCE, &mut prepared).await {
            Ok(((prepared, is_whole), reply)) => {
                let turn = self.deferred_edits.turn(user, matches!(reply, Reply::Update(_))).await;
                let turn = (turn.at_risk || !is_whole).then_some(turn);
                (responder.answer_at_once(prepared).await, reply, turn)
            }
            Err(_) => {
                let (told, ((prepared, _), reply)) =
                    tokio::join!(responder.tell(STILL_TRYING), prepared);
                let answered = match told {
                    // The word may have arrived all the same, and must not be the last.
                    Ok(()) | Err(Failure::Silence(_)) => responder.answer_late(prepared).await,
                    failed => failed,
                };
                (answered, reply, None)
            }
        };
        let answered = match (answered, &reply) {
            (Ok(()), Reply::Both { public, .. }) => {
                responder.follow_up(OutgoingMessage::new(public, None)).await
            }
            (answered, _) => answered,
        };
        metrics::count_answer(responder.asked.elapsed(), answered.is_ok());
        match answered {
            Ok(()) => tracing::debug!(%id, took = ?responder.asked.elapsed(), "answered"),
            Err(failure) => return tracing::warn!(%id, %failure, "an answer did not get through"),
        }
        if let (Some(turn), Reply::Private(panel) | Reply::Update(panel)) = (turn, &reply)
            && let Some(Err(failure)) =
                turn.edit(self.letter(panel).map(|it| responder.retouch(it))).await
        {
            tracing::debug!(%id, %failure, "a panel is left as it was");
        }
    }

    /// Also says whether it is whole. A hand that has yet to be drawn holds up no panel.
    async fn prepare(&self, reply: &Reply) -> (Prepared, bool) {
        let (manner, message, may_follow) = match reply {
            Reply::Private(message) => (ResponseKind::Private, message, true),
            Reply::Update(message) => (ResponseKind::Update, message, true),
            Reply::Both { private, .. } => (ResponseKind::Private, private, false),
            Reply::Public(message) => (ResponseKind::Public, message, false),
            Reply::Acknowledge => return (Prepared::Acknowledge, true),
            Reply::Form(form) => return (Prepared::Form(outgoing::form(form)), true),
        };
        let follows =
            may_follow && message.picture.as_ref().is_some_and(|it| self.pictures.is_new_hand(it));
        let letter =
            if follows { OutgoingMessage::new(message, None) } else { self.letter(message).await };
        (Prepared::OutgoingMessage(manner, letter), !follows)
    }

    async fn letter(&self, message: &Message) -> OutgoingMessage {
        let letter = OutgoingMessage::write(message, &self.pictures).await;
        letter.unwrap_or_else(|_| OutgoingMessage::new(message, None))
    }
}
