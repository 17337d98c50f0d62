//! Counts each kernel's static shared memory. Otherwise only the driver would report that there is too much.

use std::collections::{HashMap, HashSet};

use super::FUNCTION;
use crate::ir::{pattern, reachable};

/// The bytes that every NVIDIA GPU allows.
pub(crate) const LIMIT: u64 = 48 << 10;

/// Each kernel, with the bytes of all the arrays that it can reach.
pub(crate) fn by_kernel(ptx: &str) -> Vec<(&str, u64)> {
    let function = pattern(FUNCTION);
    let variable = pattern(r"\.(\w+) \.align (\d+) \.[a-z](\d+) ([\w$]+)(?:\[(\d*)\])?");
    let (mut kernels, mut arrays, mut user) = (Vec::new(), Vec::new(), "");
    let mut uses: HashMap<_, HashSet<_>> = HashMap::new();
    for line in ptx.lines().filter_map(|line| line.split("//").next()) {
        if let Some(found) = function.captures(line) {
            user = found.get(2).map_or("", |name| name.as_str());
            kernels.extend((&found[1] == "entry").then_some(user));
        } else if line.contains(".align")
            && let Some(found) = variable.captures(line)
        {
            let text = |group| Some(found.get(group)?.as_str());
            let name = text(4).unwrap_or_default();
            // An array with no length is the launch's dynamic shared memory.
            let number = |group| text(group).map_or(1, |it| it.parse().unwrap_or(0));
            if &found[1] == "shared" {
                arrays.push((name, number(2), number(3) / 8 * number(5)));
            }
            if line.starts_with('.') {
                user = name;
            }
        }
        // Dots and percent signs stay in a word, so that no instruction or register is taken for a symbol.
        let words = line.split(|it: char| !it.is_ascii_alphanumeric() && !"_$.%".contains(it));
        let words = words.filter(|word| !word.is_empty());
        uses.entry(user).or_default().extend(words);
    }
    let total = |kernel| {
        let reached = reachable([kernel], |name| {
            let used = uses.get(name).into_iter().flatten().copied();
            // Nothing calls a kernel, though one may have the name of an instruction.
            used.filter(|name| !kernels.contains(name))
        });
        let own = arrays.iter().filter(|(name, ..)| reached.contains(name));
        let place = |end: u64, &(_, alignment, size)| end.next_multiple_of(alignment) + size;
        (kernel, own.fold(0, place))
    };
    kernels.iter().copied().map(total).collect()
}

#[test]
fn a_kernel_has_what_it_reaches_through_calls_and_tables() {
    let ptx = "
.shared .align 16 .b8 common[20];
.extern .shared .align 16 .b8 dynamic[];
.func  (.param .b32 func_retval0) helper(
{
\t.shared .align 8 .u64 $0_part;
\tmov.b64 \t%rd1, common;
}
.global .align 8 .u64 table[1] = {helper};
.visible .entry first(
\tmov.b64 \t%rd1, table;
\tret; // own
.visible .entry ret(
\t.shared .align 16 .b8 own[100];
.visible .entry third(
\tld.shared.b8 \t%rs1, [dynamic];
";
    assert_eq!(by_kernel(ptx), [("first", 32), ("ret", 100), ("third", 0)]);
}
