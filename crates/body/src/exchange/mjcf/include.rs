//! Replaces each `<include>` with the contents of its file.

use std::path::{Path, PathBuf};

use crate::exchange::element::Element;
use crate::exchange::xml::{MOST_ELEMENTS, Node};
use crate::exchange::{LARGEST_FILE, Opener, Result, xml};

const MOST_INCLUDES: usize = 1000;
/// The deepest that includes may nest.
const DEEPEST: usize = 20;

struct Expansion<'a> {
    open: Opener<'a>,
    main: PathBuf,
    /// The real paths of the files that are being included.
    within: Vec<PathBuf>,
    /// Totals so far.
    includes: usize,
    bytes: usize,
    elements: usize,
}

/// Expands every `<include>`, and returns how many there were. `bytes` is the size of the main file.
pub(in crate::exchange) fn expand(root: &mut Node, bytes: usize, open: Opener) -> Result<usize> {
    let (main, elements) = (root.file.to_path_buf(), root.count());
    let mut expansion = Expansion { open, main, within: Vec::new(), includes: 0, bytes, elements };
    expansion.expand(root, 0)?;
    Ok(expansion.includes)
}

impl Expansion<'_> {
    /// Expands the includes in a node, which lies within `depth` other elements.
    fn expand(&mut self, node: &mut Node, depth: usize) -> Result<()> {
        for mut child in std::mem::take(&mut node.children) {
            if child.tag == "include" {
                node.children.append(&mut self.contents(&child, depth)?.children);
            } else {
                self.expand(&mut child, depth + 1)?;
                node.children.push(child);
            }
        }
        Ok(())
    }

    /// The root of an included file, whose tag means nothing.
    fn contents(&mut self, include: &Node, depth: usize) -> Result<Node> {
        let element = Element::new(include);
        let name = element.required("file")?.replace('\\', "/");
        element.finish()?;

        // MuJoCo looks beside the main file, and then beside the one that has the <include>.
        let beside = |file: &Path| {
            let path = file.parent().unwrap_or(Path::new("")).join(&name);
            (self.open)(&path).map(|opened| (path, opened))
        };
        let found = beside(&self.main).or_else(|why| beside(&include.file).map_err(|_| why));
        let (path, (real, text)) = found.map_err(|why| include.note(why))?;
        if self.within.contains(&real) {
            return Err(include.note(format!("{} includes itself, in a circle", path.display())));
        }
        (self.includes, self.bytes) = (self.includes + 1, self.bytes + text.len());
        self.check_limits(include)?;
        let mut root = xml::parse(&text, &path, depth)?;
        self.elements += root.count();
        self.within.push(real);
        self.check_limits(include)?;
        self.expand(&mut root, depth)?;
        self.within.pop();
        Ok(root)
    }

    fn check_limits(&self, include: &Node) -> Result<()> {
        let megabytes = LARGEST_FILE >> 20;
        if self.includes > MOST_INCLUDES || self.within.len() > DEEPEST {
            Err(include.note(format!("a file has at most {MOST_INCLUDES} includes, at most {DEEPEST} deep")))
        } else if self.bytes as u64 > LARGEST_FILE || self.elements > MOST_ELEMENTS {
            Err(include.note(format!(
                "with all that it includes, a file has at most {megabytes} MB and {MOST_ELEMENTS} elements"
            )))
        } else {
            Ok(())
        }
    }
}
