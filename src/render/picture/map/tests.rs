use image::{ImageFormat, Rgb, RgbImage};

use super::*;
use crate::engine::{Picture, Seat, Side};
use crate::map::tests::{Battle, QUATRE_BRAS, field};
use crate::map::{Arm, Length, State, Tables, View, import, sample};
use crate::render::picture::{alt_text, file_name};

/// A system's sample armies, set out on its sample battlefield.
fn sample_battle(system: &str) -> Battle {
    let mut battle = Battle::on(field(sample(system).unwrap().built_in));
    let name = if system == "skirmish" { "gangs" } else { "armies" };
    let roster = std::fs::read_to_string(format!("config/{system}/{name}.txt")).unwrap();
    let mut superiors: Vec<Seat> = Vec::new();
    battle.sides.clear();
    for line in roster.lines().filter(|line| !line.starts_with("//") && !line.is_empty()) {
        let Some((dashes, entry)) = line.split_once("- ") else {
            battle.sides.push(line.to_owned());
            continue;
        };
        let says = |words: &[&str]| words.iter().any(|word| entry.contains(word));
        let arm = match () {
            () if says(&["Troop"]) => Arm::Vehicle,
            () if says(&["Battery"]) => Arm::Guns,
            () if says(&["mounted", "cavalry", "Lancers", "Royals"]) => Arm::Horse,
            () => Arm::Foot,
        };
        superiors.truncate(dashes.len());
        superiors.last().inspect(|id| battle.profiles[id.0].arm = Arm::Leader);
        let (name, side) = (entry.split(',').next().unwrap(), battle.sides.len() - 1);
        superiors.push(battle.enlist(name, side, arm, superiors.last().copied()));
    }
    battle.deploy().unwrap();
    battle
}

fn melee() -> Battle {
    let mut battle = Battle::on(field(QUATRE_BRAS));
    let names = "Foy,Picton,1st Ligne,Black Watch,2nd Ligne,Gordons,Lancers,Scots Greys,Voltigeurs,Rifles,Grenadiers,Foot Guards";
    for (nth, name) in names.split(',').enumerate() {
        let id = battle.add(name, nth % 2, &format!("{},{}", 46 + nth % 4, 20 + nth / 4));
        battle.profiles[id.0].arm = [Arm::Leader, Arm::Foot, Arm::Foot, Arm::Horse][nth / 2 % 4];
    }
    battle.profiles[3].badges = vec!["−2".into()];
    battle
}

fn two_hundred() -> Battle {
    let mut battle = Battle::on(field(sample("pips").unwrap().built_in));
    battle.command("Ney", 0, None, &[4, 4, 5]);
    battle.command("Hill", 1, None, &[3, 5, 5]);
    battle.deploy().unwrap();
    battle
}

/// A battle on a picture of noise, which no format can pack.
fn on_noise() -> (Battle, Vec<u8>) {
    let noise =
        |x, y| Rgb([0, 1, 2].map(|channel| (terrain::dice([x, y, 0])[channel] * 255.0) as u8));
    let mut file = std::io::Cursor::new(Vec::new());
    RgbImage::from_fn(480, 320, noise).write_to(&mut file, ImageFormat::Png).unwrap();
    let imported = import::read(file.get_ref(), "72 in".parse().ok(), Tables::built_in()).unwrap();
    (Battle { field: imported.battlefield.into(), ..melee() }, imported.backdrop.unwrap())
}

fn whole(view: &View) -> Scene {
    view.scene(Window::whole(view.ground()))
}

fn map_of(view: &View, scene: &Scene) -> Map {
    let Picture::Map(map) = view.picture(scene) else { panic!("not a map") };
    map
}

/// Checks that everyone is drawn or merged, and nothing lies on anything. Gives each token's name and strength.
fn arranged(view: &View) -> Vec<(String, usize)> {
    let scene = whole(view);
    let (placed, _) = overlay::arrange(&Sheet::new(scene.window), view.battlefield(), &scene);
    let blocks: Vec<_> = placed.iter().flat_map(|it| [it.body, it.tag]).collect();
    for (nth, block) in blocks.iter().enumerate() {
        assert!(blocks[..nth].iter().all(|other| !other.meets(block)));
    }

    let tokens: Vec<_> =
        placed.into_iter().map(|it| (it.label.name, it.token.others.len() + 1)).collect();
    assert_eq!(tokens.iter().map(|it| it.1).sum::<usize>(), view.counters().len());
    tokens
}

#[test]
fn every_sample_army_is_shown_unmerged_under_names_that_differ() {
    for system in ["skirmish", "cards", "chaos", "pips", "orders", "free"] {
        let view = sample_battle(system).view();
        let names: std::collections::BTreeSet<_> =
            arranged(&view).into_iter().map(|it| it.0).collect();
        assert_eq!(names.len(), view.counters().len(), "{system}: {names:?}");
    }
}

#[test]
fn a_melee_is_fanned_out_and_an_army_is_merged_into_its_commanders() {
    assert_eq!(arranged(&melee().view()).len(), 12);
    let army = arranged(&two_hundred().view());
    assert!(army.contains(&("Ney.2".into(), 25)), "{army:?}");

    let mut heap = Battle::new("");
    for nth in 0..300 {
        let id = heap.enlist("Grenadiers", nth % 6, Arm::Foot, None);
        let position = crate::map::Position {
            at: crate::map::Point(0, 0),
            facing: crate::map::Facing::EAST,
            trail: Vec::new(),
        };
        heap.positions.counters.insert(id, position);
    }
    assert_eq!(arranged(&heap.view()).len(), 6);
}

