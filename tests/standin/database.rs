//! A database for one test: a SQLite file, or a database of its own on the Postgres server that
//! `GALLOPER_TEST_POSTGRES` names.

use std::any::Any;
use std::sync::Arc;

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio::sync::RwLock;

use super::proxy::certify_for;

const NO_SERVER: &str = "this test runs under .ci/with-postgres";

/// Tests share the server, except those that stop it.
static SERVER: RwLock<()> = RwLock::const_new(());

pub struct Database {
    /// The value for `DATABASE_URL`.
    pub url: String,
    home: Home,
}

enum Home {
    Sqlite { _folder: TempDir },
    Postgres { server: String, name: String, claim: Arc<dyn Any + Send + Sync>, is_alone: bool },
}

/// While it lasts, the database does not serve the bot.
pub struct Outage(Cause);

enum Cause {
    SqliteLock(SqliteConnection),
    PostgresLock(PgConnection),
    Barred { server: String, name: String },
}

impl Database {
    pub async fn fresh() -> Self {
        match server() {
            Some(server) => Self::create(server, Arc::new(SERVER.read().await), false, "").await,
            None => Self::sqlite(),
        }
    }

    /// For a test that means nothing on SQLite.
    pub async fn postgres() -> Self {
        Self::create(server().expect(NO_SERVER), Arc::new(SERVER.read().await), false, "").await
    }

    pub async fn in_latin_1() -> Self {
        let options = "ENCODING LATIN1 LOCALE 'C' TEMPLATE template0";
        Self::create(server().expect(NO_SERVER), Arc::new(SERVER.read().await), false, options)
            .await
    }

    /// As [`Self::fresh`], and no other test uses the server meanwhile, so it may be stopped.
    pub async fn alone() -> Self {
        match server() {
            Some(server) => Self::create(server, Arc::new(SERVER.write().await), true, "").await,
            None => Self::sqlite(),
        }
    }

    /// A second, empty database of the same kind.
    pub async fn another(&self) -> Self {
        match &self.home {
            Home::Sqlite { .. } => Self::sqlite(),
            Home::Postgres { server, claim, .. } => {
                Self::create(server.clone(), claim.clone(), false, "").await
            }
        }
    }

