//! The ways into the reader: typed text, a file, or lines to add to an army.

use super::decode::{check_size, decode, tidy};
use super::tree::Tree;
use super::vocabulary::Vocabulary;
use super::{Entry, HOW_TO_WRITE, MAX_BYTES, Roster, Trait, cite, outline, rows, table};
use crate::engine::{Refusal, ensure, workbook};

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub roster: Roster,
    /// What was skipped or could be read two ways, for the muster.
    pub remarks: Vec<String>,
}

/// Reads an outline or a table, whichever this is. Every side has at least one entry.
pub fn read(text: &str, traits: &[Trait]) -> Result<Roster, Refusal> {
    Ok(read_text(text, traits)?.roster)
}

/// As [`read`], with the remarks.
pub fn read_text(text: &str, traits: &[Trait]) -> Result<Reading, Refusal> {
    read_under(None, text, &Vocabulary::new(traits))
}

/// Roster lines with no side's name, all on side 0. Each parent is a place in the result.
pub fn read_fragment(text: &str, traits: &[Trait]) -> Result<Vec<Entry>, Refusal> {
    let names = |line: &str| line.contains(char::is_alphanumeric) && !line.starts_with("//");
    ensure!(text.lines().any(names), "Name at least one commander or unit.");
    let Roster { sides, entries } =
        read_under(Some("Your side"), text, &Vocabulary::new(traits))?.roster;
    ensure!(sides.len() == 1, "These rows are on several sides. Add one side’s at a time.");
    Ok(entries)
}

/// A text file, or a workbook. Of several sheets, each that holds a table gives some sides.
pub fn read_file(bytes: &[u8], traits: &[Trait]) -> Result<Reading, Refusal> {
    if !workbook::is_archive(bytes) {
        let text = decode(bytes)?;
        let mut reading = read_text(&text, traits)?;
        let is_unicode =
            str::from_utf8(bytes).is_ok() || encoding_rs::Encoding::for_bom(bytes).is_some();
        let doubt =
            "The file’s code page was guessed. If any letters look wrong, save it as UTF-8.";
        reading.remarks.extend((!is_unicode).then(|| doubt.to_owned()));
        return Ok(reading);
    }
    check_size(bytes.len())?;
    let vocabulary = Vocabulary::new(traits);
    let is_table =
        |it: &workbook::Sheet| table::find_header(&tidy(&it.text), &vocabulary).is_some();
    let sheets = workbook::sheets(bytes, MAX_BYTES)?.into_iter();
    let (mut used, mut skipped): (Vec<_>, Vec<_>) = sheets.partition(is_table);
    if used.is_empty() {
        used.push(skipped.remove(0));
    }
    let readings = super::all_faults(used.iter().map(|workbook::Sheet { name, text }| {
        let reading = read_under(Some(&**name).filter(|_| used.len() > 1), text, &vocabulary);
        reading.map_err(|cause| Refusal(format!("Sheet {}: {cause}", cite(name))))
    }))?;
    let skipped = skipped.iter().map(|it| format!("The sheet {} is skipped.", cite(&it.name)));
    let remarks = skipped.chain(readings.iter().flat_map(|it| it.remarks.clone())).collect();
    Ok(Reading { roster: Roster::of_armies(readings.into_iter().map(|it| it.roster))?, remarks })
}

/// With a `side`, the text need not name one.
fn read_under(side: Option<&str>, text: &str, vocabulary: &Vocabulary) -> Result<Reading, Refusal> {
    check_size(text.len())?;
    let (text, mut tree) = (tidy(text), Tree::new(vocabulary));
    if let Some(header) = table::find_header(&text, vocabulary) {
        rows::read(&table::read(&text, header, &mut tree)?, side, &mut tree)?;
        return tree.finish();
    }
    let side = side.map(|name| tree.side(name, 1));
    let reading = outline::read(&text, side, &mut tree).and_then(|()| tree.finish());
    ensure!(
        !is_from_a_list_builder(&text, reading.is_err()),
        "That is a list builder’s export, which has no chain of command. {HOW_TO_WRITE}"
    );
    reading
}

/// `++ Army Roster ++` is a sure sign, and so are prices with `1x` before each piece of gear.
/// A roster may hold a program's name or prices too, so those count only if it is `unreadable`.
fn is_from_a_list_builder(text: &str, unreadable: bool) -> bool {
    const SIGNS: [&str; 5] =
        ["battlescribe", "newrecruit", "exported with", "faction keyword", "army builder"];
    let text = text.to_lowercase();
    let priced = |line: &&str| {
        let line = line.trim_end_matches([']', ')', ' ']);
        line.starts_with(char::is_alphanumeric)
            && (line.ends_with("pts") || line.ends_with("points"))
    };
    text.lines().any(|line| line.starts_with("++ ") && line.trim_end().ends_with(" ++"))
        || text.matches(" 1x ").count() > 1 && text.lines().any(|line| priced(&line))
        || unreadable
            && (SIGNS.iter().any(|sign| text.contains(sign))
                || text.lines().filter(priced).count() > 3)
}
