//! A kernel's syntax tree, with the block size and the inputs for its launch.

use gpuintrin_model::row::Ranking;
use gpuintrin_model::{Call, Function, Team, Type};

/// The length of a row of inputs: a column for each thread, then the columns that all threads share.
pub const COLUMNS: usize = 256;
pub const UNIFORM_COLUMN: usize = COLUMNS - 2;
pub const ARGUMENT_COLUMN: usize = COLUMNS - 1;

/// A kernel that runs as one block.
#[derive(Clone, Debug)]
pub struct Program {
    pub threads: usize,
    /// Rows of [`COLUMNS`] values. The rows' types cycle through [`Type::COMMON`].
    pub inputs: Vec<u64>,
    pub body: Vec<Statement>,
}

/// A variable is in scope everywhere, and starts as zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub id: usize,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Assign(Variable, Expr),
    /// Writes the thread's element of this row of the output.
    Store(usize, Expr),
    /// The block adds each thread's integer `x` to element `x % threads` of this row of the output, through a cache.
    Scatter(usize, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// Counts the variable up from zero while it is below the expression.
    Loop(Variable, Expr, Vec<Statement>),
    /// A function that is not inlined. It gets copies of the variables, and returns this one.
    Helper(Variable, Vec<Statement>),
    /// The threads whose expression is not zero leave.
    Leave(Exit, Expr),
    SyncLanes(Expr),
    SyncThreads,
    /// Gives the compiler the block's true size as its assumed block size.
    AssumeSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Break,
    /// From the helper, or else from the kernel.
    Return,
}

/// An expression, whose type is one of [`Type::COMMON`].
#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Type,
    pub node: Node,
    pub operands: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum Node {
    Constant(u64),
    Variable(usize),
    /// The thread's column of this row of the inputs.
    Input(usize),
    /// The [`UNIFORM_COLUMN`] of this row.
    UniformInput(usize),
    /// The kernel's parameter of this type.
    Argument,
    ThreadId,
    LaneId,
    LaneMask,
    Arithmetic(Operator),
    /// A wave's call. Its operands are in the order of the C function's parameters.
    Wave(Call),
    /// This word of the record after a tile's or a block's call. The operands are the record, the amount and the width.
    Collective(Call, usize),
    /// The same for a block's reduction, but in a scratch of its own.
    ReduceIn(Call),
    /// A key or a position after a row is ranked. The operands are the thread's keys.
    Row(RowCall),
}

/// Item `i` of each thread starts at position `i * threads + thread`.
#[derive(Clone, Copy, Debug)]
pub struct RowCall {
    pub ranking: Ranking,
    pub ty: Type,
    /// The tile's width, or `None` for the block.
    pub width: Option<u32>,
    /// How many rows the scratch has room for.
    pub rows: u32,
    pub k: u32,
    /// A load of so many of the inputs' 32-bit words replaces the keys. Row `r` starts at word `r`.
    pub length: Option<u32>,
    /// Which item is the result, and whether its key (0) or its position (1).
    pub result: (usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    /// Shifts take their distance modulo the type's width.
    ShiftLeft,
    ShiftRight,
    Less,
    Equal,
    MultiplyAdd,
    /// `a ? b : c`, where neither `b` nor `c` makes a call.
    Select,
    /// C's cast, except that a float becomes an integer by a cast of its bits, which is always defined.
    Convert,
}

impl Program {
    /// The bits of the kernel's parameter of this type.
    pub fn argument(&self, ty: Type) -> u64 {
        self.inputs[first_row(ty) * COLUMNS + ARGUMENT_COLUMN]
    }
}

/// The first row of inputs that has this type.
pub fn first_row(ty: Type) -> usize {
    let row = Type::COMMON.iter().position(|&other| other == ty);
    row.expect("expressions have the common types")
}

/// Every statement of `block`, however deep.
pub fn statements(block: &[Statement]) -> impl Iterator<Item = &Statement> {
    let mut all = Vec::from_iter(block);
    for inner in block.iter().flat_map(Statement::blocks) {
        all.extend(statements(inner));
    }
    all.into_iter()
}

/// Every expression of `block`, however deep.
pub fn expressions(block: &[Statement]) -> impl Iterator<Item = &Expr> {
    let mut pending = Vec::from_iter(statements(block).filter_map(Statement::expr));
    std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(&expr.operands)))
}

