//! The real binary as a process: started, stopped and killed, with its log kept.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use super::database::Database;
use super::discord::Discord;
use super::world::{PATIENCE, Shared, TOKEN};

/// Held open, so that a build during the run cannot swap the binary under the tests.
static BINARY: LazyLock<File> =
    LazyLock::new(|| File::open(env!("CARGO_BIN_EXE_galloper")).expect("the binary is built"));

pub struct Bot {
    shared: Arc<Shared>,
    program: PathBuf,
    arguments: Vec<OsString>,
    settings: BTreeMap<OsString, OsString>,
    process: Option<Child>,
    folder: TempDir,
}

impl Bot {
    /// The binary under test.
    pub fn binary() -> PathBuf {
        let held = format!("/proc/{}/fd/{}", std::process::id(), BINARY.as_raw_fd());
        let held = Some(PathBuf::from(held)).filter(|path| path.exists());
        held.unwrap_or_else(|| env!("CARGO_BIN_EXE_galloper").into())
    }

    /// A bot that is yet to start, with an empty folder and no setting but those that it needs.
    /// Its limits are lifted, since tests play faster than people.
    pub fn new(discord: &Discord, database: &Database) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let authority = folder.path().join("authority.pem");
        fs::write(&authority, &discord.authority).expect("the folder can be written");
        let bot = Self {
            shared: discord.shared.clone(),
            program: Self::binary(),
            arguments: Vec::new(),
            settings: BTreeMap::new(),
            process: None,
            folder,
        };
        bot.env("HTTPS_PROXY", &discord.proxy)
            .env("SSL_CERT_FILE", authority)
            .env("DISCORD_TOKEN", TOKEN)
            .env("DATABASE_URL", &database.url)
            .env("GALLOPER_GLOBAL_RATE", "1000000")
            .env("GALLOPER_USER_RATE", "1000000")
            .env("GALLOPER_EDIT_REST", "0")
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.set(name, value);
        self
    }

    /// Changes a setting for the next start.
    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.settings.insert(name.into(), value.as_ref().into());
    }

    pub fn without(mut self, name: &str) -> Self {
        assert_ne!(name, "HTTPS_PROXY", "the bot would dial the real Discord");
        self.settings.remove(OsStr::new(name));
        self
    }

    /// Runs another program in the binary's place, such as a benchmark's baseline.
    pub fn program(mut self, program: impl Into<PathBuf>, arguments: &[&str]) -> Self {
        self.program = program.into();
        self.arguments = arguments.iter().map(OsString::from).collect();
        self
    }

    pub async fn started(mut self) -> Self {
        self.start().await;
        self
    }

    /// Starts the process, and waits until it has logged in and commands are registered.
    pub async fn start(&mut self) {
        let shared = self.shared.clone();
        let logins = shared.read().gateway.logins;
        self.spawn();
        let is_ready = || {
            let world = shared.read();
            (world.gateway.logins > logins && world.commands.iter().any(|it| it["type"] == 1))
                .then_some(())
        };
        tokio::select! {
            () = shared.until("the bot to log in", is_ready) => {}
            status = self.running().wait() => panic!("the bot ended at its start: {status:?}"),
        }
    }

    /// Starts the process, and waits for nothing.
    pub fn spawn(&mut self) {
        assert!(self.process.is_none(), "the bot is running already");
        let log = || {
            let file = File::options().create(true).append(true).open(self.log());
            file.expect("the log can be written")
        };
        let process = Command::new(&self.program)
            .arg0("galloper")
            .args(&self.arguments)
            .current_dir(self.folder())
            .env_clear()
            .envs(&self.settings)
            .stdin(Stdio::null())
            .stdout(log())
            .stderr(log())
            .kill_on_drop(true)
            .spawn();
        self.process = Some(process.expect("the bot can be started"));
    }

    /// SIGKILL.
    pub async fn kill(&mut self) {
        self.running().start_kill().expect("the bot can be killed");
        self.exit().await;
    }

    /// SIGTERM.
    pub async fn terminate(&mut self) -> ExitStatus {
        self.signal("TERM").await;
        self.exit().await
    }

    /// Kills it and starts it again.
    pub async fn restart(&mut self) {
        self.kill().await;
        self.start().await;
    }

    pub async fn signal(&mut self, name: &str) {
        let kill = format!("kill -s {name} {}", self.pid());
        let status = Command::new("sh").args(["-c", &kill]).status().await;
        assert!(status.is_ok_and(|status| status.success()), "{kill} failed");
    }

    /// Waits for the process to end.
    pub async fn exit(&mut self) -> ExitStatus {
        let status = timeout(PATIENCE, self.running().wait()).await;
        self.process = None;
        let status = status.expect("the bot ends in time");
        status.expect("the bot can be waited for")
    }

    pub fn pid(&self) -> u32 {
        let process = self.process.as_ref();
        process.and_then(Child::id).expect("the bot is running")
    }

    /// Its working directory.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// All that it has printed, over all of its starts.
    pub fn logs(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log()).unwrap_or_default()).into_owned()
    }

    pub async fn until_logged(&self, words: &str) {
        let logged = async {
            while !self.logs().contains(words) {
                sleep(Duration::from_millis(20)).await;
            }
        };
        let logged = timeout(PATIENCE, logged).await;
        assert!(logged.is_ok(), "the bot never logged {words:?}");
    }

    fn log(&self) -> PathBuf {
        self.folder().join("bot.log")
    }

    fn running(&mut self) -> &mut Child {
        self.process.as_mut().expect("the bot is running")
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        let logs = self.logs();
        let has_panicked = logs.contains("panicked at");
        if std::thread::panicking() || has_panicked {
            let lines: Vec<_> = logs.lines().collect();
            let tail = &lines[lines.len().saturating_sub(40)..];
            eprintln!("the bot's log ends:\n{}", tail.join("\n"));
        }
        assert!(!has_panicked || std::thread::panicking(), "the bot panicked");
    }
}
