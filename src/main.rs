fn main() -> std::process::ExitCode {
    vezir::run()
}
