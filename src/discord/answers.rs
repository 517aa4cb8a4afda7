//! Answers every interaction within Discord's three seconds, whatever the database is doing.

use std::pin::pin;
use std::sync::{OnceLock, PoisonError};
use std::time::Duration;

use serenity::all::{
    Builder, CommandInteraction, ComponentInteraction, CreateInteractionResponse as Response,
    CreateInteractionResponseMessage, CreateModal, InteractionId, ModalInteraction, ResolvedOption,
    UserId,
};
use tokio::time::{Instant, sleep, timeout};

use super::commands::Target;
use super::failure::{Failure, code};
use super::letter::{self, Letter};
use super::{Bot, requests};
use crate::monitor::metrics;
use crate::render::Message;
use crate::service::{Reply, Request, Suggestion};

/// After this, he is told that the answer will follow.
const PATIENCE: Duration = Duration::from_millis(2200);
const DEADLINE: Duration = Duration::from_secs(3);
/// How long an answer that follows is tried.
const AFTERWARDS: Duration = Duration::from_secs(60);
/// More bytes than this might not be uploaded in time.
const HEAVY: usize = 512 << 10;

const STILL_TRYING: &str = "Still trying: the bot or its database is slow. \
                            The outcome will show here, so there is no need to do it again.";
const FORM_TOO_LATE: &str = "The bot was too slow to open the form. Nothing changed: try again.";
const UNKNOWN: &str = "That command has changed. Reload Discord and type it again.";
const REFUSED: &str = "Discord refused to show the answer. What you did may still have counted: \
                       /hand shows where things stand.";

#[derive(Clone, Copy)]
struct Asker<'a> {
    id: InteractionId,
    token: &'a str,
    asked: Instant,
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Private,
    Public,
    Update,
}

enum Prepared {
    Letter(Manner, Letter),
    Form(CreateModal),
}

