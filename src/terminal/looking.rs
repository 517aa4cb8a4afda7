//! A session's lines that only look at what has been shown.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::expect::{Expectation, Test};
use super::screen::Sight;
use super::{Session, print};
use crate::engine::Picture;
use crate::render::picture;
use crate::store::Destination;

impl Session {
    pub(super) fn check(&mut self, expectation: &Expectation) -> Result<()> {
        let here = self.here();
        let screen = self.screen.lock();
        match expectation {
            Expectation::Refused(words) => {
                let refusal = screen.last_burst().iter().find(|it| it.posted.message.refuses);
                let refusal = refusal.context("nothing was refused")?;
                ensure!(words.are_in(&refusal.posted.words()), "it was refused in other words");
            }
            Expectation::Board { shows, words } => {
                let board = screen.card(here).context("there is no board here")?.words();
                ensure!(words.are_in(&board) == *shows, "the board reads:\n{board}");
            }
            Expectation::People { who, test, holds } => {
                let is_of_all_time = matches!(test, Test::EverSaw(_));
                let sights = if is_of_all_time { &screen.sights } else { screen.last_burst() };
                who.check(test, *holds, sights, &self.cast)?;
            }
        }
        Ok(())
    }

    pub(super) fn print(&mut self, sights: &[Sight]) -> String {
        let page = print::page(sights, &self.cast, self.colour);
        if !page.numbered.is_empty() {
            self.numbered = page.numbered;
        }
        page.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    /// What the last thing that was done brought, with nothing left out.
    pub fn last_in_full(&self) -> String {
        let mut sights = self.screen.lock().last_burst().to_vec();
        sights.iter_mut().for_each(|sight| sight.before = None);
        print::page(&sights, &self.cast, false).lines.join("\n")
    }

    pub(super) fn look(&mut self) -> String {
        let mut places = vec![self.here(), Destination::User(self.user().id)];
        places.dedup();
        let cards = places.into_iter().filter_map(|at| self.screen.lock().card(at).cloned());
        let sights = cards.map(|posted| Sight { posted, before: None, is_edit: false });
        match &sights.collect::<Vec<_>>()[..] {
            [] => "  There is no board here. /game new opens one.\n".to_owned(),
            sights => self.print(sights),
        }
    }

    /// Writes out the last files or picture that the speaker was shown.
    pub(super) async fn save(&mut self, folder: &str) -> Result<String> {
        let (user, folder) = (self.user().id, PathBuf::from(folder));
        let (mut files, last) = {
            let screen = self.screen.lock();
            let seen = |it: &&Sight| it.posted.is_seen_by(Some(user));
            let files =
                screen.last_burst().iter().filter(seen).flat_map(|it| &it.posted.message.files);
            let files = files.map(|file| (file.name.clone(), file.text.clone().into_bytes()));
            let mut pictures = screen.sights.iter().filter(seen).rev();
            (Vec::from_iter(files), pictures.find_map(|it| it.posted.message.picture.clone()))
        };
        if files.is_empty() {
            let last = last.context("there is no file or picture to save")?;
            let key = if let Picture::Map(map) = &last { map.backdrop.as_deref() } else { None };
            let backdrop =
                self.service.store.read().await?.picture(key.unwrap_or_default()).await?;
            let bytes = picture::draw_over(&last, Some(&backdrop.unwrap_or_default()))?;
            files.push((picture::file_name(&last), bytes));
        }
        let mut saved = String::new();
        for (name, bytes) in files {
            let path = folder.join(name.replace(['/', '\\'], "-"));
            let written = std::fs::create_dir_all(&folder).and(std::fs::write(&path, bytes));
            written.with_context(|| format!("cannot write {}", path.display()))?;
            saved += &format!("  Saved {}\n", path.display());
        }
        Ok(saved)
    }
}
