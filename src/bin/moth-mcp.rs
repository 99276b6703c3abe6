//! The MCP server. Package runners start this program by the package's name, so given a command it acts as `moth`.

fn main() -> std::process::ExitCode {
    let mut args: Vec<_> = std::env::args_os().skip(1).collect();
    if args.first().is_none_or(|first| first == "--lessons") {
        args.insert(0, "mcp".into());
    }
    moth::run(args)
}
