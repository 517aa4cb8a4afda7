//! `/help`: each topic on one screen, with buttons to the others.

use std::sync::LazyLock;

use super::dialogue::{ButtonId, Call};
use super::route::Command;
use super::{Reply, Result};
use crate::engine::text::code;
use crate::engine::{Arg, ArgKind, Spec, Text, strong, text};
use crate::render::message::limit;
use crate::render::pages::pages;
use crate::render::{Button, MenuItem, Message};
use crate::systems;

pub static HELP: LazyLock<Spec> = LazyLock::new(|| {
    static NAMES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| names().collect());
    static ARGS: LazyLock<[Arg; 1]> =
        LazyLock::new(|| [Arg::new("topic", "What to read about", ArgKind::Fixed(&NAMES))]);
    Spec::new("help", "Help", "How to play each system, roll dice and run a game").args(&*ARGS)
});

struct Topic {
    name: &'static str,
    title: &'static str,
    paragraphs: &'static [&'static str],
    /// The command whose verbs it lists.
    command: Option<&'static str>,
}

const TOPICS: &[Topic] = &[
    Topic {
        name: "dice",
        title: "Dice and odds",
        paragraphs: &[
            "`/roll` takes dice as you would write them, and says how it read them. `/odds` takes the \
             same, and charts the chances.",
            "`2d6+3` a sum\n`10d6 4+` count the dice of 4 or more\n`2d6 total 7+` pass or fail\n\
             `20d6 hit 3+ wound 4+ save 5+` a whole attack\n`10d6 hit 3+ ro1` reroll ones once\n\
             `4d6kh3` keep the highest three\n`3d6!` sixes explode\n\
             `d66` `d100` `2dAv` `4dF` special dice\n`4d[infantry,cavalry,flag]` your own faces\n\
             `6x 2d6` six rolls\n`2d6; d20` two rolls\n`2d6 # rally` a label",
            "The `show` option hides a roll: for you alone, for you and the game’s neutral umpire, or \
             blind, for the umpire alone. The channel sees that you rolled, and “Reveal” \
             shows the roll.",
        ],
        command: Some("dice"),
    },
    Topic {
        name: "tables",
        title: "Your own tables",
        paragraphs: &[
            "`/table new` opens a form for a table from your rulebook: its dice, then its rows.",
            "`2d6`\n`2-5: Rain`\n`6-9: Overcast`\n`10+: Sun`",
            "Or paste or attach a grid from a spreadsheet, with the dice in its corner. \
             `/table roll name:Combat column:17 v 5` finds the odds column, rounding for the \
             defender. `modifier` changes the roll, `shift` the column, and `show` hides it.",
        ],
        command: Some("table"),
    },
    Topic {
        name: "decks",
        title: "Decks and chit bags",
        paragraphs: &[
            "`/deck draw` makes a standard deck if the channel has none, and turns up a card. Decks \
             belong to their channel, with or without a game.",
            "`/deck new` takes `52`, `54`, `2x 54`, or your own list, such as:\n\
             `3x French, 3x Prussian, Tea Break (reshuffle)`",
            "A longer list can be pasted, attached or saved. Under a draw from a bag, “Take out” \
             removes a dead unit’s chit, and “Hold out” keeps one out of the next shuffle.",
            "Cards that you are dealt or draw in private come by DM, and `/hand` shows them.",
        ],
        command: Some("deck"),
    },
    Topic {
        name: "secret",
        title: "Sealed choices",
        paragraphs: &[
            "`/secret ask question:Which flank? choices:Left, Right people:@Ann @Bob`",
            "Everyone answers in private, by a button or, with no choices, in a form, and can change \
             their answer. The channel sees who has answered, never what.",
            "All the answers are shown together when the named people have answered, or when the \
             asker taps “Reveal”. Not even the asker can look first.",
        ],
        command: Some("secret"),
    },
    Topic {
        name: "game",
        title: "Running a game",
        paragraphs: &[
            "A channel or a thread has one game at a time. Its board says who is awaited, and \
             “My turn” opens your private panel, where everything can be done by tapping.",
            "One person may play several commanders, a side, or both sides.",
        ],
        command: Some("game"),
    },
    Topic {
        name: "rosters",
        title: "Your own armies",
        paragraphs: &[
            "In the lobby, “Armies” opens the sample in a form. Write each side on a line of its \
             own, and under it its commanders and units, with one more dash for each level:",
            "French\n- Ney\n-- 1st Ligne\n-- 2nd Ligne",
            "What the rules need to know follows a name, after commas, as in the sample. A roster \
             of one side replaces that army only. `/game roster` also takes a file: the same \
             outline, or CSV from a spreadsheet.",
        ],
        command: None,
    },
    Topic {
        name: "map",
        title: "The map",
        paragraphs: &[
            "With a map you need no table: the bot measures distance, sight and cover. In the \
             lobby, “Battlefield” offers a sample, bare ground or typed terrain. `/map new` also \
             takes a picture or a Universal VTT file.",
            "To move, tap a unit and then a lettered destination, or type a spot:\n\
             `C4` `C4 ne` a square, or a part of it\n`Mill` a place or a unit\n\
             `6 north` `6 toward Mill` a step\n`Ford then Mill` a route",
        ],
        command: Some("map"),
    },
    Topic {
        name: "post",
        title: "Playing by post",
        paragraphs: &[
            "With `/game new pace:post`, whoever is awaited has 24 hours and gets one reminder. Then \
             a harmless default is played for them, and after two misses at once. The umpire can \
             change the time, or pause.",
            "Standing instructions, under “More” on your panel, answer small questions for you at \
             once, so that a turn seldom waits. Nobody can tell what you hold from them.",
            "`/me` lists your games and where you are awaited.",
        ],
        command: None,
    },
    Topic {
        name: "umpire",
        title: "The umpire",
        paragraphs: &["Whoever opens a game is its umpire, and sees no secrets. A neutral umpire \
             has no seat and sees all. Every use of these tools is announced."],
        command: Some("umpire"),
    },
    Topic {
        name: "campaign",
        title: "Campaigns",
        paragraphs: &["A campaign links a server’s battles. When one ends its armies are saved, \
             with what their leaders have earned, and the next battle opens with them and their players. \
             Nothing enters it without its organiser."],
        command: Some("campaign"),
    },
    Topic {
        name: "privacy",
        title: "Privacy",
        paragraphs: &[
            "Galloper keeps your Discord id and display name with the games, decks and questions that you \
             join, what you do and write in them, your hidden rolls, what you save, and your settings. \
             It cannot read your messages, and shares nothing with anyone.",
            "`/me` gives you a copy, deletes it all, and turns DMs off. A server’s data is deleted 30 \
             days after the bot is removed from it. The bot’s host can read its database.",
            "The full policy is docs/privacy.md in Galloper’s source. For a correction or a \
             problem, write to the host, whose contact and policy are on the bot’s Discord profile.",
        ],
        command: None,
    },
    Topic {
        name: "fairness",
        title: "Fair dice",
        paragraphs: &[
            "A lobby shows the fingerprint of a secret seed, from which every roll and shuffle of \
             the game will come. The end reveals the seed.",
            "`/game export` then gives a file that the program “galloper verify” checks against that \
             fingerprint. This proves that no die was changed. It cannot prove that the bot’s host, \
             who can read its database, did not look at a hand.",
        ],
        command: None,
    },
];

