#!/usr/bin/env python3
"""Tries `review --no-llm` on real code, which it copies to a temporary repository and never runs.

    benches/certain-findings.py target/release/reviewthread replay REPOSITORY COUNT [SKIP]
    benches/certain-findings.py target/release/reviewthread releases V1 V2 V3...
    benches/certain-findings.py target/release/reviewthread plant REPOSITORY [COUNT]

`replay` reviews the latest commits of the main line that change source, and prints each finding to be
judged. `releases` reviews each step from one directory to the next. They all work, so any finding is
a false alarm. `plant` makes COUNT faults of each kind, one at a time. It picks them by patterns that
owe nothing to the program: a name of two words that is defined once, and that other code uses.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

SCRIPT_FUNCTION = r"(?:\bfunction |^[ \t]+(?:(?:private|static|async) )*(?=\w+\(.*\{$)(?!.*(?:=>|function)))(?P<name>\w+)\("
FUNCTIONS = {
    ".py": r"^ *(?:async )?def (?P<name>\w+)\((?:\s*(?:self|cls), ?|(?!\s*(?:self|cls)))",
    ".ts": SCRIPT_FUNCTION,
    ".js": SCRIPT_FUNCTION,
    ".go": r"^func (?:\(.*?\) )?(?P<name>\w+)\(",
    ".rs": r"\bfn (?P<name>\w+)\((?:\s*(?:&?(?:mut )?self), ?|(?!\s*&?(?:mut )?self))",
    ".java": r"^ +(?:(?:public|private|protected|static|final) )+[\w<>\[\]]+ (?P<name>\w+)\((?=\w)",
}
PARAMETERS = {".py": "extra, ", ".ts": "extra: number, ", ".go": "extra int, ", ".rs": "extra: u8, ", ".java": "int extra, "}
MEMBERS = {
    ".py": r"^(?:    (?=\w+: [^,]*$|[A-Z_]+ = )| +self\.(?=\w+(?:: .+)? = ))(?P<name>\w+)",
    ".ts": r"^(?:  |\t)(?:(?:private|readonly) )*(?P<name>\w+)\??: .*;$",
    ".js": r"\bthis\.(?P<name>\w+) = ",
    ".go": r"^\t(?!return|var|defer|go|type|const)(?P<name>\w+) +[\w.*\[\]]+ *$",
    ".rs": r"^    (?:pub(?:\(\w+\))? (?=\w+: )|(?=[A-Z]\w+(?:\(.*\))?,$))(?P<name>\w+)",
    ".java": r"^ +(?:(?:public|protected|static|final) )+[\w<>\[\]]+ (?P<name>\w+)(?=;| = )",
}
SCRIPT_IMPORT = r"^(?:import|const) \{ ?\w+(?=.*(?:from |require\()['\"]\.)"
IMPORTS = {
    ".py": r"^from \.[\w.]* import \w+",
    ".ts": SCRIPT_IMPORT,
    ".js": SCRIPT_IMPORT,
    ".go": r"(?<![\w.])(?P<own>[a-z]+)\.[A-Z]\w+",
    ".rs": r"^use crate::[\w:]+(?=;)",
    ".java": r"^import (?:static )?[a-z.]+\.(?P<own>[A-Z]\w+)[\w.]*(?=;)",
}
COMMENT_OR_STRING = re.compile(r'"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|`[^`]*`|/\*[\s\S]*?\*/|(?://|# ).*')
TWO_WORDS = re.compile(r"[a-z][A-Z]|[a-zA-Z]_[a-zA-Z]")
SAMPLE = re.compile(r"fixtures|testdata|tests/data|\.min\.")


class Fault(NamedTuple):
    kind: str
    path: str
    at: int
    inserted: str
    removed: int = 0


def git(root: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "core.safecrlf=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=root, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_out(root: Path, source: str) -> None:
    git(root, "rm", "-rfq", "--ignore-unmatch", ".")
    shutil.copytree(source, root, dirs_exist_ok=True, symlinks=True, ignore=shutil.ignore_patterns(".git", ".reviewthread"))
    git(root, "add", "--all")
    git(root, "commit", "--allow-empty", "-m", source)


def run(binary: Path, root: Path, *arguments: str) -> dict:
    done = subprocess.run([binary, *arguments, "--format", "json"], cwd=root, text=True, capture_output=True)
    return json.loads(done.stdout or sys.exit(done.stderr))


def review(binary: Path, root: Path, *target: str) -> list[dict]:
    return run(binary, root, "review", "--no-llm", "--report", ".git/report.json", *target)["findings"]


def releases(binary: Path, root: Path, first: str, *later: str) -> None:
    check_out(root, first)
    alarms = 0
    for release in later:
        check_out(root, release)
        for finding in review(binary, root, "--base", "HEAD~"):
            alarms += 1
            print(release, finding["body"][:300])
    print(f"{alarms} findings in {len(later)} releases")


def clone(root: Path, repository: str) -> None:
    git(root, "fetch", "--quiet", "--no-tags", "--update-shallow", str(Path(repository).resolve()), "HEAD")
    git(root, "checkout", "--quiet", "FETCH_HEAD")


def replay(binary: Path, root: Path, repository: str, count: str, skip: str = "0") -> None:
    clone(root, repository)
    sources = [f"*{suffix}" for suffix in FUNCTIONS]
    log = git(root, "rev-list", "--first-parent", "--min-parents=1", f"--max-count={count}", f"--skip={skip}", "HEAD", "--", *sources)
    flagged = 0
    for nth, commit in enumerate(log.split()):
        git(root, "checkout", "--quiet", "--force", commit)
        if nth % 10 == 0:
            run(binary, root, "index", "--no-llm")  # Its cache spares each review a cold start.
        findings = review(binary, root, "--base", "HEAD~")
        flagged += bool(findings)
        for finding in findings:
            print(commit[:10], f"{finding['file']}:{finding['start_line']}", finding["body"][:300])
    print(f"{flagged} of {len(log.split())} commits have findings")


def faults(texts: dict[str, str]) -> Iterator[Fault]:
    code = {path: COMMENT_OR_STRING.sub(lambda found: " " * len(found[0]), text) for path, text in texts.items()}
    whole = "\n".join(code.values())
    words = Counter(re.findall(r"\w+", whole))
    called, selected = (Counter(re.findall(pattern, whole)) for pattern in (r"(\w+)\(", r"(?:\.|::)(\w+)\b(?!\()"))

    def defined_once(patterns: dict[str, str]) -> list[tuple[str, re.Match[str]]]:
        found = [(path, each) for path in code for each in re.finditer(patterns[Path(path).suffix], code[path], re.M)]
        counts = Counter(each["name"] for _, each in found)
        return [(path, each) for path, each in found if counts[each["name"]] == 1 and TWO_WORDS.search(each["name"])]

    for path, found in defined_once(FUNCTIONS):
        name, suffix = found["name"], Path(path).suffix
        if called[name] > 1:
            is_own = len(re.findall(rf"\b{name}\b", code[path])) == words[name]
            yield Fault("rename in its file" if is_own else "rename", path, found.end("name"), "Two")
            if suffix in PARAMETERS:
                yield Fault("signature", path, found.end(), PARAMETERS[suffix])
    for path, found in defined_once(MEMBERS):
        if selected[found["name"]] > ("self." in found[0] or "this." in found[0]):
            yield Fault("member", path, found.end("name"), "Two")
    own = {None, *re.findall(r"^package (\w+)$", whole, re.M), *(Path(path).stem for path in texts if path.endswith(".java"))}
    for path, text in texts.items():
        for found in re.finditer(IMPORTS[Path(path).suffix], text, re.M):
            if found.groupdict().get("own") in own and code[path][found.start()] != " ":
                yield Fault("import", path, found.end(), "Absent")
        for found in re.finditer(r"[)}](?=[;:]?$)", code[path], re.M):
            yield Fault("syntax", path, found.start(), "", 1)


def plant(binary: Path, root: Path, repository: str, count: str = "10") -> None:
    clone(root, repository)
    run(binary, root, "index", "--no-llm")
    paths = [path for path in git(root, "ls-files").splitlines() if Path(path).suffix in FUNCTIONS and not SAMPLE.search(path)]
    texts = {path: (root / path).read_bytes().decode("latin-1") for path in paths}
    candidates = list(faults(texts))
    random.Random(1).shuffle(candidates)
    planted, caught = Counter[str](), Counter[str]()
    for kind, path, at, inserted, removed in candidates:
        if planted[kind] == int(count):
            continue
        text = texts[path]
        (root / path).write_bytes((text[:at] + inserted + text[at + removed :]).encode("latin-1"))
        is_caught = bool(review(binary, root))
        (root / path).write_bytes(text.encode("latin-1"))
        planted[kind] += 1
        caught[kind] += is_caught
        if not is_caught:
            line = text.count("\n", 0, at)
            print("missed", kind, f"{path}:{line + 1}", text.split("\n")[line].strip()[:100])
    print("caught", ", ".join(f"{kind} {caught[kind]}/{planted[kind]}" for kind in sorted(planted)))


if __name__ == "__main__":
    trials: dict[str, Callable[..., None]] = {"replay": replay, "releases": releases, "plant": plant}
    with tempfile.TemporaryDirectory() as folder:
        git(Path(folder), "init", "--quiet")
        trials[sys.argv[2]](Path(sys.argv[1]).resolve(), Path(folder), *sys.argv[3:])
