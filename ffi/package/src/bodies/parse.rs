//! Reads the text of the library's optimised IR, and fails on whatever [`ir`](super::ir) cannot hold.
//!
//! LLVM's C API would tie the build to one version of LLVM.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::ir::*;

/// Flags and attributes that only allow optimisations, so that a translation may leave them out.
const HINTS: &str = "align dead_on_unwind dereferenceable dereferenceable_or_null disjoint exact hidden immarg inbounds \
    internal nneg noalias nofree nonnull notail noundef nsw nsz nusw nuw range readnone readonly returned signext tail weak_odr \
    writable writeonly zeroext";

/// The text of each metadata node, by its number.
struct Metadata<'a>(HashMap<&'a str, &'a str>);

impl<'a> Metadata<'a> {
    /// The node of that `kind` on an instruction's `line`.
    fn attached(&self, line: &str, kind: &str) -> Option<&'a str> {
        let number = line.split_once(kind)?.1.split(',').next()?;
        self.0.get(number).copied()
    }

    /// Which way a branch is expected to go.
    fn expectation(&self, line: &str) -> Option<bool> {
        let node = self.attached(line, "!prof ")?;
        let weight = |text: &str| text.trim_end_matches([',', ' ', '}']).parse::<u64>().ok();
        match Vec::from_iter(node.split("i32 ").filter_map(weight))[..] {
            [taken, not_taken] => Some(taken > not_taken),
            _ => None,
        }
    }

    fn unrolling(&self, line: &str) -> Option<Unrolling> {
        let mut properties = self
            .attached(line, "!llvm.loop ")?
            .split(['{', ',', ' ', '}']);
        properties.find_map(|number| match *self.0.get(number)? {
            r#"!{!"llvm.loop.unroll.full"}"# => Some(Unrolling::Full),
            r#"!{!"llvm.loop.unroll.disable"}"# => Some(Unrolling::Never),
            _ => None,
        })
    }
}

pub fn module(text: &str) -> Result<Module<'_>> {
    let nodes = text.lines().filter(|line| line.starts_with('!'));
    let metadata = Metadata(nodes.filter_map(|it| it.split_once(" = ")).collect());
    let (mut shared, mut functions, mut lines) = (Vec::new(), Vec::new(), text.lines());
    while let Some(line) = lines.next() {
        let unknown = || format!("in `{line}`");
        if line.starts_with('@') {
            shared.push(shared_array(line).with_context(unknown)?);
        } else if let Some(head) = line.strip_prefix("define ") {
            let body = lines.by_ref().take_while(|&line| line != "}");
            functions.push(function(head, body, &metadata).with_context(unknown)?);
        }
    }
    Ok(Module { shared, functions })
}

fn shared_array(line: &str) -> Result<(&str, u64)> {
    let parts = || {
        let (name, rest) = line.split_once(" = internal ")?;
        let (_, array) = rest.split_once("addrspace(3) externally_initialized global [")?;
        Some((
            name,
            array.split_once(" x i8] undef, align 16")?.0.parse().ok()?,
        ))
    };
    parts().context("a global is no shared array")
}

fn function<'a>(
    head: &'a str,
    mut lines: impl Iterator<Item = &'a str>,
    metadata: &Metadata,
) -> Result<Function<'a>> {
    let mut head = Cursor(head);
    let result = head.ty()?;
    let name = head.word().trim_start_matches('@');
    let parameters = Vec::from_iter(head.arguments()?.iter().map(|it| it.ty));
    let block = |id| Block {
        id,
        instructions: Vec::new(),
        unrolling: None,
    };
    let (mut blocks, mut current) = (Vec::new(), block(parameters.len()));
    while let Some(line) = lines.next() {
        if line.starts_with(' ') {
            let instruction = match line.starts_with("  switch ") {
                true => switch(line, lines.by_ref()),
                false => instruction(line, metadata),
            };
            current.unrolling = metadata.unrolling(line);
            let instruction = instruction.with_context(|| format!("in `{}`", line.trim()))?;
            current.instructions.extend(instruction);
        } else if let Some((label, _)) = line.split_once(':') {
            blocks.push(std::mem::replace(&mut current, block(label.parse()?)));
        }
    }
    blocks.push(current);
    forward_bitcasts(&mut blocks);
    compare_for_success(&mut blocks);
    Ok(Function {
        name,
        result,
        parameters,
        blocks,
    })
}

