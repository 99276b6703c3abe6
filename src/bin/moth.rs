fn main() -> std::process::ExitCode {
    moth::run(std::env::args_os().skip(1).collect())
}
