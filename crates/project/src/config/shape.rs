//! What `skillsift.toml` may hold. Its validation and its JSON Schema both come from here.

use serde_json::{Map, Value, json};
use skillsift_hosts::{HostId, Severity};
use skillsift_model::HostChoice;
use skillsift_rules::Selector;

pub(super) const VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Version,
    Text,
    /// In the syntax of `.gitignore`.
    Pattern,
    /// A server's name, `*.` before one, or the start of a URL.
    Address,
    Pin,
    Name(Names),
    List(&'static Shape),
    /// Severities by rule or category.
    Severities,
    Table(&'static [&'static [Key]]),
}

#[derive(Clone, Copy)]
pub(super) enum Names {
    Host,
    Rule,
    Severity,
}

pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) shape: Shape,
    pub(super) required: bool,
    /// What other tools call it.
    pub(super) aliases: &'static [&'static str],
    doc: &'static str,
}

const fn key(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, required: false, aliases: &[], doc }
}

impl Key {
    const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }
}

const TEXTS: Shape = Shape::List(&Shape::Text);
const PATTERNS: Shape = Shape::List(&Shape::Pattern);
const RULES: Shape = Shape::List(&Shape::Name(Names::Rule));

pub(super) const FILE: Shape = Shape::Table(&[TOP, SETTINGS]);

const TOP: &[Key] =
    &[
        key("version", Shape::Version, "The format of this file. Without it, 1."),
        key("exclude", PATTERNS, "Files and folders to pass over, in the syntax of .gitignore.")
            .or(&["extend-exclude", "ignore-paths", "ignore-patterns"]),
        key("include", TEXTS, "Further files or folders to check, which discovery would not find.")
            .or(&["files", "manifests"]),
        key(
            "baseline",
            Shape::Text,
            "A file from `check --write-baseline`, whose findings are hidden.",
        ),
        key(
            "overrides",
            Shape::List(&Shape::Table(&[OVERRIDE, SETTINGS])),
            "Settings for some paths. Later entries win.",
        )
        .or(&["per-file-ignores"]),
        key(
            "accept",
            Shape::List(&Shape::Table(&[ACCEPT])),
            "Screening findings that someone has read and accepts.",
        )
        .or(&["accepted", "allow"]),
    ];

const SETTINGS: &[Key] = &[
    key(
        "hosts",
        Shape::List(&Shape::Name(Names::Host)),
        "Judge files for these hosts, not for the ones that their place suggests.",
    )
    .or(&["target", "targets"]),
    key("select", RULES, "Run only these rules or categories. `default` and `all` name several.")
        .or(&["enable", "extend-select"]),
    key("ignore", RULES, "Switch off these rules or categories.")
        .or(&["disable", "disabled-rules"]),
    key("severity", Shape::Severities, "The severity of a rule's or a category's findings.")
        .or(&["rules", "levels"]),
    key("keys", TEXTS, "The project's own frontmatter keys.").or(&["extra-keys", "custom-keys"]),
    key("tools", TEXTS, "The project's own tool names.").or(&["extra-tools", "custom-tools"]),
    key("mcp-servers", TEXTS, "MCP servers that are set up outside the project's files.")
        .or(&["mcp", "servers"]),
    key(
        "trusted-domains",
        Shape::List(&Shape::Address),
        "Your own servers, or URLs, that a skill may download from and send to.",
    )
    .or(&["trusted-hosts", "trusted"]),
];

const OVERRIDE: &[Key] =
    &[key("paths", PATTERNS, "Where they apply, in the syntax of .gitignore.")
        .required()
        .or(&["files", "include"])];

const ACCEPT: &[Key] = &[
    key("path", Shape::Text, "The finding's file.").required().or(&["file"]),
    key("pin", Shape::Pin, "The digest that `check` prints with the finding.")
        .required()
        .or(&["hash", "digest", "sha256"]),
    key("reason", Shape::Text, "Why it is acceptable.").required().or(&["why", "comment"]),
];

impl Names {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Rule => "rule or category",
            Self::Severity => "severity",
        }
    }

    pub(super) fn all(self) -> Vec<&'static str> {
        match self {
            Self::Host => {
                HostId::ALL.iter().map(|id| id.as_str()).chain([HostChoice::ALL]).collect()
            }
            Self::Rule => Selector::all().map(|(name, _)| name).collect(),
            Self::Severity => Severity::ALL.map(Severity::as_str).to_vec(),
        }
    }
}

/// In draft 7, which more editors read than the later ones.
pub fn json_schema() -> String {
    let mut schema = describe(FILE);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = super::FILE_NAME.into();
    schema["definitions"] = json!({ "rule": { "enum": Names::Rule.all() } });
    format!("{schema:#}\n")
}

fn describe(shape: Shape) -> Value {
    match shape {
        Shape::Version => json!({ "type": "integer", "minimum": 1, "maximum": VERSION }),
        Shape::Text | Shape::Pattern | Shape::Address => {
            json!({ "type": "string", "minLength": 1 })
        }
        Shape::Pin => json!({ "type": "string", "pattern": "^[0-9a-f]{64}$" }),
        Shape::Name(Names::Rule) => json!({ "$ref": "#/definitions/rule" }),
        Shape::Name(names) => json!({ "enum": names.all() }),
        Shape::List(item) => json!({ "type": "array", "items": describe(*item) }),
        Shape::Severities => json!({
            "type": "object",
            "propertyNames": describe(Shape::Name(Names::Rule)),
            "additionalProperties": describe(Shape::Name(Names::Severity)),
        }),
        Shape::Table(groups) => {
            let keys = groups.iter().copied().flatten();
            let property = |key: &Key| {
                let mut described = describe(key.shape);
                described["description"] = key.doc.into();
                (key.name.to_owned(), described)
            };
            json!({
                "type": "object",
                "properties": keys.clone().map(property).collect::<Map<_, _>>(),
                "required": keys.filter(|key| key.required).map(|key| key.name).collect::<Vec<_>>(),
                "additionalProperties": false,
            })
        }
    }
}
