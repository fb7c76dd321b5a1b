//! The real binary, end to end.

#[cfg(unix)]
mod acceptance;
#[cfg(unix)]
mod bad_input;
mod baseline;
mod causes;
mod changed;
mod check;
mod configuration;
#[cfg(unix)]
mod conformance;
mod corpus;
mod fixes;
mod formats;
mod generated;
mod hook;
mod init;
mod layers;
mod limits;
mod list;
mod list_hosts;
mod list_setup;
mod manual;
mod registry;
mod sandbox;
mod schema;
mod secrets;
mod server;
mod stored;
mod trusted_domains;
mod variety;
