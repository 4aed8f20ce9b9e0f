//! Reads the arrays of a smaller network into those of this build, so that no score changes.
//!
//! The added columns stay zero, and so add nothing to any score. They go at the end of each half of an
//! array, because the halves pair up: factor with factor in an accumulator, side with side in a head.
//! A king zone that this build splits in two gives its weights to both parts.

use bytemuck::{Pod, bytes_of_mut};

use super::format::{INPUTS, KING_ZONES, WIDTH, ZONE_INPUTS};

pub struct Widener<'a> {
    /// The bytes not yet read, or `None` once they have run out.
    rest: Option<&'a [u8]>,
    zones: usize,
    width: usize,
}

impl<'a> Widener<'a> {
    /// `None` unless this build can hold a network of that shape.
    pub fn new(bytes: &'a [u8], zones: usize, width: usize) -> Option<Self> {
        let fits = (1..=WIDTH).contains(&width) && width.is_multiple_of(128);
        (fits && [KING_ZONES, KING_ZONES / 2].contains(&zones)).then_some(Self {
            rest: Some(bytes),
            zones,
            width,
        })
    }

    /// Fills a value whose size does not depend on the shape.
    pub fn keep(&mut self, to: &mut impl Pod) {
        self.copy(bytes_of_mut(to));
    }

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

    /// Fills an array that has an entry for each input. `read` fills one entry.
    pub fn spread<T: Pod>(&mut self, to: &mut [T; INPUTS], mut read: impl FnMut(&mut Self, &mut T)) {
        let stored = self.zones * ZONE_INPUTS;
        to[..stored].iter_mut().for_each(|entry| read(self, entry));
        to.copy_within(..INPUTS - stored, stored);
    }

    /// Whether there were exactly as many bytes as were asked for.
    pub fn fitted(self) -> bool {
        self.rest.is_some_and(<[u8]>::is_empty)
    }
}
