//! Writes one function's body in C++: values become local variables, and basic blocks become labels.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};

use super::dual_issue::{self, Wait};
use super::ir::Operation::*;
use super::ir::{Block, Function, Id, Instruction, Operand, Type, Unrolling, Use, Value};
use super::loops::{Label, Layout, Place};
use super::support::{Support, c_type, signed_type};

/// An expression is kept this short, since compilers recurse over it.
const LONGEST_EXPRESSION: usize = 400;

/// The C types of a function's result and parameters.
pub struct Prototype {
    pub result: String,
    pub parameters: Vec<String>,
}

/// A function without a `prototype` is a subroutine, which takes and returns floats as their bits.
pub fn definition<'a>(
    function: &Function<'a>,
    prototype: Option<&Prototype>,
    support: &mut Support<'a>,
) -> Result<String> {
    let (is_export, name_of) = (prototype.is_some(), |&ty| c_type(ty).map(String::from));
    let own = Prototype {
        result: name_of(&function.result)?,
        parameters: function
            .parameters
            .iter()
            .map(name_of)
            .collect::<Result<_>>()?,
    };
    let prototype = prototype.unwrap_or(&own);
    ensure!(
        prototype.parameters.len() == function.parameters.len(),
        "the header declares other parameters"
    );
    let uses = function.uses();
    let mut writer = Writer {
        waits: if support.has_dual_issue_hazard {
            dual_issue::waits(function)
        } else {
            BTreeSet::new()
        },
        expressions: vec![None; uses.len()],
        variables: BTreeMap::new(),
        arrays: String::new(),
        targets: BTreeSet::new(),
        blocks: function.blocks.iter().map(|it| (it.id, it)).collect(),
        layout: Layout::of(function),
        is_export,
        function,
        prototype,
        support,
        uses,
    };
    let (mut parameters, mut start) = (Vec::new(), String::new());
    for (id, (c, &ty)) in prototype
        .parameters
        .iter()
        .zip(&function.parameters)
        .enumerate()
    {
        parameters.push(format!("{c} __p{id}"));
        match ty {
            _ if writer.uses[id].is_empty() => {}
            Type::Float(_) if is_export => {
                write!(start, "{}=__ir_bits(__p{id});", writer.variable(id, ty)?)?
            }
            _ => write!(
                start,
                "{}=({})__p{id};",
                writer.variable(id, ty)?,
                c_type(ty)?
            )?,
        }
    }
    let (places, mut blocks) = (writer.layout.places.clone(), BTreeMap::new());
    for (index, place) in places.iter().enumerate() {
        if let Place::At(Label::Block(id)) = *place {
            let next = places.get(index + 1).map(|it| it.label());
            blocks.insert(id, writer.block(writer.blocks[&id], next)?);
        }
    }

    let kind = match (is_export, blocks.len() > 1) {
        (true, false) => "__GPU_RS_BODY",
        (true, true) => "__GPU_RS_BRANCHING_BODY",
        (false, _) => "__GPU_RS_SUBROUTINE",
    };
    let (result, name, parameters) = (&prototype.result, function.name, parameters.join(", "));
    let mut text = format!("{kind} {result} {name}({parameters}) {{\n{}", writer.arrays);
    for (ty, ids) in &writer.variables {
        write!(
            text,
            "{ty} {};",
            Vec::from_iter(ids.iter().map(|id| format!("__{id}"))).join(",")
        )?;
    }
    text += &start;
    for place in places {
        if writer.targets.remove(&place.label()) {
            write!(text, "\n{}:;", place.label())?;
        }
        text += match place {
            Place::Loop(_, Unrolling::Full) => "\n__GPU_RS_UNROLLED for(;;){",
            Place::Loop(_, Unrolling::Never) => "\n__GPU_RS_ROLLED for(;;){",
            Place::At(Label::Block(id)) => &blocks[&id],
            Place::At(Label::Repeat(_)) => "}",
        };
    }
    Ok(text + "\n}\n")
}

