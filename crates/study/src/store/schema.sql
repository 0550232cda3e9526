-- One run: one condition and replicate of a study. docs/results-folder.md explains the columns that are also in
-- its tables. Generations, ranks and bouts count from 1.

CREATE TABLE run (
    condition TEXT NOT NULL,
    replicate INTEGER NOT NULL,
    study     TEXT NOT NULL,    -- JSON: the condition's settings when the run began
    version   TEXT NOT NULL     -- of the Rabbitstew that began it
) STRICT;

CREATE TABLE generations (
    population       TEXT NOT NULL,
    generation       INTEGER NOT NULL,
    evaluations      INTEGER NOT NULL,
    best             REAL NOT NULL,
    mean             REAL NOT NULL,
    median           REAL NOT NULL,
    worst            REAL NOT NULL,
    trials           INTEGER NOT NULL,
    rejected         INTEGER NOT NULL,
    unready          INTEGER NOT NULL,
    diverged         INTEGER NOT NULL,
    voided           INTEGER NOT NULL,
    bodies           INTEGER NOT NULL,
    layouts          INTEGER NOT NULL,
    parent_offspring REAL,
    to_target        INTEGER,          -- evaluations up to the first robot at the target, if this generation has one
    best_measures    TEXT NOT NULL,    -- JSON, by name
    mean_measures    TEXT NOT NULL,    -- JSON, by name
    engine           INTEGER NOT NULL,    -- the revision that ran this generation
    best_before_learning REAL,
    mean_before_learning REAL,
    learning_curve   TEXT,                -- JSON: the rows of learning.csv
    PRIMARY KEY (generation, population)
) STRICT;

-- The score of every evaluation.
CREATE TABLE scores (
    population TEXT NOT NULL,
    generation INTEGER NOT NULL,
    scores     TEXT NOT NULL,    -- JSON, best first
    PRIMARY KEY (generation, population)
) STRICT;

CREATE TABLE failures (
    population TEXT NOT NULL,
    generation INTEGER NOT NULL,
    stage      TEXT NOT NULL,
    cause      TEXT NOT NULL,
    count      INTEGER NOT NULL,
    PRIMARY KEY (generation, population, stage, cause)
) STRICT;

-- The best few of each generation.
CREATE TABLE champions (
    population TEXT NOT NULL,
    generation INTEGER NOT NULL,
    rank       INTEGER NOT NULL,
    id         INTEGER NOT NULL,
    score      REAL NOT NULL,
    genome     TEXT NOT NULL,    -- JSON
    PRIMARY KEY (generation, population, rank)
) STRICT;

-- The individuals that a search still holds, and their ancestors by first parent, each as it was first scored.
-- A line that dies out is deleted.
CREATE TABLE ancestors (
    population TEXT NOT NULL,
    generation INTEGER NOT NULL,
    rank       INTEGER NOT NULL,
    id         INTEGER NOT NULL,
    parent     INTEGER,
    mate       INTEGER,
    operator   TEXT NOT NULL,
    score      REAL NOT NULL,
    measures   TEXT NOT NULL,    -- JSON, by name
    body       TEXT,             -- a digest, the same for equal bodies
    genome     TEXT NOT NULL,    -- JSON
    score_before_learning REAL,
    PRIMARY KEY (population, id)
) STRICT;
CREATE INDEX children ON ancestors (population, parent);

-- Whole generations, in the columns of ancestors.
CREATE TABLE snapshots (
    population TEXT NOT NULL,
    generation INTEGER NOT NULL,
    rank       INTEGER NOT NULL,
    id         INTEGER NOT NULL,
    parent     INTEGER,
    mate       INTEGER,
    operator   TEXT NOT NULL,
    score      REAL NOT NULL,
    measures   TEXT NOT NULL,
    body       TEXT,
    genome     TEXT NOT NULL,
    score_before_learning REAL,
    PRIMARY KEY (generation, population, rank)
) STRICT;

-- What it takes to go on from each population's latest generation.
CREATE TABLE checkpoints (
    population TEXT NOT NULL PRIMARY KEY,
    generation INTEGER NOT NULL,
    schedule   TEXT NOT NULL,    -- JSON: whom its best met, as in a champion's file
    state      TEXT NOT NULL,    -- JSON: the search's own
    living     TEXT NOT NULL     -- JSON: the latest score of each individual that it holds, by id
) STRICT;

-- Evaluations of a generation that has not yet ended.
CREATE TABLE pending (
    population TEXT NOT NULL,
    generation INTEGER NOT NULL,
    place      INTEGER NOT NULL,    -- among the genomes that the search asked for, from 0
    engine     INTEGER NOT NULL,
    result     TEXT NOT NULL,       -- JSON
    PRIMARY KEY (population, place)
) STRICT;

-- Changes to a search, from the study file or the live page.
CREATE TABLE changes (
    population TEXT NOT NULL,
    generation INTEGER NOT NULL,    -- the first that was bred with them
    search     TEXT NOT NULL,       -- JSON: the keys that changed, with their new values
    PRIMARY KEY (generation, population)
) STRICT;

CREATE TABLE bouts (
    generation   INTEGER NOT NULL,
    population_a TEXT NOT NULL,
    rank_a       INTEGER NOT NULL CHECK (rank_a > 0),
    population_b TEXT NOT NULL,
    rank_b       INTEGER NOT NULL CHECK (rank_b > 0),
    bout         INTEGER NOT NULL,
    score_a      REAL,
    score_b      REAL,
    generation_a INTEGER NOT NULL,
    generation_b INTEGER NOT NULL,
    seed         INTEGER NOT NULL,
    start        INTEGER NOT NULL,
    swapped      INTEGER NOT NULL,
    engine       INTEGER NOT NULL,
    PRIMARY KEY (generation, population_a, rank_a, population_b, rank_b, bout)
) STRICT;

-- What the analysis found. Each is measured again when its basis no longer holds.
CREATE TABLE findings (
    kind       TEXT NOT NULL,    -- portrait, elites, family, outcome, audit, duels, tournament or ladder
    population TEXT NOT NULL,    -- empty for the last three, which concern the whole run
    basis      TEXT NOT NULL,    -- the champions and settings that it was measured with
    engine     INTEGER NOT NULL,
    result     TEXT NOT NULL,    -- JSON
    PRIMARY KEY (kind, population)
) STRICT;