/// C++ holds a float as its bits, so the users of a bitcast can take its operand.
fn forward_bitcasts(blocks: &mut [Block]) {
    let mut sources = HashMap::new();
    for block in blocks.iter_mut() {
        let is_bitcast = |it: &mut Instruction| it.operation == Operation::Cast("bitcast");
        let bitcasts = block.instructions.extract_if(.., is_bitcast);
        sources.extend(bitcasts.map(|it| (it.result, it.operands[0].value)));
    }
    let instructions = blocks.iter_mut().flat_map(|it| &mut it.instructions);
    for operand in instructions.flat_map(|it| &mut it.operands) {
        while let Some(&source) = sources.get(&operand.local()) {
            operand.value = source;
        }
    }
}

/// C++ keeps only the old value of a `cmpxchg`, which has succeeded if that is the expected one.
fn compare_for_success(blocks: &mut [Block]) {
    let instructions = blocks.iter().flat_map(|it| &it.instructions);
    let exchanges = instructions.filter(|it| {
        matches!(
            it.operation,
            Operation::Atomic {
                kind: "cmpxchg",
                ..
            }
        )
    });
    let expected = HashMap::<_, _>::from_iter(exchanges.map(|it| (it.result, it.operands[1])));
    for it in blocks.iter_mut().flat_map(|it| &mut it.instructions) {
        if it.operation == Operation::Extract(1)
            && let Some(&expected) = expected.get(&it.operands[0].local())
        {
            (it.operation, it.ty) = (Operation::Compare("eq"), Type::Int(1));
            it.operands.push(expected);
        }
    }
}

fn switch<'a>(
    head: &'a str,
    lines: impl Iterator<Item = &'a str>,
) -> Result<Option<Instruction<'a>>> {
    let cases = lines.take_while(|line| !line.starts_with("  ]"));
    let (mut operands, mut targets) = (Vec::new(), Vec::new());
    for line in [head.trim_start_matches("  switch")]
        .into_iter()
        .chain(cases)
    {
        let mut cursor = Cursor(line);
        operands.push(cursor.operand()?);
        targets.push(cursor.then(",")?.label()?);
    }
    Ok(Some(Instruction {
        result: None,
        ty: Type::Void,
        operation: Operation::Switch(targets),
        operands,
    }))
}

/// `None` for an instruction that is only a hint.
fn instruction<'a>(line: &'a str, metadata: &Metadata) -> Result<Option<Instruction<'a>>> {
    use Operation::*;
    if line.contains("@llvm.experimental.noalias.scope.decl(") {
        return Ok(None);
    }
    // Metadata may be dropped too. The kinds that change the code are kept.
    let expected = metadata.expectation(line);
    let (line, attached) = line.split_once(", !").unwrap_or((line, ""));
    let mut cursor = Cursor(line);
    let result = match cursor.0.trim_start().starts_with('%') {
        true => Some(local(cursor.word())?),
        false => None,
    };
    cursor.eat("=");
    let opcode = cursor.after_hints();
    let (ty, operation, operands) = match opcode {
        "add" | "sub" | "mul" | "udiv" | "urem" | "shl" | "lshr" | "ashr" | "and" | "or"
        | "xor" | "fadd" => {
            let operands = cursor.two_of_a_type()?;
            (operands[0].ty, Binary(opcode), operands)
        }
        "icmp" | "fcmp" => (
            Type::Int(1),
            Compare(cursor.after_hints()),
            cursor.two_of_a_type()?,
        ),
        "zext" | "sext" | "trunc" | "bitcast" | "addrspacecast" | "ptrtoint" => {
            let operand = cursor.operand()?;
            (cursor.then("to")?.ty()?, Cast(opcode), vec![operand])
        }
        // C++ has no poison.
        "freeze" => {
            let operand = cursor.operand()?;
            (operand.ty, Cast("bitcast"), vec![operand])
        }
        "extractelement" => {
            let (operands, index) = (cursor.operands(1)?, cursor.element()?);
            (Type::Int(32), Extract(index), operands)
        }
        "insertelement" => {
            let (operands, index) = (cursor.operands(2)?, cursor.element()?);
            (Type::Quad, Insert(index), operands)
        }
        "select" => {
            let operands = cursor.operands(3)?;
            (operands[1].ty, Select, operands)
        }
        "getelementptr" => {
            let stride = cursor.size()?;
            let operands = cursor.then(",")?.operands(2)?;
            (operands[0].ty, Offset(stride), operands)
        }
        "extractvalue" => {
            let (operand, index) = (cursor.operand()?, cursor.then(",")?.number()?);
            let ty = if operand.ty == Type::Pair {
                Type::Int(32)
            } else {
                operand.ty
            };
            (ty, Extract(index), vec![operand])
        }
        "alloca" => {
            let (bytes, align) = (cursor.size()?, cursor.alignment()?);
            cursor.eat(", addrspace(5)");
            (Type::Pointer(0), Alloca { bytes, align }, Vec::new())
        }
        "load" | "store" | "cmpxchg" | "atomicrmw" => cursor.access(opcode)?,
        "fence" => {
            let (scope, order, is_local) =
                (cursor.scope()?, cursor.word(), attached.contains("mmra"));
            (
                Type::Void,
                Fence {
                    order,
                    scope,
                    is_local,
                },
                Vec::new(),
            )
        }
        "call" => cursor.call()?,
        "phi" => cursor.phi()?,
        "br" if cursor.0.starts_with(" label") => (Type::Void, Jump(cursor.label()?), Vec::new()),
        "br" => {
            let condition = cursor.operand()?;
            let targets = [cursor.then(",")?.label()?, cursor.then(",")?.label()?];
            (Type::Void, Branch { targets, expected }, vec![condition])
        }
        "ret" if cursor.eat("void") => (Type::Void, Return, Vec::new()),
        "ret" => (Type::Void, Return, cursor.operands(1)?),
        "unreachable" => (Type::Void, Unreachable, Vec::new()),
        _ => bail!("unknown instruction"),
    };
    // What may be left is a call's group of attributes.
    let rest = cursor.0.trim();
    let is_done = rest.is_empty()
        || rest
            .strip_prefix('#')
            .is_some_and(|it| it.parse::<u32>().is_ok());
    ensure!(is_done, "unknown `{rest}`");
    Ok(Some(Instruction {
        result,
        ty,
        operation,
        operands,
    }))
}

