//! What must be true when the dust has settled, judged from the database and from Discord alone.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::play::Game;
use super::{SYSTEMS, Tally};
use crate::standin::{Message, User};
use crate::table::{Club, cards_in, gist, words};

struct Record<'a> {
    game: &'a Game,
    state: Value,
    log: Vec<Value>,
    /// Every version of every message in the game's channel and its people's DMs.
    history: Vec<Arc<Message>>,
}

pub async fn all(club: &Club, games: Vec<Game>, tally: &mut Tally) {
    club.delivered().await;
    let sql = "SELECT CAST(interaction_id AS TEXT) FROM log WHERE interaction_id IS NOT NULL";
    let ids = club.database.texts(sql).await;
    let logged: HashSet<u64> = ids.iter().map(|id| id.parse().expect("an id")).collect();
    assert_eq!(logged.len(), ids.len(), "an action was logged twice");
    let sql = "SELECT CAST(message_id AS TEXT) FROM posted WHERE message_id IS NOT NULL";
    let panels = club.database.texts(sql).await;
    let panels: HashSet<u64> = panels.iter().map(|id| id.parse().expect("an id")).collect();
    let history = club.discord.history();

    for game in &games {
        for (id, answer) in &game.done {
            assert!(logged.contains(id), "acknowledged and not logged: {answer:?}");
        }
        assert!(!game.not_done.iter().any(|id| logged.contains(id)), "denied and yet logged");
        club.audit(&game.table).await;

        let channel = game.table.channel;
        let sql = format!("SELECT state FROM games WHERE channel_id = {}", channel.0);
        let [state] = &club.database.texts(&sql).await[..] else { panic!("not one game") };
        let dms = game.people().map(|user| user.in_dm().channel);
        let channels: Vec<_> = dms.chain([channel]).collect();
        let record = Record {
            game,
            state: serde_json::from_str(state).expect("JSON"),
            log: club.log(channel).await,
            history: history.iter().filter(|it| channels.contains(&it.channel)).cloned().collect(),
        };
        tally.packs_counted += record.count_cards();
        tally.secrets += record.check_secrets(club).await;
        tally.dispatches +=
            game.people().map(|user| record.check_dms(user, &panels)).sum::<usize>();
        game.table.players.iter().for_each(|player| record.check_hand(&player.user, &panels));
        let mut results = club.discord.messages(channel);
        results.retain(|message| message.embeds.is_empty());
        tally.results += results.len();
        tally.grown += results.iter().filter(|message| message.version > 0).count();
        tally.games += 1;
        tally.actions += game.done.len();
        tally.by_system[game.system] += game.done.len();
        tally.on_maps += usize::from(game.has_map) * game.done.len();
        if let Some(fog) = game.fog {
            assert_eq!(record.state["setup"]["options"]["fog"], fog);
            record.check_fog();
            tally.in_fog += game.done.len();
        }
        let is_of_army = |entry: &&Value| entry["play"]["action"].get("army").is_some();
        tally.army_changes += record.log.iter().filter(is_of_army).count();
        tally.unanswered += game.unanswered;
        tally.repeated_events += game.repeats;
    }
    let logs = club.bot.logs();
    let errors: Vec<_> = logs.lines().filter(|line| line.contains("ERROR")).collect();
    assert!(errors.iter().all(|line| line.contains("database")), "{errors:#?}");
    assert!(!logs.contains("Secret") && cards_in(&logs).is_empty(), "a secret in the bot's log");
}

impl Game {
    fn people(&self) -> impl Iterator<Item = &User> {
        self.table.players.iter().map(|player| &player.user).chain([&self.watcher])
    }
}

