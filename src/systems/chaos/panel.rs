//! The board, and a player's hands.

use super::army::{CommanderId, Receiver};
use super::field::Interruption;
use super::replies::Question;
use super::suits::{one_of, order_of};
use super::view::{Hands, View};
use crate::deck::{Suit, spell};
use crate::engine::picture::{self, Node};
use crate::engine::words::{all_of, count, some_of};
use crate::engine::{Panel, Picture, Text, strong, text};

/// With more names than a phone can show, the picture counts the units and the text lists them.
const MOST_PICTURED: usize = 60;

const OWN_FORMATION: &str = "own formation";

pub fn panel(view: &View) -> Panel {
    let field = &view.field;
    let mut panel = Panel::new(field.status());
    panel.decided = field.ids().any(|id| field[id].leads_the_army() && !field.has_troops(id));
    if view.hands.is_empty() || field.awaited().is_some_and(|id| view.runs(id)) {
        panel.section("On the table", on_the_table(view));
    }
    if view.hands.is_empty() {
        board(view, &mut panel);
    } else {
        panel.prompt = prompt(view).map(Text::from);
        hands(view, &mut panel);
    }
    panel
}

fn on_the_table(view: &View) -> Vec<Text> {
    let field = &view.field;
    match &field.interruption {
        None => Vec::new(),
        Some(Interruption::Order(order)) => {
            let trump = order.trump.map(|trump| {
                Text::from(format!("{} trumps it with {}.", field[trump.by].name, trump.card))
            });
            [field.recount(order)].into_iter().chain(trump).collect()
        }
        Some(Interruption::Desperation(turned)) => {
            let whom = field.called_by(turned.by, Receiver::Unit(turned.unit));
            let turns = format!(" has turned {} in desperation, for {whom}.", turned.card);
            vec![text![strong(&field[turned.by].name), turns]]
        }
    }
}

fn board(view: &View, panel: &mut Panel) {
    let field = &view.field;
    let crowded = field.ids().count() + field.units.ids().count() > MOST_PICTURED;
    let mut sides = Vec::new();
    for chief in field.ids().filter(|&id| field[id].leads_the_army()) {
        let (name, army) =
            (&field.units.sides[field[chief].side.0], node(view, field.awaited(), chief));
        let mut lines = Vec::new();
        outline(&army, 0, &mut lines);
        panel.section(name, lines);
        let army = if crowded { commanders_only(army) } else { army };
        sides.push(Node { name: name.clone(), below: vec![army], ..Node::default() });
    }
    panel.picture = Some(Picture::Tree(sides));
}

fn commanders_only(mut commander: Node) -> Node {
    let (units, subordinates): (Vec<_>, Vec<_>) =
        commander.below.into_iter().partition(|below| below.below.is_empty());
    let units = units.iter().filter(|unit| !unit.fallen).count();
    if units > 0 {
        commander.note += &format!(" · {}", count(units, "unit"));
    }
    Node { below: subordinates.into_iter().map(commanders_only).collect(), ..commander }
}

fn node(view: &View, awaited: Option<CommanderId>, id: CommanderId) -> Node {
    let (field, commander) = (&view.field, &view.field[id]);
    let below = field.below(id).map(|below| match below {
        Receiver::Commander(below) => node(view, awaited, below),
        Receiver::Unit(unit) => Node {
            name: if field[unit].own { OWN_FORMATION.into() } else { field[unit].name.clone() },
            note: field[unit].state(),
            fallen: !field.survives(below),
            ..Node::default()
        },
    });
    let fallen = !field.has_troops(id);
    let ability = (commander.ability != 0).then(|| format!("{:+}", commander.ability));
    let marks =
        [(commander.royal, "royal"), (commander.allied, "allied"), (commander.fallen, "deputy")];
    let marks = marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark.to_owned());
    let rank = ability.into_iter().chain(marks).collect::<Vec<_>>().join(" ");
    let facts = [rank, count(view.held[&id], "card")].into_iter().filter(|fact| !fact.is_empty());
    let note = match fallen {
        true => "no troops left".to_owned(),
        false => facts.chain(standing_of(view, id)).collect::<Vec<_>>().join(" · "),
    };
    let (name, awaited) = (commander.name.clone(), awaited == Some(id));
    Node { name, note, awaited, fallen, below: below.collect() }
}

/// What binds him this turn.
fn standing_of(view: &View, id: CommanderId) -> Vec<String> {
    let (field, commander) = (&view.field, &view.field[id]);
    let refused = field.trumped.iter().filter(|(to, _)| *to == Receiver::Commander(id));
    let refused = all_of(refused.map(|(_, suit)| order_of(*suit)));
    let facts = [
        commander.pending.as_ref().map(ToString::to_string),
        (!refused.is_empty()).then(|| format!("{refused} trumped")),
        commander.this_turn.exchanged.then(|| "exchanged".to_owned()),
    ];
    facts.into_iter().flatten().collect()
}

