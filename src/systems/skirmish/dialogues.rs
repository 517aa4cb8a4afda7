//! The questions that each verb asks. They see only the player's own view.

use super::deeds::{CONTACT_INCHES, Deed, cover_name};
use super::instructions::Instruction;
use super::man::{FULL_CE, Gun, Man, Posture, Secrets, Word};
use super::record::Fact;
use super::{Action, View};
use crate::engine::words::{all_of, capital, fold, some_of};
use crate::engine::{Ask, Choice, DialogueStop, Refusal, Seat, Set, Side, ensure, strong, text};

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
            Ok(())
        };
        let mut men: Vec<Own> = self.own().collect();
        // When nobody can, the first man's reason is given, so it should be one who has the word.
        men.sort_by_key(|own| self.fight.can_act(own.seat, own.secrets).is_err());
        let men = men.into_iter().map(|own| {
            Choice::new(own, &own.man.name)
                .unless(self.fight.can_act(own.seat, own.secrets))
                .unless(equipped(&own))
        });
        Ok((word, ask.one("man", format!("Who {}s?", deed.verb()), men)?))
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
    if wordless.is_empty() {
        return Ok(Action::Seal { others: None });
    }
    let as_before = wordless.iter().all(|own| own.secrets.last_word.is_some());
    let words = Word::ALL.map(|word| Choice::new(Some(word), word));
    let words = as_before.then(|| Choice::new(None, "Same as last turn")).into_iter().chain(words);
    let names = some_of(wordless.iter().map(|own| &own.man.name), 6);
    let others = ask.choose("others", format!("Seal with which word for {names}?"), words)?;
    Ok(Action::Seal { others })
}

pub fn fire(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (_, Own { seat, man, secrets }) = view.doer(ask, Word::Fire)?;
    let prompt = text!["At whom does ", strong(&man.name), " fire?"];
    let (target, enemy) = ask.one("target", prompt, view.targets(man.side))?;
    let guns = secrets.guns(man).map(|gun| {
        let (loaded, ready) = (gun.loaded(man), secrets.readiest(man) == Some(gun.place));
        gun_choice(gun).unless(loaded).marked(ready)
    });
    let gun = match secrets.guns(man).filter(|gun| gun.rounds > 0).count() {
        1 => ask.one("weapon", "Which weapon?", guns)?,
        _ => ask.preset("weapon", "Weapon", guns)?,
    };
    ask.note(format!(
        "{} fires his {} at {}, who must be within {}.",
        man.name,
        gun.kind.name,
        enemy.name,
        gun.kind.reach()
    ));
    let answers = [(false, "No"), (true, "Yes")].map(|(cover, answer)| {
        Choice::new(cover, format!("{answer}, {}", cover_name(cover)))
            .note(format!("{}+", view.fight.hits.shot(cover)))
            .marked(cover == enemy.in_cover)
    });
    let cover = ask.choose("cover", text!["Is ", strong(&enemy.name), " in cover?"], answers)?;
    if enemy.in_cover && !cover {
        ask.warn(text![strong(&enemy.name), " is recorded as in cover."], "He is in the open")?;
    }
    Ok(Action::Act { man: seat, deed: Deed::Fire { target, weapon: gun.place, cover } })
}

pub fn attack(view: &View, ask: &mut Ask) -> Result<Action, DialogueStop> {
    let (_, Own { seat, man, .. }) = view.doer(ask, Word::Contact)?;
    let near = format!(" attack? He must be within {CONTACT_INCHES} inches.");
    let prompt = text!["Whom does ", strong(&man.name), near];
    let (target, _) = ask.choose("target", prompt, view.targets(man.side))?;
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
    Ok(Action::Act { man: seat, deed: Deed::Move { posture, cover } })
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
    let answers = [
        Choice::new(Some(Instruction::Act { target: None }), "Act on the word"),
        Choice::new(Some(Instruction::Pass), "Pass"),
        Choice::new(None, "Ask me"),
    ];
    let mut instruction = ask.choose("answer", format!("On a card for {names}:"), answers)?;
    if let Some(Instruction::Act { target }) = &mut instruction {
        let enemies = view.fight.men().map(|(seat, man)| {
            let choice = Choice::new(Some(seat), &man.name);
            men.iter()
                .fold(choice, |choice, own| choice.unless(view.fight.enemy(own.man.side, seat)))
        });
        let prompt = "Whom to shoot at or attack? You vouch for the range.";
        *target = ask.one("target", prompt, enemies.chain([Choice::new(None, "Nobody")]))?;
    }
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
