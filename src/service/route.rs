//! A command as data: its subcommands, each with the code that answers it.

use futures::future::BoxFuture;

use super::dialogue::Call;
use super::{Reply, Result, Service, Suggestion};
use crate::engine::Spec;

type Pending<'a, T> = BoxFuture<'a, Result<T>>;
type Handler<T> = Box<dyn for<'a> Fn(&'a Service, &'a Call<'a>) -> Pending<'a, T> + Send + Sync>;

pub struct Command {
    pub name: &'static str,
    /// At most 100 characters.
    pub help: String,
    /// Its subcommands, or one spec of the command's own name if it has none.
    pub verbs: Vec<&'static Spec>,
    /// It also works where the bot is only a user's own app.
    pub anywhere: bool,
    pub(super) routes: Vec<Route>,
}

pub(super) struct Route {
    pub spec: &'static Spec,
    pub answer: Handler<Reply>,
    /// Autocomplete for the option that is `focused`.
    pub suggest: Option<Handler<Vec<Suggestion>>>,
    /// Whether a call reads a whole log, and so waits for a turn.
    pub is_heavy: fn(&Call) -> bool,
}

impl Command {
    pub(super) fn group(
        name: &'static str,
        help: impl Into<String>,
        routes: impl IntoIterator<Item = Route>,
    ) -> Self {
        let routes = Vec::from_iter(routes);
        let verbs = routes.iter().map(|route| route.spec).collect();
        Self { name, help: help.into(), verbs, anywhere: false, routes }
    }

    pub(super) fn single(route: Route) -> Self {
        Self::group(route.spec.name, route.spec.help, [route])
    }

    pub(super) fn anywhere(self) -> Self {
        Self { anywhere: true, ..self }
    }

    /// Its spec, if it has no subcommands.
    pub fn alone(&self) -> Option<&'static Spec> {
        self.verb(self.name).filter(|_| self.verbs.len() == 1)
    }

    pub fn verb(&self, name: &str) -> Option<&'static Spec> {
        self.verbs.iter().copied().find(|spec| spec.name == name)
    }
}

impl Route {
    pub fn new<F>(spec: &'static Spec, answer: F) -> Self
    where
        F: for<'a> Fn(&'a Service, &'a Call<'a>) -> Pending<'a, Reply> + Send + Sync + 'static,
    {
        Self { spec, answer: Box::new(answer), suggest: None, is_heavy: |_| false }
    }

    pub fn heavy_if(self, is_heavy: fn(&Call) -> bool) -> Self {
        Self { is_heavy, ..self }
    }

    pub fn suggests<F>(self, suggest: F) -> Self
    where
        F: for<'a> Fn(&'a Service, &'a Call<'a>) -> Pending<'a, Vec<Suggestion>>,
        F: Send + Sync + 'static,
    {
        Self { suggest: Some(Box::new(suggest)), ..self }
    }
}
