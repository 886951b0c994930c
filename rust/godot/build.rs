fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Android may have 16 KB pages, and then loads no library that is aligned to less. Older NDKs align to 4 KB.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "android") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,max-page-size=16384");
    }
}
