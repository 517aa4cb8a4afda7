//! Draws the manual's pictures from what the real binary sends. It needs `chromium` and
//! `pngquant`.
//!
//! ```text
//! cargo test --test e2e pictures -- --ignored
//! ```
//!
//! Each `NAME.txt` in `docs/pictures`, or in the folder that `PICTURES` names, becomes `NAME.png`.
//! The dice are real, so no two runs are alike. A line of a scene is one of:
//!
//! ```text
//! Ann> /game new system:cards    a command
//! Ann> [Start]                   the newest button or menu item whose label starts so
//! Ann> fill Advance | the farm   the boxes of the open form
//! Ann> await Turn 2              waits for a message in the channel with these words
//! Ann> draw Turn 2               the same, and adds it to the picture
//! Ann> draw-dm Scout the wood    adds her first DM with these words
//! Ann> await-picture Ney         waits until such a message has its picture
//! ```

mod page;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::standin::{Answer, Bot, Database, Discord, Message};

/// A phone's, in CSS pixels.
const WIDTH: u32 = 390;

#[tokio::test]
#[ignore = "needs chromium and pngquant, and rewrites docs/pictures"]
async fn draw_the_scenes() {
    let folder = std::env::var("PICTURES").unwrap_or("docs/pictures".to_owned());
    for file in fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|it| it == "txt") {
            let page = play(&fs::read_to_string(&path).unwrap()).await;
            photograph(&page, &path.with_extension("png"));
        }
    }
}

async fn play(scene: &str) -> String {
    let (discord, database) = (Discord::start().await, Database::sqlite());
    let _bot = Bot::new(&discord, &database).started().await;
    let table = discord.channel(discord.guild());
    let (mut cast, mut drawn) = (BTreeMap::new(), Vec::new());
    let mut answer: Option<Answer> = None;
    for (name, line) in scene.lines().filter_map(|line| line.split_once("> ")) {
        let user = &*cast.entry(name).or_insert_with(|| discord.user(name).at(table));
        match line.split_once(' ') {
            Some(("await", words)) => drop(user.reads(words).await),
            Some(("draw", words)) => drawn.push(user.reads(words).await),
            Some(("await-picture", words)) => {
                user.sees(line, |it| it.says(words) && !it.files.is_empty()).await;
            }
            Some(("draw-dm", words)) => {
                let dm = user.in_dm();
                let find = || dm.screen().into_iter().find(|it| it.says(words));
                drawn.push(discord.until(line, find).await);
            }
            Some(("fill", texts)) => {
                let open = answer.take().expect("a form");
                let texts: Vec<_> = texts.split(" | ").collect();
                answer = Some(user.submit(open.form(), &texts).await);
            }
            _ if line.starts_with('/') => answer = Some(user.slash(line).await),
            _ => {
                let label = line.trim_matches(['[', ']']);
                let message = match answer.and_then(|it| it.message).filter(|it| has(it, label)) {
                    Some(message) if message.is_visible_to(user.id) => message,
                    _ => user.sees(line, |it| has(it, label)).await,
                };
                answer = Some(match message.offers(label) {
                    true => user.tap(&message, label).await,
                    false => user.choose(&message, &[label]).await,
                });
            }
        }
    }
    page::of(&drawn, &cast.into_values().collect::<Vec<_>>())
}

fn has(message: &Message, label: &str) -> bool {
    let mut items = message.menus().into_iter().flat_map(|menu| menu.options);
    message.offers(label) || items.any(|(item, _)| item.starts_with(label))
}

fn photograph(page: &str, picture: &Path) {
    let folder = tempfile::tempdir().expect("a folder for the page");
    let file = folder.path().join("page.html");
    fs::write(&file, page).expect("the page is written");
    let chromium = |arguments: &[String]| {
        let mut command = Command::new("chromium");
        // Its sandbox cannot start in a container, and the page is our own.
        command.args(["--headless", "--no-sandbox", "--hide-scrollbars"]).args(arguments);
        command.arg(format!("--user-data-dir={}", folder.path().display()));
        let output = command.arg(&file).output().expect("chromium is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    };
    // The page measures itself, and leaves its height in its title.
    let measured = chromium(&["--dump-dom".to_owned()]);
    let height = measured.split("<title>").nth(1).and_then(|rest| rest.split('<').next());
    chromium(&[
        format!("--window-size={WIDTH},{}", height.expect("a title")),
        "--force-device-scale-factor=2".to_owned(),
        format!("--screenshot={}", std::path::absolute(picture).expect("a path").display()),
    ]);
    let squeezed =
        Command::new("pngquant").args(["--force", "--ext", ".png"]).arg(picture).status();
    assert!(squeezed.expect("pngquant is installed").success());
}
