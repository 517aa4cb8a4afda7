//! A person's questions and answers, for `/me`.

use serde_json::{Value, json};

use super::Asked;
use crate::engine::UserId;
use crate::service::Result;
use crate::store::{ChannelId, Db, OutboxItem};

/// It holds nobody else's answer, even for the asker.
pub async fn export(db: &mut Db, user: UserId) -> Result<Value> {
    let export = |Asked { channel, question, .. }: Asked| {
        json!({
            "channel": channel.0.to_string(),
            "question": question.text,
            "choices": question.choices,
            "asked_by_me": question.is_asked_by(user),
            "my_answer": question.own_answer(user),
            "revealed": question.is_revealed(),
        })
    };
    Ok(Asked::all(db.questions_of(user).await?)?.into_iter().map(export).collect())
}

/// Gives each question's channel, with the refresh that takes the name off its message. A question
/// with no asker and no answer is deleted, since nobody could close it.
pub async fn forget(db: &mut Db, user: UserId) -> Result<Vec<(ChannelId, OutboxItem)>> {
    let mut changed = Vec::new();
    for mut asked in Asked::all(db.questions_of(user).await?)? {
        asked.question.forget(user);
        if asked.question.asker.is_none() && asked.question.answered().next().is_none() {
            db.delete_question(asked.id).await?;
        } else {
            db.save_question(&asked.row()?, asked.question.is_revealed()).await?;
        }
        changed.push((asked.channel, asked.refresh()));
    }
    Ok(changed)
}
