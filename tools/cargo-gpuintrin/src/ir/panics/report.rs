//! Makes a panic tell the host where it happened, since a GPU's memory cannot be read after a trap.
//!
//! The module gets one variable, [`PANICS`]. It lists the places and the literal messages of all panics, and points to a
//! record, which the host puts in its own memory. A thread that panics fills that with one store of 16 bytes, so that
//! threads need not take turns.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use gpuintrin_targets::PANICS;

use crate::Vendor;
use crate::ir::names::bytes_of;
use crate::ir::references::globals;
use crate::ir::{edit_lines, opcode, pattern};

pub(crate) const MARK: &str = "gpuintrin.panic";
/// Fills the record. Its argument, the *site*, is the record's first word.
pub(super) const RECORD: &str = "@__gpuintrin_record";
/// Does that, and traps.
pub(super) const REPORT: &str = "@__gpuintrin_report";

/// The texts that the host gets. Each has a number, from 1.
#[derive(Default)]
struct Texts(Vec<Vec<u8>>);

impl Texts {
    fn number(&mut self, text: &[u8]) -> u32 {
        let text = Vec::from_iter(text.iter().copied().filter(|&byte| byte != 0));
        let index = self.0.iter().position(|it| *it == text);
        let index = index.unwrap_or_else(|| {
            self.0.push(text);
            self.0.len() - 1
        });
        index as u32 + 1
    }
}

/// The line that defines each constant that ends in a string, by its name.
struct Constants<'a>(HashMap<&'a str, &'a str>);

impl<'a> Constants<'a> {
    fn of(module: &'a str) -> Self {
        let is_wanted = |line: &&str| {
            line.starts_with('@') && line.contains(" constant ") && line.contains(" c\"")
        };
        let lines = module.lines().filter(is_wanted);
        Self(
            lines
                .filter_map(|line| Some((globals(line).next()?.0, line)))
                .collect(),
        )
    }

    fn string(&self, name: &str) -> Option<Vec<u8>> {
        let (_, string) = self.0.get(name)?.rsplit_once(" c\"")?;
        Some(bytes_of(string.split('"').next()?))
    }

    /// `file:line:column`, if the constant is a `Location`: the address and the length of a C string, and two numbers.
    fn place(&self, name: &str) -> Option<Vec<u8>> {
        let (file, _) = globals(self.0.get(name)?).nth(1)?;
        let (file, numbers) = (
            self.string(file)?,
            <[u8; 16]>::try_from(self.string(name)?).ok()?,
        );
        let numbers = u128::from_le_bytes(numbers);
        let suffix = format!(":{}:{}", (numbers >> 64) as u32, numbers >> 96);
        Some([file.strip_suffix(&[0])?, suffix.as_bytes()].concat())
            .filter(|_| file.len() == numbers as usize + 1)
    }

    /// A function that reports a panic whose place is known only at run time.
    fn search(&self, texts: &mut Texts) -> String {
        let mut names = Vec::from_iter(self.0.keys().copied());
        names.sort();
        let (space, mut body, mut found) = (
            pattern(r" (addrspace\(\d\)) constant "),
            String::new(),
            "0".to_owned(),
        );
        for (index, name) in names.into_iter().enumerate() {
            let Some(place) = self.place(name) else {
                continue;
            };
            let address = match space.captures(self.0[name]) {
                Some(space) => format!(r#"addrspacecast (ptr {} @"{name}" to ptr)"#, &space[1]),
                None => format!(r#"@"{name}""#),
            };
            let number = texts.number(&place);
            body += &format!(
                "  %is.{index} = icmp eq ptr %place, {address}\n  %found.{index} = select i1 %is.{index}, i32 {number}, i32 {found}\n"
            );
            found = format!("%found.{index}");
        }
        format!(
            "define internal void @__gpuintrin_search(ptr %place, i32 %message) alwaysinline {{
{body}  %site = or i32 {found}, %message
  call void {REPORT}(i32 %site)
  unreachable
}}\n"
        )
    }
}

pub(crate) fn is_unreported(line: &str) -> bool {
    opcode(line).is_some() && globals(line).any(|(name, _)| name == MARK)
}

