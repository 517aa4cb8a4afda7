//! A person at a Discord client. They can do what the client allows, and no more: a test that asks
//! for more panics.

use std::sync::Arc;

use serde_json::{Value, json};

use super::answer::{Form, Pending};
use super::interactions::{self, Trigger};
use super::message::{Audience, Button, File, Menu, Message};
use super::typing;
use super::world::{APPLICATION, Channel, Shared, permission};

#[derive(Clone)]
pub struct User {
    shared: Arc<Shared>,
    pub id: u64,
    pub name: String,
    /// Where they type.
    pub channel: Channel,
}

impl User {
    pub(super) fn new(shared: Arc<Shared>, id: u64, name: &str, channel: Channel) -> Self {
        Self { shared, id, name: name.to_owned(), channel }
    }

    /// The same person in another channel, whose server they join.
    pub fn at(&self, channel: Channel) -> Self {
        let mut world = self.shared.read();
        if let Some(guild) = world.room(channel).guild {
            let members = &mut world.server(guild).members;
            members.entry(self.id).or_insert(permission::USUAL);
        }
        Self { channel, ..self.clone() }
    }

    /// The same person in their DM with the bot.
    pub fn in_dm(&self) -> Self {
        let channel = self.shared.read().dm(self.id);
        self.at(channel)
    }

    /// Gives them permissions in the server where they are.
    pub fn grant(&self, permissions: u64) {
        let mut world = self.shared.read();
        let guild = world.room(self.channel).guild.expect("they are in a server");
        *world.server(guild).members.entry(self.id).or_default() |= permissions;
    }

    pub fn close_dms(&self) {
        self.shared.read().person(self.id).closed_dms = true;
    }

    pub fn open_dms(&self) {
        self.shared.read().person(self.id).closed_dms = false;
    }

    /// Installs the app on their account, which brings it to places where the bot is not.
    pub fn install_app(&self) {
        self.shared.read().person(self.id).installed_app = true;
    }

    /// Puts on an avatar decoration with no SKU, which Discord's specification allows.
    pub fn decorate_avatar(&self) {
        self.shared.read().person(self.id).decorated = true;
    }

    // What they do. Each interaction is sent at once; awaiting it gives the answer.

    /// Chats in the channel.
    pub fn say(&self, words: &str) {
        self.shared.change(|world| {
            let mut message = Message::blank(world, self.channel, Audience::Channel);
            (message.author, message.content) = (self.id, words.to_owned());
            world.publish(message);
        });
    }

    /// Mentions the bot, which adds it to a private thread.
    pub fn mention_bot(&self) {
        self.say(&format!("<@{APPLICATION}>"));
        self.shared.read().room(self.channel).shuts_bot_out = false;
    }

    /// Uploads a file, which a command can then name: `/game roster file:army.csv`.
    pub fn upload(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        let mut world = self.shared.read();
        let file = File {
            id: world.snowflake(),
            name: name.to_owned(),
            alt: None,
            bytes: bytes.into().into(),
        };
        world.cdn.insert(file.id, file.clone());
        world.person(self.id).uploads.insert(name.to_owned(), file);
    }

    /// Types a command: `/game new system:cards name:The ford`. A user is given as `@Ann`.
    #[track_caller]
    pub fn slash(&self, line: &str) -> Pending {
        self.enter(Trigger::Command, line)
    }

    /// Stops typing in the line's last option, to see what is suggested.
    #[track_caller]
    pub fn autocomplete(&self, line: &str) -> Pending {
        self.enter(Trigger::Autocomplete, line)
    }

    /// Whether their client would send this line.
    pub fn can_type(&self, line: &str) -> bool {
        typing::read(&self.shared.read(), (self.id, self.channel), line, false).is_ok()
    }

    #[track_caller]
    fn enter(&self, trigger: Trigger, line: &str) -> Pending {
        let (who, suggesting) = ((self.id, self.channel), trigger == Trigger::Autocomplete);
        let data = typing::read(&self.shared.read(), who, line, suggesting);
        match data {
            Ok(data) => self.send(line, trigger, self.channel, None, data),
            Err(reason) => panic!("Discord would not send {line:?}: {reason}"),
        }
    }

    /// Taps a button of this version of a message, though the message may have changed since.
    #[track_caller]
    pub fn tap(&self, message: &Message, label: &str) -> Pending {
        match message.button(label) {
            Some(button) => self.press(message, &button),
            None => panic!("no button {label:?} in\n{message:?}"),
        }
    }

    #[track_caller]
    pub fn press(&self, message: &Message, button: &Button) -> Pending {
        let is_live = !button.disabled && button.custom_id.is_some();
        assert!(is_live, "{button:?} sends nothing");
        let data = json!({ "component_type": 2, "custom_id": button.custom_id });
        self.touch(&button.label, message, data)
    }

