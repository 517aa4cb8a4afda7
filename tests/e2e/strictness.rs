//! The stand-in is our only evidence, so it is tested too: by a bot that breaks each rule by hand.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use reqwest::multipart::{Form, Part};
use reqwest::{Certificate, Client, Method, Proxy, RequestBuilder};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::standin::{
    APPLICATION, Audience, Channel, Discord, Fault, Markup, Pending, Ping, Route, TOKEN, User,
    permission,
};

struct HandBot {
    discord: Discord,
    client: Client,
    table: Channel,
    ann: User,
}

/// An HTTP status, and Discord's code or 0.
type Verdict = (u16, u64);
const OK: Verdict = (200, 0);
const DONE: Verdict = (204, 0);
const BAD_BODY: Verdict = (400, 50035);

impl HandBot {
    async fn new() -> Self {
        let discord = Discord::start().await;
        let authority = Certificate::from_pem(discord.authority.as_bytes()).expect("PEM");
        let client = Client::builder()
            .proxy(Proxy::all(&discord.proxy).expect("a proxy"))
            .tls_built_in_root_certs(false)
            .add_root_certificate(authority)
            .user_agent("DiscordBot (by hand, 1)");
        let table = discord.channel(discord.guild());
        let bot = Self {
            client: client.build().expect("a client"),
            ann: discord.user("Ann").at(table),
            table,
            discord,
        };
        let dice = json!({ "type": 3, "name": "dice", "description": "d", "autocomplete": true });
        let roll = json!([{ "name": "roll", "description": "d", "options": [dice] }]);
        assert_eq!(bot.register(roll).await, OK);
        bot
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("https://discord.com/api/v10/{path}");
        let request = self.client.request(method, url);
        request.header("authorization", format!("Bot {TOKEN}"))
    }

    async fn call(&self, method: Method, path: &str, body: Value) -> Verdict {
        verdict(self.request(method, path).body(body.to_string())).await
    }

    async fn register(&self, commands: Value) -> Verdict {
        let path = format!("applications/{APPLICATION}/commands");
        self.call(Method::PUT, &path, commands).await
    }

    async fn post(&self, channel: Channel, body: Value) -> Verdict {
        let path = format!("channels/{}/messages", channel.0);
        self.call(Method::POST, &path, body).await
    }

    async fn edit(&self, channel: Channel, id: u64) -> Verdict {
        let path = format!("channels/{}/messages/{id}", channel.0);
        self.call(Method::PATCH, &path, said("edited")).await
    }

    async fn answer(&self, to: &Pending, kind: u8, data: Value) -> Verdict {
        let path = format!("interactions/{0}/interaction-token-{0}/callback", to.id);
        let body = json!({ "type": kind, "data": data });
        self.call(Method::POST, &path, body).await
    }

    async fn follow_up(&self, to: &Pending, body: Value) -> Verdict {
        let path = format!("webhooks/{APPLICATION}/interaction-token-{}", to.id);
        self.call(Method::POST, &path, body).await
    }

    async fn connect(&self, op: u8, mut data: Value) -> Socket {
        let reply = self.request(Method::GET, "gateway").send().await;
        let url = body(reply.expect("a reply")).await["url"].clone();
        let socket = tokio_tungstenite::connect_async(url.as_str().expect("an address")).await;
        let mut socket = Socket(socket.expect("a connection").0);
        assert_eq!(socket.next().await["op"], 10);
        data["token"] = TOKEN.into();
        let greeting = Frame::Text(json!({ "op": op, "d": data }).to_string());
        socket.0.send(greeting).await.expect("it is open");
        socket
    }

    async fn log_in(&self) -> Socket {
        let mut socket = self.connect(2, json!({ "intents": 0 })).await;
        assert_eq!(socket.next().await["t"], "READY");
        socket
    }

    #[track_caller]
    fn expect_violation(&self, words: &str) {
        let found = self.discord.take_violations();
        let is_it = matches!(&found[..], [only] if only.contains(words));
        assert!(is_it, "expected {words:?}, found {found:?}");
    }
}

struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    /// The next payload, or the code with which the connection was closed.
    async fn next(&mut self) -> Value {
        match self.0.next().await {
            Some(Ok(Frame::Text(text))) => serde_json::from_str(&text).expect("JSON"),
            Some(Ok(Frame::Close(Some(close)))) => u16::from(close.code).into(),
            _ => Value::Null,
        }
    }
}

async fn body(reply: reqwest::Response) -> Value {
    serde_json::from_slice(&reply.bytes().await.expect("a body")).unwrap_or_default()
}

async fn verdict(request: RequestBuilder) -> Verdict {
    let Ok(reply) = request.send().await else {
        return (0, 0);
    };
    let status = reply.status().as_u16();
    (status, body(reply).await["code"].as_u64().unwrap_or(0))
}

fn said(words: &str) -> Value {
    json!({ "content": words })
}

fn x(count: usize) -> String {
    "x".repeat(count)
}

fn many(count: usize, make: impl Fn(String) -> Value) -> Value {
    (0..count).map(|index| make(format!("n{index}"))).collect()
}

fn button(id: String) -> Value {
    json!({ "type": 2, "style": 1, "label": "Go", "custom_id": id })
}

fn row(components: Value) -> Value {
    json!({ "type": 1, "components": components })
}

fn in_a_row(components: Value) -> Value {
    json!({ "components": [row(components)] })
}

fn select(options: usize, max: usize) -> Value {
    let options = many(options, |it| json!({ "label": it, "value": it }));
    json!({ "type": 3, "custom_id": "s", "options": options, "max_values": max })
}

fn form(inputs: usize) -> Value {
    let input = |id| row(json!([{ "type": 4, "custom_id": id, "label": "Text", "style": 1 }]));
    json!({ "title": "Form", "custom_id": "f", "components": many(inputs, input) })
}

type Sized = fn(usize) -> Value;

#[tokio::test]
async fn a_message_passes_at_each_limit_and_is_refused_one_past_it() {
    let bot = HandBot::new().await;
    #[rustfmt::skip]
    let limits: [(&str, usize, Sized); 15] = [
        ("content", 2000, |n| said(&"♠".repeat(n))),
        ("nonce", 25, |n| json!({ "content": "x", "nonce": x(n) })),
        ("embeds", 10, |n| json!({ "embeds": many(n, |it| json!({ "title": it })) })),
        ("title", 256, |n| json!({ "embeds": [{ "title": x(n) }] })),
        ("description", 4096, |n| json!({ "embeds": [{ "description": x(n) }] })),
        ("fields", 25, |n| json!({ "embeds": [{ "fields": many(n, |it| json!({ "name": it, "value": it })) }] })),
        ("value", 1024, |n| json!({ "embeds": [{ "fields": [{ "name": "x", "value": x(n) }] }] })),
        ("6000", 3000, |n| json!({ "embeds": [{ "description": x(3000) }, { "description": x(n) }] })),
        ("rows", 5, |n| json!({ "components": many(n, |it| row(json!([button(it)]))) })),
        ("components", 5, |n| in_a_row(many(n, button))),
        ("custom_id", 100, |n| in_a_row(json!([button(x(n))]))),
        ("repeated", 1, |n| in_a_row(many(n, |_| button(x(1))))),
        ("label", 80, |n| in_a_row(json!([{ "type": 2, "style": 1, "label": x(n), "custom_id": "b" }]))),
        ("options", 25, |n| in_a_row(json!([select(n, 1)]))),
        ("max_values", 3, |n| in_a_row(json!([select(3, n)]))),
    ];
    for (rule, limit, message) in limits {
        assert_eq!(bot.post(bot.table, message(limit)).await, OK, "{rule}");
        assert_eq!(bot.post(bot.table, message(limit + 1)).await, BAD_BODY);
        bot.expect_violation(rule);
    }
    let crowded = in_a_row(json!([select(1, 1), button(x(1))]));
    assert_eq!(bot.post(bot.table, crowded).await, BAD_BODY);
    bot.expect_violation("alone");
    assert_eq!(bot.post(bot.table, said(" ")).await, (400, 50006));
    bot.expect_violation("empty");
    assert_eq!(bot.discord.messages(bot.table).len(), limits.len());
}

