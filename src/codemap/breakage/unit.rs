//! What one file binds and uses, in the same terms for every language. Whatever a language leaves
//! open is [`Expr::Unknown`] or an open scope, and no finding rests on either.

use std::collections::{HashMap, HashSet};

use super::signature::{Arguments, Signature};
use crate::codemap::languages::Family;
use crate::codemap::outline::Clue;

/// What a call of a type calls.
pub(super) const CONSTRUCTOR: &str = "<new>";
/// What a struct's literal must fit.
pub(super) const LITERAL: &str = "<literal>";
/// In the scope of a function that has no name of its own, that function.
pub(super) const ITSELF: &str = "<itself>";

/// What ends the name of an `impl`, or of the scope around a Go method.
pub(super) const EXTENSION: char = '+';

pub(super) type ScopeId = usize;
pub(super) const ROOT: ScopeId = 0;

pub(super) struct Unit {
    pub(super) path: String,
    pub(super) family: Family,
    pub(super) scopes: Vec<Scope>,
    /// The scope that other files see.
    pub(super) exports: ScopeId,
    /// Whether it shares its names with other files that do not import it, as a plain script does.
    pub(super) is_global: bool,
    /// Go's package.
    pub(super) package: String,
    /// The scope of each node that [`Expr::Inline`] names.
    pub(super) inline: HashMap<usize, ScopeId>,
    /// The scopes that add members to a type, and that type, by the name that it is given there.
    pub(super) extensions: HashMap<String, Vec<(Expr, ScopeId)>>,
    /// The scopes that have each name.
    pub(super) named: HashMap<String, Vec<ScopeId>>,
    /// Names that it may give to anything, or tests for: by assignment, in a macro or in a trait.
    pub(super) loose: HashSet<String>,
    /// The types that it tests a value for, after which the value has their members too.
    pub(super) narrows_to: HashSet<String>,
    /// The functions that it replaces with a mock.
    pub(super) patched: HashSet<String>,
    pub(super) uses: Vec<Use>,
}

#[derive(Default)]
pub(super) struct Scope {
    pub(super) parent: Option<ScopeId>,
    pub(super) kind: Kind,
    /// Its name after those around it, which finds it again on the other side of a change.
    pub(super) name: String,
    /// Where fields and methods do not clash, one has a `.` before it or the other `()` after it.
    pub(super) names: HashMap<String, Vec<Binding>>,
    /// The types that it inherits from, or the modules whose names it takes whole.
    pub(super) sources: Vec<Expr>,
    /// Names that a macro is given here, and may define.
    pub(super) maybe: HashSet<String>,
    /// It may have any name.
    pub(super) is_open: bool,
    /// The size of what generates names in it. If that has not grown, a name that is removed is gone.
    pub(super) generators: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Module,
    Type,
    Function,
    Block,
}

pub(super) struct Binding {
    pub(super) line: usize,
    /// The byte from which a local variable hides all others of its name. 0 for any other binding.
    pub(super) from: usize,
    pub(super) is_import: bool,
    pub(super) value: Value,
}

pub(super) enum Value {
    Is(Expr),
    Function(Signature),
}

/// How code arrives at something.
#[derive(Clone, Debug, Default)]
pub(super) enum Expr {
    #[default]
    Unknown,
    Name {
        name: String,
        scope: ScopeId,
        at: usize,
    },
    Module(Clue),
    Scope(ScopeId),
    /// A type that is written in place, by the id of its node.
    Inline(usize),
    Member(Box<Self>, String),
    /// What a call of it gives.
    Result(Box<Self>),
    /// The type of its parameter at this place.
    Parameter(Box<Self>, usize),
    /// A value of this type.
    Instance(Box<Self>),
    /// A list, an option or a promise of it.
    Wrapped(Box<Self>),
    Unwrapped(Box<Self>),
}

pub(super) struct Use {
    pub(super) expr: Expr,
    pub(super) line: usize,
    pub(super) role: Role,
}

#[derive(PartialEq)]
pub(super) enum Role {
    Mention,
    Import,
    Call(Arguments),
}

impl Expr {
    pub(super) fn member(self, name: impl Into<String>) -> Self {
        self.inside(|holder| Self::Member(holder, name.into()))
    }

    pub(super) fn result(self) -> Self {
        self.inside(Self::Result)
    }

    pub(super) fn parameter(self, nth: usize) -> Self {
        self.inside(|callee| Self::Parameter(callee, nth))
    }

    pub(super) fn instance(self) -> Self {
        self.inside(Self::Instance)
    }

    pub(super) fn wrapped(self) -> Self {
        self.inside(Self::Wrapped)
    }

    pub(super) fn unwrapped(self) -> Self {
        self.inside(Self::Unwrapped)
    }

    fn inside(self, outer: impl FnOnce(Box<Self>) -> Self) -> Self {
        const MAX_STEPS: usize = 32;
        if matches!(self, Self::Unknown) || self.steps().nth(MAX_STEPS).is_some() {
            return Self::Unknown;
        }
        outer(Box::new(self))
    }

    /// Itself, and each expression that it builds on.
    pub(super) fn steps(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |step| match step {
            Self::Member(inner, _)
            | Self::Result(inner)
            | Self::Parameter(inner, _)
            | Self::Instance(inner)
            | Self::Wrapped(inner)
            | Self::Unwrapped(inner) => Some(inner),
            _ => None,
        })
    }

    /// The name that this step looks up.
    pub(super) fn key(&self) -> Option<&str> {
        match self {
            Self::Name { name, .. } | Self::Member(_, name) => Some(name),
            _ => None,
        }
    }

    /// The same wherever in its file it stands.
    pub(super) fn spelling(&self) -> Vec<(Option<&str>, Option<&Clue>)> {
        self.steps()
            .map(|step| (step.key(), if let Self::Module(clue) = step { Some(clue) } else { None }))
            .collect()
    }
}

impl Scope {
    /// Whether it adds members to a type that is defined elsewhere.
    pub(super) fn is_extension(&self) -> bool {
        self.kind == Kind::Type && self.name.ends_with(EXTENSION)
    }

    /// Without the names of the scopes around it.
    pub(super) fn own_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}

/// A key of [`Scope::names`], as it is written in code.
pub(super) fn word(key: &str) -> &str {
    key.trim_start_matches('.').trim_end_matches("()")
}

/// By Java's custom.
pub(super) fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
        && name.contains(char::is_lowercase)
        && !name.ends_with(')')
}
