fn main() -> std::process::ExitCode {
    moth::run()
}
