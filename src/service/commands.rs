//! Every command. Routing, Discord's registration, the terminal and the reference come from this.

use std::sync::LazyLock;

use futures::FutureExt;

use super::dialogue::Call;
pub use super::route::Command;
use super::route::Route;
use super::{
    Error, Request, Result, campaigns, contact, decks, games, help, me, rolls, secrets, tables,
};
use crate::engine::Spec;

pub fn all() -> &'static [Command] {
    static ALL: LazyLock<Vec<Command>> = LazyLock::new(|| {
        let help = Route::new(&help::HELP, |_, call| async { help::answer(call, all()) }.boxed());
        let others = [
            tables::command(),
            decks::command(),
            secrets::command(),
            games::commands::game(),
            Command::single(Route::new(&games::HAND, |it, call| it.any_hand(call).boxed())),
            games::map::command(),
            games::commands::army(),
            games::commands::umpire(contact::route()),
            campaigns::command(),
            Command::single(
                Route::new(&me::ME, |it, call| it.me(call).boxed()).heavy_if(me::is_export),
            )
            .anywhere(),
            Command::single(help).anywhere(),
        ];
        rolls::commands().into_iter().chain(others).chain(games::commands::systems()).collect()
    });
    &ALL
}

pub fn find(name: &str) -> Option<&'static Command> {
    all().iter().find(|command| command.name == name)
}

/// What a request calls, and the code that answers it.
pub(super) fn read(request: &Request) -> Result<(Call<'_>, &'static Command, &'static Route)> {
    let call = Call::read(request, lookup)?;
    let (command, route) = route(call.link.command, call.link.spec.name)
        .ok_or_else(|| Error::Broken("an undeclared command".to_owned()))?;
    Ok((call, command, route))
}

fn route(command: &str, verb: &str) -> Option<(&'static Command, &'static Route)> {
    let command = find(command)?;
    Some((command, command.routes.iter().find(|route| route.spec.name == verb)?))
}

/// The [`Lookup`](super::dialogue::Lookup) for buttons.
pub(super) fn lookup(command: &str, verb: &str) -> Option<(&'static str, &'static Spec)> {
    route(command, verb).map(|(command, route)| (command.name, route.spec))
}