#[tokio::test]
async fn misshapen_commands_are_refused() {
    let bot = HandBot::new().await;
    let option = |kind: u8, name: &str, more: Value| {
        let mut option = json!({ "type": kind, "name": name, "description": x(100) });
        let more = more.as_object().cloned().unwrap_or_default();
        option.as_object_mut().unwrap().extend(more);
        option
    };
    let plain = |name: &str| option(3, name, json!({}));
    let parent = |name: &str, options: Value| option(1, name, json!({ "options": options }));
    let texts = |count| many(count, |name| plain(&name));
    let both = json!({ "autocomplete": true, "choices": [{ "name": "a", "value": "a" }] });
    let required = option(3, "b", json!({ "required": true }));
    let nested = parent("b", json!([parent("c", json!([]))]));
    for (rule, options) in [
        ("legal name", json!([plain("Dice")])),
        ("legal name", json!([plain("two words")])),
        ("1 to 32", json!([plain(&x(33))])),
        ("repeated", json!([plain("a"), plain("a")])),
        ("0 to 25", texts(26)),
        ("go first", json!([plain("a"), required])),
        ("exclude", json!([option(3, "a", both)])),
        ("beside", json!([plain("a"), parent("b", json!([]))])),
        ("deeper", json!([nested])),
        ("8000", many(4, |name| parent(&name, texts(25)))),
    ] {
        let commands = json!([parent("top", options)]);
        assert_eq!(bot.register(commands).await, BAD_BODY, "{rule}");
        bot.expect_violation(rule);
    }
    assert!(bot.ann.can_type("/roll dice:2d6 + 1"));
    assert!(!bot.ann.can_type("/top") && !bot.ann.can_type("/roll die:2d6"));
    bot.ann.install_app();
    assert!(!bot.ann.at(bot.discord.group_dm()).can_type("/roll"));
}

#[tokio::test]
async fn an_interaction_takes_one_answer_of_a_fitting_type_in_time() {
    let bot = HandBot::new().await;
    let _socket = bot.log_in().await;
    let roll = bot.ann.slash("/roll");
    assert_eq!(bot.follow_up(&roll, said("early")).await, (404, 10015));
    bot.expect_violation("no answer");
    assert_eq!(bot.answer(&roll, 7, said("update")).await, BAD_BODY);
    bot.expect_violation("type 7");
    assert_eq!(bot.answer(&roll, 9, form(6)).await, BAD_BODY);
    bot.expect_violation("rows");
    assert_eq!(bot.answer(&roll, 5, json!({})).await, DONE);
    assert_eq!(bot.answer(&roll, 9, form(1)).await, (400, 40060));
    bot.expect_violation("second answer");

    let asking = bot.ann.slash("/roll");
    assert_eq!(bot.answer(&asking, 9, form(5)).await, DONE);
    let sent = bot.ann.submit(asking.await.form(), &["a"; 5]);
    assert_eq!(bot.answer(&sent, 9, form(1)).await, BAD_BODY);
    bot.expect_violation("type 9");

    let typing = bot.ann.autocomplete("/roll dice:2d");
    let choices = |n| json!({ "choices": many(n, |it| json!({ "name": it, "value": it })) });
    assert_eq!(bot.answer(&typing, 8, choices(26)).await, BAD_BODY);
    bot.expect_violation("choices");
    bot.discord.advance(Duration::from_secs(3));
    assert_eq!(bot.answer(&typing, 8, choices(25)).await, (404, 10062));
    bot.expect_violation("an answer after");
    assert!(typing.or_silence().await.is_none());

    bot.discord.advance(Duration::from_secs(15 * 60));
    assert_eq!(bot.follow_up(&roll, said("late")).await, (401, 50027));
    bot.expect_violation("expired");
}

