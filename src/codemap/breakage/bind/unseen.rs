//! Where else a name may come from, when the source that has been read lacks it.

use std::cell::OnceCell;

use ignore::gitignore::Gitignore;
use serde_json::Value;

use super::meaning::{Lookup, Place};
use crate::codemap::breakage::unit::{Kind, word};
use crate::codemap::languages::Family;
use crate::codemap::outline::Clue;
use crate::codemap::{Codemap, SymbolKind};
use crate::paths;
use crate::pattern::patterns;

const MAX_BUILD_FILE_BYTES: u64 = 1 << 20;

patterns! {
    PYTHON_BUILT_IN = r"^(__\w+__|[A-Z]\w*(Error|Warning|Exception|ExceptionGroup)|Exception|Stop\w*Iteration|NotImplemented|abs|a?iter|all|a?next|any|ascii|
        bin|bool|breakpoint|bytearray|bytes|callable|chr|classmethod|compile|complex|(del|get|has|set)attr|dict|dir|divmod|enumerate|eval|exec|exit|filter|float|
        format|frozenset|globals|hash|help|hex|id|input|int|isinstance|issubclass|len|list|locals|map|max|memoryview|min|object|oct|open|ord|pow|print|
        property|quit|range|repr|reversed|round|set|slice|sorted|staticmethod|str|sum|super|tuple|type|vars|zip|_)$";
    PYTHON_INHERITED = r"^(_\w+_|_(asdict|replace|fields|make)|name|value|args|count|index|mro|register|add_note|model_\w+|dict|json|copy|schema|validate|
        format|lower|upper|title|split|strip|replace|encode|join)$";
    /// A capital may start any of the platform's many types, so only the commoner stay quiet.
    SCRIPT_BUILT_IN = r"^(undefined|arguments|global(This)?|window|document|navigator|location|history|self|top|parent|event|name|status|origin|screen|console|
        process|require|module|exports|__(dir|file)name|__\w+__|fetch|open|close|print|stop|focus|blur|alert|confirm|prompt|crypto|performance|caches|atob|btoa|
        (un)?escape|isNaN|isFinite|parse(Int|Float)|(en|de)codeURI\w*|(set|clear)(Timeout|Interval|Immediate)|(request|cancel)\w+(Frame|Callback)|queueMicrotask|
        structuredClone|reportError|getComputedStyle|getSelection|matchMedia|(local|session)Storage|(add|remove)EventListener|postMessage|scroll(To|By)?|
        describe|it|test|expect|assert|(before|after)(Each|All)?|jest|vi|chrome|browser|
        Object|Function|\w*Array(Buffer)?(Like|View)?|String|Number|Boolean|Symbol|BigInt|Date|RegExp|Math|JSON|Intl|Reflect|Proxy|Promise\w*|(Weak|Readonly)?(Map|Set|Ref)|
        (Type|Range|Syntax|Reference|Aggregate)?Error(Options)?|Buffer\w*|URL\w*|Request(Init|Info)?|Response(Init)?|Headers(Init)?|Body(Init)?|Blob|File\w{0,6}|FormData|Abort\w+|
        Text(Encoder|Decoder)?|\w*(Readable|Writable|Transform)Stream\w*|WebSocket|Worker|Message(Channel|Port)|\w*Event(Target|Source|Listener)?|\w*Observer|Node(JS|List)?|
        (HTML|SVG|DOM|CSS|XML|RTC|IDB)\w*|Element|Document|Window|Image|Range|Selection|Storage|Cache|Crypto\w*|Location|Notification|(Async)?(Iterable|Iterator|Generator|Disposable)\w*|
        Partial|Required|Readonly|Record|Pick|Omit|Exclude|Extract|NonNullable|Parameters|ReturnType|InstanceType|Awaited|NoInfer|PropertyKey|(Upper|Lower)case|Capitalize|JSX|React)$";
    SCRIPT_INHERITED = r"^(constructor|prototype|name|length|call|apply|bind|toString|toLocaleString|valueOf|hasOwnProperty|__\w+|message|stack|cause|captureStackTrace|
        on|once|off|emit|eventNames|_events\w*|\w*[lL]istener\w*)$";
    GO_BUILT_IN = r"^(_|any|append|bool|byte|cap|clear|close|comparable|complex\d*|copy|delete|error|false|float\d+|imag|u?int(\d*|ptr)|iota|len|make|max|min|new|nil|
        panic|print(ln)?|real|recover|rune|string|true)$";
    RUST_BUILT_IN = r"^(_|std|core|alloc|drop|(size|align)_of(_val)?|bool|char|str|[iuf](\d+|size)|Option|Some|None|Result|Ok|Err|Box|Vec|String|To(String|Owned)|Clone|Copy|Send|Sync|
        Sized|Unpin|Drop|(Async)?Fn\w{0,4}|Default|(Partial)?(Eq|Ord)|As(Ref|Mut)|(Try)?(From|Into)|\w*Iterator|Extend|(Into)?Future)$";
    RUST_INHERITED = r"^(clone\w*|default|(try_)?(from|into)|to_(string|owned)|as_(ref|mut)|borrow(_mut)?|eq|ne|(partial_)?cmp|min|max|clamp|hash|fmt|type_id|source|(de)?serialize|(try_)?parse\w*)$";
    JAVA_INHERITED = r"^(toString|equals|hashCode|clone|finalize|getClass|wait|notify(All)?|name|ordinal|values|valueOf|compareTo|close|run|iterator|forEach|spliterator|length|
        get(LocalizedMessage|Message|Cause|StackTrace|Suppressed)|initCause|addSuppressed|printStackTrace|fillInStackTrace|class|this)$";
    /// What annotation processors and build plugins call their classes.
    JAVA_GENERATED = r"^(B?R|Build(Config|Info)|\w*Version|(Q|Immutable|Modifiable|Dagger|Auto)[A-Z]\w*|\w*(Builder|Impl|Grpc|Protos?|Binding|Factory|Directions|Args))$|_";
    /// Other languages of the JVM, and what generators read.
    OTHER_SOURCE = r"\.(kt|groovy|scala|clj|aj|proto|thrift|avsc|avdl|fbs|g4|jjt?|flex|xsd|wsdl|aidl|graphqls?|templ|tmpl|y|in|template)$|(openapi|swagger)[^/]*$";
    BUILT_MODULE = r"^_|_pb2|version$";
}

