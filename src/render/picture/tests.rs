use resvg::tiny_skia::Pixmap;

use super::alt::MAX_ALT;
use super::canvas::{Canvas, MAX_EDGE, MAX_PIXELS};
use super::font::{Face, Style};
use super::*;
use crate::deck::Card;
use crate::engine::picture::{Hand, Node, Stored};

const AWKWARD: [&str; 8] = [
    "</text><rect/> & \"Co\"",
    "🐎 Hussars 🐎",
    "🐘",
    "صلاح الدين",
    "בר כוכבא 2",
    "武田信玄",
    "Z\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}al\0go\u{202e}\u{ffff}\n",
    "Field Marshal Gebhard Leberecht von Blücher, Fürst von Wahlstatt",
];

fn hand(holder: &str, cards: &str) -> Hand {
    let cards = cards.split_whitespace().map(|card| card.parse().unwrap());
    Hand { holder: holder.to_owned(), cards: cards.collect() }
}

fn node(name: &str, note: &str, below: Vec<Node>) -> Node {
    Node { name: name.to_owned(), note: note.to_owned(), below, ..Node::default() }
}

/// A side in which each level has this many under each of the level above.
fn army(name: &str, spans: &[usize]) -> Node {
    let below = spans.split_first().map(|(&span, lower)| {
        (1..=span).map(|nth| army(&format!("{name}.{nth}"), lower)).collect()
    });
    node(name, "", below.unwrap_or_default())
}

/// Each text that the drawing holds.
pub(super) fn texts(canvas: &Canvas) -> Vec<String> {
    let svg = canvas.svg();
    let document = resvg::usvg::roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.is_text());
    texts.filter_map(|node| node.text().map(str::to_owned)).collect()
}

fn pixels(picture: &Picture) -> Pixmap {
    Pixmap::decode_png(&draw(picture).unwrap()).unwrap()
}

#[test]
fn no_two_cards_look_alike_even_without_colour() {
    for width in [34.0, 87.0] {
        let mut faces: Vec<String> = Card::pack()
            .map(|held| {
                let mut canvas = Canvas::new(100.0, 140.0, palette::BAIZE, palette::BAIZE);
                card::draw(&mut canvas, held, (0.0, 0.0), width);
                canvas.svg().replace(palette::RED, palette::INK)
            })
            .collect();
        faces.sort();
        faces.dedup();
        assert_eq!(faces.len(), 53);
    }
}

#[test]
fn a_hand_shows_its_holder_and_every_card() {
    let hands = [hand("Ney", "AS 10H QD joker 2C"), hand("Foy", "")];
    let shown = ["Ney", "5 cards", "A", "10", "Q", "JOKER", "2", "Foy", "No cards"];
    assert_eq!(texts(&hands::draw(&hands)), shown);
    assert_eq!(
        alt_text(&Picture::Hands(hands.to_vec())),
        "Ney holds 5 cards: ace of spades, 10 of hearts, queen of diamonds, joker and 2 of clubs. \
         Foy holds no cards."
    );
}

#[test]
fn the_embedded_font_puts_ink_on_the_picture() {
    let of = |holder| pixels(&Picture::Hands(vec![hand(holder, "")]));
    assert!(of("Ney") != of("Foy"));
    assert_eq!(of("Ney").width(), 800);
}

#[test]
fn a_tree_marks_the_awaited_and_the_fallen_in_words() {
    let fallen = Node { fallen: true, ..node("Keith", "", vec![]) };
    let bruce = Node { awaited: true, ..node("Bruce", "3 cards", vec![fallen]) };
    let sides = vec![node("Scots", "", vec![bruce])];
    let shown = ["Scots", "▶ Bruce", "3 cards", "† Keith", "▶ awaited · † fallen"];
    assert_eq!(texts(&tree::draw(&sides)), shown);
    assert_eq!(
        alt_text(&Picture::Tree(sides)),
        "Chain of command. Scots: Bruce, awaited, 3 cards. Keith, under Bruce, fallen."
    );
}

#[test]
fn two_armies_of_200_formations_are_shown_whole() {
    let sides = [army("A", &[1, 5, 5, 8]), army("B", &[1, 5, 5, 8])];
    let shown = texts(&tree::draw(&sides));
    assert!(tree::list(&sides).iter().all(|it| shown.contains(&it.node.name)));
}

#[test]
fn a_vast_army_keeps_the_awaited_and_counts_those_left_out() {
    let mut sides = [army("A", &[10, 10, 9])];
    sides[0].below[9].below[9].below[8].awaited = true;
    let shown = texts(&tree::draw(&sides));
    assert!(shown.contains(&"▶ A.10.10.9".to_owned()));
    assert_eq!(shown.last().unwrap(), "▶ awaited · 411 more are not shown");
    let counted = |text: &String| text.strip_suffix(" below")?.parse::<usize>().ok();
    assert_eq!(shown.iter().filter_map(counted).sum::<usize>(), 411);
}

#[test]
fn a_picture_of_any_size_has_a_bounded_number_of_pixels() {
    for (width, height) in [(9000.0, 9000.0), (40.0, 90000.0)] {
        let png = Canvas::new(width, height, "none", "none").png().unwrap();
        let size = imagesize::blob_size(&png).unwrap();
        assert!(size.width * size.height <= MAX_PIXELS as usize);
        assert!(size.width.max(size.height) <= MAX_EDGE as usize);
    }
}

#[test]
fn any_name_stays_text() {
    let names = AWKWARD.into_iter().chain([""]);
    let hands: Vec<Hand> = names.clone().map(|name| hand(name, "AS")).collect();
    let sides = vec![node(AWKWARD[0], "", names.map(|name| node(name, name, vec![])).collect())];
    let shown = texts(&tree::draw(&sides));
    for name in [AWKWARD[0], "Hussars", "elephant", AWKWARD[3], "Wu Tian Xin Xuan"] {
        assert!(shown.contains(&name.to_owned()), "{name} is not in {shown:?}");
    }
    for picture in
        [Picture::Hands(hands), Picture::Tree(sides), Picture::Hands(vec![]), Picture::Tree(vec![])]
    {
        assert!(draw(&picture).unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn long_text_keeps_within_its_width_and_shows_where_it_is_cut() {
    let style = Style::new(Face::Bold, 13.0);
    for text in [AWKWARD[7], &"W".repeat(5000)] {
        let lines = style.wrap(text, 120.0, 2);
        assert!(lines.iter().all(|line| (60.0..=120.0).contains(&style.width(line))), "{lines:?}");
        assert!(lines.len() == 2 && lines[1].ends_with('…'));
    }
}

#[test]
fn alt_text_fits_and_says_when_it_leaves_something_out() {
    let stored =
        Stored { key: "../ab".into(), extension: "jpg".into(), caption: "🐎".repeat(900) };
    let whole_pack = Hand { holder: "🐎".repeat(900), cards: Card::pack().collect() };
    assert_eq!(file_name(&Picture::Stored(stored.clone())), "picture-ab.jpg");
    for picture in [
        Picture::Hands(vec![whole_pack; 100]),
        Picture::Tree(vec![army("A", &[10, 10, 9])]),
        Picture::Stored(stored),
    ] {
        let alt = alt_text(&picture);
        assert!((500..=MAX_ALT).contains(&alt.encode_utf16().count()), "{alt}");
        assert!(alt.contains("left out"), "{alt}");
    }
}
