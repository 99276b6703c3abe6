//! Turns rows into values, and values into what a column holds.

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};
use serde::de::IgnoredAny;

use crate::Result;

/// The rows of a query whose one column is JSON. A row that cannot be read is left out.
pub(crate) fn bodies<T: serde::de::DeserializeOwned>(
    connection: &Connection,
    sql: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<T>> {
    let mut statement = connection.prepare_cached(sql)?;
    let rows = statement
        .query_map(values, |row| Ok(row.get_ref(0)?.as_str().ok().and_then(|body| serde_json::from_str(body).ok())))?;
    Ok(rows.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

/// How many rows of such a query hold JSON that this version cannot read, as a newer one may write.
pub(crate) fn count_foreign<T: serde::de::DeserializeOwned>(
    connection: &Connection,
    sql: &str,
    values: impl rusqlite::Params,
) -> Result<usize> {
    let is_foreign =
        |body: &str| serde_json::from_str::<T>(body).is_err() && serde_json::from_str::<IgnoredAny>(body).is_ok();
    let mut statement = connection.prepare_cached(sql)?;
    let rows = statement.query_map(values, |row| Ok(usize::from(row.get_ref(0)?.as_str().is_ok_and(is_foreign))))?;
    Ok(rows.sum::<Result<_, _>>()?)
}

/// The first column of each row.
pub(crate) fn column<T: rusqlite::types::FromSql>(
    connection: &Connection,
    sql: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<T>> {
    Ok(connection.prepare_cached(sql)?.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// Runs `insert` on `target` with each row that `select` gives in `source`.
pub(crate) fn copy_rows(source: &Connection, select: &str, target: &Connection, insert: &str) -> Result<()> {
    let mut statement = source.prepare(select)?;
    let width = statement.column_count();
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let values: Vec<Value> = (0..width).map(|index| row.get(index)).collect::<Result<_, _>>()?;
        target.prepare_cached(insert)?.execute(params_from_iter(values))?;
    }
    Ok(())
}

pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("stored types have only text keys")
}

/// A variant of a plain enum, under the name that it has in JSON.
pub(crate) fn name(variant: &impl serde::Serialize) -> String {
    json(variant).trim_matches('"').to_owned()
}