impl Bot {
    pub(super) async fn command(
        &self,
        command: &CommandInteraction,
        target: Option<Target>,
        given: &[ResolvedOption<'_>],
    ) {
        let reply = async {
            let Some(target) = target else { return Reply::private(UNKNOWN) };
            let mut request = requests::of_command(command, target, given);
            match requests::fetch_files(&self.downloads, &mut request, given).await {
                Ok(()) => self.serve(request).await,
                Err(refusal) => Reply::private(refusal.0),
            }
        };
        self.answer(command.id, &command.token, command.user.id, reply).await;
    }

    pub(super) async fn tap(&self, tap: &ComponentInteraction) {
        self.answer(tap.id, &tap.token, tap.user.id, self.serve(requests::of_tap(tap))).await;
    }

    pub(super) async fn submit(&self, form: &ModalInteraction) {
        self.answer(form.id, &form.token, form.user.id, self.serve(requests::of_form(form))).await;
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

    async fn serve(&self, request: Request) -> Reply {
        if request.place.missing.is_empty() {
            self.courier.stir(request.place.channel);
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
        let asker = Asker { id, token, asked: Instant::now() };
        let Some(ticket) = self.admission.admit(user) else {
            return tracing::debug!(%id, "there is no room to answer");
        };
        let afterwards = OnceLock::new();
        let mut prepared = pin!(async {
            let reply = match ticket.refusal {
                Some(words) => Reply::Private(Message::saying(words).refusing()),
                None => reply.await,
            };
            if let Reply::Both { public, .. } = &reply {
                afterwards.get_or_init(|| Letter::new(public, None));
            }
            self.prepare(reply).await
        });
        let answered = match timeout(PATIENCE, &mut prepared).await {
            Ok(prepared) => self.answer_at_once(asker, prepared).await,
            Err(_) => {
                let (told, prepared) = tokio::join!(self.tell(asker, STILL_TRYING), prepared);
                match told {
                    // The word may have arrived all the same, and must not be the last.
                    Ok(()) | Err(Failure::Silence(_)) => self.answer_late(asker, prepared).await,
                    failed => failed,
                }
            }
        };
        let answered = match (answered, afterwards.get()) {
            (Ok(()), Some(letter)) => self.follow_up(asker, letter.clone()).await,
            (answered, _) => answered,
        };
        metrics::count_answer(asker.asked.elapsed(), answered.is_ok());
        match answered {
            Ok(()) => tracing::debug!(%id, took = ?asker.asked.elapsed(), "answered"),
            Err(failure) => tracing::warn!(%id, %failure, "an answer did not get through"),
        }
    }

    async fn prepare(&self, reply: Reply) -> Prepared {
        let (manner, message): (_, Message) = match reply {
            Reply::Private(message) | Reply::Both { private: message, .. } => {
                (Manner::Private, message)
            }
            Reply::Public(message) => (Manner::Public, message),
            Reply::Update(message) => (Manner::Update, message),
            Reply::Form(form) => return Prepared::Form(letter::form(&form)),
        };
        let letter = Letter::write(&message, &self.pictures).await;
        Prepared::Letter(manner, letter.unwrap_or_else(|_| Letter::new(&message, None)))
    }

    async fn answer_at_once(&self, asker: Asker<'_>, prepared: Prepared) -> Result<(), Failure> {
        let response = match prepared {
            Prepared::Form(form) => Response::Modal(form),
            Prepared::Letter(manner, letter) if letter.weight() > HEAVY => {
                let defer = CreateInteractionResponseMessage::new();
                let defer = match manner {
                    Manner::Update => Response::Acknowledge,
                    _ => Response::Defer(defer.ephemeral(manner == Manner::Private)),
                };
                self.respond(asker, defer).await?;
                return self.amend(asker, letter).await;
            }
            Prepared::Letter(Manner::Update, letter) => {
                Response::UpdateMessage(letter.into_answer())
            }
            Prepared::Letter(manner, letter) => {
                Response::Message(letter.into_answer().ephemeral(manner == Manner::Private))
            }
        };
        match self.respond(asker, response).await {
            Err(failure) if failure.is_about_content() => {
                self.tell(asker, REFUSED).await.and(Err(failure))
            }
            answered => answered,
        }
    }

    /// Replaces the private word that the answer would follow.
    async fn answer_late(&self, asker: Asker<'_>, prepared: Prepared) -> Result<(), Failure> {
        let letter = match prepared {
            Prepared::Form(_) => Letter::saying(FORM_TOO_LATE),
            Prepared::Letter(Manner::Public, letter) => {
                // If it fails, he at least sees it.
                if self.follow_up(asker, letter.clone()).await.is_ok() {
                    let delete = || self.answers.delete_original_interaction_response(asker.token);
                    return persist(Instant::now() + AFTERWARDS, delete).await;
                }
                letter
            }
            Prepared::Letter(_, letter) => letter,
        };
        self.amend(asker, letter).await
    }

    /// It has no nonce, so it is tried once.
    async fn follow_up(&self, asker: Asker<'_>, letter: Letter) -> Result<(), Failure> {
        letter.into_follow_up().execute(&self.answers, (None, asker.token)).await?;
        Ok(())
    }

    async fn tell(&self, asker: Asker<'_>, words: &str) -> Result<(), Failure> {
        let message = Letter::saying(words).into_answer().ephemeral(true);
        self.respond(asker, Response::Message(message)).await
    }

    async fn respond(&self, asker: Asker<'_>, response: Response) -> Result<(), Failure> {
        let mut tries = 0;
        let call = || {
            tries += 1;
            response.clone().execute(&self.answers, (asker.id, asker.token))
        };
        let responded = timeout(DEADLINE * 2, persist(asker.asked + DEADLINE, call)).await;
        match responded.unwrap_or_else(|_| Err(Failure::Silence("it took too long".to_owned()))) {
            Err(failure) if tries > 1 && failure.code() == Some(code::ALREADY_ANSWERED) => Ok(()),
            responded => responded,
        }
    }

    async fn amend(&self, asker: Asker<'_>, letter: Letter) -> Result<(), Failure> {
        let amend = async |letter: Letter| {
            let edit = letter.into_answer_edit();
            let call = || edit.clone().execute(&self.answers, asker.token);
            persist(Instant::now() + AFTERWARDS, call).await.map(drop)
        };
        match amend(letter).await {
            Err(failure) if failure.is_about_content() => {
                amend(Letter::saying(REFUSED)).await.and(Err(failure))
            }
            amended => amended,
        }
    }
}

/// Repeats a call while its failures may pass and there is time.
pub(super) async fn persist<T, F>(until: Instant, mut call: impl FnMut() -> F) -> Result<T, Failure>
where
    F: Future<Output = serenity::Result<T>>,
{
    let mut pause = Duration::from_millis(25);
    loop {
        match call().await.map_err(Failure::from) {
            Err(failure) if failure.may_pass() && Instant::now() + pause < until => {
                sleep(pause).await;
                pause *= 2;
            }
            done => return done,
        }
    }
}