/// Folds the test whether a literal message is `None`, which LLVM leaves for AMDGPU's global address space.
pub(crate) fn fold_null_tests(module: &str) -> String {
    let test = pattern(
        r"= icmp (eq|ne) ptr addrspace\(1\) @[^,]+, addrspacecast \(ptr null to ptr addrspace\(1\)\)",
    );
    edit_lines(module, |line| {
        line.contains("(ptr null to")
            .then(|| test.replace(line, "= icmp $1 i1 true, false").into())
    })
}

/// Replaces each call of [`MARK`] by one of [`REPORT`]. A later pass inlines the functions that this adds.
pub(crate) fn report(module: &str, vendor: Vendor) -> Result<String> {
    let call = pattern(r"@gpuintrin\.panic\(([^,]*), ([^,]*), i64 (?:noundef )?([^,]*?)\)");
    let (constants, mut texts, mut searches) = (Constants::of(module), Texts::default(), 0);
    let mut edited = edit_lines(module, |line| {
        let found = is_unreported(line).then(|| call.captures(line))??;
        let constant = |operand| Some(globals(found.get(operand)?.as_str()).next()?.0);
        let message = || {
            Some(
                constants
                    .string(constant(2)?)?
                    .get(..found[3].parse().ok()?)?
                    .to_vec(),
            )
        };
        let message = message().map_or(0, |it| texts.number(&it) << 16);
        Some(match constant(1).and_then(|name| constants.place(name)) {
            Some(place) => format!(
                "  call void {REPORT}(i32 {})",
                texts.number(&place) | message
            ),
            None => {
                searches += 1;
                format!(
                    "  call void @__gpuintrin_search({}, i32 {message})",
                    &found[1]
                )
            }
        })
    });
    if searches > 0 {
        edited += &constants.search(&mut texts);
    }
    ensure!(
        texts.0.len() < 1 << 15,
        "the kernels can panic in more than 32,767 ways; split their crate"
    );
    Ok(if texts.0.is_empty() && searches == 0 {
        edited
    } else {
        edited + &definitions(&texts, vendor)
    })
}

/// The variable, [`RECORD`] and [`REPORT`].
fn definitions(texts: &Texts, vendor: Vendor) -> String {
    let bytes = texts.0.join(&0);
    let (size, text) = (
        bytes.len(),
        String::from_iter(bytes.iter().map(|it| format!("\\{it:02X}"))),
    );
    let [block, thread] = match vendor {
        Vendor::Nvidia => ["nvvm.read.ptx.sreg.ctaid", "nvvm.read.ptx.sreg.tid"],
        _ => ["amdgcn.workgroup.id", "amdgcn.workitem.id"],
    };
    let ids = ["x", "y", "z"].map(|axis| {
        format!("%block.{axis} = call i32 @llvm.{block}.{axis}()\n  %thread.{axis} = call i32 @llvm.{thread}.{axis}()")
    });
    let ids = ids.join("\n  ");
    format!(
        r#"@{PANICS} = protected addrspace(1) externally_initialized global <{{ ptr addrspace(1), [{size} x i8] }}> <{{ ptr addrspace(1) null, [{size} x i8] c"{text}" }}>, align 8
define internal void {RECORD}(i32 %site) alwaysinline {{
  %record = load ptr addrspace(1), ptr addrspace(1) @{PANICS}
  %has.record = icmp ne ptr addrspace(1) %record, null
  br i1 %has.record, label %store, label %done
store:
  {ids}
  %block.high = shl i32 %block.z, 16
  %block.yz = or i32 %block.y, %block.high
  %thread.middle = shl i32 %thread.y, 10
  %thread.high = shl i32 %thread.z, 20
  %thread.xy = or i32 %thread.x, %thread.middle
  %thread = or i32 %thread.xy, %thread.high
  %one = insertelement <4 x i32> poison, i32 %site, i32 0
  %two = insertelement <4 x i32> %one, i32 %block.x, i32 1
  %three = insertelement <4 x i32> %two, i32 %block.yz, i32 2
  %all = insertelement <4 x i32> %three, i32 %thread, i32 3
  store volatile <4 x i32> %all, ptr addrspace(1) %record, align 16
  fence seq_cst
  br label %done
done:
  ret void
}}
define internal void {REPORT}(i32 %site) alwaysinline {{
  call void {RECORD}(i32 %site)
  call void @llvm.trap()
  unreachable
}}
"#
    )
}
