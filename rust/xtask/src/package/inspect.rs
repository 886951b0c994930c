//! Checks a built library for what would only fail on a player's machine.

use super::target::Target;
use crate::Result;
use object::read::elf::{ElfFile64, ProgramHeader};
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, Endianness, File, Object};

const ENTRY: &[u8] = b"embrace_init";
const MAX_BYTES: usize = 15_000_000;
const ANDROID_PAGE: u64 = 16 << 10;

/// The DLLs that Windows 10 has, beside those that start with `api-ms-win-`.
const SYSTEM_DLLS: [&str; 12] = [
    "advapi32",
    "bcrypt",
    "bcryptprimitives",
    "combase",
    "dbghelp",
    "kernel32",
    "msvcrt",
    "ntdll",
    "ucrtbase",
    "user32",
    "userenv",
    "ws2_32",
];

/// Gives what the library needs of a player's machine.
pub fn check(target: Target, bytes: &[u8]) -> Result<String> {
    // A library for macOS is one for each processor.
    let slices = match MachOFatFile32::parse(bytes) {
        Ok(fat) => fat.arches().iter().map(|arch| arch.data(bytes)).collect::<object::Result<_>>()?,
        Err(_) => vec![bytes],
    };
    let mut processors = Vec::new();
    for slice in slices {
        if slice.len() > MAX_BYTES {
            return Err(format!("it has {} bytes, and the most is {MAX_BYTES}", slice.len()).into());
        }
        let file = File::parse(slice)?;
        if !file
            .exports()?
            .iter()
            .any(|export| export.name().strip_prefix(b"_").unwrap_or(export.name()) == ENTRY)
        {
            return Err(format!("it does not export {}", ENTRY.escape_ascii()).into());
        }
        processors.push(file.architecture());
    }
    let wanted = match target {
        Target::Linux | Target::Windows => &[Architecture::X86_64][..],
        Target::Android => &[Architecture::Aarch64],
        Target::MacOs => &[Architecture::Aarch64, Architecture::X86_64],
    };
    if let Some(missing) = wanted.iter().find(|wanted| !processors.contains(wanted)) {
        return Err(format!("it has no code for {missing:?}").into());
    }
    match target {
        Target::Linux => glibc_floor(bytes).map(|(major, minor)| format!("glibc {major}.{minor} or later")),
        Target::Windows => check_dlls(bytes).map(|()| "Windows 10 or later, and no other DLL".to_owned()),
        Target::Android => check_alignment(bytes).map(|()| "Pages of 4 or 16 KB".to_owned()),
        Target::MacOs => Ok("Apple silicon or Intel".to_owned()),
    }
}

/// The newest version that any symbol asks for.
fn glibc_floor(bytes: &[u8]) -> Result<(u32, u32)> {
    let file = ElfFile64::<Endianness>::parse(bytes)?;
    let (endian, sections) = (file.endian(), file.elf_section_table());
    let (mut needs, strings) = sections.gnu_verneed(endian, bytes)?.ok_or("it names no version of glibc")?;
    let (strings, mut floor) = (sections.strings(endian, bytes, strings)?, None);
    while let Some((_, mut versions)) = needs.next()? {
        while let Some(version) = versions.next()? {
            let name = String::from_utf8_lossy(version.name(endian, strings)?);
            let mut numbers = name
                .strip_prefix("GLIBC_")
                .unwrap_or_default()
                .split('.')
                .map_while(|number| number.parse().ok());
            floor = floor.max(numbers.next().zip(numbers.next()));
        }
    }
    Ok(floor.ok_or("it names no version of glibc")?)
}

fn check_alignment(bytes: &[u8]) -> Result {
    let file = ElfFile64::<Endianness>::parse(bytes)?;
    let loaded = file
        .elf_program_headers()
        .iter()
        .filter(|header| header.p_type(file.endian()) == object::elf::PT_LOAD);
    match loaded.map(|header| header.p_align(file.endian())).min() {
        Some(ANDROID_PAGE..) => Ok(()),
        least => Err(format!(
            "a segment is aligned to {} bytes, and Android needs {ANDROID_PAGE}",
            least.unwrap_or_default()
        )
        .into()),
    }
}

fn check_dlls(bytes: &[u8]) -> Result {
    let imports = File::parse(bytes)?.imports()?;
    let mut names = imports.iter().map(|import| String::from_utf8_lossy(import.library()).to_lowercase());
    names
        .find(|name| !is_of_windows(name))
        .map_or(Ok(()), |name| Err(format!("it needs {name}, which Windows does not come with").into()))
}

fn is_of_windows(dll: &str) -> bool {
    dll.starts_with("api-ms-win-") || SYSTEM_DLLS.contains(&dll.trim_end_matches(".dll"))
}

#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests {
    use super::*;
    use crate::{files, process};

    /// A library with one function, which calls one of glibc 2.25.
    fn library(function: &str, page: u64) -> Vec<u8> {
        let folder = std::env::temp_dir().join(format!("embrace-library-{}", std::process::id()));
        let source = format!(
            "int getentropy(void *, unsigned long); int {function}(void *to) {{ return getentropy(to, 1); }}"
        );
        files::write(&folder.join("a.c"), &source).unwrap();
        let mut compiler = std::process::Command::new("cc");
        compiler
            .args(["-shared", "-fPIC", "a.c", &format!("-Wl,-z,max-page-size={page}")])
            .current_dir(&folder);
        process::run(&mut compiler).unwrap();
        let bytes = std::fs::read(folder.join("a.out")).unwrap();
        files::remove(&folder).unwrap();
        bytes
    }

    #[test]
    fn a_library_is_judged_by_its_entry_its_processor_its_glibc_and_its_alignment() {
        let [narrow, wide] = [4096, 16384].map(|page| library("embrace_init", page));
        assert_eq!(check(Target::Linux, &narrow).unwrap(), "glibc 2.25 or later");
        let fault = |target, bytes: &[u8]| check(target, bytes).unwrap_err().to_string();
        assert!(fault(Target::Linux, &library("other", 4096)).contains("does not export embrace_init"));
        assert!(fault(Target::Android, &wide).contains("no code for Aarch64"));
        assert!(fault(Target::Linux, &[narrow.clone(), vec![0; MAX_BYTES]].concat()).contains("the most is"));
        assert!(check_alignment(&narrow).unwrap_err().to_string().contains("4096 bytes"));
        assert!(check_alignment(&wide).is_ok());
    }

    #[test]
    fn a_compilers_runtime_is_not_of_windows() {
        let dlls = [
            "kernel32.dll",
            "api-ms-win-core-synch-l1-2-0.dll",
            "libgcc_s_seh-1.dll",
            "libwinpthread-1.dll",
            "vcruntime140.dll",
        ];
        assert_eq!(dlls.map(is_of_windows), [true, true, false, false, false]);
    }
}
