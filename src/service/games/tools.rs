//! The umpire's tools, in a menu of their own.

use super::offers::Verbs;
use super::{campaign, find};
use crate::engine::Spec;
use crate::game::verbs;
use crate::render::{Menu, MenuItem, Message, Row};
use crate::service::dialogue::{Call, Intent};
use crate::service::{Reply, Result, Service};

pub const TOOLS: Spec =
    Spec::new("tools", "Umpire’s tools", "Pick from the tools that you can use just now");

impl Service {
    pub(in crate::service) async fn tools(&self, call: &Call<'_>) -> Result<Reply> {
        let mut db = self.store.read().await?;
        let (home, mut access) = find(&mut db, call).await?;
        campaign::load_rights(&mut db, &home, &mut access).await?;
        access.umpires()?;
        access.rewind_points = db.rewind_points(home.id).await?;
        let offered = Verbs::new(&home, &access);
        // Without sight of a player's secrets, acting for them is only skipping them.
        let neutral = access.sees_all();
        let useful =
            verbs::UMPIRE.iter().filter(|verb| neutral || verb.spec.name != verbs::ACT.spec.name);
        let items = useful.filter_map(|verb| {
            let link = offered.shared("umpire", verb)?.link;
            Some(MenuItem::new(link.id(), link.spec.label, link.spec.help))
        });
        let id = home.panel_link().intent(Intent::Follow).id();
        let menu = Menu { id, hint: "Choose".to_owned(), items: items.collect(), min: 1, max: 1 };
        let said = "Correct a mistake, keep the game moving, or change who plays. \
            Everyone is told of each use, but for a neutral umpire’s dispatches and verdicts.";
        let message = Message {
            rows: vec![Row::Menu(menu)],
            ..Message::card(TOOLS.label, vec![said.into()])
        };
        Ok(call.show(message.with_buttons([home.back_to_panel()])))
    }
}
