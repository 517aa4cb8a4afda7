//! JSON in which the top level and each entry of the log have a line of their own, so that it can
//! be read and compared as text without a line for every card of every shuffle.

use std::io::{Result, Write};

use serde::Serialize;
use serde::ser::Error;
use serde_json::ser::{Formatter, Serializer};

/// What lies deeper than this stays on one line.
const LEVELS: usize = 2;

pub fn to_string(value: &impl Serialize) -> serde_json::Result<String> {
    let mut bytes = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut bytes, Layout { depth: 0 }))?;
    bytes.push(b'\n');
    String::from_utf8(bytes).map_err(Error::custom)
}

struct Layout {
    depth: usize,
}

impl Layout {
    /// A new line, or else `gap`.
    fn space<W: ?Sized + Write>(&self, out: &mut W, is_new_line: bool, gap: &str) -> Result<()> {
        if is_new_line {
            write!(out, "\n{:1$}", "", self.depth)
        } else {
            out.write_all(gap.as_bytes())
        }
    }

    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        self.depth += 1;
        out.write_all(bracket)?;
        self.space(out, self.depth <= LEVELS, "")
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        self.depth -= 1;
        self.space(out, self.depth < LEVELS, "")?;
        out.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"}")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> Result<()> {
        if first {
            return Ok(());
        }
        out.write_all(b",")?;
        self.space(out, self.depth <= LEVELS, " ")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(b": ")
    }
}
