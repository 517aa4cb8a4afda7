//! The odds of a roll: the chance of each result, above the chance of at least that.

use super::canvas::{Anchor, Area, Canvas, PHONE};
use super::font::{Face, Style};
use super::palette::{BANNERS, FADED_INK, PAPER, RULE};
use crate::engine::picture::{Bar, Chart};
use crate::engine::words::round_step;

const MARGIN: f32 = 14.0;
/// Room for the percentages up the side.
const AXIS: f32 = 36.0;
const PLOT_HEIGHT: f32 = 96.0;
/// A plot with its caption above and its results below.
const PLOT_PITCH: f32 = PLOT_HEIGHT + 54.0;
const FIRST_PLOT: f32 = 86.0;
/// With no more bars than this, each has room for its own figure.
const MOST_FIGURED: usize = 13;
const WIDEST_BAR: f32 = 56.0;

const SMALL: Style = Style::new(Face::Regular, 11.0).coloured(FADED_INK);
const RESULT: Style = Style::new(Face::Regular, 12.0);

pub fn draw(chart: &Chart) -> Canvas {
    let mut canvas = Canvas::new(PHONE, FIRST_PLOT + 2.0 * PLOT_PITCH - 26.0, PAPER, RULE);
    let room = PHONE - 2.0 * MARGIN;
    let (title, note) = (Style::new(Face::Bold, 17.0), Style::new(Face::Regular, 13.0));
    canvas.text((MARGIN, 28.0), Anchor::Start, title, &title.fit(&chart.title, room));
    canvas.text((MARGIN, 47.0), Anchor::Start, note, &note.fit(&chart.note, room));
    let each = match chart.per_bar {
        1 => "Chance of exactly this".to_owned(),
        results => format!("Chance of each run of {results} results"),
    };
    plot(&mut canvas, FIRST_PLOT, &each, &chart.bars, |bar| bar.chance);
    plot(&mut canvas, FIRST_PLOT + PLOT_PITCH, "Chance of at least this", &chart.bars, |bar| {
        bar.at_least
    });
    canvas
}

fn plot(canvas: &mut Canvas, top: f32, caption: &str, bars: &[Bar], height_of: fn(&Bar) -> u32) {
    let area = Area::new(MARGIN + AXIS, top, PHONE - 2.0 * MARGIN - AXIS, PLOT_HEIGHT);
    let floor = top + PLOT_HEIGHT;
    let bold = Style::new(Face::Bold, 12.0).coloured(FADED_INK);
    canvas.text((MARGIN, top - 17.0), Anchor::Start, bold, caption);

    let tallest = bars.iter().map(height_of).max().unwrap_or(0).max(1);
    let step = round_step(tallest.div_ceil(5) as usize) as u32;
    let ceiling = tallest.next_multiple_of(step);
    let rise = |chance: u32| PLOT_HEIGHT * chance as f32 / ceiling as f32;
    let is_figured = bars.len() <= MOST_FIGURED;
    for line in (0..=ceiling).step_by(step as usize) {
        let y = floor - rise(line);
        // A rule across the plot would run through the bars' own figures.
        let length = if is_figured && line > 0 { 0.0 } else { area.width };
        canvas.line(&format!("M{} {y}h{}", area.x - 3.0, length + 3.0), RULE);
        canvas.text((area.x - 5.0, y + 4.0), Anchor::End, SMALL, &format!("{}%", percent(line)));
    }

    let pitch = area.width / bars.len().max(1) as f32;
    let width = if pitch < 4.0 { pitch * 0.85 } else { (pitch * 0.8).min(WIDEST_BAR) };
    let middle = |place: usize| area.x + pitch * (place as f32 + 0.5);
    for (place, bar) in bars.iter().enumerate() {
        let height = rise(height_of(bar)).max(0.5);
        let colour = if bar.fails { RULE } else { BANNERS[0] };
        let area = Area::new(middle(place) - width / 2.0, floor - height, width, height);
        canvas.rect(area, 0.0, colour);
        if is_figured {
            let (style, figure) = (Style::new(Face::Regular, 9.0), figure(height_of(bar)));
            canvas.text((middle(place), area.y - 3.0), Anchor::Middle, style, &figure);
        }
    }
    for place in labelled(bars, pitch) {
        let label = bars[place].value.to_string();
        let half = RESULT.width(&label) / 2.0;
        canvas.line(&format!("M{} {floor}v3", middle(place)), FADED_INK);
        let x = middle(place).min(PHONE - 3.0 - half).max(3.0 + half);
        canvas.text((x, floor + 16.0), Anchor::Middle, RESULT, &label);
    }
}

/// The bars whose results there is room to write: round numbers, where the results have no gaps.
fn labelled(bars: &[Bar], pitch: f32) -> Vec<usize> {
    let widest = bars.iter().map(|bar| RESULT.width(&bar.value.to_string())).fold(0.0, f32::max);
    let apart = ((widest + 8.0) / pitch).ceil() as usize;
    if bars.windows(2).all(|pair| pair[1].value.abs_diff(pair[0].value) == 1) {
        let step = round_step(apart) as i64;
        let round: Vec<usize> =
            (0..bars.len()).filter(|&place| bars[place].value % step == 0).collect();
        if !round.is_empty() {
            return round;
        }
    }
    let apart = if apart > 5 { round_step(apart) } else { apart };
    (0..bars.len()).step_by(apart).collect()
}

fn percent(chance: u32) -> f64 {
    f64::from(chance) * 100.0 / f64::from(Bar::CERTAIN)
}

/// A whole percentage, which is 100 only for the certain.
fn figure(chance: u32) -> String {
    match percent(chance) {
        ..0.5 => "<1%".to_owned(),
        99.5.. if chance < Bar::CERTAIN => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Notation;
    use crate::engine::Picture;

    fn chart(typed: &str) -> Chart {
        match typed.parse::<Notation>().unwrap().odds().unwrap()[0].chart() {
            Picture::Chart(chart) => chart,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_short_chart_gives_every_result_its_figure_and_pales_the_failures() {
        let svg = draw(&chart("2d6 total 7+ # <rally>")).svg();
        for text in [">2d6 total 7+ · &lt;rally&gt;<", "Passes 58.3%", ">17%<", ">58%<", ">12<"] {
            assert!(svg.contains(text), "{text}");
        }
        assert_eq!(svg.matches(&format!(r#"rx="0" fill="{RULE}""#)).count(), 2 * 5);
    }

    #[test]
    fn any_odds_fit_the_chart() {
        for typed in [
            "5",
            "d66",
            "150d6",
            "d10000",
            "d6!",
            "4dF",
            "d[-9223372036854775807,9223372036854775807]",
        ] {
            let chart = chart(typed);
            assert!((1..=160).contains(&chart.bars.len()), "{typed}");
            let shown: u32 = chart.bars.iter().map(|bar| bar.chance / 1000).sum();
            assert!(shown > Bar::CERTAIN / 1000 / 100 * 99, "{typed}");
            assert!(!draw(&chart).svg().contains("NaN"), "{typed}");
        }
    }
}
