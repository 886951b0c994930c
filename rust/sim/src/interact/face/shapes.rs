//! Finds a mesh's blend shapes for each thing that a face does, by their names. It uses none that lip sync needs.

use super::Expression;
use crate::content::fold;

/// A value from 0 to 1 that a face shows through blend shapes. Left and right are the character's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaceChannel {
    Blink,
    LookLeft,
    LookRight,
    LookUp,
    LookDown,
    Expression(Expression),
}

/// The ends of shapes' names, each with its weight when the channel is full. A `*` stands for the side, on both sides.
type Scheme = &'static [(&'static str, f32)];

impl FaceChannel {
    pub const ALL: [Self; 8] = [
        Self::Blink,
        Self::LookLeft,
        Self::LookRight,
        Self::LookUp,
        Self::LookDown,
        Self::Expression(Expression::Pleased),
        Self::Expression(Expression::Startled),
        Self::Expression(Expression::Displeased),
    ];

    pub fn is_look(self) -> bool {
        matches!(self, Self::LookLeft | Self::LookRight | Self::LookUp | Self::LookDown)
    }

    /// The naming schemes in the order in which they are tried: ARKit's and its like, then VRM's, VRoid's, MMD's and plain words.
    #[rustfmt::skip]
    fn schemes(self) -> &'static [Scheme] {
        match self {
            Self::Blink => &[
                &[("blink", 1.0)], &[("eyesclosed", 1.0)], &[("eyeclosed", 1.0)], &[("eyeclose", 1.0)], &[("eyesclose", 1.0)],
                &[("closeeyes", 1.0)], &[("まばたき", 1.0)],
                &[("blink*", 1.0)], &[("eyesclosed*", 1.0)], &[("eyeclosed*", 1.0)], &[("eyeclose*", 1.0)],
            ],
            Self::LookLeft => &[
                &[("lookoutleft", 1.0), ("lookinright", 1.0), ("lookoutl", 1.0), ("lookinr", 1.0)],
                &[("lookleft", 1.0)], &[("lookl", 1.0)], &[("eyesleft", 1.0)],
            ],
            Self::LookRight => &[
                &[("lookinleft", 1.0), ("lookoutright", 1.0), ("lookinl", 1.0), ("lookoutr", 1.0)],
                &[("lookright", 1.0)], &[("lookr", 1.0)], &[("eyesright", 1.0)],
            ],
            Self::LookUp => &[&[("lookup*", 1.0)], &[("lookup", 1.0)], &[("eyesup", 1.0)]],
            Self::LookDown => &[&[("lookdown*", 1.0)], &[("lookdown", 1.0)], &[("eyesdown", 1.0)]],
            Self::Expression(Expression::Pleased) => &[
                &[("smile*", 0.65), ("cheeksquint*", 0.4), ("cheekraise*", 0.4), ("eyesquint*", 0.25)],
                &[("smile", 0.8)], &[("allfun", 0.8)], &[("happy", 0.7)], &[("fun", 0.8)], &[("joy", 0.6)], &[("pleased", 1.0)],
                &[("にこり", 0.8), ("にっこり", 0.8)],
            ],
            Self::Expression(Expression::Startled) => &[
                &[("eyewide*", 0.9), ("browinnerup", 0.8), ("browouterup*", 0.7), ("browraiseinner*", 0.8), ("browraiseouter*", 0.7)],
                &[("allsurprised", 0.8)], &[("surprised", 0.8)], &[("surprise", 0.8)], &[("startled", 1.0)], &[("びっくり", 1.0)],
            ],
            Self::Expression(Expression::Displeased) => &[
                &[("browdown*", 0.9), ("browdrop*", 0.9), ("frown*", 0.6), ("nosesneer*", 0.3)],
                &[("allangry", 0.7)], &[("angry", 0.7)], &[("anger", 0.7)], &[("frown", 0.8)], &[("displeased", 1.0)], &[("怒り", 0.8)],
            ],
        }
    }
}

fn ends_with(name: &str, ending: &str) -> bool {
    match ending.strip_suffix('*') {
        Some(stem) => ["left", "right", "l", "r"]
            .iter()
            .any(|side| name.strip_suffix(side).is_some_and(|rest| rest.ends_with(stem))),
        None => name.ends_with(ending),
    }
}

/// Of a mesh's shapes, those that show a channel, each with its weight when that is full. Any that the user has `chosen` take the
/// place of the known names.
pub fn find_shapes(channel: FaceChannel, names: &[String], chosen: &[String]) -> Vec<(usize, f32)> {
    let folded: Vec<String> = names.iter().map(|name| fold(name)).collect();
    let matching = |weight_of: &dyn Fn(&str) -> Option<f32>| -> Vec<(usize, f32)> {
        folded.iter().enumerate().filter_map(|(index, name)| Some((index, weight_of(name)?))).collect()
    };
    if !chosen.is_empty() {
        return matching(&|name| chosen.iter().any(|own| fold(own) == name).then_some(1.0));
    }
    let of_scheme = |scheme: &Scheme| {
        let mut found =
            matching(&|name| scheme.iter().find(|entry| ends_with(name, entry.0)).map(|entry| entry.1));
        // Two shapes that each close both eyes would close them twice over.
        found.truncate(if channel == FaceChannel::Blink && !scheme[0].0.ends_with('*') {
            1
        } else {
            usize::MAX
        });
        Some(found).filter(|found| !found.is_empty())
    };
    let known = channel.schemes().iter().find_map(of_scheme);
    let is_lid = |name: &str| channel.schemes().iter().any(|scheme| name.contains(scheme[0].0));
    known.unwrap_or_else(|| matching(&|name| (channel == FaceChannel::Blink && is_lid(name)).then_some(1.0)))
}
