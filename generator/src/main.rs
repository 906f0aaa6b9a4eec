fn main() -> std::process::ExitCode {
    ulpwise_generator::cli::main()
}
