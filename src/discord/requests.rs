//! Interactions as the service's requests.

use serenity::all::{
    self as discord, ActionRowComponent, Attachment, AuthorizingIntegrationOwner, ChannelType,
    CommandInteraction, ComponentInteraction, ComponentInteractionDataKind, MessageFlags,
    ModalInteraction, PartialChannel, Permissions, ResolvedOption, ResolvedValue,
};

use super::application::missing_permissions;
use super::commands::Target;
use super::failure::Failure;
use crate::engine::ask::{Answer, Draft, Upload};
use crate::engine::words::clip;
use crate::engine::{ArgKind, Refusal, User, UserId, ensure};
use crate::render::markdown::unmark_suits;
use crate::service::{Given, Input, Place, Request, Tap};
use crate::store::{ChannelId, GuildId};

/// serenity's three kinds of interaction have these fields, but no trait for them.
macro_rules! request {
    ($interaction:expr, $visiting:expr, $input:expr) => {{
        let (it, visiting) = ($interaction, $visiting);
        let member = it.member.as_ref();
        let held = it.app_permissions.filter(|_| it.guild_id.is_some() && !visiting);
        let managing = Permissions::MANAGE_GUILD | Permissions::ADMINISTRATOR;
        let place = Place {
            channel: ChannelId(it.channel_id.get()),
            guild: it.guild_id.map(|guild| GuildId(guild.get())),
            visiting,
            missing: held.map(|held| missing(held, it.channel.as_ref())).unwrap_or_default(),
            manager: member.and_then(|it| it.permissions).is_some_and(|it| it.intersects(managing)),
        };
        let user = user(&it.user, member.and_then(|member| member.nick.as_deref()));
        Request { id: it.id.get(), user, place, input: $input }
    }};
}

/// Without its files, which [`fetch_files`] brings.
pub fn of_command(
    command: &CommandInteraction,
    target: Target,
    given: &[ResolvedOption],
) -> Request {
    let Target { command: name, spec } = target;
    let answers = given.iter().filter_map(|option| {
        let arg = spec.arg(option.name)?;
        let answer = match option.value {
            ResolvedValue::String(text) if arg.kind == ArgKind::People => mentioned(text, command)
                .map_or_else(|| Answer::Typed(text.to_owned()), Answer::People),
            ResolvedValue::String(text) | ResolvedValue::Autocomplete { value: text, .. } => {
                Answer::Typed(unmark_suits(text.trim()))
            }
            ResolvedValue::Integer(number) => Answer::Number(number),
            ResolvedValue::Boolean(on) => Answer::Number(on.into()),
            ResolvedValue::User(person, member) => {
                Answer::User(user(person, member.and_then(|member| member.nick.as_deref())))
            }
            _ => return None,
        };
        Some((arg.name, answer))
    });
    let draft = Draft { answers: answers.collect(), typed: true, ..Draft::default() };
    let visiting = is_visiting(&command.authorizing_integration_owners.0);
    request!(command, visiting, Input::Command { command: name, spec, draft })
}

/// `None` unless the text is all mentions of users. Discord does not promise to send their names.
fn mentioned(text: &str, command: &CommandInteraction) -> Option<Vec<User>> {
    let resolved = &command.data.resolved;
    let words = text.split([' ', ',', ';', '&', '+']).flat_map(|word| word.split_inclusive('>'));
    let people = words.filter(|word| *word != "and").map(|word| {
        let id = word.strip_prefix("<@")?.trim_start_matches('!').strip_suffix('>')?;
        let id = discord::UserId::from(id.parse::<std::num::NonZeroU64>().ok()?);
        let nick = resolved.members.get(&id).and_then(|member| member.nick.as_deref());
        let unnamed = || User { id: UserId(id.get()), name: "somebody".to_owned() };
        Some(resolved.users.get(&id).map_or_else(unnamed, |person| user(person, nick)))
    });
    people.collect::<Option<Vec<_>>>().filter(|people| !people.is_empty())
}