    /// Picks options, by the starts of their labels, in the menu that has them all.
    #[track_caller]
    pub fn choose(&self, message: &Message, labels: &[&str]) -> Pending {
        for menu in message.menus() {
            let index = |label: &&str| {
                let exact = menu.options.iter().position(|(it, _)| it == label);
                exact.or_else(|| (menu.options.iter()).position(|(it, _)| it.starts_with(label)))
            };
            if let Some(picked) = labels.iter().map(index).collect::<Option<Vec<_>>>() {
                return self.pick(message, &menu, &picked);
            }
        }
        panic!("no menu with {labels:?} in\n{message:?}");
    }

    /// Whether a menu still shows the last pick, so that picking the same again sends nothing.
    pub fn has_stuck_menu(&self, message: &Message) -> bool {
        self.shared.read().people[&self.id].picked.contains_key(&message.id)
    }

    /// Picks a menu's options by their places in it.
    #[track_caller]
    pub fn pick(&self, message: &Message, menu: &Menu, picked: &[usize]) -> Pending {
        let fits = !menu.disabled && (menu.min..=menu.max).contains(&picked.len());
        assert!(fits, "{menu:?} does not take {picked:?}");
        let values: Vec<_> = picked.iter().map(|at| &menu.options[*at].1).collect();
        let data = json!({ "component_type": 3, "custom_id": menu.custom_id, "values": values });
        self.touch(&menu.placeholder, message, data)
    }

    #[track_caller]
    pub fn choose_user(&self, message: &Message, user: &User) -> Pending {
        let Some(menu) = message.menus().into_iter().find(|menu| menu.of_users) else {
            panic!("no menu of users in\n{message:?}");
        };
        let mut data = json!({
            "component_type": 5, "custom_id": menu.custom_id, "values": [user.id.to_string()],
        });
        let resolved = &mut data["resolved"];
        typing::resolve_user(&self.shared.read(), message.channel, user.id, resolved);
        self.touch(&user.name, message, data)
    }

    /// Sends a form, with these texts in its first inputs and the rest as they were filled in.
    #[track_caller]
    pub fn submit(&self, form: &Form, texts: &[&str]) -> Pending {
        assert!(texts.len() <= form.inputs.len(), "too much for {form:?}");
        let mut rows = Vec::new();
        for (index, input) in form.inputs.iter().enumerate() {
            let text = texts.get(index).copied().unwrap_or(&input.value);
            let fits = match text.chars().count() {
                0 => !input.required,
                length => (input.min..=input.max).contains(&length),
            };
            assert!(fits, "{input:?} does not take {text:?}");
            let input = json!({ "type": 4, "custom_id": input.custom_id, "value": text });
            rows.push(json!({ "type": 1, "components": [input] }));
        }
        let data = json!({ "custom_id": form.custom_id, "components": rows });
        self.send(&form.title, Trigger::Form, form.channel, form.source, data)
    }

    #[track_caller]
    fn touch(&self, what: &str, message: &Message, data: Value) -> Pending {
        let name = &self.name;
        let is_visible = message.is_visible_to(self.id);
        assert!(is_visible, "{name} cannot see\n{message:?}");
        let (channel, source) = (message.channel, Some(message.id));
        self.send(what, Trigger::Component, channel, source, data)
    }

    fn send(
        &self,
        what: &str,
        trigger: Trigger,
        channel: Channel,
        source: Option<u64>,
        data: Value,
    ) -> Pending {
        let who = (self.id, channel);
        let (id, event) = interactions::begin(&mut self.shared.read(), trigger, who, source, data);
        Pending {
            shared: self.shared.clone(),
            what: format!("{}'s {what:?}", self.name),
            id,
            event,
        }
    }

    // What they see.

    /// What stands in their channel now, with what only they can see, oldest first.
    pub fn screen(&self) -> Vec<Arc<Message>> {
        let world = self.shared.read();
        let standing = world.standing(self.channel);
        let visible = standing.filter(|message| message.is_visible_to(self.id));
        visible.cloned().collect()
    }

    /// Waits for such a message in their channel, and gives the newest.
    pub async fn sees(&self, what: &str, is_it: impl Fn(&Message) -> bool) -> Arc<Message> {
        let find = || {
            let world = self.shared.read();
            let mut standing = world.standing(self.channel);
            let found = standing.rfind(|it| it.is_visible_to(self.id) && is_it(it));
            found.cloned()
        };
        let what = format!("{} to see {what}", self.name);
        self.shared.until(&what, find).await
    }

    /// Waits for a message in their channel that says these words.
    pub async fn reads(&self, words: &str) -> Arc<Message> {
        let what = format!("{words:?}");
        self.sees(&what, |message| message.says(words)).await
    }

    /// Every word that they could ever have read, anywhere: each version of each message with its
    /// labels, ids and files, and each form and suggestion.
    pub fn everything_seen(&self) -> String {
        let world = self.shared.read();
        let visible = world.history.iter().filter(|it| it.is_visible_to(self.id));
        let mut seen: Vec<_> = visible.map(|message| message.everything()).collect();
        seen.extend(world.people[&self.id].glimpses.iter().cloned());
        seen.join("\n")
    }
}
