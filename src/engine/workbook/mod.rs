//! From an `.xlsx` or `.ods` file to text: each sheet as rows of tab-separated cells.

use std::error::Error;
use std::io::{Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::words::quoted;
use super::{Refusal, ensure};

const MAX_SHEETS: usize = 30;
const MAX_ROWS: usize = 10_000;
const MAX_COLUMNS: usize = 100;
/// How many times larger than its text a workbook's markup may be.
const MARKUP: usize = 32;

type Fallible<T> = Result<T, Box<dyn Error>>;

pub struct Sheet {
    pub name: String,
    /// Line numbers are row numbers. Cells are quoted as in CSV.
    pub text: String,
}

/// Whether the file is a zip archive, as every workbook is.
pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The visible sheets that hold anything: at least one, with at most `most` bytes of text in all.
pub fn sheets(bytes: &[u8], most: usize) -> Result<Vec<Sheet>, Refusal> {
    let sheets = read(bytes, most).map_err(|error| match error.downcast::<Refusal>() {
        Ok(refusal) => *refusal,
        Err(_) => Refusal(
            "That file is no .xlsx or .ods spreadsheet, or it is damaged. Save it as CSV or plain \
             text, or paste it."
                .to_owned(),
        ),
    })?;
    ensure!(!sheets.is_empty(), "That spreadsheet is empty.");
    Ok(sheets)
}

fn read(bytes: &[u8], most: usize) -> Fallible<Vec<Sheet>> {
    let mut grid = Grid { room: most, most, rows: Vec::new() };
    let mut sheets = Vec::new();
    if let Some(content) = unpack(bytes, most)? {
        check_repeats(&content, most)?;
        let mut book = Ods::new(Cursor::new(bytes))?;
        for name in visible(&book)? {
            let range = book.worksheet_range(&name)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                grid.put(top as usize + row, left as usize + column, value)?;
            }
            sheets.extend(grid.take(name));
        }
    } else {
        let mut book = Xlsx::new(Cursor::new(bytes))?;
        for name in visible(&book)? {
            // Cell by cell, since a range is dense and one far cell would fill the memory.
            let mut cells = book.worksheet_cells_reader(&name)?;
            while let Some(cell) = cells.next_cell()? {
                let (row, column) = cell.get_position();
                grid.put(row as usize, column as usize, &cell.get_value().clone().into())?;
            }
            sheets.extend(grid.take(name));
        }
    }
    Ok(sheets)
}

fn visible<'a>(book: &impl Reader<Cursor<&'a [u8]>>) -> Result<Vec<String>, Refusal> {
    let sheets = book.sheets_metadata().iter();
    ensure!(sheets.len() <= MAX_SHEETS, "A spreadsheet may have at most {MAX_SHEETS} sheets.");
    let shown =
        sheets.filter(|it| (it.visible, it.typ) == (SheetVisible::Visible, SheetType::WorkSheet));
    Ok(shown.map(|sheet| sheet.name.clone()).collect())
}

/// Unpacks everything once, since an archive can lie about its sizes. Gives an `.ods` file's content.
fn unpack(bytes: &[u8], most: usize) -> Fallible<Option<Vec<u8>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let (mut room, mut content) = (MARKUP * most, None);
    for index in 0..archive.len() {
        let mut part = Vec::new();
        archive.by_index(index)?.take(room as u64 + 1).read_to_end(&mut part)?;
        room = room.checked_sub(part.len()).ok_or_else(|| too_large(most))?;
        if archive.index_for_name("content.xml") == Some(index) {
            content = Some(part);
        }
    }
    Ok(content)
}

