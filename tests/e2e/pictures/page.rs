//! Messages as a page that looks much like Discord on a phone.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

use crate::standin::{Audience, File, Message, User};

pub fn of(messages: &[Arc<Message>], people: &[User]) -> String {
    let page = html! {
        (DOCTYPE)
        meta charset="utf-8";
        style { (PreEscaped(include_str!("page.css"))) }
        body style={ "width: " (super::WIDTH) "px" }
            onload="document.title = document.body.offsetHeight" {
            @for it in messages { (message(it, people)) }
        }
    };
    page.into_string()
}

fn message(message: &Message, people: &[User]) -> Markup {
    let private = matches!(message.audience, Audience::Ephemeral(_));
    let files = html! { @for it in &message.files { (file(it)) } };
    html! {
        article .private[private] {
            .avatar { "♞" }
            header {
                b { "Galloper" } span .app { "APP" }
                @if let Audience::Dm(_) = message.audience { small { "direct message" } }
            }
            p { (markdown(&message.content, people)) }
            @for embed in &message.embeds {
                @let colour = embed["color"].as_u64().unwrap_or_default();
                .embed style=(format!("border-color: #{colour:06x}")) {
                    h1 { (markdown(words(&embed["title"]), people)) }
                    p { (markdown(words(&embed["description"]), people)) }
                    (files)
                }
            }
            @if message.embeds.is_empty() { (files) }
            @for row in &message.rows {
                .row { @for it in list(&row["components"]) { (control(it)) } }
            }
            @if private { small { "Only you can see this" } }
        }
    }
}

fn file(file: &File) -> Markup {
    html! {
        @if file.name.ends_with(".png") {
            img src={ "data:image/png;base64," (BASE64_STANDARD.encode(&file.bytes)) };
        } @else {
            .file { (file.name) }
        }
    }
}

fn control(control: &Value) -> Markup {
    let picked = list(&control["options"]).iter().find(|it| it["default"] == true);
    let hint = picked.map_or(&control["placeholder"], |it| &it["label"]);
    html! {
        @if control["type"] == 2 {
            span class={ "button style" (control["style"]) } { (words(&control["label"])) }
        } @else {
            span .menu { (words(hint)) }
        }
    }
}

/// Only the marks that the bot writes, which it never nests.
fn markdown(source: &str, people: &[User]) -> Markup {
    let mut source = source.to_owned();
    for user in people {
        source = source.replace(&format!("<@{}>", user.id), &format!("**@{}**", user.name));
    }
    let (mut out, mut rest, mut open) = (String::new(), source.as_str(), None);
    while let Some(next) = rest.chars().next() {
        let marks = [("**", "b"), ("~~", "s"), ("`", "code")].into_iter();
        let mut marks = marks.filter(|(_, tag)| open.is_none_or(|open| open == *tag));
        if let Some((mark, tag)) = marks.find(|(mark, _)| rest.starts_with(mark)) {
            out += &format!("<{}{tag}>", if open.is_some() { "/" } else { "" });
            (open, rest) = (open.xor(Some(tag)), &rest[mark.len()..]);
            continue;
        }
        let escapes = next == '\\' && open != Some("code");
        let mut letters = rest.chars();
        out += &html! { (letters.nth(escapes.into()).unwrap_or(next)) }.0;
        rest = letters.as_str();
    }
    PreEscaped(out)
}

fn words(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
