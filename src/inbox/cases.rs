//! Runs the cases in `spec/inbox` through a row.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, from_value, json};

use super::{Entry, Event, Row, Status};
use crate::feedback::Time;

fn spec() -> Value {
    serde_json::from_str(include_str!("../../spec/inbox/cases.json")).unwrap()
}

fn event(written: &Value, listing: &Value) -> Event {
    let mut event = written.clone();
    if let Some(Value::Object(fields)) = event.get_mut("listed") {
        for (name, value) in listing.as_object().unwrap() {
            fields.entry(name).or_insert(value.clone());
        }
    }
    from_value(event).unwrap()
}

#[test]
fn every_case_passes() {
    let spec = spec();
    for (name, steps) in spec["cases"].as_object().unwrap() {
        let mut row = Row::new(from_value(spec["listing"].clone()).unwrap());
        for step in steps.as_array().unwrap() {
            let refusal = row
                .apply(event(&step[1], &spec["listing"]), from_value(step[0].clone()).unwrap())
                .err();
            let entry = json!(Entry::from(row.clone()));
            let facts = [
                entry["status"].as_str(),
                entry["settled_at"].as_str(),
                (entry["archived"] == true).then_some("archived"),
            ];
            let holds = facts.into_iter().flatten().collect::<Vec<_>>().join(" ");
            let outcome =
                refusal.map_or(holds, |refusal| format!("!{}", json!(refusal).as_str().unwrap()));
            assert_eq!(outcome, step[2], "{name}: {step}");
        }
    }
}

/// Every event of the cases, with their times, in any order.
fn steps() -> impl Strategy<Value = Vec<(Time, Event)>> {
    let spec = spec();
    let written =
        spec["cases"].as_object().unwrap().values().flat_map(|steps| steps.as_array().unwrap());
    let (times, events): (Vec<Time>, Vec<Event>) = written
        .map(|step| {
            (from_value::<Time>(step[0].clone()).unwrap(), event(&step[1], &spec["listing"]))
        })
        .unzip();
    prop::collection::vec((select(times), select(events)), 0..40)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn only_a_decision_or_a_newer_request_by_name_moves_a_stamp(steps in steps()) {
        let mut row = Row::new(from_value(spec()["listing"].clone()).unwrap());
        for (now, event) in steps {
            let before = row.clone();
            if row.apply(event.clone(), now).is_err() {
                prop_assert_eq!(&row, &before);
            }
            let is_settled = matches!(row.status(), Status::Reviewed | Status::Skipped | Status::Sent);
            prop_assert_eq!(row.settled_at().is_some(), is_settled);
            if let Some(stamp) = before.settled_at() {
                let is_asked_again = matches!(&event, Event::Checked(Some(ask)) if ask.by_name && ask.at > stamp);
                let is_decision = matches!(event, Event::Settle(_) | Event::Snooze(_) | Event::Reopen | Event::Redraft(_) | Event::Sent(_));
                prop_assert!(is_decision || (row.settled_at(), row.status() == before.status()) == ((!is_asked_again).then_some(stamp), !is_asked_again));
            }
            prop_assert!(Entry::from(row.clone()).sent.starts_with(&Entry::from(before).sent));
            prop_assert_eq!(&from_value::<Row>(json!(row)).unwrap(), &row);
        }
    }
}
