-- Format 1. Ids are never reused, so that a client cannot mistake a new model for one that it knew.

CREATE TABLE profiles (
    name TEXT PRIMARY KEY,
    screens TEXT NOT NULL,                    -- JSON list of the screens that the person has sat at
    screen_number INTEGER NOT NULL DEFAULT 0, -- the present one's place in that list
    created_t REAL NOT NULL
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile TEXT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    sitting INTEGER NOT NULL,                 -- shared by a run and those that extend it soon after
    inherited TEXT NOT NULL,                  -- JSON list of the ids of the samples that it extends
    setup TEXT,                               -- source, rig and screen; NULL for the samples of an uploaded model
    touched_t REAL NOT NULL,
    fitted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX runs_of_profile ON runs (profile);

CREATE TABLE samples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    t REAL NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    block INTEGER,
    replaces INTEGER NOT NULL,                -- fits ignore earlier samples of this target
    simulated INTEGER NOT NULL,
    frames INTEGER NOT NULL
);
CREATE INDEX samples_of_run ON samples (run, frames);

CREATE TABLE sample_eyes (
    sample INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    arrays BLOB NOT NULL                      -- NumPy .npz: patches, to_frame, landmarks, frame_sizes
);

CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile TEXT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    created_t REAL NOT NULL,
    source TEXT NOT NULL,
    parent INTEGER,                           -- the model whose drift this one corrects
    info TEXT NOT NULL,                       -- JSON
    arrays BLOB NOT NULL                      -- NumPy .npz
);

CREATE TABLE model_samples (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    sample INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
    PRIMARY KEY (model, sample)
) WITHOUT ROWID;
CREATE INDEX models_of_sample ON model_samples (sample);

CREATE TABLE validations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    t REAL NOT NULL,
    targets TEXT NOT NULL                     -- JSON
);

-- The real person and the simulated eye each have a row, so that trying the demo costs nobody their model.
CREATE TABLE active (
    demo INTEGER PRIMARY KEY,
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    source TEXT NOT NULL
);
