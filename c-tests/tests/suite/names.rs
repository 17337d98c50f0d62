//! Names and signatures: bindgen reads clang's headers and ours.

use crate::spirv;
use crate::support::{GFX942, Tests, Tier::Quick, ir_functions, llvm_ir};
use anyhow::{Context, Result, bail, ensure};
use bindgen::callbacks::{MacroParsingBehavior, ParseCallbacks};
use cargo_gpuintrin::process;
use cargo_gpuintrin::toolchain::Clang;
use gpuintrin_c_tests::suite::{Toolchain, plan};
use gpuintrin_harness::{Failures, Target, flags, library};
use gpuintrin_model::{Call, Output, Parameter, Team};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

pub fn register(tests: &mut Tests) {
    tests.add(Quick, "we_have_all_of_clang_22", || has_everything_of(22));
    tests.all(Quick, named! {
        we_have_all_of_clang_23, all_vendors_get_the_same_functions_but_for_a_few,
        each_call_has_the_signature_of_the_model, signatures_hold_only_plain_c_types, every_export_has_a_quick_test
    });
}

/// Where we differ from a version of clang on purpose: (clang, function, its signature, ours).
#[rustfmt::skip]
const CORRECTIONS: [(u32, &str, &str, &str); 5] = [
    (22, "__gpu_lane_scan_u64", "(u64, u32) -> u32", "(u64, u64) -> u64"),
    (22, "__gpu_lane_scan_f32", "(u64, u32) -> u32", "(u64, f32) -> f32"),
    (22, "__gpu_lane_scan_f64", "(u64, u32) -> u32", "(u64, f64) -> f64"),
    (22, "__gpu_is_ptr_local", "(*mutlibc::c_void) -> bool", "(*constlibc::c_void) -> bool"),
    (22, "__gpu_is_ptr_private", "(*mutlibc::c_void) -> bool", "(*constlibc::c_void) -> bool"),
];

const SM_80: Target = Target::new("sm_80", 32);

/// What a header declares.
#[derive(Default)]
pub struct Declarations {
    /// With their signatures, as Rust.
    pub functions: BTreeMap<String, String>,
    /// With their values where those are numbers.
    macros: BTreeMap<String, Option<String>>,
    /// Every type of a parameter or result.
    types: BTreeSet<String>,
    /// What each `typedef` stands for.
    aliases: BTreeMap<String, String>,
}

#[derive(Debug, Default, Clone)]
struct MacroNames(Arc<Mutex<Vec<String>>>);

impl ParseCallbacks for MacroNames {
    fn will_parse_macro(&self, name: &str) -> MacroParsingBehavior {
        // Clang 23 undefines its helpers again: `__GPU_OP`, and `_impl` markers on NVPTX.
        if name.starts_with("__gpu_") && !name.ends_with("_impl")
            || name.starts_with("__GPU_") && name != "__GPU_OP"
        {
            self.0.lock().expect("no panic").push(name.to_owned());
        }
        MacroParsingBehavior::Default
    }
}

fn compact(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "")
}

/// Reads `header`, from `folders` or else from that clang's own headers.
fn read(header: &str, folders: &[&Path], clang: u32, target: Target) -> Result<Declarations> {
    let libclang = bindgen::clang_version();
    ensure!(
        libclang.parsed >= Some((22, 0)),
        "libclang 22 is needed, not {}; set LIBCLANG_PATH",
        libclang.full
    );
    let resources = process::run(Clang::find(clang)?.command().arg("-print-resource-dir"))?;
    let builtin = Path::new(resources.trim()).join("include");
    let macros = MacroNames::default();
    let bindings = bindgen::builder()
        .header_contents("names.h", &format!("#include <{header}>"))
        .clang_args(flags::for_target(target))
        .clang_args(["-nostdinc", "-ffreestanding"])
        // Without it, the header adds the functions that stop a build for lack of flags.
        .clang_arg("-DGPUINTRIN_RS_AMDGPU_FLAGS")
        .clang_args(
            folders
                .iter()
                .chain([&builtin.as_path()])
                .map(|folder| format!("-I{}", folder.display())),
        )
        // bindgen skips static, inline and hidden functions.
        .clang_args([
            "-Dstatic=",
            "-D__inline__=",
            "-Dinline=",
            "-fvisibility=default",
        ])
        // It does not know the calling convention of SPIR-V.
        .override_abi(bindgen::Abi::C, ".*")
        .detect_include_paths(false)
        .allowlist_item("__(gpu|GPU)_.*")
        .use_core()
        .ctypes_prefix("libc")
        .enable_function_attribute_detection()
        .parse_callbacks(Box::new(macros.clone()))
        .formatter(bindgen::Formatter::None)
        .generate()?;

    let mut declared = Declarations::default();
    declared.macros.extend(
        macros
            .0
            .lock()
            .expect("no panic")
            .drain(..)
            .map(|name| (name, None)),
    );
    for item in syn::parse_file(&bindings.to_string())?.items {
        match item {
            syn::Item::Const(constant) => {
                declared
                    .macros
                    .insert(constant.ident.to_string(), Some(compact(constant.expr)));
            }
            syn::Item::ForeignMod(block) => block
                .items
                .into_iter()
                .try_for_each(|item| declared.add(item))?,
            syn::Item::Type(alias) => {
                declared
                    .aliases
                    .insert(alias.ident.to_string(), compact(alias.ty));
            }
            other => bail!(
                "{header} declares more than functions, macros and aliases: {}",
                compact(other)
            ),
        }
    }
    Ok(declared)
}

