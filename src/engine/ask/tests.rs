use super::*;
use crate::engine::Arg;

const PAY: Spec = Spec::new("pay", "Pay", "").args(&[
    Arg::choice("unit", ""),
    Arg::switch("near", ""),
    Arg::choice("cards", ""),
]);

fn pay(ask: &mut Ask) -> Result<(&'static str, bool, Vec<&'static str>), DialogueStop> {
    let units = ["1st Ligne", "10th Ligne", "Guard", "Guns"].map(|name| {
        let allowed = if name == "Guns" { Err(Refusal::new("They have fired.")) } else { Ok(()) };
        Choice::new(name, name).unless(allowed)
    });
    let unit = ask.one("unit", "Which unit?", units)?;
    let near = ask.switch("near", "Near", false);
    let hand = ["7♠", "7♠", "Q♥"].map(|card| Choice::new(card, card));
    let cards = ask.many("cards", "Which cards?", hand, 1..=2, vec![])?;
    ask.confirm("Sure?", "Pay")?;
    Ok((unit, near, cards))
}

fn typed(line: &str) -> Result<(&'static str, bool, Vec<&'static str>), DialogueStop> {
    pay(&mut Ask::new(&PAY, Draft::parse(&PAY, line)?))
}

fn refusal(line: &str) -> String {
    match typed(line) {
        Err(DialogueStop::Refused(refusal)) => refusal.0,
        other => panic!("{line} gave {other:?}"),
    }
}

#[test]
fn a_typed_command_is_read_loosely_and_needs_no_confirming() {
    assert_eq!(typed("gu cards:7s 7S near:yes"), Ok(("Guard", true, vec!["7♠", "7♠"])));
    assert_eq!(typed("unit:1ST ligne cards:qh"), Ok(("1st Ligne", false, vec!["Q♥"])));
}

#[test]
fn a_refusal_names_what_would_work() {
    assert_eq!(refusal("Guns"), "They have fired.");
    assert_eq!(refusal("Guard cards:Ks"), "“Ks” is not on offer. The choices are 7♠, 7♠ and Q♥.");
    assert_eq!(refusal("Guard cards:qh qh"), "You named qh more often than it is on offer.");
    assert_eq!(refusal("Guard cards:7s 7s qh"), "Choose at most 2, not 3.");
}

#[test]
fn what_is_not_typed_is_asked_with_the_settings_beside_it() {
    let mut ask = Ask::new(&PAY, Draft::parse(&PAY, "Guard").unwrap());
    let Err(DialogueStop::Asks(question)) = pay(&mut ask) else { panic!("nothing was asked") };
    assert!(matches!(question.control, Control::Many { min: 1, max: 2, .. }));
    assert!(matches!(question.settings[..], [Setting::Switch { on: false, .. }]));
    assert_eq!(ask.draft.answers["unit"], Answer::Picked(vec![2]));
}

#[test]
fn taps_must_confirm() {
    let draft = Draft::default()
        .with("unit", Answer::Picked(vec![0]))
        .with("cards", Answer::Picked(vec![2]));
    assert!(matches!(pay(&mut Ask::new(&PAY, draft.clone())), Err(DialogueStop::Asks(_))));
    assert!(pay(&mut Ask::new(&PAY, Draft { confirmed: 1, ..draft })).is_ok());
}
