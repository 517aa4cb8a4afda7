//! The questions that each verb asks. They see only the player's own view.

use super::deeds::{CONTACT_INCHES, Deed, cover_name};
use super::instructions::{Heading, Instruction};
use super::man::{FULL_CE, Gun, Man, Posture, Secrets, Word};
use super::record::Fact;
use super::street::Aim;
use super::tables::Weapon;
use super::{Action, View};
use crate::battle::map::ask_move;
use crate::engine::words::{all_of, capital, fold, some_of};
use crate::engine::{Ask, Choice, DialogueStop, Refusal, Seat, Set, Side, ensure, strong, text};
use crate::map::{self, TooFar};

/// One of the player's own men.
#[derive(Clone, Copy)]
struct Own<'a> {
    seat: Seat,
    man: &'a Man,
    secrets: &'a Secrets,
}

impl View {
    fn own(&self) -> impl Iterator<Item = Own<'_>> {
        let his = self.fight.men().filter(|(seat, _)| self.viewer.runs(*seat));
        his.filter_map(|(seat, man)| Some(Own { seat, man, secrets: self.secrets.get(&seat)? }))
    }

    /// His living men who have no word yet.
    fn wordless(&self) -> impl Iterator<Item = Own<'_>> {
        self.own().filter(|own| own.man.is_alive() && own.secrets.chosen(own.man).is_none())
    }

    fn targets(&self, of: Side) -> impl Iterator<Item = Choice<(Seat, &Man)>> {
        self.fight.men().map(move |(seat, man)| {
            Choice::new((seat, man), &man.name)
                .note(format!("CE {}", man.ce))
                .unless(self.fight.enemy(of, seat))
        })
    }

    /// The word of the open phase, and the man who is to do `deed` in it.
    fn doer(&self, ask: &mut Ask, deed: Word) -> Result<(Word, Own<'_>), DialogueStop> {
        let word = self.fight.card_for(&self.viewer, deed)?;
        let equipped = |own: &Own| -> Result<(), Refusal> {
            let needs_gun = matches!(deed, Word::Fire | Word::Load);
            ensure!(!needs_gun || !own.man.weapons.is_empty(), "{} is unarmed.", own.man.name);
            let loaded = deed != Word::Fire || own.secrets.readiest(own.man).is_some();
            ensure!(loaded, "{} has no rounds left. Load or Delay lets him reload.", own.man.name);
            let Some(map) =
                self.map.as_deref().filter(|_| matches!(deed, Word::Fire | Word::Contact))
            else {
                return Ok(());
            };
            let gun = own.secrets.readiest(own.man).filter(|_| deed == Word::Fire);
            let targets =
                self.fight.within_reach(map, own.man, gun.and_then(|it| own.man.weapons.get(it)));
            // With a target named, the refusal is about that target.
            ensure!(
                !targets.is_empty() || ask.draft.text("target").is_some(),
                "{} has no enemy in reach and in sight.",
                own.man.name
            );
            Ok(())
        };
        let mut men: Vec<Own> = self.own().collect();
        // When nobody can, the first man's reason is given, so it should be one who has the word.
        men.sort_by_key(|own| self.fight.can_act(own.seat, own.secrets).is_err());
        let men = Vec::from_iter(men.into_iter().map(|own| {
            Choice::new(own, &own.man.name)
                .unless(self.fight.can_act(own.seat, own.secrets))
                .unless(equipped(&own))
        }));
        Ok((word, ask.one("man", format!("Who {}s?", deed.verb()), men)?))
    }

    /// Only those who can be hit, the nearest first, each with his range and the chance.
    fn targets_on(
        &self,
        map: &map::View,
        man: &Man,
        weapon: Option<&Weapon>,
    ) -> Vec<Choice<(Seat, bool)>> {
        let mut men = Vec::from_iter(self.fight.men());
        men.sort_by_key(|(seat, _)| map.distance(man.seat, *seat));
        let choice = |(seat, enemy): (Seat, &Man)| {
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
        let enemies = self.fight.men().map(|(seat, man)| {
            let choice = Choice::new((Some(seat), false), &man.name);
            men.iter()
                .fold(choice, |choice, own| choice.unless(self.fight.enemy(own.man.side, seat)))
        });
        let enemies = enemies.chain([Choice::new((None, false), "Nobody")]);
        if self.map.is_none() {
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
        let targets = [Choice::new((None, true), "The nearest enemy").marked(true)]
            .into_iter()
            .chain(enemies);
        let (target, nearest) = ask.choose("target", "Whom to shoot at or attack?", targets)?;
        Ok(Instruction::Act { target, nearest, heading })
    }
}

pub fn word(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.fight.giving_words(&view.viewer)?;
    let next = view.wordless().next().map(|own| own.seat);
    let men = view.own().map(|own| {
        Choice::new(own, &own.man.name)
            .note(own.secrets.chosen(own.man).map_or("", Word::name))
            .marked(Some(own.seat) == next)
            .unless(own.man.alive())
    });
    // Going down the list unasked makes it one tap a man.
    let several = view.own().filter(|own| own.man.is_alive()).count() > 1;
    let Own { seat, man, secrets } = match next {
        Some(_) if several => ask.preset("man", "Word for", men)?,
        _ => ask.one("man", "To change a word, choose the man.", men)?,
    };
    let words = Word::ALL.map(|word| {
        Choice::new(word, word).marked(secrets.word == Some(word)).unless(man.can_take(word))
    });
    let word = ask.choose("word", text!["Which word for ", strong(&man.name), "?"], words)?;
    Ok(Action::Word { man: seat, word })
}

pub fn seal(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    view.fight.unsealed(&view.viewer)?;
    let wordless: Vec<Own> = view.wordless().collect();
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
        let living = Vec::from_iter(view.own().filter(|own| own.man.is_alive()));
        instruction = Some(view.instruction(ask, &living)?);
    }
    Ok(Action::Seal { others, instruction })
}

