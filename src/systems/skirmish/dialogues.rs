//! The questions that each verb asks. They see only the player's own view.

use super::deeds::{CONTACT_INCHES, Deed, cover_name};
use super::instructions::{Heading, Instruction};
use super::man::{FULL_CE, Gun, Man, Posture, Secrets, Word};
use super::record::Fact;
use super::street::Aim;
use super::tables::Weapon;
use super::{Action, View};
use crate::battle::map::{NONE, ask_move};
use crate::engine::words::{all_of, capital, fold, some_of};
use crate::engine::{
    Ask, Choice, DialogueStop, Refusal, Seat, Set, Side, ensure, refuse, strong, text,
};
use crate::map::{self, TooFar};

/// One of the player's own men.
#[derive(Clone, Copy)]
struct Own<'a> {
    man: &'a Man,
    secrets: &'a Secrets,
}

impl Own<'_> {
    fn choice(self) -> Choice<Self> {
        Choice::new(self, &self.man.name)
    }
}

impl Man {
    fn does(&self, deed: Deed) -> Action {
        Action::Act { man: self.seat, deed }
    }
}

impl View {
    fn own(&self) -> impl Iterator<Item = Own<'_>> {
        let own = self.fight.men.iter().filter(|man| self.viewer.runs(man.seat));
        own.filter_map(|man| Some(Own { man, secrets: self.secrets.get(&man.seat)? }))
    }

    fn living(&self) -> Vec<Own<'_>> {
        self.own().filter(|own| own.man.is_alive()).collect()
    }

    /// The player's living men who have no word yet.
    fn wordless(&self) -> Vec<Own<'_>> {
        self.living().into_iter().filter(|own| own.secrets.chosen(own.man).is_none()).collect()
    }

    fn targets(&self, of: Side) -> impl Iterator<Item = Choice<&Man>> {
        self.fight.men.iter().map(move |man| {
            let allowed = self.fight.enemy(of, man.seat);
            Choice::new(man, &man.name).note(format!("CE {}", man.ce)).unless(allowed)
        })
    }

    /// A man with nobody to use his word on is not asked, so that is the reason to give.
    fn can_act(&self, Own { man, secrets }: Own, word: Word) -> Result<(), Refusal> {
        if self.lacks_a_target(man, secrets) {
            ensure!(word == Word::Contact || !man.weapons.is_empty(), "{} is unarmed.", man.name);
            refuse!("{} has no enemy in reach and in sight.", man.name);
        }
        self.fight.can_act(man.seat, secrets)
    }

    /// The word of the open phase, and the man who is to do `deed` in it.
    fn doer(&self, ask: &mut Ask, deed: Word) -> Result<(Word, Own<'_>), DialogueStop> {
        let word = self.fight.card_for(&self.viewer, deed)?;
        // With a target named, the refusal is about that target.
        let is_aimed = matches!(deed, Word::Fire | Word::Contact);
        let map = self.map.as_deref().filter(|_| is_aimed && ask.draft.text("target").is_none());
        let equipped = |Own { man, secrets }| -> Result<(), Refusal> {
            let (name, needs_gun) = (&man.name, matches!(deed, Word::Fire | Word::Load));
            ensure!(!needs_gun || !man.weapons.is_empty(), "{name} is unarmed.");
            let gun = secrets.readiest(man).filter(|_| deed == Word::Fire);
            let is_loaded = deed != Word::Fire || gun.is_some();
            ensure!(is_loaded, "{name} has no rounds left. Load or Delay lets him reload.");
            let weapon = gun.and_then(|it| man.weapons.get(it));
            let reaches = |map| !self.fight.within_reach(map, man, weapon).is_empty();
            ensure!(map.is_none_or(reaches), "{name} has no enemy in reach and in sight.");
            Ok(())
        };
        let can_act = |own: &Own| self.can_act(*own, word);
        let mut men: Vec<Own> = self.own().collect();
        // When nobody can, the first man's reason is given, so it should be one who has the word.
        men.sort_by_key(|own| can_act(own).is_err());
        let men = men.into_iter().map(|it| it.choice().unless(can_act(&it)).unless(equipped(it)));
        Ok((word, ask.one("man", format!("Who {}s?", deed.verb()), men)?))
    }

    /// Only those who can be hit, the nearest first, each with his range and the chance.
    fn targets_on(
        &self,
        map: &map::View,
        man: &Man,
        weapon: Option<&Weapon>,
    ) -> Vec<Choice<(Seat, bool)>> {
        let mut men = Vec::from_iter(self.fight.men.iter());
        men.sort_by_key(|other| map.distance(man.seat, other.seat));
        let choice = |enemy: &Man| {
            let seat = enemy.seat;
            let aim =
                self.fight.enemy(man.side, seat).and_then(|_| Aim::of(map, man, enemy, weapon));
            let cover = weapon.is_some() && aim.as_ref().is_ok_and(|it| it.cover);
            let needs = weapon.map_or(self.fight.hits.contact, |_| self.fight.hits.shot(cover));
            let (chance, behind) = ((11 - needs) * 10, if cover { ", cover" } else { "" });
            let note = aim.as_ref().map(|it| format!("{}{behind}, {chance}%", it.range));
            Choice::new((seat, cover), &enemy.name).note(note.unwrap_or_default()).unless(aim)
        };
        men.into_iter().map(choice).collect()
    }

    /// Whom these men shoot or attack when they act by themselves, and on a map where they move.
    fn instruction(&self, ask: &mut Ask, men: &[Own]) -> Result<Instruction, DialogueStop> {
        let enemies = self.fight.men.iter().map(|it| {
            let is_enemy = |own: &Own| self.fight.enemy(own.man.side, it.seat).map(drop);
            Choice::new((Some(it.seat), false), &it.name).unless(men.iter().try_for_each(is_enemy))
        });
        let enemies = enemies.chain([Choice::new((None, false), "Nobody")]);
        if self.map.is_none() {
            ensure!(!ask.has("moves"), "“moves” is for a game with a map. Leave it out.");
            let prompt = "Whom to shoot at or attack? You vouch for the range.";
            let (target, nearest) = ask.one("target", prompt, enemies)?;
            return Ok(Instruction::Act { target, nearest, heading: Heading::Stay });
        }
        let headings = [
            (Heading::Toward, "Toward him"),
            (Heading::IntoCover, "Into cover"),
            (Heading::Stay, "Nowhere"),
        ];
        let heading =
            ask.preset("moves", "Moves", headings.map(|(it, label)| Choice::new(it, label)))?;
        let nearest = Choice::new((None, true), "The nearest enemy").marked(true);
        let targets = [nearest].into_iter().chain(enemies);
        let (target, nearest) = ask.choose("target", "Whom to shoot at or attack?", targets)?;
        Ok(Instruction::Act { target, nearest, heading })
    }
}