pub(super) struct Unseen<'a> {
    map: &'a Codemap,
    paths: OnceCell<Vec<String>>,
}

/// Whether the language itself offers it there.
pub(super) fn is_built_in(Lookup { holder, key, is_bare }: Lookup<'_>) -> bool {
    let is_member = holder.scope().kind == Kind::Type && !is_bare;
    let pattern = match (holder.unit.family, is_member) {
        (Family::Java, _) if key.ends_with("()") || is_member => &JAVA_INHERITED,
        (Family::Python, true) => &PYTHON_INHERITED,
        (Family::Node, true) => &SCRIPT_INHERITED,
        (Family::Rust, true) => return RUST_INHERITED.is_match(key),
        (Family::Python, _) if is_bare || key.starts_with("__") && key != "__version__" => {
            &PYTHON_BUILT_IN
        }
        (Family::Node, _) if is_bare => &SCRIPT_BUILT_IN,
        (Family::Go, _) if is_bare => &GO_BUILT_IN,
        (Family::Rust, _) if is_bare => &RUST_BUILT_IN,
        (Family::Rust, _) => return key == "super",
        _ => return false,
    };
    pattern.is_match(word(key))
}

impl<'a> Unseen<'a> {
    pub(super) fn new(map: &'a Codemap) -> Self {
        Self { map, paths: OnceCell::new() }
    }

    /// Every file that is not in the map: in another language, ignored or too large.
    fn unmapped(&self) -> impl Iterator<Item = &str> {
        let all = || self.map.tree.paths(Gitignore::empty(), &mut Vec::new()).unwrap_or_default();
        let paths = self.paths.get_or_init(all).iter();
        paths.filter(|path| !self.map.files.contains_key(*path)).map(String::as_str)
    }

    /// Whether a file that is not in the map may hold it.
    pub(super) fn may_hold(&self, holder: Place<'_>, key: &str) -> bool {
        let directory = paths::directory(&holder.unit.path);
        match holder.unit.family {
            Family::Go => self.unmapped().any(|path| {
                paths::directory(path) == directory && Family::of(path) == Some(Family::Go)
            }),
            Family::Python if is_package(holder) => {
                self.map.tree.has_directory(&paths::child(directory, key))
                    || self
                        .unmapped()
                        .any(|path| paths::directory(path) == directory && paths::stem(path) == key)
            }
            // A macro is exported from its crate's root, and an `extern crate` is seen everywhere.
            Family::Rust => {
                let mut symbols =
                    self.map.files.values().flat_map(|file| &file.parsed.outline.symbols);
                holder.scope().kind != Kind::Type
                    && symbols.any(|it| it.kind == SymbolKind::Macro && it.name == key)
            }
            _ => false,
        }
    }

