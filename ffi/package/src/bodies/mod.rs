//! Translates a GPU family's exports from LLVM IR to C++, for CUDA and HIP compilers that link no bitcode.
//!
//! The algorithms stay in the crate. What is written by hand in `include/gpuintrin_rs/bodies` is only how each
//! compiler spells an intrinsic.

mod dual_issue;
mod function;
mod ir;
mod loops;
mod parse;
mod support;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::ir::pattern;
use gpuintrin_targets::{Capability, Family, Vendor};

use self::function::Prototype;
use self::support::Support;
use crate::passes::{Job, SUBROUTINE_PREFIX, Stage};
use crate::tree::read;

pub const FOLDER: &str = "include/gpuintrin_rs/bodies";

/// The committed headers that a translation depends on.
#[derive(Hash)]
pub struct Headers {
    declarations: String,
    /// The vendor's file of intrinsics.
    intrinsics: &'static str,
    /// The text of that file and of the one that it includes.
    definitions: String,
}

impl Headers {
    pub fn read(root: &Path, vendor: Vendor) -> Result<Self> {
        let text = |path: &str| anyhow::Ok(String::from_utf8(read(&root.join(path))?)?);
        let intrinsics = if vendor == Vendor::Amd {
            "amdgcn.h"
        } else {
            "nvptx.h"
        };
        Ok(Self {
            declarations: text("include/gpuintrin_rs.h")?,
            intrinsics,
            definitions: text(&format!("{FOLDER}/common.h"))?
                + &text(&format!("{FOLDER}/{intrinsics}"))?,
        })
    }

    fn prototypes(&self) -> HashMap<String, Prototype> {
        let declaration = pattern(r"(\w+) (__gpu_\w+)\(([^)]*)\)\s+__GPU_RS_SYMBOL");
        let ty = |parameter: &str| {
            let (ty, _name) = parameter.trim().rsplit_once("__")?;
            Some(ty.replace("__GPU_RS_FLAT ", "").trim_end().to_owned())
        };
        let prototype = |found: regex_lite::Captures| {
            let (result, parameters) = (
                found[1].into(),
                found[3].split(',').filter_map(ty).collect(),
            );
            (found[2].into(), Prototype { result, parameters })
        };
        declaration
            .captures_iter(&self.declarations)
            .map(prototype)
            .collect()
    }
}

/// The header that defines the exports of `ir`, which is the optimised IR of `family`.
pub fn translate(ir: &str, family: &Family, headers: &Headers) -> Result<String> {
    // These passes leave one spelling, whichever LLVM wrote the text.
    let ir = Job::default().run(Stage::File, ir)?;
    let (module, prototypes) = (parse::module(&ir)?, headers.prototypes());
    let has_hazard = family.has(Capability::DualIssueHazard);
    let mut support = Support::new(&headers.definitions, &module.shared, has_hazard);
    let (mut bodies, mut scoped) = (String::new(), String::new());
    let mut asking = BTreeSet::new();
    for function @ ir::Function { name, .. } in module.callees_first()? {
        let prototype = prototypes.get(*name);
        ensure!(
            prototype.is_some() || name.starts_with(SUBROUTINE_PREFIX),
            "in {name}: the header does not declare it"
        );
        let definition = function::definition(function, prototype, &mut support);
        let definition = definition.with_context(|| format!("in {name}"))?;
        // Only a function with a mask asks which lanes are running.
        bodies += &match function.calls("nvvm.activemask") {
            true => definition.replace("__ir_lane", "__ir_hoistable_lane"),
            false => definition,
        };
        // This is the back end's question whether the block's size is assumed, which under nvcc the scope answers.
        if function.calls("is.constant.i16") || function.callees().any(|it| asking.contains(it)) {
            asking.insert(*name);
        }
        if asking.contains(name) && prototype.is_some() {
            scoped += &format!(
                "#define {name}(...) {name}<__gpu_rs_is_assumed<__gpu_rs_assumed>()>(__VA_ARGS__)\n"
            );
        }
    }
    Ok(format!(
        "// Translated from the gpuintrin crate when the library was built. Do not include it yourself.\n\
         // SPDX-License-Identifier: MIT OR Apache-2.0\n\n\
         #ifndef __GPU_RS_NVCC\n#pragma clang system_header\n#endif\n\
         #include \"{}\"\n\n{}\n__GPU_RS_BEGIN_BODIES\n{bodies}__GPU_RS_END_BODIES\n\n\
         #ifdef __GPU_RS_NVCC\n{scoped}#endif\n",
        headers.intrinsics, support.text
    ))
}

#[test]
fn whatever_is_unknown_is_refused() -> Result<()> {
    let family = "gfx942".parse::<gpuintrin_targets::Target>()?.family();
    let headers = Headers::read(crate::paths::root(), family.vendor)?;
    let with = |name: &str, line: &str| {
        let ir =
            format!("define i32 @{name}(i64 %0, i32 %1) {{\n  %3 = {line}\n  ret i32 %3\n}}\n");
        translate(&ir, family, &headers).map_err(|error| format!("{error:#}"))
    };
    let known = "__gpu_lane_add_u32";
    assert!(with(known, "add nuw i32 %1, 7").is_ok_and(|text| text.contains(known)));
    for (name, line, words) in [
        (known, "va_arg ptr null, i32", "unknown instruction"),
        (known, "add i32 %1, 7 extra", "unknown `extra`"),
        (known, "add brand_new i32 %1, 7", "unknown type `brand_new`"),
        (known, "add <2 x i32> %1, %1", "unknown type"),
        (
            known,
            "call i32 @llvm.amdgcn.brand.new(i32 %1)",
            "brand_new",
        ),
        (known, "call i32 @elsewhere(i32 %1)", "unknown function"),
        ("__gpu_undeclared", "add i32 %1, 7", "does not declare it"),
    ] {
        let outcome = with(name, line).err().unwrap_or_default();
        assert!(outcome.contains(words), "`{line}` gives `{outcome}`");
    }
    Ok(())
}
