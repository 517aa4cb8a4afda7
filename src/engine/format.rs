//! Stored JSON carries a version, so that an older program leaves a newer one's data alone.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// `None` if its `format` is past the one that this program knows.
pub fn read<T: DeserializeOwned>(saved: &str, known: u32) -> serde_json::Result<Option<T>> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    // What this version wrote starts so, which spares every action a second reading.
    let is_current = saved.starts_with(&format!(r#"{{"format":{known},"#));
    if !is_current && serde_json::from_str::<Version>(saved)?.format > known {
        return Ok(None);
    }
    serde_json::from_str(saved).map(Some)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    #[test]
    fn only_a_newer_format_is_left_unread() {
        let reads = |saved| super::read::<Value>(saved, 2).unwrap().is_some();
        assert!(reads(r#"{"format":2,"a":0}"#) && reads(r#"{"a":0,"format":1}"#));
        assert!(!reads(r#"{"format":3,"a":0}"#) && !reads(r#"{"format":21,"a":0}"#));
    }
}
