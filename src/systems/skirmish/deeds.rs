//! What a man does on a card.

use serde::{Deserialize, Serialize};

use super::Skirmish;
use super::fight::Fight;
use super::man::{Man, Posture, Secrets, Word};
use super::street::Aim;
use crate::battle::map::check_moves;
use crate::battle::{Context, System};
use crate::engine::words::count;
use crate::engine::{Actor, Refusal, Seat, Text, ensure, refuse, strong, text};
use crate::map::{Move, TooFar};

pub const CONTACT_INCHES: u32 = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Attack {
        target: Seat,
    },
    Fire {
        target: Seat,
        weapon: usize,
        cover: bool,
    },
    /// As he ends the move.
    Move {
        posture: Posture,
        cover: bool,
        /// Only on a map.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        to: Option<Move>,
    },
    Load {
        weapon: usize,
    },
}

impl Deed {
    /// The word that orders it.
    fn word(&self) -> Word {
        match self {
            Deed::Attack { .. } => Word::Contact,
            Deed::Fire { .. } => Word::Fire,
            Deed::Move { .. } => Word::Move,
            Deed::Load { .. } => Word::Load,
        }
    }
}

impl Fight {
    /// The open phase's word, if this player has a card on which `deed` can be done.
    pub fn card_for(&self, by: &Actor, deed: Word) -> Result<Word, Refusal> {
        let word = self.answering(by)?.word;
        ensure!(
            word == deed || (word == Word::Delay && deed != Word::Contact),
            "This is the {word} phase: you can {} or pass.",
            word.verb()
        );
        Ok(word)
    }

    /// Refuses unless he can act on the open card. Only his own player may hear why not.
    pub fn can_act(&self, seat: Seat, secrets: &Secrets) -> Result<(), Refusal> {
        let man = self.men.get(seat)?;
        let Some(phase) = &self.phase else { refuse!("No card has been drawn yet.") };
        man.can_take(phase.word)?;
        ensure!(secrets.word == Some(phase.word), "{}’s word is not {}.", man.name, phase.word);
        let is_asked = phase.asked.contains(&seat);
        ensure!(is_asked, "{} cannot act now. Wait for his next card.", man.name);
        Ok(())
    }
}

impl Man {
    pub fn inches(&self, word: Word) -> u32 {
        match (word, self.posture) {
            (Word::Delay, _) => 6,
            (_, Posture::Mounted) => 18,
            _ => 12,
        }
    }

    /// Whether a move on this word can leave him so.
    pub fn can_end(&self, word: Word, posture: Posture) -> Result<(), Refusal> {
        let name = &self.name;
        if self.is_on_his_back() {
            ensure!(posture == Posture::Stomach, "{name} is on his back. He can only roll over.");
        } else if posture != self.posture {
            ensure!(word == Word::Move, "Only the word Move lets {name} change his posture.");
            ensure!(posture != Posture::Back, "Only a wound puts {name} on his back.");
            ensure!(posture != Posture::Mounted || self.owns_horse, "{name} owns no horse.");
        }
        Ok(())
    }
}

impl Skirmish {
    pub(super) fn act(
        &mut self,
        by: &Actor,
        seat: Seat,
        deed: Deed,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let word = self.fight.card_for(by, deed.word())?;
        self.fight.own(by, seat)?;
        self.fight.can_act(seat, &self.secrets[seat])?;
        // Each deed makes its checks before it changes or says anything.
        match deed {
            Deed::Attack { target } => self.attack(seat, target, cx)?,
            Deed::Fire { target, weapon, cover } => self.fire(seat, target, weapon, cover, cx)?,
            Deed::Move { posture, cover, to } => self.go(seat, word, posture, cover, to, cx)?,
            Deed::Load { weapon } => self.load(seat, weapon, cx)?,
        }
        self.take_place(seat);
        Ok(())
    }

    fn attack(&mut self, seat: Seat, target: Seat, cx: &mut Context) -> Result<(), Refusal> {
        let man = self.fight.men.get(seat)?;
        let enemy = self.fight.enemy(man.side, target)?;
        let declared = match self.map(cx) {
            Some(map) => format!(", {} away.", Aim::of(&map, man, enemy, None)?.range),
            None => format!(", within {CONTACT_INCHES} inches."),
        };
        let story = text![strong(&man.name), " attacks ", strong(&enemy.name), declared];
        self.roll_to_hit(story, target, self.fight.hits.contact, cx);
        Ok(())
    }

