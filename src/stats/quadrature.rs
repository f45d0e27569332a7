//! Gauss–Legendre rules.

const TWO: &[(f64, f64)] = &[(-0.577_350_269_189_625_8, 1.0), (0.577_350_269_189_625_8, 1.0)];
const FOUR: &[(f64, f64)] = &[
    (-0.861_136_311_594_052_6, 0.347_854_845_137_453_85),
    (-0.339_981_043_584_856_3, 0.652_145_154_862_546_1),
    (0.339_981_043_584_856_3, 0.652_145_154_862_546_1),
    (0.861_136_311_594_052_6, 0.347_854_845_137_453_85),
];

/// Nodes and weights on `[from, to]`: four if `is_fine`, else two.
pub fn panel(from: f64, to: f64, is_fine: bool) -> impl Iterator<Item = (f64, f64)> {
    let half = (to - from) / 2.0;
    (if is_fine { FOUR } else { TWO }).iter().map(move |(node, weight)| (from + half * (1.0 + node), half * weight))
}

/// Nodes and weights on `[0, to]` for a function that changes fastest near 0: panels halve down to `finest`.
pub fn towards_zero(to: f64, finest: f64) -> Vec<(f64, f64)> {
    let (mut nodes, mut top) = (Vec::new(), to);
    while top > finest {
        nodes.extend(panel(top / 2.0, top, true));
        top /= 2.0;
    }
    nodes.extend(panel(0.0, top, true));
    nodes
}
