//! The work and the memory that one question about odds may use. Both are claimed before they are
//! used, so what costs too much is refused early.

use std::cell::Cell;
use std::rc::Rc;

use crate::engine::Refusal;

/// What other work costs, measured against one multiply-and-add.
pub const SCATTERED: u64 = 3;
pub const STORED: u64 = 20;
pub const SORTED: u64 = 60;
pub const ALLOCATED: u64 = 100;

pub struct Budget {
    /// In multiply-and-adds.
    work: u64,
    free_bytes: Rc<Cell<usize>>,
}

/// Memory taken from a [`Budget`], and given back when this is dropped.
#[derive(Debug)]
pub struct Lease {
    bytes: usize,
    free_bytes: Rc<Cell<usize>>,
}

impl Budget {
    pub fn new(work: u64, bytes: usize) -> Self {
        Self { work, free_bytes: Rc::new(Cell::new(bytes)) }
    }

    pub fn spend(&mut self, steps: usize, each: u64) -> Result<(), Refusal> {
        let cost = (steps as u64).saturating_mul(each);
        self.work = self.work.checked_sub(cost).ok_or_else(too_costly)?;
        Ok(())
    }

    /// Room for so many values of one type.
    pub fn lease<T>(&self, values: usize) -> Result<Lease, Refusal> {
        let mut lease = Lease { bytes: 0, free_bytes: self.free_bytes.clone() };
        lease.grow::<T>(values)?;
        Ok(lease)
    }
}

impl Lease {
    pub fn grow<T>(&mut self, values: usize) -> Result<(), Refusal> {
        let bytes = values.saturating_mul(size_of::<T>());
        self.free_bytes.set(self.free_bytes.get().checked_sub(bytes).ok_or_else(too_costly)?);
        self.bytes += bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.free_bytes.set(self.free_bytes.get() + self.bytes);
    }
}

fn too_costly() -> Refusal {
    Refusal::new(
        "Those odds are too costly to work out exactly: there are too many ways for the dice to fall. \
         Try fewer dice, fewer sides, or fewer dice kept.",
    )
}
