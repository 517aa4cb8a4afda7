//! Giving each ability of an attack to its stage, wherever it was typed.

use super::ability::Ability;
use super::attack::Attack;
use super::cursor::Cursor;
use super::{Result, pool};
use crate::dice::count::{Count, Critical, Damage, Stage, Step};
use crate::dice::die::{Die, Faces};
use crate::dice::syntax::{Expr, Operator, Pool, Reroll};
use crate::engine::{ensure, refuse};

const WHOLE: &str = "as in 10d6 hit 3+ wound 4+ save 5+";

pub fn assemble(attack: Attack, cursor: Cursor) -> Result<Pool> {
    let Attack { mut pool, mut stages, abilities, is_named } = attack;
    let die = &pool.die;
    // The pool's reroll is the first stage's, and is given back once the stages are settled.
    stages[0].reroll = pool.reroll.take();
    for stage in &mut stages {
        stage.target = stage.target.opened(die);
    }
    // Bonuses come first, since they decide which dice are failures.
    for (_, ability) in &abilities {
        let (step, bonus) = match *ability {
            Ability::Bonus(step, bonus) => (step, bonus),
            Ability::Piercing(by) if by > 0 && !has_only_invulnerable(&stages) => (Step::Save, -by),
            _ => continue,
        };
        let stage = named(&mut stages, step)?;
        stage.bonus = Operator::Add.apply(stage.bonus, bonus)?;
    }

    let highest = Faces::exactly(die.highest());
    let stated = abilities
        .iter()
        .find_map(|(_, it)| if let Ability::Critical(faces) = it { Some(*faces) } else { None });
    let hits = stated.unwrap_or(highest);
    let mut damage = None;
    for (follows, ability) in abilities {
        match ability {
            Ability::Reroll(asked) => {
                // In `10d6 4+ reroll wounds`, the one target is the roll to wound.
                let is_lone = !is_named && stages.len() == 1;
                let named = asked.steps.iter().map(|&step| place_of(&stages, step));
                let places = if is_lone || asked.steps.is_empty() {
                    vec![follows]
                } else {
                    named.collect::<Result<_>>()?
                };
                for place in places {
                    let reroll = asked.resolved(Some(stages[place].successes()), die)?;
                    pool::set_reroll(cursor, &mut stages[place].reroll, reroll)?;
                }
            }
            Ability::TwinLinked => {
                let wound = named(&mut stages, Step::Wound)?;
                let reroll = Reroll { faces: wound.successes().failures(), until_gone: false };
                pool::set_reroll(cursor, &mut wound.reroll, reroll)?;
            }
            Ability::Sustained(extra) => {
                add_extra(critical(named(&mut stages, Step::Hit)?, hits, die)?, extra)?
            }
            Ability::Extra(faces, extra) => {
                add_extra(critical(&mut stages[follows], faces, die)?, Expr::Number(extra))?
            }
            Ability::Lethal => critical(named(&mut stages, Step::Hit)?, hits, die)?.skips = true,
            Ability::Devastating => {
                critical(named(&mut stages, Step::Wound)?, highest, die)?.skips = true
            }
            Ability::Damage(each) => {
                let typed_after = stages.len() - 1 - follows;
                ensure!(
                    damage.replace((each, typed_after)).is_none(),
                    "An attack takes one amount of damage."
                );
            }
            Ability::Bonus(..) | Ability::Piercing(_) | Ability::Critical(_) => {}
        }
    }
    let mut criticals = stages.iter().filter_map(|stage| stage.critical.as_ref());
    ensure!(
        stated.is_none() || criticals.any(|critical| critical.faces == hits),
        "Say what a critical hit does, as in 10d6 hit 3+ crit 5+ sustained 1."
    );
    keep_the_better_save(&mut stages, die);
    pool.reroll = stages[0].reroll.take();
    let damage = damage
        .map(|(each, typed_after)| Damage { each, place: damage_place(&stages, typed_after) });
    let count = Count { stages, damage };
    can_be_rolled(&pool, &count, cursor)?;
    Ok(Pool { count: Some(count), ..pool })
}

