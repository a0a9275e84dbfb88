//! Numbers that depend on what kind of object holds them: on the order of a set, on identity, on a
//! NaN or on a named tuple.

use super::dice::Dice;
use super::outline::Outline;

/// The data that [`number`] reads. It needs the list `u`.
pub fn define(dice: &Dice, outline: &mut Outline) {
    let floats = ["nan", "nan", "float('nan')", "-nan", "1.0", "0.5", "inf"];
    outline.define("odd", dice.list(6, || dice.pick(&floats)));
    outline.define("Point", "namedtuple('Point', 'x y')");
    outline.define("points", "[Point(x % 4, x) for x in u[:7]]");
    outline.define("members", "set(u[:14]) - {u[3]} | {-1, 8, 64}");
    outline.define("first_row", "u[:2]");
    outline.define("aliases", "[first_row, u[:2], first_row, None, u[1:3]]");
}

/// An int or a bool, given two int expressions.
pub fn number(dice: &Dice, a: &str, b: &str) -> String {
    let (one, other) = (format!("odd[({a}) % 6]"), format!("odd[({b}) % 6]"));
    let (point, next) = (format!("points[({a}) % 7]"), format!("points[({b}) % 7]"));
    let window = format!("u[({a}) % 90:][:{}]", dice.pick(&[2, 4, 5, 7, 21]));
    let constants = dice
        .some(6, &["0", "8", "16", "3", "-1", "40", "11", "2**5"])
        .join(", ");
    let set = dice.pick(&[
        format!("set({window})"),
        format!("{{y * 8 for y in {window}}}"),
        format!("{{{a}, {b}, 8}}"),
        format!("{{{constants}}}"),
        format!("set(-y for y in {window})"),
        format!("(members - {{{a}, 8}})"),
        "set(members)".to_owned(),
        "members".to_owned(),
    ]);
    let number = match dice.between(0, 3) {
        0 => dice.pick(&[
            format!("list({set})[0] % 50"),
            format!("[z for z in {set}][-1] % 50"),
            format!("sum(at * z for at, z in enumerate({set})) % 50"),
            format!("max({set}, key=lambda z: z % 3) % 50"),
            format!("len({set}) + min({set}) % 50"),
        ]),
        1 => dice.pick(&[
            format!("{one} in odd[:3]"),
            format!("{one} in ({other}, 1.0)"),
            format!("{one} * 1.0 in odd"),
            format!("{one} == {other}"),
            format!("({one}, 1) == ({other}, 1)"),
            format!("({one}, {a}) < ({other}, {b})"),
            format!("odd[:({a}) % 6] == odd[:({b}) % 6]"),
            format!("odd.count({one})"),
            format!("odd.index({one})"),
            format!("max({one}, {other}) > 0.7"),
        ]),
        2 => dice.pick(&[
            format!("{point}.x + {next}[0]"),
            format!("{point} < {next}"),
            format!("{point} == ({next}.x, {point}.y)"),
            format!("Point({a}, {b}).y"),
            format!("{point}._replace(x={b}).x"),
        ]),
        _ => dice.pick(&[
            format!("aliases[({a}) % 5] is aliases[({b}) % 5]"),
            format!("aliases[({a}) % 5] is not first_row"),
            format!("aliases[({a}) % 5] is None"),
            format!("{point} is {next}"),
            format!("({a} < {b}) is True"),
        ]),
    };
    format!("({number})")
}
