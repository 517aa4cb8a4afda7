use super::fight::Fight;
use super::instructions::Instruction;
use super::man::{Secrets, Word};
use crate::engine::Seat;

/// Gives a man other secrets that fit all that is public.
pub fn disguise(
    fight: &Fight,
    seat: Seat,
    secrets: &mut Secrets,
    pick: &mut dyn FnMut(usize) -> usize,
) {
    let man = &fight.men[seat.0];
    let unnamed = |word: &Word| fight.reveal_on_acting || !fight.opened.contains(word);
    let mut words: Vec<_> = Word::ALL.into_iter().filter(unnamed).map(Some).collect();
    words.extend((!man.sealed).then_some(None));
    if man.shown.is_none() && !words.is_empty() {
        secrets.word = words[pick(words.len())];
    }
    secrets.last_word = Some(Word::ALL[pick(5)]);
    secrets.rounds = man.weapons.iter().map(|gun| pick(gun.holds as usize + 1) as u32).collect();
    let target = fight.men().filter(|(_, other)| other.side != man.side).nth(pick(4));
    let act = Instruction::Act { target: target.map(|(seat, _)| seat) };
    secrets.instruction = [None, Some(Instruction::Pass), Some(act)][pick(3)];
}
