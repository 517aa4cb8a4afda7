//! The neutral umpire's desk: only what needs judging, each with its one-tap answers.

use super::{GameLocation, TOOLS, board, find, panel};
use crate::battle::desk::Matter;
use crate::engine::ask::Answer;
use crate::engine::text::Span;
use crate::engine::{Actor, Arg, Shortcut, Spec, Text, ensure, strong, text};
use crate::game::{Game, GameAccess, SeatHolder, contact, desk, dispatches};
use crate::render::pages::pages;
use crate::render::{Button, Message, Tone, markdown};
use crate::service::dialogue::{Call, pager};
use crate::service::{Reply, Result, Service};

pub const DESK: Spec = Spec::new("desk", "Desk", "See what needs the neutral umpire’s judgment")
    .args(&[Arg::switch("all", "Show your whole panel instead")]);

/// `service::contact` answers it, since it needs the dice and the tables.
pub const CONTACT: Spec =
    Spec::new("contact", "Contact", "See two units that have met, and roll for them unseen").args(
        &[
            contact::UNITS,
            Arg::text("dice", "Dice to roll, or a saved roll", 100),
            Arg::text("table", "A saved table to roll on", 40),
            Arg::text("column", "Its column, or two strengths such as 17 v 5", 100),
            Arg::number("modifier", "Added to the table’s roll"),
        ],
    );

/// Each has up to two buttons, and they have three rows.
const MATTERS_A_PAGE: usize = 7;
/// Leaves room for the result of the last tap, and for the status.
const ROOM: usize = panel::PAGE - 1500;

impl Service {
    pub(in crate::service) async fn desk(&self, call: &Call<'_>) -> Result<Reply> {
        let (home, access) = find(&mut self.store.read().await?, call).await?;
        access.game.running()?;
        ensure!(access.sees_all(), "Only a neutral umpire has a desk. /umpire appoint names one.");
        Ok(call.show(match call.link.draft.number("all") {
            Some(1..) => panel::whole(&home, &access),
            _ => message(&home, &access, Vec::new(), call.link.page),
        }))
    }
}

/// It is the umpire's DM too, so it leaves out which players are awaited.
pub fn message(home: &GameLocation, access: &GameAccess, notes: Vec<Text>, page: usize) -> Message {
    let game = &access.game;
    let mut lines = pages(notes.iter().map(|it| game.named(it)).collect(), 1000).swap_remove(0);
    lines.extend((!lines.is_empty()).then(Text::default));
    let public = game.battle().map(|it| it.view(&Actor::default()).panel()).unwrap_or_default();
    lines.extend(board::standing(game, &public, Vec::new(), &access.actor()));
    lines.push(home.named());

    let matters = game.desk();
    let leaves = leaves(&matters);
    let page = page.min(leaves.len().saturating_sub(1));
    let (mut buttons, mut heading) = (Vec::new(), "");
    for (number, matter) in leaves.get(page).into_iter().flatten() {
        if std::mem::replace(&mut heading, matter.heading) != matter.heading {
            lines.extend([Text::default(), strong(heading)]);
        }
        let line = text![format!("({number}) "), game.named(&matter.text)];
        lines.extend(pages(vec![line], ROOM).swap_remove(0));
        buttons.extend(matter.answers.iter().filter_map(|answer| {
            let label = format!("{} {number}", answer.label);
            home.button(game, &Shortcut { label, ..answer.clone() })
        }));
    }
    let is_awaited = game.awaits_umpire() && game.in_play().is_ok();
    lines.push(Text::default());
    lines.push(Text::from(match (matters.is_empty(), is_awaited) {
        (true, _) => "Nothing needs judging.",
        (false, true) => "Carry on approves whatever you leave alone.",
        (false, false) => "Doing nothing approves it.",
    }));
    let (remark, turns) = pager(&home.link("umpire", &DESK), page, leaves.len());
    lines.extend(remark);

    let all = home.link("umpire", &DESK).with("all", Answer::Number(1));
    let always = carry_on(home, access).into_iter().chain(turns).chain([
        home.opener("umpire", &dispatches::TELL.spec),
        Button::new(all.id(), "Everything"),
        home.opener("umpire", &TOOLS),
    ]);
    let offer = game.step_offer().and_then(|offer| home.button(game, &offer));
    let tone = if is_awaited { Tone::Urgent } else { board::tone(game) };
    let message =
        Message { tone, ..Message::card(format!("{} · desk", game.state().name), lines) };
    message.with_buttons(buttons).with_buttons(always.chain(offer)).distinct()
}

/// The line that stands for the umpire among those who are awaited.
pub fn waiting(game: &Game) -> Option<Text> {
    let umpire = game.awaits_umpire().then_some(game.people().umpire)?;
    let due = game.state().pace.deadline(SeatHolder::Player(umpire));
    let due = due.map(|due| text![", by ", Span::Time(due)]).unwrap_or_default();
    Some(text![
        "Waiting for ",
        strong(game.people().name(umpire)),
        " (umpire) to carry on",
        due,
        "."
    ])
}

/// It names its turn, so that a second tap cannot approve the next one unseen.
pub fn carry_on(home: &GameLocation, access: &GameAccess) -> Option<Button> {
    let (game, spec) = (&access.game, &desk::CARRY_ON.spec);
    access.umpires().and(game.in_play()).ok().filter(|()| game.awaits_umpire())?;
    let turn = Answer::Number(game.battle()?.turn().into());
    Some(Button::new(home.link("umpire", spec).with("turn", turn).id(), spec.label).bright())
}

/// The matters with their numbers, page by page.
fn leaves(matters: &[Matter]) -> Vec<Vec<(usize, &Matter)>> {
    let (mut leaves, mut used): (Vec<Vec<_>>, _) = (Vec::new(), 0);
    for (number, matter) in (1..).zip(matters) {
        let needs = markdown::length(std::slice::from_ref(&matter.text)) + 40;
        used += needs;
        match leaves.last_mut().filter(|leaf| leaf.len() < MATTERS_A_PAGE && used <= ROOM) {
            Some(leaf) => leaf.push((number, matter)),
            None => {
                leaves.push(vec![(number, matter)]);
                used = needs;
            }
        }
    }
    leaves
}