#[test]
fn a_picture_is_within_its_limits_even_on_noise() {
    let (battle, backdrop) = on_noise();
    let (noisy, street) = (battle.view(), sample_battle("skirmish").view());
    let tall = Battle::on(field("size: 10 x 100 in")).view();
    let noise = Some(&backdrop[..]);
    for (view, backdrop, format) in
        [(&street, None, Format::Png), (&tall, None, Format::Png), (&noisy, noise, Format::Png)]
    {
        let file = draw(&map_of(view, &whole(view)), backdrop, format).unwrap();
        let size = imagesize::blob_size(&file).unwrap();
        assert!(
            file.len() <= file::MAX_BYTES
                && size.width.max(size.height) <= 1600
                && size.width > 600
        );
    }
    assert_eq!(
        [&street, &noisy].map(|it| file_name(&it.picture(&whole(it)))),
        ["map.png", "map.jpg"]
    );
    let close = noisy.scene(Window::around(noisy.ground(), noisy.ground().middle(), 3));
    assert!(matches!(draw(&map_of(&noisy, &close), None, Format::Jpeg), Err(DrawError::Backdrop)));
}

#[test]
fn a_move_changes_the_picture_and_reuses_its_terrain() {
    let mut battle = Battle::new("Reused\nwood: C4");
    let ney = battle.add("Ney", 0, "A1");
    let before = map_of(&battle.view(), &whole(&battle.view()));
    battle.go(ney, "B2");
    let (after, window) =
        (map_of(&battle.view(), &whole(&battle.view())), Window::whole(battle.field.ground()));
    let sheets = [&before, &after].map(|map| terrain(map, window, None).unwrap());
    assert!(Arc::ptr_eq(&sheets[0], &sheets[1]));
    assert!(pixels(&before, None).unwrap() != pixels(&after, None).unwrap());
}

#[test]
fn names_stay_text() {
    const NAME: &str = "</text><g> &\"";
    let mut battle =
        Battle::on(field(&format!("title: {NAME}\nsize: 72 x 48 in\nplace {NAME}: C4")));
    battle.add("<b>&", 0, "H4");
    battle.sides[0] = "<i>".into();
    battle.positions.marks.push(battle.view().mark("K7", NAME, None).unwrap());
    let (view, scene) = (battle.view(), whole(&battle.view()));
    let sheet = Sheet::new(scene.window);
    let texts = |canvas| crate::render::picture::tests::texts(&canvas);
    assert_eq!(texts(overlay::draw(&sheet, &battle.field, &scene)), [NAME, NAME, "<b>&"]);
    assert_eq!(texts(sheet.legend(&battle.field, &scene)), [NAME, "Allies", "<i>"]);
    assert!(alt_text(&view.picture(&scene)).ends_with("72 x 48 in. <b>&: H4, facing north."));
}

#[test]
fn sides_differ_in_shape() {
    let shapes = (0..6).map(|side| counters::outline(Side(side), paths::xy(0.0, 0.0), 8.0));
    assert_eq!(shapes.collect::<std::collections::BTreeSet<_>>().len(), 6);
}

/// Draws the cases that only an eye can judge into `target/maps`.
#[test]
#[ignore = "for looking at"]
fn gallery() {
    let save = |name: &str, view: &View, scene: &Scene, backdrop: Option<&[u8]>| {
        let map = map_of(view, scene);
        let path = format!("target/maps/{name}.{}", Format::of(&map).extension());
        std::fs::create_dir_all("target/maps").unwrap();
        std::fs::write(path, draw(&map, backdrop, Format::of(&map)).unwrap()).unwrap();
    };
    let choosing = |name: &str, view: &View, who: Seat, allowance: Length| {
        let offered = view.destinations(who, allowance);
        save(name, view, &view.choice_scene(who, allowance, &offered), None);
    };
    for system in ["skirmish", "cards", "chaos", "pips", "orders", "free"] {
        let view = sample_battle(system).view();
        save(system, &view, &whole(&view), None);
    }
    for (name, view) in [("melee", melee().view()), ("army", two_hundred().view())] {
        save(name, &view, &whole(&view), None);
        save(
            &format!("{name}-close"),
            &view,
            &view.scene(Window::around(view.ground(), view.counters()[1].at, 3)),
            None,
        );
    }
    let (battle, backdrop) = on_noise();
    save("noise", &battle.view(), &whole(&battle.view()), Some(&backdrop));

    let mut fight = sample_battle("skirmish");
    for (who, to) in
        ["14.3,20.3", "21.3,22", "Corral", "18.5,14", "10,10.3", "30,11"].iter().enumerate()
    {
        fight.go(Seat(who), to);
    }
    fight.profiles[1].badges = vec!["62".into(), "prone".into()];
    fight.profiles[3].state = State::Fallen;
    fight.profiles[5].state = State::Ghost;
    fight.positions.marks.push(fight.view().mark("30,18", "The gold", None).unwrap());
    let view = fight.view();
    save("fight", &view, &Scene { caption: "Turn 3".into(), ..whole(&view) }, None);
    choosing("fight-move", &view, Seat(0), Length(1200));
}
