//! Stable sorting for short lists. Each use of the standard sort adds its own copy to the download; these share one.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Order<T> for Vec<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = sorted_positions(self.len(), &|a, b| compare(&self[a], &self[b]));
        rearrange(self, order);
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        rearrange(self, sorted_positions(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }
}

#[inline(never)]
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

fn rearrange<T>(items: &mut Vec<T>, order: Vec<usize>) {
    let mut old: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|position| old[position].take()));
}
