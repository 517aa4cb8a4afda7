//! The bot on Discord: its start, its chores and its stop.

mod admission;
mod answers;
mod application;
mod chores;
mod clock;
mod closes;
mod commands;
mod deferred_edits;
mod events;
mod failure;
mod gateway;
mod held;
mod logs;
mod outgoing;
mod pictures;
mod post;
mod requests;
mod responder;

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use governor::RateLimiter;
use lru::LruCache;
use parking_lot::Mutex;
use serenity::all::{
    Client, ClientBuilder, GatewayIntents, Http, HttpBuilder, InteractionId, LightMethod, Request,
    Route,
};
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::admission::Admission;
use self::clock::DiscordClock;
use self::deferred_edits::DeferredEdits;
use self::events::Events;
use self::failure::{Failure, retry};
use self::gateway::Gateway;
use self::held::HeldWarnings;
use self::pictures::Pictures;
use self::post::DiscordPost;
use crate::courier::Courier;
use crate::monitor::Monitor;
use crate::service::{Service, World};
use crate::settings::{Settings, Shards};
use crate::store::{Reservation, Store};

const NO_TOKEN: &str = "\
Galloper needs a Discord bot token, and DISCORD_TOKEN is not set.

  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page choose Reset Token, and copy the token.
  3. Put the line DISCORD_TOKEN=the-token in a file named .env in this folder.
  4. Run galloper again. It prints the link that invites the bot to your server.

To try a game at this terminal first, with no token: galloper play";

/// How long the start waits for a Discord that does not answer.
const START_PATIENCE: Duration = Duration::from_secs(10);
/// How long a stop waits for the interactions that are in flight.
const STOP_PATIENCE: Duration = Duration::from_secs(4);
const REMEMBERED_INTERACTIONS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

struct Bot {
    service: Arc<Service>,
    courier: Arc<Courier<DiscordPost>>,
    pictures: Arc<Pictures>,
    deferred_edits: DeferredEdits,
    /// It has no rate limiter: answers are exempt, and serenity's would make them share a bucket.
    answers: Arc<Http>,
    clock: DiscordClock,
    downloads: reqwest::Client,
    /// Discord may send an event twice, and the copy's answer must not overtake the true one.
    seen: Mutex<LruCache<InteractionId, ()>>,
    in_flight: TaskTracker,
    admission: Admission,
    gateway: Gateway,
}

/// Runs the bot until it is told to stop.
pub async fn run(settings: Settings) -> Result<ExitCode> {
    let Some(token) = &settings.token else {
        eprintln!("{NO_TOKEN}");
        return Ok(ExitCode::from(2));
    };
    let closes = logs::start(settings.log_filter.clone(), settings.logs_json)?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "starting");
    let monitor = Monitor::start(settings.monitor).await?;
    let mut told_to_stop = std::pin::pin!(stop_signal()?);
    let reservation = Reservation::take(&settings.database_url).await;
    let _reservation = reservation.map_err(|error| anyhow!("DATABASE_URL: {error}"))?;
    let start = async {
        let store = Store::open(&settings.database_url).await;
        let store = store.map_err(|error| anyhow!("DATABASE_URL: {error}"))?;
        let service = Service::new(store, settings.config.clone(), World::default());
        service.survey_games().await;
        connect(token, service, &settings).await
    };
    let (bot, mut client) = tokio::select! {
        started = start => started?,
        () = &mut told_to_stop => return Ok(ExitCode::SUCCESS),
    };

    let Gateway { manager, shards, .. } = &bot.gateway;
    monitor.watch(Arc::clone(&bot.service), Arc::clone(manager), shards.held());
    let (stop_chores, stop_courier) = (CancellationToken::new(), CancellationToken::new());
    let courier = tokio::spawn(Arc::clone(&bot.courier).run(stop_courier.clone()));
    bot.in_flight.spawn(Arc::clone(&bot).do_chores(stop_chores.clone()));
    let ended = tokio::select! {
        ended = bot.gateway.run(&mut client, closes) => ended,
        () = told_to_stop => Ok(()),
    };

    tracing::info!("stopping");
    stop_chores.cancel();
    bot.in_flight.close();
    let finished = async {
        bot.gateway.close().await;
        bot.in_flight.wait().await;
    };
    if timeout(STOP_PATIENCE, finished).await.is_err() {
        tracing::warn!(left = bot.in_flight.len(), "stopped waiting for interactions");
    }
    stop_courier.cancel();
    courier.await?;
    ended.map(|()| ExitCode::SUCCESS)
}