/// Where the lesson of a system leads on to.
const NEXT: [&str; 4] = ["game", "rosters", "map", "post"];

/// Opens a topic.
pub fn link(topic: &str) -> ButtonId {
    ButtonId::new("help", &HELP, 0).typed("topic", topic)
}

pub fn answer(call: &Call, commands: &[Command]) -> Result<Reply> {
    let name = call.link.draft.text("topic").unwrap_or_default();
    let paragraphs =
        |all: &[&str]| all.iter().flat_map(|it| [marked(it), Text::default()]).collect();
    let (title, mut lines, command): (_, Vec<Text>, _) = if let Some(rules) = systems::find(name) {
        let about = rules.about();
        let mut lines: Vec<Text> = paragraphs(about.lesson);
        lines.push(text!["Play it with ", code(format!("/game new system:{name}")), "."]);
        lines.push(about.credit.into());
        (about.title, lines, None)
    } else if let Some(topic) = TOPICS.iter().find(|topic| topic.name == name) {
        (topic.title, paragraphs(topic.paragraphs), topic.command)
    } else {
        return Ok(call.show(overview(commands)));
    };
    if let Some(command) = commands.iter().find(|it| Some(it.name) == command) {
        let verb =
            |spec: &&Spec| text![code(format!("/{} {}", command.name, spec.name)), " ", spec.help];
        lines.extend(command.verbs.iter().map(verb));
    }
    let message = Message::card(title, pages(lines, limit::CARD).swap_remove(0));
    let next = names().filter(|(topic, _)| systems::find(name).is_some() && NEXT.contains(topic));
    let next = next.map(|(topic, title)| Button::new(link(topic).id(), title));
    let all = Button::new(ButtonId::new("help", &HELP, 0).id(), "All topics");
    Ok(call.show(message.with_buttons(next.chain([all]))))
}

/// What stands between backticks is to be typed.
fn marked(words: &str) -> Text {
    let parts = words.split('`').enumerate();
    let parts = parts.map(|(at, part)| if at % 2 == 1 { code(part) } else { part.into() });
    Text::join(parts, "")
}

fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    let systems = systems::ALL.iter().map(|rules| (rules.about().id, rules.about().title));
    systems.chain(TOPICS.iter().map(|topic| (topic.name, topic.title)))
}

fn overview(commands: &[Command]) -> Message {
    let mut lines = vec![
        "Galloper keeps the map and the secrets, deals the hands, delays the orders and rolls the \
         dice. New here? A gunfight needs no table and no other rules: just a friend."
            .into(),
        Text::default(),
        text![code("/game new"), " opens a lobby with sample armies, for one of these:"],
    ];
    let about = systems::ALL.iter().map(|rules| rules.about());
    lines.extend(about.map(|about| text![strong(about.title), format!(": {}", about.pitch)]));
    lines.push(Text::default());
    lines.push(marked("`/roll`, `/odds`, `/table`, `/deck` and `/secret` need no game."));

    let about = systems::ALL.iter().map(|rules| rules.about());
    let buttons = about.map(|about| Button::new(link(about.id).id(), about.title));
    let game = commands.iter().filter(|it| it.name == "game").flat_map(|it| &it.verbs);
    let gunfight = game.filter(|spec| spec.name == "new").map(|new| {
        let link = ButtonId::new("game", new, 0).typed("system", "skirmish").typed("map", "sample");
        Button::new(link.id(), "Play a gunfight").bright()
    });
    let message = Message::card("Galloper", lines).with_buttons(gunfight);
    let mut message = message.with_buttons(buttons);
    let items = TOPICS.iter().map(|it| MenuItem::new(link(it.name).id(), it.title, "")).collect();
    message.rows.push(ButtonId::new("help", &HELP, 0).menu("More topics", items));
    message
}
