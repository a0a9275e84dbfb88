//! Tags, and the locals that hold them.

use super::statements::Rewriter;
use super::{FROM_CALL, int};
use crate::{BinaryOp, Expr, Local, Number, Type};

/// A set of slots.
pub type Slots = u32;

/// The first bit that is left for places, and the one after the last.
pub const PLACE_BITS: std::ops::Range<u32> = 3..63;

/// What is known of a tag before the code runs.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Reach {
    /// The slots that it may have filled.
    pub filled: Slots,
    /// Those that may have been settled by a choice, and not just by the last round of a sum.
    pub chosen: Slots,
    /// Those that two of its operands may have filled differently.
    pub contested: Slots,
    /// Whether its value may come from no call.
    pub may_be_plain: bool,
}

impl Reach {
    pub fn join(self, other: Self) -> Self {
        Self {
            filled: self.filled | other.filled,
            chosen: self.chosen | other.chosen,
            contested: self.contested | other.contested,
            may_be_plain: self.may_be_plain || other.may_be_plain,
        }
    }
}

/// The code that gives a tag. It reads only locals.
#[derive(Clone)]
pub struct Tag {
    pub bits: Expr,
    pub slots: Vec<Expr>,
    pub reach: Reach,
}

impl Tag {
    pub fn with(self, bits: Expr) -> Self {
        let bits = Expr::Binary(BinaryOp::BitOr, self.bits.into(), bits.into());
        Self { bits, ..self }
    }

    /// The tag of a value that has won a choice.
    pub fn chosen(mut self) -> Self {
        self.reach.chosen = self.reach.filled;
        self
    }

    /// Whether the value came from a call.
    pub fn is_from_call(&self) -> Expr {
        let bits = self.bits.clone().into();
        Expr::Binary(BinaryOp::BitAnd, bits, int(FROM_CALL).into())
    }

    /// The tag of a value that is computed from two. A slot is that of the first that chose it.
    pub fn meet(mut self, other: Self) -> Self {
        let (own, its) = (self.reach, other.reach);
        let taken = its.filled & !own.filled | its.chosen & !own.chosen;
        for (at, slot) in other.slots.into_iter().enumerate() {
            if taken >> at & 1 == 1 {
                self.slots[at] = slot;
            }
        }
        self.reach = own.join(its);
        self.reach.contested |= own.filled & its.filled;
        self.reach.may_be_plain = own.may_be_plain && its.may_be_plain;
        self.with(other.bits)
    }
}

/// The locals that hold a tag: its bits, and then its slots.
#[derive(Clone)]
pub struct Shadow(pub Vec<Local>);

impl Shadow {
    pub fn tag(&self, reach: Reach) -> Tag {
        let mut parts = self.0.iter().copied().map(Expr::Local);
        Tag {
            bits: parts.next().unwrap_or(int(0)),
            slots: parts.collect(),
            reach,
        }
    }
}

fn blank(of: Type) -> Expr {
    let mut numbers = [Number::Int(0), Number::Bool(false), Number::Float(0.0)].into_iter();
    let number = numbers.find(|number| number.type_of().within(of));
    Expr::Constant(number.unwrap_or(Number::Float(f64::INFINITY)))
}

impl Rewriter<'_> {
    /// A bit that no other place has.
    pub fn next_bit(&mut self) -> Expr {
        let bit = self.bits.next();
        self.layout.has_signature &= bit.is_some();
        int(bit.map_or(0, |bit| 1 << bit))
    }

    /// The type of a tag's bits, and of each of its slots.
    pub fn tag_types(&self) -> Vec<Type> {
        [&[Type::INT], &self.slots[..]].concat()
    }

    /// New locals for a tag, which start blank.
    pub fn shadow(&mut self) -> Shadow {
        let types = self.tag_types().into_iter();
        Shadow(types.map(|of| self.initialised(of, blank(of))).collect())
    }

    pub fn store(&mut self, shadow: &Shadow, tag: Tag) {
        let parts = [tag.bits].into_iter().chain(tag.slots);
        for (&local, part) in shadow.0.iter().zip(parts) {
            if part != Expr::Local(local) {
                self.set(local, part);
            }
        }
    }

    pub fn blank_tag(&self) -> Tag {
        let may_be_plain = true;
        Tag {
            bits: int(0),
            slots: self.slots.iter().copied().map(blank).collect(),
            reach: Reach {
                may_be_plain,
                ..Reach::default()
            },
        }
    }

    /// The tag of a value that is computed here, in the present round of each loop.
    pub fn dated(&self, mut tag: Tag) -> Tag {
        for &(slot, word) in &self.in_scope {
            tag.slots[slot] = Expr::Local(word);
            tag.reach.filled |= 1 << slot;
            tag.reach.chosen &= !(1 << slot);
        }
        tag
    }
}
