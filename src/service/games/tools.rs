//! The umpire's tools, in a menu of their own.

use super::find;
use super::offers::Verbs;
use crate::engine::Spec;
use crate::engine::ask::Draft;
use crate::game::verbs;
use crate::render::{Button, Menu, MenuItem, Message, Row};
use crate::service::dialogue::{Call, Intent};
use crate::service::{Reply, Result, Service};

pub const TOOLS: Spec =
    Spec::new("tools", "Umpire’s tools", "Pick from the tools that you can use just now");

impl Service {
    pub(in crate::service) async fn tools(&self, call: &Call<'_>) -> Result<Reply> {
        let (home, access) = find(&mut self.store.read().await?, call).await?;
        access.umpires()?;
        let offered = Verbs::new(&home, &access);
        // Without sight of a player's secrets, acting for him is only skipping him.
        let useful = |spec: &&Spec| spec.name != "act" || access.game.people().neutral;
        let items = verbs::UMPIRE.iter().map(|verb| &verb.spec).filter(useful).filter_map(|spec| {
            let opening = offered.opening(&home.link("umpire", spec), Draft::default())?;
            Some(MenuItem::new(opening.link.id(), spec.label, spec.help))
        });
        let id = home.panel_link().intent(Intent::Follow).id();
        let menu = Menu { id, hint: "Choose".to_owned(), items: items.collect(), min: 1, max: 1 };
        let said = "Correct a mistake, keep the game moving, or change who plays. \
            Everyone is told of each use.";
        let message = Message {
            rows: vec![Row::Menu(menu)],
            ..Message::card(TOOLS.label, vec![said.into()])
        };
        Ok(call.show(message.with_buttons([Button::new(home.panel_link().id(), "Back")])))
    }
}
