//! What the bodies call: the hand-written intrinsics, and generated shared arrays, pointer types and assembly.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::ir::{Assembly, Instruction, Type};

pub fn c_type(ty: Type) -> Result<&'static str> {
    Ok(match ty {
        Type::Void => "void",
        Type::Int(1) => "__ir1",
        Type::Int(8) => "__ir8",
        Type::Int(16) => "__ir16",
        Type::Int(32) | Type::Float(32) => "__ir32",
        Type::Int(64) | Type::Float(64) | Type::Pair => "__ir64",
        Type::Quad => "__ir128",
        Type::Pointer(0) => "__irp0",
        Type::Pointer(3) => "__irp3",
        Type::Pointer(4) => "__irp4",
        _ => bail!("unknown type {ty:?}"),
    })
}

pub fn signed_type(ty: Type) -> Result<&'static str> {
    Ok(match ty {
        Type::Int(8) => "signed char",
        Type::Int(16) => "short",
        Type::Int(32) => "int",
        Type::Int(64) => "long long",
        _ => bail!("{ty:?} has no sign"),
    })
}

pub struct Support<'a> {
    pub has_dual_issue_hazard: bool,
    /// The words of the hand-written headers.
    defined: BTreeSet<&'a str>,
    shared: &'a [(&'a str, u64)],
    /// The name of each definition, by its text with `@` for that name.
    names: HashMap<String, String>,
    /// The generated definitions, which go before the bodies.
    pub text: String,
}

