//! Finds the orders in which a region can be filled: nested loops where callees come first.

use crate::formula::NodeId;
use crate::interval::Interval;
use crate::linear::Linear;
use crate::region::Region;
use crate::survey::Survey;

/// Past this, no table fits in memory or time, and the arithmetic on coordinates could overflow.
const LARGEST_EXTENT: i128 = 1 << 40;
const LARGEST_PARAMETER: i128 = 1 << 60;
/// About how many rows a census measures.
const SAMPLED_ROWS: f64 = 1024.0;
/// Layers are forgotten only if a window is at most one part in this many of them.
const LEAST_WINDOWS: i128 = 4;

/// Coordinates for the states, outermost first. Each counts up from zero. The first names a
/// *layer*, and all but the last name a *row*.
#[derive(Clone, Debug)]
pub struct Order {
    /// Each coordinate in terms of the parameters.
    pub coordinates: Vec<Linear>,
    /// Each parameter in terms of the coordinates.
    pub parameters: Vec<Linear>,
    pub extents: Vec<i64>,
    /// The region in terms of the coordinates.
    pub constraints: Vec<Linear>,
    /// For each coordinate, its change from any caller to any callee.
    pub changes: Vec<Interval>,
    /// The calls that may stay in their caller's row.
    pub along_row: Vec<RowCall>,
    pub calls_within_layer: bool,
    /// Only the layers that end in the same bits as the last one, this many, hold any state.
    pub fixed_bits: u32,
    pub skewed: bool,
    /// Whether a cell may take the place of the one in the layer before, which no later cell reads.
    pub is_in_place: bool,
    /// Whether the bits of a callee's layer are always among those of its caller's.
    pub layers_are_sets: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct RowCall {
    pub node: NodeId,
    /// How far back the callee is.
    pub distance: Interval,
    pub in_loop: bool,
}

/// A direction, with its change at each site.
#[derive(Clone)]
struct Axis {
    form: Linear,
    /// The parameter that this axis stands in for.
    parameter: usize,
    changes: Vec<Interval>,
    range: Interval,
}

impl Axis {
    fn new(form: Linear, parameter: usize, survey: &Survey, region: &Region) -> Self {
        let changes = survey
            .sites
            .iter()
            .map(|site| survey.change(site, &form))
            .collect();
        Self {
            range: region.interval(&form),
            form,
            parameter,
            changes,
        }
    }

    fn reversed(&self) -> Self {
        let changes = self
            .changes
            .iter()
            .copied()
            .map(Interval::negated)
            .collect();
        Self {
            form: self.form.negated(),
            parameter: self.parameter,
            changes,
            range: self.range.negated(),
        }
    }

    fn extent(&self) -> i128 {
        self.range.high - self.range.low + 1
    }

    /// How many windows of layers along it would cover it, or zero if too few to forget any.
    fn windows(&self) -> i128 {
        let window = self
            .changes
            .iter()
            .map(|change| -change.low)
            .fold(0, i128::max);
        Some(self.extent() / (window + 1))
            .filter(|&count| count >= LEAST_WINDOWS)
            .unwrap_or(0)
    }
}

impl Order {
    /// Each parameter is tried as the innermost, alone and skewed against each other one.
    pub fn candidates(parameters: usize, survey: &Survey, region: &Region) -> Vec<Self> {
        let units: Vec<Axis> = (0..parameters)
            .map(|at| Axis::new(Linear::symbol(at), at, survey, region))
            .collect();
        let mut orders = Vec::new();
        for inner in &units {
            let outer: Vec<Axis> = units
                .iter()
                .filter(|unit| unit.parameter != inner.parameter)
                .cloned()
                .collect();
            let plain = Self::arrange(outer.clone(), inner, survey, region);
            let needs_skew = plain
                .as_ref()
                .is_none_or(|order| !order.along_row.is_empty());
            orders.extend(plain);
            for (at, sign) in (0..outer.len())
                .flat_map(|at| [(at, 1), (at, -1)])
                .filter(|_| needs_skew)
            {
                let mut outer = outer.clone();
                let form = Linear::from_terms([(outer[at].parameter, 1), (inner.parameter, sign)]);
                outer[at] = Axis::new(form, outer[at].parameter, survey, region);
                orders.extend(Self::arrange(outer, inner, survey, region));
            }
        }
        orders
    }

