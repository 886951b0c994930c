//! Any bytes, as each kind of content file.
#![no_main]

use embrace_sim::content::{Content, Key, PropFile, TouchText, ZoneEntry};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut content = Content::default();
    for name in ["a.touch.json", "a.zones.json", "a.grips.json", "a.limits.json", "a.reactions.json"] {
        assert!(content.load(name, bytes).iter().all(|problem| problem.to_string().starts_with(name)));
    }
    for part in embrace_sim::Part::ALL.into_iter().filter_map(|part| content.range(part)) {
        assert!(part.clamp(Default::default()).is_finite());
    }
    PropFile::load("a.prop.json", bytes);
    let (zones, _) = ZoneEntry::load("a.zones.json", bytes);
    let (again, problems) = ZoneEntry::load("a.zones.json", ZoneEntry::file(&zones).as_bytes());
    assert!(again.len() == zones.len(), "zones that are exported do not load again: {problems:?}");

    static KEYS: std::sync::LazyLock<Vec<Key>> = std::sync::LazyLock::new(Key::all);
    let (text, key) = (TouchText(embrace_sim::content::decode(bytes)), &KEYS[bytes.len() % KEYS.len()]);
    for contact in [None, Some(0), Some(text.contact_count())] {
        text.with(contact, key, text.get(contact, key));
        text.with(contact, key, key.default.clone());
    }
    text.with_contact(|zone| zone.len() % 2 == 0).and_then(|text| text.without_contact(0));
});
