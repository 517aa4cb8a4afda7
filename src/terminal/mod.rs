//! `galloper play`: the bot's commands and buttons at a prompt, by the same path as on Discord.

mod cast;
mod controls;
mod expect;
mod looking;
#[cfg(test)]
mod manual;
mod play;
mod print;
mod screen;
mod script;
mod session;
mod tapping;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod typing;

pub use self::play::{converse, play};
pub use self::session::Session;

const GREETING: &str = "\
This is Galloper without Discord. You play everybody, and are shown who sees each message.
Try these lines, then tap a button by typing its number:

    /game new system:cards
    /game join
    bob> /game join
    ann> /game start

“help” lists what else can be typed. Nothing is kept when you quit.

";

const HELP: &str = r#"  /game new system:cards   a command, as on Discord; /help lists them
  bob> …                   bob speaks, until another does
  3   [Join]   [2♠] [Q♥]   tap by number or label; pick several from a menu
  @carol                   pick from a menu of people
  fill to:Ney text:Go      fill the open form; """ goes around several lines
  suggest /roll dice:2     what autocomplete offers
  again                    repeat the speaker's last command or tap
  look                     the whole board, and the speaker's whole hand
  save [FOLDER]            write out the files just sent, or the last picture
  in #north   in dm        move to another channel, or to DMs
  manager on   dms off     the speaker manages the server; has closed their DMs
  name Marshal Bob         the speaker's name as others see it
  dice 3 14   cards 2S QH  fix the next dice or cards
  wait 25h                 move the clock
  restart   outage 7d      stop the bot and start it again
  quit
"#;
