//! The disk: discovery, configuration, baselines and the parallel run.
