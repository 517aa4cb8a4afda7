//! A slash command and a tap, made alike.

use std::sync::Arc;

use super::{ButtonId, Intent, Lookup};
use crate::engine::ask::Answer;
use crate::engine::{ArgKind, Refusal};
use crate::game::battlefield::MapSources;
use crate::render::Message;
use crate::service::{Given, Input, Reply, Request};

#[derive(Clone)]
pub struct Call<'a> {
    pub request: &'a Request,
    /// With whatever the menu or the form gave.
    pub link: ButtonId,
    /// The places picked from a page of a long list.
    pub(super) ticked: Vec<usize>,
    /// In autocomplete, the option that is being typed.
    pub focused: &'static str,
    /// What the command's own handler has fetched for a verb that makes a map.
    pub map_sources: Option<Arc<MapSources>>,
}

impl<'a> Call<'a> {
    pub fn read(request: &'a Request, lookup: Lookup) -> Result<Self, Refusal> {
        Self::try_read(request, lookup).ok_or_else(|| {
            Refusal::new("That button is not one that this bot knows. /hand shows your panel.")
        })
    }

    fn try_read(request: &'a Request, lookup: Lookup) -> Option<Self> {
        let call = |link, ticked| Self { request, link, ticked, focused: "", map_sources: None };
        let tap = match &request.input {
            Input::Command { command, spec, draft } => {
                let link = ButtonId { draft: draft.clone(), ..ButtonId::new(command, spec, 0) };
                return Some(call(link, Vec::new()));
            }
            Input::Tap(tap) => tap,
        };
        let (mut link, mut ticked) = (ButtonId::read(&tap.id, lookup)?, Vec::new());
        let places = |items: &[String]| -> Option<Vec<usize>> {
            items.iter().map(|item| item.parse().ok()).collect()
        };
        match (link.intent, &tap.given) {
            (Intent::Follow, Given::Items(items)) => link = ButtonId::read(items.first()?, lookup)?,
            (Intent::Tick, Given::Items(items)) => ticked = places(items)?,
            (Intent::Pick(arg), given) => {
                let answer = match given {
                    Given::Items(items) => Answer::Picked(places(items)?),
                    Given::Person(user) => Answer::User(user.clone()),
                    _ => return None,
                };
                let arg = link.spec.args.get(arg)?.name;
                link = link.with(arg, answer).intent(Intent::Go).page(0);
            }
            (_, Given::Fields(fields)) => {
                for (name, text) in fields {
                    let arg = link.spec.arg(name)?.name;
                    link = link.typed(arg, text);
                }
            }
            _ => {}
        }
        Some(call(link, ticked))
    }

    pub fn with_map_sources(&self, sources: MapSources) -> Self {
        Self { map_sources: Some(Arc::new(sources)), ..self.clone() }
    }

    /// What was typed for an argument, or nothing.
    pub fn text(&self, arg: &str) -> &str {
        self.link.draft.text(arg).unwrap_or_default()
    }

    pub fn is_tap(&self) -> bool {
        matches!(self.request.input, Input::Tap(_))
    }

    pub fn is_form(&self) -> bool {
        matches!(&self.request.input, Input::Tap(tap) if matches!(tap.given, Given::Fields(_)))
    }

    pub fn show(&self, message: Message) -> Reply {
        self.request.show(message)
    }

    /// The free text that came with it, by argument. No button can carry it on.
    pub fn written(&self) -> Vec<(String, String)> {
        let is_text = |kind: &ArgKind| matches!(kind, ArgKind::Text(_) | ArgKind::Suggested(_));
        let args = self.link.spec.args.iter().filter(|arg| is_text(&arg.kind));
        let texts = args.filter_map(|arg| Some((arg.name, self.link.draft.text(arg.name)?)));
        texts.map(|(arg, text)| (arg.to_owned(), text.to_owned())).collect()
    }
}
