use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::*;
use crate::render::Message;
use crate::store::ChannelId;
use crate::store::db::Connection;

const WORKER: WorkerId = WorkerId(1);

fn channel(number: u64) -> Destination {
    Destination::Channel(ChannelId(number))
}

async fn put_off(db: &mut Db, claim: &Claim, due_ms: i64, to: Destination) {
    let delay = Delay { held_until_ms: 0, due_ms, waits_for: Some(to) };
    db.put_off(claim, WORKER, delay).await.unwrap();
}

async fn count_steps(db: &mut Db) -> Arc<AtomicU32> {
    let steps = Arc::new(AtomicU32::new(0));
    let (counter, Connection::Sqlite(sqlite)) = (Arc::clone(&steps), db.connection()) else {
        unreachable!("a store in memory is SQLite")
    };
    let count = move || counter.fetch_add(1, Ordering::Relaxed) < u32::MAX;
    sqlite.lock_handle().await.unwrap().set_progress_handler(1, count);
    steps
}

/// How many instructions SQLite runs for a message that is refused once, and then delivered.
async fn cost_beside(stuck: impl Iterator<Item = u64>, is_hanging: bool) -> u32 {
    let store = Store::in_memory().await.unwrap();
    let mut db = store.write().await.unwrap();
    let message = |to| OutboxItem::send(channel(to), Message::saying("a"));
    db.queue(&stuck.map(message).collect::<Vec<_>>(), 0).await.unwrap();
    db.claim(WORKER, u32::MAX, 0, 4000).await.unwrap();
    let bar = "UPDATE outbox SET holder = NULL, held_until_ms = 0, due_ms = 9000, waits_for = lane
               WHERE holder IS NOT NULL";
    if !is_hanging {
        db.run(bar, &[]).await.unwrap();
    }

    let steps = count_steps(&mut db).await;
    db.queue(&[message(0)], 1).await.unwrap();
    let claims = db.claim(WORKER, 64, 1, 4000).await.unwrap();
    put_off(&mut db, &claims[0], 2000, channel(0)).await;
    db.wake(&[channel(0)], 2).await.unwrap();
    let claims = db.claim(WORKER, 64, 2, 4000).await.unwrap();
    assert_eq!(db.backlog(channel(0)).await.unwrap(), Backlog::Barred);
    db.renew(&[claims[0].id], WORKER, 5000).await.unwrap();
    db.finish(&claims[0], None, 3).await.unwrap();
    db.next_due(3).await.unwrap();
    steps.load(Ordering::Relaxed)
}

#[tokio::test]
async fn ten_thousand_stuck_messages_cost_another_channel_no_more_than_two_do() {
    for (lanes, is_hanging) in [(1, true), (1, false), (10_000, false)] {
        let stuck = |count| (0..count).map(move |number: u64| 1 + number % lanes);
        let few = cost_beside(stuck(2), is_hanging).await;
        let many = cost_beside(stuck(10_000), is_hanging).await;
        assert!(many <= few, "{lanes} lanes, hanging {is_hanging}: {many} steps, not {few}");
    }
}

#[tokio::test]
async fn a_message_costs_the_same_however_many_wait_behind_it() {
    let cost = async |waiting| {
        let store = Store::in_memory().await.unwrap();
        let mut db = store.write().await.unwrap();
        let items = vec![OutboxItem::send(channel(1), Message::saying("a")); waiting];
        db.queue(&items, 0).await.unwrap();
        let first = db.claim(WORKER, 64, 0, 4000).await.unwrap();
        let steps = count_steps(&mut db).await;
        db.finish(&first[0], None, 1).await.unwrap();
        assert_eq!(db.claim(WORKER, 64, 1, 4000).await.unwrap().len(), 1);
        steps.load(Ordering::Relaxed)
    };
    assert_eq!(cost(10_000).await, cost(5).await);
}
