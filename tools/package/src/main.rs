fn main() -> anyhow::Result<()> {
    println!("{}", gpuintrin_package::stage()?.display());
    Ok(())
}
