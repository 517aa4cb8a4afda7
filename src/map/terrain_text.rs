//! Terrain as text, one feature a line: `wood Bossu Wood: B3, D3, D6, B7`.

use std::fmt::Write;

use super::outline::Outline;
use super::spot::{self, cite, is_part_of};
use super::tables::{Kind, SETTINGS, Shape};
use super::{Battlefield, Facing, Feature, Ground, Point, Quantity, Scale, Surface, Tables, Unit};
use crate::engine::sheet::{self, Line, Token};
use crate::engine::words::{any_of, fold, nearest};
use crate::engine::{Refusal, ensure, refuse};

pub const MAX_SEGMENTS: usize = 5000;
const MAX_BYTES: usize = 512 * 1024;
/// In characters.
const MAX_NAME: usize = 60;

impl Battlefield {
    /// Terrain that states its own size.
    pub fn read(text: &str, tables: Tables) -> Result<Self, Refusal> {
        read(text, tables, None)
    }

    /// This map with other terrain. Its picture stays, with the walls that came with it, and so
    /// does its size unless the text gives another.
    pub fn with_terrain(&self, text: &str) -> Result<Self, Refusal> {
        read(text, self.tables().clone(), Some(self))
    }

    /// The text that [`with_terrain`](Self::with_terrain) turns back into this map.
    pub fn write(&self) -> String {
        let (ground, mut text) = (self.ground(), String::new());
        let mut line = |line: String| _ = writeln!(text, "{line}");
        if !self.title().is_empty() {
            let is_plain = self.title().chars().all(|it| it.is_alphabetic() || it == ' ');
            line(format!("{}{}", if is_plain { "" } else { "title: " }, self.title()));
        }
        line(format!("size: {}", ground.size()));
        ground.scale.inspect(|it| line(format!("scale: {} = {}", it.table, it.ground)));
        ground.base.inspect(|base| line(format!("base: {base}")));
        if ground.surface != Surface::Grass {
            line(format!("surface: {}", ground.surface.name()));
        }
        for feature in self.features().iter().skip(self.backdrop().map_or(0, |it| it.features)) {
            let spots: Vec<String> = feature.spots.iter().map(|spot| ground.spell(*spot)).collect();
            let head = format!("{} {}", feature.kind, feature.name);
            line(format!("{}: {}", head.trim_end(), spots.join(", ")));
        }
        text
    }
}

pub(super) fn check_segments(features: &[Feature]) -> Result<(), Refusal> {
    let segments: usize = features.iter().map(|it| it.spots.len().saturating_sub(1).max(1)).sum();
    ensure!(
        segments <= MAX_SEGMENTS,
        "That terrain has {segments} segments, and the limit is {MAX_SEGMENTS}. Draw it with fewer points."
    );
    Ok(())
}

/// A line's first word in lower case, the rest of what is before its colon, and what is after.
type Parts = (String, String, String);

fn parts(line: Line) -> Parts {
    // A spreadsheet saves a line that has commas in quotes, or pads it with empty cells.
    let text = line.text.trim().trim_matches([',', ';', '|', '\t']).trim();
    let quoted =
        text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|it| !it.contains('"'));
    let line = Line { text: quoted.unwrap_or(text), ..line };
    let colon = line.text.split_once([':', '：']);
    let (head, value) =
        colon.or(line.pair()).or(line.text.split_once(' ')).unwrap_or((line.text, ""));
    let head = sheet::clean(head);
    let (word, name) = head.split_once(' ').unwrap_or((&head, ""));
    (fold(word), sheet::clean(name), value.trim().to_owned())
}

