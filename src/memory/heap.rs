//! Tables on the heap, which is all the memory that WebAssembly has.

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

/// A zeroed slice.
pub struct Pages<T>(Box<[T]>);

impl<T: Zeroable> Pages<T> {
    pub(super) fn allocate(len: usize) -> io::Result<Self> {
        bytemuck::try_zeroed_slice_box(len)
            .map(Self)
            .map_err(|()| io::ErrorKind::OutOfMemory.into())
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
