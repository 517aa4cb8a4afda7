use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::engine::ask::{Answer, Draft};
use crate::engine::random::{Seed, Stream};
use crate::engine::{Actor, Ask, Context, DialogueStop, FixedRolls, Text};

const PEOPLE: [&str; 3] = ["Ann", "Bob", "Cy"];

fn user(name: &str) -> User {
    let id = PEOPLE.iter().position(|known| *known == name).unwrap();
    User { id: UserId(id as u64 + 1), name: name.to_owned() }
}

struct Channel {
    table: Table,
    stream: Stream,
    fixed_rolls: FixedRolls,
}

impl Channel {
    fn new(seed: u64) -> Self {
        Self {
            table: Table::default(),
            stream: Stream::new(&Seed::from_number(seed), &[]),
            fixed_rolls: FixedRolls::default(),
        }
    }

    fn with(cards: &str, next: &str) -> Self {
        let mut channel = Self::new(1);
        channel.run("Ann", &format!("new cards:{cards}")).unwrap();
        channel.fixed_rolls.fix_cards(next);
        channel
    }

    /// Runs a command as typed after `/deck`. A question counts as a refusal.
    fn run(&mut self, by: &str, line: &str) -> Result<Told, String> {
        let (verb, options) = line.split_once(' ').unwrap_or((line, ""));
        let spec = &VERBS.iter().find(|known| known.spec.name == verb).unwrap().spec;
        let mut draft = Draft { confirmed: 1, ..Draft::parse(spec, options).unwrap() };
        for arg in ["to", "to2"] {
            if let Some(name) = draft.text(arg) {
                draft.answers.insert(arg, Answer::User(user(name)));
            }
        }
        let action = match Ask::new(spec, draft).run(VERBS, &self.table.view(&user(by))) {
            Ok(action) => action,
            Err(DialogueStop::Refused(refusal)) => return Err(refusal.0),
            Err(DialogueStop::Asks(question)) => return Err(question.prompt.to_string()),
        };
        let (players, actor, mut table) = (BTreeMap::new(), Actor::default(), self.table.clone());
        let mut cx = Context::new(&mut self.stream, &mut self.fixed_rolls, &players, &actor);
        let told = table.apply(&user(by), action, &|file| file.built_in.to_owned(), &mut cx);
        let told = told.map_err(|refusal| refusal.0)?;
        self.table = table;
        Ok(told)
    }

    fn says(&mut self, by: &str, line: &str) -> String {
        Text::join(self.run(by, line).unwrap().public, "\n").to_string()
    }

    fn hand(&self, of: &str) -> Vec<String> {
        self.table.view(&user(of)).held().map(|(_, card)| card.clone()).collect()
    }
}

#[test]
fn a_bare_draw_makes_a_deck_and_later_draws_name_only_their_own_cards() {
    let mut channel = Channel::new(1);
    channel.fixed_rolls.fix_cards("QH 2S 3S");
    assert_eq!(
        channel.says("Ann", "draw"),
        "Ann shuffles a new deck of 52 cards, called Deck.\nAnn draws Q♥ from Deck · 51 left"
    );
    assert_eq!(channel.says("Bob", "draw count:2"), "Bob draws 2♠, 3♠ from Deck · 49 left");
}

#[test]
fn a_marked_card_ends_the_draw_and_reshuffles() {
    let mut channel = Channel::with("3x French, Tea Break (reshuffle)", "French, Tea Break");
    assert_eq!(
        channel.says("Ann", "draw count:3"),
        "Ann draws French, Tea Break from Deck.\nThat reshuffles Deck · 4 left"
    );
    channel.fixed_rolls.fix_cards("Tea Break, French");
    assert!(
        channel
            .says("Ann", "draw private:yes")
            .ends_with("Tea Break came up, which reshuffles Deck · 3 left")
    );
    assert_eq!(channel.hand("Ann"), ["French"]);
}

#[test]
fn cards_go_where_they_are_sent() {
    let mut channel = Channel::with("52", "AS AH 2S 2H 3S 3H");
    channel.run("Ann", "deal count:3 to:Ann to2:Bob").unwrap();
    assert_eq!(channel.hand("Bob"), ["A♥", "2♥", "3♥"]);
    assert_eq!(
        channel.says("Ann", "pass cards:3s to:Bob"),
        "Ann passes 1 card of Deck to Bob · 2 in hand"
    );
    assert_eq!(channel.says("Bob", "play cards:3s ah"), "Bob plays 3♠, A♥ · 2 in hand");
    channel.run("Bob", "return cards:2h where:top").unwrap();
    channel.run("Bob", "return cards:3h where:bottom").unwrap();
    assert_eq!(
        channel.run("Cy", "peek").unwrap().private.unwrap().1[0].to_string(),
        "From the top of Deck: 2♥"
    );
    assert_eq!(channel.table.decks[0].cards.pile[0], "3♥");
    assert!(channel.run("Cy", "play cards:as").is_err());
    assert!(channel.says("Cy", "deal").contains("each from Deck to Ann and Bob"));
    assert!(channel.says("Cy", "shuffle with:everything").ends_with("52 left"));
}