fn place_of(stages: &[Stage], step: Step) -> Result<usize> {
    let Some(place) = stages.iter().position(|stage| stage.step == step) else {
        let name = step.word();
        refuse!(
            "That rule changes the {name} stage, and this roll has none. Name each stage, {WHOLE}."
        )
    };
    Ok(place)
}

fn named(stages: &mut [Stage], step: Step) -> Result<&mut Stage> {
    Ok(&mut stages[place_of(stages, step)?])
}

fn has_only_invulnerable(stages: &[Stage]) -> bool {
    place_of(stages, Step::Save).is_err() && place_of(stages, Step::Invulnerable).is_ok()
}

fn critical<'a>(stage: &'a mut Stage, faces: Faces, die: &Die) -> Result<&'a mut Critical> {
    ensure!(
        !stage.step.is_save(),
        "A save has no extra successes. Put that rule after the stage that it changes."
    );
    let sides = die.sides_showing(faces);
    ensure!(
        sides > 0 && faces.shared_on(stage.successes(), die) == sides,
        "That rule is for dice that show {faces}, which do not all succeed here."
    );
    let critical = stage.critical.get_or_insert(Critical { faces, extra: None, skips: false });
    ensure!(critical.faces == faces, "The critical rules of one stage must be for the same faces.");
    Ok(critical)
}

fn add_extra(critical: &mut Critical, extra: Expr) -> Result<()> {
    ensure!(
        critical.extra.replace(extra).is_none(),
        "One stage takes one rule for extra successes."
    );
    Ok(())
}

/// An invulnerable save is taken instead of the armour's, never as well.
fn keep_the_better_save(stages: &mut Vec<Stage>, die: &Die) {
    if let (Ok(armour), Ok(invulnerable)) =
        (place_of(stages, Step::Save), place_of(stages, Step::Invulnerable))
    {
        let sides = |place: usize| die.sides_showing(stages[place].successes());
        stages.remove(if sides(invulnerable) > sides(armour) { armour } else { invulnerable });
    }
}

/// Damage is dealt after the saves. Feel no pain, and a ward typed after it, go point by point.
fn damage_place(stages: &[Stage], typed_after: usize) -> usize {
    let by_point = stages.iter().skip(1).rev().enumerate().take_while(|(from_end, stage)| {
        stage.step == Step::FeelNoPain || (stage.step == Step::Ward && *from_end < typed_after)
    });
    stages.len() - by_point.count()
}

fn can_be_rolled(pool: &Pool, count: &Count, cursor: Cursor) -> Result<()> {
    for (place, stage) in count.stages.iter().enumerate() {
        // A save that cannot be made is how a wargamer says that there is none.
        ensure!(
            place == 0 || stage.step.is_save() || pool.die.sides_showing(stage.successes()) > 0,
            "Nothing gets through {}: no face is {}.",
            cursor.so_far(),
            stage.successes()
        );
        let Some(critical) = &stage.critical else { continue };
        ensure!(
            place > 0 || (pool.explode.is_none() && pool.keeps.is_empty()),
            "Dice that are exploded, kept or dropped cannot also have critical hits."
        );
        let is_skippable = |next: &Stage| match stage.step {
            Step::Wound => matches!(next.step, Step::Save | Step::Invulnerable),
            _ => next.step == Step::Wound,
        };
        ensure!(
            !critical.skips || count.stages.get(place + 1).is_none_or(is_skippable),
            "Lethal hits skip the wound stage and devastating wounds the save, so that stage must come next, {WHOLE}."
        );
    }
    ensure!(
        count.amounts().all(|amount| amount.words().is_empty()),
        "Dice with words on them are tallied, and cannot give an amount."
    );
    Ok(())
}
