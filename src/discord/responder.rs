//! The calls that answer one interaction.

use std::time::Duration;

use serenity::all::{
    Builder, CreateInteractionResponse as Response, CreateInteractionResponseMessage, CreateModal,
    Http, InteractionId,
};
use tokio::time::{Instant, timeout};

use super::failure::{Failure, code, persist};
use super::outgoing::OutgoingMessage;

const DEADLINE: Duration = Duration::from_secs(3);
/// How long an answer that follows is tried.
const AFTERWARDS: Duration = Duration::from_secs(60);
/// More bytes than this might not be uploaded in time.
const HEAVY: usize = 512 << 10;

const FORM_TOO_LATE: &str = "The bot was too slow to open the form. Nothing changed: try again.";
const REFUSED: &str = "Discord refused to show the answer. What you did may still have counted: \
                       /hand shows where things stand.";

#[derive(Clone, Copy)]
pub struct Responder<'a> {
    pub http: &'a Http,
    pub id: InteractionId,
    pub token: &'a str,
    pub asked: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ResponseKind {
    Private,
    Public,
    Update,
}

pub enum Prepared {
    OutgoingMessage(ResponseKind, OutgoingMessage),
    Form(CreateModal),
    Acknowledge,
}

impl Responder<'_> {
    pub async fn answer_at_once(self, prepared: Prepared) -> Result<(), Failure> {
        let response = match prepared {
            Prepared::Form(form) => Response::Modal(form),
            Prepared::Acknowledge => Response::Acknowledge,
            Prepared::OutgoingMessage(manner, letter) if letter.weight() > HEAVY => {
                let defer = CreateInteractionResponseMessage::new();
                let defer = match manner {
                    ResponseKind::Update => Response::Acknowledge,
                    _ => Response::Defer(defer.ephemeral(manner == ResponseKind::Private)),
                };
                self.respond(defer).await?;
                return self.amend(letter).await;
            }
            Prepared::OutgoingMessage(ResponseKind::Update, letter) => {
                Response::UpdateMessage(letter.into_answer())
            }
            Prepared::OutgoingMessage(manner, letter) => {
                Response::Message(letter.into_answer().ephemeral(manner == ResponseKind::Private))
            }
        };
        match self.respond(response).await {
            Err(failure) if failure.is_about_content() => {
                self.tell(REFUSED).await.and(Err(failure))
            }
            answered => answered,
        }
    }

    /// Replaces the private word that the answer would follow.
    pub async fn answer_late(self, prepared: Prepared) -> Result<(), Failure> {
        let letter = match prepared {
            Prepared::Form(_) => OutgoingMessage::saying(FORM_TOO_LATE),
            Prepared::Acknowledge => OutgoingMessage::saying("Done."),
            Prepared::OutgoingMessage(ResponseKind::Public, letter) => {
                // If it fails, he at least sees it.
                if self.follow_up(letter.clone()).await.is_ok() {
                    let delete = || self.http.delete_original_interaction_response(self.token);
                    return persist(Instant::now() + AFTERWARDS, delete).await;
                }
                letter
            }
            Prepared::OutgoingMessage(_, letter) => letter,
        };
        self.amend(letter).await
    }

    /// It has no nonce, so it is tried once.
    pub async fn follow_up(self, letter: OutgoingMessage) -> Result<(), Failure> {
        letter.into_follow_up().execute(self.http, (None, self.token)).await?;
        Ok(())
    }

    pub async fn tell(self, words: &str) -> Result<(), Failure> {
        let message = OutgoingMessage::saying(words).into_answer().ephemeral(true);
        self.respond(Response::Message(message)).await
    }

    /// It is tried once, since his next answer may be waiting for it.
    pub async fn retouch(self, letter: OutgoingMessage) -> Result<(), Failure> {
        letter.into_answer_edit().execute(self.http, self.token).await?;
        Ok(())
    }

    async fn respond(self, response: Response) -> Result<(), Failure> {
        let mut tries = 0;
        let call = || {
            tries += 1;
            response.clone().execute(self.http, (self.id, self.token))
        };
        let responded = timeout(DEADLINE * 2, persist(self.asked + DEADLINE, call)).await;
        match responded.unwrap_or_else(|_| Err(Failure::Silence("it took too long".to_owned()))) {
            Err(failure) if tries > 1 && failure.code() == Some(code::ALREADY_ANSWERED) => Ok(()),
            responded => responded,
        }
    }

    async fn amend(self, letter: OutgoingMessage) -> Result<(), Failure> {
        let amend = async |letter: OutgoingMessage| {
            let edit = letter.into_answer_edit();
            let call = || edit.clone().execute(self.http, self.token);
            persist(Instant::now() + AFTERWARDS, call).await.map(drop)
        };
        match amend(letter).await {
            Err(failure) if failure.is_about_content() => {
                amend(OutgoingMessage::saying(REFUSED)).await.and(Err(failure))
            }
            amended => amended,
        }
    }
}
