//! From a file's bytes to text, for every file that is read.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The text of a file in any common encoding, or nothing if it is binary or damaged.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The detector's hint is a domain. Without a Western one, a lone “Eugène” becomes “Eugčne”.
    let hint = if bytes.iter().filter(|byte| !byte.is_ascii()).count() < 3 { b"fr" } else { b"eu" };
    // A byte-order mark overrides the guess.
    let (text, _, damaged) = detector.guess(Some(hint), Utf8Detection::Allow).decode(bytes);
    // Old Windows programs end a file with Ctrl-Z.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let is_binary = text.contains(|letter| matches!(letter, '\0'..='\u{8}'));
    (!damaged && !is_binary).then(|| text.to_owned())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn short_files_in_each_code_page_read_as_they_were_written() {
        for (encoding, text) in [
            (UTF_8, "Français\r\n- Кутузов"),
            (WINDOWS_1252, "Français\r\n- D’Erlon"),
            (WINDOWS_1252, "Italy\n- Eugène"),
            (WINDOWS_1252, "French\n- Piré\n-- 1ère Ligne\n-- 2ème Léger"),
            (WINDOWS_1252, "Preußen\n- Blücher\n-- Jäger"),
            (WINDOWS_1250, "Polacy\n- Książę Józef\n-- 1. Pułk Ułanów"),
            (WINDOWS_1250, "Husité\n- Žižka\n-- Střelci"),
            (WINDOWS_1251, "Russians\n- Кутузов"),
            (SHIFT_JIS, "東軍\n- 徳川家康\n-- あしがる"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0).as_deref(), Some(text));
        }
    }

    #[test]
    fn a_byte_order_mark_names_the_encoding_and_is_dropped() {
        let (text, marked) = ("Français\r\n- D’Erlon", "\u{feff}Français\r\n- D’Erlon");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        for bytes in [marked.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            let bytes: Vec<u8> = bytes;
            assert_eq!(decode(&bytes).as_deref(), Some(text));
        }
    }

    #[test]
    fn a_binary_file_is_not_text() {
        assert_eq!(decode(b"\x7fELF\x02\x01\x01"), None);
    }
}
