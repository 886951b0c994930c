//! Reads a file's bytes as JSON, as people save it, and words what is wrong with it.

use super::spelling::{closest, fold};
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, parse_to_ast};
use std::cell::RefCell;
use std::ops::RangeInclusive;

/// Larger and deeper files are refused before they are parsed.
pub const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_NESTING: usize = 16;

/// No more warnings than this are given for one file.
const MAX_WARNINGS: usize = 20;

/// The line and the cause.
pub(super) type Result<T> = std::result::Result<T, String>;

struct JsonSource<'a> {
    text: &'a str,
    warnings: RefCell<Vec<String>>,
}

impl JsonSource<'_> {
    fn at(&self, offset: usize, message: &str) -> String {
        let line = 1 + self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        format!("line {line}: {message}.")
    }
}

/// A file's text, whatever its encoding and its line ends.
pub fn decode(bytes: &[u8]) -> String {
    // A byte order mark overrides this. Without one, JSON's first character is ASCII, and shows UTF-16 by a zero.
    let encoding = match bytes {
        [0, _, ..] => encoding_rs::UTF_16BE,
        [_, 0, ..] => encoding_rs::UTF_16LE,
        _ if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` as a JSON string.
pub(super) fn quoted(text: &str) -> String {
    let plain: String = text.chars().filter(|letter| !letter.is_control()).collect();
    format!("\"{}\"", plain.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Parses `bytes`, and gives what `read` makes of the root, with the warnings.
pub(super) fn parse<T>(bytes: &[u8], read: impl FnOnce(Node) -> Result<T>) -> Result<(T, Vec<String>)> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(format!("it is larger than {} MB. Split it.", MAX_FILE_BYTES >> 20));
    }
    let text = decode(bytes);
    let source = JsonSource { text: &text, warnings: RefCell::default() };
    let (mut scanner, mut depth) = (Scanner::new(&text, &Default::default()), 0usize);
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(
                source.at(scanner.token_start(), &format!("it is nested more than {MAX_NESTING} deep"))
            );
        }
    }
    let parsed = parse_to_ast(&text, &Default::default(), &Default::default())
        .map_err(|error| source.at(error.range().start, &error.kind().to_string()))?;
    let value = parsed.value.ok_or_else(|| source.at(0, "it is empty, expected a JSON object"))?;
    let found = read(Node { value: &value, key: "", source: &source })?;
    Ok((found, source.warnings.take()))
}

/// A value, with the key that it stands under.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    value: &'a Value<'a>,
    pub key: &'a str,
    source: &'a JsonSource<'a>,
}

impl<'a> Node<'a> {
    pub fn fault(&self, message: &str) -> String {
        self.source.at(self.value.start(), message)
    }

    pub fn warn(&self, message: &str) {
        if self.source.warnings.borrow().len() < MAX_WARNINGS {
            self.source.warnings.borrow_mut().push(self.fault(message));
        }
    }

    pub fn expected(&self, what: &str) -> String {
        let found: String =
            self.value.text(self.source.text).chars().take_while(|c| *c != '\n').take(40).collect();
        let name = if self.key.is_empty() { "the file".to_owned() } else { format!("\"{}\"", self.key) };
        self.fault(&format!("{name} is {found}, expected {what}"))
    }

    /// An object's values. A null counts as absent.
    pub fn entries(self) -> Result<impl DoubleEndedIterator<Item = Node<'a>>> {
        let object = self.value.as_object().ok_or_else(|| self.expected("a JSON object in { }"))?;
        let entry = move |entry: &'a jsonc_parser::ast::ObjectProp| Node {
            value: &entry.value,
            key: entry.name.as_str(),
            ..self
        };
        Ok(object
            .properties
            .iter()
            .map(entry)
            .filter(|node| node.value.as_null_keyword().is_none() && node.key != "$schema"))
    }

    /// An object whose keys should be among `known`. Any other gets a warning.
    pub fn object(self, known: &[&str]) -> Result<Object<'a>> {
        for entry in self.entries()?.filter(|entry| known.iter().all(|key| fold(key) != fold(entry.key))) {
            let hint =
                closest(entry.key, known.iter().copied()).map(|key| format!(" Did you mean \"{key}\"? It"));
            entry.warn(&format!(
                "\"{}\" is not a key here.{} is ignored",
                entry.key,
                hint.unwrap_or(" It".into())
            ));
        }
        self.open_object()
    }

    /// An object that may have any other keys.
    pub fn open_object(self) -> Result<Object<'a>> {
        self.entries().map(|_| Object(self))
    }

    pub fn list(self) -> Result<impl ExactSizeIterator<Item = Node<'a>>> {
        let list = self.value.as_array().ok_or_else(|| self.expected("a list in [ ]"))?;
        Ok(list.elements.iter().map(move |value| Node { value, ..self }))
    }

    pub fn number(self, range: RangeInclusive<f32>) -> Result<f32> {
        let number = self.value.as_number_lit().and_then(|number| number.value.parse().ok());
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.expected(&format!("a number from {} to {}", range.start(), range.end())))
    }

    pub fn numbers<const N: usize>(self, range: RangeInclusive<f32>) -> Result<[f32; N]> {
        let numbers = self.list()?.map(|node| node.number(range.clone())).collect::<Result<Vec<f32>>>()?;
        numbers.try_into().map_err(|_| self.expected(&format!("{N} numbers")))
    }

    pub fn text(self) -> Result<&'a str> {
        self.value
            .as_string_lit()
            .map(|text| text.value.trim())
            .ok_or_else(|| self.expected("text in quotes"))
    }

    /// One text, or a list of them.
    pub fn texts(self) -> Result<Vec<&'a str>> {
        self.text().map(|text| vec![text]).or_else(|_| self.list()?.map(Node::text).collect())
    }

    pub fn flag(self) -> Result<bool> {
        let number = || self.number(0.0..=1.0).ok().map(|number| number > 0.0);
        self.value
            .as_boolean_lit()
            .map(|flag| flag.value)
            .or_else(number)
            .ok_or_else(|| self.expected("true or false"))
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text().map(fold).unwrap_or_default();
        choices.iter().find(|choice| fold(choice.0) == text).map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<String> = choices.iter().map(|choice| format!("\"{}\"", choice.0)).collect();
            self.expected(&format!("one of {}", names.join(", ")))
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Object<'a>(pub Node<'a>);

impl<'a> Object<'a> {
    /// Of two keys that are spelt alike, the later one counts.
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.0.entries().ok()?.rfind(|entry| fold(entry.key) == fold(key))
    }

    pub fn need(self, key: &str) -> Result<Node<'a>> {
        let name = if self.0.key.is_empty() { "the file".to_owned() } else { format!("\"{}\"", self.0.key) };
        self.get(key).ok_or_else(|| self.0.fault(&format!("{name} has no \"{key}\". Add one")))
    }

    pub fn read<T>(self, key: &str, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn number(self, key: &str, range: RangeInclusive<f32>) -> Result<Option<f32>> {
        self.read(key, |node| node.number(range))
    }

    pub fn choice<T: Copy>(self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.read(key, |node| node.choice(choices))
    }

    pub fn flag(self, key: &str) -> Result<bool> {
        Ok(self.read(key, Node::flag)?.unwrap_or(false))
    }

    pub fn text(self, key: &str) -> Result<&'a str> {
        Ok(self.read(key, Node::text)?.unwrap_or_default())
    }
}
