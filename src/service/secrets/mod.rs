//! `/secret`: a question that everyone answers in private, with the answers revealed together.
//!
//! A button's object is the question. A command means the channel's open question.

mod messages;
pub(super) mod privacy;
mod question;
#[cfg(test)]
mod tests;

use futures::FutureExt;

use self::question::{Awaits, LONGEST_ANSWER, LONGEST_QUESTION, MOST_PEOPLE, Question};
use super::dialogue::Call;
use super::route::{Command, Route};
use super::{Pacing, Reply, Result, Service, Surface};
use crate::engine::ask::Answer;
use crate::engine::words::{clip, count};
use crate::engine::{Arg, ArgKind, Refusal, Spec, ensure, refuse, strong, text};
use crate::render::{Button, Message, Style};
use crate::store::{ChannelId, Db, Destination, OutboxItem, QuestionRow, Subject};

/// In one channel.
const MOST_OPEN: usize = 10;
const RESULTS: &str = "The answers are revealed";

const ASK: Spec =
    Spec::new("ask", "Ask", "Ask a question that everyone answers in secret").args(&[
        Arg::text("question", "What to ask, such as: Which flank?", LONGEST_QUESTION).required(),
        Arg::text("choices", "Such as: Left, Centre, Right (their own words, if not given)", 2000),
        Arg::new(
            "people",
            "Whom to wait for: @mention each, or say how many (anyone, if not given)",
            ArgKind::People,
        ),
    ]);
const ANSWER: Spec = Spec::new("answer", "Answer", "Give, change or look at your own answer")
    .args(&[Arg::text("answer", "Your choice, or your own words", LONGEST_ANSWER)]);
const REVEAL: Spec = Spec::new("reveal", "Reveal", "Show everyone the answers to your question");
const CANCEL: Spec =
    Spec::new("cancel", "Cancel", "Withdraw your question; its answers are never shown");

pub fn command() -> Command {
    let routes = [
        Route::new(&ASK, |it, call| it.ask_secret(call).boxed()),
        Route::new(&ANSWER, |it, call| it.answer_secret(call).boxed()),
        Route::new(&REVEAL, |it, call| it.reveal_secret(call).boxed()),
        Route::new(&CANCEL, |it, call| it.cancel_secret(call).boxed()),
    ];
    Command::group("secret", "Sealed choices: answer in private, reveal together", routes)
}

/// A stored question.
struct Asked {
    /// The interaction that asked it.
    id: u64,
    channel: ChannelId,
    question: Question,
}

/// What a command or a tap is about.
enum Found {
    One(Asked),
    /// The way to say which.
    Several(Message),
}

impl Service {
    async fn ask_secret(&self, call: &Call<'_>) -> Result<Reply> {
        let (request, draft) = (call.request, &call.link.draft);
        let Some(guild) = request.place.guild.filter(|_| !request.place.visiting) else {
            refuse!("Ask in a channel of a server that has added the bot, where others can answer.")
        };
        let mut question =
            Question::new(&request.user, call.text("question"), draft.text("choices"))?;
        match (draft.answers.get("people"), draft.number("people").map(usize::try_from)) {
            (None, _) => {}
            (Some(Answer::People(named)), _) => question.await_people(named)?,
            (_, Some(Ok(wanted @ 2..=MOST_PEOPLE))) => question.awaits = Awaits::Answers(wanted),
            _ => refuse!(
                "For people, type @ and pick each person from the list, or give a number from 2 to \
                 {MOST_PEOPLE}. A role or @everyone will not do: leave it out to let anyone answer."
            ),
        }
        let asked = Asked { id: request.id, channel: request.place.channel, question };
        let mut db = self.store.write().await?;
        let open = Asked::all(db.questions_in(asked.channel).await?)?;
        ensure!(
            open.iter().filter(|it| !it.question.is_revealed()).count() < MOST_OPEN,
            "The limit is {MOST_OPEN} open questions a channel. Reveal or cancel one first."
        );
        ensure!(db.add_question(guild, &asked.row()?).await?, "That has been done already.");
        for user in asked.question.users() {
            db.add_question_user(asked.id, user.id).await?;
        }
        self.commit(db, vec![asked.refresh()]).await?;
        Ok(Reply::private(
            "Asked. Nobody, not even you, can see an answer before they are revealed.",
        ))
    }

    async fn answer_secret(&self, call: &Call<'_>) -> Result<Reply> {
        let (user, given) = (&call.request.user, call.link.draft.answers.get("answer"));
        let mut db = match given {
            Some(_) => self.store.write().await?,
            None => self.store.read().await?,
        };
        let mut asked = match find(&mut db, call, |it| it.may_answer(user.id)).await? {
            Found::One(asked) => asked,
            Found::Several(message) => return Ok(call.show(message)),
        };
        let choices = &asked.question.choices;
        let words = match given {
            Some(Answer::Typed(words)) => words.clone(),
            Some(&Answer::Number(place)) => {
                let choice = usize::try_from(place).ok().and_then(|place| choices.get(place));
                choice.ok_or_else(|| Refusal::new("That choice is not on offer."))?.clone()
            }
            _ if choices.is_empty() && !call.is_form() => {
                return Ok(Reply::Form(asked.form(user.id, call.request.id)));
            }
            _ => return Ok(call.show(asked.ballot(user.id))),
        };
        asked.question.answer(user, &words, call.request.id)?;
        db.add_question_user(asked.id, user.id).await?;
        self.save_question(db, &asked).await?;
        Ok(call.show(match asked.question.is_revealed() {
            true => Message::saying("Yours was the last answer, so all of them are revealed."),
            false => asked.ballot(user.id),
        }))
    }

