//! Whole databases: a SQLite file's backup, and its move into Postgres.
//!
//! No table is named here, so that a new one cannot be left behind.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use futures::TryStreamExt;
use sqlx::postgres::PgArguments;
use sqlx::sqlite::{SqliteConnectOptions, SqliteRow};
use sqlx::{Arguments, AssertSqlSafe, Connection, PgConnection, Row, SqliteConnection};

use super::db::without_nul;
use super::{Db, Reservation, Store};

/// A batch of rows goes to Postgres once it weighs this many bytes.
const BATCH: usize = 4 << 20;

/// One column of a batch.
enum Values {
    Numbers(Vec<Option<i64>>),
    Texts(Vec<Option<String>>),
    Bytes(Vec<Option<Vec<u8>>>),
}

/// Copies a SQLite database as it stands at one moment. The bot may be running.
pub async fn back_up(address: &str, copy: &Path) -> Result<()> {
    ensure!(
        address.starts_with("sqlite:"),
        "DATABASE_URL is no SQLite file. Postgres has pg_dump."
    );
    ensure!(!copy.exists(), "{} exists already. Give the backup a new name.", copy.display());
    let file: SqliteConnectOptions = address.parse().context("DATABASE_URL")?;
    let original = file.get_filename().display().to_string();
    let opened = SqliteConnection::connect_with(&file).await;
    let mut from = opened.with_context(|| format!("cannot open {original}"))?;

    // A copy that was cut short must never have the backup's name.
    let partial = copy.with_added_extension(format!("{:x}.partial", rand::random::<u32>()));
    let written = async {
        let name = std::path::absolute(&partial)?;
        let name = name.to_str().context("its name is not UTF-8")?;
        let file = std::fs::File::create_new(&partial)?;
        file.set_permissions(std::fs::metadata(&original)?.permissions())?;
        sqlx::query("VACUUM INTO $1").bind(name).execute(&mut from).await?;
        file.sync_all()?;
        drop(file);
        anyhow::Ok(std::fs::rename(&partial, copy)?)
    };
    let written = written.await.inspect_err(|_| _ = std::fs::remove_file(&partial));
    from.close().await?;
    written.with_context(|| format!("cannot copy {original} to {}", copy.display()))
}

/// Copies every row in one transaction, and returns how many each table had.
pub async fn move_to_postgres(file: &Path, address: &str) -> Result<Vec<(String, u64)>> {
    ensure!(
        address.starts_with("postgres"),
        "DATABASE_URL must name the Postgres database to fill: postgres://user:password@host/name"
    );
    let source = open_existing(file).await;
    let (source, _reservation) = source.with_context(|| file.display().to_string())?;
    let target = Store::open(address).await.map_err(|it| anyhow::anyhow!("DATABASE_URL: {it}"))?;
    let blank = Store::in_memory().await?;
    let (Db::SqliteWrite(mut from), Db::PostgresWrite(mut to), Db::SqliteWrite(mut blank)) =
        (source.write().await?, target.write().await?, blank.write().await?)
    else {
        bail!("the move goes from SQLite to Postgres");
    };

    let tables = tables(&mut blank).await?;
    for table in &tables {
        sqlx::query(AssertSqlSafe(format!("LOCK \"{table}\""))).execute(&mut *to).await?;
        let count = || AssertSqlSafe(format!("SELECT COUNT(*) FROM \"{table}\""));
        let found: i64 = sqlx::query_scalar(count()).fetch_one(&mut *to).await?;
        let from_migrations: i64 = sqlx::query_scalar(count()).fetch_one(&mut *blank).await?;
        ensure!(
            found <= from_migrations,
            "the Postgres database is not empty: its table {table} is in use. Nothing was moved. \
             Make a new database, and move the file before the bot first runs on it."
        );
    }
    let mut moved = Vec::new();
    for table in tables {
        let copied = copy(&table, &mut from, &mut to).await;
        let rows = copied.with_context(|| format!("nothing was moved, because of {table}"))?;
        moved.push((table, rows));
    }
    to.commit().await?;
    Ok(moved)
}

async fn open_existing(file: &Path) -> Result<(Store, Reservation)> {
    let mut look =
        SqliteConnection::connect_with(&SqliteConnectOptions::new().filename(file)).await?;
    let is_ours = sqlx::query("SELECT 1 FROM games LIMIT 1").execute(&mut look).await.is_ok();
    look.close().await?;
    ensure!(is_ours, "this is not a database of Galloper's");
    let name = file.to_str().context("its name is not UTF-8")?;
    let address = format!("sqlite://{}", name.replace('%', "%25").replace('?', "%3F"));
    let opened = async {
        let reservation = Reservation::take(&address).await?;
        super::Result::Ok((Store::open(&address).await?, reservation))
    };
    opened.await.map_err(|error| anyhow::anyhow!("{error}"))
}