    /// Nests the outer axes greedily, among those that no open call goes against: first the one whose
    /// rolling table is smallest, and then each time the longest.
    fn arrange(
        mut outer: Vec<Axis>,
        inner: &Axis,
        survey: &Survey,
        region: &Region,
    ) -> Option<Self> {
        let mut open: Vec<usize> = (0..survey.sites.len()).collect();
        let mut axes = Vec::new();
        let oriented = |axis: &Axis, open: &[usize], most: i128| {
            [axis.clone(), axis.reversed()]
                .into_iter()
                .find(|axis| open.iter().all(|&site| axis.changes[site].high <= most))
        };
        while !outer.is_empty() {
            let usable = outer
                .iter()
                .enumerate()
                .filter_map(|(at, axis)| Some((at, oriented(axis, &open, 0)?)));
            let windows = |axis: &Axis| if axes.is_empty() { axis.windows() } else { 0 };
            let (at, axis) = usable.max_by_key(|(_, axis)| (windows(axis), axis.extent()))?;
            outer.remove(at);
            open.retain(|&site| axis.changes[site].high == 0);
            axes.push(axis);
        }
        // A direction that no call goes against lets tiles be rectangles.
        let every: Vec<usize> = (0..survey.sites.len()).collect();
        let inner = oriented(
            &oriented(inner, &every, 0).unwrap_or_else(|| inner.clone()),
            &open,
            -1,
        )?;
        let backwards = inner.reversed();
        let row_call = |&site: &usize| {
            let call = &survey.sites[site];
            RowCall {
                node: call.node,
                distance: backwards.changes[site],
                in_loop: call.in_loop,
            }
        };
        let along_row = open
            .iter()
            .map(row_call)
            .filter(|call| !call.distance.is_empty())
            .collect();
        axes.push(inner);
        Self::from_axes(&axes, along_row, region)
    }

    fn from_axes(axes: &[Axis], along_row: Vec<RowCall>, region: &Region) -> Option<Self> {
        if axes.iter().any(|axis| {
            axis.extent() > LARGEST_EXTENT || axis.range.magnitude() > LARGEST_PARAMETER
        }) {
            return None;
        }
        // An axis involves only its own parameter and the innermost one, each with a sign.
        let inner = axes.last()?.parameter;
        let mut parameters = vec![Linear::default(); axes.len()];
        for (level, axis) in axes.iter().enumerate().rev() {
            let along = Linear::symbol(level).plus(axis.range.low);
            let skew = if axis.parameter == inner {
                0
            } else {
                axis.form.coefficient(inner)
            };
            parameters[axis.parameter] = along
                .combine(1, &parameters[inner], -skew)?
                .scaled(axis.form.coefficient(axis.parameter))?;
        }
        let constraints = region
            .constraints
            .iter()
            .map(|constraint| Some(constraint.substitute(&parameters)?.tightened()));
        Some(Self {
            coordinates: axes
                .iter()
                .map(|axis| axis.form.plus(-axis.range.low))
                .collect(),
            constraints: constraints.collect::<Option<_>>()?,
            parameters,
            extents: axes.iter().map(|axis| axis.extent() as i64).collect(),
            changes: axes
                .iter()
                .map(|axis| {
                    axis.changes
                        .iter()
                        .fold(Interval::point(0), |all, &change| all.hull(change))
                })
                .collect(),
            along_row,
            calls_within_layer: axes[0].changes.iter().any(|change| change.high >= 0),
            fixed_bits: 0,
            skewed: axes.iter().any(|axis| axis.form.terms.len() > 1),
            is_in_place: false,
            layers_are_sets: false,
        })
    }

