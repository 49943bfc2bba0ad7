//! Opens a file in the user's own editor, on their terminal.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::forge::Environment;

/// Returns once the editor has been closed. `VISUAL` and `EDITOR` are command lines, such as `code --wait`.
pub(crate) fn open(file: &Path, environment: &Environment) -> io::Result<()> {
    let chosen = environment.get("VISUAL").or(environment.get("EDITOR"));
    match command(chosen, file).status()? {
        status if status.success() => Ok(()),
        status => Err(io::Error::other(format!(
            "the editor failed ({status}); VISUAL or EDITOR names it"
        ))),
    }
}

#[cfg(unix)]
fn command(chosen: Option<&str>, file: &Path) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(format!("{} \"$1\"", chosen.unwrap_or("vi"))).arg("sh").arg(file);
    shell
}

#[cfg(windows)]
fn command(chosen: Option<&str>, file: &Path) -> Command {
    use std::os::windows::process::CommandExt;

    let mut shell = Command::new("cmd");
    shell.arg("/C").raw_arg(format!("\"{} \"%REVIEWTHREAD_FILE%\"\"", chosen.unwrap_or("notepad")));
    shell.env("REVIEWTHREAD_FILE", file);
    shell
}