/// Each table comes after those that it refers to.
pub(super) async fn tables(schema: &mut SqliteConnection) -> Result<Vec<String>> {
    let sql = "WITH RECURSIVE depths (name, depth) AS (
            SELECT name, 0 FROM sqlite_schema
            WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_sqlx_*'
            UNION SELECT child.name, depth + 1
            FROM depths, sqlite_schema AS child, pragma_foreign_key_list(child.name) AS refers
            WHERE refers.\"table\" = depths.name AND child.name != depths.name AND depth < 64)
        SELECT name FROM depths GROUP BY name ORDER BY MAX(depth), name";
    Ok(sqlx::query_scalar(sql).fetch_all(schema).await?)
}

async fn copy(table: &str, from: &mut SqliteConnection, to: &mut PgConnection) -> Result<u64> {
    let sql = "SELECT attname::TEXT, atttypid::REGTYPE::TEXT, attidentity != '' FROM pg_attribute
        WHERE attrelid = quote_ident($1)::REGCLASS AND attnum > 0 AND NOT attisdropped";
    let columns: Vec<(String, String, bool)> =
        sqlx::query_as(sql).bind(table).fetch_all(&mut *to).await?;
    let names: Vec<_> = columns.iter().map(|(name, ..)| format!("\"{name}\"")).collect();
    let places: Vec<_> = (1..=columns.len()).map(|place| format!("${place}")).collect();
    let (names, places) = (names.join(", "), places.join(", "));
    let insert = format!("INSERT INTO \"{table}\" ({names}) SELECT * FROM UNNEST({places})");
    let batch = columns.iter().map(|(_, kind, _)| Values::of_type(kind));
    let mut batch: Vec<Values> = batch.collect::<Result<_>>()?;

    sqlx::query(AssertSqlSafe(format!("DELETE FROM \"{table}\""))).execute(&mut *to).await?;
    let select = AssertSqlSafe(format!("SELECT {names} FROM \"{table}\""));
    let (mut rows, mut weight, mut copied) = (sqlx::query(select).fetch(&mut *from), 0, 0);
    while let Some(row) = rows.try_next().await? {
        for (place, values) in batch.iter_mut().enumerate() {
            weight += values.push(&row, place)?;
        }
        if weight >= BATCH {
            copied += flush(&insert, &mut batch, to).await?;
            weight = 0;
        }
    }
    drop(rows);
    copied += flush(&insert, &mut batch, to).await?;

    // Not the highest id that is left: a deleted game's buttons must never reach a new game.
    for (column, ..) in columns.iter().filter(|(.., is_counted)| *is_counted) {
        let sql = "SELECT seq FROM sqlite_sequence WHERE name = $1 AND seq > 0";
        let last: Option<i64> =
            sqlx::query_scalar(sql).bind(table).fetch_optional(&mut *from).await?;
        let sql = format!(
            "SELECT setval(pg_get_serial_sequence(quote_ident($1), $2),
             GREATEST($3, MAX(\"{column}\"))) FROM \"{table}\""
        );
        let reset = sqlx::query(AssertSqlSafe(sql)).bind(table).bind(column).bind(last);
        reset.execute(&mut *to).await?;
    }
    Ok(copied)
}

async fn flush(insert: &str, batch: &mut [Values], to: &mut PgConnection) -> Result<u64> {
    let mut arguments = PgArguments::default();
    for values in batch {
        let added = match values {
            Values::Numbers(values) => arguments.add(std::mem::take(values)),
            Values::Texts(values) => arguments.add(std::mem::take(values)),
            Values::Bytes(values) => arguments.add(std::mem::take(values)),
        };
        added.map_err(anyhow::Error::from_boxed)?;
    }
    Ok(sqlx::query_with(AssertSqlSafe(insert), arguments).execute(to).await?.rows_affected())
}

impl Values {
    fn of_type(kind: &str) -> Result<Self> {
        Ok(match kind {
            "bigint" => Values::Numbers(Vec::new()),
            "text" => Values::Texts(Vec::new()),
            "bytea" => Values::Bytes(Vec::new()),
            _ => bail!("a column of type {kind} cannot be moved"),
        })
    }

    /// Returns about how many bytes the value takes.
    fn push(&mut self, row: &SqliteRow, place: usize) -> sqlx::Result<usize> {
        let length = match self {
            Values::Numbers(values) => {
                values.push(row.try_get(place)?);
                None
            }
            Values::Texts(values) => {
                let text: Option<&str> = row.try_get(place)?;
                values.push(text.map(|text| without_nul(text).into_owned()));
                text.map(str::len)
            }
            Values::Bytes(values) => {
                values.push(row.try_get(place)?);
                values.last().and_then(Option::as_ref).map(Vec::len)
            }
        };
        Ok(size_of::<String>() + length.unwrap_or(0))
    }
}
