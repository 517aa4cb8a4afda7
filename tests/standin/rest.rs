//! The REST API: reads a request, lets faults and limits have their say, and routes it.

use std::io;

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::http::request::Parts;
use hyper::{Request, Response};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::faults::{Call, Fault, Route};
use super::limits::{Headers, too_fast};
use super::message::File;
use super::world::{APPLICATION, Channel, Shared, TOKEN, World};
use super::{channels, commands, interactions, markdown};

const MAX_REQUEST: usize = 25 << 20;

#[derive(Default)]
pub(super) struct Body {
    pub json: Value,
    /// Each upload's id is the `n` of its `files[n]`.
    pub files: Vec<File>,
}

pub(super) struct Reply {
    status: u16,
    headers: Headers,
    body: Bytes,
}

impl Reply {
    pub fn json(value: &impl Serialize) -> Self {
        let body = serde_json::to_vec(value).expect("JSON can be written");
        Self::bytes(body.into()).with(vec![("content-type", "application/json".into())])
    }

    pub fn empty() -> Self {
        Self::bytes(Bytes::new()).status(204)
    }

    fn bytes(body: Bytes) -> Self {
        Self { status: 200, headers: Vec::new(), body }
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn with(mut self, headers: Headers) -> Self {
        self.headers.extend(headers);
        self
    }
}

pub(super) struct Refusal {
    status: u16,
    code: u32,
    reason: String,
    /// Whether the bot could have known better. A closed DM is no violation; a long message is.
    pub is_violation: bool,
}

pub(super) type Outcome<T> = Result<T, Refusal>;

impl Refusal {
    pub fn violation(status: u16, code: u32, reason: &str) -> Self {
        Self { is_violation: true, ..Self::mishap(status, code, reason) }
    }

    pub fn mishap(status: u16, code: u32, reason: &str) -> Self {
        Self { status, code, reason: reason.to_owned(), is_violation: false }
    }

    fn reply(&self) -> Reply {
        Reply::json(&json!({ "code": self.code, "message": self.reason })).status(self.status)
    }
}

/// An error closes the connection without a reply.
pub(super) async fn serve(
    shared: &Shared,
    request: Request<Incoming>,
) -> io::Result<Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let body = body.collect().await.map_err(io::Error::other)?.to_bytes();
    let body = read(&head, body).await;
    let path = head.uri.path().trim_start_matches("/api/v10");
    let path: Vec<_> = path.split('/').skip(1).collect();
    let call = classify(head.method.as_str(), &path);
    let fault = call.and_then(|call| shared.change(|world| inject(world, call, &path)));
    let perform = || {
        shared.change(|world| {
            let outcome = body.and_then(|body| admit(world, &head, &path, call, &body));
            outcome.unwrap_or_else(|refusal| {
                if refusal.is_violation {
                    let (method, uri, reason) = (&head.method, &head.uri, &refusal.reason);
                    world.violations.push(format!("{method} {uri}: {reason}"));
                }
                refusal.reply()
            })
        })
    };
    let broken = || Reply::bytes("upstream connect error".into()).status(500);
    let reply = match fault {
        None => perform(),
        Some(Fault::RateLimit(wait)) => too_fast(wait, 0),
        Some(Fault::Refuse(status, code)) => Refusal::mishap(status, code, "Refused").reply(),
        Some(Fault::ErrorBefore) => broken(),
        Some(Fault::DropBefore) => return Err(io::ErrorKind::ConnectionReset.into()),
        Some(Fault::ErrorAfter) => {
            perform();
            broken()
        }
        Some(Fault::DropAfter) => {
            perform();
            return Err(io::ErrorKind::ConnectionReset.into());
        }
        Some(Fault::SlowBefore(wait)) => {
            sleep(wait).await;
            perform()
        }
        Some(Fault::SlowAfter(wait)) => {
            let reply = perform();
            sleep(wait).await;
            reply
        }
    };
    let date = httpdate::fmt_http_date(shared.read().time_of_day());
    let mut response = Response::builder().status(reply.status).header("date", date);
    for (name, value) in reply.headers {
        response = response.header(name, value);
    }
    response.body(reply.body.into()).map_err(io::Error::other)
}

