//! Reads the arrays of a narrower network into those of this build.
//!
//! The added columns stay zero, and so add nothing to any score. They go at the end of each half of an
//! array, because the halves pair up: factor with factor in an accumulator, side with side in a head.

use bytemuck::{Pod, bytes_of_mut};

use super::format::WIDTH;

pub struct Widener<'a> {
    /// The bytes not yet read, or `None` once they have run out.
    rest: Option<&'a [u8]>,
    width: usize,
}

impl<'a> Widener<'a> {
    /// `None` unless this build can hold a network of that width.
    pub fn new(bytes: &'a [u8], width: usize) -> Option<Self> {
        ((1..=WIDTH).contains(&width) && width.is_multiple_of(128))
            .then_some(Self { rest: Some(bytes), width })
    }

    /// Fills bytes whose number does not depend on the width.
    pub fn copy(&mut self, to: &mut [u8]) {
        self.rest = self.rest.and_then(|rest| rest.split_at_checked(to.len())).map(|(bytes, rest)| {
            to.copy_from_slice(bytes);
            rest
        });
    }

    /// Fills a zeroed array whose size is in proportion to the width.
    pub fn widen(&mut self, to: &mut impl Pod) {
        let half = size_of_val(to) / 2;
        for to in bytes_of_mut(to).chunks_mut(half) {
            self.copy(&mut to[..half / (WIDTH / 128) * (self.width / 128)]);
        }
    }

    /// Whether there were exactly as many bytes as were asked for.
    pub fn fitted(self) -> bool {
        self.rest.is_some_and(<[u8]>::is_empty)
    }
}