pub fn word(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.fight.giving_words(&view.viewer)?;
    let next = view.wordless().first().map(|own| own.man.seat);
    let men = view.own().map(|own| {
        own.choice()
            .note(own.secrets.chosen(own.man).map_or("", Word::name))
            .marked(Some(own.man.seat) == next)
            .unless(own.man.alive())
    });
    // Going down the list unasked makes it one tap a man.
    let Own { man, secrets } = match next {
        Some(_) if view.living().len() > 1 => ask.preset("man", "Word for", men)?,
        _ => ask.one("man", "To change a word, choose the man.", men)?,
    };
    let words = Word::ALL.map(|word| {
        Choice::new(word, word).marked(secrets.word == Some(word)).unless(man.can_take(word))
    });
    let word = ask.choose("word", text!["Which word for ", strong(&man.name), "?"], words)?;
    Ok(Action::Word { man: man.seat, word })
}

pub fn seal(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.fight.unsealed(&view.viewer)?;
    let wordless = view.wordless();
    let mut others = None;
    if !wordless.is_empty() {
        let as_before = wordless.iter().all(|own| own.secrets.last_word.is_some());
        let words = Word::ALL.map(|word| Choice::new(Some(word), word));
        let words =
            as_before.then(|| Choice::new(None, "Same as last turn")).into_iter().chain(words);
        let names = some_of(wordless.iter().map(|own| &own.man.name), 6);
        others = ask.choose("others", format!("Seal with which word for {names}?"), words)?;
    }
    let mut instruction = None;
    if ask.draft.number("instruct").map_or(ask.has("target") || ask.has("moves"), |on| on != 0) {
        ask.note("This turn your men act on their words by themselves, so nobody waits for you.");
        instruction = Some(view.instruction(ask, &view.living())?);
    }
    Ok(Action::Seal { others, instruction })
}

