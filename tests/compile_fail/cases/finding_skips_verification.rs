use reviewthread::review::{Proposed, Report, Review, Verified};

async fn post_each(review: &Review, proposed: &Proposed<'_>, verified: &Verified<'_>, identified: &Report) {
    let _ = review.post(proposed).await;
    let _ = review.post(verified).await;
    let _ = review.post(identified).await;
}

fn main() {
    let _ = post_each;
}