/// The same tree as the picture, in text.
fn outline(node: &Node, depth: usize, lines: &mut Vec<Text>) {
    let name = if node.below.is_empty() { Text::from(&node.name) } else { strong(&node.name) };
    let own = node.below.first().filter(|first| first.name == OWN_FORMATION);
    let his = own.map(|own| format!(" · own: {}", own.note)).unwrap_or_default();
    lines.push(text!["› ".repeat(depth), name, format!(" · {}{his}", node.note)]);
    node.below.iter().skip(own.iter().count()).for_each(|below| outline(below, depth + 1, lines));
}

fn hands(view: &View, panel: &mut Panel) {
    let field = &view.field;
    let seen =
        || view.hands.iter().filter(|(id, hand)| field.has_troops(**id) || !hand.cards.is_empty());
    let has_the_move = field.on_the_move(&view.viewer).is_ok();
    let lines = seen().map(|(&id, hand)| {
        let traps = hand.traps.iter();
        let traps = traps.map(|trap| format!("{} set on {}", trap.card, field[trap.on].name));
        let finished =
            (has_the_move && field[id].this_turn.finished).then(|| "finished".to_owned());
        let facts = [spell(&hand.cards)].into_iter().chain(standing_of(view, id)).chain(traps);
        let facts: Vec<String> = facts.chain(finished).collect();
        text![strong(&field[id].name), format!(": {}", facts.join(" · "))]
    });
    panel.section(if view.hands.len() == 1 { "Hand" } else { "Hands" }, lines);

    let mut instructions: Vec<(Vec<&str>, Vec<String>)> = Vec::new();
    for (&id, hand) in seen() {
        let words = hand.standing.words(field);
        match instructions.iter_mut().find(|(_, same)| *same == words) {
            Some((names, _)) => names.push(&field[id].name),
            None if words.is_empty() => {}
            None => instructions.push((vec![&field[id].name], words)),
        }
    }
    let lines = instructions.into_iter();
    let lines = lines.map(|(names, words)| format!("{}: {}", all_of(names), words.join("; ")));
    panel.section("Standing instructions", lines);

    let drawn = seen().map(|(&id, hand)| picture::Hand {
        holder: field[id].name.clone(),
        cards: hand.cards.clone(),
    });
    panel.picture = Some(Picture::Hands(drawn.collect()));
}

fn prompt(view: &View) -> Option<String> {
    let field = &view.field;
    let id = field.awaited().filter(|&id| view.runs(id))?;
    let name = &field[id].name;
    let order = match &field.interruption {
        None => return move_prompt(view),
        Some(Interruption::Desperation(turned)) => {
            return Some(format!("{name} must act on {} at once.", turned.card));
        }
        Some(Interruption::Order(order)) => order,
    };
    let (hand, suit) = (view.hand(id), one_of(order.suit));
    let may = |card| field.may_answer(order, hand, card).is_ok();
    let able = hand.cards.iter().any(|&card| may(Some(card)));
    let secret = "You are asked whatever you hold, so that nobody can tell.";
    Some(match (field.question(order)?.1, able) {
        (Question::Reply, _) if !may(None) => format!("{name} holds a {suit}, and must reply."),
        (Question::Reply, true) => {
            format!("{name} has no {suit} that he must play. Trump, or pass.")
        }
        (Question::Reply, false) => format!("{name} has no {suit} to play: pass. {secret}"),
        (Question::Overrule, true) => format!("{name} may trump this unbidden order, or pass."),
        (Question::Overrule, false) => format!("{name} cannot trump it: pass. {secret}"),
        (Question::Cancel, true) => format!("{name} may cancel the trump with his Joker, or pass."),
        (Question::Cancel, false) => format!("{name} has no Joker: pass. {secret}"),
    })
}

fn move_prompt(view: &View) -> Option<String> {
    let field = &view.field;
    let moving = field.on_the_move(&view.viewer).ok()?;
    let names = |fits: &dyn Fn(CommanderId) -> bool| {
        some_of(moving.iter().filter(|&&id| fits(id)).map(|&id| &field[id].name), 4)
    };
    let bound = names(&|id| field.bound_to(id, view).is_some());
    let stuck = names(&|id| field.may_exchange(id, view).is_ok());
    let spent = |id: CommanderId| field[id].this_turn.exchanged || view.held[&id] == 0;
    if bound.is_empty() && moving.iter().copied().all(spent) {
        return Some("You have no cards that you can lay. Finish when you are ready.".into());
    }
    let mut words = match moving[..] {
        [only] => match field.at_liberty(only, view) {
            Err(refusal) => return Some(refusal.0),
            Ok(()) => format!("Give {}’s orders, a card each, then finish.", field[only].name),
        },
        _ => "Give orders from the top down, a card each, then finish.".to_owned(),
    };
    if !bound.is_empty() {
        words += &format!(" {bound} must pass an order on before you finish.");
    }
    if !stuck.is_empty() {
        words += &format!(" {stuck} cannot obey, and may exchange cards.");
    }
    words.extend(view.map.is_some().then_some(" Troops move as the turn ends."));
    let key = Suit::ALL.map(|suit| format!("{} {}", suit.symbol(), order_of(suit)));
    Some(format!("{words}\n{}", key.join(" · ")))
}
