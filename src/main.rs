fn main() -> std::process::ExitCode {
    caselens::cli::main()
}
