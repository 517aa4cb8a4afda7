//! Players who try again when the bot is silent, and remember what it told them.

use std::sync::Arc;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::time::sleep;

use super::{Arena, SYSTEMS};
use crate::player::Player;
use crate::standin::{Answer, Input, Message, Pending, User};
use crate::table::{NAMES, SAMPLE_MAP, TOGETHER, Table, is_board};

const NOT_DONE: [&str; 5] = [
    "did nothing",
    "nothing was changed",
    "moved on while",
    "Nothing changed",
    "you wrote is kept",
];
/// In actions. Without it, a table that a fault held up could miss a short season altogether.
const SHORTEST_GAME: usize = 20;
const FOGGY: [&str; 2] = ["orders", "free"];
const IN_DOUBT: &str = "to see whether it counted";
/// So many answers in a row with no action mean that a game is stuck.
const DEAD_END: usize = 500;
const LONGEST_DIALOGUE: usize = 12;
/// The share of turns that begin with a change to the army.
const ARMY_CHANGES: f64 = 0.2;

pub struct Game {
    pub system: usize,
    pub has_map: bool,
    pub fog: Option<&'static str>,
    pub table: Table,
    pub watcher: User,
    /// The interactions that were answered as done, each with its answer.
    pub done: Vec<(u64, Arc<Message>)>,
    pub not_done: Vec<u64>,
    /// What was written in forms, and the writer's place at the table.
    pub secrets: Vec<(usize, String)>,
    /// What was written into an army, and the writer's place.
    pub names: Vec<(usize, String)>,
    pub unanswered: usize,
    pub repeats: usize,
}

struct Sitting<'a> {
    arena: &'a Arena<'a>,
    game: Game,
    dice: ChaCha8Rng,
    /// It is sent again to the next process, which cannot remember it.
    last_done: Option<Pending>,
}

/// One game after another of one system, until the season ends.
pub async fn games(arena: &Arena<'_>, place: usize, seed: u64) -> Vec<Game> {
    let (mut games, mut dice) = (Vec::new(), ChaCha8Rng::seed_from_u64(seed));
    while !arena.is_over.get() {
        let channel = arena.discord.channel(arena.guild);
        let user = |name: &&str| arena.discord.user(name).at(channel);
        let users: Vec<_> = NAMES[..2 * dice.random_range(1..=2)].iter().map(user).collect();
        let (system, round) = (place % SYSTEMS.len(), place / SYSTEMS.len() + games.len());
        let fog = FOGGY.iter().position(|it| *it == SYSTEMS[system]);
        let game = Game {
            system,
            has_map: (round + system) % 3 != 1,
            fog: fog.and_then(|nth| ["commander", "side"].get((round + nth) % 4).copied()),
            table: Table { channel, players: Vec::new() },
            watcher: user(&"Watcher"),
            done: Vec::new(),
            not_done: Vec::new(),
            secrets: Vec::new(),
            names: Vec::new(),
            unanswered: 0,
            repeats: 0,
        };
        let mut sitting =
            Sitting { arena, game, dice: ChaCha8Rng::from_rng(&mut dice), last_done: None };
        let board = sitting.start(&users).await;
        sitting.play(&board, dice.random_range(50..400)).await;
        games.push(sitting.game);
    }
    games
}

