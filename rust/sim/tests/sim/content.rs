use embrace_sim::content::{
    BodyResponse, BoneName, Content, Disposition, Landmark, MAX_FILE_BYTES, Motion, PropFile, Reaction,
    TouchGesture,
};
use embrace_sim::{Part, Side};

const PAT: &str = "{\n\"zone\": \"forearm\",\n\"motion\": \"pat\",\n\"reaction\": \"headBack\",\n\"closeEyes\": true,\n\"gap\": 2,\n\"label\": \"Café\"\n}";

pub fn shipped() -> Content {
    let (mut content, folder) =
        (Content::default(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../addons/embrace/content"));
    for entry in [folder.to_owned(), format!("{folder}/touches")]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
    {
        let path = entry.unwrap().path();
        if path.is_file() {
            assert_eq!(content.load(&path.to_string_lossy(), &std::fs::read(&path).unwrap()), []);
        }
    }
    content
}

fn fault(path: &str, text: &str) -> String {
    let problems = Content::default().load(path, text.as_bytes());
    assert_eq!(problems.len(), 1, "{problems:?}");
    problems[0].to_string()
}

#[test]
fn the_shipped_files_load_without_a_remark_and_in_si_units() {
    let content = shipped();
    assert_eq!(
        [content.touches.iter().count(), content.zones.iter().count(), content.grips.iter().count()],
        [20, 32, 3]
    );
    let hug = content.touches.get("hug").unwrap();
    assert_eq!((hug.close, hug.hold), (Some(0.24), None));
    assert_eq!(content.grips.get("trigger").unwrap().curls(), [0.8, 0.0, 0.8, 0.8, 0.8]);
    for contact in content.touches.iter().flat_map(|(_, touch)| &touch.contacts) {
        assert!(contact.meets || content.zones.get(&contact.zone).is_some(), "{}", contact.zone);
    }
}

#[test]
fn a_file_loads_the_same_however_it_was_saved() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{PAT}");
    let variants = [
        marked.clone().into_bytes(),
        PAT.replace('\n', "\r\n").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(PAT, u16::to_le_bytes),
        PAT.chars().map(|letter| letter as u8).collect(),
        format!("// A pat.\n{}", PAT.replace(",\n", ", /* so */ // and\n")).into_bytes(),
        PAT.replace("\n}", ",\n}").into_bytes(),
        PAT.replace("motion", "Motion")
            .replace("\"pat", "\"PAT")
            .replace("closeEyes", "close_eyes")
            .replace("headBack", "HEAD_BACK")
            .into_bytes(),
    ];
    let mut clean = Content::default();
    clean.load("pat_arm.touch.json", PAT.as_bytes());
    let clean = clean.touches.get("pat_arm").unwrap();
    assert_eq!(
        (clean.contacts[0].motion, clean.contacts[0].gap, clean.reaction),
        (Motion::Pat, 0.02, Reaction::HeadBack)
    );
    for (index, bytes) in variants.iter().enumerate() {
        let mut content = Content::default();
        assert_eq!(content.load("mods\\patArm.ULInteract", bytes), [], "variant {index}");
        assert_eq!(content.touches.find("Pat Arm"), Some(("pat_arm", clean)), "variant {index}");
    }
}

#[test]
fn a_camel_case_name_replaces_its_snake_case_twin() {
    let mut content = shipped();
    content.load("touchShoulder.ulinteract", PAT.as_bytes());
    assert_eq!(content.touches.iter().count(), 20);
    assert_eq!(content.touches.get("touch_shoulder").unwrap().label, "Café");
    assert_eq!(content.touches.closest("pat_haed").unwrap(), "pat_head");
}

#[test]
fn a_broken_file_names_its_line_and_cause_and_replaces_nothing() {
    for (text, words) in [
        ("", "line 1"),
        ("[1]", "JSON object"),
        ("{\n\"zone\": \"a\",\n\"reach\": \"soon\"}", "line 3"),
        ("{\r\"zone\": \"a\",\r\"reach\": }", "line 3"),
        ("{\"zone\": \"a\",\n\"grip\": 7}", "from 0 to 1"),
        ("{\"zone\": \"a\", \"hold\": NaN}", "\"hold\""),
        ("{\"zone\": \"a\", \"hand\": \"third\"}", "\"near\""),
        ("{\"reach\": 1}", "\"zone\""),
    ] {
        let mut content = shipped();
        let problems = content.load("mine/hug.touch.json", text.as_bytes());
        assert_eq!(problems.len(), 1, "{text}");
        let message = problems[0].to_string();
        assert!(message.starts_with("mine/hug.touch.json") && message.contains(words), "{message}");
        assert_eq!(content.touches.get("hug").unwrap().contacts.len(), 2);
    }
}

#[test]
fn a_file_that_is_too_large_or_too_deep_is_refused() {
    assert!(fault("a.zones.json", &" ".repeat(MAX_FILE_BYTES + 1)).contains("larger than 1 MB"));
    assert!(fault("a.zones.json", &"[".repeat(100_000)).contains("nested more than 16"));
}

#[test]
fn an_unknown_key_warns_and_suggests_and_the_file_loads() {
    let mut content = Content::default();
    let problems = content.load("pat.ulinteract", b"{\"zone\": \"a\",\n\"raech\": 1}");
    assert!(
        !problems[0].is_error
            && ["line 2", "raech", "mean \"reach\""].iter().all(|words| problems[0].message.contains(words))
    );
    assert!(content.touches.get("pat").is_some());
}

#[test]
fn daz_names_and_humanoid_names_give_the_same_parts() {
    for (name, side, part) in [
        ("{s}ForearmBend", Side::Right, Part::RightLowerArm),
        ("{s}LowerArm", Side::Left, Part::LeftLowerArm),
        ("lShin", Side::Right, Part::LeftLowerLeg),
        ("abdomenLower", Side::Left, Part::Spine),
        ("neckUpper", Side::Left, Part::Head),
        ("rMid2", Side::Left, Part::RightHand),
    ] {
        let BoneName::Standard(landmark) = BoneName::new(name, side) else { panic!("{name}") };
        assert_eq!(Landmark::part(landmark), part, "{name}");
    }
    assert!(BoneName::new("DEF-shin.{s}", Side::Right).is_own("DEF-shin.R"));
}

#[test]
fn limits_merge_joint_by_joint_and_mirror() {
    let mut content = Content::default();
    let elbow = r#"{"joints": {"{s}ForearmBend": {"hinge": [0, 0, -1], "twist": [-95, 85], "swing_a": [-3, 145], "swing_b": [-4, 4]},
        "lShin": {"hinge": [1, 0, 0], "twist": [0, 0], "swing_a": [0, 90], "swing_b": [0, 0]}}}"#;
    assert_eq!(content.load("JointLimits.json", elbow.as_bytes()), []);
    for part in Part::ALL {
        assert_eq!(
            content.range(part) == Content::default().range(part),
            part != Part::LeftLowerLeg,
            "{part:?}"
        );
    }
}

