//! Messages and forms in Discord's own shapes.

use std::hash::{DefaultHasher, Hash, Hasher};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateButton,
    CreateEmbed, CreateInputText, CreateInteractionResponseFollowup,
    CreateInteractionResponseMessage, CreateMessage, CreateModal, CreateSelectMenu,
    CreateSelectMenuKind, CreateSelectMenuOption, EditAttachments, EditInteractionResponse,
    EditMessage, InputTextStyle, UserId,
};

use super::pictures::Pictures;
use crate::engine::Field;
use crate::engine::words::clip;
use crate::render::markdown::label;
use crate::render::message::limit;
use crate::render::pages::pages;
use crate::render::picture::unique_name;
use crate::render::{Button, Form, Menu, Message, Row, Style, Tone, markdown};
use crate::store;

/// As many mentions as the text of one message holds.
const PINGS: usize = 80;

/// A message that is ready to be sent by any route. Each route is told every part of it, since an
/// edit keeps the parts that it leaves out, and pings by default.
#[derive(Clone)]
pub struct OutgoingMessage {
    content: String,
    embeds: Vec<CreateEmbed>,
    rows: Vec<CreateActionRow>,
    files: Vec<CreateAttachment>,
    mentions: CreateAllowedMentions,
}

/// serenity's five builders of a message have these methods, but no trait for them.
macro_rules! filled {
    ($builder:expr, $outgoing:expr) => {
        $builder
            .content($outgoing.content)
            .embeds($outgoing.embeds)
            .components($outgoing.rows)
            .allowed_mentions($outgoing.mentions)
    };
}

impl OutgoingMessage {
    pub async fn with_picture(message: &Message, pictures: &Pictures) -> store::Result<Self> {
        let picture = match &message.picture {
            Some(picture) => pictures.file(picture).await?,
            None => None,
        };
        Ok(Self::new(message, picture))
    }

    /// For an edit of a message that has this picture already. `None` if it has other files too.
    pub fn keeping_picture(message: &Message) -> Option<KeptPicture> {
        let name = unique_name(message.picture.as_ref()?);
        let outgoing = Self::new(message, Some(CreateAttachment::bytes([], name)));
        (outgoing.files.len() == 1).then_some(KeptPicture(outgoing))
    }

    pub fn saying(words: &str) -> Self {
        Self::new(&Message::saying(words), None)
    }

    pub fn new(message: &Message, picture: Option<CreateAttachment>) -> Self {
        let pinged = message.pings.iter().filter(|user| user.0 != 0).take(PINGS);
        let mut pinged: Vec<_> = pinged.map(|user| UserId::new(user.0)).collect();
        pinged.sort_unstable();
        pinged.dedup();
        let names: Vec<_> = pinged.iter().map(|user| format!("<@{user}>")).collect();
        let files = message.files.iter();
        let mut outgoing = Self {
            content: names.join(" "),
            embeds: Vec::new(),
            rows: message.rows.iter().map(row).collect(),
            files: files.map(|it| CreateAttachment::bytes(&*it.text, &it.name)).collect(),
            mentions: CreateAllowedMentions::new().users(pinged),
        };
        let body = markdown::lines(&message.lines);
        let plain =
            if names.is_empty() { body.clone() } else { format!("{} {body}", outgoing.content) };
        if message.title.is_none() && fits(&plain, limit::CONTENT) {
            outgoing.content = plain;
        } else {
            outgoing.add_card(message, body, picture.as_ref());
        }
        outgoing.files.extend(picture);
        outgoing
    }

    fn add_card(
        &mut self,
        message: &Message,
        mut body: String,
        picture: Option<&CreateAttachment>,
    ) {
        if !fits(&body, limit::CARD) {
            let first = pages(message.lines.clone(), limit::CARD - 100).into_iter().next();
            body = markdown::lines(&first.unwrap_or_default()) + "\nThe whole text is attached.";
            let whole: String = message.lines.iter().map(|line| format!("{line}\n")).collect();
            self.files.push(CreateAttachment::bytes(whole, "message.txt"));
        }
        let mut card = CreateEmbed::new().colour(match message.tone {
            Tone::Calm => 0x3b_6e_a5,
            Tone::Urgent => 0xe0_a0_30,
            Tone::Still => 0x80_84_8e,
        });
        if let Some(title) = &message.title {
            card = card.title(markdown::escape(title));
        }
        if !body.trim().is_empty() {
            card = card.description(body);
        }
        if let Some(picture) = picture {
            card = card.attachment(&picture.filename);
        }
        self.embeds.push(card);
    }

    /// How many bytes of files it carries.
    pub fn upload_size(&self) -> usize {
        self.files.iter().map(|file| file.data.len()).sum()
    }

