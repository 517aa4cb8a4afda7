fn main() -> std::process::ExitCode {
    galloper::main()
}