pub fn fire(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (_, Own { man, secrets }) = view.doer(ask, Word::Fire)?;
    let prompt = text!["At whom does ", strong(&man.name), " fire?"];
    let guns = secrets.guns(man).map(|gun| {
        let (loaded, ready) = (gun.loaded(man), secrets.readiest(man) == Some(gun.place));
        gun_choice(gun).unless(loaded).marked(ready)
    });
    let pick_gun = |ask: &mut Ask| match secrets.guns(man).filter(|gun| gun.rounds > 0).count() {
        1 => ask.one("weapon", "Which weapon?", guns),
        _ => Ok(ask.preset("weapon", "Weapon", guns)?),
    };
    let answers = |marked| {
        [(false, "No"), (true, "Yes")].map(|(cover, answer)| {
            Choice::new(cover, format!("{answer}, {}", cover_name(cover)))
                .note(format!("{}+", view.fight.hits.shot(cover)))
                .marked(cover == marked)
        })
    };
    let shot = |target, gun: Gun, cover| man.does(Deed::Fire { target, weapon: gun.place, cover });
    if let Some(map) = &view.map {
        let gun = pick_gun(ask)?;
        let targets = view.targets_on(map, man, Some(gun.kind));
        if targets.iter().all(|it| !it.offer.is_open()) && !ask.has("target") {
            return Err(ask.stall("target", Refusal(format!("His {} reaches nobody.", gun.name))));
        }
        let (target, mut cover) = ask.choose("target", prompt, targets)?;
        if ask.has("cover") {
            cover = ask.choose("cover", "Is he in cover?", answers(cover))?;
            confirm_cover(ask, &view.fight.men[target], cover)?;
        }
        return Ok(shot(target, gun, cover));
    }
    let enemy = ask.one("target", prompt, view.targets(man.side))?;
    let gun = pick_gun(ask)?;
    let (name, weapon, reach) = (&man.name, &gun.kind.name, gun.kind.reach());
    ask.note(format!("{name} fires his {weapon} at {}, who must be within {reach}.", enemy.name));
    let prompt = text!["Is ", strong(&enemy.name), " in cover?"];
    let cover = ask.choose("cover", prompt, answers(enemy.in_cover))?;
    confirm_cover(ask, enemy, cover)?;
    Ok(shot(enemy.seat, gun, cover))
}

/// A shot cannot be undone, so one that denies the target's recorded cover is confirmed first.
fn confirm_cover(ask: &mut Ask, enemy: &Man, cover: bool) -> Result<(), DialogueStop> {
    if enemy.in_cover && !cover {
        ask.warn(text![strong(&enemy.name), " is recorded as in cover."], "He is in the open")?;
    }
    Ok(())
}

pub fn attack(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (_, Own { man, .. }) = view.doer(ask, Word::Contact)?;
    let prompt = text!["Whom does ", strong(&man.name), " attack?"];
    let near = format!(" He must be within {CONTACT_INCHES} inches.");
    let target = match &view.map {
        Some(map) => ask.choose("target", prompt, view.targets_on(map, man, None))?.0,
        None => ask.choose("target", prompt.and(near), view.targets(man.side))?.seat,
    };
    Ok(man.does(Deed::Attack { target }))
}

pub fn movement(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (word, Own { man, .. }) = view.doer(ask, Word::Move)?;
    let ends = Posture::ALL.map(|posture| {
        let label = match (man.posture, posture) {
            (Posture::Back, Posture::Stomach) => "Roll over",
            (before, after) if before == after => "As he is",
            (_, Posture::Mounted) => "Mount",
            (Posture::Mounted, Posture::Standing) => "Dismount",
            (_, Posture::Standing) => "Stand",
            (_, Posture::Kneeling) => "Kneel",
            (_, Posture::Stomach) => "Lie down",
            (_, Posture::Back) => "On his back",
        };
        Choice::new(posture, label).unless(man.can_end(word, posture))
    });
    let mut ends = Vec::from(ends);
    ends.sort_by_key(|end| end.value != man.posture);
    if let Some(map) = view.map.as_ref().filter(|_| !man.is_on_his_back()) {
        let posture = match word == Word::Move || ask.has("posture") {
            true => ask.preset("posture", "Ends", ends)?,
            false => man.posture,
        };
        let cover = ask.draft.number("cover").is_some_and(|on| on != 0);
        let prompt = text!["Where does ", strong(&man.name), " go?"];
        let to = ask_move(map, ask, prompt, &[man.seat], TooFar::Refuse)?.pop();
        return Ok(man.does(Deed::Move { posture, cover, to }));
    }
    ensure!(view.map.is_some() || !(ask.has("to") || ask.has("facing")), "{NONE}");
    let (cover, posture) = if man.is_on_his_back() {
        let prompt = text![strong(&man.name), " is on his back."];
        let roll = if ask.draft.typed {
            ask.one("posture", prompt, ends)
        } else {
            ask.choose("posture", prompt, ends)
        };
        (man.in_cover, roll?)
    } else {
        let cover = ask.switch("cover", "In cover", man.in_cover);
        let how = format!(" is {}, and moves up to {} inches.", man.posture, man.inches(word));
        let prompt = text![strong(&man.name), how, " How does he end?"];
        // The rest of the move is good, so it is kept.
        if let Some(typed) = ask.draft.text("posture").filter(|_| !man.owns_horse)
            && fold(typed).starts_with("mount")
            && man.posture != Posture::Mounted
        {
            ask.note(format!("{} owns no horse.", man.name));
            ask.draft.answers.remove("posture");
        }
        (cover, ask.choose("posture", prompt, ends)?)
    };
    Ok(man.does(Deed::Move { posture, cover, to: None }))
}