fn read(text: &str, tables: Tables, over: Option<&Battlefield>) -> Result<Battlefield, Refusal> {
    let most = MAX_BYTES / 1024;
    ensure!(text.len() <= MAX_BYTES, "That terrain is over {most} kB, which is the limit.");
    let lines = sheet::lines(text).map(|line| line.before("//")).map(|line| (line, parts(line)));
    let (settings, mut lines): (Vec<_>, Vec<_>) = lines.partition(|(line, (word, name, value))| {
        SETTINGS.contains(&&**word)
            && name.is_empty()
            && (line.pair().is_some() || value.starts_with(|it: char| it.is_ascii_digit()))
    });
    let setting = |name: &str| {
        let mut found = settings.iter().filter(|it| it.1.0 == name);
        match (found.next(), found.next()) {
            (_, Some((again, _))) => {
                Err(again.fault(format!("the {name} is given twice. Keep one.")))
            }
            (first, None) => Ok(first.map(|(line, (.., value))| (*line, value.as_str()))),
        }
    };

    let mut ground = match (setting("size")?, over) {
        (Some((line, size)), _) => read_size(size).map_err(|cause| line.fault(cause))?,
        (None, Some(over)) => *over.ground(),
        (None, None) => refuse!("That terrain has no size. Add a line such as “size: 72 x 48 in”."),
    };
    if let Some(over) = over.filter(|it| it.backdrop().is_some()) {
        ensure!(
            ground.size() == over.ground().size(),
            "The map's picture is {}. Leave the size out, or send the picture again with another width.",
            over.ground().size()
        );
    }
    if let Some((line, scale)) = setting("scale")? {
        ground.scale = Some(read_scale(scale).map_err(|cause| line.fault(cause))?);
    }
    if let Some((line, base)) = setting("base")? {
        ground.base = Some(base.parse().map_err(|cause| line.fault(cause))?);
        if ground.base() > ground.square {
            let most = ground.show(ground.square);
            return Err(
                line.fault(format!("a base can be at most {most} across, which is one square."))
            );
        }
    }
    if let Some((line, typed)) = setting("surface")? {
        let surface = Surface::ALL.into_iter().find(|it| it.name() == fold(typed));
        let all = any_of(Surface::ALL.map(Surface::name));
        ground.surface = surface.ok_or_else(|| line.fault(format!("the surface can be {all}.")))?;
    }

    let bare = Battlefield::bare(ground, tables.clone());
    let backdrop = over.and_then(Battlefield::backdrop).cloned();
    let kept = over
        .iter()
        .flat_map(|it| it.features())
        .take(backdrop.as_ref().map_or(0, |it| it.features));
    let mut features: Vec<Feature> = kept.cloned().collect();
    let mut title = setting("title")?.map(|(line, title)| (line, sheet::clean(title)));
    if title.is_none()
        && lines.first().is_some_and(|(line, parts)| is_title(*line, parts, &settings, &bare))
    {
        let (line, _) = lines.remove(0);
        title = Some((line, sheet::clean(line.text.trim_matches(['#', '*', ',', ';', '\t']))));
    }
    if let Some((line, _)) = title.as_ref().filter(|it| it.1.chars().count() > MAX_NAME) {
        return Err(line.fault(format!("a title can have at most {MAX_NAME} characters.")));
    }
    let count = lines.len();
    ensure!(
        count <= MAX_SEGMENTS,
        "That terrain has {count} lines, and the limit is {MAX_SEGMENTS}."
    );
    for (line, parts) in &lines {
        features.push(read_feature(parts, &features, &bare).map_err(|cause| line.fault(cause))?);
    }
    check_segments(&features)?;
    let title = title.map(|it| it.1).unwrap_or_default();
    Ok(Battlefield::new(title, ground, features, backdrop, tables))
}

/// The first line is the title, unless it is a feature or looks like a mistyped one.
fn is_title(line: Line, parts: &Parts, settings: &[(Line, Parts)], bare: &Battlefield) -> bool {
    let has_spots = read_spots(&parts.2, &[], bare).is_ok();
    let is_of_a_kind = kind_named(&parts.0, bare.tables()).is_ok();
    let is_feature =
        if line.pair().is_some() { has_spots || is_of_a_kind } else { has_spots && is_of_a_kind };
    let names_squares = line
        .text
        .split([' ', ','])
        .any(|word| matches!(spot::fixed(&sheet::tokens(word), bare.ground()), Some((Ok(_), []))));
    let is_first = settings.iter().all(|it| it.0.number > line.number);
    let is_mistyped = names_squares && (is_of_a_kind || !is_first);
    !is_feature && !is_mistyped
}

fn read_size(text: &str) -> Result<Ground, Refusal> {
    let mut tokens = sheet::tokens(&text.replace(['×', '*'], " x "));
    // The `x` of `72inx48in` is part of a word.
    for token in &mut tokens {
        if let sheet::Kind::Word(word) = &mut token.kind {
            word.truncate(word.trim_end_matches('x').len());
        }
    }
    tokens.retain(|token| !token.is_any(&["", "by"]));
    let sides = match &tokens[..] {
        [width, depth, unit] => Quantity::of(&[width.clone(), unit.clone()])
            .zip(Quantity::of(&[depth.clone(), unit.clone()])),
        [_, _, _, _] => Quantity::of(&tokens[..2]).zip(Quantity::of(&tokens[2..])),
        _ => None,
    };
    let Some((width, depth)) = sides else {
        let (text, units) = (cite(text), Unit::CHOICES);
        refuse!("{text} is not a size. Write it as “size: 72 x 48 in”, in {units}.")
    };
    Ground::new(width, depth)
}

fn read_scale(text: &str) -> Result<Scale, Refusal> {
    let mut tokens = sheet::tokens(text);
    tokens.retain(|it| it.kind != sheet::Kind::Sign('=') && !it.is_any(&["to", "is"]));
    let pair = tokens.split_at_checked(2).and_then(|(a, b)| Quantity::of(a).zip(Quantity::of(b)));
    match pair {
        Some((table, ground) | (ground, table))
            if table.unit.is_for_tables() && !ground.unit.is_for_tables() =>
        {
            Ok(Scale { table, ground })
        }
        _ => refuse!(
            "{} is not a scale. Give a length in in or cm, and the ground that it stands for: \
             “scale: 1 in = 50 m”.",
            cite(text)
        ),
    }
}

