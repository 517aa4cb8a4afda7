//! A club with the bot in it, and a game at one of its tables.

use std::sync::Arc;

use futures::future::join_all;
use serde_json::Value;
use tokio::time::{Duration, sleep, timeout};

use crate::player::Player;
use crate::standin::{Bot, Channel, Database, Discord, Guild, Message, PATIENCE, User};

pub const SAMPLE_MAP: &str = "/map new from:Sample";
/// The system `free` has fog only with this.
pub const TOGETHER: &str = "/game option name:turns value:together";
pub const NAMES: [&str; 7] = ["Agnes", "Bertil", "Cosima", "Dmitri", "Elspeth", "Fergus", "Gudrun"];
/// No game in these tests needs nearly so many.
const MOST_ROUNDS: usize = 3000;

pub struct Club {
    pub bot: Bot,
    pub discord: Discord,
    pub database: Database,
    pub guild: Guild,
}

pub struct Table {
    pub channel: Channel,
    pub players: Vec<Player>,
}

impl Club {
    pub async fn open() -> Self {
        Self::with(|bot| bot).await
    }

    pub async fn with(settings: impl FnOnce(Bot) -> Bot) -> Self {
        let (discord, database) = (Discord::start().await, Database::fresh().await);
        let guild = discord.guild();
        let bot = settings(Bot::new(&discord, &database)).started().await;
        Self { bot, discord, database, guild }
    }

    /// New people in a new channel.
    pub fn people<const N: usize>(&self) -> [User; N] {
        let channel = self.discord.channel(self.guild);
        std::array::from_fn(|place| self.discord.user(NAMES[place]).at(channel))
    }

    /// The first opens a lobby. They join the two sides in turn and start, all by taps.
    pub async fn seat(&self, system: &str, users: &[User]) -> Table {
        self.seat_with(system, &[], users).await
    }

    /// The same, in a lobby that these commands have set up.
    pub async fn seat_with(&self, system: &str, set_up: &[&str], users: &[User]) -> Table {
        let host = &users[0];
        host.slash(&format!("/game new system:{system}")).await;
        for line in set_up {
            host.slash(line).await;
        }
        let lobby = host.sees("a lobby", |it| !it.is_private() && it.offers("Start")).await;
        for (user, join) in users.iter().zip(lobby.buttons()[..2].iter().cycle()) {
            let joined = user.press(&lobby, join).await;
            if joined.says("Whom will you play?") {
                match joined.menus().first() {
                    Some(menu) => user.pick(&joined, menu, &[1]).await,
                    None => user.press(&joined, &joined.buttons()[1]).await,
                };
            }
        }
        let started = host.tap(&lobby, "Start").await;
        assert!(!started.menus().is_empty(), "the game did not start: {started:?}");
        self.sit_down(users).await
    }

    /// They open their panels in a game that has started.
    pub async fn sit_down(&self, users: &[User]) -> Table {
        let (board, channel) = (users[0].sees("a board", is_board).await, users[0].channel);
        let mut players = Vec::new();
        for (seed, user) in (1..).zip(users) {
            if players.iter().all(|player: &Player| player.user.id != user.id) {
                players.push(Player::new(user.clone(), board.clone(), seed).await);
            }
        }
        Table { channel, players }
    }

    /// The stored log of a table's game.
    pub async fn log(&self, channel: Channel) -> Vec<Value> {
        self.entries(channel, "ASC").await
    }

    async fn entries(&self, channel: Channel, order: &str) -> Vec<Value> {
        let sql = format!(
            "SELECT entry FROM log JOIN games ON id = game_id WHERE channel_id = {} \
             ORDER BY number {order}",
            channel.0
        );
        let entries = self.database.texts(&sql).await;
        entries.iter().map(|entry| serde_json::from_str(entry).expect("JSON")).collect()
    }

    /// Plays until something has been done in this turn.
    pub async fn play_to_turn(&self, table: &mut Table, turn: u64) {
        for _ in 0..MOST_ROUNDS {
            if self.entries(table.channel, "DESC LIMIT 1").await[0]["turn"].as_u64() >= Some(turn) {
                return;
            }
            table.round().await;
        }
        panic!("turn {turn} never came: {:?}", table.screens());
    }

