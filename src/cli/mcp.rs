//! `reviewthread mcp`

use std::io::ErrorKind;

use super::{Failure, runtime, settings};
use crate::feedback::Policy;
use crate::forge::Environment;
use crate::mcp::{Settings, serve_stdio};

/// Serve the tools to an agent, over MCP on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claude mcp add reviewthread -- reviewthread mcp")]
pub(super) struct Arguments {
    /// Also serve the tool that posts replies
    #[arg(long)]
    allow_write: bool,

    #[command(flatten)]
    directory: settings::Directory,

    #[command(flatten)]
    reading: settings::Reading,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let settings = Settings {
        options: arguments.reading.options(Policy::default())?,
        allow_write: arguments.allow_write,
        root: arguments.directory.root(),
        environment: Environment::of_process().in_directory(arguments.directory.root()),
    };
    runtime::block_on(async {
        match serve_stdio(settings).await {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::new(format!("the MCP server stopped: {cause}")))
            }
            _ => Ok(()),
        }
    })
}
