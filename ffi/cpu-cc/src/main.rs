//! `gpuintrin-cpu-cc`: builds a CUDA or HIP program for the CPU launch, in place of nvcc or hipcc.

mod compiler;
mod ir;
mod names;
mod nvcc;
mod options;
mod retarget;
mod table;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::compiler::Compiler;
use crate::options::{Goal, Input, Options};

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("gpuintrin-cpu-cc: error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let options = Options::parse(env::args_os().skip(1))?;
    match options.goal {
        Goal::Help => print!("{}", include_str!("help.txt")),
        Goal::Version => nvcc::print_version(),
        _ => build(&Compiler::new(&options)?, &options)?,
    }
    Ok(())
}

fn build(compiler: &Compiler, options: &Options) -> Result<()> {
    if options.is_verbose {
        nvcc::print_settings(compiler, options);
    }
    let files = options.inputs.iter().filter_map(Input::path);
    ensure!(files.clone().next().is_some(), "no input files; see --help");
    for file in files {
        ensure!(file.exists(), "{} does not exist", file.display());
        let output = options
            .output
            .as_ref()
            .and_then(|it| it.canonicalize().ok());
        ensure!(
            output != Some(file.canonicalize()?),
            "-o would overwrite the input {}",
            file.display()
        );
    }
    let sources = Vec::from_iter(options.inputs.iter().filter_map(Input::source));
    let output = |default: PathBuf| {
        options
            .output
            .clone()
            .unwrap_or(options.folder.join(default))
    };
    match options.goal {
        Goal::Preprocess => sources.iter().try_for_each(|it| compiler.preprocess(it)),
        Goal::Objects => {
            let is_clear = sources.len() == 1 || options.output.is_none();
            ensure!(is_clear, "-c with -o takes one source file");
            sources.iter().try_for_each(|source| {
                let name = Path::new(source.file_name().unwrap_or_default());
                compiler.compile(source, &output(name.with_extension("o")))
            })
        }
        // The host's link also links the device code.
        Goal::DeviceLink => compiler.write_empty_object(&output("a_dlink.o".into())),
        _ => {
            let arguments = options
                .inputs
                .iter()
                .enumerate()
                .map(|(index, input)| match input {
                    Input::Source(source) => {
                        let object = compiler.scratch(&format!("{index}.o"));
                        compiler.compile(source, &object).map(|()| object.into())
                    }
                    Input::Binary(path) => Ok(path.into()),
                    Input::LinkFlag(flag) => Ok(flag.clone()),
                });
            let arguments: Vec<OsString> = arguments.collect::<Result<_>>()?;
            compiler.link(&arguments, &output("a.out".into()))
        }
    }
}
