//! Autocomplete. It runs the same dialogue as the buttons, so it can offer nothing that they do not.

use super::{Call, Dialogue};
use crate::engine::DialogueStop;
use crate::engine::ask::{Control, Offer};
use crate::engine::words::{clip, fold};
use crate::render::message::limit;
use crate::service::Suggestion;

impl<A> Dialogue<'_, A> {
    pub fn suggest(&self, call: &Call) -> Vec<Suggestion> {
        let (draft, arg) = (&call.link.draft, call.focused);
        let typed = draft.text(arg).unwrap_or_default();
        let mut others = draft.clone();
        others.answers.remove(arg);
        others.typing = Some((arg, typed.to_owned()));
        let (result, ask) = self.attempt(others);
        let mut lists = ask.lists.iter().chain(&ask.foreseen);
        let Some((_, offers)) = lists.find(|(listed, _)| *listed == arg) else {
            return Vec::new();
        };
        let takes_several = matches!(
            &result,
            Err(DialogueStop::Asks(question))
                if matches!(question.control, Control::Many { arg: asked, .. } if asked == arg)
        );
        let (before, last) = match typed.rsplit_once(',').filter(|_| takes_several) {
            Some((before, last)) => (format!("{}, ", before.trim()), fold(last)),
            None => (String::new(), fold(typed)),
        };
        let named: Vec<String> = before.split(',').map(fold).collect();
        let fits = |offer: &&Offer| {
            let label = fold(&offer.label);
            offer.is_open() && label.contains(&last) && !named.contains(&label)
        };
        let mut fitting: Vec<&Offer> = offers.iter().filter(fits).collect();
        fitting.sort_by_key(|offer| !fold(&offer.label).starts_with(&last));
        let suggestions = fitting.into_iter().map(|offer| {
            let value = format!("{before}{}", offer.label);
            let label = if before.is_empty() { offer.caption() } else { value.clone() };
            Suggestion { label: clip(&label, limit::MENU_TEXT), value }
        });
        let whole = |suggestion: &Suggestion| suggestion.value.chars().count() <= limit::MENU_TEXT;
        suggestions.filter(whole).take(limit::MENU_ITEMS).collect()
    }
}
