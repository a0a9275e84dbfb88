//! Turns positions that nearly fit into a good packing, by changing one class at a time.

use std::iter::zip;

use super::model::Model;

/// Goes through the classes in `order` twice: to shed any excess, and then to use any room.
pub(super) fn repair_and_fill(model: &Model, order: &[usize], positions: &mut [i64]) {
    let mut room = model.capacities.clone();
    for (class, &position) in positions.iter().enumerate() {
        model.release(class, position, -1, &mut room);
    }
    for &class in order.iter().chain(order) {
        model.release(class, positions[class], 1, &mut room);
        positions[class] = best_position(model, class, positions[class], &room);
        model.release(class, positions[class], -1, &mut room);
    }
}

/// The most valuable position that fits the `room` or, failing that, the nearest to fitting.
fn best_position(model: &Model, class: usize, present: i64, room: &[i128]) -> i64 {
    let class = model.classes[class];
    if !class.is_choice {
        let rows = zip(room, model.weights(class.first)).filter(|&(_, &weight)| weight > 0);
        let fitting = rows.map(|(&room, &weight)| if room < weight { 0 } else { room / weight });
        return fitting.fold(class.last.into(), i128::min) as i64;
    }
    let rank = |position: i64| {
        let column = class.at(position).0;
        let rows = zip(zip(room, model.weights(column)), &model.capacities);
        let excess: f64 = (rows.filter(|((room, weight), _)| weight > room))
            .map(|((room, weight), capacity)| (weight - room) as f64 / (capacity + 1) as f64)
            .sum();
        // The bits of positive floats sort as the numbers do.
        (excess.abs().to_bits(), -model.values[column])
    };
    (0..=class.last)
        .min_by_key(|&position| rank(position))
        .unwrap_or(present)
}
