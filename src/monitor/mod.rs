//! `/health` and `/metrics`, for a host who sets an address for them.

pub mod metrics;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use serenity::all::{ConnectionStage, ShardManager};
use tokio::net::TcpListener;
use tokio::time::timeout;

use crate::store::Store;

/// A database that takes longer leaves no time to answer a player.
const PATIENCE: Duration = Duration::from_secs(2);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// It says that the bot is starting until it is given something to watch.
#[derive(Clone, Default)]
pub struct Monitor(Arc<OnceLock<(Store, Arc<ShardManager>)>>);

impl Monitor {
    /// With no address it opens no port.
    pub async fn start(address: Option<SocketAddr>) -> Result<Self> {
        let monitor = Self::default();
        let Some(address) = address else { return Ok(monitor) };
        let listener = TcpListener::bind(address).await;
        let listener =
            listener.with_context(|| format!("GALLOPER_MONITOR: cannot use {address}"))?;
        tracing::info!("serving /health and /metrics at {}", listener.local_addr()?);
        let routes = Router::new().route("/health", get(health)).route("/metrics", get(figures));
        tokio::spawn(axum::serve(listener, routes.with_state(monitor.clone())).into_future());
        Ok(monitor)
    }

    pub fn watch(&self, store: Store, shards: Arc<ShardManager>) {
        self.0.get_or_init(|| (store, shards));
    }

    /// Whether each shard that has been started is connected.
    async fn shards(&self) -> Vec<bool> {
        let Some((_, shards)) = self.0.get() else { return Vec::new() };
        let runners = shards.runners.lock().await;
        runners.values().map(|runner| runner.stage == ConnectionStage::Connected).collect()
    }

    async fn complaint(&self) -> Option<&'static str> {
        let Some((store, _)) = self.0.get() else { return Some("starting") };
        let ping = timeout(PATIENCE, async { store.read().await?.ping().await });
        if !matches!(ping.await, Ok(Ok(()))) {
            return Some("the database does not answer");
        }
        let shards = self.shards().await;
        (shards.is_empty() || shards.contains(&false)).then_some("not connected to Discord")
    }
}

async fn health(State(monitor): State<Monitor>) -> impl IntoResponse {
    match monitor.complaint().await {
        None => (StatusCode::OK, "ok"),
        Some(complaint) => (StatusCode::SERVICE_UNAVAILABLE, complaint),
    }
}

async fn figures(State(monitor): State<Monitor>) -> impl IntoResponse {
    let census = async { monitor.0.get()?.0.read().await.ok()?.census().await.ok() };
    let census = timeout(PATIENCE, census).await.ok().flatten();
    let page = metrics::page(census, &monitor.shards().await);
    page.map(|page| ([(CONTENT_TYPE, OPEN_METRICS)], page))
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

/// Asks the bot that listens at this address whether it is well.
pub async fn check(mut address: SocketAddr) -> Result<()> {
    match &mut address {
        SocketAddr::V4(any) if any.ip().is_unspecified() => any.set_ip(Ipv4Addr::LOCALHOST),
        SocketAddr::V6(any) if any.ip().is_unspecified() => any.set_ip(Ipv6Addr::LOCALHOST),
        _ => {}
    }
    let client = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false);
    let asked = client.timeout(PATIENCE * 2).build()?.get(format!("http://{address}/health"));
    let answer = asked.send().await.ok().with_context(|| format!("no bot answers at {address}"))?;
    ensure!(answer.status().is_success(), "{}", answer.text().await?);
    Ok(())
}
