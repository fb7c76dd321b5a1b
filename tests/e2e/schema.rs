//! Validation against a JSON Schema.

use serde_json::Value;

pub fn assert_valid(schema: &str, instance: &Value) {
    const NAME: &str = "file:///schema.json";
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.enable_format_assertions();
    compiler.add_resource(NAME, serde_json::from_str(schema).unwrap()).unwrap();
    let compiled = compiler.compile(NAME, &mut schemas).unwrap();
    schemas.validate(instance, compiled).unwrap_or_else(|error| panic!("{error:#}"));
}
