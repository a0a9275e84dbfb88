//! What is known about a table before any lane or loop is chosen.

use subproblem_recurrence::Array;

use crate::formula::{Formula, Node, Op};
use crate::interval::Interval;
use crate::linear::Linear;
use crate::order::Order;
use crate::region::Region;
use crate::survey::{Data, Survey};
use crate::{Construct, Decline, Roots, checker};

/// For a region this large, its size is a better reason to give than its lack of an order.
const HOPELESS_CELLS: f64 = 1e12;

/// The region that some roots reach, and the orders in which it can be filled, all checked.
pub struct Outline {
    pub(crate) region: Region,
    pub(crate) survey: Survey,
    pub(crate) orders: Vec<Order>,
    /// Further orders, which only vectors along a row have a use for.
    pub(crate) orders_in_place: Vec<Order>,
}

impl Outline {
    /// Whether some state of the region may make a call.
    pub fn has_calls(&self) -> bool {
        !self.survey.sites.is_empty()
    }

    /// Finds the region and the orders, or says why there are none.
    pub fn new(formula: &Formula, arrays: &[Array], roots: &Roots) -> Result<Self, Decline> {
        if let Some(node) = checker::dependent_address(formula) {
            let origin = formula.sources.get(&node).copied().flatten();
            return Err(Decline::Unsupported(Construct::DependentAddress, origin));
        }
        let data = Data::new(arrays);
        let region = Region::find(formula, &data, &roots.sides)?;
        let survey = Survey::new(formula, &data, &region.constraints, true);
        let bounded = survey.bounds[..formula.parameters]
            .iter()
            .all(|side| side.is_bounded());
        if !bounded || !checker::is_closed(&region, &survey, &roots.sides) {
            return Err(Decline::Unbounded);
        }
        if counts_its_own_bits(formula, &survey) {
            return Err(Construct::RedundantCount.into());
        }
        let mut orders = Order::candidates(formula.parameters, &survey, &region);
        orders.retain(|order| checker::is_sound(order, &region, &survey));
        for order in orders.iter_mut().filter(|order| order.window().is_none()) {
            order.layers_are_sets = layers_are_sets(formula, order);
            if order.depth() > 1
                && let [(parameter, _)] = order.coordinates[0].terms[..]
                && let Some(root) = roots.sides[parameter].as_point()
                && order.coordinates[0].at(&vec![root as i64; formula.parameters])
                    == (order.extents[0] - 1).into()
            {
                order.fixed_bits = formula.fixed_bits(parameter, root as i64);
            }
        }
        if orders.is_empty() {
            let cells: f64 = survey.bounds[..formula.parameters]
                .iter()
                .map(|side| (side.high - side.low + 1) as f64)
                .product();
            return Err(if cells > HOPELESS_CELLS {
                Decline::TooLarge(cells)
            } else {
                Decline::Unordered
            });
        }
        let mut orders_in_place: Vec<Order> = orders.iter().filter_map(Order::in_place).collect();
        orders_in_place.retain(|order| checker::is_sound(order, &region, &survey));
        Ok(Self {
            orders_in_place,
            region,
            survey,
            orders,
        })
    }

    /// Whether the recursion is sure to reach so much of the region that top-down would be slower.
    pub fn is_dense(&self, formula: &Formula) -> bool {
        crate::density::is_dense(formula, &self.survey)
    }

    /// Whether a table over the region has a cell for a state.
    pub fn contains(&self, state: &[i64]) -> bool {
        let mut sparse = self.orders.iter().filter(|order| order.fixed_bits > 0);
        self.region.contains(state)
            && sparse.all(|order| order.has_layer(order.coordinates[0].at(state) as i64))
    }
}

/// Whether a layer is a mask of which calls only clear bits, or the complement of one of which they
/// only set bits.
fn layers_are_sets(formula: &Formula, order: &Order) -> bool {
    let (layer, layers) = (&order.coordinates[0], i128::from(order.extents[0]));
    let is_full = layer.constant >= layers - 1 && (layer.constant + 1).count_ones() == 1;
    match layer.terms[..] {
        [(mask, 1)] => layer.constant == 0 && formula.only_turns_bits(mask, false),
        [(mask, -1)] => is_full && formula.only_turns_bits(mask, true),
        _ => false,
    }
}

/// Whether every call flips one bit of a mask the same way and moves another parameter by one same
/// step, so that the mask alone decides that parameter.
fn counts_its_own_bits(formula: &Formula, survey: &Survey) -> bool {
    let flips = |parameter: usize| {
        survey.sites.iter().all(|site| {
            let argument = formula.nodes[site.node].operands()[parameter];
            matches!(formula.nodes[argument], Node::Binary(Op::SetBit | Op::ClearBit, mask, _) if mask == parameter)
        })
    };
    let counts = |parameter: usize| {
        let changes = survey
            .sites
            .iter()
            .map(|site| survey.change(site, &Linear::symbol(parameter)));
        changes
            .reduce(Interval::hull)
            .and_then(Interval::as_point)
            .is_some_and(|step| step != 0)
    };
    let is_one_way =
        |mask: usize| [false, true].map(|on| formula.only_turns_bits(mask, on)) != [false; 2];
    let mut masks = (0..formula.parameters).filter(|&mask| flips(mask) && is_one_way(mask));
    masks.any(|mask| (0..formula.parameters).any(|other| other != mask && counts(other)))
}
