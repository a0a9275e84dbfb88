//! A small transducer as gates.
//!
//! A difference is held in unary: *plane* k says whether it is above the kth of its set. In that
//! code a minimum, a maximum and a subtraction are each a short decision list, so each plane of the
//! cell, and then of the differences that leave it, is built as one, greedily. **Every signal carries
//! its truth table over all the transitions, and an output is accepted only if that table is right.**

use super::transducer::{Transducer, Transition};

/// One bit for each transition.
type Truth = u128;

/// The most planes for which every choice of the inverted ones is tried.
const MOST_SEARCHED_PLANES: usize = 10;

/// A signal or its negation. The signals are the planes across, the planes down, one for each test
/// that is set where the test *fails*, and then the gates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Literal {
    pub signal: usize,
    pub is_negated: bool,
}

impl std::ops::Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self {
            is_negated: !self.is_negated,
            ..self
        }
    }
}

pub struct Circuit {
    /// The number of planes across, and down.
    pub planes: [usize; 2],
    /// Each is the `and` of two earlier literals.
    pub gates: Vec<[Literal; 2]>,
    /// The planes that leave the cell, across and then down.
    pub outputs: Vec<Literal>,
    /// Bit k says whether plane k is stored inverted, which can save a `not`.
    inverted_planes: u32,
    truths: Vec<Truth>,
}

impl Circuit {
    pub fn new(transducer: &Transducer) -> Option<Self> {
        let transitions = &transducer.transitions;
        let all = Truth::MAX >> Truth::BITS.checked_sub(transitions.len() as u32)?;
        let truth = |holds: &dyn Fn(Transition) -> bool| {
            let bits = transitions.iter().enumerate();
            bits.fold(0, |truth, (at, &transition)| {
                truth | Truth::from(holds(transition)) << at
            })
        };
        let planes = |of: fn(Transition) -> [i64; 2]| {
            let sets = transducer.differences.iter().enumerate();
            let thresholds = sets
                .flat_map(|(direction, set)| set[1..].iter().map(move |&least| (direction, least)));
            thresholds.map(move |(direction, least)| truth(&|cell| of(cell)[direction] >= least))
        };
        let failures =
            (0..transducer.tests).map(|test| truth(&|cell| cell.outcomes >> test & 1 == 0));
        let mut circuit = Self {
            planes: transducer.differences.each_ref().map(|set| set.len() - 1),
            gates: Vec::new(),
            outputs: Vec::new(),
            inverted_planes: 0,
            truths: planes(|cell| cell.entering).chain(failures).collect(),
        };
        let plane_count = circuit.planes[0] + circuit.planes[1];
        (plane_count < u32::BITS as usize).then_some(())?;
        let mut cells: Vec<i64> = transitions
            .iter()
            .map(|transition| transition.cell)
            .collect();
        cells.sort_unstable();
        cells.dedup();
        for &least in &cells[1..] {
            circuit.build(truth(&|transition| transition.cell >= least), all)?;
        }
        for target in planes(Transition::leaving) {
            let output = circuit.build(target, all)?;
            assert_eq!(circuit.truth(output) & all, target);
            circuit.outputs.push(output);
        }
        if plane_count <= MOST_SEARCHED_PLANES {
            let choices = 0..1 << plane_count;
            circuit.inverted_planes = choices.min_by_key(|&choice| circuit.negations(choice))?;
        }
        Some(circuit)
    }

    fn truth(&self, literal: Literal) -> Truth {
        match literal.is_negated {
            true => !self.truths[literal.signal],
            false => self.truths[literal.signal],
        }
    }

    fn and(&mut self, a: Literal, b: Literal) -> Literal {
        self.truths.push(self.truth(a) & self.truth(b));
        self.gates.push([a, b]);
        Literal {
            signal: self.truths.len() - 1,
            is_negated: false,
        }
    }

    /// A literal that equals `target` in the transitions of `care`, if a decision list gives one.
    fn build(&mut self, target: Truth, care: Truth) -> Option<Literal> {
        let literals = (0..self.truths.len())
            .flat_map(|signal| [false, true].map(|is_negated| Literal { signal, is_negated }));
        let is_equal = |&literal: &Literal| (self.truth(literal) ^ target) & care == 0;
        if let Some(equal) = literals.clone().find(is_equal) {
            return Some(equal);
        }
        // The literal that, where it holds, settles the target in the most transitions.
        let (decider, settled) = literals
            .map(|literal| (literal, self.truth(literal) & care))
            .filter(|&(_, held)| held != 0 && (held & target == 0 || held & !target == 0))
            .max_by_key(|(_, held)| held.count_ones())?;
        let rest = self.build(target, care & !settled)?;
        Some(match settled & target {
            0 => self.and(!decider, rest),
            _ => !self.and(!decider, !rest),
        })
    }

    /// Whether each signal is held inverted, given the planes that are. `and`, `and not` and `or`
    /// make any gate in one instruction, but the last gives its inverse.
    fn inversions_with(&self, planes: u32) -> Vec<bool> {
        let inputs = 0..self.truths.len() - self.gates.len();
        let mut inversions: Vec<bool> = inputs.map(|at| u64::from(planes) >> at & 1 == 1).collect();
        for gate in &self.gates {
            let [a, b] = gate.map(|literal| inversions[literal.signal] != literal.is_negated);
            inversions.push(a && b);
        }
        inversions
    }

    pub fn inversions(&self) -> Vec<bool> {
        self.inversions_with(self.inverted_planes)
    }

    /// The outputs that come out the other way up from how their planes are stored.
    fn negations(&self, planes: u32) -> usize {
        let inversions = self.inversions_with(planes);
        let outputs = self.outputs.iter().zip(&inversions);
        outputs
            .filter(|&(output, &wanted)| inversions[output.signal] ^ output.is_negated != wanted)
            .count()
    }

    /// The instructions that a cell takes.
    pub fn operations(&self) -> usize {
        self.gates.len() + self.negations(self.inverted_planes)
    }

    /// The stored planes of the difference of some rank, across (0) or down (1).
    pub fn code(&self, direction: usize, rank: usize) -> u32 {
        let inverted = self.inverted_planes >> (direction * self.planes[0]);
        ((1 << rank) - 1) ^ inverted & ((1 << self.planes[direction]) - 1)
    }
}
