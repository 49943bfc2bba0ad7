//! What can be done to one row.

use tokio::runtime::Runtime;

use crate::cli::output::{self, Format, counted};
use crate::cli::{Failure, error, findings, runtime, settings};
use crate::forge::Reference;
use crate::inbox::{Decision, Drafting, Entry, Inbox, RECHECK_AFTER, Refusal};
use crate::llm::Model;
use crate::plain;
use crate::review::Report;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Settle a row as skipped
    #[command(after_help = "Example:\n  reviewthread inbox skip acme/widgets#8")]
    Skip(Row),
    /// Settle a row as reviewed
    #[command(after_help = "Example:\n  reviewthread inbox reviewed acme/widgets#8")]
    Reviewed(Row),
    /// Take a decision back
    #[command(after_help = "Example:\n  reviewthread inbox reopen acme/widgets#8")]
    Reopen(Row),
    /// Review the rows that need it, and store each draft; nothing is posted
    #[command(after_help = "Example:\n  reviewthread inbox draft acme/widgets#8 --force")]
    Draft {
        /// Just this row
        #[arg(value_name = "REF", value_parser = settings::reference)]
        reference: Option<Reference>,

        /// Even if it is settled, which reopens it, or its head has not moved
        #[arg(long, requires = "reference")]
        force: bool,

        #[command(flatten)]
        drafter: Drafter,
    },
    /// Print a row's draft
    #[command(after_help = "Example:\n  reviewthread inbox show acme/widgets#8")]
    Show {
        #[command(flatten)]
        row: Row,

        /// Who the output is for
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Post a row's draft, as a review that only comments
    #[command(after_help = "Example:\n  reviewthread inbox send acme/widgets#8")]
    Send(Row),
}

#[derive(clap::Args)]
pub(super) struct Row {
    /// OWNER/REPO#N, a URL, or a number that only one row has
    #[arg(value_name = "REF", value_parser = settings::reference)]
    reference: Reference,
}

#[derive(clap::Args)]
pub(super) struct Drafter {
    /// Draft with no model: only the findings that are certain
    #[arg(long)]
    no_llm: bool,

    #[command(flatten)]
    pub(super) directory: settings::Directory,
}

impl Drafter {
    pub(super) fn model(&self) -> Result<Option<Model>, Failure> {
        let model = if self.no_llm { None } else { settings::model()? };
        if model.is_none() && !self.no_llm {
            settings::go_on_without_a_model()?;
        }
        Ok(model)
    }
}

pub(super) fn run(command: &Command, inbox: &mut Inbox) -> Result<(), Failure> {
    let runtime = runtime::start()?;
    let (reference, must_be_fresh) = match command {
        Command::Draft { reference, .. } => (reference.as_ref(), true),
        Command::Send(row) => (Some(&row.reference), true),
        Command::Skip(row)
        | Command::Reviewed(row)
        | Command::Reopen(row)
        | Command::Show { row, .. } => (Some(&row.reference), false),
    };
    if reference.map(|reference| inbox.has(reference)).transpose()? != Some(true) || must_be_fresh {
        runtime::spinning(&runtime, "Polling", inbox.poll(RECHECK_AFTER))?
            .iter()
            .for_each(|warning| error::warn(warning));
    }
    let say = |entry: Entry| {
        output::text(
            plain::line(&format!("{} is {}.", entry.listing.reference, entry.status)) + "\n",
        )
    };
    match command {
        Command::Skip(row) => say(inbox.settle(&row.reference, Decision::Skipped)?),
        Command::Reviewed(row) => say(inbox.settle(&row.reference, Decision::Reviewed)?),
        Command::Reopen(row) => say(inbox.reopen(&row.reference)?),
        Command::Draft { reference, force, drafter } => {
            draft(inbox, reference.as_ref(), *force, drafter, &runtime)
        }
        Command::Show { row, format } => {
            let (entry, draft) = inbox.show(&row.reference)?;
            warn_if_stale(&entry);
            output::text(match format {
                Format::Text => plain::lines(draft.markdown()),
                Format::Json => plain::json(draft.json()) + "\n",
            })
        }
        Command::Send(row) => {
            warn_if_stale(&inbox.show(&row.reference)?.0);
            output::text(
                findings::describe(&runtime::spinning(
                    &runtime,
                    "Posting",
                    inbox.send(&row.reference),
                )?) + "\n",
            )
        }
    }
}

fn warn_if_stale(entry: &Entry) {
    if entry.archived {
        error::warn("the pull request is closed");
    } else if entry.draft.as_ref() != Some(&entry.listing.head) {
        error::warn(
            "the pull request has been pushed to since this draft; `reviewthread inbox draft` makes a new one",
        );
    }
}

fn draft(
    inbox: &Inbox,
    reference: Option<&Reference>,
    force: bool,
    drafter: &Drafter,
    runtime: &Runtime,
) -> Result<(), Failure> {
    let wanted =
        reference.map_or_else(|| inbox.undrafted(), |reference| Ok(vec![reference.clone()]))?;
    if wanted.is_empty() {
        return output::text("No row needs a draft.\n");
    }
    let (model, root, mut failed) = (drafter.model()?, drafter.directory.root(), 0);
    let how = Drafting { force, ..Drafting::new(&root, model.as_ref()) };
    for reference in &wanted {
        match runtime::spinning(runtime, "Drafting", async {
            Ok::<_, Failure>(inbox.draft(reference, &how).await)
        })? {
            Ok(report) => output::text(drafted(reference, &report))?,
            Err(error) if error.refusal() == Some(Refusal::NeedsNoDraft) => {
                error::note(&format!("{error}; pass --force to make one all the same"));
            }
            Err(error) if wanted.len() == 1 => return Err(error.into()),
            Err(error) => {
                error::warn(&format!("{reference}: {error}"));
                failed += 1;
            }
        }
    }
    if failed == 0 {
        Ok(())
    } else {
        Err(Failure::new(format!("{} failed", counted(failed, "draft"))))
    }
}

fn drafted(reference: &Reference, report: &Report) -> String {
    report.meta.warnings.iter().for_each(|warning| error::warn(&format!("{reference}: {warning}")));
    format!("Drafted {reference}: {}.\n", counted(report.findings.len(), "finding"))
}
