use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const MOST: usize = 16 * 1024;

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each sheet is a name and the markup of its rows.
fn xlsx_of(sheets: &[(&str, String)]) -> Vec<u8> {
    let (mut listed, mut linked, mut parts) = (String::new(), String::new(), Vec::new());
    let link = |id: &str, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationship Id="{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    for (n, (name, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>"#);
        linked += &link(&format!("r{n}"), "worksheet", &format!("worksheets/sheet{n}.xml"));
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/sheet{n}.xml"), sheet));
    }
    let links = |links: &str| format!("<Relationships>{links}</Relationships>");
    parts.extend([
        ("_rels/.rels".into(), links(&link("r", "officeDocument", "xl/workbook.xml"))),
        ("xl/_rels/workbook.xml.rels".into(), links(&linked)),
        ("xl/workbook.xml".into(), format!("<workbook><sheets>{listed}</sheets></workbook>")),
    ]);
    zipped(&parts)
}

/// Each sheet is a name and its rows, with `|` between cells.
pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |row: &str| format!("<row>{}</row>", String::from_iter(row.split('|').map(cell)));
    xlsx_of(&Vec::from_iter(sheets.iter().map(|it| (it.0, it.1.lines().map(row).collect()))))
}

/// Each row is how often it repeats, and its cells with how often they do.
fn ods(rows: &[(u32, &[(u32, &str)])]) -> Vec<u8> {
    let cell = |&(copies, text): &(u32, &str)| {
        let open = format!(r#"<table:table-cell table:number-columns-repeated="{copies}""#);
        match text {
            "" => format!("{open}/>"),
            _ => format!(
                r#"{open} office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
            ),
        }
    };
    let row = |(copies, cells): &(u32, &[(u32, &str)])| {
        let cells = String::from_iter(cells.iter().map(cell));
        format!(
            r#"<table:table-row table:number-rows-repeated="{copies}">{cells}</table:table-row>"#
        )
    };
    let rows = String::from_iter(rows.iter().map(row));
    zipped(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        ("content.xml".into(), format!(r#"<table:table table:name="One">{rows}</table:table>"#)),
    ])
}

fn texts(bytes: &[u8]) -> Vec<String> {
    sheets(bytes, MOST).unwrap().into_iter().map(|sheet| sheet.text).collect()
}

fn refusal(bytes: &[u8]) -> String {
    sheets(bytes, MOST).err().unwrap().0
}

#[test]
fn cells_keep_their_rows_and_columns() {
    let book = xlsx(&[("One", "\nNey||14\n|a&#10;b|1.5"), ("Blank", ""), ("Two", "Foy")]);
    assert_eq!(texts(&book), ["\nNey\t\t14\n\t\"a\nb\"\t1.5", "Foy"]);
    // LibreOffice pads a sheet with empty cells to its far corner.
    let padding: &[_] = &[(16_384, "")];
    let book = ods(&[(1, padding), (2, &[(1, ""), (2, "x"), (16_000, "")]), (1_048_000, padding)]);
    assert_eq!(texts(&book), ["\n\tx\tx\n\tx\tx"]);
}

#[test]
fn a_far_cell_is_refused_without_filling_the_gap() {
    let rows =
        r#"<row><c r="A1"><v>1</v></c></row><row r="5000"><c r="XFD5000"><v>1</v></c></row>"#;
    assert!(refusal(&xlsx_of(&[("One", rows.into())])).contains("row 5000, column 16384"));
    let book = ods(&[(1, &[(1, "a")]), (1_000_000, &[(1, "")]), (1, &[(90, ""), (1, "b")])]);
    assert!(refusal(&book).contains("row 1000002, column 91"));
}

#[test]
fn the_limit_holds_once_unpacked() {
    assert_eq!(texts(&xlsx(&[("One", &"a".repeat(MOST - 2))]))[0].len(), MOST - 2);
    for book in [
        xlsx(&[("One", &"a".repeat(MOST))]),
        zipped(&[("padding".into(), " ".repeat(MARKUP * MOST + 1))]),
        ods(&[(9_000, &[(90, &"a".repeat(10_000))])]),
    ] {
        assert!(book.len() < MOST && refusal(&book).contains("limit of 16 kB"));
    }
}

#[test]
fn another_archive_or_a_damaged_one_is_named() {
    assert!(refusal(&zipped(&[("word/document.xml".into(), "<a/>".into())])).contains("no .xlsx"));
    assert!(refusal(&xlsx(&[("One", "Ney")])[..200]).contains("damaged"));
    assert!(refusal(&xlsx(&[("One", "")])).contains("empty"));
}
