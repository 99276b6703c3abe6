//! Starts a process that outlives the hook, and that no client waits for.

use std::io::{self, Write};
use std::process::{Command, Stdio};

/// Runs one of Moth's commands with this input, and does not wait for it.
pub(super) fn start(name: &str, input: &[u8]) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(name).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    // Clients end a hook's whole process group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        keep_own_pipes();
        const DETACHED_PROCESS: u32 = 0x8;
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP,
        );
    }
    let mut child = command.spawn()?;
    let written = child.stdin.take().map_or(Ok(()), |mut pipe| pipe.write_all(input));
    // An event stream outlives the process, and must not collect zombies.
    std::thread::Builder::new().spawn(move || child.wait())?;
    written
}

/// Windows hands a child every handle that may be inherited. With the hook's pipes, it would keep the client waiting.
#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library has no stable way to do this")]
fn keep_own_pipes() {
    use std::os::windows::io::{AsHandle, BorrowedHandle};
    const HANDLE_FLAG_INHERIT: u32 = 1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetHandleInformation(handle: BorrowedHandle<'_>, mask: u32, flags: u32) -> i32;
    }
    for handle in [io::stdin().as_handle(), io::stdout().as_handle(), io::stderr().as_handle()] {
        SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
    }
}
