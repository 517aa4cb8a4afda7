//! `/game`, `/umpire` and each system's command.

use futures::FutureExt;

use super::dispatches::DISPATCHES;
use super::offers::GameVerb;
use super::{AGAIN, BOARD, DESK, EXPORT, LIST, LOG, NEW, TOOLS, armies, army};
use crate::engine::Spec;
use crate::game;
use crate::game::verbs::{self, SharedVerb};
use crate::service::route::{Command, Route};

pub fn game() -> Command {
    let routes = [
        Route::new(&NEW, |it, call| it.new_game(call).boxed()),
        shared(&verbs::JOIN),
        shared(&verbs::LEAVE),
        shared(&verbs::BACK),
        shared(&verbs::ASK),
        shared(&verbs::ANSWER),
        shared(&verbs::ROSTER),
        shared(&verbs::OPTION),
        shared(&verbs::START),
        Route::new(&BOARD, |it, call| it.board(call).boxed()),
        Route::new(&LOG, |it, call| it.log(call).boxed()),
        Route::new(&EXPORT, |it, call| it.export(call).boxed()).heavy_if(|_| true),
        Route::new(&LIST, |it, call| it.list(call).boxed()),
        shared(&game::dispatches::MESSAGE),
        Route::new(&DISPATCHES, |it, call| it.dispatches(call).boxed()),
        shared(&verbs::UNDO),
        shared(&verbs::END),
        Route::new(&AGAIN, |it, call| it.play_again(call).boxed()),
    ];
    Command::group("game", "Open, join and run this channel’s game", routes)
}

pub fn army() -> Command {
    let show = Route::new(&army::SHOW, |it, call| it.show_army(call).boxed())
        .suggests(|it, call| it.suggest_sides(call).boxed());
    let changes = game::army::VERBS.iter().chain([&verbs::LOAD_ARMY]).map(shared);
    let routes = [show].into_iter().chain(changes).chain(armies::routes());
    Command::group("army", "The order of battle, and armies saved for another day", routes)
}

pub fn umpire(contact: Route) -> Command {
    let tools = Route::new(&TOOLS, |it, call| it.tools(call).boxed());
    let desk = Route::new(&DESK, |it, call| it.desk(call).boxed());
    let routes = [tools, desk, contact].into_iter().chain(verbs::UMPIRE.iter().map(shared));
    Command::group("umpire", "The umpire’s tools", routes)
}

pub fn systems() -> impl Iterator<Item = Command> {
    crate::systems::ALL.iter().map(|rules| {
        let about = rules.about();
        let routes = rules.verbs().into_iter().map(|spec| acting(spec, GameVerb::System(about)));
        Command::group(about.id, format!("{}: {}", about.title, about.pitch), routes)
    })
}

pub fn shared(verb: &'static SharedVerb) -> Route {
    acting(&verb.spec, GameVerb::Shared(verb))
}

fn acting(spec: &'static Spec, verb: GameVerb) -> Route {
    Route::new(spec, move |it, call| it.act(call, verb).boxed())
        .suggests(move |it, call| it.suggest_for_game(call, verb).boxed())
}
