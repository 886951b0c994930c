use crate::support::{self, direction};
use embrace_sim::Part;
use embrace_sim::authoring::{
    EditedRagdoll, Handle, HandleSet, PartField, PreviewCharacter, PreviewSetup, Ray, TouchPreview,
};
use embrace_sim::body::ragdoll::{Blueprint, PartProfile, Profile, ProfileMismatch};
use embrace_sim::content::{
    BodyResponse, Content, Disposition, Key, KeyValue, ReactionCase, TouchGesture, TouchText, ZoneEntry,
};
use embrace_sim::core::math::{Similarity, Vec3};
use embrace_sim::debug_draw::DebugGeometry;
use fastrand::Rng;
use std::sync::Arc;

const SETS: [HandleSet; 5] =
    [HandleSet::Size, HandleSet::Offset, HandleSet::Rotation, HandleSet::Limits, HandleSet::Frame];

fn piece(entries: Vec<PartProfile>) -> EditedRagdoll {
    let profile = Profile { parts: entries.clone(), ..Profile::default() };
    let blueprint = Arc::new(Blueprint::new(support::person(), Arc::default(), 1.0, 70.0, &profile).unwrap());
    let pose = blueprint.skeleton.rest_pose(Similarity::IDENTITY);
    EditedRagdoll { blueprint, content: Arc::default(), entries, zones: Arc::default(), pose }
}

fn handles(piece: &EditedRagdoll, part: Part, set: HandleSet) -> Vec<(Handle, Vec3)> {
    piece.handles(part, set, &mut DebugGeometry::default())
}

#[test]
fn a_mirrored_drag_leaves_the_two_sides_handles_as_mirror_images() {
    let (plain, mut random) = (piece(Vec::new()), Rng::with_seed(1));
    for (part, set) in [Part::LeftUpperArm, Part::RightLowerArm, Part::LeftUpperLeg]
        .into_iter()
        .flat_map(|part| SETS.map(|set| (part, set)))
    {
        let before = handles(&plain, part, set);
        let (handle, at) = before[random.usize(..before.len())];
        let entry = plain.dragged(
            part,
            handle,
            &Ray::new(at + direction(&mut random) * 0.05, direction(&mut random)),
        );
        let edited = piece(vec![plain.mirrored(part, &entry).unwrap(), entry]);
        // The hull's faces and the swings' ends are mirror images. Other handles may stick out on another side.
        let shown = if matches!(set, HandleSet::Limits | HandleSet::Frame) {
            HandleSet::Limits
        } else {
            HandleSet::Size
        };
        // A limit's handle stands off from the end that it marks, and is tied to it by a line.
        let marks = |part: Part| {
            let mut sketch = DebugGeometry::default();
            let handles = edited.handles(part, shown, &mut sketch).into_iter().map(|own| own.0);
            let end = usize::from(shown == HandleSet::Size);
            handles.zip(sketch.lines.iter().map(|line| line.0[end])).collect::<Vec<_>>()
        };
        let others = marks(plain.twin(part).unwrap());
        for (_, own) in marks(part).into_iter().filter(|own| shown == HandleSet::Size || own.0.axis > 0) {
            let miss = others
                .iter()
                .map(|other| other.1.distance(own * Vec3::new(-1.0, 1.0, 1.0)))
                .fold(f32::MAX, f32::min);
            assert!(miss < 0.004, "{part:?}, {handle:?}: {miss} m");
        }
    }
}

#[test]
fn a_handle_that_is_taken_and_not_moved_stays() {
    let (plain, mut random) = (piece(Vec::new()), Rng::with_seed(2));
    for set in SETS {
        for (index, (handle, at)) in handles(&plain, Part::LeftUpperArm, set).into_iter().enumerate() {
            let entry = plain.dragged(Part::LeftUpperArm, handle, &Ray::new(at, direction(&mut random)));
            let moved = handles(&piece(vec![entry]), Part::LeftUpperArm, set)[index].1.distance(at);
            assert!(moved < 0.003, "{handle:?} moves {moved} m");
        }
    }
}

#[test]
fn a_zone_lies_where_it_was_placed_also_after_a_trip_through_a_file() {
    let (piece, mut random, mut misses) = (piece(Vec::new()), Rng::with_seed(3), Vec::new());
    let body = piece.snapshot().unwrap();
    for part in Part::ALL.into_iter().cycle().take(160) {
        let (way, middle) = (direction(&mut random), body.frame(part) * body.surface.hull_proxy(part).centre);
        let ray = Ray::new(middle - way * 3.0, way);
        let placed = vec![("scar".to_owned(), body.zone_under(&ray).unwrap())];
        let (read, problems) = ZoneEntry::load("a.zones.json", ZoneEntry::file(&placed).as_bytes());
        assert_eq!((&read, problems.len()), (&placed, 0));
        let point = body.zone(&read[0].1.def().unwrap(), embrace_sim::Side::Left).unwrap().point;
        misses.push((point - ray.origin).reject_from(way).length());
    }
    misses.sort_by(f32::total_cmp);
    assert!(misses[159] < 0.01, "{:?}", &misses[140..]);
}

