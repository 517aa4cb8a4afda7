//! Freezes a release: a whole database, and the buttons that were showing.

use serde::{Deserialize, Serialize};

use super::systems;
use super::tapper::Tapper;
use crate::engine::Player;
use crate::game::Game;
use crate::render::Row;
use crate::service::Given;
use crate::store::GameId;
use crate::terminal::testing::Club;

/// What a release knew about its frozen database. It is stored as `club.json`.
#[derive(Serialize, Deserialize)]
pub struct Release {
    pub migration: i64,
    pub now_ms: i64,
    /// A script that names the people and the channels in the order that gives them their ids.
    pub cast: String,
    pub games: Vec<FrozenGame>,
    /// The id of a button or menu for each verb that was showing.
    pub controls: Vec<String>,
    /// Buttons outside the battles, each with words that its answer had.
    pub buttons: Vec<(FrozenTap, String)>,
    /// Words of the messages that were still in the outbox.
    pub undelivered: Vec<String>,
    /// A transcript that goes on from there.
    #[serde(default)]
    pub sequel: String,
}

#[derive(Serialize, Deserialize)]
pub struct FrozenGame {
    pub id: i64,
    pub system: String,
    /// Each is `who: what = value`.
    pub facts: Vec<String>,
    pub undoer: Option<String>,
    /// The last tap of a dialogue that was under way.
    pub acts: FrozenTap,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FrozenTap {
    pub who: String,
    pub channel: String,
    pub id: String,
    pub given: Given,
}

pub async fn game(club: &Club, id: i64) -> Game {
    let row = club.service.store.read().await.unwrap().game(GameId(id)).await;
    Game::load(&row.unwrap().unwrap().state).unwrap()
}

pub async fn log_length(club: &Club, id: i64) -> usize {
    club.service.store.read().await.unwrap().entries(GameId(id), 0).await.unwrap().len()
}

/// All that the umpire could correct, and who is awaited.
pub fn facts(game: &Game) -> Vec<String> {
    let correctables = game.battle().unwrap().correctables().into_iter();
    let correctables = correctables.map(|it| format!("{}: {} = {}", it.who, it.name, it.value));
    let awaited = game.awaited().into_iter();
    correctables.chain(awaited.map(|it| format!("{}: awaited", game.seat_name(it.seat)))).collect()
}

pub fn awaited_player(game: &Game) -> &'static str {
    if game.state().pace.awaits(Player(0)) { "ann" } else { "bob" }
}

/// Whoever has an Undo button.
async fn undoer(club: &mut Club) -> Option<String> {
    for name in ["ann", "bob"] {
        let panel = club.say(&format!("{name}> /hand")).await;
        if panel.by(&club.person(name)).contains("[Undo]") {
            return Some(name.to_owned());
        }
    }
    None
}

/// Plays into the second turn, and then until somebody can undo, if anybody ever can.
async fn play(club: &mut Club, id: i64) -> Option<String> {
    for round in 0..200 {
        let now = game(club, id).await;
        let mut tapper = Tapper::survivor(awaited_player(&now), round);
        let turn = now.battle().unwrap().turn();
        for _ in 0..6 {
            tapper.tap(club).await;
            if let Some(undoer) = undoer(club).await.filter(|_| turn >= 2) {
                return Some(undoer);
            }
        }
        if turn >= 3 && now.state().system == "orders" {
            break;
        }
        if round % 4 == 3 {
            club.say("ann> /umpire skip player:ann").await;
            club.say("ann> /umpire skip player:bob").await;
        }
    }
    None
}

const OPENING: &str = "map:sample
    ann> /game join
    bob> /game join
    ann> /game start
    bob> /game message to:enemy text:Will you yield?
    bob> /map mark at:B2 text:Baggage";

const FIRST_ORDERS: &str = "
    ann> /orders write from:B Company text:A text that could not go yet.
    ann> /orders write from:Wessex Battalion to:A Company text:March to the crossroads.
    ann> /orders map picture:sketch.gif";

/// It stops at the umpire's step, with a courier on the road and a question unanswered.
const IN_FOG: &str = r#"
    in #fog
    uma> /table new name:Weather text:"""d6
    1-3: Rain
    4-6: Fair"""
    uma> /game new system:orders pace:post map:sample
    uma> /umpire appoint player:@uma
    uma> /umpire step on:yes
    uma> /game option name:fog value:commander
    uma> /game option name:couriers value:on
    uma> /umpire tell to:British text:Take the bridge.
    ann> /game join side:British
    cat> /game join side:British commander:Sherman Squadron
    bob> /game join side:German
    uma> /army save name:Normandy side:Everything
    uma> /map place units:Sherman Squadron at:E4
    uma> /game start
    uma> /army add text:Mortar Platoon, strength 30 under:Wessex Battalion
    uma> /army record units:Mortar Platoon strength:24 note:Short of bombs
    uma> /umpire skip Everyone
    uma> /umpire carry-on
    uma> /umpire skip Everyone
    uma> /umpire carry-on
    cat> /game message to:superior text:The town is held.
    uma> /umpire skip Everyone
    uma> /umpire skip Everyone
    bob> /secret ask question:Flank? choices:Left, Right people:@ann @bob
    ann> [Left]
"#;

