/// An action is mostly small allocations, and the system's allocator keeps what pictures have freed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    galloper::main()
}
