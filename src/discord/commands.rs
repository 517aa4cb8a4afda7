//! The service's commands as poise commands, and as Discord registers them.

use std::convert::Infallible;
use std::sync::Arc;

use poise::{ApplicationContext, BoxFuture, FrameworkContext, FrameworkError, FrameworkOptions};
use serenity::all::{
    AutocompleteChoice, CommandOptionType, CreateAutocompleteResponse, CreateCommand,
    CreateCommandOption, FullEvent, InstallationContext, Interaction, InteractionContext,
};

use super::Bot;
use crate::engine::words::clip;
use crate::engine::{Arg, ArgKind, Spec};
use crate::render::message::limit;
use crate::service::commands::{self, Command};

type Context<'a> = ApplicationContext<'a, Arc<Bot>, Infallible>;
type Fault<'a> = FrameworkError<'a, Arc<Bot>, Infallible>;
type Slash = poise::Command<Arc<Bot>, Infallible>;

const HELP: usize = 100;
const OPTION_TEXT: usize = 6000;

/// What a poise command stands for. It rides in `custom_data`.
#[derive(Clone, Copy)]
pub struct Target {
    pub command: &'static str,
    pub spec: &'static Spec,
}

pub fn framework_options() -> FrameworkOptions<Arc<Bot>, Infallible> {
    FrameworkOptions {
        commands: commands::all().iter().map(slash).collect(),
        event_handler: on_event,
        on_error,
        initialize_owners: false,
        ..FrameworkOptions::default()
    }
}

/// Discord takes commands for users' own installs only from an application that allows those.
pub fn registration(user_install: bool) -> Vec<CreateCommand> {
    let registered = commands::all().iter().filter_map(|command| {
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
        let registered = slash(command).create_as_slash_command()?.set_options(options);
        Some(registered.integration_types(installs).contexts(contexts))
    });
    registered.collect()
}

fn subcommand(spec: &Spec) -> CreateCommandOption {
    CreateCommandOption::new(CommandOptionType::SubCommand, spec.name, clip(spec.help, HELP))
        .set_sub_options(options(spec))
}

fn options(spec: &Spec) -> Vec<CreateCommandOption> {
    let (required, optional): (Vec<_>, Vec<_>) = spec.args.iter().partition(|arg| arg.required);
    required.into_iter().chain(optional).map(option).collect()
}

fn option(arg: &Arg) -> CreateCommandOption {
    let of = |kind| CreateCommandOption::new(kind, arg.name, clip(arg.help, HELP));
    let option = match arg.kind {
        ArgKind::Choice => of(CommandOptionType::String).set_autocomplete(true),
        ArgKind::Fixed(values) => {
            values.iter().fold(of(CommandOptionType::String), |option, (value, label)| {
                option.add_string_choice(clip(label, limit::MENU_TEXT), *value)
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

fn slash(command: &'static Command) -> Slash {
    let leaf = |spec: &'static Spec| Slash {
        name: spec.name.into(),
        slash_action: Some(on_command),
        parameters: spec.args.iter().map(parameter).collect(),
        custom_data: Box::new(Target { command: command.name, spec }),
        ..Slash::default()
    };
    let slash = command.alone().map_or_else(
        || Slash {
            name: command.name.into(),
            slash_action: Some(on_command),
            subcommands: command.verbs.iter().copied().map(leaf).collect(),
            ..Slash::default()
        },
        leaf,
    );
    Slash { description: Some(clip(&command.help, HELP).into()), ..slash }
}

fn parameter(arg: &Arg) -> poise::CommandParameter<Arc<Bot>, Infallible> {
    poise::CommandParameter {
        name: arg.name.into(),
        name_localizations: Default::default(),
        description: Some(arg.help.into()),
        description_localizations: Default::default(),
        required: arg.required,
        channel_types: None,
        choices: Default::default(),
        type_setter: Some(|option| option),
        autocomplete_callback: Some(on_autocomplete),
        __non_exhaustive: (),
    }
}

fn target(context: Context) -> Option<Target> {
    context.command().custom_data.downcast_ref().copied()
}

fn on_command(context: Context<'_>) -> BoxFuture<'_, Result<(), Fault<'_>>> {
    Box::pin(async move {
        context.data().command(context.interaction, target(context), context.args).await;
        Ok(())
    })
}

fn on_autocomplete<'a>(
    context: Context<'a>,
    _: &'a str,
) -> BoxFuture<'a, CreateAutocompleteResponse> {
    Box::pin(async move {
        let suggestions = match target(context) {
            Some(target) => context.data().suggest(context.interaction, target, context.args).await,
            None => Vec::new(),
        };
        let choices = suggestions.into_iter().take(limit::MENU_ITEMS);
        let choices = choices.map(|choice| AutocompleteChoice::new(choice.label, choice.value));
        CreateAutocompleteResponse::new().set_choices(choices.collect())
    })
}

fn on_event<'a>(
    framework: FrameworkContext<'a, Arc<Bot>, Infallible>,
    event: &'a FullEvent,
) -> BoxFuture<'a, Result<(), Infallible>> {
    Box::pin(async move {
        let bot = framework.user_data;
        match event {
            FullEvent::InteractionCreate { interaction: Interaction::Component(tap) } => {
                bot.tap(tap).await;
            }
            FullEvent::InteractionCreate { interaction: Interaction::Modal(form) } => {
                bot.submit(form).await;
            }
            FullEvent::Ready { data_about_bot: ready } => {
                tracing::info!(name = ready.user.name, servers = ready.guilds.len(), "logged in");
                bot.gateway.logged_in.notify_one();
            }
            _ => {}
        }
        Ok(())
    })
}

fn on_error(fault: Fault<'_>) -> BoxFuture<'_, ()> {
    Box::pin(async move {
        match fault {
            FrameworkError::UnknownInteraction { framework, interaction, .. } => {
                if interaction.data.autocomplete().is_none() {
                    framework.user_data.command(interaction, None, &[]).await;
                }
            }
            // poise's account of it would quote what was typed.
            _ => tracing::error!("a command could not be dispatched"),
        }
    })
}
