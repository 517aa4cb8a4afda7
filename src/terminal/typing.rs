//! Commands and forms, checked as Discord's client checks them before it sends anything.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::cast::Cast;
use super::script::{QUOTES, Quoted, first_word};
use crate::engine::ask::{Answer, Draft, Upload};
use crate::engine::words::{all_of, any_of, fold, nearest};
use crate::engine::{ArgKind, Spec, strong, text};
use crate::render::{Form, Message};
use crate::service::{Given, Input, commands};

/// Finds the verb of `game new system:cards`, and gives the rest of the line.
pub fn verb(line: &str) -> Result<(&'static str, &'static Spec, &str)> {
    let (name, rest) = first_word(line);
    let Some(command) = commands::find(&name.to_lowercase()) else {
        let names: Vec<_> = commands::all().iter().map(|command| command.name).collect();
        bail!("there is no /{name}. {}", instead(name, &names, "/"));
    };
    if let Some(spec) = command.alone() {
        return Ok((command.name, spec, rest));
    }
    let (verb, rest) = first_word(rest);
    let Some(spec) = command.verb(&verb.to_lowercase()) else {
        let verbs: Vec<_> = command.verbs.iter().map(|spec| spec.name).collect();
        ensure!(!verb.is_empty(), "/{name} goes on with {}", any_of(verbs));
        bail!("there is no /{name} {verb}. {}", instead(verb, &verbs, ""));
    };
    Ok((command.name, spec, rest))
}

fn instead(typed: &str, valid: &[&str], mark: &str) -> String {
    match nearest(typed, valid.iter().copied()) {
        Some(near) => format!("Did you mean {mark}{near}?"),
        None => format!("There are {}.", all_of(valid.iter().map(|it| format!("{mark}{it}")))),
    }
}

/// A file is a path from `folder`, or its own text between triple quotes.
pub fn command(line: &str, cast: &mut Cast, folder: &Path) -> Result<Input> {
    let (command, spec, rest) = verb(line)?;
    let quoted = Quoted::new(rest);
    let mut draft = Draft::parse(spec, &quoted.line)?;
    for arg in spec.args {
        let name = arg.name;
        let is_given = draft.answers.contains_key(name);
        ensure!(is_given || !arg.required, "this needs {name}:… ({})", arg.help);
        let Some(marked) = draft.text(name) else { continue };
        let text = quoted.restore(marked);
        let answer = match arg.kind {
            ArgKind::User => Answer::User(cast.meet(text.trim_start_matches('@')).user.clone()),
            ArgKind::People
                if text.starts_with(|it: char| it == '@' || it.is_alphabetic())
                    && !text.contains("@everyone") =>
            {
                let handles = text.split([' ', ',', '@']).filter(|it| !["", "and"].contains(it));
                Answer::People(handles.map(|handle| cast.meet(handle).user.clone()).collect())
            }
            ArgKind::File(most) => {
                let upload = match Quoted::is_quotation(marked) {
                    true => Upload { name: "file.txt".to_owned(), bytes: text.as_bytes().into() },
                    false => attach(&folder.join(text.trim_matches(['"', '\''])), most)?,
                };
                ensure!(upload.bytes.len() <= most, "that file is over {} kB", most / 1024);
                Answer::File(upload)
            }
            ArgKind::Text(most) if text.chars().count() > most => {
                bail!("{name}: takes at most {most} characters")
            }
            _ => Answer::Typed(text),
        };
        draft.answers.insert(name, answer);
    }
    Ok(Input::Command { command, spec, draft })
}

/// Reads no more than it takes to show that the file is too large.
fn attach(path: &Path, most: usize) -> Result<Upload> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path);
    let read = file.and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot attach {}", path.display()))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Upload { name, bytes: bytes.into() })
}

/// A command as far as it has been typed, and its last option, which is the one to complete.
pub fn unfinished(line: &str) -> Result<(Input, &'static str)> {
    let (command, spec, rest) = verb(line)?;
    let mut named = rest.split(' ').rev().filter_map(|word| spec.arg(word.split_once(':')?.0));
    let arg = named.next().or(spec.args.first());
    let arg =
        arg.filter(|arg| !matches!(arg.kind, ArgKind::Fixed(_) | ArgKind::User | ArgKind::People));
    let arg = arg.ok_or_else(|| anyhow!("that option has no suggestions"))?;
    let mut draft = Draft::parse(spec, rest)?;
    draft.answers.entry(arg.name).or_insert(Answer::Typed(String::new()));
    Ok((Input::Command { command, spec, draft }, arg.name))
}

/// Reads `to:Ney text:Advance`. A box that is not named keeps what it opened with.
pub fn fill(form: &Form, line: &str) -> Result<Given> {
    let quoted = Quoted::new(line);
    let mut typed: Vec<Option<String>> = vec![None; form.fields.len()];
    let mut filling = 0;
    for word in quoted.line.split(' ').filter(|_| !line.is_empty()) {
        let named = word.split_once(':').and_then(|(name, value)| {
            let place = form.fields.iter().position(|field| fold(field.arg) == fold(name))?;
            Some((place, value))
        });
        let (place, word) = named.unwrap_or((filling, word));
        filling = place;
        let Some(text) = typed.get_mut(place) else { bail!("this form has no boxes") };
        *text = Some(format!("{} {word}", text.as_deref().unwrap_or_default()));
    }
    let mut boxes = Vec::new();
    for (field, typed) in form.fields.iter().zip(typed) {
        let text = typed.map_or_else(|| field.value.clone(), |it| quoted.restore(it.trim()));
        let (name, most) = (field.arg, field.most);
        ensure!(!(field.required && text.trim().is_empty()), "{name}: must be filled in");
        ensure!(
            most == 0 || text.chars().count() <= most,
            "{name}: takes at most {most} characters"
        );
        boxes.push((name.to_owned(), text));
    }
    Ok(Given::Fields(boxes))
}

/// An open form as a message that says how to fill it.
pub fn describe(form: &Form) -> Message {
    let mut lines = Vec::new();
    for field in &form.fields {
        let optional = if field.required { "" } else { " (optional)" };
        lines.push(text![strong(format!("{}:", field.arg)), " ", &field.label, optional]);
        let (lead, text) = match field.value.is_empty() {
            true => ("  e.g. ", &field.example),
            false => ("  | ", &field.value),
        };
        lines.extend(text.lines().map(|line| text![lead, line]));
    }
    let boxes: Vec<String> = form.fields.iter().map(|field| format!("{}:…", field.arg)).collect();
    lines.push(format!("Type: fill {}   ({QUOTES} around several lines)", boxes.join(" ")).into());
    Message::card(&form.title, lines)
}
