//! All that changes from one picture of a battlefield to the next.

use geo::Vector2DOps;

use super::counters::{self, Label, WHITE};
use super::crowd::{self, Token};
use super::layout::{Block, Layout};
use super::paths::{Xy, circle, line, ring, smooth, unit, xy};
use super::sheet::Sheet;
use crate::map::tables::{DEPLOY, Going, Shape};
use crate::map::{Battlefield, Outline, Scene, State, bounds};
use crate::render::picture::canvas::{Anchor, Canvas, SOLID};
use crate::render::picture::font::{Face, Style};
use crate::render::picture::palette::{HIGHLIGHT, INK, PAPER};

/// A counter is drawn as large as its base, but never too small to read nor large enough to crowd.
const RADII: (f32, f32) = (7.5, 12.0);
/// The furthest that a counter is moved to make room.
const FAN: f32 = 85.0;
const LETTER: f32 = 8.5;
const LETTERING: Style = Style::new(Face::Bold, 11.0);
const PLACE: Style = Style::new(Face::Italic, 10.0).coloured("#33291a");
const MARK: Style = Style::new(Face::Narrow, 9.5);
/// Features' names on one sheet.
const MAX_NAMES: usize = 40;

/// A token, with the room that it and its label were given.
pub struct Placed<'a> {
    pub token: Token<'a>,
    pub label: Label,
    pub body: Block,
    pub tag: Block,
}

fn radius(sheet: &Sheet, field: &Battlefield) -> f32 {
    (sheet.long(field.ground().base()) / 2.0).clamp(RADII.0, RADII.1)
}

/// Gives every token room. One that finds none is merged into its nearest friend.
pub fn arrange<'a>(
    sheet: &Sheet,
    field: &Battlefield,
    scene: &'a Scene,
) -> (Vec<Placed<'a>>, Layout) {
    let (mut tokens, radius) = (crowd::tokens(sheet, scene), radius(sheet, field) + 1.0);
    let ends = scene.choice.iter().flat_map(|it| &it.routes).filter_map(|it| it.1.last());
    let letters: Vec<Block> = ends.map(|end| Block::square(sheet.at(*end), LETTER)).collect();
    let mut fan = FAN;
    loop {
        let mut layout = Layout::new(sheet.area);
        layout
            .wanted
            .extend(tokens.iter().map(|it| Block::square(it.at, radius)).chain(letters.clone()));
        let (mut placed, mut left_out) = (Vec::new(), Vec::new());
        for (token, label) in tokens.iter().cloned().zip(Label::all(&tokens)) {
            let reach = if token.is_moving { 0.0 } else { fan };
            let (body, ahead) = (Block::square(token.at, radius), counters::ahead(&token));
            match layout.place(body, Some(label.half()), ahead, reach) {
                Some((body, tag)) => placed.push(Placed { token, label, body, tag }),
                None => left_out.push(token),
            }
        }
        if left_out.is_empty() {
            return (placed, layout);
        }
        tokens = placed.into_iter().map(|it| it.token).collect();
        let mut friendless = Vec::new();
        for token in &left_out {
            match token.nearest_host(tokens.iter_mut().chain(&mut friendless)) {
                Some(host) => host.absorb(token),
                None => friendless.push(token.clone()),
            }
        }
        if friendless.len() == left_out.len() {
            // Nothing was merged, so merge the closest pair there is, or else spread out further.
            if let Some((host, guest)) = closest_pair(&tokens) {
                let guest = tokens.remove(guest);
                tokens[host].absorb(&guest);
            } else if fan < sheet.area.width.max(sheet.area.height) {
                fan *= 2.0;
            } else {
                continue;
            }
        }
        tokens.splice(0..0, friendless);
        tokens.sort_by_key(|it| !it.is_moving);
    }
}

