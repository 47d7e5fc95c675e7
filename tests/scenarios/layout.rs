//! The folders under `src/` import one another only as `docs/architecture.md` says.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{Item, ItemUse, UseTree, Visibility, visit::Visit};
use walkdir::WalkDir;

/// Each imports only from the rows above it.
const ORDER: &[&[&str]] = &[
    &["chat", "tls"],
    &["language"],
    &["config", "store"],
    &["memory", "life", "brief"],
    &["import"],
    &["mind/kernel"],
    &["mind/shared"],
    &["mind/features"],
    &["mind/acts"],
    &["mind/commands", "mind/admin", "mind/views", "mind/event"],
    &["mind/router"],
    &["mind"],
    &["model", "platform", "tools", "graph"],
    &["runtime"],
    &["web"],
    &["cli"],
];

/// What the order would allow, but a folder must not know.
const KEPT_APART: &[(&str, &str)] = &[
    ("store", "language"),
    ("model", "mind"),
    ("model", "store"),
    ("platform", "mind"),
    ("platform", "store"),
    ("tools", "mind"),
    ("tools", "store"),
    ("graph", "mind"),
    ("graph", "store"),
    ("life", "store"),
    ("brief", "store"),
];

type Module = Vec<String>;

/// What one file names outside itself, its tests aside.
#[derive(Default)]
struct File {
    module: Module,
    folder: Module,
    text: String,
    paths: Vec<Module>,
    re_exports: BTreeMap<String, Module>,
}

impl<'a> Visit<'a> for File {
    fn visit_item(&mut self, item: &'a Item) {
        if !matches!(item, Item::Mod(inner) if inner.ident == "tests") {
            syn::visit::visit_item(self, item);
        }
    }

    fn visit_item_use(&mut self, ItemUse { vis, tree, .. }: &'a ItemUse) {
        for (name, path) in leaves(tree, Vec::new()) {
            // A folder's own names, which it passes on, are no import.
            let is_own = !["crate", "super"].contains(&&*path[0]);
            if !matches!(vis, Visibility::Inherited) {
                self.re_exports.insert(name, path.clone());
            }
            if matches!(vis, Visibility::Inherited) || !is_own {
                self.paths.push(path);
            }
        }
    }

    fn visit_visibility(&mut self, _: &'a Visibility) {}

    fn visit_path(&mut self, path: &'a syn::Path) {
        self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    /// A macro's input is not parsed, so its paths are looked for in the text.
    fn visit_macro(&mut self, call: &'a syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        let paths = text.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
        let paths = paths.filter(|it| it.contains("::"));
        self.paths.extend(paths.map(|it| it.split("::").map(str::to_owned).collect()));
        self.visit_path(&call.path);
    }
}

fn leaves(tree: &UseTree, head: Module) -> Vec<(String, Module)> {
    let with = |name: &syn::Ident| [&head[..], &[name.to_string()]].concat();
    match tree {
        UseTree::Path(it) => leaves(&it.tree, with(&it.ident)),
        UseTree::Name(it) if it.ident == "self" => vec![(head.last().unwrap().clone(), head)],
        UseTree::Name(it) => vec![(it.ident.to_string(), with(&it.ident))],
        UseTree::Rename(it) => vec![(it.rename.to_string(), with(&it.ident))],
        UseTree::Glob(_) => vec![("*".to_owned(), head)],
        UseTree::Group(it) => it.items.iter().flat_map(|it| leaves(it, head.clone())).collect(),
    }
}

struct Source(BTreeMap<Module, File>);

impl Source {
    fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
        Self::of(files.filter_map(|path| {
            let name = path.strip_prefix(&root).unwrap().to_str()?.strip_suffix(".rs")?.to_owned();
            let is_product = !name.contains("tests") && name != "lib" && name != "main";
            is_product.then(|| (name, fs::read_to_string(&path).unwrap()))
        }))
    }

    fn of(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let parse = |(name, text): (String, String)| {
            let mut folder = Vec::from_iter(name.split('/').map(str::to_owned));
            let last = folder.pop().filter(|last| last != "mod");
            let module = Vec::from_iter(folder.iter().cloned().chain(last));
            let syntax = syn::parse_file(&text).unwrap();
            let mut file = File { module, folder, text, ..File::default() };
            file.visit_file(&syntax);
            (file.module.clone(), file)
        };
        Self(files.into_iter().map(parse).collect())
    }

    /// The file that defines what `path` names, as seen from `module`.
    fn origin(&self, module: &[String], path: &[String]) -> Option<Module> {
        let Some((first, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let child = [module, &path[..1]].concat();
        match &**first {
            "crate" => self.origin(&[], rest),
            "super" => self.origin(module.split_last()?.1, rest),
            "self" => self.origin(module, rest),
            _ if self.0.contains_key(&child) => self.origin(&child, rest),
            _ => {
                match self.0.get(module)?.re_exports.get(first).filter(|source| source[0] != *first)
                {
                    Some(source) => self.origin(module, &[source, rest].concat()),
                    None => Some(module.to_vec()),
                }
            }
        }
    }

    fn imports(&self) -> BTreeMap<Module, BTreeSet<Module>> {
        let of = |file: &File| {
            // One word alone is a variable, whatever module has the same name.
            let paths = file.paths.iter().filter(|path| path.len() > 1 || path[0] == "super");
            let origins = paths.filter_map(|path| self.origin(&file.module, path));
            origins.filter(|it| *it != file.module && self.0.contains_key(it)).collect()
        };
        self.0.values().map(|file| (file.module.clone(), of(file))).collect()
    }

    fn faults(&self) -> Vec<String> {
        let (imports, mut faults) = (self.imports(), Vec::new());
        let reach = BTreeMap::from_iter(imports.keys().map(|it| (it, reachable(&imports, it))));
        for (from, to) in
            imports.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to)))
        {
            let ((from_row, from_part), (to_row, to_part)) = (place(from), place(to));
            let is_apart = |&(a, b): &(&str, &str)| from[0] == a && to[0] == b;
            let fault =
                if from_part != to_part && to_row >= from_row || KEPT_APART.iter().any(is_apart) {
                    "against the order"
                } else if feature(from).zip(feature(to)).is_some_and(|(a, b)| a != b) {
                    "from another feature"
                } else if self.0[from].folder != self.0[to].folder && reach[to].contains(from) {
                    "in a cycle that crosses a folder"
                } else {
                    continue;
                };
            faults.push(format!("{} imports {} {fault}", from.join("/"), to.join("/")));
        }
        let trespassers = self
            .0
            .values()
            .filter(|it| feature(&it.module).is_some() && it.text.contains(".shared()"));
        faults.extend(
            trespassers.map(|it| format!("{} writes what is not its own", it.module.join("/"))),
        );
        faults
    }
}