fn kind_named<'a>(word: &str, tables: &'a Tables) -> Result<(&'a String, &'a Kind), Refusal> {
    let spellings = [word.to_owned(), word.trim_end_matches('s').to_owned(), format!("{word}s")];
    spellings.iter().find_map(|it| tables.kinds.get_key_value(it)).ok_or_else(|| {
        let kinds = || tables.kinds.keys().map(String::as_str);
        let near = nearest(&crate::engine::words::clip(word, MAX_NAME), kinds().chain(SETTINGS));
        let hint = near.map_or_else(
            || format!("It can be {}.", any_of(kinds())),
            |it| format!("Did you mean {}?", cite(it)),
        );
        Refusal(format!("{} is no kind of terrain. {hint}", cite(word)))
    })
}

fn read_feature(
    (word, name, value): &Parts,
    earlier: &[Feature],
    bare: &Battlefield,
) -> Result<Feature, Refusal> {
    let (kind_name, kind) = kind_named(word, bare.tables())?;
    ensure!(name.chars().count() <= MAX_NAME, "a name can have at most {MAX_NAME} characters.");
    let mut spots = read_spots(value, earlier, bare)?;
    spots.dedup();
    if matches!(kind.shape, Shape::Round | Shape::Block) && spots.len() > 2 {
        let off = |it: &Point| it.exact() - spots[0].exact();
        ensure!(
            spots.iter().any(|it| geo::Vector2DOps::wedge_product(off(it), off(&spots[1])) != 0.0),
            "those spots lie in one line, and enclose nothing. Give two corners, or an outline."
        );
    }
    Ok(Feature { kind: kind_name.clone(), name: name.clone(), spots })
}

/// Here a square is always a square, even if a road is called A1.
fn read_spots(text: &str, earlier: &[Feature], bare: &Battlefield) -> Result<Vec<Point>, Refusal> {
    let ground = bare.ground();
    let is_joint = |it: &Token| {
        matches!(it.kind, sheet::Kind::Break(_) | sheet::Kind::Sign('-' | '>'))
            || it.is_any(&["to", "then", "and"])
    };
    let (mut spots, mut pending) = (Vec::new(), Vec::new());
    let cells = sheet::split(text, &[',', '，', ';', '\t', '|']).into_iter().map(sheet::clean);
    for cell in cells.filter(|cell| !cell.is_empty()) {
        // The two numbers of a point are in different cells.
        let tokens = [std::mem::take(&mut pending), sheet::tokens(&cell)].concat();
        let (mut rest, mut found) = (&tokens[..], Vec::new());
        while let Some((point, after)) = spot::fixed(rest, ground) {
            found.push(point);
            rest = &after[after.iter().take_while(|it| is_joint(it)).count()..];
        }
        let origin = spots.last().map(|last| (*last, Facing::NORTH));
        if (rest.is_empty() && !found.is_empty()) || matches!(rest, [it] if it.number().is_some()) {
            spots.extend(found.into_iter().collect::<Result<Vec<_>, _>>()?);
            pending = rest.to_vec();
        } else if tokens.len() > sheet::tokens(&cell).len() {
            pending = tokens;
            break;
        } else if let Some(step) = spot::unnamed(&cell, origin, ground) {
            spots.push(step?.at);
        } else {
            spots.push(named(&cell, earlier, bare)?);
        }
    }
    if let Some(number) = pending.first() {
        refuse!(
            "{} is half a point. Write both numbers, as in 12,30, with a dot for decimals.",
            number.typed
        );
    }
    ensure!(!spots.is_empty(), "say where it is, after a colon: “wood Bossu Wood: B3, D6”.");
    Ok(spots)
}

fn named(typed: &str, earlier: &[Feature], bare: &Battlefield) -> Result<Point, Refusal> {
    let (wanted, names) = (fold(typed), earlier.iter().filter(|it| !it.name.is_empty()));
    let mut found: Vec<&Feature> = names.clone().filter(|it| fold(&it.name) == wanted).collect();
    if found.is_empty() {
        found.extend(names.filter(|it| is_part_of(&wanted, &it.name)));
    }
    match found[..] {
        [only] => {
            let kind = kind_named(&only.kind, bare.tables())?.1;
            Ok(bare.ground().clamp(Outline::new(&only.spots, kind, bare).middle()))
        }
        [one, other, ..] => {
            let [one, other] = [one, other].map(|it| format!("the {} {}", it.kind, it.name));
            refuse!("{} could be {one} or {other}. Give its square.", cite(typed))
        }
        [] => refuse!(
            "{} is not a spot. After the colon give squares such as C4, points such as 12,30, or \
             names from the lines above.",
            cite(typed)
        ),
    }
}
