//! The gateway: sessions, shards, resumes and the daily allowance of logins.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{self, Message as Frame};

use super::shapes::string;
use super::world::{APPLICATION, Guild, Shared, TOKEN, World, timestamp};

const GUILDS: u64 = 1;
const PRIVILEGED: u64 = 1 << 1 | 1 << 8 | 1 << 15;
/// How many events a resume can replay.
const BACKLOG: usize = 1000;

/// `None` drops the connection without a word.
type Line = UnboundedSender<Option<Frame>>;

struct Session {
    id: String,
    shard: (u64, u64),
    intents: u64,
    sequence: u64,
    backlog: VecDeque<(u64, String)>,
    line: Option<Line>,
}

pub(super) struct Gateway {
    pub url: String,
    pub recommended_shards: u64,
    pub logins_left: u64,
    pub logins_reset_after: Duration,
    pub logins: usize,
    pub resumes: usize,
    pub token_was_reset: bool,
    /// New connections get no greeting meanwhile.
    pub is_stalled: bool,
    last_login: Option<Instant>,
    sessions: Vec<Session>,
}

impl Default for Gateway {
    fn default() -> Self {
        Self {
            url: String::new(),
            recommended_shards: 1,
            logins_left: 1000,
            logins_reset_after: Duration::from_secs(86_400),
            logins: 0,
            resumes: 0,
            token_was_reset: false,
            is_stalled: false,
            last_login: None,
            sessions: Vec::new(),
        }
    }
}

impl Session {
    fn holds(&self, guild: Option<Guild>) -> bool {
        let (shard, count) = self.shard;
        guild.map_or(0, |guild| (guild.0 >> 22) % count) == shard
    }

    fn is_connected(&self) -> bool {
        self.line.as_ref().is_some_and(|line| !line.is_closed())
    }

    fn send(&mut self, name: &str, data: &Value) {
        self.sequence += 1;
        let sequence = self.sequence;
        let event = format!(r#"{{"op":0,"s":{sequence},"t":"{name}","d":{data}}}"#);
        if let Some(line) = &self.line {
            say(line, event.clone());
        }
        if self.backlog.len() == BACKLOG {
            self.backlog.pop_front();
        }
        self.backlog.push_back((sequence, event));
    }
}

impl Gateway {
    pub fn json(&self) -> Value {
        json!({
            "url": self.url, "shards": self.recommended_shards,
            "session_start_limit": {
                "total": 1000, "remaining": self.logins_left, "max_concurrency": 1,
                "reset_after": self.logins_reset_after.as_millis() as u64,
            },
        })
    }

    /// Sends an event to every session of its shard, and says how many of them are connected.
    pub fn dispatch(&mut self, guild: Option<Guild>, name: &str, data: &Value) -> usize {
        let mut hearers = 0;
        for session in self.sessions.iter_mut().filter(|it| it.holds(guild)) {
            if name == "INTERACTION_CREATE" || session.intents & GUILDS != 0 {
                session.send(name, data);
                hearers += usize::from(session.is_connected());
            }
        }
        hearers
    }

    pub fn connected_shards(&self) -> Vec<u64> {
        let connected = self.sessions.iter().filter(|it| it.is_connected());
        connected.map(|session| session.shard.0).collect()
    }

    pub fn close(&mut self, code: Option<u16>) {
        for line in self.sessions.iter().filter_map(|it| it.line.as_ref()) {
            let frame = code.map(|code| CloseFrame { code: code.into(), reason: "".into() });
            line.send(Some(Frame::Close(frame))).ok();
        }
    }

    pub fn hang_up(&mut self, resumable: bool) {
        for line in self.sessions.iter_mut().filter_map(|it| it.line.take()) {
            line.send(None).ok();
        }
        self.sessions.retain(|_| resumable);
    }
}

fn say(line: &Line, text: impl ToString) {
    // A line that has gone dead is what a resume is for.
    line.send(Some(Frame::Text(text.to_string()))).ok();
}

pub(super) async fn listen(listener: TcpListener, shared: Arc<Shared>) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        while connections.try_join_next().is_some() {}
        let shared = shared.clone();
        connections.spawn(async move {
            converse(stream, &shared).await.ok();
            // Whoever waits for a shard to go must look again.
            shared.change(|_| ());
        });
    }
}

async fn converse(stream: TcpStream, shared: &Shared) -> tungstenite::Result<()> {
    stream.set_nodelay(true)?;
    shared.until("the stall to end", || (!shared.read().gateway.is_stalled).then_some(())).await;
    let mut socket = tokio_tungstenite::accept_async(stream).await?;
    let (line, mut outgoing) = unbounded_channel();
    let hello = json!({ "op": 10, "d": { "heartbeat_interval": 41_250 } });
    say(&line, hello);
    let mut heard = VecDeque::new();
    loop {
        tokio::select! {
            frame = outgoing.recv() => match frame.flatten() {
                Some(close @ Frame::Close(_)) => {
                    socket.send(close).await?;
                    return socket.next().await.transpose().map(drop);
                }
                Some(frame) => socket.send(frame).await?,
                None => return Ok(()),
            },
            frame = socket.next() => match frame.transpose()? {
                Some(Frame::Text(text)) => {
                    heard.push_back(Instant::now());
                    heard.retain(|at| at.elapsed() < Duration::from_secs(60));
                    let result = shared.change(|world| hear(world, &line, &text, heard.len()));
                    if let Err((code, reason)) = result {
                        let close = CloseFrame { code: code.into(), reason: reason.into() };
                        return socket.close(Some(close)).await;
                    }
                }
                Some(_) => {}
                None => return Ok(()),
            },
        }
    }
}