fn header<'a>(head: &'a Parts, name: &str) -> &'a str {
    let value = head.headers.get(name).and_then(|it| it.to_str().ok());
    value.unwrap_or_default()
}

async fn read(head: &Parts, bytes: Bytes) -> Outcome<Body> {
    fn garbled(error: impl ToString) -> Refusal {
        Refusal::violation(400, 50109, &error.to_string())
    }
    let mut body = Body::default();
    if bytes.len() > MAX_REQUEST {
        return Err(Refusal::violation(413, 40005, "the request is over 25 MiB"));
    }
    let Ok(boundary) = multer::parse_boundary(header(head, "content-type")) else {
        if !bytes.is_empty() {
            body.json = serde_json::from_slice(&bytes).map_err(garbled)?;
        }
        return Ok(body);
    };
    let stream = futures::stream::iter([io::Result::Ok(bytes)]);
    let mut parts = multer::Multipart::new(stream, boundary);
    while let Some(part) = parts.next_field().await.map_err(garbled)? {
        let field = part.name().unwrap_or_default().to_owned();
        let name = part.file_name().unwrap_or_default().to_owned();
        let bytes = part.bytes().await.map_err(garbled)?;
        if field == "payload_json" {
            body.json = serde_json::from_slice(&bytes).map_err(garbled)?;
        } else {
            let index = field.trim_start_matches("files[").trim_end_matches(']');
            body.files.push(File { id: index.parse().map_err(garbled)?, name, alt: None, bytes });
        }
    }
    Ok(body)
}

fn classify(method: &str, path: &[&str]) -> Option<Call> {
    let route = match (method, path) {
        ("POST", ["interactions", _, _, "callback"]) => Route::Callback,
        ("POST", ["webhooks", _, _]) => Route::Webhook,
        ("GET" | "PATCH" | "DELETE", ["webhooks", _, _, "messages", _]) => Route::Webhook,
        ("POST", ["channels", _, "messages"]) => Route::CreateMessage,
        ("PATCH", ["channels", _, "messages", _]) => Route::EditMessage,
        ("DELETE", ["channels", _, "messages", _]) => Route::DeleteMessage,
        ("GET", ["channels", _, "messages"] | ["channels", _, "messages", _]) => {
            Route::ReadMessages
        }
        ("GET" | "PATCH", ["channels", _]) => Route::Channel,
        ("POST", ["users", "@me", "channels"]) => Route::OpenDm,
        ("GET" | "PUT", ["applications", _, "commands"]) => Route::Commands,
        ("GET", ["gateway"] | ["gateway", "bot"]) => Route::Gateway,
        ("GET", ["users" | "applications", "@me"] | ["oauth2", "applications", "@me"]) => {
            Route::Identity
        }
        ("GET", ["users", "@me", "guilds"]) => Route::Servers,
        ("GET", ["attachments", _, _, _]) => Route::Download,
        _ => return None,
    };
    let channel = match path {
        ["channels", id, ..] => Some(Channel(id.parse().ok()?)),
        _ => None,
    };
    Some(Call { route, channel })
}

fn inject(world: &mut World, call: Call, path: &[&str]) -> Option<Fault> {
    *world.calls.entry(call.route).or_default() += 1;
    let fault = world.injectors.iter_mut().find_map(|inject| inject(call))?;
    world.faults_injected += 1;
    if call.route == Route::Callback {
        interactions::excuse(world, path[2]);
    }
    Some(fault)
}

