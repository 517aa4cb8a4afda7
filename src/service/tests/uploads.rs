//! An uploaded picture is kept for as long as anything can show it, within a quota.

use sha2::{Digest, Sha256};

use super::{game, started};
use crate::store::GameId;
use crate::terminal::testing::{Club, Seen};

/// A public action, so that the battle before it is saved for a rewind.
const SAVED: &str = "ann> /umpire skip\n[bob]";

/// A one-pixel GIF, told apart by its last byte.
fn picture(number: u8) -> Vec<u8> {
    [b"GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;", &[number][..]].concat()
}

async fn with_a_draft() -> Club {
    let mut club = started("orders", "live").await;
    club.play("ann> /orders write from:Wessex Battalion to:A Company text:Hold").await;
    club
}

async fn attach(club: &mut Club, number: u8) -> Seen {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.gif"), picture(number)).unwrap();
    club.folder = folder.path().to_owned();
    club.say("ann> /orders map picture:map.gif").await
}

async fn kept(club: &Club) -> Vec<u8> {
    let (mut db, mut kept) = (club.service.store.read().await.unwrap(), Vec::new());
    for number in 0..10 {
        let key = hex::encode(Sha256::digest(picture(number)));
        kept.extend(db.picture(&key).await.unwrap().map(|_| number));
    }
    kept
}

#[tokio::test]
async fn a_replaced_picture_is_dropped() {
    let mut club = with_a_draft().await;
    for number in [1, 2, 3, 1, 4] {
        attach(&mut club, number).await;
        assert_eq!(kept(&club).await, [number]);
    }
}

#[tokio::test]
async fn a_picture_that_a_rewind_can_bring_back_is_kept_until_the_end() {
    let mut club = with_a_draft().await;
    attach(&mut club, 1).await;
    club.play(SAVED).await;
    attach(&mut club, 2).await;
    attach(&mut club, 3).await;
    assert_eq!(kept(&club).await, [1, 3]);
    club.play("ann> /game end\n[End the game]").await;
    assert_eq!(kept(&club).await, [3]);
}

#[tokio::test]
async fn a_picture_that_the_log_shows_is_kept_for_the_report() {
    let mut club = with_a_draft().await;
    attach(&mut club, 1).await;
    club.play("ann> /orders read\n1").await;
    attach(&mut club, 2).await;
    club.play("ann> /game end\n[End the game]").await;
    let report = club.say("bob> /game export").await.file(".html").text.clone();
    assert_eq!(report.matches("data:image/gif").count(), 2);
}

#[tokio::test]
async fn a_picture_past_the_quota_is_refused_and_changes_nothing() {
    let mut club = with_a_draft().await;
    attach(&mut club, 1).await;
    let mut db = club.service.store.write().await.unwrap();
    // Its key is in the game's state, so it is kept.
    let filler = vec![0; (64 << 20) - picture(1).len()];
    db.add_picture(GameId(1), "Hold", &filler).await.unwrap();
    db.commit().await.unwrap();
    attach(&mut club, 2).await;
    assert_eq!(kept(&club).await, [2]);

    club.play(SAVED).await;
    let before = game(&club).await.save().unwrap();
    let refusal = attach(&mut club, 3).await.printed;
    assert!(refusal.contains("64 MiB"), "{refusal}");
    assert_eq!((kept(&club).await, game(&club).await.save().unwrap()), (vec![2], before));
}
