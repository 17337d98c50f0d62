//! The `half` crate has no code for GPUs, and would convert with a few dozen integer instructions.

use super::{defined_function, edit_lines, find_pair};

/// The mangled path of each conversion function, its 16-bit type, and whether it converts to that type.
const CONVERSIONS: [(&str, &str, bool); 4] = [
    ("4half8binary164arch19f32_to_f16_fallback", "half", true),
    ("4half8binary164arch19f16_to_f32_fallback", "half", false),
    ("4half6bfloat7convert11f32_to_bf16", "bfloat", true),
    ("4half6bfloat7convert11bf16_to_f32", "bfloat", false),
];

/// The new body of the function that `line` defines, in which `%x` is the parameter.
fn new_body(line: &str) -> Option<String> {
    let name = defined_function(line)?;
    let &(_, ty, narrows) = CONVERSIONS.iter().find(|it| name.contains(it.0))?;
    let body = match narrows {
        true => "fptrunc float %x to TY\n  %bits = bitcast TY %narrow to i16\n  ret i16 %bits",
        false => "bitcast i16 %x to TY\n  %wide = fpext TY %narrow to float\n  ret float %wide",
    };
    Some(format!("%narrow = {}", body.replace("TY", ty)))
}

/// Replaces the bodies of those functions. If `half` renames one, it stays slow but correct.
pub(crate) fn convert_in_hardware(module: &str) -> String {
    let mut is_replaced = false;
    edit_lines(module, |line| {
        is_replaced &= line != "}";
        if is_replaced {
            return Some(String::new());
        }
        let body = new_body(line)?;
        let parameter = line[line.rfind('%')?..].split(')').next()?;
        is_replaced = true;
        Some(format!("{line}\n  {}", body.replace("%x", parameter)))
    })
}

/// One of those functions that still has its old body.
pub(crate) fn software_conversion(module: &str) -> Option<&str> {
    let is_old = |head: &str, first: &str| new_body(head).is_some() && !first.contains("%narrow");
    Some(find_pair(module, is_old)?.0)
}
