-- One run: one condition and replicate of a study. docs/results-folder.md explains the columns.

CREATE TABLE run (
    replicate INTEGER NOT NULL,
    study     TEXT NOT NULL,    -- JSON, as when the run began
    version   TEXT NOT NULL
) STRICT;

CREATE TABLE generations (
    population    TEXT NOT NULL,
    generation    INTEGER NOT NULL,
    evaluations   INTEGER NOT NULL,
    best          REAL NOT NULL,
    mean          REAL NOT NULL,
    median        REAL NOT NULL,
    worst         REAL NOT NULL,
    trials        INTEGER NOT NULL,
    rejected      INTEGER NOT NULL,
    unready       INTEGER NOT NULL,
    diverged      INTEGER NOT NULL,
    voided        INTEGER NOT NULL,
    best_measures TEXT NOT NULL,    -- JSON
    mean_measures TEXT NOT NULL,    -- JSON
    engine        INTEGER NOT NULL,
    PRIMARY KEY (generation, population)
) STRICT;

CREATE TABLE champions (
    population TEXT NOT NULL,
    generation INTEGER NOT NULL,
    rank       INTEGER NOT NULL,
    score      REAL NOT NULL,
    genome     TEXT NOT NULL,    -- JSON
    PRIMARY KEY (generation, population, rank)
) STRICT;

-- Only each population's latest generation.
CREATE TABLE checkpoints (
    population TEXT NOT NULL PRIMARY KEY,
    generation INTEGER NOT NULL,
    starts     INTEGER NOT NULL,
    opponent   TEXT NOT NULL,    -- JSON; null if the robots were alone
    search     TEXT NOT NULL     -- JSON
) STRICT;

CREATE TABLE bouts (
    generation   INTEGER NOT NULL,
    population_a TEXT NOT NULL,
    rank_a       INTEGER NOT NULL CHECK (rank_a > 0),
    population_b TEXT NOT NULL,
    rank_b       INTEGER NOT NULL CHECK (rank_b > 0),
    bout         INTEGER NOT NULL,
    seed         INTEGER NOT NULL,
    swapped      INTEGER NOT NULL,
    score_a      REAL,
    score_b      REAL,
    engine       INTEGER NOT NULL,
    PRIMARY KEY (generation, population_a, rank_a, population_b, rank_b, bout)
) STRICT;