#[test]
fn changes_that_no_longer_apply_are_named_and_the_rest_are_kept() {
    let heavy = PartProfile { bone: "gone".into(), mass_share: 0.2, ..PartProfile::named("Head") };
    let edited = piece(vec![heavy, PartProfile { mass_share: 0.1, ..PartProfile::named("Tail") }]);
    let mismatches = [
        ProfileMismatch::Bone { part: "Head".into(), bone: "gone".into() },
        ProfileMismatch::Part { part: "Tail".into() },
    ];
    assert_eq!(edited.blueprint.mismatches, mismatches);
    assert!(edited.blueprint.mass(Part::Head) > 2.0 * piece(Vec::new()).blueprint.mass(Part::Head));
}

fn key(name: &str) -> Key {
    Key::all().into_iter().find(|key| key.name == name).unwrap()
}

#[test]
fn an_edit_of_a_touch_file_keeps_its_comments_and_its_spelling() {
    let text = TouchText("{\n  // Lightly.\n  \"Zone\": \"chest\", /* why */\n  \"gap\": 0.01,\n}\n".into());
    let edited = text.with(None, &key("zone"), Some(KeyValue::Text("hip".into()))).unwrap();
    assert_eq!(edited.0, text.0.replace("chest", "hip"));
    assert_eq!(edited.with(None, &key("gap"), None).unwrap().get(None, &key("gap")), None);
    assert_eq!(TouchText("{ broken".into()).with(None, &key("gap"), None), None);
}

#[test]
fn the_schemas_defaults_are_those_of_the_loader() {
    let load = |text: &TouchText| {
        let mut content = Content::default();
        assert_eq!(content.load("a.touch.json", text.0.as_bytes()), [], "{}", text.0);
        format!("{:?}", content.touches.get("a"))
    };
    let plain = TouchText("{ \"zone\": \"chest\" }".into());
    for key in Key::all().into_iter().filter(|key| key.default.is_some()) {
        assert_eq!(load(&plain.with(None, &key, key.default.clone()).unwrap()), load(&plain), "{}", key.name);
    }
}

#[test]
fn a_typed_number_is_the_one_that_the_refitted_part_has() {
    let plain = piece(Vec::new());
    let of_handles = [
        (HandleSet::Size, 17.0),
        (HandleSet::Offset, -3.5),
        (HandleSet::Rotation, 20.0),
        (HandleSet::Limits, 35.0),
        (HandleSet::Frame, 12.0),
    ];
    let of_handles = of_handles.into_iter().flat_map(|(set, value)| {
        (0..3).map(move |axis| (PartField::Handle(Handle { set, axis, is_high: true }), value))
    });
    let others = [
        (PartField::Mass, 2.4),
        (PartField::Strength, 0.5),
        (PartField::Frequency, 3.0),
        (PartField::DampingRatio, 0.7),
        (PartField::MaxTorque, 55.0),
    ];
    for (field, value) in of_handles.chain(others) {
        let edited = piece(vec![plain.with_field(Part::LeftUpperArm, field, value, false)]);
        let shown = edited.field(Part::LeftUpperArm, field).unwrap();
        assert!((shown - value).abs() < 0.02, "{field:?} is {shown}, and {value} was typed");
    }
}

#[test]
fn a_cases_own_rule_wins_in_that_case_alone_and_can_be_taken_out() {
    let text = "{\n  // Everyone looks.\n  \"any\": { \"do\": \"look\" }\n}\n";
    let case =
        ReactionCase { gesture: TouchGesture::Pat, zone: "hair".into(), disposition: Disposition::Aloof };
    let (edited, mut content) =
        (case.with_rule(text, &[BodyResponse::Flinch], [0.0, 0.5, 0.0]).unwrap(), Content::default());
    assert_eq!(content.load("a.reactions.json", edited.as_bytes()), []);
    let responses = |zone, disposition| {
        content.reactions.find(TouchGesture::Pat, zone, disposition).unwrap().responses.clone()
    };
    assert_eq!(responses("hair", Disposition::Aloof), [BodyResponse::Flinch]);
    assert_eq!(responses("hair", Disposition::Warm), [BodyResponse::Look]);
    assert_eq!(responses("chin", Disposition::Aloof), [BodyResponse::Look]);
    assert_eq!(case.without_rule(&edited).unwrap(), text);
}

#[test]
fn a_touch_lands_on_the_front_of_an_upper_arm() {
    for (along, outward) in [(0.2, 0.0), (0.5, -0.3), (0.5, 0.0), (0.8, 0.4)] {
        let mut content = Content::default();
        let zone = ZoneEntry {
            bone: "{s}UpperArm".into(),
            toward: "{s}LowerArm".into(),
            along,
            direction: Vec3::new(outward, 0.0, 1.0),
            only: None,
        };
        content.load("a.zones.json", ZoneEntry::file(&[("biceps".into(), zone)]).as_bytes());
        content.load("feel.touch.json", TouchText::on_zone("biceps", "").0.as_bytes());
        let toucher =
            PreviewCharacter::new(EditedRagdoll { content: Arc::new(content), ..piece(Vec::new()) });
        let preview = TouchPreview::new(
            "feel",
            false,
            [&toucher, &toucher.stand_in(0.75, 0.0)],
            PreviewSetup::default(),
        );
        assert!(preview.contact_time.is_some(), "{along}, {outward}: {:?}", preview.choice.err());
        assert!(preview.partner_travel < 0.05, "the partner moves {} m", preview.partner_travel);
    }
}
