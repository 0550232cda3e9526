//! One decision of a brain as straight-line code, from which a controller in another language is printed.
//!
//! Each brain transcribes its own `think`, operation for operation, so that the code rounds as the brain does.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The code of one decision.
#[derive(Debug, Default)]
pub struct Dataflow {
    /// The operations in order. Each refers to earlier operations by their indices.
    operations: RefCell<Vec<Operation>>,
    /// Each number that is remembered between decisions: its first value, and the operation that gives its next.
    memory: RefCell<Vec<(f32, usize)>>,
}

/// How one number is computed.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Operation {
    /// A fixed number.
    Constant(f32),
    /// The input with this index.
    Input(usize),
    /// The remembered number with this index.
    Recall(usize),
    /// Two numbers with `+`, `-`, `*` or `/` between them.
    Arithmetic(usize, char, usize),
    /// A function of C's `math.h`, by its name for doubles.
    Call(&'static str, usize),
    /// `then` if `left` and `right` compare as `relation` says, which is `<` or `==`, and else `otherwise`.
    Select { left: usize, relation: &'static str, right: usize, then: usize, otherwise: usize },
}

/// A number in a [`Dataflow`]. Arithmetic on it adds operations.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    flow: &'a Dataflow,
    /// The index of the operation that gives the number.
    pub index: usize,
}

/// A number that is remembered between decisions.
#[derive(Clone, Copy, Debug)]
pub struct Memory<'a> {
    /// What the last decision stored.
    pub value: Value<'a>,
    slot: usize,
}

/// The effectors of a transcribed decision, or why there is no code for it, in words that follow "its brain".
pub type Transcript<'a> = Result<Vec<Value<'a>>, &'static str>;

impl Dataflow {
    fn push(&self, operation: Operation) -> Value<'_> {
        let mut operations = self.operations.borrow_mut();
        operations.push(operation);
        Value { flow: self, index: operations.len() - 1 }
    }

    /// A fixed number.
    pub fn constant(&self, value: f32) -> Value<'_> {
        self.push(Operation::Constant(value))
    }

    /// The input with this index.
    pub fn input(&self, index: usize) -> Value<'_> {
        self.push(Operation::Input(index))
    }

    /// A new remembered number, which is `initial` until something is stored.
    pub fn memory(&self, initial: f32) -> Memory<'_> {
        let slot = self.memory.borrow().len();
        let value = self.push(Operation::Recall(slot));
        self.memory.borrow_mut().push((initial, value.index));
        Memory { value, slot }
    }

    /// How many decisions came before this one. The count is exact up to 2²⁴.
    pub fn decisions(&self) -> Value<'_> {
        let count = self.memory(0.0);
        count.store(count.value + 1.0);
        count.value
    }

    /// The operations, and for each remembered number its first value and the operation that gives its next.
    pub fn finish(self) -> (Vec<Operation>, Vec<(f32, usize)>) {
        (self.operations.into_inner(), self.memory.into_inner())
    }
}

impl<'a> Memory<'a> {
    /// Keeps `value` for the next decision, and returns it.
    pub fn store(self, value: Value<'a>) -> Value<'a> {
        self.value.flow.memory.borrow_mut()[self.slot].1 = value.index;
        value
    }
}

/// A [`Value`], or a plain number that becomes one.
pub trait Operand<'a>: Copy {
    /// The operand as a value of `flow`.
    fn in_flow(self, flow: &'a Dataflow) -> Value<'a>;
}

impl<'a> Operand<'a> for Value<'a> {
    fn in_flow(self, _: &'a Dataflow) -> Value<'a> {
        self
    }
}

impl<'a> Operand<'a> for f32 {
    fn in_flow(self, flow: &'a Dataflow) -> Value<'a> {
        flow.constant(self)
    }
}

impl<'a> Value<'a> {
    /// A function of C's `math.h` of this number, by its name for doubles.
    pub fn call(self, function: &'static str) -> Self {
        self.flow.push(Operation::Call(function, self.index))
    }

    /// `if self < right { then } else { otherwise }`
    pub fn if_less(
        self,
        right: impl Operand<'a>,
        then: impl Operand<'a>,
        otherwise: impl Operand<'a>,
    ) -> Self {
        self.select("<", [right.in_flow(self.flow), then.in_flow(self.flow), otherwise.in_flow(self.flow)])
    }

    /// `if self > right { then } else { otherwise }`
    pub fn if_greater(
        self,
        right: impl Operand<'a>,
        then: impl Operand<'a>,
        otherwise: impl Operand<'a>,
    ) -> Self {
        right.in_flow(self.flow).if_less(self, then, otherwise)
    }

    /// `if self == 0 { then } else { otherwise }`
    pub fn if_zero(self, then: impl Operand<'a>, otherwise: impl Operand<'a>) -> Self {
        self.select("==", [self.flow.constant(0.0), then.in_flow(self.flow), otherwise.in_flow(self.flow)])
    }

    fn select(self, relation: &'static str, operands: [Self; 3]) -> Self {
        let [right, then, otherwise] = operands.map(|it| it.index);
        self.flow.push(Operation::Select { left: self.index, relation, right, then, otherwise })
    }

    /// The number, kept from `least` to `most`.
    pub fn clamp(self, least: f32, most: f32) -> Self {
        self.if_less(least, least, self.if_greater(most, most, self))
    }

    /// `1 / self`
    pub fn reciprocal(self) -> Self {
        self.flow.constant(1.0) / self
    }

    /// `self / divisor`, or `instead` if the divisor is zero. No division by zero takes place.
    pub fn divided(self, divisor: Self, instead: f32) -> Self {
        divisor.if_zero(instead, self / divisor.if_zero(1.0, divisor))
    }
}

macro_rules! impl_arithmetic {
    ($($name:ident $method:ident $symbol:literal),+) => {$(
        impl<'a, T: Operand<'a>> $name<T> for Value<'a> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.flow.push(Operation::Arithmetic(self.index, $symbol, other.in_flow(self.flow).index))
            }
        }
    )+};
}

impl_arithmetic!(Add add '+', Sub sub '-', Mul mul '*', Div div '/');

impl Neg for Value<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}
