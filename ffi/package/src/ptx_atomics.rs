//! Atomics and fences as inline PTX. Clang 19 cannot give NVPTX's atomics a scope, and has no such fences.

use cargo_gpuintrin::ir::marked::Definition;

/// The definition of `gpuintrin.NAME`, if that is an atomic or a fence.
pub fn definition(name: &str) -> Option<Definition> {
    let (name, scope) = name.rsplit_once('.')?;
    let scope = match scope {
        "block" => "cta",
        "device" => "gpu",
        _ => "sys",
    };
    let (operation, detail) = name.split_once('.')?;
    if operation == "fence" {
        let order = if detail == "seq_cst" { "sc" } else { "acq_rel" };
        let call = format!(r#"call void asm sideeffect "fence.{order}.{scope};", "~{{memory}}"()"#);
        return Some(["void".into(), String::new(), call + "\n  ret void"]);
    }
    let (ty, bits) = (detail, detail.strip_prefix('i')?);
    let atom = |name: &str| format!("atom.relaxed.{scope}.{name}{bits} $0, [$1], $2;");
    let instruction = match operation {
        "load" => format!("ld.relaxed.{scope}.b{bits} $0, [$1];"),
        "store" => format!("st.relaxed.{scope}.b{bits} [$1], $2; mov.b{bits} $0, 0;"),
        "cmpxchg" => format!("atom.relaxed.{scope}.cas.b{bits} $0, [$1], $3, $2;"),
        "xchg" => atom("exch.b"),
        "add" => atom("add.u"),
        "fadd" => atom("add.f"),
        "min" | "max" => atom(&format!("{operation}.s")),
        "umin" | "umax" => atom(&format!("{}.u", &operation[1..])),
        "and" | "or" | "xor" => atom(&format!("{operation}.b")),
        _ => return None,
    };
    let register = if bits == "32" { 'r' } else { 'l' };
    let constraints = format!("={register},l,{register},{register},~{{memory}}");
    let parameters = format!("ptr %at, {ty} %new, {ty} %expected");
    let call =
        format!(r#"call {ty} asm sideeffect "{instruction}", "{constraints}"({parameters})"#);
    Some([
        ty.into(),
        parameters,
        format!("%old = {call}\n  ret {ty} %old"),
    ])
}