struct Writer<'f, 'a> {
    function: &'f Function<'a>,
    prototype: &'f Prototype,
    is_export: bool,
    layout: Layout,
    support: &'f mut Support<'a>,
    blocks: BTreeMap<Id, &'f Block<'a>>,
    uses: Vec<Vec<Use<'f, 'a>>>,
    waits: BTreeSet<Wait>,
    /// The values that have no variable, because their one user takes the expression.
    expressions: Vec<Option<String>>,
    /// The variables of each type. All are declared first, so that a `goto` passes no initialisation.
    variables: BTreeMap<&'static str, BTreeSet<Id>>,
    arrays: String,
    /// The labels that some jump needs.
    targets: BTreeSet<Label>,
}

impl<'a> Writer<'_, 'a> {
    fn variable(&mut self, id: Id, ty: Type) -> Result<String> {
        self.variables.entry(c_type(ty)?).or_default().insert(id);
        Ok(format!("__{id}"))
    }

    fn operand(&mut self, Operand { ty, value }: Operand) -> Result<String> {
        Ok(match (value, ty) {
            (Value::Local(id), _) => match self.expressions[id].take() {
                Some(expression) => expression,
                None => self.variable(id, ty)?,
            },
            (Value::Shared(name, offset), _) => {
                format!("(({}){}+{offset})", c_type(ty)?, self.support.shared(name)?)
            }
            (Value::Bits(bits), Type::Int(1)) => (bits != 0).to_string(),
            (Value::Bits(bits), Type::Int(32) | Type::Float(32)) => format!("{bits}u"),
            (Value::Bits(bits), Type::Int(64) | Type::Float(64)) => format!("{bits}ull"),
            (Value::Bits(_), Type::Quad) => "__ir128()".into(),
            (Value::Bits(bits), _) => format!("(({}){bits})", c_type(ty)?),
        })
    }

    /// `next` is what follows in the text.
    fn block(&mut self, block: &Block<'a>, next: Option<Label>) -> Result<String> {
        let mut text = String::new();
        for instruction in block
            .instructions
            .iter()
            .filter(|it| !matches!(it.operation, Phi(_)))
        {
            let operands = instruction.operands.iter().map(|&it| self.operand(it));
            let operands = operands.collect::<Result<Vec<_>>>()?;
            text += &match &instruction.operation {
                &Jump(target) => self.edge(block.id, target, next)?,
                &Branch {
                    mut targets,
                    expected,
                } => {
                    let mut condition = operands[0].clone();
                    if let Some(expected) = expected {
                        condition = format!("__builtin_expect({condition},{})", u8::from(expected));
                    }
                    if Some(self.layout.label(block.id, targets[0])) == next {
                        targets.reverse();
                        condition.insert(0, '!');
                    }
                    let taken = self.edge(block.id, targets[0], None)?;
                    format!(
                        "if({condition}){{{taken}}}{}",
                        self.edge(block.id, targets[1], next)?
                    )
                }
                Switch(targets) => {
                    let mut cases = String::new();
                    for (value, &target) in operands.iter().zip(targets).skip(1) {
                        write!(cases, "case {value}:{}", self.edge(block.id, target, None)?)?;
                    }
                    format!(
                        "switch({}){{{cases}}}{}",
                        operands[0],
                        self.edge(block.id, targets[0], next)?
                    )
                }
                Return => self.leave(
                    instruction.operands.first().map(|it| it.ty),
                    operands.concat(),
                ),
                Unreachable => "__builtin_unreachable();".into(),
                _ => {
                    let expression = self.expression(instruction, &operands)?;
                    self.keep(instruction, expression, block.id)?
                }
            };
        }
        Ok(text)
    }

    /// The statement that computes an instruction, or nothing if its user will. Compilers read the text of all
    /// functions, so fewer variables make every build faster.
    fn keep(
        &mut self,
        instruction: &Instruction,
        mut expression: String,
        block: Id,
    ) -> Result<String> {
        let Some(id) = instruction.result.filter(|&id| !self.uses[id].is_empty()) else {
            return Ok(expression + ";");
        };
        if self.waits.contains(&Wait::After(id)) {
            expression = format!("__ir_settled({expression})");
        }
        let is_used_here = match self.uses[id][..] {
            // On one of several edges, a cross-lane instruction would run with fewer lanes.
            [
                (
                    Instruction {
                        operation: Phi(from),
                        ..
                    },
                    place,
                    _,
                ),
            ] => {
                let last = self.blocks[&block].instructions.last();
                from[place] == block && last.is_some_and(|it| matches!(it.operation, Jump(_)))
            }
            [(.., users_block)] => users_block == block,
            _ => false,
        };
        if is_used_here && instruction.is_pure() && expression.len() < LONGEST_EXPRESSION {
            self.expressions[id] = Some(expression);
            return Ok(String::new());
        }
        Ok(format!(
            "{}={expression};",
            self.variable(id, instruction.ty)?
        ))
    }

    /// Sets the phis of the block `to`, and goes there.
    fn edge(&mut self, from: Id, to: Id, next: Option<Label>) -> Result<String> {
        let (mut copies, mut is_read_after_write) = (Vec::<(String, String)>::new(), false);
        for phi in &self.blocks[&to].instructions {
            let (Phi(blocks), Some(id)) = (&phi.operation, phi.result) else {
                break;
            };
            let place = blocks.iter().position(|&it| it == from);
            let operand = phi.operands[place.context("a phi lacks a predecessor")?];
            let mut source = self.operand(operand)?;
            if operand
                .local()
                .is_some_and(|value| self.waits.contains(&Wait::OnEdge { value, phi: id }))
            {
                source = format!("__ir_settled({source})");
            }
            let mut words = source.split(|it: char| it != '_' && !it.is_alphanumeric());
            is_read_after_write |= words.any(|word| copies.iter().any(|it| it.0 == word));
            copies.push((self.variable(id, phi.ty)?, source));
        }
        let mut text = String::new();
        if is_read_after_write {
            // The phis of a block take their values at once.
            let reads = String::from_iter(
                copies
                    .iter()
                    .map(|(to, from)| format!("auto {to}_next={from};")),
            );
            let writes = String::from_iter(copies.iter().map(|(to, _)| format!("{to}={to}_next;")));
            write!(text, "{{{reads}{writes}}}")?;
        } else {
            text.extend(copies.iter().map(|(to, from)| format!("{to}={from};")));
        }
        let label = self.layout.label(from, to);
        if Some(label) != next {
            self.targets.insert(label);
            write!(text, "goto {label};")?;
        }
        Ok(text)
    }

    fn leave(&self, ty: Option<Type>, mut value: String) -> String {
        // The back end puts a side effect before each ballot and broadcast, whose results stay in scalar registers.
        let scalars = ["sideeffect", "readcyclecounter", "readsteadycounter"];
        if scalars.iter().any(|it| self.function.calls(it)) {
            value = format!("__ir_per_lane({value})");
        }
        match ty {
            None => "return;".into(),
            Some(Type::Float(_)) if self.is_export => format!("return __ir_float({value});"),
            Some(_) => format!("return({}){value};", self.prototype.result),
        }
    }

    fn expression(&mut self, instruction: &Instruction<'a>, operands: &[String]) -> Result<String> {
        let (ty, first) = (instruction.ty, instruction.operands.first().map(|it| it.ty));
        let call = |name: String| format!("{name}({})", operands.join(","));
        Ok(match (&instruction.operation, first, operands) {
            (&Binary(opcode), Some(Type::Float(bits)), _) => {
                call(self.support.named(&format!("{opcode}.f{bits}"))?)
            }
            (&Binary(opcode), Some(Type::Int(bits)), [a, b]) => binary(opcode, bits, a, b)?,
            (&Compare(predicate), Some(Type::Float(bits)), _) => {
                call(self.support.named(&format!("fcmp.{predicate}.f{bits}"))?)
            }
            (&Compare(predicate), Some(ty), [a, b]) => comparison(predicate, ty, a, b)?,
            (&Cast(opcode), Some(from), [a]) => match (opcode, from, c_type(ty)?) {
                ("trunc", ..) if ty == Type::Int(1) => format!("(({a}&1)!=0)"),
                ("ptrtoint", _, to) => format!("(({to})(__ir64){a})"),
                ("sext", Type::Int(1), to) => format!("{to}(-(int){a})"),
                ("sext", _, to) => format!("{to}(({}){a})", signed_type(from)?),
                (.., to) => format!("(({to}){a})"),
            },
            (Select, ..)
                if instruction
                    .result
                    .is_some_and(|id| self.waits.contains(&Wait::InSelect(id))) =>
            {
                call(self.support.named("select.settled")?)
            }
            (Select, ..) => call(self.support.named(&c_type(ty)?.replace("__ir", "select"))?),
            (&Offset(stride), _, [pointer, index]) => {
                let index = format!("({}){index}", signed_type(instruction.operands[1].ty)?);
                format!(
                    "({pointer}+{index}{})",
                    if stride == 1 {
                        String::new()
                    } else {
                        format!("*{stride}")
                    }
                )
            }
            (Extract(index), Some(Type::Pair), [pair]) => format!("__ir32({pair}>>{})", 32 * index),
            (Extract(index), Some(Type::Quad), [quad]) => format!("{quad}.{}", element(*index)?),
            (Insert(index), ..) => call(self.support.named(&format!("with.{}", element(*index)?))?),
            (Extract(0), _, [old]) => old.clone(),
            (Alloca { bytes, align }, ..) => {
                let name = format!("__array{}", instruction.result.unwrap_or_default());
                write!(self.arrays, "alignas({align}) char {name}[{bytes}];")?;
                name
            }
            (Load(_), Some(Type::Pointer(4)), [offset]) => {
                format!("__ir_implicit_argument({},{offset})", c_type(ty)?)
            }
            (&Load(align), Some(pointer), [at]) => self.support.memory(pointer, ty, align, at)?,
            (&Store(align), Some(pointer), [at, value]) => {
                format!(
                    "{}={value}",
                    self.support
                        .memory(pointer, instruction.operands[1].ty, align, at)?
                )
            }
            (&Atomic { kind, scope }, ..) => {
                let ty = instruction.operands.get(1).map_or(ty, |it| it.ty);
                format!(
                    "{}{})",
                    self.support.atomic(kind, scope, ty)?,
                    operands.join(",")
                )
            }
            (
                &Fence {
                    order,
                    scope,
                    is_local,
                },
                ..,
            ) => {
                let name = self
                    .support
                    .named(if is_local { "local.fence" } else { "fence" })?;
                format!("{name}(__ATOMIC_{},\"{scope}\")", order.to_uppercase())
            }
            (&Intrinsic(name), ..) => call(self.support.intrinsic(name)?),
            (Call(name), ..) => call(format!("{name} __GPU_RS_SCOPED")),
            (CallOperator(parameter), ..) => call(format!("__p{parameter}")),
            (&Assembly(assembly), ..) => call(self.support.assembly(assembly, instruction)?),
            _ => bail!("unknown types of operands"),
        })
    }
}

