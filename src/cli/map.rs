//! `galloper map`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::config::Config;
use crate::engine::Picture;
use crate::engine::words::{all_of, count};
use crate::map::{Quantity, Unit, View, import};
use crate::render::picture::map::{Format, draw};

#[derive(clap::Args)]
pub struct Map {
    /// Terrain as text, a PNG, JPEG or WebP picture, or a Universal VTT file; - is standard input
    file: PathBuf,
    /// How wide the ground is, such as 72in. A picture needs it, and a bare number is in inches
    #[arg(long, value_name = "W", allow_hyphen_values = true)]
    width: Option<String>,
    /// Draw the map into this file: a JPEG if its name ends in .jpg, and otherwise a PNG
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
    /// Give the distance, sight and cover from one spot to another: C4, "C4 ne", 12,30 or a name
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_hyphen_values = true)]
    measure: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    width: f64,
    depth: f64,
    unit: Unit,
    measures: Vec<Measure>,
}

#[derive(Serialize)]
struct Measure {
    distance: f64,
    sight: bool,
    cover: bool,
}

impl Map {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let width = self.width.as_deref().map(|typed| Quantity::read(typed, Unit::In));
        let width = width.transpose().context("--width")?;
        let imported =
            import::read(&super::read(&self.file)?, width, Config::from_env()?.map_tables()?)
                .with_context(|| self.file.display().to_string())?;
        let view = View::empty(Arc::new(imported.battlefield));
        let (ground, pairs) = (view.ground(), self.measure.as_chunks::<2>().0);
        let measures = pairs.iter().map(|[from, to]| view.measure(from, to));
        let measures = measures.collect::<Result<Vec<_>, _>>().context("--measure")?;
        if let Some(path) = &self.picture {
            save(&view, imported.backdrop.as_deref(), path)?;
        }

        if self.json {
            let measures = measures.iter().map(|it| Measure {
                distance: it.distance.units(),
                sight: it.has_sight(),
                cover: it.has_cover(),
            });
            let (width, depth) = (ground.width.units(), ground.depth.units());
            let report = Report { width, depth, unit: ground.unit, measures: measures.collect() };
            return Ok(writeln!(out, "{}", serde_json::to_string(&report)?)?);
        }
        writeln!(out, "{}", summary(&view))?;
        for ([from, to], measure) in pairs.iter().zip(measures) {
            writeln!(out, "{from} to {to}: {}", measure.show(ground))?;
        }
        Ok(())
    }
}

fn save(view: &View, backdrop: Option<&[u8]>, path: &Path) -> Result<()> {
    let Picture::Map(map) = view.overview() else { bail!("the map has no picture") };
    let ends_in = |end: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
    let format = if ends_in("jpg") || ends_in("jpeg") { Format::Jpeg } else { Format::Png };
    std::fs::write(path, draw(&map, backdrop, format)?)
        .with_context(|| format!("cannot write {}", path.display()))
}

fn summary(view: &View) -> String {
    let (field, ground) = (view.battlefield(), view.ground());
    let mut kinds = BTreeMap::new();
    field.features().iter().for_each(|feature| *kinds.entry(&feature.kind).or_insert(0) += 1);
    let terrain = match kinds.is_empty() {
        true => "No terrain".to_owned(),
        false => {
            let each = kinds.iter().map(|(kind, number)| format!("{kind} ({number})"));
            format!("{}: {}", count(field.features().len(), "feature"), all_of(each))
        }
    };
    let title =
        if field.title().is_empty() { String::new() } else { format!("{}\n", field.title()) };
    let (size, square, last) = (ground.size(), ground.show(ground.square), ground.last_square());
    format!("{title}{size}, in squares of {square} from A1 to {last}\n{terrain}")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use crate::map::tests::QUATRE_BRAS;

    fn run(options: &[&str]) -> anyhow::Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, QUATRE_BRAS)?;
        let command = ["galloper", "map", file.path().to_str().unwrap()];
        let mut out = Vec::new();
        crate::cli::run(
            crate::cli::Program::try_parse_from([&command, options].concat())?,
            &mut out,
        )?;
        Ok(String::from_utf8(out)?)
    }

    #[test]
    fn spots_are_measured_from_point_to_point() {
        let json = run(&["--measure", "0,0", "3,4", "--measure", "A4", "C4", "--json"]).unwrap();
        let measures = r#"{"distance":5.0,"sight":true,"cover":false},{"distance":12.0,"sight":false,"cover":true}"#;
        assert_eq!(
            json.trim(),
            format!(r#"{{"width":72.0,"depth":48.0,"unit":"in","measures":[{measures}]}}"#)
        );
        let words = run(&["--width", "72", "--measure", "A4", "Bossu"]).unwrap();
        assert!(
            words.ends_with("A4 to Bossu: 13.42 in, hidden by Bossu Wood, cover from Bossu Wood\n"),
            "{words}"
        );
    }

    #[test]
    fn a_bad_option_is_named() {
        let error = |options| format!("{:#}", run(options).unwrap_err());
        assert!(error(&["--measure", "-1,0", "A1"]).starts_with("--measure: -1,0 is off the map"));
        assert!(error(&["--width", "0"]).starts_with("--width: “0” is not a length"));
    }
}
