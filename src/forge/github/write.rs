//! The only mutations that are ever sent. None of them resolves a thread.

use serde::Deserialize;
use serde_json::json;

use super::PullRequest;
use crate::forge::error::Kind;
use crate::forge::{Error, Receipt, Target};

#[derive(Deserialize)]
struct Answer {
    written: Payload,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payload {
    node: Option<Written>,
    comment_edge: Option<Box<Payload>>,
}

#[derive(Deserialize)]
struct Written {
    url: String,
    state: Option<String>,
}

impl PullRequest {
    pub(in crate::forge) async fn write(
        &self,
        target: &Target,
        body: &str,
    ) -> Result<Receipt, Error> {
        let (mutation, id) = match target {
            Target::Thread(id) => (include_str!("queries/reply.graphql"), id),
            Target::PullRequest(id) => (
                include_str!("queries/comment.graphql"),
                id.as_ref().ok_or_else(|| Kind::NotFound(self.name()))?,
            ),
            Target::Review { commit, comments, verdict } => {
                return self.post_review(commit, body, comments, *verdict).await;
            }
            Target::Members | Target::Line(_) => return Err(Kind::Unsupported.into()),
            Target::Comment(id) => (include_str!("queries/edit.graphql"), id),
        };
        let variables = json!({"id": id, "body": body});
        let payload =
            self.api.send::<Answer>(&[], mutation, &variables, id.as_str()).await?.value.written;
        let written = payload.node.or_else(|| payload.comment_edge?.node);
        let Written { url, state } =
            written.ok_or_else(|| Kind::Unreadable("it names no comment".into()))?;
        Ok(Receipt { url: Some(url), pending: state.as_deref() == Some("PENDING") })
    }
}
