//! `/army show`: the order of battle as the asker may know it, with a button for each change.

use super::offers::Verbs;
use super::{find_latest, panel};
use crate::battle::army::lines;
use crate::engine::{Arg, Ask, Choice, DialogueStop, Side, Spec, Text};
use crate::game::{GameAccess, army};
use crate::render::{Button, Message};
use crate::service::dialogue::{Call, page_of};
use crate::service::{Reply, Result, Service, Suggestion};

pub const SHOW: Spec = Spec::new(
    "show",
    "Armies",
    "The order of battle as it stands, with strengths, notes and losses",
)
.args(&[Arg::choice("side", "Only this side")]);

impl Service {
    pub(in crate::service) async fn show_army(&self, call: &Call<'_>) -> Result<Reply> {
        let (home, access) = find_latest(&mut self.store.read().await?, call).await?;
        let (game, viewer) = (&access.game, access.game.actor(access.user.id));
        let (forces, mut ask) =
            (&*game.known_forces(&viewer), Ask::new(&SHOW, call.link.draft.clone()));
        let mut sides: Vec<Side> = game.sides().collect();
        sides.sort_by_key(|&side| !viewer.seats.iter().any(|&seat| forces[seat].side == side));
        match ask.choose("side", "", choices(&access)) {
            Ok(side) => sides = vec![side],
            Err(DialogueStop::Refused(refusal)) => return Err(refusal.into()),
            Err(DialogueStop::Asks(_)) => {}
        }
        let armies = sides.into_iter().map(|side| {
            // In fog the board does not say who plays whom.
            let players = game.fog().is_on().then(|| game.named(&game.line_up_for(&viewer, side)));
            Vec::from_iter(lines(forces, game.battle(), side, &viewer).into_iter().chain(players))
        });
        let armies = armies.collect::<Vec<_>>().join(&Text::default());

        let mut link = home.link("army", &SHOW);
        link.draft.answers = ask.draft.answers;
        let (page, turns) = page_of(armies, panel::PAGE, &link, call.link.page);
        let offered = Verbs::new(&home, &access);
        let changes = army::VERBS.iter().filter_map(|verb| {
            Some(Button::new(offered.shared("army", verb)?.link.id(), verb.spec.label))
        });
        let message = Message::card(format!("{} · armies", game.state().name), page);
        Ok(call
            .show(message.with_buttons(turns).with_buttons(changes.chain([home.back_to_panel()]))))
    }

    pub(in crate::service) async fn suggest_sides(
        &self,
        call: &Call<'_>,
    ) -> Result<Vec<Suggestion>> {
        let (_, access) = find_latest(&mut self.store.read().await?, call).await?;
        let names = access.game.forces().sides.iter();
        Ok(names.map(|name| Suggestion { label: name.clone(), value: name.clone() }).collect())
    }
}

fn choices(GameAccess { game, .. }: &GameAccess) -> impl Iterator<Item = Choice<Side>> {
    game.sides().map(|side| Choice::new(side, &game.forces().sides[side.0]))
}