impl<'a> Support<'a> {
    pub fn new(
        headers: &'a str,
        shared: &'a [(&'a str, u64)],
        has_dual_issue_hazard: bool,
    ) -> Self {
        Self {
            has_dual_issue_hazard,
            defined: headers
                .split(|it: char| it != '_' && !it.is_alphanumeric())
                .collect(),
            shared,
            names: HashMap::new(),
            text: String::new(),
        }
    }

    /// The hand-written function or macro for an operation.
    pub fn named(&self, operation: &str) -> Result<String> {
        let name = format!("__ir_{}", operation.replace('.', "_"));
        ensure!(
            self.defined.contains(&*name),
            "no header of include/gpuintrin_rs/bodies defines {name}"
        );
        Ok(name)
    }

    pub fn intrinsic(&self, name: &str) -> Result<String> {
        let prefixes = ["amdgcn.", "nvvm.read.ptx.sreg.", "nvvm."];
        let name = prefixes
            .iter()
            .find_map(|it| name.strip_prefix(it))
            .unwrap_or(name);
        // These have the address spaces of their operands in their names.
        let of_memory = ["memcpy", "memset"]
            .into_iter()
            .find(|it| name.starts_with(it));
        self.named(of_memory.unwrap_or(name))
    }

    /// Adds a definition unless it is there already, and returns the name that stands for its first `@`.
    fn define(&mut self, definition: String) -> String {
        let name = format!("__ir_{}", self.names.len());
        let entry = self
            .names
            .entry(definition)
            .or_insert_with_key(|definition| {
                self.text += &(definition.replacen('@', &name, 1) + "\n");
                name
            });
        entry.clone()
    }

    /// The address of a shared array.
    pub fn shared(&mut self, name: &str) -> Result<String> {
        let index = self
            .shared
            .iter()
            .position(|it| it.0 == name)
            .context("unknown global")?;
        let array = format!(
            "__GPU_RS_SHARED __attribute__((__aligned__(16))) char __a{index}[{}]",
            self.shared[index].1
        );
        Ok(self.define(format!(
            "__GPU_RS_OP __irp3 @() {{ {array}; return (__irp3)__a{index}; }}"
        )) + "()")
    }

    /// The value at the address `at`. A larger alignment than its own lets the compiler merge accesses.
    pub fn memory(&mut self, pointer: Type, ty: Type, align: u64, at: &str) -> Result<String> {
        if (pointer, ty, align >= 16) == (Type::Pointer(0), Type::Quad, true) {
            // In a wrapper, nvcc would split it.
            return Ok(format!("(*(__ir128*){at})"));
        }
        let packed = match ty {
            Type::Int(bits @ 8..) | Type::Float(bits) if 8 * align >= bits.into() => "",
            Type::Int(8..) | Type::Float(_) => "__packed__, ",
            _ => bail!("unknown access to {ty:?}"),
        };
        let space = match pointer {
            Type::Pointer(0) => "",
            Type::Pointer(3) => "__GPU_RS_IN_SHARED ",
            _ => bail!("unknown access through {pointer:?}"),
        };
        let wrapper = format!(
            "struct __attribute__((__may_alias__, {packed}__aligned__({align}))) {{ {} __v; }}",
            c_type(ty)?
        );
        Ok(format!(
            "(({}){at})->__v",
            self.define(format!("typedef {space}{wrapper} *@;"))
        ))
    }

    /// The call of an atomic, up to its pointer.
    pub fn atomic(&self, kind: &str, scope: &str, ty: Type) -> Result<String> {
        let scope = self.named(&format!(
            "scope.{}",
            if scope.is_empty() { "system" } else { scope }
        ))?;
        let (operation, ty) = match (kind, ty) {
            ("load" | "store" | "cmpxchg", _) => {
                return Ok(format!(
                    "{}({},{scope},",
                    self.named(&format!("atomic.{kind}"))?,
                    c_type(ty)?
                ));
            }
            ("xchg", _) => ("exchange".into(), c_type(ty)?),
            ("fadd", Type::Float(32)) => ("fetch_add".into(), "float"),
            ("fadd", _) => ("fetch_add".into(), "double"),
            ("min" | "max", _) => (format!("fetch_{kind}"), signed_type(ty)?),
            ("add" | "and" | "or" | "xor" | "umin" | "umax", _) => (
                format!("fetch_{}", kind.trim_start_matches('u')),
                c_type(ty)?,
            ),
            _ => bail!("unknown atomic {kind}"),
        };
        Ok(format!(
            "{}({operation},{ty},{scope},",
            self.named("atomic.update")?
        ))
    }

    /// A function that runs the inline assembly of `call`.
    pub fn assembly(&mut self, assembly: Assembly, call: &Instruction) -> Result<String> {
        let (mut outputs, mut inputs, mut clobbers) = (Vec::new(), Vec::new(), Vec::new());
        // C++'s number for each operand. nvcc has no tied operands, so an input that is tied becomes the output.
        let (mut numbers, mut parameters, mut start) = (Vec::new(), Vec::new(), String::new());
        for constraint in assembly.constraints.split_terminator(',') {
            if let Some(clobber) = constraint.strip_prefix("~{") {
                clobbers.push(format!("\"{}\"", clobber.trim_end_matches('}')));
                continue;
            } else if let Some(class) = constraint.strip_prefix('=') {
                // Only PTX has early clobbers, and its registers are never reused.
                ensure!(
                    numbers.is_empty() && class != "&v" && class != "&s",
                    "unknown output {constraint}"
                );
                outputs.push(format!("\"={}\"(__r)", class.trim_start_matches('&')));
                numbers.push(0);
                continue;
            }
            let name = format!("__a{}", parameters.len());
            let operand = call
                .operands
                .get(parameters.len())
                .context("an operand is missing")?;
            parameters.push(format!("{} {name}", c_type(operand.ty)?));
            match (constraint, &mut outputs[..]) {
                ("0", [output]) => {
                    (*output, start) = (output.replace('=', "+"), format!(" = {name}"));
                    numbers.push(0);
                }
                ("r" | "l" | "s" | "v", _) => {
                    // Unoptimised, a parameter is in a vector register, and would be passed as it is.
                    let name = match constraint {
                        "s" => format!("{}({name})", self.named("readfirstlane.i32")?),
                        _ => name,
                    };
                    numbers.push(outputs.len() + inputs.len());
                    inputs.push(format!("\"{constraint}\"({name})"));
                }
                _ => bail!("unknown constraint {constraint}"),
            }
        }
        let mut text = assembly
            .text
            .replace('%', "%%")
            .replace("\\0A", "\\n")
            .replace("\\09", "\\t");
        for (operand, number) in numbers.iter().enumerate().rev() {
            for spelling in [format!("${{{operand}}}"), format!("${operand}")] {
                text = text.replace(&spelling, &format!("%{number}"));
            }
        }
        let mut escapes = text.split('\\').skip(1);
        ensure!(
            !text.contains('$') && escapes.all(|it| it.starts_with(['n', 't'])),
            "unknown escape in `{text}`"
        );

        let lists = [outputs, inputs, clobbers]
            .map(|list| list.join(", "))
            .join(" : ");
        let keyword = if assembly.is_volatile {
            "asm volatile"
        } else {
            "asm"
        };
        let (ty, statement) = (
            c_type(call.ty)?,
            format!("{keyword}(\"{text}\" : {});", lists.trim_end_matches(" : ")),
        );
        let body = match call.ty {
            Type::Void => statement,
            _ => format!("{ty} __r{start}; {statement} return __r;"),
        };
        Ok(self.define(format!(
            "__GPU_RS_OP {ty} @({}) {{ {body} }}",
            parameters.join(", ")
        )))
    }
}