/// Checks the token and registers the commands. The client is yet to log in.
async fn connect(token: &str, service: Service, settings: &Settings) -> Result<(Arc<Bot>, Client)> {
    let web = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(5))
        .timeout(Duration::from_secs(30))
        .build()
        .context("HTTPS_PROXY or SSL_CERT_FILE")?;
    let http = HttpBuilder::new(token).client(web.clone()).build();
    let gateway = at_start(|| http.get_bot_gateway()).await?;
    let shards = settings.shards.unwrap_or(Shards::all(gateway.shards));
    let application = at_start(|| http.get_current_application_info()).await?;
    http.set_application_id(application.id);
    application::check_settings(&application);
    let invite_link = application::invite_link(application.id);

    // As plain JSON, so that a command that is not ours goes back exactly as it came.
    let route = Route::Commands { application_id: application.id };
    let response = at_start(|| http.request(Request::new(route, LightMethod::Get))).await?;
    let clock = DiscordClock::new(&response);
    let current = serde_json::from_slice(&response.bytes().await?)?;
    let registration = commands::registration(&application, current);
    at_start(|| http.create_global_commands(&registration))
        .await
        .context("registering commands")?;

    let cell = Arc::new(OnceLock::new());
    let events = Events { bot: Arc::clone(&cell), options: commands::framework_options() };
    let client = ClientBuilder::new_with_http(http, GatewayIntents::empty());
    let client = client.raw_event_handler(events).await.map_err(Failure::from)?;

    let pictures = Arc::new(Pictures::new(service.store.clone()));
    let post = DiscordPost {
        http: Arc::clone(&client.http),
        pictures: Arc::clone(&pictures),
        held: HeldWarnings::new(invite_link.clone()),
        pace: RateLimiter::direct(shards.share_of(settings.global_rate)).into(),
    };
    let service = Arc::new(service);
    let answers = HttpBuilder::new(token).client(web.clone()).application_id(application.id);
    let bot = Bot {
        courier: Arc::new(Courier::new(Arc::clone(&service), post).thrifty(settings.edit_rest)),
        service,
        pictures,
        deferred_edits: DeferredEdits::new(),
        answers: Arc::new(answers.ratelimiter_disabled(true).build()),
        clock,
        downloads: web,
        seen: Mutex::new(LruCache::new(REMEMBERED_INTERACTIONS)),
        in_flight: TaskTracker::new(),
        admission: Admission::new(settings.user_rate),
        gateway: Gateway::new(&client, shards, gateway),
    };
    tracing::info!("invite the bot to a server with {invite_link}");
    Ok((Arc::clone(cell.get_or_init(|| Arc::new(bot))), client))
}

async fn at_start<T, F>(call: impl FnMut() -> F) -> Result<T>
where
    F: Future<Output = serenity::Result<T>>,
{
    retry(Instant::now() + START_PATIENCE, call).await.map_err(|failure| match failure {
        _ if failure.is_bad_token() => anyhow!(
            "DISCORD_TOKEN: Discord does not accept it. Choose Reset Token on the application's \
             Bot page at https://discord.com/developers/applications, and copy the new one."
        ),
        Failure::NoResponse(_) => {
            anyhow!("{failure}. Check the network, and HTTPS_PROXY if it is set.")
        }
        _ => failure.into(),
    })
}

/// Listens from now on, and not only once it is awaited.
#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(futures::FutureExt::map(tokio::signal::ctrl_c(), drop))
}
