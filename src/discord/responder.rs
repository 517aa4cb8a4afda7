//! The calls that answer one interaction.

use std::time::Duration;

use serde_json::{Value, json};
use serenity::all::{
    Builder, CreateInteractionResponse as Response, CreateInteractionResponseMessage, CreateModal,
    Http, InteractionId,
};
use tokio::time::{Instant, timeout};

use super::failure::{Failure, code, retry};
use super::outgoing::OutgoingMessage;
use crate::render::Message;
use crate::render::picture::unique_name;

const DEADLINE: Duration = Duration::from_secs(3);
/// How long a follow-up or an edit of the answer is retried.
const AFTERWARDS: Duration = Duration::from_secs(60);
/// More bytes than this might not be uploaded in time.
const LARGE_UPLOAD: usize = 512 << 10;

const FORM_TOO_LATE: &str = "The bot was too slow to open the form. Nothing changed: try again.";
const REFUSED: &str = "Discord refused to show the answer. What you did may still have counted: \
                       /hand shows where things stand.";

#[derive(Clone, Copy)]
pub struct Responder<'a> {
    pub http: &'a Http,
    pub id: InteractionId,
    pub token: &'a str,
    pub received: Instant,
    /// A menu keeps its pick, and ignores the same pick again, until an answer updates its message.
    pub from_menu: bool,
    /// The file name of the picture in the message that was tapped, if that is its only file.
    pub picture: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ResponseKind {
    Private,
    Public,
    Update,
}

pub enum Prepared {
    Message(ResponseKind, OutgoingMessage),
    Form(CreateModal),
    Acknowledge,
}

impl Responder<'_> {
    pub async fn answer_at_once(self, prepared: Prepared) -> Result<(), Failure> {
        let response = match prepared {
            Prepared::Form(form) => Response::Modal(form),
            Prepared::Acknowledge => Response::Acknowledge,
            Prepared::Message(kind, message) if self.from_menu && kind != ResponseKind::Update => {
                self.reset_menu().await?;
                return match kind {
                    ResponseKind::Public => self.follow_up_publicly(message).await,
                    _ => follow_up_privately(self.http, self.token, message).await,
                };
            }
            Prepared::Message(kind, message) if message.upload_size() > LARGE_UPLOAD => {
                let defer = CreateInteractionResponseMessage::new();
                let defer = match kind {
                    ResponseKind::Update => Response::Acknowledge,
                    _ => Response::Defer(defer.ephemeral(kind == ResponseKind::Private)),
                };
                self.respond(defer).await?;
                return self.edit(message).await;
            }
            Prepared::Message(ResponseKind::Update, message) => {
                Response::UpdateMessage(message.into_answer())
            }
            Prepared::Message(kind, message) => {
                Response::Message(message.into_answer().ephemeral(kind == ResponseKind::Private))
            }
        };
        match self.respond(response).await {
            Err(failure) if failure.is_about_content() => {
                self.tell(REFUSED).await.and(Err(failure))
            }
            answered => answered,
        }
    }

    /// Updates the tapped message without an upload. `None` unless it has this picture already.
    pub async fn update_around_picture(self, message: &Message) -> Option<Result<(), Failure>> {
        let shown = self.picture?;
        message.picture.as_ref().filter(|picture| unique_name(picture) == shown)?;
        let updated = self.respond_raw(OutgoingMessage::keeping_picture(message)?.into_update());
        Some(updated.await).filter(|it| !it.as_ref().is_err_and(Failure::is_about_content))
    }

    /// Replaces the interim answer.
    pub async fn answer_late(self, prepared: Prepared) -> Result<(), Failure> {
        let message = match prepared {
            Prepared::Form(_) => OutgoingMessage::saying(FORM_TOO_LATE),
            Prepared::Acknowledge => OutgoingMessage::saying("Done."),
            Prepared::Message(ResponseKind::Public, message) => {
                // If the follow-up fails, the user at least sees the message in private.
                if self.follow_up_publicly(message.clone()).await.is_ok() {
                    let delete = || self.http.delete_original_interaction_response(self.token);
                    return retry(Instant::now() + AFTERWARDS, delete).await;
                }
                message
            }
            Prepared::Message(_, message) => message,
        };
        self.edit(message).await
    }

    /// It has no nonce and a retry could double it, so it is tried once.
    pub async fn follow_up_publicly(self, message: OutgoingMessage) -> Result<(), Failure> {
        message.into_follow_up().execute(self.http, (None, self.token)).await?;
        Ok(())
    }

    pub async fn tell(self, words: &str) -> Result<(), Failure> {
        let message = OutgoingMessage::saying(words).into_answer().ephemeral(true);
        self.respond(Response::Message(message)).await
    }

    /// It is not retried, since the user's next answer may be waiting for it.
    pub async fn edit_once(self, message: OutgoingMessage) -> Result<(), Failure> {
        message.into_answer_edit().execute(self.http, self.token).await?;
        Ok(())
    }

    async fn edit(self, message: OutgoingMessage) -> Result<(), Failure> {
        send_or_explain(message, |it| it.into_answer_edit().execute(self.http, self.token)).await
    }

    /// An update that changes nothing. serenity's builder would delete the message's files.
    async fn reset_menu(self) -> Result<(), Failure> {
        self.respond_raw(json!({ "type": 7, "data": {} })).await
    }

    async fn respond_raw(self, body: Value) -> Result<(), Failure> {
        let (id, token) = (self.id, self.token);
        self.in_time(|| self.http.create_interaction_response(id, token, &body, Vec::new())).await
    }

    async fn respond(self, response: Response) -> Result<(), Failure> {
        self.in_time(|| response.clone().execute(self.http, (self.id, self.token))).await
    }

    /// Retries a first response until the deadline.
    async fn in_time<F>(self, call: impl Fn() -> F) -> Result<(), Failure>
    where
        F: Future<Output = serenity::Result<()>>,
    {
        let mut tries = 0;
        let call = || {
            tries += 1;
            call()
        };
        let responded = timeout(DEADLINE * 2, retry(self.received + DEADLINE, call)).await;
        match responded.unwrap_or_else(|_| Err(Failure::NoResponse("it took too long".to_owned())))
        {
            Err(failure) if tries > 1 && failure.code() == Some(code::ALREADY_ANSWERED) => Ok(()),
            responded => responded,
        }
    }
}

pub async fn follow_up_privately(
    http: &Http,
    token: &str,
    message: OutgoingMessage,
) -> Result<(), Failure> {
    send_or_explain(message, |it| it.into_follow_up().ephemeral(true).execute(http, (None, token)))
        .await
}

/// Retries a call, and sends a note in place of a message whose content Discord refuses.
async fn send_or_explain<T, F>(
    message: OutgoingMessage,
    call: impl Fn(OutgoingMessage) -> F,
) -> Result<(), Failure>
where
    F: Future<Output = serenity::Result<T>>,
{
    let until = Instant::now() + AFTERWARDS;
    match retry(until, || call(message.clone())).await.map(drop) {
        Err(failure) if failure.is_about_content() => {
            retry(until, || call(OutgoingMessage::saying(REFUSED))).await.and(Err(failure))
        }
        sent => sent,
    }
}