impl Declarations {
    fn add(&mut self, item: syn::ForeignItem) -> Result<()> {
        let syn::ForeignItem::Fn(syn::ForeignItemFn { sig, .. }) = item else {
            bail!("not a function: {}", compact(item));
        };
        let parameter = |input: &syn::FnArg| match input {
            syn::FnArg::Typed(typed) => compact(&typed.ty),
            receiver => compact(receiver),
        };
        let parameters: Vec<_> = sig.inputs.iter().map(parameter).collect();
        let result = match sig.output {
            syn::ReturnType::Default => "()".into(),
            syn::ReturnType::Type(_, ty) => compact(ty),
        };
        self.functions.insert(
            sig.ident.to_string(),
            format!("({}) -> {result}", parameters.join(", ")),
        );
        self.types.extend(parameters.into_iter().chain([result]));
        Ok(())
    }
}

/// That clang's header for AMDGPU.
pub fn clangs(clang: u32) -> Result<Declarations> {
    read("gpuintrin.h", &[], clang, GFX942)
}

pub fn ours(target: Target) -> Result<Declarations> {
    read("gpuintrin_rs.h", &[&library()?.join("include")], 22, target)
}

fn has_everything_of(clang: u32) -> Result<()> {
    let mut failures = Failures::default();
    for target in [GFX942, SM_80, spirv::PLAIN] {
        let (ours, theirs) = (ours(target)?, read("gpuintrin.h", &[], clang, target)?);
        ensure!(
            theirs.functions.len() >= 48 && theirs.macros.len() == 9,
            "bindgen missed part of clang's header"
        );
        for (name, signature) in &theirs.functions {
            let correction = CORRECTIONS
                .iter()
                .find(|row| (row.0, row.1, row.2) == (clang, name, signature));
            let expected = correction.map_or(signature.as_str(), |row| row.3);
            let got = ours.functions.get(name).map(String::as_str);
            failures.require(got == Some(expected), || {
                format!("{name}: ours is {got:?}, expected {expected:?}")
            });
        }
        for &(_, name, signature, _) in CORRECTIONS.iter().filter(|row| row.0 == clang) {
            let needed = theirs
                .functions
                .get(name)
                .is_some_and(|theirs| theirs == signature);
            failures.require(needed, || format!("{name} needs no correction"));
        }
        for (name, value) in &theirs.macros {
            let got = ours.macros.get(name);
            failures.require(got == Some(value), || {
                format!("macro {name}: ours is {got:?}, expected {value:?}")
            });
        }
    }
    failures.finish()
}

fn we_have_all_of_clang_23() -> Result<()> {
    let mut all = clangs(22)?.functions;
    all.extend(clangs(23)?.functions);
    assert_eq!(
        all.keys().filter(|name| !name.ends_with("_impl")).count(),
        102
    );
    has_everything_of(23)
}

fn all_vendors_get_the_same_functions_but_for_a_few() -> Result<()> {
    let mut amd = ours(GFX942)?.functions;
    for m0 in ["__gpu_amdgcn_m0_set", "__gpu_amdgcn_m0_add"] {
        assert_eq!(amd.remove(m0).as_deref(), Some("(u32) -> ()"));
    }
    assert_eq!(amd, ours(SM_80)?.functions);
    assert_eq!(amd["__gpu_broadcast"], "(u64, u32) -> u32");
    let mut in_spirv = ours(spirv::PLAIN)?.functions;
    for functions in [&mut amd, &mut in_spirv] {
        functions.retain(|name, _| {
            !spirv::LACKING.contains(&name.as_str()) && !name.starts_with("__gpu_rs_")
        });
    }
    assert_eq!(amd, in_spirv);
    Ok(())
}

