//! The service's commands as poise commands, and as Discord registers them.

use std::convert::Infallible;
use std::sync::Arc;

use poise::{ApplicationContext, BoxFuture, FrameworkError, FrameworkOptions};
use serde_json::{Value, json};
use serenity::all::{
    AutocompleteChoice, CommandOptionType, CommandType, CreateAutocompleteResponse, CreateCommand,
    CreateCommandOption, CurrentApplicationInfo, InstallationContext, InteractionContext,
};

use super::Bot;
use crate::engine::{Arg, ArgKind, Spec};
use crate::render::markdown::label;
use crate::render::message::limit;
use crate::service::commands::{self, Command};

type Context<'a> = ApplicationContext<'a, Arc<Bot>, Infallible>;
type Fault<'a> = FrameworkError<'a, Arc<Bot>, Infallible>;
type Slash = poise::Command<Arc<Bot>, Infallible>;

const HELP: usize = 100;
const OPTION_TEXT: usize = 6000;

const UNKNOWN: &str = "That command has changed. Reload Discord and type it again.";

/// What a poise command stands for. It is kept in `custom_data`.
#[derive(Clone, Copy)]
pub struct Target {
    pub command: &'static str,
    pub spec: &'static Spec,
}

pub fn framework_options() -> FrameworkOptions<Arc<Bot>, Infallible> {
    FrameworkOptions {
        commands: commands::all().iter().map(slash).collect(),
        on_error,
        // poise would otherwise remember every user and channel, for cooldowns that nothing has.
        manual_cooldowns: true,
        ..FrameworkOptions::default()
    }
}

/// The whole list of commands, given the one that Discord has now.
pub fn registration(application: &CurrentApplicationInfo, mut current: Vec<Value>) -> Vec<Value> {
    // An app with Activities has a Launch command, and a list without it is refused.
    current.retain(|command| command["type"] == u8::from(CommandType::PrimaryEntryPoint));
    // Discord takes commands for users' own installs only from an application that allows those.
    let user_install =
        application.integration_types_config.contains_key(&InstallationContext::User);
    let ours = commands::all().iter().map(|command| {
        let mut installs = vec![InstallationContext::Guild];
        let mut contexts = vec![InteractionContext::Guild, InteractionContext::BotDm];
        if command.anywhere && user_install {
            installs.push(InstallationContext::User);
            contexts.push(InteractionContext::PrivateChannel);
        }
        let options = match command.alone() {
            Some(spec) => options(spec),
            None => command.verbs.iter().map(|spec| subcommand(spec)).collect(),
        };
        // poise's own options can have neither a length nor choices that are words.
        let registered = CreateCommand::new(command.name).description(label(&command.help, HELP));
        json!(registered.set_options(options).integration_types(installs).contexts(contexts))
    });
    ours.chain(current).collect()
}

fn subcommand(spec: &Spec) -> CreateCommandOption {
    CreateCommandOption::new(CommandOptionType::SubCommand, spec.name, label(spec.help, HELP))
        .set_sub_options(options(spec))
}

fn options(spec: &Spec) -> Vec<CreateCommandOption> {
    let (required, optional): (Vec<_>, Vec<_>) = spec.args.iter().partition(|arg| arg.required);
    required.into_iter().chain(optional).map(option).collect()
}

fn option(arg: &Arg) -> CreateCommandOption {
    let of = |kind| CreateCommandOption::new(kind, arg.name, label(arg.help, HELP));
    let option = match arg.kind {
        ArgKind::Choice | ArgKind::Suggested(_) => {
            of(CommandOptionType::String).set_autocomplete(true)
        }
        ArgKind::Fixed(values) => {
            values.iter().fold(of(CommandOptionType::String), |option, (value, name)| {
                option.add_string_choice(label(name, limit::MENU_TEXT), *value)
            })
        }
        ArgKind::Text(most) => {
            of(CommandOptionType::String).max_length(most.min(OPTION_TEXT) as u16)
        }
        ArgKind::Switch => of(CommandOptionType::Boolean),
        ArgKind::Number => of(CommandOptionType::Integer),
        ArgKind::User => of(CommandOptionType::User),
        ArgKind::People => of(CommandOptionType::String),
        ArgKind::File(_) => of(CommandOptionType::Attachment),
    };
    option.required(arg.required)
}

/// Every command runs [`run`], which finds what to do in its `custom_data`.
fn slash(command: &'static Command) -> Slash {
    let leaf = |spec: &'static Spec| {
        let parameter = |arg: &Arg| {
            Some(poise::CommandParameter { name: arg.name.into(), ..run().parameters.pop()? })
        };
        Slash {
            name: spec.name.into(),
            parameters: spec.args.iter().filter_map(parameter).collect(),
            custom_data: Box::new(Target { command: command.name, spec }),
            ..run()
        }
    };
    let group = || Slash {
        name: command.name.into(),
        subcommands: command.verbs.iter().copied().map(leaf).collect(),
        ..run()
    };
    command.alone().map_or_else(group, leaf)
}

// Its parameter is the pattern for the real ones, whose values come in `context.args`.
#[poise::command(slash_command)]
async fn run(
    context: Context<'_>,
    #[autocomplete = "suggest"] _any_option: Option<String>,
) -> Result<(), Infallible> {
    let (bot, command) = (context.data(), context.interaction);
    match target(context) {
        Some(target) => bot.command(command, target, context.args).await,
        None => bot.refuse(command.id, &command.token, UNKNOWN).await,
    }
    Ok(())
}

async fn suggest(context: Context<'_>, _: &str) -> CreateAutocompleteResponse {
    let suggestions = match target(context) {
        Some(target) => context.data().suggest(context.interaction, target, context.args).await,
        None => Vec::new(),
    };
    let choices = suggestions.into_iter().take(limit::MENU_ITEMS);
    let choices =
        choices.map(|it| AutocompleteChoice::new(label(&it.label, limit::MENU_TEXT), it.value));
    CreateAutocompleteResponse::new().set_choices(choices.collect())
}

fn target(context: Context) -> Option<Target> {
    context.command().custom_data.downcast_ref().copied()
}

fn on_error(fault: Fault<'_>) -> BoxFuture<'_, ()> {
    Box::pin(async move {
        match fault {
            FrameworkError::UnknownInteraction { framework, interaction, .. } => {
                if interaction.data.autocomplete().is_none() {
                    framework.user_data.refuse(interaction.id, &interaction.token, UNKNOWN).await;
                }
            }
            // poise's account of it would quote what was typed.
            _ => tracing::error!("a command could not be dispatched"),
        }
    })
}
