//! Whether a row's numbers are the sums or the averages of a block of others.

use std::iter::zip;

/// How far off a total may be, as a part of it, if rounding could explain that.
const CLOSE: f64 = 0.03;
/// How far off it may be anyway, if it is labelled or stands below many rows.
const ROUGH: f64 = 0.05;
/// The error of adding floats, as a part of the sum.
const NOISE: f64 = 1e-11;

/// A number, and the size of the last digit that it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shown {
    pub value: f64,
    pub step: f64,
}

impl Shown {
    /// The digits that it shows, without the zeros at either end.
    pub fn digits(&self) -> usize {
        format!("{:.0}", (self.value / self.step).abs())
            .trim_matches('0')
            .len()
    }
}

/// A row's weights and value, or its amount. A cell that is no number is `None`.
#[derive(Clone, Debug)]
pub(super) struct Figures {
    pub numbers: Vec<Option<Shown>>,
    pub quantity: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    plain: f64,
    /// With each number times its quantity.
    extended: f64,
    absolute: f64,
    squares: f64,
}

/// Some rows, added up.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub rows: f64,
    copies: f64,
    columns: Vec<Sums>,
}

/// How well a number matches, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Far,
    /// Of about the size, as is a total that misses some rows.
    Comparable,
    /// Within what rounding could explain, though that is much.
    Rounded,
    Rough,
    Close,
    Exact,
}

impl Tally {
    pub fn new(columns: usize) -> Self {
        Self {
            rows: 0.0,
            copies: 0.0,
            columns: vec![Sums::default(); columns],
        }
    }

    /// Adds a row so many `times`: 1, or -1 to take it out.
    pub fn add(&mut self, figures: &Figures, times: f64) {
        self.rows += times;
        self.copies += times * figures.quantity;
        for (sums, number) in zip(&mut self.columns, &figures.numbers) {
            let value = number.map_or(0.0, |number| number.value);
            sums.plain += times * value;
            sums.extended += times * value * figures.quantity;
            sums.squares += times * value * value;
            sums.absolute += times * value.abs();
        }
    }

    /// Half of each sum, which is the total of rows that include their own subtotals.
    pub fn halved(mut self) -> Self {
        for sums in &mut self.columns {
            (sums.plain, sums.extended) = (sums.plain / 2.0, sums.extended / 2.0);
        }
        self
    }

    /// About the chance that a row like the block's would show the block's averages.
    pub fn chance_of_average(&self, figures: &Figures) -> f64 {
        let chance = |(sums, number): (&Sums, &Option<Shown>)| {
            let variance = sums.squares / self.rows - (sums.plain / self.rows).powi(2);
            // The height of a normal distribution at its mean.
            let density = (std::f64::consts::TAU * variance).sqrt().recip();
            number.map_or(1.0, |number| (number.step * density).min(1.0))
        };
        zip(&self.columns, &figures.numbers).map(chance).product()
    }

    /// How well each of a row's numbers matches the sum, and the average. `steps` are the sizes of
    /// the last digits that the columns show.
    pub fn fits(&self, figures: &Figures, steps: &[f64]) -> impl Iterator<Item = [Fit; 2]> + Clone {
        let columns = zip(zip(&self.columns, &figures.numbers), steps);
        columns.filter_map(|((sums, number), &step)| {
            let number = (*number)?;
            let ways = [(sums.plain, self.rows), (sums.extended, self.copies)];
            let is_one_sided = 2.0 * sums.plain.abs() >= sums.absolute;
            let total = ways.map(|(sum, count)| total_fit(number, sum, step, count, is_one_sided));
            let average = ways.map(|(sum, count)| average_fit(number, sum / count, step));
            Some([total[0].max(total[1]), average[0].max(average[1])])
        })
    }
}

/// Each of the `count` numbers in a sum may hide up to half a `step`, and so may the total.
fn total_fit(number: Shown, sum: f64, step: f64, count: f64, is_one_sided: bool) -> Fit {
    let error = (number.value - sum).abs() - NOISE * sum.abs();
    let is_rounding = error <= (number.step + count * step) / 2.0;
    let is_sum_rounded = number.step > step && error <= number.step / 2.0;
    if error <= 0.0 {
        Fit::Exact
    } else if is_sum_rounded || (is_rounding && error <= CLOSE * sum.abs()) {
        Fit::Close
    } else if is_one_sided && error <= ROUGH * sum.abs() {
        Fit::Rough
    } else if is_rounding {
        Fit::Rounded
    } else if error <= sum.abs() / 2.0 {
        Fit::Comparable
    } else {
        Fit::Far
    }
}

fn average_fit(number: Shown, average: f64, step: f64) -> Fit {
    let error = (number.value - average).abs() - NOISE * average.abs();
    if error <= 0.0 {
        Fit::Exact
    } else if error <= (number.step / 2.0).min(CLOSE * average.abs()) {
        Fit::Close
    } else if error <= (number.step + step) / 2.0 {
        Fit::Rounded
    } else {
        Fit::Far
    }
}
