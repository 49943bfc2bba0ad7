//! Drives the real binary in a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

use crate::harness::Run;
use crate::inbox::Desk;

struct Terminal {
    child: Child,
    keyboard: File,
    device: File,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
}

impl Terminal {
    fn start(desk: &Desk) -> Self {
        let controller = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&controller).and_then(|()| pty::unlockpt(&controller)).unwrap();
        let name = pty::ptsname(&controller, Vec::new()).unwrap();
        let device = File::options()
            .read(true)
            .write(true)
            .open(std::ffi::OsStr::from_bytes(name.as_bytes()))
            .unwrap();
        termios::tcsetwinsize(
            &device,
            Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 },
        )
        .unwrap();
        // In a session of its own, it cannot reach the terminal that the tests were started from.
        let inner = desk.bare(&["ui"]);
        let mut command = std::process::Command::new("setsid");
        command
            .args(["--ctty", "--wait"])
            .arg(inner.get_program())
            .args(inner.get_args())
            .current_dir(&desk.project);
        command.env_clear().envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("NO_COLOR", "1").env("EDITOR", "sed -i '1s/^/It is bounded now./'");
        let [stdin, stdout, stderr] = [(); 3].map(|()| device.try_clone().unwrap());
        let child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn().unwrap();
        let (keyboard, (sender, output)) = (File::from(controller), mpsc::channel());
        let mut display = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = display.read(&mut bytes) {
                _ = sender.send(bytes[..count].to_vec());
            }
        });
        Self { child, keyboard, device, output, screen: vt100::Parser::default() }
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) {
        while !holds(self.screen.screen()) {
            let bytes = self.output.recv_timeout(Duration::from_mins(1));
            self.screen.process(
                &bytes.unwrap_or_else(|_| {
                    panic!("it stopped at:\n{}", self.screen.screen().contents())
                }),
            );
        }
    }

    #[track_caller]
    fn press(&mut self, keys: &str, expected: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.until(|screen| screen.contents().contains(expected));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn a_reply_and_a_skip_each_ask_first_and_ctrl_c_gives_the_terminal_back() {
    let desk = Desk::asked(2);
    desk.github.world().queue[0].closed = true;
    desk.github.world().involved[0] = vec![7];
    desk.github.world().thread(&[("ann", "Please bound the cache.")]);
    let mut terminal = Terminal::start(&desk);
    terminal.press("", "Read ");
    assert_eq!(terminal.screen.screen().cell(4, 2).unwrap().fgcolor(), vt100::Color::Default);
    terminal.press("\r", "open-thread");
    terminal.press("r", "Post this reply on acme/widgets#7?");
    assert_eq!(desk.github.world().answers().len(), 0);
    terminal.press("y", "Your answer is posted.");
    assert!(desk.github.world().answers()[0].starts_with("It is bounded now.\n\n<!--"));

    terminal.press("\x1b[Djs", "Skip acme/widgets#8?");
    terminal.press("y", "acme/widgets#8 is skipped.");
    assert_eq!(desk.row()["status"], "skipped");

    terminal.press("\x03", "");
    terminal.until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
    assert!(terminal.child.wait().unwrap().success());
    assert!(
        termios::tcgetattr(&terminal.device)
            .unwrap()
            .local_modes
            .contains(LocalModes::ICANON | LocalModes::ECHO)
    );
}

#[test]
fn without_a_terminal_it_names_status() {
    let outcome = Desk::asked(0).bare(&["ui"]).run();
    assert!(outcome.code == 1 && outcome.stderr.contains("reviewthread status"), "{outcome}");
}
