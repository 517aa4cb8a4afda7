//! Every row of every table as text, for tests that something is nowhere.

use sqlx::AssertSqlSafe;

use super::db::Connection;
use super::{Db, Result};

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
