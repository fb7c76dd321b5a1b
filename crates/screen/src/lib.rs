//! Text to the behaviours that it asks of an agent.