    fn fire(
        &mut self,
        seat: Seat,
        target: Seat,
        weapon: usize,
        cover: bool,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let man = self.fight.men.get(seat)?;
        let enemy = self.fight.enemy(man.side, target)?;
        let gun = self.secrets[seat].gun(man, weapon)?;
        gun.loaded(man)?;
        let aim = self.map(cx).map(|map| Aim::of(&map, man, enemy, Some(gun.kind))).transpose()?;
        let declared = || format!("{} within {}", cover_name(cover), gun.kind.reach());
        let story = text![
            strong(&man.name),
            format!(" fires his {} at ", gun.kind.name),
            strong(&enemy.name),
            format!(", {}.", aim.as_ref().map_or_else(declared, |aim| aim.describe(cover)))
        ];
        let left =
            format!("{}’s {} has {} left.", man.name, gun.name, count(gun.rounds - 1, "round"));
        self.secrets[seat].rounds[weapon] -= 1;
        if aim.is_none() {
            self.fight.men[target].in_cover = cover;
        }
        self.roll_to_hit(story, target, self.fight.hits.shot(cover), cx);
        cx.whisper([seat], left);
        Ok(())
    }

    fn roll_to_hit(&mut self, story: Text, target: Seat, needs: u32, cx: &mut Context) {
        let roll = cx.roll(10);
        let result = if roll >= needs { strong("hit") } else { "miss".into() };
        cx.tell(text![story, format!(" Rolls {roll}, needing {needs}: "), result, "."]);
        if roll >= needs {
            self.fight.wound(target, cx);
        }
    }

    fn go(
        &mut self,
        seat: Seat,
        word: Word,
        posture: Posture,
        cover: bool,
        to: Option<Move>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        self.fight.men[seat].can_end(word, posture)?;
        let mut way = None;
        if let Some((map, made)) = self.map(cx).zip(to) {
            ensure!(made.who == seat, "That move is another man’s.");
            check_moves(&map, std::slice::from_ref(&made), TooFar::Refuse)?;
            let (length, place) = (made.route.length(), map.whereabouts(made.route.end()));
            way = Some(match length.0 {
                0 => format!("stays at {place}"),
                _ => format!("moves {} to {place}", map.ground().show_move(length)),
            });
            cx.make(&[made])?;
        }
        let man = &mut self.fight.men[seat];
        let mut story = strong(&man.name);
        if man.is_on_his_back() {
            story.push(" rolls on to his stomach.");
        } else {
            let change = match (man.posture, posture) {
                (before, after) if before == after => "",
                (_, Posture::Mounted) => " and mounts",
                (Posture::Mounted, Posture::Standing) => " and dismounts",
                (Posture::Mounted, Posture::Kneeling) => ", dismounts and kneels",
                (Posture::Mounted, _) => ", dismounts and lies down",
                (_, Posture::Standing) => " and stands",
                (_, Posture::Kneeling) => " and kneels",
                _ => " and lies down",
            };
            let place = match (man.in_cover && way.is_none(), cover) {
                (false, false) => String::new(),
                _ => format!(", ending {}", cover_name(cover)),
            };
            let way = way.unwrap_or_else(|| format!("moves up to {} inches", man.inches(word)));
            story.push(format!(" {way}{change}{place}."));
            man.in_cover = cover;
        }
        man.posture = posture;
        cx.tell(story);
        Ok(())
    }

    fn load(&mut self, seat: Seat, weapon: usize, cx: &mut Context) -> Result<(), Refusal> {
        let man = self.fight.men.get(seat)?;
        let gun = self.secrets[seat].gun(man, weapon)?;
        let full = gun.kind.holds;
        cx.tell(text![strong(&man.name), " reloads."]);
        cx.whisper([seat], format!("{}’s {} has {}.", man.name, gun.name, count(full, "round")));
        self.secrets[seat].rounds[weapon] = full;
        Ok(())
    }
}

pub fn cover_name(cover: bool) -> &'static str {
    if cover { "in cover" } else { "in the open" }
}
