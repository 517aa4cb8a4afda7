//! A question's buttons and menus.

use super::{ButtonId, Dialogue, Intent, settings};
use crate::engine::ask::{Answer, Control, Offer, Question, Set, open};
use crate::engine::text::code;
use crate::engine::words::some_of;
use crate::engine::{Ask, Text, text};
use crate::render::message::limit;
use crate::render::pages::pages;
use crate::render::{Button, Menu, MenuItem, Row, Style};

/// More choices than this are a menu.
const MOST_BUTTONS: usize = 10;
/// The same under a picture, which a menu would hide on a phone.
const MOST_UNDER_A_PICTURE: usize = 15;
/// A phone cuts a longer label short.
const LONGEST_LABEL: usize = 40;

#[derive(Default)]
pub struct Controls {
    /// At most four.
    pub rows: Vec<Row>,
    /// At most four, for the last row.
    pub buttons: Vec<Button>,
    /// A line under the prompt.
    pub remark: Option<Text>,
}

impl<A> Dialogue<'_, A> {
    pub(super) fn controls(
        &self,
        question: &Question,
        ask: &Ask,
        page: usize,
        basket: &[usize],
    ) -> Controls {
        let link = self.carrying(ask);
        let mut controls = Controls::default();
        match &question.control {
            Control::One { arg, offers } => {
                let most = question.picture.as_ref().map_or(MOST_BUTTONS, |_| MOST_UNDER_A_PICTURE);
                controls.one(&link, arg, offers, most, page);
            }
            Control::Many { arg, offers, min, max, sets } => {
                controls.sets(&link, arg, sets);
                let link = ButtonId { basket: basket.to_vec(), ..link };
                controls.many(&link, arg, offers, (*min, *max), page);
            }
            Control::Confirm { label, grave, leads } => {
                let style = if *grave { Style::Grave } else { Style::Bright };
                let button = Button::new(link.confirmed().id(), label).style(style);
                match leads {
                    true => controls.rows.push(Row::Buttons(vec![button])),
                    false => controls.buttons.push(button),
                }
            }
            Control::Form { .. } => {
                let write = link.intent(Intent::Write);
                controls.buttons.push(Button::new(write.id(), "Write").bright());
            }
            Control::User { arg } => {
                let hint = "Pick somebody".to_owned();
                controls.rows.push(Row::People { id: picking(&link, arg).id(), hint });
            }
            Control::File { arg } => {
                let command = code(format!("/{}", link.verb()));
                let how = text!["No button can take a file. Type ", command, " and attach it as "];
                controls.remark = Some(text![how, code(arg), "."]);
            }
        }
        let stay = self.settled(ask, &ask.answered).intent(Intent::Stay);
        let room = limit::ROWS - 1 - controls.rows.len();
        let at = usize::from(matches!(question.control, Control::Confirm { leads: true, .. }));
        controls.rows.splice(at..at, settings::rows(&stay, &question.settings, room));
        controls
    }
}

impl Controls {
    fn one(
        &mut self,
        link: &ButtonId,
        arg: &'static str,
        offers: &[Offer],
        most: usize,
        page: usize,
    ) {
        let places = open(offers);
        let is_short = |&place: &usize| offers[place].caption().chars().count() <= LONGEST_LABEL;
        if places.len() <= most && places.iter().all(is_short) {
            let buttons = places.into_iter().map(|place| {
                let id = link.clone().with(arg, Answer::Picked(vec![place])).id();
                let button = Button::new(id, offers[place].caption());
                if offers[place].marked { button.bright() } else { button }
            });
            return self.rows.extend(Row::of_buttons(buttons.collect()));
        }
        let items = self.page_of(link, offers, page);
        let id = picking(link, arg).id();
        self.rows.push(Row::Menu(Menu { id, hint: "Choose".to_owned(), items, min: 1, max: 1 }));
    }

    fn sets(&mut self, link: &ButtonId, arg: &'static str, sets: &[Set]) {
        let buttons = sets.iter().take(MOST_BUTTONS).filter_map(|set| {
            let id = link.clone().with(arg, Answer::Picked(set.places.clone())).exact_id()?;
            Some(Button::new(id, &set.label))
        });
        self.rows.extend(Row::of_buttons(buttons.collect()));
    }

