//! An HTTPS proxy that answers for Discord's hosts itself. It never opens a connection.

use std::io;
use std::sync::Arc;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

use super::rest;
use super::world::Shared;

const HOSTS: [&str; 2] = ["discord.com", "cdn.discordapp.com"];

pub(super) fn certify() -> anyhow::Result<(String, TlsAcceptor)> {
    certify_for("Stand-in authority", &HOSTS)
}

/// Makes a throwaway authority, as PEM, and a server that it vouches for.
pub(super) fn certify_for(name: &str, hosts: &[&str]) -> anyhow::Result<(String, TlsAcceptor)> {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, name);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;
    let key = KeyPair::generate()?;
    let hosts = Vec::from_iter(hosts.iter().map(ToString::to_string));
    let leaf = CertificateParams::new(hosts)?.signed_by(&key, &authority)?;
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    #[expect(deprecated, reason = "a loopback test needs no post-quantum TLS")]
    let config = ServerConfig::builder()
        .with_no_client_auth()
        .with_single_cert(vec![leaf.der().clone()], key)?;
    Ok((authority.pem(), Arc::new(config).into()))
}

pub(super) async fn listen(listener: TcpListener, tls: TlsAcceptor, shared: Arc<Shared>) {
    let mut tunnels = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        while tunnels.try_join_next().is_some() {}
        tunnels.spawn(tunnel(stream, tls.clone(), shared.clone()));
    }
}

async fn tunnel(stream: TcpStream, tls: TlsAcceptor, shared: Arc<Shared>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut stream = BufReader::new(stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if stream.read_line(&mut head).await? == 0 {
            return Ok(());
        }
    }
    let is_ours = |host: &&str| head.starts_with(&format!("CONNECT {host}:443 "));
    if !HOSTS.iter().any(is_ours) {
        let wish = head.lines().next().unwrap_or_default();
        shared.change(|world| world.violations.push(format!("a foreign host: {wish}")));
        return stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n").await;
    }
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
    let stream = TokioIo::new(tls.accept(stream).await?);
    let service = service_fn(|request| rest::serve(&shared, request));
    // A call that has arrived takes effect even if its sender has died since.
    let mut server = http1::Builder::new();
    let connection = server.half_close(true).serve_connection(stream, service);
    connection.await.map_err(io::Error::other)
}
