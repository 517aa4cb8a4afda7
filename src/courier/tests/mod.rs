mod thrift;

use parking_lot::MutexGuard;

use super::*;
use crate::config::Config;
use crate::engine::{Picture, UserId};
use crate::render::Message;
use crate::service::{Pacing, Surface, World};
use crate::store::{GameId, MessageId, Store, Subject};

const GAME: Subject = Subject::Game(GameId(1));
const TABLE: Destination = Destination::Channel(ChannelId(1));
const ELSEWHERE: Destination = Destination::Channel(ChannelId(2));
const ANN: UserId = UserId(7);

/// A user's DMs are the channel of the same number.
#[derive(Default)]
struct Wall {
    /// Channel, nonce and words, by id. A deleted message has no words.
    messages: Vec<(ChannelId, u64, Option<String>)>,
    uploads: Vec<Picture>,
    calls: usize,
    /// This call fails, after taking effect if so marked.
    outage: Option<(usize, bool)>,
    barred: Option<(ChannelId, Undelivered)>,
}

impl Wall {
    fn call<T>(&mut self, channel: ChannelId, work: impl FnOnce(&mut Self) -> Sent<T>) -> Sent<T> {
        self.calls += 1;
        match (self.barred.clone(), self.outage) {
            (Some((barred, why)), _) if barred == channel => Err(why),
            (_, Some((call, after))) if call == self.calls => {
                after.then(|| work(self));
                Err(Undelivered::Outage(String::new()))
            }
            _ => work(self),
        }
    }

    fn words(&mut self, id: MessageId) -> Sent<&mut Option<String>> {
        Some(&mut self.messages[id.0 as usize].2)
            .filter(|it| it.is_some())
            .ok_or(Undelivered::NoMessage)
    }
}

fn words(message: &Message) -> String {
    message.lines.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

impl Post for Mutex<Wall> {
    async fn send(&self, channel: ChannelId, message: &Message, nonce: u64) -> Sent<MessageId> {
        self.lock().call(channel, |wall| {
            let earlier = wall.messages.iter().position(|(_, used, _)| *used == nonce);
            let id = MessageId(earlier.unwrap_or(wall.messages.len()) as u64);
            if earlier.is_none() {
                wall.messages.push((channel, nonce, Some(words(message))));
                wall.uploads.extend(message.picture.clone());
            }
            wall.words(id).and(Ok(id))
        })
    }

    async fn edit(
        &self,
        channel: ChannelId,
        id: MessageId,
        message: &Message,
        same: bool,
    ) -> Sent<()> {
        self.lock().call(channel, |wall| {
            *wall.words(id)? = Some(words(message));
            wall.uploads.extend(message.picture.clone().filter(|_| !same));
            Ok(())
        })
    }

    async fn delete(&self, channel: ChannelId, id: MessageId) -> Sent<()> {
        self.lock().call(channel, |wall| wall.words(id).map(|old| *old = None))
    }

    async fn open_dm(&self, user: UserId) -> Sent<ChannelId> {
        Ok(ChannelId(user.0))
    }
}

impl Courier<Mutex<Wall>> {
    async fn fresh() -> Self {
        let store = Store::in_memory().await.unwrap();
        let service = Service::new(store, Config::default(), World::scripted(None, 0));
        Self::new(Arc::new(service), Mutex::default())
    }

    fn wall(&self) -> MutexGuard<'_, Wall> {
        self.post.lock()
    }

    fn standing(&self, channel: u64) -> Vec<String> {
        let wall = self.wall();
        let here = wall.messages.iter().filter(|(at, ..)| at.0 == channel);
        here.filter_map(|(.., words)| words.clone()).collect()
    }

    async fn queue(&self, items: &[OutboxItem]) {
        let mut db = self.service.store.write().await.unwrap();
        db.queue(items, self.service.world.now_ms()).await.unwrap();
        db.commit().await.unwrap();
    }

    /// Returns what is left to do.
    async fn shows(
        &self,
        to: Destination,
        words: &str,
        edition: Option<u32>,
    ) -> Option<RetryReason> {
        let surface =
            Surface { to, message: Message::saying(words), edition, pacing: Pacing::Prompt };
        self.show(GAME, vec![surface], false).await.unwrap().reason
    }

    async fn claims_after(&self, wait_ms: u64) -> Vec<Claim> {
        self.service.world.wait(Duration::from_millis(wait_ms));
        let (mut db, now) =
            (self.service.store.write().await.unwrap(), self.service.world.now_ms());
        let claims = db.claim(self.holder, 10, now, now + 4000).await.unwrap();
        db.commit().await.unwrap();
        claims
    }

    async fn settled(&self, claim: &Claim, outcome: ClaimResult) {
        let mut db = self.service.store.write().await.unwrap();
        self.settle(&mut db, claim, &outcome).await.unwrap();
        db.commit().await.unwrap();
    }
}

