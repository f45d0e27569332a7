//! The best split of money over several uses, whose joint return may have more than one peak.

/// What each use may get, and the joint return of a split.
pub struct Allocation<'a> {
    pub bounds: Vec<[f64; 2]>,
    pub gain: &'a dyn Fn(&[f64]) -> f64,
}

const UNITS: usize = 48;
const SCAN: usize = 12;

impl Allocation<'_> {
    /// The split of at most `budget` with the most gain, less `price` for each unit spent. `hint` is a further start.
    pub fn best(&self, budget: f64, price: f64, hint: Option<&[f64]>) -> Vec<f64> {
        let floor: Vec<f64> = self.bounds.iter().map(|[low, _]| *low).collect();
        let worth = |split: &[f64]| (self.gain)(split) - price * split.iter().sum::<f64>();
        // Uses help or crowd one another, so the table is drawn up again round each answer.
        let first = self.improve(self.by_table(&floor, &floor, budget, &worth), budget, &worth);
        let second = self.improve(self.by_table(&first, &floor, budget, &worth), budget, &worth);
        let hinted = hint.map(|hint| self.improve(hint.to_vec(), budget, &worth));
        [first, second].into_iter().chain(hinted).max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(floor)
    }

    /// The knapsack's answer in whole units, if each use's gain added to the others' as it does at `around`.
    fn by_table(&self, around: &[f64], floor: &[f64], budget: f64, worth: &dyn Fn(&[f64]) -> f64) -> Vec<f64> {
        let room: f64 = self.bounds.iter().map(|[low, high]| high - low).sum();
        let unit = room.min(budget - floor.iter().sum::<f64>()).max(0.0) / UNITS as f64;
        let mut best = vec![(0.0, Vec::<f64>::new()); UNITS + 1];
        for (index, &[low, high]) in self.bounds.iter().enumerate() {
            let mut split = around.to_vec();
            let option = |units: usize| {
                split[index] = (low + unit * units as f64).min(high);
                (worth(&split), split[index])
            };
            let options: Vec<(f64, f64)> = (0..=UNITS).map(option).collect();
            let extended = |units: usize| {
                let total = |own: usize| best[units - own].0 + options[own].0;
                let own = (0..=units).rev().max_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0);
                (total(own), [&best[units - own].1[..], &[options[own].1]].concat())
            };
            best = (0..=UNITS).map(extended).collect();
        }
        best.swap_remove(UNITS).1
    }

    /// Moves money between each pair of uses, and to and from what is unspent, until no move helps.
    fn improve(&self, mut split: Vec<f64>, budget: f64, worth: &dyn Fn(&[f64]) -> f64) -> Vec<f64> {
        let mut best = worth(&split);
        for _ in 0..12 {
            let before = best;
            for (to, from) in (0..split.len()).flat_map(|to| (0..=to).map(move |from| (to, from))) {
                let [least, most] = self.bounds[to].map(|bound| bound - split[to]);
                let [back, on] = if from == to {
                    [f64::NEG_INFINITY, budget - split.iter().sum::<f64>()]
                } else {
                    [1, 0].map(|end| split[from] - self.bounds[from][end])
                };
                let (mut low, mut high, start) = (least.max(back), most.min(on).max(0.0), split.clone());
                let (mut trial, mut moved) = (start.clone(), 0.0);
                for _ in 0..if high > low { 4 } else { 0 } {
                    let step = (high - low) / SCAN as f64;
                    for amount in (0..=SCAN).map(|index| low + step * index as f64) {
                        trial[from] = start[from] - amount;
                        trial[to] = start[to] + amount;
                        let value = worth(&trial);
                        if value > best + 1e-12 * best.abs() {
                            (best, moved) = (value, amount);
                            split.copy_from_slice(&trial);
                        }
                    }
                    (low, high) = (low.max(moved - step), high.min(moved + step));
                }
            }
            if best - before <= 1e-7 * best.abs() {
                break;
            }
        }
        split.iter().zip(&self.bounds).map(|(spend, [low, high])| spend.clamp(*low, *high)).collect()
    }
}
