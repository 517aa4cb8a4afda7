//! From a file's bytes to plain text, whatever saved it.

use unicode_normalization::UnicodeNormalization;

use super::MAX_BYTES;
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
    if let Some(what) = recognise(bytes) {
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
    ensure!(
        bytes <= MAX_BYTES,
        "That roster is {} kB, and the limit is {} kB.",
        bytes.div_ceil(1024),
        MAX_BYTES / 1024
    );
    Ok(())
}

fn recognise(bytes: &[u8]) -> Option<&'static str> {
    if matches!(bytes.get(8..12), Some(b"WEBP" | b"heic" | b"avif")) {
        return Some("a picture");
    }
    let known = NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start));
    known.map(|(_, what)| *what)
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
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        // Direction marks would also reorder the message around a name.
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    };
    text.chars().filter_map(plain).nfc().collect()
}

pub(super) fn straighten_quotes(text: &str) -> String {
    text.replace(['“', '”', '„'], "\"")
}
