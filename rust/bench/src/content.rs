//! Reads the content files without Godot.

use embrace_sim::content::Content;
use std::path::Path;
use std::sync::Arc;

/// The addon's own content.
pub fn shipped_content() -> crate::Result<Arc<Content>> {
    let (mut content, addon) = (Content::default(), Path::new("addons/embrace/content"));
    for folder in [addon.to_owned(), addon.join("touches")] {
        for entry in std::fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_file()
                && let Some(problem) = content.load(&path.to_string_lossy(), &std::fs::read(&path)?).first()
            {
                return Err(problem.to_string().into());
            }
        }
    }
    Ok(Arc::new(content))
}
