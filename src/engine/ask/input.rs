//! Answers that no button can carry: text, people and files.

use sha2::{Digest, Sha256};

use super::{Answer, Ask, Control, DialogueStop, Field, Upload, User};
use crate::engine::picture::Stored;
use crate::engine::words::count;
use crate::engine::{ArgKind, Text, ensure, refuse};

impl Ask {
    /// Up to five boxes of text, trimmed. No button can carry text, so this is the last question.
    /// If the action is refused, what they typed is kept and the form opens with it next time.
    pub fn form<const N: usize>(
        &mut self,
        title: impl Into<Text>,
        mut fields: [Field; N],
    ) -> Result<[String; N], DialogueStop> {
        let sent = fields.iter().any(|field| self.has(field.arg));
        for field in &mut fields {
            if let Some(typed) = self.draft.text(field.arg) {
                field.value = typed.trim().replace("\r\n", "\n");
            }
            field.most = match self.spec.arg(field.arg).map(|arg| arg.kind) {
                Some(ArgKind::Text(most) | ArgKind::Suggested(most)) => most,
                _ => 4000,
            };
        }
        if !sent || fields.iter().any(|field| field.required && field.value.is_empty()) {
            return Err(self.pause(title, Control::Form { fields: fields.into() }));
        }
        for Field { arg, label, value, most, .. } in &fields {
            self.answered.push(arg);
            let length = value.chars().count();
            ensure!(
                length <= *most,
                "“{label}” is {} long. The limit is {most}.",
                count(length, "character")
            );
        }
        Ok(fields.map(|field| field.value))
    }

    /// Somebody on the server. Like a form, it is the last question.
    pub fn user(
        &mut self,
        arg: &'static str,
        prompt: impl Into<Text>,
    ) -> Result<User, DialogueStop> {
        let Some(Answer::User(user)) = self.draft.answers.get(arg).cloned() else {
            return Err(self.pause(prompt, Control::User { arg }));
        };
        self.answered.push(arg);
        Ok(user)
    }

    pub fn file(&self, arg: &str) -> Option<&Upload> {
        match self.draft.answers.get(arg) {
            Some(Answer::File(upload)) => Some(upload),
            _ => None,
        }
    }

    /// An attached picture, which is stored with the game if the action goes through.
    pub fn picture(
        &mut self,
        arg: &'static str,
        prompt: impl Into<Text>,
        caption: impl Into<String>,
    ) -> Result<Stored, DialogueStop> {
        use imagesize::ImageType::{Gif, Jpeg, Png, Webp};
        let Some(upload) = self.file(arg).cloned() else {
            return Err(self.pause(prompt, Control::File { arg }));
        };
        let kind =
            imagesize::blob_size(&upload.bytes).and_then(|_| imagesize::image_type(&upload.bytes));
        let extension = match kind {
            Ok(Png) => "png",
            Ok(Jpeg) => "jpg",
            Ok(Gif) => "gif",
            Ok(Webp) => "webp",
            _ => refuse!(
                "“{}” is not a picture that Discord shows. Send a PNG, JPEG, GIF or WebP.",
                upload.name
            ),
        };
        let key = hex::encode(Sha256::digest(&upload.bytes));
        self.pictures.push((key.clone(), upload));
        Ok(Stored { key, extension: extension.to_owned(), caption: caption.into() })
    }
}