#[tokio::test]
async fn each_version_of_a_message_is_seen_by_its_audience_alone() {
    let bot = HandBot::new().await;
    let bob = bot.discord.user("Bob").at(bot.table);
    let secret = |words| json!({ "content": words, "flags": 64 });
    let hidden = bot.ann.slash("/roll");
    bot.answer(&hidden, 4, secret("ace")).await;
    let hidden = hidden.await;
    assert_eq!(hidden.audience, Audience::Ephemeral(bot.ann.id));
    assert_eq!(bot.edit(bot.table, hidden.id).await, (404, 10008));
    bot.expect_violation("ephemeral");
    bot.post(bot.ann.in_dm().channel, said("king")).await;

    let deferred = bot.ann.slash("/roll");
    bot.answer(&deferred, 5, json!({})).await;
    bot.follow_up(&deferred, secret("queen")).await;
    bot.expect_violation("meant to be ephemeral");
    bot.edit(bot.table, deferred.await.id).await;

    let saw = |user: &User| ["ace", "king", "queen"].map(|it| user.everything_seen().contains(it));
    assert_eq!(saw(&bot.ann), [true, true, true]);
    assert_eq!(saw(&bob), [false, false, true]);
}

#[tokio::test]
async fn pings_and_formatting_are_told_from_text() {
    let bot = HandBot::new().await;
    let last = || bot.discord.messages(bot.table).pop().unwrap();
    let loud = "# <@7> <@&8> @everyone [a](b) **c** \\*d\\*";
    bot.post(bot.table, said(loud)).await;
    assert_eq!(last().pings, [Ping::User(7), Ping::Role(8), Ping::Everyone]);
    assert_eq!(last().text(), "# <@7> <@&8> @everyone a c *d*");
    let markup = last().markup();
    assert_eq!(markup[0], Markup::Heading);
    let inline = [Markup::MaskedLink("b".into()), Markup::Bold("c".into())];
    assert_eq!(markup[3..], inline);
    let quiet = json!({ "content": loud, "allowed_mentions": { "parse": [], "users": ["7"] } });
    bot.post(bot.table, quiet).await;
    assert_eq!(last().pings, [Ping::User(7)]);
}

#[tokio::test]
async fn a_nonce_makes_a_retry_harmless_for_a_few_minutes() {
    let bot = HandBot::new().await;
    let once = || json!({ "content": "x", "nonce": "n", "enforce_nonce": true });
    bot.discord.fail_next(Route::CreateMessage, Fault::PASSING);
    for (status, standing) in [(429, 0), (500, 0), (500, 1), (0, 1), (0, 1), (200, 1)] {
        assert_eq!(bot.post(bot.table, once()).await.0, status);
        assert_eq!(bot.discord.messages(bot.table).len(), standing);
    }
    let first = bot.ann.reads("x").await;
    bot.discord.delete_message(&first);
    assert_eq!(bot.post(bot.table, once()).await, (404, 10008));
    bot.discord.advance(Duration::from_secs(300));
    assert_eq!(bot.post(bot.table, once()).await, OK);
}

#[tokio::test]
async fn closed_doors_give_discords_codes() {
    let bot = HandBot::new().await;
    let HandBot { discord, ann, .. } = &bot;
    let hello = async |channel| bot.post(channel, said("hello")).await;
    ann.close_dms();
    assert_eq!(hello(ann.in_dm().channel).await, (403, 50007));
    assert_eq!(hello(discord.user("Stranger").channel).await, (403, 50278));

    let guild = discord.guild();
    let forum = discord.forum(guild);
    assert_eq!(hello(forum).await, (400, 40058));
    bot.expect_violation("forum");
    let post = discord.thread(forum);
    discord.deny(forum, permission::SEND_MESSAGES | permission::EMBED_LINKS);
    assert_eq!(hello(post).await, OK);
    let embed = json!({ "embeds": [{ "title": "x" }] });
    assert_eq!(bot.post(post, embed).await, (403, 50013));
    discord.archive(post);
    let first = discord.messages(post)[0].id;
    assert_eq!(bot.edit(post, first).await, (400, 50083));
    assert_eq!(hello(post).await, OK);
    assert_eq!(bot.edit(post, first).await, OK);
    discord.set_locked(post, true);
    assert_eq!(hello(post).await, (403, 160005));
    discord.remove_bot(guild);
    assert_eq!(hello(post).await, (403, 50001));
    discord.delete_channel(post);
    assert_eq!(hello(post).await, (404, 10003));
}

