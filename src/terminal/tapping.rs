//! A session's taps: buttons, menus and forms.

use anyhow::{Context, Result, bail};

use super::controls::{self, controls};
use super::screen::Posted;
use super::session::{Origin, Session};
use super::typing;
use crate::render::Row;
use crate::service::{Given, Input, Tap};

impl Session {
    pub(super) async fn tap(&mut self, typed: &str, is_named: bool) -> Result<()> {
        let numbers = typed.split([' ', ',']).filter(|it| !it.is_empty());
        let numbers = numbers.map(|it| it.parse().ok().filter(|_| !it.starts_with('+')));
        let numbers: Vec<u32> = numbers.collect::<Option<_>>().unwrap_or_default();
        let (posted, (id, given)) = match self.by_number(&numbers, is_named)? {
            Some(found) => found,
            None => self.by_label(typed)?,
        };
        self.send(id, given, Origin::of(&posted)).await
    }

    /// A number on somebody else's own message passes the keyboard to them, unless the line says
    /// who is speaking.
    fn by_number(
        &mut self,
        numbers: &[u32],
        is_named: bool,
    ) -> Result<Option<(Posted, (String, Given))>> {
        let user = Some(self.user().id);
        let screen = self.screen.lock();
        let bearing = self.numbered.iter().filter(|it| Some(&it.number) == numbers.first());
        let bearers =
            bearing.filter_map(|it| screen.messages.iter().find(|on| on.id == it.message));
        let Some(posted) = bearers.min_by_key(|posted| !posted.is_seen_by(user)) else {
            return Ok(None);
        };
        let all = controls(&posted.message);
        let picked = numbers.iter().map(|number| {
            let mut here = self.numbered.iter().filter(|it| it.message == posted.id);
            let control = here.find(|it| it.number == *number).and_then(|it| all.get(it.place));
            control.copied().with_context(|| format!("that message has no {number}"))
        });
        let tap = controls::tap(&picked.collect::<Result<Vec<_>>>()?)?;
        match posted.reader().filter(|reader| Some(*reader) != user) {
            Some(reader) if is_named => bail!("only {} can see that", self.cast.name(reader)),
            Some(reader) => self.speaker = self.cast.name(reader).to_owned(),
            None => {}
        }
        Ok(Some((posted.clone(), tap)))
    }

    fn by_label(&mut self, typed: &str) -> Result<(Posted, (String, Given))> {
        let (user, here) = (self.user().id, self.here());
        let screen = self.screen.lock();
        let reach = screen.in_reach(user, here);
        let Some((posted, picked)) = controls::find(&reach, &controls::labels(typed))? else {
            let hint =
                if typed.starts_with('[') { "" } else { " “help” lists what can be typed." };
            let (speaker, offered) = (&self.speaker, controls::on_offer(&reach));
            bail!("{speaker} has no button “{typed}”. Their buttons: {offered}.{hint}");
        };
        Ok((posted.clone(), controls::tap(&picked)?))
    }

    pub(super) async fn pick(&mut self, handle: &str) -> Result<()> {
        let (user, here) = (self.user().id, self.here());
        let menu = self.screen.lock().in_reach(user, here).into_iter().find_map(|posted| {
            posted.message.rows.iter().find_map(|row| match row {
                Row::People { id, .. } => Some((id.clone(), Origin::of(posted))),
                _ => None,
            })
        });
        let (id, origin) = menu.context("there is no menu of people to pick from")?;
        let person = self.cast.meet(handle).user.clone();
        self.send(id, Given::Person(person), origin).await
    }

    pub(super) async fn fill(&mut self, boxes: &str) -> Result<()> {
        let user = self.user().id;
        let open = self.forms.get(&user);
        let (form, origin) = open.with_context(|| format!("{} has no form open", self.speaker))?;
        self.send(form.id.clone(), typing::fill(form, boxes)?, *origin).await
    }

    async fn send(&mut self, id: String, given: Given, origin: Origin) -> Result<()> {
        let on_private = origin.tapped.is_some_and(|(_, is_private)| is_private);
        self.ask(Input::Tap(Tap { id, given, on_private }), origin).await
    }
}

impl Origin {
    fn of(posted: &Posted) -> Self {
        Self { at: posted.at, tapped: Some((posted.id, posted.only.is_some())) }
    }
}
