//! Tests of spelling.