pub fn load(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (_, Own { man, secrets }) = view.doer(ask, Word::Load)?;
    let prompt = text!["Which weapon does ", strong(&man.name), " reload?"];
    let gun = ask.one("weapon", prompt, secrets.guns(man).map(gun_choice))?;
    Ok(man.does(Deed::Load { weapon: gun.place }))
}

fn gun_choice(gun: Gun) -> Choice<Gun> {
    let (name, rounds) = (gun.name.clone(), format!("{}/{}", gun.rounds, gun.kind.holds));
    Choice::new(gun, name).note(rounds)
}

pub fn pass(view: &View, _: &mut Ask) -> Result<Action, DialogueStop> {
    view.fight.answering(&view.viewer)?;
    Ok(Action::Pass)
}

pub fn instruct(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.fight.has_men(&view.viewer)?;
    let living = view.living();
    let choices = living.iter().map(|own| own.choice());
    let men = match living.len() {
        1 => living.clone(),
        all => {
            let sets = vec![Set::new("All", 0..all)];
            ask.many("men", "Standing instructions for whom?", choices, 1..=all, sets)?
        }
    };
    let names = all_of(men.iter().map(|own| &own.man.name));
    ask.note("An instruction is secret, and answers every card at once until you change it.");
    let answers = [(Some(true), "Act on the word"), (Some(false), "Pass"), (None, "Ask me")];
    let answers = answers.map(|(acts, label)| Choice::new(acts, label));
    let instruction = match ask.choose("answer", format!("On a card for {names}:"), answers)? {
        Some(true) => Some(view.instruction(ask, &men)?),
        Some(false) => Some(Instruction::Pass),
        None => None,
    };
    Ok(Action::Instruct { men: men.iter().map(|own| own.man.seat).collect(), instruction })
}

pub fn record(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let View { fight, viewer, .. } = view;
    ensure!(viewer.umpire || !viewer.seats.is_empty(), "You have no men in this fight.");
    let men = fight.men.iter();
    let men = men.map(|it| Choice::new(it, &it.name).unless(fight.recordable(viewer, it.seat)));
    let man = ask.one("man", "Record something about whom?", men)?;
    let news = |fact, label: &str, is_known: bool| {
        let already = Refusal(format!("{} is {label} already.", man.name));
        let is_news = if is_known { Err(already) } else { Ok(()) };
        Choice::new(Some(fact), capital(label)).unless(man.alive()).unless(is_news)
    };
    let mut facts = vec![Choice::new(None, "New CE"), news(Fact::Ce(0), "dead", false)];
    facts.extend([true, false].map(|is| news(Fact::Cover(is), cover_name(is), is == man.in_cover)));
    facts.extend(Posture::ALL.map(|is| news(Fact::Posture(is), is.name(), is == man.posture)));
    let prompt = text![strong(&man.name), format!(": {}. What is true now?", man.condition())];
    let fact =
        if ask.has("ce") && !ask.has("event") { None } else { ask.one("event", prompt, facts)? };
    ensure!(
        fact.is_none() || !ask.has("ce"),
        "Record one thing at a time: leave out “event” or “ce”."
    );
    let fact = match fact {
        Some(fact) => fact,
        None => {
            let prompt = format!("What is {}’s CE now? It was {}.", man.name, man.ce);
            Fact::Ce(ask.number("ce", prompt, 0..=FULL_CE as i32)?.unsigned_abs())
        }
    };
    Ok(Action::Record { man: man.seat, fact })
}
