//! A player who taps at random on whatever he is offered.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::battle::{Rules, View};
use crate::engine::ask::{Answer, Control, Draft, Question, Setting, Upload, open};
use crate::engine::{Ask, DialogueStop, Spec, Weight};

/// The head of a one-pixel GIF.
const PICTURE: &[u8] = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;";

/// The verbs and shortcuts that do not refuse him at once.
pub fn on_offer(rules: &dyn Rules, view: &dyn View) -> Vec<(&'static Spec, Draft)> {
    let verbs = rules.verbs();
    let shortcuts = view.panel().shortcuts.into_iter().map(|shortcut| {
        let spec = *verbs.iter().find(|spec| spec.name == shortcut.verb).expect("a known verb");
        (spec, Draft::of_shortcut(spec, &shortcut).unwrap())
    });
    let all = shortcuts.chain(verbs.iter().map(|spec| (*spec, Draft::default())));
    all.filter(|(spec, draft)| {
        !matches!(view.ask(&mut Ask::dry_run(spec, draft.clone())), Err(DialogueStop::Refused(_)))
    })
    .collect()
}

/// Picks a verb and answers its questions. `None` if there is none, or a free answer was refused.
pub fn tap(rules: &dyn Rules, view: &dyn View, rng: &mut ChaCha8Rng) -> Option<Value> {
    let offered = on_offer(rules, view);
    let likelihood = |(spec, _): &(&Spec, Draft)| match spec.weight {
        Weight::Inline | Weight::Main => 8,
        Weight::Plain => 4,
        Weight::Rare | Weight::Unlisted => 1,
    };
    let (spec, draft) = offered.choose_weighted(rng, likelihood).ok()?.clone();
    answer_all(spec, draft, &|ask| view.ask(ask), rng)
}

pub fn tap_if_offered(
    spec: &'static Spec,
    draft: Draft,
    dialogue: &dyn Fn(&mut Ask) -> Result<Value, DialogueStop>,
    rng: &mut ChaCha8Rng,
) -> Option<Value> {
    let opening = dialogue(&mut Ask::dry_run(spec, draft.clone()));
    (!matches!(opening, Err(DialogueStop::Refused(_))))
        .then(|| answer_all(spec, draft, dialogue, rng))?
}

fn answer_all(
    spec: &'static Spec,
    mut draft: Draft,
    dialogue: &dyn Fn(&mut Ask) -> Result<Value, DialogueStop>,
    rng: &mut ChaCha8Rng,
) -> Option<Value> {
    let mut free_answer = false;
    for _ in 0..50 {
        let mut ask = Ask::new(spec, draft);
        let question = match dialogue(&mut ask) {
            Ok(action) => return Some(action),
            Err(DialogueStop::Asks(question)) if is_stalled(&question) => return None,
            Err(DialogueStop::Asks(question)) => question,
            Err(DialogueStop::Refused(_)) if free_answer => return None,
            Err(DialogueStop::Refused(refusal)) => {
                panic!("{} offered what it refuses: {refusal}", spec.name)
            }
        };
        draft = ask.draft;
        free_answer = answer(&question, &mut draft, rng);
    }
    panic!("{} asks without end", spec.name)
}

fn is_stalled(question: &Question) -> bool {
    matches!(&question.control, Control::One { offers, .. } if offers.is_empty())
}

/// Returns whether the dialogue may fairly refuse the answer, as it may too few cards.
fn answer(question: &Question, draft: &mut Draft, rng: &mut ChaCha8Rng) -> bool {
    let mut give = |arg: &'static str, answer| draft.answers.insert(arg, answer);
    if let Some(setting) = question.settings.choose(rng).filter(|_| rng.random_ratio(1, 3)) {
        match setting {
            Setting::Switch { arg, on, .. } => give(arg, Answer::Number((!on).into())),
            Setting::Dial { arg, value, min, max, .. } => {
                let turned = (value + rng.random_range(-1..=1)).clamp(*min, *max);
                give(arg, Answer::Number(turned.into()))
            }
            Setting::Preset { arg, offers, .. } => {
                give(arg, Answer::Picked(vec![*open(offers).choose(rng).unwrap()]))
            }
        };
        return true;
    }
    match &question.control {
        Control::One { arg, offers } => {
            give(arg, Answer::Picked(vec![*open(offers).choose(rng).unwrap()]));
        }
        Control::Many { arg, sets, .. } if !sets.is_empty() && rng.random_ratio(2, 3) => {
            give(arg, Answer::Picked(sets.choose(rng).unwrap().places.clone()));
        }
        Control::Many { arg, offers, min, max, .. } => {
            let mut places = open(offers);
            places.shuffle(rng);
            places.truncate(rng.random_range(*min..=*max));
            give(arg, Answer::Picked(places));
            return true;
        }
        Control::Confirm { .. } => draft.confirmed += 1,
        Control::Form { fields } => {
            for field in fields {
                let blank = !field.required && rng.random();
                give(
                    field.arg,
                    Answer::Typed(if blank { String::new() } else { field.example.clone() }),
                );
            }
            return true;
        }
        Control::File { arg } => {
            give(arg, Answer::File(Upload { name: "map.gif".into(), bytes: PICTURE.into() }));
        }
        Control::User { .. } => panic!("a system knows seats, not users"),
    }
    false
}
