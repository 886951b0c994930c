//! Edits how a character answers one gesture on one zone.

use super::files;
use super::state::EditorState;
use crate::nodes::{HugDetector, child_of_type};
use embrace_sim::content::{
    BodyResponse, Content, Disposition, Expression, ReactionCase, ReactionRule, TouchGesture,
};

const FIRST_ZONE: &str = "shoulder";
const NEW_FILE: &str = "project.reactions.json";

#[derive(Clone, Copy)]
pub enum ReactionEdit {
    Response(BodyResponse, bool),
    Expression(Expression, f32),
    /// Takes the case's own rule away.
    Reset,
}

impl ReactionEdit {
    fn name(self) -> String {
        match self {
            Self::Response(response, _) => format!("Set {}", response.name()),
            Self::Expression(expression, _) => format!("Set {}", expression.name()),
            Self::Reset => "Delete rule".to_owned(),
        }
    }
}

impl EditorState {
    /// The temperament that the character's `HugDetector` gives it.
    pub fn own_disposition(&self) -> Disposition {
        let detector =
            self.ragdoll.as_ref().and_then(|ragdoll| child_of_type::<HugDetector>(&ragdoll.clone().upcast()));
        detector.map(|detector| detector.bind().settings().temperament.disposition()).unwrap_or_default()
    }

    /// A gesture on the zone and the temperament that are chosen.
    pub fn reaction_case(&self, gesture: TouchGesture) -> ReactionCase {
        ReactionCase {
            gesture,
            zone: self.selected_zone().unwrap_or(FIRST_ZONE.to_owned()),
            disposition: self.disposition.unwrap_or_else(|| self.own_disposition()),
        }
    }

    pub fn reaction_rule(&self, case: &ReactionCase) -> Option<&ReactionRule> {
        self.content.content.reactions.find(case.gesture, &case.zone, case.disposition)
    }

    /// The project's file that loads last, and so wins, or else a new one.
    pub fn reactions_path(&self) -> String {
        let is_own = |path: &&String| {
            Content::has_reactions(path) && path.starts_with("res://") && !files::is_shipped(path)
        };
        self.content.paths.iter().rfind(is_own).cloned().unwrap_or_else(|| files::new_path(NEW_FILE))
    }

    /// `None` if the file is broken.
    pub fn edit_reaction(&mut self, gesture: TouchGesture, edit: ReactionEdit) -> Option<()> {
        let (case, path) = (self.reaction_case(gesture), self.reactions_path());
        let text = self.content.drafts.text(&path).unwrap_or("{\n}\n".to_owned());
        let (mut responses, mut expressions) = self
            .reaction_rule(&case)
            .map(|rule| (rule.responses.clone(), rule.expressions))
            .unwrap_or_default();
        let text = match edit {
            ReactionEdit::Response(response, is_made) => {
                responses.retain(|own| *own != response);
                responses.extend(is_made.then_some(response));
                case.with_rule(&text, &responses, expressions)
            }
            ReactionEdit::Expression(expression, strength) => {
                expressions[expression as usize] = strength;
                case.with_rule(&text, &responses, expressions)
            }
            ReactionEdit::Reset => case.without_rule(&text),
        }?;
        self.content
            .drafts
            .edit(&format!("{} of reaction {}", edit.name(), case.rule_name()), [(path, Some(text))]);
        Some(())
    }
}
