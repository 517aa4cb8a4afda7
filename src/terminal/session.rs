//! A club with no Discord. It takes a line, and tells who saw what.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::cast::Cast;
use super::print::Numbered;
use super::screen::{SharedScreen, Sight};
use super::script::{Line, Step};
use super::{HELP, typing};
use crate::config::Config;
use crate::courier::Courier;
use crate::engine::{Refusal, User, UserId};
use crate::render::{Form, Message};
use crate::service::{Input, Reply, Request, Service, World};
use crate::store::{ChannelId, Destination, MessageId, Store};

/// Where a seeded session's clock starts: noon UTC on 18 June 2035.
const SEEDED_START_MS: i64 = 2_065_780_800_000;
const FIRST_INTERACTION: u64 = 900_000_000_000_000_001;
/// The furthest that the clock moves before the service has looked at it.
const STRIDE: Duration = Duration::from_secs(24 * 3600);

pub struct Session {
    pub service: Arc<Service>,
    /// Attachments are looked for from here.
    pub folder: PathBuf,
    pub colour: bool,
    pub(super) cast: Cast,
    pub(super) screen: SharedScreen,
    pub(super) speaker: String,
    pub(super) numbered: Vec<Numbered>,
    pub(super) forms: BTreeMap<UserId, (Form, Origin)>,
    /// `None` while each speaker is in their own DMs.
    channel: Option<ChannelId>,
    last_inputs: BTreeMap<UserId, (Input, Origin)>,
    pub(super) interactions: u64,
    config: Config,
    seed: Option<u64>,
}

/// Where something was typed or tapped.
#[derive(Clone, Copy)]
pub struct Origin {
    pub at: Destination,
    /// The message that was tapped, and whether it is a private answer.
    pub tapped: Option<(MessageId, bool)>,
}

/// What one line brought.
#[derive(Debug, Default)]
pub struct Seen {
    pub sights: Vec<Sight>,
    /// As the terminal shows it.
    pub printed: String,
}

impl Seen {
    pub fn refusal(&self) -> Option<String> {
        let refusing = self.sights.iter().find(|sight| sight.posted.message.refuses);
        refusing.map(|sight| sight.posted.words())
    }
}

impl Session {
    pub fn new(store: Store, config: Config, seed: Option<u64>) -> Result<Self> {
        let now_ms = if seed.is_some() { SEEDED_START_MS } else { World::default().now_ms() };
        let service = Service::new(store, config.clone(), World::scripted(seed, now_ms));
        let mut cast = Cast::default();
        Ok(Self {
            service: Arc::new(service),
            folder: PathBuf::new(),
            colour: false,
            channel: Some(cast.channel("#table")?),
            cast,
            screen: SharedScreen::default(),
            speaker: "ann".to_owned(),
            numbered: Vec::new(),
            forms: BTreeMap::new(),
            last_inputs: BTreeMap::new(),
            interactions: 0,
            config,
            seed,
        })
    }

    /// Plays one line. A refusal is seen like any answer; an error is a line that makes no sense,
    /// or an expectation that does not hold.
    pub async fn line(&mut self, line: &str) -> Result<Seen> {
        let Line { speaker, step } = Line::read(line)?;
        if let Some(speaker) = speaker {
            speaker.clone_into(&mut self.speaker);
            self.user();
        }
        let shown = self.screen.lock().sights.len();
        let note = self.step(step, speaker.is_some()).await?;
        let sights = self.screen.lock().sights[shown..].to_vec();
        let printed = note.unwrap_or_else(|| self.print(&sights));
        Ok(Seen { sights, printed })
    }

    /// Gives what to print, if that is not the messages that the step brought.
    async fn step(&mut self, step: Step<'_>, is_named: bool) -> Result<Option<String>> {
        let here = |session: &mut Self| Origin { at: session.here(), tapped: None };
        match step {
            Step::Nothing | Step::Quit => {}
            Step::Help => return Ok(Some(HELP.to_owned())),
            Step::Look => return Ok(Some(self.look())),
            Step::Save(folder) => return self.save(folder).await.map(Some),
            Step::Expect(expectation) => self.check(&expectation)?,
            Step::Command(line) => {
                let (origin, user) = (here(self), self.user());
                match typing::command(line, &mut self.cast, &self.folder) {
                    Ok(input) => self.ask(input, origin).await?,
                    Err(error) => {
                        let Refusal(reason) = error.downcast()?;
                        let mut screen = self.screen.lock();
                        screen.begin_burst();
                        screen.add(origin.at, Some(user.id), Message::saying(reason).refusing());
                    }
                }
            }
            Step::Suggest(line) => self.suggest(line).await?,
            Step::Tap(typed) => self.tap(typed, is_named).await?,
            Step::Pick(person) => self.pick(person).await?,
            Step::Fill(boxes) => self.fill(boxes).await?,
            Step::Again => {
                let user = self.user().id;
                let last = self.last_inputs.get(&user).cloned();
                let (input, origin) = last.context("there is nothing to do again")?;
                self.ask(input, origin).await?;
            }
            Step::Go("dm" | "DM") => self.channel = None,
            Step::Go(channel) => self.channel = Some(self.cast.channel(channel)?),
            Step::Name(name) => self.cast.meet(&self.speaker).user.name = name.to_owned(),
            Step::Manager(is) => self.cast.meet(&self.speaker).manager = is,
            Step::Dms(open) => {
                let user = self.user().id;
                let closed = &mut self.screen.lock().closed_dms;
                closed.retain(|other| *other != user);
                closed.extend((!open).then_some(user));
            }
            Step::Dice(faces) if faces.is_empty() => self.service.world.fixed_rolls().dice.clear(),
            Step::Dice(faces) => self.service.world.fixed_rolls().dice.extend(faces),
            Step::Cards("") => self.service.world.fixed_rolls().cards.clear(),
            Step::Cards(cards) => self.service.world.fixed_rolls().fix_cards(cards),
            Step::Seed(seed) => {
                ensure!(self.interactions == 0, "the seed must come before the first command");
                self.seed = Some(seed);
                self.start_service(SEEDED_START_MS);
            }
            Step::Wait(time) => self.wait(time).await?,
            Step::Outage(time) => {
                // The outage is counted from the service's last sign of life.
                self.service.meet_deadlines().await?;
                // A seed that had been used before would deal an earlier game's cards again.
                self.seed = self.seed.map(|seed| seed.wrapping_add(1 << 32));
                self.start_service(self.service.world.now_ms() + time.as_millis() as i64);
                self.wait(Duration::ZERO).await?;
            }
        }
        Ok(None)
    }