/// C would convert a value of another type without a word.
fn each_call_has_the_signature_of_the_model() -> Result<()> {
    let parameter = |parameter| match parameter {
        Parameter::Mask => "u64".into(),
        Parameter::Value(ty) => ty.to_string(),
        Parameter::Predicate => "bool".into(),
        Parameter::Values(ty) | Parameter::Total(ty) => format!("*mut{ty}"),
        Parameter::Payload => "*mutu32".into(),
        Parameter::N | Parameter::Width => "u32".into(),
        Parameter::Bytes | Parameter::Context => "*mutlibc::c_void".into(),
        Parameter::Combine => "__gpu_combine_t".into(),
    };
    let declared = ours(GFX942)?.functions;
    assert_eq!(declared["__gpu_assume_block_size"], "(u32, u32, u32) -> ()");
    for signature in Team::ALL
        .into_iter()
        .flat_map(Call::all)
        .map(Call::signature)
    {
        let parameters = Vec::from_iter(signature.parameters.into_iter().map(parameter)).join(", ");
        let output = match signature.output {
            Output::Nothing => "()".into(),
            Output::Truth => "bool".into(),
            Output::Number(ty) => ty.to_string(),
        };
        let name = format!("__gpu_{}", signature.name);
        assert_eq!(
            declared[&name],
            format!("({parameters}) -> {output}"),
            "{name}"
        );
    }
    Ok(())
}

fn signatures_hold_only_plain_c_types() -> Result<()> {
    macro_rules! names_of {
        ($($ty:ty),*) => { [$({ let _: Option<$ty> = None; stringify!($ty).replace(' ', "") }),*] };
    }
    let plain = names_of![
        (),
        bool,
        u32,
        u64,
        i32,
        i64,
        f32,
        f64,
        libc::c_int,
        *const libc::c_void,
        *mut libc::c_void,
        *mut u16,
        *mut u32,
        *mut u64,
        *mut i32,
        *mut i64,
        *mut f32,
        *mut f64,
        *const u16,
        *const u32,
        *const u64,
        *const i32,
        *const i64,
        *const f32,
        *const f64
    ];
    let Declarations {
        types: mut others,
        aliases,
        ..
    } = ours(GFX942)?;
    let combine = "::core::option::Option<unsafeextern\"C\"fn(\
        __lower:*mutlibc::c_void,__upper:*constlibc::c_void,__context:*mutlibc::c_void)>";
    assert_eq!(aliases, [("__gpu_combine_t".into(), combine.into())].into());
    others.retain(|ty| !plain.contains(ty) && !aliases.contains_key(ty) && ty != "!");
    ensure!(others.is_empty(), "the header uses {others:?}");
    Ok(())
}

/// `functions` runs these parts. For the kernels that are no probes, this follows the calls in unoptimised IR.
fn every_export_has_a_quick_test() -> Result<()> {
    let mut untested: BTreeSet<String> = ours(GFX942)?.functions.into_keys().collect();
    ensure!(untested.len() > 102, "bindgen missed part of our header");
    for part in [&plan::EVERY_FUNCTION[..7], &[plan::EACH_FURTHER_EXPORT]].concat() {
        for step in part
            .module(GFX942, Toolchain::DEFAULT)
            .probes
            .into_iter()
            .flat_map(|it| it.1.steps)
        {
            untested.remove(&format!("__gpu_{}", step.call.name()));
        }
    }
    for module in [
        plan::BASICS,
        plan::FURTHER,
        plan::ATOMICS,
        plan::scratch::EXPORTS,
    ]
    .map(|part| part.module(GFX942, Toolchain::DEFAULT))
    {
        let mut pending = Vec::from_iter(module.kernels());
        let ir = llvm_ir(&module, &["-Xclang", "-disable-llvm-passes"])?;
        let mut functions = ir_functions(&ir);
        while let Some(caller) = pending.pop() {
            let Some(body) = functions.remove(caller) else {
                continue;
            };
            for callee in body
                .split('@')
                .skip(1)
                .filter_map(|text| text.split('(').next())
            {
                let callee = callee.trim_matches('"').trim_start_matches("\\01");
                if callee.starts_with("__gpu_") {
                    // What the library calls itself does not count. Symbols end in the GPU's family.
                    untested.remove(callee.rsplit_once('_').context("no family")?.0);
                } else {
                    pending.push(callee);
                }
            }
        }
    }
    ensure!(
        untested.is_empty(),
        "no kernel with a check calls {untested:#?}"
    );
    Ok(())
}
