//! Passes structs to AMDGPU kernels by value.

use regex_lite::Captures;

use super::{has_word, kernels, map_lines, pattern};

/// Puts each struct that a kernel takes by value into the kernel argument segment, as C does. rustc expects a pointer
/// to a copy that the kernel may change, so the kernel begins by making that copy.
pub(crate) fn pass_structs_by_value(module: &str) -> String {
    // The order of the attributes depends on LLVM's version.
    let pointer = pattern(r"ptr ([^%]*)%([\w.]+)");
    let [align, size] = [r"align (\d+)", r"dereferenceable\((\d+)\)"].map(pattern);
    let local = pattern(r"%([\w.]+)");
    let (mut structs, mut copies) = (Vec::new(), String::new());
    map_lines(module, |line| {
        if line.starts_with("define ") {
            structs.clear();
            if kernels(line).is_empty() {
                return line.into();
            }
            return pointer.replace_all(line, |found: &Captures| {
                let (attributes, name) = (&found[1], &found[2]);
                let layout = align.captures(attributes).zip(size.captures(attributes));
                let is_struct = has_word(attributes, "dead_on_return");
                let Some((align, size)) = layout.filter(|_| is_struct) else {
                    return found[0].to_owned();
                };
                let (align, size) = (&align[1], &size[1]);
                structs.push(name.to_owned());
                copies += &format!(
                    "  %own.{name} = alloca [{size} x i8], align {align}, addrspace(5)\n  \
                     %copy.{name} = addrspacecast ptr addrspace(5) %own.{name} to ptr\n  \
                     call void @llvm.memcpy.p0.p4.i64(ptr align {align} %copy.{name}, \
                     ptr addrspace(4) align {align} %{name}, i64 {size}, i1 false)\n"
                );
                format!("ptr addrspace(4) byref([{size} x i8]) align {align} %{name}")
            });
        }
        if structs.is_empty() || !line.starts_with("  ") {
            return line.into();
        }
        let line = local.replace_all(line, |found: &Captures| {
            match structs.iter().any(|name| *name == found[1]) {
                true => format!("%copy.{}", &found[1]),
                false => found[0].to_owned(),
            }
        });
        (std::mem::take(&mut copies) + &line).into()
    })
}

/// rustc's pointer to a copy has one of these attributes, because unlike a reference it cannot outlive the call.
pub(crate) fn takes_pointer_to_copy(line: &str) -> bool {
    let marks = ["dead_on_return", "captures(address)"];
    !kernels(line).is_empty() && marks.iter().any(|mark| line.contains(mark))
}
