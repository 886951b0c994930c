use embrace_sim::content::Content;

const HUG: &[u8] = include_bytes!("../../../../addons/embrace/content/touches/hug.touch.json");

#[test]
fn the_shipped_files_load_without_a_remark_and_in_si_units() {
    let mut content = Content::default();
    assert_eq!(content.load("hug.touch.json", HUG), []);
    assert_eq!(
        content.load("body.zones.json", include_bytes!("../../../../addons/embrace/content/body.zones.json")),
        []
    );
    assert_eq!(
        content.load(
            "human.limits.json",
            include_bytes!("../../../../addons/embrace/content/human.limits.json")
        ),
        []
    );
    let hug = content.touch("hug").unwrap();
    assert_eq!((hug.close, hug.hold), (Some(0.2), None));
    assert!(hug.contacts.iter().all(|contact| content.zone(&contact.zone).is_some()));
}

#[test]
fn a_broken_file_names_its_line_and_cause_and_replaces_nothing() {
    for (text, words) in [
        ("", "line 1"),
        ("[1]", "JSON object"),
        ("{\n\"zone\": \"a\",\n\"reach\": \"soon\"}", "line 3"),
        ("{\"zone\": \"a\",\n\"grip\": 7}", "from 0 to 1"),
        ("{\"zone\": \"a\", \"hand\": \"third\"}", "`near`"),
        ("{\"reach\": 1}", "\"zone\""),
    ] {
        let mut content = Content::default();
        content.load("hug.touch.json", HUG);
        let problems = content.load("mine/hug.touch.json", text.as_bytes());
        assert_eq!(problems.len(), 1, "{text}");
        let message = problems[0].to_string();
        assert!(message.starts_with("mine/hug.touch.json") && message.contains(words), "{message}");
        assert_eq!(content.touch("hug").unwrap().contacts.len(), 2);
    }
}

#[test]
fn an_unknown_key_warns_and_the_file_loads() {
    let mut content = Content::default();
    let problems = content.load("pat.ulinteract", br#"{"zone": "a", "raech": 1}"#);
    assert!(!problems[0].is_error && problems[0].message.contains("raech"));
    assert!(content.touch("pat").is_some());
}