pub fn fire(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (_, Own { seat, man, secrets }) = view.doer(ask, Word::Fire)?;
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
    if let Some(map) = &view.map {
        let gun = pick_gun(ask)?;
        let targets = view.targets_on(map, man, Some(gun.kind));
        if targets.iter().all(|it| !it.offer.is_open()) && !ask.has("target") {
            return Err(ask.stall("target", Refusal(format!("His {} reaches nobody.", gun.name))));
        }
        let (target, mut cover) = ask.choose("target", prompt, targets)?;
        if ask.has("cover") {
            cover = ask.choose("cover", "Is he in cover?", answers(cover))?;
        }
        return Ok(Action::Act {
            man: seat,
            deed: Deed::Fire { target, weapon: gun.place, cover },
        });
    }
    let (target, enemy) = ask.one("target", prompt, view.targets(man.side))?;
    let gun = pick_gun(ask)?;
    ask.note(format!(
        "{} fires his {} at {}, who must be within {}.",
        man.name,
        gun.kind.name,
        enemy.name,
        gun.kind.reach()
    ));
    let prompt = text!["Is ", strong(&enemy.name), " in cover?"];
    let cover = ask.choose("cover", prompt, answers(enemy.in_cover))?;
    if enemy.in_cover && !cover {
        ask.warn(text![strong(&enemy.name), " is recorded as in cover."], "He is in the open")?;
    }
    Ok(Action::Act { man: seat, deed: Deed::Fire { target, weapon: gun.place, cover } })
}

pub fn attack(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (_, Own { seat, man, .. }) = view.doer(ask, Word::Contact)?;
    let prompt = text!["Whom does ", strong(&man.name), " attack?"];
    let near = format!(" He must be within {CONTACT_INCHES} inches.");
    let target = match &view.map {
        Some(map) => ask.choose("target", prompt, view.targets_on(map, man, None))?.0,
        None => ask.choose("target", prompt.and(near), view.targets(man.side))?.0,
    };
    Ok(Action::Act { man: seat, deed: Deed::Attack { target } })
}

pub fn movement(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (word, Own { seat, man, .. }) = view.doer(ask, Word::Move)?;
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
        let to = ask_move(map, ask, prompt, &[seat], TooFar::Refuse)?.pop();
        return Ok(Action::Act { man: seat, deed: Deed::Move { posture, cover, to } });
    }
    ensure!(view.map.is_some() || !ask.has("to"), "{}", crate::battle::map::NONE);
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
    Ok(Action::Act { man: seat, deed: Deed::Move { posture, cover, to: None } })
}

pub fn load(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (_, Own { seat, man, secrets }) = view.doer(ask, Word::Load)?;
    let prompt = text!["Which weapon does ", strong(&man.name), " reload?"];
    let gun = ask.one("weapon", prompt, secrets.guns(man).map(gun_choice))?;
    Ok(Action::Act { man: seat, deed: Deed::Load { weapon: gun.place } })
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
    let living: Vec<Own> = view.own().filter(|own| own.man.is_alive()).collect();
    let choices = living.iter().map(|own| Choice::new(*own, &own.man.name));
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
    Ok(Action::Instruct { men: men.iter().map(|own| own.seat).collect(), instruction })
}

pub fn record(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let View { fight, viewer, .. } = view;
    ensure!(viewer.umpire || !viewer.seats.is_empty(), "You have no men in this fight.");
    let men = fight.men().map(|(seat, man)| {
        Choice::new((seat, man), &man.name).unless(fight.recordable(viewer, seat))
    });
    let (seat, man) = ask.one("man", "Record something about whom?", men)?;
    let news = |fact, label: &str, known: bool| {
        let already = Refusal(format!("{} is {label} already.", man.name));
        Choice::new(Some(fact), capital(label)).unless(man.alive()).unless(if known {
            Err(already)
        } else {
            Ok(())
        })
    };
    let mut facts = vec![Choice::new(None, "New CE"), news(Fact::Ce(0), "dead", false)];
    facts.extend([true, false].map(|is| news(Fact::Cover(is), cover_name(is), is == man.in_cover)));
    facts
        .extend(Posture::ALL.map(|is| news(Fact::Posture(is), &is.to_string(), is == man.posture)));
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
    Ok(Action::Record { man: seat, fact })
}
