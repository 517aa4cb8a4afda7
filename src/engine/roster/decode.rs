//! From a file's bytes to plain text, whatever saved it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use super::MAX_BYTES;
use crate::engine::{Refusal, ensure, refuse};

const DOCUMENT: &str = "a spreadsheet or a document in its program's own format";

/// How the files begin that people attach by mistake.
const NOT_TEXT: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", DOCUMENT),
    (b"\xd0\xcf\x11\xe0", DOCUMENT),
    (b"{\\rtf", DOCUMENT),
    (b"%PDF-", "a PDF"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"GIF87a", "a picture"),
    (b"GIF89a", "a picture"),
];

/// The text of a file in UTF-8, UTF-16 or Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, Refusal> {
    const REMEDY: &str = "Save the roster as CSV or plain text, or paste it.";
    if let Some(what) = recognise(bytes) {
        refuse!("That file is {what}. {REMEDY}");
    }
    check_size(bytes.len())?;
    decode_text(bytes)
        .ok_or_else(|| Refusal(format!("That file is not text, or it is damaged. {REMEDY}")))
}

/// As [`decode`], for a file of any size and purpose.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    // Old Windows programs end a file with Ctrl-Z.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let is_binary = text.contains(|letter| matches!(letter, '\0'..='\u{8}'));
    (!damaged && !is_binary).then(|| text.to_owned())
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

/// UTF-16 gives itself away by the zero byte of each space, comma and line end.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let pairs = |wanted: fn(&[u8]) -> bool| bytes.chunks(2).filter(|pair| wanted(pair)).count();
    let little = pairs(|pair| matches!(pair, [1..=255, 0]));
    let big = pairs(|pair| matches!(pair, [0, 1..=255]));
    if little.max(big) > 1 {
        if little > big { UTF_16LE } else { UTF_16BE }
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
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