    /// A candidate for filling the same layers in place. Unless a call stays in its layer, each
    /// coordinate is turned to run towards the callees, as in a knapsack's one row.
    pub fn in_place(&self) -> Option<Self> {
        (self.depth() > 1 && self.window() == Some(1)).then_some(())?;
        let mut order = Self {
            is_in_place: true,
            ..self.clone()
        };
        let mut turned: Vec<Linear> = (0..self.depth()).map(Linear::symbol).collect();
        for level in (1..self.depth()).filter(|_| !self.calls_within_layer) {
            if self.changes[level].low < 0 {
                let last = i128::from(self.extents[level] - 1);
                turned[level] = turned[level].negated().plus(last);
                order.coordinates[level] = self.coordinates[level].negated().plus(last);
                order.changes[level] = self.changes[level].negated();
            }
        }
        for form in order.parameters.iter_mut().chain(&mut order.constraints) {
            *form = form.substitute(&turned)?;
        }
        Some(order)
    }

    pub fn depth(&self) -> usize {
        self.extents.len()
    }

    /// How many layers back a callee may be, if that is few enough to be worth forgetting the rest.
    pub fn window(&self) -> Option<i64> {
        let window = -self.changes[0].low;
        (LEAST_WINDOWS * (window + 1) <= self.extents[0].into()).then_some(window as i64)
    }

    pub fn has_layer(&self, layer: i64) -> bool {
        (self.extents[0] - 1 - layer).trailing_zeros() >= self.fixed_bits
    }

    /// The constraints whose innermost coordinate is `level`.
    pub fn constraints_at(&self, level: usize) -> impl Iterator<Item = &Linear> {
        self.constraints
            .iter()
            .filter(move |constraint| constraint.symbols().last() == Some(level))
    }

    /// The values of the next coordinate, given those before it.
    pub fn range_after(&self, outer: &[i64]) -> std::ops::Range<i64> {
        let level = outer.len();
        let point = [outer, &[0]].concat();
        let (mut low, mut high) = (0, i128::from(self.extents[level]));
        for constraint in self.constraints_at(level) {
            let (rest, factor) = (
                constraint.at(&point),
                i128::from(constraint.coefficient(level)),
            );
            if factor > 0 {
                low = low.max(-rest.div_euclid(factor));
            } else {
                high = high.min(rest.div_euclid(-factor) + 1);
            }
        }
        if low < high {
            low as i64..high as i64
        } else {
            0..0
        }
    }

    /// The number of rows and of cells: exact if there are few rows, and estimated if not.
    pub fn census(&self) -> (f64, f64) {
        let outer_levels = (self.depth() - 1).max(1);
        let samples = SAMPLED_ROWS.powf(1.0 / outer_levels as f64).round();
        self.census_below(&mut Vec::new(), samples as i64)
    }

    /// The census below some outer coordinates, from `samples` values of each further one.
    fn census_below(&self, outer: &mut Vec<i64>, samples: i64) -> (f64, f64) {
        let range = self.range_after(outer);
        let length = range.end - range.start;
        if outer.len() + 1 == self.depth() {
            return (1.0, length as f64);
        }
        let taken = length.min(samples);
        let (mut rows, mut cells) = (0.0, 0.0);
        for sample in 0..taken {
            outer.push(range.start + ((sample as f64 + 0.5) * length as f64 / taken as f64) as i64);
            let below = self.census_below(outer, samples);
            outer.pop();
            (rows, cells) = (rows + below.0, cells + below.1);
        }
        let scale = length as f64 / taken.max(1) as f64;
        (rows * scale, cells * scale)
    }
}

/// The layers that hold a window and the layer being filled. A power of two needs no division.
pub(crate) fn layers_for(window: i64) -> i64 {
    (window as u64 + 1).next_power_of_two() as i64
}
