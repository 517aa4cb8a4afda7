use super::{Game, says};
use crate::battle::System;
use crate::engine::ask::{Control, open};
use crate::engine::picture::Node;
use crate::engine::{Actor, Picture};
use crate::systems::pips::Pips;

/// Each side has 10 corps of 5 divisions of 4 brigades.
fn grand_roster() -> String {
    let mut roster = String::new();
    for side in ["North", "South"] {
        roster += &format!("{side}\n- {side} Marshal\n");
        for brigade in 0..200 {
            if brigade % 20 == 0 {
                roster += &format!("-- {side} Corps {}\n", brigade / 20 + 1);
            }
            if brigade % 4 == 0 {
                roster += &format!("--- {side} Division {}\n", brigade / 4 + 1);
            }
            roster += &format!("---- {side} Brigade {}\n", brigade + 1);
        }
    }
    roster
}

#[test]
fn a_side_of_200_brigades_plays_a_phase_in_a_few_commands() {
    let mut game = Game::new(&grand_roster(), &[]);
    for side in ["North", "South"] {
        game.play(side, "share");
        game.play(side, "share all");
        let Control::One { offers, .. } = game.question(side, "declare").control else { panic!() };
        assert_eq!(open(&offers).len(), 200);
        game.play(side, &format!("declare {side} Brigade 200 pips:2"));
        game.play(side, "instruct outcome:steady");
        let told = game.play(side, "roll all");
        assert_eq!(told.matches(") rolls ").count(), 200);
        says(told, &format!("{side} Division 50 spends 2 pips"));
    }
    says(game.play("North, South", "finish"), "Hour 1, phase 2 of 4");
}

#[test]
fn the_board_shows_every_commander_in_the_picture_and_in_words() {
    fn flatten(node: &Node) -> Vec<&Node> {
        std::iter::once(node).chain(node.below.iter().flat_map(flatten)).collect()
    }
    let mut game = Game::new(&grand_roster(), &[]);
    game.play("North", "instruct gifts:share pips:evenly");
    let board = Pips::panel(&game.state.view(&Actor::default()));
    let Some(Picture::Tree(sides)) = &board.picture else { panic!("no picture") };
    assert_eq!((sides.len(), board.sections.len()), (2, 2));
    for (side, section) in sides.iter().zip(&board.sections) {
        let nodes = flatten(&side.below[0]);
        assert_eq!((nodes.len(), section.lines.len()), (261, 111));
        let lines = Vec::from_iter(section.lines.iter().map(ToString::to_string));
        for node in nodes {
            let shows = |line: &String| {
                line.contains(&node.name) && node.note.split(" · ").all(|it| line.contains(it))
            };
            assert!(lines.iter().any(shows), "{node:?}");
            assert_eq!(node.awaited, game.awaited().contains(&node.name.as_str()));
        }
    }
}
