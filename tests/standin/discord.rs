//! The stand-in as a test commands it: places, people, mishaps and the record.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::commands::ENTRY_POINT;
use super::faults::{Call, Fault, Route};
use super::message::{Audience, Message};
use super::user::User;
use super::world::{APPLICATION, Channel, Guild, Kind, Person, Server, Shared, Uploads};
use super::{gateway, proxy};

/// Dropping it fails the test if the bot broke one of Discord's rules.
pub struct Discord {
    pub(super) shared: Arc<Shared>,
    /// The value for `HTTPS_PROXY`.
    pub proxy: String,
    /// The certificate to trust, as PEM.
    pub authority: String,
    _listeners: JoinSet<()>,
}

impl Discord {
    /// Starts with its rate limits lifted, since five messages in five seconds make a slow test.
    pub async fn start() -> Self {
        let bind = async || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
            let listener = listener.expect("a free loopback port");
            (listener.local_addr().expect("its address"), listener)
        };
        let ((rest_address, rest), (socket_address, socket)) = (bind().await, bind().await);
        let (authority, tls) = proxy::certify().expect("a certificate");
        let shared = Arc::<Shared>::default();
        shared.change(|world| {
            world.gateway.url = format!("ws://{socket_address}");
            world.limits.lifted = true;
        });
        let mut listeners = JoinSet::new();
        listeners.spawn(proxy::listen(rest, tls, shared.clone()));
        listeners.spawn(gateway::listen(socket, shared.clone()));
        Self { shared, proxy: format!("http://{rest_address}"), authority, _listeners: listeners }
    }

    // Places and people.

    /// A server that has added the bot.
    pub fn guild(&self) -> Guild {
        self.guild_on_shard(0, 1)
    }

    pub fn guild_on_shard(&self, shard: u64, of: u64) -> Guild {
        let guild = self.found_guild(shard, of);
        self.add_bot(guild);
        guild
    }

    /// A server in which only those who installed the app for themselves can use it.
    pub fn guild_without_bot(&self) -> Guild {
        self.found_guild(0, 1)
    }

    /// A server that installed the commands without the `bot` scope.
    pub fn guild_with_commands_only(&self) -> Guild {
        let guild = self.found_guild(0, 1);
        self.shared.read().server(guild).has_commands = true;
        guild
    }

    fn found_guild(&self, shard: u64, of: u64) -> Guild {
        self.shared.change(|world| {
            let founded = (1 << 37) / of + world.guilds.len() as u64;
            let guild = Guild((founded * of + shard) << 22 | world.guilds.len() as u64);
            world.guilds.insert(guild, Server::default());
            guild
        })
    }

    pub fn channel(&self, guild: Guild) -> Channel {
        self.shared.read().open_room(Kind::Text, Some(guild))
    }

    pub fn forum(&self, guild: Guild) -> Channel {
        self.shared.read().open_room(Kind::Forum, Some(guild))
    }

    /// A thread of a channel, or a post of a forum.
    pub fn thread(&self, parent: Channel) -> Channel {
        let mut world = self.shared.read();
        let guild = world.room(parent).guild;
        world.open_room(Kind::Thread { parent }, guild)
    }

    /// The bot gets its commands, and cannot post until [`User::mention_bot`].
    pub fn private_thread(&self, parent: Channel) -> Channel {
        let thread = self.thread(parent);
        let mut world = self.shared.read();
        let room = world.room(thread);
        (room.private, room.shuts_bot_out) = (true, true);
        thread
    }

    /// A DM between users, which the bot is no part of.
    pub fn group_dm(&self) -> Channel {
        self.shared.read().open_room(Kind::GroupDm, None)
    }

    /// A new user, who is in their DM with the bot until [`User::at`] takes them elsewhere.
    pub fn user(&self, name: &str) -> User {
        let mut world = self.shared.read();
        let id = world.snowflake();
        let person = Person { name: name.to_owned(), ..Person::default() };
        world.people.insert(id, person);
        User::new(self.shared.clone(), id, name, world.dm(id))
    }

    // The developer portal.

    /// Sets a field of the application.
    pub fn configure(&self, name: &str, value: Value) {
        self.shared.read().portal.insert(name.to_owned(), value);
    }

    /// Discord then adds a Launch command, which no registration may leave out.
    pub fn enable_activities(&self) {
        self.shared.read().commands.push(json!({
            "id": "1", "version": "1", "application_id": APPLICATION.to_string(),
            "type": ENTRY_POINT, "handler": 2, "name": "launch", "description": "",
        }));
    }

    // What moderators and time do.

    pub fn add_bot(&self, guild: Guild) {
        self.shared.read().server(guild).has_bot = true;
        self.dispatch(guild, "GUILD_CREATE", &gateway::guild_json(guild));
    }

    pub fn remove_bot(&self, guild: Guild) {
        self.shared.read().server(guild).has_bot = false;
        self.dispatch(guild, "GUILD_DELETE", &json!({ "id": guild.0.to_string() }));
    }

    /// Looks much like a removal, and is none.
    pub fn announce_outage(&self, guild: Guild) {
        let event = json!({ "id": guild.0.to_string(), "unavailable": true });
        self.dispatch(guild, "GUILD_DELETE", &event);
    }

    fn dispatch(&self, guild: Guild, name: &str, event: &Value) {
        let gateway = &mut self.shared.read().gateway;
        gateway.dispatch(Some(guild), name, event);
    }

    /// Takes permissions from the bot in a channel and its threads.
    pub fn deny(&self, channel: Channel, permissions: u64) {
        self.shared.read().room(channel).permissions &= !permissions;
    }

    pub fn allow(&self, channel: Channel, permissions: u64) {
        self.shared.read().room(channel).permissions |= permissions;
    }

    pub fn archive(&self, thread: Channel) {
        self.shared.read().room(thread).archived = true;
    }

    pub fn is_archived(&self, thread: Channel) -> bool {
        self.shared.read().room(thread).archived
    }

    pub fn set_locked(&self, thread: Channel, locked: bool) {
        self.shared.read().room(thread).locked = locked;
    }

    pub fn delete_message(&self, message: &Message) {
        self.shared.change(|world| world.delete(message.id));
    }

    pub fn delete_channel(&self, channel: Channel) {
        self.shared.change(|world| world.rooms.remove(&channel));
    }

    /// Puts Discord's clock forward, so that tokens and nonces expire and messages grow old.
    pub fn advance(&self, time: Duration) {
        self.shared.read().skew += time;
    }

    /// Puts Discord's time of day back, which is the same as the host's clock running fast.
    pub fn fall_behind(&self, time: Duration) {
        let mut world = self.shared.read();
        (world.lag, world.last_id) = (world.lag + time, 0);
    }

    // Limits and faults.

    /// A user's DM channel answers 50001 until the bot opens it again.
    pub fn let_dm_go_stale(&self, user: &User) {
        let mut world = self.shared.read();
        let dm = world.dm(user.id);
        world.room(dm).shuts_bot_out = true;
    }

    /// Leaves a field out of later interactions, as a change to the API might.
    pub fn omit_from_interactions(&self, field: &'static str) {
        self.shared.read().omitted = Some(field);
    }

    pub fn enforce_rate_limits(&self, enforced: bool) {
        self.shared.read().limits.lifted = !enforced;
    }

    pub fn recommend_shards(&self, count: u64) {
        self.shared.read().gateway.recommended_shards = count;
    }

    /// Sets `session_start_limit`. A login when none is left resets the token.
    pub fn leave_logins(&self, left: u64, reset_after: Duration) {
        let gateway = &mut self.shared.read().gateway;
        (gateway.logins_left, gateway.logins_reset_after) = (left, reset_after);
    }

    /// Lets a function decide the fate of each call, until [`Self::heal`].
    pub fn inject(&self, fate: impl FnMut(Call) -> Option<Fault> + Send + 'static) {
        self.shared.read().injectors.push(Box::new(fate));
    }

    /// Gives these faults to the next calls on a route, one each.
    pub fn fail_next(&self, route: Route, faults: &[Fault]) {
        let mut faults = Vec::from(faults).into_iter();
        self.inject(move |call| (call.route == route).then(|| faults.next())?);
    }

    /// Gives a share of the calls on these routes one of [`Fault::PASSING`].
    pub fn fail_at_random(&self, routes: &'static [Route], share: f64, seed: u64) {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        self.inject(move |call| {
            let is_hit = routes.contains(&call.route) && dice.random_bool(share);
            is_hit.then(|| Fault::PASSING.choose(&mut dice).copied())?
        });
    }

    pub fn heal(&self) {
        self.shared.read().injectors.clear();
    }

    /// Cuts every gateway connection. A resume replays what was missed.
    pub fn drop_gateway(&self) {
        self.hang_up(true);
    }

    /// Cuts every gateway connection for good, so that the bot must log in again.
    pub fn end_sessions(&self) {
        self.hang_up(false);
    }

    /// Closes every gateway connection with a close frame.
    pub fn close_gateway(&self, code: Option<u16>) {
        self.shared.read().gateway.close(code);
    }

    /// While it is stalled, a bot that has lost its connection cannot make another.
    pub fn stall_gateway(&self, is_stalled: bool) {
        self.shared.change(|world| world.gateway.is_stalled = is_stalled);
    }

    fn hang_up(&self, resumable: bool) {
        self.shared.change(|world| {
            world.gateway.hang_up(resumable);
            let interactions = world.interactions.values_mut();
            interactions.for_each(|it| it.excused |= it.callback.is_none());
        });
    }

    // The record.

    /// Waits until `find` finds something, and looks again whenever the bot has done anything.
    pub async fn until<T>(&self, what: &str, find: impl FnMut() -> Option<T>) -> T {
        self.shared.until(what, find).await
    }

    /// What everyone can see in a channel now, oldest first.
    pub fn messages(&self, channel: Channel) -> Vec<Arc<Message>> {
        let world = self.shared.read();
        let standing = world.standing(channel);
        let public = standing.filter(|message| message.audience == Audience::Channel);
        public.cloned().collect()
    }

    /// Every version of every message, whoever could see it, in order.
    pub fn history(&self) -> Vec<Arc<Message>> {
        self.shared.read().history.clone()
    }

    /// The version of a message that stands now.
    pub fn latest(&self, message: &Message) -> Arc<Message> {
        self.shared.read().messages[&message.id].clone()
    }

    /// Keeps no old versions and no files from now on, as a benchmark needs.
    pub fn keep_no_history(&self) {
        self.shared.read().forgetful = true;
    }

    /// Every text so far in which a client would draw a suit as an emoji.
    pub fn emoji_suits(&self) -> Vec<String> {
        self.shared.read().emoji_suits.clone()
    }

    /// The registered commands, as the bot sent them.
    pub fn commands(&self) -> Vec<Value> {
        self.shared.read().commands.clone()
    }

    /// How many calls were made on the routes that `counts`, such as [`Route::is_limited`].
    pub fn calls(&self, counts: impl Fn(Route) -> bool) -> usize {
        let world = self.shared.read();
        let calls = world.calls.iter().filter(|(route, _)| counts(**route));
        calls.map(|(_, count)| count).sum()
    }

    pub fn uploads(&self) -> Uploads {
        self.shared.read().uploads
    }

    /// The time to the first response of each interaction that has had one, by its id.
    pub fn answer_times(&self) -> BTreeMap<u64, Duration> {
        let world = self.shared.read();
        world.interactions.iter().filter_map(|(id, it)| Some((*id, it.callback?.1))).collect()
    }

    pub fn calls_refused_as_too_fast(&self) -> usize {
        self.shared.read().limits.refused
    }

    pub fn faults_injected(&self) -> usize {
        self.shared.read().faults_injected
    }

    pub fn logins(&self) -> usize {
        self.shared.read().gateway.logins
    }

    pub fn resumes(&self) -> usize {
        self.shared.read().gateway.resumes
    }

    /// The shard of each gateway connection.
    pub fn connected_shards(&self) -> Vec<u64> {
        self.shared.read().gateway.connected_shards()
    }

    /// For a test that breaks a rule on purpose.
    pub fn take_violations(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.read().violations)
    }
}

impl Drop for Discord {
    fn drop(&mut self) {
        let violations = self.take_violations();
        if violations.is_empty() {
            return;
        }
        eprintln!("Discord would have refused: {violations:#?}");
        assert!(std::thread::panicking(), "the bot broke Discord's rules");
    }
}
