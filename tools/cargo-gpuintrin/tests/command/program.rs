//! The program that `new --bin` writes.

use std::fs;
use std::process::Command;

use crate::{Project, TOOL, fails_with, lasting, succeeds, text};

impl Project {
    /// With an empty list of `gpus`, those of build.rs.
    fn run(&self, gpus: &str) -> Command {
        let mut run = self.cargo(&["run"]);
        run.envs([
            ("CUDA_VISIBLE_DEVICES", "-1"),
            ("HIP_VISIBLE_DEVICES", "-1"),
        ]);
        run.envs((!gpus.is_empty()).then_some(("GPUINTRIN_GPUS", gpus)));
        run
    }

    fn embeds(&self, part: &str) -> bool {
        let program = lasting("a user's target/debug").join(self.folder.file_name().unwrap());
        String::from_utf8_lossy(&fs::read(program).unwrap()).contains(part)
    }

    /// The program is built with code for `gpu`, and runs without one.
    pub fn assert_runs(&self, gpu: &str) {
        let said = text(&succeeds(&mut self.run(gpu)));
        assert!(
            said.contains("The sum is 500500 on the CPU") && !said.contains("warning"),
            "{said}"
        );
        assert!(self.embeds(&match gpu.starts_with("sm") {
            true => format!(".target {gpu}"),
            false => format!("amdhsa--{gpu}"),
        }));
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn cargo_run_builds_embeds_and_launches() {
    let project = Project::new(TOOL, "first-program", &["--bin"]);
    succeeds(&mut project.run(""));
    assert!(project.embeds(".target sm_75") && project.embeds("amdhsa--gfx942"));
    assert!(!text(&succeeds(&mut project.run(""))).contains("Compiling"));
    assert!(text(&succeeds(&mut project.cargo(&["test"]))).contains("adds_every_value ... ok"));
    succeeds(&mut project.cargo(&["fmt", "--all", "--check"]));
    succeeds(&mut project.cargo(&[
        "doc",
        "-p",
        "gpuintrin",
        "-p",
        "gpuintrin-host",
        "--no-deps",
    ]));

    project.append(
        "kernels/src/lib.rs",
        "gpuintrin::kernel! { pub fn later() {} }\n",
    );
    succeeds(&mut project.run(""));
    assert!(project.embeds(".entry later("));
    fails_with(&mut project.run("h100"), &["`h100`", "such as sm_90"]);

    let main = project.read("src/main.rs");
    for (right, wrong, message) in [
        ("&mut total)", "&total)", "Buffer<'_, u32>` here"),
        ("&values, &mut total", "&values", "takes 2 arguments"),
        (
            "&values, &mut total",
            "&total, &mut total",
            "cannot borrow `total`",
        ),
    ] {
        project.write("src/main.rs", &main.replace(right, wrong));
        fails_with(&mut project.run(""), &[message]);
    }
}
