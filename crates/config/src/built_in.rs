//! The studies that are compiled into the program. They double as examples.

/// A study that is compiled into the program.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// The name by which commands know the study.
    pub name: &'static str,
    /// The study's TOML.
    pub text: &'static str,
}

impl BuiltIn {
    /// Every built-in study. The first is the usual starting point.
    pub const ALL: &[Self] = &[
        Self { name: "contest", text: include_str!("../studies/contest.toml") },
        Self { name: "contest-2005", text: include_str!("../studies/contest-2005.toml") },
        Self { name: "contest-full", text: include_str!("../studies/contest-full.toml") },
        Self { name: "walk", text: include_str!("../studies/walk.toml") },
        Self { name: "swim", text: include_str!("../studies/swim.toml") },
        Self { name: "jump", text: include_str!("../studies/jump.toml") },
        Self { name: "follow", text: include_str!("../studies/follow.toml") },
        Self { name: "cube", text: include_str!("../studies/cube.toml") },
        Self { name: "box", text: include_str!("../studies/box.toml") },
        Self { name: "gaps", text: include_str!("../studies/gaps.toml") },
        Self { name: "damage", text: include_str!("../studies/damage.toml") },
        Self { name: "gecko", text: include_str!("../studies/gecko.toml") },
        Self { name: "modular", text: include_str!("../studies/modular.toml") },
        Self { name: "encodings", text: include_str!("../studies/encodings.toml") },
        Self { name: "lamarck", text: include_str!("../studies/lamarck.toml") },
        Self { name: "maze", text: include_str!("../studies/maze.toml") },
        Self { name: "ball", text: include_str!("../studies/ball.toml") },
        Self { name: "caterpillar", text: include_str!("../studies/caterpillar.toml") },
        Self { name: "caterpillar-parts", text: include_str!("../studies/caterpillar-parts.toml") },
        Self { name: "caterpillar-length", text: include_str!("../studies/caterpillar-length.toml") },
        Self { name: "arm", text: include_str!("../studies/arm.toml") },
        Self { name: "arm-sweep", text: include_str!("../studies/arm-sweep.toml") },
        Self { name: "lamp", text: include_str!("../studies/lamp.toml") },
        Self { name: "limbo", text: include_str!("../studies/limbo.toml") },
        Self { name: "humanoid", text: include_str!("../studies/humanoid.toml") },
        Self { name: "chain", text: include_str!("../studies/chain.toml") },
        Self { name: "flock", text: include_str!("../studies/flock.toml") },
        Self { name: "hunt", text: include_str!("../studies/hunt.toml") },
        Self { name: "route", text: include_str!("../studies/route.toml") },
        Self { name: "forage", text: include_str!("../studies/forage.toml") },
        Self { name: "energy", text: include_str!("../studies/energy.toml") },
        Self { name: "forage-evolved", text: include_str!("../studies/forage-evolved.toml") },
        Self { name: "ecology", text: include_str!("../studies/ecology.toml") },
        Self { name: "soft-walker", text: include_str!("../studies/soft-walker.toml") },
        Self { name: "soft-benchmark", text: include_str!("../studies/soft-benchmark.toml") },
    ];

    /// The built-in study with exactly this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|study| study.name == name)
    }

    /// The built-in study with this name, in any letter case.
    pub fn in_any_case(name: &str) -> Option<Self> {
        base::spelling(name, Self::ALL.iter().map(|study| study.name)).and_then(Self::named)
    }

    /// The comment on the study's first line.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
