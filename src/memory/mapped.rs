//! Tables in memory mapped from the system.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::MmapMut;

const LARGE_PAGE: usize = 2 << 20;

/// A zeroed slice. Its items are never dropped.
pub struct Pages<T> {
    map: MmapMut,
    /// Where the first large page starts in `map`.
    offset: usize,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> Pages<T> {
    pub(super) fn allocate(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= LARGE_PAGE) };
        // The spare room lets both ends lie in whole large pages.
        let bytes = len
            .checked_mul(size_of::<T>())
            .and_then(|bytes| bytes.checked_add(2 * LARGE_PAGE));
        let map = MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?;
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(Self {
            offset: map.as_ptr().addr().wrapping_neg() % LARGE_PAGE,
            map,
            len,
            items: PhantomData,
        })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `allocate` mapped and aligned room for `len` items, and zeros are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().add(self.offset).cast(), self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `self` is borrowed exclusively.
        unsafe {
            std::slice::from_raw_parts_mut(self.map.as_mut_ptr().add(self.offset).cast(), self.len)
        }
    }
}