pub fn of_tap(tap: &ComponentInteraction) -> Request {
    let resolved = &tap.data.resolved;
    let person = |id| {
        let nick = resolved.members.get(id).and_then(|member| member.nick.as_deref());
        Some(Given::Person(user(resolved.users.get(id)?, nick)))
    };
    let given = match &tap.data.kind {
        ComponentInteractionDataKind::StringSelect { values } => Given::Items(values.clone()),
        ComponentInteractionDataKind::UserSelect { values } => {
            values.first().and_then(person).unwrap_or(Given::Nothing)
        }
        _ => Given::Nothing,
    };
    let input = Tap { id: tap.data.custom_id.clone(), given, on_private: is_private(&tap.message) };
    request!(tap, is_visiting(&tap.authorizing_integration_owners.0), Input::Tap(input))
}

pub fn of_form(form: &ModalInteraction) -> Request {
    let boxes = form.data.components.iter().flat_map(|row| &row.components);
    let fields = boxes.filter_map(|component| match component {
        ActionRowComponent::InputText(input) => Some((
            input.custom_id.clone(),
            unmark_suits(input.value.as_deref().unwrap_or_default()),
        )),
        _ => None,
    });
    let input = Tap {
        id: form.data.custom_id.clone(),
        given: Given::Fields(fields.collect()),
        on_private: form.message.as_deref().is_some_and(is_private),
    };
    // serenity does not say who authorised a form. The command that opened it has checked that.
    request!(form, false, Input::Tap(input))
}

pub async fn fetch_files(
    client: &reqwest::Client,
    request: &mut Request,
    given: &[ResolvedOption<'_>],
) -> Result<(), Refusal> {
    let Input::Command { spec, draft, .. } = &mut request.input else { return Ok(()) };
    for option in given {
        if let ResolvedValue::Attachment(file) = option.value
            && let Some(arg) = spec.arg(option.name)
            && let ArgKind::File(most) = arg.kind
        {
            draft.answers.insert(arg.name, Answer::File(fetch(client, file, most).await?));
        }
    }
    Ok(())
}

async fn fetch(
    client: &reqwest::Client,
    file: &Attachment,
    most: usize,
) -> Result<Upload, Refusal> {
    let (name, size) = (clip(&file.filename, 100), file.size as usize);
    ensure!(
        size <= most,
        "“{name}” is {} kB, and the limit here is {} kB. Attach a smaller file.",
        size.div_ceil(1024),
        most / 1024
    );
    let download = async {
        let mut response = client.get(&file.url).send().await?.error_for_status()?;
        let mut bytes = Vec::with_capacity(size);
        while let Some(chunk) = response.chunk().await? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > most {
                return Err(Failure::Invalid("the file is larger than it said".to_owned()));
            }
        }
        Ok(bytes)
    };
    match download.await {
        Ok(bytes) => Ok(Upload { name, bytes: bytes.into() }),
        Err(failure) => {
            tracing::warn!(%failure, "an attachment could not be fetched");
            Err(Refusal(format!(
                "Discord would not hand over “{name}”, so nothing was changed. Attach it again."
            )))
        }
    }
}

fn user(user: &discord::User, nick: Option<&str>) -> User {
    User { id: UserId(user.id.get()), name: nick.unwrap_or(user.display_name()).to_owned() }
}

/// The file name of a card's picture. Discord leaves such a file out of the attachments.
pub fn only_picture(message: &discord::Message) -> Option<&str> {
    let address = &message.embeds.first()?.image.as_ref()?.url;
    let name = address.split('?').next()?.rsplit('/').next()?;
    message.attachments.iter().all(|file| file.filename == name).then_some(name)
}

/// A hand in a DM is not among them: only the courier writes that message.
fn is_private(message: &discord::Message) -> bool {
    message.flags.is_some_and(|flags| flags.contains(MessageFlags::EPHEMERAL))
}

fn is_visiting(owners: &[AuthorizingIntegrationOwner]) -> bool {
    let by_user = |owner: &_| matches!(owner, &AuthorizingIntegrationOwner::UserInstall(_));
    !owners.is_empty() && owners.iter().all(by_user)
}

fn missing(held: Permissions, channel: Option<&PartialChannel>) -> Vec<&'static str> {
    use ChannelType::{NewsThread, PrivateThread, PublicThread};
    let unneeded = match channel.map(|channel| channel.kind) {
        Some(PublicThread | PrivateThread | NewsThread) => Permissions::SEND_MESSAGES,
        _ => Permissions::SEND_MESSAGES_IN_THREADS,
    };
    missing_permissions(held | unneeded)
}
