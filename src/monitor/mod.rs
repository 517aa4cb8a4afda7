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
use futures::future::OptionFuture;
use serenity::all::{ConnectionStage, ShardManager};
use tokio::net::TcpListener;
use tokio::time::timeout;

use crate::service::Service;
use crate::store::Cause;

/// A database that takes longer leaves no time to answer a player.
const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// It says that the bot is starting until it is given something to watch.
#[derive(Clone, Default)]
pub struct Monitor(Arc<OnceLock<Watched>>);

/// With the number of shards that this process should have.
type Watched = (Arc<Service>, Arc<ShardManager>, u32);

impl Monitor {
    /// With no address it opens no port.
    pub async fn start(address: Option<SocketAddr>) -> Result<Self> {
        let monitor = Self::default();
        let Some(address) = address else { return Ok(monitor) };
        let listener = TcpListener::bind(address).await;
        let listener =
            listener.with_context(|| format!("GALLOPER_MONITOR: cannot use {address}"))?;
        tracing::info!("serving /health and /metrics at {}", listener.local_addr()?);
        let routes =
            Router::new().route("/health", get(health)).route("/metrics", get(metrics_page));
        tokio::spawn(axum::serve(listener, routes.with_state(monitor.clone())).into_future());
        Ok(monitor)
    }

    pub fn watch(&self, service: Arc<Service>, shards: Arc<ShardManager>, count: u32) {
        self.0.get_or_init(|| (service, shards, count));
    }

    async fn fault(&self) -> Option<String> {
        let Some((service, shards, count)) = self.0.get() else {
            return Some("starting".to_owned());
        };
        if let Err(cause) =
            timeout(DATABASE_TIMEOUT, service.health()).await.unwrap_or(Err(Cause::Unreachable))
        {
            return Some(cause.to_string());
        }
        (connected(shards).await < *count).then(|| "not connected to Discord".to_owned())
    }
}

/// How many shards are connected. One that waits to start has no runner.
pub async fn connected(shards: &ShardManager) -> u32 {
    let runners = shards.runners.lock().await;
    runners.values().filter(|runner| runner.stage == ConnectionStage::Connected).count() as u32
}

async fn health(State(monitor): State<Monitor>) -> impl IntoResponse {
    match monitor.fault().await {
        None => (StatusCode::OK, "ok".to_owned()),
        Some(fault) => (StatusCode::SERVICE_UNAVAILABLE, fault),
    }
}

async fn metrics_page(State(monitor): State<Monitor>) -> impl IntoResponse {
    let census = async { monitor.0.get()?.0.store.read().await.ok()?.census().await.ok() };
    let census = timeout(DATABASE_TIMEOUT, census).await.ok().flatten();
    let shards = OptionFuture::from(monitor.0.get().map(|(_, shards, _)| connected(shards))).await;
    let page = metrics::page(census, shards.unwrap_or(0));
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
    let asked =
        client.timeout(DATABASE_TIMEOUT * 2).build()?.get(format!("http://{address}/health"));
    let answer = asked.send().await.ok().with_context(|| format!("no bot answers at {address}"))?;
    ensure!(answer.status().is_success(), "{}", answer.text().await?);
    Ok(())
}
