//! Sessions for tests, on SQLite in memory or on the Postgres of `GALLOPER_TEST_POSTGRES`.

use std::ops::{Deref, DerefMut};

use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::session::Origin;
pub use super::session::Seen;
use super::{Session, play, typing};
use crate::config::Config;
use crate::engine::User;
use crate::render::message::File;
use crate::render::{Form, Row};
use crate::service::{Given, Input, Tap};
use crate::store::{self, MessageId, Store};

/// Words from a table, a deck list, a saved army, a sealed answer and a dispatch.
pub const KEPT: [&str; 5] = ["Drizzle", "Tea Break", "Old Faithful", "Outflank", "Come at once"];

/// A script in which Ann leaves all of [`KEPT`] in the database. `owner` is `me` or `server`.
pub fn keeping_one_of_each(owner: &str) -> String {
    format!(
        "ann> manager on
         /game new system:orders
         /game join side:British
         cat> /game join commander:A Company
         bob> /game join side:German
         ann> /game start
         /table new name:Weather text:d6; 1-6: Drizzle for:{owner}
         /deck save name:Bag cards:3x Lancers, Tea Break for:{owner}
         /army save name:Old Faithful for:{owner}
         /secret ask Orders? people:@ann @bob
         /secret answer Outflank
         /game message to:A Company text:Come at once"
    )
}

/// A [`Session`] with seed 1 and a database of its own.
pub struct Club {
    session: Session,
    /// The server's address and the database's name.
    postgres: Option<(String, String)>,
}

impl Club {
    pub async fn open() -> Self {
        Self::with(Config::default()).await
    }

    pub async fn with(config: Config) -> Self {
        let open = async |address: Option<&str>| match address {
            Some(address) => Store::open(address).await,
            None => Store::in_memory().await,
        };
        Self::on(config, open).await
    }

    /// Goes on from a frozen database, at the time when it was frozen.
    pub async fn thaw(script: &str, migration: i64, now_ms: i64) -> Self {
        let thaw = async |address: Option<&str>| Store::thaw(address, script, migration).await;
        let mut club = Self::on(Config::default(), thaw).await;
        // The frozen log holds the ids of the first interactions.
        club.interactions = 1_000_000;
        club.start_service(now_ms);
        club
    }

    async fn on(
        config: Config,
        open: impl AsyncFnOnce(Option<&str>) -> store::Result<Store>,
    ) -> Self {
        tracing_subscriber::fmt().with_env_filter("error").with_test_writer().try_init().ok();
        let server = std::env::var("GALLOPER_TEST_POSTGRES").ok().filter(|url| !url.is_empty());
        let postgres = server.map(|url| (url, format!("club_{:x}", rand::random::<u64>())));
        let store = match &postgres {
            None => open(None).await,
            Some((server, name)) => {
                on_server(server, format!("CREATE DATABASE {name}")).await.unwrap();
                let mut url = reqwest::Url::parse(server).unwrap();
                url.set_path(name);
                open(Some(url.as_str())).await
            }
        };
        Self { session: Session::new(store.unwrap(), config, Some(1)).unwrap(), postgres }
    }

    /// Plays lines as a transcript is played, and panics where that would fail.
    pub async fn play(&mut self, script: &str) {
        if let Err(fault) = self.try_play("script", script).await {
            panic!("{fault:#}");
        }
    }

    pub async fn try_play(&mut self, name: &str, script: &str) -> anyhow::Result<()> {
        let lines = script.lines().map(|line| Ok(line.to_owned()));
        play(&mut self.session, name, lines, true, &mut std::io::sink()).await
    }

    /// Plays one line, which may be refused.
    pub async fn say(&mut self, line: &str) -> Seen {
        self.session.line(line).await.unwrap_or_else(|fault| panic!("{line}: {fault:#}"))
    }

    /// Taps a private answer's control by its id. Gives the form, if that opens one.
    pub async fn tap(&mut self, handle: &str, id: String, given: Given) -> (Seen, Option<Form>) {
        self.say(&format!("{handle}>")).await;
        let (user, shown) = (self.person(handle).id, self.session.screen.lock().sights.len());
        let origin = Origin { at: self.session.here(), tapped: Some((MessageId(0), true)) };
        self.session.ask(Input::Tap(Tap { id, given, on_private: true }), origin).await.unwrap();
        let sights = self.session.screen.lock().sights[shown..].to_vec();
        let printed = sights.iter().map(|sight| sight.posted.words() + "\n").collect();
        (Seen { sights, printed }, self.session.forms.remove(&user).map(|(form, _)| form))
    }

    /// Has a command answered, and leaves its messages in the outbox.
    pub async fn without_delivery(&mut self, handle: &str, command: &str) {
        self.say(&format!("{handle}>")).await;
        let Session { cast, folder, .. } = &mut self.session;
        let (input, at) = (typing::command(command, cast, folder).unwrap(), self.session.here());
        let request = self.session.request(input, at);
        self.interactions += 1;
        self.service.answer(&request).await;
    }

    /// Every button and menu that is showing.
    pub fn rows(&self) -> Vec<Row> {
        self.screen.lock().messages.iter().flat_map(|it| it.message.rows.clone()).collect()
    }

    pub fn person(&mut self, handle: &str) -> User {
        self.session.cast.meet(handle).user.clone()
    }

    /// All that a person has been shown so far, in the channels and in private.
    pub fn all_seen_by(&mut self, handle: &str) -> String {
        let (person, screen) = (self.person(handle), self.session.screen.lock());
        Seen { sights: screen.sights.clone(), printed: String::new() }.by(&person)
    }
}

impl Seen {
    pub fn by(&self, person: &User) -> String {
        let seen = self.sights.iter().filter(|sight| sight.posted.is_seen_by(Some(person.id)));
        seen.map(|sight| sight.posted.words() + "\n").collect()
    }

    /// The attached file whose name ends so.
    pub fn file(&self, ending: &str) -> &File {
        let mut files = self.sights.iter().flat_map(|sight| &sight.posted.message.files);
        let file = files.find(|file| file.name.ends_with(ending));
        file.unwrap_or_else(|| panic!("no {ending} file in:\n{}", self.printed))
    }
}

impl Deref for Club {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for Club {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

impl Drop for Club {
    fn drop(&mut self) {
        let Some((server, name)) = self.postgres.take() else { return };
        // The test's own runtime cannot be waited on from here.
        let tidy = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime
                .map(|it| it.block_on(on_server(&server, format!("DROP DATABASE {name} (FORCE)"))))
        });
        tidy.join().ok();
    }
}

pub async fn on_server(server: &str, sql: String) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect(server).await?;
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?;
    connection.close().await
}
