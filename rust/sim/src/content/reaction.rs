//! `<any>.reactions.json`: how a character answers a hand on it.

use super::fold;
use super::json::{Node, Result};

/// What a hand does to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum TouchGesture {
    Rest,
    Stroke,
    Pat,
    Poke,
    Squeeze,
    Push,
    Slap,
}

impl TouchGesture {
    pub const ALL: [Self; 7] =
        [Self::Rest, Self::Stroke, Self::Pat, Self::Poke, Self::Squeeze, Self::Push, Self::Slap];

    pub fn name(self) -> &'static str {
        ["rest", "stroke", "pat", "poke", "squeeze", "push", "slap"][self as usize]
    }
}

/// What a character does about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyResponse {
    LeanIn,
    Look,
    Flinch,
    StepBack,
    MoveHandAway,
}

impl BodyResponse {
    pub const ALL: [Self; 5] = [Self::LeanIn, Self::Look, Self::Flinch, Self::StepBack, Self::MoveHandAway];

    pub fn name(self) -> &'static str {
        ["lean_in", "look", "flinch", "step_back", "move_hand_away"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expression {
    Pleased,
    Startled,
    Displeased,
}

impl Expression {
    pub const ALL: [Self; 3] = [Self::Pleased, Self::Startled, Self::Displeased];

    pub fn name(self) -> &'static str {
        ["pleased", "startled", "displeased"][self as usize]
    }
}

/// The kinds of temperament that reactions tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Disposition {
    #[default]
    Warm,
    Reserved,
    Aloof,
}

impl Disposition {
    pub const ALL: [Self; 3] = [Self::Warm, Self::Reserved, Self::Aloof];

    pub fn name(self) -> &'static str {
        ["warm", "reserved", "aloof"][self as usize]
    }
}

/// An empty list of gestures, zones or dispositions stands for all.
#[derive(Clone, Debug, PartialEq)]
pub struct ReactionRule {
    pub name: String,
    gestures: Vec<TouchGesture>,
    /// Folded.
    zones: Vec<String>,
    dispositions: Vec<Disposition>,
    pub responses: Vec<BodyResponse>,
    /// The strength of each of [`Expression::ALL`].
    pub expressions: [f32; Expression::ALL.len()],
}

/// The rules in the order in which they were loaded, each with its folded name.
#[derive(Clone, Debug, Default)]
pub struct Reactions(Vec<(String, ReactionRule)>);

impl Reactions {
    /// A rule takes the place of an earlier one of its name.
    pub(super) fn extend(&mut self, rules: Vec<(String, ReactionRule)>) {
        for (name, rule) in rules {
            match self.0.iter_mut().find(|known| known.0 == name) {
                Some(known) => known.1 = rule,
                None => self.0.push((name, rule)),
            }
        }
    }

    /// The last rule that applies.
    pub fn find(&self, gesture: TouchGesture, zone: &str, disposition: Disposition) -> Option<&ReactionRule> {
        fn allows<T: PartialEq>(listed: &[T], value: &T) -> bool {
            listed.is_empty() || listed.contains(value)
        }
        let zone = fold(zone);
        self.0.iter().map(|named| &named.1).rfind(|rule| {
            allows(&rule.gestures, &gesture)
                && allows(&rule.zones, &zone)
                && allows(&rule.dispositions, &disposition)
        })
    }
}

/// One choice, or a list of them.
fn choices<T: Copy>(node: Node, known: &[(&str, T)]) -> Result<Vec<T>> {
    match node.list() {
        Ok(list) => list.map(|node| node.choice(known)).collect(),
        Err(_) => Ok(vec![node.choice(known)?]),
    }
}

pub(super) fn read(file: Node) -> Result<Vec<(String, ReactionRule)>> {
    let gestures = TouchGesture::ALL.map(|gesture| (gesture.name(), gesture));
    let responses = BodyResponse::ALL.map(|response| (response.name(), response));
    let dispositions = Disposition::ALL.map(|disposition| (disposition.name(), disposition));
    let rule = |node: Node| {
        let keys =
            node.object(&["gestures", "zones", "temperaments", "do", "pleased", "startled", "displeased"])?;
        let mut expressions = [0.0; Expression::ALL.len()];
        for expression in Expression::ALL {
            expressions[expression as usize] = keys.number(expression.name(), 0.0..=1.0)?.unwrap_or(0.0);
        }
        let rule = ReactionRule {
            name: node.key.to_owned(),
            gestures: keys.read("gestures", |node| choices(node, &gestures))?.unwrap_or_default(),
            zones: keys.read("zones", Node::texts)?.into_iter().flatten().map(fold).collect(),
            dispositions: keys.read("temperaments", |node| choices(node, &dispositions))?.unwrap_or_default(),
            responses: keys.read("do", |node| choices(node, &responses))?.unwrap_or_default(),
            expressions,
        };
        Ok((fold(node.key), rule))
    };
    file.entries()?.map(rule).collect()
}
