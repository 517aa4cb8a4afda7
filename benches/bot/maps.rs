//! What a map costs the bot.

use std::time::{Duration, Instant};

use image::{ImageFormat, Rgb, RgbImage};
use tokio::time::sleep;

use crate::harness::{Engine, SYSTEMS, Times};
use crate::table::{Club, SAMPLE_MAP, Table};

/// The path of a picture to send in place of the one that is made here.
const PICTURE: &str = "GALLOPER_BENCH_PICTURE";
/// Long enough for the last answer's map to be drawn, as it is before a person taps again.
const PAUSE: Duration = Duration::from_millis(50);

/// A game on the sample map takes turns with one that has none.
pub async fn moves(engine: Engine) -> Vec<String> {
    let (club, mut lines) = (engine.galloper().await, Vec::new());
    for system in SYSTEMS {
        let mut mapped = club.tables_with(&[system], &[SAMPLE_MAP], 1).await.remove(0);
        let mut plain = club.tables(&[system], 1).await.remove(0);
        mapped.players.iter_mut().for_each(|player| player.favours = &["Move"]);
        let since = club.last_interaction();
        for _ in 0..100 {
            for table in [&mut mapped, &mut plain] {
                table.step().await;
                sleep(PAUSE).await;
            }
        }
        let theirs = Times::of(club.actions(since, Some(&plain)).await);
        let ours = Times::of(club.actions(since, Some(&mapped)).await);
        lines.push(format!("{system}, any action: {}", ours.against(&theirs)));
        let is_move = format!("channel_id = {} AND entry LIKE '%\"route\"%'", mapped.channel.0);
        let moves = Some(club.actions_where(since, &is_move).await).filter(|it| it.len() >= 20);
        lines.extend(moves.map(|it| format!("  its moves: {}", Times::of(it).against(&theirs))));
        let (ours, theirs) = (stored(&club, &mapped).await, stored(&club, &plain).await);
        lines.push(format!("  bytes of state, save and entry: {ours} against {theirs}"));
    }
    lines
}

async fn stored(club: &Club, table: &Table) -> String {
    let mean = |column| format!("CAST(AVG(length({column})) AS INTEGER)");
    let means = ["state", "save", "entry"].map(mean).join(" || ', ' || ");
    let channel = table.channel.0;
    let sql =
        format!("SELECT {means} FROM log JOIN games ON id = game_id WHERE channel_id = {channel}");
    club.database.texts(&sql).await.concat()
}

pub async fn large_picture(engine: Engine) -> Vec<String> {
    let file = match std::env::var_os(PICTURE) {
        Some(path) => std::fs::read(path).expect(PICTURE),
        None => patchwork(9703, 7553),
    };
    let size = imagesize::blob_size(&file).expect("a picture");
    let club = engine.galloper().await;
    let [agnes] = club.people();
    agnes.slash("/game new system:free").await;
    agnes.upload("ground.png", file);
    club.reset_peak();
    let began = Instant::now();
    agnes.slash("/map new file:ground.png width:72in").await;
    agnes.sees("the map", |it| it.files.iter().any(|file| file.name.ends_with(".jpg"))).await;
    let took = began.elapsed();
    sleep(Duration::from_secs(5)).await;
    vec![format!(
        "{} megapixels: shown after {took:.1?}, peak {:.0} MiB, and {:.0} MiB five seconds later",
        size.width * size.height / 1_000_000,
        club.mib("VmHWM:"),
        club.mib("VmRSS:")
    )]
}

/// Flat fields, so that the file is within Discord's limit.
fn patchwork(width: u32, height: u32) -> Vec<u8> {
    let field =
        |x: u32, y: u32| Rgb([x / 97 * 41, y / 89 * 59, (x + y) / 211 * 23].map(|it| it as u8));
    let mut file = std::io::Cursor::new(Vec::new());
    RgbImage::from_fn(width, height, field).write_to(&mut file, ImageFormat::Png).expect("a PNG");
    file.into_inner()
}
