// The accessors of a property whose name starts with an underscore have two in a row.
#![allow(non_snake_case)]

use godot::prelude::*;

const FORMAT_VERSION: i64 = 1;

/// An `EmbraceBreakable`'s chunks and the bonds between them, as they were baked.
///
/// It can be saved to a file of its own, and shared between things that have the same meshes and settings.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct EmbraceFracture {
    /// The layout that it was saved in. It is 0 while it holds nothing.
    #[export(storage)]
    format_version: i64,
    /// What it holds. Its layout belongs to the format, and is not for scripts.
    #[export(storage)]
    #[var(rename = _contents)]
    contents: VarDictionary,
    base: Base<Resource>,
}

impl EmbraceFracture {
    pub fn holding(data: VarDictionary) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { format_version: FORMAT_VERSION, contents: data, base })
    }

    pub fn data(&self) -> Result<VarDictionary, String> {
        if self.format_version > FORMAT_VERSION {
            return Err(format!(
                "its fracture has format {}, and this Embrace reads up to {FORMAT_VERSION}. Update the addon, or bake it again.",
                self.format_version
            ));
        }
        Ok(self.contents.clone())
    }
}
