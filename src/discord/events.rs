//! Routes the gateway's events, including those that serenity could not parse.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use poise::{FrameworkContext, FrameworkOptions};
use serde::Deserialize;
use serde_json::Value;
use serenity::all::{
    Context, Event, FullEvent, Interaction, InteractionId, RawEventHandler, UnknownEvent,
};

use super::Bot;

/// Parts of a user that the bot never reads, and that serenity parses more strictly than Discord's
/// specification allows.
const ORNAMENTS: [&str; 3] = ["avatar_decoration_data", "collectibles", "primary_guild"];

const UNREADABLE: &str = "The bot could not read what Discord sent, so that did nothing. \
                          If it happens again, tell whoever hosts the bot.";

pub struct Events {
    /// It is set before the client logs in. The bot is made from the client, so it comes later.
    pub bot: Arc<OnceLock<Arc<Bot>>>,
    pub options: FrameworkOptions<Arc<Bot>, Infallible>,
}

#[serenity::async_trait]
impl RawEventHandler for Events {
    async fn raw_event(&self, context: Context, event: Event) {
        let Some(bot) = self.bot.get() else { return };
        let interaction = match event {
            Event::InteractionCreate(event) => Some(event.interaction),
            Event::Unknown(event) => salvage(bot, event).await,
            Event::Ready(event) => {
                let (name, servers) = (&event.ready.user.name, event.ready.guilds.len());
                tracing::info!(name, servers, "logged in");
                return bot.gateway.logged_in.notify_one();
            }
            _ => None,
        };
        match interaction {
            Some(Interaction::Component(tap)) => bot.tap(&tap).await,
            Some(Interaction::Modal(form)) => bot.submit(&form).await,
            Some(interaction) => {
                let framework = FrameworkContext {
                    serenity_context: &context,
                    bot_id: interaction.application_id().get().into(),
                    options: &self.options,
                    user_data: bot,
                    shard_manager: &bot.gateway.manager,
                };
                poise::dispatch_event(framework, FullEvent::InteractionCreate { interaction })
                    .await;
            }
            None => {}
        }
    }
}

async fn salvage(
    bot: &Bot,
    UnknownEvent { kind, mut value, .. }: UnknownEvent,
) -> Option<Interaction> {
    remove_ornaments(&mut value);
    if let Ok(interaction) = Interaction::deserialize(&value) {
        return Some(interaction);
    }
    // serde's error is left out, since it may quote what was typed.
    tracing::warn!(kind, "an event could not be parsed");
    let is_autocomplete = value["type"] == 4;
    let token = value["token"].as_str().filter(|_| !is_autocomplete)?;
    bot.refuse(InteractionId::deserialize(&value["id"]).ok()?, token, UNREADABLE).await;
    None
}

fn remove_ornaments(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields.retain(|name, _| !ORNAMENTS.contains(&name.as_str()));
            fields.values_mut().for_each(remove_ornaments);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_ornaments),
        _ => {}
    }
}
