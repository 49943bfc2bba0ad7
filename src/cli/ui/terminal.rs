//! Holds the terminal: reads its keys, draws on it, lends it to the editor, and always gives it back.

use std::io::{self, Stdout};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste, Event};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::layout::Size;
use ratatui::style::{Color, Style};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::message::{Effect, Input, Task};
use super::state::State;
use super::worker::Worker;
use super::{draw, replies};
use crate::cli::inbox::edit_draft;
use crate::cli::signals::Signals;
use crate::cli::{Failure, runtime};
use crate::feedback::Time;
use crate::inbox::Inbox;

/// How long a result may wait to be drawn.
const TICK: Duration = Duration::from_millis(50);
/// Ages on the screen are no finer than this.
const CLOCK_TICKS: u32 = 200;

struct Screen(ratatui::Terminal<CrosstermBackend<Stdout>>);

pub(super) fn run(inbox: &Inbox, worker: Worker) -> Result<(), Failure> {
    let ((tasks, to_do), (results, inputs)) = (unbounded_channel(), mpsc::channel());
    let runtime = runtime::start()?;
    let signals = runtime.block_on(async { Signals::listen() })?;
    let failed = |cause| Failure::new(format!("cannot use the terminal: {cause}"));
    // It is never waited for: every write is safe to cut off.
    let serve = move || runtime.block_on(worker.serve(to_do, &results, signals));
    std::thread::Builder::new().stack_size(8 << 20).spawn(serve).map_err(failed)?;
    show(inbox, &tasks, &inputs).map_err(failed)
}

fn show(inbox: &Inbox, tasks: &UnboundedSender<Task>, inputs: &Receiver<Input>) -> io::Result<()> {
    let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let mut screen = Screen::take()?;
    let mut state = State::new(Time::now(), screen.0.size()?);
    loop {
        screen.0.draw(|frame| {
            draw::screen(frame, &state);
            if !has_colour {
                let area = frame.area();
                frame.buffer_mut().set_style(area, Style::new().fg(Color::Reset));
            }
        })?;
        let mut next = wait(inputs)?;
        state.update(Input::Clock(Time::now()));
        while let Some(effect) = next.take().and_then(|input| state.update(input)) {
            match effect {
                Effect::Task(task) => _ = tasks.send(task),
                Effect::Browse(url) => {
                    next = open::that_detached(&url)
                        .err()
                        .map(|_| Input::Failed(format!("No browser could be started for {url}")));
                }
                Effect::Compose(subject) => {
                    next =
                        Some(match screen.lend(|| replies::compose(inbox.home(), &subject))? {
                            Ok(Some(words)) => Input::Composed(subject, words),
                            Ok(None) => Input::Failed(
                                "The reply is empty, so nothing is posted.".to_owned(),
                            ),
                            Err(cause) => Input::Failed(cause.to_string()),
                        });
                }
                Effect::EditDraft(name) => {
                    let edit = || {
                        Ok::<_, Box<dyn std::error::Error>>(edit_draft(
                            &inbox.another()?,
                            &name.parse()?,
                        )?)
                    };
                    next =
                        Some(Input::Edited(screen.lend(edit)?.map_err(|error| error.to_string())));
                }
                Effect::Leave => return Ok(()),
            }
        }
    }
}

/// The next key or result. `None` when only time has passed.
fn wait(inputs: &Receiver<Input>) -> io::Result<Option<Input>> {
    for _ in 0..CLOCK_TICKS {
        match inputs.try_recv() {
            Ok(input) => return Ok(Some(input)),
            Err(TryRecvError::Disconnected) => {
                return Err(io::Error::other("its background work has stopped"));
            }
            Err(TryRecvError::Empty) => {}
        }
        if event::poll(TICK)? {
            match event::read()? {
                Event::Key(key) if !key.is_release() => return Ok(Some(Input::Key(key))),
                Event::Paste(text) => return Ok(Some(Input::Pasted(text))),
                Event::Resize(width, height) => {
                    return Ok(Some(Input::Resized(Size { width, height })));
                }
                _ => {}
            }
        }
    }
    Ok(None)
}

impl Screen {
    fn take() -> io::Result<Self> {
        let screen = Self(ratatui::Terminal::new(CrosstermBackend::new(io::stdout()))?);
        Self::enter().map(|()| screen)
    }

    fn lend<T>(&mut self, borrower: impl FnOnce() -> T) -> io::Result<T> {
        Self::leave();
        let result = borrower();
        Self::enter()?;
        // What was drawn before is gone, so all is drawn again.
        let area = self.0.size()?.into();
        self.0.resize(area).map(|()| result)
    }

    fn enter() -> io::Result<()> {
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        // So that pasted text presses no keys. Some consoles cannot do it.
        _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(())
    }

    fn leave() {
        _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show, DisableBracketedPaste);
        _ = terminal::disable_raw_mode();
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        Self::leave();
    }
}
