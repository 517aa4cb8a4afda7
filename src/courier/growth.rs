//! Results that follow one another closely share a message, which is edited as it grows.
//!
//! An edit has no nonce. It is safe to repeat because it writes the whole message, and because
//! every attempt at a result decides alike whether it joins.

use super::{Courier, Post, Sent, Undelivered};
use crate::render::message::limit;
use crate::render::{Message, markdown};
use crate::store::{ChannelId, Claim, Destination, Growing, Series};

/// A message takes results for this many seconds. By then chat may have buried it.
const FRESH: i64 = 60;
/// After this many seconds it is not edited even for a result that was held up on its way.
pub(super) const STALE: i64 = 300;

impl<P: Post> Courier<P> {
    /// Gives the message that now holds the result.
    pub(super) async fn send_result(
        &self,
        claim: &Claim,
        channel: ChannelId,
        message: &Message,
        series: Series,
    ) -> Sent<Growing> {
        let now = self.service.world.now();
        if let Some(earlier) = &claim.growing
            && let Some(joined) = join(earlier, message, series)
        {
            // If it has gone stale, what an earlier attempt may have added is taken out again.
            let is_in_view = now - earlier.posted_at < STALE;
            let shown = if is_in_view { &joined } else { &earlier.message };
            match self.post.edit(channel, earlier.id, shown, false).await {
                Ok(()) if is_in_view => return Ok(Growing { message: joined, ..*earlier }),
                Err(why @ (Undelivered::Outage(_) | Undelivered::Forbidden)) => return Err(why),
                _ => {}
            }
        }
        let id = self.send_in(channel, Destination::Channel(channel), message, claim.nonce).await?;
        Ok(Growing { id, posted_at: now, series, message: message.clone() })
    }
}

/// An edit pings nobody, and would have to upload any file again.
pub(super) fn is_plain(message: &Message) -> bool {
    let Message { title, picture, files, pings, .. } = message;
    title.is_none() && picture.is_none() && files.is_empty() && pings.is_empty()
}

/// Both as one message, if they belong together and nothing of either is lost by it.
fn join(earlier: &Growing, later: &Message, series: Series) -> Option<Message> {
    let Growing { series: first, message: earlier, .. } = earlier;
    let follows = (first.game, first.turn) == (series.game, series.turn)
        && (0..FRESH).contains(&(series.at - first.at));
    let rows = match (&earlier.rows[..], &later.rows[..]) {
        (rows, []) | ([], rows) => rows,
        (rows, others) if rows == others => rows,
        _ => return None,
    };
    let lines = [&earlier.lines[..], &later.lines].concat();
    (follows && markdown::fits(&lines, limit::CONTENT)).then(|| Message {
        lines,
        rows: rows.to_vec(),
        ..Message::default()
    })
}
