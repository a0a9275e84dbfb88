//! Each solver against a naive twin.

mod constrained;
mod counts;
mod fills;
mod grids;
mod knapsack;
mod memo;
mod probabilities;
mod refusals;
mod sequences;
mod subset_sum;
mod support;
