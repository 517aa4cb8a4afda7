//! A game's committed stream of dice and shuffles, as `docs/fairness.md` specifies it.

use std::fmt;

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Secret until the game ends.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(#[serde(with = "hex")] pub [u8; 32]);

impl Seed {
    /// What the lobby shows, so that the seed cannot be changed later.
    pub fn commitment(&self) -> String {
        hex::encode(Sha256::digest(self.0))
    }

    pub fn hex(&self) -> String {
        hex::encode(self.0)
    }

    /// A repeatable seed, for scripts and tests.
    pub fn from_number(number: u64) -> Self {
        Self(Sha256::digest(number.to_be_bytes()).into())
    }
}

/// One use of the stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Draw {
    Die {
        sides: u32,
        face: u32,
    },
    /// Place `i` now holds what place `shuffle[i]` held.
    Shuffle {
        shuffle: Vec<u32>,
    },
}

/// The form that goes into the digest: `d20=14`, `s3=2,0,1`.
impl fmt::Display for Draw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Draw::Die { sides, face } => write!(out, "d{sides}={face}"),
            Draw::Shuffle { shuffle } => {
                let order: Vec<String> = shuffle.iter().map(u32::to_string).collect();
                write!(out, "s{}={}", shuffle.len(), order.join(","))
            }
        }
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream {
    #[serde(with = "hex")]
    key: [u8; 32],
    /// In 32-bit words.
    position: u64,
    #[serde(with = "hex")]
    digest: [u8; 32],
}

impl Stream {
    /// The ids of the joins come after the commitment, so the host cannot pick a seed that they like.
    pub fn new(seed: &Seed, joins: &[u64]) -> Self {
        let mut key = Sha256::new_with_prefix(seed.0);
        for join in joins {
            key.update(join.to_be_bytes());
        }
        Self { key: key.finalize().into(), position: 0, digest: [0; 32] }
    }

    pub fn die(&mut self, sides: u32) -> u32 {
        let face = self.drawing(|words| below(words, sides)) + 1;
        self.record(&Draw::Die { sides, face });
        face
    }

    /// A new stream's dice, for a roll that belongs to no game and so needs no digest.
    pub fn loose(seed: &Seed) -> impl FnMut(u32) -> u32 + use<> {
        let mut words = ChaCha20Rng::from_seed(Self::new(seed, &[]).key);
        move |sides| below(&mut words, sides) + 1
    }

    /// A Fisher-Yates shuffle of `0..size`, from the last place down.
    pub fn shuffle(&mut self, size: u32) -> Vec<u32> {
        let mut order: Vec<u32> = (0..size).collect();
        self.drawing(|words| {
            for place in (1..size).rev() {
                order.swap(place as usize, below(words, place + 1) as usize);
            }
        });
        let shuffle = order.clone();
        self.record(&Draw::Shuffle { shuffle });
        order
    }

    /// Stands for every draw so far, in order.
    pub fn digest(&self) -> String {
        hex::encode(self.digest)
    }

    fn drawing<T>(&mut self, draw: impl FnOnce(&mut ChaCha20Rng) -> T) -> T {
        let mut words = ChaCha20Rng::from_seed(self.key);
        words.set_word_pos(self.position.into());
        let drawn = draw(&mut words);
        self.position = words.get_word_pos() as u64;
        drawn
    }

    fn record(&mut self, draw: &Draw) {
        let chained = Sha256::new_with_prefix(self.digest).chain_update(draw.to_string());
        self.digest = chained.finalize().into();
    }
}

/// Ours rather than `rand`'s, whose sampling may change between versions.
fn below(words: &mut ChaCha20Rng, bound: u32) -> u32 {
    let bound = u64::from(bound.max(1));
    let unbiased = (1 << 32) / bound * bound;
    loop {
        let word = u64::from(words.next_u32());
        if word < unbiased {
            return (word % bound) as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_dice_are_those_of_a_new_stream() {
        let seed = Seed([7; 32]);
        let (mut loose, mut stream) = (Stream::loose(&seed), Stream::new(&seed, &[]));
        for sides in 1..=100 {
            assert_eq!(loose(sides), stream.die(sides));
        }
    }

    /// These figures were worked out from the manual with another ChaCha20 and SHA-256.
    #[test]
    fn fixed_vectors_pin_the_stream() {
        let seed = Seed(std::array::from_fn(|index| index as u8));
        assert_eq!(
            seed.commitment(),
            "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
        );
        let mut stream = Stream::new(&seed, &[1001, 1002]);
        let sides = [6, 6, 20, 100, 3_000_000_000, 3_000_000_000, 3_000_000_000];
        assert_eq!(
            sides.map(|sides| stream.die(sides)),
            [2, 4, 4, 58, 298334432, 1175457129, 284867529]
        );
        assert_eq!(stream.shuffle(12), [4, 0, 11, 8, 5, 1, 3, 2, 9, 10, 6, 7]);
        assert_eq!(
            stream.digest(),
            "7b7c1a7a3788e2a6431aab828ee7f5082f191dd242cf5564c4979a2a36bc3522"
        );
    }

    #[test]
    fn a_saved_stream_goes_on_where_it_stopped() {
        let mut stream = Stream::new(&Seed::from_number(1), &[]);
        stream.shuffle(54);
        let saved = serde_json::to_string(&stream).unwrap();
        let mut loaded: Stream = serde_json::from_str(&saved).unwrap();
        assert_eq!(loaded.shuffle(54), stream.shuffle(54));
    }
}
