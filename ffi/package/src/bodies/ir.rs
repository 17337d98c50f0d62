//! The part of LLVM IR that the library's optimised functions use.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

/// The number of a local value or of a basic block. They share one sequence in each function.
pub type Id = usize;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Type {
    Void,
    Int(u32),
    Float(u32),
    /// With its address space.
    Pointer(u32),
    /// `{ i32, i32 }`.
    Pair,
    /// `<4 x i32>`.
    Quad,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Local(Id),
    /// A number, zero-extended, or a null pointer. An undefined value is 0.
    Bits(u64),
    /// A shared array, and an offset in it.
    Shared(&'a str, u64),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Operand<'a> {
    pub ty: Type,
    pub value: Value<'a>,
}

impl Operand<'_> {
    pub fn local(self) -> Option<Id> {
        match self.value {
            Value::Local(id) => Some(id),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Assembly<'a> {
    pub text: &'a str,
    pub constraints: &'a str,
    pub is_volatile: bool,
}

#[derive(PartialEq)]
pub enum Operation<'a> {
    /// With the opcode.
    Binary(&'a str),
    /// With the predicate.
    Compare(&'a str),
    /// With the opcode. No `bitcast` is left, so a value may be used as another type of its size.
    Cast(&'a str),
    Select,
    /// `getelementptr`, with the size of an element.
    Offset(u64),
    /// A field of a structure, or an element of a vector.
    Extract(u64),
    Insert(u64),
    Alloca {
        bytes: u64,
        align: u64,
    },
    /// With the alignment. A store's operands are the pointer and then the value.
    Load(u64),
    Store(u64),
    /// A relaxed `load`, `store`, `cmpxchg` or kind of `atomicrmw`. The pointer is the first operand.
    Atomic {
        kind: &'a str,
        scope: &'a str,
    },
    Fence {
        order: &'a str,
        scope: &'a str,
        is_local: bool,
    },
    /// With the name after `llvm.`.
    Intrinsic(&'a str),
    /// A call of one of the module's subroutines.
    Call(&'a str),
    /// A call of the user-defined operator, which is this parameter.
    CallOperator(Id),
    Assembly(Assembly<'a>),
    /// With the block that each operand comes from.
    Phi(Vec<Id>),
    Jump(Id),
    Branch {
        targets: [Id; 2],
        expected: Option<bool>,
    },
    /// With the default's block, and then one for each operand after the first.
    Switch(Vec<Id>),
    Return,
    Unreachable,
}

pub struct Instruction<'a> {
    pub result: Option<Id>,
    pub ty: Type,
    pub operation: Operation<'a>,
    pub operands: Vec<Operand<'a>>,
}

impl Instruction<'_> {
    /// Whether it may run later in its basic block instead.
    pub fn is_pure(&self) -> bool {
        use Operation::*;
        const PURE: &str = "umin umax smin smax usub uadd minnum maxnum ctpop ctlz cttz fsh is.constant amdgcn.update.dpp \
            amdgcn.permlane amdgcn.mbcnt amdgcn.work amdgcn.implicitarg nvvm.mul24 nvvm.read.ptx.sreg.tid nvvm.read.ptx.sreg.ntid";
        match self.operation {
            Binary(_) | Compare(_) | Cast(_) | Select | Offset(_) | Insert(_) => true,
            Intrinsic(name) => PURE.split(' ').any(|start| name.starts_with(start)),
            Assembly(assembly) => !assembly.is_volatile,
            // The implicit arguments never change.
            Load(_) => self.operands[0].ty == Type::Pointer(4),
            _ => false,
        }
    }
}

pub struct Block<'a> {
    pub id: Id,
    pub instructions: Vec<Instruction<'a>>,
    /// The hint of the loop that this block's branch repeats.
    pub unrolling: Option<Unrolling>,
}

#[derive(Clone, Copy)]
pub enum Unrolling {
    Full,
    Never,
}

impl Block<'_> {
    pub fn successors(&self) -> Vec<Id> {
        match self.instructions.last().map(|it| &it.operation) {
            Some(&Operation::Jump(target)) => vec![target],
            Some(Operation::Branch { targets, .. }) => targets.into(),
            Some(Operation::Switch(targets)) => targets.clone(),
            _ => Vec::new(),
        }
    }
}

pub struct Function<'a> {
    pub name: &'a str,
    pub result: Type,
    /// Their ids count up from 0.
    pub parameters: Vec<Type>,
    pub blocks: Vec<Block<'a>>,
}

/// An operand's instruction, its place in that, and the instruction's block.
pub type Use<'f, 'a> = (&'f Instruction<'a>, usize, Id);

impl<'a> Function<'a> {
    /// Each instruction with its block.
    pub fn instructions(&self) -> impl Iterator<Item = (&Instruction<'a>, Id)> {
        let blocks = self.blocks.iter();
        blocks.flat_map(|block| block.instructions.iter().map(|it| (it, block.id)))
    }

    /// The uses of each value, by its id.
    pub fn uses(&self) -> Vec<Vec<Use<'_, 'a>>> {
        let ids = self
            .instructions()
            .map(|(it, block)| it.result.unwrap_or(block));
        let mut uses = vec![Vec::new(); ids.max().map_or(0, |last| last + 1)];
        for (instruction, block) in self.instructions() {
            for (place, operand) in instruction.operands.iter().enumerate() {
                if let Some(id) = operand.local() {
                    uses[id].push((instruction, place, block));
                }
            }
        }
        uses
    }

    pub fn callees(&self) -> impl Iterator<Item = &'a str> {
        self.instructions()
            .filter_map(|(it, _)| match it.operation {
                Operation::Call(name) => Some(name),
                _ => None,
            })
    }

    pub fn calls(&self, intrinsic: &str) -> bool {
        let wanted = Operation::Intrinsic(intrinsic);
        self.instructions().any(|(it, _)| it.operation == wanted)
    }
}

pub struct Module<'a> {
    /// The name and the size in bytes of each shared array. All are aligned to 16.
    pub shared: Vec<(&'a str, u64)>,
    pub functions: Vec<Function<'a>>,
}

impl<'a> Module<'a> {
    /// The functions in an order in which each comes after those that it calls.
    pub fn callees_first(&self) -> Result<Vec<&Function<'a>>> {
        let by_name = BTreeMap::from_iter(self.functions.iter().map(|it| (it.name, it)));
        let (mut order, mut placed) = (Vec::new(), BTreeSet::new());
        let mut pending = Vec::from_iter(self.functions.iter().rev());
        while let Some(function) = pending.pop() {
            match function.callees().find(|it| !placed.contains(it)) {
                Some(name) => {
                    let callee = by_name.get(name);
                    let callee = callee.with_context(|| format!("unknown function {name}"))?;
                    pending.extend([function, callee]);
                }
                None => order.extend(placed.insert(function.name).then_some(function)),
            }
        }
        Ok(order)
    }
}