const SEQUEL: &str = "
    in #fog
    uma> /table roll name:Weather
    = uma sees Weather
    uma> /army list
    = uma sees Normandy
    ann> /army show
    = ann sees Mortar Platoon · 24 of 30 · Short of bombs
    cat> /map show words:yes
    = cat sees Nearest enemy
    uma> /umpire carry-on
    uma> /umpire skip Everyone
    uma> /umpire skip Everyone
    uma> /umpire carry-on
    uma> /game end
    uma> [End the game]
    = everyone sees Take the bridge. ... The town is held.
    in #cards
    ann> /game dispatches
    = ann sees Will you yield?
    ann> /map show words:yes
    = ann sees Baggage";

const BESIDE_THE_BATTLES: &str = r#"
    in #ended
    ann> /game new system:cards name:Quatre Bras
    ann> /campaign new name:Hundred Days
    ann> /game join
    bob> /game join
    ann> /game start
    ann> /umpire set who:Foy what:skill value:12
    ann> /game end
    ann> [End the game]
    ann> /campaign result winner:French
    in #lobby
    cat> /game new system:skirmish name:Tombstone
    cat> /game join
    in #dice
    cat> /me reminders:no
    ann> /dice save name:Musketry dice:3d6 4+
    bob> manager on
    bob> /dice save name:Morale dice:2d6+1 for:server
    bob> manager off
    ann> /roll musketry
    ann> /roll dice:4d6 4+ label:The long volley of the whole first line, fired at the column as it came over the ridge
    bob> /roll d1000 label:ambush show:me
    ann> /deck deal count:3 to:@ann to2:@bob
    ann> /deck draw
"#;

/// Run it at a release whose format is new. It never overwrites one.
#[tokio::test]
#[ignore = "writes into tests/frozen"]
async fn freeze_this_release() {
    let systems: Vec<&str> = systems().filter(|&system| system != "chits").collect();
    let channels =
        systems.iter().chain(&["ended", "lobby", "dice", "fog"]).map(|it| format!("in #{it}\n"));
    let cast = format!("ann>\nbob>\ncat>\numa>\n{}", channels.collect::<String>());
    let mut club = Club::open().await;
    club.play(&cast).await;
    let folder = tempfile::tempdir().unwrap();
    let sketch = folder.path().join("sketch.gif");
    club.folder = folder.path().to_owned();
    let mut undoers = Vec::new();
    for (id, system) in (1..).zip(&systems) {
        club.play(&format!("in #{system}\nann> /game new system:{system} pace:post {OPENING}"))
            .await;
        if *system == "orders" {
            std::fs::write(&sketch, b"GIF89a\x01\x00\x01\x00\x00\x00\x00;").unwrap();
            club.play(FIRST_ORDERS).await;
        }
        undoers.push(play(&mut club, id).await);
    }
    club.play(IN_FOG).await;
    club.play(BESIDE_THE_BATTLES).await;
    club.without_delivery("ann", "deck deal count:1 to:@cat").await;
    club.say("in #lobby").await;
    club.without_delivery("cat", "umpire deadline time:3 days").await;
    let (database, migration) = club.service.store.freeze().await.unwrap();

    let (mut controls, mut shown) = (Vec::new(), Vec::new());
    for row in club.rows() {
        match row {
            Row::Buttons(buttons) => shown.extend(buttons),
            Row::Menu(menu) => controls.push(menu.id),
            Row::People { id, .. } => controls.push(id),
        }
    }
    controls.extend(shown.iter().map(|button| button.id.clone()));
    controls.sort();
    controls.dedup_by(|a, b| a.split(':').take(2).eq(b.split(':').take(2)));
    let button = |who: &str, channel: &str, label: &str, skip, words: &str| {
        let mut found = shown.iter().rev().filter(|button| button.label == label);
        let (id, given) = (found.nth(skip).expect(label).id.clone(), Given::Nothing);
        (FrozenTap { who: who.into(), channel: channel.into(), id, given }, words.to_owned())
    };
    let buttons = vec![
        button("ann", "dice", "Roll again", 1, "The long volley"),
        button("ann", "dice", "Roll again", 2, "Musketry"),
        button("bob", "dice", "Reveal", 0, "ambush"),
        button("bob", "lobby", "Join Rustlers", 0, "bob joins Rustlers"),
        button("bob", "ended", "Battle report", 0, "Quatre Bras"),
        button("bob", "fog", "Right", 0, "Right"),
    ];

    let mut games = Vec::new();
    for ((id, system), undoer) in (1..).zip(systems).zip(undoers) {
        club.say(&format!("in #{system}")).await;
        let (now, length) = (game(&club, id).await, log_length(&club, id).await);
        let mut tapper = Tapper::survivor(awaited_player(&now), 1);
        for taps in 1.. {
            let seen = tapper.tap(&mut club).await;
            if log_length(&club, id).await > length {
                break;
            }
            assert!(taps < 100, "{system} is stuck at {}", seen.printed);
            if taps % 10 == 0 {
                tapper.look(&mut club).await;
            }
        }
        let (control, given) = tapper.last.unwrap();
        let acts =
            FrozenTap { who: tapper.name.into(), channel: system.into(), id: control, given };
        games.push(FrozenGame { id, system: system.into(), facts: facts(&now), undoer, acts });
    }

    let undelivered = vec!["deals 1 card".into(), "gives whoever is awaited 3 days".into()];
    let now_ms = club.service.world.now_ms();
    let sequel = SEQUEL.to_owned();
    let release =
        Release { migration, now_ms, cast, games, controls, buttons, undelivered, sequel };
    let folder = format!("tests/frozen/format-{}", crate::battle::snapshot::FORMAT);
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(format!("{folder}/database.sql"), database).unwrap();
    let release = serde_json::to_string_pretty(&release).unwrap() + "\n";
    std::fs::write(format!("{folder}/club.json"), release).unwrap();
}
