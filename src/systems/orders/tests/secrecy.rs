//! What the inherited twins cannot see, since they stop comparing when a phase ends.

use super::*;
use crate::systems::suites::play_at_random;

fn sight(game: &Game, who: &str) -> String {
    let view = serde_json::to_string(&game.state.view(&game.actor(who))).unwrap();
    format!("{view}\n{}\n{:?}\n{}", game.heard(who), game.awaited(), game.state.moment())
}

#[test]
fn a_busy_battle_and_an_idle_one_look_alike_to_all_who_have_no_part_in_it() {
    let phases: [&[(&str, &str)]; 6] = [
        &[("Battalion", "write Able text:Open"), ("Battalion", "card Anvil units:Able text:Dig")],
        &[("Able", "record Routing units:Able One"), ("Able", "rally Able One")],
        &[
            ("Battalion", "write Baker text:Advance"),
            ("Battalion", "add Rally point text:the farm"),
            ("neutral", "lose Baker"),
            ("Baker", "instruct pass-code-words:no"),
        ],
        &[("Baker", "record Destroyed units:Baker One")],
        &[("Battalion", "signal Halt to:Able, Baker"), ("Able", "write Able One text:Go")],
        &[("Able", "read Able no. 1")],
    ];
    let [mut busy, mut idle] = [(); 2].map(|()| Game::new(ARMIES, &[("rally-roll", "d6 4+")]));
    let compare = |busy: &Game, idle: &Game, after: &str| {
        for who in ["nobody", "Red, umpire", "Charlie", "Second Battalion"] {
            assert_eq!(sight(busy, who), sight(idle, who), "{who} after {after}");
        }
    };
    for commands in phases {
        idle.effects = Default::default();
        for (who, command) in commands {
            busy.play(who, command);
            compare(&busy, &idle, command);
        }
        busy.end_phase();
        idle.end_phase();
        compare(&busy, &idle, "the phase");
    }
}

#[test]
fn a_sender_cannot_tell_what_became_of_his_order() {
    let story = |fact: Option<&str>| {
        let mut game = at(1);
        if let Some(fact) = fact {
            game.play("Baker", &format!("record {fact} units:Baker"));
        }
        let mut seen = vec![format!("{:?}", game.question("Battalion", "write"))];
        for command in ["write Baker text:Advance", "signal Halt to:Baker", "write Baker text:Go"] {
            game.play("Battalion", command);
            for _ in 0..2 {
                seen.push(sight(&game, "Battalion"));
                game.end_phase();
            }
        }
        seen
    };
    let usual = story(None);
    for fact in
        ["Commander lost", "Routing", "Moving", "Destroyed", "Led in person officer:Battalion"]
    {
        assert_eq!(story(Some(fact)), usual, "{fact}");
    }
}

#[test]
fn a_commander_cannot_learn_a_team_mates_state_by_rallying_it() {
    let story = |routing: bool| {
        let mut game = Game::new(ARMIES, &[("rally-roll", "d6 4+")]);
        game.end_phase();
        if routing {
            game.play("Able", "record Routing units:Able");
        }
        game.play("Battalion", "rally Able");
        game.end_phase();
        sight(&game, "Battalion")
    };
    assert_eq!(story(true), story(false));
}

/// Four levels, three sides, and detachments that mix several players' units.
const ODD_ARMIES: &str = "
Blue
- Brigade
-- Guards, battalion, together
--- Right Company
---- Lead Platoon, seat
---- Reserve Platoon
--- Left Company, irregular
-- Horse, company, mounted, attached to Guards
-- Guide, section, attached to Right Company
- Spare Battalion
Red
- Column
-- Vanguard
Green
- Partisans";

#[test]
fn odd_armies_play_on_and_keep_their_secrets() {
    let instant = "high: 0\nmedium: 0\nlow: 1\ncommander lost: 1\nled in person: 5";
    for options in [&[][..], &[("delays", instant), ("rally-roll", "d6 4+")]] {
        play_at_random::<Orders>(ODD_ARMIES, options, 55..58);
    }
}

#[test]
fn a_host_cannot_learn_that_an_attached_unit_is_destroyed() {
    let story = |destroyed: bool| {
        let mut game = Game::new(&ARMIES.replace("mounted, high", "attached to Able"), &[]);
        game.end_phase();
        if destroyed {
            game.play("Battalion", "record Destroyed units:Scouts");
        }
        game.play("Able", "record Destroyed units:Able");
        sight(&game, "Able")
    };
    assert_eq!(story(true), story(false));
}
