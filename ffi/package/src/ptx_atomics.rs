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
    let atom = |name: &str| format!("atom.relaxed.{scope}SPACE.{name}{bits} $0, [AT], $2;");
    let instruction = match operation {
        "load" => format!("ld.relaxed.{scope}SPACE.b{bits} $0, [AT];"),
        "store" => format!("st.relaxed.{scope}SPACE.b{bits} [AT], $2; mov.b{bits} $0, 0;"),
        "cmpxchg" => format!("atom.relaxed.{scope}SPACE.cas.b{bits} $0, [AT], $3, $2;"),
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
    let block = |label: &str, text: &str| {
        format!(
            r#"{label}:
  %{label}.old = call {ty} asm sideeffect "{text}", "{constraints}"({parameters})
  ret {ty} %{label}.old
"#
        )
    };
    // An atomic at a generic address makes its thread wait, even if nobody uses the result. A compiler that knows the
    // pointer's state space folds these tests.
    let mut body = String::new();
    for space in ["shared", "global"] {
        let in_space = instruction.replace("SPACE", &format!(".{space}"));
        let in_space = in_space.replace("AT", "at");
        let text = format!("{{ .reg .u64 at; cvta.to.{space}.u64 at, $1; {in_space} }}");
        body += &format!(
            "%is.{space} = call i1 @llvm.nvvm.isspacep.{space}(ptr %at)
  br i1 %is.{space}, label %{space}, label %not.{space}
{}not.{space}:
  ",
            block(space, &text)
        );
    }
    body += "br label %generic\n";
    body += &block(
        "generic",
        &instruction.replace("SPACE", "").replace("AT", "$1"),
    );
    Some([ty.into(), parameters, body])
}
