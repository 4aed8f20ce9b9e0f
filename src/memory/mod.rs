//! Room for big tables, in large pages where the system offers them. The search reads its tables at
//! random, and with small pages nearly every such read would miss the TLB.

mod available;
#[cfg(target_family = "wasm")]
mod heap;
#[cfg(not(target_family = "wasm"))]
mod mapped;

use std::io;
use std::path::Path;

use bytemuck::Zeroable;
#[cfg(target_family = "wasm")]
pub use heap::Pages;
#[cfg(not(target_family = "wasm"))]
pub use mapped::Pages;

/// Whether there is room for `bytes` more, once `freed` have been given back. Linux grants more than it
/// has, and kills the process that goes on to use it, so a successful allocation proves nothing.
pub fn fits(bytes: usize, freed: usize) -> bool {
    /// Less than this is not worth asking about.
    const SMALL: usize = 64 << 20;
    let growth = bytes.saturating_sub(freed);
    growth < SMALL || available::bytes(Path::new("/")).is_none_or(|free| growth as u64 <= free)
}

impl<T: Zeroable> Pages<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        Self::zeroed_after_freeing(len, 0)
    }

    /// For a table that replaces one of `freed` bytes. Pages cost nothing until they are used, so the
    /// old table can be kept until this has succeeded, and must be dropped before the new one is touched.
    pub fn zeroed_after_freeing(len: usize, freed: usize) -> io::Result<Self> {
        match len.checked_mul(size_of::<T>()) {
            Some(bytes) if fits(bytes, freed) => Self::allocate(len),
            _ => Err(io::ErrorKind::OutOfMemory.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_may_always_shrink() {
        assert!(fits(usize::MAX / 4, usize::MAX / 2));
        assert_eq!(
            fits(usize::MAX / 2, usize::MAX / 4),
            !cfg!(target_os = "linux")
        );
    }

    #[test]
    fn a_size_that_overflows_is_refused() {
        for len in [usize::MAX, usize::MAX / 8] {
            assert!(Pages::<u64>::zeroed(len).is_err());
        }
    }
}