fn place(module: &Module) -> (usize, &'static str) {
    let name = module.join("/") + "/";
    let mut parts =
        ORDER.iter().enumerate().flat_map(|(row, all)| all.iter().map(move |&it| (row, it)));
    let found = parts.find(|(_, part)| name.starts_with(&format!("{part}/")));
    found.unwrap_or_else(|| panic!("{name} has no place in the order"))
}

fn feature(module: &Module) -> Option<&String> {
    module.get(2).filter(|_| module[..2] == ["mind", "features"])
}

fn reachable<'a>(
    imports: &'a BTreeMap<Module, BTreeSet<Module>>,
    from: &Module,
) -> BTreeSet<&'a Module> {
    let (mut seen, mut next) = (BTreeSet::new(), Vec::from_iter(&imports[from]));
    while let Some(module) = next.pop() {
        if seen.insert(module) {
            next.extend(&imports[module]);
        }
    }
    seen
}

#[test]
fn every_import_keeps_to_the_layout() {
    let faults = Source::read().faults();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_two_types_are_stored_under_one_kind() {
    let declared = regex::Regex::new(r#"record! ?[({]\s*[\w<>, ]+ as ("\w+")"#).unwrap();
    let files = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).into_iter();
    let source: String =
        files.filter_map(|it| fs::read_to_string(it.unwrap().path()).ok()).collect();
    let mut kinds = BTreeSet::new();
    for found in declared.captures_iter(&source) {
        assert!(kinds.insert(found[1].to_owned()), "{} is declared twice", &found[1]);
    }
    assert!(kinds.len() > 20);
}

#[test]
fn each_kind_of_fault_in_the_layout_is_found() {
    let files = [
        ("chat/mod", "fn f() { crate::store::open() }"),
        ("store/mod", "use disk::Disk;"),
        ("store/disk/mod", "use super::Store;"),
        ("mind/mod", "pub use features::b::B;"),
        ("mind/features/mod", ""),
        ("mind/features/a/mod", "use crate::mind::{B};"),
        ("mind/features/b/mod", "fn f() { cx.store.shared().erase() }"),
        ("mind/features/c/mod", "record!(C, about: |it| super::b::owner(it));"),
    ];
    assert_eq!(
        Source::of(files.map(|(name, text)| (name.to_owned(), text.to_owned()))).faults(),
        [
            "chat imports store against the order",
            "mind/features/a imports mind/features/b from another feature",
            "mind/features/c imports mind/features/b from another feature",
            "store imports store/disk in a cycle that crosses a folder",
            "store/disk imports store in a cycle that crosses a folder",
            "mind/features/b writes what is not its own",
        ]
    );
}