fn element(index: u64) -> Result<char> {
    "xyzw"
        .chars()
        .nth(index as usize)
        .context("a vector has no such element")
}

fn binary(opcode: &str, bits: u32, a: &str, b: &str) -> Result<String> {
    let ty = c_type(Type::Int(bits))?;
    let operator = match opcode {
        "ashr" => return Ok(format!("{ty}(({}){a}>>{b})", signed_type(Type::Int(bits))?)),
        "and" => "&",
        "or" => "|",
        "xor" => "^",
        _ if bits == 1 => bail!("unknown arithmetic on truth values"),
        "add" => "+",
        "sub" => "-",
        "mul" => "*",
        "udiv" => "/",
        "urem" => "%",
        "shl" => "<<",
        "lshr" => ">>",
        _ => bail!("unknown operator {opcode}"),
    };
    // C++ would promote narrow operands to `int`, which must not overflow.
    Ok(match bits {
        32.. => format!("({a}{operator}{b})"),
        _ => format!("{ty}((__ir32){a}{operator}{b})"),
    })
}

fn comparison(predicate: &str, ty: Type, a: &str, b: &str) -> Result<String> {
    let operator = match predicate.trim_start_matches(['s', 'u']) {
        "eq" => "==",
        "ne" => "!=",
        "lt" => "<",
        "le" => "<=",
        "gt" => ">",
        "ge" => ">=",
        _ => bail!("unknown predicate {predicate}"),
    };
    let cast = match predicate.starts_with('s') {
        true => format!("({})", signed_type(ty)?),
        false => String::new(),
    };
    Ok(format!("({cast}{a}{operator}{cast}{b})"))
}