impl Record<'_> {
    fn runs(&self, user: &User, seat: &Value) -> bool {
        let people = &self.state["people"];
        let player = people["seated"][seat.to_string()].as_u64();
        player.is_some_and(|player| people["list"][player as usize]["user"]["id"] == user.id)
    }

    /// The words of the logged notices that were meant for this user.
    fn told(&self, user: &User) -> impl Iterator<Item = String> {
        let notices = self.log.iter().flat_map(|entry| items(&entry["notices"]));
        let place = self.game.table.players.iter().position(|it| it.user.id == user.id);
        let hears = move |audience: &Value| {
            audience == "everyone"
                || place.is_some_and(|place| audience["side"] == place % 2)
                || items(&audience["seats"]).any(|seat| self.runs(user, seat))
        };
        notices.filter(move |notice| hears(&notice["audience"])).map(|it| words(&it["text"]))
    }

    /// Each seat that holds cards, and its cards.
    fn hands<'a>(&self, battle: &'a Value) -> Vec<(Value, &'a Value)> {
        let (by_seat, key) = match SYSTEMS[self.game.system] {
            "cards" => (&battle["secrets"], "hand"),
            "chaos" => (&battle["hands"], "cards"),
            _ => return Vec::new(),
        };
        items(by_seat).enumerate().map(|(seat, held)| (seat.into(), &held[key])).collect()
    }

    /// Returns how many packs there are, each of them whole.
    fn count_cards(&self) -> usize {
        let battle = &self.state["battle"]["system"];
        let field = &battle["field"];
        let packs =
            battle["packs"].as_u64().map_or(items(&battle["decks"]).count(), |n| n as usize);
        let decks = items(&battle["decks"]).chain([&battle["deck"]]);
        let piles = decks.flat_map(|deck| [&deck["pile"], &deck["discards"]]);
        let held =
            piles.chain(self.hands(battle).into_iter().map(|(_, hand)| hand)).flat_map(items);
        let laid = ["order", "desperation"].map(|kind| &field["interruption"][kind]);
        let face_up = items(&field["commanders"]).map(|it| &it["pending"]).chain(laid);
        let mut copies = HashMap::<_, usize>::new();
        for card in held.chain(face_up.map(|it| &it["card"])).filter_map(Value::as_str) {
            *copies.entry(card).or_default() += 1;
        }
        let jokers = copies.remove("Joker").unwrap_or(0);
        let is_whole = copies.len() == 52 * packs.min(1) && copies.values().all(|it| *it == packs);
        assert!(is_whole && jokers == 2 * packs, "a card was made or lost: {battle}");
        packs
    }

    /// The hands before the deck was first reshuffled, when no card had been in two of them.
    /// With them comes how much of the history is older.
    async fn early_hands(&self, club: &Club) -> Option<(Value, usize)> {
        let shuffles = |entry: &Value| items(&entry["draws"]).any(|it| it["shuffle"].is_array());
        let mut shuffled = self.log.iter().enumerate().filter(|(_, entry)| shuffles(entry));
        let reshuffled = shuffled.nth(1).map_or(self.log.len(), |(place, _)| place);
        let sql = format!(
            "SELECT interaction_id || ' ' || save FROM log JOIN games ON id = game_id \
             WHERE channel_id = {} AND save IS NOT NULL AND interaction_id IS NOT NULL \
             AND number <= {reshuffled} ORDER BY number DESC LIMIT 1",
            self.game.table.channel.0
        );
        let row = club.database.texts(&sql).await.pop()?;
        let (then, save) = row.split_once(' ')?;
        let then: u64 = then.parse().expect("an id");
        let older = self.history.iter().rposition(|it| it.version == 0 && it.id < then)?;
        let save: Value = serde_json::from_str(save).expect("JSON");
        let battle = &save.get("battle").unwrap_or(&save)["system"];
        assert!(battle.is_object(), "the audit cannot read this save: {save}");
        Some((battle.clone(), older))
    }

    /// Nobody saw another's card or an enemy's words, unless the log has it that they were told.
    /// Returns how many secrets there were to keep.
    async fn check_secrets(&self, club: &Club) -> usize {
        let (battle, older) = self.early_hands(club).await.unwrap_or_default();
        let mut kept = HashSet::new();
        for (place, user) in self.game.people().enumerate() {
            let told = self.told(user).collect::<Vec<_>>().join("\n");
            let cards = |own: bool| -> Vec<_> {
                let hands = self.hands(&battle).into_iter();
                let hands = hands.filter(|(seat, _)| self.runs(user, seat) == own);
                hands.flat_map(|(_, hand)| cards_in(&hand.to_string())).collect()
            };
            let (own, mut held) = (cards(true), cards(false));
            held.retain(|card| !own.contains(card));
            let is_enemy = |writer| writer % 2 != place % 2 || user.id == self.game.watcher.id;
            let written = self.game.secrets.iter().filter(|(writer, _)| is_enemy(*writer));
            let written = written.map(|(_, words)| words.clone()).collect();

            for (mut secrets, history) in
                [(held, &self.history[..older]), (written, &self.history[..])]
            {
                secrets.retain(|secret| !told.contains(secret));
                for message in
                    history.iter().filter(|it| !secrets.is_empty() && it.is_visible_to(user.id))
                {
                    let seen = message.everything();
                    let leak = secrets.iter().find(|secret| seen.contains(*secret));
                    assert!(leak.is_none(), "{} saw {leak:?} in {message:?}", user.name);
                }
                kept.extend(secrets);
            }
        }
        kept.len()
    }

    /// Nobody outside a side saw a name or a note that it gave its army, but in an order that it showed.
    fn check_fog(&self) {
        let notices = self.log.iter().filter(|entry| entry["verb"] == "orders publish");
        let shown = notices.flat_map(|entry| items(&entry["notices"]));
        let shown = String::from_iter(shown.map(|it| words(&it["text"])));
        let secrets = self.game.names.iter().filter(|(_, name)| !shown.contains(name));
        for (place, user) in self.game.people().enumerate() {
            let is_enemy = |writer| writer % 2 != place % 2 || user.id == self.game.watcher.id;
            for message in self.history.iter().filter(|it| it.is_visible_to(user.id)) {
                let (seen, mut names) = (message.everything(), secrets.clone());
                let leak = names.find(|(writer, name)| is_enemy(*writer) && seen.contains(name));
                assert!(leak.is_none(), "{} saw {leak:?} in {message:?}", user.name);
            }
        }
    }

    /// A player has one panel in their DMs, and it is right about whether they are awaited.
    fn check_hand(&self, user: &User, panels: &HashSet<u64>) {
        let mut hands = user.in_dm().screen();
        hands.retain(|dm| panels.contains(&dm.id));
        let [hand] = &hands[..] else { panic!("not one hand: {hands:?}") };
        let awaited = items(&self.state["pace"]["waits"]).map(|wait| &wait["holder"]["player"]);
        let person = |player: u64| &self.state["people"]["list"][player as usize]["user"]["id"];
        let is_awaited = awaited.filter_map(Value::as_u64).any(|it| *person(it) == user.id);
        assert_eq!(hand.says("It is not your turn"), !is_awaited, "{hand:?}");
    }

    /// Beside the panel a player has only dispatches that the log has for them, in its order, none twice.
    /// Returns how many dispatches.
    fn check_dms(&self, user: &User, panels: &HashSet<u64>) -> usize {
        let mut dispatches = user.in_dm().screen();
        dispatches.retain(|dm| dm.interaction.is_none() && !panels.contains(&dm.id));
        // Such a ring repeats parts of other notices, and is not logged itself.
        dispatches.retain(|dm| !dm.says("The umpire has changed"));
        let mut told = self.told(user).map(|notice| gist(&notice));
        for dispatch in &dispatches {
            let text = dispatch.text();
            // It opens with the game's name, and closes with its channel.
            let body = gist(&String::from_iter(
                text.lines().skip(1).filter(|it| !it.starts_with("In <#")),
            ));
            assert!(
                told.any(|notice| notice == body),
                "out of place: {dispatch:?}\nin {dispatches:?}"
            );
        }
        dispatches.len()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
