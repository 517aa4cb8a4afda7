//! An interaction on its way, and what the user got for it.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::interactions::{DEADLINE, Interaction};
use super::message::Message;
use super::shapes::{items, string};
use super::world::{Channel, PATIENCE, Shared, World};

/// How the bot's answer starts when the real one will follow. On a busy machine any answer may.
const STILL_TRYING: &str = "Still trying";

/// Awaiting it gives the answer, past any placeholder. No answer in 3 seconds fails the test.
#[derive(Clone)]
pub struct Pending {
    pub(super) shared: Arc<Shared>,
    pub(super) what: String,
    pub(super) event: Value,
    /// The interaction's.
    pub id: u64,
}

/// Dereferences to its message.
pub struct Answer {
    /// The time to the first response.
    pub took: Duration,
    /// Whether it changed the message that was tapped, and made no new one.
    pub in_place: bool,
    /// The message as the first response left it.
    pub first: Option<Arc<Message>>,
    /// The message as it stood when the answer was taken.
    pub message: Option<Arc<Message>>,
    pub form: Option<Form>,
    /// The names and values that autocomplete gave.
    pub suggestions: Vec<(String, String)>,
    awaits_follow_up: bool,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub title: String,
    pub custom_id: String,
    pub inputs: Vec<Input>,
    pub(super) channel: Channel,
    pub(super) source: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub label: String,
    pub custom_id: String,
    /// What is filled in already.
    pub value: String,
    /// What an empty box shows in grey.
    pub example: String,
    pub required: bool,
    pub min: usize,
    pub max: usize,
}

impl Pending {
    /// Delivers the same event once more, as Discord may.
    pub fn repeat(&self) {
        let world = &mut *self.shared.read();
        let interaction = world.interactions.get_mut(&self.id).expect("it was sent");
        interaction.excused = true;
        let guild = world.rooms[&interaction.channel].guild;
        (world.gateway).dispatch(guild, "INTERACTION_CREATE", &self.event);
    }

    /// The first response, though it be a defer or a placeholder.
    pub async fn first_response(&self) -> Answer {
        let answer = self.wait(PATIENCE, |_| true).await;
        answer.unwrap_or_else(|| self.fail())
    }

    /// The answer, or nothing if none came in time: for a bot that may be dead or cut off.
    pub async fn or_silence(self) -> Option<Answer> {
        self.wait(4 * DEADLINE, Answer::is_final).await
    }

    fn fail(&self) -> ! {
        let recent_history = self.shared.read().recent_history();
        panic!("{} got no answer\n{recent_history}", self.what);
    }

    async fn wait(&self, patience: Duration, is_enough: fn(&Answer) -> bool) -> Option<Answer> {
        let progress = self.shared.read().interactions[&self.id].progress.clone();
        let given_up = Instant::now() + patience;
        loop {
            let progressed = progress.notified();
            let deadline = {
                let world = self.shared.read();
                let interaction = &world.interactions[&self.id];
                match Answer::of(&world, interaction) {
                    Some(answer) if is_enough(&answer) => return Some(answer),
                    Some(_) => given_up,
                    None => {
                        let age = world.now() - interaction.sent;
                        Instant::now() + DEADLINE.saturating_sub(age)
                    }
                }
            };
            timeout_at(deadline, progressed).await.ok()?;
        }
    }
}

impl IntoFuture for Pending {
    type Output = Answer;
    type IntoFuture = BoxFuture<'static, Answer>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let answer = self.wait(PATIENCE, Answer::is_final).await;
            answer.unwrap_or_else(|| self.fail())
        })
    }
}

impl Answer {
    fn of(world: &World, interaction: &Interaction) -> Option<Self> {
        let (kind, took) = interaction.callback?;
        let text = |value: &Value| string(value).to_owned();
        let data = &interaction.data;
        let input = |input: &Value| Input {
            label: text(&input["label"]),
            custom_id: text(&input["custom_id"]),
            value: text(&input["value"]),
            example: text(&input["placeholder"]),
            required: input["required"] != false,
            min: input["min_length"].as_u64().unwrap_or(0) as usize,
            max: input["max_length"].as_u64().unwrap_or(4000) as usize,
        };
        let rows = items(&data["components"]).iter();
        let form = (kind == 9).then(|| Form {
            title: text(&data["title"]),
            custom_id: text(&data["custom_id"]),
            inputs: rows.map(|row| input(&row["components"][0])).collect(),
            channel: interaction.channel,
            source: interaction.source,
        });
        // An answer that was withdrawn gives way to the follow-up that replaced it.
        let original = interaction.original.map(|id| &world.messages[&id]);
        let written = interaction.written.map(|id| &world.messages[&id]);
        let is_answer = kind != 6 && !interaction.only_reset_menu;
        let stands = |message: &&Arc<Message>| is_answer && !message.deleted;
        let message = original.filter(stands).or(written).or(original).cloned();
        Some(Self {
            took,
            awaits_follow_up: interaction.only_reset_menu && written.is_none(),
            in_place: (message.as_ref()).is_some_and(|it| Some(it.id) == interaction.source),
            first: interaction.first.clone(),
            message,
            form,
            suggestions: (items(&data["choices"]).iter())
                .map(|choice| match &choice["value"] {
                    Value::String(value) => (text(&choice["name"]), value.clone()),
                    number => (text(&choice["name"]), number.to_string()),
                })
                .collect(),
        })
    }

    fn is_final(&self) -> bool {
        let message = self.message.as_ref();
        !self.awaits_follow_up
            && message.is_none_or(|it| !it.loading && !it.content.starts_with(STILL_TRYING))
    }

    #[track_caller]
    pub fn form(&self) -> &Form {
        match &self.form {
            Some(form) => form,
            None => panic!("the answer is no form: {self:?}"),
        }
    }
}

impl Deref for Answer {
    type Target = Message;

    #[track_caller]
    fn deref(&self) -> &Message {
        match &self.message {
            Some(message) => message,
            None => panic!("the answer is no message: {self:?}"),
        }
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.message, &self.form) {
            (Some(message), _) => message.fmt(out),
            (_, Some(form)) => form.fmt(out),
            _ => self.suggestions.fmt(out),
        }
    }
}
