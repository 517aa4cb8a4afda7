//! Which shards a process holds, and its share of what Discord allows the whole bot.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use governor::Quota;

/// `first` to `last` inclusive, counted from 0, out of `total`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shards {
    pub first: u32,
    pub last: u32,
    pub total: u32,
}

impl Shards {
    pub fn all(total: u32) -> Self {
        let total = total.max(1);
        Self { first: 0, last: total - 1, total }
    }

    pub fn held(self) -> u32 {
        self.last - self.first + 1
    }

    /// A pace at which no second has more calls than these shards' part of the bot's limit.
    pub fn share_of(self, calls_per_second: NonZeroU32) -> Quota {
        let part = f64::from(self.held()) / f64::from(self.total);
        let share = f64::from(calls_per_second.get()) * part;
        let period = Duration::from_secs_f64(1.0 / (share * 0.9));
        let burst = NonZeroU32::new((share * 0.1) as u32).unwrap_or(NonZeroU32::MIN);
        Quota::with_period(period).unwrap_or(Quota::per_second(calls_per_second)).allow_burst(burst)
    }
}

impl FromStr for Shards {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (held, total) = text.split_once('/')?;
            let (first, last) = held.split_once('-').unwrap_or((held, held));
            let number = |text: &str| text.trim().parse::<u16>().ok().map(u32::from);
            Some(Self { first: number(first)?, last: number(last)?, total: number(total)? })
        };
        let shards = read().context("write 0-7/16 for the first eight shards of sixteen")?;
        ensure!(shards.first <= shards.last, "the lower shard comes first, as in 0-7/16");
        ensure!(shards.last < shards.total, "shards count from 0, so the last of 16 is 15/16");
        Ok(shards)
    }
}

impl fmt::Display for Shards {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}/{}", self.first, self.last, self.total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_lies_within_its_total() {
        assert_eq!("0-15/16".parse::<Shards>().unwrap(), Shards::all(16));
        assert_eq!(" 3 / 4".parse::<Shards>().unwrap(), Shards { first: 3, last: 3, total: 4 });
        for bad in ["", "4", "0-3", "4/4", "0/0", "3-1/4", "-1/4", "0-1-2/4", "0/99999999999"] {
            assert!(bad.parse::<Shards>().is_err(), "{bad}");
        }
    }

    #[test]
    fn the_shares_together_stay_under_the_limit() {
        let in_a_second = |shards: &str| {
            let quota = shards.parse::<Shards>().unwrap().share_of(NonZeroU32::new(50).unwrap());
            f64::from(quota.burst_size().get()) + 1.0 / quota.replenish_interval().as_secs_f64()
        };
        for processes in [&["0/1"][..], &["0-2/4", "3/4"], &["0-9/40", "10-19/40", "20-39/40"]] {
            let calls: f64 = processes.iter().copied().map(in_a_second).sum();
            assert!((48.0..50.01).contains(&calls), "{processes:?}: {calls}");
        }
    }
}