    pub fn into_message(self) -> CreateMessage {
        filled!(CreateMessage::new(), self).files(self.files)
    }

    pub fn into_edit(self) -> EditMessage {
        filled!(EditMessage::new(), self).attachments(replacing(self.files))
    }

    /// As an update it drops the files that were there.
    pub fn into_answer(self) -> CreateInteractionResponseMessage {
        filled!(CreateInteractionResponseMessage::new(), self).files(self.files)
    }

    pub fn into_answer_edit(self) -> EditInteractionResponse {
        filled!(EditInteractionResponse::new(), self).attachments(replacing(self.files))
    }

    pub fn into_follow_up(self) -> CreateInteractionResponseFollowup {
        filled!(CreateInteractionResponseFollowup::new(), self).files(self.files)
    }
}

/// An edit that leaves the message's files as they are, by not naming any.
pub struct KeptPicture(OutgoingMessage);

impl KeptPicture {
    pub fn into_edit(self) -> EditMessage {
        filled!(EditMessage::new(), self.0)
    }

    /// serenity's builder of an update always names the files.
    pub fn into_update(self) -> Value {
        let OutgoingMessage { content, embeds, rows, mentions, .. } = self.0;
        let data = json!({
            "content": content, "embeds": embeds, "components": rows, "allowed_mentions": mentions,
        });
        json!({ "type": 7, "data": data })
    }
}

fn fits(text: &str, most: usize) -> bool {
    text.encode_utf16().count() <= most
}

fn replacing(files: Vec<CreateAttachment>) -> EditAttachments {
    files.into_iter().fold(EditAttachments::new(), EditAttachments::add)
}

fn row(row: &Row) -> CreateActionRow {
    match row {
        Row::Buttons(buttons) => CreateActionRow::Buttons(buttons.iter().map(button).collect()),
        Row::Menu(list) => CreateActionRow::SelectMenu(menu(list)),
        Row::People { id, hint } => {
            let people = CreateSelectMenuKind::User { default_users: None };
            CreateActionRow::SelectMenu(
                CreateSelectMenu::new(id, people).placeholder(label(hint, limit::MENU_TEXT)),
            )
        }
    }
}

fn button(button: &Button) -> CreateButton {
    CreateButton::new(&button.id).label(label(&button.label, limit::LABEL)).style(
        match button.style {
            Style::Bright => ButtonStyle::Primary,
            Style::Plain => ButtonStyle::Secondary,
            Style::On => ButtonStyle::Success,
            Style::Grave => ButtonStyle::Danger,
        },
    )
}

fn menu(menu: &Menu) -> CreateSelectMenu {
    let options = menu.items.iter().map(|item| {
        let option = CreateSelectMenuOption::new(label(&item.label, limit::MENU_TEXT), &item.value);
        let option = option.default_selection(item.ticked);
        if item.note.is_empty() {
            option
        } else {
            option.description(label(&item.note, limit::MENU_TEXT))
        }
    });
    let count = |count: usize| count.min(menu.items.len()).min(limit::MENU_ITEMS) as u8;
    CreateSelectMenu::new(&menu.id, CreateSelectMenuKind::String { options: options.collect() })
        .placeholder(label(&menu.hint, limit::MENU_TEXT))
        .min_values(count(menu.min))
        .max_values(count(menu.max))
}

pub fn form(form: &Form) -> CreateModal {
    let rows = form.fields.iter().map(|field| CreateActionRow::InputText(input(field)));
    // A phone shows what a form held when it first saw its id, so the id varies with the contents.
    // A button's id may have any suffix, and leaves room for one.
    let mut contents = DefaultHasher::new();
    format!("{form:?}").hash(&mut contents);
    let suffix = URL_SAFE_NO_PAD.encode(contents.finish().to_be_bytes());
    let id = format!("{}:{suffix}", form.id).chars().take(limit::ID).collect::<String>();
    CreateModal::new(id, label(&form.title, limit::FORM_LABEL)).components(rows.collect())
}

fn input(field: &Field) -> CreateInputText {
    // Discord refuses a box that opens with more than it takes.
    let most = field.most.max(field.value.chars().count()).clamp(1, limit::FORM_TEXT);
    let style = if field.most > 100 { InputTextStyle::Paragraph } else { InputTextStyle::Short };
    let mut input = CreateInputText::new(style, label(&field.label, limit::FORM_LABEL), field.arg)
        .required(field.required)
        .max_length(most as u16);
    if !field.example.is_empty() {
        input = input.placeholder(label(&field.example, limit::MENU_TEXT));
    }
    if !field.value.is_empty() {
        input = input.value(clip(&field.value, most));
    }
    input
}
