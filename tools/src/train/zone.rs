//! A batch as the input layer sees it: one king zone at a time, whose weights fit the nearest cache.
//!
//! Both passes add up rows that are picked from a list. The lists come in fours, filled up with a
//! row of zeros, since the end of a loop is the more easily predicted the fewer lengths there are.

use vezir::network::ZONE_INPUTS;

/// Stands for no input.
pub const NO_INPUT: u16 = ZONE_INPUTS as u16;

#[derive(Default)]
pub struct Zone {
    /// For each accumulator in this zone, the number of its `Strip`, and the inputs that it sums.
    strips: Vec<u16>,
    inputs: Lists,
    /// For each input, the numbers of the `Strip`s that it is part of.
    users: Lists,
}

#[derive(Default)]
struct Lists {
    items: Vec<u16>,
    lengths: Vec<u16>,
}

impl Lists {
    fn iter(&self) -> impl Iterator<Item = &[[u16; 4]]> {
        let mut rest = self.items.as_chunks().0;
        self.lengths.iter().map_while(move |&length| rest.split_off(..usize::from(length).div_ceil(4)))
    }
}

impl Zone {
    pub fn clear(&mut self) {
        self.strips.clear();
        self.inputs.items.clear();
        self.inputs.lengths.clear();
    }

    pub fn add(&mut self, strip: u16, inputs: &[u16]) {
        let Lists { items, lengths } = &mut self.inputs;
        items.extend(inputs.iter().map(|input| input % NO_INPUT));
        items.resize(items.len().next_multiple_of(4), NO_INPUT);
        lengths.push(inputs.len() as u16);
        self.strips.push(strip);
    }

    /// Lists each input's users, by a counting sort. `no_strip` is the number of a strip of zeros.
    pub fn finish(&mut self, no_strip: u16) {
        let Lists { items, lengths } = &mut self.users;
        *lengths = vec![0; ZONE_INPUTS + 1];
        self.inputs.items.iter().for_each(|&input| lengths[usize::from(input)] += 1);
        let (mut next, mut total) = ([0; ZONE_INPUTS + 1], 0);
        for (next, &length) in next.iter_mut().zip(&*lengths) {
            *next = total;
            total += usize::from(length).next_multiple_of(4);
        }
        items.clear();
        items.resize(total, no_strip);
        for (&strip, inputs) in self.strips.iter().zip(self.inputs.iter()) {
            for &input in inputs.as_flattened() {
                let next = &mut next[usize::from(input)];
                items[*next] = strip;
                *next += 1;
            }
        }
    }

    pub fn strips(&self) -> &[u16] {
        &self.strips
    }

    /// For each of `strips`.
    pub fn inputs(&self) -> impl Iterator<Item = &[[u16; 4]]> {
        self.inputs.iter()
    }

    /// For each input of the zone.
    pub fn users(&self) -> impl Iterator<Item = &[[u16; 4]]> {
        self.users.iter().take(ZONE_INPUTS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_input_lists_the_strips_that_sum_it() {
        let mut zone = Zone::default();
        zone.add(7, &[768, 770]);
        zone.add(3, &[770, 771, 772, 773, 1535]);
        zone.finish(99);
        let inputs: Vec<_> = zone.inputs().collect();
        assert_eq!(inputs, [&[[0, 2, 768, 768]][..], &[[2, 3, 4, 5], [767, 768, 768, 768]]]);
        let users: Vec<_> = zone.users().collect();
        assert_eq!(users[..3], [&[[7, 99, 99, 99]][..], &[], &[[7, 3, 99, 99]]]);
        assert_eq!(users[767..], [[[3, 99, 99, 99]]]);
    }
}