/// The code and the reason with which a connection is closed.
type Close = (u16, &'static str);

fn hear(world: &mut World, line: &Line, text: &str, this_minute: usize) -> Result<(), Close> {
    let payload: Value = serde_json::from_str(text).unwrap_or_default();
    let data = &payload["d"];
    let token = string(&data["token"]).trim_start_matches("Bot ");
    let result = match payload["op"].as_u64() {
        _ if text.len() > 4096 => Err((4002, "a payload over 4096 bytes")),
        _ if this_minute > 120 => Err((4008, "over 120 events in a minute")),
        Some(2 | 6) if token != TOKEN || world.gateway.token_was_reset => {
            return Err((4004, "Authentication failed."));
        }
        Some(2) => identify(world, line, data),
        Some(6) => {
            resume(&mut world.gateway, line, data);
            Ok(())
        }
        Some(1) => {
            say(line, json!({ "op": 11 }));
            Ok(())
        }
        Some(3) => Ok(()),
        _ => Err((4001, "an unknown opcode")),
    };
    result.inspect_err(|(_, reason)| world.violations.push(format!("gateway: {reason}")))
}

fn identify(world: &mut World, line: &Line, data: &Value) -> Result<(), Close> {
    let intents = data["intents"].as_u64().ok_or((4013, "no intents"))?;
    if intents & PRIVILEGED != 0 {
        return Err((4014, "a privileged intent"));
    }
    let number = |index: usize, usual| data["shard"][index].as_u64().unwrap_or(usual);
    let shard = (number(0, 0), number(1, 1));
    if shard.0 >= shard.1 {
        return Err((4010, "an invalid shard"));
    }
    let (now, id) = (world.now(), world.snowflake().to_string());
    let gateway = &mut world.gateway;
    if gateway.logins_left == 0 {
        gateway.token_was_reset = true;
        gateway.hang_up(false);
        return Err((4004, "the day's logins were used up, which resets the token"));
    }
    let is_recent = |last| now - last < Duration::from_secs(5);
    if !world.limits.lifted && gateway.last_login.is_some_and(is_recent) {
        say(line, json!({ "op": 9, "d": false }));
        return Ok(());
    }
    gateway.last_login = Some(now);
    gateway.logins_left -= 1;
    gateway.logins += 1;
    let sessions = &mut gateway.sessions;
    sessions.retain(|old| old.shard != shard || old.is_connected());
    let mut session = Session {
        id,
        shard,
        intents,
        sequence: 0,
        backlog: VecDeque::new(),
        line: Some(line.clone()),
    };
    let guilds: Vec<_> = (world.guilds.iter())
        .filter(|(guild, server)| server.has_bot && session.holds(Some(**guild)))
        .map(|(guild, _)| *guild)
        .collect();
    let unavailable = |guild: &Guild| json!({ "id": guild.0.to_string(), "unavailable": true });
    let ready = json!({
        "v": 10, "user": world.user_json(APPLICATION), "session_id": session.id,
        "guilds": guilds.iter().map(unavailable).collect::<Value>(),
        "resume_gateway_url": world.gateway.url, "shard": [shard.0, shard.1],
        "application": { "id": APPLICATION.to_string(), "flags": 0 },
    });
    session.send("READY", &ready);
    for guild in guilds.into_iter().filter(|_| intents & GUILDS != 0) {
        session.send("GUILD_CREATE", &guild_json(guild));
    }
    world.gateway.sessions.push(session);
    Ok(())
}

fn resume(gateway: &mut Gateway, line: &Line, data: &Value) {
    let mut sessions = gateway.sessions.iter_mut();
    let Some(session) = sessions.find(|session| data["session_id"] == session.id) else {
        return say(line, json!({ "op": 9, "d": false }));
    };
    let seen = data["seq"].as_u64().unwrap_or_default();
    for (_, event) in session.backlog.iter().filter(|(at, _)| *at > seen) {
        say(line, event);
    }
    session.line = Some(line.clone());
    session.send("RESUMED", &json!({}));
    gateway.resumes += 1;
}

pub(super) fn guild_json(guild: Guild) -> Value {
    json!({
        "id": guild.0.to_string(), "name": "The club", "owner_id": "1", "preferred_locale": "en-US",
        "verification_level": 0, "default_message_notifications": 0, "explicit_content_filter": 0,
        "mfa_level": 0, "system_channel_flags": 0, "premium_tier": 0, "nsfw_level": 0,
        "premium_progress_bar_enabled": false, "joined_at": timestamp(guild.0), "large": false,
        "member_count": 1, "roles": [], "emojis": [], "features": [], "stickers": [],
        "voice_states": [], "members": [], "channels": [], "threads": [], "presences": [],
        "stage_instances": [], "guild_scheduled_events": [],
    })
}
