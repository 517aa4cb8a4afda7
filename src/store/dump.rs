//! Whole databases as text, for tests: to show that something is nowhere, and to freeze a release.

use sqlx::AssertSqlSafe;

use super::db::Connection;
use super::{Db, Result, Store, transfer};

impl Db {
    /// A line for each row, which starts with its table's name.
    pub async fn dump(&mut self) -> Result<String> {
        let sql = match self.is_postgres() {
            true => {
                "SELECT table_name::TEXT, string_agg('concat(' || column_name || ')', ' || '' '' || ')
                 FROM information_schema.columns WHERE table_schema = 'public' GROUP BY table_name"
            }
            false => {
                "SELECT t.name, group_concat('quote(' || c.name || ')', ' || '' '' || ')
                 FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
                 WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' GROUP BY t.name"
            }
        };
        let mut dump = String::new();
        for (table, columns) in self.all::<(String, String)>(sql, &[]).await? {
            let sql = AssertSqlSafe(format!("SELECT {columns} FROM {table}"));
            let rows: Vec<String> = match self.connection() {
                Connection::Postgres(on) => sqlx::query_scalar(sql).fetch_all(on).await?,
                Connection::Sqlite(on) => sqlx::query_scalar(sql).fetch_all(on).await?,
            };
            dump.extend(rows.iter().map(|row| format!("{table} {}\n", row.replace('\n', " "))));
        }
        Ok(dump)
    }
}

impl Store {
    /// A SQLite database's rows as statements that both engines take, and its last migration.
    pub async fn freeze(&self) -> anyhow::Result<(String, i64)> {
        let mut db = self.read().await?;
        let Connection::Sqlite(on) = db.connection() else { anyhow::bail!("freeze on SQLite") };
        let mut script = String::new();
        for table in transfer::tables(on).await? {
            let sql = "SELECT group_concat(name, ', '), group_concat(
                    iif(type = 'BLOB', '''unhex('' || quote(hex(' || name || ')) || '')''',
                        'quote(' || name || ')'), ' || '', '' || ')
                FROM pragma_table_info($1)";
            let (names, values): (String, String) =
                sqlx::query_as(sql).bind(&table).fetch_one(&mut *on).await?;
            let sql = AssertSqlSafe(format!("SELECT {values} FROM {table}"));
            script += &format!("DELETE FROM {table};\n");
            for row in sqlx::query_scalar::<_, String>(sql).fetch_all(&mut *on).await? {
                script += &format!("INSERT INTO {table} ({names}) VALUES ({row});\n");
            }
        }
        let sql = "SELECT MAX(version) FROM _sqlx_migrations";
        Ok((script, sqlx::query_scalar(sql).fetch_one(on).await?))
    }

    /// Builds a release's schema in a new database, fills it, and then upgrades it.
    pub async fn thaw(address: Option<&str>, script: &str, migration: i64) -> Result<Self> {
        const UNHEX: &str = "CREATE FUNCTION unhex(TEXT) RETURNS BYTEA RETURN decode($1, 'hex');";
        const ADVANCE_IDS: &str = "DO $$ DECLARE c RECORD; BEGIN
            FOR c IN SELECT * FROM information_schema.columns WHERE is_identity = 'YES' LOOP
                EXECUTE format('SELECT setval(pg_get_serial_sequence(%L, %L), MAX(%I)) FROM %I',
                    c.table_name, c.column_name, c.column_name, c.table_name);
            END LOOP; END $$";
        let store = match address {
            Some(address) => Self::connect(address).await?,
            None => Self::connect_in_memory().await?,
        };
        let store = store.migrated(migration).await?;
        match &store {
            Store::Postgres(pool) => {
                let script = AssertSqlSafe([UNHEX, script, ADVANCE_IDS].concat());
                sqlx::raw_sql(script).execute(pool).await?;
            }
            Store::Sqlite { writer, .. } => {
                sqlx::raw_sql(AssertSqlSafe(script)).execute(writer).await?;
            }
        }
        store.migrated(i64::MAX).await
    }
}
