//! The calls without a mask, which both benchmarks measure, and how each side spells them.

use gpuintrin_c_tests::api::{BlockFunction, Op, Span, Type};
use gpuintrin_c_tests::tile::TileFunction;
use std::fmt;

/// A batch's sums are over this many lanes.
pub const BATCH_WIDTH: u32 = 32;

/// It prints as `tile_add_f32/8` or `block_scan_add_u32/256/assumed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Tile(TileFunction, u32),
    /// `count` sums of `f32`, in one call or in one each.
    Batch {
        count: u32,
        is_separate: bool,
    },
    /// A reduction or a prefix scan.
    Own(Span, Operator, Scope),
    Block {
        function: BlockFunction,
        threads: u32,
        /// Whether our kernel promises its block size. The peers always know it.
        is_assumed: bool,
    },
}

/// A type of `types.h`, with its operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Affine,
    Welford,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Tile(u32),
    Block(u32),
}

/// What each thread brings: a C type, with `fields` numbers of type `field`.
pub struct Value {
    pub name: String,
    pub field: Type,
    pub fields: usize,
}

impl From<Type> for Value {
    fn from(field: Type) -> Self {
        let (name, fields) = (field.to_string(), 1);
        Self {
            name,
            field,
            fields,
        }
    }
}

impl Work {
    /// Every reduction and scan, at each of `widths`.
    pub fn tile_folds(widths: &[u32]) -> impl Iterator<Item = Self> {
        let folds = TileFunction::all()
            .into_iter()
            .filter(|it| it.as_fold().is_some());
        folds.flat_map(move |fold| widths.iter().map(move |&width| Self::Tile(fold, width)))
    }

    /// The tile function that does as a masked one does, if there is one.
    pub fn like_masked(span: Span, op: Op, ty: Type, width: u32) -> Option<Self> {
        let function = match span {
            Span::Whole => TileFunction::Reduce(op, ty),
            Span::Prefix => TileFunction::PrefixScan(op, ty),
            Span::Exclusive => TileFunction::ExclusiveSum(ty),
            Span::Suffix => return None,
        };
        Some(Self::Tile(function, width))
    }

    /// At each of `widths`, and in a block.
    pub fn own_operators(widths: &[u32]) -> Vec<Self> {
        let mut all = Vec::new();
        for scope in widths
            .iter()
            .map(|&width| Scope::Tile(width))
            .chain([Scope::Block(256)])
        {
            for span in [Span::Whole, Span::Prefix] {
                all.extend(
                    [Operator::Affine, Operator::Welford].map(|it| Self::Own(span, it, scope)),
                );
            }
        }
        all
    }

