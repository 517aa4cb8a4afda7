//! The gunfight on a map: range, sight and cover are measured, and a move has a destination.

use super::deeds::{CONTACT_INCHES, cover_name};
use super::fight::{Fight, Phase};
use super::man::{FULL_CE, Man, Posture, Secrets, Word};
use super::tables::Weapon;
use crate::engine::{Refusal, ensure, refuse};
use crate::map::{Arm, Ground, Length, Measurement, Profile, Quantity, Unit, View};

fn inches(ground: &Ground, inches: u32) -> Length {
    ground.length(Quantity::whole(inches.cast_signed(), Unit::In))
}

/// What lies between a man and an enemy whom he can hit.
pub struct Aim {
    measured: Measurement,
    /// `8.2 in`.
    pub range: String,
    /// By the map, or as a player has recorded it.
    pub cover: bool,
}

impl Aim {
    /// With no weapon, it is for Contact.
    pub fn of(
        map: &View,
        man: &Man,
        enemy: &Man,
        weapon: Option<&Weapon>,
    ) -> Result<Self, Refusal> {
        let Some(measured) = map.between(man.seat, enemy.seat) else {
            refuse!("{} or {} is not on the map.", man.name, enemy.name)
        };
        let (ground, name) = (map.ground(), &enemy.name);
        let reach = inches(ground, weapon.map_or(CONTACT_INCHES, |it| it.range));
        let range = ground.show(measured.distance);
        ensure!(
            measured.distance <= reach,
            "{name} is {range} from {}, and {} reaches {}.",
            man.name,
            weapon.map_or("Contact".to_owned(), |it| format!("his {}", it.name)),
            ground.show(reach)
        );
        if let Some(screen) = &measured.screen {
            refuse!("{name} is hidden from {} by {screen}.", man.name);
        }
        Ok(Self { range, cover: measured.has_cover() || enemy.in_cover, measured })
    }

    /// `8.2 in away, in cover by a wagon`. If `cover` overrules the map, it gives both.
    pub fn describe(&self, cover: bool) -> String {
        let measured = match &self.measured.shelter {
            Some(shelter) => format!("in cover by {shelter}"),
            None => cover_name(false).to_owned(),
        };
        let (range, declared) = (&self.range, cover_name(cover));
        match cover == self.measured.has_cover() {
            true => format!("{range} away, {measured}"),
            false => format!("{range} away, declared {declared} (on the map, {measured})"),
        }
    }
}

impl super::View {
    /// Whether he has the open phase's word, and nobody to use it on.
    pub(super) fn lacks_a_target(&self, man: &Man, secrets: &Secrets) -> bool {
        self.fight.phase.as_ref().is_some_and(|&Phase { word, .. }| {
            secrets.word == Some(word)
                && man.can_take(word).is_ok()
                && !self.fight.has_use_for(self.map.as_deref(), man, word)
        })
    }
}

impl Fight {
    /// The living enemies whom he can hit, the nearest first.
    pub fn within_reach(&self, map: &View, man: &Man, weapon: Option<&Weapon>) -> Vec<&Man> {
        let enemies = self.living().filter(|it| it.side != man.side);
        let mut found =
            Vec::from_iter(enemies.filter(|enemy| Aim::of(map, man, enemy, weapon).is_ok()));
        found.sort_by_key(|enemy| map.distance(man.seat, enemy.seat));
        found
    }

    /// Whether he has anybody to use this word on. Weapons and places are public, and rounds are not.
    pub fn has_use_for(&self, map: Option<&View>, man: &Man, word: Word) -> bool {
        match (map, word) {
            (Some(map), Word::Contact) => !self.within_reach(map, man, None).is_empty(),
            (Some(map), Word::Fire) => {
                let longest = man.weapons.iter().max_by_key(|it| it.range);
                longest.is_some() && !self.within_reach(map, man, longest).is_empty()
            }
            _ => true,
        }
    }

    /// His own `move` trait replaces the word Move's inches, and shortens Delay's.
    pub fn profile(&self, profile: &mut Profile, ground: &Ground) {
        let Some(man) = self.men.find(profile.id) else { return };
        let word = self.phase.as_ref().map_or(Word::Move, |phase| phase.word);
        let usual = inches(ground, man.inches(word));
        profile.allowance = Some(match profile.allowance {
            _ if man.is_on_his_back() => Length(0),
            Some(own) if word == Word::Delay => own.min(usual),
            own => own.unwrap_or(usual),
        });
        profile.arm = if man.posture == Posture::Mounted { Arm::Horse } else { Arm::Foot };
        let posture = match man.posture {
            Posture::Mounted | Posture::Standing => None,
            Posture::Kneeling => Some("kneels"),
            Posture::Stomach => Some("prone"),
            Posture::Back => Some("down"),
        };
        let wound = (man.ce < FULL_CE).then(|| format!("CE {}", man.ce));
        let badges = wound.into_iter().chain(posture.map(str::to_owned));
        profile.badges = badges.filter(|_| man.is_alive()).collect();
    }
}
