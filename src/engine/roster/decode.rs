//! From a file's bytes to plain text, whatever saved it.

use unicode_normalization::UnicodeNormalization;

use super::MAX_BYTES;
use crate::engine::words::is_hidden;
use crate::engine::{Refusal, encoding, ensure, refuse, workbook};

const DOCUMENT: &str = "a spreadsheet or a document in its program's own format";

/// How the files begin that people attach by mistake.
const NOT_TEXT: &[(&[u8], &str)] = &[
    (b"\xd0\xcf\x11\xe0", DOCUMENT),
    (b"{\\rtf", DOCUMENT),
    (b"%PDF-", "a PDF"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"GIF87a", "a picture"),
    (b"GIF89a", "a picture"),
];

/// The text of a file or of a workbook's first sheet, or a refusal that says what else it is.
pub fn decode(bytes: &[u8]) -> Result<String, Refusal> {
    const REMEDY: &str = "Save it as .xlsx, CSV or plain text, or paste it.";
    let is_photo = matches!(bytes.get(8..12), Some(b"WEBP" | b"heic" | b"avif"));
    let known = NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start)).map(|it| it.1);
    if let Some(what) = is_photo.then_some("a picture").or(known) {
        refuse!("That file is {what}. {REMEDY}");
    }
    check_size(bytes.len())?;
    if workbook::is_archive(bytes) {
        return Ok(workbook::sheets(bytes, MAX_BYTES)?.swap_remove(0).text);
    }
    encoding::decode(bytes)
        .ok_or_else(|| Refusal(format!("That file is not text, or it is damaged. {REMEDY}")))
}

pub(super) fn check_size(bytes: usize) -> Result<(), Refusal> {
    let (size, limit) = (bytes.div_ceil(1024), MAX_BYTES / 1024);
    ensure!(size <= limit, "That roster is {size} kB, and the limit is {limit} kB.");
    Ok(())
}

/// Removes the differences that nobody can see. Line numbers stay as an editor shows them.
pub(super) fn tidy(text: &str) -> String {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let plain = |letter| match letter {
        '\r' | '\u{b}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\n' | '\t' => Some(letter),
        '‘' | '’' => Some('\''),
        '،' => Some(','),
        // The full-width twins of ASCII, which East Asian keyboards type.
        '！'..='～' => char::from_u32(u32::from(letter) - u32::from('！') + u32::from('!')),
        _ if is_hidden(letter) => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    };
    text.chars().filter_map(plain).nfc().collect()
}

pub(super) fn straighten_quotes(text: &str) -> String {
    text.replace(['“', '”', '„'], "\"")
}
