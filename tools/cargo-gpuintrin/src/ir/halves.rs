//! The `half` crate has no code for GPUs, and would convert with a few dozen integer instructions.

use super::{defined_function, line_pairs, map_lines};

/// The mangled path of each conversion function, and its new body, in which `%x` is the parameter.
const CONVERSIONS: [(&str, &str); 4] = [
    (
        "4half8binary164arch19f32_to_f16_fallback",
        "%narrow = fptrunc float %x to half\n  %bits = bitcast half %narrow to i16\n  ret i16 %bits",
    ),
    (
        "4half8binary164arch19f16_to_f32_fallback",
        "%narrow = bitcast i16 %x to half\n  %wide = fpext half %narrow to float\n  ret float %wide",
    ),
    (
        "4half6bfloat7convert11f32_to_bf16",
        "%narrow = fptrunc float %x to bfloat\n  %bits = bitcast bfloat %narrow to i16\n  ret i16 %bits",
    ),
    (
        "4half6bfloat7convert11bf16_to_f32",
        "%narrow = bitcast i16 %x to bfloat\n  %wide = fpext bfloat %narrow to float\n  ret float %wide",
    ),
];

fn new_body(line: &str) -> Option<&'static str> {
    let name = defined_function(line)?;
    Some(CONVERSIONS.iter().find(|(path, _)| name.contains(path))?.1)
}

/// Replaces the bodies of those functions. If `half` renames one, it stays slow but correct.
pub(crate) fn convert_in_hardware(module: &str) -> String {
    let mut is_replaced = false;
    map_lines(module, |line| {
        is_replaced &= line != "}";
        let body = new_body(line).and_then(|body| {
            let parameter = line[line.rfind('%')?..].split(')').next()?;
            Some(body.replace("%x", parameter))
        });
        match body {
            Some(body) => {
                is_replaced = true;
                format!("{line}\n  {body}").into()
            }
            None if is_replaced => "".into(),
            None => line.into(),
        }
    })
}

/// One of those functions that still has its old body.
pub(crate) fn software_conversion(module: &str) -> Option<&str> {
    let mut conversions = line_pairs(module).filter(|(head, _)| new_body(head).is_some());
    Some(conversions.find(|(_, first)| !first.contains("%narrow"))?.0)
}
