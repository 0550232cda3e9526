//! The studies that are compiled into the program. They double as examples.

/// A study file that needs no file.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What commands call it.
    pub name: &'static str,
    /// Its TOML.
    pub text: &'static str,
}

impl BuiltIn {
    /// All of them. The first is the usual starting point.
    pub const ALL: &[Self] = &[
        Self { name: "contest", text: include_str!("../studies/contest.toml") },
        Self { name: "contest-2005", text: include_str!("../studies/contest-2005.toml") },
    ];

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|study| study.name == name)
    }

    /// Its opening comment.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
