//! What each kind of node means to the survey. The grammars agree closely enough to share one table.

use tree_sitter::Node;

use crate::codemap::languages::{Family, Language};
use crate::codemap::outline::SymbolKind;
use crate::codemap::outline::syntax::{children, fields};

/// A pattern with more parts than this is data.
const MAX_PATTERN_NODES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Comments and imports.
    Skipped,
    Name,
    /// `self`, `this` or `super`.
    Own,
    Dot,
    /// A token that leaves a receiver as it was, as the `?` in `a?.b` does.
    Transparent,
    Arguments,
    /// Type arguments, and the braces of a literal.
    Brackets,
    Parameters,
    /// It declares a variable.
    Binder,
    /// It declares a variable for the items of something, whose type is not theirs.
    Loop,
    Closure,
    /// Rust's `impl`.
    Extension,
    Other,
}

/// A kind's role, and what it may define.
pub(super) fn of(kind: &str, is_named: bool, language: &Language) -> (Role, Option<SymbolKind>) {
    let defines = language.definitions.iter().chain(language.inner);
    let defines = defines.filter(|_| is_named).find(|(listed, _)| *listed == kind);
    let family = language.family;
    let role = match kind {
        "." | "::" | "?." | "&." => Role::Dot,
        "->" if family == Family::C => Role::Dot,
        "?" | "!" | ")" | "await" if !is_named => Role::Transparent,
        "crate" | "super" if family == Family::Rust => Role::Name,
        "this" | "self" | "super" | "base" => Role::Own,
        _ if !is_named => Role::Other,
        "import_statement"
        | "import_from_statement"
        | "import_declaration"
        | "use_declaration"
        | "using_directive"
        | "package_declaration"
        | "package_clause"
        | "lifetime" => Role::Skipped,
        "constant" | "instance_variable" => Role::Name,
        "arguments" | "argument_list" | "token_tree" => Role::Arguments,
        "type_arguments"
        | "type_parameters"
        | "type_argument_list"
        | "template_argument_list"
        | "literal_value"
        | "field_initializer_list"
        | "object" => Role::Brackets,
        "parameters" | "formal_parameters" | "parameter_list" | "method_parameters"
        | "block_parameters" | "closure_parameters" | "lambda_parameters" => Role::Parameters,
        "assignment"
        | "variable_declarator"
        | "init_declarator"
        | "let_declaration"
        | "short_var_declaration"
        | "var_spec"
        | "declaration"
        | "parameter"
        | "parameter_declaration"
        | "formal_parameter"
        | "typed_parameter"
        | "default_parameter"
        | "typed_default_parameter"
        | "required_parameter"
        | "optional_parameter"
        | "keyword_parameter" => Role::Binder,
        "arrow_function"
        | "function_expression"
        | "func_literal"
        | "closure_expression"
        | "lambda_expression"
        | "lambda"
        | "do_block" => Role::Closure,
        "for_statement" if family == Family::Python => Role::Loop,
        "range_clause"
        | "for_in_clause"
        | "for_in_statement"
        | "for_expression"
        | "enhanced_for_statement"
        | "foreach_statement" => Role::Loop,
        "impl_item" => Role::Extension,
        _ if kind.ends_with("comment") => Role::Skipped,
        _ if kind.contains("identifier") => Role::Name,
        _ => Role::Other,
    };
    (role, defines.map(|&(_, kind)| kind))
}

/// The names that a variable's or a parameter's declaration brings in.
pub(super) fn bound(binder: Node<'_>) -> Vec<Node<'_>> {
    let declared =
        ["name", "pattern", "left", "declarator"].iter().map(|name| fields(binder, name));
    let mut pending = declared.into_iter().find(|nodes| !nodes.is_empty()).unwrap_or_else(|| {
        let is_wrapper = binder.child_count() > 0 && !binder.kind().ends_with("declaration");
        Vec::from_iter(if is_wrapper { binder.named_child(0) } else { Some(binder) })
    });
    pending.reverse();
    let mut names = Vec::new();
    for _ in 0..MAX_PATTERN_NODES {
        let Some(node) = pending.pop() else { break };
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => names.push(node),
            "pointer_declarator"
            | "reference_declarator"
            | "expression_list"
            | "pattern_list"
            | "tuple_pattern"
            | "array_pattern"
            | "object_pattern"
            | "mut_pattern"
            | "list_splat_pattern"
            | "dictionary_splat_pattern" => {
                pending.extend(children(node).into_iter().rev());
            }
            _ => {}
        }
    }
    names
}
