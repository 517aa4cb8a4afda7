//! What saves calls: results that grow, surfaces that rest, and pictures that stay.

use super::*;
use crate::engine::picture::Hand;
use crate::render::Button;
use crate::store::Series;

type Thrifty = Courier<Mutex<Wall>>;

const HAND: Destination = Destination::User(ANN);

impl Thrifty {
    async fn resting() -> Self {
        Self::fresh().await.thrifty(Duration::from_secs(10))
    }

    fn wait(&self, seconds: u64) {
        self.service.world.wait(Duration::from_secs(seconds));
    }

    fn result(&self, turn: u32, message: Message) -> OutboxItem {
        let series = Series { game: GameId(1), turn: Some(turn), at: self.service.world.now() };
        OutboxItem::Send { to: TABLE, message: Box::new(message), series: Some(series) }
    }

    /// Queues a result for each word, and delivers through one failure.
    async fn tell(&self, words: &str) {
        let results = words.split(' ').map(|word| self.result(1, Message::saying(word)));
        self.queue(&results.collect::<Vec<_>>()).await;
        self.drain().await.unwrap();
        self.drain().await.unwrap();
    }

    /// Gives the second at which the rest is due.
    async fn paced(
        &self,
        to: Destination,
        words: &str,
        edition: u32,
        pacing: Pacing,
    ) -> Option<i64> {
        let surface =
            Surface { to, message: Message::saying(words), edition: Some(edition), pacing };
        self.show(GAME, vec![surface], false).await.unwrap().due_again_ms.map(|due| due / 1000)
    }

    async fn pictures(&self, words: &str, holder: &str) -> Option<RetryReason> {
        let message = Message { picture: Some(picture(holder)), ..Message::saying(words) };
        let surface = Surface { to: TABLE, message, edition: Some(1), pacing: Pacing::Prompt };
        self.show(GAME, vec![surface], false).await.unwrap().reason
    }
}

fn picture(holder: &str) -> Picture {
    Picture::Hands(vec![Hand { holder: holder.to_owned(), cards: Vec::new() }])
}

#[tokio::test]
async fn results_share_a_message_within_a_turn_and_a_minute() {
    let courier = Thrifty::resting().await;
    courier.tell("a b").await;
    courier.wait(59);
    courier.tell("c").await;
    courier.wait(1);
    courier.tell("d").await;
    courier.queue(&[courier.result(2, Message::saying("e"))]).await;
    courier.drain().await.unwrap();
    assert_eq!(courier.standing(1), ["a b c", "d", "e"]);
}

#[tokio::test]
async fn a_result_never_goes_above_another_message_or_a_board() {
    let courier = Thrifty::resting().await;
    courier.tell("a").await;
    courier.queue(&[saying(TABLE, "other")]).await;
    courier.tell("b").await;
    courier.shows(TABLE, "board", Some(1)).await;
    courier.tell("c d").await;
    assert_eq!(courier.standing(1), ["a", "other", "b", "board", "c d"]);
}

#[tokio::test]
async fn a_result_stands_alone_if_its_ping_picture_buttons_or_words_would_be_lost() {
    let button = |words, id| Message::saying(words).with_buttons([Button::new(id, id)]);
    for second in [
        Message { pings: vec![ANN], ..Message::saying("b") },
        Message { picture: Some(picture("Ney")), ..Message::saying("b") },
        button("b", "other"),
        Message::saying("b".repeat(1999)),
    ] {
        let (courier, alone) = (Thrifty::resting().await, words(&second));
        courier.queue(&[courier.result(1, button("a", "mine")), courier.result(1, second)]).await;
        courier.drain().await.unwrap();
        assert_eq!(courier.standing(1), ["a".to_owned(), alone]);
    }
}

#[tokio::test]
async fn whichever_call_fails_and_however_late_the_retry_each_result_shows_once() {
    for (outage, delay) in outages().flat_map(|it| [0, 100, 7200].map(|delay| (it, delay))) {
        let courier = Thrifty::resting().await;
        courier.wall().outage = Some(outage);
        courier.queue(&["a", "b", "c"].map(|it| courier.result(1, Message::saying(it)))).await;
        courier.drain().await.unwrap();
        courier.wait(delay);
        courier.tell("d").await;
        let standing = courier.standing(1);
        assert_eq!(standing.join(" "), "a b c d", "{outage:?}, {delay}");
        let is_hidden = outage.0 == 2 && delay == 7200 && standing[0] != "a";
        assert!(!is_hidden, "{standing:?}");
    }
}