#[tokio::test]
async fn files_keep_their_bytes_and_alt_text_until_an_edit_leaves_them_out() {
    let bot = HandBot::new().await;
    let listed = json!({ "content": "x", "attachments": [{ "id": 0, "description": "A hand" }] });
    let parts = Form::new()
        .text("payload_json", listed.to_string())
        .part("files[0]", Part::bytes(&b"png"[..]).file_name("hand.png"));
    let path = format!("channels/{}/messages", bot.table.0);
    let upload = bot.request(Method::POST, &path).multipart(parts);
    let sent = body(upload.send().await.unwrap()).await;
    let url = sent["attachments"][0]["url"].as_str().unwrap();
    let download = bot.client.get(url).send().await.unwrap();
    assert_eq!(download.text().await.unwrap(), "png");

    let message = bot.ann.reads("x").await;
    bot.edit(bot.table, message.id).await;
    let kept = &bot.discord.latest(&message).files[0];
    assert_eq!(kept.alt.as_deref(), Some("A hand"));
    let (path, none) = (format!("{path}/{}", message.id), json!({ "attachments": [] }));
    bot.call(Method::PATCH, &path, none).await;
    assert!(bot.discord.latest(&message).files.is_empty());
}

#[tokio::test]
async fn a_channel_takes_five_messages_in_five_seconds() {
    let bot = HandBot::new().await;
    bot.discord.enforce_rate_limits(true);
    let mut statuses = Vec::new();
    for _ in 0..6 {
        statuses.push(bot.post(bot.table, said("x")).await.0);
    }
    assert_eq!(statuses, [200, 200, 200, 200, 200, 429]);
    assert_eq!(bot.post(bot.ann.in_dm().channel, said("x")).await, OK);
    bot.discord.advance(Duration::from_secs(5));
    assert_eq!(bot.post(bot.table, said("x")).await, OK);
}

#[tokio::test]
async fn events_go_to_their_shard_and_a_resume_replays_them() {
    let bot = HandBot::new().await;
    let far = bot.discord.channel(bot.discord.guild_on_shard(1, 2));
    let mut socket = (bot.connect(2, json!({ "intents": 0, "shard": [1, 2] }))).await;
    let session = socket.next().await["d"]["session_id"].clone();
    bot.discord.drop_gateway();
    assert_eq!(socket.next().await, Value::Null);
    bot.ann.in_dm().slash("/roll");
    let missed = bot.ann.at(far).slash("/roll");
    let mut socket = (bot.connect(6, json!({ "session_id": session, "seq": 1 }))).await;
    assert_eq!(socket.next().await["d"]["id"], missed.id.to_string());
    assert_eq!(socket.next().await["t"], "RESUMED");
}

#[tokio::test]
async fn a_privileged_intent_or_a_login_too_many_closes_the_gateway() {
    let bot = HandBot::new().await;
    let mut nosy = bot.connect(2, json!({ "intents": 1 << 15 })).await;
    assert_eq!(nosy.next().await, 4014);
    bot.expect_violation("privileged");
    bot.discord.leave_logins(1, Duration::from_secs(60));
    bot.log_in().await;
    let mut spendthrift = bot.connect(2, json!({ "intents": 0 })).await;
    assert_eq!(spendthrift.next().await, 4004);
    bot.expect_violation("used up");
    assert_eq!(bot.post(bot.table, said("x")).await, (401, 0));
}

#[tokio::test]
#[should_panic(expected = "the bot broke Discord's rules")]
async fn the_proxy_serves_no_other_host_and_a_violation_fails_its_test() {
    let bot = HandBot::new().await;
    let own_port = bot.discord.proxy.replace("http:", "https:");
    assert_eq!(verdict(bot.client.get(own_port)).await, (0, 0));
}