#[test]
fn an_empty_deck_says_so_and_a_shuffle_fills_it() {
    let mut channel = Channel::with("a, b", "");
    assert!(channel.run("Ann", "draw count:3").unwrap_err().contains("only 2 cards"));
    channel.run("Ann", "draw count:2").unwrap();
    assert_eq!(
        channel.run("Ann", "draw").unwrap_err(),
        "“Deck” is empty. A shuffle would put back 2 discards."
    );
    assert!(channel.says("Ann", "shuffle").ends_with("2 left"));
}

#[test]
fn a_new_deck_never_replaces_another_unasked_and_twenty_is_the_limit() {
    let mut channel = Channel::with("52", "");
    assert!(channel.run("Bob", "new name:deck").unwrap_err().contains("already"));
    for _ in 1..MOST_DECKS {
        channel.run("Bob", "new").unwrap();
    }
    assert!(channel.run("Bob", "new").unwrap_err().contains("20 decks"));
    assert_eq!(channel.run("Bob", "draw").unwrap_err(), "Which deck?");
    channel.run("Bob", "new name:deck 20 replace:yes").unwrap();
    channel.run("Bob", "remove deck:Deck 2").unwrap();
    channel.run("Bob", "new").unwrap();
}

#[test]
fn nobody_else_can_tell_which_cards_were_dealt_passed_or_put_back() {
    let seen_by_cy = |seed| {
        let mut channel = Channel::new(seed);
        let mut seen = vec![format!("{:?}", channel.run("Ann", "deal count:5 to:Ann to2:Bob"))];
        for verb in ["pass to:Bob", "discard", "return", "return where:top"] {
            let line = format!("{verb} cards:{}", channel.hand("Ann")[0]);
            seen.push(format!("{:?}", channel.run("Ann", &line).unwrap()));
        }
        seen.push(channel.says("Bob", "peek count:3"));
        (seen, channel.table.view(&user("Cy")), channel.hand("Bob"))
    };
    let (one, other) = (seen_by_cy(1), seen_by_cy(2));
    assert_ne!(one.2, other.2);
    assert_eq!((one.0, one.1), (other.0, other.1));
}

#[test]
fn returned_cards_lie_in_the_order_typed() {
    for (place, top_down) in [("top", "b|Fire, then go|a|d"), ("bottom", "d|b|Fire, then go|a")] {
        let mut channel = Channel::with("a, b, \"Fire, then go\", d", "a, b, Fire then go");
        channel.run("Ann", "draw count:3 private:yes").unwrap();
        channel.run("Ann", &format!("return cards:b, Fire, then go, a where:{place}")).unwrap();
        let pile = channel.table.decks[0].cards.pile.iter().rev().cloned();
        assert_eq!(pile.collect::<Vec<_>>().join("|"), top_down);
    }
}

#[test]
fn chance_picks_any_card_of_a_hand_and_tells_only_its_holder() {
    let mut picked = BTreeSet::new();
    for seed in 0..20 {
        let mut channel = Channel::new(seed);
        channel.run("Ann", "new cards:a, b, c").unwrap();
        channel.run("Ann", "draw count:3 private:yes").unwrap();
        let told = channel.run("Ann", "pass cards:random to:Bob").unwrap();
        assert_eq!(
            told.public[0].to_string(),
            "Ann passes 1 card of Deck to Bob at random · 2 in hand"
        );
        let card = channel.hand("Bob").concat();
        assert_eq!(told.private.unwrap().1[0].to_string(), format!("Chance picks {card}."));
        assert!(channel.run("Ann", "discard random:3").unwrap_err().contains("only 2 cards"));
        picked.insert(card);
    }
    assert_eq!(picked.len(), 3);
}

#[test]
fn a_card_in_hand_comes_before_the_words_top_and_random() {
    let mut channel =
        Channel::with("Top Secret, Random Event, c, d, e", "Top Secret, Random Event, c");
    channel.run("Ann", "draw count:3 private:yes").unwrap();
    channel.run("Ann", "discard cards:top").unwrap();
    channel.run("Ann", "discard cards:random").unwrap();
    assert_eq!(channel.hand("Ann"), ["c"]);
    assert!(channel.says("Ann", "discard cards:top 2").ends_with("unseen · 0 left"));
}

#[test]
fn a_pack_gains_and_loses_playing_cards_however_they_are_typed() {
    let mut channel = Channel::with("52", "");
    assert!(channel.says("Bob", "add cards:qh").starts_with("Bob adds Q♥"));
    assert!(channel.says("Bob", "take-out cards:queen of hearts x2, 2s").contains("2× Q♥, 2♠"));
}

#[test]
fn taking_a_chit_out_leaves_the_next_draw_fair() {
    let reds = (0..600).filter(|&seed| {
        let mut channel = Channel::new(seed);
        channel.run("Ann", "new cards:Red, 2x Blue").unwrap();
        channel.run("Ann", "take-out cards:blue").unwrap();
        channel.says("Ann", "draw").contains("Red")
    });
    // Taking the uppermost Blue would give about 400, and the lowest 200.
    assert!((260..340).contains(&reds.count()));
}

