use reviewthread::feedback::{Conversation, Options, Reason, Status, sort};
use serde_json::{Value, json};

const RULES: &str = include_str!("../../spec/readiness/README.md");
const CASES: &str = include_str!("../../spec/readiness/cases.json");

fn lay_over(base: &mut Value, own: &Value) {
    match (base.as_object_mut(), own.as_object()) {
        (Some(base), Some(own)) => {
            own.iter()
                .for_each(|(key, value)| lay_over(base.entry(key).or_insert(Value::Null), value));
        }
        _ => *base = own.clone(),
    }
}

fn has_the_fields_of(got: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Object(fields) => {
            fields.iter().all(|(key, value)| has_the_fields_of(&got[key], value))
        }
        Value::Array(list) => got.as_array().is_some_and(|got| {
            got.len() == list.len() && got.iter().zip(list).all(|(a, b)| has_the_fields_of(a, b))
        }),
        _ => got == wanted,
    }
}

#[test]
fn every_case_passes_and_fits_the_schema() {
    let spec: Value = serde_json::from_str(CASES).unwrap();
    let schema = serde_json::from_str(include_str!("../../spec/feedback/report.schema.json"));
    let schema = jsonschema::validator_for(&schema.unwrap()).unwrap();
    let mut failures = Vec::new();
    for case in spec["cases"].as_array().unwrap() {
        let (mut given, mut options) = (spec["base"].clone(), Options::default());
        lay_over(&mut given, &case["conversation"]);
        options.policy = serde_json::from_value(case["policy"].clone()).unwrap_or_default();
        let report = json!(sort(&serde_json::from_value::<Conversation>(given).unwrap(), &options));
        let expected = &case["expected"];
        let skips = report.get("skipped").is_some() == expected.get("skipped").is_some();
        if !(has_the_fields_of(&report, expected) && skips && schema.is_valid(&report)) {
            failures.push(format!("{}: {report}", case["name"]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_status_and_reason_has_its_row_in_order_and_a_case() {
    let statuses = Status::ALL.iter().map(|status| ("status", status.as_str()));
    let all: Vec<_> =
        statuses.chain(Reason::ALL.iter().map(|reason| ("reason", reason.id()))).collect();
    let tables = RULES.split("## Bots").next().unwrap();
    let rows = tables.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let rows: Vec<&str> = rows.filter(|id| !["status", "reason"].contains(id)).collect();
    assert_eq!(rows, all.iter().map(|(_, id)| *id).collect::<Vec<_>>());
    for (field, id) in all {
        assert!(CASES.contains(&format!(r#""{field}": "{id}""#)), "{id} has no case");
    }
}