fn saying(to: Destination, words: &str) -> OutboxItem {
    OutboxItem::send(to, Message::saying(words))
}

fn outages() -> impl Iterator<Item = (usize, bool)> {
    (1..=3).flat_map(|call| [(call, false), (call, true)])
}

#[tokio::test]
async fn whichever_call_fails_messages_arrive_once_and_in_order() {
    for outage in outages() {
        let courier = Courier::fresh().await;
        courier.wall().outage = Some(outage);
        courier.queue(&["a", "b\0", "c"].map(|words| saying(TABLE, words))).await;
        courier.drain().await.unwrap();
        courier.drain().await.unwrap();
        assert_eq!(courier.standing(1), ["a", "b\0", "c"], "{outage:?}");
    }
}

#[tokio::test]
async fn whichever_call_fails_one_board_stands_and_it_is_the_newest() {
    let sequels = [("b", Some(2)), ("c", Some(2)), ("c", Some(3)), ("a", Some(1)), ("c", None)];
    for (outage, (words, edition)) in outages().flat_map(|it| sequels.map(|sequel| (it, sequel))) {
        let courier = Courier::fresh().await;
        courier.wall().outage = Some(outage);
        courier.shows(TABLE, "a", Some(1)).await;
        courier.shows(TABLE, "b", Some(2)).await;
        while courier.shows(TABLE, words, edition).await.is_some() {}
        assert_eq!(courier.standing(1), [words], "{outage:?}, then {edition:?}");
    }
}

#[tokio::test]
async fn whichever_call_fails_somebody_who_has_left_keeps_no_hand() {
    for outage in outages() {
        let courier = Courier::fresh().await;
        courier.wall().outage = Some(outage);
        courier.shows(Destination::User(ANN), "a", Some(1)).await;
        courier.shows(Destination::User(ANN), "b", Some(2)).await;
        while courier.show(GAME, Vec::new(), false).await.unwrap().reason.is_some() {}
        assert!(courier.standing(ANN.0).is_empty(), "{outage:?}");
    }
}

#[tokio::test]
async fn a_board_is_edited_only_if_it_has_changed_and_posted_afresh_if_deleted_or_old() {
    let courier = Courier::fresh().await;
    courier.shows(TABLE, "over", None).await;
    for words in ["a", "a", "b", "b"] {
        courier.shows(TABLE, words, Some(1)).await;
    }
    let calls = courier.wall().calls;
    assert_eq!((calls, courier.standing(1)), (2, vec!["b".to_owned()]));

    courier.wall().messages[0].2 = None;
    courier.shows(TABLE, "c", Some(1)).await;
    assert_eq!(courier.standing(1), ["c"]);

    courier.service.world.wait(Duration::from_secs(3601));
    courier.shows(TABLE, "d", Some(1)).await;
    assert_eq!(courier.standing(1), ["d"]);
    assert_eq!(courier.wall().messages.len(), 3);
}

#[tokio::test]
async fn a_new_board_waits_for_the_results_ahead_of_it() {
    let courier = Courier::fresh().await;
    courier.queue(&[saying(TABLE, "result")]).await;
    assert_eq!(courier.shows(TABLE, "board", Some(1)).await, Some(RetryReason::Behind));
    courier.drain().await.unwrap();
    courier.shows(TABLE, "board", Some(1)).await;
    assert_eq!(courier.standing(1), ["result", "board"]);
}