fn closest_pair(tokens: &[Token]) -> Option<(usize, usize)> {
    let pairs = (0..tokens.len()).flat_map(|guest| (0..guest).map(move |host| (host, guest)));
    let gap = |&(host, guest): &(usize, usize)| (tokens[host].at - tokens[guest].at).magnitude();
    pairs
        .filter(|&(host, guest)| tokens[host].can_absorb(&tokens[guest]))
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

pub fn draw(sheet: &Sheet, field: &Battlefield, scene: &Scene) -> Canvas {
    let (mut canvas, radius) = (sheet.canvas(), radius(sheet, field));
    let (placed, mut layout) = arrange(sheet, field, scene);
    doors_and_zones(&mut canvas, sheet, field, scene);
    reach(&mut canvas, sheet, field, scene);
    for plan in &scene.plans {
        arrow(&mut canvas, sheet.all(plan), 0.0, INK, [4.0, 3.0]);
    }
    for Placed { token, body, .. } in placed.iter().filter(|_| scene.choice.is_none()) {
        let points = sheet.all(&token.counter.trail).into_iter().chain([token.at]).collect();
        let short = if (body.middle - token.at).magnitude() > radius { 3.0 } else { radius + 2.0 };
        if token.counter.profile.state == State::Present {
            arrow(&mut canvas, points, short, token.colour(), SOLID);
        }
    }
    for Placed { token, body, .. } in &placed {
        counters::merged(&mut canvas, token);
        counters::tether(&mut canvas, body.middle, token.at, token.colour());
    }
    let routes = scene.choice.iter().flat_map(|choice| &choice.routes);
    let letters: Vec<(char, Xy)> = routes
        .filter_map(|(letter, points)| {
            let end = sheet.at(*points.last()?);
            let room = layout.place(Block::square(end, LETTER), None, Xy::zero(), FAN);
            let middle = room.map_or(end, |it| it.0.middle);
            counters::tether(&mut canvas, middle, end, INK);
            Some((*letter, middle))
        })
        .collect();
    marks(&mut canvas, sheet, scene, &mut layout);
    names(&mut canvas, sheet, field, scene, &mut layout);
    for Placed { token, body, tag, .. } in placed.iter().rev() {
        counters::stem(&mut canvas, token, *body, *tag);
        counters::draw(&mut canvas, token, body.middle, radius);
    }
    for Placed { token, label, tag, .. } in &placed {
        label.draw(&mut canvas, token, *tag);
    }
    for (letter, at) in letters {
        canvas.shape(&circle(at, LETTER), INK);
        canvas.shape(&circle(at, LETTER - 1.2), HIGHLIGHT);
        canvas.text((at.x, at.y + 4.0), Anchor::Middle, LETTERING, &letter.to_string());
    }
    canvas
}

fn doors_and_zones(canvas: &mut Canvas, sheet: &Sheet, field: &Battlefield, scene: &Scene) {
    let (mut shut, mut open) = (String::new(), String::new());
    for (nth, (feature, kind, outline)) in field.outlines().enumerate() {
        if kind.going == Going::Opens {
            *(if scene.opened.contains(&nth) { &mut open } else { &mut shut }) +=
                &line(sheet.all(&outline.points));
        } else if feature.kind == DEPLOY && scene.zones {
            let path = ring(sheet.all(&outline.points));
            canvas.shape(&path, "#ffffff30");
            canvas.dashes(&path, "#33291ab0", 1.0, [4.0, 3.0]);
        }
    }
    canvas.dashes(&shut, INK, 4.2, SOLID);
    canvas.dashes(&shut, "#f29a2e", 2.6, SOLID);
    canvas.dashes(&open, "#f29a2e", 1.6, [0.0, 2.8]);
}

/// Dims what is out of reach, and shows the way to each letter.
fn reach(canvas: &mut Canvas, sheet: &Sheet, field: &Battlefield, scene: &Scene) {
    let Some(choice) = &scene.choice else { return };
    let Some(counter) = scene.counters.iter().find(|it| it.profile.id == choice.who) else {
        return;
    };
    let rings = field.reach(counter.at, choice.allowance);
    let reached: String = rings.iter().map(|points| ring(sheet.all(points))).collect();
    // The mask hides every edge that lies in another outline, which leaves that of the whole.
    canvas.masked(&reached, |canvas| {
        canvas.shape(&sheet.border(), "#1c223048");
        canvas.stroke(&reached, WHITE, 2.2);
    });
    let routes: String =
        choice.routes.iter().map(|it| smooth(&sheet.all(&it.1), 3.0, false)).collect();
    canvas.stroke(&routes, "#ffffff70", 2.4);
    canvas.dashes(&routes, "#1f2328c0", 1.3, [0.0, 3.0]);
}

/// Along these points, with its head `short` of the last.
fn arrow(canvas: &mut Canvas, mut points: Vec<Xy>, short: f32, colour: &str, dashes: [f32; 2]) {
    const HEAD: f32 = 6.5;
    let cut = |points: &mut Vec<Xy>, mut length: f32| {
        while let [.., before, last] = points[..] {
            points.pop();
            if (last - before).magnitude() > length {
                points.push(last - unit(last - before) * length);
                return points.last().copied();
            }
            length -= (last - before).magnitude();
        }
        None
    };
    let (Some(tip), Some(neck)) = (cut(&mut points, short), cut(&mut points, HEAD)) else { return };
    let wing = unit(tip - neck).left() * HEAD * 0.6;
    let (shaft, head) = (smooth(&points, 5.0, false), ring([tip, neck + wing, neck - wing]));
    canvas.stroke(&shaft, "#ffffffc0", 4.0);
    canvas.stroke(&head, "#ffffffc0", 1.8);
    canvas.dashes(&shaft, colour, 2.2, dashes);
    canvas.shape(&(head + &circle(points[0], 2.2)), colour);
}

fn marks(canvas: &mut Canvas, sheet: &Sheet, scene: &Scene, layout: &mut Layout) {
    for mark in scene.marks.iter().filter(|mark| scene.window.contains(mark.at)) {
        let (at, text) = (sheet.at(mark.at), MARK.fit(&mark.text, 90.0));
        let colour = mark.side.map_or("#e07b00", counters::colour);
        let half = xy(MARK.width(&text) / 2.0 + 3.0, 6.3);
        let room =
            layout.place(Block::square(at - xy(0.0, 6.0), 6.5), Some(half), Xy::zero(), 30.0);
        let foot = room.map_or(at, |it| it.0.middle + xy(0.0, 6.0));
        counters::tether(canvas, foot, at, colour);
        let flag = ring([xy(0.0, -13.0), xy(9.0, -9.5), xy(0.0, -6.0)].map(|it| foot + it));
        let pole = line([foot, foot - xy(0.0, 13.0)]);
        canvas.stroke(&(pole.clone() + &flag), WHITE, 2.8);
        canvas.shape(&flag, colour);
        canvas.stroke(&pole, INK, 1.2);
        if let Some((_, tag)) = room {
            canvas.rect(tag.area(), 2.0, PAPER);
            canvas.frame(tag.area(), 2.0, colour);
            canvas.text((tag.middle.x, tag.middle.y + 3.3), Anchor::Middle, MARK, &text);
        }
    }
}

/// Features' names give way to everything else, and are left out if there is no room nearby.
fn names(
    canvas: &mut Canvas,
    sheet: &Sheet,
    field: &Battlefield,
    scene: &Scene,
    layout: &mut Layout,
) {
    layout.wanted.clear();
    let named =
        field.outlines().filter(|it| !it.0.name.is_empty() && (scene.zones || it.0.kind != DEPLOY));
    // The middle of a river is where its bridge usually is.
    let anchor = |outline: &Outline| match outline.points.len() {
        points @ 5.. if outline.width.is_some() => outline.points[points * 2 / 3],
        _ => outline.middle(),
    };
    let shown = named.map(|(feature, kind, outline)| (feature, kind, outline, anchor(outline)));
    for (feature, kind, outline, middle) in
        shown.filter(|it| scene.window.contains(it.3)).take(MAX_NAMES)
    {
        let (mut at, lines) = (sheet.at(middle), PLACE.wrap(&feature.name, 90.0, 2));
        let width = lines.iter().map(|line| PLACE.width(line)).fold(0.0, f32::max);
        let half = xy(width / 2.0 + 1.5, lines.len() as f32 * 5.5);
        let (low, high) = bounds(&outline.points);
        let size = sheet.at(high) - sheet.at(low);
        if feature.kind == "place" {
            canvas.shape(&circle(at, 2.8), PAPER);
            canvas.shape(&circle(at, 1.9), PLACE.colour);
            at.y -= half.y + 3.0;
        } else if kind.shape != Shape::Track && size.y < 26.0 {
            // It would hide what it names.
            at.y += size.y / 2.0 + half.y + 1.0;
        }
        let Some((room, _)) = layout.place(Block { middle: at, half }, None, Xy::zero(), 25.0)
        else {
            continue;
        };
        canvas.haloed("#faf6ece0", 2.6, |canvas| {
            for (nth, line) in lines.iter().enumerate() {
                let baseline = room.middle.y - half.y + 9.0 + nth as f32 * 10.5;
                canvas.text((room.middle.x, baseline), Anchor::Middle, PLACE, line);
            }
        });
    }
}