    /// Whether a build may make it, so that it never was in the repository.
    pub(super) fn may_build(&self, holder: Place<'_>, key: &str) -> bool {
        let (path, directory) = (holder.unit.path.as_str(), paths::directory(&holder.unit.path));
        let names_it = |above: &str, file: &str| {
            let text = self.map.tree.text(&paths::child(above, file), MAX_BUILD_FILE_BYTES);
            text.is_ok_and(|text| {
                text.is_some_and(|text| {
                    text.contains(key)
                        || (holder.unit.family == Family::Go && text.contains(".go\n"))
                })
            })
        };
        let is_named_in = |files: &[&str]| {
            paths::ancestors(path).any(|above| files.iter().any(|file| names_it(above, file)))
        };
        match holder.unit.family {
            // Its stub may have names for type checkers alone.
            Family::Python if self.map.files.contains_key(&format!("{path}i")) => true,
            Family::Python if is_package(holder) => {
                BUILT_MODULE.is_match(key)
                    || is_named_in(&[
                        ".gitignore",
                        "setup.py",
                        "pyproject.toml",
                        "meson.build",
                        "CMakeLists.txt",
                    ])
            }
            Family::Go => {
                is_named_in(&[".gitignore"])
                    || self
                        .unmapped()
                        .any(|it| paths::directory(it) == directory && OTHER_SOURCE.is_match(it))
            }
            _ => false,
        }
    }

    /// Whether a file takes another from a release, as its module is not linked to the one beside it.
    pub(super) fn is_pinned(&self, user: &str, home: &str) -> bool {
        let is_go = Family::of(user) == Some(Family::Go);
        let manifest = |path| {
            let name = if is_go { "go.mod" } else { "package.json" };
            paths::ancestors(path)
                .find_map(|above| self.map.manifests.get_key_value(&paths::child(above, name)))
        };
        let Some(((own, wants), (other, offers))) = manifest(user).zip(manifest(home)) else {
            return false;
        };
        let is_in_workspace = || {
            self.unmapped()
                .any(|path| matches!(paths::file_name(path), "go.work" | "pnpm-workspace.yaml"))
                || self
                    .map
                    .manifests
                    .get("package.json")
                    .is_some_and(|root| root.contains("\"workspaces\""))
        };
        let wants_a_release = || match Family::of(user) {
            Some(Family::Go) => !wants.contains("=> ."),
            Some(Family::Node) => {
                let [wants, offers] = [wants, offers]
                    .map(|text| serde_json::from_str::<Value>(text).unwrap_or_default());
                let version = |list: &str| wants[list][offers["name"].as_str()?].as_str();
                let mut versions =
                    ["dependencies", "devDependencies"].into_iter().filter_map(version);
                versions.any(|it| !it.contains([':', '/']))
            }
            _ => false,
        };
        own != other && wants_a_release() && !is_in_workspace()
    }

    /// Whether a Java package is all in the map, and has no such class.
    pub(super) fn surely_lacks(&self, package: &str, class: &str) -> bool {
        let clues = || self.map.files.values().flat_map(|file| &file.parsed.outline.clues);
        let declared: Vec<&str> = clues()
            .filter_map(|clue| match clue {
                Clue::Declares { namespace, name } if namespace == package => Some(name.as_str()),
                _ => None,
            })
            .collect();
        // A library may have a part of the same package.
        let is_from_elsewhere = |clue: &Clue| match clue {
            Clue::Named(import) if let Some((start, name)) = import.rsplit_once('.') => {
                start == package
                    && name != class
                    && name.starts_with(char::is_uppercase)
                    && !declared.contains(&name)
            }
            _ => false,
        };
        !declared.is_empty()
            && !JAVA_GENERATED.is_match(class)
            && !clues().any(is_from_elsewhere)
            && !self
                .unmapped()
                .any(|path| paths::stem(path) == class || OTHER_SOURCE.is_match(path))
    }
}

fn is_package(place: Place<'_>) -> bool {
    place.scope().kind == Kind::Module && paths::stem(&place.unit.path) == "__init__"
}