#[tokio::test]
async fn a_barred_channel_keeps_its_messages_and_holds_up_no_other() {
    let courier = Courier::fresh().await;
    courier.wall().barred = Some((ChannelId(1), Undelivered::Forbidden));
    courier.queue(&[saying(TABLE, "a"), saying(TABLE, "b"), saying(ELSEWHERE, "c")]).await;
    courier.drain().await.unwrap();
    assert_eq!(courier.standing(2), ["c"]);
    courier.wall().barred = None;
    courier.drain().await.unwrap();
    assert_eq!(courier.standing(1), ["a", "b"]);
}

#[tokio::test]
async fn closed_dms_are_noted_until_one_gets_through_and_tried_once_an_edition() {
    let (courier, ann) = (Courier::fresh().await, Destination::User(ANN));
    let mailbox = async || courier.service.store.read().await.unwrap().mailbox(ANN).await.unwrap();
    courier.wall().barred = Some((ChannelId(ANN.0), Undelivered::DmsClosed));
    courier.queue(&[saying(ann, "lost")]).await;
    courier.drain().await.unwrap();
    for words in ["a", "b", "c"] {
        assert_eq!(courier.shows(ann, words, Some(1)).await, None);
    }
    assert!(mailbox().await.closed);
    assert_eq!(courier.wall().calls, 2);

    courier.wall().barred = None;
    courier.drain().await.unwrap();
    courier.shows(ann, "d", Some(2)).await;
    assert_eq!(courier.standing(ANN.0), ["d"]);
    assert!(!mailbox().await.closed);
}

#[tokio::test]
async fn a_lane_is_held_until_its_lease_runs_out() {
    let courier = Courier::fresh().await;
    courier.queue(&[saying(TABLE, "a"), saying(TABLE, "b")]).await;
    let first = courier.claims_after(0).await;
    assert_eq!(first.len(), 1);
    assert!(courier.claims_after(3999).await.is_empty());
    let again = courier.claims_after(1).await;
    assert_eq!((again[0].id, again[0].nonce), (first[0].id, first[0].nonce));
}

#[tokio::test]
async fn refreshes_merge_and_one_that_comes_meanwhile_follows_after_a_rest() {
    let courier = Courier::fresh().await;
    courier.queue(&[OutboxItem::Refresh(GAME), OutboxItem::Refresh(GAME)]).await;
    assert!(courier.claims_after(199).await.is_empty());
    let merged = courier.claims_after(1).await;
    courier.settled(&merged[0], ClaimResult::default()).await;
    assert!(courier.claims_after(0).await.is_empty());

    courier.queue(&[OutboxItem::Refresh(GAME)]).await;
    let under_way = courier.claims_after(200).await;
    courier.queue(&[OutboxItem::Refresh(GAME)]).await;
    let rest_until_ms = Some(courier.service.world.now_ms() + REST_MS);
    courier.settled(&under_way[0], ClaimResult { rest_until_ms, ..<_>::default() }).await;
    assert!(courier.claims_after(1799).await.is_empty());
    assert_eq!(courier.claims_after(1).await.len(), 1);
}

#[tokio::test]
async fn however_long_a_board_has_waited_behind_results_it_follows_them_promptly() {
    let courier = Courier::fresh().await;
    courier.queue(&[OutboxItem::Refresh(GAME)]).await;
    for _ in 0..30 {
        let claims = courier.claims_after(1800).await;
        assert_eq!(claims.len(), 1);
        courier.settled(&claims[0], RetryReason::Behind.into()).await;
    }
}

#[tokio::test]
async fn a_clock_that_steps_back_an_hour_holds_up_no_board() {
    let (after, mut held) = (Arc::new(Courier::fresh().await), rounds::HeldClaims::default());
    let world = World::scripted(None, 3_600_000);
    let service = Service::new(after.service.store.clone(), Config::default(), world);
    let before = Arc::new(Courier::new(Arc::new(service), Mutex::<Wall>::default()));
    before.queue(&[OutboxItem::Refresh(GAME)]).await;
    let claim = before.claims_after(200).await.remove(0);
    let rest_until_ms = Some(before.service.world.now_ms() + REST_MS);
    before.settled(&claim, ClaimResult { rest_until_ms, ..<_>::default() }).await;
    before.round(&mut held, false).await.unwrap();

    after.queue(&[OutboxItem::Refresh(GAME)]).await;
    after.round(&mut held, false).await.unwrap();
    assert_eq!(after.claims_after(4000).await.len(), 1);
}