    /// A file that does not exist yet.
    pub fn sqlite() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        Self {
            url: format!("sqlite://{}", folder.path().join("test.db").display()),
            home: Home::Sqlite { _folder: folder },
        }
    }

    async fn create(
        server: String,
        claim: Arc<dyn Any + Send + Sync>,
        is_alone: bool,
        options: &str,
    ) -> Self {
        let name = format!("e2e_{:x}", getrandom::u64().expect("a random name"));
        let created = on_server(&server, format!("CREATE DATABASE {name} {options}")).await;
        created.expect("GALLOPER_TEST_POSTGRES lets a test create a database");
        let mut url = reqwest::Url::parse(&server).expect("GALLOPER_TEST_POSTGRES is a URL");
        url.set_path(&name);
        Self { url: url.into(), home: Home::Postgres { server, name, claim, is_alone } }
    }

    pub fn is_postgres(&self) -> bool {
        matches!(self.home, Home::Postgres { .. })
    }

    /// Serves Postgres over TLS on another port. Returns that URL, and the authority as PEM.
    pub async fn behind_tls(&self) -> (String, String) {
        let (authority, tls) = certify_for("Private authority", &["127.0.0.1"]).expect("TLS");
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
        let mut url = reqwest::Url::parse(&self.url).expect("a URL");
        let server = url.socket_addrs(|| Some(5432)).expect("the server's address")[0];
        url.set_port(listener.local_addr().ok().map(|it| it.port())).expect("it has a host");
        tokio::spawn(async move {
            while let Ok((mut client, _)) = listener.accept().await {
                let tls = tls.clone();
                tokio::spawn(async move {
                    // Postgres's request for TLS is eight bytes, and its consent is one.
                    client.read_u64().await?;
                    client.write_all(b"S").await?;
                    let mut client = tls.accept(client).await?;
                    copy_bidirectional(&mut client, &mut TcpStream::connect(server).await?).await
                });
            }
        });
        (url.into(), authority)
    }

    /// Makes the bot's writes hang, by taking locks. On Postgres its reads hang too.
    pub async fn freeze(&self) -> Outage {
        let lock_all = "BEGIN; DO $$ BEGIN EXECUTE (SELECT 'LOCK ' || string_agg(quote_ident(\
                        tablename), ',') FROM pg_tables WHERE schemaname = 'public'); END $$";
        let freeze = async || {
            Ok::<_, sqlx::Error>(if self.is_postgres() {
                let mut holder = PgConnection::connect(&self.url).await?;
                sqlx::raw_sql(lock_all).execute(&mut holder).await?;
                Cause::PostgresLock(holder)
            } else {
                let mut holder = SqliteConnection::connect(&self.url).await?;
                let lock = sqlx::raw_sql("BEGIN EXCLUSIVE");
                lock.execute(&mut holder).await?;
                Cause::SqliteLock(holder)
            })
        };
        // Postgres may end a deadlock with the bot by failing this side of it.
        let cause = match freeze().await {
            Err(_) => freeze().await,
            frozen => frozen,
        };
        Outage(cause.expect("the database can be locked"))
    }

    /// Ends the bot's connections and refuses new ones. A file has none, and is frozen instead.
    pub async fn cut_off(&self) -> Outage {
        let Home::Postgres { server, name, .. } = &self.home else {
            return self.freeze().await;
        };
        let bar = format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false");
        let evict = format!(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
        );
        for sql in [bar, evict] {
            on_server(server, sql).await.expect("the bot can be barred");
        }
        let (server, name) = (server.clone(), name.clone());
        Outage(Cause::Barred { server, name })
    }

    /// Tells the server of `.ci/with-postgres` to `stop`, `start`, `restart`, `freeze` or `thaw`.
    pub async fn control_server(&self, verb: &str) {
        let is_alone = matches!(self.home, Home::Postgres { is_alone: true, .. });
        assert!(is_alone, "this needs Database::alone() on Postgres");
        let control = std::env::var("GALLOPER_TEST_POSTGRES_CONTROL");
        let control = control.expect("the tests run under .ci/with-postgres");
        let status = Command::new(control).arg(verb).status().await;
        assert!(status.is_ok_and(|it| it.success()), "{verb} failed");
    }

    /// The first column of a query's rows, which must be text.
    pub async fn texts(&self, sql: &str) -> Vec<String> {
        let sql = AssertSqlSafe(sql.to_owned());
        let rows = async {
            if self.is_postgres() {
                let mut connection = PgConnection::connect(&self.url).await?;
                sqlx::query_scalar(sql).fetch_all(&mut connection).await
            } else {
                let mut connection = SqliteConnection::connect(&self.url).await?;
                sqlx::query_scalar(sql).fetch_all(&mut connection).await
            }
        };
        rows.await.expect("the query runs")
    }
}

impl Outage {
    pub async fn end(self) {
        let ended = match self.0 {
            Cause::SqliteLock(holder) => holder.close().await,
            Cause::PostgresLock(holder) => holder.close().await,
            Cause::Barred { server, name } => {
                let admit = format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true");
                on_server(&server, admit).await
            }
        };
        ended.expect("the outage can be ended");
    }
}

fn server() -> Option<String> {
    let url = std::env::var("GALLOPER_TEST_POSTGRES").ok();
    url.filter(|url| !url.is_empty())
}

async fn on_server(server: &str, sql: String) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect(server).await?;
    let sql = sqlx::raw_sql(AssertSqlSafe(sql));
    sql.execute(&mut connection).await?;
    connection.close().await
}

impl Drop for Database {
    fn drop(&mut self) {
        let Home::Postgres { server, name, .. } = &self.home else {
            return;
        };
        let (server, sql) = (server.clone(), format!("DROP DATABASE {name} (FORCE)"));
        // The test's own runtime cannot be waited on from here.
        let tidy = std::thread::spawn(move || {
            let mut runtime = tokio::runtime::Builder::new_current_thread();
            let dropped = async {
                let patience = std::time::Duration::from_secs(5);
                tokio::time::timeout(patience, on_server(&server, sql)).await
            };
            runtime.enable_all().build().map(|it| it.block_on(dropped))
        });
        tidy.join().ok();
    }
}
