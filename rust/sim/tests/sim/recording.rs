use crate::support::{direction, rotation};
use embrace_sim::body::player::{HandInput, Proportions, Recording, Sample, Trackers};
use embrace_sim::core::math::Pose;

fn samples() -> Vec<Sample> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sample = |tick: usize| {
        let [origin, head, left, right] =
            [(); 4].map(|()| Pose::from_parts(direction(&mut random), rotation(&mut random)));
        let hands = [(left, 2), (right, 3)].map(|(grip, every)| {
            (!tick.is_multiple_of(every)).then(|| HandInput::from_controller(grip, random.f32(), 0.3))
        });
        let trackers = Trackers {
            origin,
            scale: 0.5 + random.f32(),
            head: (!tick.is_multiple_of(5)).then_some(head),
            hands,
            ..Trackers::default()
        };
        Sample { trackers, proportions: Proportions::new(1.2 + 0.5 * random.f32(), 0.5) }
    };
    (0..60).map(&mut sample).collect()
}

fn file() -> String {
    let mut text = Recording::heading(72);
    samples().iter().for_each(|sample| sample.write(&mut text));
    text
}

#[test]
fn a_recording_reads_back_to_the_last_bit_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{}", file()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        file(),
        file().replace('\n', "\r\n"),
        format!("\u{feff}{}\n\n", file()),
        file().trim_end().to_owned(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let read = Recording::read(&bytes).unwrap();
        assert_eq!(
            (read.ticks_per_second(), format!("{:?}", read.samples)),
            (72, format!("{:?}", samples()))
        );
    }
}

#[test]
fn a_recording_that_a_crash_cut_short_keeps_its_whole_lines() {
    let text = file();
    assert_eq!(Recording::read(&text.as_bytes()[..text.len() - 100]).unwrap().samples.len(), 59);
}

#[test]
fn a_bad_recording_is_refused_with_its_line_and_its_cause() {
    let with_line = |at: usize, edit: fn(&str) -> String| {
        let edited =
            |(index, line): (usize, &str)| if index + 1 == at { edit(line) } else { line.to_owned() } + "\n";
        file().lines().enumerate().map(edited).collect::<String>()
    };
    for (text, words) in [
        (String::new(), "does not start with"),
        (Recording::heading(90), "no ticks"),
        (with_line(1, |_| "embrace-recording,2,90".into()), "version \"2\""),
        (with_line(2, |line| line.replace("head_x", "neck_x")), "must name the columns"),
        (with_line(7, |line| format!("{line},1")), "line 7: it has 44 values"),
        (with_line(9, |line| format!("NaN{}", &line[line.find(',').unwrap()..])), "line 9: scale is \"NaN\""),
    ] {
        let fault = Recording::read(text.as_bytes()).unwrap_err();
        assert!(fault.contains(words), "{fault}");
    }
}