    pub fn blocks(is_assumed: bool) -> impl Iterator<Item = Self> {
        let types = [Type::U32, Type::F32];
        let reductions = types.map(|ty| BlockFunction::Reduce(Op::Add, ty));
        let functions = reductions
            .into_iter()
            .chain(types.map(BlockFunction::ScanAdd));
        functions.flat_map(move |function| {
            [128, 256, 1024].map(|threads| Self::Block {
                function,
                threads,
                is_assumed,
            })
        })
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Tile(TileFunction::Reduce(..), _) => "Tile reductions",
            Self::Tile(function, _) if function.as_fold().is_some() => "Tile scans",
            Self::Tile(..) => "Argmax and sort",
            Self::Batch { .. } => "Batches",
            Self::Own(..) => "User-defined operators",
            Self::Block {
                is_assumed: false, ..
            } => "Blocks",
            Self::Block {
                is_assumed: true, ..
            } => "Blocks of an assumed size",
        }
    }

    pub fn scope(self) -> Scope {
        match self {
            Self::Tile(_, width) => Scope::Tile(width),
            Self::Batch { .. } => Scope::Tile(BATCH_WIDTH),
            Self::Own(.., scope) => scope,
            Self::Block { threads, .. } => Scope::Block(threads),
        }
    }

    /// `None` for what is not one reduction or scan.
    pub fn span(self) -> Option<Span> {
        self.fold().map(|(span, _)| span)
    }

    /// The span, and the operator's name.
    fn fold(self) -> Option<(Span, String)> {
        match self {
            Self::Tile(function, _) => function
                .as_fold()
                .map(|(span, op, _)| (span, op.to_string())),
            Self::Batch { .. } => None,
            Self::Own(span, ..) => Some((span, self.value().name)),
            Self::Block {
                function: BlockFunction::Reduce(op, _),
                ..
            } => Some((Span::Whole, op.to_string())),
            Self::Block { .. } => Some((Span::Prefix, Op::Add.to_string())),
        }
    }

    pub fn value(self) -> Value {
        let (name, field, fields) = match self {
            Self::Tile(function, _) => return function.value_type().unwrap_or(Type::U32).into(),
            Self::Block { function, .. } => {
                return function.value_type().unwrap_or(Type::U32).into();
            }
            Self::Batch { count, .. } => (format!("f32x{count}"), Type::F32, count as usize),
            Self::Own(_, Operator::Affine, _) => ("affine".into(), Type::U32, 2),
            Self::Own(_, Operator::Welford, _) => ("welford".into(), Type::F32, 3),
        };
        Value {
            name,
            field,
            fields,
        }
    }

    /// The C name without `__gpu_`.
    fn function(self) -> String {
        match self {
            Self::Tile(function, _) => function.name(),
            Self::Batch { .. } => "tile_batch_add_f32".into(),
            Self::Own(span, _, scope) => format!("{}_with", scope.fold_name(span)),
            Self::Block { function, .. } => function.name(),
        }
    }

    /// The expression with which our kernel promises its block size, if it does.
    pub fn promise(self) -> Option<String> {
        let is_silent = matches!(
            self,
            Self::Block {
                is_assumed: false,
                ..
            }
        );
        match self.scope() {
            Scope::Block(threads) if !is_silent => {
                Some(format!("__gpu_assume_block_size({threads}, 1, 1)"))
            }
            _ => None,
        }
    }

    /// This library's expression in `x`, of the same type.
    pub fn c_call(self) -> String {
        let (function, ty) = (self.function(), self.value().name);
        let width = match self.scope() {
            Scope::Tile(width) => format!(", {width}"),
            Scope::Block(_) => String::new(),
        };
        let in_place =
            |arguments| format!("({{ {ty} y = x; __gpu_{function}({arguments}{width}); y; }})");
        let call = match self {
            Self::Batch {
                count,
                is_separate: true,
            } => each_field(count, &format!("__gpu_tile_add_f32(x{width})")),
            Self::Batch { count, .. } => in_place(format!("y.at, {count}")),
            Self::Own(..) => in_place(format!("&y, sizeof y, op_{ty}, 0")),
            Self::Tile(TileFunction::ArgMax(_), _) => {
                format!("__builtin_bit_cast({ty}, __gpu_{function}(x{width}))")
            }
            Self::Tile(..) | Self::Block { .. } => format!("__gpu_{function}(x{width})"),
        };
        Vec::from_iter(self.promise().into_iter().chain([call])).join(", ")
    }

    /// The same for a peer in C++. All have the same templates, and `more` are its own arguments.
    pub fn template_call(self, more: &str) -> String {
        let (scope, ty) = (self.scope(), self.value().name);
        let size = scope.size();
        match (self, self.fold()) {
            (_, Some((Span::Exclusive, _))) => format!("tile_exclusive_sum<{size}>(x)"),
            (_, Some((span, op))) => format!("{}<op_{op}, {size}{more}>(x)", scope.fold_name(span)),
            (
                Self::Batch {
                    count,
                    is_separate: true,
                },
                _,
            ) => each_field(count, &format!("tile_reduce<op_add, {size}>(x)")),
            (Self::Batch { count, .. }, _) => format!("tile_batch<{count}>(x)"),
            (Self::Tile(TileFunction::ArgMax(_), _), _) => {
                format!("__builtin_bit_cast({ty}, tile_argmax<{size}>(x))")
            }
            (Self::Tile(TileFunction::Sort(_), _), _) => format!("tile_sort<{size}>(x)"),
            _ => unreachable!("{self} is not a row"),
        }
    }
}

/// Makes `call`, which is in `x`, on each value of a batch.
fn each_field(count: u32, call: &str) -> String {
    let calls = (0..count).map(|index| call.replace("(x", &format!("(x.at[{index}]")));
    format!(
        "({{ f32x{count} y = {{{{{}}}}}; y; }})",
        Vec::from_iter(calls).join(", ")
    )
}

impl Scope {
    pub fn size(self) -> u32 {
        let (Self::Tile(size) | Self::Block(size)) = self;
        size
    }

    fn fold_name(self, span: Span) -> &'static str {
        match (self, span) {
            (Self::Tile(_), Span::Whole) => "tile_reduce",
            (Self::Tile(_), _) => "tile_scan",
            (Self::Block(_), Span::Whole) => "block_reduce",
            (Self::Block(_), _) => "block_scan",
        }
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (function, size) = (self.function(), self.scope().size());
        match *self {
            Self::Batch {
                count,
                is_separate: true,
            } => write!(f, "{function}/{count}/separate"),
            Self::Batch { count, .. } => write!(f, "{function}/{count}"),
            Self::Own(..) => write!(f, "{function}/{}/{size}", self.value().name),
            Self::Block {
                is_assumed: true, ..
            } => write!(f, "{function}/{size}/assumed"),
            Self::Tile(..) | Self::Block { .. } => write!(f, "{function}/{size}"),
        }
    }
}
