//! Any tree of bones, with any names and no skin.
#![no_main]

use libfuzzer_sys::arbitrary::Unstructured;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(bones) = embrace_fuzz::bones(&mut Unstructured::new(bytes)) {
        embrace_fuzz::fit_and_play(bones, Default::default());
    }
});
