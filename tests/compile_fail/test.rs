//! Mistakes that the types rule out. After a change, `TRYBUILD=overwrite` renews the messages.

#[test]
fn invalid_values_do_not_compile() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
