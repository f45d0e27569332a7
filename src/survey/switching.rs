//! One respondent's switching matrix, and the purchases that it leads to.
//!
//! Row j is the softmax of `u_k + [j = k]·bonus_k`. That is diagonal plus rank one, so a step costs O(brands).

/// Room for one respondent's chain, reused from one to the next.
pub struct Chain {
    brands: Vec<Link>,
}

#[derive(Clone, Copy, Default)]
struct Link {
    /// `exp(u_k)`: the brand's pull on customers of the others.
    pull: f64,
    /// `exp(u_k + bonus_k)`: its pull on its own.
    hold: f64,
    /// One over the sum of its row.
    scale: f64,
    /// The chance that the current purchase is of this brand.
    chance: f64,
}

/// How one brand's purchases are discounted and how many of them count.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// The worth of purchase 0.
    pub first: f64,
    /// The worth of each purchase, relative to the one before.
    pub ratio: f64,
    pub purchases: u32,
}

/// Once a step moves no chance by more than this, the rest of the sum is a geometric series to within rounding.
const SETTLED: f64 = 1e-13;

impl Chain {
    pub fn new(brands: usize) -> Self {
        Self { brands: vec![Link::default(); brands] }
    }

    /// Starts again, from each brand's `[pull, hold, chance of purchase 0]`.
    pub fn reset(&mut self, brand: impl Fn(usize) -> [f64; 3]) {
        // Sums from either side avoid subtracting a pull that dwarfs the rest.
        let mut before = 0.0;
        for (index, link) in self.brands.iter_mut().enumerate() {
            let [pull, hold, chance] = brand(index);
            *link = Link { pull, hold, scale: before, chance };
            before += pull;
        }
        let mut after = 0.0;
        for link in self.brands.iter_mut().rev() {
            link.scale = 1.0 / (link.scale + after + link.hold).max(f64::MIN_POSITIVE);
            after += link.pull;
        }
    }

    /// The chance of buying `to` straight after `from`.
    pub fn transition(&self, from: usize, to: usize) -> f64 {
        self.brands[from].scale * if from == to { self.brands[to].hold } else { self.brands[to].pull }
    }

    pub fn chance(&self, brand: usize) -> f64 {
        self.brands[brand].chance
    }

    /// Moves on one purchase, and returns how far the chances moved in all.
    #[inline]
    pub fn step(&mut self) -> f64 {
        let flow: f64 = self.brands.iter().map(|link| link.chance * link.scale).sum();
        let mut moved = 0.0;
        for link in &mut self.brands {
            let own = link.chance * link.scale;
            let chance = link.pull * (flow - own) + link.hold * own;
            moved += (chance - link.chance).abs();
            link.chance = chance;
        }
        moved
    }

    /// Each brand's expected purchases, discounted: `Σ_t worth_t·(y·Mᵗ)_j`. Uses up the chain and `schedules`.
    pub fn expected_purchases(&mut self, schedules: &mut [Schedule], totals: &mut [f64]) {
        totals.fill(0.0);
        let longest = schedules.iter().map(|schedule| schedule.purchases).max().unwrap_or(0);
        for made in 1..=longest {
            for ((total, schedule), link) in totals.iter_mut().zip(&mut *schedules).zip(&self.brands) {
                if schedule.purchases > 0 {
                    *total += schedule.first * link.chance;
                    *schedule = Schedule {
                        first: schedule.first * schedule.ratio,
                        purchases: schedule.purchases - 1,
                        ..*schedule
                    };
                }
            }
            if made < longest && self.step() < SETTLED {
                totals
                    .iter_mut()
                    .zip(&*schedules)
                    .zip(&self.brands)
                    .for_each(|((total, schedule), link)| *total += link.chance * schedule.sum(1.0));
                break;
            }
        }
    }

    /// The same for one brand if a customer who leaves never returns: only the diagonal of M is kept.
    pub fn purchases_until_lost(&self, brand: usize, schedule: Schedule) -> f64 {
        self.chance(brand) * schedule.sum(self.transition(brand, brand))
    }
}

impl Schedule {
    /// The worth of all the purchases, if each happens with `retention` times the chance of the one before.
    pub fn sum(self, retention: f64) -> f64 {
        let (log, count) = ((self.ratio * retention).max(f64::MIN_POSITIVE).ln(), f64::from(self.purchases));
        self.first * if log == 0.0 { count } else { (log * count).exp_m1() / log.exp_m1() }
    }
}