    /// Waits until the outbox is empty.
    pub async fn delivered(&self) {
        let waiting = || self.database.texts("SELECT lane FROM outbox WHERE parcel IS NOT NULL");
        let emptied = async {
            while !waiting().await.is_empty() {
                sleep(Duration::from_millis(50)).await;
            }
        };
        if timeout(PATIENCE, emptied).await.is_err() {
            panic!("never delivered: {:?}", waiting().await);
        }
    }

    /// Checks that the channel has each public result once and in order, and one board that is true.
    pub async fn audit(&self, table: &Table) {
        self.delivered().await;
        assert_eq!(self.discord.emoji_suits(), [""; 0]);
        let log = self.log(table.channel).await;
        let notices = log.iter().flat_map(|entry| entry["notices"].as_array().expect("notices"));
        let public = notices.filter(|notice| notice["audience"] == "everyone");
        let promised: String = public.map(|notice| words(&notice["text"])).collect();

        let messages = self.discord.messages(table.channel);
        let (cards, results): (Vec<_>, Vec<_>) =
            messages.iter().partition(|message| !message.embeds.is_empty());
        let posted: String = results.iter().map(|message| message.text()).collect();
        let (promised, posted) = (gist(&promised), gist(&posted));
        let same = promised.bytes().zip(posted.bytes()).take_while(|(a, b)| a == b).count();
        let from =
            |text: &str| text[same.saturating_sub(30)..].chars().take(200).collect::<String>();
        assert!(!promised.is_empty(), "nothing was done");
        assert!(promised == posted, "logged …{}\nposted …{}", from(&promised), from(&posted));

        let [board] = cards[..] else { panic!("not one board: {cards:?}") };
        let now = table.players[0].user.in_dm().slash("/game board").await;
        let is_comparable = !now.says("several games") && !board.says("The game is over");
        assert!(!is_comparable || board.text() == now.text(), "{board:?}\nis not\n{now:?}");
        let picture = |it: &Message| it.files.first().map(|file| file.bytes.clone());
        let is_current = picture(&now).is_none_or(|now| picture(board) == Some(now));
        assert!(!is_comparable || is_current, "{board:?}\nhas not the picture of\n{now:?}");
    }
}

impl Table {
    /// Everybody who is awaited acts, all at once.
    pub async fn round(&mut self) {
        join_all(self.players.iter_mut().map(Player::act)).await;
    }

    /// Plays until it is so.
    pub async fn play_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        for _ in 0..MOST_ROUNDS {
            if is_so(self) {
                return;
            }
            self.round().await;
        }
        panic!("never came to {what}: {:?}", self.screens());
    }

    pub async fn look(&mut self) {
        join_all(self.players.iter_mut().map(Player::look)).await;
    }

    pub fn screens(&self) -> Vec<&Arc<Message>> {
        self.players.iter().map(|player| &player.screen).collect()
    }
}

pub fn is_board(message: &Message) -> bool {
    !message.is_private() && !message.embeds.is_empty() && message.offers("My turn")
}

/// The playing cards that a text names: `10♠`, `Q♥`.
pub fn cards_in(text: &str) -> Vec<String> {
    let suits = text.match_indices(['♠', '♥', '♦', '♣']);
    let cards = suits.filter_map(|(at, suit)| {
        let rank = text[..at].rsplit(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
        (!rank.is_empty()).then(|| format!("{rank}{suit}"))
    });
    cards.collect()
}

/// A stored text's words, without the players, whom it names by number.
pub fn words(text: &Value) -> String {
    match text {
        Value::String(words) => words.clone(),
        Value::Array(spans) => spans.iter().map(words).collect(),
        Value::Object(marked) => marked.values().map(words).collect(),
        _ => String::new(),
    }
}

/// Letters and figures only, without the players' names.
pub fn gist(text: &str) -> String {
    let nameless = NAMES.iter().fold(text.to_owned(), |text, name| text.replace(name, ""));
    nameless.chars().filter(char::is_ascii_alphanumeric).collect()
}