#[test]
fn a_props_file_gives_its_grips_and_its_twin_and_its_other_keys_are_ignored() {
    let text = r#"{"shader": 1, "grips": [{"name": "Handle", "kind": "power", "hand": "r", "pos_cm": [0, 5, 4], "normal": [0, 0, -1],
        "fingers": [1, 0, 0], "curl": 0.8}], "rig": {"file": "lantern__rig", "clips": {"Hang": 2.0}}}"#;
    let (file, problems) = PropFile::load("lantern.ulmat", text.as_bytes());
    assert_eq!(problems, []);
    assert_eq!(
        (file.grips[0].position.to_array(), file.grips[0].hand),
        ([0.0, 0.05, 0.04], Some(Side::Right))
    );
    assert_eq!(
        (file.twin.as_deref(), &file.clips[..]),
        (Some("lantern__rig"), &[("Hang".to_owned(), 2.0)][..])
    );
}

#[test]
fn a_games_reactions_win_over_the_shipped_ones_or_replace_them_by_name() {
    let responses = |content: &Content, gesture, zone, disposition| {
        content.reactions.find(gesture, zone, disposition).unwrap().responses.clone()
    };
    let mut content = shipped();
    assert_eq!(responses(&content, TouchGesture::Pat, "head_top", Disposition::Warm), [BodyResponse::LeanIn]);
    let text = r#"{"ticklish": {"gestures": "Stroke", "zones": ["headTop"], "do": "flinch"}, "Caress": {"zones": "ear"}}"#;
    assert_eq!(content.load("mine.reactions.json", text.as_bytes()), []);
    assert_eq!(
        responses(&content, TouchGesture::Stroke, "head_top", Disposition::Aloof),
        [BodyResponse::Flinch]
    );
    assert_eq!(responses(&content, TouchGesture::Pat, "head_top", Disposition::Warm), [BodyResponse::Look]);
    assert_eq!(responses(&content, TouchGesture::Pat, "ear", Disposition::Warm), []);
}

#[test]
fn a_broken_reaction_names_its_line_and_the_choices() {
    for (text, words) in [
        ("{\"a\": {\n\"do\": \"giggle\"}}", "\"lean_in\""),
        ("{\"a\": {\n\"gestures\": [\"pat\", 3]}}", "line 2"),
        ("{\"a\": {\n\"pleased\": 2}}", "from 0 to 1"),
    ] {
        let message = fault("mine.reactions.json", text);
        assert!(
            ["mine.reactions.json", "line 2", words].iter().all(|words| message.contains(words)),
            "{message}"
        );
    }
}
