//! A man: what everyone can see of him, and what only his player knows.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::instructions::Instruction;
use super::tables::Weapon;
use crate::engine::roster::{Entry, list_item};
use crate::engine::words::{any_of, nearest};
use crate::engine::{Refusal, ensure};
use crate::forces::Member;

pub const FULL_CE: u32 = 100;
const HORSE: [&str; 4] = ["horse", "a horse", "has a horse", "owns a horse"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Word {
    Contact,
    Fire,
    Move,
    Load,
    Delay,
}

impl Word {
    pub const ALL: [Word; 5] = [Word::Contact, Word::Fire, Word::Move, Word::Load, Word::Delay];

    pub fn name(self) -> &'static str {
        ["Contact", "Fire", "Move", "Load", "Delay"][self as usize]
    }

    /// What a man may do on a card of this word's phase.
    pub fn verb(self) -> &'static str {
        match self {
            Word::Contact => "attack",
            Word::Fire => "fire",
            Word::Move => "move",
            Word::Load => "reload",
            Word::Delay => "move, fire, reload",
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Posture {
    Mounted,
    Standing,
    Kneeling,
    Stomach,
    Back,
}

impl Posture {
    pub const ALL: [Posture; 5] =
        [Posture::Mounted, Posture::Standing, Posture::Kneeling, Posture::Stomach, Posture::Back];
    pub const NAMES: [&str; 5] =
        ["mounted", "standing", "kneeling", "on his stomach", "on his back"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl fmt::Display for Posture {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

pub type Man = Member<Condition>;

/// All of this is public.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Condition {
    pub weapons: Vec<Weapon>,
    /// Combat Efficiency. At 0 he is dead.
    pub ce: u32,
    pub posture: Posture,
    pub owns_horse: bool,
    /// As last declared.
    pub in_cover: bool,
    pub sealed: bool,
    /// His word, once the rules have opened it.
    pub shown: Option<Word>,
}

impl Condition {
    pub fn muster(entry: &Entry, armoury: &[Weapon]) -> Result<Self, Refusal> {
        let names = || armoury.iter().map(|weapon| weapon.name.as_str());
        let weapon = |item: &String| {
            let known = armoury.iter().find(|weapon| list_item(&weapon.name) == list_item(item));
            known.cloned().ok_or_else(|| {
                let advice = match nearest(item, names().chain(["mounted"])) {
                    Some(near) => format!("Did you mean “{near}”?"),
                    None => format!(
                        "Write {}, or add it to the weapons table. For a remark, write “note {item}”.",
                        any_of(names())
                    ),
                };
                entry.fault(format!("“{item}” is not a weapon. {advice}"))
            })
        };
        // It is no trait of its own, since a weapon may be a “horse pistol”.
        let is_horse =
            |item: &&String| HORSE.iter().any(|horse| list_item(horse) == list_item(item));
        let (horses, items): (Vec<_>, Vec<_>) = entry.list("weapons").iter().partition(is_horse);
        let weapons: Vec<_> = items.into_iter().map(weapon).collect::<Result<_, _>>()?;
        Ok(Self {
            weapons,
            ce: FULL_CE,
            posture: if entry.flag("mounted") { Posture::Mounted } else { Posture::Standing },
            owns_horse: entry.flag("mounted") || !horses.is_empty(),
            in_cover: false,
            sealed: false,
            shown: None,
        })
    }
}

impl Man {
    pub fn is_alive(&self) -> bool {
        self.ce > 0
    }

    pub fn alive(&self) -> Result<(), Refusal> {
        ensure!(self.is_alive(), "{} is dead.", self.name);
        Ok(())
    }

    pub fn is_on_his_back(&self) -> bool {
        self.posture == Posture::Back
    }

    /// Whether he is fit to be given this word, or to act on it.
    pub fn can_take(&self, word: Word) -> Result<(), Refusal> {
        self.alive()?;
        ensure!(
            word == Word::Move || !self.is_on_his_back(),
            "{} is on his back. He can only Move, to roll over.",
            self.name
        );
        Ok(())
    }

    /// `rifle`, or `revolver 2` if he has several alike.
    pub fn weapon_names(&self) -> impl Iterator<Item = String> + '_ {
        self.weapons.iter().enumerate().map(|(place, weapon)| {
            let alike = |most| self.weapons.iter().take(most).filter(|o| *o == weapon).count();
            match alike(self.weapons.len()) {
                1 => weapon.name.clone(),
                _ => format!("{} {}", weapon.name, alike(place + 1)),
            }
        })
    }

    /// `CE 60, kneeling, in cover`.
    pub fn condition(&self) -> String {
        match (self.ce, self.in_cover) {
            (0, _) => "dead".to_owned(),
            (ce, false) => format!("CE {ce}, {}", self.posture),
            (ce, true) => format!("CE {ce}, {}, in cover", self.posture),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Secrets {
    pub word: Option<Word>,
    pub last_word: Option<Word>,
    /// One count for each of his weapons.
    pub rounds: Vec<u32>,
    pub instruction: Option<Instruction>,
    /// An instruction that came with the seal, and ends with the turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub this_turn: Option<Instruction>,
}

impl Secrets {
    pub fn of(man: &Man) -> Self {
        let rounds = man.weapons.iter().map(|weapon| weapon.holds).collect();
        Self { word: None, last_word: None, rounds, instruction: None, this_turn: None }
    }

    /// The one that he follows now.
    pub fn instruction(&self) -> Option<Instruction> {
        self.this_turn.or(self.instruction)
    }

    /// The word that he would have if the turn began now.
    pub fn chosen(&self, man: &Man) -> Option<Word> {
        if man.is_on_his_back() { Some(Word::Move) } else { self.word }
    }

    /// His weapons in order.
    pub fn guns<'a>(&'a self, man: &'a Man) -> impl Iterator<Item = Gun<'a>> {
        let named = man.weapons.iter().zip(man.weapon_names()).zip(&self.rounds).enumerate();
        named.map(|(place, ((kind, name), &rounds))| Gun { place, kind, name, rounds })
    }

    pub fn gun<'a>(&'a self, man: &'a Man, place: usize) -> Result<Gun<'a>, Refusal> {
        let gun = self.guns(man).nth(place);
        gun.ok_or_else(|| Refusal(format!("{} has no such weapon.", man.name)))
    }

    /// The loaded weapon that reaches furthest.
    pub fn readiest(&self, man: &Man) -> Option<usize> {
        let loaded = self.guns(man).filter(|gun| gun.rounds > 0);
        loaded.min_by_key(|gun| std::cmp::Reverse(gun.kind.range)).map(|gun| gun.place)
    }

    /// The weapon that lacks the most rounds, or his first.
    pub fn emptiest(&self, man: &Man) -> usize {
        let lacking = |gun: &Gun| std::cmp::Reverse(gun.kind.holds.saturating_sub(gun.rounds));
        self.guns(man).min_by_key(lacking).map_or(0, |gun| gun.place)
    }
}

/// One of a man's weapons, as his player knows it.
pub struct Gun<'a> {
    pub place: usize,
    pub kind: &'a Weapon,
    pub name: String,
    pub rounds: u32,
}

impl Gun<'_> {
    pub fn loaded(&self, owner: &Man) -> Result<(), Refusal> {
        ensure!(self.rounds > 0, "{}’s {} is empty.", owner.name, self.name);
        Ok(())
    }
}

/// `revolver 2 (5/6)`.
impl fmt::Display for Gun<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ({}/{})", self.name, self.rounds, self.kind.holds)
    }
}
