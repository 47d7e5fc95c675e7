//! The binary. All that it does is in the library.

/// With glibc's, a fifth of the actor's time goes on allocating.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

fn main() -> std::process::ExitCode {
    betimes::cli::main()
}
