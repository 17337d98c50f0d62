//! The `half` crate has no code for GPUs, and would convert with a few dozen integer instructions.

use super::{defined_function, map_lines};

/// How a function's path is mangled, and its work on `%x`.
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

/// Gives those functions new bodies. One that it misses is slower, but right.
pub(crate) fn convert_in_hardware(module: &str) -> String {
    let mut is_replaced = false;
    map_lines(module, |line| {
        is_replaced &= line != "}";
        let body = defined_function(line).and_then(|name| {
            let (_, body) = CONVERSIONS.iter().find(|(path, _)| name.contains(path))?;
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