    /// The speaker.
    pub(super) fn user(&mut self) -> User {
        self.cast.meet(&self.speaker).user.clone()
    }

    pub(super) fn here(&mut self) -> Destination {
        match self.channel {
            Some(channel) => Destination::Channel(channel),
            None => Destination::User(self.user().id),
        }
    }

    pub(super) fn request(&mut self, input: Input, at: Destination) -> Request {
        let person = self.cast.meet(&self.speaker);
        let (user, manager) = (person.user.clone(), person.manager);
        let id = FIRST_INTERACTION + self.interactions;
        Request { id, user, place: self.cast.place(at, manager), input }
    }

    pub(super) async fn ask(&mut self, input: Input, origin: Origin) -> Result<()> {
        let request = self.request(input, origin.at);
        let user = request.user.id;
        self.interactions += 1;
        self.forms.remove(&user);
        self.last_inputs.insert(user, (request.input.clone(), origin));
        let reply = self.service.answer(&request).await;
        self.show(reply, user, origin)?;
        if !matches!(request.input, Input::Command { command: "hand", .. }) {
            self.screen.lock().compare_with_hand(user);
        }
        self.meet_what_is_due().await?;
        self.deliver().await
    }

    /// The defaults of a player who is away are due as soon as that player is awaited.
    async fn meet_what_is_due(&self) -> Result<()> {
        while self.next_deadline().await?.is_some_and(|due| due <= self.service.world.now()) {
            self.service.meet_deadlines().await?;
        }
        Ok(())
    }

    async fn next_deadline(&self) -> Result<Option<i64>> {
        Ok(self.service.store.read().await?.next_deadline().await?)
    }

    fn show(&mut self, reply: Reply, user: UserId, origin: Origin) -> Result<()> {
        let mut screen = self.screen.lock();
        screen.begin_burst();
        match (reply, origin.tapped) {
            (Reply::Private(message), _) => _ = screen.add(origin.at, Some(user), message),
            (Reply::Public(message), _) => _ = screen.add(origin.at, None, message),
            (Reply::Both { private, public }, _) => {
                screen.add(origin.at, Some(user), private);
                screen.add(origin.at, None, *public);
            }
            (Reply::Update(_), None) => bail!("the bot edited a message, but none was tapped"),
            (Reply::Update(message), Some((id, _))) => {
                // Only `again` can tap a message that has since been deleted.
                if screen.edit(id, message.clone()).is_err() {
                    screen.add(origin.at, Some(user), message);
                }
            }
            (Reply::Acknowledge, _) => {}
            (Reply::Form(form), _) => {
                screen.flash(origin.at, Some(user), typing::describe(&form));
                self.forms.insert(user, (form, origin));
            }
        }
        Ok(())
    }

    /// Empties the outbox.
    pub async fn deliver(&self) -> Result<()> {
        Ok(Courier::new(Arc::clone(&self.service), self.screen.clone()).drain().await?)
    }

    async fn suggest(&mut self, line: &str) -> Result<()> {
        let ((input, arg), at) = (typing::unfinished(line)?, self.here());
        let request = self.request(input, at);
        let suggestions = self.service.suggest(&request, arg).await;
        let lines = suggestions.into_iter().map(|it| match it.label == it.value {
            true => it.label.into(),
            false => format!("{} → {}", it.label, it.value).into(),
        });
        let mut screen = self.screen.lock();
        screen.begin_burst();
        let list = Message::card(format!("Suggestions for {arg}"), lines.collect());
        screen.flash(at, Some(request.user.id), list);
        Ok(())
    }

    async fn wait(&mut self, mut left: Duration) -> Result<()> {
        self.screen.lock().begin_burst();
        loop {
            self.service.meet_deadlines().await?;
            self.meet_what_is_due().await?;
            self.deliver().await?;
            if left.is_zero() {
                return Ok(());
            }
            let due = self.next_deadline().await?;
            let until = |due: i64| (due - self.service.world.now()).max(1).unsigned_abs();
            let stride = due.map_or(STRIDE, |due| Duration::from_secs(until(due)));
            let stride = stride.min(STRIDE).min(left);
            self.service.world.wait(stride);
            left -= stride;
        }
    }

    /// Nothing but the store and what the script fixed outlives the old one.
    pub(super) fn start_service(&mut self, now_ms: i64) {
        let world = World::scripted(self.seed, now_ms);
        *world.fixed_rolls() = self.service.world.fixed_rolls().clone();
        self.service =
            Arc::new(Service::new(self.service.store.clone(), self.config.clone(), world));
    }
}
