//! Attached files.

use super::*;
use crate::engine::workbook::tests::xlsx;

fn from_sheets(sheets: &[(&str, &str)]) -> (String, Vec<String>) {
    let Reading { roster, remarks } = read_file(&xlsx(sheets), TRAITS).unwrap();
    (roster.outline(TRAITS), remarks)
}

#[test]
fn a_sheet_reads_as_a_table_or_as_an_outline() {
    let table = BY_PARENT.replace(',', "|");
    let (outline, remarks) = from_sheets(&[("Read me", "For Friday"), ("Armies", &table)]);
    assert_eq!((&*outline, &*remarks[0]), (ARMIES, "The sheet “Read me” is skipped."));
    let stepped = with_margins(["", "|", "||"]).replace(", ", "|");
    assert_eq!(from_sheets(&[("Armies", &stepped)]).0, ARMIES);
}

#[test]
fn each_army_may_have_a_sheet_of_its_name() {
    let sheets = [("French", "Leader|Unit\nNey|Guard"), ("British", "Leader|Unit\nHill|Foot")];
    assert_eq!(from_sheets(&sheets).0, "French\n- Ney\n-- Guard\nBritish\n- Hill\n-- Foot");
}

#[test]
fn a_guessed_code_page_is_remarked_on() {
    let remarks = |bytes: &[u8]| read_file(bytes, TRAITS).unwrap().remarks.concat();
    assert!(remarks(b"A\n- Pir\xe9").contains("save it as UTF-8"));
    assert_eq!(remarks("A\n- Piré".as_bytes()), "");
}

#[test]
fn a_fault_names_its_sheet_and_row() {
    let book = xlsx(&[("Armies", "\n\nside|name|initiative\nA|Ney|99")]);
    let fault = read_file(&book, TRAITS).err().unwrap().0;
    assert!(fault.starts_with("Sheet “Armies”: Line 4"), "{fault}");
}
