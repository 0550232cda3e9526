-- Brings a run's file of format 3 to that of schema.sql.

ALTER TABLE generations ADD COLUMN best_before_learning REAL;
ALTER TABLE generations ADD COLUMN mean_before_learning REAL;
ALTER TABLE generations ADD COLUMN learning_curve TEXT;
ALTER TABLE ancestors ADD COLUMN score_before_learning REAL;
ALTER TABLE snapshots ADD COLUMN score_before_learning REAL;
