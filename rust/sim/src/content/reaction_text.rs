//! Edits a reactions file one case at a time.

use super::json_edit::{self, find};
use super::{BodyResponse, Disposition, Expression, TouchGesture};
use jsonc_parser::cst::{CstInputValue, CstObjectProp};

/// One gesture on one zone of a character of one temperament.
#[derive(Clone, Debug, PartialEq)]
pub struct ReactionCase {
    pub gesture: TouchGesture,
    pub zone: String,
    pub disposition: Disposition,
}

impl ReactionCase {
    /// The name of the rule that is for this case alone.
    pub fn rule_name(&self) -> String {
        format!("{}_{}_{}", self.disposition.name(), self.zone, self.gesture.name())
    }

    /// A file's `text` with such a rule as its last, where it wins over the others. `None` for a text that is broken.
    pub fn with_rule(
        &self,
        text: &str,
        responses: &[BodyResponse],
        expressions: [f32; Expression::ALL.len()],
    ) -> Option<String> {
        let responses =
            CstInputValue::Array(responses.iter().map(|response| response.name().into()).collect());
        let case = [
            ("gestures", self.gesture.name()),
            ("zones", &self.zone),
            ("temperaments", self.disposition.name()),
        ];
        let shown = Expression::ALL.into_iter().zip(expressions).filter(|shown| shown.1 > 0.0);
        let keys = (case.into_iter().map(|(key, value)| (key, value.into())))
            .chain([("do", responses)])
            .chain(shown.map(|(expression, strength)| {
                (expression.name(), CstInputValue::Number(strength.to_string()))
            }));
        let rule = CstInputValue::Object(keys.map(|(key, value)| (key.to_owned(), value)).collect());
        json_edit::edit(&self.without_rule(text)?, |file| {
            file.append(&self.rule_name(), rule);
            Some(())
        })
    }

    pub fn without_rule(&self, text: &str) -> Option<String> {
        json_edit::edit(text, |file| {
            find(&file, &self.rule_name()).into_iter().for_each(CstObjectProp::remove);
            Some(())
        })
    }
}