pub fn calls(block: &[Statement]) -> usize {
    expressions(block).filter(|expr| expr.is_call()).count()
}

impl Statement {
    pub fn expr(&self) -> Option<&Expr> {
        use Statement::*;
        match self {
            Assign(_, expr) | Store(_, expr) | If(expr, ..) | Loop(_, expr, _) => Some(expr),
            Leave(_, expr) | SyncLanes(expr) | Scatter(_, expr) => Some(expr),
            Helper(..) | SyncThreads | AssumeSize => None,
        }
    }

    pub fn blocks(&self) -> Vec<&[Statement]> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Loop(_, _, body) | Self::Helper(_, body) => vec![body],
            _ => Vec::new(),
        }
    }
}

impl Node {
    pub fn of(self, ty: Type, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr {
            ty,
            node: self,
            operands: operands.into(),
        }
    }
}

impl Variable {
    pub fn read(self) -> Expr {
        Node::Variable(self.id).of(self.ty, [])
    }
}

impl Expr {
    pub fn constant(ty: Type, bits: u64) -> Self {
        Node::Constant(bits).of(ty, [])
    }

    pub fn number(value: u32) -> Self {
        Self::constant(Type::U32, value.into())
    }

    pub fn all_ones() -> Self {
        Self::constant(Type::U64, u64::MAX)
    }

    pub fn thread() -> Self {
        Node::ThreadId.of(Type::U32, [])
    }

    pub fn lane() -> Self {
        Node::LaneId.of(Type::U32, [])
    }

    pub fn call(call: Call, operands: impl Into<Vec<Self>>) -> Self {
        let ty = match call.function {
            Function::FirstLaneId => Type::U32,
            _ => call.result_type().expect("a wave function has one"),
        };
        Node::Wave(call).of(ty.without_sign(), operands)
    }

    pub fn collective(
        call: Call,
        word: usize,
        mut record: Vec<Self>,
        amount: Self,
        width: Self,
    ) -> Self {
        let result_type = call.result_type().filter(|_| word == 0);
        let ty = result_type.unwrap_or(record[word].ty);
        record.extend([amount, width]);
        Node::Collective(call, word).of(ty.without_sign(), record)
    }

    pub fn ballot(mask: Self, condition: Self) -> Self {
        Self::call(Team::Wave.call(Function::Ballot), [mask, condition])
    }

    pub fn with(self, operator: Operator, other: Self) -> Self {
        let compares = matches!(operator, Operator::Less | Operator::Equal);
        let ty = if compares { Type::U32 } else { self.ty };
        Node::Arithmetic(operator).of(ty, [self, other])
    }

    pub fn masked(self, bits: u32) -> Self {
        self.with(Operator::And, Self::number(bits))
    }

    pub fn to(self, ty: Type) -> Self {
        if self.ty == ty {
            return self;
        }
        Node::Arithmetic(Operator::Convert).of(ty, [self])
    }

    /// Whether this node involves other lanes or takes a mask.
    pub fn is_call(&self) -> bool {
        use Node::{Collective, LaneMask, ReduceIn, Row, Wave};
        matches!(
            self.node,
            Wave(_) | Collective(..) | ReduceIn(_) | Row(_) | LaneMask
        )
    }

    pub fn variable(&self) -> Option<Variable> {
        match self.node {
            Node::Variable(id) => Some(Variable { id, ty: self.ty }),
            _ => None,
        }
    }
}