#[test]
fn a_secret_list_is_offered_only_as_far_as_it_has_been_shown() {
    let mut channel = Channel::with("3x Quiet, Ambush", "Quiet");
    channel.run("Cy", "add cards:Traitor private:yes").unwrap();
    channel.run("Bob", "draw").unwrap();
    channel.run("Bob", "shuffle").unwrap();
    let known = |name| Vec::from_iter(channel.table.view(&user(name)).decks[0].known.clone());
    assert_eq!(known("Bob"), ["Quiet"]);
    assert_eq!(known("Ann"), ["Ambush", "Quiet"]);
    assert_eq!(known("Cy"), ["Quiet", "Traitor"]);

    let before = channel.table.clone();
    let told = channel.run("Bob", "take-out cards:Ambush, Dragon").unwrap();
    assert!(told.public[0].to_string().starts_with("Bob searches Deck for Ambush, Dragon"));
    assert!(told.in_vain.is_some() && channel.table == before);
}

#[test]
fn a_held_chit_misses_one_shuffle_even_one_that_a_card_causes() {
    let mut channel = Channel::with("2x Red, Blue, Tea (reshuffle)", "Red, Red, Tea");
    channel.run("Ann", "draw count:2").unwrap();
    assert!(channel.run("Ann", "hold cards:3x Red").unwrap_err().contains("Too few"));
    channel.run("Ann", "hold cards:2 red").unwrap();
    channel.run("Ann", "put-back cards:Red").unwrap();
    assert!(channel.says("Ann", "draw").ends_with("3 left · held out: Red"));
    assert!(channel.says("Ann", "shuffle").ends_with("4 left"));
}

#[test]
fn no_run_of_commands_makes_or_loses_a_card() {
    let cards_of = |deck: &NamedDeck| {
        let mut cards: Vec<String> = deck.every_card().cloned().collect();
        cards.sort();
        cards
    };
    let mut done = BTreeSet::new();
    for seed in 0..20 {
        let (mut channel, mut rng) = (Channel::new(seed), ChaCha8Rng::seed_from_u64(seed));
        let mut as_made = BTreeMap::new();
        for _ in 0..150 {
            let mut pick = |from: &[&str]| from[rng.random_range(0..from.len())].to_owned();
            let (by, other, deck) = (pick(&PEOPLE), pick(&PEOPLE), pick(&["left", "right"]));
            let (count, card) = (pick(&["1", "2", "5"]), pick(&["a", "a, a", "b", "a, c", "tea"]));
            let line = pick(&[
                &format!("new name:{deck} cards:6x a, 3x b, c, tea (reshuffle)"),
                &format!("draw count:{count} deck:{deck}"),
                &format!("draw count:{count} private:yes deck:{deck}"),
                &format!("deal count:{count} to:{other} to2:Ann deck:{deck}"),
                &format!("play cards:{card}"),
                &format!("discard cards:{card}"),
                &format!("pass cards:{card} to:{other}"),
                &format!("peek count:{count} deck:{deck}"),
                &format!(
                    "return cards:{card} where:{}",
                    ["top", "bottom", "shuffled in"][seed as usize % 3]
                ),
                &format!(
                    "shuffle deck:{deck} with:{}",
                    ["discards", "everything"][seed as usize % 2]
                ),
                &format!("burn count:{count} deck:{deck}"),
                &format!("discard cards:{count} at random"),
                &format!("hold cards:{card} deck:{deck}"),
                &format!("put-back cards:{card} deck:{deck}"),
                &format!("add cards:{card} deck:{deck}"),
                &format!("take-out cards:{card} deck:{deck}"),
                &format!("save name:mine deck:{deck}"),
                "shuffle deck:left with:nothing",
                "remove deck:right",
                "forget",
            ]);
            if line == "forget" {
                channel.table.forget(user(&by).id);
                assert!(!channel.table.holders().contains(&user(&by).id));
            } else if let Ok(told) = channel.run(&by, &line) {
                let changed = channel.table.decks.iter().find(|it| it.name == deck);
                let cards: Option<&mut Vec<String>> =
                    changed.and_then(|deck| as_made.get_mut(&deck.number));
                let named = card.split(", ").map(str::to_owned);
                match cards {
                    Some(cards) if line.starts_with("add") => {
                        cards.extend(named);
                        cards.sort();
                    }
                    Some(cards) if line.starts_with("take-out") && told.in_vain.is_none() => {
                        named
                            .for_each(|name| _ = cards.remove(cards.binary_search(&name).unwrap()));
                    }
                    _ => {}
                }
                done.extend(line.split(' ').next().map(str::to_owned));
            }
            for deck in &channel.table.decks {
                let made = as_made.entry(deck.number).or_insert_with(|| cards_of(deck));
                assert_eq!(&cards_of(deck), made, "seed {seed}: {line}");
            }
            assert!(channel.table.is_whole());
        }
    }
    assert_eq!(done.len(), VERBS.len(), "only {done:?} ever succeeded");
}
