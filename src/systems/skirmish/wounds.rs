//! What a hit does: the wound, then the survivor's reaction.

use super::fight::Fight;
use super::man::{Man, Posture};
use crate::battle::Context;
use crate::engine::{Seat, strong, text};

impl Fight {
    pub fn wound(&mut self, seat: Seat, cx: &mut Context) {
        let man = &mut self.men[seat];
        let (before, roll) = (man.ce, cx.roll(100));
        let killed = strong(format!("{} is killed.", man.name));
        if is_double(roll) {
            man.ce = 0;
            cx.tell(text![format!("Wound {:02}, a double: ", roll % 100), killed]);
        } else if roll >= before {
            man.ce = 0;
            cx.tell(text![format!("Wound {roll} takes all of CE {before}: "), killed]);
        } else {
            man.ce -= roll;
            cx.tell(text![format!("Wound {roll}: CE {before} − {roll} = "), strong(man.ce), "."]);
            react(man, cx);
        }
        self.tell_if_decided(cx);
    }

    pub fn tell_if_decided(&self, cx: &mut Context) {
        if self.is_decided() {
            cx.tell(text!["The fight is over. ", strong(format!("{}.", self.verdict()))]);
        }
    }
}

/// Percentile dice show 100 as 00.
fn is_double(roll: u32) -> bool {
    (roll % 100).is_multiple_of(11)
}

fn react(man: &mut Man, cx: &mut Context) {
    let (roll, half) = (cx.roll(100), man.ce / 2);
    let (band, fall) = if roll <= half {
        (format!("not over {half}"), man.posture)
    } else if roll <= man.ce {
        (format!("over {half}"), Posture::Stomach)
    } else {
        (format!("over {}", man.ce), Posture::Back)
    };
    let effect = if roll <= half {
        "no effect.".into()
    } else if fall <= man.posture {
        format!("{} stays {}.", man.name, man.posture).into()
    } else if man.posture == Posture::Mounted {
        strong(format!("{} falls from his horse, {fall}.", man.name))
    } else {
        strong(format!("{} falls {fall}.", man.name))
    };
    man.posture = man.posture.max(fall);
    cx.tell(text![format!("Reaction {roll}, {band}: "), effect]);
}
