//! An army of 200 formations on each side.

use super::*;
use crate::engine::Picture;

/// Five wards of four companies of ten bands.
fn host() -> Game {
    let mut armies = String::new();
    for side in ["North", "South"] {
        armies += &format!("{side}\n- King of the {side}, +2, royal\n");
        for ward in 1..=5 {
            armies += &format!("-- {side} earl {ward}, +1\n");
            for company in 1..=4 {
                armies += &format!("--- {side} knight {ward}{company}\n");
                armies.extend(
                    (0..10).map(|band| format!("---- {side} band {ward}{company}{band}\n")),
                );
            }
        }
    }
    Game::new(&armies, &[])
}

#[test]
fn a_large_army_is_asked_by_commands_and_finishes_in_one_tap() {
    let mut game = host();
    assert_eq!(choices(&mut game, "North", "order").len(), 26);
    assert_eq!(choices(&mut game, "North", "order commander:North knight 54").len(), 10);
    assert_eq!(choices(&mut game, "North", "record").len(), 20);
    assert_eq!(choices(&mut game, "North", "desperation commander:King").len(), 20);
    assert_says(game.play("North", "finish"), "and 22 more finish.");

    deal(&mut game, "King of the South: Q♥; South earl 5: 2♥ J♥; South knight 54: 3♥ 4♥");
    game.play("South", "order to:South earl 5 card:Qh reply:2h");
    game.play("South", "order to:South knight 54 card:Jh reply:3h");
    game.cards("2♣").play("South", "order to:South band 549 card:4h");
    assert_eq!(doing(&game, "South band 549"), "withdrawing");
    end_turn(&mut game);
    assert_eq!(held(&game, "South knight 54"), 10);
}

#[test]
fn a_large_army_is_listed_whole_and_pictured_by_its_commanders() {
    let game = host();
    let board = Chaos::panel(&game.state.view(&Actor::default()));
    assert_eq!(board.sections.iter().map(|side| side.lines.len()).collect::<Vec<_>>(), [226, 226]);
    let mine = Chaos::panel(&game.state.view(&game.actor("North")));
    assert!(matches!(&mine.picture, Some(Picture::Hands(hands)) if hands.len() == 26));
    let Some(Picture::Tree(sides)) = board.picture else { panic!("no chain of command") };
    let knight = &sides[1].below[0].below[4].below[3];
    assert_eq!((&*knight.name, &*knight.note), ("South knight 54", "10 cards · 10 units"));
}