fn admit(
    world: &mut World,
    head: &Parts,
    path: &[&str],
    call: Option<Call>,
    body: &Body,
) -> Outcome<Reply> {
    let call = call.ok_or_else(|| Refusal::violation(404, 0, "the stand-in has no such route"))?;
    let token = header(head, "authorization").strip_prefix("Bot ");
    if call.route == Route::Download {
        if token.is_some() {
            return Err(Refusal::violation(400, 0, "the token was sent to the CDN"));
        }
    } else if !header(head, "user-agent").starts_with("DiscordBot (") {
        return Err(Refusal::violation(403, 40333, "no bot's User-Agent"));
    }
    let is_open = !call.route.is_limited() || path == ["gateway"];
    if !is_open && (token != Some(TOKEN) || world.gateway.token_was_reset) {
        return Err(Refusal::mishap(401, 0, "401: Unauthorized"));
    }
    if !world.forgetful {
        markdown::find_emoji_suits(&body.json, &mut world.emoji_suits);
    }
    let now = world.now();
    match world.limits.admit(call, now) {
        Ok(headers) => Ok(route(world, head, path, call, body)?.with(headers)),
        Err(too_fast) => Ok(too_fast),
    }
}

fn route(
    world: &mut World,
    head: &Parts,
    path: &[&str],
    call: Call,
    body: &Body,
) -> Outcome<Reply> {
    let method = head.method.as_str();
    if let Some(channel) = call.channel {
        let query = head.uri.query().unwrap_or_default();
        return channels::serve(world, channel, method, &path[2..], query, body);
    }
    if matches!(call.route, Route::Webhook | Route::Commands) && path[1].parse() != Ok(APPLICATION)
    {
        return Err(Refusal::violation(404, 10002, "Unknown Application"));
    }
    match call.route {
        Route::Callback => interactions::callback(world, path[1], path[2], body),
        Route::Webhook => interactions::webhook(world, method, path[2], path.get(4).copied(), body),
        Route::OpenDm => channels::open_dm(world, &body.json),
        Route::Commands if method == "PUT" => commands::overwrite(world, &body.json),
        Route::Commands => Ok(Reply::json(&world.commands)),
        Route::Gateway => Ok(Reply::json(&world.gateway.json())),
        Route::Servers => servers(world, head.uri.query().unwrap_or_default()),
        Route::Download => {
            let file = path[2].parse().ok().and_then(|id| world.cdn.get(&id));
            let file = file.ok_or_else(|| Refusal::mishap(404, 0, "Not Found"))?;
            Ok(Reply::bytes(file.bytes.clone()))
        }
        _ if path[0] == "users" => Ok(Reply::json(&world.user_json(APPLICATION))),
        _ => Ok(Reply::json(&application(world))),
    }
}

fn application(world: &World) -> Value {
    let mut application = json!({
        "id": APPLICATION.to_string(), "name": "Galloper", "description": "", "icon": null,
        "bot_public": true, "bot_require_code_grant": false, "verify_key": "", "flags": 0,
        "integration_types_config": { "0": {}, "1": {} },
    });
    for (name, value) in &world.portal {
        application[name] = value.clone();
    }
    application
}

fn servers(world: &World, query: &str) -> Outcome<Reply> {
    let number = |key| query.split('&').find_map(|pair| pair.strip_prefix(key)?.parse().ok());
    let (after, limit): (u64, _) = (number("after=").unwrap_or(0), number("limit=").unwrap_or(200));
    if !(1..=200).contains(&limit) {
        return Err(Refusal::violation(400, 50035, "a page has 1 to 200 servers"));
    }
    let listed = world.guilds.iter().filter(|(guild, server)| server.has_bot && guild.0 > after);
    let page = listed.take(limit as usize).map(|(guild, _)| {
        json!({
            "id": guild.0.to_string(), "name": "The club", "icon": null, "owner": false,
            "permissions": "0", "features": [],
        })
    });
    Ok(Reply::json(&page.collect::<Value>()))
}
