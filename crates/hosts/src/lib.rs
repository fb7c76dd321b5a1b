//! What each agent host accepts, drops, refuses or shadows.