impl Sitting<'_> {
    /// Gives the game's first board.
    async fn start(&mut self, users: &[User]) -> Arc<Message> {
        let (host, line) = (&users[0], format!("/game new system:{}", SYSTEMS[self.game.system]));
        self.insist(|| host.slash(&line)).await;
        let Game { system, has_map, fog, .. } = self.game;
        let together = fog.filter(|_| SYSTEMS[system] == "free").map(|_| TOGETHER.to_owned());
        let fog = fog.map(|fog| format!("/game option name:fog value:{fog}"));
        for line in [together, fog, has_map.then(|| SAMPLE_MAP.to_owned())].iter().flatten() {
            self.insist(|| host.slash(line)).await;
        }
        let lobby = host.sees("a lobby", |it| !it.is_private() && it.offers("Start")).await;
        for (user, join) in users.iter().zip(lobby.buttons()[..2].iter().cycle()) {
            let joined = self.insist(|| user.press(&lobby, join)).await;
            if joined.says("Whom will you play?") {
                let pick = || match joined.menus().first() {
                    Some(menu) => user.pick(&joined, menu, &[1]),
                    None => user.press(&joined, &joined.buttons()[1]),
                };
                self.insist(pick).await;
            }
        }
        self.insist(|| host.tap(&lobby, "Start")).await;
        let board = host.sees("a board", is_board).await;
        let player = |user: &User| Player::at_door(user.clone(), board.clone(), self.dice.random());
        self.game.table.players = users.iter().map(player).collect();
        board
    }

    async fn play(&mut self, board: &Message, length: usize) {
        let mut idle = 0;
        for place in (0..self.game.table.players.len()).cycle() {
            let user = self.game.table.players[place].user.clone();
            let panel = self.insist(|| user.tap(board, "My turn")).await;
            let is_won = panel.offers("End the game");
            self.game.table.players[place].take(panel);
            let length = if self.arena.is_over.get() { SHORTEST_GAME } else { length };
            if is_won || self.game.done.len() >= length {
                return;
            }
            let before = self.game.done.len();
            self.take_turn(place).await;
            idle = if self.game.done.len() > before { 0 } else { idle + 1 };
            assert!(idle < DEAD_END, "a dead end: {:?}", self.game.table.screens());
        }
    }

    /// Each taps on while awaited and answered, and then the next has a look.
    async fn take_turn(&mut self, place: usize) -> Option<()> {
        let mut typed = self.dice.random_bool(ARMY_CHANGES).then(|| self.army_change(place));
        for _ in 0..LONGEST_DIALOGUE {
            let player = &mut self.game.table.players[place];
            let user = player.user.clone();
            let is_awaited = player.is_awaited();
            let next =
                || typed.take().map(|line| user.slash(&line)).or_else(|| player.tap_at_random());
            let mut sent = is_awaited.then(next)??;
            let mut answer = self.hear(&sent).await?;
            if let Some(form) = &answer.form {
                let secret = format!("Secret{}x", sent.id);
                let is_free = |it: &Input| it.max >= 100 && !form.title.ends_with("a spot");
                let texts =
                    form.inputs.iter().map(|it| if is_free(it) { &*secret } else { &*it.example });
                sent = user.submit(form, &texts.collect::<Vec<_>>());
                self.game.secrets.push((place, secret));
                answer = self.hear(&sent).await?;
            }
            // The last panel's picture, if it was stalled, may have landed on top of this answer.
            if let Some(said) = answer.first.clone().filter(|_| answer.in_place) {
                answer.message = Some(said);
            }
            let player = &mut self.game.table.players[place];
            player.take(answer);
            let text = player.screen.text();
            if NOT_DONE.iter().any(|words| text.contains(words)) {
                self.game.not_done.push(sent.id);
            } else if player.is_at_panel() {
                self.game.done.push((sent.id, player.screen.clone()));
                self.arena.actions.send_modify(|actions| *actions += 1);
                self.last_done = Some(sent);
            }
        }
        Some(())
    }

    /// The bot asks for what it leaves out.
    fn army_change(&mut self, place: usize) -> String {
        let name = format!("Newcomer{}x", self.dice.random::<u32>());
        self.game.names.push((place, name.clone()));
        match self.dice.random_range(0..4) {
            0 => "/army transfer".to_owned(),
            1 => format!("/army rename name:{name}"),
            2 => format!("/army record note:{name}"),
            _ => format!("/army add text:{name}"),
        }
    }

    /// Sends it until the bot and its database have both answered.
    async fn insist(&mut self, send: impl Fn() -> Pending) -> Answer {
        for _ in 0..DEAD_END {
            match self.hear(&send()).await {
                Some(answer) if !answer.says("nothing was changed") && !answer.says(IN_DOUBT) => {
                    return answer;
                }
                _ => sleep(Duration::from_millis(100)).await,
            }
        }
        panic!("the bot never recovered");
    }

    async fn hear(&mut self, sent: &Pending) -> Option<Answer> {
        let mut era = self.arena.era.subscribe();
        if self.dice.random_bool(0.03) {
            self.game.repeats += 1;
            sent.repeat();
        }
        let answer = tokio::select! {
            biased;
            answer = sent.clone().or_silence() => answer,
            _ = era.changed() => None,
        };
        if answer.is_none() {
            self.game.unanswered += 1;
            self.game.repeats += self.last_done.take().inspect(Pending::repeat).iter().count();
        }
        answer
    }
}
