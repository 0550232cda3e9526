//! From genomes to robots: the ways in which a body and a brain come together.

use std::any::TypeId;
use std::ops::Deref;
use std::sync::Arc;

use base::{DynEncoding, EncodingOf, Genome, Invalid, Rejection, Stream};
use brain::{BrainEncoding, BrainKind, Cpg, ModularBrain, Module, MotorLayout, Ports};
use genome::GenomeKind;

use crate::{Body, Environment, Files, Pair, Robot, RobotChange, Varying};

/// A `body.kind` of the study file.
pub trait BodyKind: Send + Sync {
    /// The encoding of robots that have this kind of body. A fault's path begins with `body`, `brain` or `genome`.
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid>;
}

/// The kind of a body that never evolves, whose settings are the body itself.
pub struct FixedBody<B>(pub B);

impl<B: Body + Clone> BodyKind for FixedBody<B> {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        RobotEncoding::fixed(self.0.clone(), context)
    }
}

/// What a [`RobotEncoding`] is built from, besides the settings of its body.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    /// The kind of brain.
    pub brain: &'a dyn BrainKind,
    /// The kind of genome that the brain, and any genes of a designed body, are read from.
    pub genome: &'a GenomeKind,
    /// The files that the study names.
    pub files: Option<&'a Files>,
    /// The world that the robots must suit.
    pub world: Option<&'a Environment>,
}

impl<'a> BuildContext<'a> {
    /// A context with no files and no world.
    pub fn new(brain: &'a dyn BrainKind, genome: &'a GenomeKind) -> Self {
        Self { brain, genome, files: None, world: None }
    }
}

/// A body that has grown apart from its brain, with a module wherever a copy of that brain is to run.
pub struct ModularBody<B> {
    /// The body.
    pub body: B,
    /// How each copy of the brain is wired to the body.
    pub modules: Vec<Module>,
}

/// How copies of one brain serve a [`ModularBody`].
#[derive(Clone, Copy)]
pub struct BrainCopies {
    /// The ports of each module.
    pub ports: Ports,
    /// How many numbers each copy passes to its neighbours.
    pub signals: usize,
    /// Whether a mutant that has a new body keeps its parent's brain.
    pub mutates_one_half: bool,
}

type Develop = Box<dyn Fn(&Genome) -> Result<Robot, Rejection> + Send + Sync>;

/// The genomes of a population, and the robots that they develop into. It dereferences to the genomes' operators.
pub struct RobotEncoding {
    /// Whether all its robots have the same body.
    pub has_one_body: bool,
    /// Whether all its robots have one design, though genes may set some of its numbers.
    pub is_designed: bool,
    /// Whether its robots can differ at all.
    pub has_genes: bool,
    /// What the study asks of its body, and does not get.
    #[doc(hidden)]
    pub warnings: Vec<String>,
    pub(crate) body_type: TypeId,
    operators: Arc<dyn DynEncoding>,
    develop: Develop,
}

impl RobotEncoding {
    fn new<B: Body>(
        operators: Arc<dyn DynEncoding>,
        develop: impl Fn(&Genome) -> Result<Robot, Rejection> + Send + Sync + 'static,
    ) -> Self {
        Self {
            has_one_body: false,
            is_designed: false,
            has_genes: true,
            warnings: Vec::new(),
            body_type: TypeId::of::<B>(),
            operators,
            develop: Box::new(develop),
        }
    }

    /// Robots whose genomes describe a body of type `B` and its brain as one.
    pub fn embodied<B: Body>(encoding: impl EncodingOf<Robot> + 'static) -> Self {
        let encoding = Arc::new(encoding);
        Self::new::<B>(encoding.clone(), move |genome| encoding.phenotype(genome))
    }

    /// Robots that all have this body, and the context's kind of brain.
    pub fn fixed(body: impl Body, context: BuildContext) -> Result<Self, Invalid> {
        let brains = match context.brain.as_kind::<Cpg>() {
            Some(cpg) => cpg.encoding_for(body.motor_layout(), context.genome)?,
            None => {
                context.brain.named_encoding(&body.sensor_names(), &body.effector_names(), context.genome)?
            }
        };
        Ok(Self::fixed_with(body, brains))
    }

    /// Robots that all have this body, and brains of this encoding.
    pub fn fixed_with<B: Body>(body: B, brains: BrainEncoding) -> Self {
        let (body, operators) = (Arc::new(body), brains.clone());
        let develop = move |genome: &Genome| {
            Ok(Robot { body: body.clone(), brain: Some(brains.phenotype(genome)?), varying: None })
        };
        Self { has_one_body: true, is_designed: true, ..Self::new::<B>(operators, develop) }
    }