#[tokio::test]
async fn the_late_edit_of_a_process_that_hung_covers_no_later_result() {
    let courier = Thrifty::resting().await;
    courier.tell("a").await;
    courier.queue(&[courier.result(1, Message::saying("b"))]).await;
    let hung = courier.claims_after(0).await.remove(0);
    courier.tell("c").await;
    let outcome = courier.deliver(&hung, false).await;
    courier.settled(&hung, outcome).await;
    courier.tell("d").await;
    assert_eq!(courier.standing(1), ["a b", "c d"]);
}

#[tokio::test]
async fn a_result_whose_message_was_deleted_starts_another() {
    let courier = Thrifty::resting().await;
    courier.tell("a").await;
    courier.wall().messages[0].2 = None;
    courier.tell("b c").await;
    assert_eq!(courier.standing(1), ["b c"]);
}

#[tokio::test]
async fn a_board_rests_between_edits_but_is_recalled_at_once() {
    let courier = Thrifty::resting().await;
    let board = async |words, edition| courier.paced(TABLE, words, edition, Pacing::Resting).await;
    assert_eq!(board("a", 1).await, None);
    courier.wait(9);
    assert_eq!((board("b", 1).await, courier.standing(1)), (Some(10), vec!["a".into()]));
    courier.wait(1);
    assert_eq!((board("c", 1).await, courier.standing(1)), (None, vec!["c".into()]));
    courier.drain().await.unwrap();
    assert_eq!((board("d", 2).await, courier.standing(1)), (None, vec!["d".into()]));
}

#[tokio::test]
async fn a_hand_waits_for_its_player_to_pause_and_rings_only_for_an_unanswered_turn() {
    let courier = Thrifty::resting().await;
    let hand = async |words, edition, at, answered| {
        let due = courier.paced(HAND, words, edition, Pacing::AfterAction { at, answered }).await;
        let sent = courier.wall().messages.len();
        (due, courier.standing(ANN.0).concat(), sent)
    };
    courier.paced(HAND, "a", 1, Pacing::Prompt).await;
    assert_eq!(hand("b", 1, 0, true).await, (Some(120), "a".into(), 1));
    courier.wait(120);
    assert_eq!(hand("b", 1, 0, true).await, (None, "b".into(), 1));

    assert_eq!(hand("c", 2, 115, false).await, (Some(125), "b".into(), 1));
    courier.wait(5);
    assert_eq!(hand("c", 2, 115, false).await, (None, "c".into(), 2));

    assert_eq!(hand("d", 3, 125, true).await, (Some(135), "c".into(), 2));
    courier.wait(10);
    assert_eq!(hand("d", 3, 125, true).await, (None, "d".into(), 2));
    // The clock has stepped back since that action.
    assert_eq!(hand("e", 4, 9000, false).await, (None, "e".into(), 3));
}

#[tokio::test]
async fn a_held_refresh_comes_back_when_it_is_due_or_when_another_is_queued() {
    let courier = Thrifty::resting().await;
    let held = || ClaimResult { due_again_ms: Some(10_000), ..<_>::default() };
    for _ in 0..2 {
        courier.queue(&[OutboxItem::Refresh(GAME)]).await;
        courier.settled(&courier.claims_after(200).await[0], held()).await;
    }
    assert!(courier.claims_after(9599).await.is_empty());
    assert_eq!(courier.claims_after(1).await.len(), 1);
}

#[tokio::test]
async fn a_picture_is_uploaded_only_if_it_may_not_be_there() {
    let courier = Thrifty::resting().await;
    for (words, holder) in [("a", "Ney"), ("b", "Ney"), ("c", "Foy"), ("d", "Foy")] {
        courier.pictures(words, holder).await;
    }
    assert_eq!(courier.wall().uploads, ["Ney", "Foy"].map(picture));

    courier.wall().outage = Some((5, true));
    assert_eq!(courier.pictures("e", "Ney").await, Some(RetryReason::Outage));
    courier.pictures("d", "Foy").await;
    assert_eq!(courier.wall().uploads, ["Ney", "Foy", "Ney", "Foy"].map(picture));
    assert_eq!(courier.standing(1), ["d"]);
}