/// An `.ods` file can say that a cell repeats a billion times, and calamine would make them all.
fn check_repeats(content: &[u8], most: usize) -> Fallible<()> {
    let count = |tag: &BytesStart, name: &str| -> Fallible<usize> {
        let count = tag.try_get_attribute(name)?.map(|it| it.value.parse::<u32>()).transpose()?;
        Ok(count.unwrap_or(1).max(1) as usize)
    };
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    // How far this sheet has come, how far its filled cells reach, and how often this cell repeats.
    let (mut row, mut column, mut reach, mut copies) = (0, 0, (0, 0), (1, 1));
    let (mut cost, mut in_cell) = (0_usize, false);
    loop {
        let (event, mut filled) = (reader.read_event()?, 0);
        match &event {
            Event::Start(tag) => match tag.name().into_inner() {
                "table:table" => (row, reach) = (0, (0, 0)),
                "table:table-row" => {
                    copies.0 = count(tag, "table:number-rows-repeated")?;
                    (row, column) = (row + copies.0, 0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    copies.1 = count(tag, "table:number-columns-repeated")?;
                    (column, in_cell) = (column + copies.1, true);
                    let says = |it: &str| it.contains("value") || it.contains("formula");
                    let has_value = tag.attributes().flatten().any(|it| says(it.key.into_inner()));
                    filled = if has_value { tag.len() } else { 0 };
                }
                "text:s" => filled = count(tag, "text:c")?,
                _ => filled = usize::from(in_cell),
            },
            Event::End(tag) => in_cell &= !tag.name().into_inner().ends_with("table-cell"),
            Event::Eof => return Ok(()),
            text => filled = if in_cell { text.len() } else { 0 },
        }
        if filled > 0 {
            check_place(row.saturating_sub(1), column.saturating_sub(1))?;
            let before = reach.0 * reach.1;
            reach = (reach.0.max(row), reach.1.max(column));
            let empties = (reach.0 * reach.1 - before) * size_of::<Data>();
            let copied = filled.saturating_mul(copies.0).saturating_mul(copies.1);
            cost = cost.saturating_add(copied).saturating_add(empties);
            if cost > MARKUP * most {
                return Err(too_large(most).into());
            }
        }
    }
}

fn check_place(row: usize, column: usize) -> Result<(), Refusal> {
    ensure!(
        row < MAX_ROWS && column < MAX_COLUMNS,
        "That spreadsheet has something in row {}, column {}. The limit is {MAX_ROWS} rows and \
         {MAX_COLUMNS} columns.",
        row + 1,
        column + 1
    );
    Ok(())
}

fn too_large(most: usize) -> Refusal {
    Refusal(format!("Unpacked, that spreadsheet is over the limit of {} kB.", most / 1024))
}

/// One sheet at a time, with the room that is left for all.
struct Grid {
    rows: Vec<Vec<String>>,
    room: usize,
    most: usize,
}

impl Grid {
    fn put(&mut self, row: usize, column: usize, value: &Data) -> Result<(), Refusal> {
        let text = match value {
            // calamine would give the day's serial number, which could pass for a strength.
            Data::DateTime(date) => {
                let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
            value => value.to_string(),
        };
        if !text.trim().is_empty() {
            check_place(row, column)?;
            let new_rows = (row + 1).saturating_sub(self.rows.len());
            self.rows.resize(self.rows.len() + new_rows, Vec::new());
            let cells = &mut self.rows[row];
            let new_cells = (column + 1).saturating_sub(cells.len());
            cells.resize(cells.len() + new_cells, String::new());
            let size = new_rows + new_cells + text.len();
            self.room = self.room.checked_sub(size).ok_or_else(|| too_large(self.most))?;
            let needs_quotes = text.contains(['\t', '\n', '\r']) || text.starts_with('"');
            cells[column] = if needs_quotes { quoted(&text) } else { text };
        }
        Ok(())
    }

    fn take(&mut self, name: String) -> Option<Sheet> {
        let rows = Vec::from_iter(self.rows.drain(..).map(|row| row.join("\t")));
        let text = rows.join("\n");
        (!text.is_empty()).then_some(Sheet { name, text })
    }
}

#[cfg(test)]
pub mod tests;