    async fn reveal_secret(&self, call: &Call<'_>) -> Result<Reply> {
        let user = call.request.user.id;
        let mut db = self.store.write().await?;
        // With nothing open, it shows the last answers again, in case their message was lost.
        if call.link.object == 0
            && let [last] = &Asked::all(db.questions_in(call.request.place.channel).await?)?[..]
            && last.question.is_revealed()
        {
            let gist = vec![strong(&last.question.text)];
            return Ok(call.show(Message::card(RESULTS, Vec::new()).holding(last.results(), gist)));
        }
        let mut asked = match find(&mut db, call, |it| it.may_close(user)).await? {
            Found::One(asked) => asked,
            Found::Several(message) => return Ok(call.show(message)),
        };
        asked.question.reveal(user)?;
        self.save_question(db, &asked).await?;
        Ok(call.show(Message::saying("Revealed.")))
    }

    async fn cancel_secret(&self, call: &Call<'_>) -> Result<Reply> {
        let user = &call.request.user;
        // A manager can clear away what an absent asker left, which shows nobody anything.
        let may_cancel = |it: &Question| match call.request.place.manager && !it.is_revealed() {
            true => Ok(()),
            false => it.may_close(user.id),
        };
        let mut db = self.store.write().await?;
        let asked = match find(&mut db, call, may_cancel).await? {
            Found::One(asked) => asked,
            Found::Several(message) => return Ok(call.show(message)),
        };
        let (answers, text) = (asked.question.answered().count(), strong(&asked.question.text));
        if answers > 0 && call.link.draft.confirmed == 0 {
            let confirmed = asked.button_id(&CANCEL).confirmed();
            let button = Button::new(confirmed.id(), "Cancel the question").style(Style::Grave);
            let warning =
                text![text, format!(" goes unrevealed, with {}.", count(answers, "answer"))];
            return Ok(call.show(Message::saying(warning).with_buttons([button])));
        }
        db.delete_question(asked.id).await?;
        let news = Message::saying(text![&user.name, " cancels ", text, " No answer is shown."]);
        self.commit(db, vec![asked.post(news), asked.refresh()]).await?;
        Ok(call.show(Message::saying("Cancelled.")))
    }

    /// A question that is closed has none, so its message is taken down.
    pub(super) async fn question_surfaces(&self, id: u64) -> Result<Vec<Surface>> {
        let asked = Asked::all(self.store.read().await?.question(id).await?)?;
        let open = asked.into_iter().filter(|asked| !asked.question.is_revealed());
        let surface = |asked: Asked| Surface {
            to: Destination::Channel(asked.channel),
            message: asked.notice(),
            edition: Some(0),
            pacing: Pacing::Prompt,
        };
        Ok(open.map(surface).collect())
    }

    /// The results are queued in the transaction that closes the question.
    async fn save_question(&self, mut db: Db, asked: &Asked) -> Result<()> {
        let mut items = Vec::new();
        if asked.question.is_revealed() {
            db.delete_revealed_questions(asked.channel).await?;
            let results = Message::cards(RESULTS, asked.results()).into_iter();
            items.extend(results.map(|message| asked.post(message)));
        }
        db.save_question(&asked.row()?, asked.question.is_revealed()).await?;
        items.push(asked.refresh());
        self.commit(db, items).await
    }
}

impl Asked {
    fn all(rows: impl IntoIterator<Item = QuestionRow>) -> Result<Vec<Self>> {
        let load = |QuestionRow { id, channel, state }| {
            Ok(Self { id, channel, question: Question::load(&state)? })
        };
        rows.into_iter().map(load).collect()
    }

    fn row(&self) -> Result<QuestionRow> {
        let state = serde_json::to_string(&self.question)?;
        Ok(QuestionRow { id: self.id, channel: self.channel, state })
    }

    fn post(&self, message: Message) -> OutboxItem {
        OutboxItem::send(Destination::Channel(self.channel), message)
    }

    fn refresh(&self) -> OutboxItem {
        OutboxItem::Refresh(Subject::Question(self.id))
    }
}

/// The button's question, or the open one of this channel that `allows` the command. A write locks it.
async fn find(
    db: &mut Db,
    call: &Call<'_>,
    allows: impl Fn(&Question) -> Result<(), Refusal>,
) -> Result<Found> {
    let mut all = Asked::all(db.questions_in(call.request.place.channel).await?)?;
    match call.link.object {
        0 => all.retain(|asked| !asked.question.is_revealed()),
        id => all.retain(|asked| asked.id == id),
    }
    let mut refusal = Refusal::new(match call.link.object {
        0 => "No question is open in this channel. /secret ask asks one.",
        _ => "That question has been revealed or cancelled.",
    });
    all.retain(|asked| allows(&asked.question).map_err(|reason| refusal = reason).is_ok());
    if all.len() < 2 {
        return Ok(Found::One(all.pop().ok_or(refusal)?));
    }
    let button = |asked: &Asked| {
        Button::new(asked.button_id(call.link.spec).id(), clip(&asked.question.text, 60))
    };
    let message =
        Message::saying("Several questions are open, so nothing is done yet. Which do you mean?");
    Ok(Found::Several(message.with_buttons(all.iter().map(button))))
}