fn local(word: &str) -> Result<Id> {
    let number = word.strip_prefix('%').and_then(|it| it.parse().ok());
    number.with_context(|| format!("`{word}` is no numbered value"))
}

type Parts<'a> = (Type, Operation<'a>, Vec<Operand<'a>>);

/// The rest of a line.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn eat(&mut self, text: &str) -> bool {
        let rest = self.0.trim_start().strip_prefix(text);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn then(&mut self, text: &str) -> Result<&mut Self> {
        ensure!(self.eat(text), "expected `{text}` before `{}`", self.0);
        Ok(self)
    }

    fn word(&mut self) -> &'a str {
        let text = self.0.trim_start();
        let end = text.bytes().position(|byte| b" ,()[]".contains(&byte));
        let word;
        (word, self.0) = text.split_at(end.unwrap_or(text.len()));
        word
    }

    fn until(&mut self, end: char) -> Result<&'a str> {
        let (text, rest) = self
            .0
            .split_once(end)
            .with_context(|| format!("no `{end}`"))?;
        self.0 = rest;
        Ok(text)
    }

    fn after_hints(&mut self) -> &'a str {
        loop {
            let word = self.word();
            let may_be_one =
                word.len() > 2 && word.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
            if !(may_be_one && HINTS.split(' ').any(|hint| hint == word)) {
                return word;
            } else if word == "align" {
                self.word();
            } else if self.0.starts_with('(') {
                _ = self.until(')');
            }
        }
    }

    fn number(&mut self) -> Result<u64> {
        Ok(self.word().parse()?)
    }

    fn element(&mut self) -> Result<u64> {
        self.then(",")?.ty()?;
        self.number()
    }

    fn label(&mut self) -> Result<Id> {
        local(self.then("label")?.word())
    }

    fn alignment(&mut self) -> Result<u64> {
        self.then(", align")?.number()
    }

    /// An empty name is the system's scope.
    fn scope(&mut self) -> Result<&'a str> {
        if !self.eat("syncscope(\"") {
            return Ok("");
        }
        let name = self.until('"')?;
        self.then(")").map(|_| name)
    }

    fn ty(&mut self) -> Result<Type> {
        Ok(match self.after_hints() {
            "void" => Type::Void,
            "float" => Type::Float(32),
            "double" => Type::Float(64),
            "ptr" if self.eat("addrspace(") => match self.until(')')?.parse()? {
                // C++ reaches the stack through generic pointers.
                5 => Type::Pointer(0),
                space => Type::Pointer(space),
            },
            "ptr" => Type::Pointer(0),
            "<4" if self.eat("x i32>") => Type::Quad,
            "{" => match self.until('}')?.trim() {
                "i32, i32" => Type::Pair,
                // Of a `cmpxchg`'s result only the old value is kept.
                "i32, i1" => Type::Int(32),
                "i64, i1" => Type::Int(64),
                fields => bail!("unknown structure of {fields}"),
            },
            word @ ("i1" | "i8" | "i16" | "i32" | "i64") => Type::Int(word[1..].parse()?),
            word => bail!("unknown type `{word}`"),
        })
    }

    /// Reads a type, and returns its size in bytes.
    fn size(&mut self) -> Result<u64> {
        let start = self.0;
        if self.after_hints().is_empty() && self.eat("[") {
            let bytes = self.number()? * self.then("x")?.size()?;
            return self.then("]").map(|_| bytes);
        }
        self.0 = start;
        match self.ty()? {
            Type::Int(bits @ 8..) | Type::Float(bits) => Ok((bits / 8).into()),
            ty => bail!("unknown size of {ty:?}"),
        }
    }

    fn value(&mut self, ty: Type) -> Result<Operand<'a>> {
        let value = match (self.after_hints(), ty) {
            (word, _) if word.starts_with('%') => Value::Local(local(word)?),
            (word, _) if word.starts_with('@') => Value::Shared(word, 0),
            ("false" | "null" | "undef" | "poison", _) => Value::Bits(0),
            ("true", _) => Value::Bits(1),
            ("addrspacecast", _) => {
                let operand = self.then("(")?.operand()?;
                self.then("to")?.ty()?;
                self.then(")").map(|_| operand.value)?
            }
            ("getelementptr", _) => {
                self.until('(')?;
                let (stride, operands) = (self.size()?, self.then(",")?.operands(2)?);
                self.then(")")?;
                match (operands[0].value, operands[1].value) {
                    (Value::Shared(name, start), Value::Bits(index)) => {
                        Value::Shared(name, start + index * stride)
                    }
                    _ => bail!("unknown constant address"),
                }
            }
            (word, Type::Int(bits)) => {
                Value::Bits(word.parse::<i64>()? as u64 & u64::MAX >> (64 - bits))
            }
            // Both kinds of float are spelled as the bits of a double.
            (word, Type::Float(bits)) if let Some(hex) = word.strip_prefix("0x") => {
                let double = u64::from_str_radix(hex, 16)?;
                let single = (f64::from_bits(double) as f32).to_bits();
                Value::Bits(if bits == 64 { double } else { single.into() })
            }
            (word, _) => bail!("unknown value `{word}`"),
        };
        Ok(Operand { ty, value })
    }

    fn operand(&mut self) -> Result<Operand<'a>> {
        self.ty().and_then(|ty| self.value(ty))
    }

    fn operands(&mut self, count: usize) -> Result<Vec<Operand<'a>>> {
        let next = |index| {
            if index == 0 {
                self.operand()
            } else {
                self.then(",")?.operand()
            }
        };
        (0..count).map(next).collect()
    }

    fn two_of_a_type(&mut self) -> Result<Vec<Operand<'a>>> {
        let first = self.operand()?;
        Ok(vec![first, self.then(",")?.value(first.ty)?])
    }

    fn arguments(&mut self) -> Result<Vec<Operand<'a>>> {
        let mut arguments = Vec::new();
        self.then("(")?;
        while !self.eat(")") {
            arguments.push(self.operand()?);
            self.eat(",");
        }
        Ok(arguments)
    }

    fn access(&mut self, opcode: &'a str) -> Result<Parts<'a>> {
        let is_atomic = self.eat("atomic ") || !matches!(opcode, "load" | "store");
        let kind = if opcode == "atomicrmw" {
            self.word()
        } else {
            opcode
        };
        let (ty, operands) = match opcode {
            "load" => (self.ty()?, self.then(",")?.operands(1)?),
            "store" => (Type::Void, self.operands(2)?.into_iter().rev().collect()),
            _ => {
                let operands = self.operands(if opcode == "cmpxchg" { 3 } else { 2 })?;
                (operands[1].ty, operands)
            }
        };
        if is_atomic {
            let scope = self.scope()?;
            self.then("monotonic")?.eat("monotonic");
            self.alignment()?;
            return Ok((ty, Operation::Atomic { kind, scope }, operands));
        }
        let operation = if opcode == "load" {
            Operation::Load
        } else {
            Operation::Store
        };
        Ok((ty, operation(self.alignment()?), operands))
    }

    fn call(&mut self) -> Result<Parts<'a>> {
        let ty = self.ty()?;
        let operation = match self.word() {
            "asm" => Operation::Assembly(Assembly {
                is_volatile: self.eat("sideeffect"),
                text: self.then("\"")?.until('"')?,
                constraints: self.then(", \"")?.until('"')?,
            }),
            word if let Some(name) = word.strip_prefix("@llvm.") => Operation::Intrinsic(name),
            word if let Some(name) = word.strip_prefix('@') => Operation::Call(name),
            word => Operation::CallOperator(local(word)?),
        };
        Ok((ty, operation, self.arguments()?))
    }

    fn phi(&mut self) -> Result<Parts<'a>> {
        let (ty, mut operands, mut blocks) = (self.ty()?, Vec::new(), Vec::new());
        while self.eat("[") {
            operands.push(self.value(ty)?);
            blocks.push(local(self.then(",")?.word())?);
            self.then("]")?.eat(",");
        }
        Ok((ty, Operation::Phi(blocks), operands))
    }
}
