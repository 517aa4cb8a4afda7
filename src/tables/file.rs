//! An attached table: a text file, or one sheet of a workbook.

use super::Table;
use crate::engine::words::{clip, fold, some_of};
use crate::engine::{Refusal, refuse, roster, workbook};

/// Of a workbook, the sheet that is called `name`, or else the only one that holds a table.
pub fn text_of_file(bytes: &[u8], name: &str) -> Result<String, Refusal> {
    if !workbook::is_archive(bytes) {
        return roster::decode(bytes);
    }
    let sheets = workbook::sheets(bytes, roster::MAX_BYTES)?;
    if let Some(named) = sheets.iter().find(|sheet| fold(&sheet.name) == fold(name)) {
        return Ok(named.text.clone());
    }
    let tables = Vec::from_iter(sheets.iter().filter(|sheet| Table::read(&sheet.text).is_ok()));
    match tables[..] {
        [only] => Ok(only.text.clone()),
        // Reading the first will say what is wrong with it.
        [] => Ok(sheets.into_iter().next().map(|sheet| sheet.text).unwrap_or_default()),
        _ => refuse!(
            "That workbook has tables on the sheets {}. Give the table the name of its sheet.",
            some_of(tables.iter().map(|sheet| clip(&sheet.name, 40)), 10)
        ),
    }
}
