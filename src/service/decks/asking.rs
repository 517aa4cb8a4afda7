//! Running a `/deck` verb's dialogue, and keeping what was typed while it asks a question.

use std::collections::BTreeMap;

use super::hands::HAND;
use super::{Decks, FROM_HAND, digest};
use crate::deck::table::{Action, Unfinished, VERBS, View};
use crate::engine::ask::Answer;
use crate::engine::{Ask, Refusal, UserId, refuse};
use crate::render::Message;
use crate::service::dialogue::{ButtonId, Call, Dialogue, Progress};

const STALE: &str = "The cards had moved on, so that did nothing.";

impl Decks {
    pub(super) fn talk<T>(
        &self,
        link: &ButtonId,
        view: &View,
        with: impl FnOnce(&Dialogue<Action>) -> T,
    ) -> T {
        let run = |ask: &mut Ask| ask.run(VERBS, view);
        let of_hand = FROM_HAND.contains(&link.spec.name);
        // A hand's list of cards shows that a button has been used. A list of decks does not.
        let decks = view.decks.iter().filter(|_| link.spec.arg("deck").is_some());
        let numbers: Vec<u32> = decks.map(|deck| deck.number).collect();
        let moment = (!of_hand).then(|| (numbers, self.saved.last_by(digest(view.me.id.0))));
        let mut freshness =
            serde_json::to_vec(&(self.saved.secret, view.me.id, moment)).unwrap_or_default();
        // An answer about one list must not be applied to a later one.
        if let Some(typed) = self.kept_text(view.me.id, link) {
            freshness.extend(serde_json::to_vec(typed).unwrap_or_default());
        }
        let home = of_hand.then(|| self.link(&HAND));
        with(&Dialogue { link: self.link(link.spec), freshness: &freshness, home, run: &run })
    }

    /// Completes the call with the text that was kept for it. Also says whether that text changed.
    pub(super) fn ask(&mut self, call: &mut Call) -> Result<(Progress<Action>, bool), Refusal> {
        let (user, spec) = (call.request.user.id, call.link.spec);
        let (view, is_tap) = (self.saved.table.view(&call.request.user), call.is_tap());
        let kept = self.kept_text(user, &call.link).cloned().unwrap_or_default();
        let answers = &mut call.link.draft.answers;
        if let Some(&Answer::Number(number)) = answers.get("deck") {
            let Some(place) = view.decks.iter().position(|deck| i64::from(deck.number) == number)
            else {
                refuse!("That deck has been put away. /deck status lists those that are left.")
            };
            answers.remove("deck");
            answers.extend((view.decks.len() > 1).then(|| ("deck", Answer::Picked(vec![place]))));
            call.link.stamp.clear();
        } else if is_tap {
            for (arg, text) in kept.iter().filter_map(|(name, text)| Some((spec.arg(name)?, text)))
            {
                answers.entry(arg.name).or_insert_with(|| Answer::Typed(text.clone()));
            }
        }

        let progress = self.talk(&call.link, &view, |talk| talk.advance(call));
        let (Progress::Asks(_, ask) | Progress::Opens(_, ask)) = &progress else {
            return Ok((progress, false));
        };
        let typed = spec.args.iter().filter_map(|arg| Some((arg.name, ask.draft.text(arg.name)?)));
        let typed = BTreeMap::from_iter(typed.map(|(arg, text)| (arg.to_owned(), text.to_owned())));
        if typed == kept || FROM_HAND.contains(&spec.name) {
            return Ok((progress, false));
        }
        let verb = spec.name.to_owned();
        self.saved.set_unfinished(
            user,
            (!typed.is_empty()).then_some(Unfinished { by: user, verb, typed }),
        );
        // The question is put again, for its buttons to be stamped with the new text.
        call.link.stamp.clear();
        Ok((self.talk(&call.link, &view, |talk| talk.advance(call)), true))
    }

    fn kept_text(&self, user: UserId, link: &ButtonId) -> Option<&BTreeMap<String, String>> {
        let kept = self.saved.unfinished(user).filter(|kept| kept.verb == link.spec.name)?;
        Some(&kept.typed)
    }

    pub(super) fn stale(&self, call: &Call) -> Message {
        match FROM_HAND.contains(&call.link.spec.name) {
            true => self.hand(call, vec![STALE.into()]).refusing(),
            false => Message::saying(STALE).refusing(),
        }
    }
}