    fn many(
        &mut self,
        link: &ButtonId,
        arg: &'static str,
        offers: &[Offer],
        (min, max): (usize, usize),
        page: usize,
    ) {
        let hint = match (min.max(1), max) {
            (min, max) if min == max => format!("Choose {max}"),
            (1, max) => format!("Choose up to {max}"),
            (min, max) => format!("Choose {min} to {max}"),
        };
        let mut items = self.page_of(link, offers, page);
        if open(offers).len() <= limit::MENU_ITEMS {
            let id = picking(link, arg).id();
            return self.rows.push(Row::Menu(Menu { id, hint, items, min: min.max(1), max }));
        }

        // No menu holds them all, so ticks are gathered page by page.
        let done = ButtonId { basket: Vec::new(), ..link.clone() };
        let done = done.with(arg, Answer::Picked(link.basket.clone())).exact_id();
        let tick = link.clone().page(page).intent(Intent::Tick).exact_id();
        let (Some(done), Some(tick)) = (done, tick) else {
            let command = code(format!("/{}", link.verb()));
            self.remark =
                Some(text!["That is more than a button holds. Name them in ", command, "."]);
            return self.buttons.clear();
        };
        for item in &mut items {
            item.ticked = item.value.parse().is_ok_and(|place| link.basket.contains(&place));
        }
        self.rows.push(Row::Menu(Menu { id: tick, hint, min: 0, max: items.len(), items }));
        if !link.basket.is_empty() {
            let ticked = link.basket.iter().filter_map(|&place| Some(&offers.get(place)?.label));
            let pages = self.remark.take().unwrap_or_default();
            self.remark = Some(text![pages, format!(" Ticked: {}.", some_of(ticked, 12))]);
            self.buttons.insert(0, Button::new(done, "Done").bright());
        }
    }

    fn page_of(&mut self, link: &ButtonId, offers: &[Offer], page: usize) -> Vec<MenuItem> {
        let places = open(offers);
        let pages = places.len().div_ceil(limit::MENU_ITEMS);
        let page = page.min(pages.saturating_sub(1));
        let (remark, buttons) = pager(&link.clone().intent(Intent::Stay), page, pages);
        (self.remark, self.buttons) = (remark, buttons);
        let shown = places.chunks(limit::MENU_ITEMS).nth(page).unwrap_or_default().iter();
        let item = |&place: &usize| {
            let Offer { label, note, marked, .. } = &offers[place];
            MenuItem::new(place, &if *marked { format!("{label} •") } else { label.clone() }, note)
        };
        shown.map(item).collect()
    }
}

/// One page of these lines, or the last if there are fewer, with buttons to its neighbours.
pub fn page_of(
    lines: Vec<Text>,
    room: usize,
    link: &ButtonId,
    page: usize,
) -> (Vec<Text>, Vec<Button>) {
    let mut pages = pages(lines, room);
    let page = page.min(pages.len() - 1);
    let (remark, turns) = pager(link, page, pages.len());
    (pages.swap_remove(page).into_iter().chain(remark).collect(), turns)
}

/// Says which page this is, with buttons to its neighbours. Nothing if there is one page.
pub fn pager(link: &ButtonId, page: usize, pages: usize) -> (Option<Text>, Vec<Button>) {
    let turn = |page, label| Button::new(link.clone().page(page).id(), label);
    let previous = page.checked_sub(1).map(|page| turn(page, "Previous page"));
    let next = (page + 1 < pages).then(|| turn(page + 1, "Next page"));
    let remark = (pages > 1).then(|| format!("Page {} of {pages}.", page + 1).into());
    (remark, previous.into_iter().chain(next).collect())
}

/// The basket after a page's ticks have replaced what it held of that page.
pub(super) fn tick(
    offers: &[Offer],
    page: usize,
    basket: &[usize],
    ticked: &[usize],
) -> Vec<usize> {
    let places = open(offers);
    let shown = places.chunks(limit::MENU_ITEMS).nth(page).unwrap_or_default();
    let kept = |place: &usize| if shown.contains(place) { ticked } else { basket }.contains(place);
    places.iter().copied().filter(kept).collect()
}

fn picking(link: &ButtonId, arg: &str) -> ButtonId {
    let place = link.spec.args.iter().position(|declared| declared.name == arg);
    link.clone().intent(Intent::Pick(place.unwrap_or_default()))
}
