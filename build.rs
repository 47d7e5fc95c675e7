//! Links a release so that less of it is resident. Most of an idle bot's memory is the binary itself,
//! and Linux maps the pages around each one that is touched.

use std::{env, fs, io, path::Path, process::Command};

/// Only `betimes infer` and `betimes extract` run these, or they wait for a setting or a subcommand.
const CRATES_ON_DEMAND: &str = "betimes_inference candle gemm safetensors tokenizers fancy_regex \
    opus_decoder hayro zune_ moxcms read_fonts skrifa fearless_simd html5ever dom_smoothie dom_query \
    selectors cssparser rmcp rustyline clap_complete indicatif rusqlite sqlite3 ruzstd \
    neo4rs deadpool chrono_tz schemars";
/// The same of our own, and what waits for a command.
const MODULES_ON_DEMAND: &str = "import tools model/local model/sound runtime/simulation web/pages \
    web/charts web/mcp web/openapi web/operations web/rate_limit runtime/memory_client \
    cli/mcp mind/admin mind/views mind/commands mind/features/erasure mind/features/export \
    mind/features/linking cli/chat cli/check cli/export cli/import cli/init cli/restore \
    cli/scenario cli/simulate cli/graph graph runtime/mirror memory/graphiti";
/// What the compiler knows to be cold, what prints a value for debugging, and the many copies of the
/// sorts for long lists.
const SELDOM_RUN: &str = "unlikely. core..fmt..Debug slice4sort6stable slice4sort8unstable \
    slice4sort6shared";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let var = |name| env::var(name).unwrap_or_default();
    // A linker of the builder's own choice, such as mold, may take no script.
    let has_own_linker =
        !var("RUSTC_LINKER").is_empty() || var("CARGO_ENCODED_RUSTFLAGS").contains("link");
    let is_native_linux = var("TARGET") == var("HOST") && var("TARGET").ends_with("-linux-gnu");
    if var("PROFILE") != "release" || !is_native_linux || has_own_linker {
        return Ok(());
    }
    let script = Path::new(&var("OUT_DIR")).join("on_demand.ld");
    fs::write(&script, linker_script())?;
    println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    if reads_packed_relocations() {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    Ok(())
}

/// Sets that code apart from the rest. A name that matches nothing does no harm.
fn linker_script() -> String {
    // A symbol spells its path in one way, and the type that it is a method of in another.
    let spellings = |module: &str| {
        let mangled = String::from_iter(module.split('/').map(|it| format!("{}{it}", it.len())));
        [format!("betimes{mangled}"), format!("betimes..{}", module.replace('/', ".."))]
    };
    let modules = MODULES_ON_DEMAND.split(' ').flat_map(spellings);
    let names = [CRATES_ON_DEMAND, SELDOM_RUN].into_iter().flat_map(|it| it.split(' '));
    let names = names.map(str::to_owned).chain(modules);
    let sections = String::from_iter(names.map(|name| format!("*(.text.*{name}*)\n")));
    format!("SECTIONS {{ .text.on_demand : {{\n{sections}}} }} INSERT AFTER .text;\n")
}

/// They save 2 MB, and glibc before 2.36 will not load a binary that has them.
fn reads_packed_relocations() -> bool {
    let Ok(found) = Command::new("getconf").arg("GNU_LIBC_VERSION").output() else { return false };
    let version = String::from_utf8_lossy(&found.stdout);
    let minor = version.trim().split('.').nth(1).and_then(|it| it.parse::<u32>().ok());
    minor.is_some_and(|minor| minor >= 36)
}