    /// Robots that all have this body, with copies of the context's kind of brain in its modules.
    pub fn fixed_modular<B: Body>(
        ModularBody { body, modules }: ModularBody<B>,
        BrainCopies { ports, signals, .. }: BrainCopies,
        context: BuildContext,
    ) -> Result<Self, Invalid> {
        if context.brain.as_kind::<Cpg>().is_some() {
            return Self::fixed(body, context);
        }
        let (sensors, brains) = (
            body.ports().sensors,
            context.brain.encoding(ModularBrain::ports(ports, signals), context.genome)?,
        );
        let develop = move |one_copy: &Self, genome: &Genome| {
            let robot = one_copy.robot(genome)?;
            let copies = |brain| Box::new(ModularBrain::new(brain, modules.clone(), sensors, signals)) as _;
            Ok(robot.with_brain(robot.brain.as_deref().map(copies)))
        };
        Ok(Self::fixed_with(body, brains).wrapped(|operators| operators, develop))
    }

    /// Robots whose bodies have genes of their own, which develop into what `assemble` makes a body of.
    pub fn evolving<P: 'static, B: Body>(
        bodies: Arc<dyn EncodingOf<P>>,
        assemble: impl Fn(P) -> ModularBody<B> + Send + Sync + 'static,
        BrainCopies { ports, signals, mutates_one_half }: BrainCopies,
        context: BuildContext,
    ) -> Result<Self, Invalid> {
        let (body, grow) = (bodies.clone(), move |genome: &Genome| bodies.phenotype(genome).map(&assemble));
        let body_mutants = if context.brain.is_learned() { 1.0 } else { Pair::BODY_MUTANTS };
        if let Some(cpg) = context.brain.as_kind::<Cpg>() {
            let brain = cpg.encoding_for(MotorLayout::default(), context.genome)?;
            let pair = Pair { body, brain, body_mutants, mutates_one_half, refit: None };
            return Ok(Self::refitting(pair, move |genome| Ok(grow(genome)?.body), cpg, context.genome));
        }
        let brains = context.brain.encoding(ModularBrain::ports(ports, signals), context.genome)?;
        let pair = Pair { body, brain: brains.clone(), body_mutants, mutates_one_half, refit: None };
        Ok(Self::new::<B>(Arc::new(pair), move |genome| {
            let [body, brain] = Pair::split(genome);
            let (ModularBody { body, modules }, brain) = (grow(body)?, brains.phenotype(brain)?);
            let brain = ModularBrain::new(&*brain, modules, body.ports().sensors, signals);
            Ok(Robot::new(body, Some(Box::new(brain))))
        }))
    }

    /// Robots with one network of oscillators for the whole body, which is fitted to each new body.
    fn refitting<B: Body>(
        pair: Pair,
        grow: impl Fn(&Genome) -> Result<B, Rejection> + Send + Sync + 'static,
        cpg: &Cpg,
        kind: &GenomeKind,
    ) -> Self {
        let shared = Arc::new((grow, cpg.clone()));
        let (own, kind) = (shared.clone(), kind.clone());
        let refit = move |body: &Genome, brain: &Genome, stream: Option<&mut Stream>| {
            let (grow, cpg) = &*own;
            grow(body).map_or_else(|_| brain.clone(), |body| cpg.refitted(brain, body.motor_layout(), stream))
        };
        Self::new::<B>(Arc::new(Pair { refit: Some(Box::new(refit)), ..pair }), move |genome| {
            let ((grow, cpg), [body, brain]) = (&*shared, Pair::split(genome));
            let body = grow(body)?;
            let brains =
                cpg.encoding_for(body.motor_layout(), &kind).expect("the genome's kind has been accepted");
            Ok(Robot::new(body, Some(brains.phenotype(brain)?)))
        })
    }

    /// An encoding of these bodies that has other genomes. `wrap` makes the new operators from the present ones, and `develop` makes a
    /// robot from a new genome with the help of the present encoding.
    pub fn wrapped(
        self,
        wrap: impl FnOnce(Arc<dyn DynEncoding>) -> Arc<dyn DynEncoding>,
        develop: impl Fn(&Self, &Genome) -> Result<Robot, Rejection> + Send + Sync + 'static,
    ) -> Self {
        let Self { has_one_body, is_designed, has_genes, body_type, .. } = self;
        let operators = wrap(self.operators.clone());
        Self {
            has_one_body,
            is_designed,
            has_genes,
            warnings: self.warnings.clone(),
            body_type,
            operators,
            develop: Box::new(move |genome| develop(&self, genome)),
        }
    }

    /// An encoding of these robots, which undergo a change in each trial.
    pub fn varied(self, changes: Varying<RobotChange>) -> Self {
        let develop = move |usual: &Self, genome: &Genome| {
            Ok(Robot { varying: Some((changes.clone(), genome.clone())), ..usual.robot(genome)? })
        };
        self.wrapped(|operators| operators, develop)
    }

    /// The robot that a genome develops into.
    pub fn robot(&self, genome: &Genome) -> Result<Robot, Rejection> {
        (self.develop)(genome)
    }
}

impl Deref for RobotEncoding {
    type Target = dyn DynEncoding;

    fn deref(&self) -> &Self::Target {
        &*self.operators
    }
}
