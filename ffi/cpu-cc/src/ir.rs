//! Reading LLVM's textual IR, as clang prints it.

/// Splits `text` at the first of `separators` that is outside all brackets and quotes.
pub fn split_outside<'a>(text: &'a str, separators: &[u8]) -> (&'a str, &'a str) {
    let (mut depth, mut is_quoted) = (0, false);
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            _ if depth == 0 && separators.contains(&byte) => {
                return (&text[..index], &text[index + 1..]);
            }
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ => {}
        }
    }
    (text, "")
}

/// Splits a symbol's name, without its quotes, from the text after it. `text` starts after the `@` or `$`.
pub fn split_name(text: &str) -> (&str, &str) {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_.$-".contains(it);
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
        None => text.split_at(text.find(|it| !is_plain(it)).unwrap_or(text.len())),
    }
}

/// The name of the symbol that a line defines or declares, and the text after it.
pub fn symbol_of(line: &str) -> Option<(&str, &str)> {
    line.split_once('@').map(|it| split_name(it.1))
}

/// Replaces each global or comdat for which `new_name` has an answer.
pub fn rename(mut line: &str, new_name: impl Fn(&str) -> Option<String>) -> String {
    let mut result = String::new();
    while let Some(index) = line.find(['"', '@', '$']) {
        let is_string = line[index..].starts_with('"');
        let start = index + usize::from(!is_string);
        let (name, rest) = split_name(&line[start..]);
        match (!is_string).then(|| new_name(name)).flatten() {
            Some(name) => result += &format!("{}\"{name}\"", &line[..start]),
            None => result += &line[..line.len() - rest.len()],
        }
        line = rest;
    }
    result + line
}

/// `FILE:LINE` of an instruction.
pub fn source_line(module: &str, instruction: &str) -> Option<String> {
    fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
        Some(split_outside(text.split_once(key)?.1, b",)\n").0)
    }
    let node = |text, key| {
        module
            .split_once(&format!("\n{} = ", after(text, key)?))?
            .1
            .lines()
            .next()
    };
    let location = node(instruction, "!dbg ")?;
    let file = node(node(location, "scope: ")?, "file: ")?;
    Some(format!(
        "{}:{}",
        after(file, "filename: ")?.trim_matches('"'),
        after(location, "line: ")?
    ))
}
